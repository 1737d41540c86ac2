//! The tilesets and templates that a map refers to, and what an object inherits from them.
//!
//! A file that is missing or broken is kept as its error, which counts only once a rule needs the file.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use super::allowance::Allowance;
use super::model::{Document, Map, Object, Property, Shape, Tile, Tileset, TilesetEntry, TilesetSource};
use super::placement::Vector;
use crate::import::beside::Beside;
use crate::import::encoding::decode_document;
use crate::import::error::{ImportError, Result, invalid, quoted};

/// What a reference to a file costs to keep, with its error.
const REFERENCE_BYTES: usize = 1024;

/// A tileset, under the global ids from `first_gid` up to those of the next one.
pub(super) struct Shelf {
    first_gid: u32,
    pub tileset: Result<Rc<Tileset>>,
}

/// An object, and the tileset that its own global id counts in.
type Template = (Object, Vec<Shelf>);

pub(super) struct Library {
    /// By `first_gid`.
    pub shelves: Vec<Shelf>,
    /// By the path that objects give.
    templates: BTreeMap<String, Result<Rc<Template>>>,
}

/// What rules can see of a tile or an object.
#[derive(Clone, Copy, Default)]
pub(super) struct Traits<'a> {
    pub class: &'a str,
    /// Its own, its template's and its tile's. Of those with one name, the first counts.
    pub properties: [&'a [Property]; 3],
    pub has_shapes: bool,
}

impl<'a> From<&'a Tile> for Traits<'a> {
    fn from(tile: &'a Tile) -> Self {
        Self { class: &tile.class, properties: [&tile.properties, &[], &[]], has_shapes: tile.has_shapes }
    }
}

impl<'a> From<&'a [Property]> for Traits<'a> {
    fn from(properties: &'a [Property]) -> Self {
        Self { properties: [properties, &[], &[]], ..Self::default() }
    }
}

impl<'a> Traits<'a> {
    /// The properties that `wanted` accepts and that no earlier one overrides.
    pub fn select(&self, allowance: &Allowance, wanted: impl Fn(&Property) -> bool) -> Result<Vec<&'a Property>> {
        let all = self.properties.into_iter().flatten();
        let mut selected = Vec::new();
        for (index, property) in all.clone().enumerate() {
            let text_bytes = property.name.len() + property.value.as_ref().map_or(0, String::len);
            allowance.spend(32 + text_bytes, "properties")?;
            if wanted(property) {
                allowance.spend(index * (1 + property.name.len() / 16), "properties")?;
                selected.extend(all.clone().take(index).all(|other| other.name != property.name).then_some(property));
            }
        }
        Ok(selected)
    }
}

/// An object with all that it inherits.
pub(super) struct Resolved<'a> {
    pub traits: Traits<'a>,
    pub shape: &'a Shape,
    pub size: Vector,
    pub rotation: f64,
    /// Of a tile object.
    pub tileset: Option<&'a Tileset>,
}

impl Library {
    /// Takes over the map's tilesets.
    pub fn load(map: &mut Map<'_>, beside: &Beside<'_>, allowance: &Allowance) -> Result<Self> {
        let mut loader = Loader { beside, allowance, files: HashMap::new() };
        let shelves = loader.shelves(std::mem::take(&mut map.tilesets))?;
        let mut templates = BTreeMap::new();
        for path in map.layers.iter().flat_map(|layer| &layer.objects).filter_map(|object| object.template.as_ref()) {
            if !templates.contains_key(path) {
                allowance.keep(REFERENCE_BYTES)?;
                templates.insert(path.clone(), loader.template(path));
            }
        }
        Ok(Self { shelves, templates })
    }

    pub fn first_missing(&self) -> Option<&ImportError> {
        let of_templates = self.templates.values().flatten().flat_map(|template| &template.1);
        let tilesets = self.shelves.iter().chain(of_templates).filter_map(|shelf| shelf.tileset.as_ref().err());
        tilesets.chain(self.templates.values().filter_map(|template| template.as_ref().err())).next()
    }

    /// The index of a tile's shelf, and its index in that tileset's `tiles` if it is described there.
    pub fn locate(&self, gid: u32) -> std::result::Result<Option<(usize, usize)>, &ImportError> {
        let Some((shelf, id)) = shelf_of(&self.shelves, gid) else { return Ok(None) };
        Ok(self.shelves[shelf].tileset.as_ref()?.index_of(id).map(|tile| (shelf, tile)))
    }

    /// The described tiles of each shelf.
    pub fn tiles(&self) -> impl Iterator<Item = &[Tile]> {
        self.shelves.iter().map(|shelf| shelf.tileset.as_ref().map_or(&[][..], |tileset| &tileset.tiles))
    }

    pub fn resolve<'a>(&'a self, object: &'a Object) -> std::result::Result<Resolved<'a>, &'a ImportError> {
        let template = object.template.as_ref().map(|path| self.templates[path].as_deref()).transpose()?;
        let base = template.map_or(object, |(base, _)| base);
        let (shelves, gid) = match template {
            Some((base, shelves)) if object.gid == 0 => (shelves, base.gid),
            _ => (&self.shelves, object.gid),
        };
        let (tileset, tile) = match shelf_of(shelves, gid) {
            Some((shelf, id)) => {
                let tileset = shelves[shelf].tileset.as_deref()?;
                (Some(tileset), tileset.index_of(id).map(|index| &tileset.tiles[index]))
            }
            None => ((gid != 0).then_some(&UNKNOWN_TILESET), None),
        };
        let of_tile = tile.map_or_else(Traits::default, Traits::from);
        let of_template = template.map_or(&[][..], |(base, _)| &base.properties);
        let size = if object.size.x > 0.0 && object.size.y > 0.0 { object.size } else { base.size };
        let tile_size = tile.map_or_else(Vector::default, |tile| tile.size);
        Ok(Resolved {
            traits: Traits {
                class: [&object.class, &base.class].into_iter().find(|c| !c.is_empty()).map_or(of_tile.class, |c| c),
                properties: [&object.properties, of_template, of_tile.properties[0]],
                has_shapes: of_tile.has_shapes,
            },
            shape: object.shape.as_ref().or(base.shape.as_ref()).filter(|_| gid == 0).unwrap_or(&Shape::Rectangle),
            size: tileset.map_or(size, |tileset| size.or(tile_size).or(tileset.tile_size)),
            rotation: object.rotation.or(base.rotation).unwrap_or(0.0),
            tileset,
        })
    }
}

/// For a tile object in a map that lists no tileset for it.
static UNKNOWN_TILESET: Tileset = Tileset { tile_size: Vector::new(0.0, 0.0), anchor: None, tiles: Vec::new() };

/// The index of the shelf that holds `gid`, and the tile's id there.
fn shelf_of(shelves: &[Shelf], gid: u32) -> Option<(usize, u32)> {
    let index = shelves.partition_point(|shelf| shelf.first_gid <= gid).checked_sub(1).filter(|_| gid != 0)?;
    Some((index, gid - shelves[index].first_gid))
}

#[derive(Clone)]
enum Loaded {
    Tileset(Rc<Tileset>),
    Template(Rc<Template>),
    /// A map, or a template where a tileset should be.
    Other,
}

struct Loader<'a> {
    beside: &'a Beside<'a>,
    allowance: &'a Allowance,
    /// By the file's bytes in the upload, so that each is parsed once, under however many paths.
    files: HashMap<*const [u8], Result<Loaded>>,
}

impl Loader<'_> {
    fn shelves(&mut self, entries: Vec<TilesetEntry>) -> Result<Vec<Shelf>> {
        self.allowance.keep(entries.len() * REFERENCE_BYTES)?;
        let shelf = |entry: TilesetEntry| {
            let tileset = match entry.source {
                TilesetSource::Embedded(tileset) => Ok(tileset),
                TilesetSource::File(path) => self.tileset(&path),
            };
            Shelf { first_gid: entry.first_gid, tileset }
        };
        let mut shelves: Vec<Shelf> = entries.into_iter().map(shelf).collect();
        shelves.sort_by_key(|shelf| shelf.first_gid);
        Ok(shelves)
    }

    fn tileset(&mut self, path: &str) -> Result<Rc<Tileset>> {
        match self.file("tileset", path)? {
            Loaded::Tileset(tileset) => Ok(tileset),
            _ => Err(invalid(format!("the file {} is not a tileset", quoted(path)))),
        }
    }

    fn template(&mut self, path: &str) -> Result<Rc<Template>> {
        match self.file("template", path)? {
            Loaded::Template(template) => Ok(template),
            _ => Err(invalid(format!("the file {} is not a template", quoted(path)))),
        }
    }

    fn file(&mut self, what: &str, path: &str) -> Result<Loaded> {
        let file = self.beside.find(what, path)?;
        let key: *const [u8] = file;
        if !self.files.contains_key(&key) {
            let loaded = self.parse(file, what == "template");
            self.files.insert(key, loaded);
        }
        self.files[&key].clone().map_err(|error| error.within(format!("the {what} {}", quoted(path))))
    }

    /// A template is followed to its tileset only `as_template`, so references cannot form a chain or a loop.
    fn parse(&mut self, file: &[u8], as_template: bool) -> Result<Loaded> {
        Ok(match super::parse(&decode_document(file)?, self.allowance)? {
            Document::Tileset(tileset) => Loaded::Tileset(Rc::new(tileset)),
            Document::Template(template) if as_template => {
                Loaded::Template(Rc::new((template.object, self.shelves(template.tilesets)?)))
            }
            _ => Loaded::Other,
        })
    }
}
