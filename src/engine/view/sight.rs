//! What stops sight in a scene.
//!
//! Where the rules name no terrain, that is what stops a unit of one cell. Where they do, sight reads the map's own
//! cells through a table by terrain id. Either way it has no grid of its own to build, or to patch after an edit.

use std::sync::OnceLock;

use super::View;
use super::bitmap::Bitmap;
use super::line::line_stop;
use crate::engine::budget::{Budget, Stop};
use crate::engine::geometry::{Pos, Rect};
use crate::engine::map::cells::Cells;
use crate::engine::map::{Fences, Floors, SightRules, Terrain};
use crate::engine::memory::MemoryCharge;
use crate::engine::topology::{Dir, Dirs, Topology};

/// Rules of sight for one view.
#[derive(Debug)]
pub(crate) struct Sight {
    pub rules: SightRules,
    clear: OnceLock<Clear>,
}

/// What lets sight through.
#[derive(Debug)]
pub(super) struct Clear {
    /// By terrain id.
    pub terrains: Box<[bool]>,
    /// By kind.
    pub fences: Box<[bool]>,
    _charge: MemoryCharge,
}

impl PartialEq for Sight {
    fn eq(&self, other: &Self) -> bool {
        self.rules == other.rules
    }
}

impl Eq for Sight {}

impl Sight {
    pub fn new(rules: SightRules) -> Self {
        Self { rules, clear: OnceLock::new() }
    }

    /// Looks up each terrain of `view`, the first time.
    pub(super) fn clear(&self, view: &View, budget: &mut Budget) -> Result<&Clear, Stop> {
        let (SightRules { transparent, opaque, .. }, map) = (&self.rules, &view.map);
        let count = view.terrain_costs.len() + view.fencing.costs.len();
        if self.clear.get().is_none() {
            budget.spend(count as u64)?;
        }
        let is_clear = |(terrain, cost): (Option<&Terrain>, &f64)| {
            terrain.is_some_and(|it| if cost.is_finite() { !opaque.contains(it) } else { transparent.contains(it) })
        };
        Ok(self.clear.get_or_init(|| Clear {
            terrains: map.layout.terrains().iter().map(Some).zip(view.terrain_costs.iter()).map(is_clear).collect(),
            fences: map.fences.terrains().zip(&view.fencing.costs).map(is_clear).collect(),
            _charge: MemoryCharge::new(count),
        }))
    }
}

/// The cells and fences of a scene as sight meets them. The size of the unit plays no part.
#[derive(Clone, Copy)]
pub(crate) struct Sightlines<'a> {
    pub topology: Topology,
    pub bounds: Rect,
    /// The map's fences if it has any, with the kinds that let sight through.
    pub fences: Option<(&'a Fences, &'a [bool])>,
    /// A cell is clear only if its bit is set here.
    pub(super) open: Option<&'a Bitmap>,
    /// A cell is clear only if the table says so of its terrain id.
    pub(super) terrain: Option<(&'a Cells, &'a [bool])>,
    /// A cell is clear only if it is on one of these.
    pub(super) floors: Option<&'a Floors>,
    /// Whether each line is looked along from its far end, which one-way fences make a difference to.
    pub(super) is_reversed: bool,
}

impl Sightlines<'_> {
    /// Whether sight passes through a cell. It passes through none off the map.
    #[inline(always)]
    pub fn is_clear(&self, pos: Pos) -> bool {
        self.bounds.contains(pos)
            && self.open.is_none_or(|open| open.get(pos))
            && self.terrain.is_none_or(|(cells, is_clear)| is_clear[usize::from(cells.get(pos))])
            && self.floors.is_none_or(|floors| floors.numbers.get(pos) > 0)
    }

    /// The same lines looked along from their far ends, so that a field of view holds the cells that see its centre.
    pub fn reversed(self) -> Self {
        Self { is_reversed: self.fences.is_some(), ..self }
    }

    /// The sides of a cell through which a fence lets no line leave.
    #[inline(always)]
    pub(super) fn fenced_sides(&self, cell: Pos) -> Dirs {
        let Some((fences, clear)) = self.fences else { return Dirs(0) };
        if !self.is_reversed {
            return fences.shut_sides(cell, clear);
        }
        self.topology.sides().retain(|dir| {
            let next = self.topology.step(cell, dir);
            self.bounds.contains(next) && !self.is_open(next, dir.opposite())
        })
    }

    /// Whether no fence stops a line that leaves a cell through a `side`.
    #[inline(always)]
    fn is_open(&self, cell: Pos, side: Dir) -> bool {
        self.fences.is_none_or(|(fences, clear)| !fences.shut_sides(cell, clear).has(side))
    }

    /// Whether nothing stops the line from one cell to another, which is unrolled.
    pub fn line_is_clear(&self, mut from: Pos, mut to: Pos) -> bool {
        if self.is_reversed {
            let end = self.topology.seams().fold(to);
            (from, to) = (end, Pos::new(from.x + end.x - to.x, from.y + end.y - to.y));
        }
        let (is_clear, is_open) = (|pos: Pos| self.is_clear(pos), |pos: Pos, side: Dir| self.is_open(pos, side));
        line_stop(self.topology, (from, to), is_clear, is_open, |pos, _| pos == from || is_clear(pos)).is_none()
    }

    /// Whether `wall` turns a face toward `eye` that `is_lit`: whether it touches such a cell on the eye's side of it,
    /// with no fence between. A cell across a corner is on the eye's side if the two cells beside that corner are.
    pub fn shows_a_face(&self, wall: Pos, eye: Pos, is_lit: impl Fn(Pos) -> bool) -> bool {
        let topology = self.topology;
        let apart = |cell: Pos| topology.squared_distance(cell, eye.into());
        let is_nearer = |dir: Dir| apart(topology.step(wall, dir)) < apart(wall);
        let is_open = |from: Pos, side: Dir| self.is_open(from, side);
        topology.directions().any(|dir| {
            let cell = topology.step(wall, dir);
            if !self.bounds.contains(cell) || !is_lit(cell) {
                return false;
            }
            if topology.sides().has(dir) {
                return is_nearer(dir) && is_open(cell, dir.opposite());
            }
            let [across, along] = dir.opposite().sides();
            let way = |first: Dir, second: Dir| is_open(cell, first) && is_open(topology.step(cell, first), second);
            dir.sides().into_iter().all(is_nearer) && (way(across, along) || way(along, across))
        })
    }

    /// Whether one cell sees another. A cell that is equally far both ways round is seen if either line is clear.
    pub fn sees(&self, from: Pos, to: Pos, budget: &mut Budget) -> Result<bool, Stop> {
        for to in self.topology.nearest_copies(from, to) {
            budget.spend(1 + self.topology.unrolled().steps_between(from, to) as u64 / 4)?;
            if self.line_is_clear(from, to) {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
