//! Prints a Markdown table of times beside the baseline's, a row at a time.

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

    pub fn finish(self) {
        let mean = |gains: &Vec<f64>| format!("**{}**", times(geometric_mean(gains)));
        let cells: Vec<String> = self.gains.iter().map(mean).collect();
        println!("| **geometric mean** | | {} |{}", cells.join(" | "), " |".repeat(self.extras));
    }
}

pub fn geometric_mean(values: &[f64]) -> f64 {
    (values.iter().map(|value| value.ln()).sum::<f64>() / values.len() as f64).exp()
}

fn times(gain: f64) -> String {
    if gain < 20.0 { format!("{gain:.1}×") } else { format!("{gain:.0}×") }
}
