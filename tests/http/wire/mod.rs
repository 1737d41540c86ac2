//! What the routes take and what they answer.

mod batches;
mod blocks;
mod bodies;
mod cases;
mod colonies;
mod crowds;
mod examples;
mod fields;
mod grids;
mod maps;
mod movingai;
mod names;
mod openapi;
mod packed_crowds;
mod questions;
mod shapes;
mod sight;
mod tactics;
mod ticks;
mod traces;
mod turns;

use serde_json::{Value, json};

use crate::support::{Reply, Server};

const MAP: &str = "/maps/m";
const PATH: &str = "/maps/m/path";
/// A version that no map has reached.
const FUTURE: u64 = 1 << 53;

/// A server that holds `map` as [`MAP`].
fn serving(flags: &[&str], map: &Value) -> Server {
    let server = Server::start(flags);
    server.put(MAP, map).expect(201);
    server
}

fn version(server: &Server) -> u64 {
    server.get(MAP).expect(200)["version"].as_u64().unwrap()
}

/// Five cells by three, with a wall that is open at the bottom. Steps cost 10 and 14.
fn yard() -> Value {
    json!({"grid": ["..#..", "..#..", "....."], "straight_cost": 10, "diagonal_cost": 14})
}

/// Whether `actual` has all that `expected` has: more fields are fine, and fractions agree to one part in a million.
fn contains(actual: &Value, expected: &Value) -> bool {
    match (actual, expected) {
        (Value::Object(actual), Value::Object(expected)) => expected.iter().all(|(name, expected)| {
            let end = || actual.get("path")?.as_array()?.last().filter(|_| name == "end");
            actual.get(name).or_else(end).is_some_and(|actual| contains(actual, expected))
        }),
        (Value::Array(actual), Value::Array(expected)) => {
            actual.len() == expected.len() && actual.iter().zip(expected).all(|(a, b)| contains(a, b))
        }
        _ if actual.is_u64() && expected.is_u64() => actual == expected,
        _ => match (actual.as_f64(), expected.as_f64()) {
            (Some(actual), Some(expected)) => (actual - expected).abs() <= 1e-6 * expected.abs(),
            _ => actual == expected,
        },
    }
}

#[track_caller]
fn assert_contains(actual: &Value, expected: &Value) {
    assert!(contains(actual, expected), "\n  expected {expected}\n    within {actual}");
}

/// Asserts that the field at `pointer` is refused, in words that hold `cause`.
#[track_caller]
fn assert_refused(reply: &Reply, pointer: &str, cause: &str) {
    let problem = reply.json();
    assert_contains(&problem, &json!({"status": 422, "code": "invalid_field", "pointer": pointer}));
    assert!(problem["detail"].as_str().unwrap().contains(cause), "{problem}");
}
