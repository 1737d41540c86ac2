//! Custom properties: the tree of values that a file states, and the flat list that options look at.

use serde_json::value::RawValue;

use super::members::Members;
use super::quota::Quota;
use crate::import::error::{Result, invalid};
use crate::import::json::{self, Raw};

const MAX_DEPTH: usize = 32;

/// A property as options see it. The member `toll` of the property `Land` is a property named `Land.toll`.
#[derive(Clone)]
pub(super) struct Property {
    pub name: String,
    /// A value of a class has no text. That of a list is its items, with commas between them.
    pub value: Option<String>,
    /// The items of a list, or the values that are set in an enum.
    pub items: Vec<String>,
}

impl Property {
    /// Yields each text that the property matches: its value, and then its items.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.value.iter().chain(&self.items).map(String::as_str)
    }

    /// The memory that its texts take.
    pub fn bytes(&self) -> usize {
        self.name.len() + self.texts().map(str::len).sum::<usize>() + self.items.len() * size_of::<String>()
    }
}

/// A property, a member of a class or an item of a list, as a file states it.
pub(super) struct Stated {
    pub name: String,
    /// The name of its custom type, which is empty for a plain one. JSON does not give that of a member.
    pub type_name: Option<String>,
    pub value: Value,
}

pub(super) enum Value {
    Text(String),
    List(Vec<Stated>),
    /// Only the members that are set. The others have their class's defaults.
    Members(Vec<Stated>),
}

pub(super) fn check_depth(depth: usize) -> Result<()> {
    if depth > MAX_DEPTH { Err(invalid(format!("properties are nested more than {MAX_DEPTH} deep"))) } else { Ok(()) }
}

impl Stated {
    /// Reads an entry of a JSON list or, with its `key`, of a JSON object. `depth` counts the values around it.
    pub fn from_json(key: Option<String>, entry: &RawValue, depth: usize, quota: &Quota) -> Result<Self> {
        if key.is_none() && entry.get().starts_with('{') {
            let members: Members<'_> = json::parse(entry)?;
            if depth == 0 || members.has("type") {
                // Maps and projects spell this key differently.
                let type_name = Some(members.string("propertytype")? + &members.string("propertyType")?);
                let value = Value::from_json(members.raw("value"), depth, quota)?;
                return Ok(Self { name: members.string("name")?, type_name, value });
            }
        }
        let type_name = (depth == 0).then(String::new);
        Ok(Self { name: key.unwrap_or_default(), type_name, value: Value::from_json(Some(entry), depth, quota)? })
    }
}

impl Value {
    fn from_json(raw: Raw<'_>, depth: usize, quota: &Quota) -> Result<Self> {
        let Some(raw) = raw else { return Ok(Self::Text(String::new())) };
        if !raw.get().starts_with(['[', '{']) {
            return Ok(Self::Text(json::scalar(raw)?.unwrap_or_default().into_owned()));
        }
        check_depth(depth)?;
        // A value's text is scanned once more for each value around it.
        quota.charge_steps(raw.get().len(), "nested properties")?;
        let mut parts = Vec::new();
        json::each_entry(Some(raw), |key, part| {
            quota.push(&mut parts, Stated::from_json(key, part, depth + 1, quota)?)
        })?;
        Ok(if raw.get().starts_with('[') { Self::List(parts) } else { Self::Members(parts) })
    }
}
