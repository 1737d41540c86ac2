//! Parses the tilesets and templates that come beside a map, each once however many paths lead to it.

use std::borrow::Cow;
use std::collections::HashMap;
use std::rc::Rc;

use super::model::{Document, Template, Tileset, TilesetEntry, TilesetSource};
use super::project::Project;
use super::quota::Quota;
use super::{tmj, tmx, xml};
use crate::import::attachments::FoundFiles;
use crate::import::encoding::Decoded;
use crate::import::error::{ImportError, Result, broken, quoted};
use crate::import::path::FilePath;

/// The memory charged for each reference to a file, which may have to hold an error.
pub(super) const REFERENCE_BYTES: usize = 1024;

/// Decodes a Tiled file. As in Tiled, XML is in the encoding that it declares.
pub(super) fn decode(file: &[u8]) -> Result<Cow<'_, str>> {
    Ok(Decoded::new(file, xml::declared_encoding(file)).intact()?)
}

pub(super) fn parse<'a>(text: &'a str, project: &Project, quota: &Quota) -> Result<Document<'a>> {
    match text.trim_start().bytes().next() {
        Some(b'<') => tmx::parse(text, project, quota),
        Some(b'{') => tmj::parse(text, project, quota),
        _ => Err(broken("a Tiled file is XML or JSON, but this starts with neither < nor {")),
    }
}

/// A tileset that has not been looked for yet, with its first global id.
pub(super) enum TilesetReference {
    Embedded(u32, Rc<Tileset>),
    /// The path leads from the map's folder.
    File(u32, FilePath),
}

impl TilesetReference {
    pub fn path(&self) -> Option<&FilePath> {
        match self {
            Self::Embedded(..) => None,
            Self::File(_, path) => Some(path),
        }
    }
}

/// A tileset and its range of global ids, which runs from `first_gid` to the next tileset's.
pub(super) struct TilesetRange {
    pub first_gid: u32,
    pub tileset: Result<Rc<Tileset>>,
}

#[derive(Clone)]
enum Parsed {
    Tileset(Rc<Tileset>),
    Template(Rc<Template>),
    Map,
}

pub(super) struct AttachmentLoader<'a> {
    project: &'a Project,
    quota: &'a Quota,
    /// Keyed by the address of the file's bytes.
    parsed: HashMap<*const [u8], Result<Parsed>>,
}

impl<'a> AttachmentLoader<'a> {
    pub fn new(project: &'a Project, quota: &'a Quota) -> Self {
        Self { project, quota, parsed: HashMap::new() }
    }

    /// Lists the tilesets of a map or a template. `resolve` turns a path in that file into one from the map's folder.
    pub fn references<'e>(
        &self,
        entries: impl Iterator<Item = &'e TilesetEntry>,
        resolve: impl Fn(&str) -> FilePath,
    ) -> Result<Vec<TilesetReference>> {
        let reference = |entry: &TilesetEntry| {
            let reference = match &entry.source {
                TilesetSource::Embedded(tileset) => TilesetReference::Embedded(entry.first_gid, Rc::clone(tileset)),
                TilesetSource::File(path) => TilesetReference::File(entry.first_gid, resolve(path)),
            };
            self.quota.charge_bytes(REFERENCE_BYTES + 4 * reference.path().map_or(0, |path| path.as_str().len()))?;
            Ok(reference)
        };
        entries.map(reference).collect()
    }

    /// Returns the tilesets, sorted by their first global ids.
    pub fn ranges(&mut self, references: Vec<TilesetReference>, files: &FoundFiles<'_>) -> Vec<TilesetRange> {
        let range = |reference| match reference {
            TilesetReference::Embedded(first_gid, tileset) => TilesetRange { first_gid, tileset: Ok(tileset) },
            TilesetReference::File(first_gid, path) => TilesetRange { first_gid, tileset: self.tileset(&path, files) },
        };
        let mut ranges: Vec<TilesetRange> = references.into_iter().map(range).collect();
        ranges.sort_by_key(|range| range.first_gid);
        ranges
    }

    fn tileset(&mut self, path: &FilePath, files: &FoundFiles<'_>) -> Result<Rc<Tileset>> {
        match self.file("tileset", path, files)? {
            Parsed::Tileset(tileset) => Ok(tileset),
            _ => Err(is_no("tileset", path)),
        }
    }

    pub fn template(&mut self, path: &FilePath, files: &FoundFiles<'_>) -> Result<Rc<Template>> {
        match self.file("template", path, files)? {
            Parsed::Template(template) => Ok(template),
            _ => Err(is_no("template", path)),
        }
    }

    fn file(&mut self, what: &str, path: &FilePath, files: &FoundFiles<'_>) -> Result<Parsed> {
        let file = files[path].clone()?;
        let parsed = self.parsed.entry(file).or_insert_with(|| {
            Ok(match parse(&decode(file)?, self.project, self.quota)? {
                Document::Tileset(tileset) => Parsed::Tileset(Rc::new(tileset)),
                Document::Template(template) => Parsed::Template(Rc::new(template)),
                Document::Map(_) => Parsed::Map,
            })
        });
        parsed.clone().map_err(|error| error.within_file(what, path.as_str()))
    }
}

fn is_no(what: &str, path: &FilePath) -> ImportError {
    broken(format!("the file {} is not a {what}", quoted(path.as_str()))).about_file(path.as_str())
}
