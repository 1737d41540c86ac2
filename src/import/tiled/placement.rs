//! Where Tiled draws an object, as a transform from the object's own pixels to cells.

use glam::{DAffine2, DMat2, DVec2};

use crate::engine::Point;
use crate::import::error::{Result, invalid, quoted};

/// How a map's cells and objects appear on the screen.
#[derive(Clone, Copy, Debug)]
pub(super) struct Projection {
    /// A cell's size in the pixels that objects are measured in.
    cell: DVec2,
    to_screen: DMat2,
    /// For tile objects whose tileset gives no alignment.
    pub default_anchor: DVec2,
}

/// Cells whose centres lie in evenly spaced rows and columns.
pub(super) struct Lattice {
    /// To a plane where the centre of the first of them is (0, 0), and that of the next in its row (1, 0).
    pub from_screen: DAffine2,
    /// The column and the row of the first, counted from the map's first cell, and how far apart the others are.
    pub first: (usize, usize),
    pub step: (usize, usize),
}

impl Projection {
    pub fn new(orientation: &str, tile: DVec2, skew: DVec2) -> Result<Self> {
        let flat = Self { cell: tile, to_screen: DMat2::IDENTITY, default_anchor: DVec2::new(0.0, 1.0) };
        match &*orientation.to_ascii_lowercase() {
            "orthogonal" | "" => Ok(flat),
            "oblique" => {
                let (across, down) = (DVec2::new(1.0, skew.y / tile.x), DVec2::new(skew.x / tile.y, 1.0));
                Ok(Self { to_screen: DMat2::from_cols(across, down), ..flat })
            }
            "isometric" => {
                let half = tile.x / tile.y / 2.0;
                let to_screen = DMat2::from_cols(DVec2::new(half, 0.5), DVec2::new(-half, 0.5));
                Ok(Self { cell: DVec2::new(tile.y, tile.y), to_screen, default_anchor: DVec2::new(0.5, 1.0) })
            }
            _ => Err(invalid(format!(
                "the map's orientation is {}; only orthogonal, isometric and oblique maps are square grids",
                quoted(orientation)
            ))),
        }
    }

    /// Returns the centres of the cells of a map whose first cell is `origin`.
    pub fn lattices(self, origin: Point) -> Result<Vec<Lattice>> {
        if !(self.cell.x > 0.0 && self.cell.y > 0.0 && self.to_screen.determinant().is_normal()) {
            return Err(invalid("objects cannot be placed, as the map's tilewidth or tileheight gives cells no area"));
        }
        let centre = DVec2::new(-0.5 - f64::from(origin.x), -0.5 - f64::from(origin.y));
        let scale = DMat2::from_diagonal(self.cell.recip()) * self.to_screen.inverse();
        Ok(vec![Lattice { from_screen: DAffine2::from_mat2_translation(scale, centre), first: (0, 0), step: (1, 1) }])
    }

    /// From an object's own pixels to the screen. Shapes lie on the ground, but a tile's image is `upright`.
    pub fn place(&self, position: DVec2, rotation: f64, upright: bool) -> DAffine2 {
        let drawn = if upright { DMat2::IDENTITY } else { self.to_screen };
        DAffine2::from_mat2_translation(DMat2::from_angle(rotation.to_radians()) * drawn, self.to_screen * position)
    }
}
