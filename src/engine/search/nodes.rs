//! What a search knows of each state.
//!
//! Nodes come in pages that are handed out as a search spreads, and are never cleared: a node
//! whose stamp is from before this search is simply unknown. So a short search costs the same on
//! any size of map. Jump points lie far apart, and would each take a page and miss the caches, so a
//! search for those keeps its nodes in a small hash table instead.

use super::state::State;
use crate::engine::cpu::prefetch;
use crate::engine::geometry::{Pos, Rect};

const PAGE_SHIFT: u32 = 4;
const PAGE_SIDE: usize = 1 << PAGE_SHIFT;
/// The slots that a hash table starts with. It is kept at most a quarter full.
const FIRST_SLOTS: usize = 4096;
const CLOSED: u64 = 1 << 63;
const BY_LINK: u64 = 1 << 62;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Node<S: State> {
    /// The cost from the start, and the two flags.
    cost: u64,
    parent: S::Key,
    /// Rises with each node first opened, across searches.
    stamp: u32,
}

impl<S: State> Node<S> {
    #[inline]
    pub fn g(self) -> u64 {
        self.cost & !(CLOSED | BY_LINK)
    }

    /// A node where the search began is its own parent.
    #[inline]
    pub fn parent(self) -> S {
        S::from_key(self.parent)
    }

    #[inline]
    pub fn by_link(self) -> bool {
        self.cost & BY_LINK != 0
    }

    #[inline]
    pub fn is_closed(self) -> bool {
        self.cost & CLOSED != 0
    }

    #[inline]
    pub fn close(&mut self) {
        self.cost |= CLOSED;
    }
}

/// How close together the nodes of a search lie.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Spread {
    Dense,
    Sparse,
}

#[derive(Debug, Default)]
pub(crate) struct Nodes<S: State> {
    nodes: Vec<Node<S>>,
    /// For each page of the map, its number among the pages of `nodes` plus one, or 0.
    table: Vec<u32>,
    pages_across: usize,
    /// The entries of `table` in use, in the order of their pages.
    used: Vec<u32>,
    /// The size of the hash table at the start of `nodes`, or 0 while they are in pages.
    slots: usize,
    /// The state in each slot.
    keys: Vec<S::Key>,
    /// Stamps above this one belong to the current search.
    floor: u32,
    last_stamp: u32,
}

/// Each variant has a part of the page to itself, as a search uses the same few in one place.
#[inline]
fn index_in_page<S: State>(state: S) -> usize {
    let pos = state.position();
    (state.variant() * PAGE_SIDE + pos.y as usize % PAGE_SIDE) * PAGE_SIDE + pos.x as usize % PAGE_SIDE
}

impl<S: State> Nodes<S> {
    const PAGE_NODES: usize = PAGE_SIDE * PAGE_SIDE * S::PER_POSITION;

    pub fn reset(&mut self, bounds: Rect, spread: Spread) {
        self.used.drain(..).for_each(|entry| self.table[entry as usize] = 0);
        if u64::from(self.last_stamp) + bounds.cells() * S::PER_POSITION as u64 >= u32::MAX.into() {
            self.nodes.clear();
            self.last_stamp = 0;
        }
        self.floor = self.last_stamp;
        if spread == Spread::Sparse {
            return self.use_slots(FIRST_SLOTS);
        }
        let pages = bounds.blocks(PAGE_SHIFT);
        (self.slots, self.pages_across) = (0, pages.width() as usize);
        if self.table.len() < pages.cells() as usize {
            self.table = vec![0; pages.cells() as usize];
        }
    }

    fn use_slots(&mut self, slots: usize) {
        self.slots = slots;
        self.nodes.resize(slots.max(self.nodes.len()), Node::default());
        self.keys.resize(slots.max(self.keys.len()), S::Key::default());
    }

    /// How many different states this search has opened.
    pub fn opened(&self) -> u64 {
        (self.last_stamp - self.floor).into()
    }

    #[inline]
    pub fn bytes_in_use(&self) -> usize {
        (self.used.len() * Self::PAGE_NODES + self.slots) * size_of::<Node<S>>()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.nodes) + size_of_val(&*self.table) + size_of_val(&*self.keys)
    }

    #[inline]
    fn entry(&self, pos: Pos) -> usize {
        (pos.y as usize >> PAGE_SHIFT) * self.pages_across + (pos.x as usize >> PAGE_SHIFT)
    }

    /// The slot that holds the state with this key, or the one that it would get.
    #[inline(always)]
    fn probe(&self, key: S::Key) -> usize {
        let folded = (key.into() ^ key.into() >> 32) as u32;
        let mut slot = ((u64::from(folded.wrapping_mul(0x9e37_79b9)) * self.slots as u64) >> 32) as usize;
        while (self.keys[slot] != key) & (self.nodes[slot].stamp > self.floor) {
            slot = (slot + 1) & (self.slots - 1);
        }
        slot
    }

    #[inline]
    pub fn get(&self, state: S) -> Option<Node<S>> {
        let index = match self.slots {
            0 => {
                (self.table[self.entry(state.position())] as usize).checked_sub(1)? * Self::PAGE_NODES
                    + index_in_page(state)
            }
            _ => self.probe(state.key()),
        };
        Some(self.nodes[index]).filter(|node| node.stamp > self.floor)
    }

    /// Has the processor fetch the node of `state`, if it has a page. `state` may lie off the map.
    #[inline(always)]
    pub fn prefetch(&self, state: S) {
        let Pos { x, y } = state.position();
        if let Some(page @ 1..) = self.table.get(self.entry(Pos::new(x.max(0), y.max(0)))) {
            prefetch(&self.nodes[(*page as usize - 1) * Self::PAGE_NODES + index_in_page(state)]);
        }
    }

    /// The G of `state`, or `u64::MAX` if it is unknown.
    #[inline(always)]
    pub fn least(&mut self, state: S) -> u64 {
        let (floor, node) = (self.floor, self.slot(state));
        std::hint::select_unpredictable(node.stamp > floor, node.g(), u64::MAX)
    }

    /// The place of a node, known to this search or not.
    #[inline(always)]
    pub fn slot(&mut self, state: S) -> &mut Node<S> {
        let index = self.index(state);
        &mut self.nodes[index]
    }

    #[inline(always)]
    fn index(&mut self, state: S) -> usize {
        if self.slots > 0 {
            if 4 * self.opened() as usize > self.slots {
                self.grow();
            }
            let slot = self.probe(state.key());
            self.keys[slot] = state.key();
            return slot;
        }
        let entry = self.entry(state.position());
        let page = match self.table[entry] {
            0 => self.add_page(entry),
            page => page,
        };
        (page as usize - 1) * Self::PAGE_NODES + index_in_page(state)
    }

    #[inline(never)]
    fn add_page(&mut self, entry: usize) -> u32 {
        self.used.push(entry as u32);
        self.nodes.resize(self.nodes.len().max(self.used.len() * Self::PAGE_NODES), Node::default());
        self.table[entry] = self.used.len() as u32;
        self.table[entry]
    }

    #[inline(never)]
    fn grow(&mut self) {
        let slots = self.keys.iter().zip(&mut self.nodes).take(self.slots);
        let known = slots.filter(|(_, node)| node.stamp > self.floor).map(|(key, node)| (*key, std::mem::take(node)));
        let known: Vec<(S::Key, Node<S>)> = known.collect();
        self.use_slots(self.slots * if self.slots < 64 * FIRST_SLOTS { 4 } else { 2 });
        for (key, node) in known {
            let slot = self.probe(key);
            (self.keys[slot], self.nodes[slot]) = (key, node);
        }
    }

    /// Offers `state` a way that costs `g`. If that is its first or a cheaper one, `accept` is asked; unless
    /// that gives `None`, the node takes the way and is open. A closed node is considered only with `reopen`.
    #[inline(always)]
    pub fn offer<T>(
        &mut self,
        state: S,
        g: u64,
        parent: S,
        by_link: bool,
        reopen: bool,
        accept: impl FnOnce() -> Option<T>,
    ) -> Option<Relaxed<'_, S, T>> {
        let (floor, next_stamp) = (self.floor, self.last_stamp + 1);
        let index = self.index(state);
        let node = &mut self.nodes[index];
        let first = node.stamp <= floor;
        if !first && (node.g() <= g || (!reopen && node.is_closed())) {
            return None;
        }
        let accepted = accept()?;
        let stamp = if first { next_stamp } else { node.stamp };
        *node = Node { cost: g | if by_link { BY_LINK } else { 0 }, parent: parent.key(), stamp };
        self.last_stamp += u32::from(first);
        Some(Relaxed { node, accepted, first, order: stamp })
    }

    /// Offers `state` a way as [`Self::offer`] does, and closes it at once. Returns whether it took the way.
    #[inline(always)]
    pub fn pass(&mut self, state: S, g: u64, parent: S) -> bool {
        self.offer(state, g, parent, false, true, || Some(())).map(|relaxed| relaxed.node.close()).is_some()
    }
}

impl Nodes<Pos> {
    /// Every node of a dense search, in no useful order.
    pub fn iter(&self) -> impl Iterator<Item = (Pos, Node<Pos>)> {
        self.used.iter().zip(self.nodes.chunks(Self::PAGE_NODES)).flat_map(move |(entry, page)| {
            let (across, down) = (*entry as usize % self.pages_across, *entry as usize / self.pages_across);
            page.iter().enumerate().filter(|(_, node)| node.stamp > self.floor).map(move |(index, node)| {
                let (x, y) = (across * PAGE_SIDE + index % PAGE_SIDE, down * PAGE_SIDE + index / PAGE_SIDE);
                (Pos::new(x as i32, y as i32), *node)
            })
        })
    }
}

/// A node that has just taken a way.
pub(crate) struct Relaxed<'a, S: State, T> {
    node: &'a mut Node<S>,
    /// What `accept` gave.
    pub accepted: T,
    /// Whether the node was unknown until now.
    pub first: bool,
    /// Lower for nodes that were first opened earlier.
    pub order: u32,
}
