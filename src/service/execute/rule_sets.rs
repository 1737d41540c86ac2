//! The different sets of movement rules in a batch, each made into a scene once.

use std::collections::HashMap;
use std::sync::Arc;

use crate::engine::{Budget, Fault, FaultKind, Overlay, PreparedMap, Rules, Scene, Stop, Unit};

/// Each set may need a view of the whole map.
const MAX_RULE_SETS: usize = 16;
/// What resolving a unit is charged, apart from the entries of its cost tables.
const RESOLVE_WORK: u64 = 8;

pub struct RuleSets {
    /// A scene with the batch's obstacles and penalties, or why a unit has none.
    scenes: Vec<Result<Scene, Fault>>,
    /// For each query, its place in `scenes`.
    places: Vec<usize>,
}

impl RuleSets {
    /// `units` has an entry for each query, `None` for one that is never asked about.
    pub fn new<'a>(
        map: &PreparedMap,
        units: impl Iterator<Item = Option<&'a Arc<Unit>>>,
        shared: &Overlay,
        budget: &mut Budget,
    ) -> Result<Self, Stop> {
        let mut resolver = Resolver::default();
        let places = units.map(|unit| unit.map_or(Ok(0), |unit| resolver.place(map, unit, budget)));
        let places = places.collect::<Result<_, _>>()?;
        let scenes = resolver.resolved.into_iter().map(|rules| match rules.map(|rules| map.scene(&rules, budget)) {
            Ok(Ok(scene)) if shared.is_empty() => Ok(Ok(scene)),
            Ok(Ok(scene)) => scene.with(shared, budget).map(Ok),
            Ok(Err(Stop::Refused(fault))) | Err(fault) => Ok(Err(fault)),
            Ok(Err(stop)) => Err(stop),
        });
        Ok(Self { scenes: scenes.collect::<Result<_, _>>()?, places })
    }

    pub fn scene(&self, query: usize) -> Result<&Scene, Fault> {
        self.scenes[self.places[query]].as_ref().map_err(Fault::clone)
    }
}

#[derive(Default)]
struct Resolver {
    resolved: Vec<Result<Rules, Fault>>,
    /// The places in `resolved` that hold rules.
    sets: Vec<usize>,
    seen: HashMap<*const Unit, usize>,
    last: Option<(*const Unit, usize)>,
}

impl Resolver {
    fn place(&mut self, map: &PreparedMap, unit: &Arc<Unit>, budget: &mut Budget) -> Result<usize, Stop> {
        let key = Arc::as_ptr(unit);
        let known = self.last.filter(|&(last, _)| last == key).map(|(_, place)| place);
        let place = match known.or_else(|| self.seen.get(&key).copied()) {
            Some(place) => place,
            None => {
                let rules = map.resolve(unit);
                let entries = rules.as_ref().map_or(&unit.movement.costs, |rules| &rules.costs).table.len();
                budget.spend(RESOLVE_WORK + entries as u64)?;
                let place = self.add(rules)?;
                self.seen.insert(key, place);
                place
            }
        };
        self.last = Some((key, place));
        Ok(place)
    }

    fn add(&mut self, rules: Result<Rules, Fault>) -> Result<usize, Fault> {
        if let Some(&place) = self.sets.iter().find(|&&place| self.resolved[place] == rules) {
            return Ok(place);
        }
        if rules.is_ok() {
            if self.sets.len() == MAX_RULE_SETS {
                let detail = format!(
                    "a batch may use at most {MAX_RULE_SETS} different sets of movement rules, whatever \
                     --max-batch is; split it"
                );
                return Err(Fault::new(FaultKind::TooLarge, detail).at("/queries"));
            }
            self.sets.push(self.resolved.len());
        }
        self.resolved.push(rules);
        Ok(self.resolved.len() - 1)
    }
}
