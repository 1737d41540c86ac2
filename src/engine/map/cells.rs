//! A grid of small numbers in square chunks, which copies of the grid share until they write.

use std::ops::Range;
use std::sync::Arc;

use crate::engine::geometry::{Pos, Rect};
use crate::engine::memory::MemoryCharge;
use crate::engine::topology::Dir;

pub(crate) const CHUNK_SHIFT: u32 = 6;
pub(crate) const CHUNK_SIDE: i32 = 1 << CHUNK_SHIFT;
const SIDE: usize = CHUNK_SIDE as usize;
pub(crate) const CHUNK_CELLS: usize = SIDE * SIDE;

#[derive(Clone, Debug)]
pub(crate) struct Block<T> {
    values: [T; CHUNK_CELLS],
    _charge: MemoryCharge,
}

impl<T> Block<T> {
    fn new(values: [T; CHUNK_CELLS]) -> Arc<Self> {
        Arc::new(Self { values, _charge: MemoryCharge::shared(size_of::<Self>()) })
    }
}

/// 64 × 64 values, as small as they allow. What lies beyond the map's edge means nothing.
#[derive(Clone, Debug)]
pub(crate) enum Chunk {
    Uniform(u16),
    Narrow(Arc<Block<u8>>),
    Wide(Arc<Block<u16>>),
}

impl Chunk {
    pub fn of(values: &[u16; CHUNK_CELLS]) -> Self {
        let (any, every) = values.iter().fold((0, u16::MAX), |(any, every), value| (any | value, every & value));
        match any {
            _ if any == every => Self::Uniform(any),
            0..=0xff => Self::Narrow(Block::new(values.map(|value| value as u8))),
            _ => Self::Wide(Block::new(*values)),
        }
    }

    #[inline]
    fn get(&self, index: usize) -> u16 {
        match self {
            Self::Uniform(value) => *value,
            Self::Narrow(block) => block.values[index].into(),
            Self::Wide(block) => block.values[index],
        }
    }

    fn set(&mut self, index: usize, value: u16) {
        match self {
            Self::Narrow(block) if value <= 0xff => Arc::make_mut(block).values[index] = value as u8,
            Self::Wide(block) => Arc::make_mut(block).values[index] = value,
            _ => self.rewrite(|values| values[index] = value),
        }
    }

    pub fn values(&self) -> [u16; CHUNK_CELLS] {
        match self {
            Self::Uniform(value) => [*value; CHUNK_CELLS],
            Self::Narrow(block) => block.values.map(u16::from),
            Self::Wide(block) => block.values,
        }
    }

    fn rewrite(&mut self, change: impl FnOnce(&mut [u16; CHUNK_CELLS])) {
        let mut values = self.values();
        change(&mut values);
        *self = Self::of(&values);
    }

    /// Whether the two are known to be equal without a look at their values.
    pub fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Uniform(a), Self::Uniform(b)) => a == b,
            (Self::Narrow(a), Self::Narrow(b)) => Arc::ptr_eq(a, b),
            (Self::Wide(a), Self::Wide(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }

    /// One word a row, with a bit for each value that is marked in `marked`.
    pub fn bits(&self, marked: &[bool]) -> [u64; SIDE] {
        fn rows<T: Copy + Into<usize>>(values: &[T; CHUNK_CELLS], marked: &[bool]) -> [u64; SIDE] {
            std::array::from_fn(|y| {
                let row = values[y * SIDE..][..SIDE].iter().rev();
                row.fold(0, |word, value| word << 1 | u64::from(marked[(*value).into()]))
            })
        }
        match self {
            Self::Uniform(value) => [if marked[usize::from(*value)] { u64::MAX } else { 0 }; SIDE],
            Self::Narrow(block) => rows(&block.values, marked),
            Self::Wide(block) => rows(&block.values, marked),
        }
    }
}

/// The 3 × 3 values around a cell, a byte each.
#[derive(Clone, Copy)]
pub(crate) struct Around([u32; 3]);

impl Around {
    /// The one value that all nine hold, if they do.
    #[inline(always)]
    pub fn same(self) -> Option<u16> {
        let [above, row, below] = self.0;
        let same = (row & 0xff) * 0x01_0101;
        ((above ^ same) | (row ^ same) | (below ^ same) == 0).then_some(row as u8 as u16)
    }

    #[inline(always)]
    pub fn get(self, dir: Dir) -> u16 {
        (self.0[(dir.dy() + 1) as usize] >> (8 * (dir.dx() + 1))) as u8 as u16
    }
}

/// One row of chunks.
#[derive(Clone, Debug)]
struct Band {
    chunks: Arc<[Chunk]>,
    charge: Arc<MemoryCharge>,
}

impl Band {
    fn new(chunks: Arc<[Chunk]>) -> Self {
        Self { charge: Arc::new(MemoryCharge::shared(size_of_val(&*chunks) + 24)), chunks }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Cells {
    pub bounds: Rect,
    bands: Vec<Band>,
    _charge: MemoryCharge,
}

fn index_in_chunk(pos: Pos) -> usize {
    (pos.y as usize % SIDE) * SIDE + pos.x as usize % SIDE
}

/// The cells of the chunk at `at`, whether or not they are all on the map.
pub(crate) fn chunk_rect(at: Pos) -> Rect {
    Rect::square(Pos::new(at.x << CHUNK_SHIFT, at.y << CHUNK_SHIFT), CHUNK_SIDE)
}

impl Cells {
    pub fn filled(bounds: Rect, value: u16) -> Self {
        let chunks = bounds.blocks(CHUNK_SHIFT);
        let band = Band::new((0..chunks.width()).map(|_| Chunk::Uniform(value)).collect());
        Self::of_bands(bounds, vec![band; chunks.height() as usize])
    }

    fn of_bands(bounds: Rect, bands: Vec<Band>) -> Self {
        Self { bounds, _charge: MemoryCharge::new(size_of_val(&*bands)), bands }
    }

    /// From all the values in reading order.
    pub fn from_rows<T: Copy + Into<u16>>(bounds: Rect, values: &[T]) -> Self {
        let width = bounds.width() as usize;
        let band = |rows: &[T]| {
            let chunk = |left: usize| {
                let mut chunk = [rows[left].into(); CHUNK_CELLS];
                for (target, row) in chunk.chunks_exact_mut(SIDE).zip(rows.chunks_exact(width)) {
                    target.iter_mut().zip(&row[left..]).for_each(|(target, value)| *target = (*value).into());
                }
                Chunk::of(&chunk)
            };
            Band::new((0..width).step_by(SIDE).map(chunk).collect())
        };
        Self::of_bands(bounds, values.chunks(width * SIDE).map(band).collect())
    }

    #[inline]
    pub fn chunk(&self, at: Pos) -> &Chunk {
        &self.bands[at.y as usize].chunks[at.x as usize]
    }

    fn chunk_mut(&mut self, at: Pos) -> &mut Chunk {
        let band = &mut self.bands[at.y as usize];
        Arc::make_mut(&mut band.charge);
        &mut Arc::make_mut(&mut band.chunks)[at.x as usize]
    }

    #[inline]
    pub fn get(&self, pos: Pos) -> u16 {
        self.chunk(Pos::new(pos.x >> CHUNK_SHIFT, pos.y >> CHUNK_SHIFT)).get(index_in_chunk(pos))
    }

    /// The 3 × 3 values around `pos`, if they are small and all in one chunk.
    #[inline(always)]
    pub fn around(&self, pos: Pos) -> Option<Around> {
        let inside = |along: i32| ((along + 1) & (CHUNK_SIDE - 1)) > 1;
        if !inside(pos.x) || !inside(pos.y) {
            return None;
        }
        match self.chunk(Pos::new(pos.x >> CHUNK_SHIFT, pos.y >> CHUNK_SHIFT)) {
            Chunk::Uniform(value) => Some(Around([u32::from(u8::try_from(*value).ok()?) * 0x01_0101; 3])),
            Chunk::Narrow(block) => {
                let values = &block.values[index_in_chunk(pos) - SIDE - 1..][..2 * SIDE + 3];
                let row = |at: usize| u32::from_le_bytes([values[at], values[at + 1], values[at + 2], 0]);
                Some(Around([row(0), row(SIDE), row(2 * SIDE)]))
            }
            Chunk::Wide(_) => None,
        }
    }

    /// Whether all the chunks that `rect` touches hold nothing but 0.
    #[inline]
    pub fn is_zero_near(&self, rect: Rect) -> bool {
        rect.clip(self.bounds).blocks(CHUNK_SHIFT).positions().all(|at| matches!(self.chunk(at), Chunk::Uniform(0)))
    }

    pub fn set_chunk(&mut self, at: Pos, chunk: Chunk) {
        if !self.chunk(at).is(&chunk) {
            *self.chunk_mut(at) = chunk;
        }
    }

    pub fn set(&mut self, pos: Pos, value: u16) {
        if self.get(pos) != value {
            self.chunk_mut(Pos::new(pos.x >> CHUNK_SHIFT, pos.y >> CHUNK_SHIFT)).set(index_in_chunk(pos), value);
        }
    }

    /// Writes `value` all over `rect`, and keeps `counts` (the cells that hold each value) true.
    pub fn fill(&mut self, rect: Rect, value: u16, counts: &mut [u64]) {
        counts[usize::from(value)] += rect.cells();
        for at in rect.blocks(CHUNK_SHIFT).positions() {
            let part = chunk_rect(at).clip(rect);
            match self.chunk(at) {
                Chunk::Uniform(old) => counts[usize::from(*old)] -= part.cells(),
                chunk => part.positions().for_each(|pos| counts[usize::from(chunk.get(index_in_chunk(pos)))] -= 1),
            }
            if part == chunk_rect(at).clip(self.bounds) {
                *self.chunk_mut(at) = Chunk::Uniform(value);
            } else if part.cells() <= SIDE as u64 {
                part.positions().for_each(|pos| self.set(pos, value));
            } else {
                self.chunk_mut(at).rewrite(|values| {
                    for y in part.min.y..=part.max.y {
                        values[index_in_chunk(Pos::new(part.min.x, y))..][..part.width() as usize].fill(value);
                    }
                });
            }
        }
    }

    /// Writes `value_at` each position of `rect`, and keeps `counts` true. A chunk that stays as it is stays shared.
    pub fn paste(&mut self, rect: Rect, value_at: impl Fn(Pos) -> u16, counts: &mut [u64]) {
        let mut replace = |old: u16, pos: Pos| {
            let new = value_at(pos);
            if new != old {
                counts[usize::from(old)] -= 1;
                counts[usize::from(new)] += 1;
            }
            new
        };
        for at in rect.blocks(CHUNK_SHIFT).positions() {
            let part = chunk_rect(at).clip(rect);
            if part.cells() <= SIDE as u64 {
                part.positions().for_each(|pos| self.set(pos, replace(self.get(pos), pos)));
                continue;
            }
            let old = self.chunk(at).values();
            let mut new = old;
            part.positions().for_each(|pos| new[index_in_chunk(pos)] = replace(old[index_in_chunk(pos)], pos));
            if new != old {
                *self.chunk_mut(at) = Chunk::of(&new);
            }
        }
    }

    /// Replaces the contents of `row` with the values of row `y`.
    pub fn read_row(&self, y: usize, row: &mut Vec<u16>) {
        row.clear();
        let from = y % SIDE * SIDE;
        for chunk in self.bands[y / SIDE].chunks.iter() {
            match chunk {
                Chunk::Uniform(value) => row.extend([*value; SIDE]),
                Chunk::Narrow(block) => row.extend(block.values[from..][..SIDE].iter().map(|&value| u16::from(value))),
                Chunk::Wide(block) => row.extend(&block.values[from..][..SIDE]),
            }
        }
        row.truncate(self.bounds.width() as usize);
    }

    /// What the chunks take, shared or not.
    pub fn bytes(&self) -> usize {
        let bytes = |chunk: &Chunk| match chunk {
            Chunk::Uniform(_) => 0,
            Chunk::Narrow(block) => size_of_val(&**block),
            Chunk::Wide(block) => size_of_val(&**block),
        };
        self.bands.iter().flat_map(|band| band.chunks.iter()).map(|chunk| size_of::<Chunk>() + bytes(chunk)).sum()
    }

    /// Copies the values from `corner` on into `rows`. What lies beyond the map's edge means nothing.
    #[inline(always)]
    pub fn read_square<const N: usize>(&self, corner: Pos, rows: &mut [[u32; N]; N]) {
        #[inline(always)]
        fn copy<T: Copy + Into<u32>, const N: usize>(values: &[T], rows: &mut [[u32; N]], columns: Range<usize>) {
            for (row, values) in rows.iter_mut().zip(values.chunks(SIDE)) {
                let (row, values) = (&mut row[columns.clone()], &values[..columns.len()]);
                // Eight at a time, of which the last may overlap those before.
                let Some(last) = row.len().checked_sub(8) else {
                    row.iter_mut().zip(values).for_each(|(target, value)| *target = (*value).into());
                    continue;
                };
                for at in (0..row.len().div_ceil(8)).map(|group| last.min(8 * group)) {
                    let (target, values) = (&mut row[at..at + 8], &values[at..at + 8]);
                    target.copy_from_slice(&std::array::from_fn::<_, 8, _>(|lane| values[lane].into()));
                }
            }
        }
        let square = Rect::square(corner, N as i32);
        for at in square.clip(self.bounds).blocks(CHUNK_SHIFT).positions() {
            let part = chunk_rect(at).clip(square);
            let (left, first) = ((part.min.x - corner.x) as usize, index_in_chunk(part.min));
            let rows = &mut rows[(part.min.y - corner.y) as usize..][..part.height() as usize];
            let columns = left..left + part.width() as usize;
            match self.chunk(at) {
                Chunk::Uniform(value) => rows.iter_mut().for_each(|row| row[columns.clone()].fill((*value).into())),
                Chunk::Narrow(block) => copy(&block.values[first..], rows, columns),
                Chunk::Wide(block) => copy(&block.values[first..], rows, columns),
            }
        }
    }

    /// Calls `each` with a cell of the chunk at `at`, its value here and its value in `other`: for `all` its cells, or
    /// else for those whose values differ.
    pub fn for_each_pair(&self, other: &Self, at: Pos, all: bool, mut each: impl FnMut(Pos, u16, u16)) {
        let (ours, theirs, part) =
            (self.chunk(at).values(), other.chunk(at).values(), chunk_rect(at).clip(self.bounds));
        let rows = ours.chunks(SIDE).zip(theirs.chunks(SIDE)).zip(part.min.y..=part.max.y);
        for ((ours, theirs), y) in rows.filter(|((ours, theirs), _)| all || ours != theirs) {
            let cells = ours.iter().zip(theirs).zip(part.min.x..=part.max.x);
            cells.filter(|((a, b), _)| all || a != b).for_each(|((a, b), x)| each(Pos::new(x, y), *a, *b));
        }
    }

    /// The value here and the value in `other`, for each cell of one chunk where they differ.
    pub fn differences(&self, other: &Self, at: Pos) -> Vec<(u16, u16)> {
        let mut pairs = Vec::new();
        self.for_each_pair(other, at, false, |_, ours, theirs| pairs.push((ours, theirs)));
        pairs
    }

    /// The chunks that may differ from those of `other`, a grid of the same size.
    pub fn changed_chunks<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = Pos> + 'a {
        let bands = self.bands.iter().zip(&other.bands).zip(0..);
        bands.filter(|((a, b), _)| !Arc::ptr_eq(&a.chunks, &b.chunks)).flat_map(|((a, b), y)| {
            let chunks = a.chunks.iter().zip(b.chunks.iter()).zip(0..);
            chunks.filter(|((a, b), _)| !a.is(b)).map(move |(_, x)| Pos::new(x, y))
        })
    }
}
