//! Finds the islands that have come to rest.
//!
//! A small body in a pile can rock on its neighbours without sliding, and then nothing takes its energy. It would keep the
//! whole pile awake for minutes. So the last restless bodies of an island are judged by the distance that they cover, as Jolt
//! judges all. Their quiet time runs on, slowly, while they stay as near as a body at `sleep_speed` gets in `sleep_time`.

use super::Notices;
use crate::builders::Rules;
use crate::state::State;
use glam::Vec3;
use skerry2d_solver::lanes::Float;
use skerry2d_solver::{BodyState, IslandSet, Pack};

/// An island has nearly settled when at most one body in this many is not yet quiet.
const RESTLESS_SHARE: usize = 8;
/// A body that moves in place takes this many times as long to fall asleep. A marble that turns round on a slope is then gone
/// again in time, unless it is nearly slow enough to sleep anyway.
const PATIENCE: f32 = 8.0;

#[inline]
pub(crate) fn is_quiet(body: &BodyState, rules: &Rules) -> bool {
    body.quiet_time >= rules.sleep_time
}

/// Notes a solved pack's quiet islands, and follows the last restless bodies of those that are nearly so.
pub(super) fn settle(pack: &mut Pack, state: &State, islands: &IslandSet, notices: &mut Notices) {
    if !state.rules.sleep {
        return;
    }
    let is_restless = |pack: &Pack, place: usize| !is_quiet(&pack.bodies().1[place], &state.rules);
    for (island, places) in pack.island_places(islands) {
        let most = places.len() / RESTLESS_SHARE;
        let mut restless = places.clone().filter(|&place| is_restless(pack, place)).take(most + 1).count();
        if (1..=most).contains(&restless) {
            for place in places {
                if is_restless(pack, place) {
                    follow_drift(pack, place, state, &mut notices.drifts);
                    restless -= usize::from(!is_restless(pack, place));
                }
            }
        }
        if restless == 0 {
            notices.quiet_islands.push(island);
        }
    }
}

fn follow_drift(pack: &mut Pack, place: usize, state: &State, drifts: &mut Vec<(u32, Vec3)>) {
    let (bodies, solved, travels) = pack.bodies();
    let body = bodies[place];
    // A spring or a motor may mean its body to move, however little.
    if state.joints.of_body.len(body) > 0 {
        return;
    }
    let quiet_time = state.bodies.states[body as usize].quiet_time;
    let before = if quiet_time > 0.0 { state.bodies.drifts[body as usize] } else { Vec3::ZERO };
    let drift = before + travels[place].shift.extend(travels[place].turn * solved[place].radius);
    let Rules { sleep_speed, sleep_time, units_per_meter, .. } = state.rules;
    let is_near = drift.truncate().length() + drift.z.abs() < sleep_speed * sleep_time * units_per_meter;
    drifts.push((body, if is_near { drift } else { Vec3::ZERO }));
    let quiet_time = (quiet_time + state.dt / PATIENCE) * state.bodies.props[body as usize].sleepiness;
    // However slowly a kinematic body pushes, what it pushes stays awake.
    let is_held_awake =
        quiet_time >= sleep_time && pack.pushed_places(&state.bodies.states).any(|pushed| pushed == place);
    let own = &mut pack.bodies_mut().1[place].quiet_time;
    *own = own.at_least(quiet_time.only(is_near && !is_held_awake));
}
