//! Maps that change and last: the stores, the cache, replicas and the background index.

mod addresses;
mod backups;
mod cache;
mod cluster;
mod compaction;
mod cost_tables;
mod crashes;
mod damage;
mod expiry;
mod fixtures;
mod formats;
mod full_disks;
mod indexing;
mod model;
mod outages;
mod place;
mod poolers;
mod relay;
mod replicas;
mod rolling_updates;
mod sequences;
mod shapes;
mod suite;
mod ticks;
mod tls;
mod waiting;

use place::Place;
use serde_json::{Value, json};

use crate::support::{Client, Reply};

/// Makes a module of tests for each function, which is given a new store of each of the kinds.
macro_rules! in_stores {
    ($kinds:tt: $($test:ident),+ $(,)?) => { $(crate::store::in_stores!(@module $kinds $test);)+ };
    (@module [$($kind:ident),+] $test:ident) => { mod $test { $(crate::store::in_stores!(@$kind $test);)+ } };
    (@postgres $test:ident) => {
        #[test]
        #[ignore = "needs PostgreSQL at GRIDWAY_TEST_POSTGRES"]
        fn postgres() {
            super::$test(&super::Place::postgres());
        }
    };
    (@$kind:ident $test:ident) => {
        #[test]
        fn $kind() {
            super::$test(&super::Place::$kind());
        }
    };
}
use in_stores;

fn open_map(side: u32) -> Value {
    json!({"width": side, "height": side})
}

/// A square with a wall in each block of 64 × 64 cells, which makes it take a byte a cell in memory.
fn dotted_map(side: u32) -> Value {
    let along = || (1..side).step_by(64);
    let blocked: Vec<[u32; 2]> = along().flat_map(|y| along().map(move |x| [x, y])).collect();
    json!({"width": side, "height": side, "blocked": blocked})
}

/// A map that does not compress.
fn noisy_map() -> Value {
    let row = || (0..400).map(|_| fastrand::alphanumeric()).collect::<String>();
    json!({"grid": (0..400).map(|_| row()).collect::<Vec<_>>(), "costs": {"other": 1}})
}

fn wall(x: u64, y: u64) -> Value {
    json!({"set": [{"area": [x, y], "terrain": 1}]})
}

/// Walls the cell in one edit, which is so long that the map's log is compacted after it.
fn long_wall(x: u64, y: u64) -> Value {
    json!({"set": vec![&wall(x, y)["set"][0]; 9000]})
}

#[track_caller]
fn version(reply: &Reply, status: u16) -> u64 {
    reply.expect(status)["version"].as_u64().unwrap()
}

#[track_caller]
fn blocked_cells(client: &Client, map: &str) -> u64 {
    client.get(map).expect(200)["blocked_cells"].as_u64().unwrap()
}

#[track_caller]
fn clone(client: &Client, source: &str, id: &str) -> Value {
    client.post(&format!("{source}/clones"), &json!({"id": id})).expect(201)
}

/// The ids on a page of the listing.
#[track_caller]
fn listed(client: &Client, query: &str) -> Vec<String> {
    let page = client.get(&format!("/maps{query}")).expect(200);
    page["maps"].as_array().unwrap().iter().map(|map| map["id"].as_str().unwrap().to_owned()).collect()
}
