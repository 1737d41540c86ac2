//! What the engine counts against `--cache-mb`, beside what the allocator has really handed out.
//!
//! Both counts are the whole process's, so this is one test in a binary of its own.

use std::alloc::{self, GlobalAlloc, System};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

use fastrand::Rng;
use gridway::engine::*;

struct Counting(AtomicUsize);

// SAFETY: it hands each call on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: alloc::Layout) -> *mut u8 {
        self.0.fetch_add(layout.size(), Ordering::Relaxed);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: alloc::Layout) {
        self.0.fetch_sub(layout.size(), Ordering::Relaxed);
        unsafe { System.dealloc(block, layout) }
    }
}

#[global_allocator]
static HEAP: Counting = Counting(AtomicUsize::new(0));

const SIDE: i32 = 400;

/// Asserts that what `make` leaves in memory is counted, to within a tenth.
#[track_caller]
fn counted<T>(what: &str, make: impl FnOnce() -> T) -> T {
    let (heap, resident) = (HEAP.0.load(Ordering::Relaxed), resident_bytes());
    let made = make();
    let (real, counted) = (HEAP.0.load(Ordering::Relaxed) - heap, resident_bytes() - resident);
    assert!(
        real > 10_000 && real.abs_diff(counted) <= real / 10,
        "{what}: {real} bytes are in use, and {counted} counted"
    );
    made
}

/// Random walls, and the terrain 2 to `1 + terrains`, each of which costs its number.
fn spec(terrains: u16, rng: &mut Rng) -> MapSpec {
    let mut builder = LayoutBuilder::new(u64::MAX);
    for cell in 0..SIDE * SIDE {
        let is_wall = cell > 20 * SIDE && cell < (SIDE - 20) * SIDE && rng.u16(..400) == 0;
        builder.push(Terrain::Number(if is_wall { 0.0 } else { f64::from(2 + rng.u16(..terrains)) })).unwrap();
    }
    let mut spec = MapSpec::new(builder.finish(SIDE as u64).unwrap());
    spec.movement.costs = Costs { values: true, ..Costs::default() };
    spec
}

/// A row of cells, each with a long name of its own.
fn named_spec() -> MapSpec {
    let mut builder = LayoutBuilder::new(u64::MAX);
    (0..4096).for_each(|cell| builder.push(Terrain::parse(&format!("{cell:~<60}")).unwrap()).unwrap());
    let mut spec = MapSpec::new(builder.finish(4096).unwrap());
    spec.movement.costs.other = Some(Cost::Enter(1.0));
    spec
}

/// Asks for a long path, and returns what it was asked of.
fn cross(map: &PreparedMap, movement: Movement, overlay: &Overlay) -> Pathfinder {
    let (rules, mut budget) = (map.resolve(&StatedRules { profile: None, movement }).unwrap(), Budget::unlimited());
    let pathfinder = map.pathfinder(&rules, &mut budget).unwrap().with(overlay, &mut budget).unwrap();
    let query = PathQuery::new(Point::new(0, 0), Goals::One(Point::new(SIDE - 9, SIDE - 9).into()));
    assert_eq!(query.answer(&pathfinder, &mut Scratch::default(), &mut budget).unwrap().status, Status::Found);
    pathfinder
}

#[test]
fn all_that_maps_hold_is_counted_until_it_is_freed() {
    let (rng, none) = (&mut Rng::with_seed(1), &Overlay::default());
    let point = |rng: &mut Rng| Point::new(rng.i32(0..SIDE - 1), rng.i32(20..SIDE - 20));
    counted("a map of names", || PreparedMap::new(named_spec()).unwrap());
    for terrains in [1, 5, 600] {
        let map = counted("a map", || PreparedMap::new(spec(terrains, rng)).unwrap());
        counted("its view", || map.prepare());
        counted("its index", || {
            map.request_index();
            map.build_index(
                Urgency::Now,
                &IndexCaps { bytes: usize::MAX, time: Duration::from_secs(600) },
                &AtomicBool::new(false),
            );
        });
        let set = (0..60).map(|_| Paint::Fill { area: point(rng).into(), terrain: Terrain::Number(0.0) }).collect();
        let walled = counted("a version with the tables that its searches build", || {
            let walled = map.edited(&Edit { set, ..Edit::default() }, u64::MAX).unwrap();
            (0..50).for_each(|_| drop(cross(&walled, Movement::default(), none)));
            walled
        });
        let sized = |size: u32| Movement { size: Some(size), ..Movement::default() };
        counted("views for large units", || (2..=6).for_each(|size| drop(cross(&map, sized(size), none))));
        counted("views that share their bitmaps", || {
            for n in 0..50 {
                let costs =
                    Costs { table: [(Terrain::Number(-f64::from(n) - 1.0), Cost::Blocked)].into(), ..Costs::default() };
                let rules = map
                    .resolve(&StatedRules { profile: None, movement: Movement { costs, ..Movement::default() } })
                    .unwrap();
                map.pathfinder(&rules, &mut Budget::unlimited()).unwrap();
            }
        });
        counted("the distances that a crowd leaves behind", || {
            let unit = |x: i32| {
                let goals = Some(Goals::One(Point::new(SIDE - 9 - x, SIDE - 9).into()));
                CrowdUnit { goals, ..CrowdUnit::at(Point::new(3 * x, 0)) }
            };
            let query = CrowdQuery { steps: 1, kinds: vec![Default::default()], units: (0..10).map(unit).collect() };
            query.answer(&[cross(&map, sized(2), none)], &mut Scratch::default(), &mut Budget::unlimited()).unwrap();
        });
        let penalties = vec![Penalty { area: Area::new(0, 0, SIDE, SIDE), cost: 1.0 }];
        let overlay = Overlay { obstacles: (0..50).map(|_| point(rng).into()).collect(), penalties };
        counted("a request's overlay", || cross(&map, sized(2), &overlay));

        let links = (0..2000)
            .map(|_| Link { from: point(rng), to: point(rng), cost: 500.0, one_way: false, terrain: None })
            .collect();
        let fences = (0..300).map(|_| point(rng)).map(|from| Fence {
            from,
            to: Point::new(from.x + 1, from.y),
            one_way: false,
            terrain: None,
        });
        let edit = Edit { add_links: links, add_fences: fences.collect(), ..Edit::default() };
        let next = counted("a version with links and fences", || map.edited(&edit, u64::MAX).unwrap());
        counted("their views", || {
            (1..=3).for_each(|size| drop(cross(&next, Movement { use_links: Some(false), ..sized(size) }, none)))
        });
        let river = Some(Terrain::Number(2.0));
        let add_links = edit.add_links.iter().map(|link| Link { terrain: river.clone(), ..link.clone() }).collect();
        let add_fences =
            edit.add_fences.iter().map(|fence| Fence { terrain: river.clone(), ..fence.clone() }).collect();
        let edit = Edit { add_links, add_fences, ..Edit::default() };
        let priced = counted("a version with terrains on edges", || next.edited(&edit, u64::MAX).unwrap());
        counted("a view with transitions", || {
            let road = Transition { from: None, to: None, cost: Cost::Enter(0.5) };
            cross(&priced, Movement { transitions: Some([road].into_iter().collect()), ..sized(1) }, none)
        });
        drop((map, walled, next, priced));
        assert_eq!(resident_bytes(), 0);
    }
}
