//! Memory under `--cache-mb`.

use std::thread;

use serde_json::json;

use super::{Place, blocked_cells, clone, dotted_map, listed, open_map, wall};
use crate::support::{Server, eventually};

const MEGABYTE: f64 = 1_048_576.0;

#[test]
fn evicted_maps_come_back_and_a_map_in_use_stays() {
    let place = Place::sqlite();
    let server = place.start(&["--cache-mb", "1"]);
    server.put("/maps/busy", &open_map(4)).expect(201);
    for id in 0..30 {
        server.put(&format!("/maps/{id}"), &dotted_map(384)).expect(201);
        server.patch(&format!("/maps/{id}"), &json!({"set": [{"area": [0, 0, id + 1, 1], "terrain": 1}]})).expect(200);
        server.get("/maps/busy").expect(200);
    }
    assert!(server.metric("gridway_cache_evictions_total") >= 20.0);
    assert_eq!(server.metric("gridway_cache_misses_total"), 0.0);
    (0..30).for_each(|id| assert_eq!(blocked_cells(&server, &format!("/maps/{id}")), 36 + id + 1));
    eventually("the cache to be within its budget", || {
        (server.metric("gridway_cache_bytes") <= MEGABYTE).then_some(())
    });
    assert!(server.metric("gridway_cache_maps") >= 2.0);
}

#[test]
fn queries_that_miss_together_load_once() {
    let place = Place::sqlite();
    let mut server = place.start(&[]);
    server.put("/maps/m", &dotted_map(1024)).expect(201);
    server.restart();
    thread::scope(|scope| {
        for client in [(); 16].map(|()| server.client()) {
            scope.spawn(move || assert_eq!(blocked_cells(&client, "/maps/m"), 256));
        }
    });
    assert_eq!(server.metric("gridway_cache_misses_total"), 1.0);
}

#[test]
fn a_cached_map_is_served_without_the_store() {
    let place = Place::sqlite();
    let server = place.start(&[]);
    server.put("/maps/m", &open_map(4)).expect(201);
    place.sql("DROP TABLE gridway_revisions; DROP TABLE gridway_maps");
    let query = json!({"start": [0, 0], "goal": [3, 0], "min_version": 1});
    assert_eq!(server.post("/maps/m/path", &query).expect(200)["cost"], 3.0);
}

#[test]
fn the_memory_store_refuses_what_does_not_fit_and_evicts_nothing() {
    let server = Server::start(&["--cache-mb", "2"]);
    let upload = |id: usize| server.put(&format!("/maps/{id}"), &dotted_map(512));
    let stored = (0..20).take_while(|id| upload(*id).status == 201).count();
    assert!((3..8).contains(&stored), "{stored} maps of 256 KB fit in 2 MB");
    upload(stored).problem(507, "store_full", "--cache-mb");
    assert_eq!(listed(&server, "").len(), stored);
    (0..stored).for_each(|id| assert_eq!(blocked_cells(&server, &format!("/maps/{id}")), 64));

    // A replacement takes no more room, and a deletion makes some.
    upload(0).expect(200);
    server.delete("/maps/0").expect(204);
    upload(stored).expect(201);

    let instances = (0..2000).take_while(|id| {
        let made = server.post("/maps/1/clones", &json!({"id": format!("c{id}")})).status == 201;
        made && server.patch(&format!("/maps/c{id}"), &wall(0, 0)).status == 200
    });
    assert!(instances.count() < 2000, "clones and edits count too");
    assert!(server.metric("gridway_cache_bytes") <= 2.01 * MEGABYTE);
}

#[test]
fn nothing_is_left_in_memory_of_deleted_maps() {
    let place = Place::sqlite();
    let server = place.start(&[]);
    server.put("/maps/m", &dotted_map(256)).expect(201);
    clone(&server, "/maps/m", "copy");
    server.patch("/maps/copy", &wall(0, 0)).expect(200);
    assert!(server.metric("gridway_cache_bytes") > 65_536.0);
    server.delete("/maps/m").expect(204);
    server.delete("/maps/copy").expect(204);
    eventually("the memory to be freed", || (server.metric("gridway_cache_bytes") == 0.0).then_some(()));
}
