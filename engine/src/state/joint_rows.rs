//! How each kind of joint is put together from the solver's rows.
//!
//! A joint has up to three: a point row, which holds two anchors together; an angle row; and a line row, for a
//! translation or a length. The last two each have a drive: limits, a motor and a spring.

use super::bodies::Bodies;
use crate::builders::{Joint, JointKind};
use crate::geometry::unrotate;
use glam::{DVec2, Vec2};
use skerry2d_solver::{self as solver, AngleRow, Drive, LineKind, LineRow, PointRow};

/// A hinge whose limits span fewer radians than this stays within one turn.
const NEARLY_A_TURN: f32 = 6.0;

impl Joint {
    /// Fills in what depends on the poses in which the joint is added.
    pub(crate) fn resolved(mut self, bodies: &Bodies) -> Self {
        let [a, b] = self.bodies.map(|id| id.index);
        if let Some(point) = self.at.take() {
            let local =
                |body: u32| unrotate(bodies.states[body as usize].rotation, (point - bodies.origin(body)).as_vec2());
            self.anchors = Some([local(a), local(b)]);
        }
        self.anchors.get_or_insert_default();
        let [angle_a, angle_b] = [a, b].map(|body| bodies.states[body as usize].angle);
        self.reference_angle.get_or_insert(f64::from(self.gear_ratio()) * angle_b - angle_a);
        let is_length = matches!(self.kind, JointKind::Distance | JointKind::Pulley | JointKind::AxisLock);
        let start = if is_length { self.coordinate(bodies) } else { 0.0 };
        self.rest.get_or_insert(start);
        self
    }

    pub(crate) fn local_anchors(&self) -> [Vec2; 2] {
        self.anchors.unwrap_or_default()
    }

    /// The force, the torque and the error at which the joint breaks.
    pub(crate) fn breaking_limits(&self) -> [Option<f32>; 3] {
        [self.break_force, self.break_torque, self.break_error]
    }

    pub(crate) fn world_anchors(&self, bodies: &Bodies) -> [DVec2; 2] {
        if self.kind == JointKind::AxisLock {
            return [bodies.states[self.bodies[1].index()].center; 2];
        }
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
            JointKind::AxisLock => self.vector.normalize().as_dvec2().dot(b) as f32,
            JointKind::Pulley => {
                (a.distance(self.points[0]) + f64::from(self.ratio) * b.distance(self.points[1])) as f32
            }
            // A hinge that turns freely has no row for its angle.
            _ => self.rows(bodies).angle.unwrap_or_else(|| self.angle_row(Drive::FREE, false)).value(states),
        }
    }

    /// The rate of the coordinate.
    pub(crate) fn speed(&self, bodies: &Bodies) -> f32 {
        let [a, b] = self.world_anchors(bodies);
        let [first, second] = self.bodies.map(|id| &bodies.states[id.index()]);
        let velocity_at = |body: &solver::BodyState, point: DVec2| {
            body.velocity + (point - body.center).as_vec2().perp() * body.angular_velocity
        };
        let along = |from: DVec2, to: DVec2, velocity: Vec2| (to - from).normalize_or_zero().as_vec2().dot(velocity);
        match self.kind {
            // The rail turns with the first body, so that one's velocity counts where the second anchor is.
            JointKind::Prismatic | JointKind::Wheel => {
                first.rotation.rotate(self.vector.normalize()).dot(velocity_at(second, b) - velocity_at(first, b))
            }
            JointKind::Distance => along(a, b, velocity_at(second, b) - velocity_at(first, a)),
            JointKind::Target => along(a, b, velocity_at(second, b)),
            JointKind::AxisLock => self.vector.normalize().dot(second.velocity),
            JointKind::Pulley => {
                along(self.points[0], a, velocity_at(first, a))
                    + self.ratio * along(self.points[1], b, velocity_at(second, b))
            }
            _ => self.gear_ratio() * second.angular_velocity - first.angular_velocity,
        }
    }

    fn angle_row(&self, drive: Drive, wraps: bool) -> AngleRow {
        AngleRow { drive, ratio: self.gear_ratio(), wraps, reference: self.reference_angle.unwrap_or_default() }
    }

    fn gear_ratio(&self) -> f32 {
        if self.kind == JointKind::Gear { self.ratio } else { 1.0 }
    }

    /// The drive that the user set, with `idle_limits` if nothing at all acts on the coordinate.
    fn drive(&self, idle_limits: [f32; 2]) -> Drive {
        let is_idle = self.motor.is_none() && self.spring.is_none();
        let [motor_speed, max_motor_force] = self.motor.unwrap_or_default();
        let [hertz, damping_ratio] = self.spring.unwrap_or_default();
        let mut limits = self.limits.unwrap_or(if is_idle { idle_limits } else { Drive::FREE.limits });
        // A length cannot fall below zero, and a limit there would stop a body that only passes its anchor. A motor that reels
        // in does need the stop.
        let is_length = matches!(self.kind, JointKind::Distance | JointKind::Pulley);
        if is_length && limits[0] <= 0.0 && limits[1] > 0.0 && self.motor.is_none() {
            limits[0] = -Drive::UNLIMITED;
        }
        Drive { limits, motor_speed, max_motor_force, hertz, damping_ratio, rest: self.rest.unwrap_or_default() }
    }

    pub(super) fn rows(&self, bodies: &Bodies) -> solver::Joint {
        let mut anchors =
            [0, 1].map(|side| self.local_anchors()[side] - bodies.details[self.bodies[side].index()].mass.center);
        let free = self.drive(Drive::FREE.limits);
        let rest = self.rest.unwrap_or_default();
        let angle = |drive: Drive, wraps: bool| Some(self.angle_row(drive, wraps));
        let line = |drive: Drive, kind: LineKind| Some(LineRow { drive, kind });
        let slide = || LineKind::Slide { axis: self.vector.normalize() };
        let sprung =
            PointRow { spring: self.spring, max_force: self.max_force.unwrap_or(Drive::UNLIMITED), ..PointRow::RIGID };
        let (point, angle, line) = match self.kind {
            JointKind::Revolute => {
                // Within one turn, a limit holds even if a body's angle is set a whole turn away.
                let wraps = self.limits.is_some_and(|[low, high]| high - low < NEARLY_A_TURN);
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
            JointKind::AxisLock => {
                // A rail that is fixed in the world runs across the axis, and carries the centre of mass.
                let axis = self.vector.normalize();
                anchors = [axis * rest, Vec2::ZERO];
                (None, None, line(Drive::FREE, LineKind::Slide { axis: axis.perp() }))
            }
            JointKind::Target => {
                anchors[0] = Vec2::ZERO;
                (Some(PointRow { target: self.points[0], ..sprung }), None, None)
            }
        };
        solver::Joint { anchors, point, angle, line }
    }
}
