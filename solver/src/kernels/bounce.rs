//! Restitution, which comes after the substeps have brought the contacts to a stop.
//!
//! A blow is solved with its *cluster*: the elastic contacts that it can reach, and the nearest of those that only support.
//! How fast each point should part is worked out on a model, with the velocities from before the step. All points that close
//! are reflected together while the supports hold, and that is repeated until none closes (Smith, Kaufman, Vouga, Tamstorf
//! and Grinspun, "Reflections on Simultaneous Impact", 2012). So a level body stays level, a blow passes down a row, and no
//! energy is gained. The real velocities are then given those parting speeds.
//!
//! A point's row is the normal row of `contact`, with the same `J` and `K`. Newton's law asks for `C' = e u`, where `u` is
//! how fast it closed and `e` is the restitution. In the step the point has also come closer by `d` under a relative
//! acceleration `g`, and `u^2` has grown by `2 g d` on the way. So the target is `C' = e sqrt(u^2 + 2 g d)`.
//!
//! The substeps' warm start acts like a spring, so after a hard blow two bodies on the ground would hop even with `e = 0`. A small
//! island is therefore given a parting speed of zero in the same way.
//!
//! Few contacts bounce in any one step, so this runs at one lane.

use crate::NONE;
use crate::coloring::Link;
use crate::integrator::Integrator;
use crate::kernels::block::Context;
use crate::lanes::{Float, Record};
use crate::records::contact::{ContactImpulses, ContactResult, Manifold};
use crate::tolerances::{BOUNCE_TOLERANCE, DEAD_SHARE, MOST_BOUNCE_ITERATIONS, MOST_BOUNCE_ROUNDS, MOST_SUPPORTS};
use glam::Vec2;
use std::ops::Range;

/// A solved contact.
#[derive(Clone, Copy)]
pub(crate) struct Touch<'a> {
    pub link: &'a Link,
    pub manifold: &'a Manifold,
    /// What the last step left in it.
    pub before: &'a ContactImpulses,
    pub result: &'a ContactResult,
}

impl Touch<'_> {
    /// Whether it only holds its bodies apart while a blow passes: it is inelastic, or bore a load already.
    fn is_support(&self) -> bool {
        self.manifold.restitution == 0.0 || self.before.forces[0] + self.before.forces[1] > 0.0
    }
}

/// One point of a contact.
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
    /// The speed of approach below which it does not bounce.
    least: f32,
    is_support: bool,
    /// The speed at which the point is to part.
    target: f32,
    impulse: f32,
    /// The impulse of the substeps, which the bounce may take back.
    pushed: f32,
    /// Its force before the step.
    borne: f32,
    has_bounced: bool,
}

/// An impulse that restitution added.
#[derive(Debug)]
pub(crate) struct Bounce {
    /// The contact's position among those given.
    pub contact: usize,
    pub point: usize,
    pub impulse: f32,
    /// The next step starts from no more force than this.
    pub most_force: f32,
}

/// Scratch space for bounces.
#[derive(Debug, Default)]
pub(crate) struct Bounces {
    /// Each body's contacts that pushed, as a linked list. An *end* is twice a contact's position, plus its side.
    first_end: Vec<u32>,
    next_end: Vec<u32>,
    /// By contact, whether a cluster has had it.
    is_taken: Vec<bool>,
    /// The elastic contacts that were hit, and the inelastic ones that were hit hard in a small island.
    blows: Vec<usize>,
    thuds: Vec<usize>,
    /// The present cluster's contacts and bodies, in the order in which they were reached, and its points.
    cluster: Vec<usize>,
    reached: Vec<u32>,
    rows: Vec<Row>,
    /// The rows that are being solved.
    active: Vec<usize>,
    /// By body, the velocities from before the step, with the reflections so far.
    model: Vec<Record>,
    impulses: Vec<Bounce>,
}

impl Bounces {
    pub fn start(&mut self) {
        self.blows.clear();
        self.thuds.clear();
    }

    /// Notes a contact that was hit, if that may call for a solve. `small_islands` are the pack's.
    #[inline(always)]
    pub fn consider(
        &mut self,
        contact: usize,
        link: &Link,
        restitution: f32,
        result: &ContactResult,
        small_islands: &[Range<usize>],
        context: &Context,
    ) {
        if restitution > 0.0 {
            self.blows.push(contact);
        } else if result.impulses().impact_speed > context.inputs.tuning.closing_speed {
            let [a, b] = link.local.map(|body| body as usize);
            let island = small_islands.get(small_islands.partition_point(|places| places.end <= a));
            if island.is_some_and(|places| places.contains(&a) && places.contains(&b)) {
                self.thuds.push(contact);
            }
        }
    }

    /// Works out the blows that were noted among `count` solved contacts, and changes the bodies' velocities.
    pub fn solve<'a>(
        &mut self,
        count: usize,
        touch: impl Fn(usize) -> Touch<'a> + Copy,
        context: &Context,
        integrator: &mut Integrator,
    ) {
        self.impulses.clear();
        self.is_taken.clear();
        // Elastic blows come first, since their clusters may hold inelastic ones.
        for index in 0..self.blows.len() + self.thuds.len() {
            let is_elastic = index < self.blows.len();
            let contact = if is_elastic { self.blows[index] } else { self.thuds[index - self.blows.len()] };
            if self.is_taken.get(contact) == Some(&true)
                || (is_elastic && !self.bounces(contact, touch(contact), context, integrator))
            {
                continue;
            }
            self.gather_cluster(contact, count, touch, integrator);
            if is_elastic {
                self.make_rows(touch, context, integrator);
                self.solve_cluster(context, integrator);
            } else if self.is_held(context) {
                self.make_rows(touch, context, integrator);
                self.deaden_cluster(context, integrator);
            }
        }
    }

    /// Whether an elastic contact was hit fast enough, for what presses it shut.
    fn bounces(&mut self, contact: usize, touch: Touch, context: &Context, integrator: &Integrator) -> bool {
        self.rows.clear();
        self.add_rows(contact, touch, context, integrator);
        self.rows.iter().any(|row| touch.result.impulses().impact_speed > row.least)
    }

    /// The impulses that the last [`solve`](Self::solve) added.
    pub fn impulses(&self) -> &[Bounce] {
        &self.impulses
    }

    fn list_contacts<'a>(&mut self, count: usize, touch: impl Fn(usize) -> Touch<'a>, bodies: usize) {
        self.is_taken.resize(count, false);
        self.model.resize(bodies, [0.0; 4]);
        self.first_end.clear();
        self.first_end.resize(bodies, NONE);
        self.next_end.resize(2 * count, NONE);
        for contact in 0..count {
            let Touch { link, result, .. } = touch(contact);
            let [first, second, _] = result.impulses().totals;
            for side in (0..2).filter(|_| first + second > 0.0) {
                let end = 2 * contact + side;
                self.next_end[end] = std::mem::replace(&mut self.first_end[link.local[side] as usize], end as u32);
            }
        }
    }

    /// Finds the contacts that a blow at `seed` can reach, the nearest first.
    fn gather_cluster<'a>(
        &mut self,
        seed: usize,
        count: usize,
        touch: impl Fn(usize) -> Touch<'a> + Copy,
        integrator: &mut Integrator,
    ) {
        if self.is_taken.is_empty() {
            self.list_contacts(count, touch, integrator.velocities_mut().len());
        }
        self.is_taken[seed] = true;
        self.cluster.clear();
        self.cluster.push(seed);
        self.reached.clear();
        self.reached.extend(touch(seed).link.local);
        let mut supports = 0;
        let mut done = 0;
        while let Some(&body) = self.reached.get(done) {
            done += 1;
            let mut end = std::mem::replace(&mut self.first_end[body as usize], NONE);
            while end != NONE {
                let (contact, side) = (end as usize / 2, end as usize % 2);
                end = self.next_end[end as usize];
                if self.is_taken[contact] {
                    continue;
                }
                let next = touch(contact);
                if supports == MOST_SUPPORTS && next.is_support() {
                    continue;
                }
                self.is_taken[contact] = true;
                supports += usize::from(next.is_support());
                self.cluster.push(contact);
                self.reached.push(next.link.local[1 - side]);
            }
        }
    }

    /// Whether the cluster leans on something that is not dynamic, and has no joint, of which its rows would know nothing.
    fn is_held(&self, context: &Context) -> bool {
        let has_joint = |&body: &u32| context.joint_rows.get(body as usize).is_some_and(|&rows| rows > 0);
        self.reached.iter().any(|&body| body >= context.first_stand_in) && !self.reached.iter().any(has_joint)
    }

    fn make_rows<'a>(&mut self, touch: impl Fn(usize) -> Touch<'a>, context: &Context, integrator: &Integrator) {
        self.rows.clear();
        for index in 0..self.cluster.len() {
            self.add_rows(self.cluster[index], touch(self.cluster[index]), context, integrator);
        }
    }

    /// Takes back what the substeps have pushed too much, if that can be found soon.
    fn deaden_cluster(&mut self, context: &Context, integrator: &mut Integrator) {
        let velocities = integrator.velocities_mut();
        self.reached.iter().for_each(|&body| self.model[body as usize] = velocities[body as usize]);
        self.active.clear();
        self.active.extend(0..self.rows.len());
        let tolerance = DEAD_SHARE * context.inputs.tuning.closing_speed;
        if settle(&mut self.rows, &self.active, &mut self.model, tolerance, |row| -row.pushed) {
            self.reached.iter().for_each(|&body| velocities[body as usize] = self.model[body as usize]);
            self.impulses.extend(self.rows.iter().map(|row| row.bounce(row.borne)));
        }
    }

    fn solve_cluster(&mut self, context: &Context, integrator: &mut Integrator) {
        self.reached.iter().for_each(|&body| self.model[body as usize] = context.start.at(body).motion());
        let speeds = self.rows.iter().map(|row| -row.rate(row.local.map(|body| self.model[body])));
        let tolerance = BOUNCE_TOLERANCE * speeds.fold(0.0, Float::at_least);
        self.reflect_model(tolerance);

        self.active.clear();
        self.active.extend(0..self.rows.len());
        for row in &mut self.rows {
            // The body leaves from another height than it came from, and must not gain or lose by that.
            let closed = -row.rate(row.local.map(|body| integrator.delta(body)));
            let pull = -row.rate(row.local.map(|body| integrator.kick(body))) * context.substep.inverse_h;
            let parting = row.rate(row.local.map(|body| self.model[body])).at_least(0.0);
            let fallen = (2.0 * pull * closed * row.restitution * row.restitution).only(row.has_bounced);
            row.target = (parting * parting + fallen).at_least(0.0).sqrt();
            row.impulse = 0.0;
        }
        settle(&mut self.rows, &self.active, integrator.velocities_mut(), tolerance, |row| -row.pushed);
        self.impulses.extend(self.rows.iter().map(|row| row.bounce(if row.has_bounced { 0.0 } else { f32::MAX })));
    }

    fn add_rows(&mut self, contact: usize, touch: Touch, context: &Context, integrator: &Integrator) {
        let Touch { link, manifold, before, result } = touch;
        let bodies = link.local.map(|body| context.start.at(body));
        let local = link.local.map(|body| body as usize);
        let (normal, points) = manifold.in_world(bodies);
        let offset = (bodies[1].center - bodies[0].center).as_vec2();
        let inverse_masses = bodies.map(|body| [body.inverse_mass, body.inverse_inertia]);
        // A body may rest on another that falls as fast, so each one's own acceleration counts.
        let [a, b] = local.map(|body| normal.dot(Vec2::from_slice(&integrator.kick(body))).abs());
        let pull = a.at_least(b) * context.substep.inverse_h;
        for (point, (arm, _)) in points.into_iter().enumerate().take(manifold.count.into()) {
            let levers = [arm.perp_dot(normal), (arm - offset).perp_dot(normal)];
            let part = |side: usize| inverse_masses[side][0] + inverse_masses[side][1] * levers[side] * levers[side];
            let response = part(0) + part(1);
            let pressing = pull.at_least(before.forces[point] * response);
            let pushed = result.impulses().totals[point];
            // A point that never pushed was never reached.
            if pushed > 0.0 {
                self.rows.push(Row {
                    contact,
                    point,
                    local,
                    normal,
                    levers,
                    inverse_masses,
                    mass: response.reciprocal_or_zero(),
                    restitution: manifold.restitution,
                    least: context.inputs.tuning.least_bounce(pressing),
                    is_support: touch.is_support(),
                    target: 0.0,
                    impulse: 0.0,
                    pushed,
                    borne: before.forces[point],
                    has_bounced: false,
                });
            }
        }
    }

    /// Reflects all points that close, round after round. Supports that do not part hold meanwhile.
    fn reflect_model(&mut self, tolerance: f32) {
        let slack = 10.0 * tolerance;
        for _ in 0..MOST_BOUNCE_ROUNDS {
            self.active.clear();
            let mut is_closing = false;
            for (index, row) in self.rows.iter_mut().enumerate() {
                let approach = -row.rate(row.local.map(|body| self.model[body]));
                if approach > if row.is_support { -slack } else { slack } {
                    row.target = (row.restitution * approach).only(approach > row.least);
                    row.impulse = 0.0;
                    row.has_bounced |= row.target > 0.0;
                    is_closing |= approach > slack;
                    self.active.push(index);
                }
            }
            if !is_closing {
                return;
            }
            settle(&mut self.rows, &self.active, &mut self.model, tolerance, |_| 0.0);
        }
    }
}

/// Brings the active rows to their targets by projected Gauss-Seidel, with each impulse held above its `floor`.
fn settle(
    rows: &mut [Row],
    active: &[usize],
    velocities: &mut [Record],
    tolerance: f32,
    floor: impl Fn(&Row) -> f32,
) -> bool {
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
            return true;
        }
    }
    false
}

impl Row {
    fn bounce(&self, most_force: f32) -> Bounce {
        Bounce { contact: self.contact, point: self.point, impulse: self.impulse, most_force }
    }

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
            integrator.load::<f32>((), &[0, 1], &rig.bodies, context.inputs, H, &mut Default::default());
            integrator.velocities_mut().copy_from_slice(&stopped.map(|[x, y, angular]| [x, y, angular, 0.0]));
            let touch = Touch { link: &LINK, manifold: &rig.manifold, before: &Default::default(), result: &result };
            let mut bounces = Bounces::default();
            bounces.consider(0, &LINK, rig.manifold.restitution, &result, &[], context);
            bounces.solve(1, |_| touch, context, &mut integrator);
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
