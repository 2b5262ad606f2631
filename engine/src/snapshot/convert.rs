//! Converts between the engine's types and the records.
//!
//! Each conversion names every field of the engine's type, so a new one does not compile until it is either stored or
//! given the value that it has after reading.

use super::codec::{Sparse, Word};
use super::record::{Record, convert_enums, convert_structs};
use super::{format_1, format_2, format_3};
use crate::builders::{Anchoring, BodyOptions, MassSource, Outline, ShapeProps};
use crate::settings::Rules;
use crate::state::storage::Slots;
use crate::state::{Ignore, Need, Source, Status};
use crate::{
    BodyId, BodyType, Combine, Compound, CompoundId, Event, Fluid, GroupId, Hit, Interaction, InteractionFilter,
    InteractionGroup, InteractionKind, Joint, JointId, JointKind, MassProperties, Material, ShapeId,
};
use glam::{DVec2, Vec2, Vec3};
use skerry2d_solver::{BodyProps, ContactImpulses, FluidImpulses, Immersion, Manifold, NONE, RowImpulses, Traction};

/// What is stored of a body, gathered from the state's arrays.
pub(super) struct SavedBody {
    pub options: BodyOptions,
    pub user_data: u64,
    pub props: BodyProps,
    pub center: DVec2,
    pub angle: f64,
    pub velocity: Vec2,
    pub angular_velocity: f32,
    pub quiet_time: f32,
    pub mass: MassProperties,
    pub status: Status,
    pub next_asleep: u32,
    pub need: Need,
    pub drift: Vec3,
}

convert_structs! {
    BodyId => format_1::Id { index, generation };
    ShapeId => format_1::Id { index, generation };
    JointId => format_1::Id { index, generation };
    GroupId => format_1::Id { index, generation };
    CompoundId => format_1::Id { index, generation };
    Rules => format_1::Settings {
        gravity, substeps, sleep, units_per_meter, hit_speed, max_speed, max_boost, base_pairs, pairs_per_shape
    } without {
        contact_hertz: Rules::default().contact_hertz,
        contact_damping: Rules::default().contact_damping,
        joint_hertz: Rules::default().joint_hertz,
        joint_damping: Rules::default().joint_damping,
        max_push_speed: Rules::default().max_push_speed,
        min_bounce_speed: 1.0,
        sleep_speed: Rules::default().sleep_speed,
        sleep_time: Rules::default().sleep_time,
        max_strain: Rules::default().max_strain
    };
    InteractionGroup => format_1::Group { parent, ignore };
    Compound => format_1::Compound { parent, group };
    BodyOptions => format_1::BodyOptions {
        kind, enabled, bullet, fixed_rotation, fixed_position, boost, mass, group, compound
    };
    Material => format_1::Material {
        friction, restitution, rolling_resistance, surface_speed, friction_rule, restitution_rule
    };
    InteractionFilter => format_1::Filter { bits } without { has_collision_filter: false };
    Fluid => format_1::Fluid { density, viscosity, gravity };
    Source => format_1::Source { outline, offset, angle } without { regions: Default::default() };
    Joint => format_1::Joint {
        kind, bodies, anchors, vector, points, ratio, limits, motor, spring, rest, reference_angle, max_force, breaks,
        interact, enabled, compound, user_data
    };
    RowImpulses => format_1::RowImpulses { forces, report };
    // The impact speed is used up by the step that finds it.
    ContactImpulses => format_1::ContactImpulses { forces, totals, drift_budget } without { impact_speed: 0.0 };
    Immersion => format_1::Immersion {
        flipped, area, centroid, full_area, derivatives, lift, linear_drag, angular_drag
    };
    FluidImpulses => format_1::FluidImpulses { buoyancy, drag };
    Interaction => format_1::Interaction { kind, shapes, bodies };
    Hit => format_1::Hit { shapes, bodies, point, normal, speed, kind };
}

convert_enums! {
    BodyType => format_1::BodyType { Static, Kinematic, Dynamic };
    MassSource => format_1::MassSource { Shapes, Total(mass), Given(properties) };
    Combine => format_1::Combine { GeometricMean, Average, Min, Multiply, Max };
    Outline => format_1::Outline {
        Circle, Capsule(ends), Segment(ends), Rectangle(size), Polygon(points), Chain { points, closed }
    };
    JointKind => format_1::JointKind {
        Revolute, Prismatic, Distance, Weld, Wheel, Gear, Pulley, LinearMotor, Target
    } with { AxisLock as Prismatic };
    Anchoring => format_1::Anchoring { Local(anchors), World(point) };
    InteractionKind => format_1::InteractionKind { Collision, Sensor, Fluid };
    Ignore => format_1::Ignore { No, ThisStep, UntilParted, PassingThrough };
    Event => format_1::Event {
        Begin(interaction), End(interaction), Hit(hit), Sleep(body), Wake(body),
        JointBroke { joint, user_data without bodies: [BodyId::from_bits(0); 2] }, Diverged(body)
    };
}

impl Record<Slots> for format_1::Slots {
    fn of(slots: &Slots) -> Self {
        Self { generations: slots.generations().iter().copied().map(Word).collect() }
    }

    fn value(self) -> Slots {
        Slots::from_generations(self.generations.into_iter().map(|Word(generation)| generation).collect())
    }
}

impl Record<SavedBody> for format_1::Body {
    fn of(body: &SavedBody) -> Self {
        Self {
            options: Record::of(&body.options),
            user_data: body.user_data,
            props: Record::of(&body.props),
            center: body.center.to_array(),
            angle: body.angle,
            motion: Sparse([body.velocity.x, body.velocity.y, body.angular_velocity, body.quiet_time]),
            mass: Record::of(&body.mass),
            status: match body.status {
                Status::Disabled => format_1::Status::Disabled,
                Status::Stationary => format_1::Status::Stationary,
                Status::Asleep => format_1::Status::Asleep { next: body.next_asleep },
                Status::Kinematic => format_1::Status::MovingKinematic,
                Status::Awake => format_1::Status::Awake,
            },
        }
    }

    fn value(self) -> SavedBody {
        let Sparse([x, y, angular_velocity, quiet_time]) = self.motion;
        let (status, next_asleep) = match self.status {
            format_1::Status::Disabled => (Status::Disabled, NONE),
            format_1::Status::Stationary => (Status::Stationary, NONE),
            format_1::Status::Asleep { next } => (Status::Asleep, next),
            format_1::Status::MovingKinematic => (Status::Kinematic, NONE),
            format_1::Status::Awake => (Status::Awake, NONE),
        };
        SavedBody {
            options: self.options.value(),
            user_data: self.user_data,
            props: self.props.value(),
            center: self.center.into(),
            angle: self.angle,
            velocity: Vec2::new(x, y),
            angular_velocity,
            quiet_time,
            mass: self.mass.value(),
            status,
            next_asleep,
            need: Need::default(),
            drift: Vec3::ZERO,
        }
    }
}

impl Record<Rules> for format_2::Settings {
    fn of(rules: &Rules) -> Self {
        Self {
            base: Record::of(rules),
            contact_hertz: rules.contact_hertz,
            contact_damping: rules.contact_damping,
            joint_hertz: rules.joint_hertz,
            joint_damping: rules.joint_damping,
            max_push_speed: rules.max_push_speed,
            min_bounce_speed: rules.min_bounce_speed,
            sleep_speed: rules.sleep_speed,
            sleep_time: rules.sleep_time,
            max_strain: rules.max_strain,
        }
    }

    fn value(self) -> Rules {
        Rules {
            contact_hertz: self.contact_hertz,
            contact_damping: self.contact_damping,
            joint_hertz: self.joint_hertz,
            joint_damping: self.joint_damping,
            max_push_speed: self.max_push_speed,
            min_bounce_speed: self.min_bounce_speed,
            sleep_speed: self.sleep_speed,
            sleep_time: self.sleep_time,
            max_strain: self.max_strain,
            ..self.base.value()
        }
    }
}

impl Record<SavedBody> for format_2::Body {
    fn of(body: &SavedBody) -> Self {
        Self { base: Record::of(body), held_boost: Sparse([body.need.factor, 0.0]) }
    }

    fn value(self) -> SavedBody {
        let Sparse([factor, _]) = self.held_boost;
        SavedBody { need: Need { factor, contrast: 0.0 }, ..self.base.value() }
    }
}

impl Record<SavedBody> for format_3::Body {
    fn of(body: &SavedBody) -> Self {
        Self {
            base: Record::of(body),
            gauges: Sparse([body.need.factor, body.need.contrast, body.drift.x, body.drift.y, body.drift.z]),
        }
    }

    fn value(self) -> SavedBody {
        let Sparse([factor, contrast, drift @ ..]) = self.gauges;
        SavedBody { need: Need { factor, contrast }, drift: drift.into(), ..self.base.value() }
    }
}

impl Record<ShapeProps> for format_1::ShapeProps {
    fn of(&ShapeProps { material, filter, density, sensor, pre_solve, group, fluid, one_way }: &ShapeProps) -> Self {
        Self {
            material: Record::of(&material),
            filter: Record::of(&filter),
            density,
            sensor,
            pre_solve,
            group: Record::of(&group),
            fluid: Record::of(&fluid),
            one_way: Record::of(&one_way),
        }
    }

    fn value(self) -> ShapeProps {
        let props = ShapeProps {
            material: self.material.value(),
            filter: self.filter.value(),
            density: self.density,
            sensor: self.sensor,
            pre_solve: self.pre_solve,
            group: self.group.value(),
            fluid: self.fluid.value(),
            one_way: self.one_way.value(),
        };
        props.with_implied_collision_filter()
    }
}

impl Record<ShapeProps> for format_3::ShapeProps {
    fn of(props: &ShapeProps) -> Self {
        Self { base: Record::of(props), has_collision_filter: props.filter.has_collision_filter }
    }

    fn value(self) -> ShapeProps {
        let mut props: ShapeProps = self.base.value();
        // A group or a mask that is not the default has been set, whatever the flag says.
        props.filter.has_collision_filter = self.has_collision_filter || !props.filter.has_default_collision_bits();
        props
    }
}

impl Record<Joint> for format_2::Joint {
    fn of(joint: &Joint) -> Self {
        Self { base: Record::of(joint), is_axis_lock: joint.kind == JointKind::AxisLock }
    }

    fn value(self) -> Joint {
        let base: Joint = self.base.value();
        if self.is_axis_lock { Joint { kind: JointKind::AxisLock, ..base } } else { base }
    }
}

impl Record<BodyProps> for format_1::BodyProps {
    fn of(props: &BodyProps) -> Self {
        let BodyProps { force, torque, gravity_scale, linear_damping, angular_damping, sleepiness, .. } = *props;
        let numbers = Sparse([force.x, force.y, torque, gravity_scale, linear_damping, angular_damping]);
        Self { numbers, can_sleep: sleepiness > 0.0 }
    }

    fn value(self) -> BodyProps {
        let Sparse([x, y, torque, gravity_scale, linear_damping, angular_damping]) = self.numbers;
        let force = Vec2::new(x, y);
        let sleepiness = f32::from(self.can_sleep);
        BodyProps { force, torque, gravity_scale, linear_damping, angular_damping, sleepiness, safe_travel: 0.0 }
    }
}

impl Record<MassProperties> for format_1::MassProperties {
    fn of(&MassProperties { mass, center, inertia }: &MassProperties) -> Self {
        Self { numbers: Sparse([mass, center.x, center.y, inertia]) }
    }

    fn value(self) -> MassProperties {
        let Sparse([mass, x, y, inertia]) = self.numbers;
        MassProperties::new(mass, [x, y], inertia)
    }
}

impl Record<Manifold> for format_1::Manifold {
    fn of(manifold: &Manifold) -> Self {
        let Manifold { count, flipped, features, normal, plane, points, reach, .. } = *manifold;
        let surface = Sparse([manifold.radius, manifold.friction, manifold.restitution]);
        Self { count, flipped, features, normal: normal.into(), plane, points: Record::of(&points), reach, surface }
    }

    fn value(self) -> Manifold {
        let Self { count, flipped, features, plane, reach, .. } = self;
        let Sparse([radius, friction, restitution]) = self.surface;
        let normal = self.normal.into();
        let points = self.points.value();
        Manifold { normal, plane, radius, points, friction, restitution, reach, count, flipped, features }
    }
}

impl Record<Traction> for format_1::Traction {
    fn of(traction: &Traction) -> Self {
        Self { numbers: Sparse([traction.resistance, traction.surface_speed, traction.torque, traction.total]) }
    }

    fn value(self) -> Traction {
        // Adding zero turns -0 into +0, which is all that an arbiter without traction can hold.
        let [resistance, surface_speed, torque, total] = self.numbers.0.map(|number| number + 0.0);
        Traction { resistance, surface_speed, torque, total }
    }
}
