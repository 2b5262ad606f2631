//! The records in which format 2 differs from format 1.

use super::codec::{Sparse, structs};
use super::format_1::{self, Id};

structs! {
    Settings {
        base: format_1::Settings, contact_hertz: f32, contact_damping: f32, joint_hertz: f32, joint_damping: f32,
        max_push_speed: f32, min_bounce_speed: f32, sleep_speed: f32, sleep_time: f32, max_strain: f32,
    }
    // The boost is its factor, and the factor that is wanted.
    Body { base: format_1::Body, held_boost: Sparse<2> }
    // An axis lock's base is a prismatic joint.
    Joint { base: format_1::Joint, is_axis_lock: bool }

    // These follow all that format 1 has. The last two are of the last step, and are empty unless the world is for rollback.
    Extras {
        has_stepped: bool, characters: Vec<Controller>, arriving: Vec<u32>, removed: Removed, last_events: Vec<Event>,
        last_removed: Removed,
    }
    Controller {
        body: u32, options: Character, ground: Option<Ground>, is_crushed: bool, dropped_from: Option<Id>,
    }
    Character {
        up: [f32; 2], skin: Option<f32>, max_climb: f32, min_slide: f32, step_height: Option<f32>, snap: Option<f32>,
        mass: f32,
    }
    Ground { shape: Id, body: Id, point: [f64; 2], normal: [f32; 2], velocity: [f32; 2], is_firm: bool }
    Removed { bodies: Vec<UserData>, shapes: Vec<UserData> }
    UserData { id: Id, data: u64 }
    // The bodies are those of a joint that broke.
    Event { base: format_1::Event, bodies: Option<[Id; 2]> }
}
