//! What format 2 adds is kept, and nothing else is written in that format, which older replicas refuse.

use serde_json::{Value, json};

use super::{Place, clone, in_stores, long_wall, open_map, version, wall};
use crate::support::Server;

in_stores!([memory, sqlite, postgres]: additions_outlast_clones_compaction_and_restarts);
in_stores!([sqlite, postgres]: a_blob_is_in_the_oldest_format_that_holds_it, the_first_write_that_needs_a_format_raises_the_store);

/// Uploads that need format 2, each for one reason.
fn new_maps() -> Vec<Value> {
    let with = |name: &str, value: Value| {
        let mut map = json!({"width": 4, "height": 4, "costs": {"1": "blocked", "other": 1}});
        map[name] = value;
        map
    };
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
fn new_edits() -> Vec<Value> {
    vec![
        json!({"set": [{"area": [1, 1], "terrain": "swamp"}], "costs": {"other": 2}}),
        json!({"set": [{"at": [1, 2], "grid": [["ice", "ice", 0]]}], "costs": {"other": 2}}),
        json!({"costs": {"swamp": 4}}),
        json!({"profiles": {"frog": {"costs": {"swamp": 1}}, "plain": {}}}),
        json!({"profiles": {"plain": {}, "seer": {"transparent": [1], "opaque": ["fog"]}}}),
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
    let uploads = new_maps().into_iter().map(|map| (map, json!({})));
    for (index, (upload, edit)) in uploads.chain(new_edits().into_iter().map(|edit| (open_map(4), edit))).enumerate() {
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
        (1..=2).find(|n| place.count(&format!("{rows} AND substr({blob}, 1, 1) = {}", bytes(*n))) == 1)
    };
    let revision = |number: u64| format("body", &format!("gridway_revisions WHERE number = {number}"));
    let old = json!({"grid": [[0, "é", true]], "costs": {"other": 1}, "profiles": {"boat": {"size": 2}}});
    assert_eq!(revision(version(&server.put("/maps/m", &old), 201)), Some(1));
    assert_eq!(revision(version(&server.patch("/maps/m", &wall(0, 0)), 200)), Some(1));
    assert_eq!(format("outline", "gridway_maps WHERE id = 'm'"), Some(1));
    for map in new_maps() {
        assert_eq!(revision(version(&server.put("/maps/m", &map), 200)), Some(2), "{map}");
    }
    for edit in new_edits() {
        server.put("/maps/m", &open_map(4)).expect(200);
        assert_eq!(revision(version(&server.patch("/maps/m", &edit), 200)), Some(2), "{edit}");
    }
}

fn the_first_write_that_needs_a_format_raises_the_store(place: &Place) {
    let (mut server, format) = (place.start(&[]), || place.sql("SELECT version FROM gridway_format"));
    server.put("/maps/m", &open_map(4)).expect(201);
    server.patch("/maps/m", &wall(0, 0)).expect(200);
    server.with_header("if-match", "\"0\"").patch("/maps/m", &new_edits()[0]).expect(412);
    server.restart();
    assert_eq!(format(), Some(1));
    let other = place.start(&[]);
    server.patch("/maps/m", &new_edits()[0]).expect(200);
    assert_eq!(format(), Some(2));
    other.put("/maps/n", &new_maps()[0]).expect(201);
    assert_eq!((format(), place.count("gridway_format")), (Some(2), 1));
}
