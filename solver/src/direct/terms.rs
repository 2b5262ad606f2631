//! What acts on a row, as a function of the row's rate.
//!
//! A rigid row, a limit, a motor, a spring, a contact and its friction are all one kind of *term*, whose impulse at the rate `u` is
//!
//! ```text
//! p = clamp(memory - stiffness (u - target), least, most)
//! ```
//!
//! While a term is between its bounds it is *free*, and linear in `u`. At a bound it is *held*, and a constant.

use crate::lanes::Float;
use crate::records::joint::Drive;

/// A held term is solved again if its bound has moved by more than this share.
const BOUND_TOLERANCE: f64 = 0.01;
/// The share of its load that a rigid term starts the next substep from.
const RIGID_MEMORY: f64 = 0.9;

/// What a term stands for. A contact's point is a lower limit, and its friction a motor.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    Spring,
    Motor,
    Lower,
    Upper,
    Lock,
}

impl Role {
    /// Its place among a row's four stored forces. A lock uses the lower limit's.
    pub fn slot(self) -> usize {
        if self == Self::Lock { Self::Lower as usize } else { self as usize }
    }

    pub fn is_rigid(self) -> bool {
        !matches!(self, Self::Spring | Self::Motor)
    }

    /// The bounds of a term that pushes with no more than `most`.
    pub fn bounds(self, most: f64) -> [f64; 2] {
        [if self == Self::Lower { 0.0 } else { -most }, if self == Self::Upper { 0.0 } else { most }]
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Term {
    pub row: usize,
    pub role: Role,
    /// Impulse for each unit of rate.
    pub stiffness: f64,
    pub target: f64,
    /// What it starts from. See [`Self::remember`].
    pub memory: f64,
    pub bounds: [f64; 2],
    /// Which of the bounds it is held at, if any.
    pub held: Option<usize>,
    /// The rate and the impulse of the last solve.
    pub rate: f64,
    pub impulse: f64,
}

impl Term {
    /// A term that starts as the last step's `impulse` left it.
    pub fn new(row: usize, role: Role, stiffness: f64, most: f64, impulse: f64) -> Self {
        let bounds = role.bounds(most);
        // The stored force was rounded to single precision.
        let [low, high] = bounds.map(|bound| bound * (1.0 - 1e-6));
        let held = (impulse <= low || impulse >= high).then_some(usize::from(impulse > low));
        let mut term = Self { row, role, stiffness, target: 0.0, memory: 0.0, bounds, held, rate: 0.0, impulse };
        term.remember();
        term
    }

    /// Starts the next substep from this one's load, as an augmented Lagrangian does, so that a steady load makes it creep less.
    ///
    /// A motor has no place to go back to, so it remembers all. The others forget a little, so that a force between rows that
    /// repeat each other dies away.
    #[inline]
    pub fn remember(&mut self) {
        let share = match self.role {
            Role::Spring => 0.0,
            Role::Motor => 1.0,
            _ => RIGID_MEMORY,
        };
        self.memory = share * self.bounded_impulse();
    }

    #[inline]
    pub fn impulse_at(&self, rate: f64) -> f64 {
        self.held.map_or_else(|| self.unbounded(rate), |side| self.bounds[side])
    }

    #[inline]
    fn unbounded(&self, rate: f64) -> f64 {
        self.memory - self.stiffness * (rate - self.target)
    }

    /// The impulse, which a solve that ran out of rounds may have left beyond its bounds.
    #[inline]
    pub fn bounded_impulse(&self) -> f64 {
        let [least, most] = self.bounds;
        if self.impulse < least {
            least
        } else if self.impulse > most {
            most
        } else {
            self.impulse
        }
    }

    /// The bound that the last solve calls for it to be held at, if any.
    ///
    /// `slack` is a rate too small to matter, and `mass` the row's own. Without them a term that is just at its bound would
    /// be held and freed by rounding.
    #[inline]
    pub fn called_for(&self, slack: f64, mass: f64) -> Option<usize> {
        let [least, most] = self.bounds;
        let wanted = self.unbounded(self.rate);
        let side = usize::from(wanted > most);
        match self.held {
            None => (wanted < least - mass * slack || wanted > most + mass * slack).then_some(side),
            // Friction without a load follows the slip, so that it starts on the right side.
            Some(_) if least == most => Some(side),
            Some(side) => ([wanted - least, most - wanted][side] <= self.stiffness * slack).then_some(side),
        }
    }

    /// Whether it is held at a bound that has moved since the last solve.
    #[inline]
    pub fn has_moved(&self, least_change: f64) -> bool {
        let bound = self.held.map(|side| self.bounds[side]);
        bound.is_some_and(|bound| (bound - self.impulse).abs() > BOUND_TOLERANCE * bound.abs() + least_change)
    }

    /// Whether a term that is wrongly held or free could add energy. One that is free may pull where it should only push, and
    /// one that is held may push along its own slip.
    #[inline]
    pub fn is_harmful(&self, called_for: Option<usize>) -> bool {
        match self.held {
            None => called_for.is_some_and(|side| self.bounds[side] == 0.0),
            Some(side) => self.bounds[side] != 0.0,
        }
    }

    /// Takes the state and the impulse that its law gives it at a rate.
    #[inline]
    pub fn settle_at(&mut self, rate: f64) {
        let wanted = self.unbounded(rate);
        let [least, most] = self.bounds;
        self.held = (wanted <= least || wanted >= most).then_some(usize::from(wanted > least));
        self.rate = rate;
        self.impulse = self.impulse_at(rate);
    }
}

/// The rates between which a coordinate stays within its limits, or goes back to them at the rate that `closing` gives for
/// the overrun. Short of a limit, it may reach that within one substep and no sooner.
#[inline]
pub(super) fn allowed_rates(drive: &Drive, value: f32, inverse_h: f32, closing: impl Fn(f32) -> f32) -> [f32; 2] {
    let [low, high] = drive.limits;
    if low == high {
        return [-closing(value - low); 2];
    }
    let approach = |room: f32| if room.positive() { room * inverse_h } else { closing(room) };
    [-approach(value - low), approach(high - value)]
}
