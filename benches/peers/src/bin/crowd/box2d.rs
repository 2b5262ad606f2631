//! The crowd game in Box2D, through its C interface.
//!
//! Safety, for every call here: each definition starts from Box2D's default, each pointer is to something that outlives
//! the call and has the stated length, and the world is never destroyed.

#![allow(unsafe_code)]

use crate::{AGENT, AGENT_RADIUS, AGENTS, BULLET, BULLET_RADIUS, DT, Engine, Point, SENSOR, SENSOR_RADIUS, WALL};
use boxdd_sys::ffi;
use std::hint::black_box;

pub struct Box2d {
    world: ffi::b2WorldId,
    sensors: Vec<ffi::b2ShapeId>,
    /// Room for all that a sensor could see.
    visitors: Vec<ffi::b2ShapeId>,
}

impl Box2d {
    pub fn new() -> Self {
        let definition = ffi::b2WorldDef { gravity: vector([0.0; 2]), ..unsafe { ffi::b2DefaultWorldDef() } };
        let no_shape = ffi::b2ShapeId { index1: 0, world0: 0, generation: 0 };
        Self {
            world: unsafe { ffi::b2CreateWorld(&definition) },
            sensors: Vec::new(),
            visitors: vec![no_shape; AGENTS],
        }
    }

    fn add_disc(&mut self, body: &ffi::b2BodyDef, shape: &ffi::b2ShapeDef, radius: f32) -> ffi::b2BodyId {
        let dynamic = ffi::b2BodyDef { type_: ffi::b2BodyType_b2_dynamicBody, ..*body };
        let body = unsafe { ffi::b2CreateBody(self.world, &dynamic) };
        unsafe { ffi::b2CreateCircleShape(body, shape, &circle(radius)) };
        body
    }
}

impl Engine for Box2d {
    type Body = ffi::b2BodyId;

    fn add_wall(&mut self, center: Point, [width, height]: Point) {
        let body = unsafe { ffi::b2CreateBody(self.world, &body_at(center)) };
        let polygon = unsafe { ffi::b2MakeBox(0.5 * width, 0.5 * height) };
        unsafe { ffi::b2CreatePolygonShape(body, &shape_in(WALL, u32::MAX), &polygon) };
    }

    fn add_agent(&mut self, position: Point) -> ffi::b2BodyId {
        let mut definition = body_at(position);
        definition.motionLocks.angularZ = true;
        let solid = ffi::b2ShapeDef { enableSensorEvents: true, ..shape_in(AGENT, u32::MAX) };
        let body = self.add_disc(&definition, &solid, AGENT_RADIUS);
        let sensor =
            ffi::b2ShapeDef { isSensor: true, enableSensorEvents: true, density: 0.0, ..shape_in(SENSOR, AGENT) };
        self.sensors.push(unsafe { ffi::b2CreateCircleShape(body, &sensor, &circle(SENSOR_RADIUS)) });
        body
    }

    fn add_bullet(&mut self, position: Point, velocity: Point) -> ffi::b2BodyId {
        let definition = ffi::b2BodyDef { linearVelocity: vector(velocity), isBullet: true, ..body_at(position) };
        self.add_disc(&definition, &shape_in(BULLET, WALL | AGENT), BULLET_RADIUS)
    }

    fn remove(&mut self, body: ffi::b2BodyId) {
        unsafe { ffi::b2DestroyBody(body) };
    }

    fn position(&self, body: ffi::b2BodyId) -> Point {
        let position = unsafe { ffi::b2Body_GetPosition(body) };
        [position.x, position.y]
    }

    fn set_velocity(&mut self, body: ffi::b2BodyId, velocity: Point) {
        unsafe { ffi::b2Body_SetLinearVelocity(body, vector(velocity)) };
    }

    fn step(&mut self) {
        unsafe { ffi::b2World_Step(self.world, DT, 4) };
    }

    fn cast(&self, rays: &[(Point, Point)], mask: u32) -> usize {
        let filter = ffi::b2QueryFilter { categoryBits: AGENT.into(), maskBits: mask.into() };
        let cast = |&(origin, translation): &(Point, Point)| unsafe {
            ffi::b2World_CastRayClosest(self.world, vector(origin), vector(translation), filter)
        };
        rays.iter().map(cast).filter(|result| result.hit).map(black_box).count()
    }

    fn read_sensors(&mut self) -> usize {
        let read = |&sensor: &ffi::b2ShapeId| {
            let count = unsafe { ffi::b2Shape_GetSensorData(sensor, self.visitors.as_mut_ptr(), AGENTS as i32) };
            self.visitors[..count as usize].iter().copied().map(black_box).count()
        };
        self.sensors.iter().map(read).sum()
    }
}

fn body_at(position: Point) -> ffi::b2BodyDef {
    ffi::b2BodyDef { position: vector(position), ..unsafe { ffi::b2DefaultBodyDef() } }
}

fn shape_in(group: u32, mask: u32) -> ffi::b2ShapeDef {
    let mut definition = unsafe { ffi::b2DefaultShapeDef() };
    definition.filter.categoryBits = group.into();
    definition.filter.maskBits = mask.into();
    definition
}

fn circle(radius: f32) -> ffi::b2Circle {
    ffi::b2Circle { center: vector([0.0; 2]), radius }
}

fn vector([x, y]: Point) -> ffi::b2Vec2 {
    ffi::b2Vec2 { x, y }
}
