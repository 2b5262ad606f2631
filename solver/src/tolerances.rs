//! The numbers that several of the solver's modules share. Those with a length in them come from the engine, in `Tuning`.

/// The most swings that a joint's spring makes in one substep. A faster one would ring.
pub(crate) const JOINT_SWINGS_PER_SUBSTEP: f32 = 0.25;
/// A contact against a body that cannot give has a spring of this many times the frequency, so that a load does not
/// push bodies through the ground.
pub(crate) const STAND_IN_HERTZ_FACTOR: f32 = 2.0;
/// The most swings of a contact's spring in one substep. Against a stand-in that makes the same as for a joint.
pub(crate) const CONTACT_SWINGS_PER_SUBSTEP: f32 = JOINT_SWINGS_PER_SUBSTEP / STAND_IN_HERTZ_FACTOR;

/// The `(h omega)^2` from which a user's spring is wholly implicit: 13 Hz at the default substep. The explicit part of a
/// softer one is then at most 0.034, so over 100 of them may share a body.
pub(crate) const IMPLICIT_SPRING: f32 = 0.125;
/// Keeps the bias rate of an undamped spring finite.
pub(crate) const LEAST_LEAD: f32 = 1e-3;

/// A manifold's two points are solved as a pair only if the determinant of their system, scaled to at most 1, is above
/// this. Dividing by less would magnify rounding.
pub(crate) const LEAST_INDEPENDENCE: f32 = 2e-3;

/// The most other rows on a row's bodies at which it keeps its full frequency. In a linear model of random machines and
/// hubs, every mode of the substep decays with this number, and some grow with a third more.
pub(crate) const CALM_NEIGHBOURS: f32 = 2.6;
/// The share of its trace that is added to the response of a pin between bodies that can only turn. That response may
/// be singular.
pub(crate) const PIN_REGULARIZATION: f32 = 1e-4;

/// How many contacts a blow can pass through in one step.
pub(crate) const MOST_BOUNCE_ROUNDS: usize = 32;
/// The most Gauss-Seidel iterations of one round. Points that lie close together under one body settle slowly.
pub(crate) const MOST_BOUNCE_ITERATIONS: usize = 64;
/// A point is left alone once its speed is within this share of the blow's.
pub(crate) const BOUNCE_TOLERANCE: f32 = 2e-4;
/// How many of the resting contacts around a blow hold against it. It is a bound on the work of one blow on a pile.
pub(crate) const MOST_SUPPORTS: usize = 16;
/// An inelastic blow is deadened in an island of up to this many bodies. More of them spread it, and spring back less.
pub(crate) const MOST_DEADENED: usize = 4;
/// It is dead once no point parts at more than this share of the least speed that counts as a blow.
pub(crate) const DEAD_SHARE: f32 = 3e-3;
/// Nothing bounces at a speed that the forces which press it add in this many steps. It would be back at once, and never rest.
pub(crate) const RESTING_STEPS: f32 = 2.0;

/// Steps of at least this many seconds hand on their forces as they are. It is just short of a step at 120 Hz.
pub(crate) const FULL_STEP: f32 = 1.0 / 121.0;
/// The share of a body's mean speed over a step that counts against its sleep, however slowly it ends the step.
pub(crate) const SLEEP_TRAVEL_SHARE: f32 = 0.5;

/// Velocities and forces below this become zero. Their squares would be near the subnormal range.
pub(crate) const NEGLIGIBLE: f32 = 1e-18;
/// A vector no longer than this has no direction. The square of this length is still a normal number.
pub(crate) const SHORTEST_DIRECTION: f32 = 1e-15;

/// `Tuning::substeps` is meant for a step of this many seconds. A longer one takes more, up to what `LONGEST_STEP` takes.
pub(crate) const USUAL_STEP: f32 = 1.0 / 60.0;
pub(crate) const LONGEST_STEP: f32 = 1.0 / 15.0;
