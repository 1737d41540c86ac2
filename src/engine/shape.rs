//! The kind of a map's cells, and which of its sides meet. Both are fixed for the life of the map.

use super::fault::Fault;

/// With fewer cells round, a cell would be its own neighbour or have one on both sides.
const LEAST_ROUND: i32 = 3;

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

impl Shape {
    pub fn is_hexagonal(self) -> bool {
        self.kind != GridKind::Square
    }

    /// Refuses a map of this size if sides that wrap would not meet.
    pub(super) fn check_sides(self, width: i32, height: i32) -> Result<(), Fault> {
        let in_rows = matches!(self.kind, GridKind::HexOddRows | GridKind::HexEvenRows);
        let in_columns = self.is_hexagonal() && !in_rows;
        let axes = [(Wrap::X, "x", "columns", width, in_columns), (Wrap::Y, "y", "rows", height, in_rows)];
        for (axis, name, lines, count, are_shifted) in axes {
            let need = match self.wrap.filter(|wrap| [axis, Wrap::Both].contains(wrap)) {
                Some(_) if count < LEAST_ROUND => format!("at least {LEAST_ROUND} {lines}"),
                Some(_) if are_shifted && count % 2 == 1 => {
                    format!("an even number of {lines} for its hexagons to meet")
                }
                _ => continue,
            };
            return Err(Fault::field(
                "/wrap",
                format!("a map that wraps in {name} needs {need}, and this has {count}"),
            ));
        }
        Ok(())
    }
}
