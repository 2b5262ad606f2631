//! Continuous collision: a body whose path would take it deep into something meets it on the way.
//!
//! | When | Module | Job |
//! |---|---|---|
//! | Before the solve | `paddles` | Lists the bodies in the way of fast kinematic ones, and wakes those that are hit |
//! | On the workers | `scout` | Sweeps the solved paths, to find the few that hit something |
//! | | `retry` | Solves again, with a contact at each impact of a jointed body |
//! | In the finish | `flights` | Takes the others from impact to impact, in order of time, to the end of the step |
//!
//! A path is swept if the body is fast, if it is in the way of a fast kinematic body, or if it ended pressed deep into
//! something that is not dynamic. So whatever moved a body, it cannot cross such geometry.

mod contact;
mod flights;
mod impact;
mod impulses;
mod paddles;
mod response;
mod retry;
mod scout;
mod search;
mod slide;
mod strike;

pub(super) use flights::Flights;
pub(super) use paddles::Paddles;
pub(super) use scout::Scout;
pub(super) use strike::Strike;

use skerry2d_broadphase::Aabb;

/// A box grown by `reach`, and by more than rounding could take back.
fn grown(aabb: &Aabb, reach: f32) -> Aabb {
    let reach = 1.01 * f64::from(reach);
    Aabb::rounded_outward(aabb.min.as_dvec2() - reach, aabb.max.as_dvec2() + reach)
}
