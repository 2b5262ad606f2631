//! A game's move of a character, and its drop through a platform.

use super::push::Shove;
use super::surroundings::Touch;
use super::tolerances::DROP_SHARE;
use super::walker::Walker;
use super::{Buffers, Outcome, collider, commit};
use crate::error::{Result, check};
use crate::state::{Controller, Ground, State};
use crate::{BodyId, BodyType, ShapeId};
use glam::{DVec2, Vec2};

/// What came of [`World::move_character`](crate::World::move_character).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Movement {
    /// Where the origin of the character's body now is.
    pub position: DVec2,
    /// How far it went, in world units.
    pub translation: Vec2,
    /// What it now stands on.
    pub ground: Option<Ground>,
    /// What stopped it or turned it aside, in order. The ground that it began on and the steps that it took are left out.
    pub hits: Vec<CharacterHit>,
    /// Whether it bumped its head: on a ceiling that is no steeper than the slopes that it can climb.
    pub hit_ceiling: bool,
    /// Whether it is caught between things that leave it no room. It then overlaps them.
    pub is_crushed: bool,
    up: Vec2,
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
    /// What is left of a velocity: firm ground ends a fall, and a ceiling ends a jump. The part across up stays.
    pub fn remaining_velocity(&self, velocity: impl Into<Vec2>) -> Vec2 {
        let velocity = velocity.into();
        let rise = velocity.dot(self.up);
        let is_stopped = if rise > 0.0 { self.hit_ceiling } else { self.ground.is_some_and(|ground| ground.is_firm) };
        if is_stopped { velocity - self.up * rise } else { velocity }
    }
}

/// Moves a character by as much of `wish` as it can.
pub(crate) fn walk(
    state: &mut State,
    own: Controller,
    wish: DVec2,
    dt: f32,
    buffers: &mut Buffers,
) -> Result<Movement> {
    let part = collider(state, own.body)?;
    let origin = state.bodies.origin(own.body);
    let mut walker = Walker::new(state, &own, part, origin, buffers);
    let [run, rise] = walker.split(wish);
    walker.is_rising = rise > 0.0;
    // A slope takes it up or down by about its run, and the snap looks further down.
    let is_on_slope = own.ground.is_some_and(|ground| ground.normal != walker.up.as_vec2());
    let detour = if is_on_slope { run.abs() + walker.snap } else { 0.0 };
    walker.around.expect(wish, walker.up * detour);

    // What a step has crushed must not escape through the press.
    let has_room = walker.get_free(!own.is_crushed);
    let ground = walker.footing();
    let mut hits = Vec::new();
    let mut shoves = Vec::new();
    let can_step = ground.is_some() && !walker.is_rising;
    walker.slide(wish, ground, can_step, |walker, touch| note_hit(walker, touch, &mut hits, &mut shoves));
    let is_crushed = !has_room && !walker.separate(&|_| false);
    let footing = walker.settle(ground.is_some());
    walker.finish_drop();

    let hit_ceiling = hits.iter().any(|hit| walker.can_climb(-hit.normal.as_dvec2()));
    let translation = walker.at.as_vec2();
    let up = walker.up.as_vec2();
    let mut outcome = walker.outcome(&own, footing, is_crushed);
    check::point("the character's position", outcome.position)?;
    outcome.is_clear_of_sleepers = walker.around.is_clear_of_sleepers();
    outcome.controller.trail.note_move(translation);
    let Outcome { position, controller: Controller { ground, .. }, .. } = outcome;
    commit(state, outcome);

    if let Some(ground) = ground.filter(|_| translation != Vec2::ZERO && own.options.mass > 0.0) {
        state.wake(ground.body.index);
    }
    shoves.iter().for_each(|shove| shove.apply(state, &own, part, wish / f64::from(dt)));
    Ok(Movement { position, translation, ground, hits, hit_ceiling, is_crushed, up })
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
