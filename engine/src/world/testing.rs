//! Switches for the determinism suite. They are outside the compatibility promise.

use super::World;
use crate::step::PackOrder;
use skerry2d_solver::lanes::SimdLevel;

/// The names of the vector levels that this processor has.
pub fn simd_levels() -> Vec<&'static str> {
    SimdLevel::available().map(SimdLevel::name).collect()
}

/// Uses the vector level of this name, which must be among [`simd_levels`].
pub fn set_simd_level(world: &mut World, name: &str) {
    world.stepper.machine.level =
        SimdLevel::available().find(|level| level.name() == name).expect("an available level");
}

/// Closes packs at this much work, in contacts. Small packs also make small islands count as giant.
pub fn set_pack_size(world: &mut World, size: u32) {
    world.stepper.machine.pack_size = size.clamp(1, 1 << 28);
    world.stepper.plan.reset();
}

/// Starts the packs, and the pieces of collision detection, from last to first.
pub fn reverse_packs(world: &mut World) {
    world.stepper.machine.pack_order = PackOrder::Reversed;
    world.stepper.plan.reset();
}

/// Starts them in an order that `seed` decides.
pub fn shuffle_packs(world: &mut World, seed: u64) {
    world.stepper.machine.pack_order = PackOrder::Shuffled(seed);
    world.stepper.plan.reset();
}

/// Has every step work out afresh what its caches skipped, and panic if they were wrong.
pub fn check_caches(world: &mut World) {
    world.stepper.machine.checks_caches = true;
}

/// How many items this thread has gone through so far, in the loops whose cost could grow faster than their job.
pub fn work_done() -> u64 {
    skerry2d_broadphase::work::done()
}

/// How often this thread's solver has visited a constraint so far.
pub fn solver_visits() -> u64 {
    skerry2d_broadphase::work::visits()
}

/// How many times faster a body's contacts must be to bear its load, or zero.
pub fn need(world: &World, body: crate::BodyId) -> f32 {
    world.state.bodies.needs[body.index()].factor
}

/// Whether a joint is to be solved directly in the next step.
pub fn is_direct(world: &World, joint: crate::JointId) -> bool {
    world.state.joints.direct_steps[joint.index()] > 0
}

/// Checks the world's internal invariants, which hold between calls. The error names the first that is broken.
pub fn check_invariants(world: &World) -> Result<(), String> {
    if world.state_hash() != crate::snapshot::Hashes::default().hash(&world.state) {
        return Err("the cached hashes are outdated".into());
    }
    crate::snapshot::audit(&world.state).map_err(|error| match error {
        crate::Error::BadSnapshot(cause) => cause,
        _ => error.to_string(),
    })
}
