//! Takes a character along a wanted translation, as far as the surfaces let it.
//!
//! The wish is split into a *run* across up and a *rise* along it. Ground keeps the run and absorbs the fall, so speed is
//! the same on every slope and nothing creeps. Walls and ceilings take away only the part that points into them.

use super::surroundings::Touch;
use super::tolerances::{MOST_CASTS, WALL};
use super::walker::{Footing, Walker};
use crate::tolerances::PARALLEL;
use glam::DVec2;

/// A step moves on by at least this many times the flush tolerance. With less, its foot would only graze the edge.
const LEAST_STRIDE: f64 = 3.0;

/// The normals of the surfaces that have stopped the character where it now is, and so have had their turn to guide it.
#[derive(Default)]
struct Corner {
    normals: [DVec2; 4],
    count: usize,
}

impl Corner {
    /// Returns whether the surface is a new one.
    fn add(&mut self, normal: DVec2) -> bool {
        let is_known =
            self.normals[..self.count].iter().any(|known| known.distance_squared(normal) < PARALLEL * PARALLEL);
        let is_new = !is_known && self.count < self.normals.len();
        if is_new {
            self.normals[self.count] = normal;
            self.count += 1;
        }
        is_new
    }
}

impl Walker<'_> {
    /// Moves by as much of `wish` as it can, and tells `stopped` of each touch that turned it aside. It takes steps only
    /// if it `can_step`, and returns whether it took one.
    pub fn slide(
        &mut self,
        mut wish: DVec2,
        ground: Option<Footing>,
        can_step: bool,
        mut stopped: impl FnMut(&Self, &Touch),
    ) -> bool {
        let mut has_stepped = false;
        let mut corner = Corner::default();
        // Starting along the ground saves the cast that would find it.
        let mut guide =
            ground.filter(|ground| ground.touch.normal.dot(wish) < 0.0 && self.can_climb(ground.touch.normal));
        guide.inspect(|ground| _ = corner.add(ground.touch.normal));
        for _ in 0..MOST_CASTS {
            let motion = guide.map_or(wish, |guide| self.deflect(wish, &guide));
            if motion.length() <= PARALLEL * self.around.flush {
                break;
            }
            let Some((fraction, touch)) = self.around.cast(self.at, motion) else {
                self.at += motion;
                break;
            };
            self.at += motion * fraction;
            wish *= 1.0 - fraction;
            if fraction * motion.length() > self.around.flush {
                corner = Corner::default();
            }
            if can_step && let Some(share) = self.step_up(wish, &touch) {
                wish *= 1.0 - share;
                corner = Corner::default();
                guide = None;
                has_stepped = true;
                continue;
            }
            stopped(self, &touch);
            if !corner.add(touch.normal) {
                break;
            }
            guide = (touch.normal.dot(wish) < 0.0).then(|| Footing { touch, is_firm: self.is_firm(&touch) });
        }
        has_stepped
    }

    /// The run and the rise. What rounding leaves of one beside the other is nothing, wherever up points.
    pub fn split(&self, wish: DVec2) -> [f64; 2] {
        let noise = PARALLEL * wish.abs().max_element();
        [self.side(), self.up].map(|axis| wish.dot(axis)).map(|part| if part.abs() > noise { part } else { 0.0 })
    }

    /// What becomes of a wish that points into a surface.
    fn deflect(&self, wish: DVec2, &Footing { touch: Touch { normal, .. }, is_firm }: &Footing) -> DVec2 {
        let side = self.side();
        let [run, rise] = self.split(wish);
        let lift = normal.dot(self.up);
        let lean = normal.dot(side);
        let along_surface = |motion: DVec2| normal.perp() * normal.perp_dot(motion);
        let slip = if is_firm || rise > 0.0 { DVec2::ZERO } else { along_surface(self.up * rise) };
        let is_uphill = run * lean < 0.0;
        if lift <= 0.0 {
            along_surface(wish)
        } else if self.can_climb(normal) {
            // Following the surface, a unit of run climbs by `-lean / lift`.
            (side - self.up * (lean / lift)) * run + slip
        } else if is_uphill && rise > 0.0 {
            // A jump may follow a steep slope, but gains no height from it.
            (self.up - side * (lift / lean)) * rise
        } else if is_uphill {
            slip
        } else if is_firm {
            side * run
        } else {
            along_surface(wish)
        }
    }

    /// Goes onto what stopped the run, if that is a step. Returns the share of the wish that this used up.
    fn step_up(&mut self, wish: DVec2, blocker: &Touch) -> Option<f64> {
        let side = self.side();
        let [run, _] = self.split(wish);
        let is_in_the_way = run * blocker.normal.dot(side) < 0.0 && !self.can_climb(blocker.normal);
        if !is_in_the_way || self.step_height == 0.0 {
            return None;
        }
        // On an edge the feet hang below what they stand on, and a step counts from the higher of the two.
        let feet = self.feet();
        let stood_on = self.footing().map(|footing| self.up.dot(footing.touch.point));
        let top = stood_on.filter(|&height| height > feet).unwrap_or(feet) + self.step_height;
        let crest = self.crest(blocker, self.max_climb, top)?;

        // Up, and no higher than it must, so that it fits under a lintel. Then on, and down again.
        let flush = self.around.flush;
        let start = self.at;
        self.advance(self.up * (crest - feet + flush));
        let raised = self.at;
        let stride = run.abs().clamp(LEAST_STRIDE * flush, f64::MAX).clamp(self.least_stride, f64::MAX);
        let ahead = self.advance(side * stride.copysign(run));
        let progress = self.at.distance(raised);
        let has_progress =
            progress >= (LEAST_STRIDE - 1.0) * flush || ahead.is_some_and(|touch| self.can_climb(touch.normal));
        if has_progress && self.advance(start - raised).is_none_or(|landing| self.is_tread(&landing, top)) {
            return Some(if ahead.is_some() { progress / stride } else { 1.0 });
        }
        self.at = start;
        None
    }

    /// Whether a step may end on this touch, and rise no higher than `top`.
    fn is_tread(&mut self, landing: &Touch, top: f64) -> bool {
        let is_low = self.up.dot(landing.point) <= top + self.around.flush;
        let bears = landing.normal.dot(self.up) > WALL;
        is_low && (self.can_climb(landing.normal) || (bears && self.crest(landing, self.max_climb, top).is_some()))
    }

    /// Moves straight until something stops it, and returns that.
    pub fn advance(&mut self, motion: DVec2) -> Option<Touch> {
        let hit = self.around.cast(self.at, motion);
        self.at += motion * hit.map_or(1.0, |(fraction, _)| fraction);
        hit.map(|(_, touch)| touch)
    }

    /// What bears the character at the end of a move. If it `was_grounded`, it is pulled down to ground within reach.
    pub fn settle(&mut self, was_grounded: bool) -> Option<Footing> {
        let footing = self.footing();
        // Only a cast can tell where a steep edge stops it. A gap along the normal is a drop of `gap / lift`, and an edge
        // that the foot only grazes lets it pass.
        let has_landed = footing.is_some_and(|footing| self.can_climb(footing.touch.normal));
        if has_landed || !was_grounded || self.is_rising || self.snap == 0.0 {
            return footing;
        }
        let start = self.at;
        let below = self.advance(-self.up * self.snap).and_then(|_| self.footing());
        if below.is_none() {
            self.at = start;
        }
        below.or(footing)
    }
}
