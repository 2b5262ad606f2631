//! Gets a character out of what has come too close to it.
//!
//! There may be room beyond a wall, and that is no way out: the character's middle never crosses a solid.

use super::grip::is_held;
use super::push::backing;
use super::surroundings::{Surroundings, Touch};
use super::tolerances::{ESCAPE_RADII, LOOSE_GIVE, MOST_SURFACES, SKIN_SHARES, STEEPEST_WEDGE};
use super::walker::Walker;
use crate::BodyType;
use crate::geometry::impact;
use crate::tolerances::PARALLEL;
use glam::DVec2;

/// The shifts `s` with `normal . s >= least`.
#[derive(Clone, Copy, Default)]
struct HalfPlane {
    normal: DVec2,
    least: f64,
}

/// What a character has to get out of, besides the level.
struct Pushers<'a> {
    catches: &'a dyn Fn(u32) -> bool,
    characters: bool,
}

impl Walker<'_> {
    /// Gets out of all overlaps at the start of a move. Returns whether there was room.
    pub fn get_free(&mut self, may_escape: bool) -> bool {
        if !self.make_room() {
            let outer_radius = f64::from(self.around.hull.outer_radius);
            return may_escape && self.escape(ESCAPE_RADII * outer_radius);
        }
        // Deep among tiles, their covered sides may have led it a long way round.
        if may_escape && self.at.length() > self.around.inner_radius() {
            let roundabout = std::mem::take(&mut self.at);
            if !self.escape(roundabout.length() - self.around.flush) {
                self.at = roundabout;
            }
        }
        true
    }

    /// As [`separate`](Self::separate), between steps. A dynamic character has no skin, so it is sunk in the platform that bears it.
    pub fn make_room(&mut self) -> bool {
        let Surroundings { state, part, .. } = self.around;
        self.separate(&|other| is_held(state, part, other))
    }

    /// Moves the least that restores the skin, or failing that a part of it. Returns whether there was room.
    ///
    /// `catches` says whether a one-way part holds the character however deep it is: one that has just risen into it.
    pub fn separate(&mut self, catches: &dyn Fn(u32) -> bool) -> bool {
        self.around.set_skin(self.around.full_skin);
        let from_all = self.way_out(&Pushers { catches, characters: true });
        from_all.inspect(|&shift| self.at += shift).is_some() || self.squeeze(&Pushers { catches, characters: false })
    }

    /// Makes room at the cost of other characters, who will give way in their turn, and then at that of the skin.
    fn squeeze(&mut self, pushers: &Pushers) -> bool {
        let Some(share) = self.fit(pushers) else { return false };
        // Out of a deep overlap, the way to the rest of the skin may be plain.
        share == 1.0 || self.fit(pushers).is_some()
    }

    /// Moves to where the largest share of the skin fits, and returns that share.
    fn fit(&mut self, pushers: &Pushers) -> Option<f64> {
        SKIN_SHARES.into_iter().find(|share| {
            self.around.set_skin(share * self.around.full_skin);
            self.way_out(pushers).inspect(|&shift| self.at += shift).is_some()
        })
    }

    /// Takes the deepest overlap as a half-plane, shifts by the least that satisfies all so far, and looks again. Tiles
    /// that are overlapped less are usually cleared on the way, so their covered sides never push.
    fn way_out(&mut self, pushers: &Pushers) -> Option<DVec2> {
        let mut planes = [HalfPlane::default(); MOST_SURFACES];
        let mut shift = DVec2::ZERO;
        for count in 0..MOST_SURFACES {
            planes[count] = match self.barrier(shift) {
                Some(barrier) => barrier,
                None => {
                    let Some(deepest) = self.deepest_overlap(self.at + shift, pushers) else {
                        return self.can_reach(shift).then_some(shift);
                    };
                    HalfPlane { normal: deepest.normal, least: deepest.normal.dot(shift) - deepest.distance }
                }
            };
            shift = shortest_shift(planes[count], &planes[..count])?;
            if shift.length() > STEEPEST_WEDGE * planes[0].least + self.around.full_skin {
                return None;
            }
        }
        None
    }

    /// Whether a shift that ends in the open leaves its middle on the same side of every solid. A shorter one than this cannot
    /// have taken the middle from a solid's surface to where the whole shape is clear of it.
    fn can_reach(&mut self, shift: DVec2) -> bool {
        shift.length() < 0.25 * self.around.inner_radius()
            || !self.around.is_crossing(self.at + self.around.shape.middle(), shift)
    }

    /// A wall that a long shift would cross. From beyond it, its overlap would push the wrong way.
    fn barrier(&mut self, shift: DVec2) -> Option<HalfPlane> {
        if shift.length() < 0.5 * self.around.inner_radius() {
            return None;
        }
        let (fraction, touch) = self.around.cast(self.at, shift)?;
        let overrun = -touch.normal.dot(shift) * (1.0 - fraction);
        let is_fixed = self.around.state.bodies.kind(self.obstacle(&touch).body) == BodyType::Static;
        let is_crossed = is_fixed && touch.distance >= -self.around.flush && overrun > self.around.flush;
        is_crossed.then(|| HalfPlane { normal: touch.normal, least: touch.normal.dot(shift) * fraction })
    }

    /// The solver moves a dynamic body out of the way, and it must not shove the character. So it counts only as ground, or where
    /// it has no way to go and the character has been pressed into it.
    fn deepest_overlap(&mut self, at: DVec2, pushers: &Pushers) -> Option<Touch> {
        let mut deepest: Option<Touch> = None;
        let Self { up, max_climb, .. } = *self;
        self.around.for_each_touch(at, |around, touch| {
            let obstacle = &around.obstacles[touch.obstacle];
            let is_loose = around.yields(touch) && !max_climb.admits(touch.normal.dot(up));
            let Some(distance) = (if is_loose { room_in_squeeze(around, touch) } else { Some(touch.distance) }) else {
                return;
            };
            let is_deeper = distance < deepest.map_or(-around.flush, |deepest| deepest.distance);
            let is_caught = || around.faces_solid_side(touch) && (pushers.catches)(obstacle.part);
            let is_excused = || !pushers.characters && around.state.characters.get(obstacle.body).is_some();
            if is_deeper && !is_excused() && (around.is_solid(at, touch) || is_caught()) {
                deepest = Some(Touch { distance, ..*touch });
            }
        });
        deepest
    }

    /// Moves a character that is buried, as in a floor of tiles, to the nearest room in one of eight directions. Returns
    /// whether there was any within `furthest`.
    fn escape(&mut self, mut furthest: f64) -> bool {
        let squeezed = self.around.skin;
        self.around.set_skin(self.around.full_skin);
        let up = self.up.normalize_or(DVec2::Y);
        let side = -up.perp();
        let mut best = None;
        for direction in [up, side, -side, up + side, up - side, -up, side - up, -side - up].map(DVec2::normalize) {
            if let Some(distance) = self.room_along(direction, furthest)
                && self.can_reach(direction * distance)
            {
                furthest = distance;
                best = Some(direction * distance);
            }
        }
        match best {
            Some(shift) => self.at += shift,
            None => self.around.set_skin(squeezed),
        }
        best.is_some()
    }

    /// The least distance along a unit direction at which nothing fixed is overlapped, if that is less than `limit`.
    fn room_along(&mut self, direction: DVec2, limit: f64) -> Option<f64> {
        let end = self.around.shape.moved(self.at + direction * limit);
        let mut distance = 0.0;
        loop {
            // Coming back from the limit, the character first meets an obstacle where it would leave that one.
            let mut exit = distance;
            self.around.for_each_touch(self.at + direction * distance, |around, touch| {
                let obstacle = &around.obstacles[touch.obstacle];
                if touch.distance < -around.flush && obstacle.solid_side.is_none() && !around.yields(touch) {
                    let met = impact(&obstacle.hull, &end, -direction * limit, 0.0);
                    let own =
                        met.map(|met| limit * (1.0 - met.fraction)).filter(|&own| own > distance).unwrap_or(limit);
                    exit = if own > exit { own } else { exit };
                }
            });
            if exit >= limit || exit == distance {
                return (exit < limit).then_some(exit);
            }
            distance = exit;
        }
    }
}

/// How much further a character may press a dynamic body against what cannot move, if it is doing that. The solver lets the body
/// sink into either, so both overlaps count.
fn room_in_squeeze(around: &Surroundings, touch: &Touch) -> Option<f64> {
    let gap = Some(touch.distance + around.skin).filter(|&gap| gap < 0.0)?;
    let behind = backing(around.state, around.obstacles[touch.obstacle].body, -touch.normal)?;
    Some(LOOSE_GIVE * around.inner_radius() + gap - f64::from(behind))
}

/// The shortest shift on the edge of `newest` that is in all the `earlier` half-planes. `None` if they jam.
fn shortest_shift(newest: HalfPlane, earlier: &[HalfPlane]) -> Option<DVec2> {
    let foot = newest.normal * newest.least;
    let along = newest.normal.perp();
    let mut low = f64::NEG_INFINITY;
    let mut high = f64::INFINITY;
    for plane in earlier {
        let rate = plane.normal.dot(along);
        let needed = plane.least - plane.normal.dot(foot);
        if rate > PARALLEL && needed / rate > low {
            low = needed / rate;
        } else if rate < -PARALLEL && needed / rate < high {
            high = needed / rate;
        } else if rate.abs() <= PARALLEL && needed > 0.0 {
            return None;
        }
    }
    (low <= high).then(|| foot + along * 0.0_f64.clamp(low, high))
}
