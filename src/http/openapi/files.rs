//! The part of the description that is about uploading a map file.

use serde_json::json;
use utoipa::openapi::RefOr;
use utoipa::openapi::path::Operation;

use super::{parameter, piece};

/// An upload may be a map file, whose settings and options go in the query string.
pub fn add(operation: &mut Operation) {
    if let Some(RefOr::T(body)) = &mut operation.request_body {
        let parts = json!({"$ref": "#/components/schemas/MapFiles"});
        // `additionalProperties` says nothing about a string. It is here because OpenAPI Generator imports a schema
        // that only forms refer to, but does not generate it.
        let file = json!({"type": "string", "format": "binary", "additionalProperties": parts});
        body.content.insert("application/octet-stream".into(), piece(json!({"schema": file})));
        body.content.insert("multipart/form-data".into(), piece(json!({"schema": parts})));
    }
    let (text, flag, number) = (json!({"type": "string"}), json!({"type": "boolean"}), json!({"type": "number"}));
    let names = json!({"type": "array", "items": text});
    let whole = json!({"type": "integer", "minimum": 1});
    let formats = json!({"type": "string", "enum": ["json", "movingai", "csv", "text", "png", "ldtk", "tiled"]});
    let options = [
        ("format", "The file's format, if its bytes do not tell.", &formats),
        ("costs", "As in a JSON body, and written as JSON.", &text),
        (
            "topology",
            "As in a JSON body. A hexagonal Tiled map has its own, and refuses another.",
            &json!({"$ref": "#/components/schemas/Topology"}),
        ),
        ("wrap", "As in a JSON body.", &json!({"$ref": "#/components/schemas/Wrap"})),
        ("diagonal", "As in a JSON body.", &json!({"$ref": "#/components/schemas/Diagonal"})),
        ("straight_cost", "As in a JSON body.", &number),
        ("diagonal_cost", "As in a JSON body.", &number),
        ("size", "As in a JSON body.", &json!({"type": "integer", "minimum": 1, "maximum": 16})),
        ("transparent", "As in a JSON body, written as JSON.", &text),
        ("opaque", "As in a JSON body, written as JSON.", &text),
        ("obstacles_stop_sight", "As in a JSON body.", &flag),
        ("ttl_seconds", "As in a JSON body.", &json!({"type": "integer", "minimum": 0})),
        ("threshold", "PNG: a pixel darker than this is terrain 1; 128 if not given.", &number),
        ("invert", "PNG: swaps terrain 0 and 1.", &flag),
        ("colors", "PNG: a pixel's terrain is its colour, as `#rrggbb`.", &flag),
        ("alpha", "PNG: `true` tells clear pixels from all others, and `false` lays them over white.", &flag),
        ("width", "CSV and text: the file is one line, to be cut into rows of this many cells.", &whole),
        ("first_line", "CSV and text: the first line to read, counted from 1.", &whole),
        ("last_line", "CSV and text: the last line to read.", &whole),
        ("level", "LDtk: the level to read, if there are several, or `*` for all as one map.", &text),
        ("layer", "LDtk: the IntGrid layer to read, if there are several.", &text),
        ("blocked_layer", "Tiled: the tiles or shapes of this layer are walls.", &names),
        ("walkable_layer", "Tiled: whatever no such layer covers is a wall.", &names),
        (
            "blocked_property",
            "Tiled: `NAME` or `NAME=VALUE`; whatever has that property is a wall. `A.B` is a member.",
            &names,
        ),
        ("blocked_class", "Tiled: layers, tiles and objects of this class are walls.", &names),
        ("blocked_shapes", "Tiled: tiles with collision shapes are walls.", &flag),
        ("walkable_property", "Tiled: `NAME` or `NAME=VALUE`; a cell where nothing has it is a wall.", &names),
        ("free_layer", "Tiled: no rule blocks what this layer covers.", &names),
        ("ignore_class", "Tiled: layers, tiles and objects of this class count as not there.", &names),
        ("terrain_property", "Tiled: a cell's terrain is this property of its topmost tile or shape.", &text),
        ("terrain_class", "Tiled: a cell's terrain is the class of its topmost tile or shape.", &flag),
        ("terrain_tile", "Tiled: a cell's terrain is the id of its topmost tile, as `7` or `TILESET:7`.", &flag),
        ("terrain_set", "Tiled: a cell's terrain is the colour of its topmost tile in this terrain set.", &text),
        ("cost_property", "Tiled: as `terrain_property`, but a number is its own cost and `none` costs 1.", &text),
    ];
    let options = options.map(|(name, description, schema)| parameter("query", name, description, schema.clone()));
    operation.parameters.get_or_insert_default().extend(options);
}
