//! Open lists: which node a search takes next.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::state::State;

pub(crate) trait OpenList<S> {
    /// Whether nodes come strictly by F. If not, a closed node may yet get a cheaper way.
    const ORDERED: bool;
    /// What it adds to the work of an expansion.
    const WORK: u64;

    /// `order` is lower for nodes that were first opened earlier.
    fn push(&mut self, state: S, f: u64, h: u64, order: u32);

    /// The next node and its F; `None` once no open node has an F below `bound`.
    fn pop(&mut self, bound: u64) -> Option<(S, u64)>;
}

/// The textbook order: lowest F, then lowest H, then the first opened.
#[derive(Debug, Default)]
pub(crate) struct Heap<S: State>(BinaryHeap<Reverse<(u128, u32, S::Key)>>);

impl<S: State> Heap<S> {
    pub fn reset(&mut self) {
        self.0.clear();
    }

    pub fn bytes(&self) -> usize {
        self.0.capacity() * size_of::<(u128, u32, S::Key)>()
    }
}

impl<S: State> OpenList<S> for Heap<S> {
    const ORDERED: bool = true;
    const WORK: u64 = 2;

    #[inline]
    fn push(&mut self, state: S, f: u64, h: u64, order: u32) {
        self.0.push(Reverse((u128::from(f) << 64 | u128::from(h), order, state.key())));
    }

    #[inline]
    fn pop(&mut self, bound: u64) -> Option<(S, u64)> {
        let Reverse((costs, _, key)) = self.0.pop()?;
        Some((S::from_key(key), (costs >> 64) as u64)).filter(|(_, f)| *f < bound)
    }
}

const RING: usize = 2048;
const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
struct Entry<K> {
    f: u64,
    key: K,
    next: u32,
}

/// Nodes by narrow ranges of F (Dial's buckets), last in first out within a range: no comparisons,
/// and a dive toward the goal where F is level.
#[derive(Debug)]
pub(crate) struct Buckets<S: State> {
    /// 2⁶⁴ over the width of a range.
    ranges_a_unit: u64,
    /// The range being emptied. The ring holds it and those that follow.
    current: u64,
    /// The first entry of each range, valid where `occupied` has its bit.
    heads: Box<[u32; RING]>,
    occupied: [u64; RING / 64],
    entries: Vec<Entry<S::Key>>,
    /// The first entry that is not in use; its `next` leads to the others.
    vacant: u32,
    /// Nodes too far ahead for the ring.
    beyond: BinaryHeap<Reverse<(u64, S::Key)>>,
}

impl<S: State> Default for Buckets<S> {
    fn default() -> Self {
        Self {
            ranges_a_unit: 0,
            current: 0,
            heads: Box::new([NONE; RING]),
            occupied: [0; RING / 64],
            entries: Vec::new(),
            vacant: NONE,
            beyond: BinaryHeap::new(),
        }
    }
}

impl<S: State> Buckets<S> {
    /// Ranges will be `width` wide.
    pub fn reset(&mut self, width: u64) {
        self.ranges_a_unit = u64::MAX / width.max(1);
        self.current = 0;
        self.occupied = [0; RING / 64];
        self.entries.clear();
        self.vacant = NONE;
        self.beyond.clear();
    }

    pub fn bytes(&self) -> usize {
        (self.entries.capacity() + self.beyond.capacity()) * size_of::<Entry<S::Key>>()
    }

    /// The number of the range that holds `f`.
    #[inline(always)]
    fn range(&self, f: u64) -> u64 {
        ((u128::from(f) * u128::from(self.ranges_a_unit)) >> 64) as u64
    }

    #[inline(always)]
    fn insert(&mut self, range: u64, f: u64, key: S::Key) {
        let slot = range as usize % RING;
        let (word, bit) = (&mut self.occupied[slot / 64], 1 << (slot % 64));
        let entry = Entry { f, key, next: if *word & bit == 0 { NONE } else { self.heads[slot] } };
        *word |= bit;
        self.heads[slot] = match self.entries.get_mut(self.vacant as usize) {
            Some(vacant) => std::mem::replace(&mut self.vacant, std::mem::replace(vacant, entry).next),
            None => {
                self.entries.push(entry);
                self.entries.len() as u32 - 1
            }
        };
    }

    /// Moves on to the next range that holds a node, if there is one.
    #[inline]
    fn advance(&mut self) -> Option<()> {
        let slot = self.current as usize % RING;
        let near = self.occupied[slot / 64] >> (slot % 64);
        let in_ring = if near == 0 {
            (1..=RING / 64).find_map(|ahead| {
                let word = self.occupied[(slot / 64 + ahead) % (RING / 64)];
                (word != 0).then(|| (ahead * 64 - slot % 64) as u64 + u64::from(word.trailing_zeros()))
            })
        } else {
            Some(near.trailing_zeros().into())
        };
        // Whatever is beyond the ring is later than all that is in it.
        self.current = match in_ring {
            Some(ahead) => self.current + ahead,
            None => self.range(self.beyond.peek()?.0.0),
        };
        while let Some(&Reverse((f, key))) = self.beyond.peek()
            && self.range(f) - self.current < RING as u64
        {
            self.beyond.pop();
            self.insert(self.range(f), f, key);
        }
        Some(())
    }
}

impl<S: State> OpenList<S> for Buckets<S> {
    const ORDERED: bool = false;
    const WORK: u64 = 0;

    #[inline(always)]
    fn push(&mut self, state: S, f: u64, _: u64, _: u32) {
        let range = self.range(f).max(self.current);
        if range - self.current < RING as u64 {
            self.insert(range, f, state.key());
        } else {
            self.beyond.push(Reverse((f, state.key())));
        }
    }

    #[inline(always)]
    fn pop(&mut self, bound: u64) -> Option<(S, u64)> {
        loop {
            let mut slot = self.current as usize % RING;
            if self.occupied[slot / 64] >> (slot % 64) & 1 == 0 {
                self.advance()?;
                if self.current > self.range(bound.saturating_sub(1)) {
                    return None;
                }
                slot = self.current as usize % RING;
            }
            let head = self.heads[slot];
            let entry = self.entries[head as usize];
            self.entries[head as usize].next = std::mem::replace(&mut self.vacant, head);
            self.heads[slot] = entry.next;
            self.occupied[slot / 64] &= !(u64::from(entry.next == NONE) << (slot % 64));
            if entry.f < bound {
                return Some((S::from_key(entry.key), entry.f));
            }
        }
    }
}
