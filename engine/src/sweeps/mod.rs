//! Continuous collision: a body whose path would take it deep into something meets it on the way.
//!
//! Box2D moves a fast body back to its first time of impact, and drops the rest of the step. Here the impact is solved, and
//! the body goes on from there.
//!
//! - *Time* runs from 0 at the start of the step to 1 at its end.
//! - A body's *motion* is its shift and turn over a whole step, taken as steady.
//! - A *leg* is one such motion, from an impact or from the start to the end of the step. A *flight* is a body's legs.
//!
//! | When | Module | Job |
//! |---|---|---|
//! | Before the solve | `kinematic` | Lists the bodies in the way of fast kinematic ones, and wakes those that are hit |
//! | On the workers | `prefilter` | Sweeps the solved paths against the walls, to find the few that hit one |
//! | | `retry` | Solves again, with a contact at each impact of a jointed body |
//! | In the finish | `paths` | Finds the pairs of dynamic bodies whose paths meet |
//! | | `flights` | Takes the bodies that meet something from impact to impact, in order of time, to the end of the step |
//!
//! One impact is found by `search` and `impact`, gets its contacts from `contact`, is solved by `response` with `impulses`
//! and `slide`, and leaves its arbiter and events through `record`.
//!
//! A path is swept if the body is fast, if it is in the way of a fast kinematic body, or if it ended pressed deep into a
//! *wall*, which is anything that is not dynamic. So whatever moved a body, it cannot cross a wall. Two dynamic bodies are
//! judged by their motion against each other, as `impact::may_pass_through` says.

mod contact;
mod flights;
mod impact;
mod impulses;
mod kinematic;
mod paths;
mod prefilter;
mod record;
mod response;
mod retry;
mod search;
mod slide;
mod traffic;

pub(crate) use flights::{Flights, Launch};
pub(crate) use impact::is_fast;
pub(crate) use kinematic::FastKinematics;
pub(crate) use paths::Travellers;
pub(crate) use prefilter::{Attempt, Prefilter, add_slow_bodies};
pub(crate) use record::ImpactRecord;
pub(crate) use retry::Retry;
