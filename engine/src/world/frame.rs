//! Several steps that count as one, for a controller that acts less often than the world steps.

use super::{PreSolve, World};
use crate::error::{Result, check};
use crate::state::Status;
use crate::{BodyId, sort};
use glam::Vec2;

impl World {
    /// Advances the world by `steps` steps of `dt` seconds, as if they were one. The forces and torques that were applied
    /// before the call act in all of them. Afterwards [`events`](Self::events) has those of all of them, or the last million
    /// or more if there were over two million.
    ///
    /// ```
    /// # use skerry2d::prelude::*;
    /// let mut world = World::new(Settings::default().gravity([0.0, 0.0]))?;
    /// let puck = world.add_body(Body::dynamic().mass(2.0).shape(Shape::circle(0.5)))?;
    /// world.body_mut(puck)?.apply_force([4.0, 0.0])?;
    /// world.step_many(1.0 / 64.0, 32)?;
    /// assert_eq!(world.body(puck)?.velocity().x, 1.0);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`step`](Self::step). The steps before the refused one are kept, and the forces are still to act.
    pub fn step_many(&mut self, dt: f32, steps: u64) -> Result<()> {
        check::time_step("the time step", dt)?;
        let frame = Frame::new(self);
        (0..steps).try_for_each(|_| frame.step(self, dt, |_| {}))
    }
}

/// What [`World::step_many`] holds through its steps. The bindings take those one by one, with their own work in between.
#[doc(hidden)]
#[derive(Clone, Debug, Default)]
pub struct Frame {
    /// The world's step count when it began. The default has none: each of its steps is a frame by itself.
    start: Option<u64>,
    loads: Vec<Load>,
}

#[derive(Clone, Copy, Debug)]
struct Load {
    body: BodyId,
    force: Vec2,
    torque: f32,
    /// A force that wakes has just cleared its body's sleep timer. One that found the timer running was applied without waking.
    wakes: bool,
}

impl Frame {
    /// One that begins with the world's next step.
    pub fn new(world: &World) -> Self {
        let bodies = &world.state.bodies;
        let mut forced = Vec::from_iter(bodies.forced.iter().copied().filter(|&body| bodies.slots.is_used(body)));
        sort::unstable_by_key(&mut forced, |&body| body);
        forced.dedup();
        let load = |body: u32| {
            let props = &bodies.props[body as usize];
            let wakes = bodies.status(body) == Status::Awake && bodies.states[body as usize].quiet_time == 0.0;
            Load { body: bodies.id(body), force: props.force, torque: props.torque, wakes }
        };
        Self { start: Some(world.step_count()), loads: forced.into_iter().map(load).collect() }
    }

    /// Takes its next step.
    ///
    /// # Errors
    /// As [`World::step`].
    pub fn step(&self, world: &mut World, dt: f32, hook: impl FnMut(&mut PreSolve)) -> Result<()> {
        let goes_on = self.prepare(world)?;
        world.take_step(dt, hook, goes_on)
    }

    /// Applies the loads again, unless the next step is its first. Returns whether it did.
    pub(crate) fn prepare(&self, world: &mut World) -> Result<bool> {
        if self.start.is_none_or(|start| start == world.step_count()) {
            return Ok(false);
        }
        for &Load { body, force, torque, wakes } in &self.loads {
            // A scene's action may have removed it.
            let Ok(mut body) = world.body_mut(body) else { continue };
            if body.add_quiet_load(force, torque)? && wakes {
                body.wake();
            }
        }
        Ok(true)
    }
}
