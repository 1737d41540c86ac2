//! The grid of hexagons, on which a step goes in one of six directions.
//!
//! It is worked out for rows of hexagons in doubled coordinates: `u` counts half cells along a row, and `v` counts
//! rows. Columns of hexagons are the same with x and y swapped. A [`Dir`] is a point of the compass here, so the
//! column and row that it leads to depend on where it starts.

use super::direction::{Dir, Dirs};
use crate::engine::geometry::{Parts, Period, Pos, Rect, Seams, add_strip};

/// A way across the grid, in half cells along the rows and in rows.
pub(super) type Way = (i32, i32);

/// The six steps, each next to the one before.
const STEPS: [Way; 6] = [(2, 0), (1, 1), (-1, 1), (-2, 0), (-1, -1), (1, -1)];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct HexGrid {
    /// Whether it is columns that are shifted against each other, and not rows.
    pub in_columns: bool,
    /// Whether the map's first row or column is one of the shifted ones.
    pub first_is_shifted: bool,
    pub seams: Seams,
}

/// The steps that a way takes on open ground.
#[inline(always)]
pub(super) fn length((du, dv): Way) -> i32 {
    dv.abs().max((du.abs() + dv.abs()) / 2)
}

/// The scalar product of two ways, where a step has the length 2.
#[inline(always)]
const fn dot(a: Way, b: Way) -> i64 {
    a.0 as i64 * b.0 as i64 + 3 * a.1 as i64 * b.1 as i64
}

/// Neighbours.
impl HexGrid {
    /// Swaps x and y if the hexagons lie in columns, and so also swaps them back.
    #[inline(always)]
    fn turned(self, pos: Pos) -> Pos {
        if self.in_columns { Pos::new(pos.y, pos.x) } else { pos }
    }

    #[inline(always)]
    fn turned_rect(self, rect: Rect) -> Rect {
        if self.in_columns { rect.transposed() } else { rect }
    }

    /// After how many cells a row repeats, and after how many rows the map does.
    #[inline(always)]
    fn periods(self) -> (Period, Period) {
        let seams = if self.in_columns { self.seams.transposed() } else { self.seams };
        (seams.x(), seams.y())
    }

    /// 1 if row `v` is shifted, and else 0.
    #[inline(always)]
    fn shift(self, v: i32) -> i32 {
        (v ^ i32::from(self.first_is_shifted)) & 1
    }

    /// Whether the row or the column of `pos` is shifted.
    #[inline(always)]
    fn is_shifted(self, pos: Pos) -> bool {
        self.shift(self.turned(pos).y) == 1
    }

    #[inline(always)]
    pub(super) fn doubled(self, pos: Pos) -> Way {
        let Pos { x, y } = self.turned(pos);
        (2 * x + self.shift(y), y)
    }

    #[inline(always)]
    fn way_of(self, dir: Dir) -> Way {
        let Pos { x, y } = self.turned(Pos::new(dir.dx(), dir.dy()));
        (if y == 0 { 2 * x } else { x }, y)
    }

    /// The direction of the first step of a way. Steps that change the row come first.
    #[inline(always)]
    pub(super) fn dir_of(self, (du, dv): Way) -> Dir {
        let Pos { x, y } = self.turned(Pos::new(if du == 0 { dv } else { du }.signum(), dv.signum()));
        Dir::new(x, y)
    }

    pub(super) const fn dirs(self) -> Dirs {
        Dirs(if self.in_columns { 0b111_000_111 } else { 0b101_101_101 })
    }

    /// The unrolled position at the end of a way from `pos`.
    #[inline(always)]
    pub(super) fn moved(self, pos: Pos, (du, dv): Way) -> Pos {
        let (u, v) = self.doubled(pos);
        self.turned(Pos::new((u + du) >> 1, v + dv))
    }

    /// The unrolled position that is so many `steps` from `pos` in one direction.
    #[inline(always)]
    pub(super) fn run(self, pos: Pos, dir: Dir, steps: i32) -> Pos {
        let (du, dv) = self.way_of(dir);
        self.moved(pos, (du * steps, dv * steps))
    }

    /// Turns the bits of the 3 × 3 columns and rows around `pos` into a bit for each direction.
    #[inline(always)]
    pub(super) fn by_compass(self, pos: Pos, block: u16) -> u16 {
        match (self.in_columns, self.is_shifted(pos)) {
            (false, true) => block & 0b100_111_100 | (block & 0b010_000_010) >> 1,
            (false, false) => block & 0b001_111_001 | (block & 0b010_000_010) << 1,
            (true, true) => block & 0b111_010_010 | (block & 0b000_101_000) >> 3,
            (true, false) => block & 0b010_010_111 | (block & 0b000_101_000) << 3,
        }
    }

    /// The steps that lead back to the cell that a step in direction `arrival` has left, or to a neighbour of it.
    #[inline(always)]
    pub(super) fn backward(self, arrival: Dir) -> Dirs {
        let rows = [0x160, 0, 0x148, 0x124, 0, 0x049, 0x025, 0, 0x00d];
        let columns = [0x184, 0x1c0, 0x0c1, 0, 0, 0, 0x106, 0x007, 0x043];
        Dirs(if self.in_columns { columns } else { rows }[usize::from(arrival.0)])
    }
}

/// Distances. Each takes the shorter way round.
impl HexGrid {
    #[inline(always)]
    pub(super) fn way(self, from: Pos, to: Pos) -> Way {
        let ((from, to), (along, across)) = ((self.doubled(from), self.doubled(to)), self.periods());
        (Period(2 * along.0).shorter(to.0 - from.0), across.shorter(to.1 - from.1))
    }

    /// The way from one position to another, and those the other way round that are as short.
    pub(super) fn ways(self, from: Pos, to: Pos) -> impl Iterator<Item = Way> {
        let ((du, dv), (along, across)) = (self.way(from, to), self.periods());
        across.equal_ways(dv).flat_map(move |dv| Period(2 * along.0).equal_ways(du).map(move |du| (du, dv)))
    }

    /// A way in whole cells along x and y, with half cells rounded away from 0.
    #[inline]
    pub(super) fn in_cells(self, (du, dv): Way) -> (i32, i32) {
        let Pos { x, y } = self.turned(Pos::new((du + du.signum()) / 2, dv));
        (x, y)
    }

    /// How many half cells `u` lies beside the cells that row `v` has in a turned rectangle.
    #[inline(always)]
    fn beside_row(self, u: i32, rect: Rect, v: i32) -> i32 {
        let span = (2 * rect.min.x + self.shift(v), 2 * rect.max.x + self.shift(v));
        match Period(2 * self.periods().0.0).way_into(u, span) {
            0 => (u - span.0) & 1,
            du => du,
        }
    }

    /// The way of fewest steps from `pos` into `rect`. It ends in the nearest row, as no other can save a step.
    #[inline(always)]
    pub(super) fn way_into(self, pos: Pos, rect: Rect) -> Way {
        let ((u, v), rect) = (self.doubled(pos), self.turned_rect(rect));
        let dv = self.periods().1.way_into(v, (rect.min.y, rect.max.y));
        (self.beside_row(u, rect, v + dv), dv)
    }

    /// At most the fewest steps between two rectangles.
    pub(super) fn steps_at_least(self, a: Rect, b: Rect) -> i32 {
        let (dx, dy) = self.seams.gap(a, b);
        let Pos { x, y } = self.turned(Pos::new(dx as i32, dy as i32));
        length(((2 * x - 1).max(0), y))
    }

    /// The square of the straight line from `pos` to the nearest cell of `rect`, where a step has the length 2.
    pub(super) fn squared_distance(self, pos: Pos, rect: Rect) -> u64 {
        let ((u, v), rect, across) = (self.doubled(pos), self.turned_rect(rect), self.periods().1);
        let nearest = across.fold(v + across.way_into(v, (rect.min.y, rect.max.y)));
        // A row next to the nearest is shifted against it, and may reach half a cell closer.
        let rows = (nearest - 1..=nearest + 1).map(|row| across.fold(row)).chain([rect.min.y, rect.max.y]);
        let way_to = |row: i32| (self.beside_row(u, rect, row), across.shorter(row - v));
        let ways = rows.filter(|row| (rect.min.y..=rect.max.y).contains(row)).map(way_to);
        ways.map(|way| dot(way, way) as u64).min().unwrap_or(0)
    }

    /// The cells of `bounds` that lie within `range` steps of `rect`: a strip for each row, or for several alike.
    pub(super) fn within(self, rect: Rect, range: i32, bounds: Rect) -> Parts {
        let (rect, bounds, (along, across)) = (self.turned_rect(rect), self.turned_rect(bounds), self.periods());
        let rows = across.split((rect.min.y - range, rect.max.y + range));
        let mut strips = Parts::new();
        for v in rows.flat_map(|(first, last)| first.max(bounds.min.y)..=last.min(bounds.max.y)) {
            let dv = across.way_into(v, (rect.min.y, rect.max.y));
            let (reach, shift) = (2 * range - dv.abs(), self.shift(v + dv));
            let span = ((2 * rect.min.x + shift - reach) >> 1, (2 * rect.max.x + shift + reach) >> 1);
            let is_whole_row = along.0 != 0 && span.1 - span.0 + 1 >= along.0;
            for (first, last) in along.split(if is_whole_row { (0, along.0 - 1) } else { span }) {
                let strip = Rect::new(Pos::new(first, v), Pos::new(last, v)).clip(bounds);
                if !strip.is_empty() {
                    add_strip(&mut strips, strip);
                }
            }
        }
        strips.iter_mut().for_each(|strip| *strip = self.turned_rect(*strip));
        strips
    }
}

/// Straight lines.
impl HexGrid {
    /// The unrolled position at which a way from `from` has taken all its steps in the first direction.
    #[inline]
    pub(super) fn bend(self, from: Pos, way: Way) -> Pos {
        let (du, dv) = (way.0.abs(), way.1.abs());
        self.run(from, self.dir_of(way), if dv == 0 { du / 2 } else { dv.min((du + dv) / 2) })
    }

    /// Whether each step `passes` that follows the line from the centre of `from` along `way`. Each is given with
    /// the cell that it leaves. Where the line runs along an edge, the two steps by way of either cell will do.
    pub(super) fn follows_line(self, from: Pos, way: Way, mut passes: impl FnMut(Pos, Dir) -> bool) -> bool {
        // The line enters the cells whose centres lie less far from it than one of their corners does.
        let aside = |(u, v): Way| 3 * (i64::from(u) * i64::from(way.1) - i64::from(v) * i64::from(way.0)).abs();
        let (du, dv) = (i64::from(way.0.abs()), i64::from(way.1.abs()));
        let corner = (2 * du).max(du + 3 * dv);
        // The line meets cells in the order in which their centres lie along it.
        let mut steps = STEPS;
        steps.sort_unstable_by_key(|step| dot(*step, way));
        let onward = &steps[steps.partition_point(|step| dot(*step, way) <= 0)..];
        let sum = |a: Way, b: Way| (a.0 + b.0, a.1 + b.1);
        let mut step = |at: Way, step: Way| passes(self.seams.fold(self.moved(from, at)), self.dir_of(step));
        let mut at = (0, 0);
        while at != way {
            let (is_clear, taken) = match onward.iter().find(|next| aside(sum(at, **next)) < corner) {
                Some(&next) => (step(at, next), next),
                None => {
                    let mut by_way_of = |first: Way, second: Way| step(at, first) && step(sum(at, first), second);
                    (by_way_of(onward[0], onward[1]) || by_way_of(onward[1], onward[0]), sum(onward[0], onward[1]))
                }
            };
            if !is_clear {
                return false;
            }
            at = sum(at, taken);
        }
        true
    }
}
