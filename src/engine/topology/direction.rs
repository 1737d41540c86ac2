//! The directions in which a step can go.

/// One of the nine cells of a 3 × 3 block, numbered in reading order: a step, or staying put. On hexagons it is
/// the point of the compass that a step heads for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Dir(pub u8);

impl Dir {
    pub const UP: Self = Self(1);
    pub const LEFT: Self = Self(3);
    pub const STAY: Self = Self(4);
    pub const RIGHT: Self = Self(5);
    pub const DOWN: Self = Self(7);

    pub const fn new(dx: i32, dy: i32) -> Self {
        Self((dy * 3 + dx + 4) as u8)
    }

    pub const fn dx(self) -> i32 {
        ((0b10_01_00_10_01_00_10_01_00_u32 >> (self.0 * 2)) & 3) as i32 - 1
    }

    pub const fn dy(self) -> i32 {
        ((0b10_10_10_01_01_01_00_00_00_u32 >> (self.0 * 2)) & 3) as i32 - 1
    }

    pub const fn opposite(self) -> Self {
        Self(8 - self.0)
    }

    pub const fn is_diagonal(self) -> bool {
        self.0 & 1 == 0
    }

    pub const fn bit(self) -> u16 {
        1 << self.0
    }

    /// The two straight directions that add up to a diagonal one.
    pub const fn sides(self) -> [Self; 2] {
        [Self::new(self.dx(), 0), Self::new(0, self.dy())]
    }

    /// The API's digit: 1 is up, then clockwise.
    pub const fn digit(self) -> u8 {
        b"812703654"[self.0 as usize]
    }
}

/// A set of directions, iterated in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Dirs(pub u16);

impl Dirs {
    /// All nine cells.
    pub const BLOCK: Self = Self(0b111_111_111);
    pub const ALL: Self = Self(0b111_101_111);
    pub const STRAIGHT: Self = Self(0b010_101_010);

    pub const fn has(self, dir: Dir) -> bool {
        self.0 & dir.bit() != 0
    }

    /// How many of these come before `dir`.
    #[inline]
    pub const fn place_of(self, dir: Dir) -> usize {
        (self.0 & (dir.bit() - 1)).count_ones() as usize
    }

    #[inline]
    pub fn retain(self, keep: impl Fn(Dir) -> bool) -> Self {
        Self(self.filter(|dir| keep(*dir)).fold(0, |kept, dir| kept | dir.bit()))
    }
}

impl Iterator for Dirs {
    type Item = Dir;

    #[inline]
    fn next(&mut self) -> Option<Dir> {
        if self.0 == 0 {
            return None;
        }
        let dir = Dir(self.0.trailing_zeros() as u8);
        self.0 &= self.0 - 1;
        Some(dir)
    }
}

/// What a straight and a diagonal step cost on one terrain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct StepCosts {
    pub straight: u64,
    /// From one to two times `straight`; twice where there are no diagonal steps, and the same on hexagons.
    pub diagonal: u64,
}

impl StepCosts {
    /// The smallest whole costs of which the diagonal is `ratio` times the straight one: 13,860 and 19,601 for √2.
    /// They are exact for a ratio of up to five decimals, and right to nine digits for any other.
    pub fn in_ratio(ratio: f64) -> Self {
        let is_decimal = ((ratio * 1e5).round() / 1e5 - ratio).abs() < 1e-14;
        let tolerance = if is_decimal { 1e-13 } else { 2e-9 * ratio };
        // These are the convergents of the ratio's continued fraction.
        let (mut before, mut best) = (Self { straight: 0, diagonal: 1 }, Self { straight: 1, diagonal: ratio as u64 });
        let mut rest = ratio.fract();
        while (best.diagonal as f64 / best.straight as f64 - ratio).abs() > tolerance {
            let term = rest.recip() as u64;
            rest = rest.recip().fract();
            let straight = term * best.straight + before.straight;
            (before, best) = (best, Self { straight, diagonal: term * best.diagonal + before.diagonal });
        }
        best
    }
}

#[cfg(test)]
mod tests {
    use super::StepCosts;

    #[test]
    fn ratios_are_the_smallest_fractions_that_will_do() {
        let sqrt_2 = std::f64::consts::SQRT_2;
        for (ratio, straight, diagonal) in [
            (1.0, 1, 1),
            (2.0, 1, 2),
            (1.4, 5, 7),
            (4.0 / 3.0, 3, 4),
            (sqrt_2, 13_860, 19_601),
            (1.000_000_3, 3_333_333, 3_333_334),
        ] {
            assert_eq!(StepCosts::in_ratio(ratio), StepCosts { straight, diagonal });
        }
        for parts in 100_000..=200_000 {
            let found = StepCosts::in_ratio(parts as f64 / 1e5);
            assert_eq!(found.diagonal * 100_000, found.straight * parts);
        }
    }
}
