//! What is solid around a character, and where the character touches it or would meet it.
//!
//! Everything is in double precision, and is measured from where the character began.

use super::Buffers;
use super::tolerances::{FASTEST_PUSHER, FLUSH_SHARE, NOISE_SHARE, SUNK_SHARE};
use crate::BodyType;
use crate::collide::one_way::{ONE_WAY_CONE, STEEPEST_BEND, solid_side};
use crate::collide::{Joining, solid};
use crate::geometry::{
    Convex, Gap, Hull, Impact, Mover, Placed, Solid, Surface, SurfaceBuilder, gap, heads_into, impact,
};
use crate::sort;
use crate::state::{State, Status};
use glam::DVec2;
use skerry2d_broadphase::{Aabb, Selection};
use skerry2d_solver::BodyState;
use skerry2d_solver::lanes::Float;

/// An axis-aligned box.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bounds {
    min: DVec2,
    max: DVec2,
}

impl Bounds {
    const EMPTY: Self = Self { min: DVec2::INFINITY, max: DVec2::NEG_INFINITY };

    fn of(hull: &Convex) -> Self {
        let corners = hull.vertices().iter().map(|&vertex| Self { min: vertex, max: vertex });
        corners.fold(Self::EMPTY, Self::union).grown(hull.radius)
    }

    fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    fn grown(self, margin: f64) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    fn moved(self, shift: DVec2) -> Self {
        Self { min: self.min + shift, max: self.max + shift }
    }

    fn overlaps(self, other: Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    fn contains(self, other: Self) -> bool {
        self.min.cmple(other.min).all() && other.max.cmple(self.max).all()
    }
}

/// A part that is solid to the character.
#[derive(Clone, Copy, Debug)]
pub(super) struct Obstacle {
    pub part: u32,
    pub body: u32,
    pub hull: Convex,
    bounds: Bounds,
    /// For a one-way platform, the unit direction from which it is solid.
    pub solid_side: Option<DVec2>,
}

/// Where the character touches an obstacle, or is nearest to it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Touch {
    /// Its place among the obstacles that were gathered.
    pub obstacle: usize,
    /// From the skin, so negative inside that.
    pub distance: f64,
    /// Out of the obstacle.
    pub normal: DVec2,
    /// On the obstacle.
    pub point: DVec2,
    /// Whether the normal is that of a face.
    pub is_on_face: bool,
}

pub(crate) type Sees<'a> = &'a dyn Fn(u32) -> bool;

pub(super) struct Surroundings<'a> {
    pub state: &'a State,
    /// The character's own part.
    pub part: u32,
    /// That part's hull, or one that is being tried in its place.
    pub hull: &'a Hull,
    /// Which parts a move may meet at all.
    pub sees: Sees<'a>,
    pub origin: DVec2,
    /// The character where it began, grown by its skin.
    pub shape: Convex,
    bounds: Bounds,
    /// The skin that the character would like to keep, and the part of it that there is room for.
    pub full_skin: f64,
    pub skin: f64,
    pub flush: f64,
    /// All that overlaps `region`, which grows as it is needed. A new obstacle is appended, so places last.
    pub obstacles: &'a mut Vec<Obstacle>,
    region: Bounds,
    /// The touches at the place that was last asked about.
    touches: &'a mut Vec<Touch>,
    touched_at: Option<DVec2>,
    builder: &'a mut SurfaceBuilder,
    /// The parts whose surfaces have been worked out. A move meets the same seam several times.
    surfaces: &'a mut Vec<(u32, Option<Surface>)>,
    /// The share of the last step's motion that is taken back from the obstacles, while that step is replayed.
    lag: f32,
    /// A body whose one-way platforms are open.
    pub dropped_from: Option<u32>,
    /// Whether all one-way platforms are.
    pub ignores_one_way: bool,
    /// A body that casts pass through.
    pub carrier: Option<u32>,
}

impl<'a> Surroundings<'a> {
    /// `origin` is where the character's body is taken to be.
    pub fn new(state: &'a State, part: u32, origin: DVec2, skin: f64, buffers: &'a mut Buffers) -> Self {
        let Buffers { obstacles, touches, builder, surfaces, .. } = buffers;
        obstacles.clear();
        surfaces.clear();
        let shape = Convex::new(&state.placed(part), state.bodies.origin(state.shapes.body(part)));
        let mut around = Self {
            state,
            part,
            hull: state.shapes.hull(part),
            sees: &|_| true,
            origin,
            shape,
            bounds: Bounds::EMPTY,
            full_skin: skin,
            skin: 0.0,
            flush: 0.0,
            obstacles,
            region: Bounds::EMPTY,
            touches,
            touched_at: None,
            builder,
            surfaces,
            lag: 0.0,
            dropped_from: None,
            ignores_one_way: false,
            carrier: None,
        };
        around.set_skin(skin);
        around
    }

    pub fn set_skin(&mut self, skin: f64) {
        if std::mem::replace(&mut self.skin, skin) == skin {
            return;
        }
        self.flush = f64::from(self.state.rules.tolerances().flush).clamp(0.0, FLUSH_SHARE * skin);
        self.shape.radius = f64::from(self.hull.radius) + skin;
        self.bounds = Bounds::of(&self.shape);
        self.touched_at = None;
    }

    /// Has the character take another form where it began.
    pub fn try_hull(&mut self, placed: &Placed<'a>) {
        self.hull = placed.hull;
        self.shape = Convex::new(placed, self.origin);
        let skin = std::mem::take(&mut self.skin);
        self.set_skin(skin);
    }

    /// Puts the obstacles where they were with this share of the last step still to come. Their places are forgotten.
    pub fn set_lag(&mut self, lag: f32) {
        self.lag = lag;
        self.obstacles.clear();
        self.surfaces.clear();
        self.region = Bounds::EMPTY;
        self.touched_at = None;
    }

    /// A body's pose at the present lag.
    pub fn pose(&self, body: u32) -> BodyState {
        let mut pose = self.state.bodies.states[body as usize];
        if self.lag > 0.0 {
            let travel = &self.state.caches.travels[body as usize];
            pose.center -= travel.shift.as_dvec2() * f64::from(self.lag);
            pose.set_angle(pose.angle - f64::from(travel.turn) * f64::from(self.lag));
        }
        pose
    }

    /// The furthest that an obstacle went in the last step, of those that may have come near the character.
    pub fn furthest_travel(&self) -> f32 {
        let state = self.state;
        let own = state.shapes.body(self.part);
        let near = self.bounds.grown(self.skin);
        let mut furthest = 0.0_f32;
        state.caches.broadphase.query_moving(
            &self.in_world(near.grown(self.pusher_reach())),
            Selection::ALL.without(own),
            |part| {
                let travel = state.caches.travels[state.shapes.body(part) as usize].distance();
                let reach = f64::from(travel).clamp(0.0, self.pusher_reach());
                let is_near = || Bounds::of(&Convex::new(&state.placed(part), self.origin)).overlaps(near.grown(reach));
                if travel > furthest && is_near() && state.filter().blocks(self.part, part) {
                    furthest = travel;
                }
            },
        );
        furthest
    }

    fn pusher_reach(&self) -> f64 {
        let height = 2.0 * self.hull.outer_radius;
        height.at_least(FASTEST_PUSHER * self.state.rules.units_per_meter).into()
    }

    fn in_world(&self, bounds: Bounds) -> Aabb {
        Aabb::rounded_outward(self.origin + bounds.min, self.origin + bounds.max)
    }

    /// Gathers at once what a motion from the start may meet, give or take `detour`. One search costs less than two.
    pub fn expect(&mut self, motion: DVec2, detour: DVec2) {
        let ends = self.swept(motion - detour, 2.0 * detour);
        self.cover(ends.union(self.bounds.grown(self.contact_margin())));
    }

    /// Whether no sleeping body that the character collides with is within the contact margin of where it began.
    pub fn is_clear_of_sleepers(&self) -> bool {
        self.region.contains(self.bounds.grown(self.contact_margin()))
            && self.obstacles.iter().all(|obstacle| self.state.bodies.status(obstacle.body) != Status::Asleep)
    }

    fn contact_margin(&self) -> f64 {
        self.state.rules.tolerances().margin.into()
    }

    fn swept(&self, at: DVec2, motion: DVec2) -> Bounds {
        self.bounds.moved(at).union(self.bounds.moved(at + motion))
    }

    /// Makes sure that all that overlaps `needed` was gathered.
    fn cover(&mut self, needed: Bounds) {
        if self.region.contains(needed) {
            return;
        }
        let state = self.state;
        let covered = self.region;
        self.region = covered.union(needed.grown(2.0 * self.skin));
        let reach = if self.lag > 0.0 { self.pusher_reach() } else { 0.0 };
        let known = self.obstacles.len();
        state.caches.broadphase.query(&self.in_world(self.region.grown(reach)), Selection::ALL, |part| {
            if part == self.part || !state.filter().blocks(self.part, part) {
                return;
            }
            let body = state.shapes.body(part);
            let hull = Convex::new(&state.shapes.placed(part, &self.pose(body)), self.origin);
            let bounds = Bounds::of(&hull);
            // The broadphase's padded boxes depend on the world's history, and no result may.
            let is_in_reach = || {
                reach == 0.0
                    || Bounds::of(&Convex::new(&state.placed(part), self.origin)).overlaps(self.region.grown(reach))
            };
            let is_new = || !bounds.overlaps(covered) || self.obstacles[..known].iter().all(|old| old.part != part);
            if bounds.overlaps(self.region) && is_in_reach() && is_new() && (self.sees)(part) {
                let solid_side = solid_side(state, part).map(DVec2::from);
                self.obstacles.push(Obstacle { part, body, hull, bounds, solid_side });
            }
        });
        sort::unstable_by_key(&mut self.obstacles[known..], |obstacle| obstacle.part);
    }

    /// Half the least width of the character's own shape.
    pub fn inner_radius(&self) -> f64 {
        self.hull.inner_radius.into()
    }

    /// Whether the solver moves the obstacle out of the character's way.
    pub fn yields(&self, touch: &Touch) -> bool {
        self.state.bodies.summaries[self.obstacles[touch.obstacle].body as usize].yields
    }

    /// Visits each obstacle that the character at `at` would touch or overlap with its full skin. One-way platforms are
    /// visited from any side.
    pub fn for_each_touch(&mut self, at: DVec2, mut visit: impl FnMut(&Self, &Touch)) {
        if self.touched_at != Some(at) {
            self.find_touches(at);
        }
        self.touches.iter().for_each(|touch| visit(self, touch));
    }

    /// One of the touches that were last visited, by its place among them.
    pub fn touch(&self, place: usize) -> &Touch {
        &self.touches[place]
    }

    fn find_touches(&mut self, at: DVec2) {
        let reach = self.flush + (self.full_skin - self.skin);
        let near = self.bounds.moved(at).grown(reach);
        self.cover(near);
        self.touches.clear();
        self.touched_at = Some(at);
        let mover = self.shape.moved(at);
        for index in 0..self.obstacles.len() {
            let obstacle = &self.obstacles[index];
            let is_near = |between: &Gap| between.distance <= reach;
            let Some(alone) = obstacle.bounds.overlaps(near).then(|| gap(&obstacle.hull, &mover)).filter(is_near)
            else {
                continue;
            };
            let meet = |solid: &Solid| solid.gap(&Mover::new(&mover, solid.flush), alone);
            let is_passing = obstacle.solid_side.is_some() && self.is_sunk(alone.distance);
            let on_outline = if is_passing { None } else { self.near_seam(index, alone.points[0], meet) };
            if let Some(Gap { distance, normal, points: [point, _] }) =
                on_outline.unwrap_or(Some(alone)).filter(is_near)
            {
                let touch = self.touch_on(index, distance, normal, point);
                self.touches.push(touch);
            }
        }
    }

    fn touch_on(&self, obstacle: usize, distance: f64, normal: DVec2, point: DVec2) -> Touch {
        let is_on_face = self.obstacles[obstacle].hull.face_with(normal).is_some();
        Touch { obstacle, distance, normal, point, is_on_face }
    }

    /// Calls `meet` with an obstacle and its surface, unless no other is near this point of it.
    fn near_seam<T>(&mut self, obstacle: usize, point: DVec2, meet: impl FnOnce(&Solid) -> T) -> Option<T> {
        let state = self.state;
        let Obstacle { part, hull, .. } = &self.obstacles[obstacle];
        let near = Bounds { min: point, max: point }.grown(2.0 * f64::from(state.rules.tolerances().flush));
        if hull.count == 1 || !self.obstacles.iter().any(|other| other.part != *part && other.bounds.overlaps(near)) {
            return None;
        }
        // What the character may pass into covers nothing but its like.
        let Self { part: own, lag, sees, .. } = *self;
        let is_fixed = |part: u32| {
            let body = state.shapes.body(part);
            !state.bodies.summaries[body as usize].yields && state.characters.get(body).is_none()
        };
        let is_one_way = |part: u32| state.shapes.props(part).one_way.is_some();
        // Surfaces are found for the present poses, which are not those of a step that is being replayed.
        let is_in_place =
            |part: u32| lag == 0.0 || state.caches.travels[state.shapes.body(part) as usize].distance() == 0.0;
        let joins = |part: u32, other: u32| {
            ((is_fixed(other) && is_in_place(part) && is_in_place(other))
                || state.shapes.body(other) == state.shapes.body(part))
                && (is_one_way(part) || !is_one_way(other))
                && state.filter().blocks(own, other)
                && sees(other)
        };
        let place = self.surfaces.iter().position(|(known, _)| known == part).unwrap_or_else(|| {
            let surface = Joining { state, selection: Selection::ALL, joins }.surface(*part, self.builder);
            self.surfaces.push((*part, surface));
            self.surfaces.len() - 1
        });
        Some(meet(&solid(state, *part, hull, self.surfaces[place].1.as_ref()?)))
    }

    /// The first obstacle that stops a motion from `at`, and the share of the motion before it.
    pub fn cast(&mut self, at: DVec2, motion: DVec2) -> Option<(f64, Touch)> {
        let swept = self.swept(at, motion);
        self.cover(swept);
        let mover = self.shape.moved(at);
        let noise = NOISE_SHARE * self.flush;
        let mut first: Option<(f64, Touch)> = None;
        for index in 0..self.obstacles.len() {
            let obstacle = &self.obstacles[index];
            if !obstacle.bounds.overlaps(swept) || Some(obstacle.body) == self.carrier {
                continue;
            }
            let stops_sooner = |found: &Impact| {
                first.is_none_or(|(fraction, _)| found.fraction < fraction) && heads_into(motion, found.normal)
            };
            let Some(alone) = impact(&obstacle.hull, &mover, motion, noise).filter(stops_sooner) else { continue };
            // The path may clip a corner by the flush tolerance. A face stops it at the skin, or the two would add up.
            let may_graze = obstacle.hull.face_with(alone.normal).is_none() || -alone.normal.dot(motion) <= noise;
            if may_graze && impact(&obstacle.hull, &mover, motion, self.flush).is_none() {
                continue;
            }
            let meet = |solid: &Solid| solid.impact(&mover, motion, alone, f64::INFINITY, |_, _| None);
            let on_outline = self.near_seam(index, alone.point, meet);
            if let Some(Impact { fraction, point, normal, depth }) =
                on_outline.unwrap_or(Some(alone)).filter(stops_sooner)
            {
                let touch = self.touch_on(index, -depth, normal, point);
                if self.is_solid(at + motion * fraction, &touch) {
                    first = Some((fraction, touch));
                }
            }
        }
        first
    }

    /// Whether a point that goes from `start` by `motion` enters a solid that the solver does not move. It may leave one that it
    /// begins in, which may be made of many parts: the static world, or one body.
    pub fn is_crossing(&mut self, start: DVec2, motion: DVec2) -> bool {
        // A dot of this size does not fit through the crack at a seam.
        let dot = Convex::of_point(start).grown(self.flush);
        let path = Bounds::of(&dot).union(Bounds::of(&dot).moved(motion));
        self.cover(path);
        let state = self.state;
        // For each part that is met: its solid, and the shares of the motion at which the dot enters and leaves it.
        let mut spans: Vec<(Option<u32>, f64, f64)> = Vec::new();
        for Obstacle { body, hull, bounds, solid_side, .. } in self.obstacles.iter() {
            let is_soft = state.bodies.summaries[*body as usize].yields || state.characters.get(*body).is_some();
            if is_soft || solid_side.is_some() || !bounds.overlaps(path) {
                continue;
            }
            if let Some(entry) = impact(hull, &dot, motion, 0.0) {
                let exit = impact(hull, &dot.moved(motion), -motion, 0.0).map_or(1.0, |back| 1.0 - back.fraction);
                spans.push(((state.bodies.kind(*body) != BodyType::Static).then_some(*body), entry.fraction, exit));
            }
        }
        // Until the dot first comes out into the open, each part must be entered from one of the same solid.
        let is_reached = |&(solid, entry, _): &(Option<u32>, f64, f64)| {
            entry == 0.0 || spans.iter().any(|&(other, before, exit)| other == solid && before < entry && entry <= exit)
        };
        !spans.iter().all(is_reached)
    }

    /// Whether an obstacle that the character touches at `at` holds it. Only a one-way platform may not.
    pub fn is_solid(&self, at: DVec2, touch: &Touch) -> bool {
        self.obstacles[touch.obstacle].solid_side.is_none()
            || (self.faces_solid_side(touch) && !self.is_sunk(touch.distance) && !self.continues_sunk_part(at, touch))
    }

    /// Whether the touch is on a side from which the obstacle can be solid.
    pub fn faces_solid_side(&self, touch: &Touch) -> bool {
        let Obstacle { solid_side, body, .. } = self.obstacles[touch.obstacle];
        let is_open = self.ignores_one_way || self.dropped_from == Some(body);
        solid_side.is_none_or(|side| side.dot(touch.normal) > f64::from(ONE_WAY_CONE) && !is_open)
    }

    pub fn is_sunk(&self, distance: f64) -> bool {
        distance < -SUNK_SHARE * self.skin
    }

    /// Whether the touch is on the same surface as a one-way part that the character is passing through: on the corner of
    /// the next tile, or on the next link of a chain.
    fn continues_sunk_part(&self, at: DVec2, touch: &Touch) -> bool {
        let touched = &self.obstacles[touch.obstacle];
        let leader = |obstacle: &Obstacle| self.state.shapes.parts[obstacle.part as usize].leader;
        let mover = self.shape.moved(at);
        let mut others = self.obstacles.iter().filter(|other| other.part != touched.part);
        others.any(|other| {
            let Some(side) = other.solid_side.filter(|_| other.bounds.overlaps(self.bounds.moved(at))) else {
                return false;
            };
            let between = gap(&other.hull, &mover);
            let adjoins = |hull: &Convex| gap(&other.hull, hull).distance <= 2.0 * self.flush;
            let is_next_corner = || !touch.is_on_face && adjoins(&Convex::of_point(touch.point));
            // A link that stands upright is walked through, and must not open the floor beside it.
            let is_level = side.dot(between.normal).abs() > f64::from(ONE_WAY_CONE);
            // A wide foot may meet a link that is not the very next, but that lies no lower than a surface could bend.
            let offset = touch.point - between.points[0];
            let is_in_line = -side.dot(offset) <= f64::from(STEEPEST_BEND) * side.perp_dot(offset).abs();
            let is_next_link =
                || leader(other) == leader(touched) && is_level && (is_in_line || adjoins(&touched.hull));
            self.is_sunk(between.distance) && (is_next_corner() || is_next_link())
        })
    }

    /// The obstacles that a point is on or in, and that may be one surface with `body`. One-way platforms cannot, nor can
    /// another dynamic body, which only leans there.
    pub fn solids_at(&mut self, point: DVec2, body: u32) -> impl Iterator<Item = &Obstacle> {
        let tolerance = 2.0 * self.flush;
        let probe = Convex::of_point(point);
        let near = Bounds::of(&probe).grown(tolerance);
        self.cover(near);
        let summaries = &self.state.bodies.summaries;
        self.obstacles.iter().filter(move |obstacle| {
            obstacle.solid_side.is_none()
                && (obstacle.body == body || !summaries[obstacle.body as usize].yields)
                && obstacle.bounds.overlaps(near)
                && gap(&obstacle.hull, &probe).distance <= tolerance
        })
    }
}
