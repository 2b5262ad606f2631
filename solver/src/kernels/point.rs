//! The kernel that holds two anchors together, solving both directions as one 2 by 2 system.
//!
//! With centres `x`, and `perp(r) = (-r.y, r.x)` (see `kernels` for the rest of the notation):
//!
//! ```text
//! C  = (x_b + r_b) - (x_a + r_a) = 0
//! C' = (v_b + w_b perp(r_b)) - (v_a + w_a perp(r_a))
//! J  = [-1, -perp(r_a), 1, perp(r_b)]
//!
//! K  = (1/m_a + 1/m_b) [1  0]  +  the sum over both bodies of  1/I [ r.y^2    -r.x r.y]
//!                      [0  1]                                      [-r.x r.y   r.x^2  ]
//! ```
//!
//! The arms turn with the bodies, so each relaxing pass works out `r`, `C` and the effective mass `K^-1` again.
//!
//! Under load the anchors are apart, and the spring, whose stiffness goes with `K^-1`, does not pull along the gap. Its
//! two ends would make a couple that spins the machine up. So both bodies feel the impulse at one point on the gap, which
//! keeps their angular momentum. `K` turns with the body that gives most, and the couple is the torque of that turning,
//! so that body's arm is the one to reach across.
//!
//! A rigid pin is a stiff spring in the biased pass, and aims at `C' = 0` while relaxing. A *drive*, as in a mouse or a
//! motor joint, has a spring of its own in both passes, aims at a given `C'`, and has a cap on its impulse's length.

use crate::kernels::block::{Block, Context, Lanes};
use crate::kernels::joint::{Anchors, Source};
use crate::kernels::pair::{BodyPair, Twist};
use crate::lanes::{Float, MOST_LANES, Mask, Vec2Wide, flushed, prefetch};
use crate::records::joint::{POINT_RECORD, PointRow, RowImpulses};
use crate::softness::{Softness, Spring};
use crate::step::{StepInputs, Substep};
use crate::tolerances::PIN_REGULARIZATION;

#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct PointBlock<F: Float> {
    pair: BodyPair<F>,
    /// From each centre of mass to where the impulse acts.
    arms: [Vec2Wide<F>; 2],
    /// The share of the gap that the first arm spans.
    share: F,
    /// The error `C`.
    gap: Vec2Wide<F>,
    /// The symmetric effective mass: xx, xy and yy.
    mass: [F; 3],
    impulse: Vec2Wide<F>,
    softness: Softness<F>,
    /// What warm starting at the old anchors misses: the impulse's moment about their change.
    correction: [F; 2],
    /// Whether any lane has a spring, a motor or a cap on its force.
    has_drive: bool,
    /// The anchors at the start of the step.
    start: Anchors<F>,
    /// The impulse summed over the substeps.
    total: Vec2Wide<F>,
    drive: PointDrive<F>,
}

#[derive(Clone, Copy)]
struct PointDrive<F: Float> {
    /// The lanes that have a drive. The others are rigid.
    lanes: F::Mask,
    spring: Spring<F>,
    velocity: Vec2Wide<F>,
    max_impulse: F,
    /// A motor is rigid, and rigid rows that share a body can feed each other's swing. So in the biased pass it goes this
    /// share of the way back to `first_impulse`. That damps a swing, and leaves a steady load as it is.
    give: F,
    /// The impulse that the step began with.
    first_impulse: Vec2Wide<F>,
}

/// From each centre of mass to the point that is `share` of the way from the first anchor to the second.
#[inline(always)]
fn arms_to_one_point<F: Float>(anchors: &Anchors<F>, share: F) -> [Vec2Wide<F>; 2] {
    let gap = anchors.gap();
    let part = gap * share;
    [anchors.arms[0] + part, anchors.arms[1] + (part - gap)]
}

impl<F: Float> PointBlock<F> {
    /// Inverts `K` at the present arms.
    #[inline(always)]
    fn update_mass(&mut self) {
        let [a, b] = self.arms;
        let [inverse_inertia_a, inverse_inertia_b] = self.pair.inverse_inertia;
        let linear = self.pair.inverse_mass[0] + self.pair.inverse_mass[1];
        let xx = linear + inverse_inertia_a * a.y * a.y + inverse_inertia_b * b.y * b.y;
        let yy = linear + inverse_inertia_a * a.x * a.x + inverse_inertia_b * b.x * b.x;
        let minus_xy = inverse_inertia_a * a.x * a.y + inverse_inertia_b * b.x * b.y;
        // Bodies that can only turn may have a singular response. A little give keeps the inverse finite.
        let give = ((xx + yy) * PIN_REGULARIZATION).only(!linear.positive());
        let xx = xx + give;
        let yy = yy + give;
        let scale = (xx * yy - minus_xy * minus_xy).reciprocal_or_zero();
        self.mass = [yy * scale, minus_xy * scale, xx * scale];
    }

    #[inline(always)]
    fn pushed(&self, velocities: [Twist<F>; 2], impulse: Vec2Wide<F>) -> [Twist<F>; 2] {
        self.pair.pushed(velocities, [impulse; 2], [self.arms[0].cross(impulse), self.arms[1].cross(impulse)])
    }

    /// The impulse that would cancel `speed`, were the rows rigid.
    #[inline(always)]
    fn cancelling(&self, speed: Vec2Wide<F>) -> Vec2Wide<F> {
        let [xx, xy, yy] = self.mass;
        self.impulse - Vec2Wide::new(xx * speed.x + xy * speed.y, xy * speed.x + yy * speed.y)
    }

    /// `softness` is that of the rigid lanes, and `None` while relaxing. `old_gap` is that of the biased pass.
    #[inline(always)]
    fn solve_rows(
        &mut self,
        velocities: [Twist<F>; 2],
        softness: Option<Softness<F>>,
        old_gap: Vec2Wide<F>,
    ) -> [Twist<F>; 2] {
        let [a, b] = velocities;
        let speed = (b.linear + self.arms[1].perp() * b.angular) - (a.linear + self.arms[0].perp() * a.angular);
        let mut impulse = match softness {
            Some(softness) => self.cancelling(speed + self.gap * softness.bias_rate) * softness.mass_scale,
            None => self.cancelling(speed),
        };
        if self.has_drive {
            let PointDrive { lanes, spring, velocity, max_impulse, give, first_impulse } = self.drive;
            let gap = Vec2Wide::new(spring.relaxed(old_gap.x, self.gap.x), spring.relaxed(old_gap.y, self.gap.y));
            let Softness { bias_rate, mass_scale } = spring.softness;
            let mut driven = self.cancelling(speed - velocity + gap * bias_rate) * mass_scale;
            if softness.is_some() {
                driven = driven + (first_impulse - driven) * give;
            }
            let size = driven.dot(driven).sqrt();
            let capped = Vec2Wide::select(size.greater(max_impulse), driven * (max_impulse / size), driven);
            impulse = Vec2Wide::select(lanes, capped, impulse);
        }
        let change = impulse - std::mem::replace(&mut self.impulse, impulse);
        self.pushed(velocities, change)
    }
}

impl<F: Float> Block<F> for PointBlock<F> {
    type Output = RowImpulses;

    #[inline(always)]
    fn prepare(token: F::Token, lanes: &Lanes, context: &Context) -> Self {
        let source = Source::<F>::new(token, lanes, context);
        let zero = F::splat(token, 0.0);
        let one = zero.constant(1.0);
        let h = context.substep.h;
        let (mut pair, mut start, first_rotation) = source.load();
        let row = |lane: usize| source.joint(lane).point.as_ref().unwrap_or(&PointRow::RIGID);
        let has_drive = (0..F::LANES).any(|lane| row(lane).spring.is_some());
        let origin = Vec2Wide::new(zero, zero);
        let [x, y, ..] = source.warm_impulses(POINT_RECORD);
        let impulse = Vec2Wide::new(x, y);
        let mut drive = PointDrive {
            lanes: zero.positive(),
            spring: Spring::none(zero),
            velocity: origin,
            max_impulse: zero,
            give: zero,
            first_impulse: impulse,
        };
        if has_drive {
            let [hertz, damping_ratio, max_force, driven] = F::gather(token, |lane| match row(lane).spring {
                Some([hertz, damping_ratio]) => [hertz, damping_ratio, row(lane).max_force, 1.0],
                None => [0.0; 4],
            });
            let [velocity, offset] = Vec2Wide::pair(F::gather(token, |lane| {
                // The target is taken away in `f64`, since it may be far from the origin.
                let offset = (source.body(1, lane).center - source.body(0, lane).center - row(lane).target).as_vec2();
                [row(lane).velocity.x, row(lane).velocity.y, offset.x, offset.y]
            }));
            let mut spring = Spring::new(hertz, damping_ratio, h);
            // Without a spring the drive is a motor, which is rigid up to its cap.
            spring.softness.mass_scale = F::select(hertz.positive(), spring.softness.mass_scale, one);
            drive = PointDrive {
                lanes: driven.positive(),
                spring,
                velocity: first_rotation.rotate(velocity),
                max_impulse: max_force * h,
                give: one.only(!hertz.positive()),
                first_impulse: impulse,
            };
            start.offset = Vec2Wide::select(drive.lanes, offset, start.offset);
        }
        source.switch_off_direct(&mut pair);
        // A drive's anchors may be far apart, and it acts at the second.
        let arms = [Vec2Wide::select(drive.lanes, start.offset + start.arms[1], start.arms[0]), start.arms[1]];
        // A body gives least along its arm, and most across it.
        let across = [
            pair.inverse_mass[0] + pair.inverse_inertia[0] * arms[0].dot(arms[0]),
            pair.inverse_mass[1] + pair.inverse_inertia[1] * arms[1].dot(arms[1]),
        ];
        let softness = source.softness([pair.inverse_mass, across]);
        drive.give = drive.give * (one - softness.mass_scale);
        let share = F::select(drive.lanes, one, across[0] * (across[0] + across[1]).reciprocal_or_zero());
        let mut block = Self {
            pair,
            arms: arms_to_one_point(&start, share),
            share,
            gap: start.gap(),
            softness,
            mass: [zero; 3],
            impulse,
            correction: [zero; 2],
            has_drive: drive.lanes.any(),
            start,
            total: origin,
            drive,
        };
        block.update_mass();
        block
    }

    #[inline(always)]
    fn warm_start(&self, velocities: [Twist<F>; 2]) -> [Twist<F>; 2] {
        self.pushed(velocities, self.impulse)
    }

    #[inline(always)]
    fn solve(&mut self, _: &Substep, velocities: [Twist<F>; 2]) -> [Twist<F>; 2] {
        let [mut a, mut b] = velocities;
        a.angular -= self.correction[0] * self.pair.inverse_inertia[0];
        b.angular += self.correction[1] * self.pair.inverse_inertia[1];
        self.solve_rows([a, b], Some(self.softness), self.gap)
    }

    #[inline(always)]
    fn relax(&mut self, _: &Substep, deltas: &[Twist<F>; 2], velocities: [Twist<F>; 2]) -> [Twist<F>; 2] {
        let (anchors, _) = self.start.moved(deltas);
        let arms = arms_to_one_point(&anchors, self.share);
        self.correction = [(arms[0] - self.arms[0]).cross(self.impulse), (arms[1] - self.arms[1]).cross(self.impulse)];
        self.arms = arms;
        let old_gap = std::mem::replace(&mut self.gap, anchors.gap());
        self.update_mass();
        let velocities = self.solve_rows(velocities, None, old_gap);
        self.total = self.total + self.impulse;
        velocities
    }

    #[inline(always)]
    fn prefetch(inputs: &StepInputs, item: u32) {
        prefetch(inputs.joints, item);
        prefetch(&inputs.row_impulses[POINT_RECORD], item);
    }

    #[inline(always)]
    fn store(&self, substep: &Substep, out: &mut [RowImpulses; MOST_LANES]) {
        let zero = self.gap.x.constant(0.0);
        let force = self.impulse * zero.constant(substep.inverse_h);
        let mean = self.total * zero.constant(substep.inverse_dt);
        F::scatter([flushed(force.x), flushed(force.y), zero, zero], |lane, record| out[lane].forces = record);
        // A plain velocity motor has no place to be away from.
        let error =
            self.gap.dot(self.gap).sqrt().only(!self.drive.lanes | self.drive.spring.softness.bias_rate.positive());
        F::scatter([mean.x, mean.y, zero, error], |lane, record| out[lane].report = record);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernels::rig::{H, INERTIA, MASS, Rig, TUNING, assert_near, spring_speed};
    use glam::Vec2;

    type Point = PointBlock<f32>;

    #[test]
    fn a_pin_keeps_the_angular_momentum_about_itself() {
        let mut rig = Rig::new([0.6, 0.8], [2.0, -3.0, 1.0]);
        rig.joint.anchors[1] = Vec2::new(-0.6, -0.8);
        rig.joint.point = Some(PointRow::RIGID);
        let momentum = INERTIA + MASS * (0.6 * -3.0 - 0.8 * 2.0);
        let spin = momentum / (INERTIA + MASS);
        assert_near(rig.relaxed::<Point>().0[1], [-0.8 * spin, 0.6 * spin, spin]);
    }

    #[test]
    fn an_open_pin_gives_two_free_bodies_no_angular_momentum() {
        let mut rig = Rig::new([1.0, 0.3], [0.0; 3]);
        rig.bodies[0] = crate::records::body::BodyState { center: glam::DVec2::ZERO, ..rig.bodies[1] };
        rig.joint.anchors = [Vec2::new(0.8, 0.0), Vec2::new(-0.1, -0.2)];
        rig.joint.point = Some(PointRow::RIGID);
        let [[.., first_spin], [x, y, second_spin]] = rig.solved::<Point>();
        assert!(x < -0.1, "the pin pulls");
        assert_near([INERTIA * (first_spin + second_spin)], [-MASS * (1.0 * y - 0.3 * x)]);
    }

    #[test]
    fn a_gap_is_closed_by_the_joints_spring_and_reported() {
        let mut rig = Rig::new([0.03, -0.04], [0.0; 3]);
        rig.joint.point = Some(PointRow::RIGID);
        let pulled = |error| spring_speed(TUNING.joint_hertz, TUNING.joint_damping, error);
        assert_near(rig.solved::<Point>()[1], [pulled(0.03), pulled(-0.04), 0.0]);
        assert_near([rig.relaxed::<Point>().1.error()], [0.05]);
    }

    #[test]
    fn a_motor_reaches_its_velocity_unless_its_force_is_capped() {
        let driven = |max_force| {
            let mut rig = Rig::new([0.0; 2], [0.0; 3]);
            let velocity = Vec2::new(3.0, 4.0);
            rig.joint.point = Some(PointRow { spring: Some([0.0; 2]), max_force, velocity, ..PointRow::RIGID });
            rig.relaxed::<Point>().0[1]
        };
        assert_near(driven(1e6), [3.0, 4.0, 0.0]);
        assert_near(driven(50.0), [30.0 * H / MASS, 40.0 * H / MASS, 0.0]);
    }
}
