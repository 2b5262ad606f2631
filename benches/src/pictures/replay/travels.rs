//! Where the bodies go in the course of a run, and from that the page's first view.
//!
//! The view should hold a thrown ball's whole flight, but not the endless fall of a box that slid off the level, nor
//! one splinter's flight if that makes specks of all the rest. A body is *leaving* while it is outside the level and
//! the start's view, is moving away from them, and is not being pulled back by gravity.

use super::cast::Cast;
use crate::pictures::framing::{Framing, Region};
use skerry2d::{BodyRef, BodyType, DVec2, World};

/// The view may always grow to this many times its size.
const GROWTH: f64 = 3.0;
/// For a body that is not leaving, it may grow to this many typical shapes, which are then still a few pixels each.
const LEGIBLE_SPAN: f64 = 300.0;

/// The boxes around more and more of one body's path.
#[derive(Clone, Copy)]
struct Path {
    /// Up to the last step at which it was not leaving.
    in_play: Region,
    /// Up to the last step at which it had not fallen below the level.
    flight: Region,
    whole: Region,
}

pub struct Travels<'a> {
    start: &'a Framing,
    /// The level and the start's view.
    arena: Region,
    /// Both by `BodyId::index`.
    local_boxes: Vec<Option<Region>>,
    paths: Vec<Option<Path>>,
}

impl<'a> Travels<'a> {
    pub fn new(start: &'a Framing, cast: &Cast) -> Self {
        let arena = start.region.union(start.level.unwrap_or(Region::EMPTY));
        Self { start, arena, local_boxes: cast.local_boxes(), paths: vec![None; cast.bodies.len()] }
    }

    /// Call it after every step, so that the view does not depend on how the frames are thinned.
    pub fn watch(&mut self, world: &World) {
        for body in world.moved_bodies() {
            let index = body.id().index();
            let Some(local_box) = self.local_boxes[index] else { continue };
            let place = placed(local_box, body);
            let side = side_of(self.arena, place);
            let gravity_scale = if body.body_type() == BodyType::Dynamic { body.gravity_scale() } else { 0.0 };
            let outward_gravity = side * (gravity_scale * world.gravity()).as_dvec2();
            let outward_velocity = side * body.velocity().as_dvec2();
            let is_leaving = (outward_velocity.cmpgt(DVec2::ZERO) & outward_gravity.cmpge(DVec2::ZERO)).any();
            let has_fallen = is_leaving && outward_gravity.max_element() > 0.0;

            let path = self.paths[index].get_or_insert(Path { in_play: place, flight: place, whole: place });
            path.whole = path.whole.union(place);
            if !is_leaving {
                path.in_play = path.whole;
            }
            // With no level there is nothing to fall off, and the fall is what there is to see.
            if !has_fallen || self.start.level.is_none() {
                path.flight = path.whole;
            }
        }
    }

    pub fn first_view(&self) -> Region {
        let mut focus = Region::EMPTY;
        let mut take_in = |part: fn(&Path) -> Region, allowed: f64| {
            let parts = self.paths.iter().flatten().map(part);
            focus = parts.filter(|&part| self.span_with(part) <= allowed).fold(focus, Region::union);
            self.span_with(focus)
        };
        // What most bodies do is what the run is about, however far it takes them.
        let usual = GROWTH * self.median_span();
        let legible = LEGIBLE_SPAN * self.start.typical_size;
        let span = take_in(|path| path.in_play, libm::fmax(usual, legible));
        take_in(|path| path.flight, libm::fmax(usual, GROWTH * span));
        if focus == Region::EMPTY { self.start.region } else { self.start.taking_in(focus) }
    }

    /// The longer side of a view that holds the start and `region`.
    fn span_with(&self, region: Region) -> f64 {
        self.start.region.union(region).longer_side()
    }

    /// The span that the median body's flight needs.
    fn median_span(&self) -> f64 {
        let mut spans: Vec<f64> = self.paths.iter().flatten().map(|path| self.span_with(path.flight)).collect();
        match spans.len() {
            0 => 0.0,
            count => *spans.select_nth_unstable_by((count - 1) / 2, f64::total_cmp).1,
        }
    }
}

/// A box in the world around a box in a body's frame. `BodyRef::aabb` would be too coarse far from the origin.
fn placed(local_box: Region, body: BodyRef) -> Region {
    let rotation = body.rotation().as_dvec2();
    let middle = body.precise_position() + rotation.rotate(local_box.min.midpoint(local_box.max));
    let half_size = 0.5 * local_box.size();
    let reach = half_size.x * rotation.abs() + half_size.y * rotation.perp().abs();
    Region { min: middle - reach, max: middle + reach }
}

/// On each axis: 1 if `place` is wholly past the arena, -1 if it is wholly before it, and else 0.
fn side_of(arena: Region, place: Region) -> DVec2 {
    DVec2::from(place.min.cmpgt(arena.max)) - DVec2::from(place.max.cmplt(arena.min))
}
