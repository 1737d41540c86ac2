//! Movement rules as a map, a profile or a query states them.

use std::borrow::Cow;
use std::hash::{Hash, Hasher};

use super::costs::Costs;
use super::sight::SightRules;
use super::terrain_set::TerrainSet;
use super::transitions::Transitions;
use crate::engine::fault::Fault;
use crate::engine::shape::Shape;
use crate::engine::topology::Diagonal;

pub const MAX_SIZE: u32 = 16;

/// Rules that are not stated come from the next level down: query, profile, map, default.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Movement {
    pub diagonal: Option<Diagonal>,
    pub straight_cost: Option<f64>,
    pub diagonal_cost: Option<f64>,
    pub size: Option<u32>,
    pub use_links: Option<bool>,
    pub use_fences: Option<bool>,
    pub costs: Costs,
    pub transitions: Option<Transitions>,
    pub transparent: Option<TerrainSet>,
    pub opaque: Option<TerrainSet>,
    pub obstacles_stop_sight: Option<bool>,
}

/// The movement rules that a request asks for: its own fields, over a profile, over the map's.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct StatedRules {
    pub profile: Option<String>,
    pub movement: Movement,
}

/// A complete set of movement rules. Its `costs` lie over the map's own.
#[derive(Clone, Debug, PartialEq)]
pub struct Rules {
    pub diagonal: Diagonal,
    pub straight_cost: f64,
    pub diagonal_cost: f64,
    pub size: u32,
    pub use_links: bool,
    pub use_fences: bool,
    pub costs: Costs,
    pub transitions: Transitions,
    pub sight: SightRules,
}

impl Rules {
    /// These rules with the default sight. Rules that agree in all else share a view and its index.
    pub(crate) fn for_walking(&self) -> Cow<'_, Self> {
        if self.sight == SightRules::default() {
            return Cow::Borrowed(self);
        }
        Cow::Owned(Self { sight: SightRules::default(), ..self.clone() })
    }

    /// The movement that gives a map of this `shape` these rules. `use_fences`, the transitions and the fields of sight
    /// are left out where they have their defaults, and so are the fields that hexagons refuse.
    pub fn to_movement(&self, shape: Shape) -> Movement {
        let (has_diagonals, sight) = (!shape.is_hexagonal(), &self.sight);
        Movement {
            diagonal: has_diagonals.then_some(self.diagonal),
            straight_cost: Some(self.straight_cost),
            diagonal_cost: has_diagonals.then_some(self.diagonal_cost),
            size: Some(self.size),
            use_links: Some(self.use_links),
            use_fences: (!self.use_fences).then_some(false),
            costs: self.costs.clone(),
            transitions: (!self.transitions.is_empty()).then(|| self.transitions.clone()),
            transparent: (!sight.transparent.is_empty()).then(|| sight.transparent.clone()),
            opaque: (!sight.opaque.is_empty()).then(|| sight.opaque.clone()),
            obstacles_stop_sight: (!sight.obstacles_stop_sight).then_some(false),
        }
    }
}

/// Rules have been checked, so none of their numbers is NaN.
impl Eq for Rules {}

impl Hash for Rules {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.diagonal, self.straight_cost.to_bits(), self.diagonal_cost.to_bits(), self.size).hash(state);
        self.costs.table.iter().for_each(|(terrain, cost)| (terrain, cost.as_number().to_bits()).hash(state));
        self.costs.other.map(|cost| cost.as_number().to_bits()).hash(state);
        (&self.transitions, &self.sight).hash(state);
    }
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            diagonal: Diagonal::default(),
            straight_cost: 1.0,
            diagonal_cost: std::f64::consts::SQRT_2,
            size: 1,
            use_links: true,
            use_fences: true,
            costs: Costs::default(),
            transitions: Transitions::default(),
            sight: SightRules::default(),
        }
    }
}

impl Movement {
    /// Fills in what this leaves out from `defaults`, and merges their costs. A `straight_cost` stated here discards
    /// the defaults' `diagonal_cost`, as it does a map's.
    pub fn or(&self, defaults: &Self) -> Self {
        Self {
            diagonal: self.diagonal.or(defaults.diagonal),
            straight_cost: self.straight_cost.or(defaults.straight_cost),
            diagonal_cost: self.diagonal_cost.or(defaults.diagonal_cost.filter(|_| self.straight_cost.is_none())),
            size: self.size.or(defaults.size),
            use_links: self.use_links.or(defaults.use_links),
            use_fences: self.use_fences.or(defaults.use_fences),
            costs: self.costs.over(&defaults.costs),
            transitions: self.transitions.as_ref().or(defaults.transitions.as_ref()).cloned(),
            transparent: self.transparent.as_ref().or(defaults.transparent.as_ref()).cloned(),
            opaque: self.opaque.as_ref().or(defaults.opaque.as_ref()).cloned(),
            obstacles_stop_sight: self.obstacles_stop_sight.or(defaults.obstacles_stop_sight),
        }
    }

    /// Refuses what it states that a map of this shape cannot have.
    pub(crate) fn check_on(&self, shape: Shape) -> Result<(), Fault> {
        let of_squares = [("diagonal", self.diagonal.is_some()), ("diagonal_cost", self.diagonal_cost.is_some())];
        if let Some((name, _)) = of_squares.into_iter().find(|(_, is_stated)| *is_stated && shape.is_hexagonal()) {
            let detail =
                format!("{name} means nothing on hexagons, where every step is straight_cost long; leave it out");
            return Err(Fault::field(format!("/{name}"), detail));
        }
        match self.size {
            Some(size @ 2..) if shape != Shape::default() => {
                let place = if shape.is_hexagonal() { "hexagons" } else { "a map that wraps" };
                Err(Fault::field("/size", format!("a unit covers one cell on {place}, so size must be 1, not {size}")))
            }
            _ => Ok(()),
        }
    }

    /// The rules `under`, changed as this movement states.
    pub(crate) fn over(&self, under: &Rules) -> Result<Rules, Fault> {
        self.costs.validate()?;
        let straight_cost = self.straight_cost.unwrap_or(under.straight_cost);
        Fault::unless_within("straight_cost", straight_cost, 0.001, 10_000.0)?;
        let diagonal_cost = self
            .diagonal_cost
            .or(self.straight_cost.map(|straight| straight * std::f64::consts::SQRT_2))
            .unwrap_or(under.diagonal_cost);
        if !(straight_cost..=2.0 * straight_cost).contains(&diagonal_cost) {
            let detail =
                format!("diagonal_cost must be from 1 to 2 times straight_cost ({straight_cost}), not {diagonal_cost}");
            return Err(Fault::field("/diagonal_cost", detail));
        }
        let size = self.size.unwrap_or(under.size);
        Fault::unless_within("size", size.into(), 1.0, MAX_SIZE.into())?;
        Ok(Rules {
            diagonal: self.diagonal.unwrap_or(under.diagonal),
            straight_cost,
            diagonal_cost,
            size,
            use_links: self.use_links.unwrap_or(under.use_links),
            use_fences: self.use_fences.unwrap_or(under.use_fences),
            costs: self.costs.over(&under.costs),
            transitions: self.transitions_over(&under.transitions, size)?,
            sight: self.sight_over(&under.sight)?,
        })
    }

    /// Counts the entries of its table of costs, of its lists for sight, and of its transitions.
    pub fn terrains_named(&self) -> usize {
        let lists = [&self.transparent, &self.opaque].into_iter().flatten();
        let in_transitions = self.transitions.as_ref().map_or(0, Transitions::terrains_named);
        self.costs.table.len() + lists.map(|list| list.as_slice().len()).sum::<usize>() + in_transitions
    }

    /// The transitions of a unit of this `size`.
    fn transitions_over(&self, under: &Transitions, size: u32) -> Result<Transitions, Fault> {
        self.transitions.iter().try_for_each(Transitions::validate)?;
        let transitions = self.transitions.as_ref().unwrap_or(under);
        if size > 1 && !transitions.is_empty() {
            let detail = format!(
                "transitions are for units of one cell, and size is {size}; give a large unit \"transitions\": []"
            );
            return Err(Fault::field(if self.size.is_some() { "/size" } else { "/transitions" }, detail));
        }
        Ok(transitions.clone())
    }

    fn sight_over(&self, under: &SightRules) -> Result<SightRules, Fault> {
        let sight = SightRules {
            transparent: self.transparent.as_ref().unwrap_or(&under.transparent).clone(),
            opaque: self.opaque.as_ref().unwrap_or(&under.opaque).clone(),
            obstacles_stop_sight: self.obstacles_stop_sight.unwrap_or(under.obstacles_stop_sight),
        };
        match (&self.transparent, &self.opaque) {
            (_, Some(_)) => sight.validate("opaque")?,
            (Some(_), None) => sight.validate("transparent")?,
            (None, None) => {}
        }
        Ok(sight)
    }
}
