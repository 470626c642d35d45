//! Parses Tiled's XML.

use super::element::{Attribute, Element, RESAVE};
use crate::level::{
    LevelError,
    import::{map::MAX_OBJECTS, too_many_objects},
    source::Source,
};
use quick_xml::{
    Reader, XmlVersion,
    escape::resolve_predefined_entity,
    events::{BytesStart, Event},
};
use std::{borrow::Cow, fmt::Display};

pub(super) fn parse<'a>(source: &'a Source<'a>) -> Result<Element<'a>, LevelError> {
    let text = source.text();
    let (mut reader, mut open, mut room) =
        (Reader::from_str(text), Vec::<Element>::new(), 9 * MAX_OBJECTS);
    loop {
        let start = reader.buffer_position() as usize;
        let invalid = |error: &dyn Display| {
            source.error_at(start, format_args!("this is not valid XML: {error}")).with_fix(RESAVE)
        };
        let event = reader.read_event().map_err(|error| invalid(&error))?;
        let whole = text.get(start..reader.buffer_position() as usize).unwrap_or_default();
        let mut add_text = |more: Cow<'a, str>| match open.last_mut() {
            Some(element) if element.text.trim().is_empty() && element.tag != "property" => {
                element.text = more
            }
            Some(element) if element.tag == "property" || !more.trim().is_empty() => {
                *element.text.to_mut() += &more
            }
            _ => {}
        };
        match &event {
            Event::Start(tag) | Event::Empty(tag) => {
                let element =
                    element(source, tag, start, &mut room).map_err(|error| invalid(&error))?;
                element.check_depth(open.len())?;
                // Old maps have an element for each cell, which is kept as if it were CSV.
                let is_cell = element.tag == "tile"
                    && open.last().is_some_and(|it| it.tag == "data" || it.tag == "chunk");
                room =
                    if is_cell { room + element.attributes.len() } else { room.saturating_sub(9) };
                if room == 0 {
                    return Err(too_many_objects(source));
                }
                open.push(element);
            }
            Event::Text(_) => add_text(whole.into()),
            Event::CData(data) => add_text(data.decode().map_err(|error| invalid(&error))?),
            Event::GeneralRef(entity) => {
                let named =
                    resolve_predefined_entity(whole.trim_matches(['&', ';'])).map(Cow::from);
                let numbered =
                    entity.resolve_char_ref().ok().flatten().map(|it| it.to_string().into());
                add_text(
                    named
                        .or(numbered)
                        .ok_or_else(|| invalid(&format_args!("`{whole}` is unknown")))?,
                );
            }
            Event::Eof => {
                return Err(source
                    .error_at(text.len(), "the file stops part of the way through")
                    .with_fix(RESAVE));
            }
            _ => {}
        }
        if let (Event::End(_) | Event::Empty(_), Some(done)) =
            (&event, open.pop_if(|_| matches!(event, Event::End(_) | Event::Empty(_))))
        {
            match open.last_mut() {
                None => return Ok(done),
                Some(outer)
                    if done.tag == "tile" && (outer.tag == "data" || outer.tag == "chunk") =>
                {
                    outer.text.to_mut().extend([done.get("gid").unwrap_or("0"), ","]);
                }
                Some(outer) => outer.children.push(done),
            }
        }
    }
}

/// `room` is how many more attributes the file may have.
fn element<'a>(
    source: &'a Source<'a>,
    tag: &BytesStart,
    offset: usize,
    room: &mut usize,
) -> Result<Element<'a>, quick_xml::Error> {
    // The reader's slices are of the source, but it lends them for less long.
    let text = source.text();
    let place = |part: &[u8]| part.as_ptr().addr().wrapping_sub(text.as_ptr().addr());
    let slice = |part: &[u8]| {
        text.get(place(part)..).and_then(|rest| rest.get(..part.len())).unwrap_or_default()
    };
    let mut element = Element::new(source, slice(tag.name().0), offset);
    for attribute in tag.attributes().with_checks(false).take(*room) {
        let attribute = attribute?;
        let value = match attribute.normalized_value(XmlVersion::Implicit1_0)? {
            Cow::Borrowed(value) => slice(value.as_bytes()).into(),
            Cow::Owned(value) => value.into(),
        };
        element.attributes.push(Attribute {
            name: slice(attribute.key.0).into(),
            value,
            offset: place(attribute.key.0),
        });
    }
    *room -= element.attributes.len();
    Ok(element)
}
