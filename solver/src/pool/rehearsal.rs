//! Projects a step onto threads that the machine does not have.
//!
//! One thread takes the step, cut into the pieces that so many threads would get, and times each. Whenever the real step would
//! wait for its helpers, the pieces since the last such wait are scheduled: each goes to the thread that is free first. So the
//! projection has the serial parts, the extra work of cutting, and the pieces that are too few or too uneven.
//!
//! Threads talk through cache lines, so a hand-over costs some *crossings* of one between two cores. The time of a crossing is
//! measured by whoever asks for the rehearsal.

use std::time::Duration;

/// The crossings that it takes to tell the helpers of a job and to hear that they are done. Each then reads the job's
/// description, and its first records, one after another.
const PER_JOB: f64 = 8.0;
/// The crossings for each helper that joins, and for each piece that it takes. Threads join one at a time.
const PER_HELPER: f64 = 2.0;
const PER_PIECE: f64 = 4.0;

/// The threads of a rehearsal, and what they would have saved so far. Times are in seconds.
#[derive(Clone, Copy, Debug)]
pub struct Rehearsal {
    threads: usize,
    crossing: f64,
    saved: f64,
}

impl Rehearsal {
    /// `crossing` is the time that a cache line takes from one core to another.
    pub fn new(threads: usize, crossing: Duration) -> Self {
        Self { threads: threads.max(1), crossing: crossing.as_secs_f64(), saved: 0.0 }
    }

    pub(crate) fn threads(&self) -> usize {
        self.threads
    }

    pub(crate) fn is_far(&self) -> bool {
        self.crossing > super::distance::FAR_CROSSING.as_secs_f64()
    }

    /// How long the threads would have taken for all that was rehearsed in this `time`.
    pub(crate) fn projected(&self, time: Duration) -> Duration {
        Duration::try_from_secs_f64(time.as_secs_f64() - self.saved).unwrap_or_default()
    }

    /// Schedules a job of equal pieces, which took this `time` together.
    pub(crate) fn share_evenly(&mut self, time: Duration, pieces: usize) {
        if pieces > 1 {
            let turns = pieces.div_ceil(self.threads) as f64;
            let hand_overs = PER_JOB + PER_HELPER * (pieces.min(self.threads) - 1) as f64;
            self.saved += time.as_secs_f64() * (1.0 - turns / pieces as f64) - hand_overs * self.crossing;
        }
    }

    /// Schedules a job whose pieces are started in this order.
    ///
    /// The first may be giant. `with_crew` is then a new rehearsal of its loops alone. Each thread joins its crew when no other piece
    /// is left, and so the loops are sped up only from then on.
    pub(crate) fn share(&mut self, times: &[Duration], with_crew: Option<Self>) {
        let mut ends: Vec<f64> = (0..self.threads).map(|seat| PER_HELPER * seat as f64 * self.crossing).collect();
        let mut last = 0.0;
        for time in times.iter().map(Duration::as_secs_f64) {
            let free = ends.iter_mut().min_by(|a, b| a.total_cmp(b)).expect("there is a thread");
            *free += time + PER_PIECE * self.crossing;
            last = if *free > last { *free } else { last };
        }
        if let Some(with_crew) = with_crew.filter(|_| self.threads > 1 && ends[0] == last) {
            let joining = ends[1..].iter().sum::<f64>() / (self.threads - 1) as f64;
            last -= with_crew.saved * (1.0 - joining / last);
        }
        if times.len() > 1 || with_crew.is_some() {
            self.saved += times.iter().sum::<Duration>().as_secs_f64() - last - PER_JOB * self.crossing;
        }
    }

    /// The same threads, with nothing saved yet.
    pub(crate) fn afresh(&self) -> Self {
        Self { saved: 0.0, ..*self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    #[test]
    fn a_job_takes_as_long_as_its_busiest_thread() {
        let mut rehearsal = Rehearsal::new(2, Duration::ZERO);
        rehearsal.share(&[3 * SECOND, SECOND, SECOND, 2 * SECOND], None);
        assert_eq!(rehearsal.projected(10 * SECOND), (3 + 4) * SECOND);
        rehearsal.share_evenly(3 * SECOND, 3);
        assert_eq!(rehearsal.projected(10 * SECOND).as_secs_f32(), 6.0);
    }

    #[test]
    fn a_crew_helps_a_giant_only_once_it_is_free() {
        let mut rehearsal = Rehearsal::new(2, Duration::ZERO);
        let mut with_crew = rehearsal.afresh();
        with_crew.share_evenly(8 * SECOND, 2);
        rehearsal.share(&[8 * SECOND, 2 * SECOND], Some(with_crew));
        assert_eq!(rehearsal.projected(10 * SECOND), 5 * SECOND);
    }

    #[test]
    fn pieces_that_are_shorter_than_a_hand_over_lose() {
        let mut rehearsal = Rehearsal::new(16, SECOND);
        rehearsal.share(&[SECOND; 4], None);
        assert!(rehearsal.projected(4 * SECOND) > 4 * SECOND);
    }
}
