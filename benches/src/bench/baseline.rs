//! Compares a benchmark with an earlier one.

use super::results::{Results, Row, VERSION, ratio};
use crate::failure::{Failure, Outcome};
use crate::{input, output};
use std::path::{Path, PathBuf};

pub struct Baseline {
    file: PathBuf,
    rows: Vec<Row>,
}

impl Baseline {
    pub fn read(file: &Path) -> Outcome<Self> {
        let results: Results = input::read_json(file, VERSION, "the output of `skerry bench --json`")?;
        Ok(Self { file: file.to_owned(), rows: results.rows })
    }

    /// Sets each row's change, and gives a complaint for each slowdown. `tolerance` is a fraction.
    pub fn compare(&self, rows: &mut [Row], tolerance: f64) -> Outcome<Vec<String>> {
        let mut slowdowns = Vec::new();
        for row in rows.iter_mut() {
            let Some(old) = self.rows.iter().find(|old| same_work(old, row)) else {
                output::remark(&format!("note: the baseline has no run like {}", row.label()));
                continue;
            };
            let before = old.middle.mean_ms;
            let now = row.middle.mean_ms;
            row.change = ratio(now - before, before);
            if let Some(change) = row.change.filter(|&change| change > tolerance && always_slower(row, old)) {
                let percent = 100.0 * change;
                slowdowns.push(format!("{} is {percent:.1}% slower: {now:.3} ms, was {before:.3}", row.label()));
            }
        }
        if rows.iter().all(|row| row.change.is_none()) {
            let cause = "nothing to compare: no run here has the same scene, bodies, steps, threads and vector level";
            return Err(Failure::bad_file(&self.file, cause));
        }
        Ok(slowdowns)
    }
}

fn same_work(old: &Row, new: &Row) -> bool {
    let a = &old.middle;
    let b = &new.middle;
    (&old.scene, a.bodies, a.steps, a.threads, &a.simd) == (&new.scene, b.bodies, b.steps, b.threads, &b.simd)
        && a.parallel_collision == b.parallel_collision
}

/// Rounds that overlap differ by no more than the noise.
fn always_slower(new: &Row, old: &Row) -> bool {
    new.rounds_ms.iter().all(|now| old.rounds_ms.iter().all(|before| now > before))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bench::measure::Measurement;

    fn slowdowns(before: [f64; 3], now: [f64; 3]) -> usize {
        let row = |rounds: [f64; 3]| {
            Row::new("pile", 1.0, rounds.map(|mean_ms| Measurement { mean_ms, ..Measurement::default() }).into())
        };
        let baseline = Baseline { file: PathBuf::new(), rows: vec![row(before)] };
        baseline.compare(&mut [row(now)], 0.05).unwrap().len()
    }

    #[test]
    fn a_slowdown_must_pass_both_the_noise_and_the_tolerance() {
        assert_eq!(slowdowns([10.0, 10.1, 10.2], [11.0, 11.1, 11.2]), 1);
        assert_eq!(slowdowns([10.0, 10.1, 11.5], [11.0, 11.1, 11.2]), 0);
        assert_eq!(slowdowns([10.0, 10.1, 10.2], [10.3, 10.4, 10.5]), 0);
        assert_eq!(slowdowns([10.0, 10.1, 10.2], [5.0, 5.1, 5.2]), 0);
    }
}
