//! The physics of each kind of constraint.
//!
//! # Notation
//!
//! A constraint joins bodies `a` and `b`, with velocities `v`, angular velocities `w`, masses `m` and inertias `I`. `r`
//! goes from a body's centre of mass to the point that is constrained. `r x d` is the plane's cross product.
//!
//! A *row* is one scalar function `C` of the two poses. Its rate is linear in the velocities, `C' = J v`, and the
//! coefficients `J` are its Jacobian. An impulse `p` along the row changes the velocities by `M^-1 J^T p`, and so the
//! rate by `K p`, where `K = J M^-1 J^T`. Here `K` is called the *response*, and `1 / K` the effective *mass*.
//!
//! A rigid row adds `-mass C'` to its impulse, and then clamps the sum. `softness` derives the same step for a spring.

pub(crate) mod axis;
pub(crate) mod block;
pub(crate) mod bounce;
pub(crate) mod contact;
pub(crate) mod coordinate;
pub(crate) mod fluid;
pub(crate) mod joint;
pub(crate) mod pair;
pub(crate) mod point;
#[cfg(test)]
mod rig;
