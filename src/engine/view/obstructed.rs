//! One layer of a request's obstacles, and what is worked out from it when that is first needed.

use std::sync::{Arc, OnceLock};

use super::View;
use super::components::Components;
use super::passability::Passability;
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::Rect;

/// How a layer differs from the one under it.
#[derive(Debug)]
pub(super) enum Change {
    Added(Vec<Rect>),
    /// No obstacle lies on these cells any longer.
    Cleared(Rect),
}

/// Where a unit can stand among obstacles.
#[derive(Debug)]
pub(super) struct Obstructed {
    pub passability: Passability,
    change: Change,
    /// The layer that `change` was made to, or `None` if it was made to the view itself.
    under: Option<Arc<Obstructed>>,
    components: OnceLock<Components>,
    uncovered: OnceLock<Passability>,
}

impl Obstructed {
    pub fn new(passability: Passability, change: Change, under: Option<Arc<Self>>) -> Self {
        Self { passability, change, under, components: OnceLock::new(), uncovered: OnceLock::new() }
    }

    /// The obstacles that this layer and all layers under it have added.
    pub fn obstacles(&self) -> impl Iterator<Item = &Rect> {
        std::iter::successors(Some(self), |layer| layer.under.as_deref()).flat_map(|layer| match &layer.change {
            Change::Added(obstacles) => &obstacles[..],
            Change::Cleared(_) => &[],
        })
    }

    pub fn known_components(&self) -> Option<&Components> {
        self.components.get()
    }

    pub fn components(&self, view: &View, budget: &mut Budget) -> Result<&Components, Stop> {
        if let Some(known) = self.known_components() {
            return Ok(known);
        }
        let under = match &self.under {
            Some(under) => under.components(view, budget)?,
            None => view.components(budget)?,
        };
        let found = Components::find(
            &self.passability,
            &view.move_rules(&self.passability),
            view.links(),
            Some(under),
            budget,
        )?;
        Ok(self.components.get_or_init(|| found))
    }

    /// Returns the cells on which no obstacle lies, whatever their terrain.
    pub fn uncovered(&self, budget: &mut Budget) -> Result<&Passability, Stop> {
        if let Some(known) = self.uncovered.get() {
            return Ok(known);
        }
        let open = || Passability::open(self.passability.bounds());
        let mut uncovered = match &self.under {
            Some(under) => under.uncovered(budget)?.clone(),
            None => open(),
        };
        match &self.change {
            Change::Added(obstacles) => uncovered.block(obstacles.clone(), budget)?,
            Change::Cleared(cells) => uncovered.restore(&open(), *cells),
        }
        Ok(self.uncovered.get_or_init(|| uncovered))
    }
}
