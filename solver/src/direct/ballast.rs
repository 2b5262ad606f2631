//! Keeps a light body under great tension from vibrating faster than the substeps can follow.
//!
//! A pull `F` at an arm `r` swings a body of inertia `I` like a pendulum, at `w^2 = F r / I`. A rope of length `l` likewise
//! swings the masses at its ends sideways. The substeps follow such a swing explicitly, so it would grow once `w h > 2`. A light
//! link under a great load is far beyond that. So such a body is given the extra inertia that keeps `w h` below one: the
//! diagonal of the geometric stiffness, as in Andrews, Teichmann and Kry, "Geometric Stiffness for Real-time Constrained
//! Multibody Dynamics" (2017). Any other body is left exactly as it is.

use super::joints::Joint;
use super::system::{Row, System};

/// Within a pass, ballast is raised only once this many times as much inertia is needed. That is still stable.
const GROWTH: f64 = 2.0;
/// Ballast keeps this share of its momentum from one substep to the next. That damps the vibration, and hardly a steady turn.
const MOMENTUM_KEPT: f64 = 0.95;

/// Extra inertia for one motion.
///
/// What is added starts at rest, and what is taken away takes its momentum along. So ballast can only lose energy.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Ballast {
    pub mass: f64,
    /// What it was at the end of the last substep.
    before: f64,
}

impl Ballast {
    pub fn end_substep(&mut self) {
        self.before = self.mass;
    }

    /// Its impulse if the motion went from the rate `previous` to `rate` in this substep.
    #[inline]
    pub fn impulse(&self, previous: f64, rate: f64) -> f64 {
        let moving = if self.before < self.mass { self.before } else { self.mass };
        MOMENTUM_KEPT * moving * previous - self.mass * rate
    }
}

/// By node, the inertia that its tension calls for.
#[derive(Default)]
pub(super) struct Tensions(Vec<f64>);

impl Tensions {
    /// Visits each ballast with its motion's own inertia, and that which the rows' `impulse` calls for.
    #[inline]
    fn visit(
        &mut self,
        system: &mut System,
        joints: &[Joint],
        h: f32,
        impulse: impl Fn(&Row) -> f64 + Copy,
        mut visit: impl FnMut(&mut Ballast, f64, f64),
    ) {
        self.0.clear();
        self.0.resize(system.nodes.len(), 0.0);
        for joint in joints {
            let rows = &mut system.rows[joint.rows.clone()];
            // An impulse times `h` is the force times `h^2`.
            let pull = f64::from(h) * rows.iter().map(|row| impulse(row) * impulse(row)).sum::<f64>().sqrt();
            let row = &mut rows[0];
            row.nodes.into_iter().zip(joint.arms(row)).for_each(|(node, arm)| self.0[node] += pull * arm);
            if joint.is_rope() && row.measure.value > 0.0 {
                // Each end may have other ropes too.
                visit(&mut row.sway, 0.25 * row.mass, pull / f64::from(row.measure.value));
            }
        }
        for (node, &needed) in system.nodes.iter_mut().zip(&self.0).filter(|(node, _)| node.moves.z > 0.0) {
            visit(&mut node.ballast, node.mass.z, needed);
        }
    }

    /// Sets the ballast that the last load calls for.
    pub fn renew(&mut self, system: &mut System, joints: &[Joint], h: f32) {
        self.visit(
            system,
            joints,
            h,
            |row| row.load,
            |ballast, own, needed| ballast.mass = if needed > own { needed - own } else { 0.0 },
        );
    }

    /// Raises the ballast if the last solve calls for far more somewhere, and returns whether it did.
    pub fn top_up(&mut self, system: &mut System, joints: &[Joint], h: f32) -> bool {
        let mut is_due = false;
        self.visit(
            system,
            joints,
            h,
            |row| row.impulse,
            |ballast, own, needed| is_due |= needed > GROWTH * (own + ballast.mass),
        );
        if is_due {
            self.visit(
                system,
                joints,
                h,
                |row| row.impulse,
                |ballast, own, needed| {
                    if needed - own > ballast.mass {
                        ballast.mass = needed - own;
                    }
                },
            );
        }
        is_due
    }
}
