//! Phase 5: copies the workers' results into the state, in island order whoever finished first.

use super::Step;
use crate::state::State;
use crate::{Event, Hit};
use skerry2d_broadphase::PairKey;
use skerry2d_solver::lanes::prefetch;

/// How many items ahead a copy asks for its destination.
const AHEAD: usize = 16;

impl Step<'_> {
    pub(super) fn merge(&mut self) {
        let (state, jobs) = (&mut *self.state, self.scratch.plan.jobs());
        // Hits are placed by the poses from before the step.
        let hits = &mut self.scratch.hits;
        hits.extend(jobs.iter().flat_map(|job| &job.hits).map(|&(slot, speed)| state.hit(slot, speed)));
        hits.sort_unstable_by_key(|&(key, _)| key);
        state.events.extend(hits.drain(..).map(|(_, hit)| Event::Hit(hit)));

        for job in jobs {
            let impulses = &mut state.arbiters.impulses[..];
            let (slots, results) = job.pack.contacts();
            for (index, (&slot, solved)) in slots.iter().zip(results).enumerate() {
                prefetch(impulses, slots.get(index + AHEAD).copied().unwrap_or(slot));
                impulses[slot as usize] = *solved;
            }
            job.pack.fluids().for_each(|(record, solved)| state.arbiters.fluid_impulses[record as usize] = *solved);
            job.pack.merge_joints(&mut state.joints.impulses);
            state.arbiters.stale.extend_from_slice(&job.stale);

            let (bodies, new_states, new_travels) = job.pack.bodies();
            let (states, travels, rooms) =
                (&mut state.bodies.states[..], &mut state.bodies.travels[..], &mut state.bodies.rooms[..]);
            for (index, (((&body, new), travel), room)) in
                bodies.iter().zip(new_states).zip(new_travels).zip(&job.rooms).enumerate()
            {
                prefetch(states, bodies.get(index + AHEAD).copied().unwrap_or(body));
                (states[body as usize], travels[body as usize], rooms[body as usize]) = (*new, *travel, *room);
            }
            self.stats.swept_bodies += job.fast.len();
        }
        jobs.iter().flat_map(|job| &job.stopped).for_each(|&body| state.outdate_arbiters(body));
    }
}

impl State {
    fn hit(&self, slot: u32, speed: f32) -> (PairKey, Hit) {
        let record = &self.arbiters.records[slot as usize];
        let states = record.bodies.map(|body| &self.bodies.states[body as usize]);
        let (normal, [(first, _), (second, _)]) = self.arbiters.manifolds[slot as usize].in_world(states);
        let (shapes, bodies) =
            (record.key.proxies().map(|part| self.shapes.id(part)), record.bodies.map(|body| self.bodies.id(body)));
        (record.key, Hit { shapes, bodies, point: states[0].center + first.midpoint(second).as_dvec2(), normal, speed })
    }
}
