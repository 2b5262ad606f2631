//! The kinematic bodies that were given a target pose, and so stop after the next step.

use super::State;
use crate::BodyType;
use glam::Vec2;
use skerry2d_broadphase::clone_reusing_buffers;

#[derive(Debug, Default)]
pub(crate) struct Arriving {
    /// Ascending.
    pub bodies: Vec<u32>,
}

clone_reusing_buffers!(Arriving { bodies });

impl Arriving {
    pub fn contains(&self, body: u32) -> bool {
        self.bodies.binary_search(&body).is_ok()
    }

    pub fn insert(&mut self, body: u32) {
        if let Err(place) = self.bodies.binary_search(&body) {
            self.bodies.insert(place, body);
        }
    }

    pub fn remove(&mut self, body: u32) {
        if let Ok(place) = self.bodies.binary_search(&body) {
            self.bodies.remove(place);
        }
    }
}

impl State {
    /// Stops the bodies that the step has taken to their targets.
    pub fn stop_arrivals(&mut self) {
        for body in self.arriving.bodies.drain(..) {
            if self.bodies.kind(body) == BodyType::Kinematic {
                let motion = &mut self.bodies.states[body as usize];
                motion.velocity = Vec2::ZERO;
                motion.angular_velocity = 0.0;
            }
        }
    }
}
