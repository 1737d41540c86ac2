//! Requests that could cost far more than they look, each beside one that is plainly cheap.

use std::path::Path;

use fastrand::Rng;
use serde_json::{Value, json};

use crate::baseline::{Baseline, assert_same};
use crate::level::{Cell, Level, UNIFORM};
use crate::served::Served;

const REPEATS: usize = 50;

pub fn fields(_: &Path) {
    println!("\n## Open fields\n\n| map | `auto` µs | `jps` µs | `auto` against `jps` |\n|---|--:|--:|--:|");
    for level in [4, 20].map(|walls| Level::field(512, walls)) {
        let (rounds, served) = (level.random_rounds(), Served::start());
        let baseline = Baseline::new(&level).time(&rounds);
        served.upload_and_index("map", &level);
        let [auto, jps] =
            ["auto", "jps"].map(|name| served.time("map", &rounds, &json!({"algorithm": name})).checked(&baseline));
        println!("| {} | {auto:.1} | {jps:.1} | {:.2}× |", level.name, auto / jps);
    }
}

/// Sends a batch many times. Returns the server's mean CPU microseconds, and the last reply.
fn repeat(served: &Served, id: &str, body: &Value) -> (f64, Value) {
    let send = || served.client.post(&format!("/maps/{id}/paths"), body).expect(200);
    let (reply, before) = (send(), served.server.cpu_time());
    (0..REPEATS).for_each(|_| drop(send()));
    ((served.server.cpu_time() - before).as_secs_f64() * 1e6 / REPEATS as f64, reply)
}

fn starts(cells: &[Cell]) -> Vec<Value> {
    cells.iter().map(|start| json!({"start": start})).collect()
}

pub fn rooms(_: &Path) {
    let apart = |(x, y): Cell| (x - 256).abs().max((y - 256).abs());
    let field = Level::field(512, 20);
    let within = |steps: std::ops::RangeInclusive<i32>| {
        field.cells().filter(|cell| steps.contains(&apart(*cell))).collect::<Vec<_>>()
    };
    let level = field.with(&within(0..=6), b'.').with(&within(5..=5), b'@');
    let mobs = Rng::with_seed(1).choose_multiple(within(8..=25).into_iter().filter(|cell| level.cost(*cell) > 0), 20);
    let served = Served::start();
    served.upload_and_index("shut", &level);
    served.upload_and_index("linked", &level);
    let link = json!({"from": [254, 254], "to": [250, 256], "cost": 1, "one_way": true});
    served.client.patch("/maps/linked", &json!({"add_links": [link]})).expect(200);
    println!("\n## 20 mobs and a player in a shut room\n\n| | µs | against the plain chase |\n|---|--:|--:|");
    let mut plain = None;
    for (name, id, range, in_sight) in [
        ("the plain chase", "shut", 1, false),
        ("a one-way link leads out", "linked", 1, false),
        ("archers", "shut", 6, true),
    ] {
        let defaults =
            json!({"goal": [256, 256], "range": range, "in_sight": in_sight, "closest": true, "max_steps": 3});
        let (micros, reply) = repeat(&served, id, &json!({"defaults": defaults, "queries": starts(&mobs)}));
        let results = reply["results"].as_array().expect("a list of results");
        assert!(results.iter().all(|result| result["status"] == "closest" && result["reason"] == "unreachable"));
        println!("| {name} | {micros:.0} | {:.1}× |", micros / *plain.get_or_insert(micros));
    }
}

pub fn goals(folder: &Path) {
    let level = Level::read(&folder.join("Aftershock.map"), UNIFORM);
    let (land, mut rng, served) = (level.regions().swap_remove(0), Rng::with_seed(1), Served::start());
    let [units, goals] = [50, 2000].map(|count| rng.choose_multiple(land.iter().copied(), count));
    served.upload_and_index("map", &level);
    let body = json!({"defaults": {"goals": goals, "format": "waypoints"}, "queries": starts(&units)});
    let (micros, reply) = repeat(&served, "map", &body);
    let baseline = Baseline::new(&level);
    for (unit, result) in units.iter().zip(reply["results"].as_array().expect("a list of results")) {
        let cost = result["cost"].as_f64().expect("a cost");
        let near = goals.iter().filter(|(x, y)| f64::from((x - unit.0).abs().max((y - unit.1).abs())) <= cost);
        let least = near.filter_map(|goal| baseline.path((*unit, *goal))).reduce(f64::min);
        assert_same(&[Some(cost)], &[least]);
    }
    // The goals are read all the same if each unit has one of its own, and stands on it.
    let idle = json!({"defaults": body["defaults"], "queries": vec![json!({"start": goals[0], "goal": goals[0]}); units.len()]});
    let (reading, _) = repeat(&served, "map", &idle);
    println!("\n## 50 units seek the nearest of 2,000 goals\n");
    println!("The batch takes {micros:.0} µs, {:.1} times the {reading:.0} µs of reading it.", micros / reading);
}
