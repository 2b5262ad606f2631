//! The contact kernel: soft normal rows, then friction and rolling resistance.
//!
//! The Jacobians are fixed for the step. Both points of a manifold lie on one line, so a single friction row
//! serves them. Each pass measures the rows' speeds once, passes each row's effect to the next through the
//! coupling `J_i M^-1 J_j`, and changes the velocities once at the end.

use super::{ContactResult, Manifold};
use crate::StepInputs;
use crate::block::{Block, Context, Lanes};
use crate::body::flushed;
use crate::lanes::{Float, MOST_LANES, Mask, Vec2Wide, for_each_lane, prefetch_address};
use crate::pair::{BodyPair, Twist};
use crate::step::{Softness, Substep};

#[derive(Clone, Copy)]
#[repr(C)]
struct Row<F> {
    /// `r x direction` for each body.
    arm: [F; 2],
    mass: F,
    impulse: F,
}

impl<F: Float> Row<F> {
    /// The row's rate, given the part of it that comes from the centres.
    #[inline(always)]
    fn rate(&self, along: F, [a, b]: &[Twist<F>; 2]) -> F {
        along + (self.arm[1] * b.angular - self.arm[0] * a.angular)
    }

    /// Sets the impulse and returns its change.
    #[inline(always)]
    fn set(&mut self, impulse: F) -> F {
        impulse - std::mem::replace(&mut self.impulse, impulse)
    }
}

/// The fields are in the order of how many passes touch them.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct ContactBlock<F: Float> {
    pair: BodyPair<F>,
    normal: Vec2Wide<F>,
    points: [Row<F>; 2],
    /// How the first point's impulse changes the second's speed.
    coupling: F,
    /// The speed that each point should not close faster than, and the share of a rigid impulse that it takes.
    bias: [F; 2],
    mass_scale: [F; 2],

    tangent: Row<F>,
    /// How each point's impulse changes the sliding speed.
    tangent_coupling: [F; 2],
    friction: F,
    surface_speed: F,
    first_separation: [F; 2],
    softness: Softness<F>,
    totals: [F; 3],
    has_rolling: bool,

    rolling: F,
    rolling_impulse: F,
    rolling_total: F,
    /// The points' speeds before the step.
    first_speed: [F; 2],
    reach: F,
    drift_budget: F,
    /// The least separation after the last substep.
    last_separation: F,
}

impl<F: Float> ContactBlock<F> {
    #[inline(always)]
    fn normal_rates(&self, twists: &[Twist<F>; 2]) -> [F; 2] {
        let along = self.normal.dot(twists[1].linear - twists[0].linear);
        [self.points[0].rate(along, twists), self.points[1].rate(along, twists)]
    }

    /// The rate along the tangent, which is the normal turned a quarter clockwise.
    #[inline(always)]
    fn sliding_rate(&self, twists: &[Twist<F>; 2]) -> F {
        self.tangent.rate((twists[1].linear - twists[0].linear).cross(self.normal), twists)
    }

    #[inline(always)]
    fn normal_torques(&self, [first, second]: [F; 2]) -> [F; 2] {
        let [p, q] = &self.points;
        [p.arm[0] * first + q.arm[0] * second, p.arm[1] * first + q.arm[1] * second]
    }

    #[inline(always)]
    fn pushed_apart(&self, velocities: [Twist<F>; 2], normal: [F; 2]) -> [Twist<F>; 2] {
        self.pair.pushed(velocities, [self.normal * (normal[0] + normal[1]); 2], self.normal_torques(normal))
    }

    #[inline(always)]
    fn pushed(&self, velocities: [Twist<F>; 2], normal: [F; 2], tangent: F) -> [Twist<F>; 2] {
        let sum = normal[0] + normal[1];
        let [a, b] = self.normal_torques(normal);
        let linear =
            Vec2Wide::new(self.normal.x * sum + self.normal.y * tangent, self.normal.y * sum - self.normal.x * tangent);
        self.pair.pushed(
            velocities,
            [linear; 2],
            [a + self.tangent.arm[0] * tangent, b + self.tangent.arm[1] * tangent],
        )
    }

    /// Applies a rolling impulse to the lanes that have rolling resistance, and leaves the others' bits alone.
    #[inline(always)]
    fn roll(&self, [a, b]: &mut [Twist<F>; 2], impulse: F) {
        let rolls = self.rolling.positive();
        a.angular = F::select(rolls, a.angular - self.pair.inverse_inertia[0] * impulse, a.angular);
        b.angular = F::select(rolls, b.angular + self.pair.inverse_inertia[1] * impulse, b.angular);
    }

    #[inline(always)]
    fn resist_rolling(&mut self, velocities: &mut [Twist<F>; 2], load: F) {
        let mass = (self.pair.inverse_inertia[0] + self.pair.inverse_inertia[1]).reciprocal_or_zero();
        let wanted = self.rolling_impulse - mass * (velocities[1].angular - velocities[0].angular);
        let impulse = wanted.within(self.rolling * load).only(self.rolling.positive());
        self.roll(velocities, impulse - self.rolling_impulse);
        self.rolling_impulse = impulse;
        self.rolling_total += impulse;
    }

    /// Solves the two normal rows together, and returns the changes of their impulses. Solved in turn, they would
    /// set a flat landing spinning.
    ///
    /// Each impulse is `alone - share * the other's`, held above zero. The pair's free solution gives the second, and
    /// one clamped sweep from there is exact whichever of the two end up pushing.
    #[inline(always)]
    fn solve_points(&mut self, speeds: [F; 2], mass_scale: Option<[F; 2]>) -> [F; 2] {
        let zero = self.coupling.constant(0.0);
        let [p, q] = &mut self.points;
        let mut share = [p.mass * self.coupling, q.mass * self.coupling];
        let mut alone = [
            p.impulse - p.mass * speeds[0] + share[0] * q.impulse,
            q.impulse - q.mass * speeds[1] + share[1] * p.impulse,
        ];
        if let Some([first, second]) = mass_scale {
            share = [share[0] * first, share[1] * second];
            alone = [alone[0] * first, alone[1] * second];
        }
        // Points that nearly coincide, or bodies that cannot turn, leave the split open. It then stays as it was.
        let independence = zero.constant(1.0) - share[0] * share[1];
        let free = ((alone[1] - share[1] * alone[0]) / independence).at_least(zero);
        let guess = F::select(independence.greater(zero.constant(2e-3)), free, q.impulse);
        let first = (alone[0] - share[0] * guess).at_least(zero);
        [p.set(first), q.set((alone[1] - share[1] * first).at_least(zero))]
    }

    /// Sets what the next biased pass aims at, and returns the bias for an unbiased one.
    ///
    /// A gap may close within one substep and no faster. An overlap is pushed out by a spring.
    #[inline(always)]
    fn aim(&mut self, point: usize, separation: F, substep: &Substep) -> F {
        let closing = separation * substep.inverse_h;
        let pushing = (separation * self.softness.bias_rate).at_least(separation.constant(-substep.max_push_speed));
        // The spring's rate is below 1 / h, so the larger of the two is the one that applies.
        self.bias[point] = closing.at_least(pushing);
        self.mass_scale[point] = F::select(separation.positive(), separation.constant(1.0), self.softness.mass_scale);
        closing.at_least(separation.constant(0.0))
    }

    /// Fills in the rows from the manifolds' geometry.
    #[inline(always)]
    fn set_rows(&mut self, arms: [Vec2Wide<F>; 2], offset: Vec2Wide<F>, [plane, radius]: [F; 2], has_second: F::Mask) {
        let normal = self.normal;
        let [inertia_a, inertia_b] = self.pair.inverse_inertia;
        let inverse_mass = self.pair.inverse_mass[0] + self.pair.inverse_mass[1];
        let offset_along = normal.dot(offset);
        let offset_across = offset.cross(normal);
        let along = [normal.dot(arms[0]), normal.dot(arms[1])];
        for k in 0..2 {
            let arm = arms[k].cross(normal);
            self.points[k].arm = [arm + offset_across, arm];
            self.first_separation[k] = along[k] + offset_along - plane;
        }
        // Friction acts midway between the surfaces, and `r x tangent` is `-r . normal`.
        let depth = radius - (along[0] + along[1]) * 0.5 + (self.first_separation[0] + self.first_separation[1]) * 0.25;
        self.tangent.arm = [depth - offset_along, depth];

        let turns = |a: &Row<F>, b: &Row<F>| [a.arm[0], b.arm[0], a.arm[1], b.arm[1]];
        let [p, q] = self.points;
        let t = self.tangent;
        macro_rules! response {
            ($a:expr, $b:expr) => {{
                let [a0, b0, a1, b1] = turns(&$a, &$b);
                inertia_a * a0 * b0 + inertia_b * a1 * b1
            }};
        }
        self.points[0].mass = (inverse_mass + response!(p, p)).reciprocal_or_zero();
        self.points[1].mass = (inverse_mass + response!(q, q)).reciprocal_or_zero().only(has_second);
        self.tangent.mass = (inverse_mass + response!(t, t)).reciprocal_or_zero();
        self.coupling = inverse_mass + response!(p, q);
        self.tangent_coupling = [response!(p, t), response!(q, t)];
    }
}

impl<F: Float> Block<F> for ContactBlock<F> {
    type Output = ContactResult;

    /// The reference body goes first.
    #[inline(always)]
    fn is_flipped(inputs: &StepInputs, item: u32) -> bool {
        inputs.manifolds[item as usize].flipped
    }

    #[inline(always)]
    fn prepare(token: F::Token, lanes: &Lanes, context: &Context) -> Self {
        let inputs = context.inputs;
        let substep = &context.substep;
        let zero = F::splat(token, 0.0);
        let mut manifolds = [&inputs.manifolds[lanes.item(0)]; MOST_LANES];
        for_each_lane!(lane < F::LANES, manifolds[lane] = &inputs.manifolds[lanes.item(lane)]);
        let manifold = |lane: usize| manifolds[lane];
        let start = context.start;
        let state = |side: usize, lane: usize| start.at(lanes.body(side, lane));
        let (pair, pose) = BodyPair::<F>::load(token, state);
        let [ax, ay, spin_a, _] = F::gather(token, |lane| state(0, lane).motion());
        let [bx, by, spin_b, _] = F::gather(token, |lane| state(1, lane).motion());
        let before_step = [
            Twist { linear: Vec2Wide::new(ax, ay), angular: spin_a },
            Twist { linear: Vec2Wide::new(bx, by), angular: spin_b },
        ];
        // Stand-ins come after the pack's own bodies. Lanes compare only floats, and the conversion keeps the sign.
        let past_own = F::from_fn(token, |lane| {
            lanes.body(0, lane).max(lanes.body(1, lane)).wrapping_sub(context.first_stand_in) as i32 as f32
        });
        let has_stand_in = !past_own.less(zero);

        let [x, y, plane, radius] = F::gather(token, |lane| manifold(lane).plane_record());
        let [first, second] = Vec2Wide::pair(F::gather(token, |lane| manifold(lane).points_record()));
        let [friction, _, reach, tags] = F::gather(token, |lane| manifold(lane).material_record());
        let [forces @ .., drift_budget] = F::gather(token, |lane| inputs.impulses[lanes.item(lane)].start_record());
        let [rolling, surface_speed, torque, _] = match inputs.tractions {
            [] => [zero; 4],
            tractions => F::gather(token, |lane| tractions[lanes.item(lane)].record()),
        };
        let row = Row { arm: [zero; 2], mass: zero, impulse: zero };
        let mut block = Self {
            pair,
            normal: pose.rotation[0].rotate(Vec2Wide::new(x, y)),
            points: [Row { impulse: forces[0] * substep.h, ..row }, Row { impulse: forces[1] * substep.h, ..row }],
            coupling: zero,
            bias: [zero; 2],
            mass_scale: [zero; 2],
            tangent: Row { impulse: forces[2] * substep.h, ..row },
            tangent_coupling: [zero; 2],
            friction,
            surface_speed,
            first_separation: [zero; 2],
            softness: Softness::select(
                has_stand_in,
                Softness::splat(token, substep.ground_contact),
                Softness::splat(token, substep.contact),
            ),
            totals: [zero; 3],
            has_rolling: rolling.positive().any(),
            rolling,
            rolling_impulse: (torque * substep.h).only(rolling.positive()),
            rolling_total: zero,
            first_speed: [zero; 2],
            reach,
            drift_budget,
            last_separation: zero,
        };
        let arms = [pose.rotation[1].rotate(first), pose.rotation[1].rotate(second)];
        block.set_rows(arms, pose.offset, [plane, radius], !tags.less(zero.constant(Manifold::TWO_POINTS)));
        block.aim(0, block.first_separation[0], substep);
        block.aim(1, block.first_separation[1], substep);
        block.first_speed = block.normal_rates(&before_step);
        block
    }

    #[inline(always)]
    fn warm_start(&self, velocities: [Twist<F>; 2]) -> [Twist<F>; 2] {
        let normal_impulses = [self.points[0].impulse, self.points[1].impulse];
        let mut velocities = self.pushed(velocities, normal_impulses, self.tangent.impulse);
        if self.has_rolling {
            self.roll(&mut velocities, self.rolling_impulse);
        }
        velocities
    }

    #[inline(always)]
    fn solve(&mut self, _: &Substep, velocities: [Twist<F>; 2]) -> [Twist<F>; 2] {
        let speeds = self.normal_rates(&velocities);
        let changes = self.solve_points([speeds[0] + self.bias[0], speeds[1] + self.bias[1]], Some(self.mass_scale));
        self.pushed_apart(velocities, changes)
    }

    #[inline(always)]
    fn relax(&mut self, substep: &Substep, deltas: &[Twist<F>; 2], velocities: [Twist<F>; 2]) -> [Twist<F>; 2] {
        let moved = self.normal_rates(deltas);
        let separations = [self.first_separation[0] + moved[0], self.first_separation[1] + moved[1]];
        if substep.is_last {
            self.last_separation = separations[0].at_most(separations[1]);
            let turned = (deltas[1].angular - deltas[0].angular).abs() * self.reach;
            self.drift_budget -= moved[0].abs() + self.sliding_rate(deltas).abs() + turned;
        }
        let bias = [self.aim(0, separations[0], substep), self.aim(1, separations[1], substep)];

        let speeds = self.normal_rates(&velocities);
        let sliding = self.sliding_rate(&velocities) - self.surface_speed;
        let [first, second] = self.solve_points([speeds[0] + bias[0], speeds[1] + bias[1]], None);
        let [p, q] = &self.points;
        let tangent = &mut self.tangent;
        let sliding = sliding + self.tangent_coupling[0] * first + self.tangent_coupling[1] * second;
        let load = p.impulse + q.impulse;
        let rubbed = tangent.set((tangent.impulse - tangent.mass * sliding).within(self.friction * load));
        self.totals = [self.totals[0] + p.impulse, self.totals[1] + q.impulse, self.totals[2] + tangent.impulse];

        let mut velocities = self.pushed(velocities, [first, second], rubbed);
        if self.has_rolling {
            self.resist_rolling(&mut velocities, load);
        }
        velocities
    }

    #[inline(always)]
    fn prefetch(inputs: &StepInputs, item: u32) {
        inputs.contact_addresses(item).into_iter().for_each(prefetch_address);
    }

    #[inline(always)]
    fn store(&self, substep: &Substep, out: &mut [ContactResult; MOST_LANES]) {
        let mut forces = [self.points[0].impulse, self.points[1].impulse, self.tangent.impulse, self.rolling_impulse];
        for force in &mut forces {
            *force = flushed(*force * substep.inverse_h);
        }
        let [first, second, tangent, torque] = forces;
        let totals = self.totals;
        let impact_speed = (-self.first_speed[0])
            .only(totals[0].positive())
            .at_least((-self.first_speed[1]).only(totals[1].positive()));
        F::scatter([first, second, tangent, self.drift_budget], |lane, record| out[lane].records[0] = record);
        F::scatter([totals[0], totals[1], totals[2], impact_speed], |lane, record| out[lane].records[1] = record);
        F::scatter(
            [torque, self.rolling_total, self.last_separation, torque],
            |lane, [torque, total, separation, _]| {
                out[lane].rolling = [torque, total];
                out[lane].separation = separation;
            },
        );
    }
}
