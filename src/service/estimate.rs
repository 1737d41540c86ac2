//! How long work will take, roughly. The pool picks a job's lane by this, and a map's log is compacted by it.

use std::time::Duration;

use crate::engine::{Edit, Paint, PreparedMap};

/// For a job whose length nobody can tell, such as an import.
pub const UNKNOWN: Duration = Duration::MAX;

/// Decoding or preparing one cell of a map, and parsing one byte of JSON.
const CELL_NANOS: u64 = 5;
const BYTE_NANOS: u64 = 5;
/// JSON is written so many times quicker than it is parsed.
const WRITING_SPEEDUP: u32 = 4;
/// One unit of a search's `Budget`.
const SEARCH_UNIT_NANOS: u64 = 50;

/// What any edit takes, and what each of its areas, runs, links, fences, costs and listed terrains adds.
const EDIT_TIME: Duration = cells(4096);
pub const EDIT_ITEM_TIME: Duration = cells(512);

/// Estimates decoding, encoding or preparing so many cells.
pub const fn cells(count: u64) -> Duration {
    Duration::from_nanos(count.saturating_mul(CELL_NANOS))
}

/// Estimates parsing so many bytes.
pub fn parsing(bytes: usize) -> Duration {
    Duration::from_nanos((bytes as u64).saturating_mul(BYTE_NANOS))
}

/// Estimates writing so many bytes of JSON.
pub fn writing(bytes: usize) -> Duration {
    parsing(bytes) / WRITING_SPEEDUP
}

/// Returns the allowance with which a search takes about that long.
pub const fn search_units(time: Duration) -> u64 {
    time.as_nanos() as u64 / SEARCH_UNIT_NANOS
}

/// Estimates decoding, encoding or preparing a whole map.
pub fn whole_map(map: &PreparedMap) -> Duration {
    cells(u64::from(map.layout().width()) * u64::from(map.layout().height())) + links(map)
}

fn links(map: &PreparedMap) -> Duration {
    cells(64 * map.links().len() as u64)
}

/// Estimates applying `edit`, which need not be valid, to `map`.
pub fn edit(edit: &Edit, map: &PreparedMap) -> Duration {
    let link_items = edit.add_links.len() + edit.remove_links.len();
    let profile_items: usize = edit.profiles.iter().flatten().map(|(_, profile)| 1 + profile.terrains_named()).sum();
    let fills: usize = edit.set.iter().map(Paint::fill_count).sum();
    let items =
        fills + link_items + profile_items + edit.add_fences.len() + edit.remove_fences.len() + edit.costs.table.len();
    let parts = [
        EDIT_TIME + cells(16 * map.layout().terrains().len() as u64),
        EDIT_ITEM_TIME.saturating_mul(items.try_into().unwrap_or(u32::MAX)),
        if link_items > 0 { links(map) } else { Duration::ZERO },
        if edit.costs.is_empty() { Duration::ZERO } else { whole_map(map) / 8 },
    ];
    let side = |length: i32| u64::from(length.unsigned_abs());
    let areas = edit.set.iter().map(Paint::area).map(|area| cells(side(area.width) * side(area.height)));
    areas.chain(parts).fold(Duration::ZERO, Duration::saturating_add)
}
