//! Ordinary requests on one map, each described by a few settings so that one setting can be changed.

use std::rc::Rc;
use std::time::Duration;

use fastrand::Rng;
use serde_json::{Value, json};

use super::level::{Cell, Level, steps_apart};
use super::served::{BATCH, Served, costs};
use crate::support::Server;

/// These ticks are not timed. The server has then built whatever the workload makes it want.
const FIRST_TICKS: usize = 3;
const TIMED_TICKS: usize = 12;
/// A shut room of 7 × 7 cells lies around this cell, and holds the units that are `trapped`.
pub const CELL_IN_ROOM: Cell = (256, 256);

#[derive(Clone, Copy, PartialEq)]
pub enum Route {
    /// Units that share so many goals.
    Moves { units: usize, goals: usize },
    /// A batch of paths, each with a start and a goal of its own.
    Paths,
    /// The costs from five starts to five goals, as a matrix or as a batch of paths.
    Matrix { as_paths: bool },
}

#[derive(Clone)]
pub struct Workload {
    pub ground: Rc<Ground>,
    pub route: Route,
    /// Fields of the upload, beside its grid.
    pub map: Value,
    /// Fields of each unit or path.
    pub fields: Value,
    /// `obstacles` and `penalties`.
    pub overlay: Value,
    /// Whether each goal of a crowd moves a cell at each tick.
    pub goals_move: bool,
    /// Whether an edit shuts or opens a door before each tick.
    pub has_door: bool,
    /// So many units of a crowd start in the shut room.
    pub trapped: usize,
    /// Whether an edit frees another wall cell before each tick.
    pub digs: bool,
    /// So many random cells are `obstacles`.
    pub obstacles: usize,
    /// Each path's goal lies within so many cells of its start.
    pub reach: i32,
    /// The speedup that the server is to do without.
    pub without: Option<&'static str>,
}

impl Workload {
    pub fn on(ground: &Rc<Ground>, route: Route) -> Self {
        let (map, fields, overlay) = (json!({"costs": costs(ground.level.terrain)}), json!({}), json!({}));
        let (goals_move, has_door, digs, reach) = (true, false, false, i32::MAX);
        let ground = Rc::clone(ground);
        Self {
            ground,
            route,
            map,
            fields,
            overlay,
            goals_move,
            has_door,
            trapped: 0,
            digs,
            obstacles: 0,
            reach,
            without: None,
        }
    }

    pub fn weighted(route: Route) -> Self {
        Self::on(&Ground::patches(), route)
    }

    pub fn uniform(route: Route) -> Self {
        Self::weighted(route).with(|it| it.set_costs([1.0; 3]))
    }

    pub fn with(&self, change: impl FnOnce(&mut Self)) -> Self {
        let mut changed = self.clone();
        change(&mut changed);
        changed
    }

    /// Sets what the three terrains of the patches cost.
    pub fn set_costs(&mut self, costs: [f64; 3]) {
        ["S", "T", "W"].into_iter().zip(costs).for_each(|(terrain, cost)| self.map["costs"][terrain] = json!(cost));
    }

    /// Plays the workload on a new server. Returns the mean CPU microseconds of a tick, with its edit.
    pub fn micros(&self) -> f64 {
        let variables = self.without.map(|name| ("GRIDWAY_WITHOUT", name));
        let (ground, served) = (&*self.ground, Served::on(Server::start_with_env(&[], variables.as_slice())));
        let mut map = self.map.clone();
        map["grid"] =
            ground.level.characters.chunks(ground.level.width as usize).map(String::from_utf8_lossy).collect();
        served.client.put("/maps/map", &map).expect(201);
        let (mut game, mut seconds) = (Game::new(self), 0.0);
        for tick in 0..FIRST_TICKS + TIMED_TICKS {
            if tick == 0 || tick == FIRST_TICKS {
                wait_until_idle(&served);
            }
            let (route, body) = game.request();
            let (cpu, reply) = served.cpu_seconds(|| {
                if self.has_door && tick >= FIRST_TICKS {
                    served.set("map", &[ground.land[ground.land.len() / 2]], ['.', '@'][tick % 2]);
                }
                if self.digs {
                    served.set("map", &ground.thin_walls[tick..=tick], '.');
                }
                served.client.post(&format!("/maps/map/{route}"), &body)
            });
            seconds += if tick < FIRST_TICKS { 0.0 } else { cpu };
            game.apply(&reply.expect(200));
        }
        seconds * 1e6 / TIMED_TICKS as f64
    }
}

/// Waits for the builds that requests have caused. The server looks for those every 200 ms.
fn wait_until_idle(served: &Served) {
    while served.cpu_seconds(|| std::thread::sleep(Duration::from_millis(250))).0 > 0.005 {}
}

pub struct Ground {
    pub level: Level,
    /// The cells of the largest region that have no wall within two cells, so that a large unit fits too.
    land: Vec<Cell>,
    /// Wall cells beside free ground, in a random order.
    thin_walls: Vec<Cell>,
}

impl Ground {
    fn patches() -> Rc<Self> {
        let square = |(x, y): Cell, reach: i32| -> Vec<Cell> {
            (y - reach..=y + reach).flat_map(|y| (x - reach..=x + reach).map(move |x| (x, y))).collect()
        };
        Self::of(Level::patches(512).with(&square(CELL_IN_ROOM, 4), b'@').with(&square(CELL_IN_ROOM, 3), b'.'))
    }

    pub fn of(level: Level) -> Rc<Self> {
        let mut land = level.regions().swap_remove(0);
        land.retain(|&(x, y)| x.min(y) >= 8 && (-2..=2).all(|dy| (-2..=2).all(|dx| level.cost((x + dx, y + dy)) > 0)));
        let is_thin =
            |&(x, y): &Cell| level.cost((x, y)) == 0 && level.cost((x - 1, y)).max(level.cost((x, y - 1))) > 0;
        let mut thin_walls: Vec<Cell> = level.cells().filter(is_thin).collect();
        Rng::with_seed(2).shuffle(&mut thin_walls);
        Rc::new(Self { level, land, thin_walls })
    }
}

/// What the game knows between two ticks.
struct Game<'a> {
    workload: &'a Workload,
    ground: &'a Ground,
    rng: Rng,
    units: Vec<Value>,
    goals: Vec<Cell>,
}

impl<'a> Game<'a> {
    fn new(workload: &'a Workload) -> Self {
        let ground = &*workload.ground;
        let mut game = Self { workload, ground, rng: Rng::with_seed(1), units: Vec::new(), goals: Vec::new() };
        if let Route::Moves { units, goals } = workload.route {
            let trapped = (0..workload.trapped as i32).map(|unit| (CELL_IN_ROOM.0 - 2 + unit, CELL_IN_ROOM.1));
            game.units = trapped.chain(game.cells(units)).take(units).map(|at| json!({"at": at})).collect();
            game.goals = game.cells(goals);
        }
        game
    }

    fn cells(&mut self, count: usize) -> Vec<Cell> {
        (0..count).map(|_| self.ground.land[self.rng.usize(..self.ground.land.len())]).collect()
    }

    fn pair(&mut self) -> (Cell, Cell) {
        let (start, reach) = (self.cells(1)[0], self.workload.reach);
        let is_near = |goal: &Cell| steps_apart(start, *goal) <= reach;
        (start, std::iter::repeat_with(|| self.cells(1)[0]).find(is_near).expect("the start itself is near"))
    }

    /// Returns the route and the body of the next request.
    fn request(&mut self) -> (&'static str, Value) {
        let (mut body, mut defaults) = (self.workload.overlay.clone(), self.workload.fields.clone());
        if self.workload.obstacles > 0 {
            let cells = Rng::with_seed(3).choose_multiple(&self.ground.land, self.workload.obstacles);
            body["obstacles"] = json!(cells);
        }
        let pairs: Vec<(Cell, Cell)> = match self.workload.route {
            Route::Moves { .. } => {
                self.units
                    .iter_mut()
                    .zip(self.goals.iter().cycle())
                    .for_each(|(unit, goal)| unit["goal"] = json!(goal));
                (body["defaults"], body["units"]) = (defaults, json!(self.units));
                return ("moves", body);
            }
            Route::Matrix { as_paths } => {
                let (starts, goals) = (self.cells(5), self.cells(5));
                if !as_paths {
                    (body["starts"], body["goals"]) = (json!(starts), json!(goals));
                    return ("matrix", merged(body, defaults));
                }
                starts.iter().flat_map(|start| goals.iter().map(|goal| (*start, *goal))).collect()
            }
            Route::Paths => (0..BATCH).map(|_| self.pair()).collect(),
        };
        defaults = merged(merged(json!({"format": "waypoints"}), defaults), body);
        let queries: Vec<Value> = pairs.iter().map(|(start, goal)| json!({"start": start, "goal": goal})).collect();
        ("paths", json!({"defaults": defaults, "queries": queries}))
    }

    fn apply(&mut self, reply: &Value) {
        let mut results = reply["results"].as_array().into_iter().flatten();
        assert!(results.all(|result| result["status"] != "error" && result["status"] != "gave_up"));
        for (unit, moved) in self.units.iter_mut().zip(reply["moves"].as_array().into_iter().flatten()) {
            (unit["at"], unit["memo"]) = (moved["path"][1].clone(), moved["memo"].clone());
        }
        for goal in self.goals.iter_mut().filter(|_| self.workload.goals_move) {
            let onward = [(1, 0), (0, 1), (0, -1), (-1, 0)].map(|(dx, dy)| (goal.0 + dx, goal.1 + dy));
            *goal = onward.into_iter().find(|cell| self.ground.level.cost(*cell) > 0).unwrap_or(*goal);
        }
    }
}

fn merged(mut fields: Value, more: Value) -> Value {
    more.as_object().into_iter().flatten().for_each(|(name, value)| fields[name] = value.clone());
    fields
}
