//! The custom types of a `.tiled-project` file. Maps and tilesets state only what differs from a class's defaults.

use std::collections::HashMap;

use super::members::Members;
use super::properties::{Property, Stated, Value, check_depth};
use super::quota::Quota;
use crate::import::attachments::Attachments;
use crate::import::encoding::decode_text;
use crate::import::error::Result;
use crate::import::json;

#[derive(Default)]
pub(super) struct Project {
    /// Whether the upload has a project file.
    pub is_given: bool,
    classes: HashMap<String, Class>,
    enums: HashMap<String, Enum>,
}

struct Class {
    members: Vec<Stated>,
    /// What it may be the class of, such as `tile`. Projects from before Tiled 1.9 do not say.
    uses: Option<Vec<String>>,
    /// The members, with those of the classes in them.
    defaults: Vec<Property>,
}

struct Enum {
    values: Vec<String>,
    is_stored_as_number: bool,
    /// Whether several values may be set, each a bit of the number.
    has_flags: bool,
}

impl Project {
    /// Reads the project that came beside the map. Without one there are no custom types.
    pub fn load(attachments: &Attachments<'_>, quota: &Quota) -> Result<Self> {
        let Some(file) = attachments.find_by_extension(".tiled-project")? else { return Ok(Self::default()) };
        Self::parse(file, quota).map_err(|error| error.within("the .tiled-project file"))
    }

    fn parse(file: &[u8], quota: &Quota) -> Result<Self> {
        let (text, mut project) = (decode_text(file)?, Self { is_given: true, ..Self::default() });
        json::each(json::document::<Members<'_>>(&text)?.raw("propertyTypes"), |kind| project.add_type(&kind, quota))?;
        let mut defaults = HashMap::new();
        for (name, class) in &project.classes {
            let properties = defaults.entry(name.clone()).or_default();
            class.members.iter().try_for_each(|member| project.add(member, properties, quota))?;
        }
        project.classes.iter_mut().for_each(|(name, class)| class.defaults = defaults.remove(name).unwrap_or_default());
        Ok(project)
    }

    fn add_type(&mut self, kind: &Members<'_>, quota: &Quota) -> Result<()> {
        let texts = |key: &str| {
            let mut texts = Vec::new();
            json::each(kind.raw(key), |text: String| quota.push(&mut texts, text)).map(|()| texts)
        };
        quota.charge_bytes(4 * size_of::<Class>())?;
        if kind.string("type")? == "class" {
            let mut members = Vec::new();
            json::each(kind.raw("members"), |member| {
                quota.push(&mut members, Stated::from_json(None, member, 0, quota)?)
            })?;
            let uses = kind.has("useAs").then(|| texts("useAs")).transpose()?;
            self.classes.insert(kind.string("name")?, Class { members, uses, defaults: Vec::new() });
        } else {
            let (is_stored_as_number, has_flags) = (kind.string("storageType")? == "int", kind.flag("valuesAsFlags"));
            self.enums.insert(kind.string("name")?, Enum { values: texts("values")?, is_stored_as_number, has_flags });
        }
        Ok(())
    }

    /// Returns the properties that `class` gives a thing, if the project lets it be the class of any of these `uses`.
    pub fn defaults(&self, class: &str, uses: &[&str]) -> &[Property] {
        let is_allowed = |allowed: &Vec<String>| allowed.iter().take(16).any(|kind| uses.contains(&kind.as_str()));
        self.classes
            .get(class)
            .filter(|class| class.uses.as_ref().is_none_or(is_allowed))
            .map_or(&[], |class| &class.defaults)
    }

    /// Adds a stated property to `properties`, followed by its members, of which those that are not set have defaults.
    pub fn add(&self, stated: &Stated, properties: &mut Vec<Property>, quota: &Quota) -> Result<()> {
        Flattener { project: self, quota }.add(stated.name.clone(), stated, None, 0, properties)
    }

    /// Returns the values that are set in an enum: by name and, if they are bits, by number too.
    fn enum_items(&self, type_name: Option<&str>, text: &str, quota: &Quota) -> Result<Vec<String>> {
        let numbered = type_name.and_then(|name| self.enums.get(name)).filter(|kind| kind.is_stored_as_number);
        Ok(match (numbered, text.parse::<u32>()) {
            (Some(kind), Ok(bits)) if kind.has_flags => {
                let set = kind.values.iter().zip(0..u32::BITS).filter(|(_, bit)| bits >> bit & 1 == 1);
                set.flat_map(|(name, bit)| [name.clone(), (1_u32 << bit).to_string()]).collect()
            }
            (Some(kind), Ok(index)) => kind.values.get(index as usize).cloned().into_iter().collect(),
            _ if type_name != Some("") && text.contains(',') => {
                let mut items = Vec::new();
                text.split(',').try_for_each(|item| quota.push(&mut items, item.to_owned()))?;
                items
            }
            _ => Vec::new(),
        })
    }
}

struct Flattener<'a> {
    project: &'a Project,
    quota: &'a Quota,
}

impl Flattener<'_> {
    /// Adds `stated` under `name`. If it is a member, `declared` is that member in its class.
    fn add(
        &self,
        name: String,
        stated: &Stated,
        declared: Option<&Stated>,
        depth: usize,
        properties: &mut Vec<Property>,
    ) -> Result<()> {
        check_depth(depth)?;
        let type_name = stated.type_name.as_deref().or_else(|| declared?.type_name.as_deref());
        match &stated.value {
            Value::Text(text) => {
                let items = self.project.enum_items(type_name, text, self.quota)?;
                self.push(properties, Property { name, value: Some(text.clone()), items })
            }
            Value::Members(members) => {
                let class =
                    type_name.and_then(|name| self.project.classes.get(name)).map_or(&[][..], |class| &class.members);
                self.quota.charge_steps((members.len() + class.len()) * class.len() * 4, "properties")?;
                let unset = class.iter().filter(|default| members.iter().all(|member| member.name != default.name));
                for member in members.iter().chain(unset) {
                    let declared = class.iter().find(|known| known.name == member.name);
                    self.add(format!("{name}.{}", member.name), member, declared, depth + 1, properties)?;
                }
                self.push(properties, Property { name, value: None, items: Vec::new() })
            }
            Value::List(items) if items.is_empty() => {
                self.push(properties, Property { name, value: Some(String::new()), items: Vec::new() })
            }
            Value::List(items) => {
                let mut parts = Vec::new();
                items.iter().try_for_each(|item| self.add(name.clone(), item, None, depth + 1, &mut parts))?;
                // The items become one property, and so does each member of items that are of a class.
                parts.sort_by(|a, b| a.name.cmp(&b.name));
                parts.chunk_by(|a, b| a.name == b.name).try_for_each(|parts| {
                    let values: Vec<&str> = parts.iter().filter_map(|part| part.value.as_deref()).collect();
                    let items = parts.iter().flat_map(Property::texts).map(str::to_owned).collect();
                    let value = (!values.is_empty()).then(|| values.join(","));
                    self.push(properties, Property { name: parts[0].name.clone(), value, items })
                })
            }
        }
    }

    /// Defaults are copied to each value of their class, so a small file could ask for any amount of memory.
    fn push(&self, properties: &mut Vec<Property>, property: Property) -> Result<()> {
        self.quota.charge_bytes(property.bytes())?;
        self.quota.push(properties, property)
    }
}
