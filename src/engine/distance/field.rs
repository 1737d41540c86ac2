//! The distances to one goal, from a search that runs backward from it until it has met every unit that heads there.

use foldhash::{HashMap, HashSet};

use super::metric::{Converted, Metric, Rate};
use super::outlook::{Bound, horizon};
use crate::engine::budget::{Budget, Stop};
use crate::engine::features::Features;
use crate::engine::geometry::{Pos, Rect};
use crate::engine::goal::heuristic::OpenGround;
use crate::engine::goal::{Rects, Region};
use crate::engine::index::blocks::{BlockQuery, BlockScratch, Blocks};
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

/// Of a search among blocks, the positions within this many steps of the unit are kept.
const WINDOW: i32 = 8;

/// In reading order. [`NO_PATH`] stands for a position that the search did not reach.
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
    units: &'a Region,
    unmet: HashSet<Pos>,
    bound: u64,
}

impl Observer<Pos> for MeetAll<'_> {
    #[inline]
    fn expanding(&mut self, pos: Pos, g: u64, _: u64, _: &mut Budget) -> Result<Option<u64>, Stop> {
        if !self.units.contains(pos) || !self.unmet.remove(&pos) {
            return Ok(None);
        }
        self.bound = self.bound.max(g.saturating_add(margin(self.scene, self.metric, pos)));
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
        let estimate = OpenGround::back_to(scene, rects.hull, (metric.cheapest, |cost| metric.convert(cost)), budget)?;
        let units = Region::new(rects, budget)?;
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
        budget.spend(8 * kept.len() as u64)?;
        let kept: Vec<Rect> = kept.into_iter().map(|at| tile_rect(at).clip(scene.bounds())).collect();
        let distances = kept.iter().flat_map(|tile| tile.positions()).map(|pos| nodes.get(pos).map(|node| node.g()));
        Ok(Self::of(&kept, distances, is_whole, (bound, estimate)))
    }

    /// As [`Self::search`] for one start, among `blocks`. Returns `None` if they cannot tell.
    pub fn from_blocks(
        (scene, metric): (&Scene, Metric),
        (blocks, rate): (&Blocks, Rate),
        (goal, start): (&Rects, Pos),
        (memory, max_bytes): (&mut BlockScratch, usize),
        budget: &mut Budget,
    ) -> Result<Option<Self>, Stop> {
        let mut kept: Vec<Pos> = tiles_near(scene, start, WINDOW).collect();
        kept.extend(scene.links_from(start).map(|link| tile_of(link.there)));
        kept.sort_unstable();
        kept.dedup();
        let kept: Vec<Rect> = kept.into_iter().map(|at| tile_rect(at).clip(scene.bounds())).collect();
        let query = BlockQuery {
            scene,
            start,
            goals: goal.all(),
            is_end: None,
            suspects: &[],
            max_cost: None,
            max_expanded: u64::MAX,
            max_bytes,
        };
        let beyond = rate.to_lanes(margin(scene, metric, start));
        let Some(found) = blocks.surroundings(query, (&kept, beyond), memory, budget)? else { return Ok(None) };
        let estimate =
            OpenGround::back_to(scene, start.into(), (metric.cheapest, |cost| metric.convert(cost)), budget)?;
        let distances = found.costs.into_iter().map(|lanes| lanes.map(|lanes| rate.to_units(lanes)));
        Ok(Some(Self::of(&kept, distances, false, (rate.to_units(found.bound), estimate))))
    }

    /// Takes the `distances` from each position of the tiles that are `kept`, one tile after another.
    fn of(
        kept: &[Rect],
        mut distances: impl Iterator<Item = Option<u64>>,
        is_whole: bool,
        (bound, estimate): (u64, OpenGround),
    ) -> Self {
        let tile = |rect: &Rect| {
            let mut tile = Box::new([NO_PATH; _]);
            rect.positions()
                .zip(&mut distances)
                .for_each(|(pos, distance)| tile[place_in_tile(pos)] = distance.unwrap_or(NO_PATH));
            (tile_of(rect.min), tile)
        };
        let tiles: HashMap<Pos, Box<Tile>> = kept.iter().map(tile).collect();
        let bytes = size_of::<Self>() + tiles.len() * size_of::<Tile>() + tiles.capacity() * 20;
        Self { tiles, is_whole, bound, estimate, _charge: MemoryCharge::shared(bytes) }
    }

    #[inline]
    pub fn distance(&self, pos: Pos) -> Bound {
        let found = match self.tiles.get(&tile_of(pos)) {
            Some(tile) => tile[place_in_tile(pos)],
            None if self.is_whole => NO_PATH,
            None => return Bound::AtLeast(0),
        };
        let exact_below = self.bound.saturating_sub(self.estimate.estimate(pos));
        if found < exact_below || self.bound == u64::MAX { Bound::Exactly(found) } else { Bound::AtLeast(exact_below) }
    }
}

/// How far beyond the distance of a unit at `pos` a search goes on.
fn margin(scene: &Scene, metric: Metric, pos: Pos) -> u64 {
    horizon(scene, metric, pos) + 2 * LEEWAY as u64 * metric.cheapest.straight
}

fn tile_of(pos: Pos) -> Pos {
    Pos::new(pos.x >> TILE_SHIFT, pos.y >> TILE_SHIFT)
}

fn tile_rect(at: Pos) -> Rect {
    Rect::square(Pos::new(at.x * TILE_SIDE, at.y * TILE_SIDE), TILE_SIDE)
}

/// The tiles of the positions within so many columns and rows of `pos`.
fn tiles_near(scene: &Scene, pos: Pos, reach: i32) -> impl Iterator<Item = Pos> {
    let parts = scene.frame().split(Rect::from(pos).grown(reach, reach));
    parts.into_iter().flat_map(|part| part.blocks(TILE_SHIFT).positions())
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
            tiles.extend(tiles_near(scene, pos, LEEWAY));
        }
    }
    Ok(tiles)
}
