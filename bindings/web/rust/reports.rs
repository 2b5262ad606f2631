//! Writes what the engine reports. Each has its fields in the order in which `src/reports` reads them.

use crate::reply::{List, Write};
use skerry2d::geometry::{Distance, Geometry, Intersection, Penetration};
use skerry2d::terrain::Carved;
use skerry2d::{
    Aabb, Arbiter, CastHit, CharacterHit, Contact, Difference, Event, FluidOverlap, Ground, Impulse, Interaction,
    InteractionFilter, InteractionKind, MassProperties, NearestPoint, ShapeContact, StepStats,
};

macro_rules! records {
    ($($kind:ty: |$it:ident| $fields:expr;)+) => {$(
        impl Write for $kind {
            fn write(self, reply: &mut Vec<f64>) {
                let $it = self;
                $fields.write(reply);
            }
        }
    )+};
}

records! {
    Aabb: |it| (it.min, it.max);
    Carved: |it| (it.area, it.loose, it.is_removed);
    CastHit: |it| (it.shape, it.body, it.point, it.normal, it.fraction);
    CharacterHit: |it| (it.shape, it.body, it.point, it.normal);
    Contact: |it| (it.point, it.penetration, it.fresh, it.normal_impulse, it.tangent_impulse, it.rolling_impulse);
    Difference: |it| (it.part.to_string(), it.field, it.values);
    Distance: |it| (it.distance, it.normal, it.points);
    FluidOverlap: |it| (it.body, it.area, it.centroid, it.buoyancy, it.drag);
    Ground: |it| (it.shape, it.body, it.point, it.normal, it.velocity, it.is_firm);
    Impulse: |it| (it.linear, it.angular);
    Interaction: |it| (it.kind, it.shapes, it.bodies);
    InteractionFilter: |it| {
        let [collision, sensor, fluid] =
            [InteractionKind::Collision, InteractionKind::Sensor, InteractionKind::Fluid].map(|kind| it.group_and_mask(kind));
        (it.has_collision_filter().then_some(collision), sensor, fluid)
    };
    Intersection: |it| (it.area, it.centroid);
    MassProperties: |it| (it.mass, it.center, it.inertia);
    NearestPoint: |it| (it.shape, it.body, it.point, it.normal, it.distance);
    Penetration: |it| (it.normal, it.depth, it.contacts().to_vec());
    ShapeContact: |it| (it.shape, it.body, it.point, it.normal, it.depth);
    &StepStats: |it| (
        it.awake_bodies, it.constraints, it.joints, it.islands, it.largest_island, it.boosted_islands, it.swept_bodies,
    );
    Arbiter<'_>: |it| (
        it.kind(), it.shapes(), it.bodies(), it.is_asleep(), it.is_ignored(), it.normal(), it.friction(),
        it.restitution(), List(it.contacts()), it.fluid(), it.bodies().map(|body| it.total_impulse(body)),
    );
}

impl Write for &Event {
    fn write(self, reply: &mut Vec<f64>) {
        match *self {
            Event::Begin(pair) => (0_u8, pair).write(reply),
            Event::End(pair) => (1_u8, pair).write(reply),
            Event::Hit(hit) => (2_u8, hit.shapes, hit.bodies, hit.point, hit.normal, hit.speed).write(reply),
            Event::Sleep(body) => (3_u8, body).write(reply),
            Event::Wake(body) => (4_u8, body).write(reply),
            Event::JointBroke { joint, user_data, bodies, .. } => (5_u8, joint, user_data, bodies).write(reply),
            Event::Diverged(body) => (6_u8, body).write(reply),
            _ => unreachable!("every event has a layout"),
        }
    }
}

/// It starts with the number that its outline has in a description.
impl Write for Geometry {
    fn write(self, reply: &mut Vec<f64>) {
        match self {
            Self::Circle { center, radius, .. } => (0_u8, vec![center], radius).write(reply),
            Self::Capsule { ends, radius, .. } => (2_u8, ends.to_vec(), radius).write(reply),
            Self::Segment { ends, .. } => (3_u8, ends.to_vec(), 0.0_f32).write(reply),
            Self::Polygon { points, radius, .. } => (4_u8, points, radius).write(reply),
            Self::Chain { points, closed, radius, .. } => (5 + u8::from(closed), points, radius).write(reply),
            Self::Outlines { outlines, radius, .. } => (7_u8, outlines, radius).write(reply),
            _ => unreachable!("every geometry has a layout"),
        }
    }
}
