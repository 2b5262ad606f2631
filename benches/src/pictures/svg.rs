//! Marks as an SVG image, in which a named body's shapes have its name as their title.

use super::common::{BACKGROUND, escaped};
use super::marks::{Color, Mark, Sheet};
use crate::failure::Outcome;
use crate::simulation::Simulation;
use skerry2d::DVec2;
use skerry2d::draw::Subject;

pub fn draw(mut sheet: Sheet, simulation: &Simulation, name: &str) -> Outcome<Vec<u8>> {
    // It may be looked at enlarged.
    sheet.fineness = 5.0;
    let [width, height] = sheet.size;
    let mut text = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {width} {height}\" fill=\"none\" stroke-linecap=\"round\" stroke-linejoin=\"round\">\n\
         <title>{}, step {}</title>\n<rect width=\"{width}\" height=\"{height}\"{}/>\n",
        escaped(name),
        simulation.step,
        paint("fill", BACKGROUND)
    );
    sheet.marks(|mark| {
        text += &format!("<path d=\"{}\"", mark.lines.iter().map(|line| path(line)).collect::<String>());
        text.extend(mark.fill.map(|color| paint("fill", color)));
        text.extend(
            mark.stroke.map(|(color, width)| format!("{} stroke-width=\"{width:.2}\"", paint("stroke", color))),
        );
        match title(&mark, simulation) {
            Some(name) => text += &format!("><title>{}</title></path>\n", escaped(name)),
            None => text += "/>\n",
        }
    })?;
    Ok((text + "</svg>\n").into_bytes())
}

fn title<'a>(mark: &Mark, simulation: &'a Simulation) -> Option<&'a str> {
    let Subject::Shape(shape) = mark.subject else { return None };
    simulation.script.name(simulation.world.shape(shape).ok()?.body().id())
}

fn path(line: &[DVec2]) -> String {
    let points: Vec<String> = line.iter().map(|point| format!("{:.2},{:.2}", point.x, point.y)).collect();
    format!("M{}", points.join(" "))
}

fn paint(attribute: &str, [red, green, blue, alpha]: Color) -> String {
    let color = format!(" {attribute}=\"#{red:02x}{green:02x}{blue:02x}\"");
    if alpha == 255 { color } else { format!("{color} {attribute}-opacity=\"{:.3}\"", f64::from(alpha) / 255.0) }
}
