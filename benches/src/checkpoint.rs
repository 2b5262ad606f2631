//! The file of `run --save`: a short header that says where in which scene the run was, and then a snapshot.

use crate::failure::{Failure, Outcome};
use crate::input;
use crate::simulation::Simulation;
use skerry2d::Snapshot;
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
        return refuse("this is not a file that `skerry run --save` of this release writes");
    };
    let [origin, step, check] = [origin, step, check].map(u64::from_le_bytes);
    // No run is long enough to set the top bit, and without it the count cannot overflow.
    if check != origin ^ !step || step > i64::MAX as u64 {
        return refuse("the header is damaged");
    }
    let snapshot = Snapshot::from_bytes(&bytes[4 * MAGIC.len()..]).map_err(|error| Failure::bad_file(file, error))?;
    if origin != simulation.world.state_hash() {
        return refuse("this was saved from another scene, or by a release that simulates differently");
    }
    simulation.world.restore(&snapshot);
    simulation.step = step;
    Ok(())
}
