//! When each body or joint left the world, and why, for the marks on the page's slider.
//!
//! It is a table like the others, with a row for each body and then one for each joint. A row is written once, with the
//! step and the cause. So the film's budget covers it, and the step stays exact however the frames are thinned.

use super::cast::Cast;
use super::changes::{self, COLUMNS, Row};
use skerry2d::{BodyId, Event, World};
use std::collections::BTreeMap;

/// `page/losses.js` has the same numbers.
#[derive(Clone, Copy)]
enum Cause {
    Removed = 1,
    Diverged = 2,
    Broke = 3,
}

pub struct Losses {
    /// The bodies that the world had after the last step.
    present: Vec<BodyId>,
    /// A body that diverged can still be removed, but it was lost at the first of the two.
    is_lost: Vec<bool>,
    first_joint_row: usize,
    /// Since the last frame, by row.
    news: BTreeMap<usize, Row>,
}

impl Losses {
    pub fn new(world: &World, cast: &Cast) -> Self {
        Self {
            present: world.bodies().map(|body| body.id()).collect(),
            is_lost: vec![false; cast.bodies.len() + cast.joints.len()],
            first_joint_row: cast.bodies.len(),
            news: BTreeMap::new(),
        }
    }

    /// Call it after every step. `step` counts from the first frame's.
    pub fn watch(&mut self, step: u64, world: &World) {
        // A removal gives no event. A scene's actions add no body, so the count tells when to look for one.
        if world.body_count() < self.present.len() {
            let removed: Vec<BodyId> = self.present.extract_if(.., |&mut body| world.body(body).is_err()).collect();
            removed.into_iter().for_each(|body| self.note(body.index(), step, Cause::Removed));
        }
        for event in world.events() {
            match *event {
                Event::Diverged(body) => self.note(body.index(), step, Cause::Diverged),
                Event::JointBroke { joint, .. } => self.note(self.first_joint_row + joint.index(), step, Cause::Broke),
                _ => {}
            }
        }
    }

    /// What changed in the table since the last call.
    pub fn take_changes(&mut self) -> Vec<u8> {
        changes::encode(std::mem::take(&mut self.news).into_iter())
    }

    fn note(&mut self, index: usize, step: u64, cause: Cause) {
        if std::mem::replace(&mut self.is_lost[index], true) {
            return;
        }
        let mut row = [0; COLUMNS];
        row[0] = step as i64;
        row[1] = cause as i64;
        self.news.insert(index, row);
    }
}
