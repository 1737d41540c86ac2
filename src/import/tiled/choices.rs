//! Lists the rules that would select something in a map, for the error that asks for one.

use std::collections::BTreeMap;

use super::library::{Attributes, Library};
use super::model::{Layer, TiledMap};
use super::quota::Quota;
use super::rules::Rule;
use crate::import::error::{Choice, ImportError, MAX_LISTED, MAX_QUOTED, Result, listed};

/// The most values that are listed for one property, besides `true`.
const MAX_VALUES: usize = 8;
/// Parts of the usual names for walls. They only decide which choice the message gives as its example.
const LIKELY: [&str; 6] = ["colli", "solid", "wall", "block", "obstacle", "impass"];
const HEADINGS: [(&str, &str); 4] = [
    ("blocked_layer", "Layers, for blocked_layer or walkable_layer"),
    ("blocked_property", "Properties, for blocked_property"),
    ("blocked_class", "Classes, for blocked_class"),
    ("blocked_shapes", "Tiles with collision shapes, for blocked_shapes"),
];

/// Builds the error that lists the choices. `unmatched` is the rule that matched nothing, or `None` if none was given.
pub(super) fn rule_needed(
    map: &TiledMap<'_>,
    library: &Library,
    unmatched: Option<&Rule>,
    quota: &Quota,
) -> Result<ImportError> {
    let choices = choices(map, library, quota)?;
    let mut detail = match unmatched {
        Some(rule) => format!("the rule {rule} names nothing in the map."),
        None => "a Tiled map needs a rule that says what is blocked.".to_owned(),
    };
    detail += if choices.is_empty() { " It has no tile or object layers." } else { " Counts are tiles and objects." };
    for (option, heading) in HEADINGS {
        let list = listed(choices.iter().filter(|choice| choice.option == option));
        if !list.is_empty() {
            detail += &format!(" {heading}: {list}.");
        }
    }
    let missing = library.first_missing();
    if let Some(missing) = missing {
        detail += &format!(" There may be more, but {missing}.");
    }
    let rank = |choice: &&Choice| {
        let likely = LIKELY.iter().any(|part| choice.value.to_lowercase().contains(part));
        (missing.is_some() && choice.option != "blocked_layer", choice.count == Some(0), !likely)
    };
    if let Some(example) = choices.iter().min_by_key(rank) {
        detail += &format!(" For example: ?{}", example.as_query());
    }
    Ok(ImportError::RuleNeeded { detail, choices })
}

fn choices(map: &TiledMap<'_>, library: &Library, quota: &Quota) -> Result<Vec<Choice>> {
    quota.charge_bytes(library.tiles().map(|tiles| tiles.len() * size_of::<u64>()).sum())?;
    let mut placed: Vec<Vec<u64>> = library.tiles().map(|tiles| vec![0; tiles.len()]).collect();
    let mut counts = vec![0; map.layers.len()];
    for (index, layer) in map.layers.iter().enumerate().rev() {
        counts[index] += count_contents(layer, library, &mut placed).map_err(|error| error.within(layer.title()))?;
        if let Some(group) = layer.group {
            counts[group] += counts[index];
        }
    }

    let mut totals = ChoiceCounts::default();
    for (tile, count) in library.tiles().flatten().zip(placed.into_iter().flatten()) {
        totals.add(tile.into(), count, quota)?;
    }
    for (layer, count) in map.layers.iter().zip(counts) {
        totals.add_layer(&layer.name, count);
        totals.add(layer.properties.as_slice().into(), count, quota)?;
        for object in layer.objects.iter().filter_map(|object| library.resolve(object).ok()) {
            totals.add(object.attributes, 1, quota)?;
        }
    }
    Ok(totals.into_choices())
}

/// Counts a layer's tiles and objects, and adds each described tile to `placed`.
fn count_contents(layer: &Layer<'_>, library: &Library, placed: &mut [Vec<u64>]) -> Result<u64> {
    let mut count = layer.objects.len() as u64;
    for chunk in &layer.chunks {
        chunk.rows(&mut |_, gids| {
            for run in gids.chunk_by(|a, b| a == b).filter(|run| run[0] != 0) {
                count += run.len() as u64;
                if let Ok(Some((range, tile))) = library.locate(run[0]) {
                    placed[range][tile] += run.len() as u64;
                }
            }
            Ok(())
        })?;
    }
    Ok(count)
}

#[derive(Default)]
struct ChoiceCounts<'a> {
    /// In the map's order.
    layers: Vec<(&'a str, u64)>,
    /// By name, and then by value, where `None` is true.
    properties: BTreeMap<&'a str, BTreeMap<Option<&'a str>, u64>>,
    classes: BTreeMap<&'a str, u64>,
    shapes: Option<u64>,
}

impl<'a> ChoiceCounts<'a> {
    fn add_layer(&mut self, name: &'a str, count: u64) {
        match self.layers.iter().position(|(known, _)| *known == name) {
            Some(index) => self.layers[index].1 += count,
            None if self.layers.len() < MAX_LISTED && name.len() <= MAX_QUOTED => self.layers.push((name, count)),
            None => {}
        }
    }

    fn add(&mut self, attributes: Attributes<'a>, count: u64, quota: &Quota) -> Result<()> {
        if attributes.has_shapes {
            *self.shapes.get_or_insert(0) += count;
        }
        if (1..=MAX_QUOTED).contains(&attributes.class.len())
            && let Some(total) = entry(&mut self.classes, attributes.class, MAX_LISTED)
        {
            *total += count;
        }
        for property in attributes.select(quota, |property| !property.name.contains('='))? {
            let value = property.value.as_deref().filter(|value| property.name.len() + value.len() < MAX_QUOTED);
            let Some(value) = value else { continue };
            let Some(values) = entry(&mut self.properties, &*property.name, MAX_LISTED) else { continue };
            let (value, room) =
                if value.eq_ignore_ascii_case("true") { (None, usize::MAX) } else { (Some(value), MAX_VALUES) };
            if let Some(total) = entry(values, value, room) {
                *total += count;
            }
        }
        Ok(())
    }

    fn into_choices(self) -> Vec<Choice> {
        let choice = |option, value: String, count| Choice { option, value, count: Some(count) };
        let layers = self.layers.into_iter().map(|(name, count)| choice("blocked_layer", name.to_owned(), count));
        let properties = self.properties.into_iter().flat_map(|(name, values)| {
            let rule = move |value: Option<&str>| value.map_or_else(|| name.to_owned(), |v| format!("{name}={v}"));
            values.into_iter().map(move |(value, count)| choice("blocked_property", rule(value), count))
        });
        let classes = self.classes.into_iter().map(|(name, count)| choice("blocked_class", name.to_owned(), count));
        let shapes = self.shapes.map(|count| choice("blocked_shapes", "true".to_owned(), count));
        layers.chain(properties.take(MAX_LISTED)).chain(classes).chain(shapes).collect()
    }
}

/// Finds or adds the entry for `key`. Returns `None` if it is new and the table already has `room` entries.
fn entry<K: Ord, V: Default>(table: &mut BTreeMap<K, V>, key: K, room: usize) -> Option<&mut V> {
    (table.len() < room || table.contains_key(&key)).then(|| table.entry(key).or_default())
}
