//! A generated map, and the true costs on it.

use std::f64::consts::SQRT_2;

use fastrand::Rng;
use pathfinding::prelude::astar;
use serde_json::{Value, json};

use crate::measure::await_index;
use crate::support::Client;

pub type Point = [i32; 2];

const FLOOR: u8 = b'.';
pub const TERRAINS: [char; 2] = [FLOOR as char, '#'];
/// Cells to each wall, and a wall's greatest length.
const CELLS_A_WALL: i32 = 100;
const WALL_LENGTH: i32 = 12;
const STEP: f64 = 1e9;

#[derive(Clone)]
pub struct Level {
    pub side: i32,
    rows: Vec<Vec<u8>>,
}

impl Level {
    /// Open ground strewn with short walls, but for its rim.
    pub fn new(side: i32, rng: &mut Rng) -> Self {
        let mut level = Self { side, rows: vec![vec![FLOOR; side as usize]; side as usize] };
        for _ in 0..side * side / CELLS_A_WALL {
            let ([x, y], along_x) = ([(); 2].map(|()| rng.i32(1..side - WALL_LENGTH)), rng.bool());
            for step in 0..rng.i32(1..WALL_LENGTH) {
                level.set(if along_x { [x + step, y] } else { [x, y + step] }, '#');
            }
        }
        level
    }

    pub fn set(&mut self, [x, y]: Point, terrain: char) {
        self.rows[y as usize][x as usize] = terrain as u8;
    }

    pub fn is_free(&self, [x, y]: Point) -> bool {
        self.rows.get(y as usize).and_then(|row| row.get(x as usize)) == Some(&FLOOR)
    }

    pub fn free_cell(&self, rng: &mut Rng) -> Point {
        self.free_cell_near([0, 0], self.side, rng)
    }

    pub fn free_cell_near(&self, centre: Point, reach: i32, rng: &mut Rng) -> Point {
        let mut cells = std::iter::repeat_with(|| centre.map(|middle| middle + rng.i32(-reach..=reach)));
        cells.find(|&cell| self.is_free(cell)).expect("the draws never end")
    }

    /// A query between two free cells at most `reach` apart on each axis.
    pub fn query(&self, reach: i32, rng: &mut Rng) -> Value {
        let start = self.free_cell(rng);
        json!({"start": start, "goal": self.free_cell_near(start, reach, rng)})
    }

    pub fn upload_body(&self) -> Value {
        json!({"grid": self.rows.iter().map(|row| String::from_utf8_lossy(row)).collect::<Vec<_>>()})
    }

    /// Stores the level, and waits for its index.
    pub fn put(&self, client: &Client, path: &str) {
        client.put(path, &self.upload_body()).expect(201);
        await_index(client, path);
    }

    /// The least cost under the default rules, by the `pathfinding` crate.
    pub fn true_cost(&self, start: Point, goal: Point) -> Option<f64> {
        let (straight, diagonal) = (STEP as u64, (STEP * SQRT_2) as u64);
        let steps = |&[x, y]: &Point| {
            let around = (-1..=1).flat_map(|dy| (-1..=1).map(move |dx| (dx, dy))).filter(|&step| step != (0, 0));
            around
                .filter(move |&(dx, dy)| {
                    [[x + dx, y + dy], [x + dx, y], [x, y + dy]].iter().all(|&cell| self.is_free(cell))
                })
                .map(move |(dx, dy)| ([x + dx, y + dy], if dx == 0 || dy == 0 { straight } else { diagonal }))
        };
        let estimate = |&[x, y]: &Point| {
            let (dx, dy) = (u64::from(x.abs_diff(goal[0])), u64::from(y.abs_diff(goal[1])));
            dx.min(dy) * diagonal + dx.abs_diff(dy) * straight
        };
        astar(&start, steps, estimate, |&cell| cell == goal).map(|(_, cost)| cost as f64 / STEP)
    }
}
