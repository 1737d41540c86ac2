//! The distances to one goal, from a search that runs backward from it until it has met every unit that heads there.

use foldhash::{HashMap, HashSet};

use super::metric::{Converted, Metric};
use super::outlook::{Bound, horizon};
use crate::engine::budget::{Budget, Stop};
use crate::engine::features::Features;
use crate::engine::geometry::{Pos, Rect};
use crate::engine::goal::heuristic::OpenGround;
use crate::engine::goal::{Goal, Rects};
use crate::engine::index::hubs::NO_PATH;
use crate::engine::memory::MemoryCharge;
use crate::engine::moves::steps::Neighbours;
use crate::engine::path::Path;
use crate::engine::search::SearchMemory;
use crate::engine::search::best_first::{BestFirst, Heuristic, Observer};
use crate::engine::search::nodes::{Nodes, Spread};
use crate::engine::view::scene::Scene;

const TILE_SHIFT: u32 = 3;
const TILE_SIDE: i32 = 1 << TILE_SHIFT;
/// A unit that is pushed this many steps off its way still finds itself in the field.
const LEEWAY: i32 = 4;
/// A field is kept whole if it has at most this many positions for each unit. Otherwise only their ways are kept.
const WHOLE_FIELD: u64 = 4096;

/// In reading order. [`NO_PATH`] stands for a position beyond the search's bound.
type Tile = [u64; (TILE_SIDE * TILE_SIDE) as usize];

#[derive(Debug)]
pub(super) struct DistanceField {
    tiles: HashMap<Pos, Box<Tile>>,
    /// Whether it has a tile wherever the search went.
    is_whole: bool,
    /// The search found the distance of each position where that and its estimate add up to less than this.
    bound: u64,
    estimate: OpenGround,
    _charge: MemoryCharge,
}

/// Ends the search a little beyond the last of the units.
struct MeetAll<'a> {
    scene: &'a Scene,
    metric: Metric,
    units: &'a Goal,
    unmet: HashSet<Pos>,
    bound: u64,
}

impl Observer<Pos> for MeetAll<'_> {
    #[inline]
    fn expanding(&mut self, pos: Pos, g: u64, _: u64, _: &mut Budget) -> Result<Option<u64>, Stop> {
        if !self.units.contains(pos) || !self.unmet.remove(&pos) {
            return Ok(None);
        }
        let leeway = 2 * LEEWAY as u64 * self.metric.cheapest.straight;
        self.bound = self.bound.max((g + leeway).saturating_add(horizon(self.scene, self.metric, pos)));
        Ok(self.unmet.is_empty().then_some(self.bound))
    }
}

impl DistanceField {
    /// Searches from `goal` until it can rate the steps from each of `starts`, of which there is at least one.
    pub fn search(
        (scene, metric): (&Scene, Metric),
        goal: &Rects,
        starts: &[Pos],
        memory: &mut SearchMemory<Pos>,
        budget: &mut Budget,
    ) -> Result<Self, Stop> {
        let rects = Rects::several(starts.iter().map(|start| Rect::from(*start)).collect()).expect("a start");
        let estimate = OpenGround::back_to(scene, rects.hull, metric.cheapest, budget)?;
        let units = Goal::new(rects, scene.bounds(), budget)?;
        // The metric may round a diagonal to one or two straight steps, and canonical steps are then not enough.
        let neighbours =
            if scene.features() == Features::NONE && !scene.topology().is_canonical_by_walls(metric.cheapest) {
                Neighbours::<true>::all(scene)
            } else {
                Neighbours::running(scene, Some(&units))
            };
        let observer = MeetAll { scene, metric, units: &units, unmet: starts.iter().copied().collect(), bound: 0 };
        let space = memory.bucketed(scene.bounds(), u64::MAX, metric.convert(scene.scale().least) / 2, Spread::Dense);
        let mut search = BestFirst::new(space, Converted(neighbours, metric), estimate.clone(), observer);
        search.seed_all(goal.all(), |pos| scene.view.passability.is_free(pos), budget)?;
        search.run(u64::MAX, budget)?;
        search.was_cut()?;

        let (nodes, observer) = (search.nodes(), search.observer());
        let bound = if observer.unmet.is_empty() { observer.bound } else { u64::MAX };
        let is_whole = nodes.opened() <= WHOLE_FIELD * starts.len() as u64;
        let kept = if is_whole { all_tiles(nodes) } else { tiles_on_ways(scene, nodes, starts, budget)? };
        let mut tiles = HashMap::default();
        for at in kept {
            budget.spend(8)?;
            let mut tile = Box::new([NO_PATH; _]);
            for pos in tile_rect(at).clip(scene.bounds()).positions() {
                let exact = nodes.get(pos).map(|node| node.g()).filter(|g| g + estimate.estimate(pos) < bound);
                tile[place_in_tile(pos)] = exact.unwrap_or(NO_PATH);
            }
            tiles.insert(at, tile);
        }
        let bytes = size_of::<Self>() + tiles.len() * size_of::<Tile>() + tiles.capacity() * 20;
        Ok(Self { tiles, is_whole, bound, estimate, _charge: MemoryCharge::shared(bytes) })
    }

    #[inline]
    pub fn distance(&self, pos: Pos) -> Bound {
        match self.tiles.get(&tile_of(pos)).map(|tile| tile[place_in_tile(pos)]) {
            None if !self.is_whole => Bound::AtLeast(0),
            None | Some(NO_PATH) if self.bound == u64::MAX => Bound::Exactly(NO_PATH),
            None | Some(NO_PATH) => Bound::AtLeast(self.bound.saturating_sub(self.estimate.estimate(pos))),
            Some(distance) => Bound::Exactly(distance),
        }
    }
}

fn tile_of(pos: Pos) -> Pos {
    Pos::new(pos.x >> TILE_SHIFT, pos.y >> TILE_SHIFT)
}

fn tile_rect(at: Pos) -> Rect {
    Rect::square(Pos::new(at.x * TILE_SIDE, at.y * TILE_SIDE), TILE_SIDE)
}

fn place_in_tile(pos: Pos) -> usize {
    (pos.y % TILE_SIDE * TILE_SIDE + pos.x % TILE_SIDE) as usize
}

fn all_tiles(nodes: &Nodes<Pos>) -> HashSet<Pos> {
    let mut last = None;
    nodes.iter().map(|(pos, _)| tile_of(pos)).filter(|tile| last.replace(*tile) != Some(*tile)).collect()
}

/// The tiles that hold the steps from each start, and that lie along one of its cheapest paths.
fn tiles_on_ways(scene: &Scene, nodes: &Nodes<Pos>, starts: &[Pos], budget: &mut Budget) -> Result<HashSet<Pos>, Stop> {
    let mut tiles = HashSet::default();
    for &start in starts {
        tiles.extend(scene.next_to(start, budget)?.map(tile_of));
        let way = Path::traced_back(scene.topology(), nodes, start);
        budget.spend(way.steps())?;
        let between = way.legs().filter(|leg| !leg.by_link).flat_map(|leg| leg.entered().step_by(LEEWAY as usize));
        for pos in between.chain(way.corners.iter().copied()) {
            tiles.extend(Rect::from(pos).grown(LEEWAY, LEEWAY).clip(scene.bounds()).blocks(TILE_SHIFT).positions());
        }
    }
    Ok(tiles)
}
