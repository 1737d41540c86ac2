//! The positions at which a path may end.

use crate::engine::budget::{Budget, Stop};
use crate::engine::fault::Fault;
use crate::engine::geometry::{Dir, Frame, Pos, Rect};
use crate::engine::map::{MAX_SIDE, for_each};
use crate::engine::query::Goals;
use crate::engine::view::bitmap::span_mask;
use crate::engine::view::ground::{Ground, Plane};

/// Up to this many rectangles are looked through one by one.
const FEW: usize = 8;

/// One or more rectangles, held without an allocation if there is one.
#[derive(Clone, Debug)]
pub(crate) struct Rects {
    pub hull: Rect,
    several: Vec<Rect>,
}

impl Rects {
    pub fn one(rect: Rect) -> Self {
        Self { hull: rect, several: Vec::new() }
    }

    pub fn several(rects: Vec<Rect>) -> Option<Self> {
        let hull = rects.iter().copied().reduce(Rect::hull)?;
        Some(Self { hull, several: if rects.len() > 1 { rects } else { Vec::new() } })
    }

    /// The cells of a query's goals, which must all lie on the map.
    pub fn of_goals(goals: &Goals, frame: &Frame) -> Result<Self, Fault> {
        match goals {
            Goals::One(area) => frame.rect(*area).map(Self::one).map_err(|fault| fault.at("/goal")),
            Goals::Several(areas) => {
                let mut rects = Vec::with_capacity(areas.len());
                for_each("goals", areas, |area| frame.rect(*area).map(|rect| rects.push(rect)))?;
                Self::several(rects).ok_or_else(|| Fault::field("/goals", "goals is empty; give at least one"))
            }
        }
    }

    #[inline]
    pub fn all(&self) -> &[Rect] {
        if self.several.is_empty() { std::slice::from_ref(&self.hull) } else { &self.several }
    }

    /// `change` must turn the hull into the hull.
    pub fn map(&self, change: impl Fn(Rect) -> Rect) -> Self {
        Self { hull: change(self.hull), several: self.several.iter().copied().map(change).collect() }
    }

    /// The positions that count as arriving at these cells: those in them, or with a `range`,
    /// those where the unit covers a cell that near.
    pub fn arrivals(&self, ground: &Ground, range: Option<u32>) -> Self {
        match range.map(cells_of_range) {
            Some(range) => self.map(|cells| ground.covering(cells.grown(range, range))),
            None => self.clone(),
        }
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
                budget.spend(1 + rect.width() as u64 / 512)?;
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
#[derive(Debug)]
pub(crate) struct Goal {
    pub rects: Rects,
    /// With more than a few rectangles: the positions that are in none.
    outside: Option<Box<Plane>>,
}

impl Goal {
    pub fn new(rects: Rects, map: Rect, budget: &mut Budget) -> Result<Self, Stop> {
        if rects.all().len() <= FEW {
            return Ok(Self { rects, outside: None });
        }
        let mut outside = Plane::filled(map, true);
        for rect in rects.all() {
            budget.spend(Plane::work(*rect))?;
            outside.clear(*rect);
        }
        Ok(Self { rects, outside: Some(Box::new(outside)) })
    }

    #[inline(always)]
    pub fn contains(&self, pos: Pos) -> bool {
        self.rects.hull.contains(pos)
            && match &self.outside {
                Some(outside) => !outside.rows.get(pos),
                None => self.rects.all().iter().any(|rect| rect.contains(pos)),
            }
    }

    /// The steps to the first position of the goal among the `reach` that follow `pos` in a
    /// straight direction.
    #[inline(always)]
    pub fn met(&self, pos: Pos, dir: Dir, reach: i32) -> Option<i32> {
        let Rect { min, max } = self.rects.hull;
        let in_line = if dir.dy() == 0 { min.y <= pos.y && pos.y <= max.y } else { min.x <= pos.x && pos.x <= max.x };
        if in_line { self.met_in_line(pos, dir, reach) } else { None }
    }

    #[inline(never)]
    fn met_in_line(&self, pos: Pos, dir: Dir, reach: i32) -> Option<i32> {
        if reach < 1 {
            return None;
        }
        if let Some(outside) = &self.outside {
            return Some(outside.run(pos, dir, reach) + 1).filter(|steps| *steps <= reach);
        }
        let run = Rect::from(pos.step(dir)).hull(pos.run(dir, reach).into());
        let met = self.rects.all().iter().map(|rect| rect.clip(run)).filter(|part| !part.is_empty());
        met.map(|part| pos.steps_to(part.nearest(pos))).min()
    }
}
