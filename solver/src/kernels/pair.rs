//! The two bodies of a constraint, one constraint a lane.

use crate::lanes::{Float, Record, Vec2Wide};
use crate::records::body::BodyState;

/// A velocity, or a displacement with its turn, one a lane.
#[derive(Clone, Copy)]
pub(crate) struct Twist<F> {
    pub linear: Vec2Wide<F>,
    pub angular: F,
}

impl<F: Float> Twist<F> {
    #[inline(always)]
    pub fn gather(token: F::Token, record: impl Fn(usize) -> Record) -> Self {
        let [x, y, angular, _] = F::gather(token, record);
        Self { linear: Vec2Wide::new(x, y), angular }
    }

    /// The inverse of `gather`, ready to scatter.
    #[inline(always)]
    pub fn fields(self) -> [F; 4] {
        [self.linear.x, self.linear.y, self.angular, self.angular.constant(0.0)]
    }
}

/// The masses of the two bodies of each lane's constraint.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct BodyPair<F: Float> {
    pub inverse_mass: [F; 2],
    pub inverse_inertia: [F; 2],
}

/// The poses of a [`BodyPair`] at the start of the step.
pub(crate) struct PairPose<F> {
    pub rotation: [Vec2Wide<F>; 2],
    /// From the first centre of mass to the second.
    pub offset: Vec2Wide<F>,
}

impl<F: Float> BodyPair<F> {
    /// Makes some lanes' bodies immovable, so that their rows do nothing.
    #[inline(always)]
    pub fn switch_off(&mut self, token: F::Token, is_off: impl Fn(usize) -> bool) {
        let acts = F::from_fn(token, |lane| if is_off(lane) { 0.0 } else { 1.0 }).positive();
        for side in 0..2 {
            self.inverse_mass[side] = self.inverse_mass[side].only(acts);
            self.inverse_inertia[side] = self.inverse_inertia[side].only(acts);
        }
    }

    /// `state(side, lane)` is a body at the start of the step.
    #[inline(always)]
    pub fn load<'a>(token: F::Token, state: impl Fn(usize, usize) -> &'a BodyState) -> (Self, PairPose<F>) {
        let [ax, ay, mass_a, inertia_a] = F::gather(token, |lane| state(0, lane).frame());
        let [bx, by, mass_b, inertia_b] = F::gather(token, |lane| state(1, lane).frame());
        let [x, y, ..] = F::gather(token, |lane| {
            // Subtracting in `f64` keeps the offset precise far from the origin.
            let offset = (state(1, lane).center - state(0, lane).center).as_vec2();
            [offset.x, offset.y, 0.0, 0.0]
        });
        let pair = Self { inverse_mass: [mass_a, mass_b], inverse_inertia: [inertia_a, inertia_b] };
        (pair, PairPose { rotation: [Vec2Wide::new(ax, ay), Vec2Wide::new(bx, by)], offset: Vec2Wide::new(x, y) })
    }

    /// The velocities after the second body takes its impulse, and the first the opposite of its own.
    #[inline(always)]
    pub fn pushed(&self, [a, b]: [Twist<F>; 2], linear: [Vec2Wide<F>; 2], angular: [F; 2]) -> [Twist<F>; 2] {
        [
            Twist {
                linear: a.linear - linear[0] * self.inverse_mass[0],
                angular: a.angular - angular[0] * self.inverse_inertia[0],
            },
            Twist {
                linear: b.linear + linear[1] * self.inverse_mass[1],
                angular: b.angular + angular[1] * self.inverse_inertia[1],
            },
        ]
    }
}
