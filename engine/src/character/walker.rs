//! A character on its way, and what it can stand on.

use super::surroundings::{Obstacle, Surroundings, Touch};
use super::tolerances::{MOST_RISERS, NOISE_SHARE, SKIN, SLOPE_SLACK, STRIDE_SHARE, WALL};
use super::{Buffers, Outcome, is_pebble, is_steady, riding_velocity};
use crate::error::check;
use crate::geometry::Convex;
use crate::state::{Controller, Ground, State, Status};
use glam::{DVec2, Vec2};

/// A limit on slopes, as the normal of the steepest one that is within it: along up, and across.
#[derive(Clone, Copy)]
pub(super) struct Slope {
    cosine: f64,
    sine: f64,
}

impl Slope {
    pub fn new(radians: f32) -> Self {
        let (sine, cosine) = libm::sincos(f64::from(radians) + SLOPE_SLACK);
        Self { cosine, sine }
    }

    /// Whether a surface is within the limit, given its unit normal's part along up.
    pub fn admits(self, lift: f64) -> bool {
        lift >= self.cosine
    }
}

/// A touch that bears the character.
#[derive(Clone, Copy)]
pub(super) struct Footing {
    pub touch: Touch,
    /// Whether the character does not slide down it.
    pub is_firm: bool,
}

pub(super) struct Walker<'a> {
    pub around: Surroundings<'a>,
    /// How far it has come.
    pub at: DVec2,
    /// Of unit length, or zero if the game is seen from above. Every surface is then as a wall that leans over.
    pub up: DVec2,
    pub max_climb: Slope,
    min_slide: Slope,
    pub step_height: f64,
    /// How far a step takes it on, at least.
    pub least_stride: f64,
    pub snap: f64,
    /// Whether it is on its way up, and so is not caught by the edges that it brushes.
    pub is_rising: bool,
    /// What is left of the velocity that it keeps from its last ground.
    pub inherited: DVec2,
    /// Whether it had to give way to something in the step that is being replayed.
    pub was_pushed: bool,
}

impl<'a> Walker<'a> {
    pub fn new(state: &'a State, own: &Controller, part: u32, origin: DVec2, buffers: &'a mut Buffers) -> Self {
        let options = &own.options;
        let full_skin = f64::from(options.skin.unwrap_or(SKIN * state.rules.units_per_meter));
        let mut around = Surroundings::new(state, part, origin, full_skin, buffers);
        around.dropped_from = own.dropped_from.and_then(|id| state.bodies.index_of(id).ok());
        let up = options.up.as_dvec2().normalize_or_zero();
        let stride = STRIDE_SHARE * (around.shape.reach(up) + around.shape.reach(-up) - 2.0 * full_skin);
        Self {
            around,
            at: DVec2::ZERO,
            up,
            max_climb: Slope::new(options.max_climb),
            min_slide: Slope::new(options.min_slide),
            step_height: options.step_height.map_or(stride, f64::from),
            least_stride: 0.0,
            snap: options.snap.map_or(stride, f64::from),
            is_rising: false,
            inherited: own.inherited.into(),
            was_pushed: false,
        }
    }

    /// The unit direction across up.
    pub fn side(&self) -> DVec2 {
        -self.up.perp()
    }

    pub fn obstacle(&self, touch: &Touch) -> &Obstacle {
        &self.around.obstacles[touch.obstacle]
    }

    /// The height of the lowest point of the skin.
    pub fn feet(&self) -> f64 {
        self.up.dot(self.at) - self.around.shape.reach(-self.up)
    }

    pub fn can_climb(&self, normal: DVec2) -> bool {
        self.max_climb.admits(normal.dot(self.up))
    }

    /// Whether the character would stay put on what it touches: a gentle slope, or the edge of a step.
    ///
    /// A round foot meets an edge with a steep normal, so the normal alone cannot tell a kerb from a cliff's face. What
    /// tells them apart is whether the steep part ends within a step's height.
    pub fn is_firm(&mut self, touch: &Touch) -> bool {
        let lift = touch.normal.dot(self.up);
        if self.min_slide.admits(lift) {
            return true;
        }
        let can_climb = self.can_climb(touch.normal);
        let may_be_edge = lift > WALL && !self.is_rising && !(can_climb && touch.is_on_face);
        let limit = if can_climb { self.min_slide } else { self.max_climb };
        may_be_edge && self.crest(touch, limit, self.feet() + self.step_height).is_some()
    }

    /// The height at which the touched surface, followed upward, first comes within `limit`, unless that is above `top`.
    ///
    /// On a convex part that place is its support point along the normal of the limit. A part that touches it there, and
    /// whose own support point lies steeply above, carries the steep surface on. The floor before a low lip does not.
    pub fn crest(&mut self, touch: &Touch, limit: Slope, top: f64) -> Option<f64> {
        let across = self.side() * limit.sine.copysign(touch.normal.dot(self.side()));
        let up = self.up;
        let normal = up * limit.cosine + across;
        let flush = self.around.flush;
        let body = self.obstacle(touch).body;
        let mut point = support(&self.obstacle(touch).hull, normal);
        for _ in 0..MOST_RISERS {
            if self.up.dot(point) > top + flush {
                return None;
            }
            let supports = self.around.solids_at(point, body).map(|obstacle| support(&obstacle.hull, normal));
            let excess = |way: DVec2| up.dot(way) * limit.cosine - across.dot(way).abs();
            let beyond = supports.filter(|next| excess(*next - point) > NOISE_SHARE * flush);
            match beyond.max_by(|a, b| normal.dot(*a).total_cmp(&normal.dot(*b))) {
                Some(next) => point = next,
                None => return Some(self.up.dot(point)),
            }
        }
        None
    }

    /// The footing that a touch gives alone, if any.
    fn footing_on(&mut self, touch: Touch) -> Option<Footing> {
        let is_firm = self.is_firm(&touch);
        (is_firm || self.can_climb(touch.normal)).then_some(Footing { touch, is_firm })
    }

    /// What bears the character where it is.
    pub fn footing(&mut self) -> Option<Footing> {
        // The least steep touch on each side. A steeper one on the same side can bear nothing that this does not.
        let mut flattest: [Option<(f64, usize)>; 2] = [None; 2];
        let Self { at, up, .. } = *self;
        let side = self.side();
        let mut place = 0;
        self.around.for_each_touch(at, |around, touch| {
            let lift = touch.normal.dot(up);
            let best = &mut flattest[usize::from(touch.normal.dot(side) > 0.0)];
            if best.is_none_or(|(best_lift, _)| lift > best_lift) && around.is_solid(at, touch) {
                *best = Some((lift, place));
            }
            place += 1;
        });
        let (lift, place) = flattest.into_iter().flatten().max_by(|a, b| a.0.total_cmp(&b.0))?;
        if self.min_slide.admits(lift) {
            return Some(Footing { touch: *self.around.touch(place), is_firm: true });
        }
        self.steep_footing(flattest.map(|best| best.map(|(_, place)| *self.around.touch(place))))
    }

    /// What bears the character, of a touch on its right and one on its left that are both steep enough to slide down.
    fn steep_footing(&mut self, touches: [Option<Touch>; 2]) -> Option<Footing> {
        let up = self.up;
        let footings = touches.map(|touch| self.footing_on(touch?));
        let quality = |footing: &Footing| f64::from(footing.is_firm) + footing.touch.normal.dot(up);
        let best = footings.into_iter().flatten().max_by(|a, b| quality(a).total_cmp(&quality(b)));
        match touches {
            // Two surfaces whose normals have up between them hold it, however steep each is.
            [Some(right), Some(left)] if best.is_none_or(|best| !best.is_firm) => {
                let is_wedged = left.normal.perp_dot(right.normal) > WALL;
                let touch = if left.normal.dot(up) > right.normal.dot(up) { left } else { right };
                is_wedged.then_some(Footing { touch, is_firm: true }).or(best)
            }
            _ => best,
        }
    }

    /// Where two flat sides meet, a touch is at one end of what they share. This is the shared point nearest to `target`.
    pub fn shared_point(&self, touch: &Touch, target: DVec2) -> DVec2 {
        let tangent = touch.normal.perp();
        // The interval along the tangent of a hull's foremost corners. Starting from zero, it holds the touch.
        let span = |hull: &Convex, facing: DVec2, shift: DVec2| {
            let front = hull.reach(facing) - hull.radius - self.around.skin;
            let foremost = hull.vertices().iter().filter(|vertex| facing.dot(**vertex) >= front);
            let places = foremost.map(|vertex| tangent.dot(*vertex + shift - touch.point));
            places.fold([0.0_f64; 2], |[low, high], place| [place.clamp(f64::MIN, low), place.clamp(high, f64::MAX)])
        };
        let theirs = span(&self.obstacle(touch).hull, touch.normal, DVec2::ZERO);
        let own = span(&self.around.shape, -touch.normal, self.at);
        let along = tangent.dot(target - touch.point).clamp(theirs[0], theirs[1]).clamp(own[0], own[1]);
        touch.point + tangent * along
    }

    pub fn is_on_pebble(&self, touch: &Touch) -> bool {
        self.around.yields(touch) && is_pebble(self.around.state, self.obstacle(touch).body, self.around.part)
    }

    /// The velocity at which a conveyor runs under a touch.
    pub fn belt_velocity(&self, touch: &Touch) -> DVec2 {
        let speed = self.around.state.shapes.props(self.obstacle(touch).part).material.surface_speed;
        -touch.normal.perp() * f64::from(speed)
    }

    /// The character's record, after it has come to rest on `footing`.
    pub fn outcome(&self, own: &Controller, footing: Option<Footing>, is_crushed: bool) -> Outcome {
        let ground = footing.map(|footing| self.ground(&footing, own.ground));
        let dropped_from = own.dropped_from.filter(|_| ground.is_none() && self.around.dropped_from.is_some());
        let inherited = match own.ground {
            _ if ground.is_some() || !own.options.inherits_motion => Vec2::ZERO,
            Some(left) if is_steady(self.around.state, &left, self.around.part) => {
                riding_velocity(self.around.state, &left)
            }
            _ => self.inherited.as_vec2(),
        };
        let controller = Controller { ground, is_crushed, dropped_from, inherited, ..*own };
        Outcome::new(controller, self.around.origin + self.at)
    }

    fn ground(&self, &Footing { touch, is_firm }: &Footing, before: Option<Ground>) -> Ground {
        let state = self.around.state;
        let &Obstacle { part, body, .. } = self.obstacle(&touch);
        // Under the middle of a flat foot, so that its weight does not rock the ground from corner to corner.
        let middle = self.at + self.around.shape.middle();
        let point = self.around.origin + self.shared_point(&touch, middle);
        let motion = &state.bodies.states[body as usize];
        let id = state.bodies.id(body);
        let arm = if self.is_on_pebble(&touch) { Vec2::ZERO } else { (point - motion.center).as_vec2() };
        let spin = arm.perp() * motion.angular_velocity;
        let velocity = motion.velocity + spin + self.belt_velocity(&touch).as_vec2();
        // A platform that is driven by target poses stands still between a step and its next target.
        let is_between_targets = state.bodies.status(body) == Status::Kinematic && !motion.is_moving();
        let last_velocity =
            before.filter(|before| before.body == id && is_between_targets).map(|before| before.velocity);
        let is_slope = self.can_climb(touch.normal) || self.min_slide.admits(touch.normal.dot(self.up));
        Ground {
            shape: state.shapes.id(part),
            body: id,
            point,
            normal: if is_slope { touch.normal } else { self.up }.as_vec2(),
            velocity: last_velocity
                .or(check::vector("velocity", velocity).is_ok().then_some(velocity))
                .unwrap_or(Vec2::ZERO),
            is_firm,
        }
    }
}

/// The hull's furthest point along a unit direction.
fn support(hull: &Convex, direction: DVec2) -> DVec2 {
    let further = |best: DVec2, &next: &DVec2| if direction.dot(next) > direction.dot(best) { next } else { best };
    hull.vertices().iter().fold(hull.vertices[0], further) + direction * hull.radius
}
