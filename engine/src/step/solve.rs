//! Phase 4, the parallel one: each pack's substeps, then every chore that concerns only its own bodies.

use super::Step;
use super::boost::Gauge;
use super::settling::settle;
use super::sweeps::{Scout, Strike};
use crate::error::check::LARGEST;
use crate::state::{HeldBoost, Room, State};
use glam::Vec2;
use skerry2d_broadphase::Aabb;
use skerry2d_solver::{BodyState, Pack, StepInputs, Travel, Workers};

#[derive(Debug, Default)]
pub(super) struct Job {
    pub pack: Pack,
    /// An estimate of the cost, in contacts.
    pub work: u32,
    pub report: Report,
}

/// What a worker found out about a pack, besides the solver's results. Lists follow the pack's order of bodies.
#[derive(Debug, Default)]
pub(super) struct Report {
    pub rooms: Vec<Room>,
    /// The contacts that have run out of slack.
    pub stale: Vec<u32>,
    /// The contacts that were hit hard, and how hard.
    pub hits: Vec<(u32, f32)>,
    pub scout: Scout,
    pub notices: Notices,
    /// The places of the bodies that have used up their room.
    cramped: Vec<usize>,
    gauge: Gauge,
}

/// What must wait until every pack is merged.
#[derive(Debug, Default)]
pub(super) struct Notices {
    pub relocations: Vec<(u32, Aabb)>,
    pub quiet_islands: Vec<usize>,
    /// The islands whose bodies are to hold another boost, and that boost.
    pub boosts: Vec<(usize, HeldBoost)>,
    pub diverged: Vec<u32>,
    /// The contacts that jointed bodies made within the step.
    pub strikes: Vec<Strike>,
    /// The bodies that the finish must sweep.
    pub flights: Vec<u32>,
}

impl Notices {
    pub fn clear(&mut self) {
        self.relocations.clear();
        self.quiet_islands.clear();
        self.boosts.clear();
        self.diverged.clear();
        self.strikes.clear();
        self.flights.clear();
    }

    /// Moves all of `later`'s to the end of these.
    pub fn append(&mut self, later: &mut Self) {
        self.relocations.append(&mut later.relocations);
        self.quiet_islands.append(&mut later.quiet_islands);
        self.boosts.append(&mut later.boosts);
        self.diverged.append(&mut later.diverged);
        self.strikes.append(&mut later.strikes);
        self.flights.append(&mut later.flights);
    }
}

impl Step<'_> {
    pub(super) fn solve(&mut self, wave: usize) {
        self.exchange_buffers(wave);
        let state = &*self.state;
        let machine = self.machine;
        let plan = &mut self.scratch.plan;
        let inputs = StepInputs {
            bodies: &state.bodies.states,
            props: &state.bodies.props,
            manifolds: &state.arbiters.manifolds,
            impulses: &state.arbiters.impulses,
            tractions: &state.arbiters.tractions,
            immersions: &state.arbiters.immersions,
            joints: &state.joints.rows,
            row_impulses: &state.joints.impulses,
            tuning: state.rules.tuning(self.dt),
        };
        let workers = if plan.is_shared { &machine.workers } else { &Workers::Inline };
        let paddles = &self.scratch.paddles;
        let (graph, jobs, batch) = plan.split(wave, state);
        self.scratch.handoff.run(workers, jobs, batch, |Job { pack, report, .. }, next, worker| {
            pack.solve(machine.level, &graph, &inputs, next.map(|next| &mut next.pack), worker);
            let find_flights = |report: &mut Report, pack: &mut Pack, may_retry: bool| {
                report.notices.clear();
                report.check_bodies(pack, state);
                report.scout.add_slow_bodies(pack, state, graph.islands, paddles, &report.notices.diverged);
                report.scout.sweep(pack, state, paddles, may_retry, &mut report.notices.flights);
            };
            report.scout.retry.clear();
            find_flights(report, pack, true);
            if report.scout.retry.is_needed() {
                pack.solve_again(machine.level, &inputs, &mut report.scout.retry.extra, worker);
                find_flights(report, pack, false);
                report.notices.strikes.extend(report.scout.retry.strikes());
            }
            report.check_contacts(pack, state);
            report.refit_boxes(pack, state);
            report.gauge.measure(pack, state, graph.islands, &mut report.notices.boosts);
            settle(pack, state, graph.islands, &mut report.notices.quiet_islands);
        });
    }

    /// Lends the spare buffers to a wave's jobs, or takes them back.
    pub(super) fn exchange_buffers(&mut self, wave: usize) {
        let jobs = self.scratch.plan.jobs_mut(wave);
        let spare = &mut self.scratch.spare;
        spare.resize_with(spare.len().max(jobs.len()), Default::default);
        for (job, (results, report)) in jobs.iter_mut().zip(spare) {
            std::mem::swap(&mut job.pack.results, results);
            std::mem::swap(&mut job.report, report);
        }
    }
}

impl Report {
    fn check_contacts(&mut self, pack: &Pack, state: &State) {
        let rules = state.rules;
        self.hits.clear();
        self.stale.resize(pack.contacts().len(), 0);
        let stale = &mut self.stale[..];
        let mut count = 0;
        for (slot, result) in pack.contacts() {
            let impulses = result.impulses();
            stale[count] = slot;
            count += usize::from(impulses.drift_budget < 0.0);
            if rules.is_hit(impulses.impact_speed) {
                self.hits.push((slot, impulses.impact_speed));
            }
        }
        self.stale.truncate(count);
    }

    /// Contains the bodies that diverged, and lists the fast ones.
    fn check_bodies(&mut self, pack: &mut Pack, state: &State) {
        self.scout.swept.clear();
        let far = state.rules.tolerances().far;
        let (bodies, states, travels) = pack.bodies_mut();
        for (place, ((&body, new), travel)) in bodies.iter().zip(states).zip(travels).enumerate() {
            let distance = travel.distance();
            if !is_sound(new, distance) {
                let old = state.bodies.states[body as usize];
                *new = BodyState { velocity: Vec2::ZERO, angular_velocity: 0.0, quiet_time: 0.0, ..old };
                *travel = Travel::default();
                self.notices.diverged.push(body);
                continue;
            }
            if distance > state.bodies.props[body as usize].safe_travel {
                self.scout.swept.push(place);
            }
            travel.swing += pose_rounding(new, far);
        }
    }

    fn refit_boxes(&mut self, pack: &Pack, state: &State) {
        let (bodies, states, travels) = pack.bodies();
        self.rooms.clear();
        self.cramped.clear();
        self.rooms.extend(bodies.iter().zip(travels).enumerate().map(|(place, (&body, travel))| {
            state.bodies.rooms[body as usize].after(travel).unwrap_or_else(|| {
                self.cramped.push(place);
                Room::NONE
            })
        }));
        for (index, &place) in self.cramped.iter().enumerate() {
            self.cramped.get(index + 8).inspect(|&&ahead| state.prefetch_first_part(bodies[ahead]));
            let relocate = |part, aabb| self.notices.relocations.push((part, aabb));
            self.rooms[place] = state.refit(bodies[place], &states[place], &travels[place], relocate);
        }
    }
}

/// How far rounding may have moved the outline, if that is more than the caches allow for. They follow a body by its
/// travel, so this is added to the swing.
#[inline]
pub(super) fn pose_rounding(pose: &BodyState, far: f32) -> f32 {
    let size = pose.center.abs().element_sum() + pose.angle.abs() * f64::from(pose.core_radius);
    if size > f64::from(far) { (8.0 * f64::EPSILON * size) as f32 } else { 0.0 }
}

/// Whether the state is finite and within the range of valid input. Any NaN or infinity spoils the sum.
#[inline]
pub(super) fn is_sound(state: &BodyState, distance: f32) -> bool {
    let motion = state.velocity.abs().element_sum() + state.angular_velocity.abs() + distance;
    f64::from(motion) + state.center.abs().element_sum() + state.angle.abs() <= 8.0 * LARGEST
}
