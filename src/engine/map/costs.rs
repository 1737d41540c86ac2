//! Tables from terrain to the cost of entering it.

use std::collections::BTreeMap;
use std::fmt::Display;

use super::layout::Layout;
use super::terrain::Terrain;
use crate::engine::fault::{Fault, FaultKind, pointer_segment};

const MIN_COST: f64 = 0.01;
const MAX_COST: f64 = 10_000.0;
/// The most terrains that the refusal of an unknown one offers in its place.
const MAX_OFFERED: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cost {
    Blocked,
    Enter(f64),
}

impl Cost {
    /// The cost as a number, where blocked is dearer than anything.
    pub(crate) fn as_number(self) -> f64 {
        match self {
            Self::Blocked => f64::INFINITY,
            Self::Enter(cost) => cost,
        }
    }

    pub(super) fn is_in_range(self) -> bool {
        self == Self::Blocked || (MIN_COST..=MAX_COST).contains(&self.as_number())
    }

    /// Refuses a cost that is out of range. `owner` says whose it is.
    pub(super) fn validate(self, owner: impl Display) -> Result<(), Fault> {
        if self.is_in_range() {
            return Ok(());
        }
        let cost = self.as_number();
        let detail = format!("the cost of {owner} must be from {MIN_COST} to {MAX_COST}, or \"blocked\", not {cost}");
        Err(Fault::new(FaultKind::InvalidField, detail))
    }
}

/// A terrain's cost is its entry in `table`; else, with `values`, its own number; else `other`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Costs {
    pub table: BTreeMap<Terrain, Cost>,
    /// Each number is its own cost, and 0 or less is blocked.
    pub values: bool,
    pub other: Option<Cost>,
}

impl Costs {
    /// The costs of a map that states none.
    pub fn standard() -> Self {
        Self::of_characters("0.", "1#")
    }

    /// Each of the `free` characters costs 1, and each of the `blocked` ones is blocked.
    pub fn of_characters(free: &str, blocked: &str) -> Self {
        let free = free.chars().map(|c| (Terrain::character(c), Cost::Enter(1.0)));
        let blocked = blocked.chars().map(|c| (Terrain::character(c), Cost::Blocked));
        Self { table: free.chain(blocked).collect(), ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.table.is_empty() && !self.values && self.other.is_none()
    }

    /// What the table takes in memory. A node of its tree has room for 11 entries, and may hold half as many.
    pub(crate) fn bytes(&self) -> usize {
        if self.table.is_empty() { 0 } else { 368 + self.table.len() * 48 }
    }

    /// These costs, and those of `under` where these say nothing.
    pub fn over(&self, under: &Self) -> Self {
        let kept = under.table.iter().filter(|(terrain, _)| self.valued(terrain).is_none());
        Self {
            table: kept.chain(&self.table).map(|(terrain, cost)| (terrain.clone(), *cost)).collect(),
            values: self.values || under.values,
            other: self.other.or(under.other),
        }
    }

    pub fn get(&self, terrain: &Terrain) -> Option<Cost> {
        self.named(terrain).or(self.other)
    }

    /// The cost of a terrain, unless only `other` would give it one.
    pub(crate) fn named(&self, terrain: &Terrain) -> Option<Cost> {
        self.table.get(terrain).copied().or_else(|| self.valued(terrain))
    }

    /// Whether no entry blocks anything.
    pub(crate) fn blocks_nothing(&self) -> bool {
        !self.values && self.table.values().chain(&self.other).all(|cost| *cost != Cost::Blocked)
    }

    /// Whether only `other` makes `terrain` walkable, though it is a wall on a map that states no costs. A table
    /// replaces the standard one, which is easy to miss.
    ///
    /// `1` is often just a number among others, so it counts only if the table tells terrains apart and blocks none.
    pub(super) fn frees_wall(&self, terrain: &Terrain) -> bool {
        let is_left_to_other = || matches!(self.other, Some(Cost::Enter(_))) && self.named(terrain).is_none();
        match terrain.as_character() {
            Some('#') => is_left_to_other(),
            Some('1') => is_left_to_other() && !self.table.is_empty() && self.blocks_nothing(),
            _ => false,
        }
    }

    /// Refuses costs for a new map that leave a wall to `other`. A map that is stored already is not held to this.
    pub fn check_walls(&self, layout: &Layout) -> Result<(), Fault> {
        match layout.present().find(|(_, terrain)| self.frees_wall(terrain)) {
            Some((id, wall)) => Err(freed_wall(wall, &layout.first_place(id))),
            None => Ok(()),
        }
    }

    /// Refuses to paint a `terrain` that has no usable cost. `place` says where the edit sets it. The terrain may be
    /// misspelt, so the refusal lists the entries of the table that sort nearest to it.
    pub(super) fn refuse_paint(&self, terrain: &Terrain, place: &str) -> Fault {
        let mut fault = refusal(terrain, self.get(terrain), place);
        if fault.kind == FaultKind::UnknownTerrain && !self.table.is_empty() {
            let left_out = self.table.len().saturating_sub(MAX_OFFERED);
            let first = self.table.range(..terrain).count().saturating_sub(MAX_OFFERED / 2).min(left_out);
            let name = |(known, cost): (&Terrain, &Cost)| {
                format!("{:?}{}", known.to_string(), if *cost == Cost::Blocked { " (a wall)" } else { "" })
            };
            let names: Vec<String> = self.table.iter().skip(first).take(MAX_OFFERED).map(name).collect();
            let more = if left_out > 0 { format!(" and {left_out} more") } else { String::new() };
            fault.detail += &format!("; the map has costs for {}{more}", names.join(", "));
        }
        fault
    }

    fn valued(&self, terrain: &Terrain) -> Option<Cost> {
        match *terrain {
            Terrain::Number(value) if self.values => Some(if value > 0.0 { Cost::Enter(value) } else { Cost::Blocked }),
            _ => None,
        }
    }

    pub(crate) fn validate(&self) -> Result<(), Fault> {
        let refuse = |key: &str, cost: Cost| {
            cost.validate(format_args!("{key:?}")).map_err(|fault| fault.at(format!("/costs{}", pointer_segment(key))))
        };
        match (self.table.iter().find(|(_, cost)| !cost.is_in_range()), self.other) {
            (Some((terrain, cost)), _) => refuse(&terrain.to_string(), *cost),
            (None, Some(cost)) if !cost.is_in_range() => refuse("other", cost),
            _ => Ok(()),
        }
    }
}

/// Refuses a `wall` that `other` would make walkable. `place` says where it is found.
pub fn freed_wall(wall: &Terrain, place: &str) -> Fault {
    let detail = format!(
        "the terrain {:?} {place} is usually a wall, but \"other\" would make it walkable; name it in costs, with a \
         number or \"blocked\"",
        wall.to_string()
    );
    Fault::new(FaultKind::UnknownTerrain, detail)
}

/// Refuses a terrain whose `cost` is missing or out of range. `place` says where it is found.
pub(super) fn refusal(terrain: &Terrain, cost: Option<Cost>, place: &str) -> Fault {
    if cost.is_some() {
        let detail = format!(
            "with costs \"values\", the terrain {terrain} {place} is its own cost, which must be from \
             {MIN_COST} to {MAX_COST} (or 0 or less for blocked)"
        );
        return Fault::new(FaultKind::InvalidField, detail);
    }
    let detail = format!(
        "the terrain {:?} {place} has no cost; name it in costs, with a number or \"blocked\", or add the key \"other\"",
        terrain.to_string()
    );
    Fault::new(FaultKind::UnknownTerrain, detail)
}
