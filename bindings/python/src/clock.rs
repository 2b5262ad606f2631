//! The class `FixedStep`.

use crate::convert::{Object, Scope};
use crate::failure::Outcome;
use crate::handles::Body;
use pyo3::prelude::*;

/// Turns the lengths of frames into a number of steps of `dt` seconds, and gives smooth poses to draw.
///
/// It reads no clock and holds no world. Time beyond `max_steps` in one frame is dropped, so a machine that cannot keep
/// up shows slow motion.
#[pyclass(module = "skerry2d")]
pub struct FixedStep {
    clock: skerry2d::FixedStep,
    max_steps: u32,
}

#[pymethods]
impl FixedStep {
    #[new]
    #[pyo3(signature = (dt, *, max_steps=4))]
    fn new(dt: f32, max_steps: u32) -> Outcome<Self> {
        Ok(Self { clock: skerry2d::FixedStep::new(dt)?.max_steps(max_steps), max_steps })
    }

    /// Adds a frame's time in seconds, and gives the number of steps to take now.
    fn advance(&mut self, seconds: f64) -> Outcome<u32> {
        Ok(self.clock.advance(seconds)?)
    }

    /// The length of a step, in seconds.
    #[getter]
    fn dt(&self) -> f32 {
        self.clock.dt()
    }

    /// The time left over, as a part of a step from 0 to 1.
    #[getter]
    fn fraction(&self) -> f32 {
        self.clock.fraction()
    }

    /// The `(position, angle)` at which to draw a body: `fraction` of the way through the world's last step.
    fn pose<'py>(&self, py: Python<'py>, body: &Body) -> Outcome<Object<'py>> {
        let pose = body.read(|body| self.clock.pose(body))?;
        Scope::anywhere(py).give((pose.precise_position(), pose.precise_angle()))
    }

    fn __repr__(&self) -> String {
        format!("<FixedStep: {} s, {:.3} of a step left over>", self.dt(), self.fraction())
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Object<'py>, (f32, u32, f32))> {
        Ok((py.get_type::<Self>().getattr("_revive")?, (self.dt(), self.max_steps, self.fraction())))
    }

    #[staticmethod]
    fn _revive(dt: f32, max_steps: u32, fraction: f32) -> Outcome<Self> {
        let mut revived = Self::new(dt, max_steps)?;
        revived.advance(f64::from(fraction) * f64::from(dt)).map(|_| revived)
    }
}
