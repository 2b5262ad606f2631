//! The contact kernel: soft normal rows, then friction and rolling resistance.
//!
//! Body `a` carries the manifold's plane, with normal `n`, and body `b` its one or two points. The tangent `t` is `n`
//! turned a quarter clockwise. See `kernels` for the notation.
//!
//! # Each point
//!
//! ```text
//! C  = the separation along n,  C >= 0,  impulse >= 0
//! C' = n . (v_b - v_a) + (r_b x n) w_b - (r_a x n) w_a
//! J  = [-n, -(r_a x n), n, r_b x n]
//! K  = 1/m_a + 1/m_b + (r_a x n)^2 / I_a + (r_b x n)^2 / I_b
//! ```
//!
//! The Jacobians are fixed for the step, so the separation is `C` at its start plus `J` times the bodies' deltas. While
//! `C > 0` the contact is speculative, and only keeps `C' >= -C / h`. An overlap is pushed out by a spring. Box2D
//! turns the anchors in each substep instead.
//!
//! # Friction and rolling
//!
//! Friction is the same row along `t`. It aims at `C' = surface_speed`, with an impulse of at most `friction` times the
//! sum of the normal ones. The two points are taken to lie on one line along `t`, at their mean depth. So one row serves
//! them, where Box2D has one each. A manifold with one point gives it twice, so the mean holds for that too.
//! A character's feet also have a cap on that impulse.
//!
//! Rolling resistance has `C' = w_b - w_a` and `K = 1/I_a + 1/I_b`. It aims at zero, with an impulse of at most
//! `resistance` times the same sum.
//!
//! # Coupling
//!
//! An impulse on row `j` changes the rate of row `i` by `K_ij = J_i M^-1 J_j^T` times as much. Each pass measures the
//! rates once, hands each row's effect on to the next through `K_ij`, and changes the velocities once at the end.
//! Rolling resistance, which few contacts have, comes apart from that.

use crate::kernels::block::{Block, Context, Lanes};
use crate::kernels::pair::{BodyPair, Twist};
use crate::lanes::{Float, MOST_LANES, Mask, Vec2Wide, flushed, for_each_lane, prefetch_address};
use crate::records::contact::{ContactResult, Manifold};
use crate::softness::Softness;
use crate::step::{StepInputs, Substep};
use crate::tolerances::LEAST_INDEPENDENCE;
use glam::Vec2;

#[derive(Clone, Copy)]
#[repr(C)]
struct Row<F> {
    /// `r x direction` for each body.
    levers: [F; 2],
    /// The effective mass. It is zero for a second point that is not there, which then never pushes.
    mass: F,
    /// The impulse of the present substep.
    impulse: F,
}

impl<F: Float> Row<F> {
    /// The row's rate, given the part of it that comes from the centres.
    #[inline(always)]
    fn rate(&self, along: F, [a, b]: &[Twist<F>; 2]) -> F {
        along + (self.levers[1] * b.angular - self.levers[0] * a.angular)
    }

    /// The part of `K_ij` between this row and another that comes from the bodies' turning.
    #[inline(always)]
    fn turning_response(&self, other: &Self, inverse_inertia: [F; 2]) -> F {
        inverse_inertia[0] * self.levers[0] * other.levers[0] + inverse_inertia[1] * self.levers[1] * other.levers[1]
    }

    /// Sets the impulse and returns its change.
    #[inline(always)]
    fn set(&mut self, impulse: F) -> F {
        impulse - std::mem::replace(&mut self.impulse, impulse)
    }
}

/// The fields are in the order of how many passes touch them, so that the biased pass reads the fewest cache lines.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct ContactBlock<F: Float> {
    pair: BodyPair<F>,
    normal: Vec2Wide<F>,
    points: [Row<F>; 2],
    /// How the first point's impulse changes the second's speed.
    coupling: F,
    /// How fast each point may close. It is negative for an overlap, which must open.
    bias: [F; 2],
    /// The share of a rigid impulse that each point takes.
    mass_scale: [F; 2],

    tangent: Row<F>,
    /// How each point's impulse changes the sliding speed.
    tangent_coupling: [F; 2],
    friction: F,
    surface_speed: F,
    start_separation: [F; 2],
    softness: Softness<F>,
    /// The impulses of the two points and of friction, summed over the substeps.
    totals: [F; 3],
    /// Whether any lane has rolling resistance.
    has_rolling: bool,
    /// Whether any lane has a cap on friction.
    has_cap: bool,
    /// Whether any lane has a push speed of its own.
    has_support: bool,

    /// The rolling resistance: a length.
    rolling: F,
    rolling_impulse: F,
    rolling_total: F,
    /// The highest impulse of friction in a substep, or zero.
    max_friction: F,
    /// The points' speeds before the step.
    start_speed: [F; 2],
    /// As in [`Manifold`].
    reach: F,
    /// How much further the shapes may move against each other before the manifold must be made again.
    drift_budget: F,
    /// The least separation after the last substep.
    last_separation: F,
    /// With `has_support`, an overlap is pushed out no faster than this, plus each point's `give` times its impulse.
    push_speed: F,
    give: [F; 2],
}

impl<F: Float> ContactBlock<F> {
    /// `J` times the twists, for each point: its speed given velocities, or its change of separation given deltas.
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

    /// The moment of the two points' impulses about each body's centre.
    #[inline(always)]
    fn normal_torques(&self, [first, second]: [F; 2]) -> [F; 2] {
        let [p, q] = &self.points;
        [p.levers[0] * first + q.levers[0] * second, p.levers[1] * first + q.levers[1] * second]
    }

    /// The velocities after an impulse at each point.
    #[inline(always)]
    fn pushed_apart(&self, velocities: [Twist<F>; 2], normal: [F; 2]) -> [Twist<F>; 2] {
        self.pair.pushed(velocities, [self.normal * (normal[0] + normal[1]); 2], self.normal_torques(normal))
    }

    /// The same with an impulse of friction too.
    #[inline(always)]
    fn pushed_and_rubbed(&self, velocities: [Twist<F>; 2], normal: [F; 2], tangent: F) -> [Twist<F>; 2] {
        let sum = normal[0] + normal[1];
        let [a, b] = self.normal_torques(normal);
        let linear =
            Vec2Wide::new(self.normal.x * sum + self.normal.y * tangent, self.normal.y * sum - self.normal.x * tangent);
        self.pair.pushed(
            velocities,
            [linear; 2],
            [a + self.tangent.levers[0] * tangent, b + self.tangent.levers[1] * tangent],
        )
    }

    /// Applies a rolling impulse to the lanes that have rolling resistance, and leaves the others' bits alone.
    #[inline(always)]
    fn roll(&self, [a, b]: &mut [Twist<F>; 2], impulse: F) {
        let rolls = self.rolling.positive();
        a.angular = F::select(rolls, a.angular - self.pair.inverse_inertia[0] * impulse, a.angular);
        b.angular = F::select(rolls, b.angular + self.pair.inverse_inertia[1] * impulse, b.angular);
    }

    /// The highest impulse of friction. `load` is the sum of the normal impulses.
    #[inline(always)]
    fn friction_limit(&self, load: F) -> F {
        let coulomb = self.friction * load;
        if self.has_cap {
            F::select(self.max_friction.positive(), coulomb.at_most(self.max_friction), coulomb)
        } else {
            coulomb
        }
    }

    /// Solves the rolling row. `load` is the sum of the normal impulses.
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
    /// Let `alone` be the impulse that a point would need if the other had none, and `share = K_12 / K_ii`. Then
    ///
    /// ```text
    /// p_1 = max(0, alone_1 - share_1 p_2)
    /// p_2 = max(0, alone_2 - share_2 p_1)
    /// ```
    ///
    /// Without the clamps, `p_2 = (alone_2 - share_2 alone_1) / (1 - share_1 share_2)`. Starting from that, clamped,
    /// one turn through the two equations is exact, whichever of the points end up pushing.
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
            // Scaling the whole sum is Box2D's `massScale` and `impulseScale` in one. See `softness`.
            share = [share[0] * first, share[1] * second];
            alone = [alone[0] * first, alone[1] * second];
        }
        // Points that nearly coincide, or bodies that cannot turn, leave the split open. It then stays as it was.
        let independence = zero.constant(1.0) - share[0] * share[1];
        let free = ((alone[1] - share[1] * alone[0]) / independence).at_least(zero);
        let guess = F::select(independence.greater(zero.constant(LEAST_INDEPENDENCE)), free, q.impulse);
        let first = (alone[0] - share[0] * guess).at_least(zero);
        let second = (alone[1] - share[1] * first).at_least(zero);
        [p.set(first), q.set(second)]
    }

    /// Sets what the next biased pass aims at, and returns the bias for an unbiased one.
    ///
    /// A gap may close within one substep and no faster. An overlap is pushed out by a spring.
    #[inline(always)]
    fn update_bias(&mut self, point: usize, separation: F, substep: &Substep) -> F {
        let closing = separation * substep.inverse_h;
        let most = if self.has_support {
            self.push_speed + self.give[point] * self.points[point].impulse
        } else {
            separation.constant(substep.max_push_speed)
        };
        let pushing = (separation * self.softness.bias_rate).at_least(-most);
        // The spring's rate is below 1 / h, so the larger of the two is the one that applies.
        self.bias[point] = closing.at_least(pushing);
        self.mass_scale[point] = F::select(separation.positive(), separation.constant(1.0), self.softness.mass_scale);
        closing.at_least(separation.constant(0.0))
    }

    /// Holds the lanes that have a support to its push speed.
    ///
    /// A soft row that bears the impulse `p` lags its bias by `p (1 - mass_scale) / (mass_scale mass)`. With that added to the
    /// bias, it opens at just this speed whatever its load.
    #[inline(always)]
    fn limit_push(&mut self, speed: F) {
        let is_limited = speed.less(speed.constant(f32::MAX));
        self.has_support = is_limited.any();
        if !self.has_support {
            return;
        }
        let scale = self.softness.mass_scale;
        self.push_speed = F::select(is_limited, speed, self.push_speed);
        for k in 0..2 {
            let give = (speed.constant(1.0) - scale) * (scale * self.points[k].mass).reciprocal_or_zero();
            self.give[k] = give.only(is_limited);
        }
    }

    /// Fills in the rows from the manifolds' geometry. `arms` go from the second body's centre to the points, and
    /// `offset` from the first centre to the second. `plane` and `radius` are as in [`Manifold`].
    #[inline(always)]
    fn set_rows(&mut self, arms: [Vec2Wide<F>; 2], offset: Vec2Wide<F>, plane: F, radius: F, has_second: F::Mask) {
        let normal = self.normal;
        let inverse_inertia = self.pair.inverse_inertia;
        let inverse_mass = self.pair.inverse_mass[0] + self.pair.inverse_mass[1];
        let offset_along = normal.dot(offset);
        let offset_across = offset.cross(normal);
        let along = [normal.dot(arms[0]), normal.dot(arms[1])];
        for k in 0..2 {
            let lever = arms[k].cross(normal);
            self.points[k].levers = [lever + offset_across, lever];
            self.start_separation[k] = along[k] + offset_along - plane;
        }
        // Friction acts midway between the surfaces, and `r x tangent` is `-r . normal`.
        let depth = radius - (along[0] + along[1]) * 0.5 + (self.start_separation[0] + self.start_separation[1]) * 0.25;
        self.tangent.levers = [depth - offset_along, depth];

        // The centres add `inverse_mass` to the response between parallel rows, and nothing between perpendicular ones.
        let [p, q] = self.points;
        let t = self.tangent;
        self.points[0].mass = (inverse_mass + p.turning_response(&p, inverse_inertia)).reciprocal_or_zero();
        self.points[1].mass =
            (inverse_mass + q.turning_response(&q, inverse_inertia)).reciprocal_or_zero().only(has_second);
        self.tangent.mass = (inverse_mass + t.turning_response(&t, inverse_inertia)).reciprocal_or_zero();
        self.coupling = inverse_mass + p.turning_response(&q, inverse_inertia);
        self.tangent_coupling = [p.turning_response(&t, inverse_inertia), q.turning_response(&t, inverse_inertia)];
    }
}

/// One contact as the kernel has prepared it, for a direct solve.
#[derive(Clone, Copy)]
pub(crate) struct ContactRows {
    pub normal: Vec2,
    /// Of points.
    pub count: usize,
    /// Of the two points and of friction.
    pub levers: [[f32; 2]; 3],
    /// Of the two points, of friction and of rolling.
    pub impulses: [f32; 4],
    pub separations: [f32; 2],
    pub start_speeds: [f32; 2],
    pub bias_rate: f32,
    pub friction: f32,
    /// The highest impulse of friction in a substep, whatever the load.
    pub max_friction: f32,
    pub surface_speed: f32,
    pub rolling: f32,
}

impl ContactBlock<f32> {
    pub fn rows(&self) -> ContactRows {
        let [p, q] = self.points;
        ContactRows {
            normal: Vec2::new(self.normal.x, self.normal.y),
            count: 1 + usize::from(q.mass > 0.0),
            levers: [p.levers, q.levers, self.tangent.levers],
            impulses: [p.impulse, q.impulse, self.tangent.impulse, self.rolling_impulse],
            separations: self.start_separation,
            start_speeds: self.start_speed,
            bias_rate: self.softness.bias_rate,
            friction: self.friction,
            max_friction: if self.has_cap { self.max_friction } else { f32::INFINITY },
            surface_speed: self.surface_speed,
            rolling: self.rolling,
        }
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
        // The initial value only fills the lanes that this width does not have.
        let mut manifolds = [&inputs.manifolds[lanes.item(0)]; MOST_LANES];
        for_each_lane!(lane < F::LANES, manifolds[lane] = &inputs.manifolds[lanes.item(lane)]);
        let manifold = |lane: usize| manifolds[lane];
        let start = context.start;
        let state = |side: usize, lane: usize| start.at(lanes.body(side, lane));
        let (mut pair, pose) = BodyPair::<F>::load(token, state);
        if !context.direct_contacts.is_empty() {
            pair.switch_off(token, |lane| context.is_direct_contact(lanes, lane));
        }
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
        let [rolling, surface_speed, torque, max_friction] = match inputs.tractions {
            [] => [zero; 4],
            tractions => F::gather(token, |lane| tractions[lanes.item(lane)].record()),
        };
        let row = Row { levers: [zero; 2], mass: zero, impulse: zero };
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
            start_separation: [zero; 2],
            softness: Softness::select(
                has_stand_in,
                Softness::splat(token, substep.ground_contact),
                Softness::splat(token, substep.contact),
            ),
            push_speed: zero.constant(substep.max_push_speed),
            give: [zero; 2],
            has_support: false,
            totals: [zero; 3],
            has_rolling: rolling.positive().any(),
            has_cap: max_friction.positive().any(),
            max_friction: max_friction * substep.h,
            rolling,
            rolling_impulse: (torque * substep.h).only(rolling.positive()),
            rolling_total: zero,
            start_speed: [zero; 2],
            reach,
            drift_budget,
            last_separation: zero,
        };
        let arms = [pose.rotation[1].rotate(first), pose.rotation[1].rotate(second)];
        // The count is the highest byte of the tags, so comparing them as floats compares the counts.
        let has_second = !tags.less(zero.constant(Manifold::TWO_POINTS));
        block.set_rows(arms, pose.offset, plane, radius, has_second);
        if !context.push_speeds.is_empty() {
            let speed = |side: usize, lane: usize| context.push_speeds[lanes.body(side, lane) as usize];
            let mut least = [f32::MAX; MOST_LANES];
            for_each_lane!(lane < F::LANES, least[lane] = speed(0, lane).at_most(speed(1, lane)));
            block.limit_push(F::from_fn(token, |lane| least[lane]));
        }
        block.update_bias(0, block.start_separation[0], substep);
        block.update_bias(1, block.start_separation[1], substep);
        block.start_speed = block.normal_rates(&before_step);
        block
    }

    #[inline(always)]
    fn warm_start(&self, velocities: [Twist<F>; 2]) -> [Twist<F>; 2] {
        let normal_impulses = [self.points[0].impulse, self.points[1].impulse];
        let mut velocities = self.pushed_and_rubbed(velocities, normal_impulses, self.tangent.impulse);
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
        let separations = [self.start_separation[0] + moved[0], self.start_separation[1] + moved[1]];
        if substep.is_last {
            self.last_separation = separations[0].at_most(separations[1]);
            // No point of the contact has moved further against the other shape than these three together.
            let turned = (deltas[1].angular - deltas[0].angular).abs() * self.reach;
            self.drift_budget -= moved[0].abs() + self.sliding_rate(deltas).abs() + turned;
        }
        let bias = [self.update_bias(0, separations[0], substep), self.update_bias(1, separations[1], substep)];

        let speeds = self.normal_rates(&velocities);
        let sliding = self.sliding_rate(&velocities) - self.surface_speed;
        let [first, second] = self.solve_points([speeds[0] + bias[0], speeds[1] + bias[1]], None);

        // Coulomb friction, at the sliding speed that the normal impulses have just left.
        let [p, q] = &self.points;
        let load = p.impulse + q.impulse;
        let limit = self.friction_limit(load);
        let tangent = &mut self.tangent;
        let sliding = sliding + self.tangent_coupling[0] * first + self.tangent_coupling[1] * second;
        let sticking = tangent.impulse - tangent.mass * sliding;
        let friction_change = tangent.set(sticking.within(limit));
        self.totals = [self.totals[0] + p.impulse, self.totals[1] + q.impulse, self.totals[2] + tangent.impulse];

        let mut velocities = self.pushed_and_rubbed(velocities, [first, second], friction_change);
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
        // Forces are kept and not impulses, because the next step's substeps may have another length.
        let mut forces = [self.points[0].impulse, self.points[1].impulse, self.tangent.impulse, self.rolling_impulse];
        for force in &mut forces {
            *force = flushed(*force * substep.inverse_h);
        }
        let [first, second, tangent, torque] = forces;
        let totals = self.totals;
        let opening = self.last_separation - self.start_separation[0].at_most(self.start_separation[1]);
        // A speculative point that never pushed was not hit.
        let impact_speed = (-self.start_speed[0])
            .only(totals[0].positive())
            .at_least((-self.start_speed[1]).only(totals[1].positive()));
        F::scatter([first, second, tangent, self.drift_budget], |lane, record| out[lane].records[0] = record);
        F::scatter([totals[0], totals[1], totals[2], impact_speed], |lane, record| out[lane].records[1] = record);
        F::scatter(
            [torque, self.rolling_total, self.last_separation, opening],
            |lane, [torque, total, separation, opening]| {
                out[lane].opening = opening;
                out[lane].rolling = [torque, total];
                out[lane].separation = separation;
            },
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::kernels::rig::{H, INERTIA, MASS, Rig, TUNING, assert_near, spring_speed};

    type Contact = ContactBlock<f32>;

    #[test]
    fn a_flat_landing_stops_without_spin_and_loads_both_points_alike() {
        let ([_, velocity], result) = Rig::box_on_floor(0.0, &[-0.5, 0.5], [0.0, -3.0, 0.0]).relaxed::<Contact>();
        assert_near(velocity, [0.0; 3]);
        assert_near(result.impulses().totals, [1.5 * MASS, 1.5 * MASS, 0.0]);
        assert_near([result.impulses().impact_speed], [3.0]);
    }

    #[test]
    fn a_corner_takes_its_effective_mass_and_a_point_that_lifts_takes_nothing() {
        let impulse = 3.0 / (1.0 / MASS + 0.5 * 0.5 / INERTIA);
        // The right corner closes at 3, and the left one parts at 7.
        for points in [&[0.5][..], &[0.5, -0.5], &[-0.5, 0.5]] {
            let ([_, velocity], _) = Rig::box_on_floor(0.0, points, [0.0, 2.0, -10.0]).relaxed::<Contact>();
            assert_near(velocity, [0.0, 2.0 + impulse / MASS, -10.0 + 0.5 * impulse / INERTIA]);
        }
    }

    #[test]
    fn a_gap_closes_in_one_substep_and_no_faster() {
        let [_, velocity] = Rig::box_on_floor(0.01, &[0.0], [0.0, -9.0, 0.0]).solved::<Contact>();
        assert_near(velocity, [0.0, -0.01 / H, 0.0]);
    }

    #[test]
    fn an_overlap_is_a_spring_that_is_stiffer_against_a_stand_in_and_has_a_top_speed() {
        let mut rig = Rig::box_on_floor(-0.02, &[0.0], [0.0; 3]);
        let pushed = |hertz| [0.0, spring_speed(hertz, TUNING.contact_damping, -0.02), 0.0];
        assert_near(rig.solved::<Contact>()[1], pushed(TUNING.contact_hertz));
        rig.first_stand_in = 1;
        assert_near(rig.solved::<Contact>()[1], pushed(2.0 * TUNING.contact_hertz));
        let [_, [_, speed, _]] = Rig::box_on_floor(-10.0, &[0.0], [0.0; 3]).solved::<Contact>();
        assert!(speed > 0.0 && speed <= TUNING.max_push_speed);
    }

    #[test]
    fn friction_slides_at_coulombs_limit_and_sticks_below_it() {
        let slid = |speed: f32| {
            let mut rig = Rig::box_on_floor(0.0, &[0.0], [speed, -3.0, 0.0]);
            rig.manifold.friction = 0.5;
            rig.relaxed::<Contact>().0[1]
        };
        let limit = 0.5 * 3.0 * MASS;
        assert_near(slid(10.0), [10.0 - limit / MASS, 0.0, -0.5 * limit / INERTIA]);
        // Sticking keeps the angular momentum about the point of contact.
        let spin = -0.5 * MASS / (INERTIA + 0.5 * 0.5 * MASS);
        assert_near(slid(1.0), [-0.5 * spin, 0.0, spin]);
    }

    #[test]
    fn friction_stays_under_its_cap_whatever_the_load() {
        let mut rig = Rig::box_on_floor(0.0, &[0.0], [10.0, -3.0, 0.0]);
        rig.manifold.friction = 0.5;
        rig.traction.max_friction = MASS / H;
        assert_near(rig.relaxed::<Contact>().0[1], [9.0, 0.0, -0.5 * MASS / INERTIA]);
    }

    #[test]
    fn rolling_resistance_is_in_proportion_to_the_load() {
        let mut rig = Rig::box_on_floor(0.0, &[0.0], [0.0, -3.0, 5.0]);
        rig.traction.resistance = 0.1;
        assert_near(rig.relaxed::<Contact>().0[1], [0.0, 0.0, 5.0 - 0.1 * 3.0 * MASS / INERTIA]);
    }
}
