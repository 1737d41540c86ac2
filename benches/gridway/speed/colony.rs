//! What a colony game asks: paths between floors, the nearest jobs, and rooms.

use fastrand::Rng;
use serde_json::{Value, json};

use super::baseline::{Baseline, assert_same};
use super::level::{Cell, Level};
use super::served::Served;
use crate::measure::{await_index, median, timed};
use crate::report::Report;

const REPEATS: usize = 15;

/// Four floors of 255² are joined by stairs. The walls between them are real ones, or those that `floors` makes.
pub fn floors(report: &mut Report) {
    let between: Vec<Cell> = (0..512).flat_map(|along| [(255, along), (along, 255)]).collect();
    let floors = json!([[0, 0, 255, 255], [256, 0, 256, 255], [0, 256, 255, 256], [256, 256, 256, 256]]);
    for open in [Level::patches(512), Level::field(512, 50)] {
        let (walled, rounds, served) = (open.with(&between, b'@'), open.random_rounds(), Served::start());
        let (rooms, mut rng) = (walled.regions(), Rng::with_seed(2));
        let mut stairs = |floor: usize| [floor % 4, (floor + 1) % 4].map(|it| rooms[it][rng.usize(..rooms[it].len())]);
        let stairs: Vec<[Cell; 2]> = (0..12).map(&mut stairs).collect();
        let links = |cost: u32, terrain: Option<&str>| -> Value {
            stairs.iter().map(|[from, to]| json!({"from": from, "to": to, "cost": cost, "terrain": terrain})).collect()
        };
        let time = |id: &str, level: &Level, fields: Value| {
            served.upload_with(id, level, fields);
            await_index(&served.client, &format!("/maps/{id}"));
            assert_eq!(served.index_state(id), "ready");
            served.time(id, &rounds, &json!({}))
        };
        let plain = time("plain", &walled, json!({"links": links(6, None)}));
        let ladders = time("ladders", &walled, json!({"links": links(2, Some("ladder")), "costs": {"ladder": 3}}));
        let storeys = time("storeys", &open, json!({"links": links(6, None), "floors": floors}));
        report.figure(&format!("{}: a path with walls and plain links", open.name), plain.micros, "µs");
        report.at_most("  with a terrain on each link", ladders.checked(&plain) / plain.micros, "×", 1.3);
        report.at_most("  with floors in place of the walls", storeys.checked(&plain) / plain.micros, "×", 1.3);
    }
}

pub fn jobs_and_regions(report: &mut Report) {
    for level in [Level::patches(512), Level::field(512, 200)] {
        let (served, cells, mut rng) = (Served::start(), level.regions().swap_remove(0), Rng::with_seed(4));
        served.upload_and_index("map", &level);
        let ask = |route: &str, body: &Value| {
            let (seconds, reply) = served.cpu_seconds(|| served.client.post(&format!("/maps/map/{route}"), body));
            (seconds * 1e3, reply.expect(200))
        };
        let median_ms = |route: &str, body: &Value, before: &dyn Fn(usize)| {
            median(&(0..REPEATS).inspect(|turn| before(*turn)).map(|_| ask(route, body).0).collect::<Vec<_>>())
        };
        // A flow field whose answer is cropped to one cell is gridway's own flood.
        let flood = median_ms("flow-field", &json!({"goal": cells[0], "area": cells[1]}), &|_| ());
        report.figure(&format!("{}: one flood, served", level.name), flood, "ms");
        report.figure("  the baseline's flood", timed(|| Baseline::new(&level).flood(cells[0])).1, "ms");

        let mut draw = |count: usize, [left, top, side]: [i32; 3]| {
            let is_inside = |(x, y): &Cell| (left..left + side).contains(x) && (top..top + side).contains(y);
            rng.choose_multiple(cells.iter().copied().filter(is_inside), count)
        };
        let (everywhere, camp, quarry) = ([0, 0, 512], [60, 60, 100], [350, 330, 100]);
        for (what, workers, jobs) in [
            ("the nearest 8 of 2,000 goals for 100 starts", everywhere, everywhere),
            ("  with the goals in one quarry", everywhere, quarry),
            ("  and the starts in a camp far from it", camp, quarry),
        ] {
            let mut body = json!({"starts": draw(100, workers), "goals": draw(2000, jobs), "limit": 8});
            let ratio = median_ms("matrix", &body, &|_| ()) / flood;
            match jobs == everywhere {
                true => report.at_most(&format!("  {what}"), ratio, "floods", 3.0),
                false => report.figure(&format!("  {what}"), ratio, "floods"),
            }
            let nearest = ask("matrix", &body).1["nearest"][0].take();
            (body["starts"], body["limit"]) = (json!([body["starts"][0]]), Value::Null);
            assert_nearest(&nearest, &ask("matrix", &body).1["costs"][0]);
        }

        let points = json!({"points": draw(100, everywhere)});
        let build = |turn: usize| served.set("map", &[cells[turn * 9973]], '@');
        report.at_most(
            "  the regions of 100 points, after an edit",
            median_ms("regions", &points, &build) / flood,
            "floods",
            0.1,
        );
    }
}

fn assert_nearest(nearest: &Value, all_costs: &Value) {
    let mut costs: Vec<Option<f64>> = all_costs.as_array().expect("a row").iter().map(Value::as_f64).collect();
    costs.sort_by(|a, b| a.partial_cmp(b).expect("numbers"));
    let found: Vec<_> = nearest.as_array().expect("a row").iter().map(|goal| goal["cost"].as_f64()).collect();
    assert_same(&found, &costs[..8]);
}
