//! Long runs that Ctrl-C can end, and a scene's actions on the way.

use crate::failure::{InvalidValueError, Outcome};
use crate::store::Origin;
use pyo3::prelude::*;
use skerry2d::Frame;
use std::time::{Duration, Instant};

/// The steps in a run's first slice. A few at once keep each world of a batch in the processor's cache.
const FIRST_SLICE: u64 = 4;
/// Slices double until one takes this long.
const LONG_SLICE: Duration = Duration::from_millis(25);

/// Checks the arguments of a run before anything has changed, and gives its number of steps.
pub fn check(dt: f32, steps: i64) -> Outcome<u64> {
    let _ = skerry2d::FixedStep::new(dt)?;
    let negative = |_| InvalidValueError::new_err(format!("steps must be zero or more, but is {steps}"));
    Ok(u64::try_from(steps).map_err(negative)?)
}

/// Calls `take` with slices of `steps`, and lets Python handle signals between them.
///
/// `take` locks its worlds before it releases the GIL. Otherwise a thread that was waiting for the GIL could get in with
/// a mere read, and the step would be the call that is refused.
pub fn in_slices(py: Python<'_>, steps: u64, mut take: impl FnMut(u64) -> Outcome<()>) -> Outcome<()> {
    let mut left = steps;
    let mut slice = FIRST_SLICE;
    while left > 0 {
        slice = slice.min(left);
        let start = Instant::now();
        take(slice)?;
        left -= slice;
        if left > 0 {
            py.check_signals()?;
            slice = if start.elapsed() < LONG_SLICE { 2 * slice } else { slice.div_ceil(2) };
        }
    }
    Ok(())
}

/// Makes the edits that the world's scene has for its next step, and calls `step`. If that is refused, they are undone.
pub fn play(
    world: &mut skerry2d::World,
    origin: &Origin,
    step: impl FnOnce(&mut skerry2d::World) -> Outcome<()>,
) -> Outcome<()> {
    match origin.scene() {
        Some(scene) => scene.script()?.play(world, step),
        None => step(world),
    }
}

/// Whether [`play`] has anything to do before the world's next step.
pub fn has_edits_due(world: &skerry2d::World, origin: &Origin) -> bool {
    origin.scene().is_some_and(|scene| !scene.script().is_ok_and(|script| script.is_idle_before(world)))
}

/// Takes steps of a frame without a hook.
pub fn advance(world: &mut skerry2d::World, origin: &Origin, frame: &Frame, dt: f32, steps: u64) -> Outcome<()> {
    (0..steps).try_for_each(|_| play(world, origin, |world| Ok(frame.step(world, dt, |_| {})?)))
}
