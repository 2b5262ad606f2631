//! The padded boxes that parts have in the broadphase.
//!
//! A part's box always holds the part grown by the contact margin. It is padded, most in the direction of
//! travel, so that it lasts several steps.

use super::{Part, State, Status};
use crate::BodyType;
use crate::tolerances::{ROUNDING, STEP_ROUNDING, Tolerances};
use glam::{Vec2, Vec4};
use skerry2d_broadphase::{Aabb, Placement};
use skerry2d_solver::lanes::{Float, prefetch};
use skerry2d_solver::{BodyState, Travel};

/// The steps of steady motion that a new box should outlast.
const LOOKAHEAD: f32 = 4.0;
/// A body with more parts than this keeps them where they are never compared with each other.
const BULK: usize = 32;

/// How far a body may yet move left, down, right and up before one of its parts might leave its box.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Room {
    sides: [f32; 4],
    /// Zero if the boxes hold the body at any angle, and otherwise one.
    swing_weight: f32,
}

impl Room {
    /// Makes the next step look at the parts.
    pub const NONE: Self = Self { sides: [f32::MIN; 4], swing_weight: 1.0 };

    /// The room that is left after `travel`, if any.
    #[inline]
    pub fn after(self, travel: &Travel) -> Option<Self> {
        let Vec2 { x, y } = travel.shift;
        // Giving up a little in each step keeps rounding from adding up to room that is not there.
        let sides = Vec4::from(self.sides) * (1.0 - STEP_ROUNDING);
        let left = sides + Vec4::new(x, y, -x, -y) - travel.swing * self.swing_weight;
        left.cmpge(Vec4::ZERO).all().then_some(Self { sides: left.into(), ..self })
    }
}

/// How far inside `aabb` each side of `needed` is, which is measured from the body's centre.
#[inline]
fn room_in(aabb: &Aabb, needed: &Aabb, state: &BodyState) -> Vec4 {
    let [min, max] = [aabb.min, aabb.max].map(|corner| (corner.as_dvec2() - state.center).as_vec2());
    Vec4::from((needed.min - min, max - needed.max))
}

impl State {
    /// Measures the body's room in `state`, and gives `relocate` a new box for each part that has left its own.
    #[inline]
    pub fn refit(&self, body: u32, state: &BodyState, travel: &Travel, mut relocate: impl FnMut(u32, Aabb)) -> Room {
        let tolerances = self.rules.tolerances();
        // A compact body that spins gets a box that holds it at any angle, so that only its shift counts.
        // Far from the origin, the swing also holds the rounding of the position.
        let is_round = state.radius < 5.0 * self.bodies.props[body as usize].safe_travel
            && travel.swing > 0.005 * state.radius
            && state.center.abs().element_sum() < f64::from(tolerances.far);
        let travel = &Travel { swing: travel.swing.only(!is_round), ..*travel };
        let reach = Vec2::splat(state.radius * (1.0 + 10.0 * ROUNDING) + tolerances.margin);
        let mut room = Vec4::MAX;
        for part in self.shapes.of_body.iter(body) {
            let needed =
                if is_round { Aabb { min: -reach, max: reach } } else { self.needed_box(part, state, &tolerances) };
            let mut own = room_in(self.broadphase.aabb(part), &needed, state);
            if own.cmplt(Vec4::ZERO).any() {
                let aabb = self.padded_box(part, needed, state, travel, &tolerances);
                own = room_in(&aabb, &needed, state);
                relocate(part, aabb);
            }
            room = room.min(own);
        }
        Room { sides: room.into(), swing_weight: f32::from(!is_round) }
    }

    /// Brings the boxes of an active body up to date, after something other than the solver has moved it.
    pub fn refit_now(&mut self, body: u32) {
        let index = body as usize;
        let mut next = self.shapes.of_body.first(body);
        let tolerances = self.rules.tolerances();
        while let Some(part) = next {
            let state = &self.bodies.states[index];
            let travel = &self.bodies.travels[index];
            let needed = self.needed_box(part, state, &tolerances);
            if room_in(self.broadphase.aabb(part), &needed, state).cmplt(Vec4::ZERO).any() {
                self.broadphase.relocate(part, self.padded_box(part, needed, state, travel, &tolerances));
            }
            next = self.shapes.of_body.next(part);
        }
        self.bodies.rooms[index] = Room::NONE;
        self.broadphase.reindex_if_behind();
    }

    /// Asks for the memory that `refit` will read first.
    #[inline]
    pub fn prefetch_first_part(&self, body: u32) {
        if let Some(part) = self.shapes.of_body.first(body) {
            prefetch(&self.shapes.parts, part);
            prefetch(std::slice::from_ref(self.broadphase.aabb(part)), 0);
        }
    }

    /// The box that the part's own must hold, from its body's centre.
    #[inline]
    pub fn needed_box(&self, part: u32, state: &BodyState, tolerances: &Tolerances) -> Aabb {
        let Aabb { min, max } = self.shapes.hull(part).bounds(state.rotation);
        let offset = state.rotation.rotate(self.shapes.parts[part as usize].offset);
        let margin = tolerances.margin + ROUNDING * (offset.abs() + (max - min)).element_sum();
        Aabb { min: min + offset - margin, max: max + offset + margin }
    }

    #[inline]
    fn padded_box(&self, part: u32, needed: Aabb, state: &BodyState, travel: &Travel, tolerances: &Tolerances) -> Aabb {
        let size = self.shapes.hull(part).outer_radius;
        let padding = (0.1 * size).at_most(tolerances.padding) + (2.0 * travel.swing).at_most(0.1 * size);
        let furthest = Vec2::splat(0.6 * size);
        let lead = (travel.shift * LOOKAHEAD).max(-furthest).min(furthest);
        let min = needed.min - padding + lead.min(Vec2::ZERO);
        let max = needed.max + padding + lead.max(Vec2::ZERO);
        Aabb::rounded_outward(state.center + min.as_dvec2(), state.center + max.as_dvec2())
    }

    /// Puts the part into the broadphase as its body's status says, or takes it out. Its pairs are found afresh.
    pub fn register_part(&mut self, part: u32) {
        let Part { body, .. } = self.shapes.parts[part as usize];
        let status = self.bodies.status(body);
        let state = &self.bodies.states[body as usize];
        let tolerances = self.rules.tolerances();
        self.apart_is_outdated = true;
        self.bodies.rooms[body as usize] = Room::NONE;
        if status == Status::Disabled {
            return self.broadphase.remove(part);
        }
        let needed = self.needed_box(part, state, &tolerances);
        if status.is_active() {
            let placement =
                if self.shapes.of_body.len(body) > BULK { Placement::MovingInBulk } else { Placement::Moving };
            self.broadphase.insert(
                part,
                body,
                self.padded_box(part, needed, state, &Travel::default(), &tolerances),
                placement,
            );
        } else {
            let aabb =
                Aabb::rounded_outward(state.center + needed.min.as_dvec2(), state.center + needed.max.as_dvec2());
            self.broadphase.insert(part, body, aabb, Placement::Resting);
        }
    }

    pub fn register_parts(&mut self, body: u32) {
        let mut next = self.shapes.of_body.first(body);
        while let Some(part) = next {
            self.register_part(part);
            next = self.shapes.of_body.next(part);
        }
    }

    /// Has the seams of these parts, and of the static parts near them, found again when they are next needed.
    pub fn forget_seams(&mut self, parts: &[u32]) {
        let Some(body) = parts.first().map(|&part| self.shapes.parts[part as usize].body) else { return };
        let is_static = self.bodies.kind(body) == BodyType::Static;
        for &part in parts {
            let may_have_seams = is_static || self.shapes.parts[part as usize].has_siblings;
            self.shapes.set_seams(part, if may_have_seams { Part::SEAMS_UNKNOWN } else { Part::SEAMLESS });
        }
        if is_static && self.shapes.seams_were_sought {
            let around = parts.iter().fold(Aabb::EMPTY, |all, &part| all.union(&self.placed(part).aabb()));
            self.broadphase.query_resting(&around, skerry2d_solver::NONE, |near| {
                if self.bodies.kind(self.shapes.parts[near as usize].body) == BodyType::Static {
                    self.shapes.set_seams(near, Part::SEAMS_UNKNOWN);
                }
            });
        }
    }
}
