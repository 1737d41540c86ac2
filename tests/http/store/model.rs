//! A map kept the plain way, which makes up random edits and applies them to itself.

use std::collections::BTreeMap;

use fastrand::Rng;
use serde_json::{Value, json};

type Point = [i64; 2];

#[derive(Clone)]
pub struct Model {
    origin: Point,
    rows: Vec<Vec<char>>,
    rules: Value,
    costs: BTreeMap<char, Value>,
    profiles: Value,
    /// By their ends. The first end is the lesser, so no two are each other's reverse.
    links: BTreeMap<[Point; 2], Value>,
    fences: BTreeMap<[Point; 2], Value>,
}

impl Model {
    /// Wider than a block of 64 cells, or as small as a room.
    pub fn random(rng: &mut Rng) -> Self {
        let (width, height) = (rng.choice([6, 20, 70]).unwrap(), rng.usize(4..24));
        let terrains = rng.choice(["....#", "......#~"]).unwrap().as_bytes();
        let mut row = || (0..width).map(|_| char::from(*rng.choice(terrains).unwrap())).collect();
        let rows = (0..height).map(|_| row()).collect();
        let diagonal = rng.choice(["never", "always", "only_when_no_obstacles", "if_at_most_one_obstacle"]);
        Self {
            origin: [rng.i64(-50..50), rng.i64(-50..50)],
            rows,
            rules: json!({"diagonal": diagonal, "straight_cost": rng.choice([1.0, 0.1, 10.0])}),
            costs: [('.', json!(1)), ('#', json!("blocked")), ('~', json!(2.5))].into(),
            profiles: json!({"tank": {"size": 2}}),
            links: BTreeMap::new(),
            fences: BTreeMap::new(),
        }
    }

    pub fn upload(&self) -> Value {
        let mut body = self.rules.clone();
        body["grid"] = self.rows.iter().map(|row| row.iter().collect::<String>()).collect();
        body["links"] = self.links.values().cloned().collect();
        body["fences"] = self.fences.values().cloned().collect();
        (body["origin"], body["costs"], body["profiles"]) =
            (json!(self.origin), json!(self.costs), self.profiles.clone());
        body
    }

    /// One that has cells to its right and below it.
    pub fn point(&self, rng: &mut Rng) -> Point {
        let (width, height) = (self.rows[0].len() as i64, self.rows.len() as i64);
        [self.origin[0] + rng.i64(0..width - 1), self.origin[1] + rng.i64(0..height - 1)]
    }

    pub fn edit(&mut self, rng: &mut Rng) -> Value {
        let mut edit = json!({});
        if rng.u8(..5) == 0 {
            let (terrain, cost) = (rng.choice(['~', 'é', '7']).unwrap(), json!(rng.choice([0.5, 1.0, 3.0])));
            edit["costs"] = json!({terrain: cost});
            self.costs.insert(terrain, cost);
        }
        if rng.u8(..8) == 0 {
            self.profiles = json!({"tank": {"size": rng.u8(1..4), "costs": {"~": "blocked"}}});
            edit["profiles"] = self.profiles.clone();
        }
        edit["set"] = (0..rng.u8(1..4)).map(|_| self.paint(rng)).collect();
        if rng.u8(..4) == 0 {
            let mut ends = [self.point(rng), self.point(rng)];
            ends.sort_unstable();
            let link = json!({"from": ends[0], "to": ends[1], "cost": rng.u8(..9), "one_way": rng.bool(), "terrain": terrain(rng)});
            (edit["remove_links"], edit["add_links"]) = (remove_some(&mut self.links, rng), json!([link]));
            self.links.insert(ends, link);
        }
        if rng.u8(..4) == 0 {
            let [x, y] = self.point(rng);
            let to = if rng.bool() { [x + 1, y] } else { [x, y + 1] };
            let fence = json!({"from": [x, y], "to": to, "one_way": rng.bool(), "terrain": terrain(rng)});
            (edit["remove_fences"], edit["add_fences"]) = (remove_some(&mut self.fences, rng), json!([fence]));
            self.fences.insert([[x, y], to], fence);
        }
        edit
    }

    fn paint(&mut self, rng: &mut Rng) -> Value {
        let ([x, y], width, height) = (self.point(rng), rng.usize(1..3), rng.usize(1..3));
        let terrain = *rng.choice(self.costs.keys()).unwrap();
        for row in &mut self.rows[(y - self.origin[1]) as usize..][..height] {
            row[(x - self.origin[0]) as usize..][..width].fill(terrain);
        }
        json!({"area": [x, y, width, height], "terrain": terrain})
    }
}

/// The terrain of a link or a fence.
fn terrain(rng: &mut Rng) -> Option<char> {
    rng.choice([None, None, Some('~'), Some('#')]).unwrap()
}

fn remove_some(items: &mut BTreeMap<[Point; 2], Value>, rng: &mut Rng) -> Value {
    items.extract_if(.., |_, _| rng.u8(..4) == 0).map(|([from, to], _)| json!({"from": from, "to": to})).collect()
}
