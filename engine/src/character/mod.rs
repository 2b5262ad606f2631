//! The character controller: a kinematic body that is moved by casts, or a dynamic one that the solver moves.
//!
//! Its shape is grown by its skin, so "touching" always means a skin away. A move is worked out on a read-only state by
//! a `Walker`, and the body is then teleported to the result.
//!
//! | Module | Job |
//! |---|---|
//! | `surroundings` | Gathers what is solid nearby, and casts against its surface |
//! | `walker` | The limits, and what counts as ground |
//! | `slide` | Turns a wanted translation into one along surfaces, with steps and snapping |
//! | `overlap` | Gets out of what has come too close, or finds that it cannot |
//! | `moves` | A game's move and drop, from start to end |
//! | `resize` | Tries another form for room |
//! | `riders` | The characters that a move takes along |
//! | `sensing` | The sensors that a move passes wholly |
//! | `ride` | After a step: goes along with the ground, and gives way to what moved |
//! | `push`, `weight` | The impulses and the weight that dynamic bodies feel |
//! | `grip` | Before a solve: the friction and the belt speed of its contacts |
//! | `dynamic` | A dynamic body as a character |

mod dynamic;
mod grip;
mod moves;
mod overlap;
mod push;
mod resize;
mod ride;
mod riders;
mod sensing;
mod slide;
mod surroundings;
mod tolerances;
mod walker;
mod weight;

pub(crate) use grip::grip_contacts;
pub use moves::{CharacterHit, Movement};
pub(crate) use moves::{PlannedMove, drop_through, plan};
pub(crate) use resize::resize;
pub(crate) use ride::follow_step;

use crate::BodyType;
use crate::error::{Error, Result};
use crate::state::{Controller, Ground, State, Status};
use glam::{DVec2, Vec2};
use skerry2d_solver::lanes::Float;
use tolerances::PEBBLE_RADII;

/// Kept so that a steady step allocates nothing. No move reads what an earlier one left in them.
#[derive(Debug, Default)]
pub(crate) struct Buffers {
    obstacles: Vec<surroundings::Obstacle>,
    touches: Vec<surroundings::Touch>,
    builder: crate::geometry::SurfaceBuilder,
    surfaces: Vec<(u32, Option<crate::geometry::Surface>)>,
    outcomes: Vec<(Outcome, Vec<push::Shove>)>,
}

/// Where a character has come to.
#[derive(Clone, Copy, Debug)]
struct Outcome {
    controller: Controller,
    position: DVec2,
    /// For a dynamic character. A kinematic one has that of its ground.
    velocity: Vec2,
    /// Whether it is certain that no sleeping body is near where it was.
    is_clear_of_sleepers: bool,
}

impl Outcome {
    fn new(controller: Controller, position: DVec2) -> Self {
        Self { controller, position, velocity: Vec2::ZERO, is_clear_of_sleepers: false }
    }
}

pub(crate) const UNFIT_SHAPE: &str = "a character's first shape that is not a sensor must be convex, and have an area";

/// The part that a character collides with.
fn collider(state: &State, body: u32) -> Result<u32> {
    // One that is made dynamic and may turn is a plain body, as when it is knocked out.
    let can_walk = match state.bodies.kind(body) {
        BodyType::Dynamic => state.bodies.options(body).fixed_rotation,
        kind => kind == BodyType::Kinematic,
    };
    if !can_walk || state.bodies.status(body) == Status::Disabled {
        return Err(Error::NotApplicable(
            "a character moves only while its body is enabled, and kinematic or else dynamic with a fixed rotation",
        ));
    }
    let first = state.shapes.of_body.iter(body).find(|&part| !state.shapes.props(part).sensor);
    let is_fit =
        |&part: &u32| !state.shapes.parts[part as usize].has_siblings && state.shapes.hull(part).inner_radius > 0.0;
    first.filter(is_fit).ok_or(Error::NotApplicable(UNFIT_SHAPE))
}

/// The velocity of a character's body: that of its ground, so that in the next step it is not in the way of a dynamic
/// body that lifts it, and takes along what lies on it.
fn riding_velocity(state: &State, ground: &Ground) -> Vec2 {
    if is_settling(state, ground) {
        Vec2::ZERO
    } else if is_dynamic(state, ground) {
        // If it followed such ground down, and that stopped, it would ram it as an immovable body.
        ground.velocity - ground.normal * ground.normal.dot(ground.velocity).at_most(0.0)
    } else {
        ground.velocity
    }
}

/// Whether a dynamic body is smaller than a character's part. Its spin then does not carry the character, nor does the
/// character's weight turn it: the two would drive each other ever faster, like a treadmill.
fn is_pebble(state: &State, body: u32, part: u32) -> bool {
    state.bodies.states[body as usize].radius < PEBBLE_RADII * state.shapes.hull(part).inner_radius
}

/// Whether the ground's velocity is one that the character shares. A pebble goes along with the character, and must not add its
/// speed to what moves it.
fn is_steady(state: &State, ground: &Ground, part: u32) -> bool {
    !(is_dynamic(state, ground) && is_pebble(state, ground.body.index, part))
}

fn is_dynamic(state: &State, ground: &Ground) -> bool {
    state.bodies.index_of(ground.body).is_ok_and(|body| state.bodies.kind(body) == BodyType::Dynamic)
}

/// Whether the ground is a dynamic body that is slow enough to sleep, which a character on it must let it do.
fn is_settling(state: &State, ground: &Ground) -> bool {
    is_dynamic(state, ground) && ground.velocity.length() < state.rules.sleep_speed * state.rules.units_per_meter
}

/// Puts a character's body where it has come to.
fn commit(state: &mut State, Outcome { controller, position, velocity, is_clear_of_sleepers }: Outcome) {
    let body = controller.body;
    if dynamic::is_dynamic(state, body) {
        dynamic::place(state, body, position, velocity);
        return state.characters.put(controller);
    }
    let velocity = controller.ground.map_or(Vec2::ZERO, |ground| riding_velocity(state, &ground));
    let motion = &mut state.bodies.states[body as usize];
    let has_new_velocity = std::mem::replace(&mut motion.velocity, velocity) != velocity;
    if position != state.bodies.origin(body) {
        state.relocate_character(body, position, is_clear_of_sleepers);
    } else if has_new_velocity {
        state.set_in_motion(body);
    }
    state.characters.put(controller);
}
