//! Marks as a PNG image.

use super::common::{BACKGROUND, drawing_failed};
use super::marks::{Color, Mark, Sheet};
use crate::failure::Outcome;
use tiny_skia::{FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, Stroke, Transform};

pub fn draw(sheet: &Sheet) -> Outcome<Vec<u8>> {
    let mut image = Pixmap::new(sheet.size[0], sheet.size[1]).ok_or_else(|| drawing_failed("the picture is empty"))?;
    image.fill(color(BACKGROUND));
    let paint = |rgba| Paint { shader: tiny_skia::Shader::SolidColor(color(rgba)), ..Paint::default() };
    sheet.marks(|mark| {
        let Some(path) = path(&mark) else { return };
        if let Some(fill) = mark.fill {
            image.fill_path(&path, &paint(fill), FillRule::Winding, Transform::identity(), None);
        }
        if let Some((ink, width)) = mark.stroke {
            let line_cap = LineCap::Round;
            let line_join = LineJoin::Round;
            let stroke = Stroke { width: width as f32, line_cap, line_join, ..Stroke::default() };
            image.stroke_path(&path, &paint(ink), &stroke, Transform::identity(), None);
        }
    })?;
    image.encode_png().map_err(drawing_failed)
}

fn color([red, green, blue, alpha]: Color) -> tiny_skia::Color {
    tiny_skia::Color::from_rgba8(red, green, blue, alpha)
}

fn path(mark: &Mark) -> Option<Path> {
    let mut path = PathBuilder::new();
    for line in &mark.lines {
        path.move_to(line[0].x as f32, line[0].y as f32);
        line[1..].iter().for_each(|point| path.line_to(point.x as f32, point.y as f32));
    }
    path.finish()
}
