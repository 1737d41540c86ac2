//! Blocks of rows in an edit's `set`.

use serde_json::{Value, json};

use super::{MAP, serving};

fn plot() -> Value {
    json!({"grid": ["....", "....", "...."], "origin": [-1, 10], "costs": {".": 1, "#": "blocked", "2": 2, "é": 3}})
}

#[test]
fn rows_of_every_form_are_laid_at_their_place() {
    for (grid, expected) in [
        (json!(["#2", "é#"]), ["....", ".#2.", ".é#."]),
        (json!([["#", 2], ["é", "#"]]), ["....", ".#2.", ".é#."]),
        (json!([[2.0, "2", "#"]]), ["....", ".22#", "...."]),
        (json!(["#", "2"]), ["....", ".#..", ".2.."]),
    ] {
        let server = serving(&[], &plot());
        server.patch(MAP, &json!({"set": [{"at": [0, 11], "grid": grid}]})).expect(200);
        assert_eq!(server.get("/maps/m/grid").expect(200)["grid"], json!(expected), "{grid}");
    }
}

#[test]
fn blocks_and_areas_are_applied_in_order_after_the_costs() {
    let server = serving(&[], &plot());
    let set = json!([
        {"area": [-1, 10, 4, 1], "terrain": "#"},
        {"at": {"x": 0, "y": 10}, "grid": ["~~", "~2"]},
        {"area": [1, 10], "terrain": "."},
    ]);
    assert_eq!(server.patch(MAP, &json!({"set": set, "costs": {"~": 5}})).expect(200)["blocked_cells"], 2);
    assert_eq!(server.get("/maps/m/grid").expect(200)["grid"], json!(["#~.#", ".~2.", "...."]));
}

#[test]
fn a_bad_block_is_named_and_changes_nothing() {
    let server = serving(&[], &plot());
    let before = server.get("/maps/m/grid").expect(200);
    let block = |grid: Value| json!({"at": [0, 11], "grid": grid});
    for (item, code, pointer, cause) in [
        (block(json!([[".", "."], [".", 7]])), "unknown_terrain", "/grid/1/1", "\"7\" (first set at [1, 12])"),
        (block(json!(["..", "x."])), "unknown_terrain", "/grid/1", "\"x\" (first set at [0, 12])"),
        (block(json!([[".", null]])), "invalid_map", "/grid/0/1", "must be a terrain"),
        (block(json!(["..", "."])), "invalid_map", "/grid/1", "uneven"),
        (block(json!(["..", [".", "."]])), "invalid_map", "/grid/1", "one form"),
        (block(json!([""])), "invalid_map", "/grid/0", "empty"),
        (block(json!([])), "invalid_map", "/grid", "empty"),
        (block(json!([2, 2])), "invalid_map", "/grid", "a list of rows"),
        (block(json!(["...."])), "out_of_bounds", "/at", "reaches outside the map"),
        (json!({"at": [2_147_483_647, 10], "grid": ["#x"]}), "out_of_bounds", "/at", "is outside the map"),
        (json!({"grid": ["#"]}), "invalid_field", "/at", "is missing"),
        (json!({"at": [0, 11]}), "invalid_map", "/grid", "is missing"),
        (json!({"at": [0, 11, 1, 1], "grid": ["#"]}), "invalid_field", "/at", "a point"),
        (json!({"at": [0, 11], "terrain": "#"}), "invalid_field", "/at", "`area` and `terrain`, or `at` and `grid`"),
    ] {
        let edit = json!({"set": [{"at": [-1, 10], "grid": ["##"]}, item]});
        let problem = server.patch(MAP, &edit).problem(422, code, cause);
        assert_eq!(problem["pointer"], format!("/set/1{pointer}"), "{problem}");
    }
    assert_eq!(server.get("/maps/m/grid").expect(200), before);
}

#[test]
fn blocks_count_toward_the_summed_area_of_an_edit() {
    let server = serving(&["--max-cells", "12"], &plot());
    let edit = |count| json!({"set": vec![json!({"at": [-1, 10], "grid": ["####", "....", "...."]}); count]});
    server.patch(MAP, &edit(4)).expect(200);
    assert_eq!(server.patch(MAP, &edit(5)).problem(413, "too_large", "--max-cells")["pointer"], "/set/4/at");
}

#[cfg(target_os = "linux")]
#[test]
fn an_edit_of_empty_items_takes_little_memory() {
    let server = serving(&[], &plot());
    let (body, before) = (format!(r#"{{"set": [{}{{}}]}}"#, "{},".repeat(3 << 20)), server.peak_rss());
    let problem = server.send("PATCH", MAP, body.clone()).problem(422, "invalid_field", "is missing");
    assert_eq!(problem["pointer"], "/set/0/area");
    assert!(server.peak_rss() - before < 4 * body.len() as u64);
}

#[test]
fn painting_an_unknown_terrain_names_the_walls_of_the_map() {
    let reply = serving(&[], &plot()).patch(MAP, &json!({"set": [{"area": [0, 10], "terrain": "blocked"}]}));
    reply.problem(422, "unknown_terrain", r##""#" (a wall), "."##);
}
