//! The tilesets and templates that a map refers to, and what an object inherits from them.
//!
//! A file that is missing or broken is kept as its error, which counts only once a rule needs the file.

use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use glam::DVec2;

use super::model::{Document, Object, Property, Shape, Tile, TiledMap, Tileset, TilesetEntry, TilesetSource, size_or};
use super::quota::Quota;
use crate::import::attachments::Attachments;
use crate::import::encoding::decode_tiled;
use crate::import::error::{ImportError, Result, invalid, quoted};

/// The memory charged for each reference to a file, which may have to hold an error.
const REFERENCE_BYTES: usize = 1024;

/// A tileset and its range of global ids, which runs from `first_gid` to the next tileset's.
pub(super) struct TilesetRange {
    first_gid: u32,
    pub tileset: Result<Rc<Tileset>>,
}

/// A template's object, and the tileset that the object's global id refers to.
type LoadedTemplate = (Object, Vec<TilesetRange>);

pub(super) struct Library {
    /// Sorted by `first_gid`.
    pub ranges: Vec<TilesetRange>,
    /// Keyed by the path with which objects refer to them.
    templates: BTreeMap<String, Result<Rc<LoadedTemplate>>>,
}

/// What rules can see of a tile or an object.
#[derive(Clone, Copy, Default)]
pub(super) struct Attributes<'a> {
    pub class: &'a str,
    /// Its own, its template's and its tile's. Of those with one name, the first counts.
    pub properties: [&'a [Property]; 3],
    pub has_shapes: bool,
}

impl<'a> From<&'a Tile> for Attributes<'a> {
    fn from(tile: &'a Tile) -> Self {
        Self { class: &tile.class, properties: [&tile.properties, &[], &[]], has_shapes: tile.has_shapes }
    }
}

impl<'a> From<&'a [Property]> for Attributes<'a> {
    fn from(properties: &'a [Property]) -> Self {
        Self { properties: [properties, &[], &[]], ..Self::default() }
    }
}

impl<'a> Attributes<'a> {
    /// Returns the properties that `wanted` accepts, without those that an earlier one of the same name overrides.
    pub fn select(&self, quota: &Quota, wanted: impl Fn(&Property) -> bool) -> Result<Vec<&'a Property>> {
        let all = self.properties.into_iter().flatten();
        let mut selected = Vec::new();
        for (index, property) in all.clone().enumerate() {
            let text_bytes = property.name.len() + property.value.as_ref().map_or(0, String::len);
            quota.charge_steps(32 + text_bytes, "properties")?;
            if wanted(property) {
                quota.charge_steps(index * (1 + property.name.len() / 16), "properties")?;
                selected.extend(all.clone().take(index).all(|other| other.name != property.name).then_some(property));
            }
        }
        Ok(selected)
    }
}

/// An object with all that it inherits.
pub(super) struct ResolvedObject<'a> {
    pub attributes: Attributes<'a>,
    pub shape: &'a Shape,
    pub size: DVec2,
    pub rotation: f64,
    /// The tileset of its tile, if it shows one.
    pub tileset: Option<&'a Tileset>,
}

impl Library {
    /// Moves the map's tilesets here, and reads the attached tilesets and templates that the map refers to.
    pub fn load(map: &mut TiledMap<'_>, attachments: &Attachments<'_>, quota: &Quota) -> Result<Self> {
        let mut loader = AttachmentLoader { attachments, quota, files: HashMap::new() };
        let ranges = loader.ranges(std::mem::take(&mut map.tilesets))?;
        let mut templates = BTreeMap::new();
        for path in map.layers.iter().flat_map(|layer| &layer.objects).filter_map(|object| object.template.as_ref()) {
            if !templates.contains_key(path) {
                quota.charge_bytes(REFERENCE_BYTES)?;
                templates.insert(path.clone(), loader.template(path));
            }
        }
        Ok(Self { ranges, templates })
    }

    pub fn first_missing(&self) -> Option<&ImportError> {
        let of_templates = self.templates.values().flatten().flat_map(|template| &template.1);
        let tilesets = self.ranges.iter().chain(of_templates).filter_map(|range| range.tileset.as_ref().err());
        tilesets.chain(self.templates.values().filter_map(|template| template.as_ref().err())).next()
    }

    /// Finds the tile `gid`. Returns the index of its range and its index in that tileset's `tiles`, if it is there.
    pub fn locate(&self, gid: u32) -> std::result::Result<Option<(usize, usize)>, &ImportError> {
        let Some((range, id)) = range_of(&self.ranges, gid) else { return Ok(None) };
        Ok(self.ranges[range].tileset.as_ref()?.index_of(id).map(|tile| (range, tile)))
    }

    /// Yields, for each range, the tiles that its tileset describes.
    pub fn tiles(&self) -> impl Iterator<Item = &[Tile]> {
        self.ranges.iter().map(|range| range.tileset.as_ref().map_or(&[][..], |tileset| &tileset.tiles))
    }

    pub fn resolve<'a>(&'a self, object: &'a Object) -> std::result::Result<ResolvedObject<'a>, &'a ImportError> {
        let template = object.template.as_ref().map(|path| self.templates[path].as_deref()).transpose()?;
        let base = template.map_or(object, |(base, _)| base);
        let (ranges, gid) = match template {
            Some((base, ranges)) if object.gid == 0 => (ranges, base.gid),
            _ => (&self.ranges, object.gid),
        };
        let (tileset, tile) = match range_of(ranges, gid) {
            Some((range, id)) => {
                let tileset = ranges[range].tileset.as_deref()?;
                (Some(tileset), tileset.index_of(id).map(|index| &tileset.tiles[index]))
            }
            None => ((gid != 0).then_some(&UNKNOWN_TILESET), None),
        };
        let of_tile = tile.map_or_else(Attributes::default, Attributes::from);
        let of_template = template.map_or(&[][..], |(base, _)| &base.properties);
        let size = if object.size.x > 0.0 && object.size.y > 0.0 { object.size } else { base.size };
        let tile_size = tile.map_or(DVec2::ZERO, |tile| tile.size);
        Ok(ResolvedObject {
            attributes: Attributes {
                class: [&object.class, &base.class].into_iter().find(|c| !c.is_empty()).map_or(of_tile.class, |c| c),
                properties: [&object.properties, of_template, of_tile.properties[0]],
                has_shapes: of_tile.has_shapes,
            },
            shape: object.shape.as_ref().or(base.shape.as_ref()).filter(|_| gid == 0).unwrap_or(&Shape::Rectangle),
            size: tileset.map_or(size, |tileset| size_or(size_or(size, tile_size), tileset.tile_size)),
            rotation: object.rotation.or(base.rotation).unwrap_or(0.0),
            tileset,
        })
    }
}

/// For a tile object in a map that lists no tileset for it.
static UNKNOWN_TILESET: Tileset = Tileset { tile_size: DVec2::ZERO, anchor: None, tiles: Vec::new() };

/// Finds the range that holds `gid`. Returns its index, and the tile's id within its tileset.
fn range_of(ranges: &[TilesetRange], gid: u32) -> Option<(usize, u32)> {
    let index = ranges.partition_point(|range| range.first_gid <= gid).checked_sub(1).filter(|_| gid != 0)?;
    Some((index, gid - ranges[index].first_gid))
}

#[derive(Clone)]
enum Loaded {
    Tileset(Rc<Tileset>),
    Template(Rc<LoadedTemplate>),
    /// A map, or a template where a tileset should be.
    Other,
}

struct AttachmentLoader<'a> {
    attachments: &'a Attachments<'a>,
    quota: &'a Quota,
    /// Keyed by the address of the file's bytes, so that each file is parsed once, however many paths lead to it.
    files: HashMap<*const [u8], Result<Loaded>>,
}

impl AttachmentLoader<'_> {
    fn ranges(&mut self, entries: Vec<TilesetEntry>) -> Result<Vec<TilesetRange>> {
        self.quota.charge_bytes(entries.len() * REFERENCE_BYTES)?;
        let range = |entry: TilesetEntry| {
            let tileset = match entry.source {
                TilesetSource::Embedded(tileset) => Ok(tileset),
                TilesetSource::File(path) => self.tileset(&path),
            };
            TilesetRange { first_gid: entry.first_gid, tileset }
        };
        let mut ranges: Vec<TilesetRange> = entries.into_iter().map(range).collect();
        ranges.sort_by_key(|range| range.first_gid);
        Ok(ranges)
    }

    fn tileset(&mut self, path: &str) -> Result<Rc<Tileset>> {
        match self.file("tileset", path)? {
            Loaded::Tileset(tileset) => Ok(tileset),
            _ => Err(invalid(format!("the file {} is not a tileset", quoted(path)))),
        }
    }

    fn template(&mut self, path: &str) -> Result<Rc<LoadedTemplate>> {
        match self.file("template", path)? {
            Loaded::Template(template) => Ok(template),
            _ => Err(invalid(format!("the file {} is not a template", quoted(path)))),
        }
    }

    fn file(&mut self, what: &str, path: &str) -> Result<Loaded> {
        let file = self.attachments.find(what, path)?;
        let key: *const [u8] = file;
        if !self.files.contains_key(&key) {
            let loaded = self.parse(file, what == "template");
            self.files.insert(key, loaded);
        }
        self.files[&key].clone().map_err(|error| error.within(format!("the {what} {}", quoted(path))))
    }

    /// A template is followed to its tileset only `as_template`, so references cannot form a chain or a loop.
    fn parse(&mut self, file: &[u8], as_template: bool) -> Result<Loaded> {
        Ok(match super::parse(&decode_tiled(file)?, self.quota)? {
            Document::Tileset(tileset) => Loaded::Tileset(Rc::new(tileset)),
            Document::Template(template) if as_template => {
                Loaded::Template(Rc::new((template.object, self.ranges(template.tilesets)?)))
            }
            _ => Loaded::Other,
        })
    }
}
