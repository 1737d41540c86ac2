//! Refuses a map whose classes seem to have defaults, if the project file that holds them has not been sent.
//!
//! Tiled saves only the properties that differ from a class's defaults. So if some things of a class state a property
//! and others do not, those others may have any value.

use std::collections::HashSet;

use super::LoadedMap;
use super::choices::count_placed;
use super::library::Attributes;
use super::pattern::Pattern;
use super::quota::Quota;
use super::rules::RuleMatcher;
use crate::import::cause::{Cause, CauseKind};
use crate::import::error::{Result, advised, quoted};

/// What may give a thing defaults: its class, or one of its properties whose value is of a class.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Source<'a> {
    Class(&'a str),
    Property(&'a str),
}

pub(super) fn check(loaded: LoadedMap<'_>, rules: &RuleMatcher<'_>) -> Result<()> {
    let LoadedMap { map, library, quota, .. } = loaded;
    if library.project.is_given {
        return Ok(());
    }
    let tiles = || library.tiles().flatten().map(|tile| library.of_tile(tile));
    let objects =
        || map.layers.iter().flat_map(|layer| &layer.objects).filter_map(|object| library.resolve(object).ok());
    let others =
        || map.layers.iter().map(|layer| library.of_layer(layer)).chain(objects().map(|object| object.attributes));
    for name in rules.property_names() {
        let mut stating = HashSet::new();
        for thing in tiles().chain(others()) {
            stating.extend(
                sources(thing, name, quota)?.into_iter().filter_map(|(source, states)| states.then_some(source)),
            );
        }
        let first_silent = |things: &mut dyn Iterator<Item = Attributes<'_>>| -> Result<Option<String>> {
            for thing in things.filter(|thing| !stating.is_empty() && !rules.ignores(thing.class)) {
                match sources(thing, name, quota)?
                    .into_iter()
                    .find(|(source, states)| !states && stating.contains(source))
                {
                    Some((Source::Class(class), _)) => return Ok(Some(format!("of the class {}", quoted(class)))),
                    Some((Source::Property(holder), _)) => return Ok(Some(format!("with a {}", quoted(holder)))),
                    None => {}
                }
            }
            Ok(None)
        };
        let mut silent = first_silent(&mut others())?;
        // Only tiles that are placed matter, but finding those means decoding every layer.
        if silent.is_none() && first_silent(&mut tiles())?.is_some() {
            let placed = tiles().zip(count_placed(loaded)?.by_tile).filter(|(_, count)| *count > 0);
            silent = first_silent(&mut placed.map(|(tile, _)| tile))?;
        }
        if let Some(kind) = silent {
            let finding = format!(
                "only some tiles or objects {kind} state the property {}, so the others may have a default",
                quoted(&name.given)
            );
            let remedy =
                "send the .tiled-project file beside the map, or one that holds just {} if there are no defaults";
            return Err(advised(Cause::new(CauseKind::ProjectNeeded, finding), remedy));
        }
    }
    Ok(())
}

/// Returns each source of a thing's defaults, with whether the thing states the property `name` in its place.
fn sources<'a>(thing: Attributes<'a>, name: &Pattern, quota: &Quota) -> Result<Vec<(Source<'a>, bool)>> {
    let found = thing.select(quota, |property| property.value.is_none() || name.matches(&property.name))?;
    let (holders, stated): (Vec<_>, Vec<_>) = found.into_iter().partition(|property| property.value.is_none());
    let has_member = |holder: &str| {
        stated.iter().any(|property| property.name.strip_prefix(holder).is_some_and(|rest| rest.starts_with('.')))
    };
    let of_class = (!thing.class.is_empty()).then_some((Source::Class(thing.class), !stated.is_empty()));
    Ok(holders
        .iter()
        .map(|holder| (Source::Property(&holder.name), has_member(&holder.name)))
        .chain(of_class)
        .collect())
}
