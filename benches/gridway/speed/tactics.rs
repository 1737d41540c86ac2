//! How natural the paths of `auto` are, and what a turn cost and fleeing take.

use std::hint::black_box;
use std::path::Path;

use fastrand::Rng;
use gridway::engine::{Budget, Format, Goals, PathQuery};
use serde_json::{Value, json};

use super::baseline::{Baseline, Timed};
use super::engine::{Engine, point};
use super::level::{Cell, Level, Query, UNIFORM, WEIGHTED, map_files, scenario_rounds};
use super::served::Served;
use super::table::Table;
use crate::measure::{await_index, geometric_mean, mean};
use crate::report::Report;

/// The baseline is slow to count turns, so it does that for one in so many queries of a round.
const SAMPLE: usize = 5;
/// So small a turn cost decides only between paths that are otherwise equal.
const TIE_BREAKER: f64 = 1e-7;
const REPEATS: usize = 20;

pub fn natural(report: &mut Report, folder: &Path) {
    println!("\n## Natural paths\n\n| map | turns | fewest | ratio | tidying µs | share of served |");
    println!("|---|--:|--:|--:|--:|--:|");
    let (mut ratios, mut shares) = (Vec::new(), Vec::new());
    for file in map_files(folder, true) {
        let (level, rounds) = (Level::read(&file, UNIFORM), scenario_rounds(&file));
        let (baseline, served) = (Baseline::new(&level), Served::start());
        served.upload_and_index("map", &level);
        let served_micros = served.time("map", &rounds, &json!({})).micros;
        let sample: Vec<Query> = rounds[0].iter().copied().step_by(SAMPLE).collect();
        let corners = |result: &Value| result["path"].as_array().expect("waypoints").len().saturating_sub(2);
        let turns: usize = served.batch("map", &sample, json!({})).1.iter().map(corners).sum();
        let least = |query: &Query| baseline.turning_path(*query, TIE_BREAKER).expect("a path").1;
        let fewest: usize = sample.iter().map(least).sum();
        let tidying = tidying_micros(&level, &rounds);
        let (ratio, share) = (turns as f64 / fewest as f64, tidying / served_micros);
        let [turns, fewest] = [turns, fewest].map(|sum| sum as f64 / sample.len() as f64);
        println!("| {} | {turns:.1} | {fewest:.1} | {ratio:.2} | {tidying:.2} | {:.0}% |", level.name, 100.0 * share);
        ratios.push(ratio);
        shares.push(share);
    }
    println!();
    report.at_most("turns against the fewest, as a geometric mean", geometric_mean(&ratios), "×", 1.5);
    report.at_most("mean share of served time that tidying takes", 100.0 * mean(&shares), "%", 20.0);
}

/// What tidying adds to a query in the engine. The quickest of several runs counts, with tidying and without.
fn tidying_micros(level: &Level, rounds: &[Vec<Query>]) -> f64 {
    let mut engine = Engine::new(level);
    engine.build_index();
    let (pathfinder, all, mut best) = (engine.pathfinder(), [rounds.concat()], [f64::INFINITY; 2]);
    for tidy in [false, true].repeat(REPEATS) {
        let timed = Timed::in_process(&all, |(start, goal)| {
            let plain = PathQuery::new(point(start), Goals::One(point(goal).into()));
            let query = PathQuery { tidy, format: Format::None, ..plain };
            black_box(query.answer(&pathfinder, &mut engine.scratch, &mut Budget::unlimited()).expect("an answer")).cost
        });
        best[usize::from(tidy)] = best[usize::from(tidy)].min(timed.micros);
    }
    best[1] - best[0]
}

pub fn turns(report: &mut Report, folder: &Path) {
    let mut table = Table::new("With a turn cost", &["served"], &[]);
    let maps = [("Aftershock", UNIFORM), ("16room_000", UNIFORM), ("battleground", WEIGHTED)];
    for (name, terrain) in maps {
        let (level, served) = (Level::named(folder, name, terrain), Served::start());
        let mut rounds = level.random_rounds();
        rounds.iter_mut().for_each(|round| round.truncate(round.len() / SAMPLE));
        served.upload_and_index("map", &level);
        for turn_cost in [0.5, 5.0] {
            let baseline = Baseline::new(&level);
            let expected = Timed::in_process(&rounds, |query| Some(baseline.turning_path(query, turn_cost)?.0));
            let micros = served.time("map", &rounds, &json!({"turn_cost": turn_cost})).checked(&expected);
            table.row(&format!("{name}, {turn_cost} a turn"), expected.micros, &[micros], &[]);
        }
    }
    report.at_least("mean gain, served", table.finish()[0], "×", 10.0);
}

pub fn flee() {
    println!("\n## 100 units flee 15 cells\n\n| `range_shape` | 256² µs | 4096² µs | ratio |\n|---|--:|--:|--:|");
    // The large map is the small one many times over, so the searches are the same.
    let (small, mut rng, served) = (Level::field(256, 100), Rng::with_seed(1), Served::start());
    let row = |y: usize| small.characters[y % 256 * 256..][..256].repeat(16);
    served.upload("small", &small);
    served.upload("large", &Level::new("large", 4096, (0..4096).flat_map(row).collect(), UNIFORM));
    ["/maps/small", "/maps/large"].iter().for_each(|map| await_index(&served.client, map));
    let mut inland = small.regions().swap_remove(0);
    inland.retain(|(x, y)| (32..224).contains(x) && (32..224).contains(y));
    let starts = rng.choose_multiple(inland, 100);
    let mut threat = |(x, y): Cell| (x + rng.i32(-3..=3), y + rng.i32(-3..=3));
    let near: Vec<Query> = starts.into_iter().map(|start| (start, threat(start))).collect();
    let mut moved = |((x, y), (threat_x, threat_y)): Query| {
        let (dx, dy) = (256 * rng.i32(0..16), 256 * rng.i32(0..16));
        ((x + dx, y + dy), (threat_x + dx, threat_y + dy))
    };
    let far: Vec<Query> = near.iter().map(|query| moved(*query)).collect();
    for shape in ["square", "circle"] {
        let defaults = json!({"min_range": 15, "range_shape": shape});
        let time = |id, queries: &Vec<Query>| served.time(id, &vec![queries.clone(); REPEATS], &defaults);
        let (on_small, on_large) = (time("small", &near), time("large", &far));
        assert!(on_small.costs.concat().iter().all(|cost| cost.is_some_and(|cost| cost >= 10.0)));
        let on_large = on_large.checked(&on_small);
        println!("| `{shape}` | {:.1} | {on_large:.1} | {:.2} |", on_small.micros, on_large / on_small.micros);
    }
}
