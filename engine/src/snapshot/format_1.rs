//! The records of format 1. The order and types of the fields, and the tags, are the format: never change them.
//!
//! They name no type of the engine, so that no change to the engine can reach them.

use super::codec::{Sparse, Word, enums, structs};

type Vector = [f32; 2];
type Point = [f64; 2];

structs! {
    Id { index: u32, generation: u32 }
    // Four bytes a slot, free or not, since a free slot takes memory too.
    Slots { generations: Vec<Word> }
    Settings {
        gravity: Vector, substeps: u32, sleep: bool, units_per_meter: f32, hit_speed: f32, max_speed: f32,
        max_boost: u32, base_pairs: u32, pairs_per_shape: u32,
    }
    Group { parent: Option<Id>, ignore: bool }
    Compound { parent: Option<Id>, group: Option<Id> }

    // `motion` is the velocity, the angular velocity and the quiet time.
    Body {
        options: BodyOptions, user_data: u64, props: BodyProps, center: Point, angle: f64, motion: Sparse<4>,
        mass: MassProperties, status: Status,
    }
    BodyOptions {
        kind: BodyType, enabled: bool, bullet: bool, fixed_rotation: bool, fixed_position: bool, boost: Option<u8>,
        mass: MassSource, group: Option<Id>, compound: Option<Id>,
    }
    // The force, the torque, the gravity scale, and the linear and angular damping.
    BodyProps { numbers: Sparse<6>, can_sleep: bool }
    // The mass, the centre and the inertia.
    MassProperties { numbers: Sparse<4> }

    ShapeProps {
        material: Material, filter: Filter, density: f32, sensor: bool, pre_solve: bool, group: Option<Id>,
        fluid: Option<Fluid>, one_way: Option<Vector>,
    }
    Material {
        friction: f32, restitution: f32, rolling_resistance: f32, surface_speed: f32, friction_rule: Option<Combine>,
        restitution_rule: Option<Combine>,
    }
    Filter { bits: [[u32; 2]; 3] }
    Fluid { density: f32, viscosity: f32, gravity: Option<Vector> }
    Hull { radius: f32, vertices: Vec<Vector> }
    Source { outline: Outline, offset: Vector, angle: f32 }

    Joint {
        kind: JointKind, bodies: [Id; 2], anchors: Anchoring, vector: Vector, points: [Point; 2], ratio: f32,
        limits: Option<[f32; 2]>, motor: Option<[f32; 2]>, spring: Option<[f32; 2]>, rest: Option<f32>,
        reference_angle: Option<f64>, max_force: Option<f32>, breaks: [Option<f32>; 3], interact: bool, enabled: bool,
        compound: Option<Id>, user_data: u64,
    }
    RowImpulses { forces: Sparse<4>, report: Sparse<4> }

    // `age` is the number of steps since the manifold was made.
    Arbiter { parts: [u32; 2], kind: InteractionKind, is_awake: bool, ignore: Ignore, age: u32 }
    // `surface` is the radius, the friction and the restitution.
    Manifold {
        count: u8, flipped: bool, features: [u8; 2], normal: Vector, plane: f32, points: [Vector; 2], reach: f32,
        surface: Sparse<3>,
    }
    ContactImpulses { forces: Sparse<3>, totals: Sparse<3>, drift_budget: f32 }
    // The rolling resistance, the surface speed, the torque and its total.
    Traction { numbers: Sparse<4> }
    Immersion {
        flipped: bool, area: f32, centroid: Vector, full_area: f32, derivatives: [Sparse<3>; 3], lift: Vector,
        linear_drag: f32, angular_drag: f32,
    }
    FluidImpulses { buoyancy: Sparse<3>, drag: Sparse<3> }

    Interaction { kind: InteractionKind, shapes: [Id; 2], bodies: [Id; 2] }
    Hit { shapes: [Id; 2], bodies: [Id; 2], point: Point, normal: Vector, speed: f32, kind: InteractionKind }
}

enums! {
    BodyType { 0: Static, 1: Kinematic, 2: Dynamic }
    // A sleeping island is a ring, in which each body names the next.
    Status { 0: Disabled, 1: Stationary, 2: Asleep { next: u32 }, 3: MovingKinematic, 4: Awake }
    MassSource { 0: Shapes, 1: Total(mass: f32), 2: Given(properties: MassProperties) }
    Combine { 0: GeometricMean, 1: Average, 2: Min, 3: Multiply, 4: Max }
    Outline {
        0: Circle, 1: Capsule(ends: [Vector; 2]), 2: Segment(ends: [Vector; 2]), 3: Rectangle(size: Vector),
        4: Polygon(points: Vec<Vector>), 5: Chain { points: Vec<Vector>, closed: bool },
    }
    JointKind {
        0: Revolute, 1: Prismatic, 2: Distance, 3: Weld, 4: Wheel, 5: Gear, 6: Pulley, 7: LinearMotor, 8: Target,
    }
    Anchoring { 0: Local(anchors: [Vector; 2]), 1: World(point: Point) }
    InteractionKind { 0: Collision, 1: Sensor, 2: Fluid }
    Ignore { 0: No, 1: ThisStep, 2: UntilParted, 3: PassingThrough }
    Event {
        0: Begin(interaction: Interaction), 1: End(interaction: Interaction), 2: Hit(hit: Hit), 3: Sleep(body: Id),
        4: Wake(body: Id), 5: JointBroke { joint: Id, user_data: u64 }, 6: Diverged(body: Id),
    }
}
