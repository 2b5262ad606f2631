//! Tells whether a saved world can have come from a scene.
//!
//! A run moves bodies, removes bodies and joints, and changes gravity. It changes nothing else, so all else must be equal.

use skerry2d::geometry::Geometry;
use skerry2d::{BodyRef, BodyType, DVec2, InteractionKind, JointKind, JointRef, ShapeRef, Vec2, World};

/// An older release may have worked a number out differently, by this share of its size.
const OLDER_ROUNDING: f32 = 1e-4;
/// The default `max_boost` of the first release.
const FIRST_MAX_BOOST: u8 = 8;
/// The default `min_bounce_speed` of the first two.
const FIRST_MIN_BOUNCE_SPEED: f32 = 1.0;

/// A hash of a world as built. It covers what a run may change or remove, which a later state cannot show.
pub fn fingerprint(built: &World) -> u64 {
    built.state_hash()
}

/// Whether a save of this simulation version would name the world as built by `origin`.
pub fn is_origin(origin: u64, built: &World, version: u32) -> bool {
    origin
        == match version {
            1 => hash_of_versions_1_and_2(built),
            2 => {
                let numbers = built.shapes().flat_map(shape_numbers).chain(built.gravity().to_array());
                let fnv_1a =
                    |hash: u64, number: f32| (hash ^ u64::from(number.to_bits())).wrapping_mul(0x100_0000_01b3);
                numbers.fold(hash_of_versions_1_and_2(built), fnv_1a)
            }
            _ => fingerprint(built),
        }
}

/// The state hash that those versions gave a world before its first step, when it has no forces, timers or contacts.
fn hash_of_versions_1_and_2(built: &World) -> u64 {
    let bodies = built.bodies().flat_map(|body| {
        let is_moving = body.velocity() != Vec2::ZERO || body.angular_velocity() != 0.0;
        let status = match body.body_type() {
            _ if !body.is_enabled() => 0,
            BodyType::Dynamic if body.is_asleep() => 2,
            BodyType::Dynamic => 4,
            _ if is_moving => 3,
            _ => 1,
        };
        let [x, y, angle] = body.center_of_mass().extend(body.precise_angle()).to_array().map(f64::to_bits);
        let [along, up, spin] =
            body.velocity().extend(body.angular_velocity()).to_array().map(|n| u64::from(n.to_bits()));
        [body.id().to_bits(), status, x, y, angle, along | up << 32, spin]
    });
    let joints = built.joints().flat_map(|joint| [joint.id().to_bits(), 0, 0, 0, 0, 0, 0]);
    // Each word goes through the finaliser of SplitMix64.
    bodies.chain(joints).chain([0]).fold(0, |hash, word| {
        let mixed = hash.wrapping_add(0x9e37_79b9_7f4a_7c15) ^ word;
        let mixed = (mixed ^ (mixed >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    })
}

/// Whether all that `saved` holds is as it is in `built`, but for motion and gravity.
pub fn could_follow(built: &World, saved: &World, is_older: bool) -> bool {
    let tolerance = if is_older { OLDER_ROUNDING } else { 0.0 };
    let has_body = |body: BodyRef| built.body(body.id()).is_ok_and(|own| is_same_body(own, body, tolerance));
    let has_joint = |joint: JointRef| built.joint(joint.id()).is_ok_and(|own| is_same_joint(own, joint, tolerance));
    let has_max_boost = saved.max_boost() == built.max_boost() || (is_older && saved.max_boost() == FIRST_MAX_BOOST);
    let bounce = saved.min_bounce_speed();
    let has_bounce = bounce == built.min_bounce_speed() || (is_older && bounce == FIRST_MIN_BOUNCE_SPEED);
    settings(built) == settings(saved)
        && has_bounce
        && has_max_boost
        && built.groups().eq(saved.groups())
        && built.compounds().eq(saved.compounds())
        && saved.bodies().all(has_body)
        && saved.joints().all(has_joint)
}

fn settings(world: &World) -> impl PartialEq + use<> {
    let springs = [world.contact_hertz(), world.contact_damping(), world.joint_hertz(), world.joint_damping()];
    let speeds = [world.hit_speed(), world.max_speed(), world.max_push_speed()];
    let sleep = (world.allows_sleep(), world.sleep_speed(), world.sleep_time());
    (world.substeps(), world.units_per_meter(), world.max_strain(), world.pair_budget(), springs, speeds, sleep)
}

fn is_same_body(built: BodyRef, saved: BodyRef, tolerance: f32) -> bool {
    let traits = |body: BodyRef| {
        let flags = [body.is_bullet(), body.has_fixed_rotation(), body.has_fixed_position(), body.can_sleep()];
        let rates = [body.linear_damping(), body.angular_damping(), body.gravity_scale()];
        (body.body_type(), body.user_data(), body.boost(), body.group(), body.compound(), flags, rates)
    };
    let shape_traits = |shape: ShapeRef| {
        let kinds = (std::mem::discriminant(&shape.geometry()), shape.is_sensor(), shape.fluid(), shape.one_way());
        // Earlier formats do not tell a filter that was never set from one that was set to the default.
        let filter = [InteractionKind::Collision, InteractionKind::Sensor, InteractionKind::Fluid]
            .map(|kind| shape.filter().group_and_mask(kind));
        (shape.material(), filter, shape.group(), shape.user_data(), kinds)
    };
    let numbers = |body: BodyRef| -> Vec<f32> {
        let mass = body.mass_properties();
        body.shapes().flat_map(shape_numbers).chain([mass.mass, mass.inertia, mass.center.x, mass.center.y]).collect()
    };
    // A body that diverges is disabled.
    (built.is_enabled() || !saved.is_enabled())
        && traits(built) == traits(saved)
        && built.shapes().map(shape_traits).eq(saved.shapes().map(shape_traits))
        && are_close(&numbers(built), &numbers(saved), tolerance)
}

fn is_same_joint(built: JointRef, saved: JointRef, tolerance: f32) -> bool {
    let given = |joint: JointRef| joint.description().at(DVec2::ZERO).rest(0.0).reference_angle(0.0);
    let worked_out = |joint: JointRef| {
        let [a, b] = joint.local_anchors();
        // A teleport takes an axis lock along.
        let rest = if joint.kind() == JointKind::AxisLock { 0.0 } else { joint.rest() };
        [a.x, a.y, b.x, b.y, rest, joint.reference_angle() as f32]
    };
    given(built) == given(saved) && are_close(&worked_out(built), &worked_out(saved), tolerance)
}

fn shape_numbers(shape: ShapeRef) -> Vec<f32> {
    let (points, radius) = match shape.geometry() {
        Geometry::Circle { center, radius, .. } => (vec![center], radius),
        Geometry::Capsule { ends, radius, .. } => (ends.to_vec(), radius),
        Geometry::Segment { ends, .. } => (ends.to_vec(), 0.0),
        Geometry::Polygon { points, radius, .. } | Geometry::Chain { points, radius, .. } => (points, radius),
        Geometry::Outlines { outlines, radius, .. } => (outlines.concat(), radius),
        _ => (Vec::new(), 0.0),
    };
    let sizes = [radius, shape.area(), shape.density(), shape.part_count() as f32];
    points.iter().flat_map(Vec2::to_array).chain(sizes).collect()
}

fn are_close(a: &[f32], b: &[f32], tolerance: f32) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| (a - b).abs() <= tolerance * (1.0 + a.abs()))
}
