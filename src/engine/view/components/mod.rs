//! Labels of the connected components, which prove a goal unreachable without a search.
//!
//! Each chunk is cut into pieces by itself, and pieces are then joined across the borders between
//! chunks. After an edit only the chunks that changed are cut again. A step that can be taken
//! one way joins both ends, so equal labels do not prove that a path exists. Steps from one side of
//! the map to the other join labels last, as links do.

mod extent;
mod pieces;
mod union_find;

use std::sync::Arc;

pub(crate) use extent::Piece;
use pieces::Pieces;
use union_find::UnionFind;

use super::bitmap::{Bitmap, set_bits};
use super::move_rules::MoveRules;
use super::passability::Passability;
use super::transitions::TransitionTable;
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::{Pos, Rect};
use crate::engine::map::DirectedLink;
use crate::engine::map::cells::{CHUNK_SHIFT, Cells, chunk_rect};
use crate::engine::memory::MemoryCharge;
use crate::engine::topology::Dir;

pub(crate) type Label = u64;

/// Sorted labels. Mostly there is one, which needs no allocation.
pub(crate) enum LabelSet {
    One(Label),
    Several(Vec<Label>),
}

impl LabelSet {
    #[inline]
    fn contains(&self, label: Label) -> bool {
        match self {
            Self::One(only) => *only == label,
            Self::Several(labels) => labels.binary_search(&label).is_ok(),
        }
    }
}

/// A piece of one chunk touches a piece of a neighbour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Contact {
    piece: u16,
    other_chunk: u32,
    other_piece: u16,
}

/// The contacts that steps out of one chunk make.
#[derive(Debug)]
struct Contacts {
    list: Box<[Contact]>,
    _charge: MemoryCharge,
}

#[derive(Debug)]
pub(crate) struct Components {
    /// What was labelled, kept to find out what a later version changes.
    free: Bitmap,
    fences: Option<Cells>,
    transitions: Option<Arc<TransitionTable>>,
    chunks: Rect,
    pieces: Vec<Arc<Pieces>>,
    contacts: Vec<Arc<Contacts>>,
    /// Where each chunk's edge pieces start in `names`.
    first: Vec<u32>,
    /// For each piece at the edge of a chunk, the label that all pieces joined to it share.
    names: Vec<u32>,
    /// Sorted: the labels that links join to another, with that other.
    linked: Vec<(Label, Label)>,
    _charge: MemoryCharge,
}

impl Components {
    /// `earlier` is of the same map, topology and unit size; the less has changed since, the less work is left.
    pub fn find(
        passability: &Passability,
        rules: &MoveRules,
        links: &[DirectedLink],
        earlier: Option<&Self>,
        budget: &mut Budget,
    ) -> Result<Self, Stop> {
        let chunks = passability.bounds().blocks(CHUNK_SHIFT);
        budget.spend(chunks.cells() + 2 * links.len() as u64)?;
        let mut found = Self {
            free: rules.free.clone(),
            fences: rules.fences.cloned(),
            transitions: rules.transitions.cloned(),
            chunks,
            pieces: Vec::with_capacity(chunks.cells() as usize),
            contacts: Vec::with_capacity(chunks.cells() as usize),
            first: Vec::with_capacity(chunks.cells() as usize),
            names: Vec::new(),
            linked: Vec::new(),
            _charge: MemoryCharge::default(),
        };
        let (round_the_map, rules) =
            (steps_round(rules, budget)?, &MoveRules { topology: rules.topology.unrolled(), ..*rules });
        let (recut, rejoin) = earlier.map(|earlier| earlier.changes(rules)).unwrap_or_default();
        for (index, at) in chunks.positions().enumerate() {
            found.pieces.push(match earlier {
                Some(earlier) if !recut[index] => Arc::clone(&earlier.pieces[index]),
                _ => Arc::new(Pieces::find(rules, at, budget)?),
            });
        }
        for (index, at) in chunks.positions().enumerate() {
            found.contacts.push(match earlier {
                Some(earlier) if !rejoin[index] => Arc::clone(&earlier.contacts[index]),
                _ => found.find_contacts(passability, rules, at, budget)?,
            });
        }
        budget.spend(found.contacts.iter().map(|contacts| contacts.list.len() as u64).sum::<u64>() / 8)?;
        found.join_contacts();
        found.join_links(links.iter().map(|link| [link.here, link.there]).chain(round_the_map));
        let lists = found.pieces.len() * 20 + size_of_val(&*found.names) + size_of_val(&*found.linked);
        found._charge = MemoryCharge::shared(size_of::<Self>() + lists);
        Ok(found)
    }

    fn index(&self, at: Pos) -> usize {
        (at.y * self.chunks.width() + at.x) as usize
    }

    /// Returns two flags for each chunk: whether its pieces may differ under `rules`, and whether its contacts may.
    fn changes(&self, rules: &MoveRules) -> (Vec<bool>, Vec<bool>) {
        let (mut recut, mut rejoin) = (vec![false; self.pieces.len()], vec![false; self.pieces.len()]);
        let mut mark_changed = |at: Pos| {
            recut[self.index(at)] = true;
            Rect::from(at).grown(1, 1).clip(self.chunks).positions().for_each(|near| rejoin[self.index(near)] = true);
        };
        for y in (0..self.chunks.height()).filter(|y| !self.free.shares_band(rules.free, *y)) {
            for at in (0..self.chunks.width()).map(|x| Pos::new(x, y)) {
                if self.free.block(at) != rules.free.block(at) {
                    mark_changed(at);
                }
            }
        }
        let none = || Cells::filled(self.free.bounds(), 0);
        let fenced: Vec<Pos> = match (self.fences.as_ref(), rules.fences) {
            (None, None) => Vec::new(),
            (Some(old), Some(new)) => old.changed_chunks(new).collect(),
            (Some(only), None) | (None, Some(only)) => only.changed_chunks(&none()).collect(),
        };
        let repainted: Vec<Pos> = match (self.transitions.as_ref(), rules.transitions) {
            (None, None) => Vec::new(),
            (Some(old), Some(new)) if old.agrees_with(new) => old.terrain.changed_chunks(&new.terrain).collect(),
            _ => self.chunks.positions().collect(),
        };
        fenced.into_iter().chain(repainted).for_each(mark_changed);
        (recut, rejoin)
    }

    #[inline]
    fn piece(&self, pos: Pos) -> (usize, u16) {
        let chunk = self.index(Pos::new(pos.x >> CHUNK_SHIFT, pos.y >> CHUNK_SHIFT));
        (chunk, self.pieces[chunk].at(pos))
    }

    fn find_contacts(
        &self,
        passability: &Passability,
        rules: &MoveRules,
        at: Pos,
        budget: &mut Budget,
    ) -> Result<Arc<Contacts>, Stop> {
        let chunk = chunk_rect(at);
        // Otherwise cells are joined just if they are side by side, which is found a word at a time.
        let by_steps = rules.topology.joins_at_corners() || rules.transitions.is_some() || rules.may_be_fenced(chunk);
        budget.spend(if by_steps { 256 } else { 8 })?;
        let mut contacts = Vec::new();
        let mut touch = |here: Pos, there: Pos| {
            let (other_chunk, other_piece) = self.piece(there);
            let contact = Contact { piece: self.piece(here).1, other_chunk: other_chunk as u32, other_piece };
            if contacts.last() != Some(&contact) {
                contacts.push(contact);
            }
        };
        for (dir, edge) in
            [(Dir::UP, chunk.min), (Dir::LEFT, chunk.min), (Dir::RIGHT, chunk.max), (Dir::DOWN, chunk.max)]
        {
            let (lines, line, column) = if dir.dx() == 0 {
                (&passability.free.rows, edge.y, at.x)
            } else {
                (&passability.free.columns, edge.x, at.y)
            };
            let place = |along: i32| {
                if dir.dx() == 0 { Pos::new(chunk.min.x + along, line) } else { Pos::new(line, chunk.min.y + along) }
            };
            let free = lines.word(line, column);
            if by_steps {
                for here in set_bits(free).map(place) {
                    let steps = rules.steps_from(here).map(|dir| rules.topology.step(here, dir));
                    steps.filter(|there| !chunk.contains(*there)).for_each(|there| touch(here, there));
                }
            } else if edge == chunk.max {
                let touching = free & lines.word(line + 1, column);
                set_bits(touching & !(touching << 1))
                    .map(place)
                    .for_each(|here| touch(here, rules.topology.step(here, dir)));
            }
        }
        contacts.sort_unstable();
        contacts.dedup();
        let charge = MemoryCharge::shared(size_of::<Contacts>() + size_of_val(&*contacts));
        Ok(Arc::new(Contacts { list: contacts.into(), _charge: charge }))
    }

    fn join_contacts(&mut self) {
        let mut count = 0;
        for pieces in &self.pieces {
            self.first.push(count);
            count += u32::from(pieces.at_edge);
        }
        let mut sets = UnionFind::new(count as usize);
        for (first, contacts) in self.first.iter().zip(&self.contacts) {
            for contact in &contacts.list {
                let other = self.first[contact.other_chunk as usize] + u32::from(contact.other_piece);
                sets.join(first + u32::from(contact.piece), other);
            }
        }
        self.names = sets.names();
    }

    fn join_links(&mut self, links: impl Iterator<Item = [Pos; 2]>) {
        let usable = links.filter(|ends| ends.iter().all(|end| self.free.get(*end)));
        let mut pairs: Vec<[Label; 2]> =
            usable.map(|ends| ends.map(|end| self.label(end))).filter(|[a, b]| a != b).collect();
        pairs.dedup();
        let mut labels = pairs.concat();
        labels.sort_unstable();
        labels.dedup();
        let mut sets = UnionFind::new(labels.len());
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

    /// The positions of one word of row `y` that have one of the `labels`.
    #[inline]
    pub fn word(&self, y: i32, column: i32, labels: &LabelSet) -> u64 {
        let chunk = self.index(Pos::new(column, y >> CHUNK_SHIFT));
        let wanted = |piece| labels.contains(self.label_of(chunk, piece));
        self.pieces[chunk].select(y, self.free.word(y, column), wanted)
    }
}

/// Both ends of each step that leads from one side of the map to the other.
fn steps_round(rules: &MoveRules, budget: &mut Budget) -> Result<Vec<[Pos; 2]>, Stop> {
    let (topology, map, mut steps) = (rules.topology, rules.free.bounds(), Vec::new());
    let column = |x: i32| (topology.seams().width > 0).then_some(Rect::new(Pos::new(x, 0), Pos::new(x, map.max.y)));
    let row = |y: i32| (topology.seams().height > 0).then_some(Rect::new(Pos::new(0, y), Pos::new(map.max.x, y)));
    // If every step can be taken back, one side of a seam has them all.
    let sides = [column(0), row(0), column(map.max.x), row(map.max.y)];
    for side in sides.into_iter().take(if rules.are_plain() { 2 } else { 4 }).flatten() {
        budget.spend(side.cells())?;
        for here in side.positions().filter(|pos| rules.free.get(*pos)) {
            let beyond = rules.steps_from(here).filter(|dir| !map.contains(topology.unrolled().step(here, *dir)));
            steps.extend(beyond.map(|dir| [here, topology.step(here, dir)]));
        }
    }
    Ok(steps)
}
