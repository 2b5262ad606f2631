//! What happened in a step.

use crate::ids::{BodyId, JointId, ShapeId};
use glam::{DVec2, Vec2};

/// The ways in which two shapes can interact.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum InteractionKind {
    /// They are solid to each other, and within the contact margin of 20 mm.
    Collision,
    /// They overlap, and one is a sensor.
    Sensor,
    /// They overlap, and one is a fluid.
    Fluid,
}

/// Two shapes that interact. In an [`Event::End`] the ids may be stale, and
/// [`World::body_user_data`](crate::World::body_user_data) still tells whose they were.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Interaction {
    /// How they interact.
    pub kind: InteractionKind,
    /// The shapes.
    pub shapes: [ShapeId; 2],
    /// Their bodies, in the same order.
    pub bodies: [BodyId; 2],
}

impl Interaction {
    /// If `body` is one of the two, the other.
    pub fn other(&self, body: BodyId) -> Option<BodyId> {
        other_of(self.bodies, body)
    }

    /// If `shape` is one of the two, the other.
    pub fn other_shape(&self, shape: ShapeId) -> Option<ShapeId> {
        other_of(self.shapes, shape)
    }
}

/// A collision above the world's [`hit_speed`](crate::Settings::hit_speed).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The shapes.
    pub shapes: [ShapeId; 2],
    /// Their bodies, in the same order.
    pub bodies: [BodyId; 2],
    /// Where they met, in the world.
    pub point: DVec2,
    /// The unit normal from the first shape to the second.
    pub normal: Vec2,
    /// How fast they approached along the normal, in units a second.
    pub speed: f32,
    /// Always a collision. It gives [`Event`] a place for its tag, which keeps it to one cache line.
    pub(crate) kind: InteractionKind,
}

impl Hit {
    /// If `body` is one of the two, the other.
    pub fn other(&self, body: BodyId) -> Option<BodyId> {
        other_of(self.bodies, body)
    }

    /// If `shape` is one of the two, the other.
    pub fn other_shape(&self, shape: ShapeId) -> Option<ShapeId> {
        other_of(self.shapes, shape)
    }
}

pub(crate) fn other_of<T: Copy + PartialEq>(pair: [T; 2], one: T) -> Option<T> {
    pair.iter().position(|&own| own == one).map(|side| pair[1 - side])
}

/// Something that happened in the last step, or through an edit before it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Event {
    /// Two shapes began to interact. Exactly one `End` follows in time.
    Begin(Interaction),
    /// They parted, or one was removed, disabled or filtered out, or the kind changed. Sleep ends nothing.
    End(Interaction),
    /// Two shapes collided hard.
    Hit(Hit),
    /// A dynamic body fell asleep.
    Sleep(BodyId),
    /// A dynamic body woke.
    Wake(BodyId),
    /// A joint passed a breaking limit and was removed.
    #[non_exhaustive]
    JointBroke {
        /// The joint, which is now stale.
        joint: JointId,
        /// Its user data.
        user_data: u64,
        /// The bodies that it linked.
        bodies: [BodyId; 2],
    },
    /// A body's state stopped being finite. It was put back at its last finite pose, at rest, and disabled.
    Diverged(BodyId),
}

const _: () = assert!(size_of::<Event>() <= 64);
