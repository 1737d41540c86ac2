//! What formats 2 and 3 add is kept, and nothing else is written in those formats, which older replicas refuse.

use serde_json::{Value, json};

use super::{Place, clone, in_stores, long_wall, open_map, version, wall};
use crate::support::Server;

in_stores!([memory, sqlite, postgres]: additions_outlast_clones_compaction_and_restarts);
in_stores!([sqlite, postgres]: a_blob_is_in_the_oldest_format_that_holds_it, the_first_write_that_needs_a_format_raises_the_store);

fn with(name: &str, value: Value) -> Value {
    let mut map = json!({"width": 4, "height": 4, "costs": {"1": "blocked", "other": 1}});
    map[name] = value;
    map
}

/// Uploads that need format 2, each for one reason.
fn maps_in_format_2() -> Vec<Value> {
    vec![
        with("topology", json!("hex_even_columns")),
        with("wrap", json!("y")),
        with("grid", json!(vec![["road", "forêt", "0", "1"]; 4])),
        with("costs", json!({"0": 1, "1": "blocked", "road": 0.5})),
        with("profiles", json!({"elf": {"costs": {"forest": 1}}})),
        with("transparent", json!([1, "~"])),
        with("opaque", json!([0, true])),
        with("obstacles_stop_sight", json!(false)),
        with("profiles", json!({"owl": {"opaque": [], "obstacles_stop_sight": true}, "plain": {}})),
    ]
}

/// Edits that need format 2, each for one reason.
fn edits_in_format_2() -> Vec<Value> {
    vec![
        json!({"set": [{"area": [1, 1], "terrain": "swamp"}], "costs": {"other": 2}}),
        json!({"set": [{"at": [1, 2], "grid": [["ice", "ice", 0]]}], "costs": {"other": 2}}),
        json!({"costs": {"swamp": 4}}),
        json!({"profiles": {"frog": {"costs": {"swamp": 1}}, "plain": {}}}),
        json!({"profiles": {"plain": {}, "seer": {"transparent": [1], "opaque": ["fog"]}}}),
    ]
}

fn maps_in_format_3() -> Vec<Value> {
    vec![
        with("floors", json!([[0, 0, 4, 1], [0, 2, 4, 2]])),
        with("transitions", json!([{"from": [0], "cost": 2}, {"to": ["road", true], "cost": "blocked"}])),
        with(
            "links",
            json!([{"from": [0, 0], "to": [3, 3], "cost": 1}, {"from": [0, 1], "to": [3, 3], "cost": 2, "terrain": 7}]),
        ),
        with("fences", json!([{"from": [0, 0], "to": [1, 0]}, {"from": [2, 0], "to": [3, 0], "terrain": "river"}])),
        with("profiles", json!({"bat": {"use_fences": false}, "plain": {}})),
        with("profiles", json!({"plain": {}, "goat": {"transitions": []}})),
    ]
}

fn edits_in_format_3() -> Vec<Value> {
    vec![
        json!({"add_links": [{"from": [0, 0], "to": [3, 3], "cost": 2, "terrain": 0}]}),
        json!({"add_fences": [{"from": [1, 1], "to": [2, 1], "one_way": true, "terrain": "door"}], "costs": {"door": 3}}),
        json!({"profiles": {"cart": {"transitions": [{"from": [0], "to": [0], "cost": 0.5}], "use_fences": true}}}),
    ]
}

/// All that the server says of these maps, but the state of their indexes.
fn contents(server: &Server, maps: &[String]) -> Vec<Value> {
    let mut listing = server.get("/maps").expect(200)["maps"].as_array().unwrap().clone();
    listing.iter_mut().for_each(|map| map["index"] = Value::Null);
    maps.iter().map(|map| server.get(&format!("{map}/grid")).expect(200)).chain(listing).collect()
}

fn additions_outlast_clones_compaction_and_restarts(place: &Place) {
    let (mut server, mut maps) = (place.start(&[]), Vec::new());
    let uploads = maps_in_format_2().into_iter().chain(maps_in_format_3()).map(|map| (map, json!({})));
    let edits = edits_in_format_2().into_iter().chain(edits_in_format_3()).map(|edit| (open_map(4), edit));
    for (index, (upload, edit)) in uploads.chain(edits).enumerate() {
        let [source, copy, branch] = ["source", "copy", "branch"].map(|role| format!("/maps/{role}{index}"));
        server.put(&source, &upload).expect(201);
        clone(&server, &source, &format!("branch{index}"));
        [&source, &branch].iter().for_each(|map| drop(server.patch(map, &edit).expect(200)));
        clone(&server, &source, &format!("copy{index}"));
        assert_eq!(server.get(&format!("{copy}/grid")).body, server.get(&format!("{source}/grid")).body);
        // A map without clones is compacted into a base, and a clone into one edit.
        let alone = format!("/maps/alone{index}");
        server.put(&alone, &upload).expect(201);
        server.patch(&alone, &edit).expect(200);
        [&alone, &branch].iter().for_each(|map| drop(server.patch(map, &long_wall(0, 0)).expect(200)));
        maps.extend([source, copy, branch, alone]);
    }
    if !matches!(place, Place::Memory) {
        let before = contents(&server, &maps);
        place.await_compaction();
        server.restart();
        assert_eq!(contents(&server, &maps), before);
    }
}

fn a_blob_is_in_the_oldest_format_that_holds_it(place: &Place) {
    let server = place.start(&[]);
    let format = |blob: &str, rows: &str| {
        let bytes = |n: u8| if let Place::Sqlite(_) = place { format!("x'0{n}'") } else { format!("'\\x0{n}'") };
        (1..=3).find(|n| place.count(&format!("{rows} AND substr({blob}, 1, 1) = {}", bytes(*n))) == 1)
    };
    let revision = |number: u64| format("body", &format!("gridway_revisions WHERE number = {number}"));
    let old = json!({"grid": [[0, "é", true]], "costs": {"other": 1}, "profiles": {"boat": {"size": 2}}});
    assert_eq!(revision(version(&server.put("/maps/m", &old), 201)), Some(1));
    assert_eq!(revision(version(&server.patch("/maps/m", &wall(0, 0)), 200)), Some(1));
    assert_eq!(format("outline", "gridway_maps WHERE id = 'm'"), Some(1));
    for (format, maps, edits) in
        [(2, maps_in_format_2(), edits_in_format_2()), (3, maps_in_format_3(), edits_in_format_3())]
    {
        for map in maps {
            assert_eq!(revision(version(&server.put("/maps/m", &map), 200)), Some(format), "{map}");
        }
        for edit in edits {
            server.put("/maps/m", &open_map(4)).expect(200);
            assert_eq!(revision(version(&server.patch("/maps/m", &edit), 200)), Some(format), "{edit}");
        }
    }
}

fn the_first_write_that_needs_a_format_raises_the_store(place: &Place) {
    let (mut server, format) = (place.start(&[]), || place.sql("SELECT version FROM gridway_format"));
    server.put("/maps/m", &open_map(4)).expect(201);
    server.patch("/maps/m", &wall(0, 0)).expect(200);
    server.with_header("if-match", "\"0\"").patch("/maps/m", &edits_in_format_2()[0]).expect(412);
    server.restart();
    assert_eq!(format(), Some(1));
    let other = place.start(&[]);
    server.patch("/maps/m", &edits_in_format_2()[0]).expect(200);
    assert_eq!(format(), Some(2));
    other.put("/maps/n", &maps_in_format_2()[0]).expect(201);
    assert_eq!((format(), place.count("gridway_format")), (Some(2), 1));
    other.put("/maps/o", &maps_in_format_3()[0]).expect(201);
    assert_eq!((format(), place.count("gridway_format")), (Some(3), 1));
}
