//! From a [`Query`] to its [`Answer`]. Each kind of question has a module of its own.

mod check;
mod crowd;
mod flood;
mod flow_field;
mod matrix;
mod nearest;
mod path;
mod pathfinder;
mod reachable;
mod regions;
mod scratch;
mod sight;
mod visible;

use std::sync::Arc;

pub use check::{CheckFormat, CheckQuery};
pub use crowd::{CrowdQuery, CrowdUnit, MAX_STEPS, Move, MovePath, MoveTimes};
pub use flow_field::{FlowField, FlowQuery};
pub use matrix::{Matrix, MatrixQuery, NearGoal};
pub use nearest::NearestQuery;
pub use path::{PathAnswer, PathQuery, Reason, Stats, Status, Tactics, TraceNode, TraceStep};
pub use pathfinder::Pathfinder;
pub use reachable::{MoveRange, ReachableQuery, Reached};
pub use regions::{Region, Regions, RegionsQuery, Sampling};
pub use scratch::{QueryHelpers, Scratch};
pub use sight::SightQuery;
pub use visible::{FieldOfView, VisibleQuery};

use super::budget::{Budget, Stop};
use super::fault::Fault;
use super::geometry::Point;
use super::map::StatedRules;
use super::view::Overlay;

/// One question about a map, with the rules that it is asked under.
#[derive(Clone, Debug)]
pub struct Query {
    /// Queries of a batch that share this `Arc` have their rules resolved once.
    pub rules: Arc<StatedRules>,
    pub overlay: Overlay,
    /// Counted from the request's arrival.
    pub timeout_ms: Option<u64>,
    pub question: Question,
}

impl Query {
    /// The movement rules of each kind of unit that it is asked for. Only a crowd has other kinds than its `rules`.
    pub fn kinds(&self) -> &[Arc<StatedRules>] {
        match &self.question {
            Question::Crowd(crowd) => &crowd.kinds,
            _ => std::slice::from_ref(&self.rules),
        }
    }

    /// Points a fault in the rules of one of [`Self::kinds`] at where they are stated.
    pub fn locate(&self, kind: usize, fault: Fault) -> Fault {
        let Question::Crowd(crowd) = &self.question else { return fault };
        fault.at(format!("/units/{}", crowd.units.iter().take_while(|member| member.kind != kind).count()))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Question {
    Path(PathQuery),
    Crowd(CrowdQuery),
    Reachable(ReachableQuery),
    FlowField(FlowQuery),
    Matrix(MatrixQuery),
    LineOfSight(SightQuery),
    Visible(VisibleQuery),
    Nearest(NearestQuery),
    Check(CheckQuery),
    Regions(RegionsQuery),
}

/// The answer to the [`Question`] of the same name.
#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    Path(PathAnswer),
    Crowd(Vec<Move>),
    Reachable(MoveRange),
    FlowField(FlowField),
    Matrix(Matrix),
    LineOfSight(Vec<bool>),
    Visible(Vec<FieldOfView>),
    Nearest(Option<Point>),
    Check(Vec<Option<usize>>),
    Regions(Regions),
}

impl Answer {
    /// The points, cells and trace nodes that it holds.
    pub fn cells(&self) -> usize {
        match self {
            Self::Path(path) => path.cells(),
            Self::Crowd(moves) => moves.iter().map(|moved| moved.path.len()).sum(),
            Self::Reachable(range) => range.cells.len(),
            Self::FlowField(field) => field.directions.iter().map(String::len).sum(),
            Self::Matrix(matrix) => matrix.cells(),
            Self::LineOfSight(clear) => clear.len(),
            Self::Visible(views) => views.iter().map(|view| view.cells.len()).sum(),
            Self::Nearest(_) => 1,
            Self::Check(broken_at) => broken_at.len(),
            Self::Regions(regions) => regions.cells(),
        }
    }
}

impl Question {
    /// `pathfinders` has one for each of [`Query::kinds`].
    pub fn answer(
        &self,
        pathfinders: &[Pathfinder],
        scratch: &mut Scratch,
        budget: &mut Budget,
    ) -> Result<Answer, Stop> {
        let on = || &pathfinders[0];
        match self {
            Self::Crowd(query) => query.answer(pathfinders, scratch, budget).map(Answer::Crowd),
            Self::Path(query) => query.answer(on(), scratch, budget).map(Answer::Path),
            Self::Reachable(query) => query.answer(on(), scratch, budget).map(Answer::Reachable),
            Self::FlowField(query) => query.answer(on(), scratch, budget).map(Answer::FlowField),
            Self::Matrix(query) => query.answer(on(), scratch, budget).map(Answer::Matrix),
            Self::LineOfSight(query) => query.answer(on(), budget).map(Answer::LineOfSight),
            Self::Visible(query) => query.answer(on(), budget).map(Answer::Visible),
            Self::Nearest(query) => query.answer(on(), scratch, budget).map(Answer::Nearest),
            Self::Check(query) => query.answer(on(), budget).map(Answer::Check),
            Self::Regions(query) => query.answer(on(), budget).map(Answer::Regions),
        }
    }

    /// The answer if time runs out before there is one. Only a path has any: it gave up.
    pub fn timed_out(&self) -> Option<Answer> {
        match self {
            Self::Path(query) => Some(Answer::Path(query.timed_out())),
            _ => None,
        }
    }

    /// Roughly how many cells lie between a path's start and its first goal: a hint at how long it will take.
    pub fn span(&self) -> Option<u32> {
        let Self::Path(PathQuery { start, goals, .. }) = self else { return None };
        goals.areas().first().map(|goal| start.x.abs_diff(goal.x).max(start.y.abs_diff(goal.y)))
    }
}
