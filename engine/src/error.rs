//! Errors, and the checks that raise them.

use crate::ids::{BodyId, CompoundId, GroupId, JointId, ShapeId};
use glam::{DVec2, Vec2};
use std::fmt;

/// The result of a call that can be refused.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call was refused. The world is as it was before the call.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// A number is out of its range, or not a number.
    #[non_exhaustive]
    InvalidValue {
        /// The argument or setting.
        name: &'static str,
        /// The value given.
        value: f64,
        /// What the value must be.
        requirement: &'static str,
    },
    /// An outline has too few distinct points, or encloses no area.
    DegenerateShape(&'static str),
    /// A polygon's outline crosses or touches itself.
    #[non_exhaustive]
    SelfCrossing {
        /// The two edges. Edge `k` runs from point `k` to the next.
        edges: [usize; 2],
    },
    /// The body was removed.
    StaleBody(BodyId),
    /// The shape was removed.
    StaleShape(ShapeId),
    /// The joint was removed, or broke.
    StaleJoint(JointId),
    /// The group was removed.
    StaleGroup(GroupId),
    /// The compound was removed.
    StaleCompound(CompoundId),
    /// A joint would link a body to itself.
    JointToSelf(BodyId),
    /// A group or compound would become its own ancestor.
    Cycle,
    /// The call does not apply to this kind of body, shape or joint.
    NotApplicable(&'static str),
    /// More pairs of shapes overlap than the pair budget allows.
    #[non_exhaustive]
    Crowded {
        /// A point in the crowd.
        position: DVec2,
        /// The number of pairs allowed.
        budget: usize,
    },
    /// The worker threads could not be started.
    Threads(String),
    /// The calling thread flushes subnormal numbers to zero, or does not round to nearest, so it would give other bits.
    /// Some libraries set such a mode, as `torch.set_flush_denormal` does.
    FloatMode,
    /// The bytes are not a snapshot that this release can read.
    BadSnapshot(String),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::InvalidValue { name, value, requirement } => {
                // Widened, an `f32` such as 0.1 would show digits that were never given.
                let narrow = *value as f32;
                let value: &dyn fmt::Debug = if f64::from(narrow) == *value { &narrow } else { value };
                write!(f, "{name} must be {requirement}, but is {value:?}")
            }
            Self::DegenerateShape(cause) => write!(f, "degenerate shape: {cause}"),
            Self::SelfCrossing { edges: [a, b] } => write!(f, "the polygon crosses itself: edges {a} and {b} meet"),
            Self::StaleBody(id) => write!(f, "{id} is not in this world"),
            Self::StaleShape(id) => write!(f, "{id} is not in this world"),
            Self::StaleJoint(id) => write!(f, "{id} is not in this world"),
            Self::StaleGroup(id) => write!(f, "{id} is not in this world"),
            Self::StaleCompound(id) => write!(f, "{id} is not in this world"),
            Self::JointToSelf(id) => write!(f, "a joint cannot link {id} to itself"),
            Self::Cycle => f.write_str("a group or compound cannot be its own ancestor"),
            Self::NotApplicable(cause) => f.write_str(cause),
            Self::Crowded { position, budget } => {
                write!(
                    f,
                    "more than {budget} pairs of shapes overlap, with a crowd at ({:.3}, {:.3})",
                    position.x, position.y
                )
            }
            Self::Threads(cause) => write!(f, "cannot start the worker threads: {cause}"),
            Self::FloatMode => f.write_str(
                "this thread has flush-to-zero or another rounding mode set, which would change the results: \
                 turn that off before stepping",
            ),
            Self::BadSnapshot(cause) => write!(f, "bad snapshot: {cause}"),
        }
    }
}

impl std::error::Error for Error {}

/// Checks of one argument each. All of them refuse NaN.
pub(crate) mod check {
    use super::{DVec2, Error, Result, Vec2};

    /// The largest magnitude of any input. Its square still fits an `f32`.
    pub const LARGEST: f64 = 1e15;

    pub fn that(holds: bool, name: &'static str, value: impl Into<f64>, requirement: &'static str) -> Result<()> {
        if holds { Ok(()) } else { Err(Error::InvalidValue { name, value: value.into(), requirement }) }
    }

    pub fn finite(name: &'static str, value: impl Into<f64>) -> Result<()> {
        let value = value.into();
        that(value.abs() <= LARGEST, name, value, "finite and within 1e15 of zero")
    }

    pub fn non_negative(name: &'static str, value: f32) -> Result<()> {
        finite(name, value)?;
        that(value >= 0.0, name, value, "zero or more")
    }

    pub fn positive(name: &'static str, value: f32) -> Result<()> {
        finite(name, value)?;
        that(value > 0.0, name, value, "above zero")
    }

    pub fn time_step(name: &'static str, dt: f32) -> Result<()> {
        that((1e-6..=10.0).contains(&dt), name, dt, "from 1e-6 to 10 seconds")
    }

    pub fn float_mode() -> Result<()> {
        if skerry2d_solver::has_default_float_mode() { Ok(()) } else { Err(Error::FloatMode) }
    }

    pub fn point(name: &'static str, value: DVec2) -> Result<()> {
        finite(name, value.x).and(finite(name, value.y))
    }

    pub fn vector(name: &'static str, value: Vec2) -> Result<()> {
        point(name, value.as_dvec2())
    }

    pub fn direction(name: &'static str, value: Vec2) -> Result<()> {
        vector(name, value)?;
        that(value.length() > 1e-9, name, value.length(), "a vector of some length")
    }
}
