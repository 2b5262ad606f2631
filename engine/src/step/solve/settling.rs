//! Finds the islands that have come to rest, and helps those that nearly have.
//!
//! A small body in a pile can rock on its neighbours without sliding, and then nothing takes its energy. It would keep
//! the whole pile awake for minutes.

use crate::settings::Rules;
use crate::state::State;
use glam::Vec3;
use skerry2d_solver::{BodyState, IslandSet, Pack};

/// An island has nearly settled when at most one body in this many is not yet quiet.
const RESTLESS_SHARE: usize = 8;
/// Motion below this many times the speed of sleep may be rocking.
const ROCKING_SPEED: f32 = 6.0;
/// A body is slowing if it keeps less than this share of its motion from one step to the next.
const SLOWING: f32 = 0.98;
/// A body whose motion grows this many times in a step was struck, and is not rocking.
const STRUCK: f32 = 2.0;
/// The rate, per second, at which a rocking body is damped while it slows.
const DAMPING: f32 = 30.0;

#[inline]
pub(crate) fn is_quiet(body: &BodyState, rules: &Rules) -> bool {
    body.quiet_time >= rules.sleep_time
}

/// Appends a solved pack's quiet islands, and damps the last restless bodies of those that are nearly so.
pub(super) fn settle(pack: &mut Pack, state: &State, islands: &IslandSet, quiet_islands: &mut Vec<usize>) {
    if !state.rules.sleep {
        return;
    }
    let island_places = pack.island_places(islands);
    let (bodies, solved, _) = pack.bodies_mut();
    for (island, places) in island_places {
        let most = places.len() / RESTLESS_SHARE;
        let restless =
            solved[places.clone()].iter().filter(|body| !is_quiet(body, &state.rules)).take(most + 1).count();
        if restless == 0 {
            quiet_islands.push(island);
        } else if restless <= most {
            for place in places.filter(|&place| state.joints.of_body.len(bodies[place]) == 0) {
                damp_rocking(&mut solved[place], &state.bodies.states[bodies[place] as usize], state);
            }
        }
    }
}

/// Damps a slow body only while it slows or turns back, so one that rolls or is pushed along steadily is left alone.
fn damp_rocking(new: &mut BodyState, old: &BodyState, state: &State) {
    let motion = |body: &BodyState| -> Vec3 { body.velocity.extend(body.angular_velocity * body.radius) };
    let is_slow = motion(old).length() < ROCKING_SPEED * state.rules.sleep_speed * state.rules.units_per_meter;
    let is_slowing = motion(new).dot(motion(old)) < SLOWING * motion(old).length_squared()
        && motion(new).length_squared() < STRUCK * STRUCK * motion(old).length_squared();
    if !is_quiet(new, &state.rules) && is_slow && is_slowing {
        let kept = 1.0 / (1.0 + DAMPING * state.dt);
        new.velocity *= kept;
        new.angular_velocity *= kept;
    }
}
