//! Measures how far an island's springs have given, and moves its boost toward the one that would keep that small.
//!
//! Strain is a give over the size of the bodies. The measures are means over the island, because all of the island pays
//! for a boost. Give falls with the square of the boost. So an island that shows strain `e` at boost `b` would show the
//! tolerated strain `t` at `b sqrt(e / t)`, and a steady load asks for that same boost whatever it has now.
//!
//! For example, discs that overlap by 8% of their width need a boost of 2 if 2% is tolerated. At that boost they overlap by
//! 2%, and so go on needing 2.

use crate::state::{HeldBoost, State};
use crate::tolerances::DEEPEST_SHARE;
use glam::{DVec2, Vec2};
use skerry2d_solver::lanes::Float;
use skerry2d_solver::{IslandSet, Pack};

/// An island without a boost is measured once in this many steps.
const PERIOD: u64 = 8;
/// The first boost also takes an island out of its pack, so it waits until at least this one is needed.
const FIRST_NEED: f32 = 1.2;
/// The boosts at which islands settle. Those that agree can share a pack.
const LADDER: [f32; 13] = [1.0, 1.5, 2.0, 3.0, 4.0, 6.0, 8.0, 12.0, 16.0, 24.0, 32.0, 48.0, 64.0];
/// A column of height `H` and width `W` buckles under its own weight when its mean strain times `(H / W)^2` reaches
/// about one (Greenhill). This many times the tolerated strain is the most that the product may be.
const BUCKLING_PER_STRAIN: f32 = 15.0;
/// Give shows in what is at rest, and a churning island would pay for a boost and gain little. So the tolerated strain
/// grows with the square of the bodies' speed against each other, and has doubled at this many metres a second.
const CHURNING_SPEED: f32 = 0.5;
/// A boost falls only while it is this many times what is needed.
const SURPLUS: f32 = 1.25;
/// The share by which it then falls in a second.
const FALL_RATE: f32 = 0.25;
/// Stiffening a squeezed spring lifts its load. A boost rises only as fast as lifts it at this speed, in metres a second. While
/// the load still sinks, it may also undo that.
const LIFT_SPEED: f32 = 0.5;
/// But it may always rise by this share in a second, and by no more than this share at once.
const LEAST_RISE_RATE: f32 = 0.1;
const MOST_RISE: f32 = 0.5;

/// A contact's load counts up to this many times its island's weight.
const MOST_WEIGHTS: f32 = 2.0;
/// The bodies' turning makes a contact this many times softer than their masses alone would.
const TURNING_GIVE: f32 = 1.5;
/// An island's sinking counts as sag only while it needs this many times the boost that it has.
const FAR_TOO_SOFT: f32 = 1.5;

/// Scratch space for the measuring of one pack.
#[derive(Debug, Default)]
pub(crate) struct StrainGauge {
    members: Vec<Member>,
    readings: Vec<Reading>,
}

/// A body of the pack.
#[derive(Clone, Copy, Debug)]
struct Member {
    /// Its island, counted from the pack's first.
    island: usize,
    inverse_mass: f32,
    /// The least width of its shapes.
    thickness: f32,
    /// Along its island's upward direction, from the island's first body.
    height: f32,
}

/// The sums over one island.
#[derive(Clone, Copy, Debug, Default)]
struct Reading {
    weight: f32,
    radii: f32,
    /// Roughly: each body counts as its thickness times the side of the square in its radius.
    area: f32,
    /// Across gravity and against it, and relative to the first body.
    velocities: Vec2,
    /// Relative to the first body.
    squared_speeds: f32,
    /// The first body's velocity against gravity.
    climb: f32,
    /// The corners of the box around the bodies' centres: across gravity, and against it.
    low: Vec2,
    high: Vec2,
    /// The height of the highest body that rests on something which is not dynamic.
    footing: Option<f32>,
    /// Of the loaded contacts, each over the thinner body's thickness.
    overlaps: Mean,
}

#[derive(Clone, Copy, Debug, Default)]
struct Mean {
    sum: f32,
    count: f32,
}

impl StrainGauge {
    /// Appends each island of a solved pack whose bodies are to hold another boost, with that boost.
    pub fn measure(&mut self, pack: &Pack, state: &State, islands: &IslandSet, changes: &mut Vec<(usize, HeldBoost)>) {
        let is_boosted = pack.boost() > 1.0;
        let is_due = is_boosted || state.step_count.is_multiple_of(PERIOD);
        if !is_due || state.rules.max_boost == 1 {
            return;
        }
        self.read_bodies(pack, state, islands);
        self.read_contacts(pack, state);

        let elapsed = state.dt * if is_boosted { 1.0 } else { PERIOD as f32 };
        for (island, reading) in pack.islands().zip(&self.readings) {
            let [bodies, ..] = islands.members_of(island..island + 1);
            if !is_boosted && reading.overlaps.count == 0.0 {
                continue;
            }
            let held = || bodies.iter().map(|&body| state.bodies.held_boosts[body as usize]);
            let wanted = held().fold(0.0, |most, held| held.wanted.at_least(most));
            let before = HeldBoost { factor: pack.boost(), wanted };
            let next = reading.next_boost(state, before, bodies.len() as f32, elapsed);
            let holds = next.factor > 1.0 && !is_set_by_hand(state, bodies);
            let next = if holds { next } else { HeldBoost::default() };
            if (is_boosted || holds) && held().any(|held| held != next) {
                changes.push((island, next));
            }
        }
    }

    fn read_bodies(&mut self, pack: &Pack, state: &State, islands: &IslandSet) {
        let (bodies, poses, _) = pack.bodies();
        let gravity = state.rules.gravity.length();
        let up = -state.rules.gravity.normalize_or(Vec2::NEG_Y);
        self.members.clear();
        self.readings.clear();
        for (island, (_, places)) in pack.island_places(islands).enumerate() {
            let origin: DVec2 = poses[places.start].center;
            let first_velocity = poses[places.start].velocity;
            let mut reading = Reading { climb: up.dot(first_velocity), ..Reading::default() };
            for (&body, pose) in bodies[places.clone()].iter().zip(&poses[places]) {
                let props = &state.bodies.props[body as usize];
                let offset = (pose.center - origin).as_vec2();
                let position = Vec2::new(up.perp_dot(offset), up.dot(offset));
                // A body's safe travel is a share of half its thickness.
                let thickness = (2.0 / DEEPEST_SHARE) * props.safe_travel.at_most(pose.radius);
                reading.weight += gravity * props.gravity_scale.abs() * pose.inverse_mass.reciprocal_or_zero();
                reading.radii += pose.radius;
                let velocity = pose.velocity - first_velocity;
                reading.velocities += Vec2::new(up.perp_dot(velocity), up.dot(velocity));
                reading.squared_speeds += velocity.length_squared();
                reading.area += std::f32::consts::SQRT_2 * pose.radius * thickness;
                reading.low = reading.low.min(position);
                reading.high = reading.high.max(position);
                self.members.push(Member { island, inverse_mass: pose.inverse_mass, thickness, height: position.y });
            }
            self.readings.push(reading);
        }
    }

    /// An overlap counts only as far as a load holds it, and only a load that the island's weight could explain. A
    /// stiffer spring would not help bodies that have just met, or that are squeezed into too small a space.
    fn read_contacts(&mut self, pack: &Pack, state: &State) {
        let omega = std::f32::consts::TAU * state.rules.contact_hertz * pack.boost();
        let compliance = 1.0 / (omega * omega);
        for ([a, b], result) in pack.contact_places() {
            let [first, second, _] = result.impulses().forces;
            let own = &self.members[a.min(b)];
            let reading = &mut self.readings[own.island];
            let load = (first + second).at_most(MOST_WEIGHTS * reading.weight);
            let (inverse_mass, thickness) = match self.members.get(a.max(b)) {
                Some(other) => (own.inverse_mass + other.inverse_mass, own.thickness.at_most(other.thickness)),
                None => {
                    if load > 0.0 {
                        reading.footing =
                            Some(reading.footing.map_or(own.height, |height| height.at_least(own.height)));
                    }
                    // These contacts have twice the frequency.
                    (0.25 * own.inverse_mass, own.thickness)
                }
            };
            // A spring of frequency `omega` gives by `load / (m omega^2)`.
            let overlap = (TURNING_GIVE * load * inverse_mass * compliance).at_most(-result.separation).at_least(0.0);
            reading.overlaps.sum += overlap / thickness;
            reading.overlaps.count += f32::from(load > 0.0);
        }
    }
}

impl Reading {
    /// The boost to follow `before`, at which this reading of `bodies` bodies was taken.
    fn next_boost(&self, state: &State, before: HeldBoost, bodies: f32, elapsed: f32) -> HeldBoost {
        // The boost that is needed now.
        let boost = before.factor;
        let size = 2.0 * self.radii / bodies;
        let length = self.low.distance(self.high) + size;
        // A jointed figure stands on a few contacts, and their overlap is a small strain of the whole.
        let contact_strain = self.overlaps.sum / self.overlaps.count.at_least(bodies);
        let excess = contact_strain * self.slenderness(size).at_least(1.0);
        let meter = state.rules.units_per_meter;
        let mean_velocity = self.velocities / bodies;
        let variance = (self.squared_speeds / bodies - mean_velocity.length_squared()).at_least(0.0);
        let tolerated = state.rules.max_strain * (1.0 + variance / (CHURNING_SPEED * CHURNING_SPEED * meter * meter));
        let needed = boost * (excess / tolerated).sqrt();

        // What was needed lately fades slowly, and the boost falls no faster.
        let cap = state.rules.max_boost as f32;
        let rung = |needed: f32| LADDER.into_iter().find(|&rung| rung >= needed).unwrap_or(cap).at_most(cap);
        let fall = 1.0 / (1.0 + FALL_RATE * elapsed);
        let wanted = needed.at_least(before.wanted * fall).at_most(cap);
        if rung(wanted) <= boost || (boost == 1.0 && wanted < FIRST_NEED) {
            let factor = (boost * fall).at_least(rung(SURPLUS * wanted)).at_most(boost.at_most(cap));
            return HeldBoost { factor, wanted };
        }

        // It must rise. The give goes with the inverse square of the boost, so a rise by a share takes back twice that
        // share of it.
        let overlap = 2.0 * contact_strain * length;
        // The share a second by which it may rise, and lift the load no faster than `LIFT_SPEED`.
        let gentle_rate = LIFT_SPEED * meter / overlap;
        // The end of what sags sinks about twice as fast as its middle.
        let sinking = -2.0 * (self.climb + mean_velocity.y).only(needed > FAR_TOO_SOFT * boost);
        let rate = gentle_rate.at_least(sinking / overlap).at_least(LEAST_RISE_RATE);
        HeldBoost { factor: (boost * (1.0 + (rate * elapsed).at_most(MOST_RISE))).at_most(rung(wanted)), wanted }
    }

    /// How many times nearer the island is to buckling than to being crushed: the square of its height above its footing
    /// over its mean width, scaled by [`BUCKLING_PER_STRAIN`].
    fn slenderness(&self, size: f32) -> f32 {
        let Some(footing) = self.footing else { return 0.0 };
        let width = self.area / (self.high.y - self.low.y + size);
        let ratio = (self.high.y - footing) * width.reciprocal_or_zero();
        ratio * ratio / BUCKLING_PER_STRAIN
    }
}

/// Whether most of the island's mass is in bodies that have a boost of their own, which stands for their weight.
fn is_set_by_hand(state: &State, bodies: &[u32]) -> bool {
    let summaries = bodies.iter().map(|&body| &state.bodies.summaries[body as usize]);
    let signed =
        summaries.filter(|own| own.mass.is_finite()).map(|own| if own.boost > 0 { own.mass } else { -own.mass });
    signed.sum::<f32>() > 0.0
}
