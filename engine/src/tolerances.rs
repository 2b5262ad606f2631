//! Every tolerance of the engine. Lengths are given in metres and scaled to the world's units.

use crate::settings::Rules;
use skerry2d_solver::Tuning;

/// How long an island must be quiet before it sleeps, in seconds.
pub(crate) const TIME_TO_SLEEP: f32 = 0.5;

/// A generous bound on what a few single-precision operations lose, as a share of the lengths in them.
pub(crate) const ROUNDING: f32 = 4e-6;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Tolerances {
    /// Differences below this are not worth acting on.
    pub slop: f32,
    /// Shapes this close are in contact, so that the solver sees a collision coming.
    pub margin: f32,
    /// How far two shapes may move against each other before their manifold is made again.
    pub drift: f32,
    /// The most that a broadphase box is padded by, besides the margin and the motion.
    pub padding: f32,
}

impl Tolerances {
    pub fn new(units_per_meter: f32) -> Self {
        let meter = units_per_meter;
        Self { slop: 0.005 * meter, margin: 0.02 * meter, drift: 0.005 * meter, padding: 0.1 * meter }
    }
}

impl Rules {
    pub fn tolerances(&self) -> Tolerances {
        Tolerances::new(self.units_per_meter)
    }

    pub fn tuning(&self, dt: f32) -> Tuning {
        Tuning {
            dt,
            substeps: self.substeps,
            gravity: self.gravity,
            contact_hertz: 30.0,
            contact_damping: 10.0,
            joint_hertz: 60.0,
            joint_damping: 2.0,
            max_push_speed: 3.0 * self.units_per_meter,
            min_bounce_speed: self.units_per_meter,
            sleep_speed: 0.05 * self.units_per_meter,
            max_speed: self.max_speed * self.units_per_meter,
            max_angular_speed: 400.0,
        }
    }
}
