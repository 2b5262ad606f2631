//! The scalar coordinates that joints act on, each with its Jacobian.
//!
//! `d` goes from the first anchor to the second. For a length, each body's angular part is `arm x linear`.
//!
//! | Coordinate | Value `q` | `linear`, for `a` and `b` | Arms |
//! |---|---|---|---|
//! | `Angle` | `ratio angle_b - angle_a - reference` | None. The angular parts are 1 and `ratio` | |
//! | `Slide` | `u . d`, for an axis `u` that turns with `a` | `u`, `u` | `r_a + d`, `r_b` |
//! | `Length` | The length of `d` | The direction of `d`, for both | `r_a`, `r_b` |
//! | `Pulley` | `l_a + ratio l_b`, for ropes of length `l` and direction `u` | `-u_a`, `ratio u_b` | `r_a`, `r_b` |

use crate::kernels::joint::{Anchors, Source};
use crate::kernels::pair::Twist;
use crate::lanes::{Float, Vec2Wide};
use crate::records::joint::{ANGLE_RECORD, Drive, Joint, LINE_RECORD, LineKind, POINT_RECORD};

/// A coordinate's rate is the second body's twist dotted with its row, less the same for the first.
#[derive(Clone, Copy)]
pub(crate) struct Jacobian<F> {
    pub linear: [Vec2Wide<F>; 2],
    pub angular: [F; 2],
}

impl<F: Float> Jacobian<F> {
    #[inline(always)]
    fn along(directions: [Vec2Wide<F>; 2], arms: [Vec2Wide<F>; 2]) -> Self {
        Self { linear: directions, angular: [arms[0].cross(directions[0]), arms[1].cross(directions[1])] }
    }
}

pub(crate) trait Coordinate<F: Float>: Copy + Send + Sync {
    /// Which of the joint's impulse records this row keeps.
    const RECORD: usize;
    /// False for an angle, whose Jacobian is constant and has no linear part.
    const IS_LENGTH: bool = true;

    fn load(source: &Source<F>, anchors: Anchors<F>, first_rotation: Vec2Wide<F>) -> Self;
    /// The value and the Jacobian, after the bodies have moved by `deltas` since the start of the step.
    fn measure(&self, deltas: &[Twist<F>; 2]) -> (F, Jacobian<F>);

    #[inline(always)]
    fn drive(joint: &Joint) -> &Drive {
        joint.line.as_ref().map_or(&Drive::FREE, |row| &row.drive)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Angle<F> {
    start: F,
    ratio: F,
}

impl<F: Float> Coordinate<F> for Angle<F> {
    const RECORD: usize = ANGLE_RECORD;
    const IS_LENGTH: bool = false;

    #[inline(always)]
    fn load(source: &Source<F>, _: Anchors<F>, _: Vec2Wide<F>) -> Self {
        let [start, ratio, ..] = F::gather(source.token, |lane| {
            let bodies = [source.body(0, lane), source.body(1, lane)];
            source.joint(lane).angle.as_ref().map_or([0.0; 4], |row| [row.value(bodies), row.ratio, 0.0, 0.0])
        });
        Self { start, ratio }
    }

    #[inline(always)]
    fn measure(&self, [a, b]: &[Twist<F>; 2]) -> (F, Jacobian<F>) {
        let zero = self.start.constant(0.0);
        let jacobian = Jacobian { linear: [Vec2Wide::new(zero, zero); 2], angular: [zero.constant(1.0), self.ratio] };
        (self.start + (self.ratio * b.angular - a.angular), jacobian)
    }

    #[inline(always)]
    fn drive(joint: &Joint) -> &Drive {
        joint.angle.as_ref().map_or(&Drive::FREE, |row| &row.drive)
    }
}

/// The place along a rail or, with `ACROSS`, the distance from it.
#[derive(Clone, Copy)]
pub(crate) struct Slide<F, const ACROSS: bool> {
    anchors: Anchors<F>,
    axis: Vec2Wide<F>,
}

impl<F: Float, const ACROSS: bool> Coordinate<F> for Slide<F, ACROSS> {
    const RECORD: usize = if ACROSS { POINT_RECORD } else { LINE_RECORD };

    #[inline(always)]
    fn load(source: &Source<F>, anchors: Anchors<F>, first_rotation: Vec2Wide<F>) -> Self {
        let [axis, _] =
            Vec2Wide::pair(F::gather(source.token, |lane| match source.joint(lane).line.map(|row| row.kind) {
                Some(LineKind::Slide { axis }) => [axis.x, axis.y, 0.0, 0.0],
                _ => [0.0; 4],
            }));
        Self { anchors, axis: first_rotation.rotate(if ACROSS { axis.perp() } else { axis }) }
    }

    #[inline(always)]
    fn measure(&self, deltas: &[Twist<F>; 2]) -> (F, Jacobian<F>) {
        let (anchors, turn) = self.anchors.moved(deltas);
        let axis = turn.rotate(self.axis);
        let gap = anchors.gap();
        // The rail turns with the first body, which therefore feels the force at the second anchor.
        (axis.dot(gap), Jacobian::along([axis; 2], [anchors.arms[0] + gap, anchors.arms[1]]))
    }

    #[inline(always)]
    fn drive(joint: &Joint) -> &Drive {
        joint.line.as_ref().filter(|_| !ACROSS).map_or(&Drive::LOCKED, |row| &row.drive)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Length<F>(Anchors<F>);

impl<F: Float> Coordinate<F> for Length<F> {
    const RECORD: usize = LINE_RECORD;

    #[inline(always)]
    fn load(_: &Source<F>, anchors: Anchors<F>, _: Vec2Wide<F>) -> Self {
        Self(anchors)
    }

    #[inline(always)]
    fn measure(&self, deltas: &[Twist<F>; 2]) -> (F, Jacobian<F>) {
        let (anchors, _) = self.0.moved(deltas);
        let (length, direction) = span(anchors.gap());
        (length, Jacobian::along([direction; 2], anchors.arms))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Pulley<F> {
    anchors: Anchors<F>,
    /// From each wheel to its body's centre.
    drops: [Vec2Wide<F>; 2],
    ratio: F,
}

impl<F: Float> Coordinate<F> for Pulley<F> {
    const RECORD: usize = LINE_RECORD;

    #[inline(always)]
    fn load(source: &Source<F>, anchors: Anchors<F>, _: Vec2Wide<F>) -> Self {
        let pulley = |lane: usize| match source.joint(lane).line.map(|row| row.kind) {
            Some(LineKind::Pulley { wheels, ratio }) => (wheels, ratio),
            _ => Default::default(),
        };
        let drops = Vec2Wide::pair(F::gather(source.token, |lane| {
            let [a, b] = [0, 1].map(|side| (source.body(side, lane).center - pulley(lane).0[side]).as_vec2());
            [a.x, a.y, b.x, b.y]
        }));
        Self { anchors, drops, ratio: F::from_fn(source.token, |lane| pulley(lane).1) }
    }

    #[inline(always)]
    fn measure(&self, deltas: &[Twist<F>; 2]) -> (F, Jacobian<F>) {
        let (Anchors { arms, .. }, _) = self.anchors.moved(deltas);
        let (first, first_direction) = span(self.drops[0] + deltas[0].linear + arms[0]);
        let (second, second_direction) = span(self.drops[1] + deltas[1].linear + arms[1]);
        (first + self.ratio * second, Jacobian::along([-first_direction, second_direction * self.ratio], arms))
    }
}

/// The length and the direction, which is along x if there is no other.
#[inline(always)]
fn span<F: Float>(vector: Vec2Wide<F>) -> (F, Vec2Wide<F>) {
    vector.length_and_direction(Vec2Wide::new(vector.x.constant(1.0), vector.x.constant(0.0)))
}
