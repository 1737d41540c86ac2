//! Prints a Markdown table of times beside the baseline's, a row at a time.

use crate::measure::geometric_mean;

pub struct Table {
    /// For each column of times, each row's gain.
    gains: Vec<Vec<f64>>,
    extras: usize,
}

impl Table {
    pub fn new(title: &str, timed: &[&str], extras: &[&str]) -> Self {
        let columns = [&["map", "baseline µs"], timed, extras].concat();
        println!("\n## {title}\n\n| {} |\n|---{}|", columns.join(" | "), "|--:".repeat(columns.len() - 1));
        Self { gains: vec![Vec::new(); timed.len()], extras: extras.len() }
    }

    pub fn row(&mut self, name: &str, baseline: f64, micros: &[f64], extras: &[String]) {
        let times = micros.iter().map(|micros| format!("{micros:.1} µs, {}", times(baseline / micros)));
        let cells: Vec<String> = times.chain(extras.iter().cloned()).collect();
        println!("| {name} | {baseline:.0} | {} |", cells.join(" | "));
        self.gains.iter_mut().zip(micros).for_each(|(gains, micros)| gains.push(baseline / micros));
    }

    /// Prints the last row. Returns the geometric mean of the gains in each column of times.
    pub fn finish(self) -> Vec<f64> {
        let means: Vec<f64> = self.gains.iter().map(|gains| geometric_mean(gains)).collect();
        let cells: Vec<String> = means.iter().map(|mean| format!("**{}**", times(*mean))).collect();
        println!("| **geometric mean** | | {} |{}\n", cells.join(" | "), " |".repeat(self.extras));
        means
    }
}

fn times(gain: f64) -> String {
    if gain < 20.0 { format!("{gain:.1}×") } else { format!("{gain:.0}×") }
}
