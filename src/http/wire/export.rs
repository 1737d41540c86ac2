//! A stored map as the upload body that recreates it.

use std::sync::Arc;

use crate::engine::Terrain;
use crate::http::json::{IfAny, ToJson, write_member};
use crate::service::MapVersion;

/// A piece ends with the row that brings it to this size.
const PIECE_BYTES: usize = 64 << 10;

/// The pieces of the body, in order. The cells are written only as the client takes them, since a map that an
/// upload of thirty bytes made can be hundreds of megabytes as text.
pub struct Export {
    snapshot: Arc<MapVersion>,
    /// All but the rows, until it is sent.
    head: Option<Vec<u8>>,
    /// By terrain id: a cell's JSON with its comma, or its part of a row's string.
    spellings: Vec<Vec<u8>>,
    as_strings: bool,
    next_row: u32,
}

impl Export {
    /// Takes time in step with the map's tables, links and fences.
    pub fn new(snapshot: Arc<MapVersion>) -> Self {
        let layout = snapshot.map.layout();
        // An edit may have added a terrain, such as 12, that no one character spells.
        let as_strings = layout.from_text && layout.present().all(|(_, terrain)| terrain.as_character().is_some());
        let spellings = layout.terrains().iter().map(|terrain| spelling(*terrain, as_strings)).collect();
        Self { head: Some(head(&snapshot)), snapshot, spellings, as_strings, next_row: 0 }
    }

    fn write_row(&self, ids: &[u16], out: &mut Vec<u8>) {
        out.push(if self.as_strings { b'"' } else { b'[' });
        for id in ids {
            match self.spellings[usize::from(*id)].as_slice() {
                &[only] => out.push(only),
                &[first, second] => out.extend_from_slice(&[first, second]),
                longer => out.extend_from_slice(longer),
            }
        }
        if !self.as_strings {
            out.pop();
        }
        out.push(if self.as_strings { b'"' } else { b']' });
    }
}

impl Iterator for Export {
    type Item = Vec<u8>;

    fn next(&mut self) -> Option<Vec<u8>> {
        let layout = self.snapshot.map.layout();
        let (mut out, mut ids) = (self.head.take().unwrap_or_default(), Vec::new());
        while self.next_row < layout.height() && out.len() < PIECE_BYTES {
            layout.read_row(self.next_row, &mut ids);
            self.write_row(&ids, &mut out);
            self.next_row += 1;
            out.extend_from_slice(if self.next_row < layout.height() { b"," } else { b"]}" });
        }
        (!out.is_empty()).then_some(out)
    }
}

fn spelling(terrain: Terrain, in_string: bool) -> Vec<u8> {
    let mut json = Vec::new();
    match terrain.as_character().filter(|_| in_string) {
        Some(character) => {
            character.write(&mut json);
            json[1..json.len() - 1].to_vec()
        }
        None => {
            terrain.write(&mut json);
            json.push(b',');
            json
        }
    }
}

fn head(snapshot: &MapVersion) -> Vec<u8> {
    let (map, mut head) = (&snapshot.map, Vec::new());
    let (layout, rules, out) = (map.layout(), map.rules(), &mut head);
    write_member(out, "{\"width\":", &layout.width());
    write_member(out, ",\"height\":", &layout.height());
    write_member(out, ",\"origin\":", &layout.origin());
    write_member(out, ",\"costs\":", map.costs());
    write_member(out, ",\"diagonal\":", &rules.diagonal);
    write_member(out, ",\"straight_cost\":", &rules.straight_cost);
    write_member(out, ",\"diagonal_cost\":", &rules.diagonal_cost);
    write_member(out, ",\"size\":", &rules.size);
    write_member(out, ",\"profiles\":", map.profiles());
    write_member(out, ",\"links\":", &map.links().to_vec());
    write_member(out, ",\"fences\":", &map.fences());
    write_member(out, ",\"ttl_seconds\":", &IfAny((snapshot.ttl_seconds > 0).then_some(snapshot.ttl_seconds)));
    out.extend_from_slice(b",\"grid\":[");
    head
}
