//! Runs one kind of constraint through the passes of a step: colour by colour in vector blocks, then the
//! overflow at one lane.

use crate::block::{Block, Context, Pass, Sink, prepare_blocks, run_blocks, store_blocks};
use crate::coloring::Schedule;
use crate::lanes::Float;
use crate::lookahead::Lookahead;
use crate::pool::Crew;
use crate::tables::PackBodies;
use std::cell::Cell;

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
        lookahead: &mut Lookahead,
    ) where
        W: Block<F>,
    {
        let mut rest = &mut self.wide[..];
        for links in schedule.colors() {
            let blocks;
            (blocks, rest) = rest.split_at_mut(links.len().div_ceil(F::LANES));
            match context.crew {
                None => run_blocks(token, pass, blocks, &context.substep, bodies, lookahead),
                crew => Crew::share(crew, blocks, F::LANES, bodies, &|_, chunk, bodies| {
                    run_blocks(token, pass, chunk, &context.substep, bodies, &mut Lookahead::default());
                }),
            }
        }
        if !self.overflow.is_empty() {
            run_blocks::<f32, N>((), pass, &mut self.overflow, &context.substep, bodies, lookahead);
        }
    }

    /// Writes one result for each of the schedule's links.
    pub fn store<F: Float>(&mut self, token: F::Token, schedule: &Schedule, context: &Context, out: &mut Vec<N::Output>)
    where
        W: Block<F, Output = N::Output>,
    {
        out.resize(schedule.links.len(), N::Output::default());
        let results = Cell::from_mut(&mut out[..]).as_slice_of_cells();
        let mut rest = &mut self.wide[..];
        for links in schedule.colors() {
            let blocks;
            (blocks, rest) = rest.split_at_mut(links.len().div_ceil(F::LANES));
            Crew::share(context.crew, blocks, F::LANES, Results(&results[links]), &|first, chunk, results| {
                store_blocks(token, chunk, &context.substep, &results.0[first * F::LANES..]);
            });
        }
        store_blocks::<f32, N>((), &self.overflow, &context.substep, &results[schedule.overflow()]);
    }
}

/// A colour's results, in the order of its links.
#[derive(Clone, Copy)]
pub(crate) struct Results<'a, T>(&'a [Cell<T>]);
