//! The kind of a map's cells, and which of its sides meet. Both are fixed for the life of the map.

/// How cells lie beside each other. A point is a column and a row on each kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum GridKind {
    #[default]
    Square,
    /// Hexagons, of which the rows with an odd y lie half a cell to the right.
    HexOddRows,
    HexEvenRows,
    /// Hexagons, of which the columns with an odd x lie half a cell lower.
    HexOddColumns,
    HexEvenColumns,
}

/// The axes along which the last cell is beside the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wrap {
    X,
    Y,
    Both,
}

/// The fields `topology` and `wrap` of a map.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Shape {
    pub kind: GridKind,
    pub wrap: Option<Wrap>,
}
