//! What each speedup of the engine buys: the workloads that it is meant for, with and without it.

use std::path::Path;
use std::rc::Rc;

use serde_json::json;

use super::cliffs::SQUADS;
use super::level::{Level, UNIFORM, WEIGHTED};
use super::workload::{Ground, Route, Workload};
use crate::report::Report;

/// A speedup that gains less than this on every workload is not worth its code.
const WORTH_IT: f64 = 1.2;

/// A workload, by its name and by how it differs from long paths.
type Setting = (&'static str, fn(&mut Workload));

/// A speedup's name, with the maps and the workloads on which it is measured.
type Row<'a> = (&'static str, &'a [Rc<Ground>], &'a [Setting]);

const LONG: Setting = ("long paths", |_| {});
const SHORT: Setting = ("paths within 12 cells", |it| it.reach = 12);
const VERY_SHORT: Setting = ("paths within 3 cells", |it| it.reach = 3);
const AMONG_OBSTACLES: Setting = ("paths among 100 obstacles", |it| it.obstacles = 100);
const DIGGING: Setting = ("paths while walls are dug", |it| it.digs = true);
const CROWD_AT_DOOR: Setting = ("a crowd and a door", |it| (it.route, it.has_door) = (SQUADS, true));
const SETTLED_AT_DOOR: Setting = ("a crowd with fixed goals and a door", |it| {
    (it.route, it.has_door, it.goals_move) = (SQUADS, true, false);
});
const LONERS: Setting = ("a crowd with fixed goals of its own", |it| {
    (it.route, it.goals_move) = (Route::Moves { units: 500, goals: 500 }, false);
});
const CRAMPED: Setting = ("paths among 1,000 obstacles", |it| it.obstacles = 1000);
const ARCHERS: Setting = ("paths `in_sight`", |it| it.fields = json!({"range": 6, "in_sight": true}));

pub fn check(report: &mut Report, folder: &Path) {
    if !cfg!(feature = "switches") {
        return report.fail("the part needs a build with --features switches");
    }
    let read = |name: &str, terrain| Ground::of(Level::named(folder, name, terrain));
    let uniform = ["16room_000", "Aftershock", "brc202d"].map(|name| read(name, UNIFORM));
    let weighted = [read("battleground", WEIGHTED)];
    let rows: [Row; _] = [
        ("Lines", &uniform, &[SHORT]),
        ("ShortSearch", &weighted, &[VERY_SHORT, SHORT]),
        ("HubLabels", &uniform, &[LONG]),
        ("Repair", &uniform, &[AMONG_OBSTACLES]),
        ("Bypass", &uniform, &[DIGGING]),
        ("Guide", &uniform, &[AMONG_OBSTACLES, CRAMPED]),
        ("Doorways", &uniform, &[CROWD_AT_DOOR]),
        ("JumpsFirst", &uniform, &[ARCHERS]),
        ("Tables", &weighted, &[LONG]),
        ("NarrowLanes", &weighted, &[LONG]),
        ("EarlierFields", &weighted, &[SETTLED_AT_DOOR]),
        ("Runs", &uniform, &[LONERS]),
    ];
    for (speedup, grounds, settings) in rows {
        let cases = grounds.iter().flat_map(|ground| settings.iter().map(move |setting| (ground, setting)));
        let timed = cases.map(|(ground, (name, change))| {
            let workload = Workload::on(ground, Route::Paths).with(change);
            let (with, without) = (workload.micros(), workload.with(|it| it.without = Some(speedup)).micros());
            (without / with, format!("{name} on {}: {with:.0} µs, {without:.0} without", ground.level.name))
        });
        let (gain, best) = timed.max_by(|a, b| a.0.total_cmp(&b.0)).expect("a workload");
        report.at_least(&format!("{speedup}, {best}"), gain, "×", WORTH_IT);
    }
}
