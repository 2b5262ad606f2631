//! The loops that take a run of blocks through a kernel: gather the bodies' velocities, call it, and scatter them.
//!
//! `family` relies on this: a pass touches the velocities of its own blocks' bodies and no others, and a block's bodies
//! are those of the links that it was prepared from. Both hold whatever the kernel does, since a [`BoundBlock`]'s
//! bodies are private to this module, and kernels get values.

use crate::coloring::Link;
use crate::kernels::block::{Block, Context, Lanes};
use crate::kernels::pair::Twist;
use crate::lanes::{Float, MOST_LANES, for_each_lane};
use crate::lookahead::Lookahead;
use crate::step::Substep;
use crate::tables::PackBodies;

#[derive(Clone, Copy)]
pub(crate) enum Pass {
    Solve,
    Relax,
}

/// A block, with the bodies that it acts on.
#[repr(C)]
pub(crate) struct BoundBlock<F: Float, B> {
    /// The first and the second body of each lane.
    bodies: [F::Indices; 2],
    block: B,
}

impl<F: Float, B> BoundBlock<F, B> {
    #[inline(always)]
    fn velocities(&self, token: F::Token, bodies: PackBodies) -> [Twist<F>; 2] {
        let [a, b] = &self.bodies;
        [Twist::gather(token, |lane| bodies.velocity(a[lane])), Twist::gather(token, |lane| bodies.velocity(b[lane]))]
    }

    #[inline(always)]
    fn deltas(&self, token: F::Token, bodies: PackBodies) -> [Twist<F>; 2] {
        let [a, b] = &self.bodies;
        [Twist::gather(token, |lane| bodies.delta(a[lane])), Twist::gather(token, |lane| bodies.delta(b[lane]))]
    }

    #[inline(always)]
    fn set_velocities(&self, bodies: PackBodies, [a, b]: [Twist<F>; 2]) {
        F::scatter(a.fields(), |lane, record| bodies.set_velocity(self.bodies[0][lane], record));
        F::scatter(b.fields(), |lane, record| bodies.set_velocity(self.bodies[1][lane], record));
    }
}

/// Where new blocks go.
pub(crate) enum Sink<'a, T> {
    Append(&'a mut Vec<T>),
    Overwrite(&'a mut [T]),
}

/// Makes a block of each `F::LANES` links, and warm starts it.
#[inline(never)]
pub(crate) fn prepare_blocks<F: Float, B: Block<F>>(
    token: F::Token,
    links: &[Link],
    context: &Context,
    bodies: PackBodies,
    mut sink: Sink<BoundBlock<F, B>>,
) {
    if let Sink::Overwrite(blocks) = &sink {
        assert_eq!(blocks.len(), links.len().div_ceil(F::LANES), "no old block is left over");
    }
    F::vectorize(
        token,
        #[inline(always)]
        || {
            let mut ahead = links.chunks(F::LANES).skip(1);
            let mut padded = [Link::default(); MOST_LANES];
            for (index, mut links) in links.chunks(F::LANES).enumerate() {
                for link in ahead.next().filter(|_| context.is_cold).unwrap_or_default() {
                    B::prefetch(context.inputs, link.item);
                }
                if links.len() < F::LANES {
                    (0..F::LANES).for_each(|lane| padded[lane] = links[lane.min(links.len() - 1)]);
                    links = &padded;
                }
                let bound = bind::<F, B>(token, &links[..F::LANES], context);
                bound.set_velocities(bodies, bound.block.warm_start(bound.velocities(token, bodies)));
                match &mut sink {
                    Sink::Append(blocks) => blocks.push(bound),
                    Sink::Overwrite(blocks) => blocks[index] = bound,
                }
            }
        },
    );
}

#[inline(always)]
fn bind<F: Float, B: Block<F>>(token: F::Token, links: &[Link], context: &Context) -> BoundBlock<F, B> {
    let mut sides = [[0; MOST_LANES]; 2];
    for_each_lane!(lane < F::LANES, {
        let link = &links[lane];
        let first = usize::from(B::is_flipped(context.inputs, link.item));
        sides[0][lane] = link.local[first];
        sides[1][lane] = link.local[1 - first];
    });
    BoundBlock {
        bodies: [F::indices(token, |lane| sides[0][lane]), F::indices(token, |lane| sides[1][lane])],
        block: B::prepare(token, &Lanes { links, bodies: &sides }, context),
    }
}

#[inline(never)]
pub(crate) fn run_blocks<F: Float, B: Block<F>>(
    token: F::Token,
    pass: Pass,
    blocks: &mut [BoundBlock<F, B>],
    substep: &Substep,
    bodies: PackBodies,
    lookahead: &mut Lookahead,
) {
    // With a copy, the compiler knows that writing a velocity cannot change these constants.
    let substep = *substep;
    match pass {
        Pass::Solve => F::vectorize(
            token,
            #[inline(always)]
            move || {
                in_pipeline(
                    blocks,
                    bodies,
                    lookahead,
                    #[inline(always)]
                    |bound| bound.velocities(token, bodies),
                    #[inline(always)]
                    |block, velocities| block.solve(&substep, velocities),
                )
            },
        ),
        Pass::Relax => F::vectorize(
            token,
            #[inline(always)]
            move || {
                in_pipeline(
                    blocks,
                    bodies,
                    lookahead,
                    #[inline(always)]
                    |bound| (bound.deltas(token, bodies), bound.velocities(token, bodies)),
                    #[inline(always)]
                    |block, (deltas, velocities)| block.relax(&substep, &deltas, velocities),
                )
            },
        ),
    }
}

/// Gathers, solves and scatters each block. A solve is one long chain of dependent operations, so the next block is
/// gathered in its shadow. That needs independent blocks, which those of one lane may not be.
#[inline(always)]
fn in_pipeline<F: Float, B, Input: Copy>(
    blocks: &mut [BoundBlock<F, B>],
    bodies: PackBodies,
    lookahead: &mut Lookahead,
    gather: impl Fn(&BoundBlock<F, B>) -> Input,
    solve: impl Fn(&mut B, Input) -> [Twist<F>; 2],
) {
    if F::LANES == 1 {
        for bound in blocks {
            let input = gather(bound);
            let velocities = solve(&mut bound.block, input);
            bound.set_velocities(bodies, velocities);
        }
        return;
    }
    let Some(first) = blocks.first() else { return };
    let mut input = gather(first);
    for index in 0..blocks.len() {
        let velocities = solve(&mut blocks[index].block, input);
        lookahead.advance(F::LANES);
        if let Some(next) = blocks.get(index + 1) {
            input = gather(next);
        }
        blocks[index].set_velocities(bodies, velocities);
    }
}

/// Fills `results` from the blocks' lanes, in order.
#[inline(never)]
pub(crate) fn store_blocks<F: Float, B: Block<F>>(
    token: F::Token,
    blocks: &[BoundBlock<F, B>],
    substep: &Substep,
    results: &mut [B::Output],
) {
    debug_assert!(results.len() <= blocks.len() * F::LANES);
    F::vectorize(
        token,
        #[inline(always)]
        || {
            let mut outputs = [B::Output::default(); MOST_LANES];
            for (bound, results) in blocks.iter().zip(results.chunks_mut(F::LANES)) {
                bound.block.store(substep, &mut outputs);
                results.copy_from_slice(&outputs[..results.len()]);
            }
        },
    );
}

/// Constraints that may share bodies, and so are solved in order, at one lane and on one thread.
pub(crate) struct Sequence<B>(Vec<BoundBlock<f32, B>>);

impl<B> Default for Sequence<B> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<B: Block<f32>> Sequence<B> {
    pub fn prepare(&mut self, links: &[Link], context: &Context, bodies: PackBodies) {
        self.0.clear();
        if !links.is_empty() {
            prepare_blocks((), links, context, bodies, Sink::Append(&mut self.0));
        }
    }

    pub fn run(&mut self, pass: Pass, substep: &Substep, bodies: PackBodies) {
        if !self.0.is_empty() {
            run_blocks((), pass, &mut self.0, substep, bodies, &mut Lookahead::default());
        }
    }

    pub fn store(&self, substep: &Substep, results: &mut [B::Output]) {
        debug_assert_eq!(results.len(), self.0.len());
        if !results.is_empty() {
            store_blocks((), &self.0, substep, results);
        }
    }
}
