//! Decides whether a collision with a one-way platform, or with a shape that wants the hook, is solved in this step.

use crate::collide::{Hook, PendingContact, one_way};
use crate::state::{ArbiterRecord, Ignore, State, Status};
use skerry2d_solver::lanes::Float;

/// Asks the platforms, and then the hook. `is_new` says whether the arbiter began in this step.
pub(super) fn decide(state: &mut State, slot: u32, is_new: bool, hook: &mut Hook) {
    let ArbiterRecord { key, bodies, ignore: before, .. } = *state.pairs.record(slot);
    let mut contact = deepest_point(state, slot);
    contact.ignore = platforms_verdict(state, &contact, before, is_new);
    if contact.ignore == Ignore::No && state.shapes.wants_hook(key) {
        hook(state, &mut contact);
        state.pairs.set_constraint(slot, &contact.constraint);
    }
    state.pairs.set_ignore(slot, contact.ignore);
    if contact.ignore != Ignore::No {
        state.pairs.clear_impulses(slot);
    } else if bodies.iter().any(|&body| state.bodies.status(body) == Status::Asleep) {
        bodies.into_iter().for_each(|body| state.wake(body));
    }
}

fn deepest_point(state: &State, slot: u32) -> PendingContact {
    let record = state.pairs.record(slot);
    let poses = record.bodies.map(|body| &state.bodies.states[body as usize]);
    let constraint = state.pairs.constraint(slot);
    let (normal, [(first_arm, first_separation), (second_arm, second_separation)]) =
        constraint.manifold.in_world(poses);
    let arm = if second_separation < first_separation { second_arm } else { first_arm };
    PendingContact {
        key: record.key,
        point: poses[0].center + arm.as_dvec2(),
        normal,
        separation: first_separation.at_most(second_separation),
        constraint,
        ignore: Ignore::No,
    }
}

/// Whether one-way platforms, or an earlier answer of the hook, let the shapes through. `before` is the last step's verdict.
fn platforms_verdict(state: &State, contact: &PendingContact, before: Ignore, is_new: bool) -> Ignore {
    let PendingContact { key, point, normal, separation, .. } = *contact;
    let surfaces = [-0.5, 0.5].map(|side| point + (normal * (side * separation)).as_dvec2());
    // A floor of tiles acts as one platform, so a verdict passes from one tile to the next.
    let inherits = |reason: Ignore| one_way::is_on_ignored_surface(state, key, surfaces, reason);
    let was_passing = before == Ignore::PassingThrough;
    if before == Ignore::UntilParted || ((is_new || was_passing) && inherits(Ignore::UntilParted)) {
        return Ignore::UntilParted;
    }

    // What is passing through must come out on top before the platform holds it.
    let came_from_aside =
        || inherits(Ignore::PassingThrough) && one_way::is_too_deep_to_have_landed(state, key, normal, separation);
    let is_inside = separation < -state.rules.tolerances().slop && (was_passing || (is_new && came_from_aside()));
    if is_inside || !one_way::faces_solid_side(state, key, normal) { Ignore::PassingThrough } else { Ignore::No }
}
