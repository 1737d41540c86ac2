//! Labels of the connected components, which prove a goal unreachable without a search.
//!
//! Each chunk is cut into pieces by itself, and pieces are then joined across the seams between
//! chunks. After an edit only the chunks that changed are cut again. A step that can be taken
//! one way joins both ends, so equal labels do not prove that a path exists.

mod pieces;
mod sets;

use std::sync::Arc;

use pieces::Pieces;
use sets::Sets;

use super::bitmap::{Bitmap, set_bits};
use super::floor::Floor;
use super::ground::Ground;
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::{Dir, Pos, Rect};
use crate::engine::map::cells::{CHUNK_SHIFT, chunk_rect};
use crate::engine::map::{Diagonal, Fences, Hop};
use crate::engine::memory::Weight;

pub(crate) type Label = u64;

/// A piece of one chunk touches a piece of a neighbour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Seam {
    piece: u16,
    other_chunk: u32,
    other_piece: u16,
}

#[derive(Debug)]
pub(crate) struct Components {
    /// What was labelled, kept to find out what a later version changes.
    free: Bitmap,
    fences: Fences,
    diagonal: Diagonal,
    chunks: Rect,
    pieces: Vec<Arc<Pieces>>,
    seams: Vec<Arc<[Seam]>>,
    /// Where each chunk's edge pieces start in `names`.
    first: Vec<u32>,
    names: Vec<u32>,
    /// Sorted: the labels that links join to another, with that other.
    linked: Vec<(Label, Label)>,
    _weight: Weight,
}

impl Components {
    /// `earlier` is of the same map and unit size; the less has changed since, the less work is left.
    pub fn find(
        ground: &Ground,
        floor: &Floor,
        links: &[Hop],
        earlier: Option<&Self>,
        budget: &mut Budget,
    ) -> Result<Self, Stop> {
        let chunks = ground.bounds().blocks(CHUNK_SHIFT);
        let earlier = earlier.filter(|earlier| earlier.diagonal == floor.diagonal);
        budget.spend(chunks.cells() + links.len() as u64)?;
        let mut found = Self {
            free: floor.free.clone(),
            fences: floor.fences.clone(),
            diagonal: floor.diagonal,
            chunks,
            pieces: Vec::with_capacity(chunks.cells() as usize),
            seams: Vec::with_capacity(chunks.cells() as usize),
            first: Vec::new(),
            names: Vec::new(),
            linked: Vec::new(),
            _weight: Weight::default(),
        };
        let (recut, resew) = earlier.map(|earlier| earlier.changes(floor)).unwrap_or_default();
        let work = |at: Pos| if floor.fenced(chunk_rect(at)) { 2048 * (floor.size * floor.size) as u64 } else { 64 };
        for (index, at) in chunks.positions().enumerate() {
            found.pieces.push(match earlier {
                Some(earlier) if !recut[index] => Arc::clone(&earlier.pieces[index]),
                _ => budget.spend(work(at)).map(|()| Arc::new(Pieces::find(floor, at)))?,
            });
        }
        for (index, at) in chunks.positions().enumerate() {
            found.seams.push(match earlier {
                Some(earlier) if !resew[index] => Arc::clone(&earlier.seams[index]),
                _ => budget.spend(work(at) / 8).map(|()| found.sew(ground, floor, at))?,
            });
        }
        found.join_seams();
        found.join_links(links);
        let seams: usize = found.seams.iter().map(|seams| size_of_val(&**seams)).sum();
        found._weight = Weight::new(found.pieces.len() * 44 + seams + found.names.len() * 4 + found.linked.len() * 16);
        Ok(found)
    }

    fn index(&self, at: Pos) -> usize {
        (at.y * self.chunks.width() + at.x) as usize
    }

    /// For each chunk, whether its pieces and whether its seams differ on `floor`.
    fn changes(&self, floor: &Floor) -> (Vec<bool>, Vec<bool>) {
        let (mut recut, mut resew) = (vec![false; self.pieces.len()], vec![false; self.pieces.len()]);
        let mark = |marks: &mut [bool], at: Pos, reach: i32| {
            Rect::from(at)
                .grown(reach, reach)
                .clip(self.chunks)
                .positions()
                .for_each(|at| marks[self.index(at)] = true);
        };
        for y in (0..self.chunks.height()).filter(|y| !self.free.shares_band(floor.free, *y)) {
            for at in (0..self.chunks.width()).map(|x| Pos::new(x, y)) {
                if self.free.block(at) != floor.free.block(at) {
                    mark(&mut recut, at, 0);
                    mark(&mut resew, at, 1);
                }
            }
        }
        for at in self.fences.marks.changed_chunks(&floor.fences.marks) {
            mark(&mut recut, at, 1);
            mark(&mut resew, at, 2);
        }
        (recut, resew)
    }

    #[inline]
    fn piece(&self, pos: Pos) -> (usize, u16) {
        let chunk = self.index(Pos::new(pos.x >> CHUNK_SHIFT, pos.y >> CHUNK_SHIFT));
        (chunk, self.pieces[chunk].at(pos))
    }

    /// The seams that steps out of the chunk at `at` make.
    fn sew(&self, ground: &Ground, floor: &Floor, at: Pos) -> Arc<[Seam]> {
        let chunk = chunk_rect(at);
        let by_steps = floor.diagonal == Diagonal::Always || floor.fenced(chunk);
        let mut seams = Vec::new();
        let mut sew = |here: Pos, there: Pos| {
            let (other_chunk, other_piece) = self.piece(there);
            let seam = Seam { piece: self.piece(here).1, other_chunk: other_chunk as u32, other_piece };
            if seams.last() != Some(&seam) {
                seams.push(seam);
            }
        };
        for (dir, edge) in
            [(Dir::UP, chunk.min), (Dir::LEFT, chunk.min), (Dir::RIGHT, chunk.max), (Dir::DOWN, chunk.max)]
        {
            let (lines, line, column) =
                if dir.dx() == 0 { (&ground.free.rows, edge.y, at.x) } else { (&ground.free.columns, edge.x, at.y) };
            let place = |along: i32| {
                if dir.dx() == 0 { Pos::new(chunk.min.x + along, line) } else { Pos::new(line, chunk.min.y + along) }
            };
            let free = lines.word(line, column);
            if by_steps {
                for here in set_bits(free).map(place) {
                    let steps = floor.steps_from(here).map(|dir| here.step(dir));
                    steps.filter(|there| !chunk.contains(*there)).for_each(|there| sew(here, there));
                }
            } else if edge == chunk.max {
                let touching = free & lines.word(line + 1, column);
                set_bits(touching & !(touching << 1)).map(place).for_each(|here| sew(here, here.step(dir)));
            }
        }
        seams.sort_unstable();
        seams.dedup();
        seams.into()
    }

    fn join_seams(&mut self) {
        let mut count = 0;
        for pieces in &self.pieces {
            self.first.push(count);
            count += u32::from(pieces.at_edge);
        }
        let mut sets = Sets::new(count as usize);
        for (first, seams) in self.first.iter().zip(&self.seams) {
            for seam in seams.iter() {
                let other = self.first[seam.other_chunk as usize] + u32::from(seam.other_piece);
                sets.join(first + u32::from(seam.piece), other);
            }
        }
        self.names = sets.names();
    }

    fn join_links(&mut self, links: &[Hop]) {
        let usable = links.iter().filter(|hop| self.free.get(hop.here) && self.free.get(hop.there));
        let pairs: Vec<[Label; 2]> =
            usable.map(|hop| [self.label(hop.here), self.label(hop.there)]).filter(|[a, b]| a != b).collect();
        let mut labels = pairs.concat();
        labels.sort_unstable();
        labels.dedup();
        let mut sets = Sets::new(labels.len());
        for pair in pairs {
            let [a, b] = pair.map(|label| labels.partition_point(|other| *other < label) as u32);
            sets.join(a, b);
        }
        self.linked = labels.iter().zip(sets.names()).map(|(label, name)| (*label, labels[name as usize])).collect();
    }

    #[inline]
    fn label_of(&self, chunk: usize, piece: u16) -> Label {
        let label = if piece < self.pieces[chunk].at_edge {
            self.names[self.first[chunk] as usize + usize::from(piece)].into()
        } else {
            (chunk as u64 + 1) << 32 | u64::from(piece)
        };
        self.linked.binary_search_by_key(&label, |pair| pair.0).map_or(label, |found| self.linked[found].1)
    }

    /// The label of a free position.
    #[inline]
    pub fn label(&self, pos: Pos) -> Label {
        let (chunk, piece) = self.piece(pos);
        self.label_of(chunk, piece)
    }

    /// The positions of one word of row `y` that have one of the sorted `labels`.
    #[inline]
    pub fn word(&self, y: i32, column: i32, labels: &[Label]) -> u64 {
        let chunk = self.index(Pos::new(column, y >> CHUNK_SHIFT));
        let wanted = |piece| labels.binary_search(&self.label_of(chunk, piece)).is_ok();
        self.pieces[chunk].select(y, self.free.word(y, column), wanted)
    }
}
