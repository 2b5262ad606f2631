//! The state's arrays that a solve's results are copied to.

use crate::state::{Clearance, State};
use crate::step::solve::{Job, Kind};
use skerry2d_solver::lanes::prefetch;
use skerry2d_solver::{BodyState, ContactImpulses, RowImpulses, Travel};

/// How many bodies ahead a copy asks for its destination.
const PREFETCH: usize = 16;

/// A range of each array.
pub(super) struct Targets<'a> {
    /// By kind, the index in the world of the first record here.
    firsts: [usize; Kind::ALL.len()],
    poses: &'a mut [BodyState],
    travels: &'a mut [Travel],
    clearances: &'a mut [Clearance],
    contacts: &'a mut [ContactImpulses],
    joints: [&'a mut [RowImpulses]; 3],
}

impl<'a> Targets<'a> {
    /// The whole arrays, for the results of these jobs and no others.
    pub fn new(state: &'a mut State, jobs: &[Job], step_contacts: usize) -> Self {
        let State { bodies, caches, pairs, joints, .. } = state;
        let written = || jobs.iter().map(|job| (job.pack.bodies().0, job.report.span(Kind::Body)));
        let slots = jobs.iter().flat_map(|job| job.pack.contacts()).map(|(slot, _)| slot);
        Self {
            firsts: Default::default(),
            poses: bodies.states.to_write_within(written()),
            travels: caches.travels.to_write_within(written()),
            clearances: caches.clearances.to_write_within(written()),
            contacts: pairs.impulses_to_write(step_contacts, slots),
            joints: joints.impulses.each_mut().map(|row| &mut row[..]),
        }
    }

    /// Takes the records before an index of each kind off the front, as far as there are any.
    pub fn split_before(&mut self, ends: [usize; Kind::ALL.len()]) -> Self {
        fn front<'a, T>(items: &mut &'a mut [T], count: usize) -> &'a mut [T] {
            items.split_off_mut(..count).expect("the count is at most the length")
        }
        let firsts = self.firsts;
        let counts =
            Kind::ALL.map(|kind| ends[kind as usize].saturating_sub(firsts[kind as usize]).min(self.len(kind)));
        self.firsts = Kind::ALL.map(|kind| firsts[kind as usize] + counts[kind as usize]);
        let [bodies, contacts, joints] = counts;
        Self {
            firsts,
            poses: front(&mut self.poses, bodies),
            travels: front(&mut self.travels, bodies),
            clearances: front(&mut self.clearances, bodies),
            contacts: front(&mut self.contacts, contacts),
            joints: self.joints.each_mut().map(|row| front(row, joints)),
        }
    }

    /// Copies those of a job's records that lie in these ranges.
    pub fn copy(&mut self, job: &Job) {
        for kind in Kind::ALL {
            let first = self.firsts[kind as usize];
            let span = job.report.span(kind);
            if span.end <= first || first + self.len(kind) <= span.start {
                continue;
            }
            match kind {
                Kind::Body => self.copy_bodies(job, first),
                Kind::Contact => {
                    let impulses = &mut *self.contacts;
                    for (slot, solved) in job.pack.contacts() {
                        if let Some(old) = impulses.get_mut((slot as usize).wrapping_sub(first)) {
                            *old = solved.impulses();
                        }
                    }
                }
                Kind::Joint => job.pack.merge_joints(&mut self.joints, first),
            }
        }
    }

    fn copy_bodies(&mut self, job: &Job, first: usize) {
        let (bodies, new_poses, new_travels) = job.pack.bodies();
        debug_assert_eq!(bodies.len(), job.report.clearances.len());
        let poses = &mut *self.poses;
        let travels = &mut self.travels[..poses.len()];
        let clearances = &mut self.clearances[..poses.len()];
        let results = new_poses.iter().zip(new_travels).zip(&job.report.clearances);
        for (place, (&body, ((pose, travel), clearance))) in bodies.iter().zip(results).enumerate() {
            let index = (body as usize).wrapping_sub(first);
            if index < poses.len() {
                // To ask for another thread's line would take it away from that thread.
                let ahead = bodies.get(place + PREFETCH).map_or(index, |&body| (body as usize).wrapping_sub(first));
                prefetch(poses, ahead.min(poses.len() - 1) as u32);
                poses[index] = *pose;
                travels[index] = *travel;
                clearances[index] = *clearance;
            }
        }
    }

    fn len(&self, kind: Kind) -> usize {
        match kind {
            Kind::Body => self.poses.len(),
            Kind::Contact => self.contacts.len(),
            Kind::Joint => self.joints[0].len(),
        }
    }
}
