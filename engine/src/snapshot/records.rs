//! The byte forms of the engine's types that no table of fields declares. Released snapshots have them: never change one.
//!
//! A type may gain a field that is not stored, or that has a section of its own. An enum may gain a tag.

use super::codec::{Codec, Differences, Each, Form, Reader, Sparse, enums, structs, write_all};
use crate::builders::Outline;
use crate::error::Result;
use crate::geometry::{Hull, MAX_VERTICES};
use crate::sort;
use crate::state::storage::Slots;
use crate::state::{Bodies, Controller, Ignore, Moved, Need, Provenance, Removed, Status, Trail, require};
use crate::{
    BodyId, BodyType, Combine, Compound, CompoundId, Event, Ground, GroupId, Hit, Interaction, InteractionFilter,
    InteractionGroup, InteractionKind, JointId, JointKind, MassProperties, ShapeId, StepStats,
};
use glam::{DVec2, Vec2, Vec3};
use skerry2d_solver::{
    BodyProps, ContactImpulses, FluidImpulses, Immersion, Manifold, NONE, RowImpulses, Traction, Travel,
};
use std::collections::BTreeMap;

/// What is stored of a body besides its options, gathered from the state's arrays.
pub(super) struct SavedBody {
    pub user_data: u64,
    pub props: BodyProps,
    pub center: DVec2,
    pub angle: f64,
    /// The velocity, the angular velocity and the quiet time.
    pub motion: [f32; 4],
    pub mass: MassProperties,
    pub rest: Rest,
}

/// A body's status. A sleeping island is a ring, in which each body names the next.
#[derive(Debug)]
pub(super) struct Rest {
    pub status: Status,
    pub next_asleep: u32,
}

impl SavedBody {
    pub fn of(bodies: &Bodies, index: u32) -> Self {
        let state = &bodies.states[index as usize];
        let details = &bodies.details[index as usize];
        Self {
            user_data: bodies.user_data[index as usize],
            props: bodies.props[index as usize],
            center: state.center,
            angle: state.angle,
            motion: [state.velocity.x, state.velocity.y, state.angular_velocity, state.quiet_time],
            mass: details.mass,
            rest: Rest { status: bodies.status(index), next_asleep: details.next_asleep },
        }
    }
}

/// What comes before an arbiter's manifold or immersion.
pub(super) struct SavedArbiter {
    pub parts: [u32; 2],
    pub kind: InteractionKind,
    pub is_awake: bool,
    pub ignore: Ignore,
    /// The steps since the manifold was made.
    pub age: u32,
}

/// How a body has drifted while it rattles in place.
#[derive(Default)]
pub(super) struct Drift {
    pub drift: Vec3,
}

structs! {
    BodyId { index, generation };
    ShapeId { index, generation };
    JointId { index, generation };
    GroupId { index, generation };
    CompoundId { index, generation };
    InteractionGroup { parent, ignore };
    Compound { parent, group };
    SavedBody { user_data, props, center, angle, motion as Sparse, mass, rest };
    Drift { drift as Sparse };
    RowImpulses { forces as Sparse, report as Sparse };
    SavedArbiter { parts, kind, is_awake, ignore, age };
    // The impact speed is used up by the step that finds it.
    ContactImpulses { forces as Sparse, totals as Sparse, drift_budget } without { impact_speed: 0.0 };
    Immersion { flipped, area, centroid, full_area, derivatives as Each<Sparse>, lift, linear_drag, angular_drag };
    FluidImpulses { buoyancy as Sparse, drag as Sparse };
    Interaction { kind, shapes, bodies };
    Hit { shapes, bodies, point, normal, speed, kind };
    Controller { body, options, ground, is_crushed, dropped_from } without {
        inherited: Vec2::ZERO, run: 0.0, pace: 0.0, trail: Trail::default()
    };
    Ground { shape, body, point, normal, velocity, is_firm };
    Trail { walked as Sparse, has_walked_since_step, carried as Sparse };
    Removed { bodies, shapes };
    Moved { islands as Each<Each<Differences>>, kinematic as Differences };
    // The other numbers depend on the machine or on its caches.
    StepStats { awake_bodies, constraints, joints, islands, largest_island, boosted_islands, swept_bodies } without {
        times: Default::default(), serial_time: Default::default(), projected_time: Default::default(), apart_pairs: 0,
        tested_pairs: 0, packs: 0, new_packs: 0, moved_boxes: 0
    };
}

enums! {
    BodyType { 0: Static, 1: Kinematic, 2: Dynamic }
    Status { 0: Disabled, 1: Stationary, 2: Asleep, 3: Kinematic, 4: Awake }
    Combine { 0: GeometricMean, 1: Average, 2: Min, 3: Multiply, 4: Max }
    Outline {
        0: Circle, 1: Capsule(ends), 2: Segment(ends), 3: Rectangle(size), 4: Polygon(points), 5: Chain { points, closed },
        6: Outlines(outlines),
    }
    JointKind {
        0: Revolute, 1: Prismatic, 2: Distance, 3: Weld, 4: Wheel, 5: Gear, 6: Pulley, 7: LinearMotor, 8: Target,
        9: AxisLock,
    }
    InteractionKind { 0: Collision, 1: Sensor, 2: Fluid }
    Ignore { 0: No, 1: ThisStep, 2: UntilParted, 3: PassingThrough }
    Event {
        0: Begin(interaction), 1: End(interaction), 2: Hit(hit), 3: Sleep(body), 4: Wake(body),
        5: JointBroke { joint, user_data, bodies }, 6: Diverged(body),
    }
}

/// Gives types the byte form of some floats that are [`Sparse`]: those that a value has, and the value that they make.
macro_rules! sparse {
    ($($name:ident: |$it:ident| $numbers:expr, |$read:pat_param| $value:expr;)+) => {$(
        impl Codec for $name {
            fn write(&self, out: &mut Vec<u8>) {
                let $it = self;
                Sparse::write(&$numbers, out);
            }

            fn read(input: &mut Reader) -> Result<Self> {
                let $read = Sparse::read(input)?;
                Ok($value)
            }
        }
    )+};
}

sparse! {
    MassProperties: |it| [it.mass, it.center.x, it.center.y, it.inertia],
        |[mass, x, y, inertia]| Self::new(mass, [x, y], inertia);
    Need: |it| [it.factor, it.contrast], |[factor, contrast]| Self { factor, contrast };
    Travel: |it| [it.shift.x, it.shift.y, it.turn, it.swing],
        |[x, y, turn, swing]| Self { shift: Vec2::new(x, y), turn, swing };
    // Adding zero turns -0 into +0, which is all that an arbiter without traction can hold.
    Traction: |it| [it.resistance, it.surface_speed, it.torque, it.total, it.max_friction], |numbers @ [_, _, _, _, _]| {
        let [resistance, surface_speed, torque, total, max_friction] = numbers.map(|number: f32| number + 0.0);
        Self { resistance, surface_speed, torque, max_friction, total }
    };
}

/// What a carved shape has in place of its outline's tag.
const CARVED: u8 = u8::MAX;

impl Codec for Provenance {
    fn write(&self, out: &mut Vec<u8>) {
        match self {
            Self::Given { outline, offset, angle } => write_all!(out; outline, offset, angle),
            Self::Carved { reach } => write_all!(out; CARVED, reach),
        }
    }

    fn read(input: &mut Reader) -> Result<Self> {
        if let Some(rest) = input.0.strip_prefix(&[CARVED]) {
            input.0 = rest;
            return Ok(Self::Carved { reach: input.get()? });
        }
        Ok(Self::Given { outline: input.get()?, offset: input.get()?, angle: input.get()? })
    }
}

impl Codec for Rest {
    fn write(&self, out: &mut Vec<u8>) {
        self.status.write(out);
        if self.status == Status::Asleep {
            self.next_asleep.write(out);
        }
    }

    fn read(input: &mut Reader) -> Result<Self> {
        let status = input.get()?;
        Ok(Self { status, next_asleep: if status == Status::Asleep { input.get()? } else { NONE } })
    }
}

/// Four bytes a slot, free or not, since a free slot takes memory too.
impl Codec for Slots {
    fn write(&self, out: &mut Vec<u8>) {
        self.generations().len().write(out);
        out.extend(self.generations().iter().flat_map(|generation| generation.to_le_bytes()));
    }

    fn read(input: &mut Reader) -> Result<Self> {
        let generations = (0..input.length()?).map(|_| input.bytes().map(u32::from_le_bytes));
        Ok(Self::from_generations(generations.collect::<Result<_>>()?))
    }
}

impl Codec for BodyProps {
    fn write(&self, out: &mut Vec<u8>) {
        let Self { force, torque, gravity_scale, linear_damping, angular_damping, sleepiness, .. } = *self;
        Sparse::write(&[force.x, force.y, torque, gravity_scale, linear_damping, angular_damping], out);
        (sleepiness > 0.0).write(out);
    }

    fn read(input: &mut Reader) -> Result<Self> {
        let [x, y, torque, gravity_scale, linear_damping, angular_damping] = Sparse::read(input)?;
        let force = Vec2::new(x, y);
        let sleepiness = f32::from(input.get::<bool>()?);
        Ok(Self { force, torque, gravity_scale, linear_damping, angular_damping, sleepiness, safe_travel: 0.0 })
    }
}

impl Codec for InteractionFilter {
    fn write(&self, out: &mut Vec<u8>) {
        write_all!(out; self.bits, self.has_collision_filter);
    }

    fn read(input: &mut Reader) -> Result<Self> {
        let filter = Self { bits: input.get()?, has_collision_filter: input.get()? };
        require(filter.has_collision_filter || filter.has_default_collision_bits(), "a filter is both set and unset")?;
        Ok(filter)
    }
}

impl Codec for Hull {
    fn write(&self, out: &mut Vec<u8>) {
        write_all!(out; self.radius, self.count as usize);
        self.vertices().for_each(|vertex| vertex.write(out));
    }

    fn read(input: &mut Reader) -> Result<Self> {
        let radius = input.get()?;
        let vertices: Vec<Vec2> = input.get()?;
        require((1..=MAX_VERTICES).contains(&vertices.len()), "a convex part has no vertex, or too many")?;
        Ok(Self::new(&vertices, radius))
    }
}

impl Codec for Manifold {
    fn write(&self, out: &mut Vec<u8>) {
        write_all!(out; self.count, self.flipped, self.features, self.normal, self.plane, self.points, self.reach);
        Sparse::write(&[self.radius, self.friction, self.restitution], out);
    }

    fn read(input: &mut Reader) -> Result<Self> {
        let (count, flipped, features) = (input.get()?, input.get()?, input.get()?);
        let (normal, plane, points, reach) = (input.get()?, input.get()?, input.get()?, input.get()?);
        let [radius, friction, restitution] = Sparse::read(input)?;
        Ok(Self { normal, plane, radius, points, friction, restitution, reach, count, flipped, features })
    }
}

/// User data by id.
impl<Id: Codec + Ord> Codec for BTreeMap<Id, u64> {
    fn write(&self, out: &mut Vec<u8>) {
        self.len().write(out);
        self.iter().for_each(|(id, data)| write_all!(out; id, data));
    }

    fn read(input: &mut Reader) -> Result<Self> {
        let entries = (0..input.length()?).map(|_| Ok((input.get()?, input.get()?)));
        Ok(sort::inserted(entries.collect::<Result<Vec<_>>>()?))
    }
}
