//! Maps, edits and outlines as bytes. docs/store-format.md gives the layout.
//!
//! Stores outlive releases: a change to the types in `stored.rs` needs a new format number, and the old layout must
//! stay readable. Each blob is written in the oldest format that holds it, so a replica of an older release goes on
//! reading all that it understands, and refuses the rest by its number.

mod cells;
mod from_engine;
mod stored;
mod to_engine;

use std::time::SystemTime;

use borsh::{BorshDeserialize, BorshSerialize};
use stored::{Blob, Extras, Parts};

use super::{FORMAT, Record, StoreError};
use crate::engine::{Edit, IndexState, Point, PreparedMap, Rules, Shape};

/// What a listing says of a map. It comes from the map's record, so a listing loads no map.
#[derive(Debug)]
pub struct MapSummary {
    pub id: String,
    pub version: u64,
    pub expires_at: Option<SystemTime>,
    pub width: u32,
    pub height: u32,
    pub origin: Point,
    pub shape: Shape,
    pub blocked_cells: u64,
    pub rules: Rules,
    /// Indexes are not stored, so the service fills this in for a map that it has in memory.
    pub index: IndexState,
}

/// Encodes a map's outline: the part of its summary that the other fields of a [`Record`] do not give.
pub fn encode_outline(map: &PreparedMap) -> Vec<u8> {
    encode(from_engine::outline(map))
}

/// Returns the summary of a record. Fails if the record is damaged.
pub fn decode_summary(record: &Record) -> Result<MapSummary, StoreError> {
    if !record.intact {
        return Err(StoreError::damaged("its record fails its checksum"));
    }
    decode(&record.outline, |Parts::<stored::Outline> { value: outline, additions: shape, extras }, rest| {
        (rest.is_empty() && extras == Extras::default()).then(|| MapSummary {
            id: record.id.clone(),
            version: record.version,
            expires_at: record.expiry(),
            width: outline.width,
            height: outline.height,
            origin: to_engine::point(outline.origin),
            shape: to_engine::shape(shape),
            blocked_cells: outline.blocked_cells,
            rules: to_engine::rules(outline),
            index: IndexState::None,
        })
    })
}

pub fn encode_map(map: &PreparedMap) -> Vec<u8> {
    let mut bytes = encode(from_engine::map(&map.spec()));
    cells::deflate(map.layout(), &mut bytes).expect("writing to memory does not fail");
    bytes
}

pub fn decode_map(bytes: &[u8]) -> Result<PreparedMap, StoreError> {
    PreparedMap::new(decode(bytes, to_engine::map)?).map_err(StoreError::damaged)
}

pub fn encode_edit(edit: &Edit) -> Vec<u8> {
    encode(from_engine::edit(edit))
}

pub fn decode_edit(bytes: &[u8]) -> Result<Edit, StoreError> {
    decode(bytes, |parts, rest| to_engine::edit(parts).filter(|_| rest.is_empty()))
}

fn encode<B: Blob>(Parts { value, additions, extras }: Parts<B>) -> Vec<u8> {
    let mut bytes = Vec::new();
    let written = if extras != Extras::default() {
        (3_u8, extras, additions, value).serialize(&mut bytes)
    } else if value.has_names() || additions != B::Additions::default() {
        (2_u8, additions, value).serialize(&mut bytes)
    } else {
        (1_u8, value).serialize(&mut bytes)
    };
    written.expect("no number of a map is NaN");
    bytes
}

/// Reads a blob in any format, and hands `convert` its parts and the bytes that follow them.
fn decode<B: Blob, T>(bytes: &[u8], convert: impl FnOnce(Parts<B>, &[u8]) -> Option<T>) -> Result<T, StoreError> {
    let mut rest = bytes;
    let prefix = match u8::deserialize(&mut rest) {
        Ok(1) => Some(Default::default()),
        Ok(2) => B::Additions::deserialize(&mut rest).ok().map(|additions| (Extras::default(), additions)),
        Ok(3) => <(Extras, B::Additions)>::deserialize(&mut rest).ok(),
        Ok(format) if format > FORMAT => return Err(StoreError::newer(format.into())),
        _ => None,
    };
    let parts = prefix
        .and_then(|(extras, additions)| Some(Parts { value: B::deserialize(&mut rest).ok()?, additions, extras }));
    parts
        .and_then(|parts| convert(parts, rest))
        .ok_or_else(|| StoreError::damaged("its bytes do not follow the format"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{Area, Layout, MapSpec};

    fn encoded_map() -> Vec<u8> {
        let layout = Layout::open(70, 3, Point::new(-4, 9), &[Area::new(0, 10, 66, 1)], 1000).unwrap();
        encode_map(&PreparedMap::new(MapSpec::new(layout)).unwrap())
    }

    #[test]
    fn only_the_whole_of_a_map_decodes() {
        let bytes = encoded_map();
        assert_eq!(decode_map(&bytes).unwrap().blocked_cells(), 66);
        for length in 0..bytes.len() {
            assert!(decode_map(&bytes[..length]).is_err(), "{length} of {} bytes", bytes.len());
        }
        assert!(decode_map(&[bytes, vec![0]].concat()).is_err());
    }

    #[test]
    fn a_newer_format_is_refused_by_its_number() {
        let mut bytes = encoded_map();
        bytes[0] = FORMAT + 1;
        assert_eq!(decode_map(&bytes).err(), Some(StoreError::newer(u64::from(FORMAT) + 1)));
    }
}
