//! What is kept for an arbiter: a pair of parts that interact. Box2D calls it a contact.

use crate::events::InteractionKind;
use skerry2d_broadphase::PairKey;
use skerry2d_solver::{Manifold, Traction};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Life {
    /// The slot holds no arbiter.
    Free,
    /// Neither body is active, and no step looks at the arbiter.
    Dormant,
    Awake,
}

/// Why a collision is not solved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Ignore {
    No,
    ThisStep,
    UntilParted,
    /// The shape came at a one-way platform from an open side.
    PassingThrough,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ArbiterRecord {
    pub key: PairKey,
    /// In the order of the key.
    pub bodies: [u32; 2],
    /// The low bits of the step in which the manifold was made.
    pub renewed: u32,
    pub kind: InteractionKind,
    pub life: Life,
    pub ignore: Ignore,
    /// Whether it is a collision with a one-way platform, or with a shape that wants the hook.
    pub needs_pre_solve: bool,
}

impl ArbiterRecord {
    /// Whether the solver acts on it, so that it links its bodies' islands.
    #[inline]
    pub fn is_constraint(&self) -> bool {
        self.kind != InteractionKind::Sensor && self.ignore == Ignore::No
    }

    /// Whether it goes through SAT in every step in which it is awake. A plain collision does so only when its shapes
    /// have drifted.
    #[inline]
    pub fn updates_every_step(&self) -> bool {
        self.kind != InteractionKind::Collision || self.needs_pre_solve
    }

    /// The body that is not `body`.
    pub fn other(&self, body: u32) -> u32 {
        debug_assert!(self.bodies.contains(&body));
        self.bodies[usize::from(self.bodies[0] == body)]
    }
}

/// What the solver needs to know of a collision: its points and materials.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ContactConstraint {
    pub manifold: Manifold,
    pub traction: Traction,
}

/// A pair that has begun to interact.
#[derive(Clone, Copy, Debug)]
pub(crate) struct NewArbiter {
    pub key: PairKey,
    pub kind: InteractionKind,
    pub constraint: ContactConstraint,
    /// How far the shapes may drift against each other before the manifold is made again.
    pub drift_budget: f32,
}

/// An arbiter's new manifold.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Renewal {
    pub slot: u32,
    pub constraint: ContactConstraint,
    /// The forces to warm start from, which have followed their points.
    pub forces: [f32; 3],
    pub drift_budget: f32,
}
