//! What a renderer is handed.

use super::class::Class;
use super::figure::Figure;
use crate::ids::{JointId, ShapeId};

/// One thing to draw.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Item<'a> {
    /// Its geometry.
    pub figure: Figure<'a>,
    /// What to colour it as.
    pub class: Class,
    /// What it shows.
    pub subject: Subject,
}

/// What an [`Item`] shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Subject {
    /// A shape, or one of its convex parts.
    Shape(ShapeId),
    /// A joint.
    Joint(JointId),
    /// A point at which two shapes collide.
    Contact([ShapeId; 2]),
}
