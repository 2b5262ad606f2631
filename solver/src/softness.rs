//! A damped spring as a constraint (Catto, "Soft Constraints", GDC 2011).
//!
//! A row with error `C` and effective mass `m` is given a spring of frequency `omega` and damping ratio `zeta`. Over a
//! substep of length `h`, implicit Euler takes its force at the rate `u` that the row ends with:
//!
//! ```text
//! p = -h m (omega^2 (C + h u) + 2 zeta omega u)
//! ```
//!
//! If the row's rate is `v` while its impulse is `p0`, then `u = v + (p - p0) / m`. Solving for `p` gives
//!
//! ```text
//! p = mass_scale (p0 - m (v + bias_rate C))
//!
//! bias_rate  = omega / (2 zeta + h omega)
//! mass_scale = s / (1 + s),  where  s = h omega (2 zeta + h omega)
//! ```
//!
//! Box2D's `impulseScale` is `1 - mass_scale`. A rigid row has a `mass_scale` of one.

use crate::lanes::Float;
use crate::tolerances::{IMPLICIT_SPRING, LEAST_LEAD};

/// The coefficients of one implicit step of a spring.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Softness<F> {
    pub bias_rate: F,
    pub mass_scale: F,
}

impl<F: Float> Softness<F> {
    #[inline(always)]
    pub fn new(hertz: F, damping_ratio: F, h: f32) -> Self {
        let omega = hertz * std::f32::consts::TAU;
        let damping = damping_ratio * 2.0 + omega * h;
        let stiffness = omega * h * damping;
        Self { bias_rate: omega * damping.reciprocal_or_zero(), mass_scale: stiffness / (stiffness + 1.0) }
    }

    /// The steady error under a load that would change the row's rate by one unit in each substep: `1 / (s bias_rate)`.
    #[inline(always)]
    pub fn give_per_speed(self) -> F {
        (self.mass_scale.constant(1.0) - self.mass_scale) * (self.mass_scale * self.bias_rate).reciprocal_or_zero()
    }

    #[inline(always)]
    pub fn splat(token: F::Token, scalar: Softness<f32>) -> Self {
        Self { bias_rate: F::splat(token, scalar.bias_rate), mass_scale: F::splat(token, scalar.mass_scale) }
    }

    #[inline(always)]
    pub fn select(mask: F::Mask, yes: Self, no: Self) -> Self {
        Self {
            bias_rate: F::select(mask, yes.bias_rate, no.bias_rate),
            mass_scale: F::select(mask, yes.mass_scale, no.mass_scale),
        }
    }

    /// The impulse after one implicit step, before any clamping.
    #[inline(always)]
    pub fn impulse(self, impulse: F, mass: F, speed: F, error: F) -> F {
        (impulse - mass * (speed + self.bias_rate * error)) * self.mass_scale
    }
}

/// A spring that the user has asked for. It is physics, and no stand-in for a rigid row, so it must keep its energy.
///
/// Its force is taken at `C + lead h u`. A `lead` of one is the implicit step above, which adds a damping ratio of `h omega / 2`.
/// A `lead` of zero is symplectic Euler, which adds none, but is stable only while `(h omega)^2 < 4`, summed over the springs
/// that share a body. So the lead rises from nearly zero to one as the spring gets too stiff for the substep.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spring<F> {
    pub softness: Softness<F>,
    /// The `s` of this module's head.
    pub stiffness: F,
    lead: F,
}

impl<F: Float> Spring<F> {
    #[inline(always)]
    pub fn new(hertz: F, damping_ratio: F, h: f32) -> Self {
        let omega = hertz * std::f32::consts::TAU;
        let share = omega * omega * (h * h / IMPLICIT_SPRING);
        let lead = (share * share).at_least(hertz.constant(LEAST_LEAD)).at_most(hertz.constant(1.0));
        let damping = damping_ratio * 2.0 + lead * omega * h;
        let stiffness = omega * h * damping;
        let softness =
            Softness { bias_rate: omega * damping.reciprocal_or_zero(), mass_scale: stiffness / (stiffness + 1.0) };
        Self { softness, stiffness, lead }
    }

    #[inline(always)]
    pub fn none(zero: F) -> Self {
        Self { softness: Softness { bias_rate: zero, mass_scale: zero }, stiffness: zero, lead: zero }
    }

    /// The error for the relaxing pass, given those from before and after the bodies moved. The later one alone would give
    /// the velocity another force than moved the bodies, and that damps as an implicit step does.
    #[inline(always)]
    pub fn relaxed(&self, before: F, after: F) -> F {
        before + (after - before) * self.lead
    }
}
