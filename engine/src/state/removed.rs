//! The user data of what was removed, for the events that still name it.

use super::State;
use crate::{BodyId, ShapeId};
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default)]
pub(crate) struct Removed {
    pub bodies: BTreeMap<BodyId, u64>,
    pub shapes: BTreeMap<ShapeId, u64>,
}

impl State {
    /// Removes a body and all that is kept for it, but remembers its user data and its shapes'.
    pub fn discard_body(&mut self, body: u32) {
        self.removed.bodies.insert(self.bodies.id(body), self.bodies.user_data[body as usize]);
        for part in self.shapes.of_body.iter(body) {
            self.removed.shapes.insert(self.shapes.id(part), shape_data(&self.shapes, part));
        }
        self.characters.remove(body);
        self.arriving.remove(body);
        self.remove_body(body);
    }

    /// Removes a shape, but remembers its user data.
    pub fn discard_shape(&mut self, leader: u32) {
        self.removed.shapes.insert(self.shapes.id(leader), shape_data(&self.shapes, leader));
        self.remove_shape(leader);
    }
}

/// Only a shape's leader is sure to have its latest user data.
fn shape_data(shapes: &super::Shapes, part: u32) -> u64 {
    shapes.user_data[shapes.parts[part as usize].leader as usize]
}
