//! Phase 6: what must wait until every body has its new pose. That is the impacts of swept bodies, breaking joints, and
//! sleep.

use super::contacts::LateTouch;
use super::islands::Plan;
use super::sharing::Sharing;
use super::solve::{Notices, is_quiet};
use crate::collide::Hook;
use crate::events::Event;
use crate::state::{Bodies, Joints, Need, State, Status};
use crate::sweeps::{Flights, Launch};
use glam::Vec2;

/// Has the bodies hold the boosts that their loads call for.
pub(super) fn hold_needs(bodies: &mut Bodies, plan: &mut Plan, needs: &[(u32, Need)]) {
    for &(body, need) in needs {
        if bodies.needs[body as usize].factor == 0.0 {
            plan.note_need(body);
        }
        bodies.needs.set(body, need);
    }
}

/// Continuous collision: records the impacts that the workers solved, and solves the rest.
pub(super) fn resolve_impacts(
    state: &mut State,
    flights: &mut Flights,
    notices: &Notices,
    plan: &Plan,
    hook: &mut Hook,
    sharing: &mut Sharing,
) {
    for impact in &notices.impacts {
        impact.add_to(state);
    }
    let launch = Launch { at_walls: &notices.flights, travellers: &notices.travellers, islands: plan.islands() };
    flights.run(state, launch, hook, sharing);
}

/// Makes the step's changes of status. Sleep comes after everything that could disturb an island.
pub(super) fn conclude(state: &mut State, plan: &Plan, notices: &Notices, late_touches: &[LateTouch]) {
    wake_late_touches(state, late_touches);
    disable_diverged(state, &notices.diverged);
    break_joints(state);
    notices.quiet_islands.iter().for_each(|&island| put_to_sleep_if_quiet(state, plan.bodies_of(island)));
    stop_idle_kinematics(state, plan.kinematic_bodies());
    clear_forces(&mut state.bodies);
}

/// A woken body that has stayed put still touches its sleeper in the next step, and wakes it then. One that has moved may
/// have been holding the sleeper up, and would never touch it again.
fn wake_late_touches(state: &mut State, late_touches: &[LateTouch]) {
    for &LateTouch { woken, sleeper } in late_touches {
        if state.caches.travels[woken as usize].distance() > state.rules.tolerances().slop {
            state.wake(sleeper);
        }
    }
}

fn disable_diverged(state: &mut State, diverged: &[u32]) {
    for &body in diverged {
        state.edit_body(body, |state| state.bodies.edit_options(body, |options| options.enabled = false));
        state.events.push(Event::Diverged(state.bodies.id(body)));
    }
}

fn break_joints(state: &mut State) {
    let broken: Vec<u32> = state.joints.breakable.iter().filter(|&joint| is_broken(&state.joints, joint)).collect();
    for joint in broken {
        let crate::Joint { user_data, bodies, .. } = state.joints.specs[joint as usize];
        state.events.push(Event::JointBroke { joint: state.joints.id(joint), user_data, bodies });
        state.remove_joint(joint);
    }
}

fn is_broken(joints: &Joints, joint: u32) -> bool {
    let report = joints.report(joint);
    let loads = [report.force.length(), report.torque.abs(), report.error];
    let limits = joints.specs[joint as usize].breaking_limits();
    loads.into_iter().zip(limits).any(|(load, limit)| limit.is_some_and(|limit| load > limit))
}

/// The worker found the island quiet, but an impact or a broken joint may have disturbed it since.
fn put_to_sleep_if_quiet(state: &mut State, island: &[u32]) {
    let is_ready = |&body: &u32| {
        state.bodies.status(body) == Status::Awake && is_quiet(&state.bodies.states[body as usize], &state.rules)
    };
    if island.iter().all(is_ready) {
        match island.iter().find(|&&body| is_conveyed(state, body)) {
            // That starts its quiet time again.
            Some(&body) => state.wake(body),
            None => state.put_to_sleep(island),
        }
    }
}

/// Whether a running surface drags at the body, which however slowly keeps it awake, as a motor would.
fn is_conveyed(state: &State, body: u32) -> bool {
    let pairs = &state.pairs;
    state.arbiters_of(body).any(|slot| {
        let [first, second, _] = pairs.impulses(slot).totals;
        pairs.traction(slot).surface_speed != 0.0 && pairs.manifold(slot).friction * (first + second) > 0.0
    })
}

/// A kinematic body with no velocity leaves the moving set, and costs nothing until it is given one.
fn stop_idle_kinematics(state: &mut State, bodies: &[u32]) {
    for &body in bodies {
        if state.bodies.status(body) == Status::Kinematic && !state.bodies.states[body as usize].is_moving() {
            state.set_status(body, Status::Stationary);
        }
    }
}

/// An applied force lasts one step.
fn clear_forces(bodies: &mut Bodies) {
    for body in bodies.forced.drain(..) {
        let props = &mut bodies.props[body as usize];
        props.force = Vec2::ZERO;
        props.torque = 0.0;
    }
}
