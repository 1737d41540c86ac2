//! What a game asks each tick: mobs that chase players, and a flow field.

use std::hint::black_box;
use std::path::Path;
use std::time::Instant;

use fastrand::Rng;
use gridway::engine::{Budget, FlowQuery, GoalRange, Goals};
use serde_json::json;

use super::baseline::Baseline;
use super::engine::{Engine, point};
use super::level::{Cell, Level, Query, UNIFORM, map_files, steps_apart};
use super::served::Served;
use super::table::Table;
use crate::measure::timed;

const PLAYERS: usize = 10;
const MOBS_EACH: usize = 20;
const MOB_RADIUS: i32 = 25;
const TICKS: usize = 40;

fn is_near(a: Cell, b: Cell, radius: i32) -> bool {
    steps_apart(a, b) <= radius
}

/// Returns a query for each of a player's mobs, which stand on different cells of `land`.
fn chase(player: Cell, land: &[Cell], rng: &mut Rng) -> Vec<Query> {
    let near = land.iter().filter(|cell| is_near(**cell, player, MOB_RADIUS) && **cell != player);
    rng.choose_multiple(near, MOBS_EACH).into_iter().map(|mob| (*mob, player)).collect()
}

/// The mean CPU microseconds of a tick. At least `stuck` mobs of each tick must have no path.
fn serve(served: &Served, id: &str, ticks: &[Vec<Query>], stuck: usize) -> f64 {
    let tick = |queries: &Vec<Query>| {
        let mobs: Vec<Cell> = queries.iter().map(|(mob, _)| *mob).collect();
        let (seconds, results) =
            served.batch(id, queries, json!({"range": 1, "closest": true, "max_steps": 3, "obstacles": mobs}));
        assert!(results.iter().all(|result| result["status"] == "found" || result["status"] == "closest"));
        assert!(results.iter().filter(|result| result["status"] == "closest").count() >= stuck);
        seconds * 1e6
    };
    ticks.iter().map(tick).sum::<f64>() / ticks.len() as f64
}

pub fn tick(folder: &Path) {
    let level = Level::named(folder, "Aftershock", UNIFORM);
    let (land, mut rng) = (level.regions().swap_remove(0), Rng::with_seed(1));
    let ring = |(x, y): Cell, radius: i32| {
        let square = (-radius..=radius).flat_map(move |dy| (-radius..=radius).map(move |dx| (x + dx, y + dy)));
        square.filter(move |cell| !is_near(*cell, (x, y), radius - 1))
    };
    // The first player stands in the open, where eight mobs or a moat can close around it.
    let in_the_open = |cell: &Cell| (1..=6).all(|radius| ring(*cell, radius).all(|near| level.cost(near) > 0));
    let first = *land[land.len() / 2..].iter().find(|cell| in_the_open(cell)).expect("open ground");
    let mainland: Vec<Cell> = land.iter().copied().filter(|cell| !is_near(*cell, first, 5)).collect();
    let mut new_tick = || {
        let players: Vec<Cell> = (1..PLAYERS).map(|_| mainland[rng.usize(..mainland.len())]).collect();
        [first].into_iter().chain(players).flat_map(|player| chase(player, &mainland, &mut rng)).collect()
    };
    let ticks: Vec<Vec<Query>> = (0..TICKS).map(|_| new_tick()).collect();
    let mut surrounded = ticks.clone();
    surrounded.iter_mut().for_each(|tick| tick.iter_mut().zip(ring(first, 1)).for_each(|(query, cell)| query.0 = cell));

    let (plain, began) = (Baseline::new(&level), Instant::now());
    ticks.concat().into_iter().for_each(|query| assert!(plain.path(query).is_some()));
    let baseline = began.elapsed().as_secs_f64() * 1e6 / TICKS as f64;
    let served = Served::start();
    served.upload_and_index("map", &level);
    served.upload_and_index("island", &level.with(&ring(first, 5).collect::<Vec<_>>(), b'@'));
    let times = [
        serve(&served, "map", &ticks, 0),
        serve(&served, "map", &surrounded, MOBS_EACH - 8),
        serve(&served, "island", &ticks, MOBS_EACH),
    ];
    let timed = ["served", "a player surrounded", "a player on an island"];
    Table::new("One tick: 200 mobs chase 10 players", &timed, &[]).row(&level.name, baseline, &times, &[]);
}

fn best_micros(mut run: impl FnMut()) -> f64 {
    (0..5).map(|_| timed(&mut run).1 * 1e3).fold(f64::INFINITY, f64::min)
}

pub fn flow(folder: &Path) {
    let mut table = Table::new("A flow field of a whole 512² map, beside `dijkstra_all`", &["engine", "served"], &[]);
    let levels = map_files(folder, true).into_iter().map(|file| Level::read(&file, UNIFORM));
    for level in levels.filter(|level| (level.width, level.height) == (512, 512)) {
        let (land, mut engine, served) = (level.regions().swap_remove(0), Engine::new(&level), Served::start());
        let goal = land[land.len() / 2];
        let plain = Baseline::new(&level);
        let baseline = best_micros(|| assert_eq!(plain.flood(goal), land.len()));
        let goals = Goals::One(point(goal).into());
        let query = FlowQuery {
            goals,
            range: GoalRange::default(),
            area: None,
            max_cost: None,
            with_costs: false,
            with_goal_index: false,
        };
        let pathfinder = engine.pathfinder();
        let mut field =
            || black_box(query.answer(&pathfinder, &mut engine.scratch, &mut Budget::unlimited()).expect("a field"));
        assert_eq!(field().directions.concat().bytes().filter(|mark| *mark != b'.').count(), land.len());
        let in_process = best_micros(|| drop(field()));
        served.upload_and_index("map", &level);
        let over_http =
            best_micros(|| assert_eq!(served.client.post("/maps/map/flow-field", &json!({"goal": goal})).status, 200));
        table.row(&level.name, baseline, &[in_process, over_http], &[]);
    }
    table.finish();
}
