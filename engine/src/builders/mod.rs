//! Descriptions of what to add to a world. They are checked when they are added.

mod body;
mod character;
mod explosion;
mod filter;
mod joint;
mod material;
mod shape;

pub(crate) use body::BodyOptions;
pub(crate) use body::MassSource;
pub use body::{Body, BodyType, MassProperties};
pub use character::Character;
pub use explosion::Explosion;
pub use filter::{Compound, InteractionFilter, InteractionGroup};
pub(crate) use joint::Anchoring;
pub use joint::{Joint, JointKind};
pub use material::{Combine, Fluid, Material};
pub use shape::Shape;
pub(crate) use shape::{Outline, ShapeProps};
