//! Runs one kind of constraint through the passes of a step: colour by colour in vector blocks, then the
//! overflow at one lane.

use crate::body::PackBodies;
use crate::coloring::{Link, Schedule};
use crate::lanes::{Float, MOST_LANES, Record, Vec2Wide};
use crate::pool::Crew;
use crate::step::Substep;
use crate::{BodyState, StepInputs};
use std::cell::Cell;

/// One constraint a lane.
pub(crate) trait Block<F: Float>: Copy + Send {
    type Output: Copy + Default + Send;

    /// Reads the constraints from the world, and applies their impulses of the last step.
    fn prepare(token: F::Token, links: Lanes, context: &Context, bodies: PackBodies) -> Self;
    /// Solves with the bias that corrects position errors.
    fn solve(&mut self, substep: &Substep, bodies: PackBodies);
    /// Measures the errors at the new positions, and takes away the velocity that the bias added.
    fn relax(&mut self, substep: &Substep, bodies: PackBodies);
    /// Does what comes after the last substep.
    fn conclude(&mut self, _substep: &Substep, _bodies: PackBodies) {}
    /// Writes one result a lane.
    fn store(&self, substep: &Substep, out: &mut [Self::Output; MOST_LANES]);
    /// Asks for the memory that `prepare` will read.
    fn prefetch(inputs: &StepInputs, item: u32);
}

pub(crate) struct Context<'a> {
    pub inputs: &'a StepInputs<'a>,
    pub substep: Substep,
    /// The world's index of each body in the pack.
    pub bodies: &'a [u32],
    /// The number of the pack's own bodies, after which the ghosts come.
    pub own_bodies: u32,
    pub crew: Option<&'a Crew>,
}

impl<'a> Context<'a> {
    /// One of the pack's bodies at the start of the step.
    #[inline(always)]
    pub fn state(&self, local: u32) -> &'a BodyState {
        self.inputs.bodies.get(self.bodies[local as usize] as usize).unwrap_or(&BodyState::WORLD)
    }
}

/// The links of a block. Lanes past the end repeat the last link, so they write what it writes.
#[derive(Clone, Copy)]
pub(crate) struct Lanes<'a> {
    links: &'a [Link],
    items: &'a [u32],
}

impl Lanes<'_> {
    #[inline(always)]
    pub fn get(&self, lane: usize) -> &Link {
        &self.links[lane.min(self.links.len() - 1)]
    }

    #[inline(always)]
    pub fn item(&self, lane: usize) -> usize {
        self.items[self.get(lane).place as usize] as usize
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Pass {
    Solve,
    Relax,
    Conclude,
}

/// The blocks of one kind of constraint: `W` is the kind at full width, and `N` the same at one lane.
pub(crate) struct Family<W, N> {
    wide: Vec<W>,
    overflow: Vec<N>,
}

impl<W, N> Default for Family<W, N> {
    fn default() -> Self {
        Self { wide: Vec::new(), overflow: Vec::new() }
    }
}

impl<W, N: Block<f32>> Family<W, N> {
    pub fn prepare<F: Float>(&mut self, token: F::Token, schedule: &Schedule, context: &Context, bodies: PackBodies)
    where
        W: Block<F>,
    {
        let needed = schedule.colors().map(|links| links.len().div_ceil(F::LANES)).sum();
        let mut first_block = 0;
        for links in schedule.colors().map(|links| &schedule.links[links]) {
            let blocks = first_block..first_block + links.len().div_ceil(F::LANES);
            first_block = blocks.end;
            let prepare = |first: usize, count: usize, bodies: PackBodies, sink: Sink<W>| {
                prepare_blocks(
                    token,
                    &links[first * F::LANES..links.len().min((first + count) * F::LANES)],
                    &schedule.items,
                    context,
                    bodies,
                    sink,
                );
            };
            if self.wide.len() < needed {
                // There are no blocks to overwrite yet, and so none to hand to helpers.
                self.wide.truncate(blocks.start);
                prepare(0, blocks.len(), bodies, Sink::Append(&mut self.wide));
            } else {
                Crew::share(context.crew, &mut self.wide[blocks], F::LANES, bodies, &|first, chunk, bodies| {
                    prepare(first, chunk.len(), bodies, Sink::Overwrite(chunk));
                });
            }
        }
        self.overflow.clear();
        prepare_blocks::<f32, N>(
            (),
            &schedule.links[schedule.overflow()],
            &schedule.items,
            context,
            bodies,
            Sink::Append(&mut self.overflow),
        );
    }

    pub fn run<F: Float>(
        &mut self,
        token: F::Token,
        pass: Pass,
        schedule: &Schedule,
        context: &Context,
        bodies: PackBodies,
    ) where
        W: Block<F>,
    {
        let mut rest = &mut self.wide[..];
        for links in schedule.colors() {
            let blocks;
            (blocks, rest) = rest.split_at_mut(links.len().div_ceil(F::LANES));
            Crew::share(context.crew, blocks, F::LANES, bodies, &|_, chunk, bodies| {
                run_blocks(token, pass, chunk, &context.substep, bodies);
            });
        }
        if !self.overflow.is_empty() {
            run_blocks::<f32, N>((), pass, &mut self.overflow, &context.substep, bodies);
        }
    }

    /// Writes one result for each of the schedule's items.
    pub fn store<F: Float>(&mut self, token: F::Token, schedule: &Schedule, context: &Context, out: &mut Vec<N::Output>)
    where
        W: Block<F, Output = N::Output>,
    {
        out.resize(schedule.links.len(), N::Output::default());
        let (results, mut rest) = (Results(Cell::from_mut(&mut out[..]).as_slice_of_cells()), &mut self.wide[..]);
        for links in schedule.colors().map(|links| &schedule.links[links]) {
            let blocks;
            (blocks, rest) = rest.split_at_mut(links.len().div_ceil(F::LANES));
            Crew::share(context.crew, blocks, F::LANES, results, &|first, chunk, results| {
                store_blocks(token, chunk, &links[first * F::LANES..], &context.substep, results);
            });
        }
        store_blocks::<f32, N>((), &self.overflow, &schedule.links[schedule.overflow()], &context.substep, results);
    }
}

/// A schedule's results, by the links' places.
#[derive(Clone, Copy)]
pub(crate) struct Results<'a, T>(&'a [Cell<T>]);

#[inline(never)]
fn store_blocks<F: Float, B: Block<F>>(
    token: F::Token,
    blocks: &[B],
    links: &[Link],
    substep: &Substep,
    results: Results<B::Output>,
) {
    F::vectorize(
        token,
        #[inline(always)]
        || {
            let mut outputs = [B::Output::default(); MOST_LANES];
            for (block, links) in blocks.iter().zip(links.chunks(F::LANES)) {
                block.store(substep, &mut outputs);
                for (link, output) in links.iter().zip(&outputs) {
                    results.0[link.place as usize].set(*output);
                }
            }
        },
    );
}

enum Sink<'a, B> {
    Append(&'a mut Vec<B>),
    Overwrite(&'a mut [B]),
}

#[inline(never)]
fn prepare_blocks<F: Float, B: Block<F>>(
    token: F::Token,
    links: &[Link],
    items: &[u32],
    context: &Context,
    bodies: PackBodies,
    mut sink: Sink<B>,
) {
    F::vectorize(
        token,
        #[inline(always)]
        || {
            let mut ahead = links.chunks(F::LANES).skip(1);
            for (index, links) in links.chunks(F::LANES).enumerate() {
                for link in ahead.next().unwrap_or_default() {
                    B::prefetch(context.inputs, items[link.place as usize]);
                }
                let block = B::prepare(token, Lanes { links, items }, context, bodies);
                match &mut sink {
                    Sink::Append(blocks) => blocks.push(block),
                    Sink::Overwrite(blocks) => blocks[index] = block,
                }
            }
        },
    );
}

#[inline(never)]
fn run_blocks<F: Float, B: Block<F>>(
    token: F::Token,
    pass: Pass,
    blocks: &mut [B],
    substep: &Substep,
    bodies: PackBodies,
) {
    macro_rules! each_block {
        ($method:ident) => {
            F::vectorize(
                token,
                #[inline(always)]
                move || {
                    let substep = *substep;
                    for block in blocks {
                        block.$method(&substep, bodies);
                    }
                },
            )
        };
    }
    match pass {
        Pass::Solve => each_block!(solve),
        Pass::Relax => each_block!(relax),
        Pass::Conclude => each_block!(conclude),
    }
}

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
}

/// The two bodies of each lane's constraint.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct BodyPair<F: Float> {
    pub local: [F::Indices; 2],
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
    #[inline(always)]
    pub fn load<'a>(
        token: F::Token,
        local: [F::Indices; 2],
        state: impl Fn(usize, usize) -> &'a BodyState,
    ) -> (Self, PairPose<F>) {
        let [ax, ay, mass_a, inertia_a] = F::gather(token, |lane| state(0, lane).frame());
        let [bx, by, mass_b, inertia_b] = F::gather(token, |lane| state(1, lane).frame());
        let [x, y, ..] = F::gather(token, |lane| {
            let offset = (state(1, lane).center - state(0, lane).center).as_vec2();
            [offset.x, offset.y, 0.0, 0.0]
        });
        let pair = Self { local, inverse_mass: [mass_a, mass_b], inverse_inertia: [inertia_a, inertia_b] };
        (pair, PairPose { rotation: [Vec2Wide::new(ax, ay), Vec2Wide::new(bx, by)], offset: Vec2Wide::new(x, y) })
    }

    #[inline(always)]
    pub fn token(&self) -> F::Token {
        self.inverse_mass[0].token()
    }

    #[inline(always)]
    pub fn velocities(&self, bodies: PackBodies) -> [Twist<F>; 2] {
        let [a, b] = &self.local;
        [
            Twist::gather(self.token(), |lane| bodies.velocity[a[lane] as usize].get()),
            Twist::gather(self.token(), |lane| bodies.velocity[b[lane] as usize].get()),
        ]
    }

    #[inline(always)]
    pub fn deltas(&self, bodies: PackBodies) -> [Twist<F>; 2] {
        let [a, b] = &self.local;
        [
            Twist::gather(self.token(), |lane| bodies.delta[a[lane] as usize]),
            Twist::gather(self.token(), |lane| bodies.delta[b[lane] as usize]),
        ]
    }

    #[inline(always)]
    pub fn set_velocities(&self, bodies: PackBodies, [a, b]: [Twist<F>; 2]) {
        let zero = a.angular.constant(0.0);
        F::scatter([a.linear.x, a.linear.y, a.angular, zero], |lane, record| {
            bodies.velocity[self.local[0][lane] as usize].set(record)
        });
        F::scatter([b.linear.x, b.linear.y, b.angular, zero], |lane, record| {
            bodies.velocity[self.local[1][lane] as usize].set(record)
        });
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
