//! The records in which format 3 differs from format 2.

use super::codec::{Differences, Sparse, structs};
use super::{format_1, format_2};

structs! {
    // Its need, and then its drift.
    Body { base: format_1::Body, gauges: Sparse<5> }
    ShapeProps { base: format_1::ShapeProps, has_collision_filter: bool }

    // These take the place of format 2's extras. The last step's events are empty unless the world is for rollback.
    // `direct_steps` has a count for each joint.
    Extras {
        direct_steps: Vec<u8>, characters: Vec<Controller>, arriving: Vec<u32>, removed: format_2::Removed, last_events: Vec<format_2::Event>,
        last_removed: format_2::Removed, moved: Moved, counts: Counts, travels: Vec<Travel>,
    }
    Controller { base: format_2::Controller, trail: Trail }
    Trail { walked: Sparse<2>, has_walked_since_step: bool, carried: Sparse<2> }
    // The order and the starts of the islands' bodies, of their contacts and of their joints.
    Moved { islands: [[Differences; 2]; 3], kinematic: Differences }
    Counts {
        awake_bodies: u32, constraints: u32, joints: u32, islands: u32, largest_island: u32, boosted_islands: u32,
        swept_bodies: u32,
    }
    // One for each body that is awake, or kinematic and moving: its shift, its turn and its swing.
    Travel { numbers: Sparse<4> }
}
