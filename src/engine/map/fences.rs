//! Thin walls between side-by-side cells.

use super::cells::{CHUNK_SHIFT, Cells, chunk_rect};
use super::links::Ends;
use crate::engine::fault::{Fault, FaultKind};
use crate::engine::geometry::{Frame, Point, Pos, Rect};
use crate::engine::topology::square::SquareGrid;
use crate::engine::topology::{Dir, Dirs};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fence {
    pub from: Point,
    pub to: Point,
    pub one_way: bool,
}

impl Fence {
    pub(super) fn ends(&self) -> Ends {
        Ends { from: self.from, to: self.to }
    }
}

/// A cell's marks have a bit for each straight step off it that is forbidden, numbered as [`Dir`] is.
/// The next lower bit says that the fence is two-way, rather than one of two one-way fences.
#[derive(Clone, Debug)]
pub(crate) struct Fences {
    pub marks: Cells,
    forbidden_steps: u64,
}

fn two_way_bit(dir: Dir) -> u16 {
    dir.bit() >> 1
}

fn locate(ends: Ends, frame: &Frame) -> Result<(Pos, Dir), Fault> {
    let (from, to) = ends.locate(frame)?;
    if (from.x - to.x).abs() + (from.y - to.y).abs() != 1 {
        let detail =
            format!("a fence stands between two side-by-side cells, which {} and {} are not", ends.from, ends.to);
        return Err(Fault::new(FaultKind::InvalidField, detail));
    }
    Ok((from, from.toward(to)))
}

impl Fences {
    pub fn none(frame: &Frame) -> Self {
        Self { marks: Cells::filled(frame.bounds(), 0), forbidden_steps: 0 }
    }

    pub fn is_empty(&self) -> bool {
        self.forbidden_steps == 0
    }

    pub fn add(&mut self, fence: &Fence, frame: &Frame) -> Result<(), Fault> {
        let (from, dir) = locate(fence.ends(), frame)?;
        if fence.one_way {
            self.mark(from, dir, self.marks.get(from) & two_way_bit(dir) | dir.bit());
        } else {
            for (pos, dir) in [(from, dir), (from.step(dir), dir.opposite())] {
                self.mark(pos, dir, dir.bit() | two_way_bit(dir));
            }
        }
        Ok(())
    }

    pub fn remove(&mut self, ends: Ends, frame: &Frame) -> Result<(), Fault> {
        let (from, dir) = locate(ends, frame)?;
        if self.marks.get(from) & two_way_bit(dir) != 0 {
            self.mark(from.step(dir), dir.opposite(), 0);
        }
        self.mark(from, dir, 0);
        Ok(())
    }

    fn mark(&mut self, pos: Pos, dir: Dir, bits: u16) {
        let old = self.marks.get(pos);
        self.forbidden_steps += u64::from(bits != 0);
        self.forbidden_steps -= u64::from(old & dir.bit() != 0);
        self.marks.set(pos, old & !(dir.bit() | two_way_bit(dir)) | bits);
    }

    pub fn list(&self, frame: &Frame) -> Vec<Fence> {
        let chunks = frame.bounds().blocks(CHUNK_SHIFT).positions().map(|at| chunk_rect(at).clip(frame.bounds()));
        let mut fences = Vec::new();
        for pos in chunks.filter(|cells| !self.marks.is_zero_near(*cells)).flat_map(Rect::positions) {
            for dir in Dirs(self.marks.get(pos) & Dirs::STRAIGHT.0) {
                let one_way = self.marks.get(pos) & two_way_bit(dir) == 0;
                if one_way || pos < pos.step(dir) {
                    fences.push(Fence { from: frame.point(pos), to: frame.point(pos.step(dir)), one_way });
                }
            }
        }
        fences
    }
}
