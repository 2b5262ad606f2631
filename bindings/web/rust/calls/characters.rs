//! The character controller.

use super::serve;
use crate::Simulation;
use crate::descriptions::body;
use crate::fields::character_options;
use crate::filter::Filter;
use crate::reply::{List, Write};
use skerry2d::{BodyId, BodyType, Character, DVec2, Movement, Shape};
use wasm_bindgen::prelude::*;

reads! {
    simulation, world, request;
    characters() => List(world.characters().map(|character| character.id()));
    character_exists(id: BodyId) => world.character(id).is_ok();
    character_description(id: BodyId) => world.character(id)?.description();
    character_ground(id: BodyId) => world.character(id)?.ground();
    character_try_move(id: BodyId, translation: DVec2, dt: f32, filter: Filter) =>
        report(world.try_character_move(id, translation, dt, filter.get())?, translation, dt);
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
    character_resize(id: BodyId, shape: Shape) => world.resize_character(id, &shape)?;
}

#[wasm_bindgen]
pub fn character_move(
    simulation: &Simulation,
    #[wasm_bindgen(unchecked_param_type = "number[]")] numbers: &[f64],
) -> Result<Vec<f64>, JsValue> {
    serve(simulation, numbers, |simulation, request, reply| {
        let (id, (translation, dt)): (BodyId, (DVec2, f32)) = request.read();
        let filter: Filter = request.read();
        filter.change(
            simulation,
            |world, filter| drop(world.try_character_move(id, translation, dt, filter)),
            |world, filter| {
                let moved = world.move_character_with(id, translation, dt, filter);
                moved.map(|moved| report(moved, translation, dt).write(reply))
            },
        )
    })
}

fn report(moved: Movement, translation: DVec2, dt: f32) -> impl Write {
    let velocity = moved.remaining_velocity((translation / f64::from(dt)).as_vec2());
    (moved.position, moved.translation, velocity, moved.ground, moved.hits, moved.hit_ceiling, moved.is_crushed)
}
