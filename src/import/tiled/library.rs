//! The tilesets and templates that a map refers to, and what an object inherits from them.
//!
//! A file that is missing or broken is kept as its error, which counts only once a rule needs the file.

use std::collections::BTreeMap;
use std::rc::Rc;

use glam::DVec2;

use super::loader::{AttachmentLoader, REFERENCE_BYTES, TilesetRange, TilesetReference};
use super::model::{Layer, Object, Shape, Template, Tile, TileColour, TiledMap, Tileset, size_or};
use super::project::Project;
use super::properties::Property;
use super::quota::Quota;
use crate::import::attachments::Attachments;
use crate::import::error::{ImportError, Result, invalid, shortened};
use crate::import::path::FilePath;

/// A template, and the tileset that its object's global id refers to.
type LoadedTemplate = (Rc<Template>, Vec<TilesetRange>);

pub(super) struct Library {
    pub project: Project,
    /// Sorted by `first_gid`.
    pub ranges: Vec<TilesetRange>,
    /// Keyed by the path with which objects refer to them.
    templates: BTreeMap<String, Result<LoadedTemplate>>,
}

/// What rules can see of a layer, a tile or an object.
#[derive(Clone, Copy, Default)]
pub(super) struct Attributes<'a> {
    pub class: &'a str,
    /// Its own, its template's, its tile's and its class's. Of those with one name, the first counts.
    pub properties: [&'a [Property]; 4],
    pub has_shapes: bool,
    /// Only tiles have them.
    pub colours: &'a [TileColour],
}

impl<'a> Attributes<'a> {
    /// Returns the properties that `wanted` accepts, without those that an earlier one of the same name overrides.
    pub fn select(&self, quota: &Quota, wanted: impl Fn(&Property) -> bool) -> Result<Vec<&'a Property>> {
        let all = self.properties.into_iter().flatten();
        let mut selected = Vec::new();
        for (index, property) in all.clone().enumerate() {
            quota.charge_steps(32 + property.bytes(), "properties")?;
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
    pub fn load(
        map: &mut TiledMap<'_>,
        project: Project,
        attachments: &Attachments<'_>,
        quota: &Quota,
    ) -> Result<Self> {
        let mut loader = AttachmentLoader::new(&project, quota);
        let mut paths = BTreeMap::new();
        for path in map.layers.iter().flat_map(|layer| &layer.objects).filter_map(|object| object.template.as_ref()) {
            if !paths.contains_key(path) {
                quota.charge_bytes(REFERENCE_BYTES + 4 * path.len())?;
                paths.insert(path, FilePath::new(path));
            }
        }
        let files = attachments.find_all("template", paths.values());
        let templates: Vec<_> = paths.values().map(|path| loader.template(path, &files)).collect();

        // Every tileset's path must be known before any is looked for, as two may have one file name.
        let of_map = loader.references(std::mem::take(&mut map.tilesets).iter(), FilePath::new)?;
        let mut of_templates = Vec::new();
        for (path, template) in paths.values().zip(&templates) {
            let entries = template.iter().flat_map(|template| &template.tilesets);
            of_templates.push(loader.references(entries, |source| path.resolve(source))?);
        }
        let sources = of_templates.iter().flatten().chain(&of_map).filter_map(TilesetReference::path);
        let files = attachments.find_all("tileset", sources);

        let ranges = loader.ranges(of_map, &files);
        let templates = paths.into_keys().zip(templates).zip(of_templates).map(|((path, template), references)| {
            (path.clone(), template.map(|template| (template, loader.ranges(references, &files))))
        });
        let templates = templates.collect();
        Ok(Self { project, ranges, templates })
    }

    /// Returns the error of the first tileset or template that is missing or broken.
    pub fn first_unreadable(&self) -> Option<&ImportError> {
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

    /// Returns the id of the tile `gid` as Tiled shows it: `7`, or `NAME:7` if the map has several tilesets.
    pub fn tile_name(&self, gid: u32) -> Result<String> {
        let (range, id) =
            range_of(&self.ranges, gid).ok_or_else(|| invalid(format!("no tileset has the tile {gid}")))?;
        if self.ranges.len() == 1 {
            return Ok(id.to_string());
        }
        Ok(format!("{}:{id}", shortened(&self.ranges[range].tileset.as_ref().map_err(Clone::clone)?.name)))
    }

    pub fn of_tile<'a>(&'a self, tile: &'a Tile) -> Attributes<'a> {
        let properties = [&tile.properties[..], &[], &[], self.project.defaults(&tile.class, &["tile"])];
        Attributes { class: &tile.class, properties, has_shapes: tile.has_shapes, colours: &tile.colours }
    }

    pub fn of_layer<'a>(&'a self, layer: &'a Layer<'_>) -> Attributes<'a> {
        let properties = [&layer.properties[..], &[], &[], self.project.defaults(&layer.class, &["layer"])];
        Attributes { class: &layer.class, properties, ..Attributes::default() }
    }

    pub fn resolve<'a>(&'a self, object: &'a Object) -> std::result::Result<ResolvedObject<'a>, &'a ImportError> {
        let template = object.template.as_ref().map(|path| self.templates[path].as_ref()).transpose()?;
        let template = template.map(|(template, ranges)| (&template.object, ranges));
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
        let of_tile = tile.map_or_else(Attributes::default, |tile| self.of_tile(tile));
        let of_template = template.map_or(&[][..], |(base, _)| &base.properties);
        let size = if object.size.x > 0.0 && object.size.y > 0.0 { object.size } else { base.size };
        let tile_size = tile.map_or(DVec2::ZERO, |tile| tile.size);
        let class = [&object.class, &base.class].into_iter().find(|c| !c.is_empty()).map_or(of_tile.class, |c| c);
        let of_class = self.project.defaults(class, if gid == 0 { &["object"] } else { &["object", "tile"] });
        Ok(ResolvedObject {
            attributes: Attributes {
                class,
                properties: [&object.properties, of_template, of_tile.properties[0], of_class],
                has_shapes: of_tile.has_shapes,
                colours: &[],
            },
            shape: object.shape.as_ref().or(base.shape.as_ref()).filter(|_| gid == 0).unwrap_or(&Shape::Rectangle),
            size: tileset.map_or(size, |tileset| size_or(size_or(size, tile_size), tileset.tile_size)),
            rotation: object.rotation.or(base.rotation).unwrap_or(0.0),
            tileset,
        })
    }
}

/// For a tile object in a map that lists no tileset for it.
static UNKNOWN_TILESET: Tileset =
    Tileset { name: String::new(), tile_size: DVec2::ZERO, anchor: None, tiles: Vec::new() };

/// Finds the range that holds `gid`. Returns its index, and the tile's id within its tileset.
fn range_of(ranges: &[TilesetRange], gid: u32) -> Option<(usize, u32)> {
    let index = ranges.partition_point(|range| range.first_gid <= gid).checked_sub(1).filter(|_| gid != 0)?;
    Some((index, gid - ranges[index].first_gid))
}
