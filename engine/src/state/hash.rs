//! A hash of what a step changes.
//!
//! The bodies' hashes are summed, so that only those which may have changed need to be worked out again.

use super::State;
use crate::InteractionKind;
use skerry2d_broadphase::{PAGE, Stamps, work};

/// Mixes in one word at a time with the finaliser of SplitMix64 (Steele, Lea and Flood).
#[derive(Clone, Copy)]
struct Hasher(u64);

impl Hasher {
    fn word(self, word: u64) -> Self {
        let mut mixed = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15) ^ word;
        mixed = (mixed ^ (mixed >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        Self(mixed ^ (mixed >> 31))
    }

    fn record(self, [a, b, c, d]: [f32; 4]) -> Self {
        let pair = |low: f32, high: f32| u64::from(low.to_bits()) | u64::from(high.to_bits()) << 32;
        self.word(pair(a, b)).word(pair(c, d))
    }
}

/// The sums of the bodies' hashes, a page of bodies at a time. It is a cache, and may be used with any state.
#[derive(Debug, Default)]
pub(crate) struct BodyHashes {
    by_page: Vec<u64>,
    total: u64,
    /// Those of the four arrays that a body's hash reads, as of the last update.
    seen: [Stamps; 4],
    outdated: Vec<usize>,
}

impl BodyHashes {
    fn update(&mut self, state: &State) -> u64 {
        let bodies = &state.bodies;
        let [slots, states, summaries, boosts] = &mut self.seen;
        let mut outdate = |page: usize| self.outdated.push(page);
        bodies.slots.generations().changes_since(slots, &mut outdate);
        bodies.states.changes_since(states, &mut outdate);
        bodies.summaries.changes_since(summaries, &mut outdate);
        bodies.held_boosts.stored().changes_since(boosts, &mut outdate);
        self.outdated.sort_unstable();
        self.outdated.dedup();
        for page in self.outdated.drain(..) {
            work::count(PAGE);
            let used =
                (PAGE * page..PAGE * (page + 1)).map(|body| body as u32).filter(|&body| bodies.slots.is_used(body));
            let sum = used.fold(0_u64, |sum, body| sum.wrapping_add(state.hash_body(Hasher(0), body).0));
            self.by_page.resize(self.by_page.len().max(page + 1), 0);
            self.total = self.total.wrapping_sub(std::mem::replace(&mut self.by_page[page], sum)).wrapping_add(sum);
        }
        self.total
    }
}

impl State {
    pub fn hash(&self, cache: &mut BodyHashes) -> u64 {
        let mut hasher = if self.has_stepped {
            Hasher(0).word(cache.update(self))
        } else {
            // The first release chained the bodies. Saved runs name their scenes by that hash, and users may have kept
            // it beside a snapshot.
            self.bodies.slots.used().fold(Hasher(0), |hasher, body| self.hash_body(hasher, body))
        };
        for joint in self.joints.slots.used() {
            let rows = self.joints.impulses_of(joint);
            hasher =
                rows.iter().fold(hasher.word(self.joints.id(joint).to_bits()), |hasher, row| hasher.record(row.forces));
        }
        // A sum, because the order of the slots is no part of the state.
        let arbiters = self.pairs.living().fold(0_u64, |sum, slot| {
            let record = self.pairs.record(slot);
            let [a, b] = record.key.proxies().map(u64::from);
            let own = Hasher(0).word(a << 32 | b).word((record.kind as u64) << 8 | record.ignore as u64);
            let [first, second, friction] = self.pairs.impulses(slot).forces;
            let forces = [first, second, friction, self.pairs.traction(slot).torque];
            sum.wrapping_add(if record.kind == InteractionKind::Collision { own.record(forces).0 } else { own.0 })
        });
        hasher.word(arbiters).0
    }

    #[inline]
    fn hash_body(&self, mut hasher: Hasher, body: u32) -> Hasher {
        let state = &self.bodies.states[body as usize];
        hasher = hasher.word(self.bodies.id(body).to_bits()).word(self.bodies.status(body) as u64);
        hasher = hasher.word(state.center.x.to_bits()).word(state.center.y.to_bits()).word(state.angle.to_bits());
        hasher = hasher.record([state.velocity.x, state.velocity.y, state.angular_velocity, state.quiet_time]);
        // The first release had no boosts to hash.
        let boost = self.bodies.held_boosts[body as usize];
        if boost.factor > 0.0 { hasher.record([boost.factor, boost.wanted, 0.0, 0.0]) } else { hasher }
    }
}
