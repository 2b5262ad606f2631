//! Logs bad input, once.

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use std::fmt::Display;
use std::sync::{Mutex, PoisonError};

/// What has been logged, by entity. Bad input often comes again in every frame, and rollback replays it.
#[derive(Debug, Default)]
pub(crate) struct Refusals(Mutex<EntityHashMap<Vec<&'static str>>>);

impl Refusals {
    /// Logs that a component of `entity` was refused.
    pub fn of_entity(&self, world: &World, entity: Entity, what: &'static str, cause: impl Display) {
        if self.is_new(entity, what) {
            // A name is the user's text, so it is quoted and escaped.
            let name = world.get::<Name>(entity).map(|name| format!(" {:?}", name.as_str())).unwrap_or_default();
            log::error!("the {what} of entity {entity}{name} was refused: {cause}");
        }
    }

    /// Logs that a resource or a call was refused.
    pub fn of_world(&self, what: &'static str, cause: impl Display) {
        if self.is_new(Entity::PLACEHOLDER, what) {
            log::error!("{what} was refused: {cause}");
        }
    }

    pub fn forget(&mut self, entity: Entity) {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner).remove(&entity);
    }

    fn is_new(&self, entity: Entity, what: &'static str) -> bool {
        let mut logged = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let own = logged.entry(entity).or_default();
        let is_new = !own.contains(&what);
        if is_new {
            own.push(what);
        }
        is_new
    }
}
