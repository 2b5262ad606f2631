//! Gives a character another form, if there is room for it.

use super::walker::Walker;
use super::{Buffers, Outcome, collider, commit};
use crate::error::Result;
use crate::geometry::{Piece, Placed};
use crate::state::{Controller, State};

/// Returns whether there was room. The character gives way only as far as it has grown toward what pushes it: so one that
/// stands up rises from the floor, and is not squirted out sideways from under a roof.
pub(crate) fn resize(state: &mut State, own: Controller, piece: &Piece, buffers: &mut Buffers) -> Result<bool> {
    let part = collider(state, own.body)?;
    let origin = state.bodies.origin(own.body);
    let rotation = state.bodies.states[own.body as usize].rotation;
    let mut walker = Walker::new(state, &own, part, origin, buffers);
    // What it has to get out of as it is now does not count against the new form.
    let had_room = walker.make_room();
    let (start, old) = (walker.at, walker.around.shape);
    let position = origin + rotation.rotate(piece.origin).as_dvec2();
    walker.around.try_hull(&Placed { hull: &piece.hull, position, rotation });
    let new = walker.around.shape;
    let has_room = walker.make_room();

    let shift = walker.at - start;
    let behind = -shift.normalize_or_zero();
    let growth = (new.reach(behind) - old.reach(behind)).clamp(0.0, f64::MAX);
    let is_in_place = !had_room || shift.length() <= growth + walker.around.full_skin;
    if !has_room || !is_in_place || walker.around.is_crossing(start + old.middle(), shift + new.middle() - old.middle())
    {
        return Ok(false);
    }
    let footing = walker.settle(own.ground.is_some());
    let outcome = walker.outcome(&own, footing, false);
    state.change_piece(part, piece);
    commit(state, Outcome { velocity: state.bodies.states[own.body as usize].velocity, ..outcome });
    Ok(true)
}
