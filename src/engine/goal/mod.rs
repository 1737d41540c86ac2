//! Where a path may end, how far off that is at the least, and whether it is walled in.

pub(super) mod heuristic;
pub(super) mod nearest;
pub(super) mod pocket;
pub(super) mod shared;
pub(super) mod sight;

use std::sync::{Arc, OnceLock};

use super::budget::{Budget, Stop};
use super::fault::{Fault, FaultKind};
use super::geometry::{Area, Frame, Parts, Pos, Rect};
use super::map::MAX_SIDE;
use super::view::bit_grid::BitGrid;
use super::view::bitmap::span_mask;
use super::view::scene::Scene;
use super::view::teleports::bounding_boxes;

/// The field `goal`, or the field `goals`, which the queries of a batch may share.
#[derive(Clone, Debug, PartialEq)]
pub enum Goals {
    One(Area),
    Several(Arc<[Area]>),
}

impl Goals {
    pub fn areas(&self) -> &[Area] {
        match self {
            Self::One(area) => std::slice::from_ref(area),
            Self::Several(areas) => areas,
        }
    }
}

/// Up to this many rectangles are looked through one by one.
const FEW: usize = 8;
/// Goals are not cut into more rectangles than this.
const MAX_PARTS: usize = 1 << 22;

/// One or more rectangles, held without an allocation if there is one. Each is a goal or a part of one: a seam cuts
/// an area in parts, and a range may need a rectangle for each of its rows.
#[derive(Clone, Debug)]
pub(crate) struct Rects {
    pub hull: Rect,
    several: Vec<Rect>,
    /// Rising: for each rectangle, the number of its goal. It is empty if each is a goal of its own.
    owners: Vec<u32>,
    boxes: OnceLock<Vec<Rect>>,
}

impl Rects {
    pub fn one(rect: Rect) -> Self {
        Self { hull: rect, several: Vec::new(), owners: Vec::new(), boxes: OnceLock::new() }
    }

    pub fn several(rects: Vec<Rect>) -> Option<Self> {
        let hull = rects.iter().copied().reduce(Rect::hull)?;
        Some(Self { hull, several: if rects.len() > 1 { rects } else { Vec::new() }, ..Self::one(hull) })
    }

    /// Takes the `parts` of each of so many rectangles, with the number of their goal. Each must have a part.
    #[inline]
    fn gather(count: usize, mut parts: impl FnMut(usize) -> Result<(usize, Parts), Stop>) -> Result<Self, Stop> {
        let (mut rects, mut owners) = (Vec::new(), Vec::new());
        for index in 0..count {
            let (owner, parts) = parts(index)?;
            if let (1, [only]) = (count, &parts[..]) {
                return Ok(Self::one(*only));
            }
            if rects.len() + parts.len() > MAX_PARTS.max(count) {
                let detail = format!(
                    "the goals and their range make over {MAX_PARTS} strips of cells; no flag raises that limit"
                );
                return Err(Fault::new(FaultKind::TooLarge, detail).into());
            }
            rects.extend_from_slice(&parts);
            if rects.len() != owner + 1 {
                owners.extend(owners.len() as u32..(rects.len() - parts.len()) as u32);
                owners.resize(rects.len(), owner as u32);
            }
        }
        let rects = Self::several(rects).ok_or_else(|| Fault::field("/goals", "goals is empty; give at least one"))?;
        Ok(Self { owners, ..rects })
    }

    /// The cells of a query's goals, which must all lie on the map.
    pub fn of_goals(goals: &Goals, frame: &Frame, budget: &mut Budget) -> Result<Self, Stop> {
        match goals {
            Goals::One(area) => Self::gather(1, |_| Ok((0, frame.cells(*area).map_err(|fault| fault.at("/goal"))?))),
            Goals::Several(areas) => Self::of_areas(areas, frame, budget),
        }
    }

    /// The same for the field `goals`.
    pub fn of_areas(areas: &[Area], frame: &Frame, budget: &mut Budget) -> Result<Self, Stop> {
        // This also pays for the few passes over the list that any query makes.
        budget.spend(areas.len() as u64)?;
        let cells = |index: usize| frame.cells(areas[index]).map_err(|fault| fault.at(format!("/goals/{index}")));
        Self::gather(areas.len(), |index| Ok((index, cells(index)?)))
    }

    /// The number of the goal that the rectangle at `index` belongs to.
    #[inline]
    pub fn owner(&self, index: usize) -> usize {
        self.owners.get(index).map_or(index, |owner| *owner as usize)
    }

    pub fn goal_count(&self) -> usize {
        self.owner(self.all().len() - 1) + 1
    }

    /// The rectangles of the goal with this number.
    pub fn parts(&self, goal: usize) -> &[Rect] {
        let first_of = |goal: usize| match self.owners.is_empty() {
            true => goal,
            false => self.owners.partition_point(|owner| (*owner as usize) < goal),
        };
        &self.all()[first_of(goal)..first_of(goal + 1)]
    }

    /// The goal with this number alone.
    pub fn only(&self, goal: usize) -> Self {
        match self.parts(goal) {
            [only] => Self::one(*only),
            parts => Self { owners: vec![0; parts.len()], ..Self::several(parts.to_vec()).expect("a goal has a part") },
        }
    }

    #[inline]
    pub fn all(&self) -> &[Rect] {
        if self.several.is_empty() { std::slice::from_ref(&self.hull) } else { &self.several }
    }

    /// Looks through them one by one. A [`Goal`] is quicker if they are many.
    #[inline]
    pub fn contains(&self, pos: Pos) -> bool {
        self.hull.contains(pos) && self.all().iter().any(|rect| rect.contains(pos))
    }

    /// A few boxes that cover all the rectangles. They are worked out the first time.
    pub fn boxes(&self, budget: &mut Budget) -> Result<&[Rect], Stop> {
        if self.several.len() <= FEW {
            return Ok(self.all());
        }
        if self.boxes.get().is_none() {
            budget.spend(self.several.len() as u64 / 2)?;
        }
        let boxes = || bounding_boxes(self.several.iter().map(|rect| (*rect, 0.0)).collect());
        Ok(self.boxes.get_or_init(|| boxes().into_iter().map(|(rect, _)| rect).collect()))
    }

    /// The positions in all the rectangles, counting twice those that are in two.
    pub fn positions(&self) -> u64 {
        self.all().iter().map(|rect| rect.cells()).sum()
    }

    /// The positions at which the unit covers one of these cells.
    pub fn covering(&self, scene: &Scene) -> Self {
        let covering = |cells: &Rect| scene.passability().covering(*cells);
        Self {
            several: self.several.iter().map(covering).collect(),
            owners: self.owners.clone(),
            ..Self::one(covering(&self.hull))
        }
    }

    /// The positions that count as arriving at these cells: those in them, or with a `range`,
    /// those where the unit covers a cell that near.
    pub fn arrivals(&self, scene: &Scene, range: Option<u32>, budget: &mut Budget) -> Result<Self, Stop> {
        let Some(range) = range.map(cells_of_range) else { return Ok(self.clone()) };
        let (topology, map) = (scene.topology(), scene.bounds());
        Self::gather(self.all().len(), |index| {
            budget.spend(topology.within_work(self.all()[index], range, map))?;
            let mut near = topology.within(self.all()[index], range, map);
            near.iter_mut().for_each(|cells| *cells = scene.passability().covering(*cells));
            Ok((self.owner(index), near))
        })
    }

    /// Whether the labels leave a path from `start` to one of the positions possible.
    pub fn may_be_reached(&self, scene: &Scene, start: Pos, budget: &mut Budget) -> Result<bool, Stop> {
        let components = scene.components(budget)?;
        let labels = scene.labels_from(start, components, budget)?;
        budget.spend(1)?;
        Ok(self.contains(start) || self.any(budget, |y, column| components.word(y, column, &labels))?)
    }

    /// Whether any of the positions has its bit in `word(y, column)`.
    #[inline]
    pub fn any(&self, budget: &mut Budget, word: impl Fn(i32, i32) -> u64) -> Result<bool, Stop> {
        for rect in self.all() {
            let columns = rect.min.x >> 6..=rect.max.x >> 6;
            for y in rect.min.y..=rect.max.y {
                if columns.clone().any(|column| word(y, column) & span_mask(column, rect.min.x, rect.max.x) != 0) {
                    return Ok(true);
                }
                budget.spend(1 + rect.width() as u64 / 128)?;
            }
        }
        Ok(false)
    }
}

/// A range beyond the largest map's side is as good as that side.
pub(crate) fn cells_of_range(range: u32) -> i32 {
    u64::from(range).min(MAX_SIDE) as i32
}

/// Rectangles of positions, quick to test however many they are.
#[derive(Clone, Debug)]
pub(crate) struct Goal {
    pub rects: Rects,
    /// With more than a few rectangles: the positions that are in none.
    pub outside: Option<Box<BitGrid>>,
    /// [`Rects::positions`].
    pub positions: u64,
    /// If many queries use them: the rectangles by their top rows, and the height of the tallest.
    by_row: Option<(Vec<Rect>, i32)>,
}

impl Goal {
    pub fn new(rects: Rects, map: Rect, budget: &mut Budget) -> Result<Self, Stop> {
        let positions = rects.positions();
        if rects.all().len() <= FEW {
            return Ok(Self { rects, outside: None, positions, by_row: None });
        }
        budget.spend(BitGrid::copy_work(map, rects.all().len()))?;
        let mut outside = BitGrid::filled(map, true);
        for rect in rects.all() {
            budget.spend(BitGrid::work(*rect))?;
            outside.clear(*rect);
        }
        Ok(Self { rects, outside: Some(Box::new(outside)), positions, by_row: None })
    }

    /// A copy that is quicker to find the nearest rectangle in.
    fn sorted(&self) -> Self {
        let mut rects = self.rects.all().to_vec();
        rects.sort_unstable_by_key(|rect| rect.min.y);
        let tallest = rects.iter().map(|rect| rect.height()).fold(0, i32::max);
        Self { by_row: Some((rects, tallest)), ..self.clone() }
    }

    /// The position that would be cheapest to reach from `start` over open ground, with that cost.
    pub fn nearest_end(&self, scene: &Scene, start: Pos) -> (u64, Pos) {
        let (costs, topology) = (scene.scale().cheapest, scene.topology());
        let end = |rect: &Rect| (topology.distance(costs, start, *rect), topology.nearest(start, *rect));
        let Some((rects, tallest)) = self.by_row.as_ref().filter(|_| topology.seams().height == 0) else {
            return self.rects.all().iter().map(end).min().unwrap_or((0, start));
        };
        // Outward from the start's row, until the rows alone cost too much.
        let (above, below) = rects.split_at(rects.partition_point(|rect| rect.min.y < start.y));
        let (mut above, mut below, mut best) = (above.iter().rev(), below.iter(), (u64::MAX, start));
        loop {
            let is_near = |rows: i32| rows.max(0) as u64 * costs.straight <= best.0;
            let up = above.next().filter(|rect| is_near(start.y - (rect.min.y + tallest - 1)));
            let down = below.next().filter(|rect| is_near(rect.min.y - start.y));
            let Some(nearer) = up.into_iter().chain(down).map(end).min() else { return best };
            best = best.min(nearer);
        }
    }

    #[inline(always)]
    pub fn contains(&self, pos: Pos) -> bool {
        match &self.outside {
            Some(outside) => self.rects.hull.contains(pos) && !outside.rows.get(pos),
            None => self.rects.contains(pos),
        }
    }
}
