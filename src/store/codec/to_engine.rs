//! Stored values as the engine's. A function returns `None` for a value that no release can have written.

use std::collections::BTreeMap;

use super::cells;
use super::stored::{self, Parts};
use crate::engine::{
    Area, Cost, Costs, Diagonal, Edit, Ends, Fence, GridKind, Link, MapSpec, Movement, Paint, Point, Profiles, Rules,
    Shape, Terrain, TerrainSet, Transition, Wrap,
};

pub fn map(Parts { value: map, additions, extras }: Parts<stored::Map>, cell_stream: &[u8]) -> Option<MapSpec> {
    let stored::Grid { width, height, origin, from_text, terrains } = map.grid;
    let terrains: Vec<Terrain> = terrains.into_iter().map(terrain).collect::<Option<_>>()?;
    let mut layout = cells::inflate(cell_stream, width, height, &terrains)?;
    layout.from_text = from_text;
    Some(MapSpec {
        layout: layout.with_shape(shape(additions.shape)).at_origin(point(origin)).ok()?,
        movement: movement(map.movement, additions.sight, extras.edge_rules)?,
        profiles: profiles(map.profiles, additions.profile_sights, extras.profile_edge_rules)?,
        links: with_terrains(map.links, extras.link_terrains, link)?,
        fences: with_terrains(map.fences, extras.fence_terrains, fence)?,
        floors: list(extras.floors, area),
    })
}

pub fn edit(Parts { value: edit, additions: sights, extras }: Parts<stored::Edit>) -> Option<Edit> {
    if !extras.floors.is_empty() || extras.edge_rules != stored::EdgeRules::default() {
        return None;
    }
    let fill = |(place, held)| Some(Paint::Fill { area: area(place), terrain: terrain(held)? });
    Some(Edit {
        set: edit.set.into_iter().map(fill).collect::<Option<_>>()?,
        costs: costs(edit.costs)?,
        profiles: match edit.profiles {
            Some(by_name) => Some(profiles(by_name, sights, extras.profile_edge_rules)?),
            None => (sights.is_empty() && extras.profile_edge_rules.is_empty()).then_some(None)?,
        },
        remove_links: list(edit.remove_links, ends),
        add_links: with_terrains(edit.add_links, extras.link_terrains, link)?,
        remove_fences: list(edit.remove_fences, ends),
        add_fences: with_terrains(edit.add_fences, extras.fence_terrains, fence)?,
    })
}

pub fn rules(outline: stored::Outline) -> Rules {
    let stored::Outline { straight_cost, diagonal_cost, size, use_links, .. } = outline;
    Rules { diagonal: diagonal(outline.diagonal), straight_cost, diagonal_cost, size, use_links, ..Rules::default() }
}

fn list<S, T>(items: Vec<S>, convert: impl Fn(S) -> T) -> Vec<T> {
    items.into_iter().map(convert).collect()
}

/// Converts links or fences, and gives each the terrain that is listed for its place.
fn with_terrains<S, T>(
    items: Vec<S>,
    mut terrains: BTreeMap<u32, stored::Terrain>,
    convert: impl Fn(S, Option<Terrain>) -> T,
) -> Option<Vec<T>> {
    let item = |(place, item): (u32, S)| Some(convert(item, optional(terrains.remove(&place), terrain)?));
    (0..).zip(items).map(item).collect::<Option<_>>().filter(|_| terrains.is_empty())
}

/// Converts a value that may be left out.
fn optional<S, T>(stated: Option<S>, convert: impl Fn(S) -> Option<T>) -> Option<Option<T>> {
    stated.map_or(Some(None), |stated| convert(stated).map(Some))
}

fn terrains(stated: Option<Vec<stored::Terrain>>) -> Option<Option<TerrainSet>> {
    optional(stated, |list| list.into_iter().map(terrain).collect())
}

fn profiles(
    profiles: stored::Profiles,
    mut sights: stored::ProfileSights,
    mut edges: BTreeMap<String, stored::EdgeRules>,
) -> Option<Profiles> {
    let profile = |(name, profile): (String, _)| {
        let (sight, edges) = (sights.remove(&name).unwrap_or_default(), edges.remove(&name).unwrap_or_default());
        Some((name, movement(profile, sight, edges)?))
    };
    profiles.into_iter().map(profile).collect::<Option<_>>().filter(|_| sights.is_empty() && edges.is_empty())
}

fn movement(movement: stored::Movement, sight: stored::Sight, edges: stored::EdgeRules) -> Option<Movement> {
    let stored::Movement { diagonal: rule, straight_cost, diagonal_cost, size, use_links, costs: table } = movement;
    let row = |row: stored::Transition| {
        Some(Transition { from: terrains(row.from)?, to: terrains(row.to)?, cost: cost(row.cost) })
    };
    Some(Movement {
        diagonal: rule.map(diagonal),
        straight_cost,
        diagonal_cost,
        size,
        use_links,
        use_fences: edges.use_fences,
        costs: costs(table)?,
        transitions: optional(edges.transitions, |rows| rows.into_iter().map(row).collect())?,
        transparent: terrains(sight.transparent)?,
        opaque: terrains(sight.opaque)?,
        obstacles_stop_sight: sight.obstacles_stop_sight,
    })
}

fn diagonal(rule: stored::Diagonal) -> Diagonal {
    match rule {
        stored::Diagonal::OnlyWhenNoObstacles => Diagonal::OnlyWhenNoObstacles,
        stored::Diagonal::IfAtMostOneObstacle => Diagonal::IfAtMostOneObstacle,
        stored::Diagonal::Always => Diagonal::Always,
        stored::Diagonal::Never => Diagonal::Never,
    }
}

fn costs(stored::Costs { table, values, other }: stored::Costs) -> Option<Costs> {
    let table = table.into_iter().map(|(key, value)| Some((terrain(key)?, cost(value)))).collect::<Option<_>>()?;
    Some(Costs { table, values, other: other.map(cost) })
}

fn cost(cost: stored::Cost) -> Cost {
    match cost {
        stored::Cost::Blocked => Cost::Blocked,
        stored::Cost::Enter(cost) => Cost::Enter(cost),
    }
}

fn terrain(terrain: stored::Terrain) -> Option<Terrain> {
    match terrain {
        stored::Terrain::Number(number) => Terrain::number(number),
        stored::Terrain::Character(code) => char::from_u32(code).map(Terrain::character),
        stored::Terrain::Boolean(value) => Some(Terrain::Boolean(value)),
        stored::Terrain::Name(name) => Terrain::parse(&name).filter(|terrain| matches!(terrain, Terrain::Name(_))),
    }
}

pub fn shape(stored::Shape { topology, wraps_x, wraps_y }: stored::Shape) -> Shape {
    let kind = match topology {
        stored::Topology::Square => GridKind::Square,
        stored::Topology::HexOddRows => GridKind::HexOddRows,
        stored::Topology::HexEvenRows => GridKind::HexEvenRows,
        stored::Topology::HexOddColumns => GridKind::HexOddColumns,
        stored::Topology::HexEvenColumns => GridKind::HexEvenColumns,
    };
    let wrap = match (wraps_x, wraps_y) {
        (false, false) => None,
        (true, false) => Some(Wrap::X),
        (false, true) => Some(Wrap::Y),
        (true, true) => Some(Wrap::Both),
    };
    Shape { kind, wrap }
}

pub fn point([x, y]: stored::Point) -> Point {
    Point::new(x, y)
}

fn area([x, y, width, height]: stored::Area) -> Area {
    Area::new(x, y, width, height)
}

fn ends([from, to]: stored::Ends) -> Ends {
    Ends { from: point(from), to: point(to) }
}

fn link(stored::Link { ends: [from, to], cost, one_way }: stored::Link, terrain: Option<Terrain>) -> Link {
    Link { from: point(from), to: point(to), cost, one_way, terrain }
}

fn fence(stored::Fence { ends: [from, to], one_way }: stored::Fence, terrain: Option<Terrain>) -> Fence {
    Fence { from: point(from), to: point(to), one_way, terrain }
}
