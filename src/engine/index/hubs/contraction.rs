//! Takes the nodes out of a graph one by one, least important first, and adds the shortcuts that
//! keep the distances between the rest.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{MOST_DISTANCE, Room};
use crate::engine::budget::Budget;
use crate::engine::index::GaveWay;

/// The nodes that a search for a way around a node may settle. Missing one only costs a shortcut.
const MOST_SETTLED: usize = 40;

/// The two edges that a shortcut stands for: from the node that it skips to its own two ends.
pub(super) type Halves = Option<[u32; 2]>;

/// An edge as it was when its lower end was taken out.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub upper: u32,
    pub length: u32,
    /// The half that leads to the lower end comes first.
    pub halves: Halves,
}

pub(super) struct Contracted {
    /// The nodes as they were taken out, each with the number of its edges.
    pub order: Vec<(u32, u32)>,
    /// In the same order, so that halves come before their shortcut.
    pub edges: Vec<Edge>,
}

/// What a search reads of an edge between two remaining nodes.
#[derive(Clone, Copy)]
struct Line {
    to: u32,
    length: u32,
}

/// The rest of it.
#[derive(Clone, Copy)]
struct Origin {
    halves: Halves,
    /// How many edges of the first graph it stands for.
    hops: u32,
}

struct Contraction {
    lines: Vec<Vec<Line>>,
    origins: Vec<Vec<Origin>>,
    /// One more than the highest level among the neighbours that were taken out.
    levels: Vec<u32>,
    /// The pairs of a node's lines that need a shortcut.
    shortcuts: Vec<(u32, u32)>,
    witness: Witness,
    line_count: usize,
}

/// A small Dijkstra search.
struct Witness {
    distances: Vec<u32>,
    touched: Vec<u32>,
    heap: BinaryHeap<Reverse<u64>>,
}

impl Witness {
    /// Looks for ways from `from` that avoid `avoided`, until each of `targets` has one that is no
    /// longer than `lead` and its line. Returns the lines read.
    fn search(
        &mut self,
        lines: &[Vec<Line>],
        from: u32,
        avoided: u32,
        lead: u32,
        targets: &mut Vec<(Line, u32)>,
        most: usize,
    ) -> u64 {
        self.touched.drain(..).for_each(|node| self.distances[node as usize] = u32::MAX);
        self.heap.clear();
        self.touched.extend([from, avoided]);
        (self.distances[from as usize], self.distances[avoided as usize]) = (0, 0);
        self.heap.push(Reverse(from.into()));
        let (mut settled, mut read) = (0, 0);
        while let (Some(Reverse(entry)), Some((farthest, _))) = (self.heap.pop(), targets.last()) {
            let (distance, node, limit) = ((entry >> 32) as u32, entry as u32 as usize, lead + farthest.length);
            if distance > self.distances[node] {
                continue;
            }
            if distance >= limit || settled == most {
                break;
            }
            settled += 1;
            read += lines[node].len() as u64;
            for line in &lines[node] {
                let (through, known) = (distance + line.length, &mut self.distances[line.to as usize]);
                if through < *known && through <= limit {
                    if *known == u32::MAX {
                        self.touched.push(line.to);
                    }
                    *known = through;
                    self.heap.push(Reverse(u64::from(through) << 32 | u64::from(line.to)));
                }
            }
            targets.retain(|(line, _)| self.distances[line.to as usize] > lead + line.length);
        }
        read
    }
}

impl Contraction {
    /// Finds the shortcuts that taking out `node` needs, and says how much that should wait.
    fn priority(&mut self, node: u32, most_settled: usize, budget: &mut Budget) -> Result<u32, GaveWay> {
        let (lines, origins) = (&self.lines[node as usize], &self.origins[node as usize]);
        let mut by_length: Vec<(Line, u32)> = lines.iter().copied().zip(0..).collect();
        by_length.sort_unstable_by_key(|(line, _)| line.length);
        self.shortcuts.clear();
        let mut targets = Vec::new();
        for (count, (line, index)) in by_length.iter().enumerate().skip(1) {
            targets.clear();
            targets.extend(&by_length[..count]);
            budget.spend(
                1 + self.witness.search(&self.lines, line.to, node, line.length, &mut targets, most_settled) / 8,
            )?;
            self.shortcuts.extend(targets.iter().map(|(_, other)| (*index, *other)));
        }
        let hops = |index: u32| u64::from(origins[index as usize].hops);
        let added_hops: u64 = self.shortcuts.iter().map(|(a, b)| hops(*a) + hops(*b)).sum();
        let removed_hops: u64 = (0..lines.len() as u32).map(hops).sum();
        let growth =
            1000 * self.shortcuts.len() as u64 / (1 + lines.len() as u64) + 1000 * added_hops / (1 + removed_hops);
        Ok((u64::from(self.levels[node as usize]) * 1000 + growth).min(u32::MAX.into()) as u32)
    }

    /// Takes out the node whose priority was worked out last.
    fn take_out(&mut self, node: u32, out: &mut Contracted) -> Result<(), GaveWay> {
        let lines = std::mem::take(&mut self.lines[node as usize]);
        let origins = std::mem::take(&mut self.origins[node as usize]);
        let first_edge = out.edges.len() as u32;
        out.order.push((node, lines.len() as u32));
        for (line, origin) in lines.iter().zip(&origins) {
            out.edges.push(Edge { upper: line.to, length: line.length, halves: origin.halves });
            let other = line.to as usize;
            if let Some(back) = self.lines[other].iter().position(|back| back.to == node) {
                self.lines[other].swap_remove(back);
                self.origins[other].swap_remove(back);
            }
            self.levels[other] = self.levels[other].max(self.levels[node as usize] + 1);
        }
        self.line_count -= 2 * lines.len();
        for (a, b) in std::mem::take(&mut self.shortcuts) {
            let length = lines[a as usize].length + lines[b as usize].length;
            if length > MOST_DISTANCE {
                return Err(GaveWay);
            }
            let hops = origins[a as usize].hops.saturating_add(origins[b as usize].hops);
            for (near, far) in [(a, b), (b, a)] {
                let origin = Origin { halves: Some([first_edge + near, first_edge + far]), hops };
                self.add(lines[near as usize].to, Line { to: lines[far as usize].to, length }, origin);
            }
        }
        Ok(())
    }

    /// A shortcut is only ever shorter than a line that joins the same nodes.
    fn add(&mut self, from: u32, line: Line, origin: Origin) {
        let (lines, origins) = (&mut self.lines[from as usize], &mut self.origins[from as usize]);
        match lines.iter().position(|old| old.to == line.to) {
            Some(old) => (lines[old], origins[old]) = (line, origin),
            None => {
                lines.push(line);
                origins.push(origin);
                self.line_count += 1;
            }
        }
    }

    fn bytes(&self, out: &Contracted) -> usize {
        // Lists grow by doubling, and seldom shrink.
        let line = 2 * (size_of::<Line>() + size_of::<Origin>());
        self.lines.len() * 128 + self.line_count * line + size_of_val(&*out.edges)
    }
}

pub(super) fn contract(
    neighbours: Vec<Vec<(u32, u32)>>,
    room: &mut Room,
    budget: &mut Budget,
) -> Result<Contracted, GaveWay> {
    let count = neighbours.len();
    let line_count = neighbours.iter().map(Vec::len).sum();
    room.hold(count * 128 + line_count * (size_of::<Line>() + size_of::<Origin>()))?;
    let mut graph = Contraction {
        origins: neighbours.iter().map(|lines| vec![Origin { halves: None, hops: 1 }; lines.len()]).collect(),
        lines: neighbours
            .into_iter()
            .map(|lines| lines.into_iter().map(|(to, length)| Line { to, length }).collect())
            .collect(),
        levels: vec![0; count],
        shortcuts: Vec::new(),
        witness: Witness { distances: vec![u32::MAX; count], touched: Vec::new(), heap: BinaryHeap::new() },
        line_count,
    };
    let mut queue = BinaryHeap::with_capacity(count);
    for node in 0..count as u32 {
        queue.push(Reverse((graph.priority(node, MOST_SETTLED, budget)?, node)));
    }
    let mut out = Contracted { order: Vec::with_capacity(count), edges: Vec::new() };
    // Priorities go stale as neighbours are taken out, so each is worked out again in its turn.
    while let Some(Reverse((_, node))) = queue.pop() {
        let priority = graph.priority(node, MOST_SETTLED, budget)?;
        if queue.peek().is_some_and(|Reverse((next, _))| priority > *next) {
            queue.push(Reverse((priority, node)));
        } else {
            graph.take_out(node, &mut out)?;
            room.hold(graph.bytes(&out))?;
        }
    }
    Ok(out)
}
