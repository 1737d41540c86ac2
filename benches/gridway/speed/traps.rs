//! Requests that could cost far more than they look, each beside one that is plainly cheap.

use std::path::Path;

use fastrand::Rng;
use serde_json::{Value, json};

use super::baseline::{Baseline, assert_same};
use super::level::{Cell, Level, UNIFORM, steps_apart};
use super::served::Served;
use crate::report::Report;

const REPEATS: usize = 50;

pub fn fields(report: &mut Report) {
    for level in [4, 20].map(|walls| Level::field(512, walls)) {
        let (rounds, served) = (level.random_rounds(), Served::start());
        let baseline = Baseline::new(&level).time(&rounds);
        served.upload_and_index("map", &level);
        let [auto, jps] =
            ["auto", "jps"].map(|name| served.time("map", &rounds, &json!({"algorithm": name})).checked(&baseline));
        let what = format!("{}: {auto:.1} µs with `auto`, {jps:.1} with `jps`", level.name);
        report.at_most(&what, auto / jps, "×", 1.2);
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

/// Twenty mobs chase a player who is in a shut room.
pub fn rooms(report: &mut Report) {
    let field = Level::field(512, 20);
    let within = |steps: std::ops::RangeInclusive<i32>| {
        field.cells().filter(|cell| steps.contains(&steps_apart(*cell, (256, 256)))).collect::<Vec<_>>()
    };
    let level = field.with(&within(0..=6), b'.').with(&within(5..=5), b'@');
    let mobs = Rng::with_seed(1).choose_multiple(within(8..=25).into_iter().filter(|cell| level.cost(*cell) > 0), 20);
    let served = Served::start();
    served.upload_and_index("shut", &level);
    served.upload_and_index("linked", &level);
    let link = json!({"from": [254, 254], "to": [250, 256], "cost": 1, "one_way": true});
    served.client.patch("/maps/linked", &json!({"add_links": [link]})).expect(200);
    let mut plain: Option<f64> = None;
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
        match plain {
            Some(plain) => {
                report.at_most(&format!("{name}: {micros:.0} µs, against the plain chase"), micros / plain, "×", 10.0)
            }
            None => report.figure(name, *plain.insert(micros), "µs"),
        }
    }
}

pub fn goals(report: &mut Report, folder: &Path) {
    let level = Level::named(folder, "Aftershock", UNIFORM);
    let (land, mut rng, served) = (level.regions().swap_remove(0), Rng::with_seed(1), Served::start());
    let [units, goals] = [50, 2000].map(|count| rng.choose_multiple(land.iter().copied(), count));
    served.upload_and_index("map", &level);
    let body = json!({"defaults": {"goals": goals, "format": "waypoints"}, "queries": starts(&units)});
    let (micros, reply) = repeat(&served, "map", &body);
    let baseline = Baseline::new(&level);
    for (unit, result) in units.iter().zip(reply["results"].as_array().expect("a list of results")) {
        let cost = result["cost"].as_f64().expect("a cost");
        let near = goals.iter().filter(|goal| f64::from(steps_apart(*unit, **goal)) <= cost);
        let least = near.filter_map(|goal| baseline.path((*unit, *goal))).reduce(f64::min);
        assert_same(&[Some(cost)], &[least]);
    }
    // The goals are read all the same if each unit has one of its own, and stands on it.
    let idle = json!({"defaults": body["defaults"], "queries": vec![json!({"start": goals[0], "goal": goals[0]}); units.len()]});
    let (reading, _) = repeat(&served, "map", &idle);
    let what = format!("50 units seek the nearest of 2,000 goals: {micros:.0} µs, against {reading:.0} to read them");
    report.at_most(&what, micros / reading, "×", 4.0);
}
