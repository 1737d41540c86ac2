//! Where Tiled draws an object, as a transform from the object's own pixels to cells.

use std::ops::Add;

use crate::engine::Point;
use crate::import::error::{Result, invalid, quoted};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Vector {
    pub x: f64,
    pub y: f64,
}

impl Vector {
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    /// Replaces each coordinate that is zero with `other`'s.
    pub fn or(self, other: Self) -> Self {
        Self::new(if self.x == 0.0 { other.x } else { self.x }, if self.y == 0.0 { other.y } else { self.y })
    }
}

impl Add for Vector {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

/// Takes (x, y) to x × `across` + y × `down` + `shift`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Transform {
    pub across: Vector,
    pub down: Vector,
    pub shift: Vector,
}

impl Transform {
    const fn linear(across: Vector, down: Vector) -> Self {
        Self { across, down, shift: Vector::new(0.0, 0.0) }
    }

    pub const fn scale(x: f64, y: f64) -> Self {
        Self::linear(Vector::new(x, 0.0), Vector::new(0.0, y))
    }

    fn rotation(degrees: f64) -> Self {
        let (sin, cos) = degrees.to_radians().sin_cos();
        Self::linear(Vector::new(cos, sin), Vector::new(-sin, cos))
    }

    pub fn shifted(self, by: Vector) -> Self {
        Self { shift: self.shift + by, ..self }
    }

    pub fn apply(&self, Vector { x, y }: Vector) -> Vector {
        Vector::new(x * self.across.x + y * self.down.x, x * self.across.y + y * self.down.y) + self.shift
    }

    pub fn then(self, next: Self) -> Self {
        let turn = Self::linear(next.across, next.down);
        Self { across: turn.apply(self.across), down: turn.apply(self.down), shift: next.apply(self.shift) }
    }

    pub fn determinant(&self) -> f64 {
        self.across.x * self.down.y - self.down.x * self.across.y
    }

    /// Inverts a transform that has no shift.
    fn inverse(self) -> Self {
        let (Self { across, down, .. }, area) = (self, self.determinant());
        Self::linear(Vector::new(down.y / area, -across.y / area), Vector::new(-down.x / area, across.x / area))
    }
}

/// How a map's cells and objects appear on the screen.
#[derive(Clone, Copy, Debug)]
pub(super) struct Projection {
    /// A cell's size in the pixels that objects are measured in.
    cell: Vector,
    to_screen: Transform,
    /// For tile objects whose tileset gives no alignment.
    pub default_anchor: Vector,
}

impl Projection {
    pub fn new(orientation: &str, tile: Vector, skew: Vector) -> Result<Self> {
        let flat = Self { cell: tile, to_screen: Transform::scale(1.0, 1.0), default_anchor: Vector::new(0.0, 1.0) };
        match &*orientation.to_ascii_lowercase() {
            "orthogonal" | "" => Ok(flat),
            "oblique" => {
                let (across, down) = (Vector::new(1.0, skew.y / tile.x), Vector::new(skew.x / tile.y, 1.0));
                Ok(Self { to_screen: Transform::linear(across, down), ..flat })
            }
            "isometric" => {
                let half = tile.x / tile.y / 2.0;
                let to_screen = Transform::linear(Vector::new(half, 0.5), Vector::new(-half, 0.5));
                Ok(Self { cell: Vector::new(tile.y, tile.y), to_screen, default_anchor: Vector::new(0.5, 1.0) })
            }
            _ => Err(invalid(format!(
                "the map's orientation is {}; only orthogonal, isometric and oblique maps are square grids",
                quoted(orientation)
            ))),
        }
    }

    /// From the screen to a plane where the centre of the cell at `origin` is (0, 0), and its neighbour's (1, 0).
    pub fn to_cells(self, origin: Point) -> Result<Transform> {
        if !(self.cell.x > 0.0 && self.cell.y > 0.0 && self.to_screen.determinant().is_normal()) {
            return Err(invalid("objects cannot be placed, as the map's tilewidth or tileheight gives cells no area"));
        }
        let centre = Vector::new(-0.5 - f64::from(origin.x), -0.5 - f64::from(origin.y));
        Ok(self.to_screen.inverse().then(Transform::scale(1.0 / self.cell.x, 1.0 / self.cell.y)).shifted(centre))
    }

    /// From an object's own pixels to the screen. Shapes lie on the ground, but a tile's image is `upright`.
    pub fn place(&self, position: Vector, rotation: f64, upright: bool) -> Transform {
        let drawn = if upright { Transform::scale(1.0, 1.0) } else { self.to_screen };
        drawn.then(Transform::rotation(rotation)).shifted(self.to_screen.apply(position))
    }
}
