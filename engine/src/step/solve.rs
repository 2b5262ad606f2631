//! Phase 4, the parallel one: each pack's substeps, then every chore that concerns only its own bodies.

use super::Step;
use super::continuous::{Surroundings, Sweeper};
use crate::error::check::LARGEST;
use crate::state::{Room, State};
use crate::tolerances::TIME_TO_SLEEP;
use glam::Vec2;
use skerry2d_broadphase::{Aabb, PairKey};
use skerry2d_solver::{BodyState, IslandSet, Pack, StepInputs, Travel, Workers};

/// Below this much work, in contacts, waking another thread costs more than it saves.
const WORTH_SHARING: u64 = 2500;

/// A pack, and the short lists that its worker reports. All are in the pack's order of bodies.
#[derive(Debug, Default)]
pub(super) struct Job {
    pub pack: Pack,
    /// An estimate of the cost, in contacts.
    pub work: u32,
    pub rooms: Vec<Room>,
    pub relocations: Vec<(u32, Aabb)>,
    /// The contacts that have run out of slack.
    pub stale: Vec<u32>,
    /// The contacts that were hit hard, and how hard.
    pub hits: Vec<(u32, f32)>,
    pub quiet_islands: Vec<usize>,
    pub diverged: Vec<u32>,
    /// The places of the bodies that are fast enough to be swept.
    pub fast: Vec<usize>,
    /// The bodies that a sweep stopped short.
    pub stopped: Vec<u32>,
    /// The fast bodies that only the finish can sweep.
    pub deferred: Vec<u32>,
    /// The sensor pairs that sweeps passed through.
    pub crossings: Vec<PairKey>,
    sweeper: Sweeper,
}

impl Step<'_> {
    pub(super) fn solve(&mut self) {
        let (state, machine, plan) = (&*self.state, self.machine, &mut self.scratch.plan);
        let inputs = StepInputs {
            bodies: &state.bodies.states,
            props: &state.bodies.props,
            manifolds: &state.arbiters.manifolds,
            impulses: &state.arbiters.impulses,
            immersions: &state.arbiters.immersions,
            joints: &state.joints.rows,
            row_impulses: &state.joints.impulses,
            tuning: state.rules.tuning(self.dt),
        };
        let surroundings = Surroundings::during_solve(state);
        let workers = if plan.work < WORTH_SHARING.min(3 * u64::from(machine.pack_size)) {
            &Workers::Inline
        } else {
            &machine.workers
        };
        let first_is_giant = plan.first_is_giant;
        let (graph, jobs, order) = plan.split(state);
        self.scratch.handoff.run(workers, jobs, order, first_is_giant, |job, worker| {
            job.pack.solve(machine.level, &graph, &inputs, worker);
            job.check_contacts(state);
            job.check_bodies(state);
            job.sweep_fast_bodies(state, &surroundings);
            job.refit_boxes(state);
            job.find_quiet_islands(state, graph.islands);
        });
    }
}

impl Job {
    fn check_contacts(&mut self, state: &State) {
        let hit_speed = state.rules.hit_speed * state.rules.units_per_meter;
        self.hits.clear();
        let (slots, results) = self.pack.contacts();
        self.stale.resize(slots.len(), 0);
        let (stale, mut count) = (&mut self.stale[..], 0);
        for (&slot, impulses) in slots.iter().zip(results) {
            stale[count] = slot;
            count += usize::from(impulses.slack < 0.0);
            if impulses.impact_speed > hit_speed && impulses.impact_speed.is_finite() {
                self.hits.push((slot, impulses.impact_speed));
            }
        }
        self.stale.truncate(count);
    }

    /// Contains the bodies that diverged, and lists the fast ones.
    fn check_bodies(&mut self, state: &State) {
        self.diverged.clear();
        self.fast.clear();
        let (bodies, states, travels) = self.pack.bodies_mut();
        for (place, ((&body, new), travel)) in bodies.iter().zip(states).zip(travels).enumerate() {
            let distance = travel.distance();
            if !is_sound(new, distance) {
                let old = state.bodies.states[body as usize];
                *new = BodyState { velocity: Vec2::ZERO, angular_velocity: 0.0, quiet_time: 0.0, ..old };
                *travel = Travel::default();
                self.diverged.push(body);
            } else if distance > state.bodies.props[body as usize].safe_travel {
                self.fast.push(place);
            }
        }
    }

    fn sweep_fast_bodies(&mut self, state: &State, surroundings: &Surroundings) {
        self.stopped.clear();
        self.deferred.clear();
        self.crossings.clear();
        let (bodies, states, travels) = self.pack.bodies_mut();
        let mut rest = &self.fast[..];
        while !rest.is_empty() {
            let group;
            let paths = rest.iter().map(|&place| (&states[place], &travels[place]));
            (group, rest) = rest.split_at(self.sweeper.survey(state, surroundings, paths));
            for &place in group {
                let (body, motion) = (bodies[place], (&mut states[place], &mut travels[place]));
                match self.sweeper.sweep_on_worker(state, body, motion, &mut self.crossings) {
                    Some(true) => self.stopped.push(body),
                    Some(false) => {}
                    None => self.deferred.push(body),
                }
            }
        }
    }

    fn refit_boxes(&mut self, state: &State) {
        let (bodies, states, travels) = self.pack.bodies();
        self.relocations.clear();
        self.rooms.clear();
        self.rooms.extend(bodies.iter().zip(states).zip(travels).map(|((&body, new), travel)| {
            let refit = || state.refit(body, new, travel, |part, aabb| self.relocations.push((part, aabb)));
            state.bodies.rooms[body as usize].after(travel).unwrap_or_else(refit)
        }));
    }

    fn find_quiet_islands(&mut self, state: &State, islands: &IslandSet) {
        self.quiet_islands.clear();
        if state.rules.sleep {
            let (starts, (_, states, _)) = (&islands.body_start()[self.pack.islands().start..], self.pack.bodies());
            for (island, ends) in self.pack.islands().zip(starts.windows(2)) {
                if states[(ends[0] - starts[0]) as usize..(ends[1] - starts[0]) as usize].iter().all(is_quiet) {
                    self.quiet_islands.push(island);
                }
            }
        }
    }
}

#[inline]
pub(super) fn is_quiet(state: &BodyState) -> bool {
    state.quiet_time >= TIME_TO_SLEEP
}

/// Whether the state is finite and within the range of valid input. Any NaN or infinity spoils the sum.
#[inline]
fn is_sound(state: &BodyState, distance: f32) -> bool {
    let motion = state.velocity.abs().element_sum() + state.angular_velocity.abs() + distance;
    f64::from(motion) + state.center.abs().element_sum() + state.angle.abs() <= 8.0 * LARGEST
}
