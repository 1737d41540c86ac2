//! The rules that say which layers, tiles and objects block a cell.

use std::cell::Cell;
use std::fmt;

use super::library::Attributes;
use super::model::{Layer, Property};
use super::quota::Quota;
use crate::import::error::{Result, shortened};

/// The bits that a selected layer, tile or object leaves on the cells it covers.
pub(super) const BLOCKED: u8 = 1;
pub(super) const WALKABLE: u8 = 2;

/// A name in any letter case, in which `*` stands for any text.
#[derive(Clone, Debug)]
pub(in crate::import) struct Pattern {
    given: String,
    /// In lower case: what lies before, between and after the stars.
    parts: Vec<String>,
}

impl From<&str> for Pattern {
    fn from(given: &str) -> Self {
        let parts: Vec<&str> = given.split('*').collect();
        let needed =
            parts.iter().enumerate().filter(|(at, part)| !part.is_empty() || *at == 0 || at + 1 == parts.len());
        Self { given: given.to_owned(), parts: needed.map(|(_, part)| folded(part)).collect() }
    }
}

/// Folds case letter by letter, so that a substring folds the same way alone as within a name.
fn folded(text: &str) -> String {
    text.chars().flat_map(char::to_uppercase).flat_map(char::to_lowercase).collect()
}

impl Pattern {
    fn matches(&self, name: &str) -> bool {
        let name = if name.is_ascii() { name.to_ascii_lowercase() } else { folded(name) };
        let [first, between @ .., last] = &self.parts[..] else { return self.parts[0] == name };
        let inner = name.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
        inner.is_some_and(|inner| between.iter().try_fold(inner, |rest, part| Some(rest.split_once(part)?.1)).is_some())
    }
}

#[derive(Clone, Debug)]
pub(in crate::import) enum Rule {
    BlockedLayer(Pattern),
    WalkableLayer(Pattern),
    /// Without a value, the property must be true.
    Property(Pattern, Option<String>),
    Class(Pattern),
    Shapes,
}

impl Rule {
    /// Parses `NAME` or `NAME=VALUE`.
    pub fn property(text: &str) -> Self {
        match text.split_once('=') {
            Some((name, value)) => Self::Property(name.into(), Some(folded(value))),
            None => Self::Property(text.into(), None),
        }
    }

    /// Returns the name of its query parameter.
    pub fn option(&self) -> &'static str {
        match self {
            Self::BlockedLayer(_) => "blocked_layer",
            Self::WalkableLayer(_) => "walkable_layer",
            Self::Property(..) => "blocked_property",
            Self::Class(_) => "blocked_class",
            Self::Shapes => "blocked_shapes",
        }
    }

    pub(super) fn looks_at_tiles(&self) -> bool {
        !matches!(self, Self::BlockedLayer(_) | Self::WalkableLayer(_))
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let value = match self {
            Self::Property(name, Some(value)) => &format!("{}={value}", name.given),
            Self::BlockedLayer(name) | Self::WalkableLayer(name) | Self::Property(name, None) | Self::Class(name) => {
                &name.given
            }
            Self::Shapes => "true",
        };
        write!(f, "{}={}", self.option(), shortened(value))
    }
}

/// Applies a request's rules, and remembers which of them have matched anything.
pub(super) struct RuleMatcher<'a> {
    rules: Vec<(&'a Rule, Cell<bool>)>,
    quota: &'a Quota,
}

impl<'a> RuleMatcher<'a> {
    pub fn new(rules: &'a [Rule], quota: &'a Quota) -> Self {
        Self { rules: rules.iter().map(|rule| (rule, Cell::new(false))).collect(), quota }
    }

    pub fn is_empty(&self) -> bool {
        self.rules.is_empty()
    }

    pub fn looks_at_tiles(&self) -> bool {
        self.rules.iter().any(|(rule, _)| rule.looks_at_tiles())
    }

    pub fn has_walkable(&self) -> bool {
        self.rules.iter().any(|(rule, _)| matches!(rule, Rule::WalkableLayer(_)))
    }

    pub fn first_unmatched(&self) -> Option<&'a Rule> {
        self.rules.iter().find(|(_, used)| !used.get()).map(|(rule, _)| *rule)
    }

    /// Matches the rules against a layer's own name and properties. Returns its `BLOCKED` and `WALKABLE` bits.
    pub fn marks(&self, layer: &Layer<'_>) -> Result<u8> {
        let mut marks = if self.blocks(layer.properties.as_slice().into())? { BLOCKED } else { 0 };
        for (rule, used) in &self.rules {
            let (pattern, mark) = match rule {
                Rule::BlockedLayer(pattern) => (pattern, BLOCKED),
                Rule::WalkableLayer(pattern) => (pattern, WALKABLE),
                _ => continue,
            };
            self.quota.charge_steps(32 + layer.name.len(), "names")?;
            if pattern.matches(&layer.name) {
                used.set(true);
                marks |= mark;
            }
        }
        Ok(marks)
    }

    /// Whether any rule blocks a thing with these `attributes`.
    pub fn blocks(&self, attributes: Attributes<'_>) -> Result<bool> {
        let mut blocked = false;
        for (rule, used) in &self.rules {
            self.quota.charge_steps(4 + attributes.class.len(), "tiles and objects")?;
            let matches = match rule {
                Rule::Property(name, value) => self.has_property(attributes, name, value.as_deref(), used)?,
                Rule::Class(class) => !attributes.class.is_empty() && class.matches(attributes.class),
                Rule::Shapes => attributes.has_shapes,
                Rule::BlockedLayer(_) | Rule::WalkableLayer(_) => false,
            };
            used.set(used.get() | matches);
            blocked |= matches;
        }
        Ok(blocked)
    }

    fn has_property(
        &self,
        attributes: Attributes<'_>,
        name: &Pattern,
        value: Option<&str>,
        used: &Cell<bool>,
    ) -> Result<bool> {
        let named = attributes.select(self.quota, |property| name.matches(&property.name))?;
        let is = |property: &Property, value: &str| property.value.as_deref().is_some_and(|own| folded(own) == value);
        // A property that is false everywhere still counts as a match: the name is right, and this level has no walls.
        used.set(used.get() || (value.is_none() && named.iter().any(|property| is(property, "false"))));
        Ok(named.iter().any(|property| is(property, value.unwrap_or("true"))))
    }
}
