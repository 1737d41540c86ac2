//! The ground around a cell as wedges, in each of which a straight line from that cell is known by its slope.
//!
//! Squares have eight such sectors and hexagons six. A slope is a fraction of small integers, rounded to an `f64`.
//! Equal fractions round alike and different ones lie many floats apart, so slopes compare exactly.

use super::{Dir, Topology};
use crate::engine::geometry::Pos;

/// A cell of a sector. It lies `depth` steps from the eye, and `across` runs from 0 to `depth`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Place {
    pub depth: i32,
    pub across: i32,
}

impl Place {
    /// The slope of the line to its centre.
    #[inline(always)]
    pub fn slope(self) -> f64 {
        f64::from(self.across) / f64::from(self.depth)
    }

    #[inline(always)]
    fn plus(self, (depth, across): Offset) -> Self {
        Self { depth: self.depth + depth, across: self.across + across }
    }
}

/// The slopes from `least` to `most`, both included.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slopes {
    pub least: f64,
    pub most: f64,
}

impl Slopes {
    pub const WHOLE_SECTOR: Self = Self { least: 0.0, most: 1.0 };

    #[inline(always)]
    pub fn contains(self, slope: f64) -> bool {
        self.least <= slope && slope <= self.most
    }

    pub fn is_empty(self) -> bool {
        self.least > self.most
    }

    fn shared_with(self, other: Self) -> Self {
        Self { least: self.least.max(other.least), most: self.most.min(other.most) }
    }
}

/// A difference in depth and across.
type Offset = (i32, i32);

/// The shape of a cell in a sector's coordinates. Its corners are counted from its centre, in parts of a step.
struct Outline {
    parts: i32,
    /// The corners that can have the least slope, and those that can have the most.
    extremes: [&'static [Offset]; 2],
    /// The neighbours that a line can go on to, each with the ends of the side between.
    sides: &'static [(Offset, [Offset; 2])],
    /// The corner by which a line can leave for a cell that shares no side with this one.
    far_corner: Offset,
    /// That cell, and the two that the line passes between.
    beyond: (Offset, [Offset; 2]),
}

const SQUARE: Outline = Outline {
    parts: 2,
    extremes: [&[(1, -1)], &[(-1, 1)]],
    sides: &[((1, 0), [(1, -1), (1, 1)]), ((0, 1), [(1, 1), (-1, 1)])],
    far_corner: (1, 1),
    beyond: ((1, 1), [(1, 0), (0, 1)]),
};

const HEXAGON: Outline = Outline {
    parts: 3,
    extremes: [&[(-1, -2), (1, -1)], &[(1, 2), (-1, 1)]],
    sides: &[
        ((0, -1), [(-1, -2), (1, -1)]),
        ((1, 0), [(1, -1), (2, 1)]),
        ((1, 1), [(2, 1), (1, 2)]),
        ((0, 1), [(1, 2), (-1, 1)]),
    ],
    far_corner: (2, 1),
    beyond: ((2, 1), [(1, 0), (1, 1)]),
};

/// One wedge around the cell `eye`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sector {
    /// The topology of the map, unrolled.
    topology: Topology,
    eye: Pos,
    /// The directions in which `depth` and `across` grow.
    axes: (Dir, Dir),
}

impl Topology {
    /// Sectors that together hold every cell around `eye`. Those on a boundary are in two.
    #[inline(always)]
    pub fn sectors(self, eye: Pos) -> impl Iterator<Item = Sector> {
        let topology = self.unrolled();
        let pairs = self.sides().flat_map(move |forward| self.sides().map(move |aside| (forward, aside)));
        pairs.map(move |axes| Sector { topology, eye, axes }).filter(move |sector| {
            let [ahead, beside] = [0, 1].map(|across| sector.pos(Place { depth: 1, across }));
            // Two neighbours of a hexagon bound one sector, whichever of them is counted from.
            topology.steps_between(eye, beside) == 1
                && (!sector.is_hexagonal() || topology.turn(eye, ahead, beside) > 0)
        })
    }
}

impl Sector {
    /// The unrolled position of a place.
    #[inline(always)]
    pub fn pos(self, place: Place) -> Pos {
        self.topology.run(self.topology.run(self.eye, self.axes.0, place.depth), self.axes.1, place.across)
    }

    /// The lines that enter a cell, and do not just touch it.
    #[inline]
    pub fn entering(self, place: Place) -> Slopes {
        let [low, high] = self.outline().extremes.map(|corners| corners.iter().map(|at| self.slope_to(place, *at)));
        Slopes { least: low.fold(f64::MAX, f64::min).next_up(), most: high.fold(f64::MIN, f64::max).next_down() }
    }

    /// Each step by which lines leave a cell through a side, with those lines.
    pub fn side_exits(self, place: Place) -> impl Iterator<Item = (Dir, Slopes)> {
        self.outline().sides.iter().map(move |&(step, ends)| {
            let ([least, most], next) = (ends.map(|end| self.slope_to(place, end)), place.plus(step));
            let lines = Slopes { least, most }.shared_with(self.entering(place)).shared_with(self.entering(next));
            (self.topology.direction(self.pos(place), self.pos(next)), lines)
        })
    }

    /// If a line leaves a cell through a corner and enters neither of the two cells there, returns the cell that it
    /// enters next, and those two. Of hexagons, only the ones in the middle of the sector have such a line.
    #[inline(always)]
    pub fn corner_exit(self, place: Place) -> Option<(Place, [Place; 2])> {
        let (beyond, [left, right]) = self.outline().beyond;
        (!self.is_hexagonal() || place.depth == 2 * place.across)
            .then(|| (place.plus(beyond), [place.plus(left), place.plus(right)]))
    }

    /// The one line that takes [`Self::corner_exit`].
    pub fn through_corner(self, place: Place) -> Slopes {
        let slope = self.slope_to(place, self.outline().far_corner);
        Slopes { least: slope, most: slope }
    }

    /// The slope of a corner of a cell. One that lies behind the eye has an infinite slope.
    #[inline(always)]
    fn slope_to(self, place: Place, (depth, across): Offset) -> f64 {
        let parts = self.outline().parts;
        f64::from(parts * place.across + across) / f64::from((parts * place.depth + depth).max(0))
    }

    #[inline(always)]
    fn outline(self) -> &'static Outline {
        if self.is_hexagonal() { &HEXAGON } else { &SQUARE }
    }

    #[inline(always)]
    fn is_hexagonal(self) -> bool {
        matches!(self.topology, Topology::Hex(_))
    }
}
