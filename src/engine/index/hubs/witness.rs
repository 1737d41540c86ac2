//! Looks for ways around a node that are no longer than the ways through it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::subgoals::Line;
use crate::engine::geometry::Pos;
use crate::engine::topology::StepCosts;

const FAR: u32 = u32::MAX / 2;

/// A neighbour of the node, and the length of the way to it through the node.
#[derive(Clone, Copy)]
pub(super) struct WitnessTarget {
    pub node: u32,
    pub pos: Pos,
    pub through: u32,
    /// Which of the node's lines leads to it.
    pub line: u32,
}

/// A Dijkstra search that keeps to where a target may yet be reached in time.
/// A way that it misses only costs a needless shortcut.
pub(super) struct Witness<'a> {
    /// The farthest comes last.
    pub targets: Vec<WitnessTarget>,
    pub positions: &'a [Pos],
    steps: StepCosts,
    distances: Vec<u32>,
    touched: Vec<u32>,
    /// Nodes that were reached, and whose lines are not read yet.
    fringe: Vec<u32>,
    heap: BinaryHeap<Reverse<u64>>,
}

impl<'a> Witness<'a> {
    pub fn new(positions: &'a [Pos], steps: StepCosts) -> Self {
        let distances = vec![FAR; positions.len()];
        Self {
            targets: Vec::new(),
            positions,
            steps,
            distances,
            touched: Vec::new(),
            fringe: Vec::new(),
            heap: BinaryHeap::new(),
        }
    }

    /// Drops the targets that `from` reaches as quickly without `avoided`. It spreads until it has
    /// read `effort` lines, and returns all that it read.
    pub fn search(&mut self, lines: &[Vec<Line>], from: u32, avoided: u32, effort: u64) -> u64 {
        self.touched.drain(..).for_each(|node| self.distances[node as usize] = FAR);
        self.heap.clear();
        self.touched.push(from);
        self.distances[from as usize] = 0;
        let (mut next, mut read) = (Some(from).filter(|_| !self.targets.is_empty()), 0);
        while let Some(node) = next {
            read += lines[node as usize].len() as u64;
            self.relax(&lines[node as usize], self.distances[node as usize], avoided);
            self.targets.retain(|target| self.distances[target.node as usize] > target.through);
            if read >= effort || self.targets.is_empty() {
                // One step back from a target meets the search's fringe, which doubles its reach cheaply.
                self.targets.retain(|target| {
                    read += lines[target.node as usize].len() as u64;
                    !lines[target.node as usize]
                        .iter()
                        .any(|line| self.distances[line.to as usize] + line.length <= target.through)
                });
                break;
            }
            next = self.next_promising();
        }
        read
    }

    fn relax(&mut self, lines: &[Line], distance: u32, avoided: u32) {
        let limit = self.targets.last().map_or(0, |farthest| farthest.through);
        self.fringe.clear();
        for line in lines {
            let (through, known) = (distance + line.length, &mut self.distances[line.to as usize]);
            if through <= limit && through < *known && line.to != avoided {
                *known = through;
                self.fringe.push(line.to);
            }
        }
        self.touched.extend(&self.fringe);
    }

    /// Whether a way on from `node` over open ground would be short enough for some target.
    fn is_promising(&self, node: u32) -> bool {
        let (pos, distance) = (self.positions[node as usize], u64::from(self.distances[node as usize]));
        self.targets.iter().any(|target| distance + self.steps.octile(pos, target.pos) <= target.through.into())
    }

    fn next_promising(&mut self) -> Option<u32> {
        for &node in &self.fringe {
            if self.is_promising(node) {
                self.heap.push(Reverse(u64::from(self.distances[node as usize]) << 32 | u64::from(node)));
            }
        }
        loop {
            let Reverse(entry) = self.heap.pop()?;
            let (distance, node) = ((entry >> 32) as u32, entry as u32);
            if self.distances[node as usize] == distance && self.is_promising(node) {
                return Some(node);
            }
        }
    }
}
