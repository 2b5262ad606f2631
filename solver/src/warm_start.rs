//! Keeps the forces of a very short step from throwing the next one.
//!
//! A step starts from the forces that the last one ended with. In a short step, the impulse that takes away a trace of
//! velocity is a huge force, which a long step would then apply in full. So a short step moves each force only part of
//! the way, in proportion to its length.

use crate::pack::{Pack, PackResults};
use crate::records::contact::ContactResult;
use crate::records::joint::RECORD_OF;
use crate::step::StepInputs;
use crate::tolerances::FULL_STEP;

/// `extra` holds the results of contacts that started from no force.
pub(crate) fn steady_forces(pack: &Pack, inputs: &StepInputs, results: &mut PackResults, extra: &mut [ContactResult]) {
    let share = inputs.tuning.dt / FULL_STEP;
    if share >= 1.0 {
        return;
    }
    let blend = |new: &mut f32, old: f32| *new = old + (*new - old) * share;
    for (link, result) in pack.contacts.links().iter().zip(&mut results.contacts) {
        let torque = inputs.tractions.get(link.item as usize).map_or(0.0, |traction| traction.torque);
        let old = inputs.impulses[link.item as usize].forces;
        for (new, old) in result.forces_mut().zip(old.into_iter().chain([torque])) {
            blend(new, old);
        }
    }
    for new in extra.iter_mut().flat_map(ContactResult::forces_mut) {
        blend(new, 0.0);
    }
    for ((schedule, results), record) in pack.rows.iter().zip(&mut results.rows).zip(RECORD_OF) {
        for (link, result) in schedule.links().iter().zip(results) {
            let old = inputs.row_impulses[record][link.item as usize].forces;
            for (new, old) in result.forces.iter_mut().zip(old) {
                blend(new, old);
            }
        }
    }
}
