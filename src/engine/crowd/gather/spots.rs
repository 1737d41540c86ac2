//! Hands out the positions in and around a goal, nearest on foot first.

use foldhash::HashSet;

use crate::engine::budget::{Budget, Stop};
use crate::engine::crowd::tuning::DEAREST_GROUND;
use crate::engine::distance::Purpose;
use crate::engine::geometry::{Pos, Rect};
use crate::engine::goal::Rects;
use crate::engine::moves::steps::Neighbours;
use crate::engine::search::SearchMemory;
use crate::engine::search::best_first::{BestFirst, Observer};
use crate::engine::view::scene::Scene;

/// What stands on a position. If several do, the later in this list counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Tenant {
    /// Nobody, or nobody who means to stay.
    None,
    /// Another agent that has settled near a goal of its own. It gives way only to those whose goal this is.
    Lodger,
    /// Another agent that has arrived there, or that is a barrier.
    Owner,
    /// One of the agents that are looking for room, exactly there.
    Seeker(usize),
}

#[derive(Debug, Default)]
pub(super) struct Spots {
    pub settled: Vec<usize>,
    pub vacancies: Vec<Rect>,
    pub goal_has_vacancy: bool,
}

/// Takes the positions as a search from the goal expands them, and hands them out a distance at a time.
struct Allotment<'a, F> {
    spots: &'a mut Spots,
    tenant_at: F,
    scene: &'a Scene,
    /// What a step onto the cheapest ground of the goal costs. Far dearer ground is no place to rest.
    goal_ground: u64,
    seekers_left: usize,
    /// The positions at the latest distance.
    ring: (u64, Vec<Pos>),
    /// The cells of the positions that have been handed out.
    allotted: HashSet<Pos>,
}

/// Finds a spot for each of so many `seekers` of one goal, or for as many as there is room for.
pub(super) fn hand_out_spots(
    goal: &Rects,
    scene: &Scene,
    seekers: usize,
    tenant_at: impl Fn(Pos) -> Tenant,
    memory: &mut SearchMemory<Pos>,
    budget: &mut Budget,
) -> Result<Spots, Stop> {
    let mut spots = Spots::default();
    // A position under an obstacle is expanded too, as a unit may step off one.
    let tenant_at = |pos: Pos| if scene.passability().is_free(pos) { tenant_at(pos) } else { Tenant::Owner };
    let mut allotment = Allotment {
        spots: &mut spots,
        tenant_at,
        scene,
        goal_ground: u64::MAX,
        seekers_left: seekers,
        ring: (0, Vec::new()),
        allotted: HashSet::default(),
    };
    let steps = Neighbours::<true>::all(scene).with_free_links_at(Purpose::Steps.free_link());
    let mut search = BestFirst::new(memory.ordered(scene.bounds(), u64::MAX), steps, (), &mut allotment);
    search.seed_all(goal.all(), |pos| scene.passability().is_free(pos), budget)?;
    search.run(u64::MAX, budget)?;
    allotment.hand_out_ring();
    Ok(spots)
}

impl<F: Fn(Pos) -> Tenant> Observer<Pos> for &mut Allotment<'_, F> {
    fn expanding(&mut self, pos: Pos, g: u64, _: u64, budget: &mut Budget) -> Result<Option<u64>, Stop> {
        budget.spend(2 * self.scene.passability().size.pow(2) as u64)?;
        if g != self.ring.0 {
            self.hand_out_ring();
            self.ring.0 = g;
        }
        let ground = self.scene.straight_step_at(pos);
        if g == 0 {
            self.goal_ground = self.goal_ground.min(ground);
        }
        if g == 0 || ground / DEAREST_GROUND <= self.goal_ground {
            self.ring.1.push(pos);
        }
        Ok((self.seekers_left == 0).then_some(0))
    }
}

impl<F: Fn(Pos) -> Tenant> Allotment<'_, F> {
    fn hand_out_ring(&mut self) {
        let (is_goal, ring) = (self.ring.0 == 0, std::mem::take(&mut self.ring.1));
        let (mut seekers, mut empty) = (Vec::new(), Vec::new());
        for pos in ring {
            match (self.tenant_at)(pos) {
                Tenant::Seeker(agent) => seekers.push((agent, pos)),
                Tenant::None => empty.push(pos),
                Tenant::Lodger if is_goal => empty.push(pos),
                Tenant::Lodger | Tenant::Owner => {}
            }
        }
        // Of equally near positions, those that are stood on go first, and always to the same agents.
        seekers.sort_unstable();
        for (agent, pos) in seekers {
            if self.seekers_left > 0 && self.allot(pos) {
                self.spots.settled.push(agent);
            }
        }
        // Any of the rest will do, so all are vacancies even if fewer are needed.
        for pos in empty.into_iter().take(if self.seekers_left > 0 { usize::MAX } else { 0 }) {
            if self.allot(pos) {
                self.spots.vacancies.push(pos.into());
                self.spots.goal_has_vacancy |= is_goal;
            }
        }
    }

    /// Hands out a position, unless it overlaps one that has been. Returns whether it did.
    fn allot(&mut self, pos: Pos) -> bool {
        let cells = self.scene.passability().footprint(pos).positions();
        let is_clear = !cells.clone().any(|cell| self.allotted.contains(&cell));
        if is_clear {
            self.allotted.extend(cells);
            self.seekers_left = self.seekers_left.saturating_sub(1);
        }
        is_clear
    }
}
