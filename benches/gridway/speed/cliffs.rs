//! Pairs of workloads that differ in one setting. A cliff is a pair in which the second costs far more than the first.

use serde_json::{Value, json};

use super::workload::{CELL_IN_ROOM, Route, Workload};
use crate::report::Report;

type Change = (&'static str, fn(&mut Workload));

/// The search for further cliffs marks the ratios above this.
const STEEP: f64 = 5.0;

const CHASE: Route = Route::Moves { units: 40, goals: 40 };
pub const SQUADS: Route = Route::Moves { units: 100, goals: 10 };

const PENALTY: Change = ("one penalised cell in a corner", |it| it.overlay["penalties"] = penalty(0, 1, 5.0));
const OBSTACLE: Change = ("one obstacle in a corner", |it| it.overlay["obstacles"] = json!([[0, 0]]));
const FREE_LINK: Change =
    ("one link of cost 0", |it| it.map["links"] = json!([{"from": [0, 0], "to": [3, 0], "cost": 0}]));
const THREE_DECIMALS: Change = ("a cost of 1.333", |it| it.set_costs([1.333, 5.0, 8.0]));
const SEVENTHS: Change = ("a cost of 1/0.7", |it| it.set_costs([1.0 / 0.7, 5.0, 8.0]));
const SIX_DECIMALS: Change = ("costs with six decimals", |it| {
    it.set_costs([1.003517, 1.436564, 2.053982]);
    it.map["costs"]["."] = json!(8.014731);
});
const UNUSED_STOP: Change = ("one unused `stop_at` cell", |it| it.fields["stop_at"] = json!([[0, 0]]));
const LONG_RANGE: Change = ("a range of 8", |it| it.fields["range"] = json!(8));
const DOOR: Change = ("a door opens or shuts at each tick", |it| it.has_door = true);

fn penalty(corner: i32, side: i32, cost: f64) -> Value {
    json!([{"area": [corner, corner, side, side], "cost": cost}])
}

fn archers(range: u32) -> impl Fn(&mut Workload) {
    move |it| it.fields = json!({"range": range, "in_sight": true})
}

/// Reports what each change costs beside `base`, and the most that it should.
fn compare(report: &mut Report, name: &str, base: &Workload, target: Option<f64>, changes: &[Change]) {
    let before = base.micros();
    for (what, change) in changes {
        let after = base.with(change).micros();
        let what = format!("{name}; {what}: {before:.0} to {after:.0} µs");
        match target {
            Some(most) => report.at_most(&what, after / before, "×", most),
            None => report.figure(&what, after / before, "×"),
        }
    }
}

pub fn check(report: &mut Report) {
    let (crowd, paths) = (Some(4.0), Some(3.0));
    let (chase, squads) = (Workload::weighted(CHASE), Workload::uniform(SQUADS));
    let trapped: Change = ("five units trapped behind a one-way link", |it| {
        it.map["links"] = json!([{"from": [0, 0], "to": CELL_IN_ROOM, "cost": 1000, "one_way": true}]);
        it.trapped = 5;
    });
    let shared: [Change; 2] = [
        ("they share 20 goals", |it| it.route = Route::Moves { units: 40, goals: 20 }),
        ("they share 4 goals", |it| it.route = Route::Moves { units: 40, goals: 4 }),
    ];
    let changes = [shared[0], shared[1], PENALTY, OBSTACLE, FREE_LINK, THREE_DECIMALS, SEVENTHS, trapped];
    compare(report, "40 units, weighted", &chase, crowd, &changes);
    compare(report, "40 archers of range 1, weighted", &chase.with(archers(1)), crowd, &[LONG_RANGE]);
    compare(report, "100 units, uniform", &squads, crowd, &[PENALTY, OBSTACLE]);
    compare(report, "100 archers of range 1, uniform", &squads.with(archers(1)), crowd, &[LONG_RANGE]);

    let weighted = Workload::weighted(Route::Paths);
    let penalised = weighted.with(|it| it.overlay["penalties"] = penalty(230, 60, 0.35));
    let odd_penalty: Change = ("a penalty of 0.33", |it| it.overlay["penalties"] = penalty(230, 60, 0.33));
    compare(report, "paths with a penalty of 0.35", &penalised, paths, &[odd_penalty]);
    let with_roads = weighted.with(|it| {
        it.set_costs([1.0, 1.5, 2.0]);
        it.map["costs"]["."] = json!(8);
    });
    compare(report, "paths, weighted", &weighted, paths, &[UNUSED_STOP]);
    compare(report, "paths, with roads", &with_roads, paths, &[SIX_DECIMALS]);
    compare(report, "paths after an edit, with roads", &with_roads.with(DOOR.1), paths, &[SIX_DECIMALS]);
    compare(report, "paths, uniform", &Workload::uniform(Route::Paths), paths, &[UNUSED_STOP]);
    let farther: Change = ("a range of 16", |it| it.fields["range"] = json!(16));
    compare(report, "paths `in_sight` at range 15", &weighted.with(archers(15)), paths, &[farther]);
    let as_matrix: Change = ("a 5 × 5 matrix", |it| it.route = Route::Matrix { as_paths: false });
    compare(report, "25 paths, weighted", &Workload::weighted(Route::Matrix { as_paths: true }), paths, &[as_matrix]);

    let settled = Workload::weighted(Route::Moves { units: 200, goals: 10 }).with(|it| it.goals_move = false);
    compare(report, "200 units with 10 fixed goals", &settled, None, &[DOOR]);
}

/// Settings that every route takes.
const OF_ANY_ROUTE: &[Change] = &[
    PENALTY,
    OBSTACLE,
    FREE_LINK,
    LONG_RANGE,
    DOOR,
    ("one fence", |it| it.map["fences"] = json!([{"from": [0, 0], "to": [1, 0]}])),
    ("one fence with a terrain", |it| it.map["fences"] = json!([{"from": [0, 0], "to": [1, 0], "terrain": "."}])),
    ("one transition", |it| it.map["transitions"] = json!([{"from": ["T"], "to": ["T"], "cost": 2}])),
    ("one floor", |it| it.map["floors"] = json!([[0, 0, 512, 512]])),
    ("a terrain that costs 10,000", |it| it.map["costs"]["W"] = json!(10_000)),
    ("a penalty of 10,000 on 100 × 100 cells", |it| it.overlay["penalties"] = penalty(200, 100, 1e4)),
    ("four directions", |it| it.map["diagonal"] = json!("never")),
    ("a diagonal of 1", |it| it.map["diagonal_cost"] = json!(1)),
    ("a diagonal of 1.41421356", |it| it.map["diagonal_cost"] = json!(141_421_356.0 / 1e8)),
    ("size 2", |it| it.fields["size"] = json!(2)),
    ("a circle of range 3", |it| it.fields = json!({"range": 3, "range_shape": "circle"})),
    ("a range of 3 to 5", |it| it.fields = json!({"range": 5, "min_range": 3})),
];

const OF_PATHS: &[Change] = &[
    UNUSED_STOP,
    ("`stop_at` on 60 × 60 cells", |it| it.fields["stop_at"] = json!([[300, 100, 60, 60]])),
    ("`pass_only`", |it| it.fields["pass_only"] = json!([[0, 0]])),
    ("`closest`", |it| it.fields["closest"] = json!(true)),
    ("`max_cost`", |it| it.fields["max_cost"] = json!(300)),
    ("`movement_points`", |it| it.fields["movement_points"] = json!({"per_turn": 12})),
    ("`weight`", |it| it.fields["weight"] = json!(1.5)),
];

/// Tries each setting on each kind of workload, and prints the worst ratios.
pub fn search() {
    let mut found = Vec::new();
    let routes = [("paths", Route::Paths), ("a crowd", SQUADS), ("a matrix", Route::Matrix { as_paths: false })];
    for (name, route) in routes {
        for (ground, base) in [("uniform", Workload::uniform(route)), ("weighted", Workload::weighted(route))] {
            let before = base.micros();
            for (what, change) in OF_ANY_ROUTE.iter().chain(OF_PATHS.iter().filter(|_| route == Route::Paths)) {
                found.push((format!("{name}, {ground} | {what}"), before, base.with(change).micros()));
            }
        }
    }
    found.sort_by(|a, b| (b.2 / b.1).total_cmp(&(a.2 / a.1)));
    println!("\n## The steepest of {} pairs\n", found.len());
    println!("| workload | the one change | µs before | µs after | ratio | |\n|---|---|--:|--:|--:|--:|");
    for (pair, before, after) in found.iter().take(25) {
        let mark = if *after > STEEP * before { format!("over {STEEP}×") } else { String::new() };
        println!("| {pair} | {before:.0} | {after:.0} | {:.1}× | {mark} |", after / before);
    }
}
