//! Of all the equally cheap ways across even ground, a search need follow only one: the one that
//! takes its diagonal steps first (without diagonals, its vertical steps). See Harabor and
//! Grastien, "Online Graph Pruning for Pathfinding on Grid Maps" (2011).

use super::direction::{Dir, Dirs};
use super::square::{Diagonal, openings};
use crate::engine::geometry::Pos;

/// The steps worth taking after a step in direction `arrival`, given the free cells `around`.
#[inline]
pub(crate) fn onward(rule: Diagonal, arrival: Dir, around: u16) -> Dirs {
    Dirs(ONWARD[rule as usize][usize::from(arrival.0)][usize::from(around) % 512])
}

/// The steps that are never worth taking after a step in direction `arrival`, whatever the ground costs:
/// back to the position that was left, or to one that is a straight step from it.
#[inline]
pub(super) fn backward(arrival: Dir) -> Dirs {
    Dirs([0x1a0, 0x1c0, 0x0c8, 0x124, 0, 0x049, 0x026, 0x007, 0x00b][usize::from(arrival.0)])
}

/// Whether an obstacle makes a step worth taking that would not be on open ground.
#[inline]
pub(crate) fn forces_a_turn(rule: Diagonal, arrival: Dir, around: u16) -> bool {
    onward(rule, arrival, around).0 & !onward(rule, arrival, Dirs::BLOCK.0).0 != 0
}

/// Where the canonical way from `from` to `to` makes its one turn. That may be either end.
#[inline]
pub(crate) fn bend(rule: Diagonal, from: Pos, to: Pos) -> Pos {
    if rule == Diagonal::Never {
        return Pos::new(from.x, to.y);
    }
    let (dx, dy) = (to.x - from.x, to.y - from.y);
    let diagonals = dx.abs().min(dy.abs());
    Pos::new(from.x + dx.signum() * diagonals, from.y + dy.signum() * diagonals)
}

/// The direction of the last step of the canonical way from `from` to `to`.
#[inline]
pub(crate) fn arrival(rule: Diagonal, from: Pos, to: Pos) -> Dir {
    let (dx, dy) = (to.x - from.x, to.y - from.y);
    let (across, down) =
        if rule == Diagonal::Never { (true, dx == 0) } else { (dx.abs() >= dy.abs(), dy.abs() >= dx.abs()) };
    Dir::new(dx.signum() * i32::from(across), dy.signum() * i32::from(down))
}

static ONWARD: [[[u16; 512]; 9]; 4] = {
    let rules = [Diagonal::OnlyWhenNoObstacles, Diagonal::IfAtMostOneObstacle, Diagonal::Always, Diagonal::Never];
    let mut table = [[[0; 512]; 9]; 4];
    let mut index = 0;
    while index < 4 * 9 * 512 {
        let (rule, arrival, around) = (rules[index / (9 * 512)], Dir((index / 512 % 9) as u8), (index % 512) as u16);
        table[rule as usize][arrival.0 as usize][around as usize] =
            wanted(rule, arrival, around) & openings(rule, around) & around;
        index += 1;
    }
    table
};

/// The directions that no other canonical way covers, whether or not they can be taken.
const fn wanted(rule: Diagonal, arrival: Dir, around: u16) -> u16 {
    const fn unless_free(around: u16, cell: Dir, dirs: u16) -> u16 {
        if around & cell.bit() == 0 { dirs } else { 0 }
    }
    /// What an obstacle on the side `(sx, sy)` of a straight run forces.
    const fn beside(cuts_corners: bool, around: u16, (dx, dy): (i32, i32), (sx, sy): (i32, i32)) -> u16 {
        let (side, ahead) = (Dir::new(sx, sy), Dir::new(sx + dx, sy + dy));
        if cuts_corners {
            unless_free(around, side, ahead.bit())
        } else {
            unless_free(around, Dir::new(sx - dx, sy - dy), side.bit() | ahead.bit())
        }
    }
    let (dx, dy) = (arrival.dx(), arrival.dy());
    let cuts_corners = matches!(rule, Diagonal::Always | Diagonal::IfAtMostOneObstacle);
    if dx == 0 && dy == 0 {
        Dirs::ALL.0
    } else if dx == 0 && matches!(rule, Diagonal::Never) {
        arrival.bit() | Dir::LEFT.bit() | Dir::RIGHT.bit()
    } else if dx == 0 || dy == 0 {
        arrival.bit()
            | beside(cuts_corners, around, (dx, dy), (dy, dx))
            | beside(cuts_corners, around, (dx, dy), (-dy, -dx))
    } else {
        let [across, along] = arrival.sides();
        let forced = unless_free(around, across.opposite(), Dir::new(-dx, dy).bit())
            | unless_free(around, along.opposite(), Dir::new(dx, -dy).bit());
        arrival.bit() | across.bit() | along.bit() | if cuts_corners { forced } else { 0 }
    }
}
