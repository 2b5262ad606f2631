//! Joints, as combinations of a few kinds of row.
//!
//! A joint is a point row, an angle row and a line row, each optional. The angle and the line are both single
//! coordinates with limits, a spring and a motor, and share one kernel.

mod axis;
mod coordinate;
mod point;

pub(crate) use axis::AxisBlock;
pub(crate) use coordinate::{Angle, Length, Pulley, Slide};
pub(crate) use point::PointBlock;

use crate::BodyState;
use crate::block::{Context, Lanes};
use crate::lanes::{Float, MOST_LANES, Record, Vec2Wide, rotation};
use crate::pack::RowKind;
use crate::pair::{BodyPair, Twist};
use crate::step::Softness;
use glam::{DVec2, Vec2};

/// The most other rows on a row's bodies at which it keeps its full frequency. In a linear model of random machines and
/// hubs, every mode of the substep decays with this number, and some grow with a third more.
const CALM_NEIGHBOURS: f32 = 2.6;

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
        (if self.wraps { middle + crate::body::wrapped(angle - middle) } else { angle }) as f32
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
        JointOutline { rows: kinds.map(|kind| 1 << kind as u8).sum(), is_running: self.is_running() }
    }

    /// Whether a motor is trying to move the joint, which keeps its island awake however slow it is.
    fn is_running(&self) -> bool {
        self.point.is_some_and(|row| row.velocity != Vec2::ZERO && row.max_force > 0.0)
            || self.angle.is_some_and(|row| row.drive.is_running())
            || self.line.is_some_and(|row| row.drive.is_running())
    }
}

/// Which rows a joint has, and whether a motor drives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct JointOutline {
    /// A bit for each kind of row.
    pub(crate) rows: u8,
    pub(crate) is_running: bool,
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

/// A block's joints and bodies, as `prepare` reads them.
pub(crate) struct Source<'a, F: Float> {
    token: F::Token,
    lanes: &'a Lanes<'a>,
    context: &'a Context<'a>,
    joints: [&'a Joint; MOST_LANES],
    bodies: [[&'a BodyState; MOST_LANES]; 2],
}

impl<'a, F: Float> Source<'a, F> {
    #[inline(always)]
    fn new(token: F::Token, lanes: &'a Lanes<'a>, context: &'a Context<'a>) -> Self {
        let inputs = context.inputs;
        let mut joints = [&inputs.joints[lanes.item(0)]; MOST_LANES];
        let mut bodies = [[&BodyState::WORLD; MOST_LANES]; 2];
        for lane in 0..F::LANES {
            joints[lane] = &inputs.joints[lanes.item(lane)];
            for side in 0..2 {
                bodies[side][lane] = context.start.at(lanes.body(side, lane));
            }
        }
        Self { token, lanes, context, joints, bodies }
    }

    #[inline(always)]
    fn joint(&self, lane: usize) -> &'a Joint {
        self.joints[lane]
    }

    #[inline(always)]
    fn body(&self, side: usize, lane: usize) -> &'a BodyState {
        self.bodies[side][lane]
    }

    /// The bodies, their anchors, and the first body's rotation.
    #[inline(always)]
    fn load(&self) -> (BodyPair<F>, Anchors<F>, Vec2Wide<F>) {
        let (pair, pose) = BodyPair::load(self.token, |side, lane| self.body(side, lane));
        let [a, b] = Vec2Wide::pair(F::gather(self.token, |lane| {
            let [a, b] = self.joint(lane).anchors;
            [a.x, a.y, b.x, b.y]
        }));
        (
            pair,
            Anchors { arms: [pose.rotation[0].rotate(a), pose.rotation[1].rotate(b)], offset: pose.offset },
            pose.rotation[0],
        )
    }

    /// The spring that stands in for a rigid row, given each body's part of the row's inverse mass in each direction.
    ///
    /// Gauss-Seidel passes a force from row to row with a lag, and a stiff spring that acts late feeds its own swing. The
    /// lag grows with the number of rows that share a body, so beyond [`CALM_NEIGHBOURS`] the period grows with it.
    #[inline(always)]
    fn softness<const N: usize>(&self, responses: [[F; 2]; N]) -> Softness<F> {
        let Context { joint_rows, substep, .. } = self.context;
        let a = F::from_fn(self.token, |lane| joint_rows[self.lanes.body(0, lane) as usize].into());
        let b = F::from_fn(self.token, |lane| joint_rows[self.lanes.body(1, lane) as usize].into());
        let calm = a.constant(CALM_NEIGHBOURS);
        let mut neighbours = calm;
        for [first, second] in responses {
            let rows = (first * a + second * b) * (first + second).reciprocal_or_zero();
            neighbours = neighbours.at_least(rows - a.constant(1.0));
        }
        Softness::new(calm / neighbours * substep.joint_hertz, a.constant(substep.joint_damping), substep.h)
    }

    /// The forces that a row was left with, as the impulses of one substep.
    #[inline(always)]
    fn warm_impulses(&self, row: usize) -> [F; 4] {
        let [a, b, c, d] =
            F::gather(self.token, |lane| self.context.inputs.row_impulses[row][self.lanes.item(lane)].forces);
        let h = self.context.substep.h;
        [a * h, b * h, c * h, d * h]
    }
}

/// The anchors in the world's frame.
#[derive(Clone, Copy)]
pub(crate) struct Anchors<F> {
    /// From each centre of mass to its anchor.
    arms: [Vec2Wide<F>; 2],
    /// From the first centre to the second.
    offset: Vec2Wide<F>,
}

impl<F: Float> Anchors<F> {
    /// The anchors after the bodies have moved, and the first body's turn.
    #[inline(always)]
    fn moved(&self, [a, b]: &[Twist<F>; 2]) -> (Self, Vec2Wide<F>) {
        let turn = rotation(a.angular);
        let arms = [turn.rotate(self.arms[0]), rotation(b.angular).rotate(self.arms[1])];
        (Self { arms, offset: self.offset + (b.linear - a.linear) }, turn)
    }

    /// From the first anchor to the second.
    #[inline(always)]
    fn gap(&self) -> Vec2Wide<F> {
        self.offset + (self.arms[1] - self.arms[0])
    }
}
