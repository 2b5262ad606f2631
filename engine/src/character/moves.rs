//! A game's move of a character, and its drop through a platform.

use super::dynamic::{self, Drive};
use super::push::Shove;
use super::riders::Stack;
use super::sensing::trip_sensors;
use super::surroundings::{Sees, Touch};
use super::tolerances::{DROP_SHARE, STALLED_SHARE, WALL};
use super::walker::Walker;
use super::{Buffers, Outcome, collider, commit};
use crate::error::{Error, Result, check};
use crate::state::{Controller, Ground, State};
use crate::tolerances::PARALLEL;
use crate::{BodyId, BodyType, ShapeId};
use glam::{DVec2, Vec2};
use skerry2d_solver::lanes::Float;
use std::cell::Cell;

/// What came of [`World::move_character`](crate::World::move_character).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Movement {
    /// Where the origin of the character's body now is.
    pub position: DVec2,
    /// How far it went, in world units. A dynamic character goes nowhere until the next step.
    pub translation: Vec2,
    /// What it now stands on.
    pub ground: Option<Ground>,
    /// What stopped it or turned it aside, in order. The ground that it began on and the steps that it took are left out.
    pub hits: Vec<CharacterHit>,
    /// Whether it bumped its head: on a ceiling that is no steeper than the slopes that it can climb, or on any that let it
    /// rise no further.
    pub hit_ceiling: bool,
    /// Whether it is caught between things that leave it no room. It then overlaps them.
    pub is_crushed: bool,
    up: Vec2,
    /// The share of its speed upward that a ceiling leaves it. A loose body takes only some.
    kept_rise: f32,
}

/// A surface that a character ran into.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CharacterHit {
    /// The shape.
    pub shape: ShapeId,
    /// Its body.
    pub body: BodyId,
    /// The point on the shape's surface, in the world.
    pub point: DVec2,
    /// The shape's outward unit normal there.
    pub normal: Vec2,
}

impl Movement {
    /// What is left of a velocity: firm ground ends a fall, and a ceiling ends a jump. A loose body on its head takes the share
    /// of the jump that its mass does. The part across up stays.
    pub fn remaining_velocity(&self, velocity: impl Into<Vec2>) -> Vec2 {
        let velocity = velocity.into();
        let rise = velocity.dot(self.up);
        let is_borne = self.ground.is_some_and(|ground| ground.is_firm);
        let kept = if rise > 0.0 { self.kept_rise } else { f32::from(!is_borne) };
        if kept == 1.0 { velocity } else { velocity - self.up * (rise * (1.0 - kept)) }
    }
}

/// A move that has been worked out, and has yet to be made.
pub(crate) struct PlannedMove {
    pub movement: Movement,
    /// For a dynamic character, this is all that is done.
    drive: Option<Drive>,
    own: Controller,
    part: u32,
    /// Over its ground.
    velocity: DVec2,
    outcome: Outcome,
    riders: Vec<Outcome>,
    shoves: Vec<Shove>,
    /// Where it turned aside on its way, from where it began. They are kept only if it may have passed a whole sensor.
    turns: Option<Vec<DVec2>>,
}

/// Works out a move by as much of `wish` as the parts that it `sees` allow. Its riders go along, and if one cannot, they stay and
/// are in its way.
pub(crate) fn plan(
    state: &State,
    own: Controller,
    wish: DVec2,
    dt: f32,
    sees: Sees,
    buffers: &mut Buffers,
) -> Result<PlannedMove> {
    if dynamic::is_dynamic(state, own.body) {
        return plan_drive(state, own, wish, dt, sees, buffers);
    }
    let stack = Stack::on(state, own.body);
    let planned = plan_alone(state, own, wish, dt, &|part| !stack.holds(part) && sees(part), buffers)?;
    match stack.carried(planned.outcome.position - state.bodies.origin(own.body), buffers) {
        Some(riders) => Ok(PlannedMove { riders, ..planned }),
        None => plan_alone(state, own, wish, dt, sees, buffers),
    }
}

/// A trial of the move tells what it would hit. Its fall is left out, since the world's gravity acts on a dynamic character.
fn plan_drive(
    state: &State,
    own: Controller,
    wish: DVec2,
    dt: f32,
    sees: Sees,
    buffers: &mut Buffers,
) -> Result<PlannedMove> {
    let up = own.options.up.as_dvec2().normalize_or_zero();
    let fastest = f64::from(state.rules.max_speed) * f64::from(state.rules.units_per_meter * dt);
    let is_fall = up.dot(wish) < 0.0 && up.perp_dot(wish).abs() <= PARALLEL * wish.length();
    let wish = if is_fall { DVec2::ZERO } else { wish - up * up.dot(wish).clamp(f64::MIN, 0.0) };
    let wish = wish.clamp_length_max(fastest.clamp(0.0, check::LARGEST));
    let hides = Cell::new(false);
    let sees = |part: u32| {
        hides.set(hides.get() || !sees(part));
        true
    };
    let weighed = Controller { options: own.options.mass(state.moving_mass(own.body).at_most(f32::MAX)), ..own };
    let trial = plan_alone(state, weighed, wish, dt, &sees, buffers)?;
    if hides.get() {
        return Err(Error::NotApplicable("a dynamic character cannot pass through what only a move's filter hides"));
    }
    let drive = Drive::new(state, own, (wish / f64::from(dt)).as_vec2(), dt, &trial.movement);
    let movement = Movement {
        position: state.bodies.origin(own.body),
        translation: Vec2::ZERO,
        ground: drive.controller.ground,
        is_crushed: own.is_crushed,
        ..trial.movement
    };
    Ok(PlannedMove { movement, drive: Some(drive), ..trial })
}

fn plan_alone(
    state: &State,
    own: Controller,
    wish: DVec2,
    dt: f32,
    sees: Sees,
    buffers: &mut Buffers,
) -> Result<PlannedMove> {
    let part = collider(state, own.body)?;
    let origin = state.bodies.origin(own.body);
    let mut walker = Walker::new(state, &own, part, origin, buffers);
    walker.around.sees = sees;
    let [run, rise] = walker.split(wish);
    walker.is_rising = rise > 0.0;
    // A slope takes it up or down by about its run, and the snap looks further down.
    let is_on_slope = own.ground.is_some_and(|ground| ground.normal != walker.up.as_vec2());
    let detour = if is_on_slope { run.abs() + walker.snap } else { 0.0 };
    walker.around.expect(wish, walker.up * detour);

    // What a step has crushed must not escape through the press.
    let has_room = walker.get_free(!own.is_crushed);
    let ground = walker.footing();
    let start = walker.at;
    let mut hits = Vec::new();
    let mut shoves = Vec::new();
    let is_long = wish.length() > walker.around.inner_radius();
    let mut turns = (is_long && state.shapes.has_sensors_or_fluids()).then(Vec::new);
    let can_step = ground.is_some() && !walker.is_rising;
    walker.slide(wish, ground, can_step, |walker, touch| {
        note_hit(walker, touch, &mut hits, &mut shoves);
        turns.iter_mut().for_each(|turns| turns.push(walker.at));
    });
    let is_stalled = walker.is_rising && walker.up.dot(walker.at - start) < STALLED_SHARE * rise;
    let is_crushed = !has_room && !walker.separate(&|_| false);
    let footing = walker.settle(ground.is_some());
    walker.finish_drop();

    let velocity = wish / f64::from(dt);
    let is_ceiling = |hit: &&CharacterHit| {
        let normal = hit.normal.as_dvec2();
        walker.can_climb(-normal) || (is_stalled && normal.dot(walker.up) < -WALL)
    };
    let kept_rise = |hit: &CharacterHit| {
        let shove = shoves.iter().find(|shove| shove.body == hit.body.index);
        shove.map_or(0.0, |shove| shove.kept_share(state, &own, part, velocity) as f32)
    };
    let kept_rise = hits.iter().filter(is_ceiling).map(kept_rise).reduce(|a, b| a.at_most(b));
    let translation = walker.at.as_vec2();
    let mut outcome = walker.outcome(&own, footing, is_crushed);
    check::point("the character's position", outcome.position)?;
    outcome.is_clear_of_sleepers = walker.around.is_clear_of_sleepers();
    outcome.controller.trail.note_move(translation);
    let run = own.run + (walker.side().dot(walker.at) / f64::from(dt)) as f32;
    outcome.controller.run = run.at_least(f32::MIN).at_most(f32::MAX);
    let movement = Movement {
        position: outcome.position,
        translation,
        ground: outcome.controller.ground,
        hits,
        hit_ceiling: kept_rise.is_some(),
        is_crushed,
        up: walker.up.as_vec2(),
        kept_rise: kept_rise.unwrap_or(1.0),
    };
    Ok(PlannedMove { movement, drive: None, own, part, velocity, outcome, riders: Vec::new(), shoves, turns })
}

impl PlannedMove {
    pub fn make(self, state: &mut State) -> Movement {
        let Self { movement, drive, own, part, velocity, outcome, riders, shoves, turns } = self;
        if let Some(drive) = drive {
            drive.apply(state);
            return movement;
        }
        if let Some(turns) = turns {
            trip_sensors(state, part, &turns, movement.position);
        }
        commit(state, outcome);
        riders.into_iter().for_each(|rider| commit(state, rider));
        if let Some(ground) = movement.ground.filter(|_| movement.translation != Vec2::ZERO && own.options.mass > 0.0) {
            state.wake(ground.body.index);
        }
        shoves.iter().for_each(|shove| shove.apply(state, &own, part, velocity));
        movement
    }
}

fn note_hit(walker: &Walker, touch: &Touch, hits: &mut Vec<CharacterHit>, shoves: &mut Vec<Shove>) {
    let state = walker.around.state;
    let obstacle = walker.obstacle(touch);
    let hit = CharacterHit {
        shape: state.shapes.id(obstacle.part),
        body: state.bodies.id(obstacle.body),
        point: walker.around.origin + touch.point,
        normal: touch.normal.as_vec2(),
    };
    if hits.iter().all(|known| (known.shape, known.normal) != (hit.shape, hit.normal)) {
        hits.push(hit);
        shoves.extend(walker.around.yields(touch).then(|| Shove::new(walker, touch)));
    }
}

/// Lets a character fall through the one-way platforms that it stands on. Returns whether it will.
///
/// It sinks most of its skin into them. From there they are passed as by one that came from below.
pub(crate) fn drop_through(state: &mut State, own: Controller, buffers: &mut Buffers) -> Result<bool> {
    let part = collider(state, own.body)?;
    if dynamic::is_dynamic(state, own.body) {
        return Ok(dynamic::drop_through(state, own, part));
    }
    let mut walker = Walker::new(state, &own, part, state.bodies.origin(own.body), buffers);
    let Some(footing) = walker.footing() else { return Ok(false) };
    let platform = walker.obstacle(&footing.touch).body;
    let depth = DROP_SHARE * walker.around.skin + footing.touch.distance;
    let sink = -footing.touch.normal * depth;
    walker.around.ignores_one_way = true;
    let is_open = walker.obstacle(&footing.touch).solid_side.is_some() && walker.advance(sink).is_none();
    if is_open {
        let mut outcome = walker.outcome(&own, None, own.is_crushed);
        let can_move = state.bodies.kind(platform) != BodyType::Static;
        outcome.controller.dropped_from = can_move.then(|| state.bodies.id(platform));
        commit(state, outcome);
    }
    Ok(is_open)
}

impl Walker<'_> {
    /// Forgets the platform that was dropped through, once the character jumps or is too deep in it to be caught again.
    fn finish_drop(&mut self) {
        let Some(platform) = self.around.dropped_from else { return };
        let deep = -self.around.inner_radius();
        let mut is_over = self.is_rising && self.at.dot(self.up) > self.around.skin;
        self.around.for_each_touch(self.at, |around, touch| {
            is_over |= around.obstacles[touch.obstacle].body == platform && touch.distance < 0.5 * deep;
        });
        if is_over {
            self.around.dropped_from = None;
        }
    }
}
