//! What the rules need to know of a Tiled file, whether it was XML or JSON.

use std::borrow::Cow;
use std::rc::Rc;

use glam::DVec2;

use super::placement::Projection;
use super::properties::Property;
use crate::import::error::{Result, invalid, quoted};

/// The top four bits of a tile's global id flip and rotate it.
pub(in crate::import) const GID_BITS: u32 = 0x0fff_ffff;
pub(super) const MAX_GROUP_DEPTH: usize = 64;

pub(super) enum Document<'a> {
    Map(TiledMap<'a>),
    Tileset(Tileset),
    Template(Template),
}

pub(super) struct TiledMap<'a> {
    pub width: u64,
    pub height: u64,
    pub infinite: bool,
    pub projection: Projection,
    pub tilesets: Vec<TilesetEntry>,
    /// Groups too, each before the layers in it. Image layers are left out.
    pub layers: Vec<Layer<'a>>,
}

#[derive(Default)]
pub(super) struct Layer<'a> {
    pub name: String,
    pub class: String,
    /// The index of the group that holds it.
    pub group: Option<usize>,
    /// In screen pixels, with the offsets of its groups.
    pub offset: DVec2,
    pub properties: Vec<Property>,
    pub chunks: Vec<TileChunk<'a>>,
    pub objects: Vec<Object>,
    /// Whether its objects are drawn in the file's order. Else those lower on the screen are drawn over the others.
    pub keeps_order: bool,
}

impl Layer<'_> {
    /// Makes an empty layer in `group`, which is an index into the `layers` read so far.
    pub fn new(name: String, offset: DVec2, group: Option<usize>, layers: &[Self]) -> Result<Self> {
        if std::iter::successors(group, |group| layers[*group].group).count() > MAX_GROUP_DEPTH {
            return Err(invalid(format!("groups are nested more than {MAX_GROUP_DEPTH} deep")));
        }
        let offset = offset + group.map_or(DVec2::ZERO, |group| layers[group].offset);
        Ok(Self { name, group, offset, ..Self::default() })
    }

    pub fn title(&self) -> String {
        format!("the layer {}", quoted(&self.name))
    }
}

/// A rectangle of tiles, still encoded. A layer of a finite map is one chunk.
pub(super) struct TileChunk<'a> {
    pub x: i32,
    pub y: i32,
    pub width: u32,
    pub height: u32,
    pub encoding: TileEncoding,
    pub data: Cow<'a, str>,
}

impl TileChunk<'_> {
    pub fn cells(&self) -> u64 {
        u64::from(self.width) * u64::from(self.height)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TileEncoding {
    /// One `<tile>` element for each tile.
    Elements,
    Csv,
    Base64,
    Gzip,
    Zlib,
    Zstd,
}

impl TileEncoding {
    /// Reads a layer's `encoding` and `compression`. Returns `unnamed` if the encoding is empty.
    pub fn named(encoding: &str, compression: &str, unnamed: Self) -> Result<Self> {
        match (encoding, compression) {
            ("", _) => Ok(unnamed),
            ("csv", _) => Ok(Self::Csv),
            ("base64", "") => Ok(Self::Base64),
            ("base64", "gzip") => Ok(Self::Gzip),
            ("base64", "zlib") => Ok(Self::Zlib),
            ("base64", "zstd") => Ok(Self::Zstd),
            ("base64", _) => Err(invalid(format!("the compression {} is not gzip, zlib or zstd", quoted(compression)))),
            _ => Err(invalid(format!("the encoding {} is not csv or base64", quoted(encoding)))),
        }
    }
}

/// A field that is `None` or empty is inherited from the object's template, and then from its tile.
#[derive(Default)]
pub(super) struct Object {
    pub class: String,
    pub position: DVec2,
    pub size: DVec2,
    /// Degrees clockwise on the screen, about its position.
    pub rotation: Option<f64>,
    /// The global id of the tile that it shows, or 0.
    pub gid: u32,
    pub shape: Option<Shape>,
    pub template: Option<String>,
    pub properties: Vec<Property>,
}

pub(super) enum Shape {
    Rectangle,
    Ellipse,
    Capsule,
    Polygon(Vec<DVec2>),
    Polyline(Vec<DVec2>),
    /// A point or a text.
    Marker,
}

impl Shape {
    pub fn has_area(&self) -> bool {
        !matches!(self, Self::Polyline(_) | Self::Marker)
    }
}

pub(super) struct Template {
    pub object: Object,
    pub tilesets: Vec<TilesetEntry>,
}

pub(super) struct TilesetEntry {
    pub first_gid: u32,
    pub source: TilesetSource,
}

pub(super) enum TilesetSource {
    Embedded(Rc<Tileset>),
    File(String),
}

pub(super) struct Tileset {
    pub name: String,
    pub tile_size: DVec2,
    /// Where a tile object's position lies in its rectangle, from 0 to 1 along each side.
    pub anchor: Option<DVec2>,
    /// The tiles that the file describes, sorted by id.
    pub tiles: Vec<Tile>,
}

impl Tileset {
    pub fn new(name: String, tile_size: DVec2, alignment: &str, mut tiles: Vec<Tile>) -> Self {
        const ALIGNMENTS: [&str; 9] =
            ["topleft", "top", "topright", "left", "center", "right", "bottomleft", "bottom", "bottomright"];
        let place = ALIGNMENTS.iter().position(|name| *name == alignment);
        tiles.sort_by_key(|tile| tile.id);
        // Terrain sets, and old JSON, describe a tile apart from the rest of it.
        tiles.dedup_by(|later, first| {
            let same = later.id == first.id;
            if same {
                first.properties.append(&mut later.properties);
                first.colours.append(&mut later.colours);
            }
            same
        });
        Self {
            name,
            tile_size,
            anchor: place.map(|at| DVec2::new((at % 3) as f64 / 2.0, (at / 3) as f64 / 2.0)),
            tiles,
        }
    }

    /// Finds the tile `id`. Returns its index in `tiles`, if the file describes it.
    pub fn index_of(&self, id: u32) -> Option<usize> {
        self.tiles.binary_search_by_key(&id, |tile| tile.id).ok()
    }
}

#[derive(Default)]
pub(super) struct Tile {
    pub id: u32,
    pub class: String,
    pub properties: Vec<Property>,
    pub has_shapes: bool,
    /// Zero unless it has an image of its own.
    pub size: DVec2,
    pub colours: Vec<TileColour>,
}

/// The colour that most of a tile has, in one terrain set.
pub(super) struct TileColour {
    pub set: String,
    pub name: String,
}

/// Whether one of a tile's collision objects is something to run into. A point, a text or a shape without a size
/// marks a place, such as where a lamp shines. A polyline is an edge, such as a slope.
pub(super) fn is_collision_shape(object: &Object) -> bool {
    match object.shape {
        Some(Shape::Marker) => false,
        Some(Shape::Polygon(_) | Shape::Polyline(_)) => true,
        _ => object.size != DVec2::ZERO || object.template.is_some() || object.gid != 0,
    }
}

/// Returns `size`, with `fallback`'s side wherever its own is zero.
pub(super) fn size_or(size: DVec2, fallback: DVec2) -> DVec2 {
    DVec2::select(size.cmpeq(DVec2::ZERO), fallback, size)
}

/// Tiled 1.9 wrote `class` where the versions before and after it write `type`.
pub(super) fn class_or_type(class: String, kind: String) -> String {
    if class.is_empty() { kind } else { class }
}
