//! Restitution, which comes after the substeps have brought the contacts to a stop.
//!
//! How fast each point should part is worked out on a model: the velocities from before the step, and the elastic points
//! that pushed. All points that close are reflected together, and that is repeated until none closes (Smith, Kaufman,
//! Vouga, Tamstorf and Grinspun, "Reflections on Simultaneous Impact", 2012). So a level body stays level, a blow passes
//! down a row, and no energy is gained. The real velocities are then given those parting speeds.
//!
//! A point's row is the normal row of `contact`, with the same `J` and `K`. Newton's law asks for `C' = e u`, where `u` is
//! how fast it closed and `e` is the restitution. In the step the point has also come closer by `d` under a relative
//! acceleration `g`, and `u^2` has grown by `2 g d` on the way. So the target is `C' = e sqrt(u^2 + 2 g d)`.
//!
//! Few contacts bounce in any one step, so this runs at one lane.

use crate::coloring::Link;
use crate::integrator::Integrator;
use crate::kernels::block::Context;
use crate::lanes::{Float, Record};
use crate::records::body::BodyState;
use crate::records::contact::{ContactResult, Manifold};
use crate::tolerances::{BOUNCE_TOLERANCE, MOST_BOUNCE_ITERATIONS, MOST_BOUNCE_ROUNDS};
use glam::Vec2;

/// One point of an elastic contact.
#[derive(Clone, Copy, Debug)]
struct Row {
    /// Which of the contacts, and which of its points.
    contact: usize,
    point: usize,
    local: [usize; 2],
    normal: Vec2,
    /// `r x normal` for each body.
    levers: [f32; 2],
    /// Each body's inverse mass and inverse inertia.
    inverse_masses: [[f32; 2]; 2],
    mass: f32,
    restitution: f32,
    /// The speed at which the point is to part.
    target: f32,
    impulse: f32,
    /// The impulse of the substeps, which the bounce may take back.
    pushed: f32,
    /// How fast the point closed before the step, unless that was fast enough to bounce. It then bounces only once a
    /// blow has changed that speed.
    quiet_approach: Option<f32>,
    has_bounced: bool,
}

/// An impulse that restitution added.
pub(crate) struct Bounce {
    /// The contact's position among those given.
    pub contact: usize,
    pub point: usize,
    pub impulse: f32,
}

/// Scratch space for bounces.
#[derive(Debug, Default)]
pub(crate) struct Bounces {
    rows: Vec<Row>,
    /// The rows that are being solved.
    active: Vec<usize>,
    /// By body, the velocities from before the step, with the reflections so far.
    model: Vec<Record>,
}

impl Bounces {
    /// Works out the bounces of some solved contacts, and changes the bodies' velocities.
    pub fn solve<'a>(
        &mut self,
        contacts: impl Iterator<Item = (&'a Link, &'a Manifold, &'a ContactResult)> + Clone,
        context: &Context,
        integrator: &mut Integrator,
    ) {
        self.rows.clear();
        let least = context.substep.min_bounce_speed;
        let bounces = |(_, manifold, result): (_, &Manifold, &ContactResult)| {
            result.impulses().impact_speed > least && manifold.restitution > 0.0
        };
        if !contacts.clone().any(bounces) {
            return;
        }
        for (index, (link, manifold, result)) in contacts.enumerate().filter(|(_, contact)| contact.1.restitution > 0.0)
        {
            self.add_rows(index, link, manifold, result, context);
        }
        let tolerance = BOUNCE_TOLERANCE * least.at_least(context.inputs.tuning.sleep_speed);
        self.reflect_model(least, tolerance);

        self.active.clear();
        for (index, row) in self.rows.iter_mut().enumerate().filter(|(_, row)| row.has_bounced) {
            // The body leaves from another height than it came from, and must not gain or lose by that.
            let closed = -row.rate(row.local.map(|body| integrator.delta(body)));
            let pull = -row.rate(row.local.map(|body| integrator.kick(body))) * context.substep.inverse_h;
            let parting = row.rate(row.local.map(|body| self.model[body])).at_least(0.0);
            let fallen = 2.0 * pull * closed * row.restitution * row.restitution;
            row.target = (parting * parting + fallen).at_least(0.0).sqrt();
            row.impulse = 0.0;
            self.active.push(index);
        }
        settle(&mut self.rows, &self.active, integrator.velocities_mut(), tolerance, |row| -row.pushed);
    }

    /// The impulses that the last [`solve`](Self::solve) added.
    pub fn impulses(&self) -> impl Iterator<Item = Bounce> {
        self.rows.iter().filter(|row| row.has_bounced).map(|row| Bounce {
            contact: row.contact,
            point: row.point,
            impulse: row.impulse,
        })
    }

    fn add_rows(&mut self, index: usize, link: &Link, manifold: &Manifold, result: &ContactResult, context: &Context) {
        let bodies = link.local.map(|body| context.start.at(body));
        let local = link.local.map(|body| body as usize);
        self.model.resize(self.model.len().max(local[0].max(local[1]) + 1), [0.0; 4]);
        (0..2).for_each(|side| self.model[local[side]] = bodies[side].motion());

        let (normal, points) = manifold.in_world(bodies);
        let offset = (bodies[1].center - bodies[0].center).as_vec2();
        let inverse_masses = bodies.map(|body| [body.inverse_mass, body.inverse_inertia]);
        for (point, (arm, _)) in points.into_iter().enumerate().take(manifold.count.into()) {
            let levers = [arm.perp_dot(normal), (arm - offset).perp_dot(normal)];
            let response =
                |side: usize| inverse_masses[side][0] + inverse_masses[side][1] * levers[side] * levers[side];
            let mut row = Row {
                contact: index,
                point,
                local,
                normal,
                levers,
                inverse_masses,
                mass: (response(0) + response(1)).reciprocal_or_zero(),
                restitution: manifold.restitution,
                target: 0.0,
                impulse: 0.0,
                pushed: result.impulses().totals[point],
                quiet_approach: None,
                has_bounced: false,
            };
            let is_struck = result.impulses().impact_speed > context.substep.min_bounce_speed;
            row.quiet_approach = (!is_struck).then(|| -row.rate(bodies.map(BodyState::motion)));
            // A point that never pushed was never reached.
            if row.pushed > 0.0 {
                self.rows.push(row);
            }
        }
    }

    /// Reflects all points that close faster than `least`, round after round.
    fn reflect_model(&mut self, least: f32, tolerance: f32) {
        for _ in 0..MOST_BOUNCE_ROUNDS {
            self.active.clear();
            for (index, row) in self.rows.iter_mut().enumerate() {
                let approach = -row.rate(row.local.map(|body| self.model[body]));
                if approach > least && row.quiet_approach != Some(approach) {
                    row.target = row.restitution * approach;
                    row.impulse = 0.0;
                    row.has_bounced = true;
                    self.active.push(index);
                }
            }
            if self.active.is_empty() {
                return;
            }
            settle(&mut self.rows, &self.active, &mut self.model, tolerance, |_| 0.0);
        }
    }
}

/// Brings the active rows to their targets by projected Gauss-Seidel, with each impulse held above its `floor`.
fn settle(rows: &mut [Row], active: &[usize], velocities: &mut [Record], tolerance: f32, floor: impl Fn(&Row) -> f32) {
    for _ in 0..MOST_BOUNCE_ITERATIONS {
        let mut has_changed = false;
        for &index in active {
            let row = &mut rows[index];
            let miss = row.target - row.rate(row.local.map(|body| velocities[body]));
            let impulse = (row.impulse + row.mass * miss).at_least(floor(row));
            let change = impulse - row.impulse;
            if change.abs() > tolerance * row.mass {
                row.impulse = impulse;
                row.push(velocities, change);
                has_changed = true;
            }
        }
        if !has_changed {
            return;
        }
    }
}

impl Row {
    /// How fast the point parts, or how far, given each body's velocity or displacement.
    fn rate(&self, [a, b]: [Record; 2]) -> f32 {
        self.normal.dot(Vec2::new(b[0] - a[0], b[1] - a[1])) + (self.levers[1] * b[2] - self.levers[0] * a[2])
    }

    fn push(&self, velocities: &mut [Record], impulse: f32) {
        for (side, impulse) in [(0, -impulse), (1, impulse)] {
            let [inverse_mass, inverse_inertia] = self.inverse_masses[side];
            let velocity = &mut velocities[self.local[side]];
            velocity[0] += self.normal.x * impulse * inverse_mass;
            velocity[1] += self.normal.y * impulse * inverse_mass;
            velocity[2] += self.levers[side] * impulse * inverse_inertia;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernels::contact::ContactBlock;
    use crate::kernels::rig::{H, LINK, MASS, Rig, assert_near};

    /// The two bodies' velocities after the contact has stopped them, and then bounced.
    fn bounced(mut rig: Rig, restitution: f32) -> [[f32; 3]; 2] {
        rig.manifold.restitution = restitution;
        let (stopped, result) = rig.relaxed::<ContactBlock<f32>>();
        let mut integrator = Integrator::default();
        rig.with_context(|context| {
            integrator.load::<f32>((), &[0, 1], &rig.bodies, context.inputs, H);
            integrator.velocities_mut().copy_from_slice(&stopped.map(|[x, y, angular]| [x, y, angular, 0.0]));
            Bounces::default().solve([(&LINK, &rig.manifold, &result)].into_iter(), context, &mut integrator);
        });
        [0, 1].map(|body| std::array::from_fn(|k| integrator.velocities_mut()[body][k]))
    }

    #[test]
    fn a_head_on_hit_keeps_momentum_and_parts_by_newtons_law() {
        let mut rig = Rig::box_on_floor(0.0, &[0.0], [0.0, -3.0, 0.0]);
        rig.bodies[0].inverse_mass = 1.0;
        let [[_, lower, _], [_, upper, _]] = bounced(rig, 0.5);
        assert_near([lower + MASS * upper, upper - lower], [-3.0 * MASS, 0.5 * 3.0]);
    }

    #[test]
    fn a_level_box_leaves_level() {
        let [_, [_, speed, spin]] = bounced(Rig::box_on_floor(0.0, &[-0.5, 0.5], [0.0, -3.0, 0.0]), 1.0);
        assert!((speed - 3.0).abs() < 5e-3 && spin.abs() < 5e-3, "{speed} {spin}");
    }

    #[test]
    fn a_slow_hit_does_not_bounce() {
        assert_near(bounced(Rig::box_on_floor(0.0, &[0.0], [0.0, -0.9, 0.0]), 1.0)[1], [0.0; 3]);
    }
}
