//! Measures what moves: a table each for the bodies, the joints and the contacts.

use super::cast::Cast;
use super::changes::{self, COLUMNS, Row, quantized};
use crate::failure::Outcome;
use crate::pictures::common::drawing_failed;
use serde::Serialize;
use skerry2d::draw::{Class, DrawOptions, Figure, Subject};
use skerry2d::{BodyRef, BodyType, DVec2, ShapeId, Vec2, World};

/// What one counts for in each kind of column.
#[derive(Clone, Copy, Serialize)]
pub struct Units {
    pub length: f64,
    speed: f64,
    angle: f64,
    spin: f64,
    contact: f64,
    normal: f64,
}

impl Units {
    /// Powers of ten where the page shows the number, and fine enough for a shape of this size to be enlarged.
    pub fn for_size(size: f64) -> Self {
        let length = libm::pow(10.0, libm::log10(size / 200.0).floor());
        let normal = std::f64::consts::TAU / 64.0;
        Self { length, speed: 10.0 * length, angle: 1e-4, spin: 1e-2, contact: 4.0 * length, normal }
    }
}

/// The column of a body's row that holds how far below its own index the lowest in its island is.
const ISLAND: usize = 7;

pub struct Camera<'a> {
    cast: &'a Cast,
    units: Units,
    /// As the last frame had them.
    pub tables: [Vec<Row>; 3],
    /// The row of each contact of the last frame, sorted. A contact keeps its row, so one at rest is no change.
    contact_rows: Vec<([ShapeId; 2], usize)>,
}

impl<'a> Camera<'a> {
    pub fn new(cast: &'a Cast, units: Units) -> Self {
        Self { cast, units, tables: Default::default(), contact_rows: Vec::new() }
    }

    /// What changed since the last call. The row of anything absent is all zeros.
    pub fn shoot(&mut self, world: &World) -> Outcome<[Vec<u8>; 3]> {
        let [mut bodies, mut joints] = [self.cast.bodies.len(), self.cast.joints.len()].map(|n| vec![[0; COLUMNS]; n]);
        world.bodies().filter(BodyRef::is_enabled).for_each(|body| bodies[body.id().index()] = self.body_row(body));
        let mut contacts = Vec::new();
        let drawn =
            world.draw(&DrawOptions::default().contacts(true), |item| match (item.subject, item.class, item.figure) {
                (Subject::Shape(shape), Class::Island(lowest), _) => {
                    let Ok(index) = world.shape(shape).map(|shape| shape.body().id().index()) else { return };
                    bodies[index][ISLAND] = index as i64 - lowest as i64;
                }
                (Subject::Joint(joint), ..) => joints[joint.index()][0] = 1,
                (Subject::Contact(shapes), _, Figure::Contact { point, normal, .. }) => {
                    contacts.extend(self.contact_row(world, shapes, point, normal).map(|row| (shapes, row)));
                }
                _ => {}
            });
        drawn.map_err(drawing_failed)?;
        let tables = [bodies, joints, self.contact_table(contacts)];
        let changes = std::array::from_fn(|table| changes::between(&self.tables[table], &tables[table]));
        self.tables = tables;
        Ok(changes)
    }

    fn body_row(&self, body: BodyRef) -> Row {
        let Units { length, speed, angle, spin, .. } = self.units;
        let start = self.cast.bodies[body.id().index()].start();
        let [x, y] = (body.precise_position() - start.0).to_array().map(|x| quantized(x, length));
        let [vx, vy] = body.velocity().to_array().map(|v| quantized(v.into(), speed));
        let turn = quantized(body.precise_angle() - start.1, angle);
        let spin = quantized(body.angular_velocity().into(), spin);
        [x, y, turn, vx, vy, spin, 1 + i64::from(body.is_asleep()), 0]
    }

    /// One more than a dynamic body's index, the offset from that body, and the normal's angle.
    fn contact_row(&self, world: &World, shapes: [ShapeId; 2], point: DVec2, normal: Vec2) -> Option<Row> {
        let mut bodies = shapes.into_iter().rev().filter_map(|shape| Some(world.shape(shape).ok()?.body()));
        let body = bodies.find(|body| body.body_type() == BodyType::Dynamic)?;
        let [x, y] = (point - body.precise_position()).to_array().map(|x| quantized(x, self.units.contact));
        let heading = quantized(libm::atan2f(normal.y, normal.x).into(), self.units.normal);
        Some([body.id().index() as i64 + 1, x, y, heading.rem_euclid(64), 0, 0, 0, 0])
    }

    fn contact_table(&mut self, mut contacts: Vec<([ShapeId; 2], Row)>) -> Vec<Row> {
        contacts.sort_by_key(|&(shapes, _)| shapes);
        let mut table = vec![[0; COLUMNS]; self.tables[2].len().max(contacts.len())];
        let mut old = std::mem::take(&mut self.contact_rows).into_iter().peekable();
        let mut new = Vec::new();
        for (shapes, row) in contacts {
            while old.next_if(|&(pair, _)| pair < shapes).is_some() {}
            let place = old.next_if(|&(pair, _)| pair == shapes).map(|(_, place)| place);
            match place {
                Some(place) => table[place] = row,
                None => new.push((self.contact_rows.len(), row)),
            }
            self.contact_rows.push((shapes, place.unwrap_or_default()));
        }
        let free = table.iter_mut().enumerate().filter(|(_, row)| row[0] == 0);
        for ((contact, row), (place, slot)) in new.into_iter().zip(free) {
            *slot = row;
            self.contact_rows[contact].1 = place;
        }
        table
    }
}
