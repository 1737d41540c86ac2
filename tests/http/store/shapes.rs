//! Hexagons and seams are kept, with the edits that only such maps allow.

use serde_json::{Value, json};

use super::{Place, clone, in_stores, long_wall, version};
use crate::support::Server;

in_stores!([memory, sqlite, postgres]: a_shape_is_the_same_wherever_the_map_is_read);

const TOPOLOGIES: [&str; 5] = ["square", "hex_odd_rows", "hex_even_rows", "hex_odd_columns", "hex_even_columns"];

/// A block, an area and a fence, each of which lies across a seam if the map has one.
fn edit(wrap: Option<&str>) -> Value {
    let (x, y) = (if wrap.is_some_and(|wrap| wrap != "y") { 2 } else { 0 }, if wrap == Some("y") { 4 } else { 1 });
    let beyond = if wrap == Some("y") { [x, -1] } else { [if x == 2 { -3 } else { 1 }, y] };
    json!({
        "set": [{"at": [x, y], "grid": [[0, 1], [1, 0]]}, {"area": [x, 3, 2, 1], "terrain": 1}],
        "add_fences": [{"from": [x, y], "to": beyond}]
    })
}

/// What the server says of a map at a version: its shape in the info and in the listing, its cells, and its steps.
fn contents(server: &Server, id: &str, min_version: u64) -> Value {
    let question = json!({"goal": [-2, 1], "with_costs": true, "min_version": min_version});
    let field = server.post(&format!("/maps/{id}/flow-field"), &question).expect(200);
    let listing = server.get("/maps").expect(200);
    let listed = listing["maps"].as_array().unwrap().iter().find(|map| map["id"] == id).unwrap();
    let info = server.get(&format!("/maps/{id}")).expect(200);
    assert_eq!([&listed["topology"], &listed["wrap"]], [&info["topology"], &info["wrap"]], "{id}");
    let grid = server.get(&format!("/maps/{id}/grid")).expect(200);
    json!({"shape": [info["topology"], info["wrap"]], "grid": grid, "steps": field["directions"]})
}

fn a_shape_is_the_same_wherever_the_map_is_read(place: &Place) {
    let (mut server, mut maps) = (place.start(&[]), Vec::new());
    let replica = (!matches!(place, Place::Memory)).then(|| place.start(&[]));
    let wraps = [Some("both"), None, Some("x"), Some("y")].into_iter().cycle();
    for (number, (topology, wrap)) in TOPOLOGIES.repeat(2).into_iter().zip(wraps).enumerate() {
        let upload = json!({"width": 6, "height": 6, "origin": [-3, -1], "topology": topology, "wrap": wrap});
        // The edit stays in the log, is compacted into a base, or is compacted into a clone's one edit.
        let [logged, alone, branch] = ["logged", "alone", "branch"].map(|role| format!("{role}{number}"));
        let uploaded = [&logged, &alone].map(|id| version(&server.put(&format!("/maps/{id}"), &upload), 201));
        clone(&server, &format!("/maps/{logged}"), &branch);
        replica.iter().for_each(|replica| drop(contents(replica, &logged, uploaded[0])));
        for (id, is_compacted) in [(logged, false), (alone, true), (branch, true)] {
            let mut latest = version(&server.patch(&format!("/maps/{id}"), &edit(wrap)), 200);
            if is_compacted {
                latest = version(&server.patch(&format!("/maps/{id}"), &long_wall(0, 0)), 200);
            }
            let written = contents(&server, &id, latest);
            assert_eq!(written["shape"], json!([topology, wrap]));
            maps.push((id, latest, written));
        }
    }
    let Some(replica) = replica else { return };
    place.await_compaction();
    server.restart();
    for (id, latest, written) in &maps {
        assert_eq!(&contents(&replica, id, *latest), written, "{id} on the other replica");
        assert_eq!(&contents(&server, id, *latest), written, "{id} after a restart");
    }
}
