//! The description of a character.

use crate::error::{Result, check};
use glam::Vec2;

/// The steepest slope that a limit may name, in radians: just short of a wall.
const STEEPEST: f32 = 1.55;

/// How a character walks. [`World::add_character`](crate::World::add_character) checks it. Lengths are in world units.
///
/// ```
/// # use skerry2d::prelude::*;
/// let on_a_screen = Character::default().up([0.0, -1.0]).step_height(12.0).max_climb(50_f32.to_radians());
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct Character {
    /// Which way is up, in the world, at any length. It does not turn the body. Default `[0, 1]`.
    pub up: Vec2,
    /// The gap that it keeps to all else, above zero. By default 10 mm times the world's units per metre.
    pub skin: Option<f32>,
    /// The steepest slope that it can walk up, in radians from 0 to 1.55. Default 45 degrees.
    pub max_climb: f32,
    /// The slope beyond which it slides down, in radians from 0 to 1.55. Default 45 degrees.
    pub min_slide: f32,
    /// The highest step that it walks up. By default a fifth of its height.
    pub step_height: Option<f32>,
    /// The furthest that it is pulled down, to stay on ground that it was standing on. By default a fifth of its height.
    pub snap: Option<f32>,
    /// The mass with which it pushes dynamic bodies and weighs on them, in kilograms. With zero it does neither.
    /// Default 1.
    pub mass: f32,
}

impl Default for Character {
    fn default() -> Self {
        let slope = std::f32::consts::FRAC_PI_4;
        Self { up: Vec2::Y, skin: None, max_climb: slope, min_slide: slope, step_height: None, snap: None, mass: 1.0 }
    }
}

impl Character {
    /// Sets [`up`](field@Self::up).
    pub fn up(self, direction: impl Into<Vec2>) -> Self {
        Self { up: direction.into(), ..self }
    }

    /// Sets the [`skin`](field@Self::skin), in world units.
    pub fn skin(self, gap: f32) -> Self {
        Self { skin: Some(gap), ..self }
    }

    /// Sets [`max_climb`](field@Self::max_climb), in radians.
    pub fn max_climb(self, radians: f32) -> Self {
        Self { max_climb: radians, ..self }
    }

    /// Sets [`min_slide`](field@Self::min_slide), in radians.
    pub fn min_slide(self, radians: f32) -> Self {
        Self { min_slide: radians, ..self }
    }

    /// Sets the [`step_height`](field@Self::step_height), in world units. With zero it takes no steps.
    pub fn step_height(self, height: f32) -> Self {
        Self { step_height: Some(height), ..self }
    }

    /// Sets the [`snap`](field@Self::snap), in world units. With zero it leaves the ground where that falls away.
    pub fn snap(self, distance: f32) -> Self {
        Self { snap: Some(distance), ..self }
    }

    /// Sets the [`mass`](field@Self::mass), in kilograms.
    pub fn mass(self, kilograms: f32) -> Self {
        Self { mass: kilograms, ..self }
    }

    pub(crate) fn check(&self) -> Result<()> {
        check::direction("up", self.up)?;
        self.skin.map_or(Ok(()), |skin| check::that((1e-9..=1e9).contains(&skin), "skin", skin, "from 1e-9 to 1e9"))?;
        for (name, slope) in [("max_climb", self.max_climb), ("min_slide", self.min_slide)] {
            check::that((0.0..=STEEPEST).contains(&slope), name, slope, "from 0 to 1.55 radians")?;
        }
        check::non_negative("step_height", self.step_height.unwrap_or_default())?;
        check::non_negative("snap", self.snap.unwrap_or_default())?;
        check::non_negative("mass", self.mass)
    }
}
