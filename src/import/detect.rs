//! Tells a body's format from its bytes.

use std::fmt;

use encoding_rs::UTF_8;
use serde::de::{Deserializer as _, IgnoredAny, MapAccess, Visitor};

use super::cause::CauseKind;
use super::encoding::Decoded;
use super::error::{Result, refused};
use super::formats::FileFormat;
use super::lines::{Excerpt, LineRange, check_line_count};
use super::options::Options;
use super::{foreign, movingai, table};

const TILED_KEYS: [&str; 6] = ["layers", "tilesets", "tilewidth", "tileheight", "orientation", "tiledversion"];
const LDTK_KEYS: [&str; 7] = ["__header__", "jsonVersion", "defs", "levels", "worlds", "layerInstances", "pxWid"];
const HEAD_BYTES: usize = 1024;
/// No editor writes more keys before those that tell it.
const MAX_KEYS: usize = 128;

/// Detects the format of `body`. Returns `None` if it is meant as gridway's own JSON, valid or not.
pub fn detect(body: &[u8], options: &Options) -> Result<Option<FileFormat>> {
    if options.own_json {
        return Ok(None);
    }
    if body.starts_with(b"\x89PNG") || options.format == Some(FileFormat::Png) {
        return Ok(options.format.or(Some(FileFormat::Png)));
    }
    // Whoever reads the body next reports the bytes that are not text.
    let file = Decoded::new(body, UTF_8);
    let excerpt = Excerpt::of(&file, options.lines)?;
    let start = excerpt.text.trim_start();
    let head = &start[..start.floor_char_boundary(HEAD_BYTES)];
    if options.lines.first.is_none() {
        foreign::refuse_by_signature(head)?;
    }
    if !head.starts_with(['{', '[']) {
        foreign::refuse_binary(body, head)?;
    }
    match options.format {
        Some(_) if head.is_empty() => Err(refused(CauseKind::EmptyFile, "the file is empty")),
        Some(FileFormat::Csv) if head.starts_with('[') => Ok(None),
        Some(format @ (FileFormat::Tiled | FileFormat::Ldtk)) => editor_of(start).map(|_| Some(format)),
        None if head.starts_with('{') => editor_of(start),
        None if is_xml(head) => Ok(Some(FileFormat::Tiled)),
        None if head.is_empty() || is_meant_as_json(head) => Ok(None),
        format => {
            check_line_count(&file.text)?;
            if options.lines == LineRange::default() {
                foreign::refuse_yaml(&excerpt.head())?;
            }
            Ok(format.or_else(|| Some(format_of_lines(excerpt, options))))
        }
    }
}

fn format_of_lines(excerpt: Excerpt<'_>, options: &Options) -> FileFormat {
    if movingai::has_header(excerpt.text) {
        FileFormat::MovingAi
    } else if table::is_table(excerpt, options.costs.as_ref()) {
        FileFormat::Csv
    } else {
        FileFormat::Text
    }
}

/// Whether `head` starts like XML. A `<` is not enough, as a text map may start with one, for stairs or an arrow.
fn is_xml(head: &str) -> bool {
    ["<?xml", "<!--", "<!DOCTYPE", "<!doctype", "<map", "<tileset", "<template", "<html"]
        .iter()
        .any(|start| head.starts_with(start))
}

/// Whether `head` looks like JSON, even if it has lost its first brace, or has a comment or a shell's quote before it.
fn is_meant_as_json(head: &str) -> bool {
    let ends_with_key = |before: &str| {
        let key = before.rsplit_once('"').map_or("", |(_, key)| key);
        key.len() > 2 && key.chars().all(|character| character.is_ascii_alphabetic() || character == '_')
    };
    ["[", "'[", "'{", "\"{", "\"[["].iter().any(|start| head.starts_with(start))
        || head.match_indices("\":").any(|(at, _)| ends_with_key(&head[..at]))
}

/// Reads an object's keys until they show which editor wrote it. Returns that editor's format, if any.
/// Refuses the file of an editor that gridway does not read.
fn editor_of(json: &str) -> Result<Option<FileFormat>> {
    let mut editor = Ok(None);
    // Stopping early is an error to the parser. True faults are left to whoever reads the body next.
    let _ = serde_json::Deserializer::from_str(json).deserialize_map(EditorKeys(&mut editor));
    editor
}

struct EditorKeys<'a>(&'a mut Result<Option<FileFormat>>);

impl<'de> Visitor<'de> for EditorKeys<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> std::result::Result<(), A::Error> {
        let mut keys = Vec::new();
        while let Some(key) = members.next_key::<String>()?.filter(|key| key != "grid" && key != "blocked") {
            keys.push(key);
            // One editor's key alone is more likely a stray field of a grid.
            let has_two = |known: &[&str]| keys.iter().filter(|key| known.contains(&key.as_str())).count() > 1;
            let format = has_two(&TILED_KEYS).then_some(FileFormat::Tiled);
            *self.0 =
                foreign::refuse_by_keys(has_two).map(|()| format.or(has_two(&LDTK_KEYS).then_some(FileFormat::Ldtk)));
            if *self.0 != Ok(None) || keys.len() == MAX_KEYS {
                break;
            }
            members.next_value::<IgnoredAny>()?;
        }
        Ok(())
    }
}
