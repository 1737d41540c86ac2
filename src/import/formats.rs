//! The formats of map files, and the options that say how to read them. The query string's parser, the check that an
//! option suits the file, and `openapi.yaml` all follow from the list of options.

use FileFormat::{Csv, Ldtk, Png, Text, Tiled};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileFormat {
    MovingAi,
    Csv,
    Text,
    Png,
    Ldtk,
    Tiled,
}

impl FileFormat {
    pub const ALL: [Self; 6] = [Self::MovingAi, Self::Csv, Self::Text, Self::Png, Self::Ldtk, Self::Tiled];

    pub fn name(self) -> &'static str {
        match self {
            Self::MovingAi => "movingai",
            Self::Csv => "csv",
            Self::Text => "text",
            Self::Png => "png",
            Self::Ldtk => "ldtk",
            Self::Tiled => "tiled",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ValueKind {
    Flag,
    Number,
    /// A whole number, 1 or more.
    Count,
    Text,
    /// Text, of an option that may be given several times.
    Repeated,
    /// The name of a [`FileFormat`], or `json`.
    Format,
}

#[derive(Debug)]
pub struct FileOption {
    pub name: &'static str,
    pub value: ValueKind,
    /// The formats that it is for. With none, it is for any body.
    pub formats: &'static [FileFormat],
    pub about: &'static str,
}

const fn option(
    name: &'static str,
    value: ValueKind,
    formats: &'static [FileFormat],
    about: &'static str,
) -> FileOption {
    FileOption { name, value, formats, about }
}

#[rustfmt::skip]
pub const FILE_OPTIONS: &[FileOption] = &[
    option("format", ValueKind::Format, &[],
        "The file's format, if its bytes do not tell."),
    option("threshold", ValueKind::Number, &[Png],
        "PNG: a pixel darker than this is terrain 1; 128 if not given."),
    option("invert", ValueKind::Flag, &[Png],
        "PNG: swaps terrain 0 and 1."),
    option("colors", ValueKind::Flag, &[Png],
        "PNG: a pixel's terrain is its colour, as `#rrggbb`."),
    option("alpha", ValueKind::Flag, &[Png],
        "PNG: `true` tells clear pixels from all others, and `false` lays them over white."),
    option("width", ValueKind::Count, &[Csv, Text],
        "CSV and text: the file is one line, to be cut into rows of this many cells."),
    option("first_line", ValueKind::Count, &[Csv, Text],
        "CSV and text: the first line to read, counted from 1."),
    option("last_line", ValueKind::Count, &[Csv, Text],
        "CSV and text: the last line to read."),
    option("level", ValueKind::Text, &[Ldtk],
        "LDtk: the level to read, if there are several, or `*` for all as one map."),
    option("layer", ValueKind::Text, &[Ldtk],
        "LDtk: the IntGrid layer to read, if there are several."),
    option("blocked_layer", ValueKind::Repeated, &[Tiled],
        "Tiled: the tiles or shapes of this layer are walls."),
    option("walkable_layer", ValueKind::Repeated, &[Tiled],
        "Tiled: whatever no such layer covers is a wall."),
    option("blocked_property", ValueKind::Repeated, &[Tiled],
        "Tiled: `NAME` or `NAME=VALUE`; whatever has that property is a wall. `A.B` is a member."),
    option("blocked_class", ValueKind::Repeated, &[Tiled],
        "Tiled: layers, tiles and objects of this class are walls."),
    option("blocked_shapes", ValueKind::Flag, &[Tiled],
        "Tiled: tiles with collision shapes are walls."),
    option("walkable_property", ValueKind::Repeated, &[Tiled],
        "Tiled: `NAME` or `NAME=VALUE`; a cell where nothing has it is a wall."),
    option("free_layer", ValueKind::Repeated, &[Tiled],
        "Tiled: no rule blocks what this layer covers."),
    option("ignore_class", ValueKind::Repeated, &[Tiled],
        "Tiled: layers, tiles and objects of this class count as not there."),
    option("terrain_property", ValueKind::Text, &[Tiled],
        "Tiled: a cell's terrain is this property of its topmost tile or shape."),
    option("terrain_class", ValueKind::Flag, &[Tiled],
        "Tiled: a cell's terrain is the class of its topmost tile or shape."),
    option("terrain_tile", ValueKind::Flag, &[Tiled],
        "Tiled: a cell's terrain is the id of its topmost tile, as `7` or `TILESET:7`."),
    option("terrain_set", ValueKind::Text, &[Tiled],
        "Tiled: a cell's terrain is the colour of its topmost tile in this terrain set."),
    option("cost_property", ValueKind::Text, &[Tiled],
        "Tiled: as `terrain_property`, but a number is its own cost and `none` costs 1."),
];
