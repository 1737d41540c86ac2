//! LDtk projects and level files: one IntGrid layer, of one level or of all in a world.

mod model;
mod values;
mod world;

use model::{Container, LayerInstance, levels_of, with_layers};
use values::ValueNames;

use super::attachments::Attachments;
use super::canvas::{BLOCKED, name};
use super::cause::Cause;
use super::costs::{self, Legend};
use super::error::{Choice, ImportError, MAX_LISTED, MAX_QUOTED, Refusal, Result, listed, quoted};
use super::json::{self, Raw};
use super::options::Options;
use crate::engine::{Cost, Costs, Layout, Terrain};

/// The most layers whose values an error lists.
const MAX_DESCRIBED_LAYERS: usize = 8;

/// Reads the map, and adds to `costs` what follows from the names of its values.
pub(super) fn read(
    text: &str,
    attachments: &Attachments<'_>,
    options: &Options,
    costs: &mut Costs,
    max_cells: u64,
) -> Result<Layout> {
    let project: Container<'_> = json::document(text)?;
    let definitions = project.defs.as_ref().and_then(|defs| defs.layers);
    let levels = levels_of(project)?;
    let world = options.level.as_deref().and_then(|wanted| world_named(&levels, wanted));
    let only = || pick(&levels, |level| &level.identifier, options.level.as_deref());
    let Some(first) = world.as_ref().map(|world| world[0]).or_else(only) else {
        return Err(level_needed(&levels, attachments, options));
    };
    let (layout, names) = with_layers(first, attachments, |layers| {
        let Some(layer) = pick(layers, |layer| &layer.identifier, options.layer.as_deref()) else {
            let level = options.level.as_ref().filter(|_| world.is_some()).unwrap_or(&first.identifier);
            return Err(layer_needed(level, layers, definitions, options));
        };
        let layout = match &world {
            Some(levels) => world::join(levels, &layer.identifier, attachments, max_cells),
            None => layer.layout(max_cells),
        };
        Ok((layout?, ValueNames::of(definitions, &layer.identifier)?))
    })?;

    let has_one = || layout.present().any(|(_, value)| *value == Terrain::Number(1.0));
    // If 1 is no wall, the empty cells may be the walls, so the error asks for the cost of every value.
    let usual = if !names.is_one_a_wall() && has_one() { Costs::default() } else { Costs::standard() };
    let legend = Legend { usual, labels: names.labels() };
    if options.costs.is_none() {
        costs.clone_from(&legend.usual);
    }
    names.apply(costs, &layout)?;
    if world.is_some() {
        // The entry for the cells between the levels would hide that the request's own costs block nothing.
        costs.check_walls(&layout).map_err(|fault| legend.freed_wall(fault, &layout, costs))?;
        costs.table.entry(name(BLOCKED)).or_insert(Cost::Blocked);
    }
    costs::check(&layout, costs, &legend)?;
    Ok(layout)
}

/// Returns the levels of the world that `wanted` names: `*` for the only one, or `World/*`.
fn world_named<'a, 'b>(levels: &'a [Container<'b>], wanted: &str) -> Option<Vec<&'a Container<'b>>> {
    let world: Vec<_> = levels.iter().filter(|level| all_of_world(level).eq_ignore_ascii_case(wanted)).collect();
    (!world.is_empty()).then_some(world)
}

/// Returns the value of `level` that selects all levels in the world of this one.
fn all_of_world(level: &Container<'_>) -> String {
    level.identifier.split_once('/').map_or_else(|| "*".into(), |(world, _)| format!("{world}/*"))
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
    let mut worlds: Vec<String> = levels.iter().map(all_of_world).collect();
    worlds.dedup();
    let names = levels.iter().map(|level| &level.identifier).chain(worlds.iter().filter(|_| levels.len() > 1));
    let choices = names.map(|name| choice("level", name, None));
    choice_needed("level", options.level.as_deref(), choices, "", |level| format!("{level}{after}"))
}

fn layer_needed(level: &str, layers: &[LayerInstance<'_>], definitions: Raw<'_>, options: &Options) -> ImportError {
    let choices = layers.iter().map(|layer| choice("layer", &layer.identifier, layer.filled_cells()));
    let level = choice("level", level, None).as_query();
    let values = layers.iter().take(MAX_DESCRIBED_LAYERS).filter_map(|layer| {
        let legend = ValueNames::of(definitions, &layer.identifier).ok()?.legend();
        (!legend.is_empty()).then(|| format!(" {} has the values {legend}.", quoted(&layer.identifier)))
    });
    let notes: String = values.collect();
    choice_needed("IntGrid layer", options.layer.as_deref(), choices, &notes, |layer| format!("{level}&{layer}"))
}

/// Builds the error that lists the `choices`, and then the `notes`.
/// `example` makes a whole query string of the parameter for the first choice.
fn choice_needed(
    what: &str,
    wanted: Option<&str>,
    choices: impl Iterator<Item = Choice>,
    notes: &str,
    example: impl FnOnce(String) -> String,
) -> ImportError {
    let choices: Vec<_> = choices.take(MAX_LISTED).collect();
    let fault = match wanted {
        Some(wanted) => format!("{} does not name one {what}", quoted(wanted)),
        None => format!("there are several {what}s"),
    };
    let example = example(choices[0].as_query());
    let detail = format!("{fault}; choose from {}.{notes} For example: ?{example}", listed(&choices));
    let cause = wanted.map(|wanted| Cause::unmatched(choices[0].option, &quoted(wanted)));
    ImportError::new(Refusal::RuleNeeded { detail, choices }, cause)
}
