//! Prints figures beside their targets, and takes the timings that several parts need.

use std::process::ExitCode;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

#[derive(Default)]
pub struct Report {
    missed: usize,
}

impl Report {
    pub fn figure(&self, what: &str, value: f64, unit: &str) {
        println!("  {what:<64}{:>10} {unit}", rounded(value));
    }

    pub fn at_most(&mut self, what: &str, value: f64, unit: &str, most: f64) {
        self.judge(what, value, unit, format!("at most {}", rounded(most)), value <= most);
    }

    pub fn at_least(&mut self, what: &str, value: f64, unit: &str, least: f64) {
        self.judge(what, value, unit, format!("at least {}", rounded(least)), value >= least);
    }

    fn judge(&mut self, what: &str, value: f64, unit: &str, target: String, met: bool) {
        self.missed += usize::from(!met);
        self.figure(what, value, &format!("{unit:<4} {target}: {}", if met { "met" } else { "MISSED" }));
    }

    pub fn exit_code(&self) -> ExitCode {
        if self.missed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
    }
}

fn rounded(value: f64) -> String {
    format!("{value:.*}", if value >= 100.0 || value.fract() == 0.0 { 0 } else { 2 })
}

pub fn megabytes(bytes: u64) -> f64 {
    bytes as f64 / 1e6
}

/// The result of `work`, and the milliseconds that it took.
pub fn timed<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let began = Instant::now();
    (work(), began.elapsed().as_secs_f64() * 1e3)
}

/// Runs `work`, and `probe` every few milliseconds meanwhile. Gives the probe's times in milliseconds, sorted.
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
            times.sort_by(f64::total_cmp);
            times
        });
        let result = {
            let _finish = Finish(&finished);
            work()
        };
        (result, prober.join().expect("every probe to be answered"))
    })
}

/// The value below which this `share` of the `sorted` ones lie.
pub fn quantile(sorted: &[f64], share: f64) -> f64 {
    sorted[((sorted.len() - 1) as f64 * share).ceil() as usize]
}
