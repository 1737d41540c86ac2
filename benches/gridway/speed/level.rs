//! Moving AI maps and the queries that are asked on them.

use std::fs;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use gridway::engine::{Shape, Wrap};

use crate::support::movingai::{self, scenario_file};

pub type Cell = (i32, i32);
pub type Query = (Cell, Cell);

/// The terrain of the Warcraft III maps. Every other character is blocked.
pub const WEIGHTED: &[(u8, u8)] = &[(b'.', 1), (b'G', 1), (b'S', 3), (b'T', 5), (b'W', 8)];
const NOISE: &[(u8, u8)] = &[(b'.', 1), (b'2', 2), (b'S', 3), (b'T', 5), (b'W', 8)];
pub const UNIFORM: &[(u8, u8)] = &[(b'.', 1), (b'G', 1), (b'S', 1)];

/// Each figure is the best of this many rounds, and no two rounds share a query.
pub const ROUNDS: usize = 3;
pub const ROUND_QUERIES: usize = 200;

#[derive(Clone)]
pub struct Level {
    pub name: String,
    pub width: i32,
    pub height: i32,
    pub shape: Shape,
    pub characters: Vec<u8>,
    pub terrain: &'static [(u8, u8)],
    /// By character: the cost of entering, or 0 for blocked.
    costs: [u8; 256],
}

impl Level {
    pub fn new(name: &str, width: i32, characters: Vec<u8>, terrain: &'static [(u8, u8)]) -> Self {
        let mut costs = [0; 256];
        terrain.iter().for_each(|(character, cost)| costs[usize::from(*character)] = *cost);
        let height = characters.len() as i32 / width;
        Self { name: name.to_owned(), width, height, shape: Shape::default(), characters, terrain, costs }
    }

    pub fn read(file: &Path, terrain: &'static [(u8, u8)]) -> Self {
        let text = fs::read_to_string(file).unwrap_or_else(|error| panic!("{}: {error}", file.display()));
        let rows: Vec<&str> = text.lines().skip(4).filter(|row| !row.is_empty()).collect();
        let name = file.file_stem().expect("a file name").to_string_lossy();
        Self::new(&name, rows[0].len() as i32, rows.concat().into_bytes(), terrain)
    }

    /// Reads the map of this name from the folder of Moving AI maps.
    pub fn named(folder: &Path, name: &str, terrain: &'static [(u8, u8)]) -> Self {
        Self::read(&folder.join(format!("{name}.map")), terrain)
    }

    /// Hills of four octaves of value noise, 64 to 8 cells across. From the lowest ground up, 30% of the cells cost 1,
    /// 25% cost 2, 20% cost 3, 12% cost 5, 8% cost 8, and 5% are blocked.
    pub fn noise(side: usize) -> Self {
        let (mut rng, mut heights) = (Rng::with_seed(7), vec![0.0; side * side]);
        for wavelength in [64, 32, 16, 8] {
            let knots = side / wavelength + 2;
            let values: Vec<f32> = (0..knots * knots).map(|_| rng.f32() * wavelength as f32).collect();
            let blend = |along: usize, from: f32, to: f32| {
                let share = (along % wavelength) as f32 / wavelength as f32;
                from + (to - from) * share * share * (3.0 - 2.0 * share)
            };
            for (cell, height) in heights.iter_mut().enumerate() {
                let (x, y) = (cell % side, cell / side);
                let near = &values[y / wavelength * knots + x / wavelength..];
                *height += blend(y, blend(x, near[0], near[1]), blend(x, near[knots], near[knots + 1]));
            }
        }
        let mut sorted = heights.clone();
        sorted.sort_unstable_by(f32::total_cmp);
        let tops = [30, 55, 75, 87, 95].map(|percent| sorted[sorted.len() * percent / 100]);
        let characters = heights.iter().map(|height| b".2STW@"[tops.partition_point(|top| top <= height)]);
        Self::new(&format!("{side}² of noise"), side as i32, characters.collect(), NOISE)
    }

    /// Open ground with 150 patches of dearer terrain and 150 straight walls, each up to 40 cells long.
    pub fn patches(side: i32) -> Self {
        let (mut rng, mut characters) = (Rng::with_seed(3), vec![b'.'; (side * side) as usize]);
        for patch in 0..300 {
            let (long, other) = (rng.i32(8..=40), rng.i32(8..=40));
            let (character, width, height) = match patch {
                ..150 => (b"STW"[patch % 3], long, other),
                _ if rng.bool() => (b'@', long, 2),
                _ => (b'@', 2, long),
            };
            let (left, top) = (rng.i32(8..side - width), rng.i32(8..side - height));
            (top..top + height)
                .for_each(|y| characters[(y * side + left) as usize..][..width as usize].fill(character));
        }
        Self::new(&format!("{side}² of patches"), side, characters, WEIGHTED)
    }

    /// Open ground, with so many cells in a thousand walled at random.
    pub fn field(side: i32, walls: u32) -> Self {
        let mut rng = Rng::with_seed(1);
        let characters = (0..side * side).map(|_| if rng.u32(..1000) < walls { b'@' } else { b'.' }).collect();
        Self::new(&format!("{side}² with {}% walls", f64::from(walls) / 10.0), side, characters, UNIFORM)
    }

    /// Returns the width and the height, or 0 for an axis along which the level does not wrap.
    pub fn periods(&self) -> (i32, i32) {
        let wraps = |axis: Wrap| i32::from(self.shape.wrap.is_some_and(|wrap| [axis, Wrap::Both].contains(&wrap)));
        (self.width * wraps(Wrap::X), self.height * wraps(Wrap::Y))
    }

    /// Returns the cost of entering a cell, or 0 if the cell is blocked or off the map.
    #[inline]
    pub fn cost(&self, (x, y): Cell) -> u8 {
        if x < 0 || y < 0 || x >= self.width || y >= self.height {
            return 0;
        }
        self.costs[usize::from(self.characters[(y * self.width + x) as usize])]
    }

    pub fn with(&self, cells: &[Cell], character: u8) -> Self {
        let mut level = self.clone();
        cells.iter().for_each(|(x, y)| level.characters[(y * self.width + x) as usize] = character);
        level
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        (0..self.height).flat_map(|y| (0..self.width).map(move |x| (x, y)))
    }

    /// The cells of each connected region, the largest region first.
    pub fn regions(&self) -> Vec<Vec<Cell>> {
        let mut left = self.clone();
        let mut regions = Vec::new();
        for first in self.cells() {
            let (mut region, mut stack) = (Vec::new(), vec![first]);
            while let Some((x, y)) = stack.pop() {
                if left.cost((x, y)) > 0 {
                    left.characters[(y * self.width + x) as usize] = b'@';
                    region.push((x, y));
                    stack.extend([(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]);
                }
            }
            regions.extend((!region.is_empty()).then_some(region));
        }
        regions.sort_by_key(|region| std::cmp::Reverse(region.len()));
        regions
    }

    /// Rounds of random pairs in the largest region.
    pub fn random_rounds(&self) -> Vec<Vec<Query>> {
        let (cells, mut rng) = (self.regions().swap_remove(0), Rng::with_seed(1));
        let mut cell = || cells[rng.usize(..cells.len())];
        (0..ROUNDS).map(|_| (0..ROUND_QUERIES).map(|_| (cell(), cell())).collect()).collect()
    }
}

/// How many steps in eight directions lie between two cells on open ground.
pub fn steps_apart(a: Cell, b: Cell) -> i32 {
    (a.0 - b.0).abs().max((a.1 - b.1).abs())
}

/// The `.map` files of a folder that do, or do not, have scenarios beside them.
pub fn map_files(folder: &Path, with_scenarios: bool) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap_or_else(|error| panic!("{}: {error}", folder.display()));
    let mut files: Vec<PathBuf> = entries.map(|entry| entry.expect("a folder entry").path()).collect();
    files.retain(|file| {
        file.extension().is_some_and(|end| end == "map") && scenario_file(file).exists() == with_scenarios
    });
    files.sort();
    files
}

pub fn scenario_queries(map: &Path) -> Vec<Query> {
    movingai::scenarios(map).iter().map(|scenario| (scenario.start, scenario.goal)).collect()
}

/// Evenly spaced scenarios, dealt out so that each round has short and long ones alike.
pub fn scenario_rounds(map: &Path) -> Vec<Vec<Query>> {
    let all = scenario_queries(map);
    let count = all.len().min(ROUNDS * ROUND_QUERIES);
    (0..ROUNDS)
        .map(|round| (round..count).step_by(ROUNDS).map(|index| all[index * all.len() / count]).collect())
        .collect()
}
