//! The costs of an imported map: what its format implies, and whether they cover its terrains as they are meant to.

use std::collections::{BTreeMap, HashMap};

use unicode_normalization::UnicodeNormalization;

use super::canvas::{BLOCKED, NONE, name};
use super::cause::{Cause, CauseKind, FoundTerrain};
use super::error::{ImportError, Refusal, Result, unsuited};
use super::formats::FileFormat;
use super::movingai;
use super::options::Options;
use super::tiled::TerrainSource;
use crate::engine::{Cost, Costs, Fault, FaultKind, Layout, Terrain};

const MAX_TERRAINS_LISTED: usize = 1000;

/// What an editor calls the terrains that are numbers.
pub(super) type Labels = BTreeMap<Terrain, String>;

const FREED_WALL: &str = "a terrain that is usually a wall has no cost of its own";

/// What a file says of its terrains.
pub(super) struct Legend {
    /// The costs that they have if a request gives none.
    pub usual: Costs,
    pub labels: Labels,
}

impl Legend {
    /// Returns the cause of a refusal of `costs`. It lists the terrains of `layout`, first those with a usual cost.
    fn cause(&self, finding: impl Into<String>, layout: &Layout, costs: &Costs) -> Cause {
        let mut present: Vec<&Terrain> = layout.present().map(|(_, terrain)| terrain).collect();
        present.sort_by_cached_key(|terrain| (self.usual.named(terrain).is_none(), *terrain));
        let found = |terrain: &Terrain| FoundTerrain {
            terrain: terrain.clone(),
            label: self.labels.get(terrain).cloned(),
            cost: costs.named(terrain).or_else(|| self.usual.named(terrain)),
        };
        let terrains = present.into_iter().take(MAX_TERRAINS_LISTED).map(found).collect();
        Cause { terrains, ..Cause::new(CauseKind::CostsNeeded, finding) }
    }

    /// Gives its cause to the `fault` of a wall that `other` would make walkable.
    pub fn freed_wall(&self, fault: Fault, layout: &Layout, costs: &Costs) -> ImportError {
        ImportError::from(fault).because(self.cause(FREED_WALL, layout, costs))
    }
}

/// Returns the cause for which the engine will refuse `costs` for a new map, if a terrain lacks a cost that it needs.
pub fn lack_of_costs(layout: &Layout, costs: &Costs) -> Option<Cause> {
    let lacking = layout.present().map(|(_, terrain)| terrain).filter(|terrain| costs.get(terrain).is_none());
    let finding = without_costs(lacking).or_else(|| costs.check_walls(layout).err().map(|_| FREED_WALL.into()))?;
    Some(Legend { usual: Costs::standard(), labels: Labels::new() }.cause(finding, layout, costs))
}

/// Says that the `terrains` have no cost, if there are any.
fn without_costs<'a>(mut terrains: impl Iterator<Item = &'a Terrain>) -> Option<String> {
    let first = terrains.next()?.to_string();
    Some(match terrains.count() {
        0 => format!("the terrain {first:?} has no cost"),
        more => format!("{} terrains have no cost", more + 1),
    })
}

/// Returns the costs that are `given`, over those that the format implies.
///
/// What a rule or a threshold blocks gets an entry of its own, so that no `other`, here or in a query, covers it.
pub(super) fn of(format: FileFormat, options: &Options, given: Option<Costs>) -> Result<Costs> {
    let has_terrain = options.colors || options.terrain.is_some();
    let mut costs = given.unwrap_or_else(|| match format {
        FileFormat::MovingAi => movingai::costs(),
        _ if has_terrain => Costs::default(),
        _ => Costs::standard(),
    });
    if options.colors {
        costs = with_colours(costs)?;
    }
    if let Some(TerrainSource::CostProperty(_)) = options.terrain {
        costs.values = true;
        costs.table.entry(name(NONE)).or_insert(Cost::Enter(1.0));
    }
    if matches!(format, FileFormat::Png | FileFormat::Tiled) {
        costs.table.entry(if has_terrain { name(BLOCKED) } else { Terrain::Number(1.0) }).or_insert(Cost::Blocked);
    }
    Ok(costs)
}

/// Spells `#FF8800` and `#f80` as a pixel's terrain is spelled. Returns `None` for any other key.
fn colour(key: &Terrain) -> Option<Terrain> {
    let text = key.to_string().to_ascii_lowercase();
    let digits = text.strip_prefix('#').filter(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()))?;
    match digits.len() {
        3 => Terrain::parse(&digits.chars().fold("#".to_owned(), |text, digit| format!("{text}{digit}{digit}"))),
        6 => Terrain::parse(&text),
        _ => None,
    }
}

/// Spells the colours in `costs` as terrains. Fails if it has other keys only, and `other` would hide that.
fn with_colours(mut costs: Costs) -> Result<Costs> {
    let keys = || costs.table.keys().filter(|key| ![name(BLOCKED), name(NONE)].contains(key));
    if let Some(key) = keys().next().filter(|_| costs.other.is_some() && keys().all(|key| colour(key).is_none())) {
        let detail = format!(
            "costs names {:?} and no colour; with colors=true a terrain is written \"#rrggbb\"",
            key.to_string()
        );
        return Err(unsuited("costs", detail, "none of the costs is that of a colour, written as #rrggbb"));
    }
    costs.table = costs.table.into_iter().map(|(key, cost)| (colour(&key).unwrap_or(key), cost)).collect();
    Ok(costs)
}

/// Returns the letters and digits of a name, in lower case and in their plain forms.
fn folded(terrain: &Terrain) -> Option<String> {
    let Terrain::Name(name) = terrain else { return None };
    let plain: String = name.as_str().nfkc().filter(|character| character.is_alphanumeric()).collect();
    (!plain.is_empty()).then(|| plain.to_lowercase())
}

/// Refuses terrains that have no cost, and names that `other` would cover only because they are spelled a little
/// differently.
pub(super) fn check(layout: &Layout, costs: &Costs, legend: &Legend) -> Result<()> {
    let spelled = |terrain: &Terrain| match legend.labels.get(terrain) {
        Some(label) => format!("{:?} ({label})", terrain.to_string()),
        None => format!("{:?}", terrain.to_string()),
    };
    let refuse = |id: u16, terrain: &Terrain, predicate: String, finding: String| {
        let detail = format!("the terrain {} {} {predicate}", spelled(terrain), layout.first_place(id));
        let fault = Fault::new(FaultKind::UnknownTerrain, detail);
        Err(ImportError::new(Refusal::Fault(fault), Some(legend.cause(finding, layout, costs))))
    };
    let all_unnamed = || layout.present().filter(|(_, terrain)| costs.named(terrain).is_none());
    let mut unnamed = all_unnamed();
    if costs.other.is_some() {
        let keys: HashMap<_, _> = costs.table.keys().filter_map(|key| Some((folded(key)?, key))).collect();
        let near_miss = unnamed.find_map(|(id, terrain)| Some((id, terrain, keys.get(&folded(terrain)?)?)));
        let Some((id, terrain, key)) = near_miss else { return Ok(()) };
        let predicate =
            format!("differs from {} in costs only by letter case or punctuation; name it in costs too", spelled(key));
        let finding = format!("the terrain {} has no cost, though {} has one", spelled(terrain), spelled(key));
        return refuse(id, terrain, predicate, finding);
    }
    let Some((id, first)) = unnamed.next() else { return Ok(()) };
    let mut more: Vec<String> =
        unnamed.by_ref().take(MAX_TERRAINS_LISTED).map(|(_, terrain)| spelled(terrain)).collect();
    more.extend(Some(unnamed.count()).filter(|left| *left > 0).map(|left| format!("and {left} more")));
    let missing = match more.len() {
        0 => "has no cost; name it".to_owned(),
        _ => format!("has no cost, nor has {}; name each", more.join(", ")),
    };
    let finding = without_costs(all_unnamed().map(|(_, terrain)| terrain)).unwrap_or_default();
    refuse(id, first, format!("{missing} in costs, with a number or \"blocked\", or add the key \"other\""), finding)
}
