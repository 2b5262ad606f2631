//! Reads the descriptions of new things. Each has its options in the order of its record in `src/descriptions`.

use crate::request::{Read, Request};
use skerry2d::geometry::PlacedShape;
use skerry2d::{
    Body, BodyId, BodyType, Character, Compound, DVec2, Fluid, InteractionFilter, InteractionGroup, Joint, JointKind,
    MassProperties, Material, Result, Shape, Vec2,
};

/// Reads each option in turn, and gives it to the builder's method of that name if it is there.
macro_rules! with_options {
    ($request:ident, $builder:expr, $($method:ident: $kind:ty),+ $(,)?) => {{
        let builder = $builder;
        $(let builder = $request.with(builder, |builder, value: $kind| builder.$method(value));)+
        builder
    }};
}

/// A body of the `usual` type, unless its description names another.
pub fn body(request: &mut Request, usual: BodyType) -> Body {
    let body_type = request.read::<Option<BodyType>>().unwrap_or(usual);
    with_options! {
        request, Body::new(body_type),
        shape: Shape, shapes: Vec<Shape>, at: DVec2, angle: f64, velocity: Vec2, angular_velocity: _,
        linear_damping: _, angular_damping: _, gravity_scale: _, mass: _, mass_properties: _, fixed_rotation: _,
        fixed_position: _, bullet: _, asleep: _, can_sleep: _, enabled: _, boost: _, group: _, compound: _,
        user_data: _,
    }
}

impl Read for Body {
    fn read(request: &mut Request) -> Self {
        body(request, BodyType::Dynamic)
    }
}

impl Read for MassProperties {
    fn read(request: &mut Request) -> Self {
        Self::new(request.read(), request.read::<Vec2>(), request.read())
    }
}

impl Read for Shape {
    fn read(request: &mut Request) -> Self {
        let outline = match request.read::<u8>() {
            0 => Self::circle(request.read()),
            1 => Self::rectangle(request.read(), request.read()),
            2 => Self::capsule(request.read::<Vec2>(), request.read::<Vec2>(), 0.0),
            3 => Self::segment(request.read::<Vec2>(), request.read::<Vec2>()),
            4 => Self::polygon(request.read::<Vec<Vec2>>()),
            5 => Self::chain(request.read::<Vec<Vec2>>()),
            _ => Self::closed_chain(request.read::<Vec<Vec2>>()),
        };
        let shape = outline.material(changed_material(request, Material::default()));
        with_options! {
            request, shape,
            rounded: _, offset: Vec2, angle: _, density: _, filter: _, sensor: _, fluid: _, one_way: Vec2,
            pre_solve: _, group: _, user_data: _,
        }
    }
}

pub fn changed_material(request: &mut Request, material: Material) -> Material {
    let mut material = with_options! {
        request, material, friction: _, restitution: _, rolling_resistance: _, surface_speed: _
    };
    // A rule may be left as it is, set, or taken away.
    material.friction_rule = request.read::<Option<_>>().unwrap_or(material.friction_rule);
    material.restitution_rule = request.read::<Option<_>>().unwrap_or(material.restitution_rule);
    material
}

impl Read for InteractionFilter {
    fn read(request: &mut Request) -> Self {
        [Self::collision, Self::sensor, Self::fluid]
            .into_iter()
            .fold(Self::default(), |filter, set| request.with(filter, |filter, (group, mask)| set(filter, group, mask)))
    }
}

impl Read for Fluid {
    fn read(request: &mut Request) -> Self {
        let usual = Self::default();
        let density = request.read::<Option<f32>>().unwrap_or(usual.density);
        let viscosity = request.read::<Option<f32>>().unwrap_or(usual.viscosity);
        with_options!(request, Self::new(density, viscosity), gravity: Vec2)
    }
}

impl Read for Result<PlacedShape> {
    fn read(request: &mut Request) -> Self {
        let shape: Shape = request.read();
        let position = request.read::<Option<DVec2>>().unwrap_or_default();
        let angle = request.read::<Option<f64>>().unwrap_or_default();
        PlacedShape::new(&shape, position, angle)
    }
}

impl Read for Joint {
    fn read(request: &mut Request) -> Self {
        let joint = bare_joint(request);
        changed_joint(request, joint)
    }
}

fn bare_joint(request: &mut Request) -> Joint {
    let kind: JointKind = request.read();
    let a: BodyId = request.read();
    let ratio = |request: &mut Request| request.read::<Option<f32>>().unwrap_or(1.0);
    match kind {
        JointKind::Target => Joint::target(a, request.read::<DVec2>()),
        JointKind::AxisLock => Joint::axis_lock(a, request.read::<Vec2>()),
        JointKind::Revolute => Joint::revolute(a, request.read()),
        JointKind::Prismatic => Joint::prismatic(a, request.read(), request.read::<Vec2>()),
        JointKind::Distance => Joint::distance(a, request.read()),
        JointKind::Weld => Joint::weld(a, request.read()),
        JointKind::Wheel => Joint::wheel(a, request.read(), request.read::<Vec2>()),
        JointKind::Gear => Joint::gear(a, request.read(), ratio(request)),
        JointKind::Pulley => Joint::pulley(a, request.read(), request.read::<[DVec2; 2]>(), ratio(request)),
        // Its force is among the options that follow.
        _ => Joint::linear_motor(a, request.read(), request.read::<Option<Vec2>>().unwrap_or_default(), 0.0),
    }
}

pub fn changed_joint(request: &mut Request, joint: Joint) -> Joint {
    let joint = request.with(joint, |joint, [a, b]: [Vec2; 2]| joint.anchors(a, b));
    let joint = request.with(joint, |joint, (low, high)| joint.limits(low, high));
    let joint = request.with(joint, |joint, (speed, max_force)| joint.motor(speed, max_force));
    let joint = request.with(joint, |joint, (hertz, damping_ratio)| joint.spring(hertz, damping_ratio));
    with_options! {
        request, joint,
        at: DVec2, rest: _, reference_angle: f64, max_force: _, break_force: _, break_torque: _, break_error: _,
        interact: _, enabled: _, compound: _, user_data: _,
    }
}

pub fn changed_character(request: &mut Request, character: Character) -> Character {
    let mut character = with_options!(request, character, up: Vec2, max_climb: _, min_slide: _, mass: _);
    // A length may be left as it is, set, or given its default again.
    for length in [&mut character.skin, &mut character.step_height, &mut character.snap] {
        *length = request.read::<Option<_>>().unwrap_or(*length);
    }
    character
}

impl Read for InteractionGroup {
    fn read(request: &mut Request) -> Self {
        with_options!(request, Self::default(), parent: _, ignore: _)
    }
}

impl Read for Compound {
    fn read(request: &mut Request) -> Self {
        with_options!(request, Self::default(), parent: _, group: _)
    }
}
