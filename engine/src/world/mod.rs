//! The world, and the views that it lends out.

mod arbiter;
mod body;
mod body_mut;
mod character;
mod fields;
mod frame;
mod groups;
mod joint;
mod joint_mut;
mod pooled;
mod pre_solve;
mod rollback;
mod settings;
mod shape;
mod slices;
mod snapshot;
#[cfg(feature = "testing")]
pub mod testing;

pub use arbiter::{Arbiter, Contact, FluidOverlap, Impulse};
pub use body::BodyRef;
pub use body_mut::BodyMut;
pub use character::CharacterRef;
pub use frame::Frame;
pub use joint::JointRef;
pub use joint_mut::JointMut;
pub use pooled::Group;
pub(crate) use pooled::GroupScratch;
pub use pre_solve::PreSolve;
pub use shape::{ShapeMut, ShapeRef};

use crate::error::Result;
use crate::snapshot::Hashes;
use crate::state::{Controller, Moved, Report, State};
use crate::step::{Machine, Scratch, Stepper, warm_up};
use crate::{BodyType, Event, IslandSet, Settings, StepStats};
use rollback::Displaced;
use skerry2d_solver::Workers;
use skerry2d_solver::lanes::prefetch_front;
use std::sync::Mutex;

/// A set of bodies and joints, and everything needed to take them through time.
///
/// A clone goes on exactly as the original would, and shares its threads.
pub struct World {
    pub(crate) state: State,
    report: Report,
    stepper: Stepper,
    /// Whether other worlds have probably pushed this one out of the cache since its last step.
    is_cold: bool,
    is_for_rollback: bool,
    displaced: Displaced,
    /// What a scene's edits go back to if their step is refused. It is kept for its buffers.
    #[cfg(feature = "serde")]
    undo: Option<Box<State>>,
    /// Those of the scene that the world was built from.
    #[cfg(feature = "serde")]
    pub(crate) names: crate::scene::Names,
    character_buffers: crate::character::Buffers,
    hashes: Mutex<Hashes>,
}

impl World {
    /// An empty world.
    ///
    /// # Errors
    /// If a setting is out of its range, or the threads cannot be started.
    pub fn new(settings: Settings) -> Result<Self> {
        settings.rules.check()?;
        let state = State { rules: settings.rules, ..State::default() };
        let is_for_rollback = settings.rollback;
        let machine = Machine::new(settings)?;
        Ok(Self {
            state,
            report: Report::default(),
            stepper: Stepper::new(machine),
            is_cold: false,
            is_for_rollback,
            displaced: Displaced::default(),
            #[cfg(feature = "serde")]
            undo: None,
            #[cfg(feature = "serde")]
            names: None,
            character_buffers: Default::default(),
            hashes: Mutex::default(),
        })
    }

    /// Advances the world by `dt` seconds. A fixed step, such as 1/60, gives the best results.
    ///
    /// # Errors
    /// If `dt` is not from 1e-6 to 10, more shapes overlap than the [pair budget](Settings::pair_budget) allows, or the
    /// thread is in another [floating-point mode](crate::Error::FloatMode).
    pub fn step(&mut self, dt: f32) -> Result<()> {
        self.step_with(dt, |_| {})
    }

    /// As [`step`](Self::step), and calls `hook` on this thread for the contacts of shapes that
    /// [ask for it](crate::Shape::pre_solve).
    ///
    /// # Errors
    /// As [`step`](Self::step).
    pub fn step_with(&mut self, dt: f32, hook: impl FnMut(&mut PreSolve)) -> Result<()> {
        self.take_step(dt, hook, false)
    }

    /// If it `goes_on` from the last step in one [`Frame`], it adds to that one's events.
    fn take_step(&mut self, dt: f32, mut hook: impl FnMut(&mut PreSolve), goes_on: bool) -> Result<()> {
        self.warm_up();
        self.report.stats =
            self.stepper.step(&mut self.state, dt, &mut |state, contact| PreSolve::ask(&mut hook, state, contact))?;
        self.conclude_step(goes_on);
        Ok(())
    }

    fn warm_up(&mut self) {
        if std::mem::take(&mut self.is_cold) {
            prefetch_front(std::slice::from_ref(self), size_of::<Self>());
            warm_up(&self.state, &self.stepper.plan);
        }
    }

    /// Gives the world its turn among those of a batch, in which it steps with the borrowed buffers.
    pub(crate) fn take_turn<T>(&mut self, scratch: &mut Scratch, turn: impl FnOnce(&mut Self) -> T) -> T {
        self.is_cold = true;
        self.stepper.trade_scratch(scratch);
        let result = turn(self);
        self.stepper.trade_scratch(scratch);
        result
    }

    /// Does what follows from where the bodies have come to, and makes the step's report.
    fn conclude_step(&mut self, goes_on: bool) {
        crate::character::follow_step(&mut self.state, &mut self.character_buffers);
        self.state.stop_arrivals();
        self.displaced.note_step(self.state.step_count, bodies_moved_by(&self.stepper, &self.state));
        let take = if goes_on { Report::extend } else { Report::replace };
        take(&mut self.report, &mut self.state.events, &mut self.state.removed);
    }

    /// What happened in the last step, after what the edits before it caused. No schedule changes their order.
    pub fn events(&self) -> &[Event] {
        &self.report.events
    }

    /// The times and counts of the last step.
    pub fn stats(&self) -> &StepStats {
        &self.report.stats
    }

    /// The islands that the last step solved. Bodies are named by [`BodyId::index`](crate::BodyId::index), and
    /// contacts and joints by numbers of the engine's own, which serve only to count them.
    pub fn islands(&self) -> &IslandSet {
        self.stepper.plan.islands()
    }

    /// The number of steps taken.
    pub fn step_count(&self) -> u64 {
        self.state.step_count
    }

    /// A hash of all that the future depends on: the settings, the ids, and every body, shape, joint, contact, group and
    /// character. Worlds that differ in it have diverged. It leaves out user data, the step count and
    /// [`hit_speed`](Self::hit_speed).
    ///
    /// It takes time for each joint and awake contact, and for the bodies and shapes that changed since the last hash.
    pub fn state_hash(&self) -> u64 {
        // A second thread that asks at the same time does without the cache.
        match self.hashes.try_lock() {
            Ok(mut cache) => cache.hash(&self.state),
            Err(_) => Hashes::default().hash(&self.state),
        }
    }

    /// The most threads that work on a step, the calling one included.
    pub fn threads(&self) -> usize {
        self.stepper.machine.workers.threads()
    }

    /// Whether the workers take part in collision detection: see [`Settings::parallel_collision`].
    pub fn has_parallel_collision(&self) -> bool {
        self.stepper.machine.parallel_collision
    }

    pub(crate) fn workers(&self) -> &Workers {
        &self.stepper.machine.workers
    }

    /// The vector level in use: `scalar`, `sse2`, `avx2`, `avx512`, `neon` or `simd128`.
    pub fn simd_name(&self) -> &'static str {
        self.stepper.machine.level.name()
    }
}

/// The bodies that the last step moved, and then the characters that moved in it or walked just before or after it.
fn bodies_moved_by<'a>(stepper: &'a Stepper, state: &'a State) -> impl Iterator<Item = u32> {
    // A character is listed once, in its own place, even if the step moved it as a kinematic body.
    let is_character = |body: u32| character_of(state, body).is_some();
    let has_characters = !state.characters.is_empty();
    let stepped = stepper
        .plan
        .moved_bodies()
        .filter(move |&body| state.bodies.slots.is_used(body) && !(has_characters && is_character(body)));
    let walked = state.characters.iter().filter(move |own| own.trail.has_moved() && is_character(own.body));
    stepped.chain(walked.map(|own| own.body))
}

/// A body walks as a character only while it is kinematic.
fn character_of(state: &State, body: u32) -> Option<&Controller> {
    state.characters.get(body).filter(|_| state.bodies.kind(body) == BodyType::Kinematic)
}

impl Clone for World {
    fn clone(&self) -> Self {
        let mut moved = Moved::default();
        self.stepper.plan.save(&mut moved);
        let mut stepper = Stepper::new(self.stepper.machine.clone());
        stepper.plan.restore(&moved);
        Self {
            state: self.state.clone(),
            report: self.report.clone(),
            stepper,
            is_cold: false,
            is_for_rollback: self.is_for_rollback,
            displaced: Displaced::default(),
            #[cfg(feature = "serde")]
            undo: None,
            #[cfg(feature = "serde")]
            names: self.names.clone(),
            character_buffers: Default::default(),
            hashes: Mutex::default(),
        }
    }

    /// Like a [restore](World::restore), it skips what the two still share.
    fn clone_from(&mut self, source: &Self) {
        let mut moved = Moved::default();
        source.stepper.plan.save(&mut moved);
        self.stepper.machine.clone_from(&source.stepper.machine);
        self.stepper.plan.restore(&moved);
        self.state.clone_from(&source.state);
        self.report.clone_from(&source.report);
        self.is_for_rollback = source.is_for_rollback;
        self.displaced.clear();
        #[cfg(feature = "serde")]
        self.names.clone_from(&source.names);
    }
}

impl std::fmt::Debug for World {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let bodies = self.state.bodies.slots.count();
        let joints = self.state.joints.slots.count();
        f.debug_struct("World")
            .field("bodies", &bodies)
            .field("joints", &joints)
            .field("steps", &self.step_count())
            .finish_non_exhaustive()
    }
}

const _: () = {
    const fn is_shareable<T: Send + Sync + Clone>() {}
    is_shareable::<World>();
};

/// Gives a view a `Debug` that shows its id, and not the whole world behind it.
macro_rules! debug_as_id {
    ($($view:ident),+) => {$(
        impl std::fmt::Debug for $view<'_> {
            fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
                f.debug_tuple(stringify!($view)).field(&self.id()).finish()
            }
        }
    )+};
}
debug_as_id!(CharacterRef, BodyRef, BodyMut, ShapeRef, ShapeMut, JointRef, JointMut);
