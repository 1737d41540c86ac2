//! Tiled's XML files: maps (TMX), tilesets (TSX) and templates (TX).

use std::borrow::Cow;
use std::rc::Rc;

use glam::DVec2;

use super::data::gid;
use super::model::{
    Document, Layer, Object, Shape, Template, Tile, TileChunk, TileEncoding, TiledMap, Tileset, TilesetEntry,
    TilesetSource, class_or_type, is_collision_shape, size_or,
};
use super::placement::{GridAttributes, Projection};
use super::project::Project;
use super::properties::{Property, Stated, Value, check_depth};
use super::quota::Quota;
use super::terrain_sets::{Colour, Place, TerrainSet, old_corners, wang_id};
use super::xml::{Element, Xml, text_of};
use crate::import::error::{Result, broken, invalid, quoted};

pub(super) fn parse<'a>(text: &'a str, project: &Project, quota: &Quota) -> Result<Document<'a>> {
    let mut parser = TmxParser { xml: Xml::new(text), project, quota };
    let root = parser.xml.top_level()?.ok_or_else(|| broken("the XML has no element"))?;
    let document = match root.name() {
        "map" => Document::Map(parser.map(&root)?),
        "tileset" => Document::Tileset(parser.tileset(&root)?),
        "template" => Document::Template(parser.template(&root)?),
        other => return Err(invalid(format!("the XML starts with the element {}, not a Tiled map", quoted(other)))),
    };
    match parser.xml.top_level()? {
        Some(extra) => Err(broken(format!("the XML goes on after its end, with the element {}", quoted(extra.name())))),
        None => Ok(document),
    }
}

struct TmxParser<'a, 'b> {
    xml: Xml<'a>,
    project: &'b Project,
    quota: &'b Quota,
}

impl<'a> TmxParser<'a, '_> {
    fn map(&mut self, element: &Element<'_>) -> Result<TiledMap<'a>> {
        let grid = GridAttributes {
            orientation: element.string("orientation")?,
            tile_size: element.vector("tilewidth", "tileheight")?,
            skew: element.vector("skewx", "skewy")?,
            stagger_axis: element.string("staggeraxis")?,
            stagger_index: element.string("staggerindex")?,
            hex_side_length: element.number("hexsidelength")?.unwrap_or(0.0),
        };
        let mut map = TiledMap {
            projection: Projection::new(&grid)?,
            width: element.or_zero("width")?,
            height: element.or_zero("height")?,
            infinite: matches!(&*element.string("infinite")?, "1" | "true"),
            tilesets: Vec::new(),
            layers: Vec::new(),
        };
        while let Some(child) = self.xml.child(element)? {
            match child.name() {
                "tileset" => self.quota.push(&mut map.tilesets, self.tileset_entry(&child)?)?,
                _ => self.layer(&child, None, &mut map)?,
            }
        }
        Ok(map)
    }

    /// Adds `element` to the map if it is a layer, and then the layers in it.
    fn layer(&mut self, element: &Element<'_>, group: Option<usize>, map: &mut TiledMap<'a>) -> Result<()> {
        if !matches!(element.name(), "layer" | "objectgroup" | "group") {
            return Ok(());
        }
        let index = map.layers.len();
        let mut layer = Layer::new(element.string("name")?, element.vector("offsetx", "offsety")?, group, &map.layers)?;
        layer.class = element.string("class")?;
        layer.keeps_order = element.string("draworder")? == "index";
        self.quota.push(&mut map.layers, layer)?;
        let map_size = (map.width as u32, map.height as u32);
        while let Some(child) = self.xml.child(element)? {
            let layer = &mut map.layers[index];
            let read = match (element.name(), child.name()) {
                (_, "properties") => self.properties(&child, &mut layer.properties),
                ("layer", "data") => self.data(element, &child, map_size, &mut layer.chunks),
                ("objectgroup", "object") => {
                    self.object(&child).and_then(|object| self.quota.push(&mut layer.objects, object))
                }
                ("group", _) => {
                    self.layer(&child, Some(index), map)?;
                    continue;
                }
                _ => continue,
            };
            read.map_err(|error| error.within(layer.title()))?;
        }
        Ok(())
    }

    fn data(
        &mut self,
        layer: &Element<'_>,
        element: &Element<'_>,
        map_size: (u32, u32),
        chunks: &mut Vec<TileChunk<'a>>,
    ) -> Result<()> {
        let (encoding, compression) = (element.string("encoding")?, element.string("compression")?);
        let encoding = TileEncoding::named(&encoding, &compression, TileEncoding::Elements)?;
        let text =
            |markup| if encoding == TileEncoding::Elements { Ok(Cow::Borrowed(markup)) } else { text_of(markup) };
        while let Some(child) = self.xml.child(element)? {
            if child.name() == "chunk" {
                let (x, y) = (child.or_zero("x")?, child.or_zero("y")?);
                let (width, height) = (child.or_zero("width")?, child.or_zero("height")?);
                let data = text(self.xml.markup(&child)?)?;
                self.quota.push(chunks, TileChunk { x, y, width, height, encoding, data })?;
            }
        }
        let markup = self.xml.markup(element)?;
        if chunks.is_empty() && !markup.trim_start().is_empty() {
            let width = layer.number("width")?.unwrap_or(map_size.0);
            let height = layer.number("height")?.unwrap_or(map_size.1);
            self.quota.push(chunks, TileChunk { x: 0, y: 0, width, height, encoding, data: text(markup)? })?;
        }
        Ok(())
    }

    fn properties(&mut self, element: &Element<'_>, properties: &mut Vec<Property>) -> Result<()> {
        while let Some(child) = self.xml.child(element)? {
            self.project.add(&self.stated(&child, 0)?, properties, self.quota)?;
        }
        Ok(())
    }

    /// Reads a `<property>` or a list's `<item>`. `depth` counts the values around it.
    fn stated(&mut self, element: &Element<'_>, depth: usize) -> Result<Stated> {
        check_depth(depth)?;
        let value = match (&*element.string("type")?, element.attribute("value")?) {
            ("class", _) => match self.xml.child(element)? {
                Some(members) => Value::Members(self.parts(&members, depth)?),
                None => Value::Members(Vec::new()),
            },
            ("list", _) => Value::List(self.parts(element, depth)?),
            (_, Some(text)) => Value::Text(text.into_owned()),
            (_, None) => Value::Text(text_of(self.xml.markup(element)?)?.replace("\r\n", "\n")),
        };
        Ok(Stated { name: element.string("name")?, type_name: Some(element.string("propertytype")?), value })
    }

    fn parts(&mut self, element: &Element<'_>, depth: usize) -> Result<Vec<Stated>> {
        let mut parts = Vec::new();
        while let Some(child) = self.xml.child(element)? {
            self.quota.push(&mut parts, self.stated(&child, depth + 1)?)?;
        }
        Ok(parts)
    }

    fn object(&mut self, element: &Element<'_>) -> Result<Object> {
        let mut object = Object {
            class: class_or_type(element.string("class")?, element.string("type")?),
            position: element.vector("x", "y")?,
            size: element.vector("width", "height")?,
            rotation: element.number("rotation")?,
            gid: element.attribute("gid")?.map_or(Ok(0), |text| gid(&text))?,
            template: Some(element.string("template")?).filter(|path| !path.is_empty()),
            ..Object::default()
        };
        while let Some(child) = self.xml.child(element)? {
            match child.name() {
                "properties" => self.properties(&child, &mut object.properties)?,
                "ellipse" => object.shape = Some(Shape::Ellipse),
                "capsule" => object.shape = Some(Shape::Capsule),
                "polygon" => object.shape = Some(Shape::Polygon(self.points(&child)?)),
                "polyline" => object.shape = Some(Shape::Polyline(self.points(&child)?)),
                "point" | "text" => object.shape = Some(Shape::Marker),
                _ => {}
            }
        }
        Ok(object)
    }

    fn points(&self, element: &Element<'_>) -> Result<Vec<DVec2>> {
        let number = |text: &str| text.parse().ok().filter(|number: &f64| number.is_finite());
        let mut points = Vec::new();
        for pair in element.attribute("points")?.unwrap_or_default().split_whitespace() {
            let point = pair.split_once(',').and_then(|(x, y)| Some(DVec2::new(number(x)?, number(y)?)));
            let refuse = || broken(format!("{} is not a point of a {}", quoted(pair), element.name()));
            self.quota.push(&mut points, point.ok_or_else(refuse)?)?;
        }
        Ok(points)
    }

    fn tileset_entry(&mut self, element: &Element<'_>) -> Result<TilesetEntry> {
        let source = match element.string("source")? {
            path if path.is_empty() => {
                self.quota.charge_bytes(size_of::<Tileset>())?;
                TilesetSource::Embedded(Rc::new(self.tileset(element)?))
            }
            path => TilesetSource::File(path),
        };
        Ok(TilesetEntry { first_gid: element.number("firstgid")?.unwrap_or(1), source })
    }

    fn tileset(&mut self, element: &Element<'_>) -> Result<Tileset> {
        let (mut tiles, mut sets, mut old_set) = (Vec::new(), Vec::new(), TerrainSet::of_old_terrains());
        while let Some(child) = self.xml.child(element)? {
            match child.name() {
                "tile" => {
                    if let Some(corners) = child.attribute("terrain")? {
                        self.quota.push(&mut old_set.tiles, (child.or_zero("id")?, old_corners(&corners)))?;
                    }
                    self.quota.push(&mut tiles, self.tile(&child)?)?;
                }
                "terraintypes" => old_set.colours = self.terrain_set(&child)?.colours,
                "wangsets" => {
                    while let Some(set) = self.xml.child(&child)? {
                        self.quota.push(&mut sets, self.terrain_set(&set)?)?;
                    }
                }
                _ => {}
            }
        }
        sets.iter().chain([&old_set]).try_for_each(|set| set.describe(&mut tiles, self.project, self.quota))?;
        let (name, alignment) = (element.string("name")?, element.string("objectalignment")?);
        Ok(Tileset::new(name, element.vector("tilewidth", "tileheight")?, &alignment, tiles))
    }

    fn terrain_set(&mut self, element: &Element<'_>) -> Result<TerrainSet> {
        let mut set = TerrainSet { name: element.string("name")?, ..TerrainSet::default() };
        while let Some(child) = self.xml.child(element)? {
            let only_at = match child.name() {
                "wangcolor" | "terrain" => None,
                "wangedgecolor" => Some(Place::Edge),
                "wangcornercolor" => Some(Place::Corner),
                "wangtile" => {
                    self.quota.push(&mut set.tiles, (child.or_zero("tileid")?, wang_id(&child.string("wangid")?)?))?;
                    continue;
                }
                _ => continue,
            };
            let mut properties = Vec::new();
            while let Some(list) = self.xml.child(&child)? {
                self.properties(&list, &mut properties)?;
            }
            let colour = Colour { name: child.string("name")?, class: child.string("class")?, properties, only_at };
            self.quota.push(&mut set.colours, colour)?;
        }
        Ok(set)
    }

    fn tile(&mut self, element: &Element<'_>) -> Result<Tile> {
        let mut tile = Tile {
            id: element.or_zero("id")?,
            class: class_or_type(element.string("class")?, element.string("type")?),
            size: element.vector("width", "height")?,
            ..Tile::default()
        };
        // Before Tiled 1.1 the group of shapes had properties too. They are the tile's, unless it has its own.
        let mut of_shapes = Vec::new();
        while let Some(child) = self.xml.child(element)? {
            match child.name() {
                "properties" => self.properties(&child, &mut tile.properties)?,
                "image" => tile.size = size_or(tile.size, child.vector("width", "height")?),
                "objectgroup" => {
                    while let Some(member) = self.xml.child(&child)? {
                        match member.name() {
                            "object" => tile.has_shapes = tile.has_shapes || is_collision_shape(&self.object(&member)?),
                            "properties" => self.properties(&member, &mut of_shapes)?,
                            _ => {}
                        }
                    }
                }
                _ => {}
            }
        }
        tile.properties.append(&mut of_shapes);
        Ok(tile)
    }

    fn template(&mut self, element: &Element<'_>) -> Result<Template> {
        let mut template = Template { object: Object::default(), tilesets: Vec::new() };
        while let Some(child) = self.xml.child(element)? {
            match child.name() {
                "tileset" => template.tilesets = vec![self.tileset_entry(&child)?],
                "object" => template.object = self.object(&child)?,
                _ => {}
            }
        }
        Ok(template)
    }
}
