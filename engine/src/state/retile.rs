//! Replaces some parts of a shape with others, unnoticed by what still touches the shape.
//!
//! A part may be far larger than the change: one crater replaces a floor that is a single box. So each arbiter of an old part is
//! handed to the new part that is now in its place.

use super::{ArbiterRecord, ContactConstraint, Life, NewArbiter, Provenance, State};
use crate::geometry::{Piece, separation};
use crate::{Event, Interaction, InteractionKind, sort};
use skerry2d_broadphase::{PairKey, Selection};
use skerry2d_solver::{ContactImpulses, FluidImpulses, Immersion};
use std::collections::BTreeSet;
use std::sync::Arc;

/// An arbiter whose part is being replaced.
struct Orphan {
    record: ArbiterRecord,
    /// The part of the other shape.
    partner: u32,
    constraint: ContactConstraint,
    impulses: ContactImpulses,
    immersion: Option<(Immersion, FluidImpulses)>,
}

impl State {
    /// Puts `pieces` in the place of the `old` parts of a shape, and returns their parts in the same order. The shape must be left
    /// with a part, and with no coordinate beyond `reach`. Only the bodies that lose a contact by it are woken.
    pub fn retile(&mut self, leader: u32, old: &[u32], pieces: &[Piece], reach: f32) -> Vec<u32> {
        let body = self.shapes.body(leader);
        let count = pieces.len();
        let mut old = old.to_vec();
        let mut pieces = pieces.to_vec();
        // A part that stays goes through the same change, if the leader's slot may need a piece or a lone part gains siblings.
        if old.is_empty() || pieces.is_empty() {
            let gone: BTreeSet<u32> = sort::inserted(old.iter().copied());
            let kept = self.shapes.parts_of(leader).find(|part| !gone.contains(part));
            old.extend(kept);
            pieces.extend(kept.map(|part| self.shapes.piece(part)));
        }

        let first_event = self.events.len();
        let slots = self.arbiters_of_parts(&old);
        let orphans = Vec::from_iter(slots.into_iter().map(|slot| self.take_arbiter(slot, body)));
        let mut parts = self.swap_parts(leader, &old, &pieces, reach);
        self.reshape(body, &parts);
        orphans.iter().for_each(|orphan| self.adopt(orphan, leader));
        self.cancel_events(first_event);
        parts.truncate(count);
        parts
    }

    fn take_arbiter(&mut self, slot: u32, body: u32) -> Orphan {
        let record = *self.pairs.record(slot);
        let immersion = (record.kind == InteractionKind::Fluid).then(|| self.pairs.immersion(slot));
        let orphan = Orphan {
            record,
            partner: record.key.proxies()[usize::from(record.bodies[0] == body)],
            constraint: self.pairs.constraint(slot),
            impulses: *self.pairs.impulses(slot),
            immersion: immersion.map(|(immersion, impulses)| (*immersion, *impulses)),
        };
        self.end_interaction(slot);
        // A sleeper's arbiters are hashed with it, and only when its page has been written.
        let _ = &mut self.bodies.details[record.other(body) as usize];
        orphan
    }

    /// The leader keeps its slot, which is the shape's id, and takes the first piece if it is among the old parts.
    fn swap_parts(&mut self, leader: u32, old: &[u32], pieces: &[Piece], reach: f32) -> Vec<u32> {
        self.forget_seams(old);
        self.tally_parts(old, -1.0);
        old.iter().filter(|&&part| part != leader).for_each(|&part| self.remove_part(part));
        let mut parts = Vec::new();
        if old.contains(&leader) {
            self.shapes.set_piece(leader, &pieces[0]);
            parts.push(leader);
        }
        parts.extend(pieces[parts.len()..].iter().map(|piece| self.shapes.add_part(leader, piece)));

        let has_siblings = self.shapes.parts_of(leader).nth(1).is_some();
        self.shapes.parts[leader as usize].has_siblings = has_siblings;
        if has_siblings {
            self.shapes.set_source(leader, Provenance::Carved { reach });
        } else {
            Arc::make_mut(&mut self.shapes.sources).remove(&leader);
        }
        self.tally_parts(&parts, 1.0);
        parts
    }

    /// Gives the arbiter to the part of the shape that is nearest to its partner, or wakes the partner if none is near.
    fn adopt(&mut self, orphan: &Orphan, leader: u32) {
        let Orphan { record, partner, mut constraint, impulses, immersion } = *orphan;
        let kind = record.kind;
        let Some(heir) = self.nearest_heir(partner, kind, leader) else {
            if kind != InteractionKind::Sensor {
                self.wake(self.shapes.body(partner));
            }
            return;
        };
        let key = PairKey::new(heir, partner);
        if self.pairs.find(key).is_some() {
            return;
        }
        // A manifold is kept in its bodies' frames, so it holds for the new part until the next step that solves it.
        let is_swapped = self.shapes.bodies_of(key) != record.bodies;
        constraint.manifold.flipped ^= is_swapped;
        let slot = self.begin_interaction(&NewArbiter { key, kind, constraint, drift_budget: 0.0 });
        self.pairs.unlist_apart(key);
        self.pairs.set_ignore(slot, record.ignore);
        if kind == InteractionKind::Collision {
            *self.pairs.impulses_mut(slot) = impulses;
            self.pairs.outdate(slot);
        }
        if let Some((immersion, impulses)) = immersion {
            let (own_immersion, own_impulses) = self.pairs.immersion_mut(slot);
            *own_immersion = Immersion { flipped: immersion.flipped ^ is_swapped, ..immersion };
            *own_impulses = impulses;
        }
        let is_active = record.bodies.iter().any(|&body| self.bodies.status(body).is_active());
        self.pairs.set_awake(slot, is_active || record.life == Life::Awake);
    }

    fn nearest_heir(&self, partner: u32, kind: InteractionKind, leader: u32) -> Option<u32> {
        let placed = self.placed(partner);
        // A manifold that is kept while its bodies drift may be further apart than the margin.
        let margin = if kind == InteractionKind::Collision { 2.0 * self.rules.tolerances().margin } else { 0.0 };
        let mut nearest: Option<(f32, u32)> = None;
        self.caches.broadphase.query(&placed.search_box(margin.into()), Selection::ALL, |part| {
            if self.shapes.parts[part as usize].leader == leader {
                let found = (separation(&placed, &self.placed(part)).distance, part);
                if found.0 <= margin && nearest.is_none_or(|nearest| found < nearest) {
                    nearest = Some(found);
                }
            }
        });
        nearest.map(|(_, part)| part)
    }

    /// Takes back each `End` from `first` on that a `Begin` follows, and that `Begin`.
    fn cancel_events(&mut self, first: usize) {
        let mut events = self.events.split_off(first);
        let key = |interaction: &Interaction| (interaction.shapes, interaction.kind);
        let mut resumed = BTreeSet::new();
        events.retain(|event| !matches!(event, Event::Begin(interaction) if resumed.insert(key(interaction))));
        events.retain(|event| !matches!(event, Event::End(interaction) if resumed.contains(&key(interaction))));
        self.events.append(&mut events);
    }
}
