//! A scene in Box2D, through its C interface.
//!
//! Safety, for every call here: each definition starts from Box2D's default, each pointer is to a local that outlives
//! the call, and each id comes from a world that is destroyed only on drop.

#![allow(unsafe_code)]

use crate::scene::{Body, BodyType, DT, FRICTION, Geometry, Joint, Point, Pose, SUBSTEPS, Scene, Shape};
use crate::{Result, Run, ms_per_step};
use boxdd_sys::ffi;

pub fn run(scene: &Scene, threads: usize) -> Result<Run> {
    let mut world = World::new(scene, threads);
    scene.bodies.iter().try_for_each(|body| world.add_body(body))?;
    scene.joints.iter().for_each(|joint| world.add_joint(joint));
    let ms_per_step = ms_per_step(scene.steps, || world.step());
    Ok(Run { ms_per_step, poses: world.poses() })
}

struct World {
    id: ffi::b2WorldId,
    bodies: Vec<ffi::b2BodyId>,
}

impl World {
    fn new(scene: &Scene, threads: usize) -> Self {
        let definition = ffi::b2WorldDef {
            gravity: vector(scene.gravity),
            enableSleep: scene.sleep,
            workerCount: threads as i32,
            ..unsafe { ffi::b2DefaultWorldDef() }
        };
        Self { id: unsafe { ffi::b2CreateWorld(&definition) }, bodies: Vec::new() }
    }

    fn add_body(&mut self, body: &Body) -> Result<()> {
        let definition = ffi::b2BodyDef {
            type_: match body.r#type {
                BodyType::Dynamic => ffi::b2BodyType_b2_dynamicBody,
                BodyType::Kinematic => ffi::b2BodyType_b2_kinematicBody,
                BodyType::Static => ffi::b2BodyType_b2_staticBody,
            },
            position: vector(body.position),
            linearVelocity: vector(body.velocity),
            angularVelocity: body.angular_velocity,
            isAwake: !body.asleep,
            ..unsafe { ffi::b2DefaultBodyDef() }
        };
        let id = unsafe { ffi::b2CreateBody(self.id, &definition) };
        self.bodies.push(id);
        body.shapes.iter().try_for_each(|shape| add_shape(id, shape))
    }

    fn add_joint(&mut self, joint: &Joint) {
        let mut definition = unsafe { ffi::b2DefaultRevoluteJointDef() };
        definition.base.bodyIdA = self.bodies[joint.a];
        definition.base.bodyIdB = self.bodies[joint.b];
        definition.base.localFrameA.p = vector(joint.anchor_a);
        definition.base.localFrameB.p = vector(joint.anchor_b);
        if let Some(limits) = joint.limits {
            definition.enableLimit = true;
            [definition.lowerAngle, definition.upperAngle] = limits;
        }
        if let Some(motor) = joint.motor {
            definition.enableMotor = true;
            definition.motorSpeed = motor.speed;
            definition.maxMotorTorque = motor.max_force;
        }
        unsafe { ffi::b2CreateRevoluteJoint(self.id, &definition) };
    }

    fn step(&mut self) {
        unsafe { ffi::b2World_Step(self.id, DT, SUBSTEPS.into()) };
    }

    fn poses(&self) -> Vec<Pose> {
        let transforms = self.bodies.iter().map(|&body| unsafe { ffi::b2Body_GetTransform(body) });
        transforms.map(|at| Pose::new([at.p.x, at.p.y], [at.q.c, at.q.s])).collect()
    }
}

impl Drop for World {
    fn drop(&mut self) {
        unsafe { ffi::b2DestroyWorld(self.id) };
    }
}

fn add_shape(body: ffi::b2BodyId, shape: &Shape) -> Result<()> {
    let mut definition = unsafe { ffi::b2DefaultShapeDef() };
    definition.density = shape.density;
    definition.material.friction = FRICTION;
    definition.filter.categoryBits = shape.group.into();
    definition.filter.maskBits = shape.mask.into();
    let (center, place) = (vector(shape.offset), |point| vector(shape.place(point)));
    match shape.geometry {
        Geometry::Box { half: [x, y] } => {
            let polygon = unsafe { ffi::b2MakeOffsetBox(x, y, center, ffi::b2Rot { c: 1.0, s: 0.0 }) };
            unsafe { ffi::b2CreatePolygonShape(body, &definition, &polygon) }
        }
        Geometry::Circle { radius } => {
            let circle = ffi::b2Circle { center, radius };
            unsafe { ffi::b2CreateCircleShape(body, &definition, &circle) }
        }
        Geometry::Capsule { ends, radius } => {
            let capsule = ffi::b2Capsule { center1: place(ends[0]), center2: place(ends[1]), radius };
            unsafe { ffi::b2CreateCapsuleShape(body, &definition, &capsule) }
        }
        Geometry::Segment { ends } => {
            let segment = ffi::b2Segment { point1: place(ends[0]), point2: place(ends[1]) };
            unsafe { ffi::b2CreateSegmentShape(body, &definition, &segment) }
        }
        Geometry::Convex { ref corners } => {
            let polygon = polygon(&corners.iter().copied().map(place).collect::<Vec<_>>())?;
            unsafe { ffi::b2CreatePolygonShape(body, &definition, &polygon) }
        }
    };
    Ok(())
}

fn polygon(corners: &[ffi::b2Vec2]) -> Result<ffi::b2Polygon> {
    let count = i32::try_from(corners.len())?;
    let hull = unsafe { ffi::b2ComputeHull(corners.as_ptr(), count) };
    // Box2D drops a corner that is within its slop of the others' outline, as a shard may have.
    if hull.count < 3 {
        return Err("Box2D needs a convex polygon of 3 to 8 corners".into());
    }
    Ok(unsafe { ffi::b2MakePolygon(&hull, 0.0) })
}

fn vector([x, y]: Point) -> ffi::b2Vec2 {
    ffi::b2Vec2 { x, y }
}
