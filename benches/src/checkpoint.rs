//! The file of `run --save`: a short header that says where in which scene the run was, and then a snapshot.

use crate::failure::{Failure, Outcome};
use crate::simulation::Simulation;
use crate::{input, output};
use skerry2d::{BodyRef, JointRef, SIMULATION_VERSION, Snapshot, World};
use std::path::Path;

const MAGIC: [u8; 8] = *b"SKERRUN1";
const MAX_BYTES: u64 = 1 << 33;

/// `origin` is the state hash of the scene as built. It tells scenes apart, whatever their layout and actions.
pub fn to_bytes(simulation: &Simulation, origin: u64) -> Vec<u8> {
    let step = simulation.step;
    let header = [MAGIC, origin.to_le_bytes(), step.to_le_bytes(), (origin ^ !step).to_le_bytes()];
    [header.as_flattened(), &simulation.world.snapshot().to_bytes()].concat()
}

/// Takes a simulation that was just built to where the saved one was.
pub fn resume(simulation: &mut Simulation, file: &Path) -> Outcome {
    let refuse = |cause| Err(Failure::bad_file(file, cause));
    let bytes = input::read(file, MAX_BYTES)?;
    let &[MAGIC, origin, step, check, ..] = bytes.as_chunks().0 else {
        return refuse("this is not a file that `skerry run --save` writes");
    };
    let [origin, step, check] = [origin, step, check].map(u64::from_le_bytes);
    // No run is long enough to set the top bit, and without it the count cannot overflow.
    if check != origin ^ !step || step > i64::MAX as u64 {
        return refuse("the header is damaged");
    }
    let snapshot = Snapshot::from_bytes(&bytes[4 * MAGIC.len()..]).map_err(|error| Failure::bad_file(file, error))?;
    let version = snapshot.simulation_version();
    let is_older = version < SIMULATION_VERSION;
    // An older release may have built the same scene with other bits, so its hash can prove a match but not deny one.
    let starts_alike = origin == simulation.world.state_hash();
    if !(starts_alike || is_older && could_follow(&simulation.world, &snapshot)) {
        return refuse("this was saved from another scene");
    }
    simulation.world.restore(&snapshot);
    simulation.step = step;
    if is_older {
        let doubt =
            if starts_alike { "" } else { ". It has this scene's bodies and joints, but began in another state" };
        let versions = format!("simulation version {version}, and this build has {SIMULATION_VERSION}");
        output::remark(&format!("note: {} has {versions}, so the run goes on with other bits{doubt}", file.display()));
    }
    Ok(())
}

/// Whether all that the snapshot holds is in `built`. A run removes bodies and joints, but adds none.
fn could_follow(built: &World, snapshot: &Snapshot) -> bool {
    let mut saved = built.clone();
    saved.restore(snapshot);
    let body_traits = |body: BodyRef| (body.body_type(), body.user_data(), body.shapes().count());
    let joint_traits = |joint: JointRef| (joint.kind(), joint.user_data(), joint.bodies());
    saved.bodies().all(|body| built.body(body.id()).map(body_traits) == Ok(body_traits(body)))
        && saved.joints().all(|joint| built.joint(joint.id()).map(joint_traits) == Ok(joint_traits(joint)))
}
