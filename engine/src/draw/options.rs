//! What to draw.

use super::class::Coloring;
use crate::{FixedStep, Point};
use glam::DVec2;

/// What [`World::draw`](crate::World::draw) draws. By default: every shape and joint where it is now, by island.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct DrawOptions {
    pub(super) coloring: Coloring,
    pub(super) view: Option<[DVec2; 2]>,
    pub(super) joints: bool,
    pub(super) contacts: bool,
    pub(super) convex_parts: bool,
    /// How far through the last step.
    pub(super) fraction: f32,
}

impl Default for DrawOptions {
    fn default() -> Self {
        Self {
            coloring: Coloring::Island,
            view: None,
            joints: true,
            contacts: false,
            convex_parts: false,
            fraction: 1.0,
        }
    }
}

impl DrawOptions {
    /// How the solid shapes of dynamic bodies are classed. Default [`Coloring::Island`].
    pub fn coloring(self, coloring: Coloring) -> Self {
        Self { coloring, ..self }
    }

    /// Draws only the shapes that touch this box in the world, their contacts within it, and the joints whose own box
    /// touches it. Figures are not clipped. The broadphase finds the shapes, so those elsewhere cost nothing.
    pub fn view(self, min: impl Into<Point>, max: impl Into<Point>) -> Self {
        Self { view: Some([min.into().0, max.into().0]), ..self }
    }

    /// Whether joints are drawn. Default `true`.
    pub fn joints(self, drawn: bool) -> Self {
        Self { joints: drawn, ..self }
    }

    /// Whether contact points are drawn. Default `false`.
    pub fn contacts(self, drawn: bool) -> Self {
        Self { contacts: drawn, ..self }
    }

    /// Whether a concave polygon comes as its convex parts, which a fan of triangles fills, and a chain as its
    /// segments. Default `false`: each shape is one figure.
    pub fn convex_parts(self, split: bool) -> Self {
        Self { convex_parts: split, ..self }
    }

    /// Draws bodies at the [poses](FixedStep::pose) that `clock` gives now. The [`view`](Self::view) still chooses
    /// shapes by where they are in the world, so widen it by one step's travel.
    pub fn interpolated(self, clock: &FixedStep) -> Self {
        Self { fraction: clock.fraction(), ..self }
    }

    pub(super) fn sees(&self, points: &[DVec2]) -> bool {
        self.view.is_none_or(|[min, max]| {
            let (low, high) = points.iter().fold((DVec2::MAX, DVec2::MIN), |(low, high), &p| (low.min(p), high.max(p)));
            low.cmple(max).all() && high.cmpge(min).all()
        })
    }
}
