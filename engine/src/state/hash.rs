//! A hash of what a step changes.

use super::State;
use crate::InteractionKind;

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

impl State {
    pub fn hash(&self) -> u64 {
        let mut hasher = Hasher(0);
        for body in self.bodies.slots.used() {
            let state = &self.bodies.states[body as usize];
            hasher = hasher.word(self.bodies.id(body).to_bits()).word(self.bodies.status(body) as u64);
            hasher = hasher.word(state.center.x.to_bits()).word(state.center.y.to_bits()).word(state.angle.to_bits());
            hasher = hasher.record([state.velocity.x, state.velocity.y, state.angular_velocity, state.quiet_time]);
            // A world that has not stepped keeps the hash that it has in every release, which saved runs name it by.
            let boost = self.bodies.held_boosts[body as usize];
            hasher = if boost.factor > 0.0 { hasher.record([boost.factor, boost.wanted, 0.0, 0.0]) } else { hasher };
        }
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
}
