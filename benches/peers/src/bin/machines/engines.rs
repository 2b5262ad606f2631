//! A plan in each engine, at its defaults but for sleep, and with four substeps.

use crate::plans::{Kind, Plan};
use boxdd_sys::ffi;
use rapier2d::prelude as rapier;
use skerry2d::prelude::*;

const DT: f32 = 1.0 / 60.0;

pub trait Engine {
    fn step(&mut self);
    fn height(&self, part: usize) -> f32;
}

pub struct Skerry(World, Vec<BodyId>);

impl Skerry {
    pub fn new(plan: &Plan) -> Self {
        let mut world = World::new(Settings::default().threads(1).sleep(false)).unwrap();
        let mut ids = Vec::new();
        for part in &plan.parts {
            let body = if ids.is_empty() { Body::fixed() } else { Body::dynamic().mass(part.mass) };
            let shape =
                Shape::rectangle(part.size[0], part.size[1]).filter(InteractionFilter::default().collision(1, 0));
            ids.push(world.add_body(body.at(part.at).shape(shape)).unwrap());
        }
        for joint in &plan.joints {
            let [a, b] = joint.parts.map(|part| ids[part]);
            let description = match joint.kind {
                Kind::Pin => Joint::revolute(a, b),
                Kind::Holding(torque) => Joint::revolute(a, b).motor(0.0, torque),
                Kind::Weld => Joint::weld(a, b),
            };
            world.add_joint(description.at(joint.at)).unwrap();
        }
        Self(world, ids)
    }
}

impl Engine for Skerry {
    fn step(&mut self) {
        self.0.step(DT).unwrap();
    }

    fn height(&self, part: usize) -> f32 {
        self.0.body(self.1[part]).unwrap().position().y
    }
}

pub struct Rapier(rapier::PhysicsWorld, Vec<rapier::RigidBodyHandle>);

impl Rapier {
    /// A multibody is a tree, so the joints that close loops are impulse joints in any case.
    pub fn new(plan: &Plan, is_multibody: bool) -> Self {
        let mut world = rapier::PhysicsWorld::new();
        world.configure_thread_pool(1).unwrap();
        world.gravity = [0.0, -10.0].into();
        let mut ids = Vec::new();
        for part in &plan.parts {
            let body =
                if ids.is_empty() { rapier::RigidBodyBuilder::fixed() } else { rapier::RigidBodyBuilder::dynamic() };
            let id = world.insert_body(body.translation(part.at.into()).can_sleep(false));
            let shape = rapier::ColliderBuilder::cuboid(0.5 * part.size[0], 0.5 * part.size[1]).mass(part.mass);
            world.insert_collider(shape.collision_groups(rapier::InteractionGroups::none()), Some(id));
            ids.push(id);
        }
        let mut attached = 0;
        for joint in &plan.joints {
            let [first, second] = plan.anchors(joint).map(rapier::Vector::from);
            let pin = rapier::RevoluteJointBuilder::new().local_anchor1(first).local_anchor2(second);
            let description: rapier::GenericJoint = match joint.kind {
                Kind::Pin => pin.into(),
                // Its motor is a damper, so this one is very stiff.
                Kind::Holding(torque) => pin.motor_velocity(0.0, 1e8).motor_max_force(torque).into(),
                Kind::Weld => rapier::FixedJointBuilder::new().local_anchor1(first).local_anchor2(second).into(),
            };
            let [a, b] = joint.parts.map(|part| ids[part]);
            if is_multibody && joint.parts[1] > attached {
                attached = joint.parts[1];
                world.insert_multibody_joint(a, b, description);
            } else {
                world.insert_impulse_joint(a, b, description);
            }
        }
        Self(world, ids)
    }
}

impl Engine for Rapier {
    fn step(&mut self) {
        self.0.step();
    }

    fn height(&self, part: usize) -> f32 {
        self.0.bodies[self.1[part]].translation().y
    }
}

/// Safety, for every call to Box2D: each definition starts from its default, each pointer is to a local that outlives the
/// call, and each id comes from a world that is destroyed only on drop.
pub struct Box2d(ffi::b2WorldId, Vec<ffi::b2BodyId>);

#[allow(unsafe_code)]
impl Box2d {
    pub fn new(plan: &Plan) -> Self {
        let vector = |[x, y]: [f32; 2]| ffi::b2Vec2 { x, y };
        let world = unsafe { ffi::b2CreateWorld(&ffi::b2WorldDef { enableSleep: false, ..ffi::b2DefaultWorldDef() }) };
        let mut ids = Vec::new();
        for part in &plan.parts {
            let type_ = if ids.is_empty() { ffi::b2BodyType_b2_staticBody } else { ffi::b2BodyType_b2_dynamicBody };
            let id = unsafe {
                ffi::b2CreateBody(
                    world,
                    &ffi::b2BodyDef { type_, position: vector(part.at), ..ffi::b2DefaultBodyDef() },
                )
            };
            let mut shape = unsafe { ffi::b2DefaultShapeDef() };
            shape.density = part.mass / (part.size[0] * part.size[1]);
            shape.filter.maskBits = 0;
            unsafe { ffi::b2CreatePolygonShape(id, &shape, &ffi::b2MakeBox(0.5 * part.size[0], 0.5 * part.size[1])) };
            ids.push(id);
        }
        for joint in &plan.joints {
            let mut pin = unsafe { ffi::b2DefaultRevoluteJointDef() };
            [pin.base.bodyIdA, pin.base.bodyIdB] = joint.parts.map(|part| ids[part]);
            [pin.base.localFrameA.p, pin.base.localFrameB.p] = plan.anchors(joint).map(vector);
            if let Kind::Holding(torque) = joint.kind {
                pin.enableMotor = true;
                pin.maxMotorTorque = torque;
            }
            match joint.kind {
                Kind::Weld => unsafe {
                    ffi::b2CreateWeldJoint(
                        world,
                        &ffi::b2WeldJointDef { base: pin.base, ..ffi::b2DefaultWeldJointDef() },
                    )
                },
                _ => unsafe { ffi::b2CreateRevoluteJoint(world, &pin) },
            };
        }
        Self(world, ids)
    }
}

#[allow(unsafe_code)]
impl Engine for Box2d {
    fn step(&mut self) {
        unsafe { ffi::b2World_Step(self.0, DT, 4) };
    }

    fn height(&self, part: usize) -> f32 {
        unsafe { ffi::b2Body_GetTransform(self.1[part]) }.p.y
    }
}

#[allow(unsafe_code)]
impl Drop for Box2d {
    fn drop(&mut self) {
        unsafe { ffi::b2DestroyWorld(self.0) };
    }
}
