//! The process and the running of work: flags, keys, connections, overload, metrics and shutdown.

mod batches;
mod command_line;
mod commands;
mod connections;
mod containers;
mod keys;
mod monitoring;
mod origins;
mod overload;
mod parameters;
mod proxies;
mod shutdown;
mod ticks;

use serde_json::{Value, json};

use crate::support::{Client, Server, eventually};

/// Stores an empty square map under the id `field`.
fn put_field(client: &Client, side: u32) {
    client.put("/maps/field", &json!({"width": side, "height": side})).expect(201);
}

/// A query that visits nearly every cell of the field.
fn slow_query(side: u32) -> Value {
    json!({"start": [0, 0], "goal": [side - 1, side - 1], "algorithm": "dijkstra", "format": "none"})
}

fn short_query() -> Value {
    json!({"start": [0, 0], "goal": [3, 0]})
}

/// A batch that would take many minutes on a field with a side of 512 or more.
fn endless_batch(side: u32) -> Value {
    json!({"defaults": slow_query(side), "queries": vec![json!({}); 10_000]})
}

/// Waits until a series of `/metrics` has this value.
#[track_caller]
fn await_metric(server: &Server, series: &str, value: u32) {
    eventually(&format!("{series} to be {value}"), || (server.metric(series) == f64::from(value)).then_some(()));
}

const BUSY_LONG: &str = r#"gridway_busy_workers{lane="long"}"#;
const QUEUED_LONG: &str = r#"gridway_queue_depth{lane="long"}"#;

/// Every operation of the served description, as its method and its path.
fn operations(client: &Client) -> Vec<(String, String)> {
    let (description, mut path, mut operations) = (client.get("/openapi.yaml").text(), "", Vec::new());
    for line in
        description.lines().skip_while(|&line| line != "paths:").skip(1).take_while(|&line| line != "components:")
    {
        match line.strip_suffix(':').and_then(|key| key.strip_prefix("  ")) {
            Some(key) if key.starts_with('/') => path = key,
            Some(key @ ("  get" | "  put" | "  post" | "  patch" | "  delete")) => {
                operations.push((key.trim().to_uppercase(), path.to_owned()));
            }
            _ => {}
        }
    }
    assert!(operations.len() >= 21, "{operations:?}");
    operations
}
