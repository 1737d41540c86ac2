//! A door opens or closes, and a unit beside it asks for a short path: the map's size must hardly matter.

use std::time::Instant;

use serde_json::{Value, json};

use crate::measure::median;
use crate::report::Report;
use crate::support::Server;

const MOST_RATIO: f64 = 3.0;
const ROUNDS: u32 = 7;
const FLIPS: u32 = 200;

/// A town of rooms of 16 × 16 cells, with a doorway in each wall. The wall down its middle has only the gate.
pub struct Town {
    pub server: Server,
    side: usize,
}

impl Town {
    pub fn new(store: &str, side: usize) -> Self {
        let cell = |x: usize, y: usize| match (x % 16, y % 16) {
            _ if x == side / 2 => y != side / 2 + 8,
            (0, along) | (along, 0) => along != 8,
            _ => false,
        };
        let row = |y: usize| (0..side).map(|x| if cell(x, y) { '#' } else { '.' }).collect::<String>();
        let server = Server::start(&["--store", store]);
        server.put("/maps/town", &json!({"grid": (0..side).map(row).collect::<Vec<_>>()})).expect(201);
        // The first edit drops the build of the upload's index, which would be timed otherwise.
        server.patch("/maps/town", &json!({"set": [{"area": [1, 1], "terrain": "#"}]})).expect(200);
        Self { server, side }
    }

    /// Returns the mean microseconds of an edit and a query, for the door that many rooms east of the gate.
    fn flip(&self, rooms_east: usize) -> f64 {
        let (x, y) = (self.side / 2 + 16 * rooms_east, self.side / 2 + 8);
        let query = json!({"start": [x - 3, y], "goal": [x + 3, y]});
        let started = Instant::now();
        for flip in 0..FLIPS {
            let is_open = flip % 2 == 1;
            let edit = json!({"set": [{"area": [x, y], "terrain": if is_open { "." } else { "#" }}]});
            self.server.patch("/maps/town", &edit).expect(200);
            let answer = self.server.post("/maps/town/path", &query).expect(200);
            assert_eq!(answer["cost"] == 6.0, is_open, "{answer}");
            assert_eq!(answer["cost"] == Value::Null, !is_open && rooms_east == 0, "{answer}");
        }
        started.elapsed().as_secs_f64() * 1e6 / f64::from(FLIPS)
    }
}

pub fn run(report: &mut Report) {
    for store in ["memory", "gridway.db"] {
        let towns = [256, 4096].map(|side| Town::new(store, side));
        for (door, rooms_east) in [("a room's door", 2), ("the only gate between two halves", 0)] {
            let rounds: Vec<[f64; 2]> =
                (0..ROUNDS).map(|_| towns.each_ref().map(|town| town.flip(rooms_east))).collect();
            let [small, large] = [0, 1].map(|town| median(&rounds.iter().map(|round| round[town]).collect::<Vec<_>>()));
            let what = format!("{store}, {door}: {small:.0} µs on 256², {large:.0} on 4096²");
            report.at_most(&what, large / small, "×", MOST_RATIO);
        }
    }
}
