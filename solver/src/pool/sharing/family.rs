//! Runs one kind of constraint through the passes of a step: colour by colour in vector blocks, then the
//! overflow at one lane.
//!
//! # Why threads may share a colour
//!
//! A crew's threads write to one table of velocities at once, without locks. They never touch the same entry:
//!
//! 1. **No body appears twice in a colour.** `coloring` holds that for every `Schedule`.
//! 2. **A pass touches only the bodies of the links that its blocks were prepared from.** `passes` holds that for every
//!    kernel, given that `lanes` keeps each index in its lane.
//! 3. **Blocks that run together were prepared from one colour.** A family notes each colour once all its blocks are
//!    written, and later passes go by those notes alone. No caller can pair the blocks with another schedule.
//! 4. **Different bodies have different entries.** The table wraps an index around, so each pass checks its length.
//!
//! None of these depends on what a caller passes in. They also make the result independent of who ran which chunk.

use crate::coloring::Schedule;
use crate::kernels::block::{Block, Context};
use crate::lanes::Float;
use crate::lookahead::Lookahead;
use crate::passes::{BoundBlock, Pass, Sequence, Sink, prepare_blocks, run_blocks, store_blocks};
use crate::pool::hands::Hands;
use crate::pool::sharing::crew::Cut;
use crate::step::Substep;
use crate::tables::PackBodies;
use std::ops::Range;

/// The blocks of one kind of constraint: `Wide` is its kernel at full width, and `Narrow` the same at one lane.
pub(crate) struct Family<F: Float, Wide, Narrow> {
    /// The colours' blocks, and after them any that an earlier pack left.
    blocks: Vec<BoundBlock<F, Wide>>,
    colors: Vec<Color>,
    /// Every body of the colours is below this.
    body_count: usize,
    overflow: Sequence<Narrow>,
}

/// A colour that has been prepared.
struct Color {
    blocks: Range<usize>,
    link_count: usize,
}

impl Color {
    /// Cuts the blocks, or with a stride their results, in the same places for every pass.
    fn cut(&self, hands: &Hands, stride: usize) -> Cut {
        Cut { chunks: hands.runs(self.link_count), stride }
    }
}

impl<F: Float, Wide, Narrow> Default for Family<F, Wide, Narrow> {
    fn default() -> Self {
        Self { blocks: Vec::new(), colors: Vec::new(), body_count: 0, overflow: Sequence::default() }
    }
}

impl<F: Float, Wide: Block<F>, Narrow: Block<f32, Output = Wide::Output>> Family<F, Wide, Narrow> {
    /// Makes the blocks of a schedule, and warm starts them.
    pub fn prepare(
        &mut self,
        token: F::Token,
        schedule: &Schedule,
        context: &Context,
        bodies: PackBodies,
        hands: &mut Hands,
    ) {
        self.colors.clear();
        self.body_count = schedule.body_count();
        self.check_table(bodies);
        let needed = schedule.colors().map(|links| links.len().div_ceil(F::LANES)).sum();
        for links in schedule.colors() {
            let start = self.colors.last().map_or(0, |color| color.blocks.end);
            let color = Color { blocks: start..start + links.len().div_ceil(F::LANES), link_count: links.len() };
            if self.blocks.len() < needed {
                // There are no blocks to overwrite yet, and so none to hand to helpers.
                self.blocks.truncate(start);
                prepare_blocks(token, links, context, bodies, Sink::Append(&mut self.blocks));
            } else {
                // SAFETY: each chunk prepares its own part of one colour's links (points 1, 2 and 4).
                let bodies = unsafe { SharedBodies::new(bodies) };
                hands.share(&mut self.blocks[color.blocks.clone()], color.cut(hands, 1), &|first, chunk| {
                    let end = links.len().min((first + chunk.len()) * F::LANES);
                    prepare_blocks(token, &links[first * F::LANES..end], context, bodies.get(), Sink::Overwrite(chunk));
                });
            }
            self.colors.push(color);
        }
        self.overflow.prepare(schedule.overflow(), context, bodies);
    }

    pub fn run(
        &mut self,
        token: F::Token,
        pass: Pass,
        substep: &Substep,
        bodies: PackBodies,
        hands: &mut Hands,
        lookahead: &mut Lookahead,
    ) {
        self.check_table(bodies);
        let Self { blocks, colors, .. } = self;
        if hands.is_alone() {
            let run =
                |color: &Color| run_blocks(token, pass, &mut blocks[color.blocks.clone()], substep, bodies, lookahead);
            hands.do_alone(|| colors.iter().for_each(run));
        } else {
            for color in &*colors {
                // SAFETY: each chunk runs its own part of one colour's blocks (points 1 to 4).
                let bodies = unsafe { SharedBodies::new(bodies) };
                hands.share(&mut blocks[color.blocks.clone()], color.cut(hands, 1), &|_, chunk| {
                    run_blocks(token, pass, chunk, substep, bodies.get(), &mut Lookahead::default());
                });
            }
        }
        self.overflow.run(pass, substep, bodies);
    }

    /// Writes one result for each link of the schedule that was prepared.
    pub fn store(&self, token: F::Token, substep: &Substep, hands: &mut Hands, results: &mut [Wide::Output]) {
        let mut start = 0;
        for color in &self.colors {
            let blocks = &self.blocks[color.blocks.clone()];
            hands.share(&mut results[start..][..color.link_count], color.cut(hands, F::LANES), &|first, chunk| {
                store_blocks(token, &blocks[first / F::LANES..], substep, chunk);
            });
            start += color.link_count;
        }
        self.overflow.store(substep, &mut results[start..]);
    }

    /// Point 4.
    fn check_table(&self, bodies: PackBodies) {
        assert!(self.body_count <= bodies.capacity(), "every body has a velocity of its own");
    }
}

/// A pack's bodies, for several threads at once.
struct SharedBodies<'a>(PackBodies<'a>);

// SAFETY: the caller of `new` keeps the threads' velocities apart, and the deltas are only read.
unsafe impl Sync for SharedBodies<'_> {}

impl<'a> SharedBodies<'a> {
    /// # Safety
    /// While this is shared, no two threads may touch the same body's velocity.
    unsafe fn new(bodies: PackBodies<'a>) -> Self {
        Self(bodies)
    }

    fn get(&self) -> PackBodies<'a> {
        self.0
    }
}
