//! Descriptions of what to add to a world. They are checked when they are added.
//!
//! Their options are in `fields`, which is generated from the tables in the repository's folder of that name.

mod body;
mod explosion;
mod fields;
mod filter;
mod joint;
mod material;
mod shape;

pub use body::{Body, BodyType, MassProperties};
pub use explosion::Explosion;
pub(crate) use fields::{BodyOptions, Rules, ShapeProps};
pub use fields::{Character, Fluid, Joint, Material};
pub use filter::{Compound, InteractionFilter, InteractionGroup};
pub use joint::JointKind;
pub(crate) use joint::check_motor;
pub use material::Combine;
pub(crate) use shape::Outline;
pub use shape::Shape;
