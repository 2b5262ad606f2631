//! Breaks outlines into the cells of a Voronoi diagram.

use super::Outlines;
use super::combine::{clipped, knots_of, overlay};
use crate::error::{Result, check};
use crate::geometry::{Lattice, check_outlines, reach_of};
use glam::{DVec2, Vec2};
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay_rule::OverlayRule;

/// Each point's cell is cut by all the other points.
const MOST_POINTS: usize = 1024;

/// Breaks outlines into shards, each of which is what lies nearer to one of the `points` than to any other. Points that crowd
/// about an impact give small shards there.
///
/// The shards come in the order of the points. A point gives none if nothing is nearest to it, and several if that is in pieces.
///
/// ```
/// # use skerry2d::prelude::*;
/// # use skerry2d::terrain::{area, fracture, outlines_of};
/// let pane = outlines_of(&Shape::rectangle(4.0, 2.0), 0.01)?;
/// let shards = fracture(&pane, &[Vec2::new(0.0, 0.0), Vec2::new(2.0, 0.0)])?;
/// assert_eq!([area(&shards[0])?, area(&shards[1])?], [6.0, 2.0]);
/// # Ok::<(), Error>(())
/// ```
///
/// # Errors
/// As [`union`](super::union). Also unless there are from 1 to 1,024 points, all finite.
pub fn fracture(outlines: &[Vec<Vec2>], points: &[Vec2]) -> Result<Vec<Outlines>> {
    check_outlines(outlines)?;
    let count = points.len();
    check::that((1..=MOST_POINTS).contains(&count), "the number of points", count as f64, "from 1 to 1024")?;
    points.iter().try_for_each(|&point| check::vector("a point", point))?;
    let reach = reach_of(&mut outlines.iter().flatten().map(|point| point.as_dvec2()));
    let lattice = Lattice::of_singles(reach);
    let whole = knots_of(outlines, lattice);
    let mut shards = Vec::new();
    for (_, &point) in points.iter().enumerate().filter(|&(index, point)| !points[..index].contains(point)) {
        let cell = cell_of(point, points, reach).into_iter().map(|corner| lattice.knot(corner)).collect();
        let islands = overlay([&whole, &[cell]], OverlayRule::Intersect, FillRule::EvenOdd);
        shards.extend(islands.iter().map(|island| lattice.outlines(island)));
    }
    Ok(shards)
}

/// What is nearest to `point`, of the square that has `reach` as half its side.
fn cell_of(point: Vec2, points: &[Vec2], reach: f64) -> Vec<DVec2> {
    let square = [[-reach, -reach], [reach, -reach], [reach, reach], [-reach, reach]].map(DVec2::from);
    points.iter().fold(square.to_vec(), |cell, other| {
        let [own, other] = [point, *other].map(DVec2::from);
        clipped(&cell, other - own, (other - own).dot(own.midpoint(other)))
    })
}
