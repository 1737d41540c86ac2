//! The names that a project gives the values of an IntGrid layer, and the costs that follow from them.

use std::collections::{BTreeMap, HashMap};

use serde::Deserialize;

use crate::engine::{Costs, Fault, Layout, MAX_TERRAINS, Terrain};
use crate::import::canvas::{BLOCKED, name};
use crate::import::costs::Labels;
use crate::import::error::{MAX_LISTED, Result, quoted, shortened};
use crate::import::json::{self, Raw};
use crate::import::names::{sounds_like_wall, sounds_walkable};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct LayerDefinition<'a> {
    identifier: String,
    #[serde(borrow)]
    int_grid_values: Raw<'a>,
    #[serde(borrow)]
    int_grid_values_groups: Raw<'a>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ValueDefinition {
    /// Early versions leave it out, and count the values from 1.
    value: Option<i32>,
    identifier: Option<String>,
    group_uid: Option<i64>,
}

#[derive(Deserialize)]
struct GroupDefinition {
    uid: i64,
    identifier: Option<String>,
}

pub(super) struct ValueNames {
    layer: String,
    /// For each value, its own name and then its group's, of those that it has.
    names: BTreeMap<Terrain, Vec<String>>,
}

impl ValueNames {
    /// Finds those of `layer` among a project's `definitions`. A level file has none.
    pub fn of(definitions: Raw<'_>, layer: &str) -> Result<Self> {
        let mut names = BTreeMap::new();
        let short = |name: Option<String>| name.map(|name| shortened(&name));
        json::each(definitions, |definition: LayerDefinition<'_>| {
            if definition.identifier != layer {
                return Ok(());
            }
            let (mut groups, mut place) = (HashMap::new(), 0);
            json::each(definition.int_grid_values_groups, |GroupDefinition { uid, identifier }| {
                groups.extend(short(identifier).filter(|_| groups.len() < MAX_TERRAINS).map(|name| (uid, name)));
                Ok(())
            })?;
            json::each(definition.int_grid_values, |ValueDefinition { value, identifier, group_uid }| {
                place += 1;
                let group = group_uid.and_then(|uid| groups.get(&uid).cloned());
                let own: Vec<String> = short(identifier).into_iter().chain(group).collect();
                if !own.is_empty() && names.len() < MAX_TERRAINS {
                    names.insert(Terrain::Number(value.unwrap_or(place).into()), own);
                }
                Ok(())
            })
        })
        .map_err(|error| error.within("the definitions of the layers"))?;
        Ok(Self { layer: layer.to_owned(), names })
    }

    pub fn labels(&self) -> Labels {
        self.names.iter().take(MAX_LISTED).map(|(value, names)| (value.clone(), names[0].clone())).collect()
    }

    /// Lists the values with their names, such as `1 (dirt), 2 (ladder)`.
    pub fn legend(&self) -> String {
        self.labels().iter().map(|(value, label)| format!("{value} ({label})")).collect::<Vec<_>>().join(", ")
    }

    /// Whether the value 1 may be taken for a wall, as it is by the standard costs. If it has a name, that must say so,
    /// or else the layer's must. If it has none, the layer's must not say otherwise.
    pub fn is_one_a_wall(&self) -> bool {
        match self.names.get(&Terrain::Number(1.0)) {
            Some(names) if names.iter().any(|name| sounds_like_wall(name)) => true,
            Some(names) => sounds_like_wall(&self.layer) && !names.iter().any(|name| sounds_walkable(name)),
            None => sounds_like_wall(&self.layer) || !sounds_walkable(&self.layer),
        }
    }

    /// Gives each value that `costs` does not have by its number the cost of its name, or else of its group's.
    /// Refuses names of which the layer has none, if `other` would hide that.
    pub fn apply(&self, costs: &mut Costs, layout: &Layout) -> Result<()> {
        let folded: HashMap<_, _> =
            costs.table.iter().map(|(key, cost)| (key.to_string().to_lowercase(), *cost)).collect();
        let mut has_match = false;
        for (value, names) in &self.names {
            let exact = |name: &String| costs.table.get(&Terrain::parse(name)?).copied();
            if let Some(cost) = names.iter().find_map(|name| exact(name).or(folded.get(&name.to_lowercase()).copied()))
            {
                costs.table.entry(value.clone()).or_insert(cost);
                has_match = true;
            }
        }
        let is_left_to_other =
            |(_, value): (u16, &Terrain)| *value != Terrain::Number(0.0) && costs.named(value).is_none();
        let unknown = costs.table.keys().find(|key| matches!(key, Terrain::Name(_)) && **key != name(BLOCKED));
        match unknown.filter(|_| !has_match && costs.other.is_some() && layout.present().any(is_left_to_other)) {
            Some(key) => {
                let values = if self.names.is_empty() {
                    "have no names in this file".into()
                } else {
                    format!("are {}", self.legend())
                };
                let detail = format!(
                    "costs names {}, which is no value or group of the layer {}; its values {values}",
                    quoted(&key.to_string()),
                    quoted(&self.layer)
                );
                Err(Fault::field("/costs", detail).into())
            }
            None => Ok(()),
        }
    }
}
