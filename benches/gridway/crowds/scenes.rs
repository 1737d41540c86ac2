//! Small maps with crowds on them.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use fastrand::Rng;
use gridway::engine::*;

use crate::support::movingai::crowd_set;

/// The kinds of grid that crowds are tried on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Grid {
    EightWays,
    FourWays,
    Hexagons,
}

/// In its rows, `.` costs 1, `m` is mud that costs 3, and the rest are walls. A unit's kind is its size less one.
pub struct Scene {
    rows: Vec<String>,
    pub units: Vec<CrowdUnit>,
    pathfinders: Vec<Pathfinder>,
    scratch: Scratch,
}

pub fn walker(at: Point, goal: Point) -> CrowdUnit {
    CrowdUnit { goals: Some(Goals::One(goal.into())), ..CrowdUnit::at(at) }
}

impl Scene {
    fn new(rows: Vec<String>, grid: Grid, sizes: u32) -> Self {
        let mut builder = LayoutBuilder::new(u64::MAX);
        rows.concat().chars().for_each(|cell| builder.push(Terrain::character(cell)).expect("a cell"));
        let kind = if grid == Grid::Hexagons { GridKind::HexOddRows } else { GridKind::Square };
        let layout = builder.finish(rows[0].len() as u64).expect("whole rows").with_shape(Shape { kind, wrap: None });
        let mut spec = MapSpec::new(layout);
        let table = [('.', 1.0), ('m', 3.0)].map(|(cell, cost)| (Terrain::character(cell), Cost::Enter(cost)));
        spec.movement.costs = Costs { table: table.into_iter().collect(), values: false, other: Some(Cost::Blocked) };
        spec.movement.diagonal = (grid == Grid::FourWays).then_some(Diagonal::Never);
        let map = PreparedMap::new(spec).expect("a valid map");
        map.prepare();
        map.request_index();
        map.build_index(Urgency::Now, &IndexCaps::of_bytes(512 << 20), &AtomicBool::new(false));
        let pathfinder = |size: u32| {
            let rules = StatedRules { profile: None, movement: Movement { size: Some(size), ..Movement::default() } };
            map.pathfinder(&map.resolve(&rules).expect("valid rules"), &mut Budget::unlimited()).expect("a view")
        };
        Self {
            rows,
            units: Vec::new(),
            pathfinders: (1..=sizes).map(pathfinder).collect(),
            scratch: Scratch::default(),
        }
    }

    /// One of the sets of errands in `maps/crowds`, in four directions.
    pub fn of_set(maps: &Path, name: &str) -> Self {
        let (map, errands) = crowd_set(maps, name);
        let text = std::fs::read_to_string(map).expect("a Moving AI map");
        let mut scene = Self::new(text.lines().skip(4).map(|row| row.replace('G', ".")).collect(), Grid::FourWays, 1);
        let point = |(x, y)| Point::new(x, y);
        scene.units = errands.iter().map(|errand| walker(point(errand.start), point(errand.goal))).collect();
        scene
    }

    /// 40 units on each side of a wall change sides, through one door of one cell or through two that lie ten apart.
    pub fn of_doors(doors: usize, grid: Grid, rng: &mut Rng) -> Self {
        let (side, height, open): (_, _, &[usize]) = if doors == 1 { (17, 15, &[6]) } else { (20, 25, &[7, 17]) };
        let row = |y: usize| format!("{0}{1}{0}", ".".repeat(side), if open.contains(&y) { '.' } else { '#' });
        let mut scene = Self::new((0..height).map(row).collect(), grid, 1);
        let [left, right] = [0, 2 * side as i32 - 11].map(|first| {
            let mut cells: Vec<Point> = (0..12 * 15).map(|cell| Point::new(first + cell % 12, cell / 12)).collect();
            rng.shuffle(&mut cells);
            cells
        });
        let errand =
            |unit: usize| if unit < 40 { walker(left[unit], right[unit]) } else { walker(right[unit], left[unit]) };
        scene.units = (0..80).map(errand).collect();
        scene
    }

    /// A small map with scattered walls and mud, with units on a quarter of it. So many of them are `large`, and there
    /// are then half as many walls, so that they have somewhere to go. No goal lies in a corridor or a dead end.
    pub fn of_clutter(grid: Grid, large: usize, rng: &mut Rng) -> Self {
        let (side, ground) = if large > 0 { (18, b"#m........") } else { (14, b"##m.......") };
        let row = |_| (0..side).map(|_| char::from(ground[rng.usize(..10)])).collect();
        let mut scene = Self::new((0..side).map(row).collect(), grid, if large > 0 { 2 } else { 1 });
        let mut cells: Vec<Point> = (0..side * side).map(|cell| Point::new(cell % side, cell / side)).collect();
        let (mut starts, mut goals) = (Vec::new(), Vec::new());
        for kind in (0..scene.pathfinders.len()).rev() {
            rng.shuffle(&mut cells);
            // A unit may step off a wall, and in any direction. So the land is flooded again from a cell that is free.
            let widest = (0..8).map(|tried| scene.reach(kind, cells[tried], None)).max_by_key(Vec::len).unwrap();
            let mut land = scene.reach(kind, widest[widest.len() / 2], None);
            let count = if kind == 1 { large } else { (land.len() / 4).saturating_sub(4 * large) };
            let mut roomy: Vec<Point> = land.iter().copied().filter(|at| scene.exits(kind, *at) > 2).collect();
            let mut pick = |among: &mut Vec<Point>, taken: &mut Vec<Point>| {
                let covered =
                    |at: Point| (0..(kind as i32 + 1).pow(2)).map(move |n| Point::new(at.x + n % 2, at.y + n / 2));
                among.retain(|at| covered(*at).all(|cell| !taken.contains(&cell)));
                rng.choice(among.iter().copied()).inspect(|at| taken.extend(covered(*at)))
            };
            for _ in 0..count {
                if let (Some(start), Some(goal)) = (pick(&mut land, &mut starts), pick(&mut roomy, &mut goals)) {
                    scene.units.push(CrowdUnit { kind, ..walker(start, goal) });
                }
            }
        }
        scene
    }

    /// Gives each unit a speed of its own, from 3 to 9 ticks a cell.
    pub fn with_speeds(mut self, rng: &mut Rng) -> Self {
        for unit in &mut self.units {
            unit.speed = Some(Speed { per_tick: 100.0 / f64::from(rng.u32(300..=900)), terrain_slows: true });
        }
        self
    }

    /// Finds a cheapest path for a kind of unit.
    pub fn path(&mut self, kind: usize, start: Point, goals: Goals) -> PathAnswer {
        let query = PathQuery::new(start, goals);
        query.answer(&self.pathfinders[kind], &mut self.scratch, &mut Budget::unlimited()).expect("an answer")
    }

    /// The positions to which a kind of unit can walk from `start`, in exactly so many steps if that is given.
    fn reach(&mut self, kind: usize, start: Point, steps: Option<u64>) -> Vec<Point> {
        let (side, near) = (self.rows.len() as i32, steps.map_or(i32::MAX, |steps| steps as i32));
        let cells = (0..side * side).map(|cell| Point::new(cell % side, cell / side));
        let near = cells.filter(|cell| (cell.x - start.x).abs().max((cell.y - start.y).abs()) <= near);
        let is_reached = |cell: &Point| {
            let path = self.path(kind, start, Goals::One((*cell).into()));
            *cell != start && path.cost.is_some() && steps.is_none_or(|steps| path.steps == Some(steps))
        };
        near.filter(is_reached).collect()
    }

    fn exits(&mut self, kind: usize, at: Point) -> usize {
        self.reach(kind, at, Some(1)).len()
    }

    /// Plays one tick, and puts each unit where its move ends.
    pub fn tick(&mut self) -> Vec<Move> {
        let kinds = vec![Arc::default(); self.pathfinders.len()];
        let query = CrowdQuery { steps: 1, kinds, units: std::mem::take(&mut self.units) };
        let moves = query.answer(&self.pathfinders, &mut self.scratch, &mut Budget::unlimited()).expect("the moves");
        self.units = query.units;
        for (unit, moved) in self.units.iter_mut().zip(&moves) {
            (unit.at, unit.memo) = (moved.path[1], Some(moved.memo));
        }
        moves
    }

    /// The map, with `o` for each cell of a unit that is at its goal and `X` for those of any other.
    pub fn picture(&self) -> String {
        let mut rows: Vec<Vec<char>> = self.rows.iter().map(|row| row.chars().collect()).collect();
        for unit in &self.units {
            let mark = if unit.goals == Some(Goals::One(unit.at.into())) { 'o' } else { 'X' };
            let (x, y) = (unit.at.x as usize, unit.at.y as usize);
            rows[y..=y + unit.kind].iter_mut().for_each(|row| row[x..=x + unit.kind].fill(mark));
        }
        rows.iter().map(|row| row.iter().chain(['\n'].iter()).collect::<String>()).collect()
    }
}
