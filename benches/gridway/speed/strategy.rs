//! Paths under the rules of a strategy game: movement points, and costs on edges.

use std::cell::Cell as Slot;

use fastrand::Rng;
use gridway::engine::GridKind;
use serde_json::{Value, json};

use super::baseline::{Baseline, STRAIGHT, Timed};
use super::level::{Cell, Level, Query};
use super::served::Served;
use super::table::Table;
use crate::measure::await_index;
use crate::report::Report;

const SIDE: i32 = 512;
const GAIN: f64 = 3.0;
/// All the terrains of the generated levels, and `R` for a road.
const WITH_ROADS: &[(u8, u8)] = &[(b'.', 1), (b'2', 2), (b'S', 3), (b'T', 5), (b'W', 8), (b'R', 2)];
const RIVER_COST: u32 = 6;

fn levels() -> [Level; 3] {
    let mut hexagons = Level::noise(SIDE as usize);
    (hexagons.shape.kind, hexagons.name) = (GridKind::HexOddRows, format!("{}, hexagons", hexagons.name));
    [Level::patches(SIDE), Level::noise(SIDE as usize), hexagons]
}

/// The baseline is slow, so a round has fewer queries than usual.
fn rounds(level: &Level) -> Vec<Vec<Query>> {
    level.random_rounds().into_iter().map(|round| round[..50].to_vec()).collect()
}

pub fn movement_points(report: &mut Report) {
    let (mut table, mut least) = (Table::new("With movement points", &["served"], &[]), f64::INFINITY);
    for level in levels() {
        let (served, baseline, rounds) = (Served::start(), Baseline::new(&level), rounds(&level));
        served.upload_and_index("map", &level);
        for (per_turn, last_step) in [(12, "paid"), (40, "paid"), (5, "any")] {
            let in_turns = |query| path_in_turns(&baseline, query, per_turn * STRAIGHT, last_step == "any");
            let expected = Timed::in_process(&rounds, in_turns);
            let fields = json!({"movement_points": {"per_turn": per_turn, "last_step": last_step}});
            let micros = served.time("map", &rounds, &fields).checked(&expected);
            table.row(&format!("{}, {per_turn} a turn, `{last_step}`", level.name), expected.micros, &[micros], &[]);
            least = least.min(expected.micros / micros);
        }
    }
    report.at_least("mean gain, served", table.finish()[0], "×", GAIN);
    report.figure("least gain", least, "×");
}

/// The crate does not tell a node's cost to its successors. The quickest way round that is a table beside it, as a
/// state of a cell and the points left would multiply the nodes.
fn path_in_turns(baseline: &Baseline, query: Query, per_turn: u32, any_last_step: bool) -> Option<f64> {
    let gone = &vec![Slot::new(0_u32); baseline.nodes()];
    let (start, goal) = (baseline.node(query.0), baseline.node(query.1));
    // With `any`, the last step of a turn may be nearly free. The search then counts so much more for a point, and for
    // the step onto the goal, that its heuristic stays a lower bound.
    let longest_step = if any_last_step { 3 * STRAIGHT / 2 } else { 0 };
    let counted = move |gone: u32| (u64::from(gone) * u64::from(per_turn + longest_step) / u64::from(per_turn)) as u32;
    let price = move |from: u32, to: u32, cost: u32| {
        let before = gone[from as usize].get();
        let left = per_turn - before % per_turn;
        let after = match cost <= left {
            true => before + cost,
            false if any_last_step => before + left,
            false => (cost <= per_turn).then_some(before + left + cost)?,
        };
        let known = gone[to as usize].get();
        if to != start && (known == 0 || after < known) {
            gone[to as usize].set(after);
        }
        Some(counted(after) - counted(before) + if to == goal { longest_step } else { 0 })
    };
    baseline.priced_path(query, price).map(|_| f64::from(gone[goal as usize].get()) / f64::from(STRAIGHT))
}

/// A level with winding roads and rivers. A river runs between any two neighbours that are on different banks.
struct Countryside {
    level: Level,
    banks: Vec<u8>,
}

impl Countryside {
    fn new(level: &Level) -> Self {
        let mut rng = Rng::with_seed(5);
        // Each line runs from one side to the other, down or across, and has a place for each row or column.
        let mut line = |number: i32, count: i32| {
            let (mut place, mut drift) = (SIDE * (2 * number + 1) / (2 * count), 0);
            let next = |_| {
                drift = if rng.u8(..12) == 0 { rng.i32(-1..=1) } else { drift };
                place = (place + drift).clamp(0, SIDE - 1);
                place
            };
            (0..SIDE).map(next).collect::<Vec<i32>>()
        };
        let [down, across] = [(); 2].map(|()| (0..4).map(|number| line(number, 4)).collect::<Vec<_>>());
        let passed = |lines: &[Vec<i32>], along: i32, place: i32| {
            lines.iter().filter(|line| line[along as usize] <= place).count() as u8
        };
        let banks = level.cells().map(|(x, y)| passed(&down, y, x) + 8 * passed(&across, x, y)).collect();
        let mut roads = Vec::new();
        for number in 0..12 {
            let cells = line(number / 2, 6).into_iter().zip(0..).flat_map(|(place, along)| {
                [(place, along), (place, (along - 1).max(0))]
                    .map(|(a, b)| if number % 2 == 0 { (a, b) } else { (b, a) })
            });
            roads.extend(cells);
        }
        let mut paved = Level::new(&level.name, SIDE, level.with(&roads, b'R').characters, WITH_ROADS);
        paved.shape = level.shape;
        Self { level: paved, banks }
    }

    fn bank(&self, (x, y): Cell) -> u8 {
        self.banks[(y * SIDE + x) as usize]
    }

    fn fences(&self) -> Vec<Value> {
        let sides = |(x, y): Cell| {
            let aside = (x + if y & 1 == 1 { 1 } else { -1 }, y + 1);
            let later = [(x + 1, y), (x, y + 1)].into_iter().chain(self.level.shape.is_hexagonal().then_some(aside));
            later.filter(|(x, y)| (0..SIDE).contains(x) && *y < SIDE).map(move |to| ((x, y), to))
        };
        let rivers = self.level.cells().flat_map(sides).filter(|(from, to)| self.bank(*from) != self.bank(*to));
        rivers.map(|(from, to)| json!({"from": from, "to": to, "terrain": "river"})).collect()
    }

    /// A step along a road costs a half, so the baseline counts in halves.
    fn time_baseline(&self, rounds: &[Vec<Query>]) -> Timed {
        let baseline = &Baseline::new(&self.level);
        // By node: its bank, and whether it is a road.
        let mut ground = vec![(0, false); baseline.nodes()];
        for (cell, character) in self.level.cells().zip(&self.level.characters) {
            ground[baseline.node(cell) as usize] = (self.bank(cell), *character == b'R');
        }
        let (ground, is_hexagonal) = (&ground, self.level.shape.is_hexagonal());
        let price = move |from: u32, to: u32, cost: u32| {
            let ((left, leaves_road), (entered, enters_road)) = (ground[from as usize], ground[to as usize]);
            let ((x, y), (to_x, to_y)) = (baseline.cell(from), baseline.cell(to));
            let by = |corner: Cell| u32::from(left != self.bank(corner)) + u32::from(self.bank(corner) != entered);
            let rivers = if is_hexagonal { u32::from(left != entered) } else { by((to_x, y)).min(by((x, to_y))) };
            Some(if leaves_road && enters_road { cost / 2 } else { 2 * cost } + 2 * rivers * RIVER_COST * STRAIGHT)
        };
        Timed::in_process(rounds, |query| Some(baseline.priced_path(query, price)? / 2.0))
    }
}

pub fn rivers_and_roads(report: &mut Report) {
    let mut table = Table::new("With rivers and roads", &["served", "after an edit", "without the index"], &[]);
    for land in levels().iter().map(Countryside::new) {
        let (served, rounds) = (Served::start(), rounds(&land.level));
        let (roads, expected) = (json!([{"from": ["R"], "to": ["R"], "cost": 0.5}]), land.time_baseline(&rounds));
        let fields = json!({"costs": {"river": RIVER_COST}, "fences": land.fences(), "transitions": roads});
        served.upload_with("map", &land.level, fields);
        await_index(&served.client, "/maps/map");
        let micros = served.time("map", &rounds, &json!({})).checked(&expected);
        // Rules that only a request states get no index. This row matches no step.
        let own = json!({"transitions": [roads[0], {"from": ["river"], "cost": 1}]});
        let unindexed = served.time("map", &rounds, &own).checked(&expected);
        let paved: Vec<Cell> = (200..240).map(|x| (x, 250)).collect();
        served.set("map", &paved, 'R');
        let land = Countryside { level: land.level.with(&paved, b'R'), ..land };
        let edited = served.time("map", &rounds[..1], &json!({})).checked(&land.time_baseline(&rounds[..1]));
        table.row(&land.level.name, expected.micros, &[micros, edited, unindexed], &[]);
    }
    report.at_least("mean gain, served", table.finish()[0], "×", GAIN);
}
