//! Takes timings, and sums them up.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use crate::support::{Client, eventually};

/// Waits until the index of the map at `path` is built, because the build would disturb what is measured.
pub fn await_index(client: &Client, path: &str) {
    eventually("the index", || (client.get(path).expect(200)["index"] != "building").then_some(()));
}

/// Returns the result of `work`, and the milliseconds that the work took.
pub fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let began = Instant::now();
    (work(), began.elapsed().as_secs_f64() * 1e3)
}

/// Runs `work`, and `probe` every few milliseconds meanwhile. Returns the probe's times in milliseconds.
pub fn probing<T>(probe: impl Fn() + Sync, work: impl FnOnce() -> T) -> (T, Vec<f64>) {
    /// Ends the probing even if `work` panics.
    struct Finish<'a>(&'a AtomicBool);
    impl Drop for Finish<'_> {
        fn drop(&mut self) {
            self.0.store(true, Ordering::Relaxed);
        }
    }

    let finished = AtomicBool::new(false);
    thread::scope(|scope| {
        let prober = scope.spawn(|| {
            let mut times = vec![timed(&probe).1];
            while !finished.load(Ordering::Relaxed) {
                thread::sleep(Duration::from_millis(3));
                times.push(timed(&probe).1);
            }
            times
        });
        let result = {
            let _finish = Finish(&finished);
            work()
        };
        (result, prober.join().expect("every probe to be answered"))
    })
}

/// Returns the value below which this `share` of the `values` lie.
pub fn quantile(values: &[f64], share: f64) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[((sorted.len() - 1) as f64 * share).ceil() as usize]
}

pub fn median(values: &[f64]) -> f64 {
    quantile(values, 0.5)
}

pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

pub fn geometric_mean(values: &[f64]) -> f64 {
    (values.iter().map(|value| value.ln()).sum::<f64>() / values.len() as f64).exp()
}

pub fn megabytes(bytes: u64) -> f64 {
    bytes as f64 / 1e6
}
