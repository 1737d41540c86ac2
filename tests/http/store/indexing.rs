//! When indexes are built, and when they are not.

use std::thread::sleep;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::{Place, clone, dotted_map, wall};
use crate::support::{Server, eventually};

const MAP: &str = "/maps/m";
const BUILDS: &str = "gridway_index_builds_total";

/// A square with a tenth of its cells walled at random, but for its first and last rows.
fn littered(side: usize) -> Value {
    let mut rng = fastrand::Rng::with_seed(5);
    let mut cell = |y: usize| if y != 0 && y != side - 1 && rng.u8(..10) == 0 { '1' } else { '0' };
    json!({"grid": (0..side).map(|y| (0..side).map(|_| cell(y)).collect::<String>()).collect::<Vec<_>>()})
}

/// A wall lies across the way of [`long_query`]. Its index takes moments even in a debug build.
fn courtyard() -> Value {
    json!({"width": 96, "height": 96, "blocked": [[0, 40, 90, 1], [20, 60, 5, 5], [50, 20, 5, 5]]})
}

fn index(server: &Server, map: &str) -> Value {
    server.get(map).expect(200)["index"].take()
}

fn await_index(server: &Server, map: &str, state: &str) {
    eventually(state, || (index(server, map) == state).then_some(()));
}

fn long_query(server: &Server, map: &str) -> Value {
    server.post(&format!("{map}/path"), &json!({"start": [0, 0], "goal": [70, 95]})).expect(200)
}

#[test]
fn an_upload_is_indexed_once_for_itself_and_its_clones() {
    let server = Server::start(&[]);
    assert_ne!(server.put(MAP, &courtyard()).expect(201)["index"], "none");
    clone(&server, MAP, "copy");
    server.delete(MAP).expect(204);
    await_index(&server, "/maps/copy", "ready");
    assert_eq!(long_query(&server, "/maps/copy")["stats"]["algorithm"], "index");
    assert_eq!(clone(&server, "/maps/copy", "another")["index"], "ready");
    assert_eq!(server.get("/maps").expect(200)["maps"][0]["index"], "ready");
    assert!(server.metric(BUILDS) <= 1.0);
}

#[test]
fn an_edited_map_is_indexed_once_it_is_wanted_and_the_edits_pause() {
    let server = Server::start(&[]);
    server.put(MAP, &courtyard()).expect(201);
    eventually("the first build", || (server.metric(BUILDS) == 1.0).then_some(()));
    assert_eq!(server.patch(MAP, &wall(95, 0)).expect(200)["index"], "none");
    sleep(Duration::from_millis(1500));
    assert_eq!((index(&server, MAP), server.metric(BUILDS)), (json!("none"), 1.0));

    // A loaded machine may make a pause by itself. Such a burst shows nothing, so it is made again.
    let mut cells = (0..96).rev().flat_map(|x| (0..20).map(move |y| (x, y))).skip(1);
    let new_builds = eventually("a burst of edits without a pause", || {
        let (before, mut times) = (server.metric(BUILDS), vec![Instant::now()]);
        for (x, y) in cells.by_ref().take(25) {
            server.patch(MAP, &wall(x, y)).expect(200);
            long_query(&server, MAP);
            sleep(Duration::from_millis(50));
            times.push(Instant::now());
        }
        let builds = server.metric(BUILDS) - before;
        times.push(Instant::now());
        let has_paused = times.windows(3).any(|times| times[2] - times[0] >= Duration::from_secs(1));
        await_index(&server, MAP, "ready");
        (!has_paused).then_some(builds)
    });
    assert_eq!(new_builds, 0.0);
}

#[test]
fn a_loaded_map_is_indexed_once_it_is_wanted() {
    let place = Place::sqlite();
    let mut server = place.start(&[]);
    server.put(MAP, &courtyard()).expect(201);
    clone(&server, MAP, "copy");
    server.restart();
    assert_eq!(index(&server, MAP), "none");
    long_query(&server, MAP);
    await_index(&server, MAP, "ready");
    assert_eq!(index(&server, "/maps/copy"), "ready");
}

/// The courtyard, whose walls are only dear.
fn marsh() -> Value {
    let mut map = courtyard();
    map["costs"] = json!({"0": 1, "1": 50});
    map
}

#[test]
fn a_map_that_is_edited_every_tick_gets_its_index() {
    for map in [courtyard(), marsh()] {
        let place = Place::sqlite();
        let mut server = place.start(&[]);
        server.put(MAP, &map).expect(201);
        server.restart();
        let mut terrains = ["1", "0"].into_iter().cycle();
        eventually("a query that uses the index", || {
            server.patch(MAP, &json!({"set": [{"area": [95, 0], "terrain": terrains.next()}]})).expect(200);
            (long_query(&server, MAP)["stats"]["algorithm"] == "index").then_some(())
        });
    }
}

#[test]
fn a_map_that_is_queried_takes_the_room_of_indexes_that_never_were() {
    let server = Server::start(&["--cache-mb", "4"]);
    let upload = |id: u32| {
        let map = format!("/maps/{id}");
        server.put(&map, &marsh()).expect(201);
        let state = eventually("its build", || Some(index(&server, &map)).filter(|state| state != "building"));
        (state == "none").then_some(map)
    };
    let unindexed = (0..100).find_map(upload).expect("the cache fills up");
    let states = || {
        server.get("/maps").expect(200)["maps"]
            .as_array()
            .unwrap()
            .iter()
            .map(|map| map["index"].clone())
            .collect::<Vec<_>>()
    };
    assert_eq!(states()[0], "ready");
    long_query(&server, &unindexed);
    await_index(&server, &unindexed, "ready");
    assert_eq!(states()[0], "none");
}

#[test]
fn a_build_is_dropped_with_its_map() {
    let server = Server::start(&[]);
    assert_eq!(server.put(MAP, &littered(700)).expect(201)["index"], "building");
    let map_alone = server.metric("gridway_cache_bytes");
    eventually("the build to start", || (server.metric("gridway_cache_bytes") != map_alone).then_some(()));
    server.delete(MAP).expect(204);
    eventually("the build to end", || (server.metric(BUILDS) == 1.0).then_some(()));
    assert_eq!(server.metric("gridway_cache_bytes"), 0.0);
    let most = gridway::engine::IndexCaps::of_bytes(0).time.as_secs_f64();
    assert!(server.metric("gridway_index_build_seconds_total") < most, "it ran on until its own time was up");
}

#[test]
fn an_index_keeps_within_the_cache_and_gives_way_to_maps() {
    let server = Server::start(&["--cache-mb", "1"]);
    server.put(MAP, &littered(200)).expect(201);
    eventually("the build to end", || (server.metric(BUILDS) == 1.0).then_some(()));
    assert!(index(&server, MAP) != "building" && server.metric("gridway_cache_bytes") <= 1_048_576.0);

    let fitting = |with_index: bool| {
        let server = Server::start(&["--cache-mb", "4"]);
        server.put(MAP, &courtyard()).expect(201);
        if with_index {
            await_index(&server, MAP, "ready");
        }
        let count =
            (0..100).take_while(|id| server.put(&format!("/maps/{id}"), &dotted_map(256)).status == 201).count();
        assert_eq!(index(&server, MAP), "none");
        count
    };
    assert_eq!(fitting(true), fitting(false));
}

#[test]
fn profiles_whose_indexes_outgrow_the_cache_are_not_built_again_and_again() {
    let (server, mut map) = (Server::start(&["--cache-mb", "4"]), littered(220));
    let profile = |cost: u32| (format!("p{cost}"), json!({"costs": {"1": cost}}));
    map["profiles"] = (2..7).map(profile).collect();
    server.put(MAP, &map).expect(201);
    let builds_after = |rounds: usize| {
        for cost in (2..7).cycle().take(5 * rounds) {
            let query = json!({"start": [0, 0], "goal": [219, 219], "profile": profile(cost).0, "format": "none"});
            server.post(&format!("{MAP}/path"), &query).expect(200);
            sleep(Duration::from_millis(60));
        }
        server.metric(BUILDS)
    };
    let mut builds = builds_after(3);
    eventually("the builds to end", || {
        let before = std::mem::replace(&mut builds, builds_after(4));
        (before == builds).then_some(())
    });
    assert!(server.metric("gridway_cache_bytes") <= 4.0 * 1_048_576.0);
}
