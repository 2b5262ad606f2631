//! What stays the same through a replay. A scene's actions add nothing and reshape nothing, so the first frame has
//! every body, shape and joint that there will be.

use crate::failure::Outcome;
use crate::pictures::common::drawing_failed;
use crate::pictures::framing::Region;
use crate::simulation::Simulation;
use serde::Serialize;
use skerry2d::draw::{Class, Coloring, DrawOptions, Figure, Item, Subject};
use skerry2d::{BodyRef, BodyType, DVec2, JointKind, World};
use std::collections::BTreeMap;

/// A shape in its body's frame, in ticks.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
struct Form {
    /// `polygon`, `line` or `loop`. A circle is a line of one point.
    kind: &'static str,
    /// `solid`, `fluid` or `sensor`.
    role: &'static str,
    radius: i128,
    points: Vec<i128>,
    /// How many of the points each outline has, for a polygon that has several.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    counts: Vec<usize>,
}

/// A body's model, its type, and the x, y and angle from which its frames count.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Actor(usize, u8, f64, f64, f64);

impl Actor {
    pub fn start(&self) -> (DVec2, f64) {
        (DVec2::new(self.2, self.3), self.4)
    }
}

#[derive(Serialize)]
pub struct Cast {
    /// The unit of the forms and the anchors.
    tick: f64,
    forms: Vec<Form>,
    /// Lists of forms.
    models: Vec<Vec<usize>>,
    /// By `BodyId::index`, which is the body's place in the scene.
    pub bodies: Vec<Actor>,
    names: BTreeMap<usize, String>,
    /// By `JointId::index`. For each point: its body or -1 for the world, x and y.
    pub joints: Vec<Vec<i128>>,
}

/// Numbers values in the order in which they first come.
struct Numbering<T>(BTreeMap<T, usize>);

impl<T: Ord> Numbering<T> {
    fn number(&mut self, value: T) -> usize {
        let next = self.0.len();
        *self.0.entry(value).or_insert(next)
    }

    fn into_list(self) -> Vec<T> {
        let mut list: Vec<(T, usize)> = self.0.into_iter().collect();
        list.sort_unstable_by_key(|&(_, number)| number);
        list.into_iter().map(|(value, _)| value).collect()
    }
}

impl Cast {
    /// Bodies start on whole `unit`s of length, so that the positions which the page shows are rounded only once.
    pub fn of(Simulation { world, script, .. }: &Simulation, unit: f64) -> Outcome<Self> {
        let tick = unit / 10.0;
        let per_length = unit.recip();
        let mut forms = Numbering(BTreeMap::new());
        let mut models = Numbering(BTreeMap::from([(Vec::new(), 0)]));
        let mut forms_of = vec![Vec::new(); world.bodies().last().map_or(0, |body| body.id().index() + 1)];
        let mut joints = vec![Vec::new(); world.joints().last().map_or(0, |joint| joint.id().index() + 1)];
        let drawn = world.draw(&DrawOptions::default().coloring(Coloring::BodyType), |item| match item.subject {
            Subject::Shape(shape) => {
                let Ok(body) = world.shape(shape).map(|shape| shape.body()) else { return };
                forms_of[body.id().index()].extend(form(item, body, tick).map(|form| forms.number(form)));
            }
            Subject::Joint(joint) => joints[joint.index()] = anchors(item, world, tick).unwrap_or_default(),
            _ => {}
        });
        drawn.map_err(drawing_failed)?;
        let mut bodies = vec![Actor::default(); forms_of.len()];
        for body in world.bodies() {
            let index = body.id().index();
            let DVec2 { x, y } = (body.precise_position() * per_length).round() / per_length;
            let kind = u8::from(body.body_type() != BodyType::Static) + u8::from(body.body_type() == BodyType::Dynamic);
            bodies[index] =
                Actor(models.number(std::mem::take(&mut forms_of[index])), kind, x, y, body.precise_angle());
        }
        let names = script.named_bodies().map(|(name, body)| (body.index(), name.to_owned())).collect();
        Ok(Self { tick, forms: forms.into_list(), models: models.into_list(), bodies, names, joints })
    }

    /// For each body that has shapes, the box around them in its own frame.
    pub fn local_boxes(&self) -> Vec<Option<Region>> {
        let around_form = |&form: &usize| {
            let Form { points, radius, .. } = &self.forms[form];
            let point = |pair: &[i128]| self.tick * DVec2::new(pair[0] as f64, pair[1] as f64);
            Region::around(&points.chunks(2).map(point).collect::<Vec<_>>()).grown(self.tick * *radius as f64)
        };
        let around_model = |model: &Vec<usize>| model.iter().map(around_form).reduce(Region::union);
        let models: Vec<Option<Region>> = self.models.iter().map(around_model).collect();
        self.bodies.iter().map(|&Actor(model, ..)| models[model]).collect()
    }
}

fn ticks(length: f64, tick: f64) -> i128 {
    (length / tick).round() as i128
}

/// As `BodyRef::local_point`, without its rounding to single precision.
fn local(body: BodyRef, point: DVec2) -> DVec2 {
    let rotation = body.rotation().as_dvec2();
    DVec2::new(rotation.x, -rotation.y).rotate(point - body.precise_position()) / rotation.length_squared()
}

fn form(item: Item, body: BodyRef, tick: f64) -> Option<Form> {
    let mut counts = Vec::new();
    let (kind, points, radius) = match item.figure {
        Figure::Circle { center, radius, .. } => ("line", vec![center], radius),
        Figure::Polygon { points, radius, .. } => ("polygon", points.to_vec(), radius),
        Figure::Outlines { outlines, radius, .. } => {
            counts.extend(outlines.iter().map(Vec::len));
            ("polygon", outlines.concat(), radius)
        }
        Figure::Line { points, closed, radius, .. } => (if closed { "loop" } else { "line" }, points.to_vec(), radius),
        _ => return None,
    };
    let role = match item.class {
        Class::Fluid => "fluid",
        Class::Sensor => "sensor",
        _ => "solid",
    };
    let points = points.iter().flat_map(|&point| local(body, point).to_array()).map(|x| ticks(x, tick)).collect();
    Some(Form { kind, role, radius: ticks(radius.into(), tick), points, counts })
}

fn anchors(item: Item, world: &World, tick: f64) -> Option<Vec<i128>> {
    let (Figure::Joint { kind, points, .. }, Subject::Joint(id)) = (item.figure, item.subject) else { return None };
    let [a, b] = world.joint(id).ok()?.bodies().map(|body| world.body(body).ok());
    let anchor = |(place, &point): (usize, &DVec2)| {
        let body = match place {
            0 if kind != JointKind::Target => a,
            _ if place + 1 == points.len() => b,
            _ => None,
        };
        let (index, point) = body.map_or((-1, point), |body| (body.id().index() as i128, local(body, point)));
        [index, ticks(point.x, tick), ticks(point.y, tick)]
    };
    Some(points.iter().enumerate().flat_map(anchor).collect())
}
