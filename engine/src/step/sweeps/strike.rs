//! What an impact leaves behind: an arbiter with its impulses, and events.

use super::contact::Contact;
use crate::state::{GONE, State};
use crate::{Event, InteractionKind};
use glam::{DVec2, Vec2};
use skerry2d_broadphase::PairKey;
use skerry2d_solver::{ContactImpulses, Manifold, Traction};

/// A contact that was made within the step, and what it did.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Strike {
    key: PairKey,
    manifold: Manifold,
    traction: Traction,
    impulses: ContactImpulses,
    point: DVec2,
    /// From the key's first part to its second.
    normal: Vec2,
}

impl Strike {
    pub(super) fn new(contact: &Contact, impulses: ContactImpulses) -> Self {
        Self {
            key: contact.key(),
            manifold: contact.manifold(),
            traction: contact.traction,
            impulses,
            point: contact.middle(),
            normal: contact.keyed_normal(),
        }
    }

    /// Adds the impulses to the pair's arbiter, which it begins if need be, and returns that. The next step makes the
    /// manifold again, or ends the arbiter if the shapes have bounced apart.
    pub fn record(&self, state: &mut State) -> u32 {
        let slot = match state.arbiters.find(self.key, state.bodies_of(self.key)) {
            Some(slot) => {
                // Its points are not this contact's.
                let [first, second, tangent] = self.impulses.totals;
                let totals = &mut state.arbiters.impulses[slot as usize].totals;
                totals[0] += first + second;
                totals[2] += tangent;
                slot
            }
            None => {
                let slot = begin_in_sweep(state, self.key, InteractionKind::Collision, (self.manifold, self.traction));
                state.arbiters.impulses[slot as usize] = self.impulses;
                // The islands of this step know nothing of the contact, so neither may fall asleep on it.
                for body in state.bodies_of(self.key).into_iter().filter(|&body| state.bodies.awake.contains(body)) {
                    state.bodies.states[body as usize].quiet_time = 0.0;
                }
                slot
            }
        };
        state.arbiters.outdate(slot);
        if state.rules.is_hit(self.impulses.impact_speed) {
            let hit = state.hit(self.key, self.point, self.normal, self.impulses.impact_speed);
            state.events.push(Event::Hit(hit));
        }
        slot
    }
}

/// Begins an interaction after the pairs were looked at, so the pair may still be listed as apart.
pub(super) fn begin_in_sweep(
    state: &mut State,
    key: PairKey,
    kind: InteractionKind,
    contact: (Manifold, Traction),
) -> u32 {
    if let Ok(index) = state.apart.binary_search_by_key(&key, |pair| pair.key) {
        state.apart[index].gap = GONE;
    }
    state.begin_interaction(key, kind, contact, 0.0)
}
