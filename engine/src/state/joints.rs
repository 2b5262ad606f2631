//! The joints' arrays, and how each kind of joint is put together from the solver's rows.

use super::storage::{BitSet, Cold, Lists, Slots, put};
use super::{Bodies, Status};
use crate::builders::Anchoring;
use crate::error::{Error, Result};
use crate::geometry::unrotate;
use crate::{Joint, JointId, JointKind};
use glam::{DVec2, Vec2};
use skerry2d_broadphase::clone_reusing_buffers;
use skerry2d_solver::{
    self as solver, AngleRow, Drive, Edge, JointOutline, LineKind, LineRow, NONE, PointRow, RowImpulses,
};

#[derive(Debug, Default)]
pub(crate) struct Joints {
    pub slots: Slots,
    /// As the user described them, with the defaults filled in.
    pub specs: Cold<Joint>,
    pub rows: Cold<solver::Joint>,
    /// By row, then by joint.
    pub impulses: [Vec<RowImpulses>; 3],
    /// Each joint's bodies, and whether it forbids them to interact.
    links: Vec<([u32; 2], bool)>,
    pub of_body: Lists,
    /// The joints that are solved.
    pub awake: BitSet,
    /// Those of them that can break.
    pub breakable: BitSet,
    /// Whether either set or any row changed since the edges were listed.
    pub changed: bool,
}

clone_reusing_buffers!(Joints { slots, specs, rows, impulses, links, of_body, awake, breakable, changed });

impl Joints {
    pub fn id(&self, index: u32) -> JointId {
        JointId { index, generation: self.slots.generation(index) }
    }

    pub fn index_of(&self, id: JointId) -> Result<u32> {
        if self.slots.holds(id.index, id.generation) { Ok(id.index) } else { Err(Error::StaleJoint(id)) }
    }

    pub fn bodies(&self, index: u32) -> [u32; 2] {
        self.links[index as usize].0
    }

    /// Writes a joint whose defaults are filled in into a free slot.
    pub fn write(&mut self, index: u32, spec: Joint, bodies: &Bodies) {
        put(&mut self.specs, index, spec);
        put(&mut self.rows, index, solver::Joint::default());
        self.set_impulses(index, Default::default());
        put(&mut self.links, index, (spec.bodies.map(|id| id.index), false));
        self.of_body.link_edge(self.bodies(index), index);
        self.refresh(index, bodies);
    }

    pub fn impulses_of(&self, index: u32) -> [RowImpulses; 3] {
        self.impulses.each_ref().map(|row| row[index as usize])
    }

    pub fn set_impulses(&mut self, index: u32, impulses: [RowImpulses; 3]) {
        self.impulses.iter_mut().zip(impulses).for_each(|(row, impulses)| put(row, index, impulses));
    }

    pub fn remove(&mut self, index: u32) {
        self.of_body.unlink_edge(self.bodies(index), index);
        self.set_awake(index, false);
        self.slots.release(index);
    }

    /// Builds the joint's rows again, after a change to it or to its bodies.
    pub fn refresh(&mut self, index: u32, bodies: &Bodies) {
        let spec = self.specs[index as usize];
        let acts = spec.enabled && spec.bodies.iter().all(|id| bodies.status(id.index) != Status::Disabled);
        self.rows[index as usize] = spec.rows(bodies);
        // A row that has gone must not go on reporting its last force.
        if !acts {
            self.set_impulses(index, Default::default());
        } else if self.rows[index as usize].angle.is_none() {
            self.impulses[1][index as usize] = RowImpulses::default();
        }
        self.links[index as usize].1 = !spec.interact;
        self.changed = true;
        self.update_awake(index, bodies);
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
        self.changed |= self.awake.set(index, awake);
        self.breakable.set(index, awake && self.specs[index as usize].breaks != [None; 3]);
    }

    /// Whether a joint between two bodies forbids them to interact.
    #[inline]
    pub fn forbid(&self, [a, b]: [u32; 2]) -> bool {
        let forbids = |joint: u32| [([a, b], true), ([b, a], true)].contains(&self.links[joint as usize]);
        !self.links.is_empty() && self.of_body.edges_of_either([a, b]).any(forbids)
    }

    pub fn edge(&self, index: u32) -> (Edge, JointOutline) {
        let [a, b] = self.bodies(index);
        (Edge { bodies: [if a == b { NONE } else { a }, b], item: index }, self.rows[index as usize].outline())
    }

    /// The mean force and torque on the second body in the last step, and the largest error of any row.
    pub fn report(&self, index: u32) -> (Vec2, f32, f32) {
        let reports = self.impulses_of(index).map(|row| glam::Vec4::from(row.report));
        let sum = reports[0] + reports[1] + reports[2];
        let most = reports[0].max(reports[1]).max(reports[2]);
        (Vec2::new(sum.x, sum.y), sum.z, most.w)
    }
}

impl Joint {
    /// Fills in what depends on the poses in which the joint is added.
    pub(crate) fn resolved(mut self, bodies: &Bodies) -> Self {
        let [a, b] = self.bodies.map(|id| id.index);
        if let Anchoring::World(point) = self.anchors {
            let local =
                |body: u32| unrotate(bodies.states[body as usize].rotation, (point - bodies.origin(body)).as_vec2());
            self.anchors = Anchoring::Local([local(a), local(b)]);
        }
        let [angle_a, angle_b] = [a, b].map(|body| bodies.states[body as usize].angle);
        self.reference_angle.get_or_insert(f64::from(self.gear_ratio()) * angle_b - angle_a);
        let is_length = matches!(self.kind, JointKind::Distance | JointKind::Pulley);
        let start = if is_length { self.coordinate(bodies) } else { 0.0 };
        self.rest.get_or_insert(start);
        self
    }

    pub(crate) fn local_anchors(&self) -> [Vec2; 2] {
        match self.anchors {
            Anchoring::Local(anchors) => anchors,
            Anchoring::World(_) => [Vec2::ZERO; 2],
        }
    }

    pub(crate) fn world_anchors(&self, bodies: &Bodies) -> [DVec2; 2] {
        let [a, b] = [0, 1].map(|side| {
            let body = self.bodies[side].index;
            bodies.origin(body) + bodies.states[body as usize].rotation.rotate(self.local_anchors()[side]).as_dvec2()
        });
        [if self.kind == JointKind::Target { self.points[0] } else { a }, b]
    }

    /// The present value of what the limits and the spring act on.
    pub(crate) fn coordinate(&self, bodies: &Bodies) -> f32 {
        let [a, b] = self.world_anchors(bodies);
        let states = self.bodies.map(|id| &bodies.states[id.index()]);
        match self.kind {
            JointKind::Prismatic | JointKind::Wheel => {
                states[0].rotation.rotate(self.vector.normalize()).dot((b - a).as_vec2())
            }
            JointKind::Distance | JointKind::Target => a.distance(b) as f32,
            JointKind::Pulley => {
                (a.distance(self.points[0]) + f64::from(self.ratio) * b.distance(self.points[1])) as f32
            }
            _ => self.rows(bodies).angle.map_or(0.0, |row| row.value(states)),
        }
    }

    fn gear_ratio(&self) -> f32 {
        if self.kind == JointKind::Gear { self.ratio } else { 1.0 }
    }

    /// The drive that the user set, with `idle_limits` if nothing at all acts on the coordinate.
    fn drive(&self, idle_limits: [f32; 2]) -> Drive {
        let is_idle = self.motor.is_none() && self.spring.is_none();
        let [motor_speed, max_motor_force] = self.motor.unwrap_or_default();
        let [hertz, damping_ratio] = self.spring.unwrap_or_default();
        let limits = self.limits.unwrap_or(if is_idle { idle_limits } else { Drive::FREE.limits });
        Drive { limits, motor_speed, max_motor_force, hertz, damping_ratio, rest: self.rest.unwrap_or_default() }
    }

    fn rows(&self, bodies: &Bodies) -> solver::Joint {
        let mut anchors =
            [0, 1].map(|side| self.local_anchors()[side] - bodies.details[self.bodies[side].index()].mass.center);
        let free = self.drive(Drive::FREE.limits);
        let rest = self.rest.unwrap_or_default();
        let angle = |drive: Drive, wraps: bool| {
            Some(AngleRow {
                drive,
                ratio: self.gear_ratio(),
                wraps,
                reference: self.reference_angle.unwrap_or_default(),
            })
        };
        let line = |drive: Drive, kind: LineKind| Some(LineRow { drive, kind });
        let slide = || LineKind::Slide { axis: self.vector.normalize() };
        let sprung =
            PointRow { spring: self.spring, max_force: self.max_force.unwrap_or(Drive::UNLIMITED), ..PointRow::RIGID };
        let (point, angle, line) = match self.kind {
            JointKind::Revolute => {
                // Within one turn, a limit holds even if a body's angle is set a whole turn away.
                let wraps = self.limits.is_some_and(|[low, high]| high - low < 6.0);
                (Some(PointRow::RIGID), angle(free, wraps).filter(|_| free != Drive { rest, ..Drive::FREE }), None)
            }
            JointKind::Prismatic => (None, angle(Drive::LOCKED, true), line(free, slide())),
            JointKind::Distance => (None, None, line(self.drive([rest; 2]), LineKind::Distance)),
            JointKind::Weld => (Some(sprung), angle(self.drive([0.0; 2]), true), None),
            JointKind::Wheel => {
                let spin =
                    Drive { motor_speed: free.motor_speed, max_motor_force: free.max_motor_force, ..Drive::FREE };
                (None, self.motor.and(angle(spin, true)), line(Drive { max_motor_force: 0.0, ..free }, slide()))
            }
            JointKind::Gear => (None, angle(self.drive([0.0; 2]), false), None),
            JointKind::Pulley => (
                None,
                None,
                line(
                    self.drive([-Drive::UNLIMITED, rest]),
                    LineKind::Pulley { wheels: self.points, ratio: self.ratio },
                ),
            ),
            JointKind::LinearMotor => (
                Some(PointRow { spring: self.spring.or(Some([0.0; 2])), velocity: self.vector, ..sprung }),
                angle(free, true),
                None,
            ),
            JointKind::Target => {
                anchors[0] = Vec2::ZERO;
                (Some(PointRow { target: self.points[0], ..sprung }), None, None)
            }
        };
        solver::Joint { anchors, point, angle, line }
    }
}
