//! What the engine does, tested through its public API against closed forms, brute force and recorded peers.

#[macro_use]
mod support;

mod basics {
    mod accessors;
    mod bad_input;
    mod bodies;
    mod contacts;
    mod dials;
    mod many_parts;
    mod scale;
    mod sleep;
    mod stacks;
}

mod interactions {
    mod arbiters;
    mod coverage;
    mod events;
    mod fluids;
    mod hook;
    mod materials;
    mod one_way;
    mod random_edits;
    mod rules;
    mod sensors;
    mod trees;
}

mod joints {
    mod editing;
    pub mod hinges;
    mod kinds;
    mod rig;
}

mod hard {
    mod bounces;
    mod bystanders;
    mod containment;
    mod crushing;
    mod exact_joints;
    mod fast_bodies;
    mod fast_joints;
    mod heavy_loads;
    mod loose_bodies;
    mod machines;
    mod moving_surfaces;
    mod near_misses;
    mod open_joints;
    mod outlines;
    mod pace;
    mod seams;
    mod structures;
    mod upsets;
    mod working_machines;
}
