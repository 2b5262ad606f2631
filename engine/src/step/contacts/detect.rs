//! The half of contact generation that only reads: each function takes one chunk of pairs, and lists what has changed.

use super::apart::{MergedChunk, Pass};
use super::fluids;
use crate::collide::{Collider, Collision, FoundSeams, Path, PosedPair, contact_constraint};
use crate::events::InteractionKind;
use crate::geometry::separation;
use crate::state::{Chunk, NewArbiter, Renewal, State};
use crate::tolerances::{DRIFT_SHARE, Tolerances};
use skerry2d_broadphase::PairKey;
use skerry2d_solver::lanes::{Float, SimdLevel};
use skerry2d_solver::{Immersion, Manifold};

pub(super) struct View<'a> {
    state: &'a State,
    tolerances: Tolerances,
    level: SimdLevel,
}

/// What was found in one chunk. Each list is in the chunk's order.
#[derive(Debug, Default)]
pub(super) struct Changes {
    /// A chunk of pairs that were apart, with their new gaps.
    pub apart: MergedChunk,
    /// Those of them that have met, each with its index in `apart`.
    pub met: Vec<(u32, NewArbiter)>,
    /// The arbiters that go on.
    pub renewals: Vec<Renewal>,
    /// One for each fluid arbiter among them.
    pub immersions: Vec<Immersion>,
    /// The keys and slots of the arbiters whose shapes have parted.
    pub ended: Vec<(PairKey, u32)>,
    /// The seams that had to be worked out, for the cache.
    pub seams: FoundSeams,
    /// How many pairs went through SAT.
    pub tested: usize,
}

/// Finds the pairs of a chunk that have met.
pub(super) fn apart_pairs(view: &View, chunk: Chunk, pass: Pass, collider: &mut Collider, changes: &mut Changes) {
    let View { state, tolerances, level } = view;
    changes.apart.merge(chunk, pass, &state.shapes, &state.caches.travels, tolerances);
    changes.met.clear();
    let (pairs, due) = changes.apart.pairs_and_due();
    changes.tested = due.len();
    for batch in due.chunks(Collider::BATCH) {
        let keys = batch.iter().map(|&index| pairs[index as usize].key);
        let collisions = collider.collide(*level, state, keys, &mut |_| {});
        for (&index, collision) in batch.iter().zip(collisions) {
            let pair = &mut pairs[index as usize];
            pair.axis = collision.axis();
            pair.gap = collision.sure_gap();
            if collision.count() == 0 && collision.gap() >= tolerances.slop {
                continue;
            }
            let key = pair.key;
            let Some(kind) = state.filter().kind(key) else { continue };
            if view.interacts(Candidate { key, kind, is_loaded: false }, collision, &mut changes.seams) {
                let constraint = contact_constraint(&state.shapes, key, collision, tolerances);
                changes
                    .met
                    .push((index, NewArbiter { key, kind, constraint, drift_budget: view.drift_budget(collision) }));
            }
        }
    }
}

/// Finds the new manifolds of a chunk of arbiters, given by key and slot, and those that have ended. `upcoming` are slots
/// whose records will be wanted next.
pub(super) fn arbiters(
    view: &View,
    chunk: &[(PairKey, u32)],
    upcoming: &[u32],
    collider: &mut Collider,
    changes: &mut Changes,
) {
    let View { state, level, .. } = view;
    changes.renewals.clear();
    changes.immersions.clear();
    changes.ended.clear();
    changes.tested = chunk.len();

    // SAT leaves the memory idle, so it is asked meanwhile for what will be needed afterwards.
    let mut own = chunk.iter();
    let mut upcoming = upcoming.iter();
    let mut prefetch = |count: usize| {
        own.by_ref().take(count).for_each(|&(_, slot)| state.pairs.prefetch_manifold(slot));
        upcoming.by_ref().take(count).for_each(|&slot| state.pairs.prefetch_record(slot));
    };
    let collisions = collider.collide(*level, state, chunk.iter().map(|&(key, _)| key), &mut prefetch);
    for (&(key, slot), collision) in chunk.iter().zip(collisions) {
        let kind = state.pairs.record(slot).kind;
        let candidate = Candidate { key, kind, is_loaded: state.pairs.is_loaded(slot) };
        if !view.interacts(candidate, collision, &mut changes.seams) {
            changes.ended.push((key, slot));
            continue;
        }
        changes.renewals.push(view.renewal(slot, key, collision));
        if kind == InteractionKind::Fluid {
            changes.immersions.push(fluids::immersion_of(state, key));
        }
    }
}

/// A pair that SAT has looked at.
#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub key: PairKey,
    pub kind: InteractionKind,
    /// Whether the shapes pushed on each other at the end of the last step.
    pub is_loaded: bool,
}

impl<'a> View<'a> {
    pub fn new(state: &'a State, level: SimdLevel) -> Self {
        Self { state, tolerances: state.rules.tolerances(), level }
    }

    /// Whether what SAT found amounts to an interaction. A manifold on a seam is mended on the way.
    #[inline(always)]
    pub fn interacts(&self, candidate: Candidate, collision: &mut Collision, found: &mut FoundSeams) -> bool {
        let Candidate { key, kind, is_loaded } = candidate;
        if kind != InteractionKind::Collision {
            return self.overlaps(key, collision);
        }
        if collision.count() == 0 {
            return false;
        }
        let seams = &self.state.caches.seams;
        let [a, b] = key.proxies();
        if !(seams.is_seamless(a) & seams.is_seamless(b)) {
            PosedPair::present(self.state, key).mend_seams(collision, found);
        }
        collision.count() > 0 && (is_loaded || !self.is_near_miss(key, collision))
    }

    /// SAT's gap is a little out where it favours one face over another, so a close call is measured exactly.
    fn overlaps(&self, key: PairKey, collision: &Collision) -> bool {
        if collision.gap().abs() >= self.tolerances.slop {
            return collision.gap() < 0.0;
        }
        let [a, b] = key.proxies().map(|part| self.state.placed(part));
        separation(&a, &b).distance < 0.0
    }

    /// A speculative contact acts as an endless plane. This tells when that plane would stop a body whose path clears the
    /// shape itself, as one that flies past a corner does.
    #[inline(always)]
    fn is_near_miss(&self, key: PairKey, collision: &Collision) -> bool {
        let state = self.state;
        // The last substep already holds the velocity to what the next one would allow, so look one substep further.
        let dt = state.dt + state.dt / state.rules.substeps as f32;
        let [a, b] = state.shapes.bodies_of(key);
        let shift = (state.bodies.states[a as usize].velocity - state.bodies.states[b as usize].velocity) * dt;
        let normal = collision.axis();
        let gap = collision.gap();

        // Cheap tests settle nearly all pairs. They are joined without branches, since no outcome is predictable.
        let reaches_plane = (gap > 0.0) & (normal.dot(shift) > gap);
        let moves_across = normal.perp_dot(shift).abs() > self.tolerances.sidestep;
        (reaches_plane & moves_across & !collision.must_meet(shift)) && self.paths_miss(key, dt)
    }

    #[cold]
    fn paths_miss(&self, key: PairKey, dt: f32) -> bool {
        let [first, second] = key.proxies().map(|part| Path::ahead(self.state, part, dt));
        first.advance(&second, first.moment(&second, 0.0), 0.0, self.tolerances.brush).is_none()
    }

    /// The drift that a new manifold allows. Small shapes allow less, as their normals turn sooner.
    #[inline]
    fn drift_budget(&self, collision: &Collision) -> f32 {
        self.tolerances.drift.at_most(DRIFT_SHARE * collision.size())
    }

    /// An arbiter's new manifold, with the warm start carried over from its old one.
    #[inline(always)]
    fn renewal(&self, slot: u32, key: PairKey, collision: &Collision) -> Renewal {
        let pairs = &self.state.pairs;
        let old = pairs.manifold(slot);
        let old_features = [old.features[0] & !Manifold::KEPT, old.features[1] & !Manifold::KEPT];
        let mut constraint = contact_constraint(&self.state.shapes, key, collision, &self.tolerances);
        let new = constraint.manifold;

        // A point keeps its force while it keeps its features, and a lone point keeps all the force that there was.
        let [first, second, friction] = pairs.impulses(slot).forces;
        let inherited = |feature: u8| first.only(feature == old_features[0]) + second.only(feature == old_features[1]);
        let is_lone = new.count == 1;
        let forces = [
            f32::select(is_lone, first + second, inherited(new.features[0])),
            inherited(new.features[1]).only(!is_lone),
            friction,
        ];

        // The rolling torque is measured from the reference body. `0.0 - x` never gives a negative zero.
        let old_traction = pairs.traction(slot);
        let keeps_reference = old.flipped == new.flipped;
        constraint.traction.torque = if keeps_reference { old_traction.torque } else { 0.0 - old_traction.torque };
        constraint.traction.total = old_traction.total;

        // Users are told which points are fresh. An arbiter that updates every step is renewed in the step in which it
        // begins, and all of its points are.
        let has_just_begun = pairs.record(slot).renewed == self.state.now();
        let is_kept = |feature: u8| !has_just_begun & ((feature == old_features[0]) | (feature == old_features[1]));
        let marked = |feature: u8| feature | (Manifold::KEPT * u8::from(is_kept(feature)));
        constraint.manifold.features = [marked(new.features[0]), marked(new.features[1])];
        Renewal { slot, constraint, forces, drift_budget: self.drift_budget(collision) }
    }
}
