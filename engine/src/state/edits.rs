//! Edits between steps. Each wakes whom it concerns, and ends the interactions that it rules out.

use super::{ArbiterRecord, Clearance, Solids, State, Status};
use crate::geometry::Piece;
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
        // Unloading the body goes through all its joints, so it is done once, for the greatest of their forces.
        let force =
            joints.iter().fold(0.0, |most: f32, &joint| self.joints.report(joint).force.length().at_least(most));
        self.unload(body, force, false);
        joints.into_iter().for_each(|joint| self.remove_joint_unloading(joint, |end| end != body));
        self.edit_body(body, |state| state.bodies.edit_options(body, |options| options.enabled = false));
        self.parts_of_body(body).into_iter().for_each(|part| self.remove_part(part));
        self.caches.tallies.remove(&body);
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
        self.review_arbiters(body, self.arbiters_of_parts(&parts));
        self.introduce(&parts);
    }

    pub fn add_shape(&mut self, body: u32, shape: &Shape, pieces: &[Piece]) -> u32 {
        let leader = self.shapes.add(body, shape, pieces);
        let parts = self.shapes.parts_of(leader).collect::<Vec<_>>();
        self.tally_parts(&parts, 1.0);
        self.reshape(body, &parts);
        leader
    }

    pub fn remove_shape(&mut self, leader: u32) {
        let body = self.shapes.body(leader);
        let parts = self.shapes.parts_of(leader).collect::<Vec<_>>();
        self.disturb(body, &parts);
        for slot in self.arbiters_of_parts(&parts) {
            self.wake_partner(slot, body);
            self.end_interaction(slot);
        }
        self.tally_parts(&parts, -1.0);
        parts.into_iter().for_each(|part| self.remove_part(part));
        self.reshape(body, &[]);
    }

    /// Makes any change to a shape's properties.
    pub fn edit_shape(&mut self, leader: u32, props: &crate::builders::ShapeProps) {
        let body = self.shapes.body(leader);
        let parts = self.shapes.parts_of(leader).collect::<Vec<_>>();
        self.disturb(body, &parts);
        let was_sensor = self.shapes.props(leader).sensor;
        self.tally_parts(&parts, -1.0);
        parts.iter().for_each(|&part| self.shapes.set_props(part, props));
        self.tally_parts(&parts, 1.0);
        self.reshape(body, &parts);
        if props.sensor != was_sensor {
            self.pairs.relist_visitors(leader, &self.shapes);
        }
    }

    /// Gives a shape of one part another outline. It keeps its id, and the interactions that it still has.
    pub fn change_piece(&mut self, part: u32, piece: &Piece) {
        let body = self.shapes.body(part);
        self.disturb(body, &[part]);
        self.tally_parts(&[part], -1.0);
        self.shapes.set_piece(part, piece);
        self.tally_parts(&[part], 1.0);
        self.reshape(body, &[part]);
    }

    /// Adds a checked joint.
    pub fn add_joint(&mut self, joint: Joint) -> u32 {
        let index = self.joints.slots.take();
        self.joints.write(index, joint.resolved(&self.bodies), &self.bodies);
        self.rejoin(self.joints.bodies(index), !joint.interact);
        index
    }

    pub fn edit_joint(&mut self, index: u32, joint: Joint) {
        let old = self.joints.replace(index, joint);
        if old.enabled && !joint.enabled {
            let force = self.joints.report(index).force;
            self.joints.bodies(index).into_iter().for_each(|body| self.unload(body, force.length(), false));
        }
        self.joints.refresh(index, &self.bodies);
        self.rejoin(self.joints.bodies(index), old.interact != joint.interact);
    }

    /// What [`edit_joint`](Self::edit_joint) comes to if only the numbers of a motor change.
    pub fn change_motor(&mut self, index: u32, motor: [f32; 2]) {
        self.joints.change_motor(index, motor, &self.bodies);
        self.joints.bodies(index).into_iter().for_each(|body| self.wake(body));
    }

    pub fn remove_joint(&mut self, index: u32) {
        self.remove_joint_unloading(index, |_| true);
    }

    fn remove_joint_unloading(&mut self, index: u32, unloads: impl Fn(u32) -> bool) {
        let force = self.joints.report(index).force;
        self.joints.remove(index);
        self.joints
            .bodies(index)
            .into_iter()
            .filter(|&body| unloads(body))
            .for_each(|body| self.unload(body, force.length(), false));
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

    pub(super) fn remove_part(&mut self, part: u32) {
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
            self.review_arbiters(body, self.pairs.sorted(self.pairs.between([body, other], &self.shapes)));
            self.await_examination(&self.parts_of_body(body));
        }
    }

    /// Follows a change to a body's shapes, of which `parts` are new or edited.
    pub(super) fn reshape(&mut self, body: u32, parts: &[u32]) {
        let is_dynamic = self.bodies.kind(body) == BodyType::Dynamic;
        // If so, an earlier edit has had all the body's manifolds made again, and no step has done that yet.
        let are_outdated = self.shapes.unmeasured.contains_key(&body);
        if self.bodies.kind(body) != BodyType::Static {
            self.wake(body);
            let mass = self.moving_mass(body);
            self.follow_edited_shapes(body);
            self.follow_loss_of_mass(body, mass);
            self.caches.clearances[body as usize] = Clearance::NONE;
        }
        if is_dynamic {
            // The islands in which a body asks for a boost are found when they are built.
            self.caches.changed_bodies.push(body);
        }
        // The centre of mass may have moved, and manifolds and anchors are measured from it.
        for joint in self.joints.of_body.edges(body).take_while(|_| is_dynamic).collect::<Vec<_>>() {
            self.joints.refresh(joint, &self.bodies);
        }
        parts.iter().for_each(|&part| self.register_part(part));
        let reviews_all = is_dynamic && !are_outdated;
        let slots = if reviews_all { self.pairs.sorted(self.arbiters_of(body)) } else { self.arbiters_of_parts(parts) };
        self.review_arbiters(body, slots);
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

    /// Ends those of these arbiters of a body that the rules no longer allow, and has the others made again.
    fn review_arbiters(&mut self, body: u32, slots: Vec<u32>) {
        for slot in slots {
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

    /// The arbiters of some parts of one body, in key order.
    pub(super) fn arbiters_of_parts(&self, parts: &[u32]) -> Vec<u32> {
        self.pairs.sorted(parts.iter().flat_map(|&part| self.pairs.of_part(part)))
    }

    fn parts_of_body(&self, body: u32) -> Vec<u32> {
        self.shapes.of_body.iter(body).collect()
    }
}
