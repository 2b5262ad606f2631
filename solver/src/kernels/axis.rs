//! The kernel for one coordinate with a spring, a motor and two limits.
//!
//! `coordinate` gives the value `q`, an angle or a length, and its Jacobian. See `kernels` for the notation.
//!
//! ```text
//! q' = (linear_b . v_b + angular_b w_b) - (linear_a . v_a + angular_a w_a)
//! K  = the sum over both bodies of  |linear|^2 / m + angular^2 / I
//! ```
//!
//! Four rows act on it, in this order:
//!
//! | Row | Constraint | Impulse | Softness |
//! |---|---|---|---|
//! | Spring | `C = q - rest = 0` | Any | Its own, in both passes |
//! | Motor | `q' = motor_speed`, as far as the limits allow | At most `max_motor_force h` in size | Rigid |
//! | Lower limit | `C = q - low >= 0` | Positive | Speculative while `C > 0`, and the joints' spring beyond |
//! | Upper limit | `C = high - q >= 0` | Positive, along `-J` | The same |
//!
//! Equal limits lock the coordinate: the lower row then pulls as well as pushes, and the upper one is out of reach.
//!
//! The rows share a Jacobian, so each pass measures `q'` once, adds `K` times each row's impulse to it, and applies one
//! impulse at the end.

use crate::kernels::block::{Block, Context, Lanes};
use crate::kernels::coordinate::{Coordinate, Jacobian};
use crate::kernels::joint::Source;
use crate::kernels::pair::{BodyPair, Twist};
use crate::lanes::{Float, MOST_LANES, Mask, Vec2Wide, flushed, prefetch};
use crate::records::joint::{Drive, RowImpulses};
use crate::softness::{Softness, Spring};
use crate::step::{StepInputs, Substep};
use std::slice::from_ref;

// The rows' places in `impulses`.
const SPRING: usize = 0;
const MOTOR: usize = 1;
const LOWER: usize = 2;
const UPPER: usize = 3;

#[derive(Clone, Copy)]
pub(crate) struct AxisBlock<F: Float, C> {
    pair: BodyPair<F>,
    coordinate: C,
    /// The coordinate, as last measured.
    value: F,
    jacobian: Jacobian<F>,
    /// What warm starting along the old Jacobian misses: the impulse times the Jacobian's change.
    correction: Jacobian<F>,
    /// `K`, and its reciprocal.
    response: F,
    mass: F,
    impulses: [F; 4],
    /// The net impulse summed over the substeps.
    total: F,
    /// How a broken limit is mended.
    softness: Softness<F>,
    limits: [F; 2],
    /// The lanes whose limits are equal.
    locked: F::Mask,
    /// The lanes with a spring or a motor. In the others both impulses are exactly zero, solved or skipped.
    driven: F::Mask,
    has_drive: bool,
    spring: Spring<F>,
    rest: F,
    motor_speed: F,
    max_motor_impulse: F,
}

impl<F: Float, C: Coordinate<F>> AxisBlock<F, C> {
    /// The net impulse of the four rows.
    #[inline(always)]
    fn impulse(&self) -> F {
        self.impulses[SPRING] + self.impulses[MOTOR] + self.impulses[LOWER] - self.impulses[UPPER]
    }

    /// One body's part of `K`.
    #[inline(always)]
    fn response_of(&self, side: usize) -> F {
        let Jacobian { linear, angular } = &self.jacobian;
        let turning = self.pair.inverse_inertia[side] * angular[side] * angular[side];
        if C::IS_LENGTH { turning + self.pair.inverse_mass[side] * linear[side].dot(linear[side]) } else { turning }
    }

    #[inline(always)]
    fn update_mass(&mut self) {
        self.response = self.response_of(0) + self.response_of(1);
        self.mass = self.response.reciprocal_or_zero();
    }

    #[inline(always)]
    fn pushed(&self, velocities: [Twist<F>; 2], impulse: F) -> [Twist<F>; 2] {
        let Jacobian { linear, angular } = self.jacobian;
        let mut after = self.pair.pushed(
            velocities,
            [linear[0] * impulse, linear[1] * impulse],
            [angular[0] * impulse, angular[1] * impulse],
        );
        // This lets the compiler drop the linear arithmetic for an angle.
        if !C::IS_LENGTH {
            after[0].linear = velocities[0].linear;
            after[1].linear = velocities[1].linear;
        }
        after
    }

    /// Solves the four rows. `softness` is how a broken limit is mended, and `sprung` the coordinate that the spring feels.
    #[inline(always)]
    fn solve_rows(
        &mut self,
        velocities: [Twist<F>; 2],
        softness: Softness<F>,
        sprung: F,
        substep: &Substep,
    ) -> [Twist<F>; 2] {
        let [a, b] = velocities;
        let Jacobian { linear, angular } = self.jacobian;
        let mut speed = angular[1] * b.angular - angular[0] * a.angular;
        if C::IS_LENGTH {
            speed += linear[1].dot(b.linear) - linear[0].dot(a.linear);
        }
        let old = self.impulses;
        let mass = self.mass;
        let zero = speed.constant(0.0);

        // Short of a limit, the coordinate may reach it within one substep and no sooner.
        let approaching = Softness { bias_rate: zero.constant(substep.inverse_h), mass_scale: zero.constant(1.0) };
        let lower_separation = self.value - self.limits[0];
        let upper_separation = self.limits[1] - self.value;
        let at_lower = Softness::select(lower_separation.positive() & !self.locked, approaching, softness);
        let at_upper = Softness::select(upper_separation.positive(), approaching, softness);

        let mut spring = zero;
        let mut motor = zero;
        // The change of the net impulse so far in this pass.
        let mut applied = zero;
        if self.has_drive {
            spring = self.spring.softness.impulse(old[SPRING], mass, speed, sprung - self.rest).only(self.driven);
            applied = spring - old[SPRING];
            // A limit outranks a motor, which therefore aims at no speed that the limit would have to stop.
            let least = -(lower_separation * at_lower.bias_rate);
            let most = upper_separation * at_upper.bias_rate;
            let target = F::select(self.locked, least, self.motor_speed.at_least(least).at_most(most));
            motor = (old[MOTOR] - mass * (speed + self.response * applied - target))
                .within(self.max_motor_impulse)
                .only(self.driven);
            applied += motor - old[MOTOR];
        }

        let lower = at_lower.impulse(old[LOWER], mass, speed + self.response * applied, lower_separation);
        let lower = F::select(self.locked, lower, lower.at_least(zero));
        applied += lower - old[LOWER];

        let upper = at_upper.impulse(old[UPPER], mass, -(speed + self.response * applied), upper_separation);
        let upper = upper.at_least(zero);
        applied -= upper - old[UPPER];

        self.impulses = [spring, motor, lower, upper];
        self.pushed(velocities, applied)
    }
}

impl<F: Float, C: Coordinate<F>> Block<F> for AxisBlock<F, C> {
    type Output = RowImpulses;

    #[inline(always)]
    fn prepare(token: F::Token, lanes: &Lanes, context: &Context) -> Self {
        let source = Source::<F>::new(token, lanes, context);
        let zero = F::splat(token, 0.0);
        let h = context.substep.h;
        let (mut pair, anchors, first_rotation) = source.load();
        source.switch_off_direct(&mut pair);
        let coordinate = C::load(&source, anchors, first_rotation);
        let unmoved = Twist { linear: Vec2Wide::new(zero, zero), angular: zero };
        let (value, jacobian) = coordinate.measure(&[unmoved; 2]);
        let [low, high, motor_speed, max_motor_force] = F::gather(token, |lane| {
            let drive = C::drive(source.joint(lane));
            [drive.limits[0], drive.limits[1], drive.motor_speed, drive.max_motor_force]
        });
        let [hertz, damping_ratio, rest, _] = F::gather(token, |lane| {
            let drive = C::drive(source.joint(lane));
            [drive.hertz, drive.damping_ratio, drive.rest, 0.0]
        });
        let locked = !low.less(high);
        let driven = hertz.positive() | max_motor_force.positive();
        let [spring, motor, lower, upper] = source.warm_impulses(C::RECORD);
        let mut block = Self {
            pair,
            coordinate,
            value,
            jacobian,
            correction: Jacobian { linear: [unmoved.linear; 2], angular: [zero; 2] },
            response: zero,
            mass: zero,
            impulses: [spring.only(driven), motor.only(driven), lower, upper],
            total: zero,
            softness: Softness { bias_rate: zero, mass_scale: zero },
            limits: [low, F::select(locked, zero.constant(Drive::UNLIMITED), high)],
            locked,
            driven,
            has_drive: driven.any(),
            spring: Spring::new(hertz, damping_ratio, h),
            rest,
            motor_speed,
            max_motor_impulse: max_motor_force * h,
        };
        block.update_mass();
        block.softness = source.softness([[block.response_of(0), block.response_of(1)]]);
        block
    }

    #[inline(always)]
    fn warm_start(&self, velocities: [Twist<F>; 2]) -> [Twist<F>; 2] {
        self.pushed(velocities, self.impulse())
    }

    #[inline(always)]
    fn solve(&mut self, substep: &Substep, mut velocities: [Twist<F>; 2]) -> [Twist<F>; 2] {
        if C::IS_LENGTH {
            velocities = self.pair.pushed(velocities, self.correction.linear, self.correction.angular);
        }
        self.solve_rows(velocities, self.softness, self.value, substep)
    }

    #[inline(always)]
    fn relax(&mut self, substep: &Substep, deltas: &[Twist<F>; 2], velocities: [Twist<F>; 2]) -> [Twist<F>; 2] {
        let old = self.jacobian;
        let impulse = self.impulse();
        let (value, new) = self.coordinate.measure(deltas);
        let sprung = self.spring.relaxed(self.value, value);
        self.value = value;
        if C::IS_LENGTH {
            for side in 0..2 {
                self.correction.linear[side] = (new.linear[side] - old.linear[side]) * impulse;
                self.correction.angular[side] = (new.angular[side] - old.angular[side]) * impulse;
            }
            self.jacobian = new;
            self.update_mass();
        }
        let rigid = Softness { bias_rate: value.constant(0.0), mass_scale: value.constant(1.0) };
        let velocities = self.solve_rows(velocities, rigid, sprung, substep);
        self.total += self.impulse();
        velocities
    }

    #[inline(always)]
    fn prefetch(inputs: &StepInputs, item: u32) {
        prefetch(inputs.joints, item);
        let joint = &inputs.joints[item as usize];
        if C::IS_LENGTH {
            prefetch(from_ref(&joint.line), 0)
        } else {
            prefetch(from_ref(&joint.angle), 0)
        }
        prefetch(&inputs.row_impulses[C::RECORD], item);
    }

    #[inline(always)]
    fn store(&self, substep: &Substep, out: &mut [RowImpulses; MOST_LANES]) {
        let mut forces = self.impulses;
        for force in &mut forces {
            *force = flushed(*force * substep.inverse_h);
        }
        F::scatter(forces, |lane, record| out[lane].forces = record);
        let mean = self.total * substep.inverse_dt;
        let zero = self.total.constant(0.0);
        let highest = F::select(self.locked, self.limits[0], self.limits[1]);
        let error = (self.limits[0] - self.value).at_least(self.value - highest).at_least(zero);
        let force = self.jacobian.linear[1] * mean;
        let report = if C::IS_LENGTH {
            [force.x, force.y, zero, error]
        } else {
            [zero, zero, self.jacobian.angular[1] * mean, error]
        };
        F::scatter(report, |lane, record| out[lane].report = record);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernels::coordinate::{Angle, Length, Pulley, Slide};
    use crate::kernels::rig::{H, INERTIA, MASS, Rig, assert_near, spring_speed};
    use crate::records::joint::{AngleRow, LineKind, LineRow};
    use glam::{DVec2, Vec2};

    fn spin_after(spin: f32, drive: Drive) -> [f32; 1] {
        let mut rig = Rig::new([0.0; 2], [0.0, 0.0, spin]);
        rig.joint.angle = Some(AngleRow { drive, ratio: 1.0, wraps: false, reference: 0.0 });
        [rig.solved::<AxisBlock<f32, Angle<f32>>>()[1][2]]
    }

    #[test]
    fn a_motor_reaches_its_speed_unless_its_torque_is_capped() {
        let motor = |max_motor_force| Drive { motor_speed: 5.0, max_motor_force, ..Drive::FREE };
        assert_near(spin_after(0.0, motor(1e6)), [5.0]);
        assert_near(spin_after(0.0, motor(8.0)), [8.0 * H / INERTIA]);
    }

    #[test]
    fn a_limit_is_reached_in_one_substep_and_no_sooner() {
        let limited = Drive { limits: [-0.01, 0.02], ..Drive::FREE };
        assert_near(spin_after(-10.0, limited), [-0.01 / H]);
        assert_near(spin_after(10.0, limited), [0.02 / H]);
        assert_near(spin_after(1.0, limited), [1.0]);
    }

    #[test]
    fn a_gear_shares_a_spin_by_its_ratio() {
        let mut rig = Rig::new([0.0; 2], [0.0; 3]);
        rig.bodies[0].inverse_inertia = 1.0 / INERTIA;
        rig.bodies[0].angular_velocity = 5.0;
        rig.joint.angle = Some(AngleRow { drive: Drive::LOCKED, ratio: 2.0, wraps: false, reference: 0.0 });
        // With equal inertias, this is the projection of (5, 0) onto (2, 1).
        let ([first, second], _) = rig.relaxed::<AxisBlock<f32, Angle<f32>>>();
        assert_near([first[2], second[2]], [4.0, 2.0]);
    }

    #[test]
    fn a_stiff_spring_takes_an_implicit_step_along_its_length() {
        let mut rig = Rig::new([0.9, 1.2], [0.0; 3]);
        let drive = Drive { hertz: 20.0, damping_ratio: 0.5, rest: 1.0, ..Drive::FREE };
        rig.joint.line = Some(LineRow { drive, kind: LineKind::Distance });
        let speed = spring_speed(20.0, 0.5, 0.5);
        assert_near(rig.solved::<AxisBlock<f32, Length<f32>>>()[1], [0.6 * speed, 0.8 * speed, 0.0]);
    }

    #[test]
    fn a_rail_leaves_only_the_velocity_along_it() {
        let mut rig = Rig::new([0.0; 2], [5.0, 0.0, 0.0]);
        rig.joint.line = Some(LineRow { drive: Drive::FREE, kind: LineKind::Slide { axis: Vec2::new(0.6, 0.8) } });
        assert_near(rig.relaxed::<AxisBlock<f32, Slide<f32, true>>>().0[1], [1.8, 2.4, 0.0]);
    }

    #[test]
    fn a_pulley_lifts_one_body_as_the_other_falls() {
        let mut rig = Rig::new([1.0, 0.0], [0.0, -5.0, 0.0]);
        rig.bodies[0].inverse_mass = 1.0 / MASS;
        let kind = LineKind::Pulley { wheels: [DVec2::new(0.0, 1.0), DVec2::new(1.0, 1.0)], ratio: 2.0 };
        rig.joint.line = Some(LineRow { drive: Drive { limits: [3.0; 2], ..Drive::FREE }, kind });
        // With equal masses, this is the projection of (0, -5) onto (2, -1).
        let ([first, second], _) = rig.relaxed::<AxisBlock<f32, Pulley<f32>>>();
        assert_near([first[1], second[1]], [2.0, -1.0]);
    }
}
