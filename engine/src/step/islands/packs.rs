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

#[derive(Debug, Default)]
pub(super) struct Packs {
    /// In island order, and then those of the moving kinematic bodies.
    jobs: Vec<Job>,
    kinematic_bodies: Vec<u32>,
    /// While the packs are being cut, those that stay, with the first on top.
    kept: Vec<Job>,
    /// Jobs that are not in use, for their buffers.
    spare: Vec<Job>,
}

impl Packs {
    /// Follows a change of the islands or of their boosts, and returns how many packs are new.
    pub fn update(&mut self, graph: &IslandGraph, boosts: &Boosts, bodies: &Bodies, pack_size: u32) -> usize {
        let islands = graph.islands();
        self.set_aside_kept(graph, boosts, pack_size);
        let kept_count = self.kept.len();
        let mut next = 0;
        while let Some(job) = self.kept.pop() {
            self.cut(next..job.pack.islands().start, islands, boosts, pack_size);
            next = job.pack.islands().end;
            self.jobs.push(job);
        }
        self.cut(next..islands.count(), islands, boosts, pack_size);

        self.kinematic_bodies.clear();
        self.kinematic_bodies.extend(bodies.kinematic.iter());
        for bodies in self.kinematic_bodies.chunks(pack_size as usize) {
            let mut job = self.spare.pop().unwrap_or_default();
            job.pack.assign_kinematic(bodies);
            job.work = bodies.len() as u32;
            self.jobs.push(job);
        }
        self.jobs.len() - kept_count
    }

    pub fn clear(&mut self) {
        self.spare.extend(self.jobs.drain(..).rev());
        self.kinematic_bodies.clear();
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

    /// Moves each job to `kept` or to `spare`.
    fn set_aside_kept(&mut self, graph: &IslandGraph, boosts: &Boosts, pack_size: u32) {
        for mut job in self.jobs.drain(..).rev() {
            let old = job.pack.islands();
            let Some(range) = graph.kept_islands().get_range(old).filter(|range| !range.is_empty()) else {
                self.spare.push(job);
                continue;
            };
            let (boost, end_of_boost) = boosts.run_from(range.clone());
            let work = work_of(graph.islands(), range.clone());
            // A small pack is cut again with its neighbours, or over time the packs would crumble.
            let is_small = boost == 1.0 && work < pack_size / 2;
            if end_of_boost < range.end || is_small {
                self.spare.push(job);
                continue;
            }
            job.pack.renumber_islands(range);
            job.pack.set_boost(boost);
            job.work = work.saturating_mul(boost as u32);
            self.kept.push(job);
        }
    }

    /// Appends new packs for a run of islands.
    fn cut(&mut self, mut range: Range<usize>, islands: &IslandSet, boosts: &Boosts, pack_size: u32) {
        while !range.is_empty() {
            // Islands share a pack only if they take the same substeps.
            let (boost, limit) = boosts.run_from(range.clone());
            let start = range.start;
            let mut end = first_reaching(start + 1..limit, |end| work_of(islands, start..end) >= pack_size);
            if work_of(islands, end..limit) < pack_size / 2 {
                end = limit;
            }
            let mut job = self.spare.pop().unwrap_or_default();
            job.pack.assign_islands(start..end, boost);
            job.work = work_of(islands, start..end).saturating_mul(boost as u32);
            self.jobs.push(job);
            range.start = end;
        }
    }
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
