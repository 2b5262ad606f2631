//! A world's state at one moment, and its portable byte form.
//!
//! The bytes hold only what cannot be worked out again, in an order that no history changes. Reading checks them
//! and builds every cache afresh, so the layout in memory is free to change.
//!
//! The contents are tagged `sections`, and a description in them is its `tagged` fields. What is absent has its default.
//! So something new gets a new tag, and no byte form that was released ever changes.

#[cfg(feature = "testing")]
mod audit;
mod codec;
mod diff;
mod earlier;
mod envelope;
mod fields;
mod hash;
mod listing;
mod loader;
mod read;
mod records;
mod sections;
mod tagged;
mod write;

#[cfg(feature = "testing")]
pub(crate) use audit::audit;

pub use diff::{Difference, StatePart};
pub(crate) use hash::Hashes;

use crate::SIMULATION_VERSION;
use crate::error::{Error, Result};
use crate::state::{Moved, Report, State};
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
    pub(crate) report: Report,
    pub(crate) moved: Moved,
    pub(crate) simulation_version: u32,
}

clone_reusing_buffers!(Snapshot { state, report, moved, simulation_version });

impl Snapshot {
    /// With nothing to tell of the last step.
    pub(crate) fn of(state: State) -> Self {
        Self { state, report: Report::default(), moved: Moved::default(), simulation_version: SIMULATION_VERSION }
    }

    /// The length of the world's last step in seconds, if it had taken one.
    #[doc(hidden)]
    pub fn last_dt(&self) -> Option<f32> {
        (self.state.step_count > 0).then_some(self.state.dt)
    }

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
        envelope::seal(self.simulation_version, |out| write::snapshot(self, out))
    }

    /// The inverse of [`to_bytes`](Self::to_bytes). It takes memory in proportion to the length of `bytes`.
    ///
    /// # Errors
    /// [`Error::BadSnapshot`] if the bytes are cut short or damaged, come from a newer release, or describe an
    /// impossible world.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let envelope::Opened { format, simulation_version, contents } = envelope::open(bytes)?;
        let read = match format {
            1 => earlier::read_format_1,
            2 => earlier::read_format_2,
            _ => read::snapshot,
        };
        let snapshot = read(contents).map_err(|error| match error {
            Error::BadSnapshot(_) => error,
            _ => Error::BadSnapshot(error.to_string()),
        })?;
        Ok(Self { simulation_version, ..snapshot })
    }
}

impl Default for Snapshot {
    /// The snapshot of an empty world with the default settings.
    fn default() -> Self {
        Self::of(State::default())
    }
}

impl std::fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Snapshot").field("steps", &self.step_count()).finish_non_exhaustive()
    }
}
