//! Merges the movement rules of many queries with one set of defaults.

use std::sync::Arc;

use crate::engine::{Fault, FaultKind, StatedRules};

/// How many ways of stating rules are remembered, so that queries which state them alike share one merged copy.
const REMEMBERED_RULES: usize = 32;
/// Each merged copy holds the defaults' costs. This bounds the entries of all those tables.
const MAX_COPIED_COSTS: usize = 1 << 21;

pub struct RuleDefaults {
    /// What a query stated, and that merged with the defaults. The first is for a query that states nothing.
    known: Vec<(StatedRules, Arc<StatedRules>)>,
    copied_costs: usize,
}

impl RuleDefaults {
    pub fn new(defaults: StatedRules) -> Self {
        Self { known: vec![(StatedRules::default(), Arc::new(defaults))], copied_costs: 0 }
    }

    /// Fills in what `own` leaves out.
    pub fn merge(&mut self, own: StatedRules) -> Arc<StatedRules> {
        if let Some((_, merged)) = self.known.iter().find(|(stated, _)| *stated == own) {
            return Arc::clone(merged);
        }
        let defaults = &self.known[0].1;
        let profile = own.profile.as_ref().or(defaults.profile.as_ref()).cloned();
        let merged = Arc::new(StatedRules { profile, movement: own.movement.or(&defaults.movement) });
        self.copied_costs += merged.movement.costs.table.len();
        if self.known.len() < REMEMBERED_RULES {
            self.known.push((own, Arc::clone(&merged)));
        }
        merged
    }

    /// The entries of the cost tables of all the merged copies.
    pub fn copied_costs(&self) -> usize {
        self.copied_costs
    }
}

/// Refuses to go on once a request's merged copies take too much memory.
pub fn check_copied_costs(entries: usize) -> Result<(), Fault> {
    let detail = "the batch, crowd or tick has too many different sets of movement rules; it may have 16, whatever --max-batch is";
    if entries > MAX_COPIED_COSTS { Err(Fault::new(FaultKind::TooLarge, detail)) } else { Ok(()) }
}
