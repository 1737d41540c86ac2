//! Counts path searches, for the metrics.

use crate::engine::{Answer, Method, PathAnswer, Status};

/// The upper ends of the histogram's buckets; a last one takes the rest.
pub const SEARCH_BUCKETS_US: [f64; 12] = [2.0, 5.0, 10.0, 25.0, 100.0, 250.0, 1e3, 2.5e3, 1e4, 5e4, 2.5e5, 1e6];

#[derive(Clone, Debug, Default)]
pub struct Tally {
    statuses: [u64; 4],
    searches: [[u64; SEARCH_BUCKETS_US.len() + 1]; 4],
    search_us: [f64; 4],
}

impl Tally {
    /// Counts those of `answers` that are paths.
    pub(super) fn count<'a>(&mut self, answers: impl Iterator<Item = &'a Answer>) {
        for answer in answers {
            let Answer::Path(PathAnswer { status, stats, .. }) = answer else { continue };
            let bucket = SEARCH_BUCKETS_US.iter().take_while(|&&end| end < stats.search_us).count();
            self.statuses[*status as usize] += 1;
            self.searches[stats.algorithm as usize][bucket] += 1;
            self.search_us[stats.algorithm as usize] += stats.search_us;
        }
    }

    pub fn answers(&self, status: Status) -> u64 {
        self.statuses[status as usize]
    }

    /// The searches in each bucket, and the sum of their times in microseconds.
    pub fn histogram(&self, method: Method) -> (&[u64], f64) {
        (&self.searches[method as usize], self.search_us[method as usize])
    }
}
