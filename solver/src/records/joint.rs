//! Joints, as combinations of a few kinds of row.
//!
//! A joint is a point row, an angle row and a line row, each optional. The angle and the line are both single
//! coordinates with limits, a spring and a motor, and share one kernel.

use crate::lanes::{Float, Record};
use crate::records::body::{BodyState, wrapped};
use glam::{DVec2, Vec2};

/// Which of a joint's three [`RowImpulses`] a row keeps. A slide's rail uses the point's, since no joint has both.
pub(crate) const POINT_RECORD: usize = 0;
pub(crate) const ANGLE_RECORD: usize = 1;
pub(crate) const LINE_RECORD: usize = 2;

/// The kinds of joint row, in the order in which they are solved: what must hold most firmly goes last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RowKind {
    Angle,
    Slide,
    Distance,
    Pulley,
    Rail,
    Point,
}

impl RowKind {
    pub const ALL: [Self; ROW_KINDS] =
        [Self::Angle, Self::Slide, Self::Distance, Self::Pulley, Self::Rail, Self::Point];
}

pub(crate) const ROW_KINDS: usize = 6;
/// For each kind of row, which of a joint's three records it keeps.
pub(crate) const RECORD_OF: [usize; ROW_KINDS] =
    [ANGLE_RECORD, LINE_RECORD, LINE_RECORD, LINE_RECORD, POINT_RECORD, POINT_RECORD];

/// A joint as the solver sees it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C, align(64))]
pub struct Joint {
    /// Each body's anchor, from its centre of mass and in its frame.
    pub anchors: [Vec2; 2],
    /// Holds the anchors together.
    pub point: Option<PointRow>,
    /// Acts on the angle between the bodies.
    pub angle: Option<AngleRow>,
    /// Acts on a length.
    pub line: Option<LineRow>,
}

/// Two rows that hold the anchors together, or drive their relative velocity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PointRow {
    /// The spring's frequency and damping ratio. Without a spring, the rows are rigid. At zero hertz they
    /// ignore position, and drive only the velocity.
    pub spring: Option<[f32; 2]>,
    /// The highest force.
    pub max_force: f32,
    /// The velocity of the second anchor relative to the first, in the first body's frame.
    pub velocity: Vec2,
    /// Added to the first anchor, in the world's frame: the target, where the first body is the world.
    pub target: DVec2,
}

impl PointRow {
    /// Pins the anchors together.
    pub const RIGID: Self =
        Self { spring: None, max_force: Drive::UNLIMITED, velocity: Vec2::ZERO, target: DVec2::ZERO };
}

/// The coordinate `ratio * second angle - first angle - reference`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AngleRow {
    /// The limits, spring and motor.
    pub drive: Drive,
    /// The gear ratio.
    pub ratio: f32,
    /// Whether whole turns are ignored, which puts the coordinate within half a turn of the limits' middle.
    pub wraps: bool,
    /// The angle that counts as zero.
    pub reference: f64,
}

impl AngleRow {
    /// The coordinate's value.
    #[inline]
    pub fn value(&self, [first, second]: [&BodyState; 2]) -> f32 {
        let angle = f64::from(self.ratio) * second.angle - first.angle - self.reference;
        let middle = f64::from(0.5 * (self.drive.limits[0] + self.drive.limits[1]));
        (if self.wraps { middle + wrapped(angle - middle) } else { angle }) as f32
    }
}

/// A coordinate that is a length.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LineRow {
    /// The limits, spring and motor.
    pub drive: Drive,
    /// Which length.
    pub kind: LineKind,
}

/// The lengths that a joint can act on.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum LineKind {
    /// The second anchor's place on a rail through the first. A rigid row keeps it on the rail.
    Slide {
        /// The rail's unit direction, in the first body's frame.
        axis: Vec2,
    },
    /// The distance between the anchors.
    Distance,
    /// The first anchor's distance from its wheel, plus `ratio` times the second's from its own.
    Pulley {
        /// The wheels, in the world.
        wheels: [DVec2; 2],
        /// The weight of the second length.
        ratio: f32,
    },
}

/// The limits, spring and motor of one coordinate.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Drive {
    /// The lowest and highest value. Equal limits lock the coordinate.
    pub limits: [f32; 2],
    /// The rate that the motor aims at.
    pub motor_speed: f32,
    /// The motor's highest force. Zero turns it off.
    pub max_motor_force: f32,
    /// The spring's frequency. Zero turns it off.
    pub hertz: f32,
    /// The spring's damping ratio.
    pub damping_ratio: f32,
    /// The value at which the spring rests.
    pub rest: f32,
}

impl Drive {
    /// Stands for no limit, and stays finite in the kernels.
    pub const UNLIMITED: f32 = 1e18;
    /// Leaves the coordinate alone.
    pub const FREE: Self = Self {
        limits: [-Self::UNLIMITED, Self::UNLIMITED],
        motor_speed: 0.0,
        max_motor_force: 0.0,
        hertz: 0.0,
        damping_ratio: 0.0,
        rest: 0.0,
    };
    /// Holds the coordinate at zero.
    pub const LOCKED: Self = Self { limits: [0.0; 2], ..Self::FREE };

    /// How far a value is beyond the limits.
    #[inline]
    pub(crate) fn overrun(&self, value: f32) -> f32 {
        (self.limits[0] - value).at_least(value - self.limits[1]).at_least(0.0)
    }

    fn is_running(&self) -> bool {
        self.motor_speed != 0.0 && self.max_motor_force > 0.0
    }
}

impl Joint {
    /// What a pack needs to know of the joint to plan for it.
    pub fn outline(&self) -> JointOutline {
        let line: &[RowKind] = match self.line.map(|row| row.kind) {
            Some(LineKind::Slide { .. }) => &[RowKind::Slide, RowKind::Rail],
            Some(LineKind::Distance) => &[RowKind::Distance],
            Some(LineKind::Pulley { .. }) => &[RowKind::Pulley],
            None => &[],
        };
        let kinds =
            line.iter().copied().chain(self.point.map(|_| RowKind::Point)).chain(self.angle.map(|_| RowKind::Angle));
        let bits = |kinds: &mut dyn Iterator<Item = RowKind>| kinds.map(|kind| 1 << kind as u8).sum();
        JointOutline { rows: bits(&mut kinds.clone()), running: bits(&mut kinds.filter(|&kind| self.is_running(kind))) }
    }

    /// The limits, spring and motor of one of its rows. A pin and a rail are locked at zero.
    #[inline]
    pub(crate) fn drive(&self, kind: RowKind) -> &Drive {
        match kind {
            RowKind::Point | RowKind::Rail => &Drive::LOCKED,
            RowKind::Angle => self.angle.as_ref().map_or(&Drive::FREE, |row| &row.drive),
            _ => self.line.as_ref().map_or(&Drive::FREE, |row| &row.drive),
        }
    }

    /// Whether a motor is trying to move one of its rows.
    fn is_running(&self, kind: RowKind) -> bool {
        match self.point {
            Some(row) if kind == RowKind::Point => row.velocity != Vec2::ZERO && row.max_force > 0.0,
            _ => self.drive(kind).is_running(),
        }
    }
}

/// Which rows a joint has, and which of them a motor drives. Each has a bit for each kind of row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct JointOutline {
    pub(crate) rows: u8,
    pub(crate) running: u8,
}

/// What a step leaves in a row. A joint has three: for its point or its slide's rail, its angle, and its line.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct RowImpulses {
    /// The forces of the last substep, from which the next step starts.
    pub forces: Record,
    /// The mean force and torque on the second body, then how far the row is from being satisfied.
    pub report: Record,
}

impl RowImpulses {
    /// How far the row is from being satisfied.
    pub(crate) fn error(&self) -> f32 {
        self.report[3]
    }
}
