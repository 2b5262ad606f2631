//! A world as filled and stroked paths in pixels, which PNG and SVG then draw alike.

use super::clip::clip;
use super::common::drawing_failed;
use super::framing::{Framing, Region};
use crate::failure::Outcome;
use skerry2d::draw::{Class, Coloring, DrawOptions, Figure, Item, Subject};
use skerry2d::{DVec2, World};

/// In pixels.
const LARGEST_PICTURE: DVec2 = DVec2::new(1600.0, 1000.0);
const LEAST_SIDE: f64 = 100.0;
/// How far outside the picture paths are cut.
const BLEED: f64 = 8.0;
/// Under a typical shape of this many pixels, the dots of contacts and anchors would hide the shapes.
const DETAILED: f64 = 12.0;

pub type Color = [u8; 4];

pub struct Mark {
    /// Each is closed if it ends with its first point. The y axis points down.
    pub lines: Vec<Vec<DVec2>>,
    pub fill: Option<Color>,
    /// With its width.
    pub stroke: Option<(Color, f64)>,
    pub subject: Subject,
}

pub struct Sheet<'a> {
    world: &'a World,
    coloring: Coloring,
    pub size: [u32; 2],
    center: DVec2,
    /// A pixel's side in the world.
    pixel: f64,
    is_y_down: bool,
    is_detailed: bool,
    /// How many times finer than a pixel curves are cut.
    pub fineness: f64,
}

impl<'a> Sheet<'a> {
    pub fn new(world: &'a World, framing: &Framing, coloring: Coloring, is_y_down: bool) -> Self {
        let region = framing.region;
        let pixel = (region.size() / LARGEST_PICTURE).max_element();
        let size = (region.size() / pixel).round().max(DVec2::splat(LEAST_SIDE)).to_array().map(|side| side as u32);
        let is_detailed = framing.typical_size >= DETAILED * pixel;
        let center = region.min.midpoint(region.max);
        Self { world, coloring, size, center, pixel, is_y_down, is_detailed, fineness: 1.0 }
    }

    /// From back to front. Fluids and sensors lie behind solid shapes, whose colours they would change. Only a
    /// sensor's outline is in front, since a sensor is often inside its own body.
    pub fn marks(&self, mut each: impl FnMut(Mark)) -> Outcome {
        let reach = self.half_size() * self.pixel;
        let seen = Region { min: self.center - reach, max: self.center + reach }.grown(BLEED * self.pixel).in_range();
        let options = DrawOptions::default().coloring(self.coloring).view(seen.min, seen.max);
        let sheet = Region { min: DVec2::ZERO, max: 2.0 * self.half_size() }.grown(BLEED);
        let mut clipped = |mut mark: Mark| {
            mark.lines = mark.lines.into_iter().map(|line| clip(line, sheet)).filter(|line| line.len() > 1).collect();
            if !mark.lines.is_empty() {
                each(mark);
            }
        };
        let behind = self.world.draw(&options, |item| match item.class {
            Class::Fluid => clipped(self.translucent(item)),
            Class::Sensor if !is_hairline(item.figure) => clipped(Mark { stroke: None, ..self.translucent(item) }),
            _ => {}
        });
        behind.map_err(drawing_failed)?;
        let in_front = self.world.draw(&options.contacts(self.is_detailed), |item| match item.class {
            Class::Fluid => {}
            Class::Sensor => clipped(Mark { fill: None, ..self.translucent(item) }),
            _ => self.marks_of(item, &mut clipped),
        });
        in_front.map_err(drawing_failed)
    }

    fn half_size(&self) -> DVec2 {
        0.5 * DVec2::from(self.size.map(f64::from))
    }

    fn to_pixels(&self, point: DVec2) -> DVec2 {
        let row_height = if self.is_y_down { self.pixel } else { -self.pixel };
        self.half_size() + (point - self.center) / DVec2::new(self.pixel, row_height)
    }

    fn line(&self, points: &[DVec2]) -> Vec<DVec2> {
        points.iter().map(|&point| self.to_pixels(point)).collect()
    }

    /// A fluid or a sensor.
    fn translucent(&self, item: Item) -> Mark {
        let color = item.class.color();
        let (fill, width) = if is_hairline(item.figure) { (None, 2.0) } else { (Some(color), 1.0) };
        Mark { lines: self.outlines(item.figure), fill, stroke: Some((opaque(color), width)), subject: item.subject }
    }

    /// A solid shape, a joint or a contact.
    fn marks_of(&self, item: Item, each: &mut dyn FnMut(Mark)) {
        let color = item.class.color();
        let subject = item.subject;
        let stroked = |lines, color, width| Mark { lines, fill: None, stroke: Some((color, width)), subject };
        let dot = |point, radius| Mark {
            lines: vec![ring(self.to_pixels(point), radius)],
            fill: Some(color),
            stroke: None,
            subject,
        };
        match item.figure {
            Figure::Joint { points, .. } => {
                if Region::around(points).size().max_element() > self.pixel {
                    each(stroked(vec![self.line(points)], color, 1.0));
                }
                points.iter().filter(|_| self.is_detailed).for_each(|&point| each(dot(point, 1.8)));
            }
            Figure::Contact { point, .. } => each(dot(point, 1.6)),
            figure if is_hairline(figure) => each(stroked(self.outlines(figure), opaque(color), 2.0)),
            figure => {
                let lines = self.outlines(figure);
                let thickness = thickness(&lines);
                let stroke = if thickness < 2.0 {
                    (color, 1.0 - 0.5 * thickness)
                } else {
                    (shaded(color), (thickness / 8.0).clamp(0.0, 1.25))
                };
                each(Mark { lines, fill: Some(color), stroke: Some(stroke), subject });
                if let Figure::Circle { center, radius, axis, .. } = figure
                    && thickness > 6.0
                    && item.class != Class::Static
                {
                    each(stroked(vec![self.line(&[center, center + (radius * axis).as_dvec2()])], stroke.0, stroke.1));
                }
            }
        }
    }

    fn outlines(&self, figure: Figure) -> Vec<Vec<DVec2>> {
        let mut lines = Vec::new();
        figure.outlines(self.pixel / self.fineness, |points| lines.push(self.line(points)));
        lines
    }
}

fn is_hairline(figure: Figure) -> bool {
    matches!(figure, Figure::Line { radius: 0.0, .. })
}

fn ring(center: DVec2, radius: f64) -> Vec<DVec2> {
    let angle = |k: u8| f64::from(k % 10) * std::f64::consts::TAU / 10.0;
    (0..=10).map(|k| center + radius * DVec2::new(libm::cos(angle(k)), libm::sin(angle(k)))).collect()
}

/// Four times the area over the perimeter: a square's side, a circle's diameter, or twice a plank's width.
fn thickness(lines: &[Vec<DVec2>]) -> f64 {
    let edges = lines.iter().flat_map(|line| line.windows(2).map(|ends| [ends[0] - line[0], ends[1] - line[0]]));
    let (twice_area, length) =
        edges.fold((0.0, 1e-9), |(area, length), [a, b]| (area + a.perp_dot(b), length + a.distance(b)));
    2.0 * f64::abs(twice_area) / length
}

fn opaque([red, green, blue, _]: Color) -> Color {
    [red, green, blue, 255]
}

fn shaded([red, green, blue, alpha]: Color) -> Color {
    [red / 2, green / 2, blue / 2, alpha]
}
