//! The joints' arrays.

use super::bodies::{Bodies, Status};
use super::storage::{BitSet, ChangeLog, Lists, Optional, Slots, put};
use crate::builders::Joint;
use crate::error::{Error, Result};
use crate::ids::JointId;
use glam::Vec2;
use skerry2d_broadphase::{Paged, clone_reusing_buffers};
use skerry2d_solver::{self as solver, Edge, JointOutline, NONE, RowImpulses};

/// What the pair filter asks of a joint, kept small.
#[derive(Clone, Copy, Debug)]
struct Link {
    bodies: [u32; 2],
    forbids_interaction: bool,
}

/// What a joint did in the last step.
pub(crate) struct JointReport {
    /// The mean force on the second body.
    pub force: Vec2,
    /// The mean torque on the second body.
    pub torque: f32,
    /// The largest error of any row.
    pub error: f32,
}

/// The arrays are by joint.
#[derive(Debug, Default)]
pub(crate) struct Joints {
    pub slots: Slots,
    /// As the user described them, with the defaults filled in.
    pub specs: Paged<Joint>,
    pub rows: Paged<solver::Joint>,
    /// By row, then by joint.
    pub impulses: [Vec<RowImpulses>; 3],
    /// The steps for which each joint's machine is still solved directly.
    pub direct_steps: Optional<u8>,
    links: Vec<Link>,
    pub of_body: Lists,
    pub of_compound: Lists,
    /// The joints that are solved.
    pub awake: BitSet,
    /// Those of them that can break.
    pub breakable: BitSet,
    /// The joints whose rows were built again, or that woke or slept, since the islands were built.
    pub changed: ChangeLog,
}

clone_reusing_buffers!(Joints {
    slots,
    specs,
    rows,
    impulses,
    direct_steps,
    links,
    of_body,
    of_compound,
    awake,
    breakable,
    changed
});

impl Joints {
    pub fn id(&self, index: u32) -> JointId {
        JointId { index, generation: self.slots.generation(index) }
    }

    pub fn index_of(&self, id: JointId) -> Result<u32> {
        if self.slots.holds(id.index, id.generation) { Ok(id.index) } else { Err(Error::StaleJoint(id)) }
    }

    pub fn bodies(&self, index: u32) -> [u32; 2] {
        self.links[index as usize].bodies
    }

    /// Writes a joint whose defaults are filled in into a free slot.
    pub fn write(&mut self, index: u32, spec: Joint, bodies: &Bodies) {
        self.specs.put(index, spec);
        self.of_compound.transfer(index, [None, spec.compound.map(|id| id.index)]);
        self.rows.put(index, solver::Joint::default());
        self.set_impulses(index, Default::default());
        // A direct solve finds its true load, which tells whether the lanes can carry it.
        self.direct_steps.set(index, 1);
        put(&mut self.links, index, Link { bodies: spec.bodies.map(|id| id.index), forbids_interaction: false });
        self.of_body.link_edge(self.bodies(index), index);
        self.refresh(index, bodies);
    }

    /// Gives a joint a new description of the same bodies, and returns the old one. It has yet to be refreshed.
    pub fn replace(&mut self, index: u32, spec: Joint) -> Joint {
        let old = std::mem::replace(&mut self.specs[index as usize], spec);
        self.of_compound.transfer(index, [old, spec].map(|joint| joint.compound.map(|id| id.index)));
        old
    }

    pub fn impulses_of(&self, index: u32) -> [RowImpulses; 3] {
        self.impulses.each_ref().map(|row| row[index as usize])
    }

    pub fn set_impulses(&mut self, index: u32, impulses: [RowImpulses; 3]) {
        self.impulses.iter_mut().zip(impulses).for_each(|(row, impulses)| put(row, index, impulses));
    }

    pub fn remove(&mut self, index: u32) {
        self.of_body.unlink_edge(self.bodies(index), index);
        self.of_compound.transfer(index, [self.specs[index as usize].compound.map(|id| id.index), None]);
        self.set_awake(index, false);
        self.slots.release(index);
    }

    /// Builds the joint's rows again, after a change to it or to its bodies.
    pub fn refresh(&mut self, index: u32, bodies: &Bodies) {
        let spec = &self.specs[index as usize];
        let forbids_interaction = !spec.interact;
        let acts = spec.enabled && spec.bodies.iter().all(|id| bodies.status(id.index) != Status::Disabled);
        self.rows[index as usize] = spec.rows(bodies);
        // A row that has gone must not go on reporting its last force.
        if !acts {
            self.set_impulses(index, Default::default());
        } else if self.rows[index as usize].angle.is_none() {
            self.impulses[1][index as usize] = RowImpulses::default();
        }
        self.links[index as usize].forbids_interaction = forbids_interaction;
        self.changed.push(index);
        self.update_awake(index, bodies);
    }

    /// Gives a joint that has a motor another.
    pub fn change_motor(&mut self, index: u32, motor: [f32; 2], bodies: &Bodies) {
        let old = self.specs[index as usize].motor.replace(motor);
        let is_running = |[speed, max_force]: [f32; 2]| speed != 0.0 && max_force > 0.0;
        if !(old.is_some_and(is_running) && is_running(motor)) {
            return self.refresh(index, bodies);
        }
        // The joint keeps its rows and its outline. A drive's numbers are those of the motor, or else zero.
        let solver::Joint { angle, line, .. } = &mut self.rows[index as usize];
        let follow = |drive: &mut solver::Drive| {
            drive.motor_speed = if drive.motor_speed == 0.0 { 0.0 } else { motor[0] };
            drive.max_motor_force = if drive.max_motor_force == 0.0 { 0.0 } else { motor[1] };
        };
        angle.iter_mut().for_each(|row| follow(&mut row.drive));
        line.iter_mut().for_each(|row| follow(&mut row.drive));
    }

    pub fn update_awake(&mut self, index: u32, bodies: &Bodies) {
        let statuses = self.bodies(index).map(|body| bodies.status(body));
        self.set_awake(
            index,
            self.specs[index as usize].enabled
                && statuses.contains(&Status::Awake)
                && !statuses.contains(&Status::Disabled),
        );
    }

    fn set_awake(&mut self, index: u32, awake: bool) {
        if self.awake.set(index, awake) {
            self.changed.push(index);
        }
        self.breakable.set(index, awake && self.specs[index as usize].breaking_limits() != [None; 3]);
    }

    /// Whether a joint between two bodies forbids them to interact.
    #[inline]
    pub fn forbid(&self, [a, b]: [u32; 2]) -> bool {
        let forbids = |joint: u32| {
            let link = &self.links[joint as usize];
            link.forbids_interaction && [[a, b], [b, a]].contains(&link.bodies)
        };
        !self.links.is_empty() && self.of_body.edges_of_either([a, b]).any(forbids)
    }

    /// The joint as the islands and the solver see it. A body that is jointed to itself is pinned to the world.
    pub fn edge(&self, index: u32) -> (Edge, JointOutline) {
        let [a, b] = self.bodies(index);
        (Edge { bodies: [if a == b { NONE } else { a }, b], item: index }, self.rows[index as usize].outline())
    }

    pub fn report(&self, index: u32) -> JointReport {
        let reports = self.impulses_of(index).map(|row| glam::Vec4::from(row.report));
        let sum = reports[0] + reports[1] + reports[2];
        let most = reports[0].max(reports[1]).max(reports[2]);
        JointReport { force: Vec2::new(sum.x, sum.y), torque: sum.z, error: most.w }
    }
}
