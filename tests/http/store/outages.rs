//! A database that is down, silent, locked, slow or read-only.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, RwLock};
use std::thread;
use std::time::Duration;

use serde_json::json;

use super::cluster::Cluster;
use super::relay::relay_to;
use super::{Place, blocked_cells, listed, open_map, wall};
use crate::support::{Server, eventually};

const MAP: &str = "/maps/m";

/// A server that has [`MAP`] in memory, and `/maps/cold` only in the store.
fn half_cached(address: &str) -> Server {
    let mut server = Server::start(&["--store", address]);
    server.put("/maps/cold", &open_map(4)).expect(201);
    server.restart();
    server.put(MAP, &open_map(4)).expect(201);
    server
}

fn assert_only_the_cache_serves(server: &Server) {
    let query = json!({"start": [0, 0], "goal": [3, 0]});
    let requests = [
        ("PATCH", MAP, wall(1, 0).to_string()),
        ("PUT", MAP, open_map(9).to_string()),
        ("DELETE", MAP, String::new()),
        ("POST", "/maps", open_map(9).to_string()),
        ("POST", "/maps/m/clones", "{}".into()),
        ("POST", "/maps/m/path", json!({"start": [0, 0], "goal": [3, 0], "min_version": u64::MAX}).to_string()),
        ("GET", "/maps/cold", String::new()),
        ("GET", "/maps/unknown", String::new()),
        ("GET", "/maps", String::new()),
    ];
    thread::scope(|scope| {
        for (method, path, body) in requests {
            let client = server.client();
            scope.spawn(move || {
                let reply = client.send(method, path, body);
                reply.problem(503, "store_unavailable", "PostgreSQL");
                assert!(reply.header("retry-after").is_some());
            });
        }
        assert_eq!(server.post("/maps/m/path", &query).expect(200)["cost"], 3.0);
    });
    eventually("the outage to be noticed", || (server.metric("gridway_store_up") == 0.0).then_some(()));
    assert_eq!(server.post("/maps/m/path", &query).expect(200)["cost"], 3.0);
    assert_eq!(server.get("/readyz").status, 200);
}

fn assert_recovered(server: &Server) {
    eventually("the store to be back", || (server.metric("gridway_store_up") == 1.0).then_some(()));
    assert_eq!(server.patch(MAP, &wall(2, 2)).expect(200)["blocked_cells"], 1);
    assert_eq!(listed(server, ""), ["cold", "m"]);
    server.get("/maps/cold").expect(200);
}

#[test]
#[ignore = "needs PostgreSQL's programs"]
fn cached_maps_are_served_while_postgres_is_down() {
    let mut cluster = Cluster::new();
    let place = cluster.place();
    let server = half_cached(&place.address());
    cluster.crash();
    assert_only_the_cache_serves(&server);
    cluster.start("");
    assert_recovered(&server);

    // The connections from before a restart are dead, which no request should notice.
    cluster.crash();
    cluster.start("");
    server.patch(MAP, &wall(3, 3)).expect(200);
}

#[test]
#[ignore = "needs PostgreSQL's programs"]
fn cached_maps_are_served_while_postgres_is_silent() {
    let mut cluster = Cluster::new();
    cluster.start("");
    let flow = Arc::new(RwLock::new(()));
    let gate = Arc::clone(&flow);
    let server = half_cached(&relay_to(cluster.port, move |_| drop(gate.read())));
    let frozen = flow.write().unwrap();
    assert_only_the_cache_serves(&server);
    drop(frozen);
    assert_recovered(&server);
}

#[test]
fn writes_fail_together_while_another_process_locks_the_file() {
    let place = Place::sqlite();
    let server = place.start(&[]);
    server.put(MAP, &open_map(4)).expect(201);
    let lock = place.hold("BEGIN IMMEDIATE");
    thread::scope(|scope| {
        for client in [(); 8].map(|()| server.client()) {
            scope.spawn(move || client.patch(MAP, &wall(0, 0)).problem(503, "store_unavailable", "locked"));
        }
        assert_eq!(blocked_cells(&server, MAP), 0);
    });
    assert!(server.metric("gridway_store_errors_total") < 4.0, "each write waited out the lock in its turn");
    drop(lock);
    server.patch(MAP, &wall(0, 0)).expect(200);
}

#[test]
#[ignore = "needs PostgreSQL at GRIDWAY_TEST_POSTGRES"]
fn statements_that_time_out_behind_a_lock_are_cancelled() {
    let place = Place::postgres();
    let server = place.start(&[]);
    server.put(MAP, &open_map(4)).expect(201);
    let lock = place.hold("BEGIN; LOCK TABLE gridway_maps, gridway_changes");
    for _ in 0..3 {
        thread::scope(|scope| {
            scope.spawn(|| server.client().get("/maps").problem(503, "store_unavailable", "PostgreSQL"));
            server.patch(MAP, &wall(0, 0)).problem(503, "store_unavailable", "PostgreSQL");
        });
    }
    let backends = "pg_stat_activity WHERE application_name = 'gridway' AND datname = current_database()";
    eventually("the abandoned backends to end", || (place.count(backends) <= 5).then_some(()));
    drop(lock);
    eventually("the store to be back", || (server.metric("gridway_store_up") == 1.0).then_some(()));
    server.patch(MAP, &wall(0, 0)).expect(200);
}

#[test]
#[ignore = "needs PostgreSQL's programs"]
fn a_freeze_in_a_small_upload_holds_other_writes_for_one_short_timeout() {
    let mut cluster = Cluster::new();
    cluster.start("");
    // The words of the clean-up, and of the commit that follows it.
    for last_words in ["unused", "COMMIT"] {
        let [armed, frozen] = [(); 2].map(|()| Arc::new(AtomicBool::new(false)));
        let (is_armed, is_frozen) = (Arc::clone(&armed), Arc::clone(&frozen));
        thread_local!(static HAS_CLEANED_UP: AtomicBool = const { AtomicBool::new(false) });
        let address = relay_to(cluster.port, move |bytes| {
            let says = |words: &str| String::from_utf8_lossy(bytes).contains(words);
            let is_due = HAS_CLEANED_UP.with(|done| done.fetch_or(says("unused"), Ordering::Relaxed) || says("unused"));
            if is_due && says(last_words) && is_armed.swap(false, Ordering::Relaxed) {
                is_frozen.store(true, Ordering::Relaxed);
                // Longer than the short timeout, and shorter than the long one.
                thread::sleep(Duration::from_secs(30));
                is_frozen.store(false, Ordering::Relaxed);
            }
        });
        let server = Server::start(&["--store", &address]);
        let [replaced, other] =
            [(); 2].map(|()| server.post("/maps", &open_map(4)).header("location").unwrap().to_owned());
        armed.store(true, Ordering::Relaxed);
        thread::scope(|scope| {
            scope
                .spawn(|| server.client().put(&replaced, &open_map(5)).problem(503, "store_unavailable", "not answer"));
            eventually("the freeze", || frozen.load(Ordering::Relaxed).then_some(()));
            server.patch(&other, &wall(0, 0)).problem(503, "store_unavailable", "PostgreSQL");
        });
        assert!(frozen.load(Ordering::Relaxed), "the writes waited for the end of the freeze");
        // The frozen backend still has the write lock.
        drop(server);
        cluster.crash();
        cluster.start("");
    }
}

#[test]
#[ignore = "needs PostgreSQL's programs"]
fn a_large_upload_may_take_longer_than_a_transaction_may_idle() {
    let mut cluster = Cluster::new();
    cluster.start("");
    let is_first = AtomicBool::new(true);
    let address = relay_to(cluster.port, move |bytes| {
        if bytes.len() == 8192 && is_first.swap(false, Ordering::Relaxed) {
            thread::sleep(Duration::from_secs(11));
        }
    });
    let row = || (0..800).map(|_| fastrand::alphanumeric()).collect::<String>();
    let map = json!({"grid": (0..800).map(|_| row()).collect::<Vec<_>>(), "costs": {"other": 1}});
    Server::start(&["--store", &address]).put(MAP, &map).expect(201);
}

#[test]
#[ignore = "needs PostgreSQL's programs"]
fn a_standby_counts_as_down_until_it_is_promoted() {
    let mut cluster = Cluster::new();
    cluster.start("");
    let server = half_cached(&cluster.address());
    cluster.crash();
    cluster.run("touch", "data/standby.signal");
    cluster.start("");
    server.patch(MAP, &wall(0, 0)).problem(503, "store_unavailable", "read-only");
    // Reads work, and do not pass for health.
    for _ in 0..5 {
        thread::sleep(Duration::from_millis(200));
        server.get("/maps/cold").expect(200);
    }
    eventually("the standby to be noticed", || (server.metric("gridway_store_up") == 0.0).then_some(()));
    assert!(!server.log().contains("the store is back"));
    cluster.run("pg_ctl", "--pgdata data promote");
    assert_recovered(&server);
}
