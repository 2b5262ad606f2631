//! A joint's rows at one lane, measured by the same code as in the lanes' kernels.

use crate::coloring::Link;
use crate::kernels::block::{Context, Lanes};
use crate::kernels::coordinate::{Angle, Coordinate, Length, Pulley, Slide};
use crate::kernels::joint::{Anchors, Source};
use crate::kernels::pair::Twist;
use crate::lanes::{MOST_LANES, Record, Vec2Wide};
use crate::records::joint::RowKind;
use glam::{DVec3, Vec2, Vec3};

/// One scalar row where its bodies are now.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Measure {
    /// The coordinate.
    pub value: f32,
    /// Its rate is the sum of each body's velocity, as x, y and angular, dotted with its part of this.
    pub jacobian: [DVec3; 2],
}

impl Measure {
    /// The row at a right angle to this one, between the bodies' centres.
    #[inline]
    pub fn across(&self) -> Self {
        Self { value: 0.0, jacobian: self.jacobian.map(|part| part.truncate().perp().extend(0.0)) }
    }

    /// The rate given velocities, or to first order the change given displacements.
    #[inline]
    pub fn rate(&self, [a, b]: [DVec3; 2]) -> f64 {
        self.jacobian[0].dot(a) + self.jacobian[1].dot(b)
    }
}

/// What the rows of one kind measure. A point has two rows, and the others have one.
#[derive(Clone, Copy)]
pub(super) enum Geometry {
    /// The gap between the anchors, along `axis` and across it. A drive's anchors may be far apart, and it acts at the second.
    Point {
        anchors: Anchors<f32>,
        axis: Vec2,
        is_drive: bool,
    },
    Angle(Angle<f32>),
    Slide(Slide<f32, false>),
    Rail(Slide<f32, true>),
    Distance(Length<f32>),
    Pulley(Pulley<f32>),
}

/// Calls `read` with one link, as a kernel would see it.
#[inline]
pub(super) fn with_source<T>(link: Link, context: &Context, read: impl FnOnce(&Source<f32>) -> T) -> T {
    let lanes = Lanes { links: &[link], bodies: &link.local.map(|body| [body; MOST_LANES]) };
    read(&Source::new((), &lanes, context))
}

#[inline]
pub(super) fn widened(record: Record) -> DVec3 {
    Vec3::from_slice(&record).as_dvec3()
}

/// A direction in which an impulse on a drive's anchor moves it that way alone. Its spring is then one along that, and one across.
///
/// A body that turns adds `perp(r) perp(r)^T / I` to the response. As a complex number, the principal axis of a sum of such
/// terms is the square root of the sum of `r^2 / I`.
fn principal_axis(anchors: &Anchors<f32>, source: &Source<f32>) -> Vec2 {
    let arms = [anchors.offset + anchors.arms[1], anchors.arms[1]].map(|arm| Vec2::new(arm.x, arm.y));
    let square = |side: usize| arms[side].rotate(arms[side] * source.body(side, 0).inverse_inertia);
    ((square(0) + square(1)).normalize_or(Vec2::X) + Vec2::X).normalize_or(Vec2::Y)
}

impl Geometry {
    /// The direction of a point's first row.
    pub fn axis(&self) -> Vec2 {
        if let Self::Point { axis, .. } = self { *axis } else { Vec2::X }
    }

    pub fn load(kind: RowKind, source: &Source<f32>) -> Self {
        let (_, anchors, rotation) = source.load();
        match kind {
            RowKind::Point => match source.joint(0).point.filter(|point| point.spring.is_some()) {
                None => Self::Point { anchors, axis: Vec2::X, is_drive: false },
                Some(point) => {
                    // The target is taken away in `f64`, since it may be far from the origin.
                    let offset = (source.body(1, 0).center - source.body(0, 0).center - point.target).as_vec2();
                    let anchors = Anchors { offset: Vec2Wide::new(offset.x, offset.y), ..anchors };
                    Self::Point { anchors, axis: principal_axis(&anchors, source), is_drive: true }
                }
            },
            RowKind::Angle => Self::Angle(Coordinate::load(source, anchors, rotation)),
            RowKind::Slide => Self::Slide(Coordinate::load(source, anchors, rotation)),
            RowKind::Rail => Self::Rail(Coordinate::load(source, anchors, rotation)),
            RowKind::Distance => Self::Distance(Coordinate::load(source, anchors, rotation)),
            RowKind::Pulley => Self::Pulley(Coordinate::load(source, anchors, rotation)),
        }
    }

    /// The rows after the bodies have moved by `deltas` since the start of the step. Only a point has a second.
    #[inline]
    pub fn measure(&self, deltas: [Record; 2]) -> [Measure; 2] {
        let deltas = &deltas.map(|[x, y, angular, _]| Twist { linear: Vec2Wide::new(x, y), angular });
        let row = |value: f32, linear: [Vec2Wide<f32>; 2], angular: [f32; 2]| {
            let side = |side: usize| Vec3::new(linear[side].x, linear[side].y, angular[side]).as_dvec3();
            Measure { value, jacobian: [-side(0), side(1)] }
        };
        let (value, jacobian) = match self {
            Self::Point { anchors, axis, is_drive } => {
                let (anchors, _) = anchors.moved(deltas);
                let gap = anchors.gap();
                let arms = [if *is_drive { anchors.arms[0] + gap } else { anchors.arms[0] }, anchors.arms[1]];
                let along = |axis: Vec2Wide<f32>| row(gap.dot(axis), [axis; 2], arms.map(|arm| arm.cross(axis)));
                return [along(Vec2Wide::new(axis.x, axis.y)), along(Vec2Wide::new(-axis.y, axis.x))];
            }
            Self::Angle(coordinate) => coordinate.measure(deltas),
            Self::Slide(coordinate) => coordinate.measure(deltas),
            Self::Rail(coordinate) => coordinate.measure(deltas),
            Self::Distance(coordinate) => coordinate.measure(deltas),
            Self::Pulley(coordinate) => coordinate.measure(deltas),
        };
        [row(value, jacobian.linear, jacobian.angular), Measure::default()]
    }
}
