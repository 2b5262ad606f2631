//! The file of `run --save`: a short header that says where in which scene the run was, and then a snapshot.

use crate::failure::{Failure, Outcome};
use crate::simulation::Simulation;
use crate::{input, lineage, output};
use skerry2d::{SIMULATION_VERSION, Snapshot};
use std::path::Path;

const MAGIC: [u8; 8] = *b"SKERRUN1";
const HEADER: usize = 4 * MAGIC.len();
const MAX_BYTES: u64 = 1 << 33;

/// `origin` is the fingerprint of the scene as built. It tells scenes apart, whatever their layout and actions.
pub fn to_bytes(simulation: &Simulation, origin: u64) -> Vec<u8> {
    let step = simulation.step;
    let header = [MAGIC, origin.to_le_bytes(), step.to_le_bytes(), (origin ^ !step).to_le_bytes()];
    [header.as_flattened(), &simulation.world.snapshot().to_bytes()].concat()
}

/// The state in a file of `run --save`, or in one that holds only a snapshot's bytes.
pub fn read_snapshot(file: &Path) -> Outcome<Snapshot> {
    let bytes = input::read(file, MAX_BYTES)?;
    let start = if bytes.starts_with(&MAGIC) { HEADER.min(bytes.len()) } else { 0 };
    Snapshot::from_bytes(&bytes[start..]).map_err(|error| Failure::bad_file(file, error))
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
    let snapshot = Snapshot::from_bytes(&bytes[HEADER..]).map_err(|error| Failure::bad_file(file, error))?;
    let version = snapshot.simulation_version();
    let is_older = version < SIMULATION_VERSION;
    let built = &simulation.world;
    let mut saved = built.clone();
    saved.restore(&snapshot);
    // The first release kept only the state hash, so its gravity has to be told from the scene's actions.
    let has_fingerprint = origin == lineage::fingerprint(built);
    let starts_alike = has_fingerprint || origin == built.state_hash();
    let has_gravity = saved.gravity() == simulation.script.gravity_at(step).unwrap_or(built.gravity());
    // An older release may have built the same scene with other bits, so its hash can prove a match but not deny one.
    if !((has_fingerprint || is_older && has_gravity) && lineage::could_follow(built, &saved, is_older)) {
        return refuse("this was saved from another scene");
    }
    simulation.world = saved;
    simulation.step = step;
    if is_older {
        let doubt =
            if starts_alike { "" } else { ". It has this scene's bodies and joints, but began in another state" };
        let versions = format!("simulation version {version}, and this build has {SIMULATION_VERSION}");
        output::remark(&format!("note: {} has {versions}, so the run goes on with other bits{doubt}", file.display()));
    }
    Ok(())
}
