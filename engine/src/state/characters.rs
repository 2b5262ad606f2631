//! What is kept for the bodies that are characters.

use super::caches::least_box;
use super::{State, Status};
use crate::{BodyId, Character, ShapeId};
use glam::{DVec2, Vec2};
use skerry2d_broadphase::{Aabb, Placement, Selection, clone_reusing_buffers};

/// A walking character's box is stretched ahead by this many of its moves, but by no more than its own size.
const MOVES_AHEAD: f32 = 16.0;

/// What a character stands on.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ground {
    /// The shape.
    pub shape: ShapeId,
    /// Its body.
    pub body: BodyId,
    /// The point of the shape that bears the character, in the world.
    pub point: DVec2,
    /// The unit normal of the surface. It is the character's up on the edge of a step, and between two steep slopes.
    pub normal: Vec2,
    /// The velocity of the surface at that point, a conveyor's included, in units a second.
    pub velocity: Vec2,
    /// Whether the character can stand still. If not, the slope is one that it can climb, but slides down.
    pub is_firm: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Controller {
    pub body: u32,
    pub options: Character,
    pub ground: Option<Ground>,
    pub is_crushed: bool,
    /// The moving one-way platform that it is dropping through, which may get away from under it at first.
    pub dropped_from: Option<BodyId>,
    /// The velocity that it keeps from the ground that it has left. It is zero while it has ground.
    pub inherited: Vec2,
    /// Its speed across up, which the next step uses up: what a kinematic character has walked at, or a dynamic one is to.
    pub run: f32,
    /// Within a step, the speed that its grip would give it if nothing were in the way.
    pub pace: f32,
    pub trail: Trail,
}

/// How far a character went lately, for drawing. No result depends on it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Trail {
    /// The sum of the moves between two steps: those since the last, or else those just before it.
    pub walked: Vec2,
    pub has_walked_since_step: bool,
    /// How far the last step carried or pushed it.
    pub carried: Vec2,
}

impl Trail {
    pub fn note_move(&mut self, shift: Vec2) {
        self.walked = if self.has_walked_since_step { self.walked + shift } else { shift };
        self.has_walked_since_step = true;
    }

    pub fn note_step(&mut self, carried: Vec2) {
        let walked = if self.has_walked_since_step { self.walked } else { Vec2::ZERO };
        *self = Self { walked, has_walked_since_step: false, carried };
    }

    /// One step's worth of motion, whether the game moves its characters before the step or after it.
    pub fn shift(&self) -> Vec2 {
        self.walked + self.carried
    }

    pub fn has_moved(&self) -> bool {
        self.walked != Vec2::ZERO || self.carried != Vec2::ZERO
    }
}

impl Controller {
    pub fn new(body: u32, options: Character) -> Self {
        Self {
            body,
            options,
            ground: None,
            is_crushed: false,
            dropped_from: None,
            inherited: Vec2::ZERO,
            run: 0.0,
            pace: 0.0,
            trail: Trail::default(),
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Characters {
    /// In the order of their bodies.
    list: Vec<Controller>,
}

clone_reusing_buffers!(Characters { list });

impl Characters {
    pub fn from_list(list: Vec<Controller>) -> Self {
        Self { list }
    }

    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    pub fn len(&self) -> usize {
        self.list.len()
    }

    pub fn at(&self, place: usize) -> Controller {
        self.list[place]
    }

    pub fn iter(&self) -> std::slice::Iter<'_, Controller> {
        self.list.iter()
    }

    #[inline]
    pub fn get(&self, body: u32) -> Option<&Controller> {
        self.place_of(body).ok().map(|place| &self.list[place])
    }

    /// Adds a character, or replaces the one with its body.
    pub fn put(&mut self, controller: Controller) {
        match self.place_of(controller.body) {
            Ok(place) => self.list[place] = controller,
            Err(place) => self.list.insert(place, controller),
        }
    }

    pub fn remove(&mut self, body: u32) {
        if let Ok(place) = self.place_of(body) {
            self.list.remove(place);
        }
    }

    #[inline]
    fn place_of(&self, body: u32) -> Result<usize, usize> {
        self.list.binary_search_by_key(&body, |controller| controller.body)
    }
}

impl State {
    /// Teleports a character's body, which does not turn. Most moves are of one that nothing leans on, is tied to or
    /// carries, and those skip the work of a general edit.
    pub fn relocate_character(&mut self, body: u32, position: DVec2, is_clear_of_sleepers: bool) {
        let motion = &self.bodies.states[body as usize];
        let is_alone = is_clear_of_sleepers
            && self.bodies.status(body) == Status::Stationary
            && !motion.is_moving()
            && self.joints.of_body.len(body) == 0
            && self.arbiters_of(body).next().is_none();
        // A kinematic body's centre is its origin.
        let shift = (position - motion.center).as_vec2();
        match self.shapes.of_body.first(body).filter(|_| is_alone && self.shapes.of_body.len(body) == 1) {
            Some(part) => {
                self.bodies.states[body as usize].center = position;
                self.refit_resting(part, shift);
                self.unexamined.extend(self.shapes.has_sensors_or_fluids().then_some(part));
            }
            None => self.edit_body(body, |state| state.bodies.states[body as usize].center = position),
        }
    }

    /// Follows the shift of a resting part. Its box may stay if it still holds the part, and meets no moving box: the
    /// gaps that are kept for such pairs would be wrong now.
    fn refit_resting(&mut self, part: u32, shift: Vec2) {
        let body = self.shapes.body(part);
        let needed = least_box(part, self.solids(), &self.rules.tolerances());
        let broadphase = &mut self.caches.broadphase;
        let old = *broadphase.aabb(part);
        let mut may_stay = old.union(&needed) == old;
        broadphase.query_moving(&old, Selection::ALL.without(body), |_| may_stay = false);
        if !may_stay {
            let size = needed.size();
            let ahead = (shift * MOVES_AHEAD).max(-size).min(size);
            let stretched = needed.union(&Aabb { min: needed.min + ahead, max: needed.max + ahead });
            broadphase.insert(part, body, stretched, Placement::Resting, broadphase.tags(part));
        }
        // Even if the box stays, a pair whose boxes parted lately may still be listed with its old gap.
        self.pairs.note_proxy_change();
    }

    /// Has a character that was teleported forget where it was.
    pub fn reset_character(&mut self, body: u32) {
        if let Some(&Controller { options, .. }) = self.characters.get(body) {
            self.characters.put(Controller::new(body, options));
        }
    }
}
