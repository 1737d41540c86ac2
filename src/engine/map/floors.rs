//! The storeys of a building, laid side by side on one map. Only links join them.

use super::cells::Cells;
use crate::engine::fault::{Fault, FaultKind, for_each};
use crate::engine::geometry::{Area, Frame, Pos, Rect};
use crate::engine::memory::MemoryCharge;

pub const MAX_FLOORS: usize = 256;

#[derive(Debug)]
pub(crate) struct Floors {
    pub rects: Vec<Rect>,
    /// For each cell, the number of its floor counted from 1, or 0 if it is on none.
    pub numbers: Cells,
    _charge: MemoryCharge,
}

impl Floors {
    /// Returns `None` if there are no `areas`.
    pub(super) fn new(areas: &[Area], frame: &Frame) -> Result<Option<Self>, Fault> {
        if areas.is_empty() {
            return Ok(None);
        }
        if frame.shape.wrap.is_some() {
            return Err(Fault::field("/floors", "a map that wraps cannot have floors, as its seams would join them"));
        }
        if areas.len() > MAX_FLOORS {
            let detail = format!("a map has at most {MAX_FLOORS} floors, not {}; no flag raises that", areas.len());
            return Err(Fault::new(FaultKind::TooLarge, detail).at("/floors"));
        }
        let mut rects = Vec::<Rect>::with_capacity(areas.len());
        for_each("floors", areas, |area| {
            let rect = frame.unrolled(*area)?;
            if let Some(other) = rects.iter().position(|other| other.grown(1, 1).overlaps(rect)) {
                let detail = format!("the floors {} and {area} need at least one cell between them", areas[other]);
                return Err(Fault::new(FaultKind::InvalidField, detail));
            }
            rects.push(rect);
            Ok(())
        })?;
        // Only `fill` needs the counts of the cells that have each number.
        let (mut numbers, mut counts) = (Cells::filled(frame.bounds(), 0), [0; MAX_FLOORS + 1]);
        counts[0] = frame.bounds().cells();
        rects.iter().zip(1..).for_each(|(rect, number)| numbers.fill(*rect, number, &mut counts));
        Ok(Some(Self { _charge: MemoryCharge::shared(size_of::<Self>() + size_of_val(&*rects)), rects, numbers }))
    }

    /// The floor of a cell of the map, or an empty rectangle if it is on none.
    #[inline]
    pub fn containing(&self, cell: Pos) -> Rect {
        self.numbers.get(cell).checked_sub(1).map_or(Rect::EMPTY, |index| self.rects[usize::from(index)])
    }

    /// One word for each row of the chunk at `at`, with a bit for each cell that is on a floor.
    pub fn bits(&self, at: Pos) -> [u64; 64] {
        self.numbers.chunk(at).bits(&std::array::from_fn::<_, { MAX_FLOORS + 1 }, _>(|number| number > 0))
    }
}
