//! Keeps characters on their ground and out of what moved, after each step.
//!
//! The solver does not move a character. So the step is replayed around it in a few stages: in each the obstacles advance,
//! the character goes as far as its ground did, and then gives way to whatever else has come too close. Between calls a
//! character is therefore never behind its lift or inside a door, whether the game moves it before the step or after.

use super::dynamic::{follow, is_dynamic};
use super::push::Shove;
use super::surroundings::Touch;
use super::tolerances::{MOST_STAGES, NEGLIGIBLE, NEGLIGIBLE_AT_REST, STAGE_SHARE};
use super::walker::{Footing, Walker};
use super::weight::weigh_on_ground;
use super::{Buffers, Outcome, collider, commit, is_settling};
use crate::state::{Controller, State};
use glam::{DVec2, Vec2};
use skerry2d_solver::lanes::Float;

pub(crate) fn follow_step(state: &mut State, buffers: &mut Buffers) {
    // All are worked out before any is moved, since a teleport makes a body forget its travel.
    let mut outcomes = std::mem::take(&mut buffers.outcomes);
    outcomes.extend(state.characters.iter().filter_map(|own| replay(state, own, buffers)));
    for (outcome, shoves) in outcomes.drain(..) {
        commit(state, outcome);
        let own = &outcome.controller;
        if let Some(part) = collider(state, own.body).ok().filter(|_| !is_dynamic(state, own.body)) {
            let velocity = own.trail.carried.as_dvec2() / f64::from(state.dt);
            shoves.iter().for_each(|shove| shove.pass_on(state, own, part, velocity));
            weigh_on_ground(state, own, part);
        }
    }
    buffers.outcomes = outcomes;
}

/// Where the last step leaves a character, if it is in a state to move, and the dynamic bodies that it was pushed into.
fn replay(state: &State, own: &Controller, buffers: &mut Buffers) -> Option<(Outcome, Vec<Shove>)> {
    if is_dynamic(state, own.body) {
        return Some((follow(state, own, buffers), Vec::new()));
    }
    let own = &Controller { run: 0.0, ..*own };
    let part = collider(state, own.body).ok()?;
    let present = state.bodies.origin(own.body);
    let own_shift = state.caches.travels[own.body as usize].shift;
    let mut walker = Walker::new(state, own, part, present - own_shift.as_dvec2(), buffers);
    let ground = own.ground.and_then(|ground| state.shapes.index_of(ground.shape).ok());
    let belt = ground.map_or(0.0, |part| state.shapes.props(part).material.surface_speed.abs() * state.dt);
    let travel = walker.around.furthest_travel().at_least(belt).at_least(own.inherited.length() * state.dt);
    if travel == 0.0 && own_shift == Vec2::ZERO {
        let mut controller = *own;
        controller.trail.note_step(Vec2::ZERO);
        return Some((Outcome::new(controller, present), Vec::new()));
    }

    let stages =
        (travel / (STAGE_SHARE * state.shapes.hull(part).inner_radius)).ceil().at_least(1.0).at_most(MOST_STAGES);
    walker.is_rising = own.ground.is_none();
    walker.around.set_lag(1.0);
    let mut footing = walker.footing();
    let mut is_crushed = false;
    for stage in 1..=stages as u32 {
        (footing, is_crushed) = walker.take_stage(footing, 1.0 - stage as f32 / stages, state.dt / stages);
        if is_crushed {
            // In the later stages a thin press would pass by, and the crush go untold.
            break;
        }
    }

    let mut outcome = walker.outcome(own, footing, is_crushed);
    let is_at_rest = outcome.controller.ground.is_some_and(|ground| is_settling(state, &ground));
    let negligible = if is_at_rest { NEGLIGIBLE_AT_REST } else { NEGLIGIBLE };
    if outcome.position.distance(present) < negligible * f64::from(state.rules.units_per_meter) {
        outcome.position = present;
    }
    outcome.controller.trail.note_step((outcome.position - walker.around.origin).as_vec2());
    let shoves = if walker.was_pushed && !is_crushed { walker.shoves_into_overlaps() } else { Vec::new() };
    Some((outcome, shoves))
}

impl Walker<'_> {
    /// Follows the obstacles on to `lag`, which takes `dt` seconds. Returns the new footing, and whether it is crushed.
    fn take_stage(&mut self, footing: Option<Footing>, lag: f32, dt: f32) -> (Option<Footing>, bool) {
        let passed = self.passed_platforms();
        let anchor = footing.map(|footing| self.anchor(&footing.touch, dt));
        self.around.set_lag(lag);
        if let Some(Anchor { body, local, start, turns }) = anchor {
            let pose = self.around.pose(body);
            let arm = if turns { pose.rotation.as_dvec2().rotate(local) } else { local };
            let end = pose.center - self.around.origin + arm;
            // The ground has moved already, and may be in the way of the very motion that follows it.
            self.around.carrier = Some(body);
            self.slide(end - start, None, false, |_, _| {});
            self.around.carrier = None;
        } else if self.inherited != DVec2::ZERO {
            self.coast(dt);
        }
        let carried_to = self.at;
        let has_room = self.separate(&|part| !passed.contains(&part));
        self.was_pushed |= self.at != carried_to;
        self.is_rising &= footing.is_none();
        (self.settle(footing.is_some()), !has_room)
    }

    fn shoves_into_overlaps(&mut self) -> Vec<Shove> {
        let mut touches = Vec::new();
        let at = self.at;
        self.around.for_each_touch(at, |around, touch| {
            if around.yields(touch) && touch.distance < -around.skin && around.is_solid(at, touch) {
                touches.push(*touch);
            }
        });
        touches.iter().filter(|touch| !self.can_climb(touch.normal)).map(|touch| Shove::new(self, touch)).collect()
    }

    /// Goes on through the air with the velocity of its last ground. What it meets takes the part of that which closes on it.
    fn coast(&mut self, dt: f32) {
        let mut velocity = self.inherited;
        self.slide(velocity * f64::from(dt), None, false, |walker, touch| {
            let theirs = walker.around.state.bodies.states[walker.obstacle(touch).body as usize].velocity;
            let closing = touch.normal.dot(velocity - theirs.as_dvec2());
            // It can lose what it has toward the obstacle, and is not thrown back.
            velocity -= touch.normal * closing.clamp(touch.normal.dot(velocity).clamp(f64::MIN, 0.0), 0.0);
        });
        self.inherited = velocity;
    }

    /// The one-way parts that the character is passing through.
    fn passed_platforms(&mut self) -> Vec<u32> {
        let mut passed = Vec::new();
        let at = self.at;
        self.around.for_each_touch(at, |around, touch| {
            passed.extend((!around.is_solid(at, touch)).then_some(around.obstacles[touch.obstacle].part));
        });
        passed
    }

    /// The character does not turn with its ground. So the point that is carried is the one of its core over the touch:
    /// the centre of a round foot, which then keeps its distance exactly.
    fn anchor(&self, touch: &Touch, dt: f32) -> Anchor {
        let body = self.obstacle(touch).body;
        let pose = self.around.pose(body);
        let start = touch.point + touch.normal * (self.around.shape.radius + touch.distance);
        let conveyed = start + self.belt_velocity(touch) * f64::from(dt);
        // A rotation in single precision is not quite of unit length, and undoing it must not scale the arm.
        let rotation = pose.rotation.as_dvec2();
        let inverse = DVec2::new(rotation.x, -rotation.y) / rotation.length_squared();
        let arm = conveyed - (pose.center - self.around.origin);
        let turns = !self.is_on_pebble(touch);
        Anchor { body, local: if turns { inverse.rotate(arm) } else { arm }, start, turns }
    }
}

/// A point of the character that goes along with its ground.
struct Anchor {
    body: u32,
    /// Where it is to be, from the ground's centre of mass, and in its frame if it `turns` with that.
    local: DVec2,
    /// Where it is now.
    start: DVec2,
    turns: bool,
}
