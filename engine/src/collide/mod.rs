//! What happens between two parts: SAT with clipping, seams, one-way platforms, and times of impact. It only reads the
//! state.

mod batch;
mod collision;
mod constraint;
mod hook;
pub(crate) mod one_way;
mod posed_pair;
mod sat;
mod seams;
mod sweep;

pub(crate) use batch::Collider;
pub(crate) use collision::Collision;
pub(crate) use constraint::contact_constraint;
pub(crate) use hook::{Hook, PendingContact};
pub(crate) use posed_pair::PosedPair;
#[cfg(feature = "testing")]
pub(crate) use seams::contact_surface;
pub(crate) use seams::{FoundSeams, Joining, flush_of, solid};
pub(crate) use sweep::{Moment, Motion, Path};
