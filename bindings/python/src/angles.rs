//! The trigonometry of `Vec2`. Python's own comes from the system's C library, whose last bits differ between machines.

use pyo3::prelude::*;

/// The angle of a vector, in radians.
#[pyfunction]
pub fn angle_of(x: f64, y: f64) -> f64 {
    libm::atan2(y, x)
}

/// An angle's cosine and sine.
#[pyfunction]
pub fn direction_of(radians: f64) -> (f64, f64) {
    (libm::cos(radians), libm::sin(radians))
}
