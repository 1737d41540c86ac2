//! The different sets of movement rules in a batch, each resolved and given its pathfinder once.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use crate::engine::{Budget, Fault, FaultKind, Overlay, Pathfinder, PreparedMap, Query, Rules, Stop, Unit};

/// Each set may need a view of the whole map.
const MAX_RULE_SETS: usize = 16;
/// How many units are remembered, so that one which queries share is resolved once.
const REMEMBERED_UNITS: usize = 32;
/// The most work that a query spends on a view: about 1.5 ms. A view that needs more is built apart from any query,
/// so that no deadline can throw it away.
const VIEW_WORK: u64 = 30_000;

pub struct RuleSets {
    /// Each set, or why a unit has none.
    sets: Vec<Result<RuleSet, Fault>>,
    /// For each query, its place in `sets`.
    places: Vec<usize>,
}

struct RuleSet {
    rules: Rules,
    /// With the batch's overlay; or why these rules cannot be used on the map.
    pathfinder: OnceLock<Result<Pathfinder, Fault>>,
    lacks_view: AtomicBool,
}

impl RuleSets {
    pub fn new(map: &PreparedMap, queries: &[Result<Query, Fault>], budget: &mut Budget) -> Result<Self, Stop> {
        let mut found = Self { sets: Vec::new(), places: vec![0; queries.len()] };
        let mut remembered: Vec<(&Arc<Unit>, usize)> = Vec::new();
        for (index, unit) in
            queries.iter().enumerate().filter_map(|(index, query)| Some((index, &query.as_ref().ok()?.unit)))
        {
            found.places[index] = match remembered.iter().find(|(known, _)| Arc::ptr_eq(known, unit)) {
                Some((_, place)) => *place,
                None => {
                    let profile = unit.profile.as_ref().and_then(|name| map.profiles().get(name));
                    let entries =
                        unit.movement.costs.table.len() + profile.map_or(0, |profile| profile.costs.table.len());
                    budget.spend(8 + 4 * entries as u64)?;
                    let place = found.add(map.resolve(unit))?;
                    remembered.extend((remembered.len() < REMEMBERED_UNITS).then_some((unit, place)));
                    place
                }
            };
        }
        Ok(found)
    }

    /// Returns the place of `rules`, which are added if they are new.
    fn add(&mut self, rules: Result<Rules, Fault>) -> Result<usize, Fault> {
        if let Ok(rules) = &rules {
            if let Some(place) = self.sets.iter().position(|set| set.as_ref().is_ok_and(|set| set.rules == *rules)) {
                return Ok(place);
            }
            if self.sets.iter().flatten().count() == MAX_RULE_SETS {
                let detail = format!(
                    "a batch may use at most {MAX_RULE_SETS} different sets of movement rules, whatever --max-batch is; split it"
                );
                return Err(Fault::new(FaultKind::TooLarge, detail).at("/queries"));
            }
        }
        self.sets.push(rules.map(|rules| RuleSet { rules, pathfinder: OnceLock::new(), lacks_view: false.into() }));
        Ok(self.sets.len() - 1)
    }

    /// Returns the pathfinder for a query or the fault in its rules; `None` while their view is missing. Fails if the
    /// batch's `overlay` is at fault.
    #[inline]
    pub fn pathfinder(
        &self,
        query: usize,
        (map, overlay): (&PreparedMap, &Overlay),
        is_inline: bool,
        budget: &mut Budget,
    ) -> Result<Option<Result<&Pathfinder, &Fault>>, Stop> {
        let set = match &self.sets[self.places[query]] {
            Ok(set) => set,
            Err(fault) => return Ok(Some(Err(fault))),
        };
        if set.pathfinder.get().is_none() && !set.lacks_view.load(Ordering::Relaxed) {
            let mut own_budget = Budget::unlimited().with_allowance(VIEW_WORK);
            match map.pathfinder(&set.rules, if is_inline { budget } else { &mut own_budget }) {
                Ok(bare) if overlay.is_empty() => drop(set.pathfinder.set(Ok(bare))),
                Ok(bare) => drop(set.pathfinder.set(Ok(bare.with(overlay, budget)?))),
                Err(Stop::Refused(fault)) => drop(set.pathfinder.set(Err(fault))),
                Err(stop) if is_inline => return Err(stop),
                Err(_) => set.lacks_view.store(true, Ordering::Relaxed),
            }
        }
        Ok(set.pathfinder.get().map(Result::as_ref))
    }

    /// Returns the rules whose views were missing. They are looked for again from now on.
    pub fn take_missing(&self) -> Vec<Rules> {
        let missing = self.sets.iter().flatten().filter(|set| set.lacks_view.swap(false, Ordering::Relaxed));
        missing.map(|set| set.rules.clone()).collect()
    }
}
