//! Whether the helpers run near the calling thread, or far from it.
//!
//! A cache line crosses in some 40 ns between cores that share a cache, and in some 250 ns between chiplets or sockets. A job that
//! gains from a near helper can lose by a far one, and the system moves threads as it likes. So now and then the caller times a
//! helper's answer. That decides only which jobs are shared, and so changes no result.

use std::time::Duration;

/// Cores are far apart if a cache line takes longer than this between them.
pub(crate) const FAR_CROSSING: Duration = Duration::from_nanos(140);
/// The crossings that a call and its answer take.
const CROSSINGS: u32 = 3;
/// A helper that has not answered by then is not on call.
pub(super) const LONGEST_ANSWER: Duration = Duration::from_micros(5);
/// The shifts from one measurement to the next.
const PERIOD: u32 = 8;

#[derive(Debug, Default)]
pub(super) struct Distance {
    pub is_far: bool,
    /// Whether this shift is to measure, and has yet to.
    pub is_due: bool,
    /// Whether the last shift had work that near helpers would be worth having for.
    pub is_wanted: bool,
    shifts: u32,
}

impl Distance {
    pub fn start_shift(&mut self) {
        self.shifts = (self.shifts + 1) % PERIOD;
        self.is_due = std::mem::take(&mut self.is_wanted) && self.shifts == 0;
    }

    /// Takes the times in which a helper has answered, and goes by the middle one.
    pub fn note_answers(&mut self, times: [Duration; 3]) {
        self.is_far = times.iter().filter(|&&time| time > CROSSINGS * FAR_CROSSING).count() >= 2;
        self.is_due = false;
    }
}
