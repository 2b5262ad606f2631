//! The sensors that a character passes wholly within one move. The next step sees only where the move has ended.

use crate::geometry::{Convex, gap, impact};
use crate::sort;
use crate::state::State;
use crate::{Event, Interaction, InteractionKind};
use glam::DVec2;
use skerry2d_broadphase::{Aabb, PairKey, Selection};

/// Gives a `Begin` and an `End` for each, in the order of their ids. The character's `part` has yet to move: it goes by way of
/// the `turns`, which are shifts from where it is, to where its body's origin is at `end`.
pub(super) fn trip_sensors(state: &mut State, part: u32, turns: &[DVec2], end: DVec2) {
    let State { bodies, shapes, pairs, .. } = &*state;
    let body = shapes.body(part);
    let origin = bodies.origin(body);
    let own = Convex::new(&state.placed(part), origin);
    let path: Vec<DVec2> = [&[DVec2::ZERO], turns, &[end - origin]].concat();
    let [high, low] = [1.0, -1.0].map(|sign| DVec2::from(DVec2::AXES.map(|axis| sign * own.reach(sign * axis))));
    let boxes = path.iter().map(|&at| Aabb::rounded_outward(origin + at + low, origin + at + high));
    let region = boxes.fold(Aabb::EMPTY, |all, next| all.union(&next));

    let mut crossed = Vec::new();
    let mut ended_in = Vec::new();
    state.caches.broadphase.query(&region, Selection::ALL.without(body), |other| {
        if other == part || state.filter().kind(PairKey::new(part, other)) != Some(InteractionKind::Sensor) {
            return;
        }
        let hull = Convex::new(&state.placed(other), origin);
        let leader = shapes.parts[other as usize].leader;
        if gap(&hull, &own.moved(end - origin)).distance <= 0.0 {
            ended_in.push(leader);
        } else if path.windows(2).any(|leg| impact(&hull, &own.moved(leg[0]), leg[1] - leg[0], 0.0).is_some()) {
            crossed.push(leader);
        }
    });
    // The step tells of a sensor that the character was in at the last one, or is in now.
    let was_in = |key: PairKey| pairs.of_part(part).any(|slot| shapes.leaders(pairs.record(slot).key) == key);
    crossed.retain(|leader| !ended_in.contains(leader) && !was_in(PairKey::new(part, *leader)));
    sort::unstable_by_key(&mut crossed, |&leader| leader);
    crossed.dedup();
    for leader in crossed {
        let parts = PairKey::new(part, leader).proxies();
        let interaction = Interaction {
            kind: InteractionKind::Sensor,
            shapes: parts.map(|part| state.shapes.id(part)),
            bodies: parts.map(|part| state.bodies.id(state.shapes.body(part))),
        };
        state.events.extend([Event::Begin(interaction), Event::End(interaction)]);
    }
}
