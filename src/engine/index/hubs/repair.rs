//! Fits a path from the index to cells that were blocked or made dearer since.
//!
//! A stretch that uses only two neighbouring directions costs the same in whatever order its steps
//! come. So most obstacles can be dodged at no cost, and the path is then still a cheapest one.

use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::Pos;
use crate::engine::path::Path;
use crate::engine::switches::Speedup;
use crate::engine::topology::canonical::bend;
use crate::engine::topology::square::SquareGrid;
use crate::engine::topology::{Diagonal, Dir, StepCosts};
use crate::engine::view::move_rules::MoveRules;
use crate::engine::view::scene::Scene;

/// A dodge may try this many positions for each step of its stretch, before a search is left to do it.
const TRIES_A_STEP: i32 = 6;
const MAX_SUSPECTS: usize = 16;

struct Repair<'a> {
    scene: &'a Scene,
    moves: MoveRules<'a>,
    rule: Diagonal,
    /// What the ground cost when it was indexed.
    steps: StepCosts,
    /// Whether all free ground still does, and there are no fences.
    plain: bool,
}

/// `path` was a cheapest one when every free cell cost `terrain_cost`, and no more was blocked than now.
/// Returns a path that costs the same in `scene`, if one lies near it. If none does, it adds to `suspects` where
/// the path has got dearer.
pub(super) fn repaired(
    scene: &Scene,
    path: Path,
    terrain_cost: f64,
    suspects: &mut Vec<Pos>,
    budget: &mut Budget,
) -> Result<Option<Path>, Stop> {
    let rule = scene.topology().rule();
    let steps = scene.scale().on_cost(terrain_cost);
    let plain = scene.is_plain() && steps == scene.scale().cheapest;
    // No dodge helps if the goal itself has got dearer.
    if !plain && scene.passability().is_free(path.end()) && scene.costs_onto(path.end()) != steps {
        return Ok(None);
    }
    let repair = Repair { scene, moves: scene.move_rules(), rule, steps, plain };
    budget.spend(path.steps() / if plain { 16 } else { 2 })?;
    let Some(mut leg) = path.legs().position(|leg| !repair.is_intact(leg.from, leg.to)) else { return Ok(Some(path)) };
    let mut mended = Path::at(scene.topology(), path.corners[0]);
    mended.corners.extend(&path.corners[1..=leg]);
    while let Some(&next) = path.corners.get(leg + 1) {
        if repair.is_intact(mended.end(), next) {
            mended.go(next);
            leg += 1;
            continue;
        }
        let mut tries = 0;
        let passed =
            Speedup::Repair.is_on().then(|| repair.dodge(&mut mended, &path.corners[leg + 1..], &mut tries)).flatten();
        budget.spend(tries / 4 + scene.take_work())?;
        let Some(passed) = passed else {
            for leg in path.legs().filter(|leg| !plain && !repair.is_intact(leg.from, leg.to)).take(MAX_SUSPECTS) {
                suspects.extend(leg.entered().find(|pos| !repair.allows(pos.step(leg.dir().opposite()), leg.dir())));
            }
            return Ok(None);
        };
        leg += passed;
    }
    Ok(Some(mended))
}

impl Repair<'_> {
    #[inline]
    fn allows(&self, from: Pos, dir: Dir) -> bool {
        self.moves.steps_from(from).has(dir) && (self.plain || self.scene.costs_onto(from.step(dir)) == self.steps)
    }

    #[inline]
    fn is_intact(&self, from: Pos, to: Pos) -> bool {
        if self.plain {
            return self.scene.passability().free.is_walkable(self.rule, from, to);
        }
        self.scene.is_line_at(self.steps, from, to)
    }

    /// Takes `path` past the broken leg that leads to the first of the corners `ahead`. Returns how
    /// many of those it has passed.
    fn dodge(&self, path: &mut Path, ahead: &[Pos], tries: &mut u64) -> Option<usize> {
        let is_direct =
            |a: Pos, b: Pos, c: Pos| self.steps.octile(a, b) + self.steps.octile(b, c) == self.steps.octile(a, c);
        let back = |mut first: usize, to: Pos| {
            while first > 0 && is_direct(path.corners[first - 1], path.corners[first], to) {
                first -= 1;
            }
            first
        };
        let forth =
            |first: usize| ahead.windows(2).take_while(|pair| is_direct(path.corners[first], pair[0], pair[1])).count();
        // The broken leg may share a stretch with what follows it, or with what goes before.
        let here = path.corners.len() - 1;
        let (last, first) = (forth(here), back(here, ahead[0]));
        let mut stretches = vec![(back(here, ahead[last]), last), (first, forth(first))];
        stretches.dedup();
        let (first, last, steps) = stretches
            .into_iter()
            .find_map(|(first, last)| Some((first, last, self.reorder(path.corners[first], ahead[last], tries)?)))?;
        path.corners.truncate(first + 1);
        let mut pos = path.end();
        for run in steps.chunk_by(|a, b| a == b) {
            pos = pos.run(run[0], run.len() as i32);
            path.go(pos);
        }
        Some(last + 1)
    }

    /// The steps of the canonical way from `from` to `to`, in an order that can be walked. It goes
    /// depth first, and takes the canonical way's first direction wherever it can.
    fn reorder(&self, from: Pos, to: Pos, tries: &mut u64) -> Option<Vec<Dir>> {
        let turn = bend(self.rule, from, to);
        let (first, second) = (from.toward(turn), turn.toward(to));
        let (firsts, seconds) = (from.steps_to(turn) as usize, turn.steps_to(to) as usize);
        // After so many first steps, the fewest second steps that have not been tried.
        let mut untried = vec![0; firsts + 1];
        let mut steps = Vec::with_capacity(firsts + seconds);
        // `a` and `b` count the steps that have been taken in the first direction, and in the second.
        let (mut pos, mut a, mut b) = (from, 0, 0);
        for _ in 0..TRIES_A_STEP * (firsts + seconds) as i32 {
            if pos == to {
                return Some(steps);
            }
            *tries += 1;
            untried[a] = untried[a].max(b + 1);
            let dir = if a < firsts && b >= untried[a + 1] && self.allows(pos, first) {
                first
            } else if b < seconds && b + 1 >= untried[a] && self.allows(pos, second) {
                second
            } else {
                let undone: Dir = steps.pop()?;
                *if undone == first { &mut a } else { &mut b } -= 1;
                pos = pos.step(undone.opposite());
                continue;
            };
            *if dir == first { &mut a } else { &mut b } += 1;
            pos = pos.step(dir);
            steps.push(dir);
        }
        None
    }
}
