//! A character's contacts, as the solver sees them.
//!
//! Walking is a conveyor belt. A dynamic character's feet run backward over the ground, which drives it on. A kinematic
//! character has walked already, so its head runs forward, which takes a load along.

use super::collider;
use super::dynamic::is_dynamic;
use super::tolerances::{LEAVING_SPEED, STILL_SPEED, WALL};
use super::walker::Slope;
use crate::InteractionKind;
use crate::state::{Controller, Ground, Life, State, Status};
use glam::{DVec2, Vec2};
use skerry2d_solver::lanes::Float;

/// The unit directions of up and across it, or zeros.
pub(super) fn axes(own: &Controller) -> (Vec2, Vec2) {
    let up = own.options.up.as_dvec2().normalize_or_zero().as_vec2();
    (up, -up.perp())
}

/// A collision of a character's part that the solver acts on.
pub(super) struct Contact {
    pub slot: u32,
    /// Out of the other part.
    pub normal: Vec2,
    point: DVec2,
    /// How fast the character leaves the other body there.
    leaving: f32,
    pub other: u32,
}

impl Contact {
    fn of(state: &State, part: u32, slot: u32) -> Option<Self> {
        let record = state.pairs.record(slot);
        let manifold = state.pairs.manifold(slot);
        if record.kind != InteractionKind::Collision || !record.is_constraint() || manifold.count == 0 {
            return None;
        }
        let poses = record.bodies.map(|body| &state.bodies.states[body as usize]);
        let (normal, [(arm, _), _]) = manifold.in_world(poses);
        let point = poses[0].center + arm.as_dvec2();
        let [first, second] =
            poses.map(|pose| pose.velocity + (point - pose.center).as_vec2().perp() * pose.angular_velocity);
        let [first_part, second_part] = record.key.proxies();
        let (outward, other) = if first_part == part { (-normal, second_part) } else { (normal, first_part) };
        Some(Self { slot, normal: outward, point, leaving: normal.dot(second - first), other })
    }
}

pub(super) fn contacts(state: &State, part: u32) -> impl Iterator<Item = Contact> {
    state.pairs.of_part(part).filter_map(move |slot| Contact::of(state, part, slot))
}

/// Whether the solver holds a dynamic character's part against another.
pub(super) fn is_held(state: &State, part: u32, other: u32) -> bool {
    is_dynamic(state, state.shapes.body(part)) && contacts(state, part).any(|contact| contact.other == other)
}

/// Whether the character is not rising from its ground, or only along a slope. Otherwise it was thrown or is being lifted.
pub(super) fn is_borne(state: &State, own: &Controller, part: u32) -> bool {
    let (up, _) = axes(own);
    let slowest = LEAVING_SPEED * state.rules.units_per_meter;
    let velocity = state.bodies.states[own.body as usize].velocity;
    own.ground.is_some_and(|ground| up.dot(velocity - ground.velocity) < slowest)
        || contacts(state, part).any(|contact| f64::from(contact.normal.dot(up)) > WALL && contact.leaving < slowest)
}

/// What the solver has held a dynamic character still on, however steep that is. Wedged so, it must be able to jump out.
pub(super) fn prop(state: &State, own: &Controller, part: u32) -> Option<Ground> {
    let (up, _) = axes(own);
    let still = STILL_SPEED * state.rules.units_per_meter;
    // At the top of a slide it has no speed either, but it has come some way.
    let is_still = state.bodies.states[own.body as usize].velocity.dot(up).abs() < still
        && state.caches.travels[own.body as usize].shift.dot(up).abs() < still * state.dt;
    let bearing = contacts(state, part).filter(|contact| is_still && f64::from(contact.normal.dot(up)) > WALL);
    let Contact { other, point, .. } = bearing.min_by_key(|contact| contact.other)?;
    let body = state.bodies.id(state.shapes.body(other));
    Some(Ground { shape: state.shapes.id(other), body, point, normal: up, velocity: Vec2::ZERO, is_firm: false })
}

/// Sets the friction and the belt speed of each character's contacts, for the solve that is about to begin.
pub(crate) fn grip_contacts(state: &mut State) {
    for place in 0..state.characters.len() {
        let mut own = state.characters.at(place);
        let Ok(part) = collider(state, own.body) else { continue };
        if state.bodies.status(own.body) == Status::Awake {
            set_pace(state, &mut own, part);
            state.characters.put(own);
        }
        let mut slots = state.pairs.cursor(part);
        while let Some(slot) = state.pairs.next_of_part(&mut slots) {
            if let Some(contact) =
                Contact::of(state, part, slot).filter(|_| state.pairs.record(slot).life == Life::Awake)
            {
                grip(state, &own, part, &contact);
            }
        }
    }
}

/// Notes what the step needs to know of a dynamic character afterwards, when the solve has changed its velocity.
fn set_pace(state: &State, own: &mut Controller, part: u32) {
    let (_, side) = axes(own);
    own.ground = own.ground.filter(|_| is_borne(state, own, part));
    let velocity = state.bodies.states[own.body as usize].velocity;
    let speed = side.dot(velocity - own.ground.map_or(Vec2::ZERO, |ground| ground.velocity));
    own.pace = gripped(state, own, speed, own.run);
}

/// What a step's grip makes of a speed, on its way to a `wanted` one.
pub(super) fn gripped(state: &State, own: &Controller, speed: f32, wanted: f32) -> f32 {
    let gain = own.options.grip * state.rules.gravity.length() * state.dt;
    speed + (wanted - speed).at_least(-gain).at_most(gain)
}

fn grip(state: &mut State, own: &Controller, part: u32, contact: &Contact) {
    let lift = f64::from(contact.normal.dot(axes(own).0));
    let is_on_head = Slope::new(own.options.max_climb).admits(-lift);
    let [material, theirs] = [part, contact.other].map(|part| state.shapes.props(part).material);
    let mut constraint = state.pairs.constraint(contact.slot);
    constraint.traction.max_friction = 0.0;
    let stride = match is_dynamic(state, own.body) {
        // A dynamic character that stands there sets the contact.
        _ if is_on_head && is_dynamic_character(state, state.shapes.body(contact.other)) => return,
        true if is_on_head => 0.0,
        true => {
            let (friction, stride) = footing(state, own, contact);
            constraint.manifold.friction = friction;
            constraint.traction.max_friction = friction * load_limit(state, own, part).unwrap_or(0.0);
            stride
        }
        false if is_on_head => own.run,
        false => {
            // A kinematic character follows its ground, and would drag that along at the speed that it had.
            if lift > WALL {
                constraint.manifold.friction = 0.0;
            }
            0.0
        }
    };
    constraint.traction.surface_speed = material.surface_speed + theirs.surface_speed + stride + 0.0;
    state.pairs.set_constraint(contact.slot, &constraint);
}

/// The most load that counts toward the grip of a character that something can hold down: its own weight.
///
/// A rope that is tied low, or a roof that slopes, presses it onto the ground in proportion to its push, which would then have no
/// end. A free character has no limit, as the load of a landing or of the foot of a slope is what keeps its pace there.
fn load_limit(state: &State, own: &Controller, part: u32) -> Option<f32> {
    let (up, _) = axes(own);
    let is_tied = state.joints.of_body.edges(own.body).next().is_some();
    let is_covered = || contacts(state, part).any(|contact| f64::from(contact.normal.dot(up)) < -WALL);
    let props = &state.bodies.props[own.body as usize];
    let mass = state.bodies.states[own.body as usize].inverse_mass.reciprocal_or_zero();
    (is_tied || is_covered()).then(|| (state.rules.gravity * (props.gravity_scale * mass) + props.force).length())
}

fn is_dynamic_character(state: &State, body: u32) -> bool {
    is_dynamic(state, body) && state.characters.get(body).is_some()
}

/// The friction of a dynamic character's contact, and the speed at which it walks along that. Walls and steep slopes do not hold it.
fn footing(state: &State, own: &Controller, contact: &Contact) -> (f32, f32) {
    let (up, side) = axes(own);
    let lift = contact.normal.dot(up);
    let [can_climb, is_gentle] =
        [own.options.max_climb, own.options.min_slide].map(|it| Slope::new(it).admits(lift.into()));
    // The edge of a step is firm however steep it is.
    let near = f64::from(state.rules.tolerances().margin);
    let is_stood_on = own.ground.is_some_and(|ground| ground.is_firm && ground.point.distance(contact.point) < near);
    let is_uphill = own.run * contact.normal.dot(side) < 0.0;
    let has_grip = is_gentle || is_stood_on || (can_climb && is_uphill);
    let stride = match (can_climb, is_uphill) {
        // Along a slope, a unit of run is `1 / lift` long.
        (true, _) => own.run / lift,
        (false, true) => 0.0,
        (false, false) => own.run,
    };
    (if has_grip { own.options.grip } else { 0.0 }, stride)
}
