//! What the rounds of a benchmark come to.

use super::measure::Measurement;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

pub const VERSION: u32 = 1;

#[derive(Deserialize, Serialize)]
pub struct Results {
    pub version: u32,
    pub rows: Vec<Row>,
}

impl Results {
    pub fn new(rows: Vec<Row>) -> Self {
        Self { version: VERSION, rows }
    }
}

/// One scene at one thread count.
#[derive(Debug, Default, Deserialize, Serialize)]
pub struct Row {
    pub scene: String,
    pub scale: f64,
    /// The round with the middle mean, so that the figures all come from one run.
    #[serde(flatten)]
    pub middle: Measurement,
    /// Each round's mean, ascending.
    pub rounds_ms: Vec<f64>,
    /// Of this row's step, the part outside `solve`.
    pub sequential_share: f64,
    /// These six need a row at one thread.
    pub speedup: Option<f64>,
    pub efficiency: Option<f64>,
    pub speedup_cap: Option<f64>,
    /// By thread count. Earlier releases' results lack it, and no comparison reads it.
    #[serde(skip_deserializing)]
    pub projected_speedups: BTreeMap<usize, f64>,
    /// Two of those.
    pub speedup_on_8: Option<f64>,
    pub speedup_on_16: Option<f64>,
    /// How much longer a step takes than in the baseline, as a fraction.
    pub change: Option<f64>,
    #[serde(skip)]
    hashes: Vec<String>,
}

impl Row {
    pub fn new(scene: &str, scale: f64, mut rounds: Vec<Measurement>) -> Self {
        rounds.sort_by(|a, b| a.mean_ms.total_cmp(&b.mean_ms));
        let middle = rounds[(rounds.len() - 1) / 2].clone();
        Self {
            scene: scene.to_owned(),
            scale,
            rounds_ms: rounds.iter().map(|round| round.mean_ms).collect(),
            sequential_share: ratio(middle.mean_ms - middle.phases.solve, middle.mean_ms).unwrap_or(1.0),
            hashes: rounds.into_iter().map(|round| round.hash).collect(),
            middle,
            ..Self::default()
        }
    }

    /// Has another row's runs checked with this one's.
    pub fn add_hashes_of(&mut self, other: Self) {
        self.hashes.extend(other.hashes);
    }

    /// The gap between the slowest and the fastest round, as a fraction of the middle one.
    pub fn noise(&self) -> f64 {
        let ends = self.rounds_ms.first().zip(self.rounds_ms.last());
        ends.and_then(|(fastest, slowest)| ratio(slowest - fastest, self.middle.mean_ms)).unwrap_or_default()
    }

    pub fn label(&self) -> String {
        format!("{} with --threads {}", self.scene, self.middle.threads)
    }
}

/// `None` where the clock was too coarse to give a divisor.
pub fn ratio(value: f64, whole: f64) -> Option<f64> {
    (whole > 0.0).then(|| value / whole)
}

/// Compares the rows of one scene with its row at one thread.
pub fn add_speedups(rows: &mut [Row], projected_ms: &BTreeMap<usize, f64>) {
    let Some(single) = rows.iter().find(|row| row.middle.threads == 1) else { return };
    let single_ms = single.middle.mean_ms;
    let cap = ratio(1.0, single.sequential_share);
    let speedups = projected_ms.iter().filter_map(|(&threads, &ms)| Some((threads, ratio(single_ms, ms)?)));
    let projected: BTreeMap<usize, f64> = speedups.collect();
    for row in rows {
        row.speedup = ratio(single_ms, row.middle.mean_ms);
        row.efficiency = row.speedup.map(|speedup| speedup / row.middle.threads as f64);
        row.speedup_cap = cap;
        row.speedup_on_8 = projected.get(&8).copied();
        row.speedup_on_16 = projected.get(&16).copied();
        row.projected_speedups = projected.clone();
    }
}

/// The rows of each scene.
pub fn by_scene(rows: &[Row]) -> impl Iterator<Item = &[Row]> {
    rows.chunk_by(|a, b| a.scene == b.scene && a.middle.threads < b.middle.threads)
}

/// A complaint for each scene whose runs did not all end with one hash.
pub fn hash_faults(rows: &[Row]) -> Vec<String> {
    let fault = |rows: &[Row]| {
        let first = &rows[0];
        let mut runs = rows.iter().flat_map(|row| row.hashes.iter().map(move |hash| (row, hash)));
        let (row, hash) = runs.find(|(_, hash)| **hash != first.middle.hash)?;
        Some(format!("{} gave hash {hash}, but {} gave {}", row.label(), first.label(), first.middle.hash))
    };
    by_scene(rows).filter_map(fault).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::timing::Phases;

    fn row(threads: usize, rounds: &[(f64, &str)]) -> Row {
        let round = |&(mean_ms, hash): &(f64, &str)| {
            let phases = Phases { solve: mean_ms - 2.0, ..Phases::default() };
            Measurement { threads, mean_ms, serial_ms: 2.0, phases, hash: hash.into(), ..Measurement::default() }
        };
        Row::new("pile", 1.0, rounds.iter().map(round).collect())
    }

    #[test]
    fn figures_come_from_the_middle_round() {
        let mut rows = [row(1, &[(12.0, "a"), (7.0, "a"), (8.0, "a")]), row(4, &[(4.0, "a")])];
        add_speedups(&mut rows, &[(4, 3.2), (8, 2.0)].into());
        let [single, four] = &rows;
        assert_eq!((single.middle.mean_ms, single.noise(), single.sequential_share), (8.0, 0.625, 0.25));
        assert_eq!((four.speedup, four.efficiency, four.speedup_cap), (Some(2.0), Some(0.5), Some(4.0)));
        assert_eq!((four.speedup_on_8, four.speedup_on_16), (Some(4.0), None));
        assert_eq!(four.projected_speedups, [(4, 2.5), (8, 4.0)].into());
        assert!(hash_faults(&rows).is_empty());
    }

    #[test]
    fn one_odd_hash_in_any_round_is_a_fault() {
        let rows = [row(1, &[(8.0, "a")]), row(2, &[(4.0, "a"), (5.0, "a"), (6.0, "b")])];
        assert_eq!(hash_faults(&rows), ["pile with --threads 2 gave hash b, but pile with --threads 1 gave a"]);
    }
}
