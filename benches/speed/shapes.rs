//! Single paths on hexagons and on maps that wrap, on the 512² maps.

use std::path::Path;

use gridway::engine::{GridKind, Shape, Wrap};
use serde_json::json;

use crate::baseline::Baseline;
use crate::changing::{repainted, time_with_edits, wall_to_dig};
use crate::level::{Cell, Level, Query, UNIFORM, WEIGHTED, map_files, scenario_rounds};
use crate::served::Served;
use crate::table::Table;

const SIDE: i32 = 512;

pub fn hexagons(folder: &Path) {
    compare("Hexagons", Shape { kind: GridKind::HexOddRows, wrap: None }, folder);
}

pub fn wrapping(folder: &Path) {
    compare("Squares that wrap both ways", Shape { kind: GridKind::Square, wrap: Some(Wrap::Both) }, folder);
}

pub fn globe(folder: &Path) {
    compare("Columns of hexagons that wrap in x", Shape { kind: GridKind::HexOddColumns, wrap: Some(Wrap::X) }, folder);
}

fn compare(title: &str, shape: Shape, folder: &Path) {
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
        table.finish();

        let title = format!("{title}, {ground}, a cell edited before each batch");
        let mut table = Table::new(&title, &["served, with the edits"], &[]);
        for (level, rounds) in &levels {
            let [baseline, served] = time_edited(level, rounds.concat());
            table.row(&level.name, baseline, &[served], &[]);
        }
        table.finish();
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
