//! LDtk projects and level files: one IntGrid layer of one level.

use std::collections::HashSet;

use serde::Deserialize;

use super::attachments::Attachments;
use super::costs::{self, Labels};
use super::encoding::decode_text;
use super::error::{
    Choice, ImportError, MAX_LISTED, MAX_QUOTED, Result, invalid, listed, quoted, shortened, too_large,
};
use super::json::{self, Raw};
use super::options::Options;
use crate::engine::{Costs, Fault, Layout, LayoutBuilder, Terrain, check_size};

/// The most levels in a project, and the most layers in a level.
const MAX_ENTRIES: usize = 100_000;
/// The most layers whose values an error lists.
const MAX_DESCRIBED_LAYERS: usize = 8;

/// A project, a world or a level: each file starts with one of them.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an LDtk project or level")]
struct Container<'a> {
    #[serde(default)]
    identifier: String,
    #[serde(borrow)]
    worlds: Raw<'a>,
    #[serde(borrow)]
    levels: Raw<'a>,
    #[serde(borrow)]
    layer_instances: Raw<'a>,
    external_rel_path: Option<String>,
    #[serde(borrow)]
    defs: Option<Definitions<'a>>,
}

#[derive(Deserialize)]
struct Definitions<'a> {
    #[serde(borrow)]
    layers: Raw<'a>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct LayerDefinition<'a> {
    identifier: String,
    #[serde(borrow)]
    int_grid_values: Raw<'a>,
}

#[derive(Deserialize)]
struct ValueDefinition {
    /// Early versions leave it out, and count the values from 1.
    value: Option<i32>,
    identifier: Option<String>,
}

#[derive(Deserialize)]
#[serde(expecting = "a layer")]
struct LayerInstance<'a> {
    #[serde(rename = "__identifier")]
    identifier: String,
    #[serde(rename = "__type")]
    kind: String,
    #[serde(rename = "__cWid", default)]
    width: u64,
    #[serde(rename = "__cHei", default)]
    height: u64,
    #[serde(rename = "intGridCsv", borrow)]
    values: Raw<'a>,
    /// Before LDtk 0.8: only the filled cells.
    #[serde(rename = "intGrid", borrow)]
    filled: Raw<'a>,
}

#[derive(Deserialize)]
struct FilledCell {
    #[serde(rename = "coordId")]
    index: usize,
    /// Counted from 0, where later versions count from 1.
    v: i32,
}

pub(super) fn read(
    text: &str,
    attachments: &Attachments<'_>,
    options: &Options,
    costs: &Costs,
    max_cells: u64,
) -> Result<Layout> {
    let project: Container<'_> = json::document(text)?;
    let definitions = project.defs.as_ref().and_then(|defs| defs.layers);
    let levels = levels_of(project)?;
    let Some(level) = pick(&levels, |level| &level.identifier, options.level.as_deref()) else {
        return Err(level_needed(&levels, attachments, options));
    };
    with_layers(level, attachments, |layers| {
        if let Some(layer) = pick(layers, |layer| &layer.identifier, options.layer.as_deref()) {
            let place = format!("the layer {}", quoted(&layer.identifier));
            let layout = layer.layout(max_cells).map_err(|error| error.within(place))?;
            let labels = labels_of(definitions, &layer.identifier);
            check_no_label_is_a_key(&labels, costs)?;
            costs::check(&layout, costs, &labels)?;
            return Ok(layout);
        }
        let choices = layers.iter().map(|layer| choice("layer", &layer.identifier, layer.filled_cells()));
        let before = format!("{}&", choice("level", &level.identifier, None).as_query());
        let values = layers.iter().take(MAX_DESCRIBED_LAYERS).filter_map(|layer| {
            let labels = labels_of(definitions, &layer.identifier);
            (!labels.is_empty()).then(|| format!(" {} has the values {}.", quoted(&layer.identifier), legend(&labels)))
        });
        let notes: String = values.collect();
        Err(choice_needed("IntGrid layer", options.layer.as_deref(), choices, &notes, (&before, "")))
    })
}

/// Returns the names that the project gives the values of a layer. Only errors show them, so a fault here is no error.
fn labels_of(definitions: Raw<'_>, layer: &str) -> Labels {
    let mut labels = Labels::new();
    let _ = json::each(definitions, |definition: LayerDefinition<'_>| {
        let mut place = 0;
        let values = definition.int_grid_values.filter(|_| definition.identifier == layer);
        json::each(values, |ValueDefinition { value, identifier }| {
            place += 1;
            if let Some(label) = identifier.filter(|_| labels.len() < MAX_LISTED) {
                labels.insert(Terrain::Number(value.unwrap_or(place).into()), shortened(&label));
            }
            Ok(())
        })
    });
    labels
}

/// Lists values with their names, such as `1 (dirt), 2 (ladder)`.
fn legend(labels: &Labels) -> String {
    labels.iter().map(|(value, label)| format!("{value} ({label})")).collect::<Vec<_>>().join(", ")
}

/// Refuses costs that call a value by its name alone, which would cover no cell.
fn check_no_label_is_a_key(labels: &Labels, costs: &Costs) -> Result<()> {
    let keys: HashSet<String> = costs.table.keys().map(|key| key.to_string().to_lowercase()).collect();
    let mut without_cost = labels.iter().filter(|(value, _)| !costs.table.contains_key(value));
    let Some((value, label)) = without_cost.find(|(_, label)| keys.contains(&label.to_lowercase())) else {
        return Ok(());
    };
    let detail = format!(
        "costs names {}, but the terrains of an LDtk layer are its numbers; write \"{value}\". The values are {}",
        quoted(label),
        legend(labels)
    );
    Err(Fault::field("/costs", detail).into())
}

/// Collects the levels of all worlds. In a project of several worlds, each level is named `World/Level`.
fn levels_of(project: Container<'_>) -> Result<Vec<Container<'_>>> {
    if project.layer_instances.is_some() {
        return Ok(vec![project]);
    }
    let (mut worlds, mut levels) = (Vec::new(), Vec::new());
    json::each(project.levels, |level| push_bounded(&mut levels, level, "levels"))?;
    json::each(project.worlds, |world: Container<'_>| push_bounded(&mut worlds, world, "worlds"))?;
    for world in &worlds {
        json::each(world.levels, |mut level: Container<'_>| {
            if worlds.len() > 1 && world.identifier.len() <= MAX_QUOTED {
                level.identifier = format!("{}/{}", world.identifier, level.identifier);
            }
            push_bounded(&mut levels, level, "levels")
        })?;
    }
    if levels.is_empty() { Err(invalid("the file has no LDtk levels")) } else { Ok(levels) }
}

fn push_bounded<T>(list: &mut Vec<T>, entry: T, what: &str) -> Result<()> {
    if list.len() == MAX_ENTRIES {
        return Err(too_large(format!("the file has more than {MAX_ENTRIES} {what}; no flag raises that limit")));
    }
    list.push(entry);
    Ok(())
}

/// Calls `take` with the level's IntGrid layers, which may be in an attached file. A level without any is refused.
fn with_layers<T>(
    level: &Container<'_>,
    attachments: &Attachments<'_>,
    take: impl FnOnce(&[LayerInstance<'_>]) -> Result<T>,
) -> Result<T> {
    let text;
    let instances = match (level.layer_instances, &level.external_rel_path) {
        (None, Some(path)) => {
            let within = |error: ImportError| error.within(format!("the level file {}", quoted(path)));
            text = decode_text(attachments.find("level file", path)?).map_err(|error| within(error.into()))?;
            json::document::<Container<'_>>(&text).map_err(within)?.layer_instances
        }
        (instances, _) => instances,
    };
    let mut layers = Vec::new();
    json::each(instances, |layer: LayerInstance<'_>| match &*layer.kind {
        "IntGrid" => push_bounded(&mut layers, layer, "layers"),
        _ => Ok(()),
    })?;
    if layers.is_empty() {
        let level = quoted(&level.identifier);
        return Err(invalid(format!("the level {level} has no IntGrid layer; paint its walls in one")));
    }
    take(&layers)
}

/// Finds the entry named `wanted`, or without a name the only entry. Returns `None` unless exactly one fits.
fn pick<'a, T>(entries: &'a [T], name: impl Fn(&T) -> &String, wanted: Option<&str>) -> Option<&'a T> {
    let only = |matches: &dyn Fn(&str) -> bool| {
        let mut found = entries.iter().filter(|entry| matches(name(entry)));
        found.next().filter(|_| found.next().is_none())
    };
    let Some(wanted) = wanted else { return only(&|_| true) };
    only(&|name| name == wanted)
        .or_else(|| only(&|name| name.eq_ignore_ascii_case(wanted)))
        .or_else(|| only(&|name| name.split_once('/').is_some_and(|(_, level)| level.eq_ignore_ascii_case(wanted))))
}

fn choice(option: &'static str, value: &str, count: Option<u64>) -> Choice {
    Choice { option, value: value.chars().take(MAX_QUOTED).collect(), count }
}

fn level_needed(levels: &[Container<'_>], attachments: &Attachments<'_>, options: &Options) -> ImportError {
    let layer_too = with_layers(&levels[0], attachments, |layers| {
        let layer = pick(layers, |layer| &layer.identifier, options.layer.as_deref()).unwrap_or(&layers[0]);
        Ok((layers.len() > 1).then(|| format!("&{}", choice("layer", &layer.identifier, None).as_query())))
    });
    let after = layer_too.ok().flatten().unwrap_or_default();
    let choices = levels.iter().map(|level| choice("level", &level.identifier, None));
    choice_needed("level", options.level.as_deref(), choices, "", ("", &after))
}

/// Builds the error that lists the `choices`, and then the `notes`.
/// Its example is the first of them, between the two parts of `around`.
fn choice_needed(
    what: &str,
    wanted: Option<&str>,
    choices: impl Iterator<Item = Choice>,
    notes: &str,
    around: (&str, &str),
) -> ImportError {
    let choices: Vec<_> = choices.take(MAX_LISTED).collect();
    let cause = match wanted {
        Some(wanted) => format!("{} does not name one {what}", quoted(wanted)),
        None => format!("there are several {what}s"),
    };
    let example = format!("{}{}{}", around.0, choices[0].as_query(), around.1);
    let detail = format!("{cause}; choose from {}.{notes} For example: ?{example}", listed(&choices));
    ImportError::RuleNeeded { detail, choices }
}

impl LayerInstance<'_> {
    fn layout(&self, max_cells: u64) -> Result<Layout> {
        let (width, height) = (self.width, self.height);
        check_size(width, height, max_cells)?;
        let mismatch = |how: &str| invalid(format!("it has {how} values than its {width} by {height} cells"));
        let mut builder = LayoutBuilder::new(max_cells);
        let mut push = |value: i32| match builder.cells() < width * height {
            true => Ok(builder.push(Terrain::Number(value.into()))?),
            false => Err(mismatch("more")),
        };
        if self.values.is_none() && self.filled.is_some() {
            let mut values = vec![0; (width * height) as usize];
            json::each(self.filled, |cell: FilledCell| {
                *values.get_mut(cell.index).ok_or_else(|| mismatch("more"))? = cell.v.saturating_add(1);
                Ok(())
            })?;
            values.into_iter().try_for_each(push)?;
        } else {
            json::each(self.values, &mut push)?;
        }
        if builder.cells() < width * height { Err(mismatch("fewer")) } else { Ok(builder.finish(width)?) }
    }

    fn filled_cells(&self) -> Option<u64> {
        let mut count = 0;
        let counted = json::each(Some(self.values?), |value: i32| {
            count += u64::from(value != 0);
            Ok(())
        });
        counted.ok().map(|()| count)
    }
}
