//! Phase 5: copies the workers' results into the state, in island order whoever finished first.

use super::Step;
use super::solve::Job;
use crate::state::{Room, State};
use crate::{Event, Hit};
use skerry2d_broadphase::PairKey;
use skerry2d_solver::Pack;
use skerry2d_solver::lanes::prefetch;

/// How many items ahead a copy asks for its destination.
const AHEAD: usize = 16;

impl Step<'_> {
    pub(super) fn merge(&mut self, wave: usize) {
        let state = &mut *self.state;
        let scratch = &mut *self.scratch;
        let jobs = scratch.plan.jobs_mut(wave);
        scratch
            .hits
            .extend(jobs.iter().flat_map(|job| &job.report.hits).map(|&(slot, speed)| state.solved_hit(slot, speed)));
        for Job { pack, report, .. } in jobs {
            state.merge_contacts(pack);
            state.merge_bodies(pack, &report.rooms);
            pack.fluids().for_each(|(record, solved)| state.arbiters.fluid_impulses[record as usize] = *solved);
            pack.merge_joints(&mut state.joints.impulses);
            state.arbiters.stale.extend_from_slice(&report.stale);
            scratch.notices.append(&mut report.notices);
            self.stats.swept_bodies += report.scout.swept.len();
        }
        self.exchange_buffers(wave);
    }

    pub(super) fn conclude_merge(&mut self) {
        let state = &mut *self.state;
        let hits = &mut self.scratch.hits;
        hits.sort_unstable_by_key(|&(key, _)| key);
        state.events.extend(hits.drain(..).map(|(_, hit)| Event::Hit(hit)));
    }
}

impl State {
    fn merge_contacts(&mut self, pack: &Pack) {
        let impulses = &mut self.arbiters.impulses[..];
        pack.contacts().for_each(|(slot, solved)| impulses[slot as usize] = solved.impulses());
        if !self.arbiters.tractions.is_empty() {
            for (slot, solved) in pack.contacts() {
                let traction = &mut self.arbiters.tractions[slot as usize];
                [traction.torque, traction.total] = solved.rolling;
            }
        }
    }

    fn merge_bodies(&mut self, pack: &Pack, new_rooms: &[Room]) {
        let (bodies, new_states, new_travels) = pack.bodies();
        let states = &mut self.bodies.states[..];
        let travels = &mut self.bodies.travels[..];
        let rooms = &mut self.bodies.rooms[..];
        for (index, (((&body, new), travel), room)) in
            bodies.iter().zip(new_states).zip(new_travels).zip(new_rooms).enumerate()
        {
            prefetch(states, bodies.get(index + AHEAD).copied().unwrap_or(body));
            states[body as usize] = *new;
            travels[body as usize] = *travel;
            rooms[body as usize] = *room;
        }
    }

    /// Hits are placed by the poses from before the step.
    fn solved_hit(&self, slot: u32, speed: f32) -> (PairKey, Hit) {
        let record = &self.arbiters.records[slot as usize];
        let states = record.bodies.map(|body| &self.bodies.states[body as usize]);
        let (normal, [(first, _), (second, _)]) = self.arbiters.manifolds[slot as usize].in_world(states);
        (record.key, self.hit(record.key, states[0].center + first.midpoint(second).as_dvec2(), normal, speed))
    }
}
