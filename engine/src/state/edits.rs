//! Edits between steps. Each wakes whom it concerns, and ends the interactions that it rules out.

use super::{ArbiterRecord, Clearance, Solids, State, Status};
use crate::geometry::Piece;
use crate::tolerances::ROUNDING;
use crate::{Body, BodyType, Joint, Shape};
use skerry2d_solver::lanes::Float;

impl State {
    /// Adds a checked body, whose shapes come with their pieces.
    pub fn add_body<'a>(&mut self, body: &'a Body, pieces: impl Iterator<Item = &'a [Piece]>) -> u32 {
        let index = self.bodies.slots.take();
        self.bodies.write(index, body);
        self.caches.add_body(index);
        for (shape, pieces) in body.shapes.iter().zip(pieces) {
            self.shapes.add(index, shape, pieces);
        }
        self.update_mass(index);
        // The velocity that was given is that of the centre of mass, wherever that turned out to be.
        self.bodies.states[index as usize].velocity = body.velocity;
        self.bodies.enforce_locks(index);
        let sleeps = body.asleep
            && self.rules.sleep
            && body.props.sleepiness > 0.0
            && !self.bodies.states[index as usize].is_moving();
        let status = match self.natural_status(index) {
            Status::Awake if sleeps => Status::Asleep,
            status => status,
        };
        self.bodies.details[index as usize].next_asleep = index;
        self.set_status(index, status);
        self.introduce(&self.parts_of_body(index));
        index
    }

    pub fn remove_body(&mut self, body: u32) {
        let mut joints: Vec<u32> = self.joints.of_body.edges(body).collect();
        joints.sort_unstable();
        joints.into_iter().for_each(|joint| self.remove_joint(joint));
        self.edit_body(body, |state| state.bodies.edit_options(body, |options| options.enabled = false));
        self.parts_of_body(body).into_iter().for_each(|part| self.remove_part(part));
        self.bodies.remove(body);
    }

    /// Makes any change to a body's pose, options or mass.
    pub fn edit_body(&mut self, body: u32, change: impl FnOnce(&mut Self)) {
        let parts = self.parts_of_body(body);
        self.disturb(body, &parts);
        self.wake_jointed(body);
        let mass = self.moving_mass(body);
        change(self);
        self.update_mass(body);
        self.follow_loss_of_mass(body, mass);
        self.set_status(body, self.natural_status(body));
        for joint in self.joints.of_body.edges(body).collect::<Vec<_>>() {
            self.joints.refresh(joint, &self.bodies);
        }
        self.review_arbiters(body, |_| true);
        self.introduce(&parts);
    }

    pub fn add_shape(&mut self, body: u32, shape: &Shape, pieces: &[Piece]) -> u32 {
        let leader = self.shapes.add(body, shape, pieces);
        self.reshape(body, &self.shapes.parts_of(leader).collect::<Vec<_>>());
        leader
    }

    pub fn remove_shape(&mut self, leader: u32) {
        let body = self.shapes.body(leader);
        let parts = self.shapes.parts_of(leader).collect::<Vec<_>>();
        self.disturb(body, &parts);
        let own = |slot: &u32| {
            self.pairs.record(*slot).key.proxies().iter().any(|&part| self.shapes.parts[part as usize].leader == leader)
        };
        for slot in self.pairs.sorted(self.pairs.of_body(body).filter(own)) {
            self.wake_partner(slot, body);
            self.end_interaction(slot);
        }
        parts.into_iter().for_each(|part| self.remove_part(part));
        self.reshape(body, &[]);
    }

    /// Makes any change to a shape's properties.
    pub fn edit_shape(&mut self, leader: u32, props: &crate::builders::ShapeProps) {
        let body = self.shapes.body(leader);
        let parts = self.shapes.parts_of(leader).collect::<Vec<_>>();
        self.disturb(body, &parts);
        parts.iter().for_each(|&part| self.shapes.set_props(part, props));
        self.reshape(body, &parts);
    }

    /// Adds a checked joint.
    pub fn add_joint(&mut self, joint: Joint) -> u32 {
        let index = self.joints.slots.take();
        self.joints.write(index, joint.resolved(&self.bodies), &self.bodies);
        self.rejoin(self.joints.bodies(index), !joint.interact);
        index
    }

    pub fn edit_joint(&mut self, index: u32, joint: Joint) {
        let old = std::mem::replace(&mut self.joints.specs[index as usize], joint);
        if old.enabled && !joint.enabled {
            let force = self.joints.report(index).force;
            self.joints.bodies(index).into_iter().for_each(|body| self.unload(body, force.length(), false));
        }
        self.joints.refresh(index, &self.bodies);
        self.rejoin(self.joints.bodies(index), old.interact != joint.interact);
    }

    pub fn remove_joint(&mut self, index: u32) {
        let force = self.joints.report(index).force;
        self.joints.remove(index);
        self.joints.bodies(index).into_iter().for_each(|body| self.unload(body, force.length(), false));
        self.rejoin(self.joints.bodies(index), !self.joints.specs[index as usize].interact);
    }

    /// Applies the interaction rules to these bodies afresh.
    pub fn review(&mut self, bodies: Vec<u32>) {
        bodies.into_iter().for_each(|body| self.edit_body(body, |_| {}));
    }

    /// Gives the part a proxy that suits its body's status, or none. Its pairs are found afresh.
    fn register_part(&mut self, part: u32) {
        let solids = Solids { bodies: &self.bodies, shapes: &self.shapes };
        self.caches.insert_proxy(part, solids, &self.rules.tolerances());
        self.pairs.note_proxy_change();
    }

    pub fn register_parts(&mut self, body: u32) {
        let mut parts = self.shapes.of_body.cursor(body);
        while let Some(part) = parts.next_node(&self.shapes.of_body) {
            self.register_part(part);
        }
    }

    /// Has the seams around these parts of one body found again.
    pub fn forget_seams(&mut self, parts: &[u32]) {
        let solids = Solids { bodies: &self.bodies, shapes: &self.shapes };
        self.caches.seams.forget(parts, solids, &self.caches.broadphase);
    }

    fn remove_part(&mut self, part: u32) {
        self.caches.broadphase.remove(part);
        self.caches.seams.remove(part);
        self.pairs.note_proxy_change();
        self.shapes.remove_part(part);
    }

    /// Follows a change to a joint between two bodies.
    fn rejoin(&mut self, bodies: [u32; 2], changes_interaction: bool) {
        bodies.into_iter().for_each(|body| self.wake(body));
        if changes_interaction && bodies[0] != bodies[1] {
            // Either body finds the pairs between the two again, so take the one with less to look at.
            let size = |body: u32| (self.bodies.kind(body) == BodyType::Static, self.shapes.of_body.len(body));
            let (body, other) =
                if size(bodies[0]) <= size(bodies[1]) { (bodies[0], bodies[1]) } else { (bodies[1], bodies[0]) };
            self.register_parts(body);
            self.review_arbiters(body, |record| record.bodies.contains(&other));
            self.await_examination(&self.parts_of_body(body));
        }
    }

    /// Follows a change to a body's shapes, of which `parts` are new or edited.
    fn reshape(&mut self, body: u32, parts: &[u32]) {
        let is_dynamic = self.bodies.kind(body) == BodyType::Dynamic;
        if self.bodies.kind(body) != BodyType::Static {
            self.wake(body);
            let old_radius = self.bodies.states[body as usize].radius;
            let mass = self.moving_mass(body);
            self.update_mass(body);
            self.follow_loss_of_mass(body, mass);
            self.caches.clearances[body as usize] = Clearance::NONE;
            // Measuring the other parts from a new centre rounds them anew, which moves those of a vast body.
            let radius = old_radius.at_least(self.bodies.states[body as usize].radius);
            if ROUNDING * radius > self.rules.tolerances().touch {
                self.register_parts(body);
            }
        }
        if is_dynamic {
            // The islands that may need a boost are chosen by mass when they are built.
            self.caches.changed_bodies.push(body);
        }
        // The centre of mass may have moved, and manifolds and anchors are measured from it.
        for joint in self.joints.of_body.edges(body).take_while(|_| is_dynamic).collect::<Vec<_>>() {
            self.joints.refresh(joint, &self.bodies);
        }
        parts.iter().for_each(|&part| self.register_part(part));
        self.review_arbiters(body, |record| {
            is_dynamic || record.key.proxies().iter().any(|part| parts.binary_search(part).is_ok())
        });
        self.introduce(parts);
    }

    /// Before parts move, change or go: wakes their body and what rests on them.
    fn disturb(&mut self, body: u32, parts: &[u32]) {
        if self.bodies.status(body) != Status::Disabled {
            self.wake(body);
            self.wake_touching(parts);
            self.forget_seams(parts);
        }
    }

    /// After parts have come or changed.
    fn introduce(&mut self, parts: &[u32]) {
        self.forget_seams(parts);
        self.await_examination(parts);
    }

    fn await_examination(&mut self, parts: &[u32]) {
        let solids = Solids { bodies: &self.bodies, shapes: &self.shapes };
        self.unexamined.extend(parts.iter().filter(|&&part| solids.status_of(part).is_resting()));
        self.caches.broadphase.reindex_if_behind();
    }

    /// Ends those of a body's chosen arbiters that the rules no longer allow, and has the others made again.
    fn review_arbiters(&mut self, body: u32, chosen: impl Fn(&ArbiterRecord) -> bool) {
        let slots = self.pairs.of_body(body).filter(|&slot| chosen(self.pairs.record(slot)));
        for slot in self.pairs.sorted(slots) {
            self.wake_partner(slot, body);
            let ArbiterRecord { key, kind, .. } = *self.pairs.record(slot);
            if self.bodies.status(body) == Status::Disabled || self.filter().kind(key) != Some(kind) {
                self.end_interaction(slot);
            } else {
                self.pairs.set_needs_pre_solve(slot, self.shapes.needs_pre_solve(key, kind), self.now());
                self.pairs.outdate(slot);
            }
        }
    }

    /// The status that the body's options and velocity give it, if it does not sleep.
    fn natural_status(&self, body: u32) -> Status {
        let options = self.bodies.options(body);
        match options.kind {
            _ if !options.enabled => Status::Disabled,
            BodyType::Dynamic => Status::Awake,
            _ if self.bodies.states[body as usize].is_moving() => Status::Kinematic,
            _ => Status::Stationary,
        }
    }

    fn parts_of_body(&self, body: u32) -> Vec<u32> {
        self.shapes.of_body.iter(body).collect()
    }
}
