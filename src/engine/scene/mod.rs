//! A view with one request's obstacles and penalties laid over it.

mod prices;
pub(super) mod sight;

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use prices::Prices;

use super::budget::{Budget, Stop};
use super::fault::Fault;
use super::geometry::{Dirs, Frame, Pos};
use super::index::IndexSlot;
use super::map::{Hop, for_each};
use super::query::Overlay;
use super::view::View;
use super::view::components::{Components, Label};
use super::view::floor::Floor;
use super::view::ground::Ground;
use super::view::tariff::{Steps, Tariff};

const MOST_PENALTY: f64 = 10_000.0;

/// The ground with obstacles on it.
#[derive(Debug)]
struct Obstructed {
    ground: Ground,
    components: OnceLock<Components>,
    /// What these obstacles were added to, if that has obstacles too.
    under: Option<Arc<Obstructed>>,
}

impl Obstructed {
    fn components(&self, view: &View, budget: &mut Budget) -> Result<&Components, Stop> {
        if let Some(known) = self.components.get() {
            return Ok(known);
        }
        let under = match &self.under {
            Some(under) => under.components(view, budget)?,
            None => view.components(budget)?,
        };
        let found = Components::find(&self.ground, &view.floor(&self.ground), view.links(), Some(under), budget)?;
        Ok(self.components.get_or_init(|| found))
    }
}

/// Sorted labels. A free start has one, and needs no allocation.
pub(crate) enum Labels {
    One(Label),
    Several(Vec<Label>),
}

impl Labels {
    pub fn as_slice(&self) -> &[Label] {
        match self {
            Self::One(label) => std::slice::from_ref(label),
            Self::Several(labels) => labels,
        }
    }
}

/// What a question is asked of. Copies are cheap, and share all that is worked out on the way.
#[derive(Clone, Debug)]
pub struct Scene {
    pub(crate) view: Arc<View>,
    pub(crate) index: Arc<IndexSlot>,
    obstructed: Option<Arc<Obstructed>>,
    priced: Option<Arc<(Prices, Tariff)>>,
}

impl Scene {
    pub(crate) fn new(view: Arc<View>, index: Arc<IndexSlot>) -> Self {
        let priced = (view.ground.size > 1 && !view.uniform)
            .then(|| Arc::new((Prices::new(view.ground.bounds(), Vec::new()), view.tariff.clone())));
        Self { view, index, obstructed: None, priced }
    }

    /// This scene with more obstacles and penalties, which are clipped to the map.
    pub fn with(&self, overlay: &Overlay, budget: &mut Budget) -> Result<Self, Stop> {
        let (frame, mut scene) = (self.frame(), self.clone());
        let (mut obstacles, mut penalties) = (Vec::new(), Vec::new());
        for_each("obstacles", &overlay.obstacles, |area| frame.clip(*area).map(|rect| obstacles.push(rect)))?;
        for_each("penalties", &overlay.penalties, |penalty| {
            Fault::unless_within("cost", penalty.cost, 0.0, MOST_PENALTY)?;
            penalties.push((frame.clip(penalty.area).map_err(|fault| fault.at("/area"))?, penalty.cost));
            Ok(())
        })?;
        obstacles.retain(|rect| !rect.is_empty());
        if !obstacles.is_empty() {
            let mut ground = self.ground().clone();
            ground.block(obstacles, budget)?;
            scene.obstruct(ground);
        }
        penalties.retain(|(rect, cost)| !rect.is_empty() && *cost > 0.0);
        if !penalties.is_empty() {
            penalties.extend(self.priced.iter().flat_map(|priced| &priced.0.penalties));
            budget.spend((penalties.len() + self.view.prices.len()) as u64)?;
            let most = penalties.iter().map(|(_, cost)| cost).sum();
            let tariff = Tariff::new(&self.view.board, &self.view.rules, &self.view.prices, most);
            scene.priced = Some(Arc::new((Prices::new(frame.bounds(), penalties), tariff)));
        }
        Ok(scene)
    }

    fn obstruct(&mut self, ground: Ground) {
        let under = self.obstructed.take();
        self.obstructed = Some(Arc::new(Obstructed { ground, components: OnceLock::new(), under }));
    }

    /// The scene for a unit at `start`: no obstacle lies on the cells that it covers.
    pub(crate) fn cleared_at(&self, start: Pos) -> Cow<'_, Self> {
        let (footprint, base) = (self.ground().footprint(start), &self.view.ground);
        if !self.has_obstacles() || !self.ground().blocks_more(base, footprint) {
            return Cow::Borrowed(self);
        }
        let (mut scene, mut ground) = (self.clone(), self.ground().clone());
        ground.restore(base, footprint);
        scene.obstruct(ground);
        Cow::Owned(scene)
    }

    /// A scene with the same cheapest paths from `start` as [`Self::cleared_at`] gives. A unit of one
    /// cell needs no copy: it may step off an obstacle, and gains nothing by passing its start again.
    pub(crate) fn leaving(&self, start: Pos) -> Cow<'_, Self> {
        if self.ground().size == 1 { Cow::Borrowed(self) } else { self.cleared_at(start) }
    }

    #[inline]
    pub(crate) fn frame(&self) -> &Frame {
        self.view.frame()
    }

    #[inline]
    pub(crate) fn ground(&self) -> &Ground {
        self.obstructed.as_ref().map_or(&self.view.ground, |obstructed| &obstructed.ground)
    }

    #[inline]
    pub(crate) fn floor(&self) -> Floor<'_> {
        self.view.floor(self.ground())
    }

    #[inline]
    pub(crate) fn tariff(&self) -> &Tariff {
        self.priced.as_ref().map_or(&self.view.tariff, |priced| &priced.1)
    }

    pub(crate) fn has_obstacles(&self) -> bool {
        self.obstructed.is_some()
    }

    pub(crate) fn has_penalties(&self) -> bool {
        self.priced.as_ref().is_some_and(|priced| !priced.0.penalties.is_empty())
    }

    /// What keeps this scene from being plain ground, on which jump point search is exact.
    pub(crate) fn irregularity(&self) -> Option<&'static str> {
        self.view.irregularity().or(self.has_penalties().then_some("the query has penalties"))
    }

    /// What it costs to enter a free position.
    #[inline]
    pub(crate) fn steps_onto(&self, pos: Pos) -> Steps {
        match &self.priced {
            Some(priced) => priced.1.priced(priced.0.at(&self.view, pos)),
            None if self.view.uniform => self.view.tariff.cheapest,
            None => self.view.tariff.terrain(self.view.board.layout.cells.get(pos)),
        }
    }

    /// What it costs to enter `pos` and each of its neighbours, all free, if that is the same.
    #[inline]
    pub(crate) fn steps_around(&self, pos: Pos) -> Option<Steps> {
        if self.priced.is_none() && self.view.uniform {
            return Some(self.view.tariff.cheapest);
        }
        let steps = self.steps_onto(pos);
        Dirs::ALL.into_iter().all(|dir| self.steps_onto(pos.step(dir)) == steps).then_some(steps)
    }

    /// The links from `pos` that end where the unit fits.
    #[inline]
    pub(crate) fn links_from(&self, pos: Pos) -> impl Iterator<Item = &Hop> {
        self.view.links_from(pos).iter().filter(|hop| self.ground().is_free(hop.there))
    }

    /// The positions that one step or link from `pos` leads to.
    pub(crate) fn next_to(&self, pos: Pos) -> impl Iterator<Item = Pos> {
        self.floor().steps_from(pos).map(move |dir| pos.step(dir)).chain(self.links_from(pos).map(|hop| hop.there))
    }

    /// The labels with the obstacles counted, if they are at hand; else those without, if they are.
    pub(crate) fn known_components(&self) -> Option<&Components> {
        self.obstructed.as_ref().and_then(|obstructed| obstructed.components.get()).or(self.view.known_components())
    }

    /// The labels with the obstacles counted.
    pub(crate) fn components(&self, budget: &mut Budget) -> Result<&Components, Stop> {
        match &self.obstructed {
            Some(obstructed) => obstructed.components(&self.view, budget),
            None => self.view.components(budget),
        }
    }

    /// The sorted labels of all that a unit at `start` may reach.
    pub(crate) fn labels_from(&self, start: Pos, components: &Components) -> Labels {
        if self.ground().is_free(start) {
            return Labels::One(components.label(start));
        }
        let mut labels: Vec<Label> = self.next_to(start).map(|pos| components.label(pos)).collect();
        labels.sort_unstable();
        labels.dedup();
        Labels::Several(labels)
    }
}
