//! Bodies: their records in the world, their copies in a pack, and their integration.

use crate::lanes::{Float, Record, Vec2Wide, rotation};
use crate::step::Substep;
use crate::tables::{self, PackBodies};
use crate::{StepInputs, Tuning};
use glam::{DVec2, Vec2};

/// What a step changes about a body, with what the kernels need beside it, in one cache line.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C, align(64))]
pub struct BodyState {
    /// The centre of mass.
    pub center: DVec2,
    /// The cosine and sine of `angle`.
    pub rotation: Vec2,
    /// Zero unless a force can move the body.
    pub inverse_mass: f32,
    /// Zero unless a torque can turn the body.
    pub inverse_inertia: f32,
    /// The velocity of the centre of mass.
    pub velocity: Vec2,
    /// In radians a second, counter-clockwise.
    pub angular_velocity: f32,
    /// For how many seconds the body has been slow enough to sleep.
    pub quiet_time: f32,
    /// In radians, with whole turns kept.
    pub angle: f64,
    /// The distance from the centre of mass to the body's furthest point.
    pub radius: f32,
    /// The same for the shapes' cores, without their rounding: how far a turn of one radian can move the outline.
    pub core_radius: f32,
}

impl BodyState {
    /// An immovable body at the origin, which stands in for [`NONE`](crate::NONE).
    pub const WORLD: Self = Self {
        center: DVec2::ZERO,
        rotation: Vec2::X,
        inverse_mass: 0.0,
        inverse_inertia: 0.0,
        velocity: Vec2::ZERO,
        angular_velocity: 0.0,
        quiet_time: 0.0,
        angle: 0.0,
        radius: 0.0,
        core_radius: 0.0,
    };

    /// Sets the angle and its rotation.
    #[inline]
    pub fn set_angle(&mut self, angle: f64) {
        let Vec2Wide { x, y } = rotation(wrapped(angle) as f32);
        self.angle = angle;
        self.rotation = Vec2::new(x, y);
    }

    /// The rotation and the inverse masses.
    #[inline(always)]
    pub fn frame(&self) -> Record {
        [self.rotation.x, self.rotation.y, self.inverse_mass, self.inverse_inertia]
    }

    #[inline(always)]
    pub(crate) fn motion(&self) -> Record {
        [self.velocity.x, self.velocity.y, self.angular_velocity, self.quiet_time]
    }

    /// Whether the body has any velocity.
    #[inline]
    pub fn is_moving(&self) -> bool {
        self.velocity != Vec2::ZERO || self.angular_velocity != 0.0
    }
}

/// `angle` less its whole turns.
#[inline(always)]
pub(crate) fn wrapped(angle: f64) -> f64 {
    const ROUNDER: f64 = 6_755_399_441_055_744.0;
    let turns = angle * (1.0 / std::f64::consts::TAU) + ROUNDER - ROUNDER;
    angle - turns * std::f64::consts::TAU
}

/// What acts on a body in a step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C, align(32))]
pub struct BodyProps {
    /// The applied force.
    pub force: Vec2,
    /// The applied torque.
    pub torque: f32,
    /// The multiple of gravity that the body feels.
    pub gravity_scale: f32,
    /// The rate at which velocity decays, per second.
    pub linear_damping: f32,
    /// The rate at which angular velocity decays, per second.
    pub angular_damping: f32,
    /// One if quiet time counts, zero if the body may not sleep.
    pub sleepiness: f32,
    /// The travel in one step above which the body might pass through something.
    pub safe_travel: f32,
}

/// How far a body went in a step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C, align(16))]
pub struct Travel {
    /// The centre's displacement.
    pub shift: Vec2,
    /// The change of angle.
    pub turn: f32,
    /// A bound on how far the turn moved the outline.
    pub swing: f32,
}

impl Travel {
    /// A bound on how far any point of the outline went.
    #[inline]
    pub fn distance(&self) -> f32 {
        self.shift.length() + self.swing
    }
}

/// A pack's working copy of its bodies: first its own, then a private stand-in, or ghost, for each
/// constraint's non-dynamic body. Ghosts let kernels write both bodies back without a branch, and keep a NaN
/// from crossing between islands.
#[derive(Debug, Default)]
pub(crate) struct Integrator {
    /// The bodies and ghosts in the two tables below.
    count: usize,
    velocity: Vec<Record>,
    /// The displacement and turn so far in this step.
    delta: Vec<Record>,
    /// The velocity before this substep's constraint impulses.
    unconstrained: Vec<Record>,
    /// The change of velocity in one substep from gravity and forces.
    kick: Vec<Record>,
    /// The share of velocity that outlasts one substep's damping.
    keep: Vec<Record>,
    /// The velocities before the fluids acted.
    saved: Vec<Record>,
}

impl Integrator {
    #[inline(always)]
    pub fn load<F: Float>(&mut self, token: F::Token, own: &[u32], states: &[BodyState], inputs: &StepInputs, h: f32) {
        let padded = own.len().next_multiple_of(F::LANES);
        self.count = states.len();
        let used = padded.max(self.count);
        tables::grow(&mut self.velocity, used, [0.0; 4]);
        tables::grow(&mut self.delta, used, [0.0; 4]);
        self.delta[..used].fill([0.0; 4]);
        for records in [&mut self.unconstrained, &mut self.kick, &mut self.keep] {
            records.resize(padded, [0.0; 4]);
        }
        let zero = F::splat(token, 0.0);
        let one = F::splat(token, 1.0);
        let outputs = self.kick.chunks_exact_mut(F::LANES).zip(self.keep.chunks_exact_mut(F::LANES));
        for ((block, states), (kick, keep)) in own.chunks(F::LANES).zip(states.chunks(F::LANES)).zip(outputs) {
            let body = F::indices(token, |lane| block[lane.min(block.len() - 1)]);
            let state = |lane: usize| &states[lane.min(states.len() - 1)];
            let props = |lane| &inputs.props[body[lane] as usize];
            let [_, _, inverse_mass, inverse_inertia] = F::gather(token, |lane| state(lane).frame());
            let [force_x, force_y, torque, gravity_scale] = F::gather(token, |lane| props(lane).loads());
            let [linear_damping, angular_damping, ..] = F::gather(token, |lane| props(lane).traits());
            let weight = gravity_scale.only(inverse_mass.positive());
            let x = force_x * inverse_mass + weight * inputs.tuning.gravity.x;
            let y = force_y * inverse_mass + weight * inputs.tuning.gravity.y;
            F::scatter([x * h, y * h, torque * inverse_inertia * h, zero], |lane, record| kick[lane] = record);
            let linear = one / (linear_damping * h + 1.0);
            let angular = one / (angular_damping * h + 1.0);
            F::scatter([linear, linear, angular, zero], |lane, record| keep[lane] = record);
        }
        for records in [&mut self.unconstrained, &mut self.kick, &mut self.keep] {
            records.truncate(own.len());
        }
        for (velocity, state) in self.velocity.iter_mut().zip(states) {
            *velocity = state.motion();
        }
        self.unconstrained.copy_from_slice(&self.velocity[..own.len()]);
    }

    #[inline(always)]
    pub fn bodies(&mut self) -> PackBodies<'_> {
        PackBodies::new(&mut self.velocity, &self.delta)
    }

    /// Applies gravity, forces and damping, and warm starts every constraint at once.
    ///
    /// What the constraints did to a body in the last substep is the sum of their final impulses, which is just
    /// what warm starting would apply again. So it is carried over as one difference of velocities, and no
    /// constraint is visited. `external` may change the velocities too, without being carried over.
    #[inline(always)]
    pub fn integrate_velocities(&mut self, external: Option<impl FnOnce(PackBodies)>) {
        let count = 4 * self.unconstrained.len();
        if let Some(external) = external {
            self.velocity[..self.count].clone_into(&mut self.saved);
            external(self.bodies());
            let changes = self.velocity.as_flattened().iter().zip(self.saved.as_flattened());
            for (unconstrained, (&after, &before)) in self.unconstrained.as_flattened_mut().iter_mut().zip(changes) {
                // A body that nothing acted on keeps its bits, whichever pack it is in.
                *unconstrained = if after == before { *unconstrained } else { *unconstrained + (after - before) };
            }
        }
        let velocity = &mut self.velocity.as_flattened_mut()[..count];
        let unconstrained = &mut self.unconstrained.as_flattened_mut()[..count];
        let kick = &self.kick.as_flattened()[..count];
        let keep = &self.keep.as_flattened()[..count];
        for k in 0..count {
            let carried = velocity[k] - unconstrained[k];
            unconstrained[k] = velocity[k] * keep[k] + kick[k];
            velocity[k] = unconstrained[k] + carried;
        }
    }

    #[inline(always)]
    pub fn integrate_positions(&mut self, h: f32) {
        for (delta, velocity) in
            self.delta[..self.count].as_flattened_mut().iter_mut().zip(self.velocity.as_flattened())
        {
            *delta += velocity * h;
        }
    }

    /// Corrects the paths of bodies that no constraint acts on.
    ///
    /// Each substep moves by its final velocity, which is half a kick more than its mean. Constraints count on that, but
    /// in free flight it drains energy, and the true path is known.
    pub fn follow_parabolas(&mut self, bodies: &[u32], dt: f32) {
        for &body in bodies {
            let delta = &mut self.delta[body as usize];
            let kick = &self.kick[body as usize];
            (0..4).for_each(|k| delta[k] -= kick[k] * (0.5 * dt));
        }
    }

    pub fn delta(&self, body: usize) -> Record {
        self.delta[body]
    }

    /// Zero for a ghost.
    pub fn kick(&self, body: usize) -> Record {
        self.kick.get(body).copied().unwrap_or_default()
    }

    pub fn velocities_mut(&mut self) -> &mut [Record] {
        &mut self.velocity
    }

    /// Writes the bodies' new states and travels.
    #[inline(always)]
    pub fn finish<F: Float>(
        &self,
        token: F::Token,
        (own, start): (&[u32], &[BodyState]),
        inputs: &StepInputs,
        substep: &Substep,
        out: &mut BodyResults,
    ) {
        let padded = own.len().next_multiple_of(F::LANES);
        out.states.resize(padded, BodyState::WORLD);
        out.travels.resize(padded, Travel::default());
        let solved = self.velocity.chunks_exact(F::LANES).zip(self.delta.chunks_exact(F::LANES));
        let outputs = out.states.chunks_exact_mut(F::LANES).zip(out.travels.chunks_exact_mut(F::LANES));
        let blocks = own.chunks(F::LANES).zip(start.chunks_exact(F::LANES));
        for (((block, start), (velocity, delta)), (states, travels)) in blocks.zip(solved).zip(outputs) {
            let body = F::indices(token, |lane| block[lane.min(block.len() - 1)]);
            for lane in 0..F::LANES {
                let state = &mut states[lane];
                let [x, y, turn, _] = delta[lane];
                *state = start[lane];
                state.center += Vec2::new(x, y).as_dvec2();
                state.angle += f64::from(turn);
            }
            let [_, _, sleepiness, _] = F::gather(token, |lane| inputs.props[body[lane] as usize].traits());
            let [x, y, turn, _] = F::gather(token, |lane| delta[lane]);
            let [_, _, inverse_mass, inverse_inertia] = F::gather(token, |lane| states[lane].frame());
            let radius = F::from_fn(token, |lane| states[lane].radius);
            let core_radius = F::from_fn(token, |lane| states[lane].core_radius);
            let (speed, [vx, vy, w]) =
                limited(F::gather(token, |lane| velocity[lane]), [inverse_mass, inverse_inertia], &inputs.tuning);

            // Being pushed out of an overlap leaves no velocity behind, but is not rest either.
            let pushed = ((x * x + y * y).sqrt() + turn.abs() * radius) * (0.5 * substep.inverse_dt);
            let is_quiet = (speed + w.abs() * radius).at_least(pushed).less(x.constant(inputs.tuning.sleep_speed));
            let quiet_time =
                ((F::from_fn(token, |lane| states[lane].quiet_time) + inputs.tuning.dt) * sleepiness).only(is_quiet);

            let facing = rotation(F::from_fn(token, |lane| wrapped(states[lane].angle) as f32));
            F::scatter([facing.x, facing.y, inverse_mass, inverse_inertia], |lane, [x, y, mass, inertia]| {
                let state = &mut states[lane];
                state.rotation = Vec2::new(x, y);
                state.inverse_mass = mass;
                state.inverse_inertia = inertia;
            });
            F::scatter([vx, vy, w, quiet_time], |lane, [x, y, w, quiet_time]| {
                let state = &mut states[lane];
                state.velocity = Vec2::new(x, y);
                state.angular_velocity = w;
                state.quiet_time = quiet_time;
            });
            F::scatter([x, y, turn, turn.abs() * core_radius], |lane, [x, y, turn, swing]| {
                travels[lane] = Travel { shift: Vec2::new(x, y), turn, swing };
            });
        }
    }
}

/// Holds a dynamic body's velocity under the speed limits. Returns its speed too.
#[inline(always)]
fn limited<F: Float>([x, y, w, _]: [F; 4], [inverse_mass, inverse_inertia]: [F; 2], tuning: &Tuning) -> (F, [F; 3]) {
    let speed = (x * x + y * y).sqrt();
    let max_speed = x.constant(tuning.max_speed);
    let max_spin = x.constant(tuning.max_angular_speed);
    // Dividing keeps an infinite speed from passing as a finite one.
    let scale = F::select(speed.greater(max_speed) & inverse_mass.positive(), max_speed / speed, x.constant(1.0));
    let w = F::select(w.abs().greater(max_spin) & inverse_inertia.positive(), w / w.abs() * max_spin, w);
    (speed, [flushed(x * scale), flushed(y * scale), flushed(w)])
}

/// Zero for a value on its way to the subnormal range, where arithmetic is slow.
#[inline(always)]
pub(crate) fn flushed<F: Float>(value: F) -> F {
    value.only(!value.abs().less(value.constant(1e-18)))
}

impl BodyProps {
    #[inline(always)]
    fn loads(&self) -> Record {
        [self.force.x, self.force.y, self.torque, self.gravity_scale]
    }

    #[inline(always)]
    fn traits(&self) -> Record {
        [self.linear_damping, self.angular_damping, self.sleepiness, self.safe_travel]
    }
}

/// A pack's bodies after a step, in the pack's order and padded to whole vectors.
#[derive(Debug, Default)]
pub(crate) struct BodyResults {
    pub states: Vec<BodyState>,
    pub travels: Vec<Travel>,
}
