//! What holds in every store, and what holds in those that last.

use std::collections::BTreeSet;
use std::thread;

use serde_json::{Value, json};

use super::{Place, blocked_cells, clone, dotted_map, in_stores, listed, long_wall, open_map, version, wall};
use crate::support::{Raw, eventually};

in_stores!([memory, sqlite, postgres]:
    versions_rise_even_across_a_deletion,
    preconditions_are_checked_against_the_store,
    a_clone_outlives_its_source_and_its_expiry,
    the_listing_is_in_byte_order,
    an_expired_map_is_a_deleted_one,
    concurrent_edits_lose_nothing_and_are_seen_whole,
    one_of_many_conditional_writes_wins,
);

in_stores!([sqlite, postgres]:
    an_abandoned_write_leaves_the_cache_and_the_store_in_agreement,
    a_log_is_compacted_and_deleted_maps_leave_nothing,
    a_clone_shares_its_base_even_when_compacted,
    clones_of_clones_do_not_build_an_endless_log,
    expiry_outlasts_a_restart,
);

const MAP: &str = "/maps/m";

fn versions_rise_even_across_a_deletion(place: &Place) {
    let server = place.start(&[]);
    let mut versions =
        vec![version(&server.put(MAP, &open_map(4)), 201), version(&server.patch(MAP, &wall(1, 1)), 200)];
    assert_eq!(version(&server.patch(MAP, &json!({})), 200), versions[1]);
    server.patch(MAP, &wall(4, 4)).expect(422);
    assert_eq!(version(&server.get(MAP), 200), versions[1]);
    versions.push(version(&server.patch(MAP, &json!({"ttl_seconds": 60})), 200));
    versions.push(version(&server.put(MAP, &open_map(5)), 200));
    server.delete(MAP).expect(204);
    for reply in [server.get(MAP), server.delete(MAP), server.patch(MAP, &json!({})), server.get("/maps/a%00b")] {
        reply.problem(404, "map_not_found", "there is no map");
    }
    versions.push(version(&server.put(MAP, &open_map(4)), 201));
    assert!(versions.is_sorted_by(|older, newer| older < newer), "{versions:?}");

    let query =
        |least: u64| server.post("/maps/m/path", &json!({"start": [0, 0], "goal": [1, 1], "min_version": least}));
    assert_eq!(query(versions[4]).expect(200)["map_version"], versions[4]);
    query(versions[4] + 1).problem(409, "version_not_reached", &format!("is at version {}", versions[4]));
}

fn preconditions_are_checked_against_the_store(place: &Place) {
    let server = place.start(&[]);
    let (at, absent) = (
        |version: u64| server.with_header("if-match", &format!("\"{version}\"")),
        server.with_header("if-none-match", "*"),
    );
    at(1).put(MAP, &open_map(4)).problem(412, "version_mismatch", "does not exist");
    let first = version(&absent.put(MAP, &open_map(4)), 201);
    absent.put(MAP, &open_map(9)).problem(412, "version_mismatch", "If-None-Match");
    let second = version(&at(first).patch(MAP, &wall(0, 0)), 200);
    let stale = at(first);
    let copy = json!({"id": "copy"});
    for reply in [stale.patch(MAP, &wall(1, 1)), stale.delete(MAP), stale.post("/maps/m/clones", &copy)] {
        reply.problem(412, "version_mismatch", &format!("is at version {second}"));
    }
    assert_eq!(blocked_cells(&server, MAP), 1);
    absent.post("/maps/m/clones", &copy).expect(201);
    at(second).delete(MAP).expect(204);
}

fn a_clone_outlives_its_source_and_its_expiry(place: &Place) {
    let server = place.start(&[]);
    server.put(MAP, &json!({"width": 4, "height": 4, "ttl_seconds": 3600})).expect(201);
    server.patch(MAP, &wall(0, 0)).expect(200);
    assert_eq!(clone(&server, MAP, "copy")["expires_at"], Value::Null);
    for taken in ["copy", "m"] {
        server.post("/maps/m/clones", &json!({"id": taken})).problem(409, "map_exists", taken);
    }
    server.patch(MAP, &wall(1, 1)).expect(200);
    server.delete(MAP).expect(204);
    assert_eq!(server.patch("/maps/copy", &wall(2, 2)).expect(200)["blocked_cells"], 2);
}

fn the_listing_is_in_byte_order(place: &Place) {
    let server = place.start(&[]);
    let ids = ["1", "B", "Z", "a", "a-b", "a.a", "a:c", "aB", "a_a", "aa"];
    ids.iter().rev().for_each(|id| drop(server.put(&format!("/maps/{id}"), &open_map(3)).expect(201)));
    assert_eq!(listed(&server, ""), ids);
    assert_eq!(listed(&server, "?after=Z&limit=3"), ids[3..6]);
    assert_eq!(server.get("/maps?limit=9").expect(200)["next"], "a_a");
    assert_eq!(server.get("/maps?limit=10").expect(200)["next"], Value::Null);
    assert_eq!(listed(&server, "?after=a%00z"), ids[4..]);
    assert_eq!(listed(&server, "?after=B%C3%A9"), ids[2..]);
}

fn an_expired_map_is_a_deleted_one(place: &Place) {
    let server = place.start(&[]);
    let mortal = |seconds: u64| json!({"width": 4, "height": 4, "ttl_seconds": seconds});
    let first = server.put("/maps/renewed", &mortal(3600)).expect(201);
    let old = version(&server.put(MAP, &mortal(1)), 201);
    eventually("the map to expire", || (server.get(MAP).status == 404).then_some(()));
    assert_eq!(listed(&server, ""), ["renewed"]);
    server.patch(MAP, &json!({})).expect(404);
    assert!(version(&server.with_header("if-none-match", "*").put(MAP, &open_map(4)), 201) > old);

    let renewed = server.patch("/maps/renewed", &json!({})).expect(200);
    assert!(renewed["expires_at"].as_str() > first["expires_at"].as_str(), "{renewed} after {first}");
    assert_eq!(server.patch("/maps/renewed", &json!({"ttl_seconds": 0})).expect(200)["expires_at"], Value::Null);

    // One that nobody asks for leaves the memory too.
    server.put("/maps/unseen", &mortal(1)).expect(201);
    eventually("the map to be swept", || (server.metric("gridway_cache_maps") == 2.0).then_some(()));
}

fn concurrent_edits_lose_nothing_and_are_seen_whole(place: &Place) {
    let server = place.start(&[]);
    for map in ["/maps/0", "/maps/1", "/maps/2"] {
        server.put(map, &open_map(100)).expect(201);
    }
    let write = |writer: u64| {
        let (client, map) = (server.client(), format!("/maps/{}", writer % 3));
        let edit = |x: u64| {
            let pair = json!({"set": [wall(x, writer)["set"][0], wall(99 - x, 99 - writer)["set"][0]]});
            let written = version(&client.patch(&map, &pair), 200);
            let seen = client.get(&map).expect(200);
            assert!(seen["version"].as_u64() >= Some(written) && seen["blocked_cells"].as_u64().unwrap() % 2 == 0);
            written
        };
        (0..20).map(edit).collect::<Vec<u64>>()
    };
    let versions: BTreeSet<u64> = thread::scope(|scope| {
        let writers: Vec<_> = (0..9).map(|writer| scope.spawn(move || write(writer))).collect();
        writers.into_iter().flat_map(|writer| writer.join().unwrap()).collect()
    });
    assert_eq!(versions.len(), 9 * 20);
    assert_eq!(["/maps/0", "/maps/1", "/maps/2"].map(|map| blocked_cells(&server, map)), [120; 3]);
}

fn one_of_many_conditional_writes_wins(place: &Place) {
    let server = place.start(&[]);
    let tag = server.put(MAP, &open_map(8)).header("etag").unwrap().to_owned();
    let mut statuses = thread::scope(|scope| {
        let writers = [0, 1, 2, 3, 4, 5].map(|x| {
            let client = server.client().with_header("if-match", &tag);
            scope.spawn(move || client.patch(MAP, &wall(x, 0)).status)
        });
        writers.map(|writer| writer.join().unwrap())
    });
    statuses.sort_unstable();
    assert_eq!((statuses, blocked_cells(&server, MAP)), ([200, 412, 412, 412, 412, 412], 1));
}

fn an_abandoned_write_leaves_the_cache_and_the_store_in_agreement(place: &Place) {
    let mut server = place.start(&[]);
    server.put(MAP, &open_map(200)).expect(201);
    for x in 0..200 {
        let leaving = Raw::sent(server.address(), Raw::post(MAP, &wall(x, 0)).replacen("POST", "PATCH", 1));
        thread::sleep(std::time::Duration::from_micros(x * 10));
        drop(leaving);
    }
    server.patch(MAP, &wall(0, 1)).expect(200);
    let served = eventually("the writes to end", || {
        let (cached, stored) =
            (version(&server.get(MAP), 200), server.get("/maps").json()["maps"][0]["version"].clone());
        (stored == cached).then(|| server.get("/maps/m/grid").expect(200))
    });
    assert!(blocked_cells(&server, MAP) > 1, "no abandoned write got as far as the store");
    server.restart();
    assert!(server.get("/maps/m/grid").expect(200) == served);
}

fn a_log_is_compacted_and_deleted_maps_leave_nothing(place: &Place) {
    let mut server = place.start(&[]);
    server.put(MAP, &open_map(40)).expect(201);
    (0..1100).for_each(|door| drop(server.patch(MAP, &wall(door % 40, door / 40)).expect(200)));
    let before = server.get("/maps/m/grid").expect(200);
    eventually("the log to be compacted", || (place.count("gridway_revisions") < 300).then_some(()));
    server.restart();
    assert!(server.get("/maps/m/grid").expect(200) == before);

    clone(&server, MAP, "copy");
    server.patch("/maps/copy", &wall(39, 39)).expect(200);
    server.put(MAP, &open_map(2)).expect(200);
    server.delete("/maps/copy").expect(204);
    assert_eq!(place.count("gridway_revisions"), 1);
    server.delete(MAP).expect(204);
    assert_eq!(place.count("gridway_revisions"), 0);
}

fn a_clone_shares_its_base_even_when_compacted(place: &Place) {
    let mut server = place.start(&[]);
    server.put(MAP, &dotted_map(1024)).expect(201);
    server.patch(MAP, &wall(0, 0)).expect(200);
    let clones: Vec<String> = (0..20).map(|number| format!("/maps/{number}")).collect();
    for (map, x) in clones.iter().zip(0..) {
        clone(&server, MAP, &x.to_string());
        server.patch(map, &wall(x, 10)).expect(200);
    }
    server.patch(&clones[0], &long_wall(5, 5)).expect(200);
    place.await_compaction();
    server.delete(MAP).expect(204);
    assert_eq!((place.count("gridway_revisions WHERE parent = 0"), place.count("gridway_revisions")), (1, 22));

    server.restart();
    thread::scope(|scope| {
        for (index, map) in clones.iter().enumerate() {
            let client = server.client();
            scope.spawn(move || assert_eq!(blocked_cells(&client, map), 256 + 2 + u64::from(index == 0)));
        }
    });
    let megabytes = server.metric("gridway_cache_bytes") / 1e6;
    assert!((1.0..3.0).contains(&megabytes), "20 clones of a map of 1 MB take {megabytes} MB");
}

fn clones_of_clones_do_not_build_an_endless_log(place: &Place) {
    let mut server = place.start(&[]);
    server.put("/maps/0", &open_map(8)).expect(201);
    for generation in 1..=4 {
        let source = format!("/maps/{}", generation - 1);
        clone(&server, &source, &generation.to_string());
        server.delete(&source).expect(204);
        // Too short to be compacted by itself.
        let edit = json!({"set": vec![&wall(generation, 0)["set"][0]; 6500]});
        server.patch(&format!("/maps/{generation}"), &edit).expect(200);
    }
    eventually("the log to be compacted", || (place.count("gridway_revisions") == 1).then_some(()));
    server.restart();
    assert_eq!(blocked_cells(&server, "/maps/4"), 4);
}

fn expiry_outlasts_a_restart(place: &Place) {
    let mut server = place.start(&[]);
    let kept = server.put("/maps/kept", &json!({"width": 4, "height": 4, "ttl_seconds": 3600})).expect(201);
    server.put(MAP, &json!({"width": 4, "height": 4, "ttl_seconds": 1})).expect(201);
    server.restart();
    eventually("the map to be swept", || (place.count("gridway_revisions") == 1).then_some(()));
    server.get(MAP).expect(404);
    assert_eq!(server.get("/maps/kept").expect(200)["expires_at"], kept["expires_at"]);
    assert!(server.patch("/maps/kept", &wall(0, 0)).expect(200)["expires_at"].is_string());
}
