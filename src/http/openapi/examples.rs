//! What the server answers to each operation's example request, once the example upload is the map `demo`.
//!
//! `tests/http/wire/openapi.rs` sends each request and compares.

use serde_json::{Value, json};
use utoipa::openapi::RefOr;
use utoipa::openapi::path::Operation;

use crate::http::problem::{Code, Problem};

pub const MAP_ID: &str = "demo";
const VERSION: u64 = 6_302_541_600_000;
const NEXT_VERSION: u64 = 6_302_541_725_000;
const JSON: &str = "application/json";

/// Returns what is written in place, and `None` for a reference.
pub fn inline<T>(piece: &mut RefOr<T>) -> Option<&mut T> {
    if let RefOr::T(piece) = piece { Some(piece) } else { None }
}

/// Gives an operation's answers their example. That of a request is with its schema.
pub fn add(operation: &mut Operation) {
    let id = operation.operation_id.as_deref().unwrap_or_default();
    let answers = operation.responses.responses.iter_mut().filter(|(status, _)| status.starts_with('2'));
    for content in answers.filter_map(|(_, answer)| inline(inline(answer)?.content.get_mut(JSON)?)) {
        content.example = answer(id);
    }
    // The trace of the usual path query would fill the screen.
    let request = operation.request_body.as_mut().and_then(|body| inline(inline(body)?.content.get_mut(JSON)?));
    if let ("trace_path", Some(request)) = (id, request) {
        request.example = Some(json!({"start": [0, 0], "goal": [1, 0]}));
    }
}

#[expect(clippy::approx_constant, reason = "answers round their costs")]
fn answer(operation_id: &str) -> Option<Value> {
    let stats = |expanded, generated, search_us| json!({"algorithm": "astar", "expanded": expanded, "generated": generated, "search_us": search_us});
    let costs = json!({".": 1, "~": 3, "#": "blocked"});
    let rules = json!({
        "width": 4, "height": 3, "origin": [0, 0], "diagonal": "only_when_no_obstacles", "straight_cost": 1,
        "diagonal_cost": std::f64::consts::SQRT_2, "size": 1
    });
    let summary = merged(
        &rules,
        json!({
            "id": MAP_ID, "version": VERSION, "topology": "square", "wrap": null, "blocked_cells": 2, "expires_at": null,
            "index": "ready"
        }),
    );
    let info = merged(&summary, json!({"costs": costs, "profiles": {}}));
    Some(match operation_id {
        "list_maps" => json!({"maps": [summary], "next": null}),
        "get_map" => info,
        "create_map" => merged(&info, json!({"id": "7da9cd2bfd1deb59a375c1ff362c06d1", "version": NEXT_VERSION})),
        "put_map" => merged(&info, json!({"version": NEXT_VERSION})),
        "edit_map" => merged(&info, json!({"version": NEXT_VERSION, "blocked_cells": 1})),
        "clone_map" => merged(
            &info,
            json!({"id": "dungeon-17", "version": NEXT_VERSION, "expires_at": "2026-01-01T13:00:00.000Z"}),
        ),
        "get_grid" => merged(
            &rules,
            json!({
                "grid": ["..#.", ".~#.", "...."], "costs": costs, "profiles": {}, "links": [], "fences": []
            }),
        ),
        "find_path" => json!({
            "status": "found", "path": [[0, 0], [0, 1], [1, 2], [2, 2], [3, 2], [3, 1], [3, 0]], "cost": 6.41421356,
            "steps": 6, "map_version": VERSION, "stats": stats(9, 10, 2.7)
        }),
        "find_paths" => json!({"map_version": VERSION, "results": [
            {
                "status": "found", "path": [[0, 0], [0, 1], [1, 2], [3, 2], [3, 0]], "cost": 6.41421356, "steps": 6,
                "map_version": VERSION, "stats": stats(9, 10, 2.7)
            },
            {
                "status": "found", "path": [[0, 2], [3, 2], [3, 0]], "cost": 5, "steps": 5, "map_version": VERSION,
                "stats": stats(9, 10, 2.6)
            }
        ]}),
        "trace_path" => json!({
            "status": "found", "path": [[0, 0], [1, 0]], "cost": 1, "steps": 1, "map_version": VERSION,
            "stats": stats(2, 4, 1.4),
            "trace": [
                {"at": [0, 0], "g": 0, "h": 1, "f": 1, "improved": [], "opened": [
                    {"at": [1, 0], "g": 1, "h": 0, "f": 1},
                    {"at": [0, 1], "g": 1, "h": 1.41421356, "f": 2.41421356},
                    {"at": [1, 1], "g": 4.24264068, "h": 1, "f": 5.24264068}
                ]},
                {"at": [1, 0], "g": 1, "h": 0, "f": 1, "improved": [], "opened": []}
            ]
        }),
        "move_crowd" => json!({"map_version": VERSION, "moves": [
            {"path": [[0, 0], [0, 1]], "times": [[0, 2.5]], "status": "moving", "memo": "N2Wo300t0AWn_DWGa00m0020z3"},
            {"path": [[0, 1], [1, 2]], "status": "moving", "memo": "56aF300tWoa00e0020h1"},
            {"path": [[3, 2], [3, 2]], "status": "held", "memo": "N5Jl300t000C00t0"}
        ]}),
        "move_packed_crowd" => json!({
            "map_version": VERSION, "unit": [0, 1], "to": [0, 1, 1, 2], "times": [0, 2.5, 0, 1], "status": "mmh",
            "blocked_by": [], "memos": "N2Wo300t0AWn_DWGa00m0020z3,56aF300tWoa00e0020h1,N5Jl300t000C00t0"
        }),
        "reachable" => {
            json!({"map_version": VERSION, "cells": [[0, 0, 0], [1, 0, 1], [0, 1, 1], [0, 2, 2], [1, 2, 2.41421356]]})
        }
        "flow_field" => json!({"map_version": VERSION, "directions": ["56.0", "45.1", "3331"], "links": []}),
        "matrix" => json!({"map_version": VERSION, "costs": [[6.41421356, 4.41421356], [5, 3]]}),
        "line_of_sight" => json!({"map_version": VERSION, "clear": [false, true]}),
        "visible" => json!({"map_version": VERSION, "views": [{"area": [0, 0, 3, 3], "rows": ["111", "111", "110"]}]}),
        "nearest" => json!({"map_version": VERSION, "at": [1, 0]}),
        "check_paths" => json!({"map_version": VERSION, "broken_at": [2]}),
        "regions" => json!({
            "map_version": VERSION, "regions": [{"cells": 10, "bounds": [0, 0, 4, 3], "touches_edge": true}],
            "region_of": [0, null]
        }),
        "tick" => json!({"map_version": NEXT_VERSION, "answers": [
            {"path": {
                "status": "found", "path": [[0, 0], [1, 0], [2, 0], [3, 0]], "cost": 3, "steps": 3, "map_version": NEXT_VERSION
            }},
            {"line_of_sight": {"map_version": NEXT_VERSION, "clear": [true]}}
        ]}),
        "healthz" | "readyz" => json!({"status": "ok"}),
        _ => return None,
    })
}

/// Returns the fields of `base` with those of `changes` laid over them.
fn merged(base: &Value, changes: Value) -> Value {
    let fields = [base, &changes].into_iter().filter_map(Value::as_object).flatten();
    fields.map(|(name, value)| (name.clone(), value.clone())).collect()
}

/// Returns an error that has the HTTP status `status`.
pub fn problem(status: u16) -> Option<Problem> {
    let (code, detail) = match status {
        400 => (
            Code::MalformedBody,
            "the body is not valid JSON: EOF while parsing an object at line 1 column 1, near \"{\"",
        ),
        401 => (Code::Unauthorized, "send a key in the header `Authorization: Bearer KEY`"),
        403 => (Code::Forbidden, "the key is read-only; to write, use one of --api-keys"),
        404 => (Code::MapNotFound, "there is no map \"cave\""),
        408 => (Code::RequestTimeout, "the request's headers took more than 10 s"),
        409 => (
            Code::VersionNotReached,
            "min_version is 9000000000000000, but the map \"demo\" is at version 6302541600000",
        ),
        412 => (Code::VersionMismatch, "If-Match failed: the map \"demo\" is at version 6302541600000"),
        413 => (
            Code::TooLarge,
            "the map is 60000 by 60000 cells, and the limit is 67108864 cells; --max-cells raises that limit",
        ),
        422 => (Code::OutOfBounds, "[9, 9] is outside the map, which is 4 wide and 3 high, from [0, 0] to [3, 2]"),
        500 => (Code::Internal, "a query panicked; the server's log has the cause"),
        503 => (Code::ShuttingDown, "this server is shutting down; ask again"),
        507 => (
            Code::StoreFull,
            "the store's disk is full or takes no more (database or disk is full); nothing was changed",
        ),
        _ => return None,
    };
    Some(Problem { pointer: (code == Code::OutOfBounds).then(|| "/goal".into()), ..Problem::new(code, detail) })
}
