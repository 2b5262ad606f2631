//! An app whose frames are all of one length.

use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::ecs::system::RunSystemOnce;
use bevy::prelude::*;
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use bevy_skerry2d::prelude::*;
use std::cell::RefCell;
use std::time::Duration;

/// Bevy's own fixed step.
pub const DT: f32 = 1.0 / 64.0;

/// Seeded tests multiply their cases by this.
pub fn fuzz() -> u64 {
    std::env::var("SKERRY_FUZZ").map_or(1, |factor| factor.parse().unwrap())
}

#[derive(Deref, DerefMut)]
pub struct Game(pub App);

impl Game {
    /// Each frame takes one step, and shows it.
    pub fn new() -> Self {
        Self::with(SkerryPlugin::default().without_interpolation())
    }

    pub fn with(plugin: SkerryPlugin) -> Self {
        let mut app = App::new();
        app.add_plugins((TimePlugin, TransformPlugin, plugin));
        // So that a test's errors are logged on its own thread.
        app.edit_schedule(FixedPostUpdate, |schedule| _ = schedule.set_executor(SingleThreadedExecutor::new()));
        let mut game = Self(app);
        // The first frame only starts the clock.
        game.frame(0.0);
        game
    }

    /// With a static floor whose top is at y = 0.
    pub fn with_floor() -> (Self, Entity) {
        let mut game = Self::new();
        let floor = game.spawn((Collider::rectangle(200.0, 2.0), at(0.0, -1.0)));
        (game, floor)
    }

    pub fn weightless() -> Self {
        let mut game = Self::new();
        game.insert_resource(Gravity(Vec2::ZERO));
        game
    }

    pub fn frame(&mut self, seconds: f32) {
        self.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f32(seconds)));
        self.update();
    }

    pub fn steps(&mut self, count: u32) {
        (0..count).for_each(|_| self.frame(DT));
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    pub fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.world_mut().entity_mut(entity)
    }

    pub fn get<T: Component + Clone>(&self, entity: Entity) -> T {
        self.world().get::<T>(entity).unwrap().clone()
    }

    pub fn has<T: Component>(&self, entity: Entity) -> bool {
        self.world().get::<T>(entity).is_some()
    }

    pub fn position(&self, entity: Entity) -> Vec2 {
        self.get::<Transform>(entity).translation.truncate()
    }

    pub fn physics(&self) -> &Physics {
        self.world().resource()
    }

    /// Where the engine has a body.
    pub fn true_position(&self, entity: Entity) -> Vec2 {
        self.physics().body(entity).unwrap().position().to_array().into()
    }

    /// The corners of the box around a collider's shape.
    pub fn bounds(&self, entity: Entity) -> [Vec2; 2] {
        let aabb = self.physics().shape(entity).unwrap().aabb();
        [aabb.min, aabb.max].map(|corner| corner.to_array().into())
    }

    pub fn ask<T: 'static>(&mut self, query: impl Fn(SpatialQuery) -> T + Send + Sync + 'static) -> T {
        self.world_mut().run_system_once(move |spatial: SpatialQuery| query(spatial)).unwrap()
    }

    /// The messages of some steps.
    pub fn messages<M: Message>(&mut self, steps: u32) -> Vec<M> {
        self.world_mut().resource_mut::<Messages<M>>().clear();
        let mut messages = Vec::new();
        for _ in 0..steps {
            self.steps(1);
            messages.extend(self.world_mut().resource_mut::<Messages<M>>().drain());
        }
        messages
    }
}

pub fn at(x: f32, y: f32) -> Transform {
    Transform::from_xyz(x, y, 0.0)
}

pub fn ball(x: f32, y: f32) -> impl Bundle {
    (RigidBody::Dynamic, Collider::circle(0.5), at(x, y))
}

pub fn cube(x: f32, y: f32) -> impl Bundle {
    (RigidBody::Dynamic, Collider::rectangle(1.0, 1.0), at(x, y))
}

#[track_caller]
pub fn assert_near(found: Vec2, expected: [f32; 2], tolerance: f32) {
    assert!(found.distance(expected.into()) <= tolerance, "{found} is not {expected:?}");
}

thread_local! {
    static ERRORS: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
}

struct Recorder;

impl log::Log for Recorder {
    fn enabled(&self, metadata: &log::Metadata) -> bool {
        metadata.level() <= log::Level::Warn
    }

    fn log(&self, record: &log::Record) {
        ERRORS.with_borrow_mut(|errors| errors.push(record.args().to_string()));
    }

    fn flush(&self) {}
}

/// The errors and warnings that this thread logs during `action`.
pub fn errors_of(action: impl FnOnce()) -> Vec<String> {
    _ = log::set_logger(&Recorder);
    log::set_max_level(log::LevelFilter::Warn);
    ERRORS.take();
    action();
    ERRORS.take()
}
