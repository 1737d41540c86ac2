//! Prints each figure beside its target, and lists the missed targets at the end.

use std::process::ExitCode;

#[derive(Default)]
pub struct Report {
    /// The name of the part that is running.
    part: &'static str,
    met: usize,
    /// The summary has one of these lines for each missed target, and for each other failure.
    failures: Vec<String>,
}

impl Report {
    pub fn begin(&mut self, part: &'static str) {
        self.part = part;
        println!("\n# {part}");
    }

    /// Prints a figure that has no target.
    pub fn figure(&self, what: &str, value: f64, unit: &str) {
        println!("  {what:<88}{:>10} {unit}", rounded(value));
    }

    pub fn at_most(&mut self, what: &str, value: f64, unit: &str, most: f64) {
        self.judge(what, value, unit, format!("at most {}", rounded(most)), value <= most);
    }

    pub fn at_least(&mut self, what: &str, value: f64, unit: &str, least: f64) {
        self.judge(what, value, unit, format!("at least {}", rounded(least)), value >= least);
    }

    fn judge(&mut self, what: &str, value: f64, unit: &str, target: String, is_met: bool) {
        self.figure(what, value, &format!("{unit:<4} {target}: {}", if is_met { "met" } else { "MISSED" }));
        if is_met {
            self.met += 1;
        } else {
            let figure = format!("{} {unit}", rounded(value));
            self.failures.push(format!("{}: {}: {} (target: {target})", self.part, what.trim(), figure.trim()));
        }
    }

    /// Fails the run for a reason that is not a figure, such as a part that cannot run.
    pub fn fail(&mut self, reason: &str) {
        println!("  FAILED: {reason}");
        self.failures.push(format!("{}: {reason}", self.part));
    }

    /// Prints the summary, and returns the exit code of the run.
    pub fn finish(self) -> ExitCode {
        println!("\n# Summary: {} met, {} missed or failed", self.met, self.failures.len());
        self.failures.iter().for_each(|failure| println!("  {failure}"));
        if self.failures.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
    }
}

fn rounded(value: f64) -> String {
    format!("{value:.*}", if value >= 100.0 || value.fract() == 0.0 { 0 } else { 2 })
}
