//! One bit a cell, in bands of lines that copies of the bitmap share until they write.

use std::marker::PhantomData;
use std::sync::Arc;

use crate::engine::geometry::{Pos, Rect};
use crate::engine::memory::MemoryCharge;

const BAND_LINES: usize = 64;

/// 64 lines, between copies of the line above and the line below, so that any line's neighbours
/// are in its own band. Each line has a word of zeros at either end.
#[derive(Clone, Debug)]
struct Band {
    words: Arc<[u64]>,
    charge: Arc<MemoryCharge>,
}

impl Band {
    fn words_mut(&mut self) -> &mut [u64] {
        Arc::make_mut(&mut self.charge);
        Arc::make_mut(&mut self.words)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Bitmap {
    bands: Vec<Band>,
    /// Words from one line to the next.
    stride: usize,
    width: i32,
    height: i32,
    _charge: MemoryCharge,
}

/// The bits of word `column` that lie from `first` to `last`, a range that must touch it.
pub(crate) fn span_mask(column: i32, first: i32, last: i32) -> u64 {
    let (first, last) = ((first - column * 64).max(0), (last - column * 64).min(63));
    (u64::MAX << first) & (u64::MAX >> (63 - last))
}

/// The positions of a word's set bits, lowest first.
pub(crate) fn set_bits(mut word: u64) -> impl Iterator<Item = i32> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as i32);
        word &= word.wrapping_sub(1);
        bit
    })
}

impl Bitmap {
    /// All clear, or all `set`. That sets the lines just above and below the map too, so such a bitmap can be
    /// scanned along its lines, but [`Self::around`] is wrong at its edges.
    pub fn filled(width: i32, height: i32, set: bool) -> Self {
        let stride = (width as usize).div_ceil(64) + 2;
        let word = |column: usize| {
            if set && (1..stride - 1).contains(&column) { span_mask(column as i32 - 1, 0, width - 1) } else { 0 }
        };
        let words: Arc<[u64]> = (0..stride).map(word).collect::<Vec<_>>().repeat(BAND_LINES + 2).into();
        let band = Band { charge: Arc::new(MemoryCharge::shared(size_of_val(&*words) + 24)), words };
        let bands = vec![band; (height as usize).div_ceil(BAND_LINES)];
        Self { _charge: MemoryCharge::new(size_of_val(&*bands)), bands, stride, width, height }
    }

    pub fn bounds(&self) -> Rect {
        Rect::new(Pos::new(0, 0), Pos::new(self.width - 1, self.height - 1))
    }

    /// The 64 cells from `column * 64` of line `y`. `column` may be one word off either end.
    #[inline]
    pub fn word(&self, y: i32, column: i32) -> u64 {
        if y as u32 >= self.height as u32 {
            return 0;
        }
        let y = y as usize;
        self.bands[y / BAND_LINES].words[(y % BAND_LINES + 1) * self.stride + (column + 1) as usize]
    }

    /// False also just off the map.
    #[inline]
    pub fn get(&self, pos: Pos) -> bool {
        self.word(pos.y, pos.x >> 6) >> (pos.x & 63) & 1 != 0
    }

    /// Reads the 64 cells from `first.x` of as many lines from `first.y`, which is on the map. Those off it are clear.
    #[inline]
    pub fn read_lines(&self, first: Pos, lines: &mut [u64]) {
        let (column, shift) = ((first.x >> 6) as usize + 1, first.x & 63);
        let (on_map, below) = lines.split_at_mut(lines.len().min((self.height - first.y) as usize));
        for (line, y) in on_map.iter_mut().zip(first.y as usize..) {
            let pair = &self.bands[y / BAND_LINES].words[(y % BAND_LINES + 1) * self.stride + column..][..2];
            *line = ((u128::from(pair[0]) | u128::from(pair[1]) << 64) >> shift) as u64;
        }
        below.fill(0);
    }

    /// The set cells of a word that have a clear one among the eight around them.
    pub fn beside_blocked(&self, y: i32, column: i32) -> u64 {
        let all_set = |column: i32| self.word(y - 1, column) & self.word(y, column) & self.word(y + 1, column);
        let (before, here, after) = (all_set(column - 1), all_set(column), all_set(column + 1));
        self.word(y, column) & !(here & (here << 1 | before >> 63) & (here >> 1 | after << 63))
    }

    /// The 64 × 64 cells of the block at `at`, a word a line.
    pub fn block(&self, at: Pos) -> [u64; BAND_LINES] {
        let words = &self.bands[at.y as usize].words[self.stride + at.x as usize + 1..];
        std::array::from_fn(|line| words[line * self.stride])
    }

    pub fn shares_band(&self, other: &Self, band: i32) -> bool {
        Arc::ptr_eq(&self.bands[band as usize].words, &other.bands[band as usize].words)
    }

    /// Writes the part of a block that is on the map, and says whether anything changed.
    pub fn set_block(&mut self, at: Pos, mut lines: [u64; BAND_LINES]) -> bool {
        let on_map = span_mask(at.x, 0, self.width - 1);
        for (line, y) in lines.iter_mut().zip(at.y * 64..) {
            *line = if y < self.height { *line & on_map } else { 0 };
        }
        let old = self.block(at);
        if old == lines {
            return false;
        }
        let (band, column, stride) = (at.y as usize, at.x as usize + 1, self.stride);
        let words = self.bands[band].words_mut();
        lines.iter().enumerate().for_each(|(line, word)| words[(line + 1) * stride + column] = *word);
        if band > 0 && old[0] != lines[0] {
            self.bands[band - 1].words_mut()[(BAND_LINES + 1) * stride + column] = lines[0];
        }
        if band + 1 < self.bands.len() && old[BAND_LINES - 1] != lines[BAND_LINES - 1] {
            self.bands[band + 1].words_mut()[column] = lines[BAND_LINES - 1];
        }
        true
    }

    /// Clears a rectangle that lies on the map.
    pub fn clear(&mut self, rect: Rect) {
        let stride = self.stride;
        let last_band = ((rect.max.y + 1) >> 6).min(self.bands.len() as i32 - 1);
        for band in ((rect.min.y - 1) >> 6).max(0)..=last_band {
            let top = band * 64 - 1;
            let words = self.bands[band as usize].words_mut();
            for y in rect.min.y.max(top)..=rect.max.y.min(top + 65) {
                let line = &mut words[(y - top) as usize * stride + 1..];
                for column in rect.min.x >> 6..=rect.max.x >> 6 {
                    line[column as usize] &= !span_mask(column, rect.min.x, rect.max.x);
                }
            }
        }
    }

    /// Line `pos.y` and its neighbours, to be read from `pos.x`.
    ///
    /// # Panics
    /// If `pos` is off the map.
    #[inline(always)]
    pub fn cursor(&self, pos: Pos) -> Cursor<'_> {
        assert!((pos.x as u32) < self.width as u32 && (pos.y as u32) < self.height as u32);
        let y = pos.y as usize;
        let line = self.bands[y / BAND_LINES].words.as_ptr().wrapping_add((y % BAND_LINES + 1) * self.stride);
        Cursor { line: line.cast(), stride: self.stride * 8, bit: pos.x as usize + 64, bitmap: PhantomData }
    }

    /// The 3 × 3 cells around `pos`, a bit for each `Dir`.
    #[inline(always)]
    pub fn around(&self, pos: Pos) -> u16 {
        self.cursor(pos).around()
    }

    /// The first clear cell of line `y` on the way from `first` to `last`, which are on the map.
    #[inline(always)]
    pub fn first_clear<const FORWARD: bool>(&self, y: i32, first: i32, last: i32) -> Option<i32> {
        let (mut column, (left, right)) = (first >> 6, if FORWARD { (first, last) } else { (last, first) });
        loop {
            let clear = !self.word(y, column) & span_mask(column, left, right);
            if clear != 0 {
                return Some(column * 64 + if FORWARD { clear.trailing_zeros() } else { clear.ilog2() } as i32);
            }
            if column == last >> 6 {
                return None;
            }
            column += if FORWARD { 1 } else { -1 };
        }
    }

    /// How many set cells follow `pos` along its line, counted to `enough` or a little beyond.
    #[inline]
    pub fn run<const FORWARD: bool>(&self, pos: Pos, enough: i32) -> i32 {
        let mut cursor = self.cursor(pos);
        let mut length = 0;
        loop {
            match cursor.advance::<FORWARD>(|_| 0) {
                Some((steps, _)) => return length + steps - 1,
                None if length + STRIDE_CELLS >= enough => return length + STRIDE_CELLS,
                None => length += STRIDE_CELLS,
            }
        }
    }
}

/// How far one load lets a scan go: of its 64 bits, up to 7 are lost to alignment, one is the
/// cell it starts on, and one is looked ahead to.
pub(crate) const STRIDE_CELLS: i32 = 55;

/// Three neighbouring lines as seen from a cell. Going forward that cell is the lowest bit;
/// going backward, the highest.
#[derive(Clone, Copy)]
pub(crate) struct Window<const FORWARD: bool> {
    pub above: u64,
    pub line: u64,
    pub below: u64,
}

impl<const FORWARD: bool> Window<FORWARD> {
    /// For each cell, the bit of the cell before it.
    #[inline(always)]
    pub fn behind(word: u64) -> u64 {
        if FORWARD { word << 1 } else { word >> 1 }
    }

    /// For each cell, the bit of the cell after it.
    #[inline(always)]
    pub fn ahead(word: u64) -> u64 {
        if FORWARD { word >> 1 } else { word << 1 }
    }

    /// The bit of the cell `steps` along.
    #[inline(always)]
    pub fn at(word: u64, steps: i32) -> bool {
        if FORWARD { word >> steps & 1 != 0 } else { (word << steps) >> 63 != 0 }
    }
}

/// A place on a line. It is always in a 64 × 64 block of the map, which is what makes its unchecked reads sound.
#[derive(Clone, Copy)]
pub(crate) struct Cursor<'a> {
    line: *const u8,
    /// Bytes from one line to the next.
    stride: usize,
    /// Counted from the start of the line's padding.
    bit: usize,
    bitmap: PhantomData<&'a Bitmap>,
}

const _: () = assert!(cfg!(target_endian = "little"), "bitmaps are read as bytes");

impl Cursor<'_> {
    /// Reads eight bytes of each of the three lines, from the byte that holds the cell `BEHIND` cells before this one.
    #[inline(always)]
    fn load<const BEHIND: usize>(&self) -> [u64; 3] {
        const { assert!(BEHIND <= 64) };
        // SAFETY: `line` starts one of the 64 inner lines of a band that the borrow keeps alive, so
        // the lines above and below are in that band. `bit` is in a word of the map, and 8 bytes of
        // padding lie on either side of those words, so all 8 bytes read are within their line.
        unsafe {
            let (at, stride) = (self.line.add((self.bit - BEHIND) / 8).cast::<u64>(), self.stride);
            [at.byte_sub(stride).read_unaligned(), at.read_unaligned(), at.byte_add(stride).read_unaligned()]
        }
    }

    /// The 3 × 3 cells around it, a bit for each `Dir`.
    #[inline(always)]
    pub fn around(&self) -> u16 {
        let ([above, line, below], shift) = (self.load::<1>(), (self.bit - 1) % 8);
        (above >> shift & 7 | (line >> shift & 7) << 3 | (below >> shift & 7) << 6) as u16
    }

    #[inline(always)]
    pub fn window<const FORWARD: bool>(&self) -> Window<FORWARD> {
        // `array::map` would be shorter, but is not always inlined.
        if FORWARD {
            let ([above, line, below], shift) = (self.load::<0>(), self.bit % 8);
            Window { above: above >> shift, line: line >> shift, below: below >> shift }
        } else {
            let ([above, line, below], shift) = (self.load::<56>(), 7 - self.bit % 8);
            Window { above: above << shift, line: line << shift, below: below << shift }
        }
    }

    /// Looks among the next [`STRIDE_CELLS`] cells for the first that is clear or that `stops` marks.
    /// Returns the steps to it, and whether it is set. If there is none, moves on to the last of them.
    #[inline(always)]
    pub fn advance<const FORWARD: bool>(&mut self, stops: impl Fn(Window<FORWARD>) -> u64) -> Option<(i32, bool)> {
        const NEXT: u64 = (1 << STRIDE_CELLS) - 1;
        let window = self.window::<FORWARD>();
        let found = (!window.line | stops(window)) & if FORWARD { NEXT << 1 } else { NEXT << (63 - STRIDE_CELLS) };
        if found == 0 {
            // All those cells are set, and no bit beyond the map's sides ever is.
            self.bit = if FORWARD { self.bit + STRIDE_CELLS as usize } else { self.bit - STRIDE_CELLS as usize };
            return None;
        }
        let steps = if FORWARD { found.trailing_zeros() } else { found.leading_zeros() } as i32;
        Some((steps, Window::<FORWARD>::at(window.line, steps)))
    }
}

/// A cell's place in a bitmap and in its transpose. Moving it nearby costs less than finding those places anew.
#[derive(Clone, Copy)]
pub(crate) struct Crosshair<'a> {
    bitmaps: [&'a Bitmap; 2],
    pos: Pos,
    cursors: [Cursor<'a>; 2],
}

impl<'a> Crosshair<'a> {
    #[inline(always)]
    pub fn new(bitmaps @ [rows, columns]: [&'a Bitmap; 2], pos: Pos) -> Self {
        Self { bitmaps, pos, cursors: [rows.cursor(pos), columns.cursor(Pos::new(pos.y, pos.x))] }
    }

    #[inline(always)]
    pub fn moved_to(self, pos: Pos) -> Self {
        let is_in_same_block = ((pos.x ^ self.pos.x) | (pos.y ^ self.pos.y)) >> 6 == 0;
        if !is_in_same_block {
            return Self::new(self.bitmaps, pos);
        }
        let moved = |cursor: Cursor<'a>, cells: i32, lines: i32| Cursor {
            line: cursor.line.wrapping_offset(cursor.stride as isize * lines as isize),
            bit: cursor.bit.wrapping_add_signed(cells as isize),
            ..cursor
        };
        let (dx, dy) = (pos.x - self.pos.x, pos.y - self.pos.y);
        Self { pos, cursors: [moved(self.row(), dx, dy), moved(self.column(), dy, dx)], ..self }
    }

    #[inline(always)]
    pub fn pos(self) -> Pos {
        self.pos
    }

    #[inline(always)]
    pub fn row(self) -> Cursor<'a> {
        self.cursors[0]
    }

    #[inline(always)]
    pub fn column(self) -> Cursor<'a> {
        self.cursors[1]
    }
}
