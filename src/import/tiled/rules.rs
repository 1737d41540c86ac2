//! The rules that say which layers, tiles and objects block a cell.

use std::cell::Cell;
use std::fmt;

use super::allowance::Allowance;
use super::library::Traits;
use super::model::{Layer, Property};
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

/// Letter by letter, so that a part of a name folds as it does within the name.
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
    /// From `NAME` or `NAME=VALUE`.
    pub fn property(text: &str) -> Self {
        match text.split_once('=') {
            Some((name, value)) => Self::Property(name.into(), Some(folded(value))),
            None => Self::Property(text.into(), None),
        }
    }

    /// Its query parameter.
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

/// A request's rules, each with a note of whether it has named anything yet.
pub(super) struct Rules<'a> {
    rules: Vec<(&'a Rule, Cell<bool>)>,
    allowance: &'a Allowance,
}

impl<'a> Rules<'a> {
    pub fn new(rules: &'a [Rule], allowance: &'a Allowance) -> Self {
        Self { rules: rules.iter().map(|rule| (rule, Cell::new(false))).collect(), allowance }
    }

    pub fn is_empty(&self) -> bool {
        self.rules.is_empty()
    }

    pub fn look_at_tiles(&self) -> bool {
        self.rules.iter().any(|(rule, _)| rule.looks_at_tiles())
    }

    pub fn have_walkable(&self) -> bool {
        self.rules.iter().any(|(rule, _)| matches!(rule, Rule::WalkableLayer(_)))
    }

    pub fn first_idle(&self) -> Option<&'a Rule> {
        self.rules.iter().find(|(_, used)| !used.get()).map(|(rule, _)| *rule)
    }

    /// The marks that `layer` earns by its own name and properties.
    pub fn marks(&self, layer: &Layer<'_>) -> Result<u8> {
        let mut marks = if self.block(layer.properties.as_slice().into())? { BLOCKED } else { 0 };
        for (rule, used) in &self.rules {
            let (pattern, mark) = match rule {
                Rule::BlockedLayer(pattern) => (pattern, BLOCKED),
                Rule::WalkableLayer(pattern) => (pattern, WALKABLE),
                _ => continue,
            };
            self.allowance.spend(32 + layer.name.len(), "names")?;
            if pattern.matches(&layer.name) {
                used.set(true);
                marks |= mark;
            }
        }
        Ok(marks)
    }

    /// Whether any rule blocks a thing with these `traits`.
    pub fn block(&self, traits: Traits<'_>) -> Result<bool> {
        let mut blocked = false;
        for (rule, used) in &self.rules {
            self.allowance.spend(4 + traits.class.len(), "tiles and objects")?;
            let matches = match rule {
                Rule::Property(name, value) => self.has_property(traits, name, value.as_deref(), used)?,
                Rule::Class(class) => !traits.class.is_empty() && class.matches(traits.class),
                Rule::Shapes => traits.has_shapes,
                Rule::BlockedLayer(_) | Rule::WalkableLayer(_) => false,
            };
            used.set(used.get() | matches);
            blocked |= matches;
        }
        Ok(blocked)
    }

    fn has_property(&self, traits: Traits<'_>, name: &Pattern, value: Option<&str>, used: &Cell<bool>) -> Result<bool> {
        let named = traits.select(self.allowance, |property| name.matches(&property.name))?;
        let is = |property: &Property, value: &str| property.value.as_deref().is_some_and(|own| folded(own) == value);
        // A switch that is off everywhere is still the right name: nothing on this level is solid.
        used.set(used.get() || (value.is_none() && named.iter().any(|property| is(property, "false"))));
        Ok(named.iter().any(|property| is(property, value.unwrap_or("true"))))
    }
}
