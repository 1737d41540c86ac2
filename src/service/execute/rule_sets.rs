//! The different sets of movement rules in a job, each resolved and given its pathfinder once for a batch.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use super::batches::Batches;
use crate::engine::{Budget, Fault, FaultKind, Overlay, Pathfinder, PreparedMap, Query, Rules, StatedRules, Stop};

/// Each set may need a view of the whole map.
const MAX_RULE_SETS: usize = 16;
/// How many stated rules are remembered, so that those which queries share are resolved once.
const REMEMBERED_RULES: usize = 32;
/// The most work that a query spends on a view: about 1.5 ms. A view that needs more is built apart from any query,
/// so that no deadline can throw it away.
const VIEW_WORK: u64 = 30_000;

pub struct RuleSets {
    sets: Vec<RuleSet>,
    uses: Vec<Use>,
    /// For each kind of unit of each query, its place in `uses`.
    places: Vec<usize>,
    /// For each query, where its kinds start in `places`.
    first_places: Vec<usize>,
}

struct RuleSet {
    rules: Rules,
    lacks_view: AtomicBool,
}

/// What some queries of one batch are answered with.
enum Use {
    /// A place in `sets`, and its pathfinder with the batch's overlay or why these rules cannot be used on the map.
    Set(usize, OnceLock<Result<Pathfinder, Fault>>),
    /// Why their stated rules cannot be resolved.
    Faulty(Fault),
    /// Their batch would take the job past [`MAX_RULE_SETS`].
    TooManySets,
}

impl RuleSets {
    pub fn new(map: &PreparedMap, batches: &Batches, budget: &mut Budget) -> Result<Self, Stop> {
        let mut first_places = vec![0];
        for query in &batches.queries {
            first_places
                .push(first_places[first_places.len() - 1] + query.as_ref().map_or(0, |query| query.kinds().len()));
        }
        let places = vec![0; first_places[batches.queries.len()]];
        let mut found = Self { sets: Vec::new(), uses: Vec::new(), places, first_places };
        for queries in (0..batches.count()).map(|batch| batches.queries_of(batch)) {
            let (sets, uses) = (found.sets.len(), found.uses.len());
            let places = found.first_places[queries.start]..found.first_places[queries.end];
            let kinds = batches.queries[queries].iter().flatten().flat_map(Query::kinds);
            if !found.add_batch(map, places.clone().zip(kinds), budget)? {
                found.sets.truncate(sets);
                found.uses.truncate(uses);
                found.uses.push(Use::TooManySets);
                found.places[places].fill(uses);
            }
        }
        Ok(found)
    }

    /// Gives each kind of unit of one batch its place. Returns false as soon as there are too many sets.
    fn add_batch<'a>(
        &mut self,
        map: &PreparedMap,
        kinds: impl Iterator<Item = (usize, &'a Arc<StatedRules>)>,
        budget: &mut Budget,
    ) -> Result<bool, Stop> {
        let mut remembered: Vec<(&Arc<StatedRules>, usize)> = Vec::new();
        let mut place_of_set = [None; MAX_RULE_SETS];
        for (index, stated) in kinds {
            if let Some((_, place)) = remembered.iter().find(|(known, _)| Arc::ptr_eq(known, stated)) {
                self.places[index] = *place;
                continue;
            }
            let profile = stated.profile.as_ref().and_then(|name| map.profiles().get(name));
            let entries = stated.movement.terrains_named() + profile.map_or(0, |profile| profile.terrains_named());
            budget.spend(8 + 4 * entries as u64)?;
            let place = match map.resolve(stated).map(|rules| self.add_set(rules)) {
                Ok(Some(set)) => *place_of_set[set].get_or_insert_with(|| self.add_use(Use::Set(set, OnceLock::new()))),
                Ok(None) => return Ok(false),
                Err(fault) => self.add_use(Use::Faulty(fault)),
            };
            remembered.extend((remembered.len() < REMEMBERED_RULES).then_some((stated, place)));
            self.places[index] = place;
        }
        Ok(true)
    }

    /// Returns the place of `rules`, which are added if they are new; `None` if there is no room for them.
    fn add_set(&mut self, rules: Rules) -> Option<usize> {
        let known = self.sets.iter().position(|set| set.rules == rules);
        if known.is_some() || self.sets.len() == MAX_RULE_SETS {
            return known;
        }
        self.sets.push(RuleSet { rules, lacks_view: false.into() });
        Some(self.sets.len() - 1)
    }

    fn add_use(&mut self, new: Use) -> usize {
        self.uses.push(new);
        self.uses.len() - 1
    }

    /// Returns the pathfinder for one kind of unit of a query, or the fault in its rules. It is `None` while their view
    /// is missing.
    /// Fails if its whole batch is at fault, as by its `overlay`.
    #[inline]
    pub fn pathfinder(
        &self,
        query: usize,
        kind: usize,
        map: &PreparedMap,
        overlay: &Overlay,
        is_inline: bool,
        budget: &mut Budget,
    ) -> Result<Option<Result<&Pathfinder, &Fault>>, Stop> {
        let (set, pathfinder) = match &self.uses[self.places[self.first_places[query] + kind]] {
            Use::Set(set, pathfinder) => (&self.sets[*set], pathfinder),
            Use::Faulty(fault) => return Ok(Some(Err(fault))),
            Use::TooManySets => return Err(too_many_sets().into()),
        };
        if pathfinder.get().is_none() && !set.lacks_view.load(Ordering::Relaxed) {
            let mut own_budget = Budget::unlimited().with_allowance(VIEW_WORK);
            match map.pathfinder(&set.rules, if is_inline { budget } else { &mut own_budget }) {
                Ok(bare) if overlay.is_empty() => drop(pathfinder.set(Ok(bare))),
                Ok(bare) => drop(pathfinder.set(Ok(bare.with(overlay, budget)?))),
                Err(Stop::Refused(fault)) => drop(pathfinder.set(Err(fault))),
                Err(stop) if is_inline => return Err(stop),
                Err(_) => set.lacks_view.store(true, Ordering::Relaxed),
            }
        }
        Ok(pathfinder.get().map(Result::as_ref))
    }

    /// Returns the rules whose views were missing. They are looked for again from now on.
    pub fn take_missing(&self) -> Vec<Rules> {
        let missing = self.sets.iter().filter(|set| set.lacks_view.swap(false, Ordering::Relaxed));
        missing.map(|set| set.rules.clone()).collect()
    }
}

fn too_many_sets() -> Fault {
    let detail = format!(
        "a batch, a crowd or a whole tick may use at most {MAX_RULE_SETS} different sets of movement rules, whatever \
         --max-batch is; split it"
    );
    Fault::new(FaultKind::TooLarge, detail).at("/queries")
}
