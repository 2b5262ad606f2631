//! The figure of a shape, or of one of its parts.

use super::figure::Figure;
use crate::builders::Outline;
use crate::geometry::rotation_of;
use crate::state::State;
use crate::{Pose, ShapeRef};
use glam::DVec2;

pub(super) fn part_figure<'a>(state: &State, part: u32, pose: &Pose, points: &'a mut Vec<DVec2>) -> Figure<'a> {
    let hull = state.shapes.hull(part);
    let origin = state.shapes.origins[part as usize].as_dvec2();
    points.clear();
    points.extend(hull.vertices().map(|vertex| pose.place(origin + vertex.as_dvec2())));
    match points[..] {
        [center] => Figure::Circle { center, radius: hull.radius, axis: pose.rotation() },
        [_, _] => Figure::Line { points, closed: false, radius: hull.radius },
        _ => Figure::Polygon { points, radius: hull.radius },
    }
}

/// For a shape that may have holes.
pub(super) fn outlines_figure<'a>(
    state: &State,
    leader: u32,
    pose: &Pose,
    outlines: &'a mut Vec<Vec<DVec2>>,
) -> Option<Figure<'a>> {
    // Parts that are thinner than their rounding have no outline.
    let traced = state.shapes.traced(leader).filter(|traced| !traced.is_empty())?;
    outlines.clear();
    outlines.extend(traced.iter().map(|outline| outline.iter().map(|corner| pose.place(corner.as_dvec2())).collect()));
    Some(Figure::Outlines { outlines, radius: state.shapes.hull(leader).radius })
}

/// For a shape of several parts, the outline that it was given as.
pub(super) fn whole_figure<'a>(shape: ShapeRef, pose: &Pose, points: &'a mut Vec<DVec2>) -> Option<Figure<'a>> {
    let given = shape.description();
    let (Outline::Polygon(corners) | Outline::Chain { points: corners, .. }) = &given.outline else { return None };
    let rotation = rotation_of(given.angle.into()).as_dvec2();
    points.clear();
    points
        .extend(corners.iter().map(|corner| pose.place(rotation.rotate(corner.as_dvec2()) + given.offset.as_dvec2())));
    points.dedup();
    if points.len() > 2
        && points.first() == points.last()
        && !matches!(given.outline, Outline::Chain { closed: false, .. })
    {
        points.pop();
    }
    if let Outline::Chain { closed, .. } = given.outline {
        return Some(Figure::Line { points, closed, radius: given.radius });
    }
    let twice_area: f64 = points.windows(2).map(|ends| (ends[0] - points[0]).perp_dot(ends[1] - points[0])).sum();
    if twice_area < 0.0 {
        points.reverse();
    }
    Some(Figure::Polygon { points, radius: given.radius })
}
