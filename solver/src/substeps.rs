//! A pack's substep loop: Catto's "soft step" (Solver2D, 2024).
//!
//! Each substep integrates velocity, warm starts, solves with bias, integrates position, and relaxes without
//! bias. Friction is solved while relaxing, and the bounces of `bounce` follow the last substep.

use crate::block::{Context, Pass};
use crate::body::Integrator;
use crate::bounce::Bounces;
use crate::contact::ContactBlock;
use crate::family::Family;
use crate::joint::{Angle, AxisBlock, Length, PointBlock, Pulley, Slide};
use crate::lanes::{Float, Kernel, SimdLevel};
use crate::lookahead::Lookahead;
use crate::pack::{PackResults, Planner, RowKind};
use crate::pool::Crew;
use crate::step::Substep;
use crate::tables::{self, PackBodies, Table};
use crate::warm_start::steady_forces;
use crate::{BodyState, ExtraContacts, FluidImpulses, Graph, Pack, StepInputs, Worker, fluid};
use std::any::Any;

/// A worker's scratch space. Nothing in it outlives the solving of one pack.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    planner: Planner,
    integrator: Integrator,
    bounces: Bounces,
    start: Vec<BodyState>,
    addresses: Vec<usize>,
    /// The [`Families`] of the lane type last used.
    families: Option<Box<dyn Any + Send>>,
}

type AxisFamily<F, Wide, Narrow> = Family<AxisBlock<F, Wide>, AxisBlock<f32, Narrow>>;

struct Families<F: Float> {
    angles: AxisFamily<F, Angle<F>, Angle<f32>>,
    slides: AxisFamily<F, Slide<F, false>, Slide<f32, false>>,
    distances: AxisFamily<F, Length<F>, Length<f32>>,
    pulleys: AxisFamily<F, Pulley<F>, Pulley<f32>>,
    rails: AxisFamily<F, Slide<F, true>, Slide<f32, true>>,
    points: Family<PointBlock<F>, PointBlock<f32>>,
    contacts: Family<ContactBlock<F>, ContactBlock<f32>>,
}

/// Evaluates `$call` for each kind of joint row that `$pack` has, in solving order.
macro_rules! for_each_row_family {
    ($families:expr, $pack:expr, |$family:ident, $kind:ident| $call:expr) => {
        for_each_row_family!(@each $families, $pack, $family, $kind, $call,
            angles Angle, slides Slide, distances Distance, pulleys Pulley, rails Rail, points Point)
    };
    (@each $families:expr, $pack:expr, $family:ident, $kind:ident, $call:expr, $($field:ident $variant:ident),+) => {$(
        let $family = &mut $families.$field;
        let $kind = RowKind::$variant as usize;
        if !$pack.rows[$kind].links.is_empty() {
            $call;
        }
    )+};
}

impl<F: Float> Families<F> {
    fn in_scratch(slot: &mut Option<Box<dyn Any + Send>>) -> &mut Self {
        let kept = slot.take().filter(|families| families.is::<Self>());
        let families = slot.insert(kept.unwrap_or_else(|| {
            let (angles, slides, distances, pulleys, rails, points, contacts) = Default::default();
            Box::new(Self { angles, slides, distances, pulleys, rails, points, contacts })
        }));
        families.downcast_mut().expect("the type was checked above")
    }

    fn prepare(&mut self, token: F::Token, pack: &Pack, context: &Context, bodies: PackBodies) {
        for_each_row_family!(self, pack, |family, kind| family.prepare::<F>(token, &pack.rows[kind], context, bodies));
        self.contacts.prepare::<F>(token, &pack.contacts, context, bodies);
    }

    fn run(
        &mut self,
        token: F::Token,
        pass: Pass,
        pack: &Pack,
        context: &Context,
        bodies: PackBodies,
        lookahead: &mut Lookahead,
    ) {
        for_each_row_family!(self, pack, |family, kind| family.run::<F>(
            token,
            pass,
            &pack.rows[kind],
            context,
            bodies,
            lookahead
        ));
        self.contacts.run::<F>(token, pass, &pack.contacts, context, bodies, lookahead);
    }

    fn store(&mut self, token: F::Token, pack: &Pack, context: &Context, results: &mut PackResults) {
        for_each_row_family!(self, pack, |family, kind| family.store::<F>(
            token,
            &pack.rows[kind],
            context,
            &mut results.rows[kind]
        ));
        self.contacts.store::<F>(token, &pack.contacts, context, &mut results.contacts);
    }
}

impl Pack {
    /// Takes the pack's islands through one step. `next` is the pack that this worker will solve after it.
    pub fn solve(
        &mut self,
        level: SimdLevel,
        graph: &Graph,
        inputs: &StepInputs,
        next: Option<&mut Pack>,
        worker: &mut Worker,
    ) {
        self.plan(graph, &mut worker.scratch.planner);
        let mut addresses = std::mem::take(&mut worker.scratch.addresses);
        let lookahead = next.map_or_else(Lookahead::default, |next| {
            next.plan(graph, &mut worker.scratch.planner);
            let visits = 2 * inputs.tuning.substeps as usize * self.constraint_count();
            Lookahead::new(next, inputs, visits, &mut addresses)
        });
        let crew = worker.crew.filter(|_| self.is_divisible());
        if let (None, Some(idle)) = (crew, worker.crew) {
            idle.dismiss();
        }
        let extra = &mut ExtraContacts::default();
        level.run(Solve { pack: self, inputs, extra, scratch: worker.scratch, crew, lookahead });
        worker.scratch.addresses = addresses;
        self.keep_driven_bodies_awake(inputs.bodies);
    }

    /// Takes a solved pack through the same step again, with more contacts. Islands that get none keep their results.
    pub fn solve_again(
        &mut self,
        level: SimdLevel,
        inputs: &StepInputs,
        extra: &mut ExtraContacts,
        worker: &mut Worker,
    ) {
        let crew = worker.crew.filter(|_| self.is_divisible());
        let planned = self.bodies.len();
        extra.add_ghosts(&mut self.bodies);
        self.was_fetched = true;
        level.run(Solve { pack: self, inputs, extra, scratch: worker.scratch, crew, lookahead: Lookahead::default() });
        self.bodies.truncate(planned);
        self.keep_driven_bodies_awake(inputs.bodies);
    }

    /// Whether most constraints join bodies of nearby index. In a well-stirred pile they do not, and helpers would
    /// spend longer passing the bodies between their caches than they save.
    fn is_divisible(&self) -> bool {
        let own = self.own as u32;
        let mut near = 0;
        let mut far = 0;
        for link in self.rows.iter().chain([&self.contacts]).flat_map(|schedule| schedule.links.iter().step_by(16)) {
            let [a, b] = link.local;
            *(if a.max(b) < own && a.abs_diff(b) > own / 8 + 64 { &mut far } else { &mut near }) += 1;
        }
        4 * far <= near
    }

    /// However slowly a motor or a kinematic body pushes, what it pushes must not fall asleep.
    fn keep_driven_bodies_awake(&mut self, bodies: &[BodyState]) {
        let moves = |ghost: u32| bodies.get(ghost as usize).is_some_and(BodyState::is_moving);
        let carried =
            self.bodies[self.own..].iter().zip(&self.haunted).filter(|(ghost, _)| moves(**ghost)).map(|(_, body)| body);
        for &body in carried.chain(&self.driven) {
            self.results.bodies.states[body as usize].quiet_time = 0.0;
        }
    }
}

struct Solve<'a> {
    pack: &'a mut Pack,
    inputs: &'a StepInputs<'a>,
    extra: &'a mut ExtraContacts,
    scratch: &'a mut Scratch,
    crew: Option<&'a Crew>,
    lookahead: Lookahead<'a>,
}

impl Kernel for Solve<'_> {
    fn run<F: Float>(self, token: F::Token) {
        macro_rules! vectorized {
            ($work:expr) => {
                F::vectorize(
                    token,
                    #[inline(always)]
                    || $work,
                )
            };
        }
        let Self { pack, inputs, extra, scratch, crew, mut lookahead } = self;
        let integrator = &mut scratch.integrator;
        let families = Families::<F>::in_scratch(&mut scratch.families);
        let mut results = std::mem::take(&mut pack.results);
        let substep = Substep::new(&inputs.tuning, pack.boost);
        let (own, ghosts) = pack.bodies.split_at(pack.own);
        vectorized!(tables::load_states(&mut scratch.start, [own, ghosts], inputs.bodies));
        let is_cold = !std::mem::take(&mut pack.was_fetched);
        let mut context =
            Context { inputs, substep, start: Table::new(&scratch.start), joint_rows: &pack.joint_rows, crew, is_cold };
        results.fluids.clear();
        results.fluids.resize(pack.fluids.len(), FluidImpulses::default());

        vectorized!(integrator.load::<F>(token, own, &scratch.start[..pack.bodies.len()], inputs, substep.h));
        for index in 0..substep.count {
            context.substep.is_last = index + 1 == substep.count;
            let has_fluids = !pack.fluids.is_empty();
            let fluids = |bodies: PackBodies| fluid::apply(&pack.fluids, &context, bodies, &mut results.fluids);
            vectorized!(integrator.integrate_velocities(has_fluids.then_some(fluids)));
            if index == 0 {
                families.prepare(token, pack, &context, integrator.bodies());
                extra.prepare(&context, integrator.bodies());
            }
            families.run(token, Pass::Solve, pack, &context, integrator.bodies(), &mut lookahead);
            extra.run(Pass::Solve, &context.substep, integrator.bodies());
            vectorized!(integrator.integrate_positions(substep.h));
            families.run(token, Pass::Relax, pack, &context, integrator.bodies(), &mut lookahead);
            extra.run(Pass::Relax, &context.substep, integrator.bodies());
        }
        families.store(token, pack, &context, &mut results);
        extra.store(&substep);
        let solved = pack.contacts.links.iter().zip(&results.contacts);
        let solved = solved.map(|(link, result)| (link, &inputs.manifolds[link.item as usize], result));
        scratch.bounces.solve(solved.chain(extra.solved()), &context, integrator);
        for ([contact, point], impulse) in scratch.bounces.impulses() {
            match contact.checked_sub(results.contacts.len()) {
                None => results.contacts[contact].add_impulse(point, impulse),
                Some(index) => extra.results[index].add_impulse(point, impulse),
            }
        }
        steady_forces(pack, inputs, &mut results, &mut extra.results);
        integrator.follow_parabolas(&pack.free, inputs.tuning.dt);
        vectorized!(integrator.finish::<F>(token, (own, &scratch.start), inputs, &substep, &mut results.bodies));
        pack.results = results;
    }
}
