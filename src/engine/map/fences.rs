//! Thin walls between side-by-side cells. One with a terrain is a wall only for units that have that terrain blocked.

use std::collections::HashMap;
use std::sync::Arc;

use super::cells::{CHUNK_SHIFT, Cells, chunk_rect};
use super::links::Ends;
use super::terrain::Terrain;
use crate::engine::fault::{Fault, FaultKind};
use crate::engine::geometry::{Frame, Point, Pos, Rect};
use crate::engine::topology::{Diagonal, Dir, Dirs, Topology};

/// The different terrains that a map's fences may have at one time.
const MAX_FENCE_TERRAINS: usize = 4096;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Fence {
    pub from: Point,
    pub to: Point,
    pub one_way: bool,
    pub terrain: Option<Terrain>,
}

impl Fence {
    pub fn ends(&self) -> Ends {
        Ends { from: self.from, to: self.to }
    }
}

/// A fence's *kind* is 0 if it has no terrain, and otherwise a number that stands for its terrain.
#[derive(Clone, Debug)]
pub(crate) struct Fences {
    /// A cell's marks have a bit for each step across one of its sides that meets a fence, numbered as [`Dir`] is.
    /// Another bit says that the fence is two-way, rather than one of two one-way fences.
    pub marks: Cells,
    /// For each side that a cell has, the kind of the fence there. It is empty until a fence has had a terrain.
    pub kinds_by_side: Vec<Cells>,
    /// By kind, the steps that meet such a fence.
    counts: Vec<u64>,
    terrains: Arc<FenceTerrains>,
    topology: Topology,
}

#[derive(Clone, Debug, Default)]
struct FenceTerrains {
    /// By kind, from kind 1.
    list: Vec<Terrain>,
    kinds: HashMap<Terrain, u16>,
}

impl Fences {
    pub fn none(frame: &Frame) -> Self {
        let (marks, topology) = (Cells::filled(frame.bounds(), 0), Topology::new(frame, Diagonal::Never));
        Self { marks, kinds_by_side: Vec::new(), counts: vec![0], terrains: Arc::default(), topology }
    }

    /// The mark that says the fence on the side `dir` is two-way. On squares it is the bit below that of `dir`, so that
    /// the marks fit a byte. On hexagons it lies above the bits of all directions.
    fn two_way_bit(&self, dir: Dir) -> u16 {
        match self.topology.sides() {
            Dirs::STRAIGHT => dir.bit() >> 1,
            sides => 1 << (9 + sides.place_of(dir)),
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
        self.counts.iter().all(|count| *count == 0)
    }

    /// Whether any fence is of this `kind`.
    pub fn has_kind(&self, kind: usize) -> bool {
        self.counts[kind] > 0
    }

    /// By kind, its terrain. It is `None` for kind 0, and for a kind that no fence has any longer.
    pub fn terrains(&self) -> impl Iterator<Item = Option<&Terrain>> {
        let listed = self.terrains.list.iter().zip(&self.counts[1..]);
        [None].into_iter().chain(listed.map(|(terrain, count)| (*count > 0).then_some(terrain)))
    }

    #[inline]
    fn kind(&self, pos: Pos, dir: Dir) -> u16 {
        self.kinds_by_side.get(self.topology.sides().place_of(dir)).map_or(0, |kinds| kinds.get(pos))
    }

    /// The sides of a cell that have a fence, but for those of a kind that is `open`.
    #[inline]
    pub fn shut_sides(&self, pos: Pos, open: &[bool]) -> Dirs {
        let fenced = Dirs(self.marks.get(pos) & self.topology.sides().0);
        if self.kinds_by_side.is_empty() {
            fenced
        } else {
            fenced.retain(|dir| !open[usize::from(self.kind(pos, dir))])
        }
    }

    /// The chunks in which fences may differ from those of `other`, another version of the map.
    pub fn changed_chunks(&self, other: &Self) -> Vec<Pos> {
        let mut chunks: Vec<Pos> = self.marks.changed_chunks(&other.marks).collect();
        if self.kinds_by_side.is_empty() && other.kinds_by_side.is_empty() {
            return chunks;
        }
        let none = Cells::filled(self.marks.bounds, 0);
        for side in 0..self.topology.sides().count() {
            let [ours, theirs] = [self, other].map(|fences| fences.kinds_by_side.get(side).unwrap_or(&none));
            chunks.extend(ours.changed_chunks(theirs));
        }
        chunks.sort_unstable();
        chunks.dedup();
        chunks
    }

    /// Refuses a fence where one with another terrain stands already.
    pub fn add(&mut self, fence: &Fence, frame: &Frame) -> Result<(), Fault> {
        let (from, dir) = self.locate(fence.ends(), frame)?;
        let kind = fence.terrain.as_ref().map_or(Ok(0), |terrain| self.kind_for(terrain))?;
        let back = (!fence.one_way).then(|| (self.topology.step(from, dir), dir.opposite()));
        for (pos, dir) in [(from, dir)].into_iter().chain(back) {
            let (marks, two_way) = (self.marks.get(pos), self.two_way_bit(dir));
            if Dirs(marks).has(dir) && self.kind(pos, dir) != kind {
                let detail = format!(
                    "two fences between {} and {} differ in terrain; keep one, or make both one_way in opposite \
                     directions",
                    fence.from, fence.to
                );
                return Err(Fault::new(FaultKind::InvalidField, detail));
            }
            self.mark(pos, dir, dir.bit() | if fence.one_way { marks & two_way } else { two_way }, kind);
        }
        Ok(())
    }

    /// Returns the kind of the fences that have `terrain`. A new terrain takes a kind that no fence has, if it must.
    fn kind_for(&mut self, terrain: &Terrain) -> Result<u16, Fault> {
        if let Some(kind) = self.terrains.kinds.get(terrain) {
            return Ok(*kind);
        }
        self.kinds_by_side.resize(self.topology.sides().count(), Cells::filled(self.marks.bounds, 0));
        let FenceTerrains { list, kinds } = Arc::make_mut(&mut self.terrains);
        let kind = if list.len() < MAX_FENCE_TERRAINS {
            list.push(terrain.clone());
            self.counts.push(0);
            list.len()
        } else {
            let kind = (1..self.counts.len()).find(|kind| self.counts[*kind] == 0).ok_or_else(|| {
                let detail = format!("a map's fences have at most {MAX_FENCE_TERRAINS} terrains; no flag raises that");
                Fault::new(FaultKind::TooLarge, detail)
            })?;
            kinds.remove(&std::mem::replace(&mut list[kind - 1], terrain.clone()));
            kind
        };
        kinds.insert(terrain.clone(), kind as u16);
        Ok(kind as u16)
    }

    pub fn remove(&mut self, ends: Ends, frame: &Frame) -> Result<(), Fault> {
        let (from, dir) = self.locate(ends, frame)?;
        if self.marks.get(from) & self.two_way_bit(dir) != 0 {
            self.mark(self.topology.step(from, dir), dir.opposite(), 0, 0);
        }
        self.mark(from, dir, 0, 0);
        Ok(())
    }

    /// Removes all that stands where `fence` would.
    pub fn make_room_for(&mut self, fence: &Fence, frame: &Frame) -> Result<(), Fault> {
        self.remove(fence.ends(), frame)?;
        if fence.one_way { Ok(()) } else { self.remove(Ends { from: fence.to, to: fence.from }, frame) }
    }

    fn mark(&mut self, pos: Pos, dir: Dir, bits: u16, kind: u16) {
        let (old, old_kind) = (self.marks.get(pos), self.kind(pos, dir));
        self.counts[usize::from(kind)] += u64::from(bits != 0);
        self.counts[usize::from(old_kind)] -= u64::from(old & dir.bit() != 0);
        self.marks.set(pos, old & !(dir.bit() | self.two_way_bit(dir)) | bits);
        if let Some(kinds) = self.kinds_by_side.get_mut(self.topology.sides().place_of(dir)) {
            kinds.set(pos, kind);
        }
    }

    pub fn list(&self, frame: &Frame) -> Vec<Fence> {
        let chunks = frame.bounds().blocks(CHUNK_SHIFT).positions().map(|at| chunk_rect(at).clip(frame.bounds()));
        let mut fences = Vec::new();
        for pos in chunks.filter(|cells| !self.marks.is_zero_near(*cells)).flat_map(Rect::positions) {
            for dir in Dirs(self.marks.get(pos) & self.topology.sides().0) {
                let one_way = self.marks.get(pos) & self.two_way_bit(dir) == 0;
                let next = self.topology.step(pos, dir);
                if one_way || pos < next {
                    let index = usize::from(self.kind(pos, dir)).checked_sub(1);
                    let terrain = index.map(|index| self.terrains.list[index].clone());
                    fences.push(Fence { from: frame.point(pos), to: frame.point(next), one_way, terrain });
                }
            }
        }
        fences
    }
}
