//! The character controller: a kinematic body that is moved by casts, and not by the solver.
//!
//! Its shape is grown by its skin, so "touching" always means a skin away. A move is worked out on a read-only state by
//! a `Walker`, and the body is then teleported to the result.
//!
//! | Module | Job |
//! |---|---|
//! | `surroundings` | Gathers what is solid nearby, and casts against it without feeling seams |
//! | `walker` | The limits, and what counts as ground |
//! | `slide` | Turns a wanted translation into one along surfaces, with steps and snapping |
//! | `overlap` | Gets out of what has come too close, or finds that it cannot |
//! | `moves` | A game's move and drop, from start to end |
//! | `ride` | After a step: goes along with the ground, and gives way to what moved |
//! | `push` | The impulses and the weight that dynamic bodies feel |

mod moves;
mod overlap;
mod push;
mod ride;
mod slide;
mod surroundings;
mod tolerances;
mod walker;

pub use moves::{CharacterHit, Movement};
pub(crate) use moves::{drop_through, walk};
pub(crate) use ride::follow_step;

use crate::BodyType;
use crate::error::{Error, Result};
use crate::state::{Controller, Ground, State, Status};
use glam::{DVec2, Vec2};

/// Kept so that a steady step allocates nothing. No move reads what an earlier one left in them.
#[derive(Debug, Default)]
pub(crate) struct Buffers {
    obstacles: Vec<surroundings::Obstacle>,
    outcomes: Vec<Outcome>,
}

/// Where a character has come to.
#[derive(Clone, Copy, Debug)]
struct Outcome {
    controller: Controller,
    position: DVec2,
}

pub(crate) const UNFIT_SHAPE: &str = "a character's first shape that is not a sensor must be convex, and have an area";

/// The part that a character collides with.
fn collider(state: &State, body: u32) -> Result<u32> {
    if state.bodies.kind(body) != BodyType::Kinematic || state.bodies.status(body) == Status::Disabled {
        return Err(Error::NotApplicable("a character moves only while its body is kinematic and enabled"));
    }
    let first = state.shapes.of_body.iter(body).find(|&part| !state.shapes.props(part).sensor);
    let is_fit =
        |&part: &u32| !state.shapes.parts[part as usize].has_siblings && state.shapes.hull(part).inner_radius > 0.0;
    first.filter(is_fit).ok_or(Error::NotApplicable(UNFIT_SHAPE))
}

/// Whether the ground is a dynamic body that is slow enough to sleep, which a character on it must let it do.
fn is_settling(state: &State, ground: &Ground) -> bool {
    let body = ground.body.index;
    state.bodies.index_of(ground.body).is_ok()
        && state.bodies.kind(body) == BodyType::Dynamic
        && state.bodies.states[body as usize].quiet_time > 0.0
}

/// Puts a character's body where it has come to.
///
/// The body takes the velocity of its ground, so that in the next step it is not in the way of a dynamic body that
/// carries it, and takes along what lies on it.
fn commit(state: &mut State, Outcome { controller, position }: Outcome) {
    let body = controller.body;
    let moving_ground = controller.ground.filter(|ground| !is_settling(state, ground));
    let velocity = moving_ground.map_or(Vec2::ZERO, |ground| ground.velocity);
    let motion = &mut state.bodies.states[body as usize];
    let angle = motion.angle;
    let has_new_velocity = std::mem::replace(&mut motion.velocity, velocity) != velocity;
    if position != state.bodies.origin(body) {
        state.edit_body(body, |state| state.bodies.place(body, position, angle));
    } else if has_new_velocity {
        state.set_in_motion(body);
    }
    state.characters.put(controller);
}
