//! A game that asks for its units' moves at each tick, checks them, and applies them.

use std::collections::HashSet;
use std::sync::Arc;

use fastrand::Rng;
use gridway::engine::*;

use super::referee::{Referee, Stride, Tick};
use crate::indexes::build_index;
use crate::oracle::{Oracle, World, cells};
use crate::{random, verify};

pub const FOUR_AND_EIGHT: [Diagonal; 2] = [Diagonal::Never, Diagonal::OnlyWhenNoObstacles];

/// `.` is floor, and any other character a wall.
pub fn world(rows: &[impl AsRef<str>], diagonal: Diagonal) -> World {
    World {
        area: Area::new(0, 0, rows[0].as_ref().len() as i32, rows.len() as i32),
        shape: Shape::default(),
        terrain: rows.iter().flat_map(|row| row.as_ref().bytes()).map(|cell| usize::from(cell != b'.')).collect(),
        costs: vec![Some(1.0), None],
        diagonal,
        straight_cost: 1.0,
        diagonal_cost: std::f64::consts::SQRT_2,
        size: 1,
        links: Vec::new(),
        use_links: true,
        sight: Default::default(),
        fences: HashSet::new(),
        edges: Default::default(),
        floors: Vec::new(),
    }
}

/// A field with these walls.
pub fn field((width, height): (i32, i32), walls: &[Area], diagonal: Diagonal) -> World {
    let mut world = world(&vec![".".repeat(width as usize); height as usize], diagonal);
    walls.iter().flat_map(|wall| cells(*wall)).for_each(|cell| world.terrain[(cell.y * width + cell.x) as usize] = 1);
    world
}

/// So many different cells of `area` that are no walls.
pub fn spots(rng: &mut Rng, world: &World, area: Area, count: usize) -> Vec<Point> {
    let mut spots = rng.choose_multiple(cells(area).filter(|cell| world.terrain[world.index(*cell)] == 0), count);
    rng.shuffle(&mut spots);
    assert_eq!(spots.len(), count);
    spots
}

pub fn idle(at: Point) -> CrowdUnit {
    CrowdUnit::at(at)
}

pub fn holder(at: Point) -> CrowdUnit {
    CrowdUnit { hold: true, ..idle(at) }
}

pub fn walker(at: Point, goal: impl Into<Area>) -> CrowdUnit {
    CrowdUnit { goals: Some(Goals::One(goal.into())), ..idle(at) }
}

/// The unit at so many ticks for a straight step on floor.
pub fn at_pace(unit: CrowdUnit, ticks: f64) -> CrowdUnit {
    CrowdUnit { speed: Some(Speed { per_tick: 1.0 / ticks, terrain_slows: true }), ..unit }
}

/// A memo as a game has it: read back from its text.
pub fn carried(memo: Memo) -> Option<Memo> {
    Some(Memo::parse(memo.text().as_str()).unwrap())
}

/// Units of kind 0 cover one cell, and those of kind 1 two by two where the map allows it.
pub struct Game {
    pub units: Vec<CrowdUnit>,
    pub progress: Vec<MoveStatus>,
    pub ticks: u32,
    /// When each unit's last step ended.
    pub arrivals: Vec<f64>,
    /// How often a unit has stood between two of its steps.
    pub halts: u32,
    referee: Referee,
    worlds: &'static [World; 2],
    oracles: [Oracle<'static>; 2],
    pathfinders: [Pathfinder; 2],
    scratch: Scratch,
}

impl Game {
    pub fn new(world: &World, units: Vec<CrowdUnit>) -> Self {
        let large = if world.shape == Shape::default() { 2 } else { 1 };
        let worlds: &[World; 2] = Box::leak(Box::new([world.clone(), World { size: large, ..world.clone() }]));
        let (map, none) = (random::map(world), Overlay::default());
        build_index(&map, usize::MAX);
        Self {
            progress: vec![MoveStatus::Moving; units.len()],
            units,
            ticks: 0,
            arrivals: Vec::new(),
            halts: 0,
            referee: Referee::default(),
            worlds,
            oracles: worlds.each_ref().map(|world| Oracle::new(world, &none, None)),
            pathfinders: [1, large as u32]
                .map(|size| verify::pathfinder(&map, Movement { size: Some(size), ..Movement::default() }, &none)),
            scratch: Scratch::default(),
        }
    }

    pub fn oracle(&self, kind: usize) -> &Oracle<'static> {
        &self.oracles[kind]
    }

    /// Plays one tick, and returns each unit's step.
    #[track_caller]
    pub fn tick(&mut self) -> Vec<Stride> {
        let query = CrowdQuery { steps: 1, kinds: vec![Arc::default(); 2], units: self.units.clone() };
        let moves = query.answer(&self.pathfinders, &mut self.scratch, &mut Budget::unlimited()).unwrap();
        let oracles: Vec<&Oracle> = self.units.iter().map(|unit| &self.oracles[unit.kind]).collect();
        let strides = self.referee.check(Tick { units: &self.units, oracles: &oracles, moves: &moves }, "a game");
        self.arrivals.resize(moves.len(), 0.0);
        for (number, moved) in moves.iter().enumerate() {
            if moved.path[0] != moved.path[1] {
                let [start, end] = moved.times.as_ref().map_or([0.0, 1.0], |times| times[0]);
                let last_end = std::mem::replace(&mut self.arrivals[number], f64::from(self.ticks) + end);
                self.halts += u32::from(last_end > 0.0 && f64::from(self.ticks) + start > last_end + 1e-6);
            }
            let unit = &mut self.units[number];
            (unit.at, unit.memo, self.progress[number]) = (moved.path[1], carried(moved.memo), moved.status);
        }
        self.ticks += 1;
        strides
    }

    /// Plays until no unit is `moving`, and then sees that none moves.
    #[track_caller]
    pub fn play_to_rest(&mut self, most_ticks: u32, seed: u64) {
        while self.progress.contains(&MoveStatus::Moving) {
            assert!(
                self.ticks < most_ticks,
                "seed {seed}, {:?}: no rest after {most_ticks} ticks\n{}",
                self.worlds[0].diagonal,
                self.picture()
            );
            self.tick();
        }
        self.assert_still(seed);
    }

    #[track_caller]
    pub fn assert_still(&mut self, seed: u64) {
        for _ in 0..20 {
            assert!(
                self.tick().iter().all(|stride| stride.from == stride.to),
                "seed {seed}: unrest\n{}",
                self.picture()
            );
        }
    }

    pub fn count(&self, progress: MoveStatus) -> usize {
        self.progress.iter().filter(|other| **other == progress).count()
    }

    /// The part of the map where the units are, with the first letter of each one's progress.
    pub fn picture(&self) -> String {
        let span = |of: fn(&CrowdUnit) -> i32| {
            self.units.iter().map(of).min().unwrap() - 2..self.units.iter().map(of).max().unwrap() + 4
        };
        let cell = |at: Point| match self
            .units
            .iter()
            .position(|unit| crate::oracle::within(self.worlds[unit.kind].covered(unit.at), at))
        {
            Some(unit) if self.units[unit].hold => 'H',
            Some(unit) => format!("{:?}", self.progress[unit]).remove(0),
            None if self.oracles[0].cost(at).is_some() => '.',
            None => '#',
        };
        let rows = span(|unit| unit.at.y)
            .take(300)
            .map(|y| span(|unit| unit.at.x).take(150).map(|x| cell(Point::new(x, y))).collect());
        rows.collect::<Vec<String>>().join("\n")
    }
}
