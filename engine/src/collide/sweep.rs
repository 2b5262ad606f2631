//! When two moving parts meet, by Mirtich's conservative advancement.
//!
//! Each advance finds the separating axis, and skips ahead to the earliest time at which the gap along that axis could
//! have closed. So no meeting is skipped, however the parts turn.

use crate::geometry::{Hull, Placed, Separation, rotation_of, separation, unrotate};
use crate::state::State;
use glam::{DVec2, Vec2};
use skerry2d_broadphase::Aabb;
use skerry2d_solver::lanes::Float;
use skerry2d_solver::{BodyState, Travel};

/// After this many advances, a search ends where it has got to.
const MOST_ADVANCES: usize = 48;

/// A body's steady motion. Time runs from 0 at the start of the step to 1 at its end.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Motion {
    /// The time at which the body has the pose below.
    known_at: f32,
    center: DVec2,
    angle: f64,
    rotation: Vec2,
    /// How far the centre would go in a whole step.
    pub shift: Vec2,
    /// How far the body would turn in a whole step.
    pub turn: f32,
}

impl Motion {
    /// The motion that is at `pose` at `time`.
    #[inline]
    pub fn through(pose: &BodyState, time: f32, shift: Vec2, turn: f32) -> Self {
        Self { known_at: time, center: pose.center, angle: pose.angle, rotation: pose.rotation, shift, turn }
    }

    /// That of a body which has moved by `travel` and ended at `end`.
    #[inline]
    pub fn taken(end: &BodyState, travel: &Travel) -> Self {
        Self::through(end, 1.0, travel.shift, travel.turn)
    }

    /// That of a body which keeps its velocity for `dt`.
    #[inline]
    pub fn ahead(start: &BodyState, dt: f32) -> Self {
        Self::through(start, 0.0, start.velocity * dt, start.angular_velocity * dt)
    }

    #[inline]
    pub fn center_at(&self, time: f32) -> DVec2 {
        self.center + (self.shift * (time - self.known_at)).as_dvec2()
    }

    /// How a point at `arm` from the centre would move in a whole step, at its present velocity.
    pub fn shift_at(&self, arm: Vec2) -> Vec2 {
        self.shift + arm.perp() * self.turn
    }

    /// The steady shift that takes a point to where the body carries it, between `time` and the end of the step.
    pub fn carrying(&self, point: DVec2, time: f32) -> Vec2 {
        let arm = (point - self.center_at(time)).as_vec2();
        let rest = 1.0 - time;
        self.shift + (rotation_of((self.turn * rest).into()).rotate(arm) - arm) / rest
    }

    #[inline]
    fn angle_at(&self, time: f32) -> f64 {
        self.angle + f64::from(self.turn * (time - self.known_at))
    }

    #[inline]
    fn rotation_at(&self, time: f32) -> Vec2 {
        if self.turn == 0.0 || time == self.known_at { self.rotation } else { rotation_of(self.angle_at(time)) }
    }

    /// `body`, moved to where this motion has it at `time`.
    pub fn pose_at(&self, time: f32, body: &BodyState) -> BodyState {
        BodyState {
            center: self.center_at(time),
            angle: self.angle_at(time),
            rotation: self.rotation_at(time),
            ..*body
        }
    }
}

/// A part's motion.
#[derive(Clone, Copy)]
pub(crate) struct Path<'a> {
    pub hull: &'a Hull,
    /// From the body's centre to the hull's origin, in the body's frame.
    offset: Vec2,
    /// The distance from the body's centre to the furthest vertex.
    lever: f32,
    motion: Motion,
}

/// How two paths stand to each other at one time.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Moment {
    pub time: f32,
    /// From the first part to the second.
    pub separation: Separation,
    rotations: [Vec2; 2],
}

impl<'a> Path<'a> {
    #[inline]
    pub fn new(state: &'a State, part: u32, motion: Motion) -> Self {
        let hull = state.shapes.hull(part);
        let offset = state.shapes.offset(part);
        let lever =
            hull.vertices().fold(0.0, |most: f32, vertex| most.at_least((offset + vertex).length_squared())).sqrt();
        // A circle that spins about its centre stays where it is.
        let turn = motion.turn.only(lever > 0.0);
        Self { hull, offset, lever, motion: Motion { turn, ..motion } }
    }

    /// The path of a part whose body keeps its present velocity for `dt`.
    pub fn ahead(state: &'a State, part: u32, dt: f32) -> Self {
        let body = state.shapes.body(part);
        Self::new(state, part, Motion::ahead(&state.bodies.states[body as usize], dt))
    }

    #[inline]
    pub fn at(&self, time: f32) -> Placed<'a> {
        let rotation = self.motion.rotation_at(time);
        let position = self.motion.center_at(time) + rotation.rotate(self.offset).as_dvec2();
        Placed { hull: self.hull, position, rotation }
    }

    /// How far the body's centre would go in a whole step.
    pub fn shift(&self) -> Vec2 {
        self.motion.shift
    }

    /// A bound on how far the turn moves the outline in a whole step.
    #[inline]
    pub fn swing(&self) -> f32 {
        self.motion.turn.abs() * self.lever
    }

    /// A box around the path from time `from` to the end of the step.
    #[inline]
    pub fn bounds(&self, from: f32) -> Aabb {
        let Motion { known_at, center, rotation, shift, .. } = self.motion;
        let Aabb { min, max } = self.hull.bounds(rotation);
        let longest = (known_at - from).abs().at_least(1.0 - known_at);
        let swing = self.swing() * longest;
        let offset = rotation.rotate(self.offset);
        let any_angle = Vec2::splat(self.lever + self.hull.radius);
        let first = shift * (from - known_at);
        let last = shift * (1.0 - known_at);
        let min = (min + offset - swing).max(-any_angle) + first.min(last);
        let max = (max + offset + swing).min(any_angle) + first.max(last);
        Aabb::rounded_outward(center + min.as_dvec2(), center + max.as_dvec2())
    }

    pub fn moment(&self, other: &Path, time: f32) -> Moment {
        let placed = [self.at(time), other.at(time)];
        Moment { time, separation: separation(&placed[0], &placed[1]), rotations: placed.map(|own| own.rotation) }
    }

    /// Whether one face of `other` shows at little cost that the distance stays above `least` from time `from` on.
    pub fn stays_clear(&self, other: &Path, from: f32, least: f32) -> bool {
        let own = self.at(from);
        let theirs = other.at(from);
        let center = unrotate(theirs.rotation, (own.position - theirs.position).as_vec2());
        let heights =
            theirs.hull.corners().iter().map(|corner| (corner.normal.dot(center - corner.vertex), corner.normal));
        let (height, normal) =
            heights.fold((f32::MIN, Vec2::Y), |best, next| if next.0 > best.0 { next } else { best });
        let normal = theirs.rotation.rotate(normal);
        let room = height + self.lowest(own.rotation, normal) - own.hull.radius - theirs.hull.radius - least;
        room > 0.0 && self.safe_time(other, from, own.rotation, normal, room) >= 1.0 - from
    }

    /// From `now` on, the first moment at which the distance is within `tolerance` of `target`. `None` if that is not
    /// in this step.
    pub fn advance(&self, other: &Path, mut now: Moment, target: f32, tolerance: f32) -> Option<Moment> {
        let core_size = |path: &Path| path.hull.outer_radius - path.hull.radius;
        for _ in 0..MOST_ADVANCES {
            let Moment { time, separation: Separation { distance, normal, .. }, rotations } = now;
            let room = distance - target;
            if room <= tolerance {
                break;
            }
            // The axis turns with the larger part, whose far corners would otherwise seem to swing across it.
            let safe = if core_size(self) > core_size(other) {
                other.safe_time(self, time, rotations[1], normal, room)
            } else {
                self.safe_time(other, time, rotations[0], -normal, room)
            };
            let meets_in_time = safe < 1.0 - time;
            if !meets_in_time {
                return None;
            }
            now = self.moment(other, time + safe);
        }
        Some(now)
    }

    /// When this part first gets into `other` from time `from` on, as it does into a sensor or a fluid.
    pub fn entry(&self, other: &Path, from: f32, state: &State) -> Option<f32> {
        let depth = state.rules.tolerances().touch;
        self.advance(other, self.moment(other, from), -depth, 0.5 * depth).map(|moment| moment.time)
    }

    /// The least height of the core along `axis`, from the hull's origin.
    #[inline]
    fn lowest(&self, rotation: Vec2, axis: Vec2) -> f32 {
        let axis = unrotate(rotation, axis);
        self.hull.vertices().fold(f32::MAX, |least, vertex| least.at_most(vertex.dot(axis)))
    }

    /// A time in which this part cannot come `room` nearer to `base` along `axis`, which points away from `base`.
    ///
    /// Seen from `base`, which turns at `w`, a vertex is at `R(-w t) (d + v t) + R(u t) r`. Here `d` is between the
    /// centres, `v` and `u` are the relative rates of shift and turn, and `r` is the vertex's arm. Its height along the
    /// axis changes at first by `axis . (v - w perp(d) + u perp(r))`, and that rate by no more than
    /// `w^2 (|d| + |v|) + 2 |w| |v| + u^2 |r|`. So the height stays above a parabola, whose root is the answer.
    #[inline]
    fn safe_time(&self, base: &Path, time: f32, rotation: Vec2, axis: Vec2, room: f32) -> f32 {
        let shift = self.motion.shift - base.motion.shift;
        // A bound that ignores which way the vertices turn is the better one over large angles.
        let by_swing = time_to_fall(room, axis.dot(shift) - self.swing() - base.swing(), 0.0);
        if by_swing >= 1.0 - time || (self.motion.turn == 0.0 && base.motion.turn == 0.0) {
            return by_swing;
        }
        let between = (self.motion.center_at(time) - base.motion.center_at(time)).as_vec2();
        let base_turn = base.motion.turn;
        let turn = self.motion.turn - base_turn;
        let center_rate = axis.dot(shift - between.perp() * base_turn);
        let speed = shift.length();
        let center_bend = base_turn.abs() * (base_turn.abs() * (between.length() + speed) + 2.0 * speed);
        let bend = center_bend + turn * turn * self.lever;

        let lowest = self.lowest(rotation, axis);
        let axis = unrotate(rotation, axis);
        let by_vertex = self.hull.vertices().fold(f32::MAX, |least, vertex| {
            let rate = center_rate + turn * (self.offset + vertex).perp_dot(axis);
            least.at_most(time_to_fall(room + (vertex.dot(axis) - lowest), rate, bend))
        });
        by_vertex.at_least(by_swing)
    }
}

/// The time at which `height + rate t - bend t^2 / 2` reaches zero, in the form of the root that does not cancel.
#[inline]
fn time_to_fall(height: f32, rate: f32, bend: f32) -> f32 {
    let root = (rate * rate + 2.0 * bend * height).sqrt();
    if rate < 0.0 {
        2.0 * height / (root - rate)
    } else if bend > 0.0 {
        (root + rate) / bend
    } else {
        f32::MAX
    }
}
