//! A map under one set of movement rules: what searches read.

pub(super) mod bitmap;
pub(super) mod components;
pub(super) mod floor;
pub(super) mod ground;
pub(super) mod shortcuts;
pub(super) mod tariff;

use std::sync::{Arc, OnceLock};

use components::Components;
use floor::Floor;
use ground::Ground;
use shortcuts::Shortcuts;
use tariff::Tariff;

use super::budget::{Budget, Stop};
use super::geometry::{Frame, Pos};
use super::map::cells::CHUNK_SHIFT;
use super::map::{Hop, MapData, Rules};
use super::memory::Weight;

#[derive(Debug)]
pub(crate) struct View {
    pub board: Arc<MapData>,
    pub rules: Rules,
    /// By terrain id; infinite where blocked.
    pub prices: Vec<f64>,
    /// Whether all free cells cost the same.
    pub uniform: bool,
    pub ground: Ground,
    pub tariff: Tariff,
    /// After an edit these wait for the first query that needs them.
    components: OnceLock<Arc<Components>>,
    earlier_components: Option<Arc<Components>>,
    shortcuts: OnceLock<Shortcuts>,
    _weight: Weight,
}

impl View {
    /// Takes what it can from the first of `relatives` that blocks the same terrain for the same
    /// size. They are views of this or an earlier version of the map.
    pub fn new<'a>(
        board: &Arc<MapData>,
        rules: Rules,
        relatives: impl IntoIterator<Item = &'a Self>,
        budget: &mut Budget,
    ) -> Result<Self, Stop> {
        budget.spend(board.layout.terrains.len() as u64)?;
        let prices = board.prices(&rules.costs).map_err(|fault| fault.at("/costs"))?;
        let passable: Vec<bool> = prices.iter().map(|price| price.is_finite()).collect();
        let (cells, bounds) = (&board.layout.cells, board.layout.frame.bounds());
        let relative =
            relatives.into_iter().find(|view| view.rules.size == rules.size && view.blocks_alike(board, &passable));
        let mut ground = relative.map_or_else(|| Ground::new(bounds, rules.size as i32), |view| view.ground.clone());
        match relative {
            Some(view) => ground.refresh(cells, &passable, cells.changed_chunks(&view.board.layout.cells), budget)?,
            None => ground.refresh(cells, &passable, bounds.blocks(CHUNK_SHIFT).positions(), budget)?,
        }
        let mut free = prices.iter().filter(|price| price.is_finite());
        let uniform = free.next().is_none_or(|first| free.all(|price| price == first));
        let bands = (bounds.width() + bounds.height()) as usize / 64 + 2;
        Ok(Self {
            board: Arc::clone(board),
            tariff: Tariff::new(board, &rules, &prices, 0.0),
            _weight: Weight::new(size_of::<Self>() + (prices.len() + bands) * 24 + rules.costs.table.len() * 64),
            rules,
            prices,
            uniform,
            ground,
            shortcuts: OnceLock::new(),
            components: OnceLock::new(),
            earlier_components: relative
                .and_then(|view| view.components.get().or(view.earlier_components.as_ref()))
                .cloned(),
        })
    }

    /// Whether each terrain id that both maps use is `passable` just as it is here.
    fn blocks_alike(&self, board: &MapData, passable: &[bool]) -> bool {
        let mut in_both = self.board.layout.present().filter(|(id, _)| board.layout.counts[usize::from(*id)] > 0);
        in_both.all(|(id, _)| self.prices[usize::from(id)].is_finite() == passable[usize::from(id)])
    }

    pub fn frame(&self) -> &Frame {
        &self.board.layout.frame
    }

    /// The steps of this view's rules on `ground`, which may have more blocked than the view's own.
    #[inline]
    pub fn floor<'a>(&'a self, ground: &'a Ground) -> Floor<'a> {
        Floor { free: &ground.free.rows, fences: &self.board.fences, size: ground.size, diagonal: self.rules.diagonal }
    }

    /// Each way that a link can be taken under these rules.
    #[inline]
    pub fn links(&self) -> &[Hop] {
        if self.rules.use_links { &self.board.links.outgoing } else { &[] }
    }

    #[inline]
    pub fn links_from(&self, pos: Pos) -> &[Hop] {
        if self.links().is_empty() { &[] } else { self.board.links.from(pos) }
    }

    #[inline]
    pub fn links_to(&self, pos: Pos) -> &[Hop] {
        if self.links().is_empty() { &[] } else { self.board.links.to(pos) }
    }

    /// `None` without links.
    pub fn shortcuts(&self) -> Option<&Shortcuts> {
        (!self.links().is_empty()).then(|| self.shortcuts.get_or_init(|| Shortcuts::of(self)))
    }

    /// What keeps this view from being plain ground, on which a step's cost is its length alone.
    pub fn irregularity(&self) -> Option<&'static str> {
        if !self.uniform {
            Some("the map's free cells do not all cost the same")
        } else if !self.links().is_empty() {
            Some("the map has links (use_links: false ignores them)")
        } else if !self.board.fences.is_empty() {
            Some("the map has fences")
        } else {
            None
        }
    }

    /// Whether labelling this view would be more than a patch of earlier labels.
    pub fn is_unlabelled(&self) -> bool {
        self.components.get().is_none() && self.earlier_components.is_none()
    }

    pub fn known_components(&self) -> Option<&Components> {
        self.components.get().map(Arc::as_ref)
    }

    pub fn components(&self, budget: &mut Budget) -> Result<&Components, Stop> {
        if let Some(known) = self.known_components() {
            return Ok(known);
        }
        let earlier = self.earlier_components.as_deref();
        let found = Components::find(&self.ground, &self.floor(&self.ground), self.links(), earlier, budget)?;
        Ok(self.components.get_or_init(|| Arc::new(found)))
    }
}
