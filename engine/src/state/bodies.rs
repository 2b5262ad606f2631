//! The bodies' arrays.

use super::storage::{BitSet, Lists, Optional, Shared, Slots};
use crate::builders::BodyOptions;
use crate::error::{Error, Result};
use crate::{Body, BodyId, BodyType, MassProperties};
use glam::{DVec2, Vec3};
use skerry2d_broadphase::{Paged, clone_reusing_buffers};
use skerry2d_solver::{BodyProps, BodyState, NONE};

/// What a step does with a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    /// Disabled, or removed.
    Disabled,
    /// Static, or kinematic and at rest.
    Stationary,
    /// Dynamic, in a sleeping island.
    Asleep,
    /// Kinematic and moving.
    Kinematic,
    /// Dynamic, in an awake island.
    Awake,
}

impl Status {
    /// Whether a step moves it.
    #[inline]
    pub fn is_active(self) -> bool {
        matches!(self, Self::Kinematic | Self::Awake)
    }

    /// Whether it is in the world, and does not move.
    #[inline]
    pub fn is_resting(self) -> bool {
        matches!(self, Self::Stationary | Self::Asleep)
    }
}

/// What a step asks about many bodies, kept small. All but `status` follows from the options.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Summary {
    pub status: Status,
    pub kind: BodyType,
    /// Whether a force or a torque can move it.
    pub yields: bool,
    pub bullet: bool,
    /// The body's own boost, or zero.
    pub boost: u8,
    /// The mass if a force can move the body, and otherwise infinity.
    pub mass: f32,
}

/// What a body's load calls for. It is all zero for most. See `step::remedies`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Need {
    /// How many times faster its contacts' springs must be.
    pub factor: f32,
    /// How much of that ballast could give: the root of how many times heavier the things are that press on it.
    pub contrast: f32,
}

impl Need {
    /// The highest of either number.
    pub const MOST: f32 = 64.0;
}

/// What a step seldom asks.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Details {
    /// Its record in `options`.
    options: u32,
    /// All zero unless the body is dynamic.
    pub mass: MassProperties,
    /// The area of the shapes, if the body is dynamic.
    pub area: f32,
    /// A sleeping island is a ring of its bodies.
    pub next_asleep: u32,
}

/// The arrays are by body.
#[derive(Debug, Default)]
pub(crate) struct Bodies {
    pub slots: Slots,
    pub states: Paged<BodyState>,
    pub props: Paged<BodyProps>,
    pub summaries: Paged<Summary>,
    pub details: Paged<Details>,
    options: Shared<BodyOptions>,
    /// The bodies whose options name each group, and each compound.
    pub of_group: Lists,
    pub of_compound: Lists,
    pub user_data: Optional<u64>,
    pub needs: Optional<Need>,
    /// The shift, and the turn times the radius, of each body that moves in place. See `step::solve::settling`.
    pub drifts: Optional<Vec3>,
    /// The bodies that are `Awake`.
    pub awake: BitSet,
    /// The bodies that are `Asleep`.
    pub asleep: BitSet,
    /// Whether every awake body's quiet time is known to be zero. A step clears it.
    pub are_timers_reset: bool,
    /// The bodies that are `Kinematic`.
    pub kinematic: BitSet,
    /// The number of bodies that are `Stationary`.
    pub stationary: usize,
    /// The bodies whose forces are to be cleared after the step.
    pub forced: Vec<u32>,
}

clone_reusing_buffers!(Bodies {
    slots,
    states,
    props,
    summaries,
    details,
    options,
    of_group,
    of_compound,
    user_data,
    needs,
    drifts,
    awake,
    asleep,
    are_timers_reset,
    kinematic,
    stationary,
    forced
});

impl Bodies {
    /// Writes a body into a slot: disabled, and with no shapes or mass yet.
    pub fn write(&mut self, index: u32, body: &Body) {
        let mut state = BodyState {
            center: body.position,
            velocity: body.velocity,
            angular_velocity: body.angular_velocity,
            ..BodyState::WORLD
        };
        state.set_angle(body.angle);
        self.states.put(index, state);
        self.props.put(index, body.props);
        self.summaries.put(
            index,
            Summary {
                status: Status::Disabled,
                kind: body.options.kind,
                yields: false,
                bullet: false,
                boost: 0,
                mass: 0.0,
            },
        );
        self.relist(index, [None, Some(body.options)]);
        let options = self.share(body.options);
        self.details.put(index, Details { options, mass: MassProperties::default(), area: 0.0, next_asleep: NONE });
        self.user_data.set(index, body.user_data);
        self.needs.set(index, Need::default());
        self.drifts.set(index, Vec3::ZERO);
    }

    pub fn remove(&mut self, index: u32) {
        self.relist(index, [Some(*self.options(index)), None]);
        self.options.release(self.details[index as usize].options);
        self.slots.release(index);
    }

    #[inline]
    pub fn options(&self, index: u32) -> &BodyOptions {
        &self.options[self.details[index as usize].options]
    }

    pub fn edit_options(&mut self, index: u32, change: impl FnOnce(&mut BodyOptions)) {
        let mut options = *self.options(index);
        change(&mut options);
        self.relist(index, [Some(*self.options(index)), Some(options)]);
        self.options.release(self.details[index as usize].options);
        self.details[index as usize].options = self.share(options);
    }

    /// Follows a change of a body's options, which are `None` where it does not exist.
    fn relist(&mut self, index: u32, before_and_after: [Option<BodyOptions>; 2]) {
        self.of_group.transfer(index, before_and_after.map(|options| Some(options?.group?.index)));
        self.of_compound.transfer(index, before_and_after.map(|options| Some(options?.compound?.index)));
    }

    fn share(&mut self, options: BodyOptions) -> u32 {
        let options = options.without_negative_zeros();
        let mass = options.mass.or(options.mass_properties.map(|given| given.mass)).unwrap_or_default();
        let flags = [options.enabled, options.bullet, options.fixed_rotation].map(f32::from);
        let group = options.group.map_or(-1.0, |group| group.index as f32);
        self.options.add(options, [mass, f32::from(options.kind as u8), group].into_iter().chain(flags))
    }

    #[inline]
    pub fn id(&self, index: u32) -> BodyId {
        BodyId { index, generation: self.slots.generation(index) }
    }

    #[inline]
    pub fn index_of(&self, id: BodyId) -> Result<u32> {
        if self.slots.holds(id.index, id.generation) { Ok(id.index) } else { Err(Error::StaleBody(id)) }
    }

    #[inline]
    pub fn status(&self, index: u32) -> Status {
        self.summaries[index as usize].status
    }

    #[inline]
    pub fn kind(&self, index: u32) -> BodyType {
        self.summaries[index as usize].kind
    }

    pub fn set_status(&mut self, index: u32, status: Status) {
        let old = std::mem::replace(&mut self.summaries[index as usize].status, status);
        self.stationary =
            self.stationary + usize::from(status == Status::Stationary) - usize::from(old == Status::Stationary);
        self.awake.set(index, status == Status::Awake);
        self.asleep.set(index, status == Status::Asleep);
        self.kinematic.set(index, status == Status::Kinematic);
    }

    /// The position of the body's origin.
    #[inline]
    pub fn origin(&self, index: u32) -> DVec2 {
        let state = &self.states[index as usize];
        state.center - state.rotation.rotate(self.details[index as usize].mass.center).as_dvec2()
    }

    /// Puts the body's origin at `position`, at this angle.
    pub fn place(&mut self, index: u32, position: DVec2, angle: f64) {
        let state = &mut self.states[index as usize];
        state.set_angle(angle);
        state.center = position + state.rotation.rotate(self.details[index as usize].mass.center).as_dvec2();
    }

    /// Takes away the velocity that the body's type and locks rule out.
    pub fn enforce_locks(&mut self, index: u32) {
        let options = *self.options(index);
        let state = &mut self.states[index as usize];
        let locked = |fixed: bool| options.kind == BodyType::Static || (options.kind == BodyType::Dynamic && fixed);
        if locked(options.fixed_position) {
            state.velocity = glam::Vec2::ZERO;
        }
        if locked(options.fixed_rotation) {
            state.angular_velocity = 0.0;
        }
    }
}
