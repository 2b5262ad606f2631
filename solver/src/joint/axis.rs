//! The kernel for one coordinate with a spring, a motor and two limits.
//!
//! The four rows share a Jacobian, so each pass measures the coordinate's rate once and applies one impulse.

use super::coordinate::{Coordinate, Jacobian};
use super::{Drive, RowImpulses, Source};
use crate::StepInputs;
use crate::block::{Block, Context, Lanes};
use crate::body::flushed;
use crate::lanes::{Float, MOST_LANES, Mask, Vec2Wide, prefetch};
use crate::pair::{BodyPair, Twist};
use crate::step::{Softness, Substep};
use std::slice::from_ref;

const SPRING: usize = 0;
const MOTOR: usize = 1;
const LOWER: usize = 2;
const UPPER: usize = 3;

#[derive(Clone, Copy)]
pub(crate) struct AxisBlock<F: Float, C> {
    pair: BodyPair<F>,
    coordinate: C,
    value: F,
    jacobian: Jacobian<F>,
    /// What warm starting along the old Jacobian misses: the impulse times the Jacobian's change.
    correction: Jacobian<F>,
    response: F,
    mass: F,
    impulses: [F; 4],
    total: F,
    /// How a broken limit is mended.
    softness: Softness<F>,
    limits: [F; 2],
    locked: F::Mask,
    /// The lanes with a spring or a motor. In the others both impulses are exactly zero, solved or skipped.
    driven: F::Mask,
    has_drive: bool,
    spring: Softness<F>,
    rest: F,
    motor_speed: F,
    max_motor_impulse: F,
}

impl<F: Float, C: Coordinate<F>> AxisBlock<F, C> {
    #[inline(always)]
    fn impulse(&self) -> F {
        self.impulses[SPRING] + self.impulses[MOTOR] + self.impulses[LOWER] - self.impulses[UPPER]
    }

    /// One body's part of the inverse mass.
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
        if !C::IS_LENGTH {
            after[0].linear = velocities[0].linear;
            after[1].linear = velocities[1].linear;
        }
        after
    }

    /// Solves the four rows. `softness` is how a broken limit is mended.
    #[inline(always)]
    fn solve_rows(&mut self, velocities: [Twist<F>; 2], softness: Softness<F>, substep: &Substep) -> [Twist<F>; 2] {
        let [a, b] = velocities;
        let Jacobian { linear, angular } = self.jacobian;
        let mut speed = angular[1] * b.angular - angular[0] * a.angular;
        if C::IS_LENGTH {
            speed += linear[1].dot(b.linear) - linear[0].dot(a.linear);
        }
        let old = self.impulses;
        let mass = self.mass;
        let zero = speed.constant(0.0);

        let mut spring = zero;
        let mut motor = zero;
        let mut applied = zero;
        if self.has_drive {
            spring = self.spring.impulse(old[SPRING], mass, speed, self.value - self.rest).only(self.driven);
            applied = spring - old[SPRING];
            motor = (old[MOTOR] - mass * (speed + self.response * applied - self.motor_speed))
                .within(self.max_motor_impulse)
                .only(self.driven);
            applied += motor - old[MOTOR];
        }

        // Short of a limit, the coordinate may reach it within one substep and no sooner.
        let approaching = Softness { bias_rate: zero.constant(substep.inverse_h), mass_scale: zero.constant(1.0) };
        let room = self.value - self.limits[0];
        let lower = Softness::select(room.positive() & !self.locked, approaching, softness).impulse(
            old[LOWER],
            mass,
            speed + self.response * applied,
            room,
        );
        let lower = F::select(self.locked, lower, lower.at_least(zero));
        applied += lower - old[LOWER];
        let room = self.limits[1] - self.value;
        let upper = Softness::select(room.positive(), approaching, softness).impulse(
            old[UPPER],
            mass,
            -(speed + self.response * applied),
            room,
        );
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
        let (pair, anchors, first_rotation) = source.load();
        let coordinate = C::load(&source, anchors, first_rotation);
        let still = Twist { linear: Vec2Wide::new(zero, zero), angular: zero };
        let (value, jacobian) = coordinate.measure(&[still; 2]);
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
        let [spring, motor, lower, upper] = source.warm_impulses(C::ROW);
        let mut block = Self {
            pair,
            coordinate,
            value,
            jacobian,
            correction: Jacobian { linear: [still.linear; 2], angular: [zero; 2] },
            response: zero,
            mass: zero,
            impulses: [spring.only(driven), motor.only(driven), lower, upper],
            total: zero,
            softness: Softness { bias_rate: zero, mass_scale: zero },
            limits: [low, F::select(locked, zero.constant(Drive::UNLIMITED), high)],
            locked,
            driven,
            has_drive: driven.any(),
            spring: Softness::new(hertz, damping_ratio, h),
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
        self.solve_rows(velocities, self.softness, substep)
    }

    #[inline(always)]
    fn relax(&mut self, substep: &Substep, deltas: &[Twist<F>; 2], velocities: [Twist<F>; 2]) -> [Twist<F>; 2] {
        let old = self.jacobian;
        let impulse = self.impulse();
        let (value, new) = self.coordinate.measure(deltas);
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
        let velocities = self.solve_rows(velocities, rigid, substep);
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
        prefetch(&inputs.row_impulses[C::ROW], item);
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
