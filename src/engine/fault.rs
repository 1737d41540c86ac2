//! What can be wrong with a map, an edit or a query.

/// The kind of a [`Fault`], one for each error code that the engine can cause.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    InvalidMap,
    InvalidField,
    UnknownTerrain,
    OutOfBounds,
    UnsupportedAlgorithm,
    TooLarge,
}

/// A limit that the engine's caller set, and can tell its user how to raise.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    /// The cells of a map.
    MapCells,
    /// The length of a map's side, which a higher limit on its cells does not raise.
    MapSide,
    AnswerCells,
    SearchMemory,
}

/// Input that the engine refuses, with the cause in words.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{detail}")]
pub struct Fault {
    pub kind: FaultKind,
    pub detail: String,
    /// A JSON pointer to the one field at fault, relative to the map, edit or query.
    pub pointer: Option<String>,
    /// The limit that the input passed, if that is the cause.
    pub limit: Option<Limit>,
}

impl Fault {
    pub fn new(kind: FaultKind, detail: impl Into<String>) -> Self {
        Self { kind, detail: detail.into(), pointer: None, limit: None }
    }

    pub fn over(limit: Limit, detail: impl Into<String>) -> Self {
        Self { limit: Some(limit), ..Self::new(FaultKind::TooLarge, detail) }
    }

    pub fn field(pointer: impl AsRef<str>, detail: impl Into<String>) -> Self {
        Self::new(FaultKind::InvalidField, detail).at(pointer)
    }

    /// Puts `prefix` before the pointer, as the fault travels out of a nested field.
    pub fn at(mut self, prefix: impl AsRef<str>) -> Self {
        self.pointer = Some(format!("{}{}", prefix.as_ref(), self.pointer.unwrap_or_default()));
        self
    }

    /// Refuses a `max_cost` below 0.
    pub(super) fn unless_cost_limit(max_cost: Option<f64>) -> Result<(), Self> {
        match max_cost {
            Some(cost) if cost < 0.0 || cost.is_nan() => {
                Err(Self::field("/max_cost", format!("max_cost must be 0 or more, not {cost}")))
            }
            _ => Ok(()),
        }
    }

    /// Refuses `in_sight` without a `range`.
    pub(super) fn unless_sight_has_range(in_sight: bool, range: Option<u32>) -> Result<(), Self> {
        if in_sight && range.is_none() {
            return Err(Self::field("/in_sight", "in_sight needs a range to look within"));
        }
        Ok(())
    }

    /// Refuses a `value` of the field `name` that is not between `least` and `most`.
    pub fn unless_within(name: &str, value: f64, least: f64, most: f64) -> Result<(), Self> {
        if (least..=most).contains(&value) {
            return Ok(());
        }
        Err(Self::field(format!("/{name}"), format!("{name} must be from {least} to {most}, not {value}")))
    }
}

/// Runs `check` on each item of the list in the field `name`, and points a fault at its item.
pub(super) fn for_each<T>(
    name: &str,
    items: &[T],
    mut check: impl FnMut(&T) -> Result<(), Fault>,
) -> Result<(), Fault> {
    items
        .iter()
        .enumerate()
        .try_for_each(|(index, item)| check(item).map_err(|fault| fault.at(format!("/{name}/{index}"))))
}

/// A user's key as one segment of a JSON pointer (RFC 6901).
pub fn pointer_segment(key: &str) -> String {
    format!("/{}", key.replace('~', "~0").replace('/', "~1"))
}
