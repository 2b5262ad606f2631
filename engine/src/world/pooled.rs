//! Steps a few of a batch's worlds side by side, so that the islands of small ones share a pack.

use super::{Frame, World};
use crate::error::{Error, Result};
use crate::step::{PooledStep, Scratch};
use skerry2d_solver::PooledPack;

/// A world with more awake bodies or joints than this fills the lanes well enough by itself.
const SMALL: usize = 24;

/// One thread's buffers.
#[derive(Default)]
pub(crate) struct GroupScratch {
    /// Each world that waits for the pooled solve holds one of these. The first is for those that step alone.
    pub by_world: Vec<Scratch>,
    pooled: PooledPack,
    /// Each waiting world's place in the group, and whether its step goes on from the last in a frame.
    waiting: Vec<(usize, PooledStep, bool)>,
}

/// Consecutive worlds of a batch, which one thread has. It is for the bindings.
#[doc(hidden)]
pub struct Group<'a> {
    /// The first one's index in the batch.
    pub first: usize,
    /// The worlds.
    pub worlds: &'a mut [World],
    scratch: &'a mut GroupScratch,
}

impl<'a> Group<'a> {
    /// With so many worlds, even those of one constraint fill the widest vectors.
    pub(crate) const MOST_WORLDS: usize = 16;

    pub(crate) fn new(first: usize, worlds: &'a mut [World], scratch: &'a mut GroupScratch) -> Self {
        worlds.iter_mut().for_each(|world| world.is_cold = true);
        Self { first, worlds, scratch }
    }

    /// Calls `before` with each world and its index in the batch. If that gives a frame, the world takes the frame's next step.
    /// `after` is then called with the world, or with the reason for a refusal.
    pub fn step<'f>(
        &mut self,
        dt: f32,
        mut before: impl FnMut(usize, &mut World) -> Option<&'f Frame>,
        mut after: impl FnMut(usize, Result<&mut World, Error>),
    ) {
        let GroupScratch { by_world, pooled, waiting } = self.scratch;
        by_world.resize_with(by_world.len().max(self.worlds.len() + 1), Scratch::default);
        let has_company = self.worlds.len() > 1;
        pooled.clear();
        waiting.clear();
        for (place, world) in self.worlds.iter_mut().enumerate() {
            world.warm_up();
            world.stepper.trade_scratch(&mut by_world[0]);
            let frame = before(self.first + place, world);
            let is_pooled = has_company && world.gains_by_pooling();
            let alone = frame.filter(|_| !is_pooled).map(|frame| frame.step(world, dt, |_| {}));
            world.stepper.trade_scratch(&mut by_world[0]);
            if let Some(outcome) = alone {
                after(self.first + place, outcome.map(|()| world));
            } else if let Some(frame) = frame {
                let scratch = &mut by_world[1 + waiting.len()];
                match world.begin_pooled(frame, dt, scratch, pooled) {
                    Ok((step, goes_on)) => waiting.push((place, step, goes_on)),
                    Err(error) => after(self.first + place, Err(error)),
                }
            }
        }
        let Some(&(first, ..)) = waiting.first() else { return };
        pooled.solve(self.worlds[first].stepper.level());
        for ((place, step, goes_on), scratch) in waiting.drain(..).zip(&mut by_world[1..]) {
            let world = &mut self.worlds[place];
            world.report.stats = world.stepper.end_pooled(&mut world.state, step, pooled);
            world.stepper.trade_scratch(scratch);
            world.conclude_step(goes_on);
            after(self.first + place, Ok(world));
        }
    }
}

impl World {
    /// Whether it is small, and its joints are in the lanes. That decides only where its step is solved.
    fn gains_by_pooling(&self) -> bool {
        let joints = &self.state.joints;
        self.state.bodies.awake.iter().nth(SMALL).is_none()
            && joints.slots.generations().len() <= SMALL
            && (self.state.rules.has_soft_joints() || joints.direct_steps.stored().iter().all(|&steps| steps == 0))
    }

    /// Unless the step is refused, the world keeps the borrowed buffers until it ends.
    fn begin_pooled(
        &mut self,
        frame: &Frame,
        dt: f32,
        scratch: &mut Scratch,
        pooled: &mut PooledPack,
    ) -> Result<(PooledStep, bool)> {
        let goes_on = frame.prepare(self)?;
        self.stepper.trade_scratch(scratch);
        let step = self.stepper.begin_pooled(&mut self.state, dt, pooled);
        step.inspect_err(|_| self.stepper.trade_scratch(scratch)).map(|step| (step, goes_on))
    }
}
