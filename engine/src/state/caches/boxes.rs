//! The fat boxes that parts have in the broadphase.
//!
//! A part's box always holds the part grown by the contact margin. It is padded, most in the direction of travel, so that
//! it lasts several steps. Each body keeps the least clearance of its parts in their boxes. Until its travel has used
//! that up, no step looks at its parts.

use super::Caches;
use crate::state::bodies::Status;
use crate::state::shapes::Shapes;
use crate::state::solids::Solids;
use crate::state::tags;
use crate::tolerances::{ROUNDING, STEP_ROUNDING, Tolerances};
use glam::{Vec2, Vec4};
use skerry2d_broadphase::{Aabb, Placement};
use skerry2d_solver::lanes::{Float, prefetch};
use skerry2d_solver::{BodyState, Travel};

// These numbers change how often boxes move, and no result.

/// The steps of steady motion that a new box should outlast.
const LOOKAHEAD: f32 = 4.0;
/// The most that a box is stretched ahead for that, as a share of the part's radius.
const MOST_LEAD: f32 = 0.6;
/// In a sparse world both are up to this many times greater, and move toward that by this factor in a step.
const SPARSE_LEAD: f32 = 6.0;
const LEAD_CHANGE: f32 = 1.25;
/// Longer boxes move less often, and find more pairs. They pay while each new pair comes with more moves than this, and
/// have ceased to at half as many.
const MOVES_PER_PAIR: usize = 4;
/// The padding on all sides, as a share of the part's radius. A turning part gets up to as much again.
const PADDING: f32 = 0.1;
/// A body is compact if its radius is less than this many times its safe travel, as a square's is.
const COMPACT: f32 = 5.0;
/// A body spins if it turns by more than about this many radians a step.
const SPINNING: f32 = 0.005;

/// How far a body may yet move left, down, right and up before one of its parts might leave its box.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Clearance {
    sides: [f32; 4],
    /// Zero if the boxes hold the body at any angle, and otherwise one.
    swing_weight: f32,
}

impl Clearance {
    /// Makes the next step look at the parts.
    pub const NONE: Self = Self { sides: [f32::MIN; 4], swing_weight: 1.0 };

    /// The clearance that is left after `travel`, if any.
    #[inline]
    pub fn after(self, travel: &Travel) -> Option<Self> {
        let Vec2 { x, y } = travel.shift;
        // Giving up a little in each step keeps rounding from adding up to a clearance that is not there.
        let sides = Vec4::from(self.sides) * (1.0 - STEP_ROUNDING);
        let left = sides + Vec4::new(x, y, -x, -y) - travel.swing * self.swing_weight;
        left.cmpge(Vec4::ZERO).all().then_some(Self { sides: left.into(), ..self })
    }
}

impl Caches {
    /// Lengthens or shortens the boxes to come, given how many boxes moved in a step and how many pairs were new.
    pub fn tune_lead(&mut self, moves: usize, new_pairs: usize) {
        let lead = 1.0 + self.extra_lead;
        if moves > MOVES_PER_PAIR * new_pairs {
            self.extra_lead = (lead * LEAD_CHANGE).at_most(SPARSE_LEAD) - 1.0;
        } else if 2 * moves < MOVES_PER_PAIR * new_pairs {
            self.extra_lead = (lead / LEAD_CHANGE).at_least(1.0) - 1.0;
        }
    }

    /// Measures a body's clearance at a new pose, and gives `relocate` a new box for each part that has left its own.
    #[inline]
    pub fn refit(
        &self,
        body: u32,
        pose: &BodyState,
        travel: &Travel,
        solids: Solids,
        tolerances: &Tolerances,
        mut relocate: impl FnMut(u32, Aabb),
    ) -> Clearance {
        // A compact body that spins gets a box that holds it at any angle, so that only its shift counts. Not so far from
        // the origin, where the swing also holds the rounding of the position.
        let fits_any_angle = pose.radius < COMPACT * solids.bodies.props[body as usize].safe_travel
            && travel.swing > SPINNING * pose.radius
            && pose.center.abs().element_sum() < f64::from(tolerances.far);
        let travel = Travel { swing: travel.swing.only(!fits_any_angle), ..*travel };
        let reach = Vec2::splat(pose.radius * (1.0 + 10.0 * ROUNDING) + tolerances.margin);
        let mut least = Vec4::MAX;
        for part in solids.shapes.of_body.iter(body) {
            let fit = Fit { shapes: solids.shapes, part, pose, tolerances };
            let needed = if fits_any_angle { Aabb { min: -reach, max: reach } } else { fit.needed_box() };
            let mut own = fit.clearance(&needed, self.broadphase.aabb(part));
            if own.cmplt(Vec4::ZERO).any() {
                let aabb = fit.fat_box(&needed, &travel, self.extra_lead);
                own = fit.clearance(&needed, &aabb);
                relocate(part, aabb);
            }
            least = least.min(own);
        }
        Clearance { sides: least.into(), swing_weight: f32::from(!fits_any_angle) }
    }

    /// Brings the boxes of an active body up to date, after something other than the solver has moved it.
    pub fn refit_now(&mut self, body: u32, solids: Solids, tolerances: &Tolerances) {
        debug_assert!(solids.bodies.status(body).is_active());
        let index = body as usize;
        for part in solids.shapes.of_body.iter(body) {
            let fit = Fit { shapes: solids.shapes, part, pose: &solids.bodies.states[index], tolerances };
            let needed = fit.needed_box();
            if fit.clearance(&needed, self.broadphase.aabb(part)).cmplt(Vec4::ZERO).any() {
                self.broadphase.relocate(part, fit.fat_box(&needed, &self.travels[index], self.extra_lead));
            }
        }
        self.clearances[index] = Clearance::NONE;
        self.broadphase.reindex_if_behind();
    }

    /// Asks for the memory that `refit` will read first.
    #[inline]
    pub fn prefetch_first_part(&self, body: u32, shapes: &Shapes) {
        if let Some(part) = shapes.of_body.first(body) {
            prefetch(&shapes.parts, part);
            prefetch(std::slice::from_ref(self.broadphase.aabb(part)), 0);
        }
    }

    /// Puts the part into the broadphase as its body's status says, or takes it out.
    pub fn insert_proxy(&mut self, part: u32, solids: Solids, tolerances: &Tolerances) {
        let body = solids.shapes.body(part);
        let pose = &solids.bodies.states[body as usize];
        let fit = Fit { shapes: solids.shapes, part, pose, tolerances };
        self.clearances[body as usize] = Clearance::NONE;
        let tags = tags::of_part(solids, part);
        match solids.bodies.status(body) {
            Status::Disabled => self.broadphase.remove(part),
            Status::Stationary | Status::Asleep => {
                self.broadphase.insert(part, body, fit.in_world(&fit.needed_box()), Placement::Resting, tags);
            }
            Status::Kinematic | Status::Awake => {
                let placement = if solids.shapes.is_bulky(body) { Placement::MovingInBulk } else { Placement::Moving };
                self.broadphase.insert(
                    part,
                    body,
                    fit.fat_box(&fit.needed_box(), &Travel::default(), 0.0),
                    placement,
                    tags,
                );
            }
        }
    }
}

/// The least box that a part may have, which is the one that it is given when it rests.
pub(crate) fn least_box(part: u32, solids: Solids, tolerances: &Tolerances) -> Aabb {
    let pose = &solids.bodies.states[solids.shapes.body(part) as usize];
    let fit = Fit { shapes: solids.shapes, part, pose, tolerances };
    fit.in_world(&fit.needed_box())
}

/// A part that is being fitted with a box. A `needed` box is measured from its body's centre, to keep its precision.
struct Fit<'a> {
    shapes: &'a Shapes,
    part: u32,
    pose: &'a BodyState,
    tolerances: &'a Tolerances,
}

impl Fit<'_> {
    /// The box that the part's fat box must hold.
    #[inline]
    fn needed_box(&self) -> Aabb {
        let Aabb { min, max } = self.shapes.hull(self.part).bounds(self.pose.rotation);
        let offset = self.pose.rotation.rotate(self.shapes.offset(self.part));
        let margin = self.tolerances.margin + ROUNDING * (offset.abs() + (max - min)).element_sum();
        Aabb { min: min + offset - margin, max: max + offset + margin }
    }

    #[inline]
    fn fat_box(&self, needed: &Aabb, travel: &Travel, extra_lead: f32) -> Aabb {
        let size = self.shapes.hull(self.part).outer_radius;
        let padding = (PADDING * size).at_most(self.tolerances.padding) + (2.0 * travel.swing).at_most(PADDING * size);
        let furthest = Vec2::splat(MOST_LEAD * size);
        let lead = (travel.shift * LOOKAHEAD).max(-furthest).min(furthest) * (1.0 + extra_lead);
        let min = needed.min - padding + lead.min(Vec2::ZERO);
        let max = needed.max + padding + lead.max(Vec2::ZERO);
        self.in_world(&Aabb { min, max })
    }

    #[inline]
    fn in_world(&self, aabb: &Aabb) -> Aabb {
        Aabb::rounded_outward(self.pose.center + aabb.min.as_dvec2(), self.pose.center + aabb.max.as_dvec2())
    }

    /// How far inside the fat box each side of `needed` is.
    #[inline]
    fn clearance(&self, needed: &Aabb, fat: &Aabb) -> Vec4 {
        let [min, max] = [fat.min, fat.max].map(|corner| (corner.as_dvec2() - self.pose.center).as_vec2());
        Vec4::from((needed.min - min, max - needed.max))
    }
}
