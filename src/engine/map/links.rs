//! Stairs, portals and ledges: steps between any two cells.

use std::collections::HashSet;

use crate::engine::fault::{Fault, FaultKind};
use crate::engine::geometry::{Frame, Point, Pos};
use crate::engine::memory::MemoryCharge;

/// Bounds what a query spends on its heuristic, and an edit on sorting.
pub const MAX_LINKS: usize = 262_144;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Link {
    pub from: Point,
    pub to: Point,
    pub cost: f64,
    pub one_way: bool,
}

/// Names a link or a fence. A two-way one is matched either way round.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ends {
    pub from: Point,
    pub to: Point,
}

impl Ends {
    pub(super) fn locate(self, frame: &Frame) -> Result<(Pos, Pos), Fault> {
        Ok((
            frame.pos(self.from).map_err(|fault| fault.at("/from"))?,
            frame.pos(self.to).map_err(|fault| fault.at("/to"))?,
        ))
    }
}

impl Link {
    pub(super) fn ends(&self) -> Ends {
        Ends { from: self.from, to: self.to }
    }

    pub(super) fn validate(&self, frame: &Frame) -> Result<(), Fault> {
        self.ends().locate(frame)?;
        if self.cost == 0.0 || (0.001..=1e9).contains(&self.cost) {
            return Ok(());
        }
        Err(Fault::field("/cost", format!("a link's cost must be 0, or from 0.001 to 1000000000, not {}", self.cost)))
    }

    pub(super) fn is_among(&self, named: &HashSet<Ends>) -> bool {
        named.contains(&self.ends()) || (!self.one_way && named.contains(&Ends { from: self.to, to: self.from }))
    }
}

/// One way of taking a link, seen from its end `here`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DirectedLink {
    pub here: Pos,
    pub there: Pos,
    pub cost: f64,
}

/// What the costs of a map's links come to.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct LinkCosts {
    /// Of those that are not free.
    pub least: Option<f64>,
    pub most: f64,
    pub sum: f64,
}

/// A map's links, with a quick way to those at a position.
#[derive(Debug)]
pub(crate) struct Links {
    pub list: Vec<Link>,
    pub costs: LinkCosts,
    /// Sorted by `here`, which is where they start.
    pub outgoing: Vec<DirectedLink>,
    /// Sorted by `here`, which is where they end.
    incoming: Vec<DirectedLink>,
    /// A one-hash Bloom filter of all ends, which spares most positions the binary search.
    filter: Vec<u64>,
    _charge: MemoryCharge,
}

impl Links {
    /// The links must have passed [`Link::validate`].
    pub fn new(list: Vec<Link>, frame: &Frame) -> Result<Self, Fault> {
        if list.len() > MAX_LINKS {
            let detail = format!("a map holds at most {MAX_LINKS} links, not {}; no flag raises that", list.len());
            return Err(Fault::new(FaultKind::TooLarge, detail));
        }
        let mut outgoing = Vec::new();
        for link in list.iter().filter(|link| link.from != link.to) {
            let (from, to) = link.ends().locate(frame)?;
            outgoing.push(DirectedLink { here: from, there: to, cost: link.cost });
            if !link.one_way {
                outgoing.push(DirectedLink { here: to, there: from, cost: link.cost });
            }
        }
        let mut incoming: Vec<DirectedLink> =
            outgoing.iter().map(|hop| DirectedLink { here: hop.there, there: hop.here, cost: hop.cost }).collect();
        outgoing.sort_by_key(|hop| (hop.here, hop.there));
        incoming.sort_by_key(|hop| (hop.here, hop.there));
        let mut filter = vec![0; outgoing.len().next_power_of_two()];
        for hop in outgoing.iter().chain(&incoming) {
            let (word, bit) = slot(hop.here, filter.len());
            filter[word] |= bit;
        }
        let directed = (outgoing.capacity() + incoming.capacity()) * size_of::<DirectedLink>();
        let charge = MemoryCharge::shared(
            size_of::<Self>() + list.capacity() * size_of::<Link>() + directed + size_of_val(&*filter),
        );
        let paid = list.iter().map(|link| link.cost).filter(|cost| *cost > 0.0);
        let costs =
            LinkCosts { least: paid.clone().reduce(f64::min), most: paid.clone().fold(0.0, f64::max), sum: paid.sum() };
        Ok(Self { list, costs, outgoing, incoming, filter, _charge: charge })
    }

    #[inline]
    pub fn from(&self, pos: Pos) -> &[DirectedLink] {
        self.at(&self.outgoing, pos)
    }

    #[inline]
    pub fn to(&self, pos: Pos) -> &[DirectedLink] {
        self.at(&self.incoming, pos)
    }

    #[inline]
    fn at<'a>(&self, hops: &'a [DirectedLink], pos: Pos) -> &'a [DirectedLink] {
        let (word, bit) = slot(pos, self.filter.len());
        if self.filter[word] & bit == 0 {
            return &[];
        }
        let rest = &hops[hops.partition_point(|hop| hop.here < pos)..];
        &rest[..rest.partition_point(|hop| hop.here == pos)]
    }
}

#[inline]
fn slot(pos: Pos, words: usize) -> (usize, u64) {
    let hash = u64::from(pos.key()).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((hash >> 32) as usize & (words - 1), 1 << (hash >> 58))
}
