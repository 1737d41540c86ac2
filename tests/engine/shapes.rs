//! What only hexagons and maps that wrap have. The other properties draw them too.

use gridway::engine::*;

use crate::oracle::{cells, within};
use crate::paths::{ask_anything, for_each_seed};
use crate::{random, verify};

/// Round so few cells, most steps cross a seam and many ways round are equal.
#[test]
fn the_smallest_maps_that_wrap_are_exact() {
    for_each_seed(600, |rng, scratch| {
        let size = (rng.i32(3..=6), rng.i32(3..=6));
        let shape = random::other_shape(rng, size);
        let mut world = random::any_world_of(rng, size, shape);
        let map = random::map(&world);
        ask_anything(rng, &map, &world, Movement::default(), 8, scratch);
        let map = map.edited(&random::edit(rng, &mut world, false), u64::MAX).unwrap();
        ask_anything(rng, &map, &world, Movement::default(), 8, scratch);
    });
}

#[test]
fn a_range_holds_the_cells_that_so_many_steps_over_open_ground_reach() {
    for_each_seed(200, |rng, scratch| {
        let size = (rng.i32(1..=20), rng.i32(1..=20));
        let shape = random::other_shape(rng, size);
        let mut world = random::even_world(rng, size, shape);
        world.terrain.fill(0);
        let (goal, range) = (random::area(rng, &world, 6), random::pick(rng, &[1, 2, 3, 7, 12, u32::MAX]));
        let mut near = world.cells_in(goal);
        for _ in 0..range.min(40) {
            near.extend(near.clone().into_iter().flat_map(|cell| world.neighbours(cell)));
            near.retain(|cell| within(world.area, *cell));
            near.sort();
            near.dedup();
        }
        let pathfinder = verify::pathfinder(&random::map(&world), Movement::default(), &Overlay::default());
        let query = FlowQuery {
            goals: Goals::One(goal),
            range: Some(range).into(),
            area: None,
            max_cost: None,
            with_costs: false,
            with_goal_index: false,
        };
        let marks = query.answer(&pathfinder, scratch, &mut Budget::unlimited()).unwrap().directions.concat();
        assert!(cells(world.area).zip(marks.chars()).all(|(at, mark)| (mark == '0') == near.contains(&at)));
    });
}

#[test]
fn a_map_is_made_again_from_its_spec_with_each_fence_once() {
    for_each_seed(60, |rng, _| {
        let size = (rng.i32(3..=9), rng.i32(3..=9));
        let shape = random::other_shape(rng, size);
        let world = random::even_world(rng, size, shape);
        let sides = cells(world.area).flat_map(|from| world.neighbours(from).map(move |to| (from, to)));
        let sides = sides.filter(|(from, to)| world.is_hexagonal() || from.x == to.x || from.y == to.y);
        let sides = sides.filter(|(from, to)| (from.y, from.x) < (to.y, to.x) && within(world.area, *to));
        let mut add_fences: Vec<Fence> = sides
            .map(|(from, to)| Fence {
                from,
                to,
                one_way: rng.bool(),
                terrain: rng.bool().then(|| random::terrain(rng.usize(..5))),
            })
            .collect();
        add_fences.retain(|_| rng.bool());
        let edit = Edit { add_fences, ..Edit::default() };
        let again = PreparedMap::new(random::map(&world).edited(&edit, u64::MAX).unwrap().spec()).unwrap();
        let fences = again.fences();
        assert_eq!((again.layout().shape(), fences.len()), (shape, edit.add_fences.len()));
        assert!(edit.add_fences.iter().all(|fence| fences.contains(fence)));

        // A two-way fence is removed from either end.
        let ends = |fence: &Fence| match fence.one_way {
            true => Ends { from: fence.from, to: fence.to },
            false => Ends { from: fence.to, to: fence.from },
        };
        let edit = Edit { remove_fences: fences.iter().map(ends).collect(), ..Edit::default() };
        assert_eq!(again.edited(&edit, u64::MAX).unwrap().fences(), []);
    });
}

#[test]
fn ranges_of_too_many_strips_are_refused() {
    let layout = Layout::open(4096, 4096, Point::default(), &[], u64::MAX / 8).unwrap();
    let map =
        PreparedMap::new(MapSpec::new(layout.with_shape(Shape { kind: GridKind::HexOddRows, wrap: None }))).unwrap();
    let goals = Goals::Several(vec![Area::new(2000, 2000, 1, 1); 5000].into());
    let query = PathQuery { range: Some(1000).into(), ..PathQuery::new(Point::new(0, 0), goals) };
    let pathfinder = verify::pathfinder(&map, Movement::default(), &Overlay::default());
    let answer = query.answer(&pathfinder, &mut Scratch::default(), &mut Budget::unlimited());
    assert!(matches!(answer, Err(Stop::Refused(Fault { kind: FaultKind::TooLarge, .. }))), "{answer:?}");
}
