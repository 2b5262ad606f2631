//! Phase 6: the impacts of swept bodies, breaking joints, and sleep.

use super::Step;
use super::settling::is_quiet;
use crate::Event;
use crate::state::{State, Status};
use glam::Vec2;

impl Step<'_> {
    pub(super) fn finish(&mut self) {
        let state = &mut *self.state;
        let scratch = &mut *self.scratch;
        let notices = &scratch.notices;
        for &(island, boost) in &notices.boosts {
            let [bodies, ..] = scratch.plan.islands.members_of(island..island + 1);
            bodies.iter().for_each(|&body| state.bodies.held_boosts.set(body, boost));
            scratch.plan.boosts.add_candidate(island);
        }
        for strike in &notices.strikes {
            strike.record(state);
        }
        scratch.flights.run(state, &notices.flights, scratch.plan.moved_bodies(), &scratch.paddles, self.hook);
        // A sleeper whose neighbour has stayed put is woken by that touch in the next step.
        for &[neighbor, sleeper] in &scratch.nudged {
            let travel = state.bodies.travels[neighbor as usize];
            if travel.distance() > self.tolerances.slop {
                state.wake(sleeper);
            }
        }
        for &body in &notices.diverged {
            state.edit_body(body, |state| state.bodies.edit_options(body, |options| options.enabled = false));
            state.events.push(Event::Diverged(state.bodies.id(body)));
        }
        state.break_joints();
        for &island in &notices.quiet_islands {
            let [bodies, ..] = scratch.plan.islands.members_of(island..island + 1);
            // What happened above may have disturbed it.
            if bodies.iter().all(|&body| {
                state.bodies.status(body) == Status::Awake && is_quiet(&state.bodies.states[body as usize], state)
            }) {
                match bodies.iter().find(|&&body| state.is_conveyed(body)) {
                    Some(&body) => state.wake(body),
                    None => state.put_to_sleep(bodies),
                }
            }
        }
        for &body in scratch.plan.coasting() {
            if state.bodies.status(body) == Status::Kinematic && !state.bodies.states[body as usize].is_moving() {
                state.set_status(body, Status::Stationary);
            }
        }
        for body in state.bodies.forced.drain(..) {
            let props = &mut state.bodies.props[body as usize];
            props.force = Vec2::ZERO;
            props.torque = 0.0;
        }
        state.broadphase.reindex_if_behind();
    }
}

impl State {
    /// Whether a running surface drags at the body, which however slowly keeps it awake, as a motor would.
    fn is_conveyed(&self, body: u32) -> bool {
        self.arbiters.of_body.edges(body).any(|slot| {
            let friction = self.arbiters.manifolds[slot as usize].friction;
            let [first, second, ..] = self.arbiters.impulses[slot as usize].totals;
            self.arbiters.traction(slot).surface_speed != 0.0 && friction * (first + second) > 0.0
        })
    }

    fn break_joints(&mut self) {
        let is_broken = |&joint: &u32| {
            let (force, torque, error) = self.joints.report(joint);
            let limits = self.joints.specs[joint as usize].breaks;
            [force.length(), torque.abs(), error]
                .into_iter()
                .zip(limits)
                .any(|(value, limit)| limit.is_some_and(|limit| value > limit))
        };
        for joint in self.joints.breakable.iter().filter(is_broken).collect::<Vec<_>>() {
            self.events.push(Event::JointBroke {
                joint: self.joints.id(joint),
                user_data: self.joints.specs[joint as usize].user_data,
            });
            self.remove_joint(joint);
        }
    }
}
