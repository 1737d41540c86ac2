//! A stored map as the upload body that recreates it.

use std::sync::Arc;

use serde::Serialize;

use crate::engine::{Area, Costs, Fence, GridKind, Layout, Link, Movement, Point, Profiles, Terrain, Wrap};
use crate::http::json;
use crate::service::MapVersion;

/// A piece ends with the row that brings it to this size.
const PIECE_BYTES: usize = 64 << 10;

/// How the body ends: `grid` is its last field.
const END: &[u8] = b"]}";

/// The body without the rows of its grid.
#[derive(Serialize)]
struct Head<'a> {
    width: u32,
    height: u32,
    origin: Point,
    /// Left out for squares, so that a server which knows no other kind takes the body too.
    #[serde(skip_serializing_if = "Option::is_none")]
    topology: Option<GridKind>,
    #[serde(skip_serializing_if = "Option::is_none")]
    wrap: Option<Wrap>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    floors: Vec<Area>,
    costs: &'a Costs,
    #[serde(flatten)]
    movement: Movement,
    profiles: &'a Profiles,
    links: &'a [Link],
    fences: Vec<Fence>,
    #[serde(skip_serializing_if = "Option::is_none")]
    ttl_seconds: Option<u64>,
    grid: [Terrain; 0],
}

/// Returns the pieces of the body, in order. Rows are written only as the client takes them, since a map that an
/// upload of thirty bytes made can be hundreds of megabytes as text. The rest is written at once.
pub fn export(version: Arc<MapVersion>) -> impl Iterator<Item = Vec<u8>> {
    let map = &version.map;
    let (layout, shape) = (map.layout(), map.layout().shape());
    let mut piece = json::to_vec(&Head {
        width: layout.width(),
        height: layout.height(),
        origin: layout.origin(),
        topology: shape.is_hexagonal().then_some(shape.kind),
        wrap: shape.wrap,
        floors: map.floors(),
        costs: map.costs(),
        // An upload cannot state these two fields.
        movement: Movement { use_links: None, use_fences: None, ..map.rules().to_movement(shape) },
        profiles: map.profiles(),
        links: map.links(),
        fences: map.fences(),
        ttl_seconds: Some(version.ttl_seconds).filter(|seconds| *seconds > 0),
        grid: [],
    });
    piece.truncate(piece.len() - END.len());
    let (rows, height, mut ids) = (RowWriter::new(layout), layout.height(), Vec::new());
    (0..height).filter_map(move |y| {
        version.map.layout().read_row(y, &mut ids);
        rows.write(&ids, &mut piece);
        let is_last = y + 1 == height;
        piece.extend_from_slice(if is_last { END } else { b"," });
        (is_last || piece.len() >= PIECE_BYTES).then(|| std::mem::take(&mut piece))
    })
}

/// Writes rows by copying each terrain's JSON. Serializing each cell makes a download take 2 to 3 times the CPU.
struct RowWriter {
    /// By terrain id: a cell's JSON after its comma, or its part of a row's string.
    spellings: Vec<Vec<u8>>,
    as_strings: bool,
}

impl RowWriter {
    fn new(layout: &Layout) -> Self {
        // An edit may have added a terrain, such as 12, that no one character spells.
        let as_strings = layout.from_text && layout.present().all(|(_, terrain)| terrain.as_character().is_some());
        let spelling = |terrain: &Terrain| match terrain.as_character().filter(|_| as_strings) {
            Some(character) => {
                let quoted = json::to_vec(&character);
                quoted[1..quoted.len() - 1].to_vec()
            }
            None => [b",".as_slice(), &json::to_vec(terrain)].concat(),
        };
        Self { spellings: layout.terrains().iter().map(spelling).collect(), as_strings }
    }

    fn write(&self, ids: &[u16], out: &mut Vec<u8>) {
        let start = out.len();
        out.extend(self.as_strings.then_some(b'"'));
        for id in ids {
            match self.spellings[usize::from(*id)].as_slice() {
                &[only] => out.push(only),
                &[first, second] => out.extend_from_slice(&[first, second]),
                longer => out.extend_from_slice(longer),
            }
        }
        if self.as_strings {
            out.push(b'"');
        } else {
            // The first cell's comma becomes the opening bracket.
            out[start] = b'[';
            out.push(b']');
        }
    }
}
