//! When one part's path goes too deep into another's.
//!
//! A path that only grazes, such as a slide over seams, is left to the ordinary contacts.

use super::search::Leg;
use crate::collide::{Moment, Motion, Path, one_way};
use crate::state::{Ignore, State};
use crate::tolerances::{DEEPEST_SHARE, GRAZE_SHARE};
use crate::{BodyType, InteractionKind};
use glam::Vec2;
use skerry2d_broadphase::PairKey;
use skerry2d_solver::lanes::Float;

/// The search for the moment at which a part is too deep may stop short by this share of the way there.
const DEPTH_TOLERANCE: f32 = 0.25;
/// A part that is already too deep may sink further by this share of its depth, and this share of the slop. Without that
/// it could not slide.
const SLIDING_SHARE: f32 = 0.1;
const SLIDING_SLOPS: f32 = 1e-3;

/// How a part of a dynamic body moves along a leg, against its own size.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pace {
    pub body: u32,
    pub shift: Vec2,
    /// A bound on how far the turn moves the outline.
    pub swing: f32,
    /// How far it may move against another part without a sweep.
    room: f32,
    pub is_fast: bool,
}

impl Pace {
    #[inline(always)]
    pub fn of(state: &State, part: u32, leg: &Leg) -> Self {
        let thickness = state.shapes.hull(part).inner_radius.at_least(0.5 * state.rules.tolerances().margin);
        let is_bullet = state.bodies.summaries[leg.body as usize].bullet;
        Self {
            body: leg.body,
            shift: leg.motion.shift,
            swing: leg.swing(state),
            // On the solver's path, all that was within the margin has had a contact. A later leg has had none.
            room: if leg.number == 0 { 2.0 * thickness } else { thickness }.only(!is_bullet),
            is_fast: leg.is_fast(state),
        }
    }
}

/// Whether a dynamic body that goes this far in a step is swept against other dynamic bodies.
///
/// One part gets past the middle of another only if they close by the sum of their inner radii. One of them then goes
/// further than its own.
#[inline]
pub(crate) fn is_fast(state: &State, body: u32, distance: f32) -> bool {
    let safe_travel = state.bodies.props[body as usize].safe_travel;
    distance > safe_travel && (distance > safe_travel / DEEPEST_SHARE || state.bodies.summaries[body as usize].bullet)
}

/// Whether two dynamic parts are swept against each other. Contacts are enough for those that move against each other
/// by less than the thinner one's width, however fast they go together.
#[inline]
pub(super) fn may_pass_through([a, b]: [&Pace; 2]) -> bool {
    let room = a.room.at_most(b.room) - (a.swing + b.swing);
    (a.is_fast | b.is_fast) & ((room < 0.0) | (a.shift.distance_squared(b.shift) > room * room))
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Impact {
    /// The swept part, and the obstacle.
    pub parts: [u32; 2],
    pub moment: Moment,
    /// Whether the parts come into touch at that moment. If not, they touched already and have now sunk too deep.
    pub is_arrival: bool,
}

/// Where the swept part's motion came from. A part that is too deep in a wall must back out before it moves on, unless
/// its own last impact has seen to that.
#[derive(Clone, Copy)]
pub(super) enum Origin<'a> {
    /// Both bodies still have these motions from the solver.
    Solver([&'a Motion; 2]),
    /// Another body's impact gave it, which knew nothing of the walls around this one.
    TurnedAside,
    Other,
}

impl Impact {
    /// The impact, if any, from time `from` to the end of the step.
    pub fn find(state: &State, parts: [u32; 2], [path, other]: [&Path; 2], from: f32, origin: Origin) -> Option<Self> {
        let depths = Depths::of(state, parts).with_leeway(state, parts, origin);
        // Most paths are dismissed by one face, as never getting as deep as the search below could stop.
        let shallowest_impact = depths.too_deep(0.0) * (1.0 - DEPTH_TOLERANCE) + depths.min_distance.at_least(0.0);
        if path.stays_clear(other, from, shallowest_impact) {
            return None;
        }
        let start = path.moment(other, from);
        let distance = start.separation.distance;
        let impact = |moment, is_arrival| Self { parts, moment, is_arrival };
        let must_back_out = match origin {
            Origin::Solver(motions) => depths.began_too_deep(state, parts, motions),
            Origin::TurnedAside => distance < depths.min_distance,
            Origin::Other => false,
        };
        if must_back_out {
            return Some(impact(start, false)).filter(|impact| !impact.is_let_through(state));
        }

        // The path must first come into touch, and then go on until it is too deep. Otherwise it only grazes.
        let touch_gap = state.rules.tolerances().touch;
        let touch = path.advance(other, start, touch_gap, 0.5 * touch_gap)?;
        let too_deep = depths.too_deep(distance);
        let tolerance =
            DEPTH_TOLERANCE * (touch.separation.distance.at_most(depths.min_distance.at_least(0.0)) - too_deep).abs();
        let deep = path.advance(other, touch, too_deep, tolerance)?;
        // A part that began in touch must get somewhere, or it would never move again.
        let found = if touch.time > from { impact(touch, true) } else { impact(deep, false) };
        (!found.is_let_through(state)).then_some(found)
    }

    pub fn key(&self) -> PairKey {
        PairKey::new(self.parts[0], self.parts[1])
    }

    /// The normal from the key's first part to its second.
    pub fn keyed_normal(&self) -> Vec2 {
        let normal = self.moment.separation.normal;
        if self.parts[0] < self.parts[1] { normal } else { -normal }
    }

    /// Whether a one-way platform, or what the hook said before the solve, lets the part through.
    fn is_let_through(&self, state: &State) -> bool {
        let key = self.key();
        state.shapes.needs_pre_solve(key, InteractionKind::Collision)
            && match state.pairs.find(key) {
                Some(slot) => state.pairs.record(slot).ignore != Ignore::No,
                None => !one_way::faces_solid_side(state, key, self.keyed_normal()),
            }
    }
}

/// How far a part may sink into an obstacle.
pub(super) struct Depths {
    /// How much deeper than it began one sweep may take it.
    pub graze: f32,
    /// The least distance, however many steps it takes. It is negative, except between parts of no thickness.
    pub min_distance: f32,
    /// The distance past which a path is stopped, however little it sinks in this step.
    deepest: f32,
    slop: f32,
}

impl Depths {
    pub fn of(state: &State, [part, obstacle]: [u32; 2]) -> Self {
        let tolerances = state.rules.tolerances();
        let [own, theirs] = [part, obstacle].map(|part| state.shapes.hull(part).inner_radius);
        let is_dynamic = state.solids().kind_of(obstacle) == BodyType::Dynamic;
        // Two dynamic bodies each sweep against the other, and must come to the same answer.
        let thickness = if is_dynamic { own.at_most(theirs) } else { own };
        let min_distance = if own + theirs == 0.0 {
            // Two parallel segments pass through each other without ever overlapping, so they are stopped short.
            0.5 * tolerances.touch
        } else if is_dynamic {
            f32::MIN
        } else {
            // A very thin part rests a little way inside a thick obstacle, and is in no danger there.
            -(DEEPEST_SHARE * own).at_least(tolerances.slop.at_most(DEEPEST_SHARE * (own + theirs)))
        };
        let graze = (GRAZE_SHARE * thickness).at_least(tolerances.touch);
        Self { graze, min_distance, deepest: min_distance, slop: tolerances.slop }
    }

    /// Between dynamic parts, of which neither is a bullet, a sweep only keeps one from passing through the other. What
    /// sinks less is left to the next step's contact, which knows more of their neighbours than a flight does.
    fn with_leeway(self, state: &State, parts: [u32; 2], origin: Origin) -> Self {
        let bodies = parts.map(|part| state.shapes.body(part));
        let summaries = bodies.map(|body| &state.bodies.summaries[body as usize]);
        if summaries.iter().any(|summary| summary.kind != BodyType::Dynamic || summary.bullet) {
            return self;
        }
        let [a, b] = parts.map(|part| state.shapes.hull(part).inner_radius);
        let leeway = match origin {
            // To turn either aside opens its joints, so that waits until their middles would cross.
            _ if bodies.iter().all(|&body| state.joints.of_body.len(body) > 0) => a + b,
            Origin::Solver(_) => a.at_most(b),
            // A body in a pile that has landed may be sunk into from both sides.
            _ => DEEPEST_SHARE * a.at_most(b),
        };
        let graze = leeway.at_least(self.graze);
        Self { graze, deepest: self.min_distance.at_least(-graze.at_least(self.slop)), ..self }
    }

    /// Whether the pair's contact began the step past the least distance. The part is then pushed back before it moves, or it
    /// could creep through in steps smaller than any tolerance.
    ///
    /// The contact is the judge because it knows the seams: a point that is driven into a seam is never deep in either
    /// of the two parts.
    fn began_too_deep(&self, state: &State, parts: [u32; 2], motions: [&Motion; 2]) -> bool {
        let key = PairKey::new(parts[0], parts[1]);
        let bodies = state.shapes.bodies_of(key);
        let Some(slot) = state.pairs.find(key) else { return false };
        let motions = if parts[0] < parts[1] { motions } else { [motions[1], motions[0]] };
        let poses = [0, 1].map(|side| motions[side].pose_at(0.0, &state.bodies.states[bodies[side] as usize]));
        let (_, points) = state.pairs.manifold(slot).in_world(poses.each_ref());
        // The contact of two segments keeps them a slop apart, and counts its separation from there.
        let least = self.min_distance - self.slop.only(self.min_distance > 0.0);
        points.into_iter().any(|(_, separation)| separation < least)
    }

    /// The distance that is too deep for a part which begins at `distance`.
    fn too_deep(&self, distance: f32) -> f32 {
        let for_sliding = SLIDING_SHARE * distance.abs() + SLIDING_SLOPS * self.slop;
        (distance.at_most(0.0) - self.graze).at_least(self.deepest.at_most(distance - for_sliding))
    }
}
