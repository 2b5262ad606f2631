//! A world's state at one moment, and its portable byte form.
//!
//! The bytes hold only what cannot be worked out again, in an order that no history changes. Reading checks them
//! and builds every cache afresh, so the layout in memory is free to change. Each format has records of its own, which
//! `convert` turns into the engine's types and back.

#[cfg(feature = "testing")]
mod audit;
mod codec;
mod convert;
mod diff;
mod envelope;
mod extras;
mod fields;
mod format_1;
mod format_2;
mod formats;
mod read;
mod record;
mod write;

#[cfg(feature = "testing")]
pub(crate) use audit::audit;

pub use diff::{Difference, StatePart};

use crate::SIMULATION_VERSION;
use crate::error::{Error, Result};
use crate::state::{Report, State};
use skerry2d_broadphase::clone_reusing_buffers;

/// Everything that a world's future depends on, at one moment. Ids keep their meaning in it.
///
/// ```
/// use skerry2d::prelude::*;
///
/// let mut world = World::new(Settings::default())?;
/// let ball = world.add_body(Body::dynamic().shape(Shape::circle(0.5)))?;
/// let bytes = world.snapshot().to_bytes();
///
/// let mut copy = World::new(Settings::default().threads(1))?;
/// copy.restore(&Snapshot::from_bytes(&bytes)?);
/// world.step(1.0 / 60.0)?;
/// copy.step(1.0 / 60.0)?;
/// assert_eq!(copy.body(ball)?.position(), world.body(ball)?.position());
/// # Ok::<(), Error>(())
/// ```
pub struct Snapshot {
    pub(crate) state: State,
    /// Empty unless the world is for rollback.
    pub(crate) report: Report,
    pub(crate) simulation_version: u32,
}

clone_reusing_buffers!(Snapshot { state, report, simulation_version });

impl Snapshot {
    /// The number of steps that the world had taken.
    pub fn step_count(&self) -> u64 {
        self.state.step_count
    }

    /// The [`SIMULATION_VERSION`] of the release that took the snapshot. If that is not this release's, a restored
    /// world is whole, but does not go on with the bits that it would have had there.
    pub fn simulation_version(&self) -> u32 {
        self.simulation_version
    }

    /// The snapshot in a form that this release and every later one can read, on any platform. Equal states give
    /// equal bytes, whatever their history.
    pub fn to_bytes(&self) -> Vec<u8> {
        envelope::seal(self.simulation_version, |out| write::state(&self.state, &self.report, out))
    }

    /// The inverse of [`to_bytes`](Self::to_bytes). It takes memory in proportion to the length of `bytes`.
    ///
    /// # Errors
    /// [`Error::BadSnapshot`] if the bytes are cut short or damaged, come from a newer release, or describe an
    /// impossible world.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let envelope::Opened { format, simulation_version, contents } = envelope::open(bytes)?;
        let (state, report) = formats::reader(format)(contents).map_err(|error| match error {
            Error::BadSnapshot(_) => error,
            _ => Error::BadSnapshot(error.to_string()),
        })?;
        Ok(Self { state, report, simulation_version })
    }
}

impl Default for Snapshot {
    /// The snapshot of an empty world with the default settings.
    fn default() -> Self {
        Self { state: State::default(), report: Report::default(), simulation_version: SIMULATION_VERSION }
    }
}

impl std::fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Snapshot").field("steps", &self.step_count()).finish_non_exhaustive()
    }
}
