//! The rule that turns what a body bears into its need.
//!
//! Strain is an overlap over the thinner body's thickness. A spring of frequency `w` gives by `load / (m w^2)`, so
//!
//! ```text
//! need^2 = load / (m w^2 thickness tolerated)
//! ```
//!
//! The load is what the solve found, whatever caused it. It is the same once the need is met, so a steady load keeps its need.
//! Only the part that *squeezes* a body counts. The rest accelerates it, and stiffer springs would not change that.

use super::forces::{DrivingForce, calm_share, net_force};
use super::readings::{PERIOD, Reading, is_periodic};
use crate::state::{Need, State};
use skerry2d_solver::Pack;
use skerry2d_solver::lanes::Float;
use std::ops::Range;

/// A contact gives this many times as much as one body's mass says: both bodies move, and both turn.
const GIVE: f32 = 4.0;
/// That is an estimate, so a body has no need until its strain is really this many times what is tolerated.
const FIRST_EXCESS: f32 = 1.25;
/// Give shows in what is at rest, and a churning island would pay and gain little. A body counts as half at rest at the speed
/// that a fall of this many seconds gives.
const CHURNING_TIME: f32 = 0.07;
/// Levers and wedges may multiply an island's driving force by this. Any more comes from bodies that are put into too small a
/// space, and stiffer springs would not help those.
const LEVERAGE: f32 = 4.0;

/// Stiffening a squeezed spring lifts its load, so a need rises by only this share in a second.
const RISE_RATE: f32 = 6.0;
/// But under a load that still sinks, it follows the overlap to this power. That is about the stiffness at which the spring
/// alone gives the force that its damper is adding. It is also the largest share by which a need rises at once.
const RISE_POWER: f32 = 3.0;
/// A need falls by this share in a second, while it is `SURPLUS` times what the load calls for.
const FALL_RATE: f32 = 0.5;
const SURPLUS: f32 = 1.25;
/// Ballast and direct solves end sooner. While their need is `GREAT_SURPLUS` times that, it keeps only `KEPT` of itself in each
/// step, and without a load none.
const GREAT_SURPLUS: f32 = 3.0;
const KEPT: f32 = 0.9;

/// A body is being crushed if it is past the tolerated strain, sinks by this share of that in a step, and is squeezed by this
/// share of its load.
const CRUSHING_SHARE: f32 = 0.25;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Verdict {
    pub need: Need,
    /// Whether it is giving way fast, so that it has yet to feel the whole of its load.
    pub is_crushed: bool,
}

impl Verdict {
    pub fn lasting_need(&self) -> Need {
        if self.need.factor > 0.0 { self.need } else { Need::default() }
    }
}

/// The rule, for one island in one step.
pub(super) struct Rule<'a> {
    pack: &'a Pack,
    state: &'a State,
    is_direct: bool,
    /// The strain that is tolerated.
    tolerated: f32,
    /// The squared need of a unit mass under a unit load for each unit of thickness.
    compliance: f32,
    driving: DrivingForce<'a>,
}

impl<'a> Rule<'a> {
    pub fn new(pack: &'a Pack, state: &'a State, places: Range<usize>, slenderness: f32) -> Self {
        let (bodies, solved, _) = pack.bodies();
        let calm = calm_share(&solved[places.clone()], CHURNING_TIME * state.rules.usual_acceleration());
        let tolerated = state.rules.max_strain / (slenderness * calm);
        let omega = std::f32::consts::TAU * state.rules.tuning(state.dt).plain_contact_hertz();
        Self {
            pack,
            state,
            is_direct: pack.direct.binary_search(&(places.start as u32)).is_ok(),
            tolerated,
            compliance: GIVE / (omega * omega * tolerated),
            driving: DrivingForce::of(&bodies[places.clone()], &solved[places]),
        }
    }

    /// `held` is the factor of the need that the solve went by.
    #[inline]
    pub fn judge(&mut self, reading: &Reading, held: f32) -> Verdict {
        let Self { pack, state, .. } = *self;
        let (bodies, solved, _) = pack.bodies();
        let (body, solved) = (bodies[reading.place], &solved[reading.place]);
        let max_strain = state.rules.max_strain;
        let if_all_squeezed = reading.stress * solved.inverse_mass * self.compliance;
        let shows = reading.strain * pack.boost() * pack.boost() > FIRST_EXCESS * self.tolerated;
        let is_giving_way =
            !self.is_direct && reading.strain > max_strain && reading.sinking() > CRUSHING_SHARE * max_strain;
        if !(held > 0.0 || is_giving_way || (shows && if_all_squeezed > 1.0)) {
            return Verdict::default();
        }

        // A machine that is solved directly has taken over the contacts that could crush its bodies.
        let mut joints = state.joints.of_body.edges(body);
        if !self.is_direct && joints.any(|joint| state.joints.direct_steps[joint as usize] > 0) {
            return Verdict::default();
        }

        let squeeze = (reading.load - net_force(body, solved, reading.share, state)).at_least(0.0);
        let squeezing = LEVERAGE * self.driving.at_most(squeeze / LEVERAGE, state) * reading.load.reciprocal_or_zero();
        let wanted = (squeezing * if_all_squeezed).sqrt();
        let factor = if wanted > held { self.risen(reading, held, wanted) } else { self.fallen(reading, held, wanted) };
        let factor = factor.at_most(state.rules.max_boost.into()).only(factor > 1.0);

        let is_crushed = is_giving_way && squeezing > CRUSHING_SHARE;

        let contrast = (reading.pressing_mass * solved.inverse_mass).sqrt().at_most(Need::MOST);
        let contrast = contrast.only((factor > 0.0 || is_crushed) && contrast > 1.0);
        Verdict { need: Need { factor, contrast }, is_crushed }
    }

    fn risen(&self, reading: &Reading, held: f32, wanted: f32) -> f32 {
        // Rigid contacts store nothing that could lift a load.
        if self.is_direct {
            return wanted;
        }
        let steps = if is_periodic(self.state) && reading.share == 1.0 { PERIOD as f32 } else { 1.0 };
        let rise = RISE_POWER * reading.sinking() * reading.strain.reciprocal_or_zero() + RISE_RATE * self.state.dt;
        wanted.at_most(held.at_least(self.pack.boost()) * (1.0 + (rise * steps).at_most(RISE_POWER))).at_least(held)
    }

    fn fallen(&self, reading: &Reading, held: f32, wanted: f32) -> f32 {
        let elapsed = (PERIOD as f32 * self.state.dt).only(is_periodic(self.state));
        let slowly = (held / (1.0 + FALL_RATE * elapsed)).at_least(SURPLUS * wanted).at_most(held);
        // A boost that outlasts its load only costs time, while one that ends too soon lets the island be crushed again.
        if reading.share == 1.0 && !self.is_direct {
            return slowly;
        }
        slowly.at_most((GREAT_SURPLUS * wanted).at_least((KEPT * held).only(reading.load > 0.0)))
    }
}
