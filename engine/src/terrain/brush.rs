//! Any shape as outlines, with chords for its arcs.

use super::Outlines;
use super::combine::overlay;
use crate::Shape;
use crate::error::{Error, Result, check};
use crate::geometry::{Lattice, Piece, crack_within, reach_of, trace};
use glam::DVec2;
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay_rule::OverlayRule;
use std::f64::consts::TAU;

/// The least and the most that a chord turns by.
const CHORD_TURNS: [f64; 2] = [TAU / 1024.0, TAU / 8.0];

/// The outlines of a shape in its body's frame. An arc becomes chords that are within `tolerance` of it, in world units, or
/// 1,024 to a turn if those are fewer.
///
/// # Errors
/// If a world would refuse the shape, it has no area, or `tolerance` is not above zero.
pub fn outlines_of(shape: &Shape, tolerance: f32) -> Result<Outlines> {
    check::positive("tolerance", tolerance)?;
    let mut pieces = Vec::new();
    shape.pieces(&mut pieces)?;
    let cover = cover_of(&pieces, tolerance.into())?;
    let lattice = Lattice::of_singles(reach_of(&mut cover.iter().flatten().copied()));
    let rings = Vec::from_iter(cover.iter().map(|ring| ring.iter().map(|&point| lattice.knot(point)).collect()));
    Ok(lattice.outlines(&overlay([&rings, &[]], OverlayRule::Union, FillRule::Positive).concat()))
}

/// Rings that wind counter-clockwise, once or more, about all that the pieces of one shape cover.
pub(super) fn cover_of(pieces: &[Piece], tolerance: f64) -> Result<Vec<Vec<DVec2>>> {
    if pieces[0].hull.radius > 0.0 {
        return Ok(pieces.iter().map(|piece| rounded(piece, tolerance)).collect());
    }
    if !pieces[0].hull.is_sharp_polygon() {
        return Err(Error::NotApplicable("a segment or a chain has no area unless it is rounded"));
    }
    let reach = reach_of(&mut pieces.iter().flat_map(Piece::corners));
    let lattice = Lattice::of_singles(reach);
    let rings = trace(pieces, lattice, crack_within(reach));
    Ok(rings.iter().map(|ring| ring.iter().map(|&knot| lattice.point(knot)).collect()).collect())
}

fn rounded(piece: &Piece, tolerance: f64) -> Vec<DVec2> {
    let radius = f64::from(piece.hull.radius);
    // A chord that turns by t is about r t² / 8 from its arc.
    let widest = (8.0 * tolerance / radius).sqrt().clamp(CHORD_TURNS[0], CHORD_TURNS[1]);
    let corners = piece.hull.corners();
    let mut ring = Vec::new();
    for (index, center) in piece.corners().enumerate() {
        let [from, to] = [index + corners.len() - 1, index].map(|face| corners[face % corners.len()].normal.as_dvec2());
        let turn = if corners.len() == 1 { TAU } else { libm::atan2(from.perp_dot(to).abs(), from.dot(to)) };
        let chords = (turn / widest).ceil().clamp(1.0, f64::MAX);
        ring.extend((0..chords as u32).map(|chord| {
            let (sine, cosine) = libm::sincos(turn * f64::from(chord) / chords);
            center + radius * DVec2::new(cosine, sine).rotate(from)
        }));
        ring.push(center + radius * to);
    }
    ring
}
