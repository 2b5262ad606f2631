//! Union, difference and intersection.

use super::Outlines;
use crate::error::Result;
use crate::geometry::{Knot, Lattice, check_outlines, reach_of, sides};
use glam::{DVec2, Vec2};
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay::{IntOverlayOptions, Overlay, ShapeType};
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::core::solver::Solver;
use i_overlay::i_float::int::point::IntPoint;

/// An outline and then its holes.
pub(super) type Island = Vec<Vec<Knot>>;

/// What is in either.
///
/// # Errors
/// If a point is not finite, or the outlines have more points or are larger than a shape may be.
pub fn union(first: &[Vec<Vec2>], second: &[Vec<Vec2>]) -> Result<Outlines> {
    Ok(combine(first, second, OverlayRule::Union)?.concat())
}

/// What is in the first, and not in the second.
///
/// # Errors
/// As [`union`].
pub fn difference(first: &[Vec<Vec2>], second: &[Vec<Vec2>]) -> Result<Outlines> {
    Ok(combine(first, second, OverlayRule::Difference)?.concat())
}

/// What is in both.
///
/// # Errors
/// As [`union`].
pub fn intersection(first: &[Vec<Vec2>], second: &[Vec<Vec2>]) -> Result<Outlines> {
    Ok(combine(first, second, OverlayRule::Intersect)?.concat())
}

/// The pieces that are not joined, or only at points. Each is its outline, and then its holes.
///
/// # Errors
/// As [`union`].
pub fn islands(outlines: &[Vec<Vec2>]) -> Result<Vec<Outlines>> {
    combine(outlines, &[], OverlayRule::Union)
}

/// The area within the outlines, in square units.
///
/// # Errors
/// As [`union`].
pub fn area(outlines: &[Vec<Vec2>]) -> Result<f64> {
    let widened = |outline: &Vec<Vec2>| Vec::from_iter(outline.iter().map(|point| point.as_dvec2()));
    Ok(islands(outlines)?.iter().flatten().map(|outline| signed_area(&widened(outline))).sum::<f64>() + 0.0)
}

/// Positive if the outline runs counter-clockwise.
pub(super) fn signed_area(outline: &[DVec2]) -> f64 {
    0.5 * sides(outline).map(|[start, end]| (start - outline[0]).perp_dot(end - outline[0])).sum::<f64>()
}

fn combine(first: &[Vec<Vec2>], second: &[Vec<Vec2>], rule: OverlayRule) -> Result<Vec<Outlines>> {
    check_outlines(first).and(check_outlines(second))?;
    let lattice =
        Lattice::of_singles(reach_of(&mut first.iter().chain(second).flatten().map(|point| point.as_dvec2())));
    let islands = overlay([&knots_of(first, lattice), &knots_of(second, lattice)], rule, FillRule::EvenOdd);
    Ok(islands.iter().map(|island| lattice.outlines(island)).collect())
}

pub(super) fn knots_of(outlines: &[Vec<Vec2>], lattice: Lattice) -> Vec<Vec<Knot>> {
    outlines.iter().map(|outline| outline.iter().map(|point| lattice.knot(point.as_dvec2())).collect()).collect()
}

/// Combines two sets of rings, each of which stands for what `fill` says.
pub(super) fn overlay(operands: [&[Vec<Knot>]; 2], rule: OverlayRule, fill: FillRule) -> Vec<Island> {
    let count = operands.iter().copied().flatten().map(Vec::len).sum();
    // Another crate of the program may turn its threads on. They are not ours to start.
    let solver = Solver { multithreading: None, ..Solver::AUTO };
    // By the rules of the OGC, two pieces that meet at a point are two islands.
    let mut overlay = Overlay::new_custom(count, IntOverlayOptions::ogc(), solver);
    for (rings, role) in operands.into_iter().zip([ShapeType::Subject, ShapeType::Clip]) {
        for ring in rings {
            overlay.add_path_iter(ring.iter().map(|&[x, y]| IntPoint::new(x, y)), role);
        }
    }
    let knots = |ring: Vec<IntPoint>| ring.into_iter().map(|point| [point.x, point.y]).collect();
    overlay.overlay(rule, fill).into_iter().map(|island| island.into_iter().map(knots).collect()).collect()
}

/// What is left of an outline on the side of a line that `normal` points away from. Where the outline leaves that side and comes
/// back, the result runs along the line.
pub(super) fn clipped(outline: &[DVec2], normal: DVec2, offset: f64) -> Vec<DVec2> {
    let mut kept = Vec::new();
    for [start, end] in sides(outline) {
        let [from, to] = [start, end].map(|point| normal.dot(point) - offset);
        if from <= 0.0 {
            kept.push(start);
        }
        if (from <= 0.0) != (to <= 0.0) {
            kept.push(start + (end - start) * (from / (from - to)));
        }
    }
    kept
}
