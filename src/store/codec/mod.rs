//! Maps, edits and summaries as bytes. docs/storage.md gives the layout.
//!
//! Stores outlive releases: a change to what is written here needs a new format number, and the old
//! layout must stay readable.

mod grid;
mod values;

use std::time::SystemTime;

use borsh::{BorshDeserialize, BorshSerialize};

use super::{FORMAT, Record, StoreError};
use crate::engine::{Edit, IndexState, MapSpec, Point, PreparedMap, Rules};

/// What a listing says of a map. It comes from the map's record, so a listing loads no map.
#[derive(Debug)]
pub struct MapSummary {
    pub id: String,
    pub version: u64,
    pub expires_at: Option<SystemTime>,
    pub width: u32,
    pub height: u32,
    pub origin: Point,
    pub blocked_cells: u64,
    pub rules: Rules,
    /// Indexes are not stored, so the service fills this in for a map that it has in memory.
    pub index: IndexState,
}

/// Encodes the part of a summary that a [`Record`] has no field for.
pub fn encode_summary(map: &PreparedMap) -> Vec<u8> {
    let layout = map.layout();
    encode(&(layout.width(), layout.height(), layout.origin(), map.blocked_cells(), map.rules()))
}

/// Returns the summary of a record. Fails if the record is damaged.
pub fn decode_summary(record: &Record) -> Result<MapSummary, StoreError> {
    if !record.intact {
        return Err(StoreError::damaged("its record fails its checksum"));
    }
    let (width, height, origin, blocked_cells, rules) = decode(&record.summary)?;
    let (id, version, expires_at) = (record.id.clone(), record.version, record.expiry());
    Ok(MapSummary { id, version, expires_at, width, height, origin, blocked_cells, rules, index: IndexState::None })
}

pub fn encode_map(map: &PreparedMap) -> Vec<u8> {
    encode(&map.spec())
}

pub fn decode_map(bytes: &[u8]) -> Result<PreparedMap, StoreError> {
    PreparedMap::new(decode::<MapSpec>(bytes)?).map_err(StoreError::damaged)
}

pub fn encode_edit(edit: &Edit) -> Vec<u8> {
    encode(edit)
}

pub fn decode_edit(bytes: &[u8]) -> Result<Edit, StoreError> {
    decode(bytes)
}

fn encode(value: &impl BorshSerialize) -> Vec<u8> {
    let mut bytes = vec![FORMAT];
    value.serialize(&mut bytes).expect("no number of a map is NaN");
    bytes
}

fn decode<T: BorshDeserialize>(bytes: &[u8]) -> Result<T, StoreError> {
    let value = match bytes {
        [format, ..] if *format > FORMAT => return Err(StoreError::newer((*format).into())),
        [FORMAT, rest @ ..] => borsh::from_slice(rest).ok(),
        _ => None,
    };
    value.ok_or_else(|| StoreError::damaged("its bytes do not follow the format"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{Area, Layout};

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
