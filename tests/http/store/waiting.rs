//! What loads and edits may wait for, and for how long.

use std::thread;

use serde_json::{Value, json};

use super::{Place, blocked_cells, dotted_map, in_stores, noisy_map, open_map, version, wall};
use crate::support::{Raw, Server, eventually};

in_stores!([sqlite, postgres]:
    loads_and_edits_overtake_uploads,
    a_conflict_is_resolved_without_a_queue,
    a_small_edit_overtakes_large_uploads_at_the_write_lock,
    a_retry_finds_the_map_that_an_impatient_query_began_to_load,
);
in_stores!([memory, sqlite, postgres]: a_query_without_time_still_learns_that_a_retry_is_no_use);

const MAP: &str = "/maps/m";
const QUEUED_UPLOADS: &str = r#"gridway_queue_depth{lane="bulk"}"#;

fn query(timeout_ms: u64) -> Value {
    json!({"start": [0, 0], "goal": [3, 0], "timeout_ms": timeout_ms})
}

/// Runs `requests` behind uploads that would take a minute or so, and asserts that some of those still wait after it.
fn behind_uploads(server: &Server, requests: impl FnOnce()) {
    // Each paints four times --max-cells, a column at a time.
    let columns: Vec<[u32; 4]> = (0..4 * 8192).map(|x| [x % 8192, 0, 1, 8192]).collect();
    let upload = Raw::post("/maps", &json!({"width": 8192, "height": 8192, "blocked": columns}));
    let _uploads = [(); 48].map(|()| Raw::sent(server.address(), &upload));
    eventually("the uploads to queue", || (server.metric(QUEUED_UPLOADS) >= 40.0).then_some(()));
    requests();
    assert!(server.metric(QUEUED_UPLOADS) >= 8.0, "the requests waited for the uploads");
}

fn loads_and_edits_overtake_uploads(place: &Place) {
    let mut server = place.start(&["--workers", "1", "--timeout-ms", "100000"]);
    server.put(MAP, &dotted_map(2048)).expect(201);
    server.restart();
    behind_uploads(&server, || {
        assert_eq!(server.post("/maps/m/path", &query(100_000)).expect(200)["cost"], 3.0);
        // It is short, but changes the whole map.
        let edit = json!({"set": [{"area": [0, 0, 2048, 2048], "terrain": 0}]});
        assert_eq!(server.patch(MAP, &edit).expect(200)["blocked_cells"], 0);
    });
}

fn a_conflict_is_resolved_without_a_queue(place: &Place) {
    let (busy, other) = (place.start(&["--workers", "1"]), place.start(&[]));
    busy.put(MAP, &open_map(4)).expect(201);
    // Rather than hear of the other's upload, the busy replica finds it under the write lock, and loads it there.
    hide_writes_from_the_feed(place);
    other.put(MAP, &dotted_map(2048)).expect(200);
    behind_uploads(&busy, || {
        assert_eq!(busy.patch(MAP, &wall(2047, 2047)).expect(200)["blocked_cells"], 1024 + 1);
        assert_eq!(other.patch(MAP, &wall(0, 0)).expect(200)["blocked_cells"], 1024 + 2);
    });
}

pub fn hide_writes_from_the_feed(place: &Place) {
    place.sql(match place {
        Place::Postgres { .. } => {
            "CREATE FUNCTION hide() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN NEW.id = ''; RETURN NEW; END $$;
             CREATE TRIGGER hide BEFORE INSERT ON gridway_changes FOR EACH ROW EXECUTE FUNCTION hide()"
        }
        _ => "CREATE TRIGGER hide AFTER INSERT ON gridway_changes BEGIN UPDATE gridway_changes SET id = ''; END",
    });
}

fn a_small_edit_overtakes_large_uploads_at_the_write_lock(place: &Place) {
    let server = place.start(&[]);
    server.put(MAP, &open_map(4)).expect(201);
    let upload = noisy_map();
    let await_requests = |count: f64| {
        let idle = |lane| ["queue_depth", "busy_workers"].map(|name| format!("gridway_{name}{{lane=\"{lane}\"}}"));
        let in_pool = || ["bulk", "medium"].map(idle).concat().iter().any(|series| server.metric(series) > 0.0);
        // The request for the metrics counts too.
        eventually("the writes to reach the store", || {
            (server.metric("gridway_http_requests_in_flight") == count + 1.0 && !in_pool()).then_some(())
        });
    };
    let lock = place.hold(match place {
        Place::Postgres { .. } => "BEGIN; LOCK TABLE gridway_revisions",
        _ => "BEGIN IMMEDIATE",
    });
    let uploads = [(); 8].map(|()| Raw::posted(server.address(), "/maps", &upload));
    await_requests(8.0);
    let mut edit = Raw::sent(server.address(), Raw::post(MAP, &wall(0, 0)).replacen("POST", "PATCH", 1));
    await_requests(9.0);
    drop(lock);
    let (edit, uploads) = (version(&edit.reply(), 200), uploads.map(|mut upload| version(&upload.reply(), 201)));
    assert!(uploads.iter().filter(|upload| **upload < edit).count() <= 4, "{edit} among {uploads:?}");
}

#[test]
#[ignore = "needs PostgreSQL at GRIDWAY_TEST_POSTGRES"]
fn a_deadline_ends_the_wait_for_a_load_and_the_load_goes_on() {
    let place = Place::postgres();
    let mut server = place.start(&["--timeout-ms", "300"]);
    server.put(MAP, &open_map(4)).expect(201);
    server.restart();
    let lock = place.hold("BEGIN; LOCK TABLE gridway_revisions");
    thread::scope(|scope| {
        for (route, body, timeout) in [
            ("path", query(20), 20),
            ("path", query(100_000), 300),
            ("trace", query(0), 0),
            ("paths", json!({"defaults": query(30), "queries": [{}, {"timeout_ms": 10}]}), 30),
            ("paths", json!({"queries": [query(10), {"start": [0, 0], "goal": [1, 1]}]}), 300),
            ("nearest", json!({"point": [0, 0], "timeout_ms": 40}), 40),
        ] {
            let (client, cause) = (server.client(), format!("loaded from the store at the timeout of {timeout} ms"));
            scope.spawn(move || client.post(&format!("{MAP}/{route}"), &body).problem(503, "overloaded", &cause));
        }
    });
    server.post("/maps/m/path", &json!({"start": "here"})).expect(422);
    drop(lock);
    eventually("the load to end", || (server.metric("gridway_cache_maps") == 1.0).then_some(()));
    assert_eq!(server.post("/maps/m/nearest", &json!({"point": [0, 0], "timeout_ms": 0})).expect(200)["at"][0], 0);
    assert_eq!(server.metric("gridway_cache_misses_total"), 1.0);
}

fn a_retry_finds_the_map_that_an_impatient_query_began_to_load(place: &Place) {
    let mut server = place.start(&[]);
    server.put(MAP, &dotted_map(2048)).expect(201);
    server.restart();
    eventually("a retry to succeed", || match server.post("/maps/m/path", &query(0)) {
        reply if reply.status == 200 => Some(()),
        reply => reply.problem(503, "overloaded", "still being loaded").is_null().then_some(()),
    });
    assert_eq!((blocked_cells(&server, MAP), server.metric("gridway_cache_misses_total")), (1024, 1.0));
}

fn a_query_without_time_still_learns_that_a_retry_is_no_use(place: &Place) {
    let server = place.start(&[]);
    server.post("/maps/m/path", &query(0)).problem(404, "map_not_found", "there is no map");
    server.put(MAP, &open_map(4)).expect(201);
    let mut early = query(0);
    early["min_version"] = json!(u64::MAX);
    server.post("/maps/m/path", &early).problem(409, "version_not_reached", "is at version");
}
