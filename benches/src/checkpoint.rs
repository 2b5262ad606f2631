//! The file of `run --save`: a short header that says where in which scene the run was, and then a snapshot.

use crate::failure::{Failure, Outcome};
use crate::simulation::Simulation;
use crate::{input, lineage, output};
use skerry2d::{SIMULATION_VERSION, Snapshot};
use std::path::Path;

const MAGIC: [u8; 8] = *b"SKERRUN1";
const SNAPSHOT_MAGIC: [u8; 8] = *b"SKERRYSN";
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
    let bytes = input::read(file, MAX_BYTES, |start| match start == MAGIC || start == SNAPSHOT_MAGIC {
        true => Ok(()),
        false => Err("this is neither a snapshot nor a file that `skerry run --save` writes"),
    })?;
    let start = if bytes.starts_with(&MAGIC) { HEADER.min(bytes.len()) } else { 0 };
    Snapshot::from_bytes(&bytes[start..]).map_err(|error| Failure::bad_file(file, error))
}

/// Takes a simulation that was just built to where the saved one was.
pub fn resume(simulation: &mut Simulation, file: &Path) -> Outcome {
    let refuse = |cause| Err(Failure::bad_file(file, cause));
    let foreign = "this is not a file that `skerry run --save` writes";
    let bytes = input::read(file, MAX_BYTES, |start| if start == MAGIC { Ok(()) } else { Err(foreign) })?;
    let &[_, origin, step, check, ..] = bytes.as_chunks().0 else { return refuse(foreign) };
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
    let starts_alike = lineage::is_origin(origin, built, version);
    // The first release's origin leaves gravity out, so that has to be told from the scene's actions.
    let has_gravity = saved.gravity() == simulation.script.gravity_at(step).unwrap_or(built.gravity());
    // An older release may have built the same scene with other bits, so its hash can prove a match but not deny one.
    if !((starts_alike && version > 1 || is_older && has_gravity) && lineage::could_follow(built, &saved, is_older)) {
        return refuse("this was saved from another scene");
    }
    if let Some(dt) = snapshot.last_dt().filter(|&dt| dt != simulation.dt) {
        let cause = format!("this was saved from a run whose `dt` is {dt}, and the scene's is {}", simulation.dt);
        return Err(Failure::bad_file(file, cause));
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
