//! Carves and fills a shape in a world.
//!
//! Only the parts that the brush touches are looked at. Their outlines are traced, combined with the brush's, and split into
//! parts again. The brush crosses no edge that they share with the rest of the shape, so the new parts fit that as the old did.

use super::Outlines;
use super::brush::cover_of;
use super::combine::{Island, clipped, overlay, signed_area};
use super::loose::loose_pieces;
use crate::error::{Error, Result, check};
use crate::geometry::{
    CRACK_SHARE, Convex, Knot, Lattice, Piece, PlacedShape, crack_within, gap, outlines_of, pieces_within, reach_of,
    sides, trace,
};
use crate::state::{State, Status};
use crate::{Aabb, Shape, ShapeId, World};
use glam::DVec2;
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay_rule::OverlayRule;
use skerry2d_broadphase::Selection;

/// How many times finer the lattice of a cut is than that of single precision at the shape's furthest corner. Parts that are nearer
/// to the body's origin have finer corners, which should not move. Twice the reach then still fits `i_overlay`'s 2³⁰.
const FINENESS: f64 = 16.0;
/// A part within this many cracks of the brush counts as touched. So what is left against the other parts is no sliver.
const MARGIN_CRACKS: f64 = 8.0;

/// What [`World::carve`] has done.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Carved {
    /// The area that the brush took away, in square units.
    pub area: f64,
    /// The pieces that came loose, in the frame of the shape's body. They are no longer in the world. Each is fit for
    /// [`Shape::outlines`].
    pub loose: Vec<Outlines>,
    /// Whether nothing was left, so that the shape has been removed.
    pub is_removed: bool,
}

impl World {
    /// Takes away from a shape what `brush` covers. Arcs of either become chords, to within 5 mm times the units per metre.
    ///
    /// Where that cuts a piece in two, all but the largest come loose, unless they have an area above `largest_loose`, in square
    /// units. With zero nothing comes loose, and with infinity anything may.
    ///
    /// The shape keeps its id and its options. Only what touches the hole or a loose piece is woken, or loses its contact. The cost
    /// follows the number of parts that the brush touches, and of those that come loose.
    ///
    /// ```
    /// # use skerry2d::prelude::*;
    /// let mut world = World::new(Settings::default())?;
    /// let (_, [beam]) = world.add_body_with_shapes(Body::fixed(), [Shape::rectangle(10.0, 1.0)])?;
    /// let saw = PlacedShape::new(&Shape::rectangle(1.0, 4.0), [2.5, 0.0], 0.0)?;
    /// let carved = world.carve(beam, &saw, f32::INFINITY)?;
    /// assert_eq!((carved.area, world.shape(beam)?.area()), (1.0, 7.0));
    /// for piece in carved.loose {
    ///     world.add_body(Body::dynamic().shape(Shape::outlines(piece)))?;
    /// }
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// If the id is stale, the shape or the brush has no area, the shape is a character's, or `largest_loose` is negative or NaN.
    pub fn carve(&mut self, id: ShapeId, brush: &PlacedShape, largest_loose: f32) -> Result<Carved> {
        check::that(largest_loose >= 0.0, "the largest loose area", largest_loose, "zero or more")?;
        let state = &mut self.state;
        let (terrain, old, cover) = Terrain::under(state, id, brush, false)?;
        // Pieces that were apart before must not be taken for the two sides of a cut.
        let before = overlay([&terrain.rings_of(state, &old)?, &[]], OverlayRule::Union, FillRule::Positive);
        let carve = |island: &Island| overlay([island, &cover], OverlayRule::Difference, FillRule::Positive);
        let after = Vec::from_iter(before.iter().map(carve));
        let area = terrain.area_of(&before) - after.iter().map(|islands| terrain.area_of(islands)).sum::<f64>();
        if area <= 0.0 {
            return Ok(Carved::default());
        }

        let cuts = Vec::from_iter(after.iter().map(|islands| terrain.pieces_of(islands)));
        let pieces = Vec::from_iter(cuts.iter().flatten().flatten().copied());
        wake_around(state, &terrain, brush);
        if pieces.is_empty() && state.shapes.parts_of(terrain.leader).nth(old.len()).is_none() {
            state.discard_shape(terrain.leader);
            return Ok(Carved { area, loose: Vec::new(), is_removed: true });
        }
        let parts = state.retile(terrain.leader, &old, &pieces, terrain.reach);
        let mut rest = &parts[..];
        let mut parts_of = |side: &Vec<Piece>| rest.split_off(..side.len()).expect("each piece has a part");
        let cuts = Vec::from_iter(cuts.iter().map(|sides| sides.iter().map(&mut parts_of).collect()));
        let loose = loose_pieces(state, &terrain, &cuts, largest_loose.into());
        Ok(Carved { area, loose: terrain.take_out(state, &loose), is_removed: false })
    }

    /// Adds to a shape what `brush` covers, whether the two touch or not. Returns the area that it gained, in square units. All
    /// else is as for [`carve`](Self::carve).
    ///
    /// # Errors
    /// If the id is stale, the shape or the brush has no area, the shape is a character's, or the brush reaches further than 1e9
    /// from the body's origin.
    pub fn fill(&mut self, id: ShapeId, brush: &PlacedShape) -> Result<f64> {
        let state = &mut self.state;
        let (terrain, old, cover) = Terrain::under(state, id, brush, true)?;
        let rings = terrain.rings_of(state, &old)?;
        let [before, after] = [&[][..], &cover].map(|it| overlay([&rings, it], OverlayRule::Union, FillRule::Positive));
        let area = terrain.area_of(&after) - terrain.area_of(&before);
        let pieces = terrain.pieces_of(&after).concat();
        if area <= 0.0 || pieces.is_empty() {
            return Ok(0.0);
        }
        wake_around(state, &terrain, brush);
        state.retile(terrain.leader, &old, &pieces, terrain.reach);
        Ok(area)
    }
}

fn wake_around(state: &mut State, terrain: &Terrain, brush: &PlacedShape) {
    if state.solids().status_of(terrain.leader) != Status::Disabled {
        brush.parts().for_each(|placed| state.wake_under(terrain.leader, &placed));
    }
}

/// A shape that is being changed, and the precision of its corners. Lengths are in its body's frame.
pub(super) struct Terrain {
    leader: u32,
    /// A bound on the shape's coordinates.
    reach: f32,
    lattice: Lattice,
    /// The widest gap that rounding leaves between two parts.
    pub crack: f64,
}

impl Terrain {
    /// A shape, its parts that the brush touches, and rings that wind about the brush. The shape's reach is made to hold the brush
    /// if it `grows`.
    fn under(state: &State, id: ShapeId, brush: &PlacedShape, grows: bool) -> Result<(Self, Vec<u32>, Vec<Vec<Knot>>)> {
        let leader = state.shapes.index_of(id)?;
        let body = state.shapes.body(leader);
        check::float_mode()?;
        if state.characters.get(body).is_some() {
            return Err(Error::NotApplicable("a character's shape cannot be carved or filled"));
        }
        let slop = state.rules.tolerances().slop.into();
        cover_of(&[state.shapes.piece(leader)], slop)?;
        // A rotation in single precision is not quite of unit length.
        let rotation = state.bodies.states[body as usize].rotation.as_dvec2();
        let back = DVec2::new(rotation.x, -rotation.y) / rotation.length_squared();
        let shift = brush.position - state.bodies.origin(body);
        let mut cover = cover_of(&brush.pieces, slop)?;
        for point in cover.iter_mut().flatten() {
            *point = back.rotate(shift + brush.rotation.as_dvec2().rotate(*point));
        }

        let added = if grows { reach_of(&mut cover.iter().flatten().copied()) } else { 0.0 };
        check::that(added <= 1e9, "the brush's reach from the body's origin", added, "at most 1e9")?;
        let reach = state.shapes.reach(leader).clamp(added as f32, f32::MAX);
        let lattice = Lattice { spacing: Lattice::of_singles(reach.into()).spacing / FINENESS };
        let terrain = Self { leader, reach, lattice, crack: crack_within(reach.into()) };
        let cover = cover.into_iter().map(|ring| terrain.knots_in_reach(ring)).collect();
        let touched = terrain.parts_under(state, brush);
        Ok((terrain, touched, cover))
    }

    /// A ring on the lattice, which ends not far beyond the shape.
    fn knots_in_reach(&self, ring: Vec<DVec2>) -> Vec<Knot> {
        let limit = 2.0 * f64::from(self.reach);
        let axes = [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y];
        let ring = axes.into_iter().fold(ring, |ring, axis| clipped(&ring, axis, limit));
        // Where a vast brush is clipped, it may be rounded by more than the shape's size.
        ring.into_iter()
            .map(|point| self.lattice.knot(point.clamp(DVec2::splat(-limit), DVec2::splat(limit))))
            .collect()
    }

    /// How far from a part, in the world, to look for what may touch it in the body's frame.
    pub fn margin(&self, state: &State) -> f64 {
        let center = state.bodies.details[state.shapes.body(self.leader) as usize].mass.center;
        MARGIN_CRACKS * (self.crack + CRACK_SHARE * f64::from(center.length()))
    }

    /// At least the shape's parts that overlap a box in the world, ascending.
    pub fn parts_near(&self, state: &State, aabb: Aabb) -> Vec<u32> {
        let mut parts = Vec::new();
        if state.solids().status_of(self.leader) == Status::Disabled {
            parts.extend(state.shapes.parts_of(self.leader));
        } else {
            state.caches.broadphase.query(&aabb, Selection::ALL, |part| parts.push(part));
        }
        // The broadphase's padded boxes depend on the world's history, and no result may.
        parts.retain(|&part| state.shapes.parts[part as usize].leader == self.leader);
        parts.retain(|&part| state.placed(part).aabb().overlaps(&aabb));
        parts.sort_unstable();
        parts.dedup();
        parts
    }

    /// The parts that a brush touches, ascending. The parts of a rounded shape overlap, so they go all together.
    fn parts_under(&self, state: &State, brush: &PlacedShape) -> Vec<u32> {
        let mut parts = Vec::new();
        for placed in brush.parts() {
            let margin = self.margin(state) + CRACK_SHARE * f64::from(placed.hull.outer_radius);
            let own = Convex::new(&placed, placed.position);
            let touches =
                |&part: &u32| gap(&Convex::new(&state.placed(part), placed.position), &own).distance <= margin;
            parts.extend(self.parts_near(state, placed.search_box(margin)).into_iter().filter(touches));
        }
        if state.shapes.hull(self.leader).radius > 0.0 {
            parts = state.shapes.parts_of(self.leader).collect();
        }
        parts.sort_unstable();
        parts.dedup();
        parts
    }

    /// Rings that wind about what some of the shape's parts cover.
    fn rings_of(&self, state: &State, parts: &[u32]) -> Result<Vec<Vec<Knot>>> {
        let pieces = Vec::from_iter(parts.iter().map(|&part| state.shapes.piece(part)));
        if state.shapes.hull(self.leader).radius == 0.0 {
            return Ok(trace(&pieces, self.lattice, self.crack));
        }
        let cover = cover_of(&pieces, state.rules.tolerances().slop.into())?;
        Ok(cover.into_iter().map(|ring| self.knots_in_reach(ring)).collect())
    }

    fn points_of(&self, island: &Island) -> Vec<Vec<DVec2>> {
        island.iter().map(|ring| ring.iter().map(|&knot| self.lattice.point(knot)).collect()).collect()
    }

    fn area_of(&self, islands: &[Island]) -> f64 {
        islands.iter().flat_map(|island| self.points_of(island)).map(|ring| signed_area(&ring)).sum()
    }

    /// The convex pieces of each island. One that is no thicker than a crack is left out.
    fn pieces_of(&self, islands: &[Island]) -> Vec<Vec<Piece>> {
        let is_thick = |rings: &Vec<Vec<DVec2>>| {
            let length: f64 = rings.iter().flat_map(|ring| sides(ring)).map(|[start, end]| start.distance(end)).sum();
            rings.iter().map(|ring| signed_area(ring)).sum::<f64>() > 0.5 * length * self.crack
        };
        let thick = islands.iter().map(|island| self.points_of(island)).filter(is_thick);
        thick.map(|rings| pieces_within(&rings)).filter(|pieces| !pieces.is_empty()).collect()
    }

    /// Removes pieces, which are given as their parts. Returns the outlines of those that can be a shape.
    fn take_out(&self, state: &mut State, loose: &[Vec<u32>]) -> Vec<Outlines> {
        let outlines = loose.iter().map(|parts| {
            outlines_of(&Vec::from_iter(parts.iter().map(|&part| state.shapes.piece(part))), self.reach.into())
        });
        let is_fit = |outlines: &Outlines| Shape::outlines(outlines.clone()).pieces(&mut Vec::new()).is_ok();
        let outlines = outlines.filter(is_fit).collect();
        let parts = loose.concat();
        if !parts.is_empty() {
            if state.solids().status_of(self.leader) != Status::Disabled {
                state.wake_touching(&parts);
            }
            state.retile(self.leader, &parts, &[], self.reach);
        }
        outlines
    }
}
