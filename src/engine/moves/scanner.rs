//! Scans bitmaps for jump points, under all four diagonal rules of a square grid.
//!
//! Straight runs are scanned a word at a time, and a diagonal run (a sweep) hands on the jump points of its
//! straight scans without becoming a node itself. Both are from Harabor and Grastien, "Improving
//! Jump Point Search" (2014).

use crate::engine::cpu::with_avx2;
use crate::engine::geometry::Pos;
use crate::engine::topology::canonical::{forces_a_turn, onward};
use crate::engine::topology::square::SquareGrid;
use crate::engine::topology::{Diagonal, Dir};
use crate::engine::view::bit_grid::BitGrid;
use crate::engine::view::bitmap::{Crosshair, Cursor, STRIDE_CELLS, Window};

const NO_OBSTACLES: u8 = Diagonal::OnlyWhenNoObstacles as u8;
const ONE_OBSTACLE: u8 = Diagonal::IfAtMostOneObstacle as u8;
const ALWAYS: u8 = Diagonal::Always as u8;
const NEVER: u8 = Diagonal::Never as u8;

/// Where scans must stop, besides at jump points.
pub(crate) trait ScanLimits {
    /// The most steps of a straight run.
    fn longest_run(&self) -> i32;
    /// The most steps of a run from `pos` that has straight scans branching off it.
    fn longest_sweep(&self, pos: Pos, dir: Dir) -> i32;
    /// How many positions after `pos` a diagonal sweep is known to pass without finding anything.
    #[inline(always)]
    fn skipped(&self, _pos: Pos, _dir: Dir) -> i32 {
        0
    }
    /// Whether a sweep must stop at `pos`.
    fn at(&self, pos: Pos) -> bool;
    /// The steps to the first stop among the `reach` positions after `pos`.
    fn along(&self, pos: Pos, dir: Dir, reach: i32) -> Option<i32>;
}

/// Finds the jump points that canonical ways from a position lead to.
pub(crate) struct Scanner<'a, S> {
    free: &'a BitGrid,
    pub rule: Diagonal,
    stops: S,
    pub found: &'a mut Vec<Pos>,
    /// The cells that the straight runs of this scan have passed.
    passed: u64,
}

impl<'a, S: ScanLimits> Scanner<'a, S> {
    pub fn new(free: &'a BitGrid, rule: Diagonal, stops: S, found: &'a mut Vec<Pos>) -> Self {
        Self { free, rule, stops, found, passed: 0 }
    }

    /// Replaces `found` with the jump points after a step in direction `arrival` onto `pos`.
    /// Returns the work done.
    #[inline(never)]
    pub fn scan(&mut self, pos: Pos, arrival: Dir) -> u64 {
        self.found.clear();
        self.passed = 0;
        let swept = match self.rule {
            Diagonal::OnlyWhenNoObstacles => with_avx2(
                #[inline(always)]
                || self.scan_under::<NO_OBSTACLES>(pos, arrival),
            ),
            Diagonal::IfAtMostOneObstacle => with_avx2(
                #[inline(always)]
                || self.scan_under::<ONE_OBSTACLE>(pos, arrival),
            ),
            Diagonal::Always => with_avx2(
                #[inline(always)]
                || self.scan_under::<ALWAYS>(pos, arrival),
            ),
            Diagonal::Never => with_avx2(
                #[inline(always)]
                || self.scan_under::<NEVER>(pos, arrival),
            ),
        };
        1 + swept / 4 + self.passed / 1024
    }

    /// Returns the steps that its sweeps took.
    #[inline(always)]
    fn scan_under<const RULE: u8>(&mut self, pos: Pos, arrival: Dir) -> u64 {
        let (here, mut swept) = (self.free.crosshair(pos), 0);
        let dirs = onward(self.rule, arrival, here.row().around());
        if dirs.has(Dir::LEFT) {
            self.run::<RULE, false, false>(here);
        }
        if dirs.has(Dir::RIGHT) {
            self.run::<RULE, false, true>(here);
        }
        if RULE == NEVER {
            for dir in [Dir::UP, Dir::DOWN].into_iter().filter(|dir| dirs.has(*dir)) {
                swept += self.sweep_vertically(here, dir);
            }
            return swept as u64;
        }
        if dirs.has(Dir::UP) {
            self.run::<RULE, true, false>(here);
        }
        if dirs.has(Dir::DOWN) {
            self.run::<RULE, true, true>(here);
        }
        if dirs.has(Dir::new(-1, -1)) {
            swept += self.sweep::<RULE, false, false>(here);
        }
        if dirs.has(Dir::new(1, -1)) {
            swept += self.sweep::<RULE, true, false>(here);
        }
        if dirs.has(Dir::new(-1, 1)) {
            swept += self.sweep::<RULE, false, true>(here);
        }
        if dirs.has(Dir::new(1, 1)) {
            swept += self.sweep::<RULE, true, true>(here);
        }
        swept as u64
    }

    /// Scans a straight run from `from`, and returns what lies around its first cells.
    #[inline(always)]
    fn run<const RULE: u8, const VERTICAL: bool, const FORWARD: bool>(&mut self, from: Crosshair) -> Window<FORWARD> {
        let (pos, sign) = (from.pos(), if FORWARD { 1 } else { -1 });
        let (dir, cursor) = if VERTICAL { (Dir::new(0, sign), from.column()) } else { (Dir::new(sign, 0), from.row()) };
        let window = cursor.window();
        let (steps, free) = first_stop::<RULE, FORWARD>(cursor, self.stops.longest_run());
        self.passed += steps as u64;
        if let Some(steps) = self.stops.along(pos, dir, steps - i32::from(!free)) {
            self.found.push(pos.run(dir, steps));
        } else if free {
            self.found.push(pos.run(dir, steps));
        }
        window
    }

    /// Goes diagonally from `here`, whose first step is allowed, and scans straight on from each cell.
    #[inline(always)]
    fn sweep<const RULE: u8, const RIGHT: bool, const DOWN: bool>(&mut self, mut here: Crosshair) -> i32 {
        let dir = Dir::new(if RIGHT { 1 } else { -1 }, if DOWN { 1 } else { -1 });
        let (longest, mut steps) = (self.stops.longest_sweep(here.pos(), dir), 0);
        loop {
            let pos = here.pos().run(dir, 1 + self.stops.skipped(here.pos(), dir));
            (here, steps) = (here.moved_to(pos), steps + 1);
            let turns = RULE != NO_OBSTACLES && forces_a_turn(self.rule, dir, here.row().around());
            if turns || steps > longest || self.stops.at(pos) {
                self.found.push(pos);
                return steps;
            }
            let window = self.run::<RULE, false, RIGHT>(here);
            self.run::<RULE, true, DOWN>(here);
            let next_line = if DOWN { window.below } else { window.above };
            let (across, along) = (Window::<RIGHT>::ahead(window.line), next_line);
            let corners = match RULE {
                NO_OBSTACLES => across & along,
                ONE_OBSTACLE => across | along,
                _ => u64::MAX,
            };
            if !Window::<RIGHT>::at(corners & Window::<RIGHT>::ahead(next_line), 0) {
                return steps;
            }
        }
    }

    /// Without diagonals, a vertical run plays their part, and scans both ways from each cell.
    fn sweep_vertically(&mut self, mut here: Crosshair, dir: Dir) -> i32 {
        let (longest, mut steps) = (self.stops.longest_sweep(here.pos(), dir), 0);
        loop {
            let pos = here.pos().step(dir);
            (here, steps) = (here.moved_to(pos), steps + 1);
            if steps > longest || self.stops.at(pos) {
                self.found.push(pos);
                return steps;
            }
            self.run::<NEVER, false, false>(here);
            let window = self.run::<NEVER, false, true>(here);
            if !Window::<true>::at(if dir == Dir::DOWN { window.below } else { window.above }, 0) {
                return steps;
            }
        }
    }
}

/// The steps to the first cell that is blocked or forces a turn, and whether it is free. A run of
/// `longest` steps or more ends as if at a jump point.
#[inline(always)]
fn first_stop<const RULE: u8, const FORWARD: bool>(mut cursor: Cursor, longest: i32) -> (i32, bool) {
    let turns = |Window { above, line, below }: Window<FORWARD>| {
        let (behind, ahead) = (Window::<FORWARD>::behind, Window::<FORWARD>::ahead);
        match RULE {
            NO_OBSTACLES | NEVER => above & !behind(above) | below & !behind(below),
            ONE_OBSTACLE => (!above & ahead(above) | !below & ahead(below)) & ahead(line),
            _ => !above & ahead(above) | !below & ahead(below),
        }
    };
    let mut gone = 0;
    loop {
        if let Some((steps, free)) = cursor.advance(turns) {
            return (gone + steps, free);
        }
        gone += STRIDE_CELLS;
        if gone >= longest {
            return (gone, true);
        }
    }
}
