//! Counts path searches. A batch keeps its own tally and adds it to the server's once.

use crate::engine::{Method, Stats, Status};

/// The upper ends of the histogram's buckets; a last one takes the rest.
pub const SEARCH_BUCKETS_US: [f64; 12] = [2.0, 5.0, 10.0, 25.0, 100.0, 250.0, 1e3, 2.5e3, 1e4, 5e4, 2.5e5, 1e6];

#[derive(Clone, Debug, Default)]
pub struct Tally {
    statuses: [u64; 4],
    searches: [[u64; SEARCH_BUCKETS_US.len() + 1]; 4],
    search_us: [f64; 4],
}

impl Tally {
    pub(super) fn count(&mut self, status: Status, stats: &Stats) {
        let bucket = SEARCH_BUCKETS_US.iter().take_while(|&&end| end < stats.search_us).count();
        self.statuses[status as usize] += 1;
        self.searches[stats.algorithm as usize][bucket] += 1;
        self.search_us[stats.algorithm as usize] += stats.search_us;
    }

    pub(super) fn add(&mut self, other: &Self) {
        add_each(&mut self.statuses, &other.statuses);
        add_each(self.searches.as_flattened_mut(), other.searches.as_flattened());
        add_each(&mut self.search_us, &other.search_us);
    }

    /// The count of searches, and their mean time in microseconds.
    pub(super) fn pace(&self) -> (u64, f64) {
        let searches = self.statuses.iter().sum::<u64>();
        (searches, self.search_us.iter().sum::<f64>() / searches.max(1) as f64)
    }

    pub fn answers(&self, status: Status) -> u64 {
        self.statuses[status as usize]
    }

    /// The searches in each bucket, and the sum of their times in microseconds.
    pub fn histogram(&self, method: Method) -> (&[u64], f64) {
        (&self.searches[method as usize], self.search_us[method as usize])
    }
}

fn add_each<T: Copy + std::ops::AddAssign>(sums: &mut [T], more: &[T]) {
    sums.iter_mut().zip(more).for_each(|(sum, &more)| *sum += more);
}
