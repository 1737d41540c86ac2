//! Costs that are no decimals still add up to what a game expects, on every route.

use gridway::engine::*;

use crate::crowds::game::field;
use crate::examples::query;
use crate::oracle::World;
use crate::paths::for_each_seed;
use crate::{random, verify};

/// Corridors in which so many steps cost exactly `whole`, by their terrain, their length or a penalty.
fn corridors(steps: i32, whole: f64) -> Vec<(World, Overlay)> {
    let (step, plain) = (whole / f64::from(steps), field((steps + 3, 1), &[], Diagonal::default()));
    let with_costs = |costs: [f64; 2]| {
        let mut world = World { costs: costs.map(Some).into(), ..plain.clone() };
        world.terrain[steps as usize + 2] = 1;
        world
    };
    let penalties = vec![Penalty { area: plain.area, cost: step - 0.01 }];
    vec![
        (with_costs([step, step]), Overlay::default()),
        (with_costs([step, 0.013]), Overlay::default()),
        (World { straight_cost: step, diagonal_cost: 1.5 * step, ..plain.clone() }, Overlay::default()),
        (with_costs([0.01, 10_000.0]), Overlay { obstacles: Vec::new(), penalties }),
    ]
}

#[test]
fn steps_that_add_up_to_a_whole_cost_are_reported_and_limited_as_that() {
    let (start, scratch, budget) = (Point::new(0, 0), &mut Scratch::default(), &mut Budget::unlimited());
    for (steps, whole) in [(12, 2.0), (3, 1.0), (3, 2.0), (7, 10.0), (11, 3.0), (13, 17.0), (97, 5.0)] {
        for (number, (world, overlay)) in corridors(steps, whole).into_iter().enumerate() {
            let on = verify::pathfinder(&random::map(&world), Movement::default(), &overlay);
            let (goal, max_cost) = (Area::new(steps, 0, 1, 1), Some(whole));
            let (goals, range) = (Goals::One(goal), GoalRange::default());
            let path = PathQuery { max_cost, ..query((0, 0), (steps, 0)) };
            let traced = PathQuery { trace: true, algorithm: Algorithm::Astar, ..path.clone() };
            let reachable = ReachableQuery { start, max_cost: whole, with_parents: true, ..ReachableQuery::default() };
            let flow = FlowQuery { goals, range, area: None, max_cost, with_costs: true, with_goal_index: false };
            let matrix = MatrixQuery { starts: vec![start], goals: vec![goal], max_cost, ..MatrixQuery::default() };
            let Ok(Matrix::Costs(rows)) = matrix.answer(&on, scratch, budget) else { panic!("it has no limit") };
            let costs = [
                path.answer(&on, scratch, budget).unwrap().cost,
                traced.answer(&on, scratch, budget).unwrap().trace.last().map(|step| step.node.g),
                reachable.answer(&on, scratch, budget).unwrap().cells.last().map(|cell| cell.cost),
                flow.answer(&on, scratch, budget).unwrap().costs.unwrap()[0][0],
                rows[0][0],
            ];
            assert_eq!(costs, [Some(whole); 5], "{steps} steps in corridor {number}");
        }
    }
}

#[test]
fn a_reported_cost_is_enough_as_max_cost_whatever_the_weight() {
    for_each_seed(150, |rng, scratch| {
        let size = (rng.i32(6..=30), rng.i32(6..=30));
        let mut world = random::any_world(rng, size);
        world.costs[2] = Some(0.1 + rng.f64());
        let on = verify::pathfinder(&random::map(&world), Movement::default(), &Overlay::default());
        let exact = PathQuery::new(random::open_point(rng, &world), Goals::One(random::open_point(rng, &world).into()));
        let max_cost = exact.answer(&on, scratch, &mut Budget::unlimited()).unwrap().cost;
        for algorithm in [Algorithm::Auto, Algorithm::Astar] {
            let greedy = PathQuery { algorithm, max_cost, weight: Some(3.0), ..exact.clone() };
            let cost = greedy.answer(&on, scratch, &mut Budget::unlimited()).unwrap().cost;
            assert!(verify::same_or_none(cost, max_cost), "{cost:?} for {greedy:?}");
        }
    });
}
