//! Counting results.

use std::fmt;

use anyhow::Result;

#[derive(Default)]
pub struct Tally {
    pub passed: usize,
    pub skipped: usize,
    /// The name of each failure, and what went wrong.
    pub failures: Vec<(String, String)>,
}

impl Tally {
    /// Counts one check, and says how it went.
    pub fn check(&mut self, name: &str, result: Result<()>) {
        println!(
            "{} {name}",
            if result.is_ok() { "ok    " } else { "FAILED" }
        );
        match result {
            Ok(()) => self.passed += 1,
            Err(error) => self.fail(name, format!("{error:#}")),
        }
    }

    pub fn fail(&mut self, name: &str, reason: String) {
        self.failures.push((name.to_owned(), reason));
    }

    pub fn add(&mut self, other: Self) {
        self.passed += other.passed;
        self.skipped += other.skipped;
        self.failures.extend(other.failures);
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (passed, failed) = (self.passed, self.failures.len());
        write!(formatter, "{passed} passed, {failed} failed")?;
        if self.skipped > 0 {
            write!(formatter, ", {} skipped", self.skipped)?;
        }
        Ok(())
    }
}
