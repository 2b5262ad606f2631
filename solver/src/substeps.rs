//! A pack's substep loop: Catto's "soft step" (Solver2D, 2024).
//!
//! Each substep integrates velocity, warm starts, solves with bias, integrates position, and relaxes without
//! bias. Friction is solved while relaxing, and the bounces of `bounce` follow the last substep.

use crate::arrangement::Arrangement;
use crate::direct::Machines;
use crate::extra::ExtraContacts;
use crate::integrator::Integrator;
use crate::islands::IslandSet;
use crate::kernels::axis::AxisBlock;
use crate::kernels::block::Context;
use crate::kernels::bounce::{Bounce, Bounces, Touch};
use crate::kernels::contact::ContactBlock;
use crate::kernels::coordinate::{Angle, Length, Pulley, Slide};
use crate::kernels::fluid;
use crate::kernels::point::PointBlock;
use crate::lanes::{Float, Kernel, SimdLevel};
use crate::lookahead::Lookahead;
use crate::pack::{Graph, Pack, PackResults, Planner};
use crate::passes::Pass;
use crate::pool::hands::Hands;
use crate::pool::sharing::family::Family;
use crate::pooled::{PooledPack, Seat};
use crate::records::body::BodyState;
use crate::records::contact::ContactResult;
use crate::records::fluid::FluidImpulses;
use crate::records::joint::RowKind;
use crate::step::{StepInputs, Substep};
use crate::tables::{self, PackBodies, Table};
use crate::warm_start::steady_forces;
use std::any::Any;
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

/// A worker's scratch space. Nothing in it outlives the solving of one pack.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    pub planner: Planner,
    arrangement: Option<Box<Arrangement>>,
    integrator: Integrator,
    bounces: Bounces,
    /// The pack's bodies at the start of the step.
    start: Vec<BodyState>,
    push_speeds: Vec<f32>,
    /// What to fetch for the next pack.
    addresses: Vec<usize>,
    /// The [`Families`] of the lane type last used.
    families: Option<Box<dyn Any + Send + Sync>>,
}

/// What a thread brings to the solving of a pack.
#[derive(Debug)]
pub struct Worker<'a> {
    pub(crate) scratch: &'a mut Scratch,
    /// Who helps with the pack's loops.
    pub hands: Hands<'a>,
}

type AxisFamily<F, Wide, Narrow> = Family<F, AxisBlock<F, Wide>, AxisBlock<f32, Narrow>>;

/// The blocks of every kind of constraint.
struct Families<F: Float> {
    angles: AxisFamily<F, Angle<F>, Angle<f32>>,
    slides: AxisFamily<F, Slide<F, false>, Slide<f32, false>>,
    distances: AxisFamily<F, Length<F>, Length<f32>>,
    pulleys: AxisFamily<F, Pulley<F>, Pulley<f32>>,
    rails: AxisFamily<F, Slide<F, true>, Slide<f32, true>>,
    points: Family<F, PointBlock<F>, PointBlock<f32>>,
    contacts: Family<F, ContactBlock<F>, ContactBlock<f32>>,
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
        if !$pack.rows[$kind].links().is_empty() {
            $call;
        }
    )+};
}

impl<F: Float> Families<F> {
    fn in_scratch(slot: &mut Option<Box<dyn Any + Send + Sync>>) -> &mut Self {
        let kept = slot.take().filter(|families| families.is::<Self>());
        let families = slot.insert(kept.unwrap_or_else(|| {
            Box::new(Self {
                angles: Family::default(),
                slides: Family::default(),
                distances: Family::default(),
                pulleys: Family::default(),
                rails: Family::default(),
                points: Family::default(),
                contacts: Family::default(),
            })
        }));
        families.downcast_mut().expect("the type was checked above")
    }

    fn prepare(&mut self, token: F::Token, pack: &Pack, context: &Context, bodies: PackBodies, hands: &mut Hands) {
        for_each_row_family!(self, pack, |family, kind| family.prepare(
            token,
            &pack.rows[kind],
            context,
            bodies,
            hands
        ));
        self.contacts.prepare(token, &pack.contacts, context, bodies, hands);
    }

    fn store(&mut self, token: F::Token, pack: &Pack, substep: &Substep, hands: &mut Hands, results: &mut PackResults) {
        for_each_row_family!(self, pack, |family, kind| {
            results.rows[kind].resize(pack.rows[kind].links().len(), Default::default());
            family.store(token, substep, hands, &mut results.rows[kind]);
        });
        results.contacts.resize(pack.contacts.links().len(), Default::default());
        self.contacts.store(token, substep, hands, &mut results.contacts);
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
        self.results.visits = 0;
        let mut addresses = std::mem::take(&mut worker.scratch.addresses);
        let lookahead = next.map_or_else(Lookahead::default, |next| {
            next.plan(graph, &mut worker.scratch.planner);
            // Each substep makes two passes.
            let visits = 2 * inputs.tuning.substeps as usize * self.constraint_count();
            Lookahead::new(next, inputs, visits, &mut addresses)
        });
        let extra = &mut ExtraContacts::default();
        self.with_machines(|machines, pack| machines.begin(pack, graph.islands, inputs));
        if worker.hands.is_alone()
            || self.has_machines()
            || !self.small_islands.is_empty()
            || self.is_in_spatial_order()
        {
            level.run(Solve { pack: self, contact_places: None, inputs, extra, worker, lookahead });
        } else {
            let mut arrangement = worker.scratch.arrangement.take().unwrap_or_default();
            arrangement.arrange(self, inputs.bodies, &mut worker.hands);
            let Arrangement { twin, contact_places, .. } = &mut *arrangement;
            level.run(Solve { pack: twin, contact_places: Some(contact_places), inputs, extra, worker, lookahead });
            arrangement.copy_results(self, &mut worker.hands);
            worker.scratch.arrangement = Some(arrangement);
            let Worker { scratch, hands } = worker;
            tables::load_states::<f32>((), &mut scratch.start, &self.bodies, inputs.bodies, hands);
        }
        worker.scratch.addresses = addresses;
        if self.review(Some(graph.islands), inputs, &worker.scratch.start) {
            self.solve_again(level, inputs, extra, worker);
        }
    }

    /// As [`solve`](Self::solve), for a pack that has been solved with others. If it has since been given remedies, it is solved
    /// alone after all.
    pub fn take_pooled_solve(
        &mut self,
        (pooled, seat): (&PooledPack, Seat),
        level: SimdLevel,
        graph: &Graph,
        inputs: &StepInputs,
        worker: &mut Worker,
    ) {
        self.with_machines(|machines, pack| machines.begin(pack, graph.islands, inputs));
        if self.boost != 1.0 || !self.supports.is_empty() || self.has_machines() {
            return self.solve(level, graph, inputs, None, worker);
        }
        pooled.copy_results(seat, self);
        self.results.visits = 2 * inputs.tuning.substeps_with(1.0) as usize * self.constraint_count();
        self.results.furthest_closing = extremes(&self.results.contacts, &mut worker.hands)[1];
        tables::load_states::<f32>((), &mut worker.scratch.start, &self.bodies, inputs.bodies, &mut worker.hands);
        if self.review(Some(graph.islands), inputs, &worker.scratch.start) {
            self.solve_again(level, inputs, &mut ExtraContacts::default(), worker);
        }
    }

    fn has_machines(&self) -> bool {
        self.machines.as_ref().is_some_and(|machines| machines.has_any())
    }

    /// Runs the substeps on records that are in the cache.
    pub(crate) fn run_substeps(
        &mut self,
        level: SimdLevel,
        inputs: &StepInputs,
        extra: &mut ExtraContacts,
        worker: &mut Worker,
    ) {
        self.was_fetched = true;
        level.run(Solve { pack: self, contact_places: None, inputs, extra, worker, lookahead: Lookahead::default() });
    }

    /// Takes a solved pack through the same step again, with its new `supports` and `direct` bodies.
    pub fn solve_reinforced(
        &mut self,
        level: SimdLevel,
        islands: &IslandSet,
        inputs: &StepInputs,
        worker: &mut Worker,
    ) {
        self.with_machines(|machines, pack| machines.reinforce(pack, islands, inputs));
        self.solve_again(level, inputs, &mut ExtraContacts::default(), worker);
    }

    fn with_machines(&mut self, work: impl FnOnce(&mut Machines, &Self)) {
        if let Some(mut machines) = self.machines.take().or_else(|| (!self.direct.is_empty()).then(Box::default)) {
            work(&mut machines, self);
            self.machines = Some(machines);
        }
    }

    /// What the kernels may read, given the bodies at the start of the step.
    fn context<'a>(&'a self, inputs: &'a StepInputs<'a>, start: &'a [BodyState]) -> Context<'a> {
        Context {
            inputs,
            substep: Substep::new(&inputs.tuning, self.boost),
            start: Table::new(start),
            first_stand_in: self.own as u32,
            joint_rows: &self.joint_rows,
            reach: &[],
            direct_contacts: &[],
            push_speeds: &[],
            is_cold: false,
        }
    }

    /// Follows a solve. Given the `islands`, it also judges the joints, and returns whether the lanes have left a machine too
    /// much error, so that the pack must be solved again.
    fn review(&mut self, islands: Option<&IslandSet>, inputs: &StepInputs, start: &[BodyState]) -> bool {
        // However slowly a kinematic body pushes, or a motor that has not stalled, what it pushes must not fall asleep.
        for (stand_in, &partner) in start[self.own..].iter().zip(&self.partners) {
            if stand_in.is_moving() {
                self.results.bodies.states[partner as usize].quiet_time = 0.0;
            }
        }
        let Some(mut machines) = self.machines.take() else { return false };
        let context = self.context(inputs, start);
        let must_solve_again = islands.is_some_and(|islands| machines.choose_strained(self, islands, &context));
        let advancing = machines.find_advancing(self, &context);
        advancing.iter().for_each(|&body| self.results.bodies.states[body as usize].quiet_time = 0.0);
        self.machines = Some(machines);
        must_solve_again
    }

    /// Takes a solved pack through the same step again, with more contacts. Islands that get none keep their results.
    pub fn solve_again(
        &mut self,
        level: SimdLevel,
        inputs: &StepInputs,
        extra: &mut ExtraContacts,
        worker: &mut Worker,
    ) {
        let planned = self.bodies.len();
        extra.add_stand_ins(&mut self.bodies);
        self.run_substeps(level, inputs, extra, worker);
        self.bodies.truncate(planned);
        self.review(None, inputs, &worker.scratch.start);
    }

    /// Whether most constraints join bodies of nearby index. In a well-stirred pile they do not.
    fn is_in_spatial_order(&self) -> bool {
        const SAMPLE_EVERY: usize = 16;
        const NEAR_FOR_EACH_FAR: u32 = 4;
        let own = self.own as u32;
        // Bodies further apart than an eighth of the pack tend to be in different threads' chunks.
        let reach = own / 8 + 64;
        let mut near = 0;
        let mut far = 0;
        let schedules = self.rows.iter().chain([&self.contacts]);
        for link in schedules.flat_map(|schedule| schedule.links().iter().step_by(SAMPLE_EVERY)) {
            let [a, b] = link.local;
            let has_stand_in = a.max(b) >= own;
            if has_stand_in || a.abs_diff(b) <= reach { near += 1 } else { far += 1 }
        }
        NEAR_FOR_EACH_FAR * far <= near
    }
}

struct Solve<'a, 'w> {
    pack: &'a mut Pack,
    /// If the pack is a twin, its contacts' positions in the order of the original's.
    contact_places: Option<&'a [u32]>,
    inputs: &'a StepInputs<'a>,
    extra: &'a mut ExtraContacts,
    worker: &'a mut Worker<'w>,
    lookahead: Lookahead<'a>,
}

impl Kernel for Solve<'_, '_> {
    fn run<F: Float>(self, token: F::Token) {
        let Self { pack, contact_places, inputs, extra, worker, mut lookahead } = self;
        let Worker { scratch, hands } = worker;
        let integrator = &mut scratch.integrator;
        let families = Families::<F>::in_scratch(&mut scratch.families);
        let mut results = std::mem::take(&mut pack.results);
        let mut machines = pack.machines.take_if(|machines| machines.has_any());
        let mut switches = Default::default();
        machines.iter_mut().for_each(|machines| machines.swap_switches(&mut switches));
        let is_cold = !std::mem::take(&mut pack.was_fetched);
        let own = &pack.bodies[..pack.own];
        tables::load_states::<F>(token, &mut scratch.start, &pack.bodies, inputs.bodies, hands);
        pack.supports.iter().for_each(|support| support.lend(&mut scratch.start[support.place as usize]));
        let mut context = Context {
            reach: &switches.0,
            direct_contacts: &switches.1,
            is_cold,
            ..pack.context(inputs, &scratch.start)
        };
        let substep = context.substep;
        if !pack.supports.is_empty() {
            let speeds = &mut scratch.push_speeds;
            speeds.clear();
            speeds.resize(pack.bodies.len(), f32::MAX);
            pack.supports.iter().for_each(|support| speeds[support.place as usize] = support.push_speed);
            context.push_speeds = speeds;
        }
        results.fluids.clear();
        results.fluids.resize(pack.fluids.len(), FluidImpulses::default());

        integrator.load::<F>(token, own, &scratch.start[..pack.bodies.len()], inputs, substep.h, hands);
        integrator.discount_ballast(&pack.supports, own, inputs, substep.h);
        for index in 0..substep.count {
            context.substep.is_last = index + 1 == substep.count;
            if !pack.fluids.is_empty() {
                integrator.apply_external(|bodies| fluid::apply(&pack.fluids, &context, bodies, &mut results.fluids));
            }
            integrator.integrate_velocities::<F>(token, hands);
            // Preparing warm starts. In later substeps `integrate_velocities` has done that.
            if index == 0 {
                families.prepare(token, pack, &context, integrator.bodies(), hands);
                machines.iter_mut().for_each(|machines| machines.prepare(&context));
                extra.prepare(&context, integrator.bodies(), machines.as_deref_mut());
                // This is their warm start.
                machines.iter_mut().for_each(|machines| machines.run(Pass::Solve, &substep, integrator.bodies()));
            }
            let mut run = |pass: Pass, bodies: PackBodies, hands: &mut Hands| {
                let substep = &context.substep;
                for_each_row_family!(families, pack, |family, kind| {
                    family.run(token, pass, substep, bodies, hands, &mut lookahead);
                });
                families.contacts.run(token, pass, substep, bodies, hands, &mut lookahead);
                machines.iter_mut().for_each(|machines| machines.run(pass, substep, bodies));
                extra.run(pass, substep, bodies);
            };
            run(Pass::Solve, integrator.bodies(), hands);
            integrator.integrate_positions::<F>(token, substep.h, hands);
            run(Pass::Relax, integrator.bodies(), hands);
        }

        families.store(token, pack, &substep, hands, &mut results);
        extra.store(&substep);
        machines.iter_mut().for_each(|machines| machines.store(&substep, &mut results, &mut extra.results));
        results.visits += 2 * substep.count as usize * pack.constraint_count();
        let [hardest_hit, furthest_closing] = extremes(&results.contacts, hands);
        results.furthest_closing = furthest_closing;
        // Most packs have no hit at all, and the results alone tell that.
        if hardest_hit.at_least(extremes(&extra.results, hands)[0]) > substep.min_bounce_speed {
            bounce(pack, contact_places, &context, integrator, &mut scratch.bounces, &mut results.contacts, extra);
        }
        steady_forces(pack, inputs, &mut results, &mut extra.results);
        integrator.follow_parabolas(&pack.free, inputs.tuning.dt);
        integrator.finish::<F>(token, own, &scratch.start, inputs, &mut results.bodies, hands);
        for body in pack.supports.iter().map(|support| support.place) {
            let [state, before] = [&mut results.bodies.states[body as usize], &mut scratch.start[body as usize]];
            *before = inputs.bodies[own[body as usize] as usize];
            state.inverse_mass = before.inverse_mass;
            state.inverse_inertia = before.inverse_inertia;
        }
        pack.results = results;
        if let Some(mut machines) = machines {
            machines.swap_switches(&mut switches);
            pack.machines = Some(machines);
        }
    }
}

/// The highest speed at which one of the contacts was hit, and the furthest that one closed.
fn extremes(results: &[ContactResult], hands: &mut Hands) -> [f32; 2] {
    // As integers, which need no order of evaluation. A negative number is then less than any other.
    let most = [0, 0].map(AtomicI32::new);
    hands.for_each(results.chunks(hands.run_length(results.len())), |run| {
        let bits = run.iter().map(|own| [own.impulses().impact_speed, -own.opening].map(|x| x.to_bits().cast_signed()));
        let own = bits.fold([0; 2], |[a, b], [c, d]| [a.max(c), b.max(d)]);
        most.iter().zip(own).for_each(|(most, own)| _ = most.fetch_max(own, Relaxed));
    });
    most.map(|most| f32::from_bits(most.into_inner().cast_unsigned()))
}

/// Applies restitution to the planned contacts and the extra ones, and adds its impulses to their results.
fn bounce(
    pack: &Pack,
    contact_places: Option<&[u32]>,
    context: &Context,
    integrator: &mut Integrator,
    bounces: &mut Bounces,
    planned: &mut [ContactResult],
    extra: &mut ExtraContacts,
) {
    // Unlike the passes, bounces depend on the order of the contacts.
    let place = |contact: usize| contact_places.map_or(contact, |places| places[contact] as usize);
    let touch = |contact: usize| match contact.checked_sub(planned.len()) {
        Some(index) => extra.touch(index),
        None => {
            let link = &pack.contacts.links()[place(contact)];
            let StepInputs { manifolds, impulses, .. } = context.inputs;
            let item = link.item as usize;
            Touch { link, manifold: &manifolds[item], before: &impulses[item], result: &planned[place(contact)] }
        }
    };
    bounces.start();
    let is_hit = |result: &ContactResult| result.impulses().impact_speed > context.substep.min_bounce_speed;
    for contact in 0..planned.len() {
        let (link, result) = (&pack.contacts.links()[place(contact)], &planned[place(contact)]);
        if is_hit(result) {
            let restitution = context.inputs.manifolds[link.item as usize].restitution;
            bounces.consider(contact, link, restitution, result, &pack.small_islands, context);
        }
    }
    for index in (0..extra.results.len()).filter(|&index| is_hit(&extra.results[index])) {
        let Touch { link, manifold, result, .. } = extra.touch(index);
        bounces.consider(planned.len() + index, link, manifold.restitution, result, &[], context);
    }
    bounces.solve(planned.len() + extra.results.len(), touch, context, integrator);
    for &Bounce { contact, point, impulse, most_force } in bounces.impulses() {
        match contact.checked_sub(planned.len()) {
            None => planned[place(contact)].add_impulse(point, impulse, most_force),
            Some(index) => extra.results[index].add_impulse(point, impulse, most_force),
        }
    }
}
