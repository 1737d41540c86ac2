//! Paths on ground that an edit changes before each batch, or that a request lays penalties on.

use std::path::Path;
use std::time::Duration;

use fastrand::Rng;
use serde_json::{Value, json};

use super::baseline::{Baseline, assert_same};
use super::level::{Cell, Level, Query, UNIFORM, WEIGHTED, map_files, scenario_rounds};
use super::served::{BATCH, Served, result_costs};
use super::table::Table;
use crate::report::Report;

/// The edits of one run. None is undone.
const TICKS: usize = 12;

/// Before each batch, gives some cells the terrain that `edit` says. Returns the microseconds a query of the baseline,
/// and of all that the server does meanwhile, edits and background included.
pub fn time_with_edits(
    level: &Level,
    queries: &[Query],
    mut edit: impl FnMut(&Level, usize) -> (Vec<Cell>, u8),
) -> [f64; 2] {
    let (mut now, mut ticks) = (level.clone(), Vec::new());
    for (tick, batch) in queries.chunks_exact(BATCH).cycle().take(TICKS).enumerate() {
        let (cells, terrain) = edit(&now, tick);
        now = now.with(&cells, terrain);
        ticks.push((cells, terrain, batch, Baseline::new(&now).time(&[batch.to_vec()])));
    }
    let served = Served::start();
    served.upload_and_index("map", level);
    let before = served.server.cpu_time();
    for (cells, terrain, batch, baseline) in &ticks {
        served.set("map", cells, char::from(*terrain));
        assert_same(&result_costs(&served.batch("map", batch, json!({})).1), &baseline.costs[0]);
    }
    // Long enough for any build that does not wait for edits to pause.
    std::thread::sleep(Duration::from_millis(300));
    let micros = (served.server.cpu_time() - before).as_secs_f64() * 1e6 / (TICKS * BATCH) as f64;
    [ticks.iter().map(|tick| tick.3.micros).sum::<f64>() / TICKS as f64, micros]
}

/// Picks `count` cells of `land` to make dearer, or on every second tick cheaper.
pub fn repainted(now: &Level, (land, count): (&[Cell], usize), tick: usize, rng: &mut Rng) -> (Vec<Cell>, u8) {
    let (terrain, cost) = [(b'W', 8), (b'.', 1)][tick % 2];
    (rng.choose_multiple(land.iter().copied().filter(|cell| now.cost(*cell) != cost), count), terrain)
}

/// Picks a wall cell beside free ground, to be freed.
pub fn wall_to_dig(now: &Level, rng: &mut Rng) -> (Vec<Cell>, u8) {
    let by_ground =
        |&(x, y): &Cell| [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)].iter().any(|near| now.cost(*near) > 0);
    (rng.choose_multiple(now.cells().filter(|cell| now.cost(*cell) == 0).filter(by_ground), 1), b'.')
}

pub fn edited(report: &mut Report, folder: &Path) {
    for (count, least_gain) in [(1, 35.0), (20, 15.0)] {
        let title = format!("Weighted terrain, {count} of its cells made dearer or cheaper before each batch");
        let mut table = Table::new(&title, &["served, with the edits"], &[]);
        for level in map_files(folder, false).iter().map(|file| Level::read(file, WEIGHTED)) {
            let (land, mut rng) = (level.regions().swap_remove(0), Rng::with_seed(2));
            let [baseline, served] = time_with_edits(&level, &level.random_rounds().concat(), |now, tick| {
                repainted(now, (&land, count), tick, &mut rng)
            });
            table.row(&level.name, baseline, &[served], &[]);
        }
        report.at_least(&format!("mean gain with {count} of the cells edited"), table.finish()[0], "×", least_gain);
    }
}

pub fn dug(report: &mut Report, folder: &Path) {
    let mut table = Table::new("Uniform ground, a wall cell freed before each batch", &["served, with the edits"], &[]);
    for file in map_files(folder, true) {
        let (level, mut queries, mut rng) =
            (Level::read(&file, UNIFORM), scenario_rounds(&file).concat(), Rng::with_seed(2));
        rng.shuffle(&mut queries);
        let [baseline, served] = time_with_edits(&level, &queries, |now, _| wall_to_dig(now, &mut rng));
        table.row(&level.name, baseline, &[served], &[]);
    }
    report.at_least("mean gain, served", table.finish()[0], "×", 120.0);
}

pub fn penalties(report: &mut Report, folder: &Path) {
    // A penalty of 5 on ground that costs 1 is the same as this terrain.
    const PENALISED: &[(u8, u8)] = &[(b'.', 1), (b'G', 1), (b'S', 1), (b'6', 6)];
    let level = Level::named(folder, "Aftershock", PENALISED);
    let (land, mut rng) = (level.regions().swap_remove(0), Rng::with_seed(2));
    let mut cells = |count: usize| {
        let mut cells = rng.choose_multiple(land.iter().copied(), count);
        rng.shuffle(&mut cells);
        cells
    };
    let served = Served::start();
    served.upload_and_index("map", &level);
    let mut table = Table::new("100 queries on Aftershock, with penalties", &["served"], &[]);
    let mut gains = Vec::new();
    for (case, name) in ["on their common goal", "under their starts", "on 300 scattered cells"].into_iter().enumerate()
    {
        let (mut baseline, mut seconds) = (0.0, 0.0);
        for tick in 0..=TICKS {
            let (starts, goals) = (cells(BATCH), if case == 0 { cells(1).repeat(BATCH) } else { cells(BATCH) });
            let penalised = [goals[..1].to_vec(), starts.clone(), cells(300)][case].clone();
            let queries: Vec<Query> = starts.into_iter().zip(goals).collect();
            let expected = Baseline::new(&level.with(&penalised, b'6')).time(std::slice::from_ref(&queries));
            let penalties: Vec<Value> = penalised.iter().map(|cell| json!({"area": cell, "cost": 5})).collect();
            let (cpu, results) = served.batch("map", &queries, json!({"penalties": penalties}));
            assert_same(&result_costs(&results), &expected.costs[0]);
            // The first batch with penalties has the tables built that later ones use.
            if tick > 0 {
                (baseline, seconds) = (baseline + expected.micros, seconds + cpu);
            }
        }
        let (baseline, micros) = (baseline / TICKS as f64, seconds * 1e6 / (TICKS * BATCH) as f64);
        table.row(name, baseline, &[micros], &[]);
        gains.push((name, baseline / micros));
    }
    println!();
    for (name, gain) in gains {
        report.at_least(&format!("gain with penalties {name}"), gain, "×", 60.0);
    }
}
