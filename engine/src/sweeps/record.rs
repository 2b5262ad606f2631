//! What an impact leaves behind: an arbiter with its impulses, and events.

use super::contact::Contact;
use crate::state::{ContactConstraint, NewArbiter, State};
use crate::{Event, InteractionKind};
use glam::{DVec2, Vec2};
use skerry2d_broadphase::PairKey;
use skerry2d_solver::ContactImpulses;

/// A contact that was made within the step, and what it did.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ImpactRecord {
    key: PairKey,
    constraint: ContactConstraint,
    impulses: ContactImpulses,
    point: DVec2,
    /// From the key's first part to its second.
    normal: Vec2,
}

impl ImpactRecord {
    pub(super) fn new(contact: &Contact, impulses: ContactImpulses) -> Self {
        Self {
            key: contact.key(),
            constraint: contact.constraint(),
            impulses,
            point: contact.middle(),
            normal: contact.keyed_normal(),
        }
    }

    /// Adds the impulses to the pair's arbiter, which it begins if need be, and returns that. The next step makes the
    /// manifold again, or ends the arbiter if the shapes have bounced apart.
    pub fn add_to(&self, state: &mut State) -> u32 {
        let slot = match state.pairs.find(self.key) {
            Some(slot) => {
                // Its points are not this contact's.
                let [first, second, tangent] = self.impulses.totals;
                let totals = &mut state.pairs.impulses_mut(slot).totals;
                totals[0] += first + second;
                totals[2] += tangent;
                slot
            }
            None => {
                let slot = begin_in_sweep(state, self.key, InteractionKind::Collision, self.constraint);
                *state.pairs.impulses_mut(slot) = self.impulses;
                // The islands of this step know nothing of the contact, so neither may fall asleep on it.
                for body in
                    state.shapes.bodies_of(self.key).into_iter().filter(|&body| state.bodies.awake.contains(body))
                {
                    state.bodies.states[body as usize].quiet_time = 0.0;
                }
                slot
            }
        };
        state.pairs.outdate(slot);
        let speed = self.impulses.impact_speed;
        if state.rules.is_hit(speed) {
            let hit = state.solids().hit(self.key, self.point, self.normal, speed);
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
    constraint: ContactConstraint,
) -> u32 {
    state.pairs.unlist_apart(key);
    state.begin_interaction(&NewArbiter { key, kind, constraint, drift_budget: 0.0 })
}
