//! gridway's engine in this process, with every cell of each path produced.

use std::hint::black_box;
use std::sync::atomic::AtomicBool;

use gridway::engine::*;

use super::baseline::Timed;
use super::level::{Cell, Level, Query};
use crate::measure::megabytes;

pub struct Engine {
    map: PreparedMap,
    pub scratch: Scratch,
}

pub fn point((x, y): Cell) -> Point {
    Point::new(x, y)
}

impl Engine {
    pub fn new(level: &Level) -> Self {
        let mut builder = LayoutBuilder::new(u64::MAX);
        level.characters.iter().for_each(|cell| builder.push(Terrain::character(char::from(*cell))).expect("a cell"));
        let mut spec = MapSpec::new(builder.finish(level.width as u64).expect("whole rows").with_shape(level.shape));
        let table = level
            .terrain
            .iter()
            .map(|(cell, cost)| (Terrain::character(char::from(*cell)), Cost::Enter((*cost).into())));
        spec.movement.costs = Costs { table: table.collect(), values: false, other: Some(Cost::Blocked) };
        let map = PreparedMap::new(spec).expect("a valid map");
        map.prepare();
        Self { map, scratch: Scratch::default() }
    }

    pub fn pathfinder(&self) -> Pathfinder {
        self.map.pathfinder(self.map.rules(), &mut Budget::unlimited()).expect("the map's own rules")
    }

    /// Returns the megabytes that the index holds.
    pub fn build_index(&self) -> f64 {
        let before = resident_bytes();
        self.map.request_index();
        self.map.build_index(Urgency::Now, &IndexCaps::of_bytes(512 << 20), &AtomicBool::new(false));
        assert_eq!(self.map.index_state(), IndexState::Ready);
        megabytes((resident_bytes() - before) as u64)
    }

    pub fn time(&mut self, rounds: &[Vec<Query>], algorithm: Algorithm) -> Timed {
        let pathfinder = self.pathfinder();
        Timed::in_process(rounds, |(start, goal)| {
            let query = PathQuery { algorithm, ..PathQuery::new(point(start), Goals::One(point(goal).into())) };
            black_box(query.answer(&pathfinder, &mut self.scratch, &mut Budget::unlimited()).expect("an answer")).cost
        })
    }
}
