//! Where a path may end, how far off that is at the least, and whether it is walled in.

mod bound;
pub(super) mod closeness;
pub(super) mod heuristic;
pub(super) mod nearest;
pub(super) mod pocket;
mod position_set;
mod range;
pub(super) mod shared;
pub(super) mod sight;

use std::sync::{Arc, OnceLock};

pub(super) use bound::Bound;
pub(super) use position_set::PositionSet;
pub use range::GoalRange;
pub(super) use range::{Arrivals, ways_out};

use super::budget::{Budget, Stop};
use super::fault::{Fault, FaultKind, for_each};
use super::geometry::{Area, Frame, Parts, Point, Pos, Rect};
use super::topology::Radius;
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
    /// This is `None` if `hull` is the only rectangle and belongs to goal 0.
    more: Option<Box<Several>>,
}

#[derive(Clone, Debug)]
struct Several {
    rects: Vec<Rect>,
    /// The number of each rectangle's goal, in rising order. It is empty if each rectangle is a goal of its own.
    owners: Vec<u32>,
    boxes: OnceLock<Vec<Rect>>,
}

impl Rects {
    #[inline]
    pub fn one(rect: Rect) -> Self {
        Self { hull: rect, more: None }
    }

    /// No position at all, as one rectangle that is empty.
    pub fn none() -> Self {
        Self::one(Rect::EMPTY)
    }

    pub fn several(rects: Vec<Rect>) -> Option<Self> {
        Self::owned_by(rects, Vec::new())
    }

    fn owned_by(rects: Vec<Rect>, owners: Vec<u32>) -> Option<Self> {
        let hull = rects.iter().copied().reduce(Rect::hull)?;
        let is_one = rects.len() == 1 && owners.iter().all(|owner| *owner == 0);
        Some(Self { hull, more: (!is_one).then(|| Box::new(Several { rects, owners, boxes: OnceLock::new() })) })
    }

    #[inline]
    fn owners(&self) -> &[u32] {
        self.more.as_ref().map_or(&[], |more| &more.owners)
    }

    /// Collects what `parts` returns for each index below `count`: the number of a goal, and rectangles of that goal.
    #[inline]
    fn gather(count: usize, mut parts: impl FnMut(usize) -> Result<(usize, Parts), Stop>) -> Result<Self, Stop> {
        let (mut rects, mut owners) = (Vec::new(), Vec::new());
        for index in 0..count {
            let (owner, parts) = parts(index)?;
            if let (1, [only]) = (count, &parts[..]) {
                return Ok(Self::one(*only));
            }
            check_parts((rects.len() + parts.len()).saturating_sub(count))?;
            rects.extend_from_slice(&parts);
            if rects.len() != owner + 1 || !owners.is_empty() || parts.len() != 1 {
                owners.extend(owners.len() as u32..(rects.len() - parts.len()) as u32);
                owners.resize(rects.len(), owner as u32);
            }
        }
        Ok(Self::owned_by(rects, owners).unwrap_or_else(Self::none))
    }

    /// The cells of a query's goals, which must all lie on the map.
    #[inline]
    pub fn of_goals(goals: &Goals, frame: &Frame, budget: &mut Budget) -> Result<Self, Stop> {
        match goals {
            Goals::One(Area { x, y, width: 1, height: 1 }) if let Some(cell) = frame.find(Point::new(*x, *y)) => {
                Ok(Self::one(cell.into()))
            }
            Goals::One(area) => Self::gather(1, |_| Ok((0, frame.cells(*area).map_err(|fault| fault.at("/goal"))?))),
            Goals::Several(areas) => Self::of_areas(areas, frame, budget),
        }
    }

    /// The cells of the field `goals`, which must all lie on the map.
    pub fn of_areas(areas: &[Area], frame: &Frame, budget: &mut Budget) -> Result<Self, Stop> {
        if areas.is_empty() {
            return Err(Fault::field("/goals", "goals is empty; give at least one").into());
        }
        // This also pays for the few passes over the list that any query makes.
        budget.spend(areas.len() as u64)?;
        let cells = |index: usize| frame.cells(areas[index]).map_err(|fault| fault.at(format!("/goals/{index}")));
        Self::gather(areas.len(), |index| Ok((index, cells(index)?)))
    }

    /// The cells of the areas in the field of this `name`, which are clipped to the map. `None` if there are none.
    pub fn clipped(name: &str, areas: &[Area], frame: &Frame, budget: &mut Budget) -> Result<Option<Self>, Stop> {
        budget.spend(areas.len() as u64 / 2)?;
        let mut cells = Vec::new();
        for_each(name, areas, |area| frame.clip(*area).map(|parts| cells.extend(parts)))?;
        Ok(Self::several(cells))
    }

    /// The number of the goal that the rectangle at `index` belongs to.
    #[inline]
    pub fn owner(&self, index: usize) -> usize {
        self.owners().get(index).map_or(index, |owner| *owner as usize)
    }

    /// The rectangles of the goal with this number.
    pub fn parts(&self, goal: usize) -> &[Rect] {
        let first_of = |goal: usize| match self.owners().is_empty() {
            true => goal,
            false => self.owners().partition_point(|owner| (*owner as usize) < goal),
        };
        &self.all()[first_of(goal)..first_of(goal + 1)]
    }

    /// Makes one goal of each of `goals`.
    pub fn joined(goals: &[Self]) -> Result<Self, Stop> {
        Self::gather(goals.len(), |index| Ok((index, goals[index].all().into())))
    }

    /// The goal with this number alone.
    pub fn only(&self, goal: usize) -> Self {
        match self.parts(goal) {
            [only] => Self::one(*only),
            parts => Self::owned_by(parts.to_vec(), vec![0; parts.len()]).expect("a goal has a part"),
        }
    }

    #[inline]
    pub fn all(&self) -> &[Rect] {
        self.more.as_ref().map_or(std::slice::from_ref(&self.hull), |more| &more.rects)
    }

    /// Looks through them one by one. A [`PositionSet`] is quicker if they are many.
    #[inline]
    pub fn contains(&self, pos: Pos) -> bool {
        self.hull.contains(pos) && self.all().iter().any(|rect| rect.contains(pos))
    }

    /// A few boxes that cover all the rectangles. They are worked out the first time.
    pub fn boxes(&self, budget: &mut Budget) -> Result<&[Rect], Stop> {
        let Some(more) = self.more.as_ref().filter(|more| more.rects.len() > FEW) else { return Ok(self.all()) };
        if more.boxes.get().is_none() {
            budget.spend(more.rects.len() as u64 / 2)?;
        }
        let boxes = || bounding_boxes(more.rects.iter().map(|rect| (*rect, 0.0)).collect());
        Ok(more.boxes.get_or_init(|| boxes().into_iter().map(|(rect, _)| rect).collect()))
    }

    /// The positions in all the rectangles, counting twice those that are in two.
    pub fn positions(&self) -> u64 {
        self.all().iter().map(|rect| rect.cells()).sum()
    }

    /// The positions at which the unit covers one of these cells.
    pub fn covering(&self, scene: &Scene) -> Self {
        let covering = |cells: &Rect| scene.passability().covering(*cells);
        let several = |more: &Several| Several {
            rects: more.rects.iter().map(covering).collect(),
            owners: more.owners.clone(),
            boxes: OnceLock::new(),
        };
        Self { hull: covering(&self.hull), more: self.more.as_deref().map(several).map(Box::new) }
    }

    /// The positions at which the unit covers a cell within `radius` of one of these, and on the same floor. A goal
    /// that lies between floors is left with no rectangle.
    pub fn within(&self, radius: Radius, scene: &Scene, budget: &mut Budget) -> Result<Self, Stop> {
        let (topology, map) = (scene.topology(), &scene.view.map);
        Self::gather(self.all().len(), |index| {
            let mut near = Parts::new();
            budget.spend(map.floors.as_ref().map_or(0, |floors| floors.rects.len() as u64 / 16))?;
            for (floor, cells) in map.by_floor(self.all()[index]) {
                budget.spend(topology.radius_work(cells, radius, floor))?;
                let parts = topology.within_radius(cells, radius, floor).into_iter();
                near.extend(parts.map(|cells| scene.passability().covering(cells).clip(floor)));
            }
            Ok((self.owner(index), near))
        })
    }

    /// The positions of these that are in none of `holes`. A goal may be left with no rectangle.
    pub fn without(&self, holes: &[Rect], budget: &mut Budget) -> Result<Self, Stop> {
        let (mut rects, mut owners, mut pieces, mut rest) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (index, rect) in self.all().iter().enumerate().filter(|(_, rect)| !rect.is_empty()) {
            budget.spend(1 + holes.len() as u64 / 16)?;
            pieces.push(*rect);
            for hole in holes.iter().filter(|hole| hole.overlaps(*rect)) {
                budget.spend(1 + pieces.len() as u64 / 8)?;
                rest.extend(pieces.drain(..).flat_map(|piece: Rect| piece.around(*hole)));
                std::mem::swap(&mut pieces, &mut rest);
                check_parts(rects.len() + pieces.len())?;
            }
            rects.append(&mut pieces);
            owners.resize(rects.len(), self.owner(index) as u32);
        }
        Ok(Self::owned_by(rects, owners).unwrap_or_else(Self::none))
    }

    /// Returns false if the component labels prove that no path leads from `start` to any of the positions.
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

fn check_parts(count: usize) -> Result<(), Fault> {
    let detail =
        || format!("the goals and their range make over {MAX_PARTS} strips of cells; no flag raises that limit");
    if count > MAX_PARTS { Err(Fault::new(FaultKind::TooLarge, detail())) } else { Ok(()) }
}
