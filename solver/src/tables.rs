//! A pack's bodies as its constraints see them.

use crate::lanes::{Float, MOST_LANES, Record};
use crate::pool::hands::Hands;
use crate::records::body::BodyState;
use std::cell::Cell;

/// A slice whose length is a power of two. Masking an index proves it in range, so a gather has no branches.
pub(crate) struct Table<'a, T> {
    items: &'a [T],
    last: usize,
}

impl<T> Clone for Table<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Table<'_, T> {}

impl<'a, T> Table<'a, T> {
    #[inline(always)]
    pub fn new(items: &'a [T]) -> Self {
        assert!(items.len().is_power_of_two());
        Self { items, last: items.len() - 1 }
    }

    #[inline(always)]
    pub fn at(self, index: u32) -> &'a T {
        debug_assert!(index as usize <= self.last);
        &self.items[..=self.last][index as usize & self.last]
    }
}

/// Makes the items of a [`Table`] at least `count` long. They never shrink.
pub(crate) fn grow<T: Clone>(items: &mut Vec<T>, count: usize, filler: T) {
    items.resize(count.next_power_of_two().max(items.len()), filler);
}

/// The velocities, and the displacements and turns so far in this step.
#[derive(Clone, Copy)]
pub(crate) struct PackBodies<'a> {
    velocity: Table<'a, Cell<Record>>,
    delta: &'a [Record],
}

impl<'a> PackBodies<'a> {
    #[inline(always)]
    pub fn new(velocity: &'a mut [Record], delta: &'a [Record]) -> Self {
        Self { velocity: Table::new(Cell::from_mut(velocity).as_slice_of_cells()), delta }
    }

    /// Bodies below this number have a velocity each. Higher ones wrap around.
    pub fn capacity(self) -> usize {
        self.velocity.last + 1
    }

    #[inline(always)]
    pub fn velocity(self, body: u32) -> Record {
        self.velocity.at(body).get()
    }

    #[inline(always)]
    pub fn set_velocity(self, body: u32, velocity: Record) {
        self.velocity.at(body).set(velocity);
    }

    #[inline(always)]
    pub fn delta(self, body: u32) -> Record {
        // With the same mask, a kernel that reads both tables finds each body once.
        *Table { items: self.delta, last: self.velocity.last }.at(body)
    }
}

/// Copies a pack's own bodies and its stand-ins from the world.
pub(crate) fn load_states<F: Float>(
    token: F::Token,
    table: &mut Vec<BodyState>,
    bodies: &[u32],
    world: &[BodyState],
    hands: &mut Hands,
) {
    grow(table, bodies.len().next_multiple_of(MOST_LANES), BodyState::WORLD);
    let length = hands.run_length(bodies.len());
    hands.for_each(table.chunks_mut(length).zip(bodies.chunks(length)), |(states, bodies)| {
        F::vectorize(
            token,
            #[inline(always)]
            || {
                for (state, &body) in states.iter_mut().zip(bodies) {
                    // A joint to the world names a body that does not exist.
                    *state = *world.get(body as usize).unwrap_or(&BodyState::WORLD);
                }
            },
        );
    });
}
