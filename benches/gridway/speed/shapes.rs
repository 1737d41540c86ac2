//! Single paths on hexagons and on maps that wrap, on the 512² maps.

use std::path::Path;

use gridway::engine::{GridKind, Shape, Wrap};
use serde_json::json;

use super::baseline::Baseline;
use super::changing::{repainted, time_with_edits, wall_to_dig};
use super::level::{Cell, Level, Query, UNIFORM, WEIGHTED, map_files, scenario_rounds};
use super::served::Served;
use super::table::Table;
use crate::report::Report;

const SIDE: i32 = 512;
const LEAST_GAIN: f64 = 20.0;

pub fn hexagons(report: &mut Report, folder: &Path) {
    compare(report, "Hexagons", Shape { kind: GridKind::HexOddRows, wrap: None }, Some(LEAST_GAIN), folder);
}

pub fn wrapping(report: &mut Report, folder: &Path) {
    compare(
        report,
        "Squares that wrap both ways",
        Shape { kind: GridKind::Square, wrap: Some(Wrap::Both) },
        Some(LEAST_GAIN),
        folder,
    );
}

pub fn globe(report: &mut Report, folder: &Path) {
    compare(
        report,
        "Columns of hexagons that wrap in x",
        Shape { kind: GridKind::HexOddColumns, wrap: Some(Wrap::X) },
        None,
        folder,
    );
}

fn compare(report: &mut Report, title: &str, shape: Shape, least_gain: Option<f64>, folder: &Path) {
    let mut finish = |table: Table, what: &str| {
        let gain = table.finish()[0];
        if let Some(least) = least_gain {
            report.at_least(&format!("mean gain on {what}"), gain, "×", least);
        }
    };
    let uniform = map_files(folder, true).into_iter().map(|file| (Level::read(&file, UNIFORM), scenario_rounds(&file)));
    let weighted = map_files(folder, false).into_iter().map(|file| Level::read(&file, WEIGHTED));
    let weighted = weighted.chain([Level::noise(SIDE as usize)]).map(|level| (level.clone(), level.random_rounds()));
    let grounds: [(&str, Vec<_>); 2] =
        [("uniform ground", uniform.collect()), ("weighted terrain", weighted.collect())];
    for (ground, mut levels) in grounds {
        levels.retain(|(level, _)| (level.width, level.height) == (SIDE, SIDE));
        levels.iter_mut().for_each(|(level, rounds)| reshape(level, rounds, shape));
        let mut table = Table::new(&format!("{title}, {ground}"), &["served"], &["index ready"]);
        for (level, rounds) in &levels {
            let (baseline, served) = (Baseline::new(level).time(rounds), Served::start());
            let seconds = served.upload_and_index("map", level);
            let micros = served.time("map", rounds, &json!({})).checked(&baseline);
            table.row(&level.name, baseline.micros, &[micros], &[format!("{seconds:.2} s")]);
        }
        finish(table, ground);

        let title = format!("{title}, {ground}, a cell edited before each batch");
        let mut table = Table::new(&title, &["served, with the edits"], &[]);
        for (level, rounds) in &levels {
            let [baseline, served] = time_edited(level, rounds.concat());
            table.row(&level.name, baseline, &[served], &[]);
        }
        finish(table, &format!("{ground}, with edits"));
    }
}

/// Frees a wall of uniform ground each time, and makes a cell of weighted terrain dearer or cheaper.
fn time_edited(level: &Level, mut queries: Vec<Query>) -> [f64; 2] {
    let (land, mut rng) = (level.regions().swap_remove(0), fastrand::Rng::with_seed(2));
    rng.shuffle(&mut queries);
    time_with_edits(level, &queries, |now, tick| match level.terrain == UNIFORM {
        true => wall_to_dig(now, &mut rng),
        false => repainted(now, (&land, 1), tick, &mut rng),
    })
}

/// Gives a level another shape. Most maps have a wall all round, so they are rolled half way, with their queries:
/// each seam then runs through what was the middle.
fn reshape(level: &mut Level, rounds: &mut [Vec<Query>], shape: Shape) {
    level.shape = shape;
    let (across, down) = level.periods();
    let rolled = |(x, y): Cell| ((x + across / 2) % SIDE, (y + down / 2) % SIDE);
    level.characters = level.cells().map(rolled).map(|(x, y)| level.characters[(y * SIDE + x) as usize]).collect();
    rounds.iter_mut().flatten().for_each(|(start, goal)| (*start, *goal) = (rolled(*start), rolled(*goal)));
}
