//! Lists of costs, in the lanes that vectors read.

use super::vector::Lane;

#[derive(Clone, Copy, Debug)]
#[repr(C, align(64))]
struct CacheLine([u64; 8]);

/// A growable list of lanes that starts on a cache line, and is a whole number of lines long. Each method is told the
/// kind of lane, so that one list serves searches of both widths in turn.
#[derive(Debug, Default)]
pub(super) struct CostVec(Vec<CacheLine>);

impl CostVec {
    pub fn infinite<L: Lane>(length: usize) -> Self {
        let mut list = Self(Vec::with_capacity(Self::lines::<L>(length)));
        list.resize::<L>(length);
        list
    }

    #[inline(always)]
    fn lines<L>(length: usize) -> usize {
        (length * size_of::<L>()).div_ceil(size_of::<CacheLine>())
    }

    /// Cuts the list to `length`, or fills it up with infinite lanes.
    #[inline]
    pub fn resize<L: Lane>(&mut self, length: usize) {
        self.0.resize(Self::lines::<L>(length), CacheLine([L::INFINITE_WORD; 8]));
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// What it has allocated.
    pub fn bytes(&self) -> usize {
        self.0.capacity() * size_of::<CacheLine>()
    }

    #[inline(always)]
    pub fn bytes_in_use(&self) -> usize {
        size_of_val(&*self.0)
    }

    #[inline(always)]
    pub fn lanes<L: Lane>(&self) -> &[L] {
        // SAFETY: a lane is an integer, and a line is a whole number of them with no padding.
        unsafe { std::slice::from_raw_parts(self.0.as_ptr().cast(), self.bytes_in_use() / size_of::<L>()) }
    }

    #[inline(always)]
    pub fn lanes_mut<L: Lane>(&mut self) -> &mut [L] {
        // SAFETY: as in `lanes`.
        unsafe { std::slice::from_raw_parts_mut(self.0.as_mut_ptr().cast(), self.bytes_in_use() / size_of::<L>()) }
    }

    /// Returns item number `index`, where each item is `ROWS` rows of `N` lanes.
    #[inline(always)]
    pub fn rows<L: Lane, const N: usize, const ROWS: usize>(&self, index: usize) -> &[[L; N]; ROWS] {
        &self.lanes().as_chunks().0.as_chunks().0[index]
    }

    #[inline(always)]
    pub fn rows_mut<L: Lane, const N: usize, const ROWS: usize>(&mut self, index: usize) -> &mut [[L; N]; ROWS] {
        &mut self.lanes_mut().as_chunks_mut().0.as_chunks_mut().0[index]
    }
}
