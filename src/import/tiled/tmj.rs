//! Tiled's JSON files: maps (TMJ), tilesets (TSJ) and templates (TJ), in the forms from before and after Tiled 1.2.

use std::borrow::Cow;
use std::rc::Rc;

use glam::DVec2;

use super::data::gid;
use super::members::Members;
use super::model::{
    Document, Layer, Object, Shape, Template, Tile, TileChunk, TileEncoding, TiledMap, Tileset, TilesetEntry,
    TilesetSource, class_or_type, is_collision_shape, size_or,
};
use super::placement::{GridAttributes, Projection};
use super::project::Project;
use super::properties::{Property, Stated};
use super::quota::Quota;
use super::terrain_sets::{Colour, Place, TerrainSet, old_corners, wang_id};
use crate::import::error::{Result, broken};
use crate::import::json::{self, Raw};

pub(super) fn parse<'a>(text: &'a str, project: &Project, quota: &Quota) -> Result<Document<'a>> {
    let (parser, root) = (TmjParser { project, quota }, json::document::<Members<'_>>(text)?);
    if root.has("layers") || root.has("orientation") {
        Ok(Document::Map(parser.map(&root)?))
    } else if let Some(object) = root.object("object")? {
        let tilesets =
            root.object("tileset")?.iter().map(|entry| parser.tileset_entry(entry)).collect::<Result<_>>()?;
        Ok(Document::Template(Template { object: parser.object(&object)?, tilesets }))
    } else if root.has("tilewidth") || root.has("tiles") {
        Ok(Document::Tileset(parser.tileset(&root)?))
    } else {
        Err(broken("the JSON is not a Tiled file: it has no layers and no tiles"))
    }
}

struct TmjParser<'b> {
    project: &'b Project,
    quota: &'b Quota,
}

impl TmjParser<'_> {
    fn map<'a>(&self, members: &Members<'a>) -> Result<TiledMap<'a>> {
        let grid = GridAttributes {
            orientation: members.string("orientation")?,
            tile_size: members.vector("tilewidth", "tileheight")?,
            skew: members.vector("skewx", "skewy")?,
            stagger_axis: members.string("staggeraxis")?,
            stagger_index: members.string("staggerindex")?,
            hex_side_length: members.number("hexsidelength")?.unwrap_or(0.0),
        };
        let mut map = TiledMap {
            projection: Projection::new(&grid)?,
            width: members.whole("width")?.unwrap_or(0),
            height: members.whole("height")?.unwrap_or(0),
            infinite: members.flag("infinite"),
            tilesets: Vec::new(),
            layers: Vec::new(),
        };
        let add = |entry| self.quota.push(&mut map.tilesets, self.tileset_entry(&entry)?);
        json::each(members.raw("tilesets"), add).map_err(|error| error.within("tilesets"))?;
        json::each(members.raw("layers"), |layer| self.layer(&layer, None, &mut map))?;
        Ok(map)
    }

    /// Adds a layer to the map, and then the layers in it.
    fn layer<'a>(&self, members: &Members<'a>, group: Option<usize>, map: &mut TiledMap<'a>) -> Result<()> {
        if members.string("type")? == "imagelayer" {
            return Ok(());
        }
        let index = map.layers.len();
        let mut layer = Layer::new(members.string("name")?, members.vector("offsetx", "offsety")?, group, &map.layers)?;
        self.contents(members, map, &mut layer).map_err(|error| error.within(layer.title()))?;
        self.quota.push(&mut map.layers, layer)?;
        // A group's text is scanned once more for each group around it.
        let inner = members.raw("layers");
        self.quota.charge_steps(inner.map_or(0, |inner| inner.get().len() / 4), "nested groups")?;
        json::each(inner, |layer| self.layer(&layer, Some(index), map))
    }

    fn contents<'a>(&self, members: &Members<'a>, map: &TiledMap<'_>, layer: &mut Layer<'a>) -> Result<()> {
        self.properties(members.raw("properties"), &mut layer.properties)?;
        layer.class = members.string("class")?;
        layer.keeps_order = members.string("draworder")? == "index";
        json::each(members.raw("objects"), |object| self.quota.push(&mut layer.objects, self.object(&object)?))?;
        let encoding =
            TileEncoding::named(&members.string("encoding")?, &members.string("compression")?, TileEncoding::Csv)?;
        let mut add = |chunk: &Members<'a>, x: &str, y: &str| {
            let (x, y) = (chunk.whole(x)?.unwrap_or(0), chunk.whole(y)?.unwrap_or(0));
            let width = chunk.whole("width")?.unwrap_or(map.width as u32);
            let height = chunk.whole("height")?.unwrap_or(map.height as u32);
            // A JSON list of ids is read as CSV, without its brackets.
            let (encoding, data) = match chunk.list("data") {
                Some(list) => (TileEncoding::Csv, Cow::Borrowed(list)),
                None => (encoding, chunk.text("data")?.unwrap_or_default()),
            };
            self.quota.push(&mut layer.chunks, TileChunk { x, y, width, height, encoding, data })
        };
        match members.has("data") && !members.has("chunks") {
            true => add(members, "startx", "starty"),
            false => json::each(members.raw("chunks"), |chunk| add(&chunk, "x", "y")),
        }
    }

    /// Reads properties from a list of names and values or, before Tiled 1.2, from an object.
    fn properties(&self, list: Raw<'_>, properties: &mut Vec<Property>) -> Result<()> {
        json::each_entry(list, |key, entry| {
            self.project.add(&Stated::from_json(key, entry, 0, self.quota)?, properties, self.quota)
        })
    }

    fn object(&self, members: &Members<'_>) -> Result<Object> {
        let mut object = Object {
            class: class_or_type(members.string("class")?, members.string("type")?),
            position: members.vector("x", "y")?,
            size: members.vector("width", "height")?,
            rotation: members.number("rotation")?,
            gid: members.text("gid")?.map_or(Ok(0), |text| gid(&text))?,
            template: Some(members.string("template")?).filter(|path| !path.is_empty()),
            shape: self.shape(members)?,
            properties: Vec::new(),
        };
        self.properties(members.raw("properties"), &mut object.properties)?;
        Ok(object)
    }

    fn shape(&self, object: &Members<'_>) -> Result<Option<Shape>> {
        Ok(if object.has("text") || object.flag("point") {
            Some(Shape::Marker)
        } else if object.has("polyline") {
            Some(Shape::Polyline(self.points(object.raw("polyline"))?))
        } else if object.has("polygon") {
            Some(Shape::Polygon(self.points(object.raw("polygon"))?))
        } else {
            object.flag("capsule").then_some(Shape::Capsule).or(object.flag("ellipse").then_some(Shape::Ellipse))
        })
    }

    fn points(&self, list: Raw<'_>) -> Result<Vec<DVec2>> {
        let mut points = Vec::new();
        json::each(list, |point: Members<'_>| self.quota.push(&mut points, point.vector("x", "y")?))?;
        Ok(points)
    }

    fn tileset_entry(&self, members: &Members<'_>) -> Result<TilesetEntry> {
        let source = match members.string("source")? {
            path if path.is_empty() => {
                self.quota.charge_bytes(size_of::<Tileset>())?;
                TilesetSource::Embedded(Rc::new(self.tileset(members)?))
            }
            path => TilesetSource::File(path),
        };
        Ok(TilesetEntry { first_gid: members.whole("firstgid")?.unwrap_or(1), source })
    }

    /// Before Tiled 1.2, tiles were objects keyed by id, with their properties in a second such object.
    fn tileset(&self, members: &Members<'_>) -> Result<Tileset> {
        let key_id = |key: String| key.parse().map_err(|_| broken("a tile's key is not its id"));
        let (mut tiles, mut old_set) = (Vec::new(), TerrainSet::of_old_terrains());
        json::each_entry(members.raw("tiles"), |key, tile: Members<'_>| {
            let id = key.map_or_else(|| Ok(tile.whole("id")?.unwrap_or(0)), key_id)?;
            if let Some(corners) = tile.list("terrain") {
                self.quota.push(&mut old_set.tiles, (id, old_corners(corners)))?;
            }
            self.quota.push(&mut tiles, self.tile(id, &tile)?)
        })?;
        json::each_entry(members.raw("tileproperties"), |key, properties| {
            let mut tile = Tile { id: key_id(key.unwrap_or_default())?, ..Tile::default() };
            self.properties(properties, &mut tile.properties)?;
            self.quota.push(&mut tiles, tile)
        })?;
        self.colours(members.raw("terrains"), None, &mut old_set)?;
        json::each(members.raw("wangsets"), |set| {
            self.terrain_set(&set)?.describe(&mut tiles, self.project, self.quota)
        })?;
        old_set.describe(&mut tiles, self.project, self.quota)?;
        let (name, alignment) = (members.string("name")?, members.string("objectalignment")?);
        Ok(Tileset::new(name, members.vector("tilewidth", "tileheight")?, &alignment, tiles))
    }

    fn terrain_set(&self, members: &Members<'_>) -> Result<TerrainSet> {
        let mut set = TerrainSet { name: members.string("name")?, ..TerrainSet::default() };
        for (key, only_at) in
            [("colors", None), ("edgecolors", Some(Place::Edge)), ("cornercolors", Some(Place::Corner))]
        {
            self.colours(members.raw(key), only_at, &mut set)?;
        }
        json::each(members.raw("wangtiles"), |tile: Members<'_>| {
            let entry = (tile.whole("tileid")?.unwrap_or(0), wang_id(tile.list("wangid").unwrap_or_default())?);
            self.quota.push(&mut set.tiles, entry)
        })?;
        Ok(set)
    }

    fn colours(&self, list: Raw<'_>, only_at: Option<Place>, set: &mut TerrainSet) -> Result<()> {
        json::each(list, |colour: Members<'_>| {
            let (name, class, mut properties) = (colour.string("name")?, colour.string("class")?, Vec::new());
            self.properties(colour.raw("properties"), &mut properties)?;
            self.quota.push(&mut set.colours, Colour { name, class, properties, only_at })
        })
    }

    fn tile(&self, id: u32, members: &Members<'_>) -> Result<Tile> {
        let mut tile = Tile {
            id,
            class: class_or_type(members.string("class")?, members.string("type")?),
            size: size_or(members.vector("width", "height")?, members.vector("imagewidth", "imageheight")?),
            ..Tile::default()
        };
        self.properties(members.raw("properties"), &mut tile.properties)?;
        if let Some(shapes) = members.object("objectgroup")? {
            self.properties(shapes.raw("properties"), &mut tile.properties)?;
            json::each(shapes.raw("objects"), |object| {
                tile.has_shapes = tile.has_shapes || is_collision_shape(&self.object(&object)?);
                Ok(())
            })?;
        }
        Ok(tile)
    }
}
