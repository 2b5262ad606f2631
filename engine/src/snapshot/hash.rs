//! A hash of all that the future depends on.
//!
//! It covers what a snapshot stores, but for user data, the step count and what only tells of the last step. User data is
//! left out because peers may well keep addresses or local handles in it. So is `hit_speed`, which only says what a peer
//! listens to.
//!
//! The hashes of bodies, parts and joints are summed a page at a time, so that only the pages that were written are
//! hashed again. What seldom changes is hashed as its stored record, so a field cannot be saved and left out here. What
//! every step changes is mixed in directly, which is quicker.

use super::codec::{Codec, write_all};
use super::write::unexamined_parts;
use crate::builders::Rules;
use crate::state::storage::Slots;
use crate::state::{ArbiterRecord, Life, State, Status};
use crate::{InteractionKind, Joint};
use skerry2d_broadphase::{PAGE, Stamps, work};
use skerry2d_solver::Manifold;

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

    fn pair(self, [low, high]: [u32; 2]) -> Self {
        self.word(u64::from(low) | u64::from(high) << 32)
    }

    fn floats(self, [a, b, c, d]: [f32; 4]) -> Self {
        self.pair([a, b].map(f32::to_bits)).pair([c, d].map(f32::to_bits))
    }

    /// Mixes in the records that `write` writes. `buffer` only saves an allocation.
    fn records(self, buffer: &mut Vec<u8>, write: impl FnOnce(&mut Vec<u8>)) -> Self {
        buffer.clear();
        write(buffer);
        let length = buffer.len();
        buffer.resize(length.next_multiple_of(8), 0);
        buffer
            .as_chunks()
            .0
            .iter()
            .fold(self.word(length as u64), |hasher, &word| hasher.word(u64::from_le_bytes(word)))
    }
}

/// Sums, because the order in which things are kept is no part of the state.
fn sum(hashes: impl Iterator<Item = Hasher>) -> u64 {
    hashes.fold(0, |sum, hasher| sum.wrapping_add(hasher.0))
}

/// The sum of the hashes of one kind of thing, and of each page of them.
#[derive(Debug, Default)]
struct PageSums {
    by_page: Vec<u64>,
    total: u64,
    /// The stamps of the slots, and of the other arrays that a hash reads, as of the last update.
    seen_slots: Stamps,
    seen: [Stamps; 3],
    outdated: Vec<usize>,
}

impl PageSums {
    /// `find_changes` visits the pages that were written in the arrays that `hash` reads.
    fn update(
        &mut self,
        slots: &Slots,
        find_changes: impl FnOnce(&mut [Stamps; 3], &mut dyn FnMut(usize)),
        mut hash: impl FnMut(Hasher, u32) -> Hasher,
    ) -> u64 {
        let mut outdate = |page: usize| self.outdated.push(page);
        slots.generations().changes_since(&mut self.seen_slots, &mut outdate);
        find_changes(&mut self.seen, &mut outdate);
        self.outdated.sort_unstable();
        self.outdated.dedup();
        for page in self.outdated.drain(..) {
            work::count(PAGE);
            let indices = PAGE * page..slots.generations().len().min(PAGE * (page + 1));
            let page_sum = sum(indices.map(|index| index as u32).map(|index| {
                // A free slot counts too, since it decides a later id.
                let id = Hasher(0).pair([index, slots.generation(index)]);
                if slots.is_used(index) { hash(id, index) } else { id }
            }));
            self.by_page.resize(self.by_page.len().max(page + 1), 0);
            let old = std::mem::replace(&mut self.by_page[page], page_sum);
            self.total = self.total.wrapping_sub(old).wrapping_add(page_sum);
        }
        self.total
    }
}

/// A cache, which may be used with any state.
#[derive(Debug, Default)]
pub(crate) struct Hashes(Option<Box<Sums>>);

#[derive(Debug, Default)]
struct Sums {
    motions: PageSums,
    bodies: PageSums,
    parts: PageSums,
    joints: PageSums,
    buffer: Vec<u8>,
}

impl Hashes {
    pub fn hash(&mut self, state: &State) -> u64 {
        let Sums { motions, bodies: body_sums, parts, joints: joint_sums, buffer } =
            &mut **self.0.get_or_insert_default();
        let State { bodies, shapes, joints, pairs, .. } = state;
        let motions = motions.update(
            &bodies.slots,
            |[states, needs, drifts], outdate| {
                bodies.states.changes_since(states, &mut *outdate);
                bodies.needs.stored().changes_since(needs, &mut *outdate);
                bodies.drifts.stored().changes_since(drifts, outdate);
            },
            |hasher, body| hash_motion(hasher, state, body),
        );
        let body_sum = body_sums.update(
            &bodies.slots,
            |[props, summaries, details], outdate| {
                bodies.props.changes_since(props, &mut *outdate);
                bodies.summaries.changes_since(summaries, &mut *outdate);
                bodies.details.changes_since(details, outdate);
            },
            |hasher, body| hash_body(hasher, state, body, buffer),
        );
        let parts = parts.update(
            &shapes.slots,
            |[parts, origins, order], outdate| {
                shapes.parts.changes_since(parts, &mut *outdate);
                shapes.origins.stored().changes_since(origins, &mut *outdate);
                shapes.of_body.changes_since(order, outdate);
            },
            |hasher, part| hash_part(hasher, state, part, buffer),
        );
        let joint_sum = joint_sums.update(
            &joints.slots,
            |[specs, ..], outdate| joints.specs.changes_since(specs, outdate),
            |hasher, joint| {
                let spec = Joint { user_data: 0, ..joints.specs[joint as usize] };
                hasher.records(buffer, |out| spec.write(out))
            },
        );
        let joint_forces = sum(joints.slots.used().map(|joint| {
            // The last error tells the next step whether the joint was opened in between.
            let start = Hasher(0).pair([joint, joints.direct_steps[joint as usize].into()]);
            let rows = joints.impulses_of(joint);
            let errors = [rows[0].report[3], rows[1].report[3], rows[2].report[3], 0.0];
            rows.iter().fold(start.floats(errors), |hasher, row| hasher.floats(row.forces))
        }));
        let changing = pairs.living().filter(|&slot| !is_frozen(pairs.record(slot)));
        let arbiters = sum(changing.map(|slot| hash_arbiter(state, slot, buffer)));
        let sums = [motions, body_sum, parts, joint_sum, joint_forces, arbiters];
        sums.into_iter().fold(Hasher(0), Hasher::word).records(buffer, |out| write_the_rest(state, out)).0
    }
}

#[inline]
fn hash_motion(hasher: Hasher, state: &State, body: u32) -> Hasher {
    let motion = &state.bodies.states[body as usize];
    let pose = [motion.center.x, motion.center.y, motion.angle].map(f64::to_bits);
    let need = state.bodies.needs[body as usize];
    pose.into_iter()
        .fold(hasher, Hasher::word)
        .floats([motion.velocity.x, motion.velocity.y, motion.angular_velocity, motion.quiet_time])
        .floats(state.bodies.drifts[body as usize].extend(need.factor).into())
        .word(need.contrast.to_bits().into())
}

fn hash_body(hasher: Hasher, state: &State, body: u32, buffer: &mut Vec<u8>) -> Hasher {
    let State { bodies, pairs, .. } = state;
    let details = &bodies.details[body as usize];
    let hasher = hasher.word(bodies.status(body) as u64).records(buffer, |out| {
        write_all!(out; bodies.options(body), bodies.props[body as usize], details.mass);
    });
    if bodies.status(body) != Status::Asleep {
        return hasher;
    }
    let frozen = state.arbiters_of(body).filter(|&slot| is_frozen(pairs.record(slot)));
    hasher.word(details.next_asleep.into()).word(sum(frozen.map(|slot| hash_arbiter(state, slot, buffer))))
}

/// Whether an arbiter belongs to a sleeping island. It then changes only once that has woken, so it is hashed with its
/// sleeping bodies.
fn is_frozen(record: &ArbiterRecord) -> bool {
    record.life == Life::Dormant && record.is_constraint()
}

fn hash_part(hasher: Hasher, state: &State, part: u32, buffer: &mut Vec<u8>) -> Hasher {
    let shapes = &state.shapes;
    let record = &shapes.parts[part as usize];
    hasher.records(buffer, |out| {
        // The order of a body's parts decides how its mass is rounded.
        write_all!(out; record.body, record.leader, shapes.of_body.next(part));
        write_all!(out; shapes.props(part), shapes.origins[part as usize], shapes.hull(part));
        // A later carving rounds by it.
        if record.leader == part && record.has_siblings {
            shapes.reach(part).write(out);
        }
    })
}

#[inline]
fn hash_arbiter(state: &State, slot: u32, buffer: &mut Vec<u8>) -> Hasher {
    let pairs = &state.pairs;
    let record = pairs.record(slot);
    let traits = u32::from_le_bytes([record.kind as u8, record.ignore as u8, record.life as u8, 0]);
    let hasher = Hasher(traits.into()).pair(record.key.proxies());
    match record.kind {
        InteractionKind::Collision => {
            let Manifold { normal, plane, radius, points, friction, restitution, reach, count, flipped, features } =
                *pairs.manifold(slot);
            let impulses = pairs.impulses(slot);
            let [first, second, tangent] = impulses.forces;
            // Its cap on friction follows from the friction and the weight, which are hashed.
            let traction = pairs.traction(slot);
            // Two chains, which the processor runs side by side.
            let manifold = Hasher(u32::from_le_bytes([count, flipped.into(), features[0], features[1]]).into())
                .floats([normal.x, normal.y, plane, radius])
                .floats([points[0].x, points[0].y, points[1].x, points[1].y])
                .pair([friction, restitution].map(f32::to_bits));
            hasher
                .floats([first, second, tangent, impulses.drift_budget])
                .floats([traction.resistance, traction.surface_speed, traction.torque, reach])
                .word(manifold.0)
        }
        InteractionKind::Fluid => hasher.records(buffer, |out| pairs.immersion(slot).0.write(out)),
        InteractionKind::Sensor => hasher,
    }
}

/// What a world has little of.
fn write_the_rest(state: &State, out: &mut Vec<u8>) {
    let groups = &state.groups;
    write_all!(out; Rules { hit_speed: 0.0, ..state.rules }, state.arriving.bodies, unexamined_parts(state));
    write_all!(out; groups.group_slots, groups.compound_slots, state.events);
    groups.group_slots.used().for_each(|index| groups.groups[index as usize].write(out));
    groups.compound_slots.used().for_each(|index| groups.compounds[index as usize].write(out));
    state.characters.iter().for_each(|own| write_all!(out; own, own.inherited, own.run));
}
