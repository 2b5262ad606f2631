//! The tolerances that several modules share. A rule has its own at the head of its file.
//!
//! Lengths are given in metres and scaled to the world's units.

use crate::builders::Rules;
use crate::error::check::LARGEST;
use skerry2d_solver::lanes::Float;
use skerry2d_solver::{BodyState, Tuning};

/// A generous bound on what a few single-precision operations lose, as a share of the lengths in them.
pub(crate) const ROUNDING: f32 = 4e-6;

/// Directions closer than this, in radians, count as one. Normals are good to single precision.
pub(crate) const PARALLEL: f64 = 1e-5;

/// A bound on what one step's update of a running total loses, as a share of the lengths in it.
pub(crate) const STEP_ROUNDING: f32 = 4.0 * f32::EPSILON;

/// A manifold is made again once its shapes have drifted by this share of the smaller one's radius, if that is less than
/// [`Tolerances::drift`]. The normal has then turned by about two degrees.
pub(crate) const DRIFT_SHARE: f32 = 0.04;
/// Or by this share of the thicker one's inner radius. The corner of one card is soon past the edge of another.
pub(crate) const THIN_DRIFT_SHARE: f32 = 0.2;

/// A joint may give by this share of the strain that is tolerated. That is for a contact, and a
/// joint's error adds up with those of the others along a chain or a beam.
const JOINT_STRAIN_SHARE: f32 = 0.25;
/// The highest speed at which an open joint closes, in metres a second: that at which an overlap is pushed out by default.
const CLOSING_SPEED: f32 = 3.0;

/// No body keeps a faster spin than this, in radians a second: about a turn in a step of 1/60 s.
const MAX_SPIN: f32 = 400.0;

/// A sweep lets a part sink this share of its inner radius deeper into an obstacle, and leaves that to the contacts.
pub(crate) const GRAZE_SHARE: f32 = 0.25;
/// No part sinks deeper than this share of its inner radius into what is not dynamic. A convex shape's centroid is at
/// least two thirds of that radius inside it, so the centroid stays outside, and SAT still tells the two sides apart.
pub(crate) const DEEPEST_SHARE: f32 = 0.5;
/// A body that ends a step this share of its safe travel deep in what is not dynamic is swept, however slow it is.
pub(crate) const PRESSED_SHARE: f32 = 0.25;
/// The impacts in one step after which a body rides along with what it hit, and those after which it stops.
pub(crate) const FREE_IMPACTS: u32 = 16;
pub(crate) const MOST_IMPACTS: u32 = 24;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Tolerances {
    /// Differences below this are not worth acting on.
    pub slop: f32,
    /// Shapes this close are in contact, so that the solver sees a collision coming.
    pub margin: f32,
    /// Surfaces this close lie flush, and form one.
    pub flush: f32,
    /// How far two shapes may move against each other before their manifold is made again.
    pub drift: f32,
    /// A path that moves less than this across a contact's normal in a step is not checked for a near miss.
    pub sidestep: f32,
    /// A path that passes this close to a shape counts as touching it.
    pub brush: f32,
    /// A shape that is put deeper than this into another is inside it, and no longer just touches it.
    pub intrusion: f32,
    /// The most that a broadphase box is padded by, besides the margin and the motion.
    pub padding: f32,
    /// The gap at which a sweep places an impact.
    pub touch: f32,
    /// The points within this gap at that moment take part in the impact.
    pub touching: f32,
    /// The deepest that a kinematic body, however thick, may run into a body without a sweep.
    pub dent: f32,
    /// The distance from the origin beyond which the rounding of a position counts.
    pub far: f32,
}

impl Tolerances {
    pub fn new(units_per_meter: f32) -> Self {
        let meter = units_per_meter;
        let slop = 0.005 * meter;
        Self {
            slop,
            margin: 0.02 * meter,
            flush: 0.001 * meter,
            drift: 0.005 * meter,
            sidestep: 2.0 * slop,
            brush: 0.1 * slop,
            intrusion: 2.0 * slop,
            padding: 0.1 * meter,
            touch: 0.001 * meter,
            touching: 0.0025 * meter,
            dent: 0.1 * meter,
            far: 1e7 * meter,
        }
    }
}

/// How far rounding may have moved a body's outline, if it is further out than `far`. The caches follow a body by its
/// travel, so this is added to the swing. Nearer the origin their own allowances cover it.
#[inline]
pub(crate) fn pose_rounding(pose: &BodyState, far: f32) -> f32 {
    let size = pose.center.abs().element_sum() + pose.angle.abs() * f64::from(pose.core_radius);
    if size > f64::from(far) { (8.0 * f64::EPSILON * size) as f32 } else { 0.0 }
}

/// Whether a body that went `distance` is still finite, and within the range of valid input.
#[inline]
pub(crate) fn is_sound(pose: &BodyState, distance: f32) -> bool {
    // One sum of about eight numbers, which any NaN or infinity spoils.
    let motion = pose.velocity.abs().element_sum() + pose.angular_velocity.abs() + distance;
    f64::from(motion) + pose.center.abs().element_sum() + pose.angle.abs() <= 8.0 * LARGEST
}

impl Rules {
    pub fn tolerances(&self) -> Tolerances {
        Tolerances::new(self.units_per_meter)
    }

    /// Whether a collision at this speed gives an event.
    #[inline]
    pub fn is_hit(&self, speed: f32) -> bool {
        speed > self.hit_speed * self.units_per_meter && speed.is_finite()
    }

    /// Whether the user has asked for joints that give.
    pub fn has_soft_joints(&self) -> bool {
        self.joint_hertz < Self::default().joint_hertz
    }

    /// That of gravity. Without it, something else may be pulling about as hard as the Earth does.
    #[inline]
    pub fn usual_acceleration(&self) -> f32 {
        self.gravity.length().at_least(10.0 * self.units_per_meter)
    }

    /// Whether contacts stand for rigid ones, and were not softened on purpose.
    pub fn has_stiff_contacts(&self) -> bool {
        self.contact_hertz >= Self::default().contact_hertz
    }

    pub fn tuning(&self, dt: f32) -> Tuning {
        Tuning {
            dt,
            substeps: self.substeps,
            gravity: self.gravity,
            contact_hertz: self.contact_hertz,
            contact_damping: self.contact_damping,
            joint_hertz: self.joint_hertz,
            joint_damping: self.joint_damping,
            max_joint_strain: if self.has_soft_joints() { f32::INFINITY } else { JOINT_STRAIN_SHARE * self.max_strain },
            has_stiff_contacts: self.has_stiff_contacts(),
            may_sleep: self.sleep,
            least_size: self.tolerances().margin,
            closing_speed: CLOSING_SPEED * self.units_per_meter,
            max_push_speed: self.max_push_speed * self.units_per_meter,
            min_bounce_speed: self.min_bounce_speed * self.units_per_meter,
            sleep_speed: self.sleep_speed * self.units_per_meter,
            max_speed: self.max_speed * self.units_per_meter,
            max_angular_speed: MAX_SPIN,
        }
    }
}
