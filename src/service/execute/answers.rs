//! A job's answers so far, kept within the limits on their size.

use super::batches::Batches;
use crate::engine::{Answer, Fault, Limit, Query};
use crate::service::buffers::{BufferShare, Buffers};
use crate::service::error::Error;

/// A query and its answer take about this much, apart from the answer's cells.
const QUERY_BYTES: usize = size_of::<Query>() + size_of::<Answer>();
/// Each cell of an answer takes this much.
const CELL_BYTES: usize = 8;
/// A job's bytes count against the buffers in steps of this many.
const HELD_STEP: usize = 64 << 10;

#[derive(Default)]
pub struct Answers {
    pub by_query: Vec<Option<Result<Answer, Fault>>>,
    /// For each batch, the cells of its answers, or why it is refused.
    pub by_batch: Vec<Result<usize, Error>>,
    refused: usize,
    cells: usize,
    share: Option<BufferShare>,
}

impl Answers {
    pub fn new(batches: &Batches) -> Self {
        let by_query = std::iter::repeat_with(|| None).take(batches.queries.len()).collect();
        Self { by_query, by_batch: vec![Ok(0); batches.count()], ..Self::default() }
    }

    pub fn is_refused(&self, batch: usize) -> bool {
        self.by_batch[batch].is_err()
    }

    pub fn are_all_refused(&self) -> bool {
        self.refused == self.by_batch.len()
    }

    pub fn add(&mut self, batch: usize, query: usize, answer: Result<Answer, Fault>) {
        let Ok(cells) = &mut self.by_batch[batch] else { return };
        let more = answer.as_ref().map_or(0, Answer::cells);
        *cells += more;
        self.cells += more;
        self.by_query[query] = Some(answer);
    }

    /// Refuses a batch, and drops the answers that it has.
    pub fn refuse(&mut self, batch: usize, batches: &Batches, error: Error) {
        let Ok(cells) = self.by_batch[batch] else { return };
        self.by_batch[batch] = Err(error);
        self.by_query[batches.queries_of(batch)].fill_with(|| None);
        self.cells -= cells;
        self.refused += 1;
    }

    /// Finds the first batch whose answers, with those of the batches before it, hold more than `most` cells. Returns
    /// it with its refusal. The engine sees to the size of a lone query's answer.
    pub fn first_too_large(&self, most: usize) -> Option<(usize, Error)> {
        if self.cells <= most || self.by_query.len() == 1 {
            return None;
        }
        let mut sum = 0;
        let batch = self.by_batch.iter().position(|cells| {
            sum += cells.as_ref().unwrap_or(&0);
            sum > most
        })?;
        let whose = if self.by_batch.len() == 1 { "the batch's" } else { "with this request, the tick's" };
        let detail = format!(
            "{whose} answers hold more than {most} points together, unless max_steps or another format shortens them"
        );
        Some((batch, Fault::over(Limit::AnswerCells, detail).into()))
    }

    /// Counts the answers against the buffers. Fails if there is no room for them.
    pub fn hold(&mut self, buffers: &Buffers) -> Result<(), Error> {
        let bytes = (self.by_query.len() * QUERY_BYTES + self.cells * CELL_BYTES) / HELD_STEP * HELD_STEP;
        match &mut self.share {
            Some(share) if bytes > share.bytes() => share.grow(bytes - share.bytes())?,
            None if bytes > 0 => self.share = Some(buffers.hold(bytes)?),
            _ => {}
        }
        Ok(())
    }
}
