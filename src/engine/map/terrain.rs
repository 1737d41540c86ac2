//! What a cell holds.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};

/// A number, a character or a boolean. `1`, `1.0` and `"1"` are one terrain, so build one with
/// [`Terrain::number`], [`Terrain::character`] or [`Terrain::parse`].
#[derive(Clone, Copy, Debug)]
pub enum Terrain {
    /// Finite, and never negative zero.
    Number(f64),
    /// Never a digit.
    Character(char),
    Boolean(bool),
}

impl Terrain {
    /// `None` unless `value` is finite.
    pub fn number(value: f64) -> Option<Self> {
        value.is_finite().then_some(Self::Number(value + 0.0))
    }

    pub fn character(character: char) -> Self {
        character.to_digit(10).map_or(Self::Character(character), |digit| Self::Number(digit.into()))
    }

    /// Reads one character, a number, `true` or `false`: a key of a cost table, or a cell as text.
    pub fn parse(text: &str) -> Option<Self> {
        let mut characters = text.chars();
        match (characters.next(), characters.next()) {
            (Some(only), None) => Some(Self::character(only)),
            _ if text.eq_ignore_ascii_case("true") => Some(Self::Boolean(true)),
            _ if text.eq_ignore_ascii_case("false") => Some(Self::Boolean(false)),
            _ => Self::number(text.parse().ok()?),
        }
    }

    /// The one character that spells this terrain in a row of text, if there is one.
    pub fn as_character(self) -> Option<char> {
        match self {
            Self::Character(character) => Some(character),
            Self::Number(value) if value.fract() == 0.0 && value >= 0.0 => char::from_digit(value as u32, 10),
            _ => None,
        }
    }

    fn rank(self) -> (u8, i64) {
        match self {
            Self::Number(value) if value < 0.0 => (0, -((-value).to_bits() as i64)),
            Self::Number(value) => (0, value.to_bits() as i64),
            Self::Character(character) => (1, u32::from(character).into()),
            Self::Boolean(value) => (2, value.into()),
        }
    }
}

/// The text that [`Terrain::parse`] reads back.
impl fmt::Display for Terrain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(value) if value.abs() >= 1e21 || (*value != 0.0 && value.abs() < 1e-9) => {
                write!(f, "{value:e}")
            }
            Self::Number(value) => value.fmt(f),
            Self::Character(character) => character.fmt(f),
            Self::Boolean(value) => value.fmt(f),
        }
    }
}

impl PartialEq for Terrain {
    fn eq(&self, other: &Self) -> bool {
        self.rank() == other.rank()
    }
}

impl Eq for Terrain {}

impl Ord for Terrain {
    fn cmp(&self, other: &Self) -> Ordering {
        self.rank().cmp(&other.rank())
    }
}

impl PartialOrd for Terrain {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Terrain {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.rank().hash(state);
    }
}
