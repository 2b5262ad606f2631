//! The crowd game in Skerry.

use crate::{AGENT, AGENT_RADIUS, BULLET, BULLET_RADIUS, DT, Engine, Point, SENSOR, SENSOR_RADIUS, WALL};
use skerry2d::prelude::*;
use std::hint::black_box;

pub struct Skerry {
    world: World,
    sensors: Vec<ShapeId>,
}

impl Skerry {
    pub fn new() -> Self {
        let world = World::new(Settings::default().gravity([0.0, 0.0]).threads(1)).unwrap();
        Self { world, sensors: Vec::new() }
    }
}

/// Only agents are sensed.
fn solid(group: u32, mask: u32) -> InteractionFilter {
    InteractionFilter::default().collision(group, mask).sensor(group, SENSOR)
}

impl Engine for Skerry {
    type Body = BodyId;

    fn add_wall(&mut self, center: Point, [width, height]: Point) {
        let shape = Shape::rectangle(width, height).filter(solid(WALL, u32::MAX));
        self.world.add_body(Body::fixed().at(Vec2::from(center)).shape(shape)).unwrap();
    }

    fn add_agent(&mut self, position: Point) -> BodyId {
        let shape = Shape::circle(AGENT_RADIUS).filter(solid(AGENT, u32::MAX));
        let body = Body::dynamic().at(Vec2::from(position)).fixed_rotation(true).shape(shape);
        let body = self.world.add_body(body).unwrap();
        let filter = InteractionFilter::default().collision(SENSOR, 0).sensor(SENSOR, AGENT);
        let sensor = Shape::circle(SENSOR_RADIUS).density(0.0).sensor(true).filter(filter);
        self.sensors.push(self.world.add_shape(body, sensor).unwrap());
        body
    }

    fn add_bullet(&mut self, position: Point, velocity: Point) -> BodyId {
        let shape = Shape::circle(BULLET_RADIUS).filter(solid(BULLET, WALL | AGENT));
        self.world
            .add_body(Body::dynamic().at(Vec2::from(position)).velocity(velocity).bullet(true).shape(shape))
            .unwrap()
    }

    fn remove(&mut self, body: BodyId) {
        self.world.remove_body(body).unwrap();
    }

    fn position(&self, body: BodyId) -> Point {
        self.world.body(body).unwrap().position().into()
    }

    fn set_velocity(&mut self, body: BodyId, velocity: Point) {
        self.world.body_mut(body).unwrap().set_velocity(velocity).unwrap();
    }

    fn step(&mut self) {
        self.world.step(DT).unwrap();
    }

    fn cast(&self, rays: &[(Point, Point)], mask: u32) -> usize {
        let filter = QueryFilter::default().collision(AGENT, mask);
        let cast = |&(origin, translation): &(Point, Point)| {
            self.world.cast_ray(Vec2::from(origin), Vec2::from(translation), filter).unwrap()
        };
        rays.iter().filter_map(cast).map(black_box).count()
    }

    fn read_sensors(&mut self) -> usize {
        let inside = |&sensor: &ShapeId| self.world.shape(sensor).unwrap().sensor_overlaps();
        self.sensors.iter().flat_map(inside).map(black_box).count()
    }
}
