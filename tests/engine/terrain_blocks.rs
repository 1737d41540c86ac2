//! Properties of the blocks in an edit.

use fastrand::Rng;
use gridway::engine::*;

use crate::oracle::{Oracle, cells};
use crate::paths::for_each_seed;
use crate::{random, verify};

fn terrain(index: usize) -> Terrain {
    Terrain::number(index as f64).unwrap()
}

fn builder(terrains: impl IntoIterator<Item = usize>) -> LayoutBuilder {
    let mut builder = LayoutBuilder::new(u64::MAX);
    terrains.into_iter().for_each(|index| builder.push(terrain(index)).unwrap());
    builder
}

fn edited(map: &PreparedMap, set: Vec<Paint>) -> Result<PreparedMap, Fault> {
    map.edited(&Edit { set, ..Edit::default() }, u64::MAX)
}

/// The terrain of every cell, in reading order.
fn terrains(map: &PreparedMap) -> Vec<Terrain> {
    let (layout, mut row) = (map.layout(), Vec::new());
    let read = |y| {
        layout.read_row(y, &mut row);
        row.iter().map(|id| layout.terrains()[usize::from(*id)].clone()).collect::<Vec<_>>()
    };
    (0..layout.height()).flat_map(read).collect()
}

#[test]
fn a_block_and_its_runs_both_give_each_cell_its_terrain() {
    for_each_seed(150, |rng: &mut Rng, scratch| {
        let size = random::any_size(rng);
        let mut world = random::any_world(rng, size);
        let map = random::map(&world);
        map.prepare();
        let (mut blocks, mut runs) = (Vec::new(), Vec::new());
        for _ in 0..rng.u32(1..4) {
            let (longest, changes_in) = (random::pick(rng, &[3, 12, 140]), random::pick(rng, &[1, 5, 5000]));
            let area = random::area(rng, &world, longest);
            let indexes: Vec<usize> = cells(area).map(|cell| world.index(world.fold(cell))).collect();
            for index in &indexes {
                if random::one_in(rng, changes_in) {
                    world.terrain[*index] = rng.usize(..world.costs.len());
                }
            }
            let cells = builder(indexes.iter().map(|index| world.terrain[*index]));
            let block = cells.into_block(Point::new(area.x, area.y), area.width as u64);
            assert_eq!(block.runs().count(), block.run_count());
            blocks.push(Paint::Block(Box::new(block)));
        }
        for paint in &(Edit { set: blocks.clone(), ..Edit::default() }).cut_at_seams(map.layout()).set {
            match paint {
                Paint::Block(block) => {
                    runs.extend(block.runs().map(|(area, terrain)| Paint::Fill { area, terrain: terrain.clone() }))
                }
                fill => runs.push(fill.clone()),
            }
        }
        let (start, goal) = (random::point(rng, &world), random::open_point(rng, &world));
        let (uploaded, overlay) = (random::map(&world), Overlay::default());
        let oracle = Oracle::new(&world, &overlay, None);
        for map in [blocks, runs].map(|set| edited(&map, set).unwrap()) {
            assert_eq!((terrains(&map), map.blocked_cells()), (terrains(&uploaded), uploaded.blocked_cells()));
            let pathfinder = verify::pathfinder(&map, Movement::default(), &overlay);
            let query = PathQuery::new(start, Goals::One(goal.into()));
            verify::path(&pathfinder, &oracle, &oracle.dijkstra(start), &query, scratch);
        }
    });
}

#[test]
fn each_terrain_of_a_block_gets_an_id_of_its_own_when_all_are_taken() {
    let mut spec = MapSpec::new(builder(0..MAX_TERRAINS).finish(256).unwrap());
    spec.movement.costs = Costs { other: Some(Cost::Enter(1.0)), ..Costs::default() };
    let row = |cells: &[usize]| {
        vec![Paint::Block(Box::new(builder(cells.iter().copied()).into_block(Point::new(0, 0), cells.len() as u64)))]
    };
    // No cell holds the terrains 0 and 1 after this, so two ids are free.
    let map = edited(&PreparedMap::new(spec).unwrap(), row(&[2, 2])).unwrap();
    assert_eq!(terrains(&edited(&map, row(&[0, 70_000])).unwrap())[..3], [0, 70_000, 2].map(terrain));
    assert_eq!(edited(&map, row(&[0, 70_000, 70_001])).unwrap_err().kind, FaultKind::TooLarge);
}

#[test]
fn painting_a_terrain_without_a_cost_lists_the_nearest_that_have_one() {
    let map_of = |evens: usize| {
        let mut spec = MapSpec::new(builder([0]).finish(1).unwrap());
        spec.movement.costs.table = (0..evens).map(|index| (terrain(2 * index), Cost::Enter(1.0))).collect();
        PreparedMap::new(spec).unwrap()
    };
    for (evens, painted, offered) in [
        (2, 7, r#""0", "2""#),
        (20, 1, r#""0", "2", "4", "6", "8", "10", "12", "14" and 12 more"#),
        (20, 21, r#""14", "16", "18", "20", "22", "24", "26", "28" and 12 more"#),
        (20, 99, r#""24", "26", "28", "30", "32", "34", "36", "38" and 12 more"#),
    ] {
        let fill = Paint::Fill { area: Area::new(0, 0, 1, 1), terrain: terrain(painted) };
        for paint in [fill, Paint::Block(Box::new(builder([painted]).into_block(Point::new(0, 0), 1)))] {
            let fault = edited(&map_of(evens), vec![paint]).unwrap_err();
            assert_eq!(fault.kind, FaultKind::UnknownTerrain);
            assert!(fault.detail.ends_with(&format!("; the map has costs for {offered}")), "{fault}");
        }
    }
}
