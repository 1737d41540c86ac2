//! Tables from terrain to the cost of entering it.

use std::collections::BTreeMap;

use super::terrain::Terrain;
use crate::engine::fault::{Fault, FaultKind, pointer_segment};

const LEAST_COST: f64 = 0.01;
const MOST_COST: f64 = 10_000.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cost {
    Blocked,
    Enter(f64),
}

impl Cost {
    /// The cost as a number, where blocked is dearer than anything.
    pub(crate) fn price(self) -> f64 {
        match self {
            Self::Blocked => f64::INFINITY,
            Self::Enter(cost) => cost,
        }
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

    /// These costs, and those of `under` where these say nothing.
    pub fn over(&self, under: &Self) -> Self {
        let kept = under.table.iter().filter(|(terrain, _)| self.valued(**terrain).is_none());
        Self {
            table: kept.chain(&self.table).map(|(terrain, cost)| (*terrain, *cost)).collect(),
            values: self.values || under.values,
            other: self.other.or(under.other),
        }
    }

    pub fn get(&self, terrain: Terrain) -> Option<Cost> {
        self.named(terrain).or(self.other)
    }

    /// The cost of a terrain that is covered by more than `other`.
    pub(crate) fn named(&self, terrain: Terrain) -> Option<Cost> {
        self.table.get(&terrain).copied().or_else(|| self.valued(terrain))
    }

    fn valued(&self, terrain: Terrain) -> Option<Cost> {
        match terrain {
            Terrain::Number(value) if self.values => Some(if value > 0.0 { Cost::Enter(value) } else { Cost::Blocked }),
            _ => None,
        }
    }

    pub(crate) fn validate(&self) -> Result<(), Fault> {
        let refuse = |key: &str, cost: Cost| {
            let detail = format!(
                "the cost of {key:?} must be from {LEAST_COST} to {MOST_COST}, or \"blocked\", not {}",
                cost.price()
            );
            Err(Fault::field(format!("/costs{}", pointer_segment(key)), detail))
        };
        match (self.table.iter().find(|(_, cost)| !in_range(**cost)), self.other) {
            (Some((terrain, cost)), _) => refuse(&terrain.to_string(), *cost),
            (None, Some(cost)) if !in_range(cost) => refuse("other", cost),
            _ => Ok(()),
        }
    }
}

fn in_range(cost: Cost) -> bool {
    cost == Cost::Blocked || (LEAST_COST..=MOST_COST).contains(&cost.price())
}

/// Refuses a terrain whose `cost` is missing or out of range. `place` says where it is found.
pub(crate) fn usable(terrain: Terrain, cost: Option<Cost>, place: impl FnOnce() -> String) -> Result<Cost, Fault> {
    match cost {
        Some(cost) if in_range(cost) => Ok(cost),
        Some(_) => Err(Fault::new(
            FaultKind::InvalidField,
            format!(
                "with costs \"values\", the terrain {terrain} {} is its own cost, which must be from \
                 {LEAST_COST} to {MOST_COST} (or 0 or less for blocked)",
                place()
            ),
        )),
        None => Err(Fault::new(
            FaultKind::UnknownTerrain,
            format!(
                "the terrain {:?} {} has no cost; name it in costs, with a number or \"blocked\", or add the key \"other\"",
                terrain.to_string(),
                place()
            ),
        )),
    }
}
