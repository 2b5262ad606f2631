//! Cuts a polygon along a line.
//!
//! Each side is found alone. The outline enters that side and leaves it again in *arcs*. Along the line, the polygon's
//! inside begins where an arc leaves and ends where the next one enters, so following those links closes each piece.

use super::outline::counter_clockwise;
use crate::builders::Shape;
use crate::error::{Result, check};
use crate::sort;
use glam::{DVec2, Vec2};

/// A corner is on the line if it is nearer than this share of the polygon's largest coordinate. Single precision could
/// not tell the two crossings beside it apart.
const ON_LINE: f64 = 1e-6;

/// The pieces of a polygon that was cut, each counter-clockwise and fit for [`Shape::polygon`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cut {
    /// The pieces on the side that a counter-clockwise quarter turn of the line's direction points to.
    pub left: Vec<Vec<Vec2>>,
    /// The pieces on the other side.
    pub right: Vec<Vec<Vec2>>,
}

impl Cut {
    /// All the pieces, those on the left first.
    pub fn into_pieces(self) -> impl Iterator<Item = Vec<Vec2>> {
        self.left.into_iter().chain(self.right)
    }
}

/// Cuts a polygon along the whole line through `point` with this `direction`. A concave one may fall into several pieces
/// on a side, and one that the line misses comes back whole. Slivers too thin for single precision are left out.
///
/// ```
/// # use skerry2d::geometry::cut_polygon;
/// let cup = [[0.0, 0.0], [3.0, 0.0], [3.0, 2.0], [2.0, 2.0], [2.0, 1.0], [1.0, 1.0], [1.0, 2.0], [0.0, 2.0]];
/// let cut = cut_polygon(cup, [0.0, 1.5], [1.0, 0.0])?;
/// assert_eq!((cut.left.len(), cut.right.len()), (2, 1));
/// # Ok::<(), skerry2d::Error>(())
/// ```
///
/// # Errors
/// If a world would refuse the polygon, the line is not finite, or its direction is zero.
pub fn cut_polygon(
    points: impl IntoIterator<Item = impl Into<Vec2>>,
    point: impl Into<Vec2>,
    direction: impl Into<Vec2>,
) -> Result<Cut> {
    cut(points.into_iter().map(Into::into).collect(), point.into(), direction.into())
}

fn cut(points: Vec<Vec2>, point: Vec2, direction: Vec2) -> Result<Cut> {
    check::vector("point", point)?;
    check::direction("direction", direction)?;
    check_polygon(&points)?;
    let outline: Vec<DVec2> = counter_clockwise(points).into_iter().map(DVec2::from).collect();
    let along = direction.as_dvec2().normalize();
    let [left, right] = [along, -along].map(|along| {
        let mut pieces = pieces_on_left(&outline, point.into(), along);
        pieces.retain(|piece| check_polygon(piece).is_ok());
        pieces
    });
    Ok(Cut { left, right })
}

fn check_polygon(points: &[Vec2]) -> Result<()> {
    Shape::polygon(points.iter().copied()).pieces(&mut Vec::new())
}

/// Where an edge meets the line.
#[derive(Clone, Copy)]
struct Crossing {
    point: DVec2,
    /// The distance along the line.
    place: f64,
    /// How fast the place changes as the line shifts to its left. It orders the two edges of a corner on the line.
    drift: f64,
}

/// A run of the outline on the left of the line.
struct Arc {
    entry: Crossing,
    corners: Vec<DVec2>,
    exit: Crossing,
}

fn pieces_on_left(outline: &[DVec2], origin: DVec2, along: DVec2) -> Vec<Vec<Vec2>> {
    let size = outline.iter().map(|corner| corner.abs()).fold(DVec2::ZERO, DVec2::max).max_element();
    let height =
        |corner: DVec2| Some(along.perp_dot(corner - origin)).filter(|h| h.abs() > ON_LINE * size).unwrap_or(0.0);
    let Some(first) = outline.iter().position(|&corner| height(corner) <= 0.0) else {
        return vec![outline.iter().map(|corner| corner.as_vec2()).collect()];
    };
    // Both sides work a crossing out from the same end of its edge, so their pieces share it exactly.
    let crossing = |start: DVec2, end: DVec2| {
        let [from, to] = [start, end].map(height);
        let point = if to == 0.0 { end } else { start + (end - start) * (from / (from - to)) };
        Crossing { point, place: along.dot(point - origin) + 0.0, drift: along.dot(end - start) / (to - from) }
    };

    let mut arcs = Vec::new();
    let mut open: Option<(Crossing, Vec<DVec2>)> = None;
    for edge in first..first + outline.len() {
        let [start, end] = [edge, edge + 1].map(|index| outline[index % outline.len()]);
        if height(end) > 0.0 {
            open.get_or_insert_with(|| (crossing(start, end), Vec::new())).1.push(end);
        } else if let Some((entry, corners)) = open.take() {
            arcs.push(Arc { entry, corners, exit: crossing(start, end) });
        }
    }
    join(&arcs)
}

/// Closes the arcs into rings. Exits and entries alternate along the line, so the k-th exit leads to the k-th entry.
fn join(arcs: &[Arc]) -> Vec<Vec<Vec2>> {
    let in_order = |end: fn(&Arc) -> Crossing| {
        let mut order: Vec<usize> = (0..arcs.len()).collect();
        sort::by(&mut order, |&a, &b| {
            let [a, b] = [end(&arcs[a]), end(&arcs[b])];
            a.place.total_cmp(&b.place).then(a.drift.total_cmp(&b.drift))
        });
        order
    };
    let mut next = vec![None; arcs.len()];
    for (leaving, entering) in in_order(|arc| arc.exit).into_iter().zip(in_order(|arc| arc.entry)) {
        next[leaving] = Some(entering);
    }

    let mut pieces = Vec::new();
    for mut index in 0..arcs.len() {
        let mut ring: Vec<Vec2> = Vec::new();
        while let Some(following) = next[index].take() {
            let Arc { entry, corners, exit } = &arcs[index];
            ring.extend([&entry.point].into_iter().chain(corners).chain([&exit.point]).map(|point| point.as_vec2()));
            index = following;
        }
        ring.dedup();
        if ring.len() > 1 && ring.first() == ring.last() {
            ring.pop();
        }
        pieces.extend((!ring.is_empty()).then_some(ring));
    }
    pieces
}
