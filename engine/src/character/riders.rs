//! The characters that stand on one that moves. They go along with it, as they would with any platform.

use super::tolerances::TALLEST_STACK;
use super::walker::Walker;
use super::{Buffers, Outcome, collider};
use crate::BodyType;
use crate::state::State;
use glam::DVec2;
use std::cell::RefCell;

/// A character, then those that stand on it, and so on. They are found as the parts around each are gathered.
pub(super) struct Stack<'a> {
    state: &'a State,
    carrier: u32,
    riders: RefCell<Vec<u32>>,
}

impl<'a> Stack<'a> {
    pub fn on(state: &'a State, carrier: u32) -> Self {
        Self { state, carrier, riders: RefCell::default() }
    }

    /// Whether a part goes along, and so is in nobody's way.
    pub fn holds(&self, part: u32) -> bool {
        let state = self.state;
        let body = state.shapes.body(part);
        let under = |&body: &u32| {
            let own = (state.bodies.kind(body) == BodyType::Kinematic).then(|| state.characters.get(body))??;
            state.bodies.index_of(own.ground?.body).ok()
        };
        let is_held = std::iter::successors(Some(body), under).take(TALLEST_STACK).any(|body| body == self.carrier);
        if is_held && body != self.carrier && !self.riders.borrow().contains(&body) {
            self.riders.borrow_mut().push(body);
        }
        is_held
    }

    /// Where the riders come to if all go along by `shift`. `None` if one cannot.
    pub fn carried(&self, shift: DVec2, buffers: &mut Buffers) -> Option<Vec<Outcome>> {
        let state = self.state;
        let sees = |part: u32| !self.holds(part);
        let mut outcomes = Vec::new();
        // The list grows while it is walked.
        while let Some(rider) = self.rider(outcomes.len()).filter(|_| shift != DVec2::ZERO) {
            let mut controller = *state.characters.get(rider)?;
            let origin = state.bodies.origin(rider);
            let mut walker = Walker::new(state, &controller, collider(state, rider).ok()?, origin, buffers);
            walker.around.sees = &sees;
            if walker.advance(shift).is_some() {
                return None;
            }
            controller.ground.iter_mut().for_each(|ground| ground.point += shift);
            controller.trail.note_move(shift.as_vec2());
            outcomes.push(Outcome::new(controller, origin + shift));
        }
        // The broadphase's order depends on the world's history.
        crate::sort::by_key(&mut outcomes, |outcome| outcome.controller.body);
        Some(outcomes)
    }

    fn rider(&self, place: usize) -> Option<u32> {
        self.riders.borrow().get(place).copied()
    }
}
