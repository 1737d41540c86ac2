//! Stairs, portals and ledges: steps between any two cells.

use std::collections::{BTreeMap, HashSet};
use std::sync::{Arc, LazyLock};

use super::terrain::Terrain;
use crate::engine::fault::{Fault, FaultKind};
use crate::engine::geometry::{Frame, Point, Pos};
use crate::engine::memory::MemoryCharge;

/// Bounds what a query spends on its heuristic, and an edit on sorting.
pub const MAX_LINKS: usize = 262_144;
/// The most that a link may cost, also after its terrain has multiplied that.
const MAX_LINK_COST: f64 = 1e9;

#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    pub from: Point,
    pub to: Point,
    pub cost: f64,
    pub one_way: bool,
    /// Its cost multiplies the link's, and shuts the link where it is blocked.
    pub terrain: Option<Terrain>,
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
    pub fn ends(&self) -> Ends {
        Ends { from: self.from, to: self.to }
    }

    pub(super) fn validate(&self, frame: &Frame) -> Result<(), Fault> {
        self.ends().locate(frame)?;
        if self.cost == 0.0 || (0.001..=MAX_LINK_COST).contains(&self.cost) {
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

/// The range and the total of the costs of some links.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct LinkCosts {
    /// The least cost of a link that is not free.
    pub least: Option<f64>,
    pub most: f64,
    pub sum: f64,
}

/// A map's links.
#[derive(Debug)]
pub(crate) struct Links {
    pub list: Vec<Link>,
    /// The terrains that the links have, each with the cost of its dearest link.
    terrains: BTreeMap<Terrain, f64>,
    /// The links for a unit to which each of those terrains costs 1.
    pub unpriced: Arc<DirectedLinks>,
    _charge: MemoryCharge,
}

impl Links {
    /// The links must have passed [`Link::validate`].
    pub fn new(list: Vec<Link>, frame: &Frame) -> Result<Self, Fault> {
        if list.len() > MAX_LINKS {
            let detail = format!("a map holds at most {MAX_LINKS} links, not {}; no flag raises that", list.len());
            return Err(Fault::new(FaultKind::TooLarge, detail));
        }
        let mut terrains = BTreeMap::<Terrain, f64>::new();
        for (terrain, cost) in list.iter().filter_map(|link| Some((link.terrain.clone()?, link.cost))) {
            terrains.entry(terrain).and_modify(|dearest| *dearest = dearest.max(cost)).or_insert(cost);
        }
        let unpriced = Arc::new(DirectedLinks::new(list.iter().map(|link| (link, link.cost)), frame)?);
        let charge =
            MemoryCharge::shared(size_of::<Self>() + list.capacity() * size_of::<Link>() + terrains.len() * 48);
        Ok(Self { list, terrains, unpriced, _charge: charge })
    }

    pub fn terrain_count(&self) -> usize {
        self.terrains.len()
    }

    /// Returns the *price* of each of the links' terrains, in order: its cost by `cost_of`, which multiplies the cost
    /// of its links. Refuses a price that makes a link too dear.
    pub(super) fn prices(&self, cost_of: impl Fn(&Terrain) -> Result<f64, Fault>) -> Result<Vec<f64>, Fault> {
        let price = |(terrain, dearest): (&Terrain, &f64)| match cost_of(terrain)? {
            price if price.is_finite() && price * dearest > MAX_LINK_COST => {
                let detail = format!(
                    "the terrain {:?} costs {price}, so a link of cost {dearest} would cost more than {MAX_LINK_COST}",
                    terrain.to_string()
                );
                Err(Fault::new(FaultKind::InvalidField, detail))
            }
            price => Ok(price),
        };
        self.terrains.iter().map(price).collect()
    }

    /// The links that a unit can take if their terrains have these [`Self::prices`].
    pub fn priced(&self, prices: &[f64], frame: &Frame) -> Result<Arc<DirectedLinks>, Fault> {
        if prices.iter().all(|price| *price == 1.0) {
            return Ok(Arc::clone(&self.unpriced));
        }
        let prices: BTreeMap<&Terrain, &f64> = self.terrains.keys().zip(prices).collect();
        let priced = self.list.iter().map(|link| (link, link.terrain.as_ref().map_or(1.0, |terrain| *prices[terrain])));
        let open = priced.filter(|(_, price)| price.is_finite()).map(|(link, price)| (link, link.cost * price));
        DirectedLinks::new(open, frame).map(Arc::new)
    }
}

/// Each way that some links can be taken, with a quick way to those at a position.
#[derive(Debug)]
pub(crate) struct DirectedLinks {
    pub costs: LinkCosts,
    /// Sorted by `here`, which is where they start.
    pub outgoing: Vec<DirectedLink>,
    /// Sorted by `here`, which is where they end.
    incoming: Vec<DirectedLink>,
    /// A one-hash Bloom filter of all ends, which spares most positions the binary search.
    filter: Vec<u64>,
    _charge: MemoryCharge,
}

impl DirectedLinks {
    /// No links at all, as every caller shares them.
    pub fn none() -> Arc<Self> {
        static NONE: LazyLock<Arc<DirectedLinks>> = LazyLock::new(|| {
            let (outgoing, incoming, costs, charge) = Default::default();
            Arc::new(DirectedLinks { costs, outgoing, incoming, filter: vec![0], _charge: charge })
        });
        Arc::clone(&NONE)
    }

    /// Takes each link with what it costs.
    fn new<'a>(links: impl Iterator<Item = (&'a Link, f64)> + Clone, frame: &Frame) -> Result<Self, Fault> {
        let mut outgoing = Vec::new();
        for (link, cost) in links.clone().filter(|(link, _)| link.from != link.to) {
            let (from, to) = link.ends().locate(frame)?;
            outgoing.push(DirectedLink { here: from, there: to, cost });
            if !link.one_way {
                outgoing.push(DirectedLink { here: to, there: from, cost });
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
        let charge = MemoryCharge::shared(size_of::<Self>() + directed + size_of_val(&*filter));
        let paid = links.map(|(_, cost)| cost).filter(|cost| *cost > 0.0);
        let costs =
            LinkCosts { least: paid.clone().reduce(f64::min), most: paid.clone().fold(0.0, f64::max), sum: paid.sum() };
        Ok(Self { costs, outgoing, incoming, filter, _charge: charge })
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
