//! The rules of a crowd, checked pair by pair and in continuous time. Nothing here calls the engine.

use std::collections::{HashMap, HashSet};

use gridway::engine::{Area, CrowdUnit, Diagonal, Memo, Move, MoveStatus, Point};

use crate::oracle::{Oracle, World, cells, within};

/// Times are exact to about this many ticks.
const SLACK: f64 = 1e-6;

/// One unit's step.
#[derive(Clone, Copy, Debug)]
pub struct Stride {
    pub from: Point,
    pub to: Point,
    pub size: i32,
}

/// A step as a game draws it. Its times count from the first tick.
#[derive(Clone, Copy, Debug)]
struct Drawn {
    from: Point,
    to: Point,
    start: f64,
    end: f64,
    /// Whether the promise of no overlap on screen covers it.
    is_promised: bool,
}

/// What the referee has seen of one unit.
#[derive(Clone, Debug)]
struct Track {
    /// Its last two steps. Standing is a step that goes nowhere.
    steps: [Drawn; 2],
    memo: Option<Memo>,
    /// Whether it has had no memo but its own since it last came without one.
    is_honest: bool,
    /// Whether it held at the last tick, or may have.
    has_held: bool,
}

impl Track {
    fn standing(unit: &CrowdUnit) -> Self {
        let step = Drawn { from: unit.at, to: unit.at, start: -1.0, end: 0.0, is_promised: true };
        Self { steps: [step; 2], memo: None, is_honest: unit.memo.is_none(), has_held: unit.memo.is_some() }
    }

    /// Where the unit is drawn at `time`, counted from the cell `origin`.
    fn centre(&self, world: &World, origin: Point, time: f64) -> (f64, f64) {
        let step = self.steps[usize::from(time >= self.steps[1].start)];
        let left = ((step.end - time) / (step.end - step.start)).clamp(0.0, 1.0);
        let (to, way) = (offset(world, origin, step.to), offset(world, step.from, step.to));
        (f64::from(to.0) - left * f64::from(way.0), f64::from(to.1) - left * f64::from(way.1))
    }
}

/// The columns and rows from one cell to another, by the shorter way round.
fn offset(world: &World, from: Point, to: Point) -> (i32, i32) {
    let shorter = |way: i32, round: i32, wraps: bool| {
        if wraps && 2 * way.abs() > round { way - way.signum() * round } else { way }
    };
    let (Area { width, height, .. }, (in_x, in_y)) = (world.area, world.wraps());
    (shorter(to.x - from.x, width, in_x), shorter(to.y - from.y, height, in_y))
}

/// Follows a crowd from tick to tick.
#[derive(Default)]
pub struct Referee {
    tracks: Vec<Track>,
    now: f64,
}

/// One tick: each unit as it was sent, with the ground under its rules and its move.
pub struct Tick<'a> {
    pub units: &'a [CrowdUnit],
    pub oracles: &'a [&'a Oracle<'a>],
    pub moves: &'a [Move],
}

impl Referee {
    /// Checks a tick, and returns each unit's step.
    #[track_caller]
    pub fn check(&mut self, tick: Tick, context: &str) -> Vec<Stride> {
        let strides: Vec<Stride> = (0..tick.units.len()).map(|unit| tick.stride(unit)).collect();
        let solid: Vec<Stride> = strides.iter().zip(tick.units).filter(|(_, it)| it.solid).map(|(it, _)| *it).collect();
        tick.oracles.first().into_iter().for_each(|oracle| assert_no_collision(oracle.world, &solid));
        self.tracks.truncate(tick.units.len());
        self.tracks.extend(tick.units[self.tracks.len()..].iter().map(Track::standing));
        for (number, unit) in tick.units.iter().enumerate() {
            let track = &mut self.tracks[number];
            if unit.memo != track.memo || unit.at != track.steps[1].to {
                *track = Track::standing(unit);
            }
            let has_held = std::mem::replace(&mut track.has_held, unit.hold);
            let checked = tick.check_step(number, has_held).and_then(|()| self.check_times(&tick, number));
            checked
                .unwrap_or_else(|fault| panic!("{context}: unit {number} {fault}\n{unit:?}\n{:?}", tick.moves[number]));
        }
        self.assert_drawn_apart(&tick, context);
        self.now += 1.0;
        strides
    }

    fn check_times(&mut self, tick: &Tick, number: usize) -> Result<(), &'static str> {
        let (unit, moved, Stride { from, to, .. }) = (&tick.units[number], &tick.moves[number], tick.stride(number));
        let track = &mut self.tracks[number];
        let (last_end, has_moved) = (track.steps[1].end, from != to);
        track.memo = Some(moved.memo);
        ensure(moved.times.is_some() == unit.speed.is_some(), "has times without a speed, or none with one")?;
        ensure(moved.times.iter().all(|times| times.len() == usize::from(has_moved)), "has not a time for each step")?;
        if has_moved {
            let [start, end] = moved.times.as_ref().map_or([0.0, 1.0], |times| times[0]).map(|time| self.now + time);
            ensure((self.now..self.now + 1.0).contains(&start), "starts outside the tick")?;
            ensure(start >= last_end - SLACK || !track.is_honest, "starts before its last step has ended")?;
            let is_exact = |duration: f64| (end - start - duration).abs() <= SLACK * duration;
            let durations = tick.durations(number);
            ensure(durations.iter().any(|it| end - start > *it || is_exact(*it)), "is too quick")?;
            if track.is_honest && tick.is_alone(number, &self.tracks) {
                ensure(durations.into_iter().any(is_exact), "is too slow")?;
                ensure(start <= last_end.max(self.now) + SLACK, "starts late")?;
            }
            let is_promised = tick.oracles[number].link(from, to).is_none() && tick.others_on(number, from).is_empty();
            let track = &mut self.tracks[number];
            track.steps = [track.steps[1], Drawn { from, to, start, end, is_promised }];
        }
        let is_under_way = self.tracks[number].steps[1].end > self.now + 1.0 + SLACK;
        ensure(!is_under_way || moved.status == MoveStatus::Moving, "is in mid-step, and not moving")
    }

    fn assert_drawn_apart(&self, tick: &Tick, context: &str) {
        let Some(world) = tick.oracles.first().map(|oracle| oracle.world).filter(|it| !it.is_hexagonal()) else {
            return;
        };
        let has_promise = |number: &usize| {
            let (unit, track) = (&tick.units[*number], &self.tracks[*number]);
            let is_covered = track.steps.iter().all(|step| step.is_promised || step.end <= self.now);
            unit.solid && unit.speed.is_some() && tick.oracles[*number].world.size == 1 && track.is_honest && is_covered
        };
        let promised: Vec<usize> = (0..tick.units.len()).filter(has_promise).collect();
        for (a, b) in promised.iter().flat_map(|a| promised.iter().map(move |b| (*a, *b))).filter(|(a, b)| a < b) {
            let (origin, tracks) = (tick.units[a].at, [&self.tracks[a], &self.tracks[b]]);
            let (dx, dy) = offset(world, origin, tick.units[b].at);
            if dx.abs().max(dy.abs()) > 3 {
                continue;
            }
            let apart = |time: f64| {
                let [one, other] = tracks.map(|track| track.centre(world, origin, time));
                (one.0 - other.0, one.1 - other.1)
            };
            // Between the moments at which a step starts or ends, both move in straight lines.
            let moments = tracks.iter().flat_map(|track| track.steps).flat_map(|step| [step.start, step.end]);
            let mut moments: Vec<f64> = moments.map(|time| time.clamp(self.now, self.now + 1.0)).collect();
            moments.extend([self.now, self.now + 1.0]);
            moments.sort_by(f64::total_cmp);
            let nearest = |pair: &[f64]| {
                let ((x, y), then) = (apart(pair[0]), apart(pair[1]));
                let (dx, dy) = (then.0 - x, then.1 - y);
                let part = (-(x * dx + y * dy) / (dx * dx + dy * dy + 1e-18)).clamp(0.0, 1.0);
                (x + part * dx).hypot(y + part * dy)
            };
            let (at_first, least) = (nearest(&[self.now; 2]), moments.windows(2).map(nearest).fold(9.0, f64::min));
            assert!(at_first < 0.7 || least >= 0.7, "{context}: {a} and {b} are drawn {least} apart\n{tracks:#?}");
        }
    }
}

fn ensure(holds: bool, fault: &'static str) -> Result<(), &'static str> {
    if holds { Ok(()) } else { Err(fault) }
}

impl Tick<'_> {
    fn stride(&self, number: usize) -> Stride {
        let path = &self.moves[number].path;
        Stride { from: path[0], to: path[1], size: self.oracles[number].world.size }
    }

    /// The solid others that cover a cell which this solid unit would cover at `at`.
    fn others_on(&self, number: usize, at: Point) -> Vec<usize> {
        let covered = self.oracles[number].world.covered(at);
        let overlaps = |other: &usize| {
            cells(self.oracles[*other].world.covered(self.units[*other].at)).any(|cell| within(covered, cell))
        };
        let others = (0..self.units.len()).filter(|other| *other != number && self.units[*other].solid);
        others.filter(|_| self.units[number].solid).filter(overlaps).collect()
    }

    /// Whether no other unit stands near where the unit goes, or is leaving there.
    fn is_alone(&self, number: usize, tracks: &[Track]) -> bool {
        let (world, to) = (self.oracles[number].world, self.stride(number).to);
        let is_far = |other: usize| {
            let places = tracks[other].steps.iter().flat_map(|step| [step.from, step.to]);
            tracks[other].is_honest && places.into_iter().all(|at| world.range_between(at, to) > 4)
        };
        !self.units[number].solid || (0..self.units.len()).filter(|other| *other != number).all(is_far)
    }

    /// How long the unit's step takes alone, for each step or link that makes it.
    fn durations(&self, number: usize) -> Vec<f64> {
        let (oracle, Stride { from, to, .. }) = (self.oracles[number], self.stride(number));
        let (world, Some(speed)) = (oracle.world, self.units[number].speed) else { return vec![1.0] };
        let mut costs: Vec<f64> =
            oracle.links_from(from).iter().filter(|link| link.0 == to).map(|link| link.1).collect();
        if oracle.step(from, to).is_some() {
            let is_diagonal = !world.is_hexagonal() && world.digit(from, to).unwrap().is_multiple_of(2);
            let terrain = cells(world.covered(to)).filter_map(|cell| world.costs[world.terrain[world.index(cell)]]);
            let ground = world.transition(from, to).flatten().unwrap_or_else(|| terrain.fold(0.0, f64::max));
            let length = if is_diagonal { world.diagonal_cost } else { world.straight_cost };
            costs.push(if speed.terrain_slows { length * ground + oracle.toll(from, to).unwrap() } else { length });
        }
        costs.into_iter().map(|cost| (cost / speed.per_tick).max(1.0)).collect()
    }

    fn check_step(&self, number: usize, has_held: bool) -> Result<(), &'static str> {
        let (unit, oracle, moved) = (&self.units[number], self.oracles[number], &self.moves[number]);
        let Stride { from, to, .. } = self.stride(number);
        ensure(from == unit.at, "starts elsewhere")?;
        ensure(moved.blocked_by.is_some() == (moved.status == MoveStatus::Blocked), "is blocked by nobody")?;
        if let Some(other) = moved.blocked_by {
            let it = &self.units[other];
            let is_near = oracle.world.range_between(from, it.at) <= 3 || !oracle.links_from(from).is_empty();
            ensure(is_near, "is blocked from afar")?;
            ensure(it.solid && (it.team != unit.team || !it.yields || it.hold), "is blocked by a friend")?;
        }
        if from == to {
            return Ok(());
        }
        ensure(!unit.hold && oracle.moves(from).iter().any(|(next, _)| *next == to), "takes a step that it may not")?;
        ensure(!self.is_squeezed(number), "slips between two that will not make way")?;
        let is_at_rest =
            unit.goals.as_ref().is_none_or(|goals| oracle.arrives(from, goals.areas(), unit.range, unit.in_sight));
        if is_at_rest {
            let can_undo = oracle.moves(to).iter().any(|(back, _)| *back == from);
            ensure(can_undo, "makes way by a step that it cannot undo")?;
            ensure(
                oracle.cost(to) <= oracle.cost(from).map(|cost| 20.0 * (1.0 + SLACK) * cost),
                "makes way into lava",
            )?;
            ensure(
                !self.others_on(number, from).is_empty() || self.may_be_pushed(number, has_held),
                "makes way for no friend",
            )?;
        }
        Ok(())
    }

    /// Whether the unit yields, and one of its team that does not hold could step onto it. If the unit `has_held`, that
    /// one may have pushed it meanwhile, and hold now.
    fn may_be_pushed(&self, number: usize, has_held: bool) -> bool {
        let unit = &self.units[number];
        let could_push = |other: usize| {
            let (it, mut moves) = (&self.units[other], self.oracles[other].moves(self.units[other].at).into_iter());
            let touches = self.oracles[other].world.range_between(it.at, unit.at) == 1;
            it.team == unit.team
                && (!it.hold || has_held)
                && (touches || moves.any(|(to, _)| self.others_on(other, to).contains(&number)))
        };
        unit.yields && unit.solid && (0..self.units.len()).filter(|other| *other != number).any(could_push)
    }

    /// Whether the unit's step is diagonal, with a wall, a holder without a goal or an enemy on each side.
    fn is_squeezed(&self, number: usize) -> bool {
        let (unit, oracle, Stride { from, to, .. }) = (&self.units[number], self.oracles[number], self.stride(number));
        let shuts = |side: Point, moment: usize| {
            let stops = |other: usize| {
                let (it, at) = (&self.units[other], self.moves[other].path[moment]);
                let covers =
                    cells(self.oracles[other].world.covered(at)).any(|cell| within(oracle.world.covered(side), cell));
                it.solid && (it.team != unit.team || (it.hold && it.goals.is_none())) && covers
            };
            oracle.cost(side).is_none() || (0..self.units.len()).any(stops)
        };
        let is_diagonal = from.x != to.x && from.y != to.y && !oracle.world.is_hexagonal();
        unit.solid
            && is_diagonal
            && oracle.world.diagonal != Diagonal::Always
            && oracle.link(from, to).is_none()
            && self.others_on(number, from).is_empty()
            && (0..2).any(|moment| shuts(Point::new(to.x, from.y), moment) && shuts(Point::new(from.x, to.y), moment))
    }
}

/// The pairs of units that share a key.
fn meeting(keys: impl Iterator<Item = (usize, Point)>) -> HashSet<(usize, usize)> {
    let mut by_key: HashMap<Point, Vec<usize>> = HashMap::new();
    keys.for_each(|(unit, key)| by_key.entry(key).or_default().push(unit));
    let pairs = |units: &Vec<usize>| units.iter().flat_map(|a| units.iter().map(|b| (*a, *b))).collect::<Vec<_>>();
    by_key.values().filter(|units| units.len() > 1).flat_map(pairs).filter(|(a, b)| a < b).collect()
}

/// The pairs of units that overlap, given each one's position and size.
pub fn overlapping(units: impl Iterator<Item = (Point, i32)>) -> HashSet<(usize, usize)> {
    meeting(
        units
            .enumerate()
            .flat_map(|(unit, (at, size))| cells(Area::new(at.x, at.y, size, size)).map(move |cell| (unit, cell))),
    )
}

/// Asserts that no units come to overlap, swap places or cross.
#[track_caller]
fn assert_no_collision(world: &World, strides: &[Stride]) {
    let before = overlapping(strides.iter().map(|stride| (stride.from, stride.size)));
    let after = overlapping(strides.iter().map(|stride| (stride.to, stride.size)));
    let show = |(a, b): &(usize, usize)| format!("{a} {:?} and {b} {:?}", strides[*a], strides[*b]);
    assert_eq!(after.difference(&before).next().map(show), None, "two units overlap");

    // Cells that swap or cross are at the same point halfway, which doubled coordinates can name. Steps
    // between hexagons never cross.
    let halfway = move |(unit, &Stride { from, to, size }): (usize, &Stride)| {
        let stepped =
            world.digit(from, to).and_then(|digit| world.beside(from, digit)).filter(|_| !world.is_hexagonal());
        let (Area { x, y, width, height }, (in_x, in_y)) = (world.area, world.wraps());
        let fold = |along: i32, round: i32, wraps: bool| if wraps { along.rem_euclid(2 * round) } else { along };
        cells(Area::new(from.x - x, from.y - y, size, size)).filter_map(move |cell| {
            let (dx, dy) = (stepped?.x - from.x, stepped?.y - from.y);
            Some((unit, Point::new(fold(2 * cell.x + dx, width, in_x), fold(2 * cell.y + dy, height, in_y))))
        })
    };
    let crossing = meeting(strides.iter().enumerate().flat_map(halfway));
    assert_eq!(crossing.difference(&before).next().map(show), None, "two units swap or cross");
    let taken: HashSet<(Point, Point)> = strides.iter().map(|stride| (stride.from, stride.to)).collect();
    let swapped = strides.iter().find(|stride| stride.from != stride.to && taken.contains(&(stride.to, stride.from)));
    assert!(swapped.is_none(), "{swapped:?} swaps with another");
}
