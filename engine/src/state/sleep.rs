//! Falling asleep and waking. A sleeping island keeps its contacts and joints, and wakes whole.

use super::{Life, Need, State, Status, tags};
use crate::error::{Error, Result};
use crate::geometry::{Placed, separation};
use crate::sort;
use crate::{Event, InteractionKind};
use glam::{Vec2, Vec3};
use skerry2d_broadphase::{PairKey, work};
use skerry2d_solver::{NONE, Travel};
use std::collections::BTreeSet;

impl State {
    /// Wakes the body's island if it sleeps, and in any case starts its quiet time again.
    #[inline]
    pub fn wake(&mut self, body: u32) {
        // A snapshot copies what was written, and the ground is woken by much that touches it.
        if self.bodies.states[body as usize].quiet_time.to_bits() != 0 {
            self.bodies.states[body as usize].quiet_time = 0.0;
        }
        // Round the ring of the sleeping island, until it comes back to a body that is awake.
        let mut member = body;
        while self.bodies.status(member) == Status::Asleep {
            self.events.push(Event::Wake(self.bodies.id(member)));
            self.bodies.states[member as usize].quiet_time = 0.0;
            self.set_status(member, Status::Awake);
            member = std::mem::replace(&mut self.bodies.details[member as usize].next_asleep, NONE);
        }
    }

    /// Puts the bodies of one island to sleep.
    pub fn put_to_sleep(&mut self, island: &[u32]) {
        self.measure_edited_bodies();
        for (&body, &next) in island.iter().zip(island.iter().cycle().skip(1)) {
            debug_assert_eq!(self.bodies.status(body), Status::Awake);
            let state = &mut self.bodies.states[body as usize];
            state.velocity = Vec2::ZERO;
            state.angular_velocity = 0.0;
            self.bodies.drifts.set(body, Vec3::ZERO);
            self.bodies.details[body as usize].next_asleep = next;
            self.set_status(body, Status::Asleep);
            self.events.push(Event::Sleep(self.bodies.id(body)));
        }
        debug_assert!(island.iter().all(|&body| !self.is_held_by_awake_body(body)), "half an island fell asleep");
    }

    /// Puts the island of an awake body to sleep now, as its last contacts and its joints define it.
    pub fn force_sleep(&mut self, body: u32) -> Result<()> {
        let mut island: BTreeSet<u32> = sort::inserted([body]);
        let mut pending = vec![body];
        while let Some(member) = pending.pop() {
            if !self.rules.sleep || self.bodies.props[member as usize].sleepiness == 0.0 {
                return Err(Error::NotApplicable("the world, or a body in the island, may not sleep"));
            }
            let records = self.arbiters_of(member).map(|slot| self.pairs.record(slot));
            let touched = records.filter(|record| record.is_constraint()).map(|record| record.other(member));
            let joints = self.joints.of_body.edges(member).filter(|&joint| self.joints.awake.contains(joint));
            for other in touched.chain(joints.flat_map(|joint| self.joints.bodies(joint))) {
                match self.bodies.status(other) {
                    Status::Kinematic => return Err(Error::NotApplicable("a moving kinematic body holds the island")),
                    Status::Awake if island.insert(other) => pending.push(other),
                    _ => {}
                }
            }
        }
        let island = Vec::from_iter(island);
        self.put_to_sleep(&island);
        // No step has seen where they lie now, and no pair search will pair them with a sensor that rests.
        self.unexamined.extend(island.iter().flat_map(|&member| self.shapes.of_body.iter(member)));
        Ok(())
    }

    fn is_held_by_awake_body(&self, body: u32) -> bool {
        let records = self.arbiters_of(body).map(|slot| self.pairs.record(slot));
        records.filter(|record| record.is_constraint()).any(|record| self.bodies.awake.contains(record.other(body)))
    }

    /// Changes a body's status, and with it that of its parts, joints and arbiters.
    ///
    /// Arbiters that are not constraints stay awake for one more step, which sees where the body came to rest.
    pub fn set_status(&mut self, body: u32, status: Status) {
        let old = self.bodies.status(body);
        if old.is_active() || status.is_active() {
            self.caches.changed_bodies.push(body);
        }
        self.bodies.set_status(body, status);
        self.caches.travels[body as usize] = Travel::default();
        self.register_parts(body);

        // When a body joins or leaves the islands, that also changes the edges which stay awake for their other end.
        let changes_edges = (old == Status::Awake) != (status == Status::Awake);
        let mut joints = self.joints.of_body.cursor(body);
        while let Some(joint) = joints.next_edge(&self.joints.of_body) {
            if changes_edges {
                self.joints.bodies(joint).into_iter().for_each(|end| self.caches.changed_bodies.push(end));
            }
            self.joints.update_awake(joint, &self.bodies);
        }
        self.pairs.for_each_of(body, &self.shapes, |pairs, slot| {
            let record = *pairs.record(slot);
            if status == Status::Asleep && record.is_constraint() {
                // The other end is at rest, or falls asleep with this one: what is pushed by a moving body is not quiet.
                pairs.set_awake(slot, false);
            } else {
                if changes_edges && record.life == Life::Awake {
                    pairs.relist(slot);
                }
                if status.is_active() {
                    pairs.set_awake(slot, true);
                }
            }
        });
    }

    /// Wakes the bodies that are jointed to `body`.
    pub fn wake_jointed(&mut self, body: u32) {
        let mut joints: Vec<u32> =
            self.joints.of_body.edges(body).filter(|&joint| self.joints.specs[joint as usize].enabled).collect();
        joints.sort_unstable();
        joints
            .into_iter()
            .flat_map(|joint| self.joints.bodies(joint))
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|end| self.wake(end));
    }

    /// Wakes the sleepers that touch these parts of one body. A body that was added asleep has no arbiters to say
    /// what it rests on, so this goes by the geometry.
    pub fn wake_touching(&mut self, parts: &[u32]) {
        let margin = self.rules.tolerances().margin;
        let touches = |_, _, distance| distance <= margin;
        let mut sleepers = Vec::new();
        parts.iter().for_each(|&part| self.list_sleepers(part, &self.placed(part), &touches, &mut sleepers));
        self.wake_in_order(sleepers);
    }

    /// Wakes the sleepers that a part interacts with, and that touch a hull in the world.
    #[cfg(feature = "terrain")]
    pub fn wake_under(&mut self, part: u32, placed: &Placed) {
        let margin = self.rules.tolerances().margin;
        let mut sleepers = Vec::new();
        self.list_sleepers(part, placed, &|_, _, distance| distance <= margin, &mut sleepers);
        self.wake_in_order(sleepers);
    }

    /// Lists the sleepers that a part would disturb, if it were `placed`: those for which
    /// `disturbs([the part, their own], kind, distance)` holds.
    pub fn list_sleepers(
        &self,
        part: u32,
        placed: &Placed,
        disturbs: &dyn Fn([u32; 2], InteractionKind, f32) -> bool,
        sleepers: &mut Vec<u32>,
    ) {
        self.caches.broadphase.query_resting(&placed.aabb(), tags::DYNAMIC.without(self.shapes.body(part)), |other| {
            let sleeper = self.shapes.body(other);
            if self.bodies.status(sleeper) == Status::Asleep
                && let Some(kind) =
                    self.filter().kind(PairKey::new(part, other)).filter(|&kind| kind != InteractionKind::Sensor)
                && disturbs([part, other], kind, separation(placed, &self.placed(other)).distance)
            {
                sleepers.push(sleeper);
            }
        });
    }

    pub fn wake_in_order(&mut self, mut sleepers: Vec<u32>) {
        sleepers.sort_unstable();
        sleepers.into_iter().for_each(|sleeper| self.wake(sleeper));
    }

    /// Wakes every body. To do so again before the next step costs nothing.
    pub fn wake_all(&mut self) {
        let mut bodies: Vec<u32> = self.bodies.asleep.iter().collect();
        if !std::mem::replace(&mut self.bodies.are_timers_reset, true) {
            bodies.extend(self.bodies.awake.iter());
        }
        work::count(bodies.len());
        bodies.into_iter().for_each(|body| self.wake(body));
    }

    /// Follows a change of velocity: wakes a dynamic body, and starts a kinematic one and what it carries.
    pub fn set_in_motion(&mut self, body: u32) {
        // Ballast would get the new velocity for nothing, and hand it on.
        self.bodies.needs.set(body, Need { contrast: 0.0, ..self.bodies.needs[body as usize] });
        self.wake(body);
        if self.bodies.status(body) == Status::Stationary && self.bodies.states[body as usize].is_moving() {
            self.set_status(body, Status::Kinematic);
            self.wake_jointed(body);
            for slot in self.pairs.sorted(self.arbiters_of(body)) {
                self.wake_partner(slot, body);
            }
        }
    }

    /// Wakes the other body of an arbiter, if the arbiter acts on it.
    pub fn wake_partner(&mut self, slot: u32, body: u32) {
        let record = self.pairs.record(slot);
        if record.kind != InteractionKind::Sensor {
            self.wake(record.other(body));
        }
    }
}
