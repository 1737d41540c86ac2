//! gridway over HTTP, timed by the whole CPU time of its process.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::baseline::Timed;
use super::level::{Cell, Level, Query};
use crate::measure::await_index;
use crate::support::{Client, Server};

pub const BATCH: usize = 100;

pub struct Served {
    pub server: Server,
    pub client: Client,
}

pub fn costs(terrain: &[(u8, u8)]) -> Value {
    let free = terrain.iter().map(|(cell, cost)| (char::from(*cell).to_string(), json!(cost)));
    free.chain([("other".to_owned(), json!("blocked"))]).collect()
}

impl Served {
    pub fn start() -> Self {
        Self::on(Server::start(&["--store", "memory"]))
    }

    pub fn on(server: Server) -> Self {
        Self { client: server.client(), server }
    }

    pub fn upload(&self, id: &str, level: &Level) {
        self.upload_with(id, level, json!({}));
    }

    /// `body` has the other fields of the upload. Its `costs` are laid over the level's.
    pub fn upload_with(&self, id: &str, level: &Level, mut body: Value) {
        let rows: Vec<_> = level.characters.chunks(level.width as usize).map(String::from_utf8_lossy).collect();
        let topology = ["square", "hex_odd_rows", "hex_even_rows", "hex_odd_columns", "hex_even_columns"];
        let (topology, wrap) =
            (topology[level.shape.kind as usize], level.shape.wrap.map(|wrap| ["x", "y", "both"][wrap as usize]));
        for (terrain, cost) in costs(level.terrain).as_object().expect("a table") {
            if body["costs"][terrain].is_null() {
                body["costs"][terrain] = cost.clone();
            }
        }
        (body["grid"], body["topology"], body["wrap"]) = (json!(rows), json!(topology), json!(wrap));
        self.client.put(&format!("/maps/{id}"), &body).expect(201);
    }

    pub fn index_state(&self, id: &str) -> Value {
        self.client.get(&format!("/maps/{id}")).expect(200)["index"].take()
    }

    /// Uploads a map, and returns the seconds from the answer until its index is ready.
    pub fn upload_and_index(&self, id: &str, level: &Level) -> f64 {
        self.upload(id, level);
        let began = Instant::now();
        await_index(&self.client, &format!("/maps/{id}"));
        assert_eq!(self.index_state(id), "ready");
        began.elapsed().as_secs_f64()
    }

    pub fn set(&self, id: &str, cells: &[Cell], terrain: char) {
        let set: Vec<Value> = cells.iter().map(|cell| json!({"area": cell, "terrain": terrain})).collect();
        self.client.patch(&format!("/maps/{id}"), &json!({"set": set})).expect(200);
    }

    /// The server's CPU seconds while `ask` runs, and what that returns.
    pub fn cpu_seconds<T>(&self, ask: impl FnOnce() -> T) -> (f64, T) {
        let before = self.server.cpu_time();
        let reply = ask();
        // A thread's time is counted only once it sleeps, so the clock is read after a moment.
        std::thread::sleep(Duration::from_millis(1));
        ((self.server.cpu_time() - before).as_secs_f64(), reply)
    }

    /// The server's CPU seconds for one batch, and its results.
    pub fn batch(&self, id: &str, queries: &[Query], mut defaults: Value) -> (f64, Vec<Value>) {
        if defaults["format"].is_null() {
            defaults["format"] = json!("waypoints");
        }
        let queries: Vec<Value> = queries.iter().map(|(start, goal)| json!({"start": start, "goal": goal})).collect();
        let body = json!({"defaults": defaults, "queries": queries});
        let (seconds, reply) = self.cpu_seconds(|| self.client.post(&format!("/maps/{id}/paths"), &body));
        (seconds, serde_json::from_value(reply.expect(200)["results"].take()).expect("a list of results"))
    }

    pub fn time(&self, id: &str, rounds: &[Vec<Query>], defaults: &Value) -> Timed {
        Timed::best(rounds, |round| {
            let (seconds, results): (Vec<f64>, Vec<_>) =
                round.chunks(BATCH).map(|batch| self.batch(id, batch, defaults.clone())).unzip();
            (seconds.iter().sum(), result_costs(&results.concat()))
        })
    }
}

pub fn result_costs(results: &[Value]) -> Vec<Option<f64>> {
    results.iter().map(|result| result["cost"].as_f64()).collect()
}
