//! Reads the descriptions of new things, in the order of `src/descriptions`. Their options come last, and `fields` reads those.

use crate::fields::{body_options, fluid_options, joint_options, shape_options};
use crate::request::{Read, Request};
use skerry2d::geometry::PlacedShape;
use skerry2d::{
    Body, BodyId, BodyType, Compound, DVec2, Fluid, InteractionFilter, InteractionGroup, Joint, JointKind,
    MassProperties, Result, Shape, Vec2,
};

/// A body of the `usual` type, unless its description names another.
pub fn body(request: &mut Request, usual: BodyType) -> Body {
    let body = request.with(Body::new(usual), Body::shape);
    let body = request.with(body, |body, shapes: Vec<Shape>| body.shapes(shapes));
    body_options(request, body)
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
            6 => Self::closed_chain(request.read::<Vec<Vec2>>()),
            _ => Self::outlines(request.read::<Vec<Vec<Vec2>>>()),
        };
        let shape = request.with(outline, Self::rounded);
        shape_options(request, shape)
    }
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
        fluid_options(request, Self::default())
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
        joint_options(request, joint)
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

impl Read for InteractionGroup {
    fn read(request: &mut Request) -> Self {
        let group = request.with(Self::default(), Self::parent);
        request.with(group, Self::ignore)
    }
}

impl Read for Compound {
    fn read(request: &mut Request) -> Self {
        let compound = request.with(Self::default(), Self::parent);
        request.with(compound, Self::group)
    }
}
