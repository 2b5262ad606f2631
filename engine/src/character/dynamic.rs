//! A character whose body is dynamic. The solver moves it, so all that acts on a body acts on it.
//!
//! - A move only asks for a run. A jump, or steering in the air, changes the velocity at once.
//! - Before the solve, its contacts with the ground become conveyor belts that run at that speed, with the friction of its grip.
//!   Walking is then a force like any other: it has a limit and a reaction, and standing still needs none.
//! - After the step, a `Walker` adds what no force does: it takes a step that has stopped the run, and stays on ground that has
//!   fallen away.

use super::grip::{Contact, axes, contacts, gripped, is_borne, prop};
use super::tolerances::{AIR_ACCELERATION, CRUSHED_SHARE, LEAVING_SPEED, WALL};
use super::walker::{Footing, Slope, Walker};
use super::{Buffers, CharacterHit, Movement, Outcome, collider};
use crate::BodyType;
use crate::state::{Controller, Ignore, State, Status};
use crate::tolerances::PARALLEL;
use glam::{DVec2, Vec2};
use skerry2d_solver::lanes::Float;

pub(super) fn is_dynamic(state: &State, body: u32) -> bool {
    state.bodies.kind(body) == BodyType::Dynamic
}

/// What a move asks of a dynamic character.
pub(super) struct Drive {
    pub controller: Controller,
    velocity: Vec2,
}

impl Drive {
    /// `wish` is the wanted velocity over its ground, and `trial` is how far that would take it.
    pub fn new(state: &State, own: Controller, wish: Vec2, dt: f32, trial: &Movement) -> Self {
        let (up, side) = axes(&own);
        let base = own.ground.map_or(own.inherited, |ground| ground.velocity);
        let mut velocity = state.bodies.states[own.body as usize].velocity;
        // Where up is slanted, rounding leaves a little of each beside the other.
        let noise = PARALLEL as f32 * wish.abs().max_element();
        let [run, rise] = [side, up].map(|axis| wish.dot(axis)).map(|part| if part.abs() > noise { part } else { 0.0 });
        let mut controller = Controller { run, ..own };
        if rise > 0.0 {
            // That is to be its mean speed through the step, half of which gravity takes from its speed at the start.
            let gravity = up.dot(state.rules.gravity) * state.bodies.props[own.body as usize].gravity_scale;
            velocity += up * (rise - 0.5 * gravity * dt - up.dot(velocity - base)).at_least(0.0);
            controller.ground = None;
            controller.inherited = if own.options.inherits_motion { base } else { Vec2::ZERO };
        }

        let gain = own.options.air_acceleration.unwrap_or(AIR_ACCELERATION * state.rules.units_per_meter) * dt;
        let max_climb = Slope::new(own.options.max_climb);
        let is_too_steep = |hit: &CharacterHit| {
            let lift = f64::from(hit.normal.dot(up));
            lift > WALL && !max_climb.admits(lift) && hit.normal.dot(side) * run < 0.0
        };
        let is_cliff = |hit: &CharacterHit| {
            is_too_steep(hit) && state.bodies.index_of(hit.body).is_ok_and(|body| !is_dynamic(state, body))
        };
        let ahead = side * controller.run.signum();
        let speed = ahead.dot(velocity - base);
        if up == Vec2::ZERO {
            velocity += (wish - velocity).clamp_length_max(gain);
        } else if controller.ground.is_some() && trial.hits.iter().any(is_cliff) {
            // It stops at the foot of a slope that it cannot climb, or that would be a ramp to throw it up.
            let room = (ahead.dot(trial.translation) / dt).at_least(0.0);
            if speed > room {
                velocity = base + (velocity - base) * (room / speed);
            }
        } else if controller.ground.is_none() && controller.run != 0.0 && !trial.hits.iter().any(is_too_steep) {
            // It only gains speed the way that it is asked to go. To brake as well would undo a throw or a swing.
            velocity += ahead * (controller.run.abs() - speed).at_least(0.0).at_most(gain);
        }
        Self { controller, velocity }
    }

    pub fn apply(self, state: &mut State) {
        let body = self.controller.body;
        if self.velocity != state.bodies.states[body as usize].velocity {
            state.bodies.states[body as usize].velocity = self.velocity;
            state.bodies.enforce_locks(body);
            state.wake(body);
        } else if self.controller.run != 0.0 {
            state.wake(body);
        }
        state.characters.put(self.controller);
    }
}

/// Where the last step leaves a dynamic character, and its velocity there.
pub(super) fn follow(state: &State, own: &Controller, buffers: &mut Buffers) -> Outcome {
    let present = state.bodies.origin(own.body);
    let mut velocity = state.bodies.states[own.body as usize].velocity;
    let spent = Controller { run: 0.0, pace: 0.0, ..*own };
    let part = collider(state, own.body).ok().filter(|_| state.bodies.status(own.body) == Status::Awake);
    let Some(part) = part else { return Outcome { velocity, ..Outcome::new(spent, present) } };
    let (up, side) = axes(own);
    let is_passed = |other: u32| {
        let mut records = state.pairs.of_part(part).map(|slot| state.pairs.record(slot));
        records.any(|record| record.ignore != Ignore::No && record.key.proxies().contains(&other))
    };
    let sees = |other: u32| !is_passed(other);
    let mut walker = Walker::new(state, own, part, present, buffers);
    walker.around.sees = &sees;
    let is_crushed = !walker.make_room() && walker.is_deep_in_a_solid();

    let slowest = LEAVING_SPEED * state.rules.units_per_meter;
    let speed = own.ground.map_or(0.0, |ground| side.dot(velocity - ground.velocity));
    let has_stepped = own.ground.is_some_and(|ground| {
        let walked = side.dot(state.caches.travels[own.body as usize].shift - ground.velocity * state.dt);
        let rest = own.pace * state.dt - walked;
        rest * own.run > 0.0 && walker.try_step(rest.into())
    });
    let is_borne = has_stepped || is_borne(state, own, part);
    let keeps_ground = has_stepped || (is_borne && speed.abs() > slowest);
    walker.is_rising = own.ground.is_none() && velocity.dot(up) > 0.0 && !is_borne;
    let start = walker.at;
    let footing = walker.settle(keeps_ground);
    let has_snapped = walker.at != start;

    let mut outcome = walker.outcome(&spent, footing, is_crushed);
    outcome.position = present;
    if let (Some(Footing { touch, .. }), Some(ground)) = (footing, outcome.controller.ground) {
        let motion = (velocity - ground.velocity).as_dvec2();
        // If making room set it back along this footing, a slope ahead is lifting it, and it is not taking off.
        let setback = -touch.normal.perp_dot(start) * touch.normal.perp_dot(motion).signum();
        let is_lifted = keeps_ground && setback > walker.around.flush;
        let is_leaving = touch.normal.dot(motion) > slowest.into() && !is_lifted;
        if has_stepped || has_snapped || (keeps_ground && is_leaving) {
            // The solver has it touch the ground, and not keep a skin from it.
            outcome.position += walker.at - touch.normal * (walker.around.skin + touch.distance);
            // Off the ground it had no grip, and that is made up for.
            let run = if has_stepped { own.pace } else { gripped(state, own, speed, own.pace) };
            // The edge of a step is no ramp.
            let is_level = has_stepped && !touch.is_on_face;
            let climb = if is_level { 0.0 } else { -ground.normal.dot(side) / ground.normal.dot(up) };
            velocity = ground.velocity + (side + up * climb) * run;
        } else if is_leaving {
            outcome = Outcome { position: present, ..walker.outcome(&spent, None, is_crushed) };
        }
    }
    outcome.controller.ground = outcome.controller.ground.or_else(|| prop(state, own, part));
    Outcome { velocity, ..outcome }
}

impl Walker<'_> {
    /// Goes on by a run, if that takes it up a step. Returns whether it did.
    fn try_step(&mut self, run: f64) -> bool {
        let start = self.at;
        let footing = self.footing();
        // A square foot must get onto the step by more than the skin, which the solver does not see.
        self.least_stride = 2.0 * self.around.skin - f64::from(self.around.hull.radius);
        let has_stepped = self.slide(self.side() * run, footing, true, |_, _| {});
        if !has_stepped {
            self.at = start;
        }
        has_stepped
    }

    fn is_deep_in_a_solid(&mut self) -> bool {
        let deep = -self.around.skin - CRUSHED_SHARE * self.around.inner_radius();
        let mut is_deep = false;
        let at = self.at;
        self.around.for_each_touch(at, |around, touch| is_deep |= touch.distance < deep && around.is_solid(at, touch));
        is_deep
    }
}

/// Puts a dynamic character's body where it has come to.
pub(super) fn place(state: &mut State, body: u32, position: DVec2, velocity: Vec2) {
    let shift = position - state.bodies.origin(body);
    if shift == DVec2::ZERO || !velocity.is_finite() || state.bodies.options(body).fixed_position {
        return;
    }
    let mut travel = state.caches.travels[body as usize];
    state.edit_body(body, |state| {
        let motion = &mut state.bodies.states[body as usize];
        motion.center += shift;
        motion.velocity = velocity;
    });
    // The impulses that held it where it was would kick it here.
    if let Ok(part) = collider(state, body) {
        for slot in state.pairs.sorted(contacts(state, part).map(|contact| contact.slot)) {
            state.pairs.clear_impulses(slot);
        }
    }
    // It is drawn as one motion, and not as a teleport.
    travel.shift += shift.as_vec2();
    state.caches.travels[body as usize] = travel;
}

/// Has the solver let a character through the one-way platforms that bear it. Returns whether nothing else does.
pub(super) fn drop_through(state: &mut State, own: Controller, part: u32) -> bool {
    let (up, _) = axes(&own);
    let under = Vec::from_iter(contacts(state, part).filter(|contact| f64::from(contact.normal.dot(up)) > WALL));
    let is_one_way = |contact: &Contact| state.shapes.props(contact.other).one_way.is_some();
    let is_open = own.ground.is_some() && !under.is_empty() && under.iter().all(is_one_way);
    if is_open {
        state.wake(own.body);
        for slot in state.pairs.sorted(under.iter().map(|contact| contact.slot)) {
            state.pairs.set_ignore(slot, Ignore::UntilParted);
            state.pairs.clear_impulses(slot);
        }
        state.characters.put(Controller { ground: None, ..own });
    }
    is_open
}
