//! The engine's values as stored values.
//!
//! Each struct is taken apart by a pattern without `..`, so a new field fails to compile until it is stored.

use std::collections::BTreeMap;

use super::stored::{self, Parts};
use crate::engine::{
    Area, Cost, Costs, Diagonal, Edit, Ends, Fence, GridKind, Link, MapSpec, Movement, Paint, Point, PreparedMap,
    Profiles, Shape, Terrain, TerrainSet, Transition, Wrap,
};

pub fn map(spec: &MapSpec) -> Parts<stored::Map> {
    let MapSpec { layout, movement: own, profiles: by_name, links, fences, floors } = spec;
    let grid = stored::Grid {
        width: layout.width(),
        height: layout.height(),
        origin: point(layout.origin()),
        from_text: layout.from_text,
        terrains: list(layout.terrains(), terrain),
    };
    let floors = list(floors, |floor| area(*floor));
    let extras = stored::Extras { floors, edge_rules: edge_rules(own), ..extras(Some(by_name), links, fences) };
    let (links, fences) = (list(links, link), list(fences, fence));
    let ((movement, sight), (profiles, profile_sights)) = (movement(own), profiles(by_name));
    let additions = stored::MapAdditions { shape: shape(layout.shape()), sight, profile_sights };
    Parts { value: stored::Map { movement, profiles, links, fences, grid }, additions, extras }
}

/// The format has no blocks, so a block becomes a fill for each of its runs.
pub fn edit(edit: &Edit) -> Parts<stored::Edit> {
    let Edit { set, costs: table, profiles: by_name, remove_links, add_links, remove_fences, add_fences } = edit;
    let fill = |(place, held): (Area, &Terrain)| (area(place), terrain(held));
    let mut fills = Vec::new();
    for paint in set {
        match paint {
            Paint::Fill { area, terrain } => fills.push(fill((*area, terrain))),
            Paint::Block(block) => fills.extend(block.runs().map(fill)),
        }
    }
    let (profiles, sights) = by_name.as_ref().map(profiles).unzip();
    let value = stored::Edit {
        set: fills,
        costs: costs(table),
        profiles,
        remove_links: list(remove_links, ends),
        add_links: list(add_links, link),
        remove_fences: list(remove_fences, ends),
        add_fences: list(add_fences, fence),
    };
    Parts { value, additions: sights.unwrap_or_default(), extras: extras(by_name.as_ref(), add_links, add_fences) }
}

pub fn outline(map: &PreparedMap) -> Parts<stored::Outline> {
    let (layout, rules) = (map.layout(), map.rules());
    let value = stored::Outline {
        width: layout.width(),
        height: layout.height(),
        origin: point(layout.origin()),
        blocked_cells: map.blocked_cells(),
        diagonal: diagonal(rules.diagonal),
        straight_cost: rules.straight_cost,
        diagonal_cost: rules.diagonal_cost,
        size: rules.size,
        use_links: rules.use_links,
        costs: stored::Costs::default(),
    };
    Parts { value, additions: shape(layout.shape()), extras: stored::Extras::default() }
}

fn list<T, S>(items: &[T], convert: impl Fn(&T) -> S) -> Vec<S> {
    items.iter().map(convert).collect()
}

fn profiles(profiles: &Profiles) -> (stored::Profiles, stored::ProfileSights) {
    let (mut movements, mut sights) = (stored::Profiles::new(), stored::ProfileSights::new());
    for (name, profile) in profiles {
        let (movement, sight) = movement(profile);
        movements.insert(name.clone(), movement);
        sights.extend((sight != stored::Sight::default()).then(|| (name.clone(), sight)));
    }
    (movements, sights)
}

/// The fields that this leaves out are the [`edge_rules`].
fn movement(movement: &Movement) -> (stored::Movement, stored::Sight) {
    let Movement {
        diagonal: rule,
        straight_cost,
        diagonal_cost,
        size,
        use_links,
        use_fences: _,
        costs: ref table,
        transitions: _,
        ref transparent,
        ref opaque,
        obstacles_stop_sight,
    } = *movement;
    let (diagonal, costs) = (rule.map(diagonal), costs(table));
    (
        stored::Movement { diagonal, straight_cost, diagonal_cost, size, use_links, costs },
        stored::Sight { transparent: terrains(transparent), opaque: terrains(opaque), obstacles_stop_sight },
    )
}

/// Returns the extras that both a map and an edit may have.
fn extras(profiles: Option<&Profiles>, links: &[Link], fences: &[Fence]) -> stored::Extras {
    fn by_place<'a>(terrains: impl Iterator<Item = &'a Option<Terrain>>) -> BTreeMap<u32, stored::Terrain> {
        (0..).zip(terrains).filter_map(|(place, held)| Some((place, terrain(held.as_ref()?)))).collect()
    }
    let profiles = profiles.into_iter().flatten().map(|(name, profile)| (name.clone(), edge_rules(profile)));
    stored::Extras {
        profile_edge_rules: profiles.filter(|(_, rules)| *rules != stored::EdgeRules::default()).collect(),
        link_terrains: by_place(links.iter().map(|link| &link.terrain)),
        fence_terrains: by_place(fences.iter().map(|fence| &fence.terrain)),
        ..stored::Extras::default()
    }
}

fn edge_rules(movement: &Movement) -> stored::EdgeRules {
    let row = |Transition { from, to, cost: own }: &Transition| stored::Transition {
        from: terrains(from),
        to: terrains(to),
        cost: cost(*own),
    };
    let transitions = movement.transitions.as_ref().map(|rows| list(rows.as_slice(), row));
    stored::EdgeRules { use_fences: movement.use_fences, transitions }
}

fn terrains(set: &Option<TerrainSet>) -> Option<Vec<stored::Terrain>> {
    set.as_ref().map(|set| list(set.as_slice(), terrain))
}

fn diagonal(rule: Diagonal) -> stored::Diagonal {
    match rule {
        Diagonal::OnlyWhenNoObstacles => stored::Diagonal::OnlyWhenNoObstacles,
        Diagonal::IfAtMostOneObstacle => stored::Diagonal::IfAtMostOneObstacle,
        Diagonal::Always => stored::Diagonal::Always,
        Diagonal::Never => stored::Diagonal::Never,
    }
}

fn costs(Costs { table, values, other }: &Costs) -> stored::Costs {
    let table = table.iter().map(|(key, value)| (terrain(key), cost(*value))).collect();
    stored::Costs { table, values: *values, other: other.map(cost) }
}

fn cost(cost: Cost) -> stored::Cost {
    match cost {
        Cost::Blocked => stored::Cost::Blocked,
        Cost::Enter(cost) => stored::Cost::Enter(cost),
    }
}

fn terrain(terrain: &Terrain) -> stored::Terrain {
    match terrain {
        Terrain::Number(number) => stored::Terrain::Number(*number),
        Terrain::Character(character) => stored::Terrain::Character((*character).into()),
        Terrain::Boolean(value) => stored::Terrain::Boolean(*value),
        Terrain::Name(name) => stored::Terrain::Name(name.as_str().into()),
    }
}

fn shape(Shape { kind, wrap }: Shape) -> stored::Shape {
    let topology = match kind {
        GridKind::Square => stored::Topology::Square,
        GridKind::HexOddRows => stored::Topology::HexOddRows,
        GridKind::HexEvenRows => stored::Topology::HexEvenRows,
        GridKind::HexOddColumns => stored::Topology::HexOddColumns,
        GridKind::HexEvenColumns => stored::Topology::HexEvenColumns,
    };
    let (wraps_x, wraps_y) = (matches!(wrap, Some(Wrap::X | Wrap::Both)), matches!(wrap, Some(Wrap::Y | Wrap::Both)));
    stored::Shape { topology, wraps_x, wraps_y }
}

fn point(Point { x, y }: Point) -> stored::Point {
    [x, y]
}

fn area(Area { x, y, width, height }: Area) -> stored::Area {
    [x, y, width, height]
}

fn ends(&Ends { from, to }: &Ends) -> stored::Ends {
    [from, to].map(point)
}

fn link(&Link { from, to, cost, one_way, terrain: _ }: &Link) -> stored::Link {
    stored::Link { ends: [from, to].map(point), cost, one_way }
}

fn fence(&Fence { from, to, one_way, terrain: _ }: &Fence) -> stored::Fence {
    stored::Fence { ends: [from, to].map(point), one_way }
}
