//! The character controller.

use crate::descriptions::body;
use crate::fields::character_options;
use crate::reply::List;
use skerry2d::{BodyId, BodyType, Character, DVec2};

reads! {
    simulation, world, request;
    characters() => List(world.characters().map(|character| character.id()));
    character_exists(id: BodyId) => world.character(id).is_ok();
    character_description(id: BodyId) => world.character(id)?.description();
    character_ground(id: BodyId) => world.character(id)?.ground();
    character_crushed(id: BodyId) => world.character(id)?.is_crushed();
}

edits! {
    simulation, world, request;
    add_character() => {
        let body = body(request, BodyType::Kinematic);
        world.add_character(body, character_options(request, Character::default()))?
    };
    character_drop(id: BodyId) => world.drop_character(id)?;
    character_configure(id: BodyId) => {
        let options = character_options(request, world.character(id)?.description());
        world.set_character(id, options)?
    };
    character_move(id: BodyId, translation: DVec2, dt: f32) => {
        let moved = world.move_character(id, translation, dt)?;
        let velocity = moved.remaining_velocity((translation / f64::from(dt)).as_vec2());
        (moved.position, moved.translation, velocity, moved.ground, moved.hits, moved.hit_ceiling, moved.is_crushed)
    };
}
