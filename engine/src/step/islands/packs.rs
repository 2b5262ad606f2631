//! Cuts the islands into packs: runs of consecutive islands that one worker solves together.
//!
//! Where the cuts fall changes no result. So a pack whose islands did not change is kept, with its colouring, and only
//! the islands between such packs are cut anew.

use super::boosts::Boosts;
use super::graph::IslandGraph;
use crate::state::Bodies;
use crate::step::solve::Job;
use skerry2d_solver::IslandSet;
use std::ops::Range;

/// With so many packs each, the threads end together. To that end packs may be halved, at most so often, before their lanes are
/// too empty.
const PACKS_PER_THREAD: usize = 3;
const MOST_HALVINGS: u32 = 2;

/// The work at which to close a pack. `threads` is asked only if there is enough work to share.
pub(super) fn pack_size(islands: &IslandSet, largest: u32, threads: impl FnOnce() -> usize) -> u32 {
    let work = work_of(islands, 0..islands.count()) as usize;
    if work < 2 * largest as usize {
        return largest;
    }
    let wanted = Some(threads()).filter(|&threads| threads > 1).map_or(0, |threads| PACKS_PER_THREAD * threads);
    let halvings = (0..MOST_HALVINGS).take_while(|&halvings| work < wanted * (largest >> halvings) as usize);
    largest >> halvings.count()
}

#[derive(Debug, Default)]
pub(super) struct Packs {
    /// In island order, and then those of the moving kinematic bodies.
    jobs: Vec<Job>,
    kinematic_bodies: Vec<u32>,
    /// The jobs that a run of islands needs beyond those that it had.
    added: Vec<Job>,
    /// Jobs that are not in use, for their buffers.
    spare: Vec<Job>,
}

impl Packs {
    /// Follows a change of the islands or of their boosts, and returns how many packs are new.
    pub fn update(&mut self, graph: &IslandGraph, boosts: &Boosts, bodies: &Bodies, pack_size: u32) -> usize {
        let islands = graph.islands();
        let mut new_packs = 0;
        // The jobs before `done` are up to date, and hold the islands before `next_island`. Jobs are large, so those that
        // are kept are not moved unless the number before them changes.
        let mut done = 0;
        let mut next_island = 0;
        loop {
            let kept = (done..self.jobs.len()).find(|&index| follow(&mut self.jobs[index], graph, boosts, pack_size));
            let gap_end = kept.map_or(islands.count(), |index| self.jobs[index].pack.islands().start);
            let outdated = done..kept.unwrap_or(self.jobs.len());
            if !outdated.is_empty() || next_island < gap_end {
                let count = self.replace(outdated, next_island..gap_end, islands, boosts, pack_size);
                done += count;
                new_packs += count;
            }
            if kept.is_none() {
                break;
            }
            next_island = self.jobs[done].pack.islands().end;
            done += 1;
        }

        self.kinematic_bodies.clear();
        self.kinematic_bodies.extend(bodies.kinematic.iter());
        for bodies in self.kinematic_bodies.chunks(pack_size as usize) {
            let mut job = self.spare.pop().unwrap_or_default();
            job.pack.assign_kinematic(bodies);
            job.work = bodies.len() as u32;
            self.jobs.push(job);
            new_packs += 1;
        }
        new_packs
    }

    pub fn clear(&mut self) {
        self.spare.extend(self.jobs.drain(..).rev());
    }

    /// Shows these kinematic bodies until the next update.
    pub fn show_kinematic(&mut self, bodies: &[u32]) {
        bodies.clone_into(&mut self.kinematic_bodies);
    }

    pub fn jobs(&self) -> &[Job] {
        &self.jobs
    }

    pub fn jobs_mut(&mut self) -> &mut [Job] {
        &mut self.jobs
    }

    pub fn kinematic_bodies(&self) -> &[u32] {
        &self.kinematic_bodies
    }

    /// Puts new packs for a run of islands in the place of some jobs, and returns how many it made.
    fn replace(
        &mut self,
        outdated: Range<usize>,
        mut rest: Range<usize>,
        islands: &IslandSet,
        boosts: &Boosts,
        pack_size: u32,
    ) -> usize {
        let mut index = outdated.start;
        while !rest.is_empty() {
            // Islands share a pack only if they take the same substeps.
            let (boost, limit) = boosts.run_from(rest.clone());
            let start = rest.start;
            let mut end = first_reaching(start + 1..limit, |end| work_of(islands, start..end) >= pack_size);
            // An island that fills two packs has one to itself. Its neighbours then keep their plan, and go to other threads.
            if work_of(islands, end - 1..end) >= 2 * pack_size {
                end -= usize::from(end > start + 1);
            } else if work_of(islands, end..limit) < pack_size / 2 {
                end = limit;
            }
            if index >= outdated.end {
                self.added.push(self.spare.pop().unwrap_or_default());
            }
            let job = self.added.last_mut().unwrap_or_else(|| &mut self.jobs[index]);
            job.pack.assign_islands(start..end, boost);
            job.work = work_of(islands, start..end).saturating_mul(boost as u32);
            index += 1;
            rest.start = end;
        }
        let left_over = index.min(outdated.end)..outdated.end;
        self.spare.extend(self.jobs.splice(left_over, self.added.drain(..)));
        index - outdated.start
    }
}

/// Gives a job its islands' new numbers and boost, and returns `true`, if it can be kept.
fn follow(job: &mut Job, graph: &IslandGraph, boosts: &Boosts, pack_size: u32) -> bool {
    let Some(range) = graph.kept_islands().get_range(job.pack.islands()).filter(|range| !range.is_empty()) else {
        return false;
    };
    let (boost, end_of_boost) = boosts.run_from(range.clone());
    let work = work_of(graph.islands(), range.clone());
    // A small pack is cut again with its neighbours, or over time the packs would crumble.
    let is_small = boost == 1.0 && work < pack_size / 2;
    if end_of_boost < range.end || is_small {
        return false;
    }
    job.pack.renumber_islands(range);
    job.pack.set_boost(boost);
    job.work = work.saturating_mul(boost as u32);
    true
}

/// The cost of some islands without a boost, in contacts. A body costs about half of one, and a joint about two.
fn work_of(islands: &IslandSet, range: Range<usize>) -> u32 {
    let before = |island: usize| {
        islands.body_start()[island] / 2 + islands.constraint_start()[island] + 2 * islands.joint_start()[island]
    };
    before(range.end) - before(range.start)
}

/// The first value in `range` for which `reached`, which never turns false again, holds. Else the range's end.
fn first_reaching(mut range: Range<usize>, reached: impl Fn(usize) -> bool) -> usize {
    while !range.is_empty() {
        let middle = range.start.midpoint(range.end);
        range = if reached(middle) { range.start..middle } else { middle + 1..range.end };
    }
    range.end
}
