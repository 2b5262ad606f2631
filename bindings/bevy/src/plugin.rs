//! Sets the physics up in an app.

use crate::components::{Visitor, from_engine, visit_all};
use crate::events::send_events;
use crate::interpolation::{Interpolation, interpolate, is_step_due, undo_interpolation};
use crate::step::step;
use crate::sync::{Noted, sync};
use crate::writeback::write_results;
use crate::{CollisionEnd, CollisionHit, CollisionStart, JointBreak};
use crate::{Gravity, Physics, PhysicsSettings, PhysicsTime};
use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy_reflect::GetTypeRegistration;
use bevy_tasks::{ComputeTaskPool, available_parallelism};
use bevy_transform::TransformSystems;
use skerry2d::Settings;

/// The phases of the physics. The first three run in this order, in the plugin's schedule.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PhysicsSystems {
    /// Gives the engine what changed in the components.
    Sync,
    /// Applies forces, moves the characters, and takes the step.
    Step,
    /// Writes transforms and velocities, and sends the events.
    Writeback,
    /// Writes smooth transforms once a frame, in `RunFixedMainLoop` after the fixed schedules.
    Interpolate,
}

/// Simulates the entities that have a [`RigidBody`](crate::RigidBody), a [`Collider`](crate::Collider) or a
/// [`Joint`](crate::Joint). By default it steps in `FixedPostUpdate`, and a unit is a metre.
#[derive(Clone, Debug)]
#[must_use]
pub struct SkerryPlugin {
    schedule: InternedScheduleLabel,
    pixels_per_meter: f32,
    threads: Option<usize>,
    parallel_collision: bool,
    interpolates: bool,
    #[cfg(feature = "ggrs")]
    rolls_back: bool,
}

impl Default for SkerryPlugin {
    fn default() -> Self {
        Self {
            schedule: FixedPostUpdate.intern(),
            pixels_per_meter: 1.0,
            threads: None,
            parallel_collision: false,
            interpolates: true,
            #[cfg(feature = "ggrs")]
            rolls_back: false,
        }
    }
}

impl SkerryPlugin {
    /// How many units of `Transform` make a metre, from 1e-6 to 1e6. It scales the engine's tolerances, densities and the
    /// first [`Gravity`]. Your own lengths, speeds and forces stay in units.
    pub fn with_pixels_per_meter(self, pixels_per_meter: f32) -> Self {
        Self { pixels_per_meter, ..self }
    }

    /// Steps in another schedule. Transforms are interpolated only if that is one of Bevy's fixed ones.
    pub fn in_schedule(self, schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern(), ..self }
    }

    /// Leaves each `Transform` at the pose of the last step.
    pub fn without_interpolation(self) -> Self {
        Self { interpolates: false, ..self }
    }

    /// The threads that work on a step, from 1 to 1,024. By default they are as many as Bevy's compute pool and the main
    /// thread, which have no system to run meanwhile. It changes no result.
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads: Some(threads), ..self }
    }

    /// Has those threads take part in collision detection too. It changes no result.
    pub fn with_parallel_collision(self) -> Self {
        Self { parallel_collision: true, ..self }
    }

    /// Steps in bevy_ggrs's `GgrsSchedule`, and has it roll back all of the physics and `Transform`, and checksum the physics.
    /// Add its `GgrsPlugin` too.
    #[cfg(feature = "ggrs")]
    pub fn with_rollback(self) -> Self {
        Self { rolls_back: true, ..self.in_schedule(bevy_ggrs::GgrsSchedule) }
    }

    fn new_engine(&self) -> skerry2d::World {
        let cores = available_parallelism();
        let idle = ComputeTaskPool::try_get().map_or(cores, |pool| cores.min(pool.thread_num() + 1));
        // Components go back with a rollback, so the engine need not list what that moves.
        let plain = Settings::default().rollback(false);
        let settings = (plain.clone().units_per_meter(self.pixels_per_meter))
            .threads(self.threads.unwrap_or(idle))
            .parallel_collision(self.parallel_collision);
        skerry2d::World::new(settings).unwrap_or_else(|error| {
            log::error!("SkerryPlugin runs with its defaults, because a setting was refused: {error}");
            skerry2d::World::new(plain).expect("the defaults are valid, and start no threads")
        })
    }

    fn is_in_fixed_schedule(&self) -> bool {
        let fixed = [FixedPreUpdate.intern(), FixedUpdate.intern(), FixedPostUpdate.intern(), FixedLast.intern()];
        fixed.contains(&self.schedule) || self.schedule == FixedFirst.intern()
    }
}

/// One system, as each exclusive one costs the executor a round trip between threads.
fn write_back(world: &mut World) {
    write_results(world);
    send_events(world);
    world.resource_mut::<Physics>().has_stepped = false;
}

struct Register<'a>(&'a mut App);

impl Visitor for Register<'_> {
    fn visit<T: GetTypeRegistration>(&mut self) {
        self.0.register_type::<T>();
    }
}

impl Plugin for SkerryPlugin {
    fn build(&self, app: &mut App) {
        use PhysicsSystems::*;
        let engine = self.new_engine();
        if !app.world().contains_resource::<Gravity>() {
            app.insert_resource(Gravity(from_engine(engine.gravity() * engine.units_per_meter())));
        }
        visit_all(&mut Register(app));
        app.register_type::<Gravity>()
            .register_type::<PhysicsSettings>()
            .register_type::<PhysicsTime>()
            .insert_resource(Physics::new(engine))
            .init_resource::<PhysicsSettings>()
            .init_resource::<PhysicsTime>()
            .init_resource::<Noted>()
            .add_message::<CollisionStart>()
            .add_message::<CollisionEnd>()
            .add_message::<CollisionHit>()
            .add_message::<JointBreak>()
            .configure_sets(self.schedule, (Sync, Step, Writeback).chain().before(TransformSystems::Propagate))
            .add_systems(self.schedule, sync.in_set(Sync))
            .add_systems(self.schedule, step.in_set(Step))
            .add_systems(self.schedule, write_back.in_set(Writeback));
        if self.interpolates && self.is_in_fixed_schedule() {
            use RunFixedMainLoopSystems::*;
            let undo = undo_interpolation.run_if(is_step_due).after(BeforeFixedMainLoop).before(FixedMainLoop);
            app.init_resource::<Interpolation>()
                .add_systems(RunFixedMainLoop, (undo, interpolate.in_set(Interpolate).in_set(AfterFixedMainLoop)));
        }
        #[cfg(feature = "ggrs")]
        if self.rolls_back {
            crate::rollback::build(app);
        }
    }
}
