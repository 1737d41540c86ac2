//! Edits keep a map's cost table within what an upload takes.

use std::ops::Range;

use serde_json::{Map, Value, json};

use super::{Place, blocked_cells, clone, version, wall};
use crate::support::{Server, eventually};

const MAP: &str = "/maps/m";
const LIMIT: u32 = 65_536;

/// A map whose table names the terrains 0 and 1.
fn small_map() -> Value {
    json!({"width": 4, "height": 4, "costs": {"0": 1, "1": "blocked"}})
}

fn blocking(terrains: Range<u32>) -> Value {
    json!({"costs": terrains.map(|terrain| (terrain.to_string(), json!("blocked"))).collect::<Map<_, _>>()})
}

fn cost_count(server: &Server, map: &str) -> usize {
    server.get(map).expect(200)["costs"].as_object().unwrap().len()
}

#[test]
fn the_edit_that_passes_the_limit_is_refused() {
    let server = Server::start(&[]);
    server.put(MAP, &small_map()).expect(201);
    let before = version(&server.patch(MAP, &blocking(2..40_002)), 200);
    let problem = server.patch(MAP, &blocking(40_002..80_002)).problem(413, "too_large", "more than 65536");
    assert_eq!((&problem["pointer"], version(&server.get(MAP), 200)), (&json!("/costs"), before));

    server.patch(MAP, &blocking(40_000..LIMIT)).expect(200);
    server.patch(MAP, &blocking(LIMIT..LIMIT + 1)).problem(413, "too_large", "65537 terrains");
    server.patch(MAP, &json!({"costs": {"7": 2, "other": 3}})).expect(200);
    server.send("PUT", "/maps/again", server.get("/maps/m/grid").body).expect(201);
    assert_eq!(cost_count(&server, "/maps/again"), LIMIT as usize + 1);
}

/// Returns the body and the checksum with which format 1 stores [`blocking`] as the revision `number` of `parent`.
fn stored_edit(number: u64, parent: u64, terrains: Range<u32>) -> (String, u32) {
    let mut body = [&[1, 0, 0, 0, 0], &(terrains.len() as u32).to_le_bytes()[..]].concat();
    terrains.for_each(|terrain| body.extend([&[0], &f64::from(terrain).to_le_bytes()[..], &[0]].concat()));
    body.extend([0; 3 + 4 * 4]);
    let checksum = crc32fast::hash(&[&number.to_le_bytes()[..], &parent.to_le_bytes(), &body].concat());
    (body.iter().map(|byte| format!("{byte:02x}")).collect(), checksum)
}

#[test]
fn a_stored_map_past_the_limit_opens_and_takes_edits_that_add_no_cost() {
    let place = Place::sqlite();
    let mut server = place.start(&[]);
    let base = version(&server.put(MAP, &small_map()), 201);
    let mut parent = base;
    // Two edits of one terrain each, whose rows are then made to name 40,000.
    for first in [2, 40_002] {
        let number = version(&server.patch(MAP, &blocking(first..first + 1)), 200);
        let (body, checksum) = stored_edit(number, parent, first..first + 1);
        assert_eq!(place.count(&format!("gridway_revisions WHERE body = x'{body}' AND checksum = {checksum}")), 1);
        let (body, checksum) = stored_edit(number, parent, first..first + 40_000);
        place.sql(&format!(
            "UPDATE gridway_revisions SET body = x'{body}', checksum = {checksum} WHERE number = {number}"
        ));
        parent = number;
    }
    server.restart();
    assert_eq!(cost_count(&server, MAP), 80_002);
    server.patch(MAP, &wall(0, 0)).expect(200);
    server.patch(MAP, &json!({"costs": {"7": 2}})).expect(200);
    server.patch(MAP, &blocking(90_000..90_001)).problem(413, "too_large", "more than 65536");

    eventually("the log to be compacted", || {
        (place.count(&format!("gridway_revisions WHERE number = {base}")) == 0).then_some(())
    });
    clone(&server, MAP, "copy");
    server.restart();
    assert_eq!((cost_count(&server, "/maps/copy"), blocked_cells(&server, MAP)), (80_002, 1));
}
