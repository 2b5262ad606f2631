//! Where the shapes are: the part of the state that boxes, pairs and events are worked out from.

use super::bodies::{Bodies, Status};
use super::shapes::Shapes;
use crate::builders::BodyType;
use crate::events::{Hit, Interaction, InteractionKind};
use crate::geometry::Placed;
use glam::{DVec2, Vec2};
use skerry2d_broadphase::PairKey;

/// A read-only view of the bodies and their shapes, which can be held while another part of the state is changed.
#[derive(Clone, Copy)]
pub(crate) struct Solids<'a> {
    pub bodies: &'a Bodies,
    pub shapes: &'a Shapes,
}

impl<'a> Solids<'a> {
    /// A part where its body is now.
    #[inline]
    pub fn placed(self, part: u32) -> Placed<'a> {
        self.shapes.placed(part, &self.bodies.states[self.shapes.body(part) as usize])
    }

    /// The type of a part's body.
    #[inline]
    pub fn kind_of(self, part: u32) -> BodyType {
        self.bodies.kind(self.shapes.body(part))
    }

    /// The status of a part's body.
    #[inline]
    pub fn status_of(self, part: u32) -> Status {
        self.bodies.status(self.shapes.body(part))
    }

    /// What a `Begin` or an `End` says. The two shapes are in the order of their ids, whichever of their parts met.
    #[inline]
    pub fn interaction(self, key: PairKey, kind: InteractionKind) -> Interaction {
        let leaders = self.shapes.leaders(key);
        Interaction {
            kind,
            shapes: leaders.proxies().map(|part| self.shapes.id(part)),
            bodies: self.shapes.bodies_of(leaders).map(|body| self.bodies.id(body)),
        }
    }

    /// The event of a hard collision between two parts. The normal is from the first to the second.
    pub fn hit(self, key: PairKey, point: DVec2, normal: Vec2, speed: f32) -> Hit {
        let shapes = key.proxies().map(|part| self.shapes.id(part));
        let bodies = self.shapes.bodies_of(key).map(|body| self.bodies.id(body));
        Hit { shapes, bodies, point, normal, speed, kind: InteractionKind::Collision }
    }
}
