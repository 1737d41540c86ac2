//! The sets of free positions that steps and links join, in either direction. They are read off the component labels.

use foldhash::{HashMap, HashSet};

use super::pathfinder::Pathfinder;
use crate::engine::budget::{Budget, Stop};
use crate::engine::fault::{Fault, for_each};
use crate::engine::geometry::{Area, Point, Pos, Rect};
use crate::engine::view::components::{Components, Label, Piece};
use crate::engine::view::scene::Scene;

/// A region takes about as much room in an answer as this many cells.
const CELLS_A_REGION: u64 = 8;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct RegionsQuery {
    /// If given, only the regions that hold these points are wanted.
    pub points: Option<Vec<Point>>,
    pub with_labels: bool,
    /// The part of the map that the labels cover.
    pub area: Option<Area>,
    pub sampling: Option<Sampling>,
}

/// Asks for so many different positions of each region, or for all of a smaller one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sampling {
    pub count: u64,
    pub seed: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Region {
    pub cells: u64,
    pub bounds: Area,
    /// Whether it touches a side of the map that does not wrap, or the edge of a floor.
    pub touches_edge: bool,
    pub sample: Option<Vec<Point>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Regions {
    /// In the reading order of their first positions.
    pub regions: Vec<Region>,
    /// For each point, the index of its region.
    pub region_of: Option<Vec<Option<u32>>>,
    /// The same by row, for each position of the area.
    pub labels: Option<Vec<Vec<Option<u32>>>>,
}

impl Regions {
    pub(super) fn cells(&self) -> usize {
        let sampled = self.regions.iter().flat_map(|region| &region.sample).map(Vec::len);
        let indexes = self.region_of.iter().chain(self.labels.iter().flatten()).map(Vec::len);
        self.regions.len() * CELLS_A_REGION as usize + sampled.chain(indexes).sum::<usize>()
    }
}

/// All the pieces of one component.
struct Measured {
    label: Label,
    whole: Piece,
    touches_edge: bool,
}

impl RegionsQuery {
    pub fn answer(&self, on: &Pathfinder, budget: &mut Budget) -> Result<Regions, Stop> {
        let (scene, frame, mut points) = (&on.scene, on.scene.frame(), Vec::new());
        let stated = self.points.as_deref().unwrap_or_default();
        budget.spend(stated.len() as u64)?;
        for_each("points", stated, |point| frame.pos(*point).map(|pos| points.push(pos)))?;
        let area = self.labelled_area(scene)?;
        let mut answer_cells = points.len() as u64 + area.map_or(0, Rect::cells);
        budget.fit_answer(answer_cells)?;

        let components = scene.components(budget)?;
        let label_at = |pos: Pos| scene.passability().is_free(pos).then(|| components.label(pos));
        let wanted: Option<HashSet<Label>> =
            self.points.as_ref().map(|_| points.iter().filter_map(|pos| label_at(*pos)).collect());
        let measured = measure(scene, components, wanted.as_ref(), budget)?;
        let indexes: HashMap<Label, u32> = measured.iter().map(|region| region.label).zip(0..).collect();
        let sampled = |region: &Measured| self.sampling.map_or(0, |it| it.count.min(region.whole.positions));
        answer_cells += measured.iter().map(|region| CELLS_A_REGION + sampled(region)).sum::<u64>();
        budget.fit_answer(answer_cells)?;

        let samples =
            self.sampling.map(|sampling| draw(sampling, components, &measured, &indexes, budget)).transpose()?;
        let mut samples = samples.into_iter().flatten();
        let region = |Measured { whole, touches_edge, .. }: Measured| Region {
            cells: whole.positions,
            bounds: frame.area(whole.bounds),
            touches_edge,
            sample: samples.next().map(|sample| sample.into_iter().map(|pos| frame.point(pos)).collect()),
        };
        let index_at = |pos: Pos| indexes.get(&label_at(frame.seams().fold(pos))?).copied();
        let mut rows = |area: Rect| {
            let row = |y: i32| {
                budget.spend(1 + area.width() as u64 / 4)?;
                Ok((area.min.x..=area.max.x).map(|x| index_at(Pos::new(x, y))).collect())
            };
            (area.min.y..=area.max.y).map(row).collect::<Result<_, Stop>>()
        };
        Ok(Regions {
            labels: area.map(&mut rows).transpose()?,
            region_of: self.points.as_ref().map(|_| points.into_iter().map(index_at).collect()),
            regions: measured.into_iter().map(region).collect(),
        })
    }

    /// The unrolled rectangle whose labels are wanted, if any are.
    fn labelled_area(&self, scene: &Scene) -> Result<Option<Rect>, Fault> {
        match (self.with_labels, self.area) {
            (false, None) => Ok(None),
            (false, Some(_)) => Err(Fault::field("/area", "area crops only the labels, so it needs with_labels")),
            (true, None) => Ok(Some(scene.bounds())),
            (true, Some(area)) => scene.frame().unrolled(area).map(Some).map_err(|fault| fault.at("/area")),
        }
    }
}

/// Adds up the pieces of the components that are `wanted`, or of all. Returns them in the order of an answer.
fn measure(
    scene: &Scene,
    components: &Components,
    wanted: Option<&HashSet<Label>>,
    budget: &mut Budget,
) -> Result<Vec<Measured>, Stop> {
    if wanted.is_none() {
        budget.fit_answer(components.fewest() * CELLS_A_REGION)?;
    }
    let mut found = HashMap::<Label, Measured>::default();
    let is_wanted = |label: Label| wanted.is_none_or(|wanted| wanted.contains(&label)).then_some(label);
    components.for_each_piece(budget, is_wanted, |label, piece, budget| {
        let none = Piece { positions: 0, ..piece };
        let region = found.entry(label).or_insert(Measured { label, whole: none, touches_edge: false });
        let Piece { positions, bounds, first } = region.whole;
        region.whole = Piece {
            positions: positions + piece.positions,
            bounds: bounds.hull(piece.bounds),
            first: first.min(piece.first),
        };
        region.touches_edge |= touches_edge(scene, piece);
        budget.fit_answer(found.len() as u64 * CELLS_A_REGION)?;
        budget.spend(2)
    })?;
    let mut measured: Vec<Measured> = found.into_values().collect();
    measured.sort_unstable_by_key(|region| region.whole.first);
    Ok(measured)
}

/// Whether the unit covers a cell at the edge of its floor anywhere in `piece`.
fn touches_edge(scene: &Scene, piece: Piece) -> bool {
    let (floor, seams) = (scene.view.map.floor_of(piece.first), scene.topology().seams());
    let Rect { min, max } = piece.bounds.grown(0, scene.passability().size - 1);
    (seams.width == 0 && (min.x == floor.min.x || max.x == floor.max.x))
        || (seams.height == 0 && (min.y == floor.min.y || max.y == floor.max.y))
}

/// Returns a sample of each of the `regions`, whose `indexes` are by label.
fn draw(
    Sampling { count, seed }: Sampling,
    components: &Components,
    regions: &[Measured],
    indexes: &HashMap<Label, u32>,
    budget: &mut Budget,
) -> Result<Vec<Vec<Pos>>, Stop> {
    let mut draws =
        regions.iter().map(|region| Draw::new(region.whole, count, seed, budget)).collect::<Result<Vec<_>, _>>()?;
    components.for_each_piece(
        budget,
        |label| indexes.get(&label),
        |index, piece, budget| {
            let draw = &mut draws[*index as usize];
            let (mut positions, mut next) = (components.positions_of(piece), draw.passed);
            draw.passed += piece.positions;
            while let Some(rank) = draw.ranks.pop_if(|rank| *rank < draw.passed) {
                budget.spend(1 + (rank - next) / 16)?;
                draw.sample.extend(positions.nth((rank - next) as usize));
                next = rank + 1;
            }
            Ok(())
        },
    )?;
    let shuffled = |mut draw: Draw| {
        draw.random.shuffle(&mut draw.sample);
        draw.sample
    };
    Ok(draws.into_iter().map(shuffled).collect())
}

/// The sample of one region, whose positions are counted piece by piece.
struct Draw {
    random: fastrand::Rng,
    /// The numbers of the positions that are still to be found, highest first.
    ranks: Vec<u64>,
    /// The positions of the pieces so far.
    passed: u64,
    sample: Vec<Pos>,
}

impl Draw {
    /// Chooses `count` different numbers by Floyd's algorithm. No other region bears on the choice.
    fn new(region: Piece, count: u64, seed: u64, budget: &mut Budget) -> Result<Self, Stop> {
        let mut random =
            fastrand::Rng::with_seed(fastrand::Rng::with_seed(seed).u64(..) ^ u64::from(region.first.key()));
        let mut chosen = HashSet::default();
        for highest in region.positions.saturating_sub(count)..region.positions {
            budget.spend(3)?;
            if !chosen.insert(random.u64(..=highest)) {
                chosen.insert(highest);
            }
        }
        let mut ranks: Vec<u64> = chosen.into_iter().collect();
        ranks.sort_unstable_by(|a, b| b.cmp(a));
        Ok(Self { random, ranks, passed: 0, sample: Vec::new() })
    }
}
