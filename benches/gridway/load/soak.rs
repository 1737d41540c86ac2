//! Mixed queries, edits, clones and uploads for a long time, with a sample of the answers checked.

use std::thread;
use std::time::{Duration, Instant};

use fastrand::Rng;
use serde_json::{Value, json};

use super::level::{Level, Point, TERRAINS};
use crate::measure::{mean, megabytes};
use crate::report::Report;
use crate::support::{Client, Reply, Server};

const GAMES: usize = 4;
const MAPS_A_GAME: usize = 6;
const SIDES: [i32; 3] = [64, 192, 384];
const MEMORY_SAMPLES: u32 = 100;

pub fn run(report: &mut Report, length: Duration) {
    // With so small a cache, maps are evicted and reloaded all along.
    let server = Server::start(&["--store", "maps.db", "--cache-mb", "4"]);
    let end = Instant::now() + length;
    let (games, memory) = thread::scope(|scope| {
        let server = &server;
        let games: Vec<_> =
            (0..GAMES).map(|number| scope.spawn(move || Game::new(server, number).play_until(end))).collect();
        let sample = |_| {
            thread::sleep(length / MEMORY_SAMPLES);
            megabytes(server.rss())
        };
        let memory: Vec<f64> = (0..MEMORY_SAMPLES).map(sample).collect();
        (games.into_iter().map(|game| game.join().expect("a game to finish")).collect::<Vec<_>>(), memory)
    });
    let total = |count: fn(&Counts) -> u64| games.iter().map(count).sum::<u64>() as f64;
    report.figure(&format!("requests in {} s", length.as_secs()), total(|counts| counts.requests), "");
    report.figure("maps evicted", server.metric("gridway_cache_evictions_total"), "");
    report.figure("indexes built", server.metric("gridway_index_builds_total"), "");
    report.at_most("requests that failed", total(|counts| counts.failed), "", 0.0);
    report.at_least("answers checked", total(|counts| counts.checked), "", 1.0);
    report.at_most("wrong answers", total(|counts| counts.wrong), "", 0.0);
    let fifths: Vec<f64> = memory.chunks(memory.len() / 5).map(mean).collect();
    println!("  mean memory in each fifth of the time: {fifths:.0?} MB");
    report.at_most("memory in the last fifth ÷ in the second", fifths[4] / fifths[1], "×", 1.1);
}

#[derive(Default)]
struct Counts {
    requests: u64,
    failed: u64,
    checked: u64,
    wrong: u64,
}

/// One game server. Nobody else writes its maps, so it knows what each holds.
struct Game {
    client: Client,
    name: String,
    levels: Vec<Level>,
    rng: Rng,
    counts: Counts,
}

impl Game {
    fn new(server: &Server, number: usize) -> Self {
        let mut rng = Rng::with_seed(number as u64);
        let levels = vec![Level::new(SIDES[0], &mut rng); MAPS_A_GAME];
        Self { client: server.client(), name: format!("game{number}"), levels, rng, counts: Counts::default() }
    }

    fn play_until(mut self, end: Instant) -> Counts {
        (0..MAPS_A_GAME).for_each(|map| self.upload(map));
        while Instant::now() < end {
            let map = self.rng.usize(..MAPS_A_GAME);
            match self.rng.u32(..100) {
                0 => self.upload(map),
                1..3 => self.clone_to(map),
                3..13 => self.edit(map),
                13..18 => self.question(map),
                18..40 => self.batch(map),
                _ => self.path(map),
            }
        }
        self.counts
    }

    fn id(&self, map: usize) -> String {
        format!("{}-{map}", self.name)
    }

    fn send(&mut self, method: &str, map: usize, route: &str, body: &Value) -> Reply {
        let body = if body.is_null() { String::new() } else { body.to_string() };
        let reply = self.client.send(method, &format!("/maps/{}{route}", self.id(map)), body);
        self.counts.requests += 1;
        if reply.status >= 300 {
            self.counts.failed += 1;
            eprintln!("{method} {route}: {reply:?}");
        }
        reply
    }

    fn upload(&mut self, map: usize) {
        self.levels[map] = Level::new(SIDES[map % SIDES.len()], &mut self.rng);
        self.send("PUT", map, "", &self.levels[map].upload_body());
    }

    /// The source is of the same size, so that the maps' total stays what it is.
    fn clone_to(&mut self, map: usize) {
        let source = (map + SIDES.len()) % MAPS_A_GAME;
        self.send("DELETE", map, "", &Value::Null);
        self.send("POST", source, "/clones", &json!({"id": self.id(map)}));
        self.levels[map] = self.levels[source].clone();
    }

    fn edit(&mut self, map: usize) {
        let (level, rng) = (&mut self.levels[map], &mut self.rng);
        let (cell, terrain): (Point, _) = ([(); 2].map(|()| rng.i32(0..level.side)), TERRAINS[rng.usize(..2)]);
        level.set(cell, terrain);
        self.send("PATCH", map, "", &json!({"set": [{"area": cell, "terrain": terrain}]}));
    }

    fn query(&mut self, map: usize) -> Value {
        let reach = if self.rng.bool() { 25 } else { self.levels[map].side };
        self.levels[map].query(reach, &mut self.rng)
    }

    fn path(&mut self, map: usize) {
        let mut query = self.query(map);
        query["algorithm"] = json!(["auto", "auto", "jps", "astar", "dijkstra"][self.rng.usize(..5)]);
        let reply = self.send("POST", map, "/path", &query);
        if self.rng.u8(..4) == 0 {
            self.check(map, &query, &reply.json()["cost"]);
        }
    }

    fn batch(&mut self, map: usize) {
        let count = if self.rng.u8(..50) == 0 { 3000 } else { 100 };
        let queries: Vec<Value> = (0..count).map(|_| self.query(map)).collect();
        let reply = self.send("POST", map, "/paths", &json!({"defaults": {"max_steps": 3}, "queries": queries}));
        let sample = self.rng.usize(..count);
        self.check(map, &queries[sample], &reply.json()["results"][sample]["cost"]);
    }

    fn question(&mut self, map: usize) {
        let query = self.query(map);
        let area = json!([query["start"][0], query["start"][1], 1, 1]);
        let reply =
            self.send("POST", map, "/flow-field", &json!({"goal": query["goal"], "area": area, "with_costs": true}));
        self.check(map, &query, &reply.json()["costs"][0][0]);
        let size = self.rng.u32(1..=3);
        self.send("POST", map, "/reachable", &json!({"start": query["start"], "max_cost": 60, "size": size}));
    }

    fn check(&mut self, map: usize, query: &Value, cost: &Value) {
        let point = |field: &str| serde_json::from_value(query[field].clone()).expect("a point");
        let truth = self.levels[map].true_cost(point("start"), point("goal"));
        let agrees = match (cost.as_f64(), truth) {
            (Some(cost), Some(truth)) => (cost - truth).abs() <= truth * 1e-6,
            (cost, truth) => cost == truth,
        };
        self.counts.checked += 1;
        if !agrees {
            self.counts.wrong += 1;
            eprintln!("{query} on {} costs {truth:?}, not {cost}", self.id(map));
        }
    }
}
