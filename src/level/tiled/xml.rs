//! An XML file whose faults have a line and a column.

use crate::level::{LevelError, source::Source};
use roxmltree::{Document, Node, ParsingOptions};
use std::{fmt::Display, str::FromStr};

pub(super) const RESAVE: &str = "open it in Tiled and save it again";

pub(super) struct Xml<'a> {
    pub source: &'a Source<'a>,
    document: Document<'a>,
}

impl<'a> Xml<'a> {
    pub fn parse(source: &'a Source) -> Result<Self, LevelError> {
        let text = source.text();
        source.refuse_json()?;
        // Old versions of Tiled wrote a DOCTYPE. None wrote entities, which can multiply a file.
        if let Some(offset) = text.find("<!ENTITY") {
            return Err(source.error_at(offset, "XML entities aren't supported").with_fix(RESAVE));
        }
        let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
        let document = Document::parse_with_options(text, options).map_err(|error| {
            let position = error.pos();
            let cause = error.to_string().replace(&format!(" at {position}"), "");
            let cause = format!("this is not valid XML: {cause}");
            match error {
                roxmltree::Error::UnclosedRootNode | roxmltree::Error::UnexpectedEndOfStream => {
                    source.error_at(text.len(), "the file stops part of the way through")
                }
                _ => source.error(cause).at(position.row as usize, position.col as usize),
            }
            .with_fix("save it again from Tiled")
        })?;
        Ok(Self { source, document })
    }

    pub fn root(&self) -> Node<'_, 'a> {
        self.document.root_element()
    }

    /// A fault in an element.
    pub fn error(&self, node: Node, cause: impl Display) -> LevelError {
        self.source.error_at(node.range().start, cause).with_fix(RESAVE)
    }

    /// A fault in an attribute, or in its element if it is missing.
    pub fn error_in(&self, node: Node, attribute: &str, cause: impl Display) -> LevelError {
        let range = node.attribute_node(attribute).map_or(node.range(), |found| found.range());
        self.source.error_at(range.start, cause).with_fix(RESAVE)
    }

    /// A whole number that the element must have.
    pub fn number<T: FromStr>(&self, node: Node, attribute: &str) -> Result<T, LevelError> {
        let tag = node.tag_name().name();
        let missing = || self.error(node, format_args!("<{tag}> has no `{attribute}`"));
        let value = node.attribute(attribute).ok_or_else(missing)?;
        value.parse().map_err(|_| {
            let cause = format!("`{attribute}` of <{tag}> can't be `{value}`");
            self.error_in(node, attribute, cause)
        })
    }
}

/// The child elements that have a tag.
pub(super) fn children<'a, 'input>(
    node: Node<'a, 'input>,
    tag: &'static str,
) -> impl Iterator<Item = Node<'a, 'input>> {
    node.children().filter(move |child| child.has_tag_name(tag))
}
