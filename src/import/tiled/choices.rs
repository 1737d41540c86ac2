//! Lists the options that would select something in a map.

use std::collections::BTreeMap;

use super::LoadedMap;
use super::library::{Attributes, Library};
use super::model::Layer;
use super::quota::Quota;
use crate::engine::Terrain;
use crate::import::error::{Choice, MAX_LISTED, MAX_QUOTED, Result};
use crate::import::names::sounds_walkable;

/// The most values that are listed for one property, besides `true`.
const MAX_VALUES: usize = 8;

pub(super) fn choices(loaded: LoadedMap<'_>) -> Result<Vec<Choice>> {
    let LoadedMap { map, library, quota, .. } = loaded;
    let placed = count_placed(loaded)?;
    let mut totals = ChoiceCounts::default();
    for (tile, count) in library.tiles().flatten().zip(placed.by_tile) {
        totals.add(library.of_tile(tile), count, quota)?;
    }
    for (layer, count) in map.layers.iter().zip(placed.by_layer) {
        totals.add_layer(&layer.name, count);
        if !layer.chunks.is_empty() {
            *totals.tiles.get_or_insert(0) += count;
        }
        totals.add(library.of_layer(layer), count, quota)?;
        for object in layer.objects.iter().filter_map(|object| library.resolve(object).ok()) {
            totals.add(object.attributes, 1, quota)?;
        }
    }
    Ok(totals.into_choices())
}

pub(super) struct Placed {
    /// How often each described tile is placed, in the library's order.
    pub by_tile: Vec<u64>,
    /// The tiles and objects of each layer. A group counts all that is in it.
    by_layer: Vec<u64>,
}

/// Decodes every layer, and counts what is placed in it.
pub(super) fn count_placed(LoadedMap { map, library, quota, .. }: LoadedMap<'_>) -> Result<Placed> {
    quota.charge_bytes(library.tiles().map(|tiles| 2 * tiles.len() * size_of::<u64>()).sum())?;
    let mut placed: Vec<Vec<u64>> = library.tiles().map(|tiles| vec![0; tiles.len()]).collect();
    let mut counts = vec![0; map.layers.len()];
    for (index, layer) in map.layers.iter().enumerate().rev() {
        counts[index] += count_contents(layer, library, &mut placed).map_err(|error| error.within(layer.title()))?;
        if let Some(group) = layer.group {
            counts[group] += counts[index];
        }
    }
    Ok(Placed { by_tile: placed.concat(), by_layer: counts })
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
    properties: BTreeMap<&'a str, PropertyCounts<'a>>,
    classes: BTreeMap<&'a str, u64>,
    terrain_sets: BTreeMap<&'a str, u64>,
    shapes: Option<u64>,
    tiles: Option<u64>,
}

#[derive(Default)]
struct PropertyCounts<'a> {
    /// By value, where `None` is true.
    values: BTreeMap<Option<&'a str>, u64>,
    /// The things on which it is neither empty nor a boolean, and those on which it is a number.
    as_terrain: Option<u64>,
    as_cost: Option<u64>,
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
        for colour in attributes.colours.iter().filter(|colour| (1..=MAX_QUOTED).contains(&colour.set.len())) {
            if let Some(total) = entry(&mut self.terrain_sets, &*colour.set, MAX_LISTED) {
                *total += count;
            }
        }
        for property in attributes.select(quota, |property| !property.name.contains('='))? {
            let value = property.value.as_deref().filter(|value| property.name.len() + value.len() < MAX_QUOTED);
            let Some(value) = value else { continue };
            let Some(counts) = entry(&mut self.properties, &*property.name, MAX_LISTED) else { continue };
            let terrain = Terrain::parse(value.trim()).filter(|terrain| !matches!(terrain, Terrain::Boolean(_)));
            if let Some(terrain) = terrain {
                *counts.as_terrain.get_or_insert(0) += count;
                if let Terrain::Number(_) = terrain {
                    *counts.as_cost.get_or_insert(0) += count;
                }
            }
            // A list or an enum is offered by its items.
            for text in
                property.texts().skip(usize::from(!property.items.is_empty())).filter(|text| text.len() < MAX_QUOTED)
            {
                let (value, room) =
                    if text.eq_ignore_ascii_case("true") { (None, usize::MAX) } else { (Some(text), MAX_VALUES) };
                if let Some(total) = entry(&mut counts.values, value, room) {
                    *total += count;
                }
            }
        }
        Ok(())
    }

    fn into_choices(self) -> Vec<Choice> {
        let choice = |option, value: &str, count| Choice { option, value: value.to_owned(), count: Some(count) };
        let layers = |option| self.layers.iter().map(move |(name, count)| choice(option, name, *count));
        let classes = |option| self.classes.iter().map(move |(name, count)| choice(option, name, *count));
        let values = |option, wanted: fn(&str) -> bool| {
            let all = self.properties.iter().filter(move |(name, _)| wanted(name)).flat_map(move |(name, counts)| {
                counts.values.iter().map(move |(value, count)| match value {
                    Some(value) => choice(option, &format!("{name}={value}"), *count),
                    None => choice(option, name, *count),
                })
            });
            all.take(MAX_LISTED)
        };
        let properties = |option, count: fn(&PropertyCounts<'_>) -> Option<u64>| {
            self.properties.iter().filter_map(move |(name, counts)| Some(choice(option, name, count(counts)?)))
        };
        let with_class = self.classes.values().copied().reduce(|sum, count| sum + count);
        layers("blocked_layer")
            .chain(values("blocked_property", |_| true))
            .chain(classes("blocked_class"))
            .chain(self.shapes.map(|count| choice("blocked_shapes", "true", count)))
            .chain(values("walkable_property", sounds_walkable))
            .chain(properties("cost_property", |counts| counts.as_cost))
            .chain(properties("terrain_property", |counts| counts.as_terrain))
            .chain(with_class.map(|count| choice("terrain_class", "true", count)))
            .chain(self.terrain_sets.iter().map(|(name, count)| choice("terrain_set", name, *count)))
            .chain(self.tiles.map(|count| choice("terrain_tile", "true", count)))
            .chain(layers("free_layer"))
            .chain(classes("ignore_class"))
            .collect()
    }
}

/// Finds or adds the entry for `key`. Returns `None` if it is new and the table already has `room` entries.
fn entry<K: Ord, V: Default>(table: &mut BTreeMap<K, V>, key: K, room: usize) -> Option<&mut V> {
    (table.len() < room || table.contains_key(&key)).then(|| table.entry(key).or_default())
}
