//! Contracts the nodes of a graph one by one, least important first: removes each, and adds the shortcuts that
//! keep the distances between the rest.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::subgoals::{Graph, Line, Slack};
use super::witness::{Witness, WitnessTarget};
use super::{MAX_DISTANCE, MemoryLimit};
use crate::engine::budget::Budget;
use crate::engine::index::BuildAborted;
use crate::engine::topology::Dirs;
use crate::engine::topology::StepCosts;

/// How many lines a search for a way around a node may read while the node is ranked.
const GLANCE: u64 = 1;
/// How many lines that search may read when the node is contracted.
const THOROUGH: u64 = 1000;
/// The fractions in a priority are summed in this many parts.
const PARTS: u64 = 1000;

/// The two edges that a shortcut stands for: from the node that it skips to its own two ends.
pub(super) type Halves = [u32; 2];
/// The halves of an edge of the subgoal graph, which is no shortcut.
pub(super) const WHOLE: Halves = [u32::MAX; 2];

/// An edge as it was when its lower end was contracted.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub upper: u32,
    pub length: u32,
    /// The half that leads to the lower end comes first.
    pub halves: Halves,
}

pub(super) struct Contracted {
    /// The nodes as they were contracted, each with the number of its edges.
    pub order: Vec<(u32, u32)>,
    /// In the same order, so that halves come before their shortcut.
    pub edges: Vec<Edge>,
}

/// What a search does not need to know of a line.
#[derive(Clone, Copy)]
struct LineDetails {
    halves: Halves,
    /// How many edges of the subgoal graph it stands for.
    hops: u32,
    /// The first steps that it can take at this end, and at the other.
    exits: [Dirs; 2],
}

struct Contraction<'a> {
    lines: Vec<Vec<Line>>,
    details: Vec<Vec<LineDetails>>,
    slack: Vec<Slack>,
    /// One more than the highest level among the neighbours that were contracted.
    levels: Vec<u32>,
    /// The pairs of a node's lines that need a shortcut.
    shortcuts: Vec<(u32, u32)>,
    by_length: Vec<(Line, u32)>,
    witness: Witness<'a>,
    line_count: usize,
}

impl Contraction<'_> {
    /// Finds the shortcuts that contracting `node` needs, looking for each way around it with `effort`.
    fn find_shortcuts(&mut self, node: u32, effort: u64, budget: &mut Budget) -> Result<(), BuildAborted> {
        let (lines, details) = (&self.lines[node as usize], &self.details[node as usize]);
        self.by_length.clear();
        self.by_length.extend(lines.iter().copied().zip(0..));
        self.by_length.sort_unstable_by_key(|(line, _)| line.length);
        self.shortcuts.clear();
        for (count, (line, index)) in self.by_length.iter().enumerate().skip(1) {
            // A way that turns slackly at the node is not shortest, and needs no shortcut.
            let slack = self.slack[node as usize].with(details[*index as usize].exits[0]);
            let taut =
                self.by_length[..count].iter().filter(|(_, other)| details[*other as usize].exits[0].0 & slack.0 == 0);
            self.witness.targets.clear();
            self.witness.targets.extend(taut.map(|&(Line { to, length }, other)| WitnessTarget {
                node: to,
                pos: self.witness.positions[to as usize],
                through: line.length + length,
                line: other,
            }));
            let read = self.witness.search(&self.lines, line.to, node, effort);
            budget.spend(1 + (read + count as u64) / 16)?;
            self.shortcuts.extend(self.witness.targets.iter().map(|target| (*index, target.line)));
        }
        Ok(())
    }

    /// How much contracting `node` should wait: its level, and by how much its shortcuts outnumber
    /// its lines. Whole numbers leave many ties, which are taken in reading order, as caches like.
    fn priority(&mut self, node: u32, budget: &mut Budget) -> Result<u32, BuildAborted> {
        self.find_shortcuts(node, GLANCE, budget)?;
        let details = &self.details[node as usize];
        let hops = |index: u32| u64::from(details[index as usize].hops);
        let added_hops: u64 = self.shortcuts.iter().map(|(a, b)| hops(*a) + hops(*b)).sum();
        let removed_hops: u64 = (0..details.len() as u32).map(hops).sum();
        let growth =
            PARTS * self.shortcuts.len() as u64 / (1 + details.len() as u64) + PARTS * added_hops / (1 + removed_hops);
        Ok(self.levels[node as usize] + (growth / PARTS) as u32)
    }

    /// Contracts the node whose priority was worked out last.
    fn contract_node(&mut self, node: u32, out: &mut Contracted, budget: &mut Budget) -> Result<(), BuildAborted> {
        if !self.shortcuts.is_empty() {
            self.find_shortcuts(node, THOROUGH, budget)?;
        }
        let lines = std::mem::take(&mut self.lines[node as usize]);
        let details = std::mem::take(&mut self.details[node as usize]);
        let first_edge = out.edges.len() as u32;
        out.order.push((node, lines.len() as u32));
        for (line, detail) in lines.iter().zip(&details) {
            out.edges.push(Edge { upper: line.to, length: line.length, halves: detail.halves });
            let other = line.to as usize;
            if let Some(back) = self.lines[other].iter().position(|back| back.to == node) {
                self.lines[other].swap_remove(back);
                self.details[other].swap_remove(back);
            }
            self.levels[other] = self.levels[other].max(self.levels[node as usize] + 1);
        }
        self.line_count -= 2 * lines.len();
        while let Some((a, b)) = self.shortcuts.pop() {
            let length = lines[a as usize].length + lines[b as usize].length;
            if length > MAX_DISTANCE {
                return Err(BuildAborted);
            }
            let hops = details[a as usize].hops.saturating_add(details[b as usize].hops);
            for (near, far) in [(a, b), (b, a)] {
                let exits = [near, far].map(|half| details[half as usize].exits[1]);
                let detail = LineDetails { halves: [first_edge + near, first_edge + far], hops, exits };
                self.add(lines[near as usize].to, Line { to: lines[far as usize].to, length }, detail);
            }
        }
        Ok(())
    }

    /// Adds a shortcut. It replaces any line between the same nodes, as it is always the shorter.
    fn add(&mut self, from: u32, line: Line, detail: LineDetails) {
        let (lines, details) = (&mut self.lines[from as usize], &mut self.details[from as usize]);
        match lines.iter().position(|old| old.to == line.to) {
            Some(old) => (lines[old], details[old]) = (line, detail),
            None => {
                lines.push(line);
                details.push(detail);
                self.line_count += 1;
            }
        }
    }

    fn bytes(&self, out: &Contracted) -> usize {
        // Lists grow by doubling, and seldom shrink.
        let line = 2 * (size_of::<Line>() + size_of::<LineDetails>());
        self.lines.len() * 128 + self.line_count * line + size_of_val(&*out.edges)
    }
}

/// Contracts every node of `graph`, which is left without its lines.
pub(super) fn contract(
    graph: &mut Graph,
    steps: StepCosts,
    memory: &mut MemoryLimit,
    budget: &mut Budget,
) -> Result<Contracted, BuildAborted> {
    let (count, line_count) = (graph.lines.len(), graph.lines.iter().map(Vec::len).sum());
    memory.hold(count * 128 + line_count * (size_of::<Line>() + size_of::<LineDetails>()))?;
    let details = |(lines, node): (&Vec<Line>, u32)| {
        let detail = |line: &Line| LineDetails {
            halves: WHOLE,
            hops: 1,
            exits: [graph.exits(node, line.to), graph.exits(line.to, node)],
        };
        lines.iter().map(detail).collect()
    };
    let mut rest = Contraction {
        details: graph.lines.iter().zip(0..).map(details).collect(),
        lines: std::mem::take(&mut graph.lines),
        slack: std::mem::take(&mut graph.slack),
        levels: vec![0; count],
        shortcuts: Vec::new(),
        by_length: Vec::new(),
        witness: Witness::new(&graph.positions, steps),
        line_count,
    };
    let mut queue = BinaryHeap::with_capacity(count);
    for node in 0..count as u32 {
        queue.push(Reverse((rest.priority(node, budget)?, node)));
    }
    let mut out = Contracted { order: Vec::with_capacity(count), edges: Vec::new() };
    // Priorities go stale as neighbours are contracted, so each is worked out again in its turn.
    while let Some(Reverse((_, node))) = queue.pop() {
        let priority = rest.priority(node, budget)?;
        if queue.peek().is_some_and(|Reverse((next, _))| priority > *next) {
            queue.push(Reverse((priority, node)));
        } else {
            rest.contract_node(node, &mut out, budget)?;
            memory.hold(rest.bytes(&out))?;
        }
    }
    Ok(out)
}
