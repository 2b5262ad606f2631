//! What shapes are made of.

use super::{Fluid, Material};
use skerry2d_solver::lanes::Float;

/// How the coefficients of two touching materials combine. If they name different rules, the later in this
/// list wins; if only one names a rule, that one does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Combine {
    /// `sqrt(a b)`, which friction uses unless told otherwise.
    GeometricMean,
    /// `(a + b) / 2`.
    Average,
    /// The lower.
    Min,
    /// `a b`.
    Multiply,
    /// The higher, which restitution uses unless told otherwise.
    Max,
}

impl Combine {
    #[inline]
    fn apply(self, a: f32, b: f32) -> f32 {
        match self {
            Self::GeometricMean => (a * b).sqrt(),
            Self::Average => 0.5 * (a + b),
            Self::Min => a.at_most(b),
            Self::Multiply => a * b,
            Self::Max => a.at_least(b),
        }
    }
}

impl Material {
    /// The friction and restitution between two materials.
    #[inline]
    pub(crate) fn combined(&self, other: &Self) -> [f32; 2] {
        [
            self.friction_rule
                .max(other.friction_rule)
                .unwrap_or(Combine::GeometricMean)
                .apply(self.friction, other.friction),
            self.restitution_rule
                .max(other.restitution_rule)
                .unwrap_or(Combine::Max)
                .apply(self.restitution, other.restitution),
        ]
    }
}

impl Fluid {
    /// A fluid under the world's gravity, with a density in kilograms to a square unit and a viscosity per second.
    pub fn new(density: f32, viscosity: f32) -> Self {
        Self { density, viscosity, ..Self::DEFAULT }
    }
}
