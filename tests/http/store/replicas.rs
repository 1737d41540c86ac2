//! Several processes on one store.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};

use super::cluster::Cluster;
use super::{Place, blocked_cells, clone, dotted_map, in_stores, long_wall, open_map, version, wall};
use crate::support::{Client, Reply, Server, eventually};

in_stores!([sqlite, postgres]:
    replicas_that_start_together_set_the_store_up_once,
    each_kind_of_write_reaches_the_other_replica,
    a_write_is_judged_by_the_store_and_not_by_a_stale_cache,
    a_replica_catches_up_without_loading_the_map_again,
    a_replica_that_has_lost_the_feed_starts_afresh,
    the_feed_keeps_its_last_writes_however_far_apart_their_versions_are,
    concurrent_edits_through_both_lose_nothing,
);

const MAP: &str = "/maps/m";

/// Two replicas that both have [`MAP`] in memory.
fn pair(place: &Place, map: &Value) -> [Server; 2] {
    let replicas = [place.start(&[]), place.start(&[])];
    replicas[0].put(MAP, map).expect(201);
    replicas[1].get(MAP).expect(200);
    replicas
}

fn await_version(client: &Client, version: u64) {
    eventually("the other replica to follow", || (client.get(MAP).json()["version"] == version).then_some(()));
}

fn replicas_that_start_together_set_the_store_up_once(place: &Place) {
    let replicas =
        thread::scope(|scope| [(); 4].map(|()| scope.spawn(|| place.start(&[]))).map(|start| start.join().unwrap()));
    replicas[0].put(MAP, &open_map(4)).expect(201);
    for (replica, x) in replicas.iter().zip(0..) {
        assert_eq!(replica.patch(MAP, &wall(x, 0)).expect(200)["blocked_cells"], x + 1);
    }
    assert_eq!(place.count("gridway_format"), 1);
}

fn each_kind_of_write_reaches_the_other_replica(place: &Place) {
    let [writer, reader] = pair(place, &open_map(4));
    await_version(&reader, version(&writer.patch(MAP, &wall(0, 0)), 200));
    assert_eq!(blocked_cells(&reader, MAP), 1);
    for (route, x) in ["", "/grid", "/image.png"].into_iter().zip(1..) {
        let written = version(&writer.patch(MAP, &wall(x, 0)), 200);
        let read = reader.get(&format!("{MAP}{route}?min_version={written}"));
        assert_eq!(read.header("etag"), Some(&*format!("\"{written}\"")));
        reader.get(&format!("{MAP}{route}?min_version={}", written + 1)).problem(409, "version_not_reached", "is at");
    }
    let holder = reader.with_header("if-match", writer.patch(MAP, &wall(0, 1)).header("etag").unwrap());
    holder.post("/maps/m/tick", &json!({})).expect(200);
    await_version(&reader, version(&writer.put(MAP, &open_map(9)), 200));
    assert_eq!(reader.get(MAP).expect(200)["width"], 9);

    await_version(&reader, version(&writer.patch(MAP, &json!({"ttl_seconds": 3600})), 200));
    thread::sleep(Duration::from_secs(1));
    let renewed = writer.patch(MAP, &json!({})).expect(200)["expires_at"].take();
    eventually("the renewal to arrive", || (reader.get(MAP).json()["expires_at"] == renewed).then_some(()));

    writer.delete(MAP).expect(204);
    eventually("the deletion to arrive", || (reader.get(MAP).status == 404).then_some(()));
    writer.put(MAP, &open_map(2)).expect(201);
    assert_eq!(reader.get(MAP).expect(200)["width"], 2, "a 404 is never remembered");
}

fn a_write_is_judged_by_the_store_and_not_by_a_stale_cache(place: &Place) {
    let [first, second] = pair(place, &open_map(4));
    let old = first.get(MAP).header("etag").unwrap().to_owned();
    let new = first.put(MAP, &open_map(9)).header("etag").unwrap().to_owned();
    second.with_header("if-match", &old).patch(MAP, &wall(0, 0)).expect(412);
    second.with_header("if-match", &new).patch(MAP, &wall(8, 8)).expect(200);
    assert_eq!(clone(&first, MAP, "copy")["blocked_cells"], 1);
    second.put(MAP, &open_map(2)).expect(200);
    first.patch(MAP, &wall(7, 7)).expect(422);
    second.delete(MAP).expect(204);
    first.patch(MAP, &wall(0, 0)).expect(404);
    first.get(MAP).expect(404);
}

fn a_replica_catches_up_without_loading_the_map_again(place: &Place) {
    let [writer, reader] = pair(place, &dotted_map(256));
    // Only a replica that applies the edits to what it has can get past this.
    place.sql("UPDATE gridway_revisions SET checksum = checksum + 1");
    await_version(&reader, version(&writer.patch(MAP, &wall(0, 0)), 200));
    await_version(&reader, version(&writer.patch(MAP, &long_wall(2, 0)), 200));
    place.await_compaction();
    await_version(&reader, version(&writer.patch(MAP, &wall(4, 0)), 200));
    assert_eq!(blocked_cells(&reader, MAP), 16 + 3);
}

fn a_replica_that_has_lost_the_feed_starts_afresh(place: &Place) {
    let server = place.start(&[]);
    let before = version(&server.put(MAP, &open_map(4)), 201);
    place.sql("BEGIN; DELETE FROM gridway_maps; UPDATE gridway_changes SET stamp = stamp + 1000000000; COMMIT");
    eventually("the cache to be emptied", || (server.get(MAP).status == 404).then_some(()));
    assert_eq!(version(&server.put(MAP, &open_map(4)), 201), before + 1_000_000_001);
}

fn the_feed_keeps_its_last_writes_however_far_apart_their_versions_are(place: &Place) {
    let server = place.start(&[]);
    place.sql(
        "WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 9000)
         INSERT INTO gridway_changes SELECT n * 1000, 'old' FROM numbers",
    );
    server.put(MAP, &open_map(4)).expect(201);
    assert_eq!(place.count("gridway_changes WHERE id = 'old'"), 8192);
}

/// Two writers on each replica wall a row each, and ask the other replica for each wall at once.
/// `meanwhile` gets the count of walls. A request that the store fails is repeated.
fn edit_through_both(place: &Place, meanwhile: impl FnOnce(&AtomicU64), outage: bool) {
    const WALLS: u64 = 60;
    let (replicas, walls) = (pair(place, &open_map(64)), AtomicU64::new(0));
    let insist = |request: &dyn Fn() -> Reply| {
        eventually("the store to answer", || Some(request()).filter(|reply| !(outage && reply.status == 503)))
    };
    let write = |y: usize| {
        let (own, other) = (replicas[y % 2].client(), replicas[1 - y % 2].client());
        let edit = |x: u64| {
            let written = version(&insist(&|| own.patch(MAP, &wall(x, y as u64))), 200);
            let query = json!({"start": [63, 63], "goal": [x, y], "min_version": written});
            let answer = insist(&|| other.post("/maps/m/path", &query)).expect(200);
            assert!(answer["reason"] == "goal_blocked" && answer["map_version"].as_u64() >= Some(written), "{answer}");
            walls.fetch_add(1, Ordering::Relaxed);
            written
        };
        (0..WALLS).map(edit).collect::<Vec<u64>>()
    };
    let versions: BTreeSet<u64> = thread::scope(|scope| {
        let writers = [0, 1, 2, 3].map(|y| scope.spawn(move || write(y)));
        meanwhile(&walls);
        writers.into_iter().flat_map(|writer| writer.join().unwrap()).collect()
    });
    assert_eq!(versions.len() as u64, 4 * WALLS);
    for replica in replicas.iter().chain([&place.start(&[])]) {
        await_version(replica, *versions.last().unwrap());
        assert_eq!(blocked_cells(replica, MAP), 4 * WALLS);
    }
}

fn concurrent_edits_through_both_lose_nothing(place: &Place) {
    edit_through_both(place, |_| {}, false);
}

#[test]
#[ignore = "needs PostgreSQL's programs"]
fn concurrent_edits_lose_nothing_across_crashes_of_postgres() {
    let mut cluster = Cluster::new();
    let place = cluster.place();
    let crash_twice = |walls: &AtomicU64| {
        for after in [20, 120] {
            eventually("some edits", || (walls.load(Ordering::Relaxed) >= after).then_some(()));
            cluster.crash();
            assert!(walls.load(Ordering::Relaxed) < 240, "the edits were over before the crash");
            // gridway must overrule this, or answered writes would be lost in the second crash.
            cluster.start("-c synchronous_commit=off");
        }
    };
    edit_through_both(&place, crash_twice, true);
}
