//! The queries of one request, in the batches that they came in.

use std::ops::Range;

use crate::engine::{Answer, CrowdUnit, Fault, Overlay, Query, Question};
use crate::service::error::Error;

/// Queries that share an overlay. A request is one batch, but for a tick, which has one for each of its requests.
#[derive(Debug)]
pub struct Batch {
    /// Lies under the overlay of each query. A fault in it refuses the whole batch.
    pub overlay: Overlay,
    /// One that is faulty already gets that fault as its answer.
    pub queries: Vec<Result<Query, Fault>>,
}

impl Batch {
    /// Counts the units of its crowds.
    pub fn crowd_units(&self) -> usize {
        crowd_units(&self.queries)
    }
}

fn crowd_units(queries: &[Result<Query, Fault>]) -> usize {
    let units = |query: &Query| if let Question::Crowd(crowd) = &query.question { crowd.units.len() } else { 0 };
    queries.iter().flatten().map(units).sum()
}

impl From<Query> for Batch {
    fn from(query: Query) -> Self {
        Self { overlay: Overlay::default(), queries: vec![Ok(query)] }
    }
}

/// An answer for each query of a batch, or why the whole batch is refused.
pub type BatchAnswers = Result<Vec<Result<Answer, Error>>, Error>;

/// Batches whose queries are numbered through.
pub struct Batches {
    pub queries: Vec<Result<Query, Fault>>,
    /// For each batch, its overlay and the numbers of its queries.
    parts: Vec<(Overlay, Range<usize>)>,
}

impl Batches {
    pub fn new(batches: impl IntoIterator<Item = Batch>) -> Self {
        let mut all = Self { queries: Vec::new(), parts: Vec::new() };
        for Batch { overlay, queries } in batches {
            all.parts.push((overlay, all.queries.len()..all.queries.len() + queries.len()));
            if all.queries.is_empty() {
                all.queries = queries;
            } else {
                all.queries.extend(queries);
            }
        }
        all
    }

    /// The bytes that the units of its crowds take, which may be far more than their text did.
    pub fn crowd_bytes(&self) -> usize {
        crowd_units(&self.queries) * size_of::<CrowdUnit>()
    }

    pub fn count(&self) -> usize {
        self.parts.len()
    }

    /// Returns the number of the batch that holds a query.
    pub fn batch_of(&self, query: usize) -> usize {
        self.parts.partition_point(|(_, queries)| queries.end <= query)
    }

    pub fn queries_of(&self, batch: usize) -> Range<usize> {
        self.parts[batch].1.clone()
    }

    pub fn overlay_of(&self, batch: usize) -> &Overlay {
        &self.parts[batch].0
    }
}
