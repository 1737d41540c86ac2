//! What a cell holds.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::engine::memory::MemoryCharge;

pub const MAX_NAME_CHARS: usize = 64;
/// The keys of a cost table that are not terrains.
const RESERVED: [&str; 2] = ["other", "values"];

/// A number, a character, a boolean or a name. `1`, `1.0` and `"1"` are one terrain, so build one with
/// [`Terrain::number`], [`Terrain::character`] or [`Terrain::parse`].
#[derive(Clone, Debug)]
pub enum Terrain {
    /// Finite, and never negative zero.
    Number(f64),
    /// Never a digit.
    Character(char),
    Boolean(bool),
    /// Never text that spells one of the other kinds.
    Name(Arc<TerrainName>),
}

/// The text of a name, which every copy of the terrain shares.
#[derive(Debug)]
pub struct TerrainName {
    text: Box<str>,
    _charge: MemoryCharge,
}

impl TerrainName {
    pub fn as_str(&self) -> &str {
        &self.text
    }
}

impl Terrain {
    /// `None` unless `value` is finite.
    pub fn number(value: f64) -> Option<Self> {
        value.is_finite().then_some(Self::Number(value + 0.0))
    }

    pub fn character(character: char) -> Self {
        character.to_digit(10).map_or(Self::Character(character), |digit| Self::Number(digit.into()))
    }

    /// Reads a key of a cost table, or a cell as text: one character, `true`, `false`, a number, or else a name.
    /// Returns `None` for text that is empty, reserved or too long for a name.
    pub fn parse(text: &str) -> Option<Self> {
        let mut characters = text.chars();
        match (characters.next()?, characters.next()) {
            (only, None) => Some(Self::character(only)),
            _ if text.eq_ignore_ascii_case("true") => Some(Self::Boolean(true)),
            _ if text.eq_ignore_ascii_case("false") => Some(Self::Boolean(false)),
            _ => text.parse().ok().and_then(Self::number).or_else(|| Self::name(text)),
        }
    }

    fn name(text: &str) -> Option<Self> {
        if RESERVED.contains(&text) || text.chars().nth(MAX_NAME_CHARS).is_some() {
            return None;
        }
        let charge = MemoryCharge::shared(size_of::<TerrainName>() + text.len());
        Some(Self::Name(Arc::new(TerrainName { text: text.into(), _charge: charge })))
    }

    /// The one character that spells this terrain in a row of text, if there is one.
    pub fn as_character(&self) -> Option<char> {
        match *self {
            Self::Character(character) => Some(character),
            Self::Number(value) if value.fract() == 0.0 && value >= 0.0 => char::from_digit(value as u32, 10),
            _ => None,
        }
    }

    fn rank(&self) -> SortKey<'_> {
        match *self {
            Self::Number(value) if value < 0.0 => SortKey::Number(-((-value).to_bits() as i64)),
            Self::Number(value) => SortKey::Number(value.to_bits() as i64),
            Self::Character(character) => SortKey::Character(character),
            Self::Boolean(value) => SortKey::Boolean(value),
            Self::Name(ref name) => SortKey::Name(name.as_str()),
        }
    }
}

/// What terrains are compared, ordered and hashed by.
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
enum SortKey<'a> {
    Number(i64),
    Character(char),
    Boolean(bool),
    Name(&'a str),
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
            Self::Name(name) => name.as_str().fmt(f),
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
