//! Groups the packs into waves, and chooses the order in which the workers start them.
//!
//! A wave is solved and merged before the next is begun, so that results need little memory. A thread that works alone
//! has a wave for each pack, which it merges while the records are still in the cache.

use crate::sort;
use crate::step::machine::{Machine, PACK_SIZE, PackOrder};
use crate::step::solve::{Job, Standing};
use skerry2d_solver::lanes::prefetch;
use skerry2d_solver::{Batch, Shift};
use std::cmp::Reverse;
use std::ops::Range;

/// An island with this much work, in contacts, is worth several threads: near ones, and far ones.
const GIANT: [u32; 2] = [2000, 24_000];
/// With less work than this beside the largest pack, another thread may cost more than it saves.
const WORTH_SHARING: [u32; 2] = [1500, 6000];
/// The packs in a wave for each thread: enough that the wait for the last of them hardly counts.
const PACKS_PER_THREAD: u64 = 32;

/// One wave's jobs.
#[derive(Debug)]
struct Span {
    jobs: Range<usize>,
    /// How many are larger than ordinary packs, and come first.
    large: usize,
    first_is_giant: bool,
}

#[derive(Debug, Default)]
pub(super) struct Waves {
    waves: Vec<Span>,
    /// The order in which to start the jobs, wave by wave.
    order: Vec<u32>,
    shared_work: Option<usize>,
    /// Whether there may be enough work for near helpers.
    pub could_be_shared: bool,
    /// What the waves were formed for.
    pub are_helpers_far: bool,
}

impl Waves {
    pub fn form(&mut self, jobs: &mut [Job], machine: &Machine, shift: &Shift) {
        self.are_helpers_far = shift.are_helpers_far();
        // The determinism suite makes packs tiny, and these shrink with them so that its small scenes use the threads.
        let scaled = |work: [u32; 2]| {
            u64::from(work[usize::from(self.are_helpers_far)]) * u64::from(machine.pack_size) / u64::from(PACK_SIZE)
        };
        let giant = scaled(GIANT);
        let worth_sharing = scaled(WORTH_SHARING);

        jobs.iter_mut().for_each(|job| job.standing = Standing::Ordinary);
        if let Some(job) = jobs.iter_mut().max_by_key(|job| job.work) {
            job.standing = if u64::from(job.work) >= giant { Standing::Giant } else { Standing::Largest };
        }
        let works = || jobs.iter().map(|job| u64::from(job.work));
        let largest = works().max().unwrap_or(0);
        let total = works().sum::<u64>();
        let is_shared = largest >= giant || total - largest >= worth_sharing;
        self.could_be_shared = is_shared || total >= u64::from(WORTH_SHARING[0]);
        self.shared_work = is_shared.then(|| total.min(u32::MAX as u64 / 16) as usize);
        let threads = if is_shared { shift.threads() as u64 } else { 1 };
        let wave_work = match machine.pack_order {
            PackOrder::LargestFirst if threads == 1 => 0,
            _ => threads * largest.max(PACKS_PER_THREAD * u64::from(machine.pack_size)),
        };

        self.waves.clear();
        self.order.clear();
        let mut work = 0;
        for (index, own) in works().enumerate() {
            work += own;
            if work >= wave_work || index + 1 == jobs.len() {
                let range = self.order.len()..index + 1;
                self.order.extend(range.start as u32..range.end as u32);
                sort_jobs(&mut self.order[range.clone()], jobs, machine);
                // A giant needs help only if it is more than one thread's share of its wave.
                let first = u64::from(jobs[self.order[range.start] as usize].work);
                let large = self.order[range.clone()]
                    .iter()
                    .take_while(|&&index| size_class(&jobs[index as usize], machine) > 0)
                    .count();
                self.waves.push(Span { jobs: range, large, first_is_giant: first >= giant && first * threads > work });
                work = 0;
            }
        }
    }

    pub fn prefetch(&self) {
        prefetch(&self.waves, 0);
        prefetch(&self.order, 0);
    }

    pub fn count(&self) -> usize {
        self.waves.len()
    }

    pub fn shared_work(&self) -> Option<usize> {
        self.shared_work
    }

    pub fn jobs(&self, wave: usize) -> Range<usize> {
        self.waves[wave].jobs.clone()
    }

    pub fn batch(&self, wave: usize) -> Batch<'_> {
        let Span { jobs, large, first_is_giant } = &self.waves[wave];
        Batch {
            order: &self.order[jobs.clone()],
            large: *large,
            first_is_giant: *first_is_giant,
            next: self.order.get(jobs.end).copied(),
        }
    }
}

/// Packs of ordinary size all count as zero and stay in order, which is kind to the caches.
fn size_class(job: &Job, machine: &Machine) -> u32 {
    job.work / (2 * machine.pack_size)
}

fn sort_jobs(order: &mut [u32], jobs: &[Job], machine: &Machine) {
    let size = |index: u32| size_class(&jobs[index as usize], machine);
    match machine.pack_order {
        PackOrder::LargestFirst => sort::unstable_by_key(order, |&index| (Reverse(size(index)), index)),
        other => sort::unstable_by_key(order, |&index| other.rank(index)),
    }
}
