//! Continuous collision: a fast body is put back to where it first touched what it would have sunk deep into.
//!
//! It keeps its velocity, and the next step's contact stops or bounces it. Paths that only graze, such as a slide
//! over seams, are left alone.

use crate::collide::Path;
use crate::geometry::Separation;
use crate::state::{Ignore, State};
use crate::{BodyType, InteractionKind};
use glam::Vec2;
use skerry2d_broadphase::{Aabb, PairKey};
use skerry2d_solver::lanes::Float;
use skerry2d_solver::{BodyState, NONE, Travel};

/// The most bodies that share a search for obstacles, and how far apart they may be, in their own radii.
const FLOCK_SIZE: usize = 64;
const FLOCK_SPAN: f32 = 40.0;

/// What the workers need to know of the bodies that fast ones are swept against.
pub(super) struct Surroundings {
    /// The furthest that any kinematic body goes in this step, if there is one.
    kinematic_travel: Option<f32>,
}

impl Surroundings {
    pub fn during_solve(state: &State) -> Self {
        let travel = |body: u32| {
            let body = &state.bodies.states[body as usize];
            (body.velocity.length() + body.angular_velocity.abs() * body.core_radius) * state.dt
        };
        Self { kinematic_travel: state.bodies.coasting.iter().map(travel).reduce(Float::at_least) }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Impact {
    pub time: f32,
    /// The fast part and what it hit.
    pub parts: [u32; 2],
    /// From the fast part to the other.
    pub separation: Separation,
    /// How the other's surface moves there in a whole step.
    pub surface_motion: Vec2,
    /// Whether the hook has yet to be asked.
    pub needs_hook: bool,
    /// Whether the body also loses its speed toward the other, since its contact has failed to take it.
    pub halts: bool,
}

impl Impact {
    pub fn key(&self) -> PairKey {
        PairKey::new(self.parts[0], self.parts[1])
    }

    /// The normal from the key's first part to its second.
    pub fn keyed_normal(&self) -> Vec2 {
        if self.parts[0] < self.parts[1] { self.separation.normal } else { -self.separation.normal }
    }

    /// Takes a body back to the time of the impact. The obstacle, which goes on until `obstacle_time`, then pushes
    /// it ahead rather than pass over it.
    pub fn stop(
        &self,
        (gravity_kick, dt): (Vec2, f32),
        obstacle_time: f32,
        (state, travel): (&mut BodyState, &mut Travel),
    ) {
        let (unused, normal) = (1.0 - self.time, self.separation.normal);
        let pushed =
            normal * (self.surface_motion.dot(normal) * (obstacle_time - self.time).at_least(0.0)).at_most(0.0);
        let back = pushed - travel.shift * unused;
        state.center += back.as_dvec2();
        state.set_angle(state.angle - f64::from(travel.turn * unused));
        // It did not fall for the rest of the step, and a bounce would turn that speed into height.
        state.velocity -= normal
            * (gravity_kick.dot(normal) * unused).at_least(0.0).at_most(state.velocity.dot(normal).at_least(0.0));
        if self.halts {
            let approach = (state.velocity - self.surface_motion / dt).dot(normal);
            state.velocity -= normal * approach.at_least(0.0);
        }
        state.quiet_time = 0.0;
        *travel = Travel { shift: travel.shift + back, turn: travel.turn * self.time, swing: travel.swing * self.time };
    }
}

/// Scratch space for sweeps.
#[derive(Debug, Default)]
pub(super) struct Sweeper {
    impacts: Vec<Impact>,
    sensed: Vec<(PairKey, f32)>,
    /// The parts around a flock, with boxes around their paths.
    obstacles: Vec<(Aabb, u32)>,
    /// Those of them around one body.
    near: Vec<(Aabb, u32)>,
}

impl Sweeper {
    /// Lists the obstacles around the first of these bodies and as many after it as lie close by, and returns how many
    /// that is. Fast bodies tend to come in flocks, which then share one search.
    pub fn survey<'a>(
        &mut self,
        state: &State,
        around: &Surroundings,
        bodies: impl Iterator<Item = (&'a BodyState, &'a Travel)>,
    ) -> usize {
        self.obstacles.clear();
        if state.bodies.still == 0 && around.kinematic_travel.is_none() {
            return bodies.count();
        }
        let (mut region, mut count) = (Aabb::EMPTY, 0);
        for (body, travel) in bodies.take(FLOCK_SIZE) {
            let own = reach_of(body, travel);
            if count > 0 && region.union(&own).size().max_element() > FLOCK_SPAN * body.radius {
                break;
            }
            (region, count) = (region.union(&own), count + 1);
        }
        let mut list = |part: u32, reach: f32| {
            if state.bodies.kind(state.shapes.parts[part as usize].body) != BodyType::Dynamic {
                self.obstacles.push((grown(state.broadphase.aabb(part), reach), part));
            }
        };
        state.broadphase.query_resting(&region, NONE, |part| list(part, 0.0));
        if let Some(reach) = around.kinematic_travel {
            let is_kinematic = |body: u32| state.bodies.coasting.contains(body);
            state.broadphase.query_moving_of(&grown(&region, reach), is_kinematic, |part| list(part, reach));
        }
        count
    }

    /// Sweeps a surveyed body against static and kinematic shapes, and returns whether that stopped it. `None` leaves
    /// it to the finish.
    pub fn sweep_on_worker(
        &mut self,
        state: &State,
        body: u32,
        (new, travel): (&mut BodyState, &mut Travel),
        crossings: &mut Vec<PairKey>,
    ) -> Option<bool> {
        if state.bodies.summaries[body as usize].bullet {
            return None;
        }
        let own = reach_of(new, travel);
        self.near.clear();
        self.near.extend(self.obstacles.iter().filter(|(aabb, _)| aabb.overlaps(&own)));
        if self.near.is_empty() {
            return Some(false);
        }
        self.clear();
        for part in state.shapes.of_body.iter(body) {
            let path = Path::taken(state, part, new, *travel);
            let bounds = path.bounds();
            for index in 0..self.near.len() {
                let (aabb, other) = self.near[index];
                if aabb.overlaps(&bounds) {
                    self.test(state, [part, other], [&path, &Path::ahead(state, other, state.dt)], &bounds);
                }
            }
        }
        let impact = self.sorted_impacts().first().copied();
        if impact.is_some_and(|impact| impact.needs_hook) {
            return None;
        }
        self.report_crossings(impact.as_ref(), crossings);
        impact.inspect(|impact| impact.stop((state.gravity_kick(body), state.dt), 1.0, (new, travel)));
        Some(impact.is_some())
    }

    pub fn clear(&mut self) {
        self.impacts.clear();
        self.sensed.clear();
    }

    /// Notes the impact or the crossing, if any, of a fast part with another. `bounds` is the first path's.
    pub fn test(&mut self, state: &State, parts: [u32; 2], [path, other]: [&Path; 2], bounds: &Aabb) {
        let (key, slop) = (PairKey::new(parts[0], parts[1]), state.rules.tolerances().slop);
        let kind = if bounds.overlaps(&other.bounds()) { state.filter().kind(key) } else { None };
        if kind == Some(InteractionKind::Sensor) {
            let start = path.separation(other, 0.0);
            let entry = path.advance(other, (0.0, start), -0.2 * slop, 0.1 * slop).filter(|_| start.distance >= 0.0);
            self.sensed.extend(entry.map(|(time, _)| (key, time)));
        }
        if kind != Some(InteractionKind::Collision) {
            return;
        }
        // Two fast bodies each sweep against the other, and must come to the same answer.
        let thickness =
            if state.bodies.kind(state.bodies_of(key)[usize::from(parts[0] < parts[1])]) == BodyType::Dynamic {
                other.hull.inner_radius
            } else {
                f32::MAX
            };
        let depth = (0.25 * path.hull.inner_radius.at_most(thickness)).at_least(0.2 * slop);
        // Two parallel segments pass through each other without ever overlapping, so they are stopped short.
        let are_thin = path.hull.inner_radius + other.hull.inner_radius == 0.0;
        if path.stays_clear(other, if are_thin { -depth } else { 0.75 * depth }) {
            return;
        }
        let start = path.separation(other, 0.0);
        if start.distance < -slop
            && let Some(hit) = path.last_resort(other)
        {
            self.note(state, parts, [path, other], hit, true);
        }
        let Some(touch) = path.advance(other, (0.0, start), slop, 0.25 * slop) else { return };
        let too_deep =
            if are_thin && start.distance > depth { 0.5 * depth } else { start.distance.at_most(0.0) - depth };
        let Some(deep) = path.advance(other, touch, too_deep, 0.25 * depth) else { return };
        // A body that began in touch must get somewhere, or it would never move again.
        self.note(state, parts, [path, other], if touch.0 > 0.0 { touch } else { deep }, false);
    }

    /// Keeps an impact, unless a one-way platform or an earlier answer of the hook lets the part through.
    fn note(
        &mut self,
        state: &State,
        parts: [u32; 2],
        [path, other]: [&Path; 2],
        (time, separation): (f32, Separation),
        halts: bool,
    ) {
        let key = PairKey::new(parts[0], parts[1]);
        let arm = separation.points[1] + (path.at(time).position - other.at(time).position).as_vec2();
        let mut impact =
            Impact { time, parts, separation, surface_motion: other.motion_at(time, arm), needs_hook: false, halts };
        if state.is_screened(key, InteractionKind::Collision) {
            match state.arbiters.find(key, state.bodies_of(key)) {
                Some(slot) if state.arbiters.records[slot as usize].ignore != Ignore::No => return,
                Some(_) => {}
                None if state.faces_solid_side(key, impact.keyed_normal()) => impact.needs_hook = state.wants_hook(key),
                None => return,
            }
        }
        self.impacts.push(impact);
    }

    pub fn sorted_impacts(&mut self) -> &[Impact] {
        self.impacts
            .sort_unstable_by(|a, b| a.time.total_cmp(&b.time).then((a.parts, a.halts).cmp(&(b.parts, b.halts))));
        &self.impacts
    }

    /// Appends the sensors that were entered before the impact, in key order.
    pub fn report_crossings(&mut self, impact: Option<&Impact>, crossings: &mut Vec<PairKey>) {
        self.sensed.sort_unstable_by_key(|&(key, _)| key);
        crossings.extend(
            self.sensed
                .iter()
                .filter(|(_, time)| impact.is_none_or(|impact| *time <= impact.time))
                .map(|&(key, _)| key),
        );
    }
}

impl State {
    /// The velocity that gravity gives the body in a step.
    pub(super) fn gravity_kick(&self, body: u32) -> Vec2 {
        self.rules.gravity * (self.bodies.props[body as usize].gravity_scale * self.dt)
    }

    /// Has a body's manifolds made again, after it was moved behind the solver's back.
    pub(super) fn outdate_arbiters(&mut self, body: u32) {
        let mut next = self.arbiters.of_body.first(body);
        while let Some(node) = next {
            self.arbiters.outdate(node / 2);
            next = self.arbiters.of_body.next(node);
        }
    }
}

/// A box grown by `reach`, and by more than rounding could take back.
pub(super) fn grown(aabb: &Aabb, reach: f32) -> Aabb {
    let reach = 1.01 * f64::from(reach);
    Aabb::rounded_outward(aabb.min.as_dvec2() - reach, aabb.max.as_dvec2() + reach)
}

/// A box around a body's path, whatever its angle.
fn reach_of(body: &BodyState, travel: &Travel) -> Aabb {
    let (start, radius) = (body.center - travel.shift.as_dvec2(), 1.01 * f64::from(body.radius));
    Aabb::rounded_outward(start.min(body.center) - radius, start.max(body.center) + radius)
}
