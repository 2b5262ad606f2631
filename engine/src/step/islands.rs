//! Phase 3: builds the islands, and cuts them into packs. If no edge changed, both stay as they were.

use super::boost::{Boosts, Change};
use super::solve::Job;
use super::{Machine, PackOrder, Step};
use crate::state::State;
use skerry2d_solver::{Batch, Edge, Graph, IslandSet, JointOutline};
use std::cmp::Reverse;
use std::ops::Range;

/// An island with this much work, in contacts, is worth several threads.
const GIANT: u32 = 8000;
/// With less work than this beside the largest pack, waking another thread may cost more than it saves.
const WORTH_SHARING: u64 = 4000;
/// The packs in a wave for each thread: enough that the wait for the last of them hardly counts.
const WAVE: u64 = 32;

/// Consecutive jobs that are solved and merged before the next are begun, so that results need little memory. A
/// thread that works alone merges each job at once, while its records are still in the cache.
#[derive(Debug)]
struct Wave {
    jobs: Range<usize>,
    first_is_giant: bool,
}

#[derive(Debug, Default)]
pub(crate) struct Plan {
    pub islands: IslandSet,
    joint_edges: Vec<(Edge, JointOutline)>,
    pub(super) boosts: Boosts,
    coasting: Vec<u32>,
    /// The first `job_count` are in use. The others keep their buffers.
    jobs: Vec<Job>,
    job_count: usize,
    waves: Vec<Wave>,
    /// The order in which to start the jobs, wave by wave.
    order: Vec<u32>,
    /// Whether there is enough work for several threads.
    pub(super) is_shared: bool,
    largest_island: usize,
    /// False until the plan is made for the present state and machine.
    pub is_valid: bool,
}

impl Step<'_> {
    pub(super) fn build_islands(&mut self) {
        let state = &mut *self.state;
        let plan = &mut self.scratch.plan;
        if std::mem::take(&mut state.joints.changed) || !plan.is_valid {
            plan.joint_edges.clear();
            state.joints.awake.iter().for_each(|joint| plan.joint_edges.push(state.joints.edge(joint)));
            state.graph_changed = true;
        }
        let rebuilds = std::mem::take(&mut state.graph_changed);
        if rebuilds {
            plan.islands.build(
                state.bodies.awake.iter(),
                state.arbiters.edges.iter().map(|edge| edge.bodies),
                plan.joint_edges.iter().map(|(edge, _)| edge.bodies),
            );
            if self.is_burst {
                plan.islands.release_scratch();
            }
            plan.boosts.find_candidates(state, &plan.islands);
        }
        match plan.boosts.update(state, &plan.islands) {
            Change::None if !rebuilds => {}
            Change::Factors if !rebuilds => plan.renew_factors(),
            _ => plan.pack(state, self.machine),
        }
        let stats = &mut self.stats;
        stats.awake_bodies = plan.islands.body_order().len();
        stats.islands = plan.islands.count();
        stats.largest_island = plan.largest_island;
        stats.constraints = plan.islands.constraint_order().len();
        stats.joints = plan.islands.joint_order().len();
        stats.boosted_islands = plan.boosts.chosen().len();
        stats.packs = plan.job_count;
    }
}

impl Plan {
    pub(super) fn wave_count(&self) -> usize {
        self.waves.len()
    }

    /// A wave's jobs. Over all waves they are in island order, and then come those of the kinematic bodies, whose old
    /// poses the others read.
    pub(super) fn jobs_mut(&mut self, wave: usize) -> &mut [Job] {
        &mut self.jobs[self.waves[wave].jobs.clone()]
    }

    pub(super) fn split<'a>(&'a mut self, wave: usize, state: &'a State) -> (Graph<'a>, &'a mut [Job], Batch<'a>) {
        let Wave { jobs, first_is_giant } = &self.waves[wave];
        (
            Graph { islands: &self.islands, constraints: &state.arbiters.edges, joints: &self.joint_edges },
            &mut self.jobs,
            Batch {
                order: &self.order[jobs.clone()],
                first_is_giant: *first_is_giant,
                next: self.order.get(jobs.end).copied(),
            },
        )
    }

    pub(super) fn coasting(&self) -> &[u32] {
        &self.coasting
    }

    /// The bodies that the last step moved.
    pub fn moved_bodies(&self) -> impl Iterator<Item = u32> {
        let lists = if self.is_valid { [self.islands.body_order(), &self.coasting] } else { [&[][..]; 2] };
        lists.into_iter().flatten().copied()
    }

    fn renew_factors(&mut self) {
        for pack in self.jobs[..self.job_count].iter_mut().map(|job| &mut job.pack).filter(|pack| pack.boost() > 1.0) {
            pack.set_boost(self.boosts.of(pack.islands().start));
        }
    }

    fn pack(&mut self, state: &State, machine: &Machine) {
        let Self { islands, boosts, jobs, coasting, .. } = self;
        let mut count = 0;
        let mut add_job = |work: u32, assign: &dyn Fn(&mut Job)| {
            jobs.resize_with(jobs.len().max(count + 1), Job::default);
            jobs[count].work = work;
            assign(&mut jobs[count]);
            count += 1;
        };
        let bodies = islands.body_start();
        let constraints = islands.constraint_start();
        let joints = islands.joint_start();
        let work_before = |island: usize| bodies[island] / 2 + constraints[island] + 2 * joints[island];
        let mut start = 0;
        let mut boosted = boosts.chosen();
        while start < islands.count() {
            // Islands share a pack only if they take the same substeps.
            let boost = boosted.first().filter(|&&(island, _)| island == start).map_or(1.0, |&(_, boost)| boost);
            let limit = match boost {
                1.0 => boosted.first().map_or(islands.count(), |&(island, _)| island),
                _ => start + boosted.iter().zip(start..).take_while(|&(&own, island)| own == (island, boost)).count(),
            };
            let end =
                first_reaching(start + 1..limit, |end| work_before(end) - work_before(start) >= machine.pack_size);
            add_job((work_before(end) - work_before(start)).saturating_mul(boost as u32), &|job| {
                job.pack.assign_islands(start..end, boost)
            });
            boosted = &boosted[if boost == 1.0 { 0 } else { end - start }..];
            start = end;
        }
        coasting.clear();
        coasting.extend(state.bodies.kinematic.iter());
        for bodies in coasting.chunks(machine.pack_size as usize) {
            add_job(bodies.len() as u32, &|job| job.pack.assign_kinematic(bodies));
        }
        self.largest_island = bodies.windows(2).map(|ends| ends[1] - ends[0]).max().unwrap_or(0) as usize;
        self.job_count = count;
        self.is_valid = true;
        self.form_waves(machine);
    }

    fn form_waves(&mut self, machine: &Machine) {
        let works = || self.jobs[..self.job_count].iter().map(|job| u64::from(job.work));
        let largest = works().max().unwrap_or(0);
        let giant = GIANT.min(8 * machine.pack_size);
        let rest = works().sum::<u64>() - largest;
        self.is_shared = largest >= giant.into() || rest >= WORTH_SHARING.min(4 * u64::from(machine.pack_size));
        let threads = if self.is_shared { machine.workers.threads() as u64 } else { 1 };
        let full = match machine.pack_order {
            PackOrder::LargestFirst if threads == 1 => 0,
            _ => threads * largest.max(WAVE * u64::from(machine.pack_size)),
        };
        self.waves.clear();
        self.order.clear();
        let mut work = 0;
        for (index, own) in works().enumerate() {
            work += own;
            if work >= full || index + 1 == self.job_count {
                let jobs = self.order.len()..index + 1;
                self.order.extend(jobs.start as u32..jobs.end as u32);
                machine.sort(&mut self.order[jobs.clone()], &self.jobs);
                let first = self.jobs[self.order[jobs.start] as usize].work;
                let first_is_giant = first >= giant && u64::from(first) * threads > work;
                self.waves.push(Wave { jobs, first_is_giant });
                work = 0;
            }
        }
    }
}

impl Machine {
    fn sort(&self, order: &mut [u32], jobs: &[Job]) {
        // Packs of ordinary size stay in order, which is kind to the caches.
        let size = |index: u32| jobs[index as usize].work / (2 * self.pack_size);
        match self.pack_order {
            PackOrder::LargestFirst => order.sort_unstable_by_key(|&index| (Reverse(size(index)), index)),
            PackOrder::Reversed => order.reverse(),
            PackOrder::Shuffled(seed) => {
                order.sort_unstable_by_key(|&index| (u64::from(index) ^ seed).wrapping_mul(0x9e37_79b9_7f4a_7c15))
            }
        }
    }
}

/// The first value in `range` for which `reached`, which never turns false again, holds. Else the range's end.
fn first_reaching(mut range: Range<usize>, reached: impl Fn(usize) -> bool) -> usize {
    while !range.is_empty() {
        let middle = range.start.midpoint(range.end);
        range = if reached(middle) { range.start..middle } else { middle + 1..range.end };
    }
    range.end
}
