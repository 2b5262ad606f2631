//! Moves a pack's bodies through the substeps: the parts of the step that are not constraints.

use crate::lanes::{Float, Record, flushed, rotation};
use crate::pool::hands::Hands;
use crate::records::body::{BodyState, Travel, wrapped};
use crate::step::StepInputs;
use crate::support::Support;
use crate::tables::{self, PackBodies};
use crate::tolerances::SLEEP_TRAVEL_SHARE;
use glam::Vec2;

/// A pack's working copy of its bodies: first its own, then the stand-ins (see `pack`).
#[derive(Debug, Default)]
pub(crate) struct Integrator {
    /// The bodies and stand-ins in the two tables below.
    count: usize,
    /// How many of them are its own. Only those are in the other arrays, which are padded to whole vectors.
    own: usize,
    velocity: Vec<Record>,
    /// The displacement and turn so far in this step.
    delta: Vec<Record>,
    /// The velocity before this substep's constraint impulses.
    unconstrained: Vec<Record>,
    /// The change of velocity in one substep from gravity and forces.
    kick: Vec<Record>,
    /// The share of velocity that outlasts one substep's damping.
    retained: Vec<Record>,
    /// The velocities before the fluids acted.
    saved: Vec<Record>,
}

/// A run of the bodies. The last has the stand-ins too.
struct Run<'a> {
    /// The places of its own bodies.
    own: std::ops::Range<usize>,
    velocity: &'a mut [Record],
    delta: &'a mut [Record],
    unconstrained: &'a mut [Record],
    kick: &'a mut [Record],
    retained: &'a mut [Record],
}

impl Integrator {
    /// Calls `work` on runs that together make up the bodies. It is compiled for the vectors of `F` if it is inlined.
    #[inline(always)]
    fn for_each_run<F: Float>(&mut self, token: F::Token, hands: &mut Hands, work: impl Fn(Run) + Sync) {
        let Self { count, own, velocity, delta, unconstrained, kick, retained, .. } = self;
        let length = hands.run_length(*own);
        let mut rest = [&mut velocity[..*count], &mut delta[..*count], unconstrained, kick, retained];
        let runs = (0..*own).step_by(length).map(|first| {
            let is_last = first + length >= *own;
            let [velocity, delta, unconstrained, kick, retained] = rest
                .each_mut()
                .map(|rest| rest.split_off_mut(..if is_last { rest.len() } else { length }).unwrap_or_default());
            Run { own: first..(first + length).min(*own), velocity, delta, unconstrained, kick, retained }
        });
        hands.for_each(runs, |run| {
            F::vectorize(
                token,
                #[inline(always)]
                || work(run),
            );
        });
    }

    /// Starts a step. `states` are those of the `own` bodies, followed by those of the stand-ins.
    pub fn load<F: Float>(
        &mut self,
        token: F::Token,
        own: &[u32],
        states: &[BodyState],
        inputs: &StepInputs,
        h: f32,
        hands: &mut Hands,
    ) {
        debug_assert!(own.len() <= states.len());
        let padded = own.len().next_multiple_of(F::LANES);
        self.count = states.len();
        self.own = own.len();
        let used = padded.max(self.count);
        tables::grow(&mut self.velocity, used, [0.0; 4]);
        tables::grow(&mut self.delta, used, [0.0; 4]);
        self.delta[self.count..used].fill([0.0; 4]);
        for records in [&mut self.unconstrained, &mut self.kick, &mut self.retained] {
            records.resize(padded, [0.0; 4]);
        }
        self.for_each_run::<F>(
            token,
            hands,
            #[inline(always)]
            |run| Self::load_run::<F>(token, &own[run.own.clone()], &states[run.own.start..], inputs, h, run),
        );
    }

    #[inline(always)]
    fn load_run<F: Float>(token: F::Token, own: &[u32], states: &[BodyState], inputs: &StepInputs, h: f32, run: Run) {
        run.delta.fill([0.0; 4]);
        let zero = F::splat(token, 0.0);
        let one = F::splat(token, 1.0);
        let outputs = run.kick.chunks_exact_mut(F::LANES).zip(run.retained.chunks_exact_mut(F::LANES));
        for ((block, states), (kick, retained)) in own.chunks(F::LANES).zip(states.chunks(F::LANES)).zip(outputs) {
            let body = F::indices(token, |lane| block[lane.min(block.len() - 1)]);
            let state = |lane: usize| &states[lane.min(states.len() - 1)];
            let props = |lane| &inputs.props[body[lane] as usize];
            let [_, _, inverse_mass, inverse_inertia] = F::gather(token, |lane| state(lane).frame());
            let [force_x, force_y, torque, gravity_scale] = F::gather(token, |lane| props(lane).load_record());
            let [linear_damping, angular_damping, ..] = F::gather(token, |lane| props(lane).damping_record());
            // Gravity does not act on a kinematic body.
            let weight = gravity_scale.only(inverse_mass.positive());
            let x = force_x * inverse_mass + weight * inputs.tuning.gravity.x;
            let y = force_y * inverse_mass + weight * inputs.tuning.gravity.y;
            F::scatter([x * h, y * h, torque * inverse_inertia * h, zero], |lane, record| kick[lane] = record);
            // An implicit step of v' = -c v, which no rate of damping can make overshoot.
            let linear = one / (linear_damping * h + 1.0);
            let angular = one / (angular_damping * h + 1.0);
            F::scatter([linear, linear, angular, zero], |lane, record| retained[lane] = record);
        }
        for (velocity, state) in run.velocity.iter_mut().zip(states) {
            *velocity = state.motion();
        }
        run.unconstrained[..own.len()].copy_from_slice(&run.velocity[..own.len()]);
    }

    /// Ballast is inertia alone. It has no weight, and damping does not act on it.
    pub fn discount_ballast(&mut self, supports: &[Support], own: &[u32], inputs: &StepInputs, h: f32) {
        for &Support { place, share, .. } in supports.iter().filter(|support| support.share < 1.0) {
            let body = own[place as usize] as usize;
            let (state, props) = (&inputs.bodies[body], &inputs.props[body]);
            let linear = props.force * state.inverse_mass + inputs.tuning.gravity * props.gravity_scale;
            let kick = linear.extend(props.torque * state.inverse_inertia) * (share * h);
            self.kick[place as usize] = kick.extend(0.0).into();
            for retained in &mut self.retained[place as usize][..3] {
                *retained = 1.0 - share * (1.0 - *retained);
            }
        }
    }

    #[inline(always)]
    pub fn bodies(&mut self) -> PackBodies<'_> {
        PackBodies::new(&mut self.velocity, &self.delta)
    }

    /// Lets `external` change the velocities, without that being carried over as a constraint's work is.
    pub fn apply_external(&mut self, external: impl FnOnce(PackBodies)) {
        self.velocity[..self.own].clone_into(&mut self.saved);
        external(self.bodies());
        let changes = self.velocity.as_flattened().iter().zip(self.saved.as_flattened());
        for (unconstrained, (&after, &before)) in self.unconstrained.as_flattened_mut().iter_mut().zip(changes) {
            // A body that nothing acted on keeps its bits, whichever pack it is in.
            *unconstrained = if after == before { *unconstrained } else { *unconstrained + (after - before) };
        }
    }

    /// Applies gravity, forces and damping, and warm starts every constraint at once.
    ///
    /// What the constraints did to a body in the last substep is the sum of their final impulses, which is just
    /// what warm starting would apply again. So it is carried over as one difference of velocities, and no
    /// constraint is visited.
    pub fn integrate_velocities<F: Float>(&mut self, token: F::Token, hands: &mut Hands) {
        self.for_each_run::<F>(
            token,
            hands,
            #[inline(always)]
            |run| {
                let count = 4 * run.own.len();
                let velocity = &mut run.velocity.as_flattened_mut()[..count];
                let unconstrained = &mut run.unconstrained.as_flattened_mut()[..count];
                let kick = &run.kick.as_flattened()[..count];
                let retained = &run.retained.as_flattened()[..count];
                for k in 0..count {
                    let carried = velocity[k] - unconstrained[k];
                    unconstrained[k] = velocity[k] * retained[k] + kick[k];
                    velocity[k] = unconstrained[k] + carried;
                }
            },
        );
    }

    pub fn integrate_positions<F: Float>(&mut self, token: F::Token, h: f32, hands: &mut Hands) {
        self.for_each_run::<F>(
            token,
            hands,
            #[inline(always)]
            move |run| {
                let h = h;
                for (delta, velocity) in run.delta.as_flattened_mut().iter_mut().zip(run.velocity.as_flattened()) {
                    *delta += velocity * h;
                }
            },
        );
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

    /// The displacement and turn so far.
    pub fn delta(&self, body: usize) -> Record {
        self.delta[body]
    }

    /// The change of velocity in one substep from gravity and forces. It is zero for a stand-in.
    pub fn kick(&self, body: usize) -> Record {
        self.kick[..self.own].get(body).copied().unwrap_or_default()
    }

    pub fn velocities_mut(&mut self) -> &mut [Record] {
        &mut self.velocity
    }

    /// Writes the bodies' new states and travels.
    pub fn finish<F: Float>(
        &self,
        token: F::Token,
        own: &[u32],
        start: &[BodyState],
        inputs: &StepInputs,
        out: &mut BodyResults,
        hands: &mut Hands,
    ) {
        let padded = own.len().next_multiple_of(F::LANES);
        out.states.resize(padded, BodyState::WORLD);
        out.travels.resize(padded, Travel::default());
        let length = hands.run_length(own.len());
        let runs = (0..).step_by(length).zip(out.states.chunks_mut(length).zip(out.travels.chunks_mut(length)));
        hands.for_each(runs, |(first, out)| {
            F::vectorize(
                token,
                #[inline(always)]
                || self.finish_run::<F>(token, first, &own[first..], &start[first..], inputs, out),
            );
        });
    }

    /// The slices all begin at the place `first`.
    #[inline(always)]
    fn finish_run<F: Float>(
        &self,
        token: F::Token,
        first: usize,
        own: &[u32],
        start: &[BodyState],
        inputs: &StepInputs,
        (states, travels): (&mut [BodyState], &mut [Travel]),
    ) {
        let inverse_dt = 1.0 / inputs.tuning.dt;
        let solved = self.velocity[first..].chunks_exact(F::LANES).zip(self.delta[first..].chunks_exact(F::LANES));
        let outputs = states.chunks_exact_mut(F::LANES).zip(travels.chunks_exact_mut(F::LANES));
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
            let [_, _, sleepiness, _] = F::gather(token, |lane| inputs.props[body[lane] as usize].damping_record());
            let [x, y, turn, _] = F::gather(token, |lane| delta[lane]);
            let [_, _, inverse_mass, inverse_inertia] = F::gather(token, |lane| states[lane].frame());
            let radius = F::from_fn(token, |lane| states[lane].radius);
            let core_radius = F::from_fn(token, |lane| states[lane].core_radius);
            let [vx, vy, w, _] = F::gather(token, |lane| velocity[lane]);
            let speed = (vx * vx + vy * vy).sqrt();
            let scale = speed_limit_scale(speed, inverse_mass.positive(), inputs.tuning.max_speed);
            let vx = flushed(vx * scale);
            let vy = flushed(vy * scale);
            let w = flushed(limited_spin(w, inverse_inertia.positive(), inputs.tuning.max_angular_speed));

            // Being pushed out of an overlap leaves no velocity behind, but is not rest either.
            let pushed = ((x * x + y * y).sqrt() + turn.abs() * radius) * (SLEEP_TRAVEL_SHARE * inverse_dt);
            let is_quiet = (speed + w.abs() * radius).at_least(pushed).less(x.constant(inputs.tuning.sleep_speed));
            let quiet_time =
                ((F::from_fn(token, |lane| states[lane].quiet_time) + inputs.tuning.dt) * sleepiness).only(is_quiet);

            let facing = rotation(F::from_fn(token, |lane| wrapped(states[lane].angle) as f32));
            // The masses are written back unchanged, because a whole record is one store.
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

/// The factor that holds a dynamic body's velocity under the limit.
#[inline(always)]
fn speed_limit_scale<F: Float>(speed: F, is_dynamic: F::Mask, limit: f32) -> F {
    let limit = speed.constant(limit);
    F::select(speed.greater(limit) & is_dynamic, limit / speed, speed.constant(1.0))
}

#[inline(always)]
fn limited_spin<F: Float>(spin: F, is_dynamic: F::Mask, limit: f32) -> F {
    let limit = spin.constant(limit);
    // Dividing keeps an infinite speed from passing as a finite one.
    F::select(spin.abs().greater(limit) & is_dynamic, spin / spin.abs() * limit, spin)
}

/// A pack's bodies after a step, in the pack's order and padded to whole vectors.
#[derive(Debug, Default)]
pub(crate) struct BodyResults {
    pub states: Vec<BodyState>,
    pub travels: Vec<Travel>,
}
