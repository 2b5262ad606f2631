//! Phase 2: keeps the arbiters true to where the shapes are.
//!
//! A manifold is kept in its bodies' frames and made again only when they have drifted against each other. This is
//! Erin Catto's contact recycling.

use super::Step;
use crate::InteractionKind;
use crate::collide::{Collider, Collision, Path, PosedPair};
use crate::geometry::separation;
use crate::state::{ArbiterRecord, Life, Part, State};
use crate::tolerances::Tolerances;
use skerry2d_broadphase::PairKey;
use skerry2d_solver::lanes::{Float, prefetch};
use skerry2d_solver::{Manifold, Traction};

/// The new pairs in one step above which their buffers are given back.
const BURST: usize = 50_000;

impl Step<'_> {
    pub(super) fn update_contacts(&mut self) {
        self.state.step_count += 1;
        self.state.dt = self.dt;
        self.scratch.ended.clear();
        self.scratch.nudged.clear();
        if !self.state.unexamined.is_empty() {
            self.examine_edits();
        }
        let arrivals = self.scratch.arriving.len();
        self.is_burst = arrivals > BURST.max(self.state.apart.len() + self.state.arbiters.keys.len());
        if self.is_burst {
            // Arrays that double their way up leave holes in the heap.
            self.state.arbiters.reserve(arrivals);
            self.state.events.reserve(arrivals);
        }
        self.meet_pairs(true);
        self.watch_arbiters();
        self.scratch.paddles.look_ahead(self.state);
        // What was just woken needs its pairs. If they are a crowd, the next step is refused.
        while self.state.broadphase.has_changes() && self.find_pairs_of_woken() {
            self.meet_pairs(false);
            self.watch_arbiters();
        }
        self.watch_arbiters();
        #[cfg(feature = "testing")]
        if self.machine.checks_caches {
            super::check_caches::check(self.state);
        }
        self.renew_stale_manifolds();

        // Ends come last, so that a contact that passes from one part of a shape to the next never lapses.
        self.scratch.ended.sort_unstable();
        for &(key, slot) in &self.scratch.ended {
            self.state.end_interaction(slot);
            self.state.parted.push(key);
        }
        if self.is_burst {
            (self.scratch.search, self.scratch.arriving) = Default::default();
        }
        self.state.graph_changed |= self.state.arbiters.flush(&mut self.scratch.flush);
        if self.is_burst {
            self.scratch.flush = Default::default();
            self.state.arbiters.release_log();
        }
    }

    fn find_pairs_of_woken(&mut self) -> bool {
        self.clock.lap(&mut self.stats.times.contacts);
        let found = self.find_pairs().is_ok();
        self.clock.lap(&mut self.stats.times.broadphase);
        found
    }

    fn renew_stale_manifolds(&mut self) {
        let state = &mut *self.state;
        let scratch = &mut *self.scratch;
        let mut stale = std::mem::take(&mut state.arbiters.stale);
        for (number, batch) in stale.chunks(Collider::BATCH).enumerate() {
            scratch.slots.clear();
            for &slot in batch {
                let record = &state.arbiters.records[slot as usize];
                let impulses = &mut state.arbiters.impulses[slot as usize];
                if record.life == Life::Awake && !record.is_watched() && impulses.drift_budget < 0.0 {
                    impulses.drift_budget = 0.0;
                    scratch.slots.push((record.key, slot));
                }
            }
            // While SAT runs: what this batch will write, and what the next one starts by reading.
            let arbiters = &state.arbiters;
            let mut own = scratch.slots.iter();
            let mut next = stale.iter().skip((number + 1) * Collider::BATCH);
            let mut fetch = |count: usize| {
                for &(_, slot) in own.by_ref().take(count) {
                    prefetch(&arbiters.manifolds, slot);
                    prefetch(&arbiters.manifolds, slot + 1);
                }
                for &slot in next.by_ref().take(count) {
                    prefetch(&arbiters.records, slot);
                    prefetch(&arbiters.impulses, slot);
                }
            };
            let collisions = scratch.collider.collide(
                self.machine.level,
                state,
                scratch.slots.iter().map(|&(key, _)| key),
                &mut fetch,
            );
            for (&(key, slot), collision) in scratch.slots.iter().zip(collisions) {
                if !state.renew(slot, InteractionKind::Collision, key, collision, &self.tolerances) {
                    scratch.ended.push((key, slot));
                }
            }
            self.stats.tested_pairs += scratch.slots.len();
        }
        stale.clear();
        state.arbiters.stale = stale;
    }

    /// Looks at each awake sensor, fluid and screened arbiter that this step has not seen yet, in key order.
    fn watch_arbiters(&mut self) {
        let now = self.state.step_count as u32;
        let state = &mut *self.state;
        let scratch = &mut *self.scratch;
        let unseen = state.arbiters.watched().filter(|&slot| state.arbiters.watches[slot as usize].seen != now);
        scratch.slots.clear();
        scratch.slots.extend(unseen.map(|slot| (state.arbiters.records[slot as usize].key, slot)));
        scratch.slots.sort_unstable();
        scratch.slots.dedup();
        for batch in scratch.slots.chunks(Collider::BATCH) {
            let collisions =
                scratch.collider.collide(self.machine.level, state, batch.iter().map(|&(key, _)| key), &mut |_| {});
            for (&(key, slot), collision) in batch.iter().zip(collisions) {
                state.arbiters.watches[slot as usize].seen = now;
                let ArbiterRecord { kind, bodies, renewed, .. } = state.arbiters.records[slot as usize];
                if !state.renew(slot, kind, key, collision, &self.tolerances) {
                    scratch.ended.push((key, slot));
                    continue;
                }
                match kind {
                    InteractionKind::Collision => state.screen(slot, renewed == now, self.hook),
                    InteractionKind::Fluid => state.immerse(slot),
                    InteractionKind::Sensor => {}
                }
                if !bodies.iter().any(|&body| state.bodies.status(body).is_active()) {
                    state.arbiters.set_life(slot, Life::Dormant);
                }
            }
        }
        self.stats.tested_pairs += scratch.slots.len();
    }
}

impl Tolerances {
    /// The drift that a new manifold allows. Small shapes allow less, as their normals turn sooner.
    #[inline]
    pub(super) fn slack(&self, collision: &Collision) -> f32 {
        self.drift.at_most(0.04 * collision.size())
    }
}

#[derive(Clone, Copy)]
pub(super) struct Candidate {
    pub key: PairKey,
    pub kind: InteractionKind,
    /// Whether the shapes pushed on each other at the end of the last step.
    pub is_loaded: bool,
}

impl State {
    /// Whether what SAT found amounts to an interaction. A manifold on a seam is mended on the way.
    #[inline(always)]
    pub(super) fn meets(&mut self, candidate: Candidate, collision: &mut Collision) -> bool {
        if candidate.kind != InteractionKind::Collision {
            return self.overlaps(candidate.key, collision);
        }
        if collision.count() == 0 {
            return false;
        }
        let [a, b] = candidate.key.proxies();
        if self.shapes.parts[a as usize].seams.min(self.shapes.parts[b as usize].seams) != Part::SEAMLESS {
            self.find_seams(candidate.key);
            PosedPair::present(self, candidate.key).mend_seams(collision);
        }
        collision.count() > 0 && (candidate.is_loaded || !self.is_near_miss(candidate.key, collision))
    }

    /// SAT's gap is a little out where it favours one face over another, so a close call is measured exactly.
    fn overlaps(&self, key: PairKey, collision: &Collision) -> bool {
        if collision.gap().abs() >= self.rules.tolerances().slop {
            return collision.gap() < 0.0;
        }
        let [a, b] = key.proxies().map(|part| self.placed(part));
        separation(&a, &b).distance < 0.0
    }

    /// A contact acts as an endless plane. This tells when that plane would stop a body whose path clears the shape.
    #[inline(always)]
    fn is_near_miss(&self, key: PairKey, collision: &Collision) -> bool {
        // The last substep already holds the velocity to what the next one would allow.
        let dt = self.dt + self.dt / self.rules.substeps as f32;
        let [a, b] = self.bodies_of(key);
        let a = self.bodies.states[a as usize].velocity;
        let b = self.bodies.states[b as usize].velocity;
        let shift = (a - b) * dt;
        let normal = collision.axis();
        let distance = collision.gap();
        let slop = self.rules.tolerances().slop;
        if !((distance > 0.0)
            & (normal.dot(shift) > distance)
            & (normal.perp_dot(shift).abs() > 2.0 * slop)
            & !collision.must_meet(shift))
        {
            return false;
        }
        self.paths_miss(key, dt)
    }

    #[cold]
    fn paths_miss(&self, key: PairKey, dt: f32) -> bool {
        let [first, second] = key.proxies().map(|part| Path::ahead(self, part, dt));
        first.advance(&second, first.moment(&second, 0.0), 0.0, 0.1 * self.rules.tolerances().slop).is_none()
    }

    /// Gives an arbiter its new manifold, and returns whether it goes on.
    #[inline(always)]
    fn renew(
        &mut self,
        slot: u32,
        kind: InteractionKind,
        key: PairKey,
        collision: &mut Collision,
        tolerances: &Tolerances,
    ) -> bool {
        let [first, second, friction] = self.arbiters.impulses[slot as usize].forces;
        if !self.meets(Candidate { key, kind, is_loaded: first + second > 0.0 }, collision) {
            return false;
        }
        let Manifold { features, flipped, .. } = self.arbiters.manifolds[slot as usize];
        let features = [features[0] & !Manifold::KEPT, features[1] & !Manifold::KEPT];
        let (new, traction) = self.contact(key, collision);
        // A watched arbiter is renewed in the step in which it begins.
        let now = self.step_count as u32;
        let has_just_begun = std::mem::replace(&mut self.arbiters.records[slot as usize].renewed, now) == now;
        let is_kept = |feature: u8| !has_just_begun & ((feature == features[0]) | (feature == features[1]));
        let marked = |feature: u8| feature | (Manifold::KEPT * u8::from(is_kept(feature)));
        self.arbiters.manifolds[slot as usize] =
            Manifold { features: [marked(new.features[0]), marked(new.features[1])], ..new };
        let old = self.arbiters.traction(slot);
        let torque = if flipped == new.flipped { old.torque } else { 0.0 - old.torque };
        self.arbiters.set_traction(slot, Traction { torque, total: old.total, ..traction });
        // A point keeps its force while it keeps its features, and a lone point keeps all the force that there was.
        let inherited = |feature: u8| first.only(feature == features[0]) + second.only(feature == features[1]);
        let is_lone = new.count == 1;
        let normal = [
            f32::select(is_lone, first + second, inherited(new.features[0])),
            inherited(new.features[1]).only(!is_lone),
        ];
        let impulses = &mut self.arbiters.impulses[slot as usize];
        impulses.forces = [normal[0], normal[1], friction];
        impulses.drift_budget = tolerances.slack(collision);
        true
    }

    #[inline(always)]
    pub(super) fn contact(&self, key: PairKey, collision: &Collision) -> (Manifold, Traction) {
        let a = &self.shapes.props(key.proxies()[0]).material;
        let b = &self.shapes.props(key.proxies()[1]).material;
        let [friction, restitution] = a.combined(b);
        let mut manifold = Manifold { friction, restitution, ..collision.manifold() };
        // Two segments have no inside to be pushed out of, so they keep a little apart.
        let is_segment = |part: u32| self.shapes.parts[part as usize].vertices == 2;
        if collision.is_sharp() && key.proxies().into_iter().all(is_segment) {
            manifold.plane += self.rules.tolerances().slop;
        }
        let mut traction = Traction { surface_speed: a.surface_speed + b.surface_speed, ..Traction::default() };
        let resistance = a.rolling_resistance.at_least(b.rolling_resistance);
        if resistance > 0.0 {
            let [first, second] = key.proxies().map(|part| self.shapes.hull(part).radius);
            traction.resistance = resistance * first.at_least(second);
        }
        (manifold, traction)
    }
}
