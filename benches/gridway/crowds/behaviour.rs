//! How soon the units of a crowd arrive, and whether they all do. Nothing here is timed.

use std::path::Path;

use fastrand::Rng;
use gridway::engine::MoveStatus;

use super::scenes::{Grid, Scene};
use crate::measure::geometric_mean;
use crate::report::Report;
use crate::support::movingai::CROWD_SETS;

/// The most that the geometric mean of the sets' delays may be, with one-tick steps.
const ONE_TICK_DELAY: f64 = 1.45;
/// The geometric mean that a reference planner has when units have speeds. gridway may exceed it by 5%.
const TRIAL_DELAY: f64 = 1.745;

/// Plays until all units have arrived. Returns the sum of the times at which they last did, over the sum of the times
/// that they would take alone. Returns `None` if they have not all arrived after `most_ticks`.
fn play(scene: &mut Scene, most_ticks: u32) -> Option<f64> {
    let (mut alone, mut arrivals) = (0.0, vec![0.0; scene.units.len()]);
    for unit in scene.units.clone() {
        let path = scene.path(unit.kind, unit.at, unit.goals.expect("a goal"));
        alone +=
            unit.speed.map_or(path.steps.expect("a path") as f64, |speed| path.cost.expect("a path") / speed.per_tick);
    }
    for tick in 0..most_ticks {
        let moves = scene.tick();
        for (arrival, moved) in arrivals.iter_mut().zip(&moves).filter(|(_, moved)| moved.path[0] != moved.path[1]) {
            *arrival = f64::from(tick) + moved.times.as_ref().map_or(1.0, |times| times[0][1]);
        }
        if moves.iter().all(|moved| moved.status == MoveStatus::Arrived) {
            return Some(arrivals.iter().sum::<f64>() / alone);
        }
    }
    None
}

fn delay_of(mut scene: Scene) -> f64 {
    play(&mut scene, 20_000).unwrap_or_else(|| panic!("some units never arrive:\n{}", scene.picture()))
}

pub fn delay(report: &mut Report, folder: &Path) {
    let (mut one_tick, mut with_speeds) = (Vec::new(), Vec::new());
    for (name, peers) in CROWD_SETS {
        let scene = || Scene::of_set(&folder.join(".."), name);
        let delays = [scene(), scene().with_speeds(&mut Rng::with_seed(1))].map(delay_of);
        report.figure(&format!("{name}, one-tick steps, where the peer has {peers:.2}"), delays[0], "×");
        report.figure(&format!("{name}, 3 to 9 ticks a cell"), delays[1], "×");
        one_tick.push(delays[0]);
        with_speeds.push(delays[1]);
    }
    report.at_most("the geometric mean, one-tick steps", geometric_mean(&one_tick), "×", ONE_TICK_DELAY);
    report.at_most("the geometric mean, 3 to 9 ticks a cell", geometric_mean(&with_speeds), "×", 1.05 * TRIAL_DELAY);

    let mut lone = Scene::of_set(&folder.join(".."), "brc202d").with_speeds(&mut Rng::with_seed(1));
    lone.units.truncate(1);
    report.at_most("a lone unit's delay, less 1, in millionths", (delay_of(lone) - 1.0).abs() * 1e6, "", 1.0);
}

pub fn queues(report: &mut Report) {
    let targets =
        [(1, Grid::EightWays, 6.0), (1, Grid::FourWays, 4.3), (2, Grid::EightWays, 3.0), (2, Grid::FourWays, 3.0)];
    for (doors, grid, most) in targets {
        let mean = |has_speeds: bool| {
            let delay = |seed: u64| {
                let rng = &mut Rng::with_seed(seed);
                let scene = Scene::of_doors(doors, grid, rng);
                delay_of(if has_speeds { scene.with_speeds(rng) } else { scene })
            };
            (0..10).map(delay).sum::<f64>() / 10.0
        };
        report.figure(&format!("40 units each way, {doors} door(s), {grid:?}, one-tick steps"), mean(false), "×");
        report.at_most("the same at 3 to 9 ticks a cell", mean(true), "×", most);
    }
}

/// Prints the end of the first run of each row that fails.
pub fn jams(report: &mut Report) {
    let rows =
        [(Grid::EightWays, 0), (Grid::FourWays, 0), (Grid::Hexagons, 0), (Grid::EightWays, 3), (Grid::FourWays, 3)];
    for (grid, large) in rows {
        let mut failures = 0;
        for seed in 0..200 {
            let rng = &mut Rng::with_seed(seed);
            let mut scene = Scene::of_clutter(grid, large, rng).with_speeds(rng);
            let is_still = |scene: &mut Scene| scene.tick().iter().all(|moved| moved.path[0] == moved.path[1]);
            if play(&mut scene, 6000).is_none() || !(0..50).all(|_| is_still(&mut scene)) {
                failures += 1;
                if failures == 1 {
                    println!("seed {seed}:\n{}", scene.picture());
                }
            }
        }
        let what = format!("runs of 200 with a jam or a restless unit, {grid:?}, {large} large units");
        report.at_most(&what, failures.into(), "", 0.0);
    }
}
