//! What shapes are made of.

use crate::error::{Result, check};
use glam::Vec2;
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

/// A shape's surface. Start from [`Material::default`], or from a shape's own.
///
/// ```
/// # use skerry2d::prelude::*;
/// let ice = Material::default().friction(0.02).friction_rule(Combine::Min);
/// let rink = Shape::rectangle(60.0, 1.0).material(ice);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// The coefficient of friction. Default 0.6.
    pub friction: f32,
    /// The share of the approach speed that a bounce gives back. Default 0.
    pub restitution: f32,
    /// The torque that resists rolling, as a share of the normal force times the rounder shape's radius. The
    /// higher of the two materials' applies. Default 0.
    pub rolling_resistance: f32,
    /// The speed at which the surface runs clockwise around the shape, in units a second, so that the top of a
    /// conveyor carries to the right. Where y points down, it carries to the left. Default 0.
    pub surface_speed: f32,
    /// How friction combines. Default `None`.
    pub friction_rule: Option<Combine>,
    /// How restitution combines. Default `None`.
    pub restitution_rule: Option<Combine>,
}

impl Default for Material {
    fn default() -> Self {
        Self {
            friction: 0.6,
            restitution: 0.0,
            rolling_resistance: 0.0,
            surface_speed: 0.0,
            friction_rule: None,
            restitution_rule: None,
        }
    }
}

impl Material {
    /// Sets the coefficient of friction, which is zero or more.
    #[must_use]
    pub fn friction(self, coefficient: f32) -> Self {
        Self { friction: coefficient, ..self }
    }

    /// Sets the restitution: 0 for no bounce, and 1 for a full one.
    #[must_use]
    pub fn restitution(self, coefficient: f32) -> Self {
        Self { restitution: coefficient, ..self }
    }

    /// Sets the rolling resistance, which is zero or more.
    #[must_use]
    pub fn rolling_resistance(self, coefficient: f32) -> Self {
        Self { rolling_resistance: coefficient, ..self }
    }

    /// Sets the surface speed, in units a second clockwise.
    #[must_use]
    pub fn surface_speed(self, speed: f32) -> Self {
        Self { surface_speed: speed, ..self }
    }

    /// Sets how the friction combines with another material's.
    #[must_use]
    pub fn friction_rule(self, rule: Combine) -> Self {
        Self { friction_rule: Some(rule), ..self }
    }

    /// Sets how the restitution combines with another material's.
    #[must_use]
    pub fn restitution_rule(self, rule: Combine) -> Self {
        Self { restitution_rule: Some(rule), ..self }
    }

    pub(crate) fn check(&self) -> Result<()> {
        check::non_negative("friction", self.friction)?;
        check::non_negative("restitution", self.restitution)?;
        check::non_negative("rolling_resistance", self.rolling_resistance)?;
        check::finite("surface_speed", self.surface_speed)
    }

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

/// What fills a fluid shape.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fluid {
    /// Kilograms to a square unit. Shapes of lower density float. Default 1.
    pub density: f32,
    /// The rate, per second, at which a fully immersed circle loses its speed. Default 1.
    pub viscosity: f32,
    /// The gravity that buoyancy opposes, in units a second squared, if not the world's. Default `None`.
    pub gravity: Option<Vec2>,
}

impl Default for Fluid {
    fn default() -> Self {
        Self::new(1.0, 1.0)
    }
}

impl Fluid {
    /// A fluid under the world's gravity, with a density in kilograms to a square unit and a viscosity per second.
    pub fn new(density: f32, viscosity: f32) -> Self {
        Self { density, viscosity, gravity: None }
    }

    /// Gives the fluid a gravity of its own, in units a second squared.
    #[must_use]
    pub fn gravity(mut self, gravity: impl Into<Vec2>) -> Self {
        self.gravity = Some(gravity.into());
        self
    }

    pub(crate) fn check(&self) -> Result<()> {
        check::non_negative("fluid density", self.density)?;
        check::non_negative("viscosity", self.viscosity)?;
        check::vector("fluid gravity", self.gravity.unwrap_or_default())
    }
}
