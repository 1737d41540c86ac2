//! Where Tiled draws an object, as a transform from the object's own pixels to cells.

use glam::{DAffine2, DMat2, DVec2};

use crate::engine::{GridKind, Point};
use crate::import::error::{Result, invalid, quoted};

/// The attributes of a map that say how its cells lie. Those that it lacks are empty or zero.
pub(super) struct GridAttributes {
    pub orientation: String,
    pub tile_size: DVec2,
    pub skew: DVec2,
    pub stagger_axis: String,
    pub stagger_index: String,
    pub hex_side_length: f64,
}

/// How a map's cells and objects appear on the screen.
#[derive(Clone, Copy, Debug)]
pub(super) struct Projection {
    pub kind: GridKind,
    /// From one column and row to the next, in the pixels that objects are measured in.
    pitch: DVec2,
    /// The centre of the cell [0, 0], unless it is a hexagon that is shifted.
    centre: DVec2,
    to_screen: DMat2,
    /// For tile objects whose tileset gives no alignment.
    pub default_anchor: DVec2,
}

/// Cells whose centres lie in straight and evenly spaced rows and columns.
pub(super) struct Lattice {
    /// To a plane where the centre of the first of them is (0, 0), and that of the next in its row (1, 0).
    pub from_screen: DAffine2,
    /// The column and the row of the first, counted from the map's first cell.
    pub first: (usize, usize),
    /// How many columns and rows of the map lie from one to the next.
    pub step: (usize, usize),
}

impl Projection {
    pub fn new(grid: &GridAttributes) -> Result<Self> {
        let tile = grid.tile_size;
        let flat = Self {
            kind: GridKind::Square,
            pitch: tile,
            centre: tile / 2.0,
            to_screen: DMat2::IDENTITY,
            default_anchor: DVec2::new(0.0, 1.0),
        };
        match &*grid.orientation.to_ascii_lowercase() {
            "orthogonal" | "" => Ok(flat),
            "oblique" => {
                let (across, down) = (DVec2::new(1.0, grid.skew.y / tile.x), DVec2::new(grid.skew.x / tile.y, 1.0));
                Ok(Self { to_screen: DMat2::from_cols(across, down), ..flat })
            }
            "isometric" => {
                let (half, pitch) = (tile.x / tile.y / 2.0, DVec2::splat(tile.y));
                let to_screen = DMat2::from_cols(DVec2::new(half, 0.5), DVec2::new(-half, 0.5));
                Ok(Self { pitch, centre: pitch / 2.0, to_screen, default_anchor: DVec2::new(0.5, 1.0), ..flat })
            }
            "hexagonal" => {
                let kind = hexagons(grid)?;
                let axis = if is_in_columns(kind) { DVec2::X } else { DVec2::Y };
                // Tiled's renderer rounds the slanted part at either end of a hexagon down to whole pixels.
                let side = axis * grid.hex_side_length;
                let slant = ((tile - side) / 2.0).trunc();
                let size = side + 2.0 * slant;
                Ok(Self { kind, pitch: size - axis * slant, centre: size / 2.0, ..flat })
            }
            _ => Err(invalid(format!(
                "the map's orientation is {}; orthogonal, isometric, oblique and hexagonal maps are read",
                quoted(&grid.orientation)
            ))),
        }
    }

    /// Returns the centres of the cells of a map whose first cell is `origin`.
    /// Squares are one lattice. Hexagons are two: the rows or columns that are shifted, and the others.
    pub fn lattices(self, origin: Point) -> Result<Vec<Lattice>> {
        if !(self.pitch.x > 0.0 && self.pitch.y > 0.0 && self.to_screen.determinant().is_normal()) {
            return Err(invalid("objects cannot be placed, as the map's tilewidth or tileheight gives cells no area"));
        }
        let (step, firsts): (_, &[_]) = match self.kind {
            GridKind::Square => ((1, 1), &[(0, 0)]),
            kind if is_in_columns(kind) => ((2, 1), &[(0, 0), (1, 0)]),
            _ => ((1, 2), &[(0, 0), (0, 1)]),
        };
        let spacing = self.pitch * DVec2::new(step.0 as f64, step.1 as f64);
        let scale = DMat2::from_diagonal(spacing.recip()) * self.to_screen.inverse();
        let lattice = |&first: &(usize, usize)| {
            let centre = self.centre_of(i64::from(origin.x) + first.0 as i64, i64::from(origin.y) + first.1 as i64);
            Lattice { from_screen: DAffine2::from_mat2_translation(scale, -centre / spacing), first, step }
        };
        Ok(firsts.iter().map(lattice).collect())
    }

    /// Returns the centre of a cell, in the pixels that objects are measured in.
    fn centre_of(self, x: i64, y: i64) -> DVec2 {
        self.centre + self.pitch * (DVec2::new(x as f64, y as f64) + self.shift(x, y))
    }

    /// Returns how far the centre of a cell lies off its column and row, in cells. Only hexagons are shifted.
    pub fn shift(self, x: i64, y: i64) -> DVec2 {
        match (self.kind, x & 1, y & 1) {
            (GridKind::HexOddRows, _, 1) | (GridKind::HexEvenRows, _, 0) => DVec2::new(0.5, 0.0),
            (GridKind::HexOddColumns, 1, _) | (GridKind::HexEvenColumns, 0, _) => DVec2::new(0.0, 0.5),
            _ => DVec2::ZERO,
        }
    }

    /// From the screen to columns and rows, counted from the cell `origin`.
    pub fn screen_to_cells(self, origin: Point) -> DAffine2 {
        let scale = DMat2::from_diagonal(self.pitch.recip()) * self.to_screen.inverse();
        DAffine2::from_mat2_translation(scale, -self.centre / self.pitch - DVec2::new(origin.x.into(), origin.y.into()))
    }

    /// Whether a shape of this `size` is narrower than a cell.
    pub fn is_thin(self, size: DVec2) -> bool {
        size.abs().min_element() < self.pitch.min_element()
    }

    /// From an object's own pixels to the screen. Shapes lie on the ground, but a tile's image is `upright`.
    pub fn place(&self, position: DVec2, rotation: f64, upright: bool) -> DAffine2 {
        let drawn = if upright { DMat2::IDENTITY } else { self.to_screen };
        DAffine2::from_mat2_translation(DMat2::from_angle(rotation.to_radians()) * drawn, self.to_screen * position)
    }
}

/// Reads the stagger of a hexagonal map. As in Tiled, the odd rows are shifted unless the file says otherwise.
fn hexagons(grid: &GridAttributes) -> Result<GridKind> {
    match (&*grid.stagger_axis, &*grid.stagger_index) {
        ("y" | "", "odd" | "") => Ok(GridKind::HexOddRows),
        ("y" | "", "even") => Ok(GridKind::HexEvenRows),
        ("x", "odd" | "") => Ok(GridKind::HexOddColumns),
        ("x", "even") => Ok(GridKind::HexEvenColumns),
        ("x" | "y" | "", index) => Err(invalid(format!("the staggerindex {} is not odd or even", quoted(index)))),
        (axis, _) => Err(invalid(format!("the staggeraxis {} is not x or y", quoted(axis)))),
    }
}

fn is_in_columns(kind: GridKind) -> bool {
    matches!(kind, GridKind::HexOddColumns | GridKind::HexEvenColumns)
}
