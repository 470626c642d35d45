//! A part of one of Tiled's files, whose faults have a line and a column.

use crate::level::{
    LevelError,
    source::{Source, beside},
};
use glam::Vec2;
use std::{borrow::Cow, fmt::Display, path::PathBuf, str::FromStr};

pub(super) const RESAVE: &str = "open it in Tiled and save it again";
/// The deepest that elements may be nested.
const MAX_DEPTH: usize = 32;
/// The largest number that places or sizes something, in pixels or tiles.
const MAX_MEASURE: f32 = 1e8;

pub(super) struct Element<'a> {
    pub source: &'a Source<'a>,
    pub tag: Cow<'a, str>,
    /// Where it starts in the source.
    pub offset: usize,
    pub attributes: Vec<Attribute<'a>>,
    pub children: Vec<Element<'a>>,
    pub text: Cow<'a, str>,
}

pub(super) struct Attribute<'a> {
    pub name: Cow<'a, str>,
    pub value: Cow<'a, str>,
    pub offset: usize,
}

impl<'a> Element<'a> {
    pub fn new(source: &'a Source<'a>, tag: impl Into<Cow<'a, str>>, offset: usize) -> Self {
        Self {
            source,
            tag: tag.into(),
            offset,
            attributes: Vec::new(),
            children: Vec::new(),
            text: "".into(),
        }
    }

    pub fn check_depth(&self, depth: usize) -> Result<(), LevelError> {
        let cause = || self.error(format_args!("elements are nested more than {MAX_DEPTH} deep"));
        if depth > MAX_DEPTH {
            Err(cause().with_fix("in Tiled, ungroup some layers"))
        } else {
            Ok(())
        }
    }

    fn find(&self, name: &str) -> Option<&Attribute<'a>> {
        self.attributes.iter().find(|attribute| attribute.name == name)
    }

    /// An attribute's value, unless it is missing or empty.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.find(name).map(|attribute| &*attribute.value).filter(|value| !value.is_empty())
    }

    pub fn flag(&self, name: &str) -> Option<bool> {
        self.get(name).map(|value| !matches!(value, "0" | "false"))
    }

    /// The file that an attribute names.
    pub fn path(&self, name: &str) -> Option<PathBuf> {
        self.get(name).map(|name| beside(self.source.path(), name))
    }

    pub fn children<'s>(&'s self, tag: &'s str) -> impl Iterator<Item = &'s Self> + Clone {
        self.children.iter().filter(move |child| child.tag == tag)
    }

    pub fn child(&self, tag: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.tag == tag)
    }

    pub fn error(&self, cause: impl Display) -> LevelError {
        self.source.error_at(self.offset, cause).with_fix(RESAVE)
    }

    /// A fault in an attribute, or in the element if that is missing.
    pub fn error_in(&self, name: &str, cause: impl Display) -> LevelError {
        self.source
            .error_at(self.find(name).map_or(self.offset, |it| it.offset), cause)
            .with_fix(RESAVE)
    }

    fn wrong(&self, name: &str) -> LevelError {
        self.error_in(
            name,
            format_args!(
                "the {}'s `{name}` can't be `{}`",
                self.tag,
                self.get(name).unwrap_or_default()
            ),
        )
    }

    pub fn optional<T: FromStr>(&self, name: &str) -> Result<Option<T>, LevelError> {
        self.get(name).map(|value| value.trim().parse().map_err(|_| self.wrong(name))).transpose()
    }

    /// A number that the element must have.
    pub fn number<T: FromStr>(&self, name: &str) -> Result<T, LevelError> {
        self.optional(name)?
            .ok_or_else(|| self.error(format_args!("the {} has no `{name}`", self.tag)))
    }

    /// A length, a position or an angle.
    pub fn measure(&self, name: &str) -> Result<Option<f32>, LevelError> {
        match self.optional::<f32>(name)? {
            Some(value) if !(-MAX_MEASURE..=MAX_MEASURE).contains(&value) => Err(self.wrong(name)),
            value => Ok(value),
        }
    }

    /// Two measures, each of which is 0 if it is missing.
    pub fn pair(&self, x: &str, y: &str) -> Result<Vec2, LevelError> {
        Ok(Vec2::new(self.measure(x)?.unwrap_or(0.0), self.measure(y)?.unwrap_or(0.0)))
    }
}
