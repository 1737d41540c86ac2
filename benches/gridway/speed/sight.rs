//! Fog of war: `/visible` beside `/line-of-sight` for the same cells.

use std::path::Path;

use fastrand::Rng;
use serde_json::{Value, json};

use super::level::{Cell, Level, ROUNDS, UNIFORM};
use super::served::Served;
use crate::report::Report;

const UNITS: usize = 100;
const RADIUS: i32 = 12;
/// The units whose lines fit into one tick.
const UNITS_A_TICK: usize = 16;

pub fn visible(report: &mut Report, folder: &Path) {
    let read = |name: &str| Level::named(folder, name, UNIFORM);
    for level in [read("Aftershock"), read("den520d"), read("random512-10-0"), Level::field(512, 0)] {
        let served = Served::start();
        served.upload_and_index("map", &level);
        let (land, mut rng) = (level.regions().swap_remove(0), Rng::with_seed(1));
        let rounds = (0..3 * ROUNDS).map(|_| round(&served, &level, &rng.choose_multiple(land.iter().copied(), UNITS)));
        let [lines, views] = rounds.fold([f64::INFINITY; 2], |best, next| [0, 1].map(|way| best[way].min(next[way])));
        let (name, lines, views) = (&level.name, lines * 1e6, views * 1e6);
        let what = format!("{name}: {views:.0} µs for `visible`, {lines:.0} for `line-of-sight`");
        report.at_most(&what, 100.0 * views / lines, "%", 20.0);
    }
}

/// Returns the server's CPU seconds for the lines, in as few ticks as hold them, and for the views. Both must agree
/// on every cell but the walls, of which a view shows more.
fn round(served: &Served, level: &Level, units: &[Cell]) -> [f64; 2] {
    let request = json!({"from": units, "radius": RADIUS});
    let (for_views, reply) = served.cpu_seconds(|| served.client.post("/maps/map/visible", &request));
    let views: Vec<Value> = serde_json::from_value(reply.expect(200)["views"].take()).expect("a list of views");
    let mut for_lines = 0.0;
    for (units, views) in units.chunks(UNITS_A_TICK).zip(views.chunks(UNITS_A_TICK)) {
        let lines = |(from, view): (&Cell, &Value)| json!({"line_of_sight": {"from": from, "to": cells(view)}});
        let tick = json!({"requests": units.iter().zip(views).map(lines).collect::<Vec<_>>()});
        let (seconds, reply) = served.cpu_seconds(|| served.client.post("/maps/map/tick", &tick));
        for_lines += seconds;
        for (view, answer) in views.iter().zip(reply.expect(200)["answers"].as_array().expect("a list of answers")) {
            let rows: Vec<String> = serde_json::from_value(view["rows"].clone()).expect("rows of text");
            let clear = answer["line_of_sight"]["clear"].as_array().expect("a list of lines");
            for ((cell, mark), clear) in cells(view).into_iter().zip(rows.concat().chars()).zip(clear) {
                assert!(*clear == (mark == '1') || (mark == '1' && level.cost(cell) == 0), "{cell:?}");
            }
        }
    }
    [for_lines, for_views]
}

fn cells(view: &Value) -> Vec<Cell> {
    let [x, y, width, height]: [i32; 4] = serde_json::from_value(view["area"].clone()).expect("an area");
    (y..y + height).flat_map(|y| (x..x + width).map(move |x| (x, y))).collect()
}
