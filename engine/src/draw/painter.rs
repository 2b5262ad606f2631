//! One pass over a world, from back to front.

use super::class::{Class, Classifier};
use super::figure::Figure;
use super::item::{Item, Subject};
use super::options::DrawOptions;
use super::shapes::{outlines_figure, part_figure, whole_figure};
use crate::sort;
use crate::{Arbiter, BodyId, BodyRef, BodyType, JointKind, JointRef, Pose, QueryFilter, Result, ShapeRef, World};
use glam::DVec2;

pub(super) struct Painter<'a> {
    world: &'a World,
    options: &'a DrawOptions,
    paint: &'a mut dyn FnMut(Item<'_>),
    points: Vec<DVec2>,
    outlines: Vec<Vec<DVec2>>,
}

impl<'a> Painter<'a> {
    pub fn new(world: &'a World, options: &'a DrawOptions, paint: &'a mut dyn FnMut(Item<'_>)) -> Self {
        Self { world, options, paint, points: Vec::new(), outlines: Vec::new() }
    }

    pub fn run(mut self) -> Result<()> {
        let world = self.world;
        let options = self.options;
        let seen = options.view.map(|[min, max]| self.shapes_within(min, max)).transpose()?;
        match &seen {
            Some(shapes) => self.shapes(shapes.iter().copied()),
            None => self.shapes(world.bodies().filter(BodyRef::is_enabled).flat_map(|body| body.shapes())),
        }
        if options.joints {
            world.joints().filter(JointRef::is_enabled).try_for_each(|joint| self.joint(joint))?;
        }
        match &seen {
            _ if !options.contacts => Ok(()),
            Some(shapes) => self.contacts_of(shapes),
            None => world.arbiters().try_for_each(|arbiter| self.contacts(arbiter)),
        }
    }

    /// By body, as without a view, so that overlapping bodies keep their order.
    fn shapes_within(&self, min: DVec2, max: DVec2) -> Result<Vec<ShapeRef<'a>>> {
        let ids = self.world.overlap_box(min, max, QueryFilter::default())?;
        let mut shapes = ids.into_iter().map(|id| self.world.shape(id)).collect::<Result<Vec<_>>>()?;
        sort::by_key(&mut shapes, |shape| shape.body().id());
        Ok(shapes)
    }

    fn shapes(&mut self, shapes: impl Iterator<Item = ShapeRef<'a>>) {
        let mut classifier = Classifier::new(self.world, self.options.coloring);
        let mut translucent = Vec::new();
        for shape in shapes {
            match classifier.class(shape) {
                class @ (Class::Fluid | Class::Sensor) => translucent.push((shape, class)),
                class => self.shape(shape, class),
            }
        }
        sort::by_key(&mut translucent, |&(_, class)| class);
        translucent.into_iter().for_each(|(shape, class)| self.shape(shape, class));
    }

    fn shape(&mut self, shape: ShapeRef, class: Class) {
        let state = &self.world.state;
        let subject = Subject::Shape(shape.id());
        let pose = Pose::within_step(shape.body(), self.options.fraction);
        let parts = state.shapes.parts_of(shape.id().index);
        if !self.options.convex_parts && parts.clone().nth(1).is_some() {
            let figure = outlines_figure(state, shape.id().index, &pose, &mut self.outlines);
            if let Some(figure) = figure.or_else(|| whole_figure(shape, &pose, &mut self.points)) {
                return (self.paint)(Item { figure, class, subject });
            }
        }
        for part in parts {
            (self.paint)(Item { figure: part_figure(state, part, &pose, &mut self.points), class, subject });
        }
    }

    fn joint(&mut self, joint: JointRef) -> Result<()> {
        let [a, b] = joint.bodies();
        let [on_a, on_b] = joint.anchors();
        let kind = joint.kind();
        let a = self.world.body(a)?;
        let b = self.world.body(b)?;
        let start = if kind == JointKind::Target { on_a } else { self.carried(a, on_a) };
        let end = self.carried(b, on_b);
        let points: &[DVec2] = if kind == JointKind::Pulley {
            let [first, second] = joint.description().points;
            &[start, first, second, end]
        } else {
            &[start, end]
        };
        if a.is_enabled() && b.is_enabled() && self.options.sees(points) {
            let figure = Figure::Joint { kind, points };
            (self.paint)(Item { figure, class: Class::Joint, subject: Subject::Joint(joint.id()) });
        }
        Ok(())
    }

    /// Every collision has a dynamic body. Starting from those spares a walk along all that rests on the ground.
    fn contacts_of(&mut self, shapes: &[ShapeRef]) -> Result<()> {
        let dynamic = shapes.iter().map(ShapeRef::body).filter(|body| body.body_type() == BodyType::Dynamic);
        let mut bodies: Vec<BodyId> = dynamic.map(|body| body.id()).collect();
        bodies.dedup();
        for &body in &bodies {
            let is_done = |other: &BodyId| *other < body && bodies.binary_search(other).is_ok();
            let mut arbiters =
                self.world.body(body)?.arbiters().filter(|arbiter| !arbiter.bodies().iter().any(is_done));
            arbiters.try_for_each(|arbiter| self.contacts(arbiter))?;
        }
        Ok(())
    }

    fn contacts(&mut self, arbiter: Arbiter) -> Result<()> {
        let Some(normal) = arbiter.normal().filter(|_| !arbiter.is_ignored()) else { return Ok(()) };
        let [a, b] = arbiter.bodies();
        let a = self.world.body(a)?;
        let b = self.world.body(b)?;
        for contact in arbiter.contacts().filter(|contact| self.options.sees(&[contact.point])) {
            // The point of a rolling wheel's contact stays with the ground, and not with the rim.
            let slower = if a.angular_velocity().abs() <= b.angular_velocity().abs() { a } else { b };
            let figure = Figure::Contact { point: self.carried(slower, contact.point), normal };
            (self.paint)(Item { figure, class: Class::Contact, subject: Subject::Contact(arbiter.shapes()) });
        }
        Ok(())
    }

    /// Where a point of the world is drawn if it moves with `body`.
    fn carried(&self, body: BodyRef, point: DVec2) -> DVec2 {
        if self.options.fraction == 1.0 {
            return point;
        }
        Pose::within_step(body, self.options.fraction).place(body.local_point(point).as_dvec2())
    }
}
