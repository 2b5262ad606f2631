//! The geometry of an item, and its outline as straight lines.

use crate::JointKind;
use glam::{DVec2, Vec2};
use std::f64::consts::{PI, TAU};

/// Geometry in the world, in world units.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Figure<'a> {
    /// A disc.
    #[non_exhaustive]
    Circle {
        /// The middle.
        center: DVec2,
        /// Above zero.
        radius: f32,
        /// The body's x axis, of length one. A spoke along it shows the turning.
        axis: Vec2,
    },
    /// A polygon and all within `radius` of it. It may be concave unless
    /// [`convex_parts`](super::DrawOptions::convex_parts) is set.
    #[non_exhaustive]
    Polygon {
        /// The corners, counter-clockwise.
        points: &'a [DVec2],
        /// Zero for sharp corners.
        radius: f32,
    },
    /// A polygon with holes, or several, and all within `radius` of that.
    #[non_exhaustive]
    Outlines {
        /// The corners of each outline, with the inside on their left: holes run clockwise.
        outlines: &'a [Vec<DVec2>],
        /// Zero for sharp corners.
        radius: f32,
    },
    /// All within `radius` of a line: a segment, a capsule or a chain.
    #[non_exhaustive]
    Line {
        /// The points that it runs through.
        points: &'a [DVec2],
        /// Whether it also runs from the last to the first. It has no inside even so.
        closed: bool,
        /// Zero for no thickness.
        radius: f32,
    },
    /// A joint.
    #[non_exhaustive]
    Joint {
        /// Its kind.
        kind: JointKind,
        /// The first anchor, a pulley's two wheels, and the second anchor.
        points: &'a [DVec2],
    },
    /// A point of a collision.
    #[non_exhaustive]
    Contact {
        /// Midway between the two surfaces.
        point: DVec2,
        /// Of length one, from the first shape to the second.
        normal: Vec2,
    },
}

/// In pixels.
const ANCHOR_RADIUS: f64 = 2.5;
const NORMAL_LENGTH: f64 = 6.0;
const CURVE_ERROR: f64 = 0.1;
/// The least and the most that a piece of an arc turns by.
const ARC_PIECES: [f64; 2] = [TAU / 1024.0, TAU / 8.0];

impl Figure<'_> {
    /// Calls `strip` with each run of straight lines that outlines the figure. A run that closes ends with its first
    /// point again, and has the figure's inside on its left.
    ///
    /// `pixel` is the size of a pixel in world units. Curves are right to a tenth of it, with at most 1,024 lines to
    /// a turn. A joint is a line with a small ring at each point, and a contact a short line along its normal.
    pub fn outlines(&self, pixel: f64, mut strip: impl FnMut(&[DVec2])) {
        let pixel = if pixel.is_finite() { pixel.abs() } else { 0.0 };
        let mut around = |core: &mut dyn Iterator<Item = &DVec2>, radius: f64| {
            strip(&grown(core.copied().collect(), radius, pixel));
        };
        match *self {
            Self::Circle { center, radius, .. } => around(&mut [center].iter(), radius.into()),
            Self::Polygon { points, radius } | Self::Line { points, closed: true, radius: radius @ 0.0 } => {
                around(&mut points.iter(), radius.into());
            }
            Self::Outlines { outlines, radius } => {
                outlines.iter().for_each(|outline| around(&mut outline.iter(), radius.into()));
            }
            Self::Line { points, closed: true, radius } => {
                around(&mut points.iter(), radius.into());
                around(&mut points.iter().rev(), radius.into());
            }
            Self::Line { points, radius: 0.0, .. } => strip(points),
            Self::Line { points, radius, .. } => around(&mut points.iter().chain(points.iter().rev()), radius.into()),
            Self::Joint { points, .. } => {
                points.iter().for_each(|point| around(&mut [point].into_iter(), ANCHOR_RADIUS * pixel));
                strip(points);
            }
            Self::Contact { point, normal } => {
                let half = 0.5 * NORMAL_LENGTH * pixel * normal.as_dvec2();
                strip(&[point - half, point + half]);
            }
        }
    }
}

/// The closed line that runs `radius` to the right of a closed core.
fn grown(mut core: Vec<DVec2>, radius: f64, pixel: f64) -> Vec<DVec2> {
    core.dedup();
    if core.len() > 1 && core.first() == core.last() {
        core.pop();
    }
    let mut line = Vec::new();
    if radius > 0.0 {
        // A chord that turns by t is about r t² / 8 from its arc.
        let piece = (8.0 * CURVE_ERROR * pixel / radius).sqrt().clamp(ARC_PIECES[0], ARC_PIECES[1]);
        for (index, &corner) in core.iter().enumerate() {
            let [before, after] = [core.len() - 1, 1].map(|ahead| core[(index + ahead) % core.len()]);
            round_corner(&mut line, corner, [corner - before, after - corner], radius, piece);
        }
    } else {
        line = core;
    }
    line.extend(line.first().copied());
    line
}

fn round_corner(line: &mut Vec<DVec2>, corner: DVec2, edges: [DVec2; 2], radius: f64, piece: f64) {
    let [from, to] = edges.map(|edge| -edge.perp().normalize_or(DVec2::Y));
    let sine = from.perp_dot(to);
    let cosine = from.dot(to);
    let turn = match edges[0] {
        DVec2::ZERO => TAU,
        _ if sine == 0.0 && cosine < 0.0 => PI,
        _ => libm::atan2(sine, cosine),
    };
    if turn > 0.0 {
        let pieces = (turn / piece).ceil();
        let (sin, cos) = libm::sincos(turn / pieces);
        let spokes = std::iter::successors(Some(radius * from), |&spoke| Some(DVec2::new(cos, sin).rotate(spoke)));
        line.extend(spokes.take(pieces as usize + usize::from(turn < TAU)).map(|spoke| corner + spoke));
    } else if edges.iter().all(|edge| -sine * radius < (1.0 + cosine) * edge.length()) {
        // In a hollow the two sides meet r tan(t / 2) short of the corner.
        line.push(corner + radius * (from + to) / (1.0 + cosine));
    } else {
        // They meet beyond an edge's end. A detour through the corner stays inside the figure.
        line.extend([corner + radius * from, corner, corner + radius * to]);
    }
}
