//! The convex hull of a set of points, by Andrew's monotone chain.

use super::ring::turn;
use crate::error::{Error, Result, check};
use crate::sort;
use glam::Vec2;

/// The corners of the smallest convex polygon around `points`, counter-clockwise from the one with the lowest x, and
/// then the lowest y. Points along its edges are left out. [`Shape::polygon`](crate::Shape::polygon) takes the result.
///
/// ```
/// # use skerry2d::{Vec2, geometry::convex_hull};
/// let corners = convex_hull([[0.0, 2.0], [0.5, 0.5], [2.0, 0.0], [0.0, 0.0], [1.0, 1.0]])?;
/// assert_eq!(corners, [Vec2::ZERO, Vec2::new(2.0, 0.0), Vec2::new(0.0, 2.0)]);
/// # Ok::<(), skerry2d::Error>(())
/// ```
///
/// # Errors
/// If a point is not finite, or all lie on one line.
pub fn convex_hull(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Result<Vec<Vec2>> {
    // Adding zero turns -0 into +0, which the order below would tell apart.
    let mut points: Vec<Vec2> = points.into_iter().map(|point| point.into() + Vec2::ZERO).collect();
    points.iter().try_for_each(|&point| check::vector("a point", point))?;
    sort::by(&mut points, |a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let mut corners = half_hull(points.iter());
    corners.extend(half_hull(points.iter().rev()));
    if corners.len() < 3 {
        Err(Error::DegenerateShape("a hull needs 3 points that are not in line"))
    } else {
        Ok(corners)
    }
}

/// The path along sorted points that only turns left, without its end, at which the other half begins.
fn half_hull<'a>(points: impl Iterator<Item = &'a Vec2>) -> Vec<Vec2> {
    let mut path: Vec<Vec2> = Vec::new();
    for &point in points {
        while let [.., before, last] = path[..]
            && turn(before.into(), last.into(), point.into()) <= 0.0
        {
            path.pop();
        }
        path.push(point);
    }
    path.pop();
    path
}
