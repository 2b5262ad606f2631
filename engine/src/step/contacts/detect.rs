//! The half of contact generation that any thread may do: each function takes one chunk of pairs, and writes nothing but
//! that chunk and a list of what has changed in it.

use super::apart::{self, Pass};
use super::fluids;
use crate::collide::{Collider, Collision, FoundSeams, Path, PosedPair, contact_constraint};
use crate::events::InteractionKind;
use crate::geometry::separation;
use crate::state::{ApartPair, NewArbiter, Previous, Renewal, SlotRun, State};
use crate::tolerances::{DRIFT_SHARE, THIN_DRIFT_SHARE, Tolerances};
use skerry2d_broadphase::PairKey;
use skerry2d_solver::lanes::{Float, SimdLevel};
use skerry2d_solver::{Immersion, Manifold};

pub(super) struct View<'a> {
    state: &'a State,
    tolerances: Tolerances,
    level: SimdLevel,
}

/// A thread's scratch space. Threads write to theirs all the time, so each has cache lines of its own.
#[derive(Debug, Default)]
#[repr(align(128))]
pub(super) struct Scratch {
    collider: Collider,
    /// Indices in a chunk of pairs that are apart.
    due: Vec<u32>,
    /// The keys and slots of a batch of arbiters.
    batch: Vec<(PairKey, u32)>,
}

/// What was found in one chunk, for `apply` to take. Each list is in the chunk's order.
#[derive(Debug, Default)]
#[repr(align(128))]
pub(super) struct Changes {
    /// The pairs that were apart and have met, each with its bodies.
    pub met: Vec<(NewArbiter, [u32; 2])>,
    /// The arbiters that go on, and have yet to get their new manifolds.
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

/// Takes `new` pairs in among a chunk's, renews the gaps that may have closed, and marks the pairs that have met.
pub(super) fn apart_pairs(
    view: &View,
    pass: Pass,
    pairs: &mut Vec<ApartPair>,
    new: &[PairKey],
    scratch: &mut Scratch,
    changes: &mut Changes,
) {
    let View { state, tolerances, level } = view;
    if pass == Pass::AfterWaking && new.is_empty() {
        return;
    }
    let due = apart::merge(state, pass, pairs, new, &mut scratch.due);
    changes.tested += due.len();
    for batch in due.chunks(Collider::BATCH) {
        let keys = batch.iter().map(|&index| pairs[index as usize].key);
        let collisions = scratch.collider.collide(*level, state, keys, &mut |_| {});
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
                let drift_budget = view.drift_budget(key, collision);
                changes.met.push((NewArbiter { key, kind, constraint, drift_budget }, pair.bodies));
                pair.has_begun = true;
            }
        }
    }
    apart::prune_if_due(state, pass, pairs, changes.met.len());
}

/// Finds the new manifolds of a chunk of arbiters that update every step, given by key and slot, and those that have ended.
pub(super) fn updates(view: &View, chunk: &[(PairKey, u32)], scratch: &mut Scratch, changes: &mut Changes) {
    let View { state, level, .. } = view;
    changes.tested += chunk.len();
    let collisions = scratch.collider.collide(*level, state, chunk.iter().map(|&(key, _)| key), &mut |_| {});
    for (&(key, slot), collision) in chunk.iter().zip(collisions) {
        let previous = state.pairs.previous(slot);
        if view.goes_on(previous, collision, changes) {
            changes.renewals.push(view.renewal(previous, collision));
            if previous.record.kind == InteractionKind::Fluid {
                changes.immersions.push(fluids::immersion_of(state, key));
            }
        }
    }
}

/// Renews the stale manifolds among `slots`, which ascend and are all in `run`, and finds the arbiters that have ended.
pub(super) fn stale_manifolds(
    view: &View,
    slots: &[u32],
    run: &mut SlotRun,
    scratch: &mut Scratch,
    changes: &mut Changes,
) {
    let View { state, level, .. } = view;
    let Scratch { collider, batch, .. } = scratch;
    let mut rest = slots;
    while let Some(slots) = rest.split_off(..rest.len().min(Collider::BATCH)).filter(|slots| !slots.is_empty()) {
        batch.clear();
        let stale = slots.iter().map(|&slot| run.previous(slot)).filter(Previous::is_stale);
        batch.extend(stale.map(|previous| (previous.record.key, previous.slot)));
        changes.tested += batch.len();

        // SAT leaves the memory idle, so it is asked meanwhile for what will be needed afterwards.
        let mut own = batch.iter();
        let mut upcoming = rest.iter();
        let mut prefetch = |count: usize| {
            own.by_ref().take(count).for_each(|&(_, slot)| run.prefetch_manifold(slot));
            upcoming.by_ref().take(count).for_each(|&slot| run.prefetch_record(slot));
        };
        let collisions = collider.collide(*level, state, batch.iter().map(|&(key, _)| key), &mut prefetch);
        for (&(_, slot), collision) in batch.iter().zip(collisions) {
            let previous = run.previous(slot);
            if view.goes_on(previous, collision, changes) {
                let renewal = view.renewal(previous, collision);
                if !run.renew(&renewal, state.now()) {
                    changes.renewals.push(renewal);
                }
            }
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

    /// Whether an arbiter's shapes still interact. If not, it is listed as ended.
    #[inline(always)]
    fn goes_on(&self, previous: Previous, collision: &mut Collision, changes: &mut Changes) -> bool {
        let key = previous.record.key;
        let candidate = Candidate { key, kind: previous.record.kind, is_loaded: previous.is_loaded() };
        let interacts = self.interacts(candidate, collision, &mut changes.seams);
        if !interacts {
            changes.ended.push((key, previous.slot));
        }
        interacts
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
    fn drift_budget(&self, key: PairKey, collision: &Collision) -> f32 {
        let [a, b] = key.proxies().map(|part| self.state.shapes.hull(part).inner_radius);
        self.tolerances.drift.at_most(DRIFT_SHARE * collision.size()).at_most(THIN_DRIFT_SHARE * a.at_least(b))
    }

    /// An arbiter's new manifold, with the warm start carried over from its old one.
    #[inline(always)]
    fn renewal(&self, previous: Previous, collision: &Collision) -> Renewal {
        let Previous { slot, record, manifold: old, impulses, traction: old_traction } = previous;
        let key = record.key;
        let old_features = [old.features[0] & !Manifold::KEPT, old.features[1] & !Manifold::KEPT];
        let mut constraint = contact_constraint(&self.state.shapes, key, collision, &self.tolerances);
        let new = constraint.manifold;

        // A point keeps its force while it keeps its features, and a lone point keeps all the force that there was.
        let [first, second, friction] = impulses.forces;
        let inherited = |feature: u8| first.only(feature == old_features[0]) + second.only(feature == old_features[1]);
        let is_lone = new.count == 1;
        let forces = [
            f32::select(is_lone, first + second, inherited(new.features[0])),
            inherited(new.features[1]).only(!is_lone),
            friction,
        ];

        // The rolling torque is measured from the reference body. `0.0 - x` never gives a negative zero.
        let keeps_reference = old.flipped == new.flipped;
        constraint.traction.torque = if keeps_reference { old_traction.torque } else { 0.0 - old_traction.torque };
        constraint.traction.total = old_traction.total;

        // Users are told which points are fresh. An arbiter that updates every step is renewed in the step in which it
        // begins, and all of its points are.
        let has_just_begun = record.renewed == self.state.now();
        let is_kept = |feature: u8| !has_just_begun & ((feature == old_features[0]) | (feature == old_features[1]));
        let marked = |feature: u8| feature | (Manifold::KEPT * u8::from(is_kept(feature)));
        constraint.manifold.features = [marked(new.features[0]), marked(new.features[1])];
        Renewal { slot, constraint, forces, drift_budget: self.drift_budget(key, collision) }
    }
}
