//! Thin walls between side-by-side cells.

use super::cells::{CHUNK_SHIFT, Cells, chunk_rect};
use super::links::Ends;
use crate::engine::fault::{Fault, FaultKind};
use crate::engine::geometry::{Frame, Point, Pos, Rect};
use crate::engine::topology::{Diagonal, Dir, Dirs, Topology};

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

/// A cell's marks have a bit for each step across one of its sides that is forbidden, numbered as [`Dir`] is.
/// Another bit says that the fence is two-way, rather than one of two one-way fences.
#[derive(Clone, Debug)]
pub(crate) struct Fences {
    pub marks: Cells,
    forbidden_steps: u64,
    topology: Topology,
}

impl Fences {
    pub fn none(frame: &Frame) -> Self {
        let topology = Topology::new(frame, Diagonal::Never);
        Self { marks: Cells::filled(frame.bounds(), 0), forbidden_steps: 0, topology }
    }

    /// On squares it is the next lower bit, so that the marks fit a byte. Hexagons have theirs above all directions.
    fn two_way_bit(&self, dir: Dir) -> u16 {
        match self.topology.sides() {
            Dirs::STRAIGHT => dir.bit() >> 1,
            sides => 1 << (9 + (sides.0 & (dir.bit() - 1)).count_ones()),
        }
    }

    fn locate(&self, ends: Ends, frame: &Frame) -> Result<(Pos, Dir), Fault> {
        let (from, to) = ends.locate(frame)?;
        let dir = self.topology.sides().find(|dir| self.topology.step(from, *dir) == to).ok_or_else(|| {
            let detail =
                format!("a fence stands between two side-by-side cells, which {} and {} are not", ends.from, ends.to);
            Fault::new(FaultKind::InvalidField, detail)
        })?;
        Ok((from, dir))
    }

    pub fn is_empty(&self) -> bool {
        self.forbidden_steps == 0
    }

    pub fn add(&mut self, fence: &Fence, frame: &Frame) -> Result<(), Fault> {
        let (from, dir) = self.locate(fence.ends(), frame)?;
        if fence.one_way {
            self.mark(from, dir, self.marks.get(from) & self.two_way_bit(dir) | dir.bit());
        } else {
            for (pos, dir) in [(from, dir), (self.topology.step(from, dir), dir.opposite())] {
                self.mark(pos, dir, dir.bit() | self.two_way_bit(dir));
            }
        }
        Ok(())
    }

    pub fn remove(&mut self, ends: Ends, frame: &Frame) -> Result<(), Fault> {
        let (from, dir) = self.locate(ends, frame)?;
        if self.marks.get(from) & self.two_way_bit(dir) != 0 {
            self.mark(self.topology.step(from, dir), dir.opposite(), 0);
        }
        self.mark(from, dir, 0);
        Ok(())
    }

    fn mark(&mut self, pos: Pos, dir: Dir, bits: u16) {
        let old = self.marks.get(pos);
        self.forbidden_steps += u64::from(bits != 0);
        self.forbidden_steps -= u64::from(old & dir.bit() != 0);
        self.marks.set(pos, old & !(dir.bit() | self.two_way_bit(dir)) | bits);
    }

    pub fn list(&self, frame: &Frame) -> Vec<Fence> {
        let chunks = frame.bounds().blocks(CHUNK_SHIFT).positions().map(|at| chunk_rect(at).clip(frame.bounds()));
        let mut fences = Vec::new();
        for pos in chunks.filter(|cells| !self.marks.is_zero_near(*cells)).flat_map(Rect::positions) {
            for dir in Dirs(self.marks.get(pos) & self.topology.sides().0) {
                let one_way = self.marks.get(pos) & self.two_way_bit(dir) == 0;
                let next = self.topology.step(pos, dir);
                if one_way || pos < next {
                    fences.push(Fence { from: frame.point(pos), to: frame.point(next), one_way });
                }
            }
        }
        fences
    }
}
