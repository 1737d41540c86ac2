//! After any sequence of writes, compactions, evictions and restarts, a map answers as a fresh upload of it does.
//!
//! `GRIDWAY_TEST_SEED` picks another sequence.

use std::collections::BTreeMap;

use fastrand::Rng;
use serde_json::{Value, json};

use super::model::Model;
use super::{Place, clone, dotted_map, in_stores};
use crate::support::{Client, Server};

in_stores!([memory, sqlite, postgres]: every_map_answers_as_a_fresh_upload);

const STEPS: usize = 160;

struct Run<'a> {
    place: &'a Place,
    server: Server,
    /// Gets nothing but uploads.
    fresh: Server,
    models: BTreeMap<String, Model>,
    rng: Rng,
}

fn every_map_answers_as_a_fresh_upload(place: &Place) {
    let seed = std::env::var("GRIDWAY_TEST_SEED").map_or(1, |seed| seed.parse().unwrap());
    let lasts = !matches!(place, Place::Memory);
    let server = place.start(if lasts { &["--cache-mb", "1"] } else { &[] });
    server.put("/maps/ballast", &dotted_map(1024)).expect(201);
    let mut run = Run { place, server, fresh: Server::start(&[]), models: BTreeMap::new(), rng: Rng::with_seed(seed) };
    for step in 1..=STEPS {
        run.write(lasts && step % 40 == 0);
        match run.rng.u8(..20) {
            0 if lasts => run.server.restart(),
            1 if lasts => run.evict(),
            _ => {}
        }
        let id = run.id();
        run.compare(&id);
    }
    if lasts {
        run.server.restart();
    }
    assert!(run.models.len() > 1);
    run.models.clone().keys().for_each(|id| run.compare(id));
}

impl Run<'_> {
    fn id(&mut self) -> String {
        self.rng.char('a'..='f').into()
    }

    /// If it must `compact`, the write is an edit that is long enough for that.
    fn write(&mut self, compact: bool) {
        let (id, source) = (self.id(), self.id());
        let (map, choice) = (format!("/maps/{id}"), self.rng.u8(..16));
        let can_clone = self.models.contains_key(&source);
        match (self.models.get_mut(&id), choice) {
            (Some(model), _) if compact || choice > 2 => {
                let mut edit = model.edit(&mut self.rng);
                if compact {
                    edit["set"] =
                        edit["set"].as_array().unwrap().iter().flat_map(|paint| vec![paint.clone(); 8500]).collect();
                }
                self.server.patch(&map, &edit).expect(200);
                if compact {
                    self.place.await_compaction();
                }
            }
            (Some(_), 1..) => {
                self.server.delete(&map).expect(204);
                self.models.remove(&id);
            }
            (None, 3..) if can_clone => {
                clone(&self.server, &format!("/maps/{source}"), &id);
                self.models.insert(id, self.models[&source].clone());
            }
            _ => {
                let model = Model::random(&mut self.rng);
                let reply = self.server.put(&map, &model.upload());
                reply.expect(if self.models.insert(id, model).is_some() { 200 } else { 201 });
            }
        }
    }

    /// The ballast alone is larger than the cache.
    fn evict(&self) {
        self.server.get("/maps/ballast").expect(200);
        assert_eq!(self.server.metric("gridway_cache_maps"), 1.0);
    }

    fn compare(&mut self, id: &str) {
        let map = format!("/maps/{id}");
        let Some(model) = self.models.get(id) else {
            self.server.get(&map).expect(404);
            return;
        };
        assert!(self.fresh.put(&map, &model.upload()).status < 300);
        let (start, goal) = (model.point(&mut self.rng), model.point(&mut self.rng));
        let questions = [
            ("path", json!({"start": start, "goal": goal, "algorithm": "astar", "closest": true})),
            ("path", json!({"start": start, "goal": goal, "profile": "tank", "algorithm": "dijkstra"})),
            ("reachable", json!({"start": start, "max_cost": 12})),
            ("nearest", json!({"point": goal, "reachable_from": start})),
        ];
        let answers = |client: &Client| {
            let asked = questions.iter().map(|(route, body)| client.post(&format!("{map}/{route}"), body));
            asked
                .chain([client.get(&map), client.get(&format!("{map}/grid"))])
                .map(|reply| essence(reply.expect(200)))
                .collect()
        };
        let (actual, expected): (Vec<Value>, Vec<Value>) = (answers(&self.server), answers(&self.fresh));
        actual.iter().zip(&expected).for_each(|(actual, expected)| assert_eq!(actual, expected, "map {id}"));

        // With or without an index, `auto` promises only the cost.
        let auto = |client: &Client| {
            client.post(&format!("{map}/path"), &json!({"start": start, "goal": goal})).expect(200)["cost"]
                .as_f64()
                .unwrap_or(-1.0)
        };
        let (actual, expected) = (auto(&self.server), auto(&self.fresh));
        assert!((actual - expected).abs() <= 1e-6 * expected.abs(), "map {id}: {actual} for {expected}");
    }
}

/// An answer without what depends on the map's history.
fn essence(mut answer: Value) -> Value {
    let fields = answer.as_object_mut().unwrap();
    fields.retain(|name, _| !["version", "map_version", "index", "stats"].contains(&name.as_str()));
    if let Some(Value::Array(links)) = fields.get_mut("links") {
        links.sort_by_key(Value::to_string);
    }
    answer
}
