//! Keeps [`World::moved_bodies`](super::World::moved_bodies) true across a restore.
//!
//! A body that moved in the future that was abandoned may lie asleep in the new one, and no step would list it. A game
//! may read the list after each step that it takes again, or only once it has caught up. So all that the restore or any
//! of those steps moved stays listed until the world has passed the step that it was at.

use crate::state::Bodies;
use crate::state::storage::BitSet;

#[derive(Clone, Debug, Default)]
pub(super) struct Displaced {
    bodies: BitSet,
    /// The last step count at which they are listed.
    until: u64,
}

impl Displaced {
    /// Notes what differs between the bodies at step `now` and those that are about to replace them.
    pub fn note_restore(&mut self, now: u64, present: &Bodies, restored: &Bodies) {
        self.until = self.until.max(now + 1);
        let pose = |bodies: &Bodies, body: u32| (bodies.origin(body), bodies.states[body as usize].angle);
        let mut compare = |indices: std::ops::Range<usize>| {
            for body in indices.map(|index| index as u32).filter(|&body| restored.slots.is_used(body)) {
                let is_same_body = present.slots.holds(body, restored.slots.generation(body));
                if !is_same_body || pose(present, body) != pose(restored, body) {
                    self.bodies.set(body, true);
                }
            }
        };
        // Like the restore itself, this skips what was not written in between.
        restored.states.for_each_unshared(&present.states, &mut compare);
        restored.slots.generations().for_each_unshared(present.slots.generations(), &mut compare);
    }

    /// Notes the bodies that the step numbered `now` moved, or forgets all if the world has caught up.
    pub fn note_step(&mut self, now: u64, moved: impl Iterator<Item = u32>) {
        if now <= self.until {
            moved.for_each(|body| _ = self.bodies.set(body, true));
        } else if self.until > 0 {
            self.clear();
        }
    }

    pub fn clear(&mut self) {
        self.bodies.clear();
        self.until = 0;
    }

    /// What to list besides the last step's bodies, ascending. It may repeat those.
    pub fn bodies(&self) -> impl Iterator<Item = u32> {
        self.bodies.iter()
    }
}
