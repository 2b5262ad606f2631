//! The frames of a replay, within a budget. When they outgrow it, every other one goes, so those left stay evenly
//! spaced however long the run turns out to be.

use super::changes;

/// The changes to the bodies, the joints, the contacts and the losses since the frame before.
pub type Changes = [Vec<u8>; 4];

/// What a frame takes besides its changes: at most this in the file, and about this in memory.
const FRAME_BYTES: usize = 96;

pub struct Film {
    /// Each with its step, counted from the first frame's.
    frames: Vec<(u64, Changes)>,
    bytes: usize,
    budget: usize,
    /// The steps from one frame to the next.
    pub stride: u64,
}

impl Film {
    pub fn new(budget: usize) -> Self {
        Self { frames: Vec::new(), bytes: 0, budget, stride: 1 }
    }

    pub fn count(&self) -> usize {
        self.frames.len()
    }

    /// The first frame and the newest stay, whatever they cost.
    pub fn add(&mut self, step: u64, mut changes: Changes) {
        // The newest frame stays through a thinning only because the next one's changes start from it.
        if let Some((_, stopgap)) = self.frames.pop_if(|(step, _)| !step.is_multiple_of(self.stride)) {
            self.bytes -= cost(&stopgap);
            changes = merged(&stopgap, &changes);
        }
        self.bytes += cost(&changes);
        self.frames.push((step, changes));
        while self.bytes > self.budget && self.frames.len() > 2 {
            self.thin(step);
        }
    }

    fn thin(&mut self, newest: u64) {
        self.stride *= 2;
        let mut dropped: Option<Changes> = None;
        for (step, changes) in std::mem::take(&mut self.frames) {
            let changes = match dropped.take() {
                Some(earlier) => merged(&earlier, &changes),
                None => changes,
            };
            if step.is_multiple_of(self.stride) || step == newest {
                self.frames.push((step, changes));
            } else {
                dropped = Some(changes);
            }
        }
        self.bytes = self.frames.iter().map(|(_, changes)| cost(changes)).sum();
    }

    /// For each frame its step, and then each table's changes after their length.
    pub fn into_bytes(self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(self.bytes);
        for (step, tables) in self.frames {
            changes::push_number(&mut bytes, step);
            for table in tables {
                changes::push_number(&mut bytes, table.len() as u64);
                bytes.extend(table);
            }
        }
        bytes
    }
}

fn cost(changes: &Changes) -> usize {
    FRAME_BYTES + changes.iter().map(Vec::len).sum::<usize>()
}

fn merged(first: &Changes, second: &Changes) -> Changes {
    std::array::from_fn(|table| changes::merged(&first[table], &second[table]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_run_stays_within_the_budget_and_evenly_spaced() {
        let table = |step: u64| [[(step * step) as i64; changes::COLUMNS]; 3];
        let between = |from, to| [changes::between(&table(from), &table(to)), Vec::new(), Vec::new(), Vec::new()];
        for last in [0_u64, 1, 57, 1000, 1024, 4097] {
            let mut film = Film::new(5000);
            let mut previous = 0;
            for step in 0..=last {
                if step == last || step.is_multiple_of(film.stride) {
                    film.add(step, between(std::mem::replace(&mut previous, step), step));
                    assert!(film.frames.iter().map(|(_, changes)| cost(changes)).sum::<usize>() <= 5000);
                }
            }
            let steps: Vec<u64> = (0..=last).filter(|&step| step == last || step % film.stride == 0).collect();
            let earlier = std::iter::once(0).chain(steps.iter().copied());
            let expected: Vec<_> = earlier.zip(&steps).map(|(from, &to)| (to, between(from, to))).collect();
            assert_eq!(film.frames, expected);
            assert!(film.stride == 1 || film.bytes > 2000, "{} bytes", film.bytes);
        }
    }
}
