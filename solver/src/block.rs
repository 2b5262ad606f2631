//! What a kernel does to a block of constraints, and the loops that take a run of blocks through it.

use crate::coloring::Link;
use crate::lanes::{Float, MOST_LANES};
use crate::lookahead::Lookahead;
use crate::pair::{BodyPair, Twist};
use crate::pool::Crew;
use crate::step::Substep;
use crate::tables::{PackBodies, Table};
use crate::{BodyState, StepInputs};
use std::cell::Cell;

/// One constraint a lane.
pub(crate) trait Block<F: Float>: Copy + Send {
    type Output: Copy + Default + Send;

    /// Reads the constraints from the world, and applies their impulses of the last step.
    fn prepare(token: F::Token, links: Lanes, context: &Context, bodies: PackBodies) -> Self;
    fn pair(&self) -> &BodyPair<F>;
    /// Solves with the bias that corrects position errors.
    fn solve(&mut self, substep: &Substep, velocities: [Twist<F>; 2]) -> [Twist<F>; 2];
    /// Measures the errors at the new positions, and takes away the velocity that the bias added.
    fn relax(&mut self, substep: &Substep, deltas: &[Twist<F>; 2], velocities: [Twist<F>; 2]) -> [Twist<F>; 2];
    /// Writes one result a lane.
    fn store(&self, substep: &Substep, out: &mut [Self::Output; MOST_LANES]);
    /// Asks for the memory that `prepare` will read.
    fn prefetch(inputs: &StepInputs, item: u32);
}

pub(crate) struct Context<'a> {
    pub inputs: &'a StepInputs<'a>,
    pub substep: Substep,
    /// The pack's bodies at the start of the step.
    pub start: Table<'a, BodyState>,
    /// For each of them, how many joint rows act on it.
    pub joint_rows: &'a [u16],
    pub crew: Option<&'a Crew>,
    /// Whether the pack's records are yet to be brought into the cache.
    pub is_cold: bool,
}

/// The links of a block, one for every lane. A short block repeats its last link, and those lanes agree.
#[derive(Clone, Copy)]
pub(crate) struct Lanes<'a>(&'a [Link]);

impl Lanes<'_> {
    #[inline(always)]
    pub fn get(&self, lane: usize) -> &Link {
        &self.0[lane]
    }

    #[inline(always)]
    pub fn item(&self, lane: usize) -> usize {
        self.0[lane].item as usize
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Pass {
    Solve,
    Relax,
}

#[inline(never)]
pub(crate) fn store_blocks<F: Float, B: Block<F>>(
    token: F::Token,
    blocks: &[B],
    substep: &Substep,
    results: &[Cell<B::Output>],
) {
    F::vectorize(
        token,
        #[inline(always)]
        || {
            let mut outputs = [B::Output::default(); MOST_LANES];
            for (block, results) in blocks.iter().zip(results.chunks(F::LANES)) {
                block.store(substep, &mut outputs);
                results.iter().zip(&outputs).for_each(|(result, output)| result.set(*output));
            }
        },
    );
}

pub(crate) enum Sink<'a, B> {
    Append(&'a mut Vec<B>),
    Overwrite(&'a mut [B]),
}

#[inline(never)]
pub(crate) fn prepare_blocks<F: Float, B: Block<F>>(
    token: F::Token,
    links: &[Link],
    context: &Context,
    bodies: PackBodies,
    mut sink: Sink<B>,
) {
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
                let block = B::prepare(token, Lanes(&links[..F::LANES]), context, bodies);
                match &mut sink {
                    Sink::Append(blocks) => blocks.push(block),
                    Sink::Overwrite(blocks) => blocks[index] = block,
                }
            }
        },
    );
}

#[inline(never)]
pub(crate) fn run_blocks<F: Float, B: Block<F>>(
    token: F::Token,
    pass: Pass,
    blocks: &mut [B],
    substep: &Substep,
    bodies: PackBodies,
    lookahead: &mut Lookahead,
) {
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
                    |pair| pair.velocities(bodies),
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
                    |pair| (pair.deltas(bodies), pair.velocities(bodies)),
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
fn in_pipeline<F: Float, B: Block<F>, Input: Copy>(
    blocks: &mut [B],
    bodies: PackBodies,
    lookahead: &mut Lookahead,
    gather: impl Fn(&BodyPair<F>) -> Input,
    solve: impl Fn(&mut B, Input) -> [Twist<F>; 2],
) {
    if F::LANES == 1 {
        for block in blocks {
            let velocities = solve(block, gather(block.pair()));
            block.pair().set_velocities(bodies, velocities);
        }
        return;
    }
    let Some(first) = blocks.first() else { return };
    let mut input = gather(first.pair());
    for index in 0..blocks.len() {
        let velocities = solve(&mut blocks[index], input);
        lookahead.advance(F::LANES);
        if let Some(next) = blocks.get(index + 1) {
            input = gather(next.pair());
        }
        blocks[index].pair().set_velocities(bodies, velocities);
    }
}
