//! What dynamic bodies feel of a character. To the solver it is immovable, so its mass counts only here.

use super::surroundings::Touch;
use super::tolerances::{FASTEST_SINKING, HEAVIEST_LOAD, LONGEST_ROW, ROW_CONE};
use super::walker::Walker;
use super::{collider, is_dynamic, is_pebble};
use crate::InteractionKind;
use crate::error::check;
use crate::state::{Controller, Ground, State};
use glam::{DVec2, Vec2};
use skerry2d_solver::lanes::Float;

/// A character's run into a dynamic body.
pub(super) struct Shove {
    body: u32,
    /// From the body's centre of mass.
    arm: DVec2,
    /// The unit direction into the body.
    direction: DVec2,
    /// Up, if what lies on top of the body has to go along with it, and otherwise zero.
    load_side: Vec2,
}

impl Shove {
    /// The shove is as nearly in line with the centre of mass as the touch allows, so that a crate slides and does not tip.
    pub fn new(walker: &Walker, touch: &Touch) -> Self {
        let body = walker.obstacle(touch).body;
        let center = walker.around.state.bodies.states[body as usize].center - walker.around.origin;
        // What stops only the run is pushed along the run. Along its normal, a wedge would be pressed into the floor, and
        // a plank that leans on the character's head would only hop.
        let lean = touch.normal.dot(walker.side());
        let stops_jump = walker.is_rising && touch.normal.dot(walker.up) < 0.0;
        let stops_run = !walker.can_climb(touch.normal) && !stops_jump;
        let normal = if stops_run { walker.side() * lean.signum() } else { touch.normal };
        // A pebble would take the whole push as spin, and stay in the way.
        let arm = if walker.is_on_pebble(touch) { DVec2::ZERO } else { walker.shared_point(touch, center) - center };
        Self { body, arm, direction: -normal, load_side: if stops_run { walker.up.as_vec2() } else { Vec2::ZERO } }
    }

    /// Has a character that walks at `velocity` over its ground collide, without bounce, with the body, its load and the row behind it.
    ///
    /// Along the direction `d` the struck point has the mass `1 / K`, where `K = 1 / M + (r x d)² / I`. All end at the one
    /// speed that keeps their momentum. The row takes part, or a pebble would shield a crate from any push.
    pub fn apply(&self, state: &mut State, own: &Controller, part: u32, velocity: DVec2) {
        let mass = own.options.mass;
        // A pebble goes along with the row, and must not add its speed to the push that moves it.
        let is_steady = |ground: &Ground| !(is_dynamic(state, ground) && is_pebble(state, ground.body.index, part));
        let velocity = velocity + own.ground.filter(is_steady).map_or(DVec2::ZERO, |ground| ground.velocity.into());
        let fastest = f64::from(state.rules.max_speed) * f64::from(state.rules.units_per_meter);
        let own_speed = self.direction.dot(velocity).clamp(0.0, fastest);
        let arms = std::iter::once(self.arm).chain(std::iter::repeat(DVec2::ZERO));
        let row = row_from(state, self.body, [self.direction.as_vec2(), self.load_side]);
        let mut members: Vec<Member> =
            row.into_iter().zip(arms).map(|(body, arm)| Member::new(state, body, arm, self.direction)).collect();
        let stood_on = own.ground.filter(is_steady).map(|ground| ground.body.index);
        members.retain(|member| member.mass.is_finite() && member.speed < own_speed && Some(member.body) != stood_on);

        let momentum: f64 = members.iter().map(|member| member.mass * member.speed).sum();
        let row_mass: f64 = members.iter().map(|member| member.mass).sum();
        let common_speed = (f64::from(mass) * own_speed + momentum) / (f64::from(mass) + row_mass);
        for member in members.iter().filter(|member| mass > 0.0 && member.speed < common_speed) {
            let impulse = member.mass * (common_speed - member.speed);
            let motion = &mut state.bodies.states[member.body as usize];
            let velocity = motion.velocity + (self.direction * (impulse * f64::from(motion.inverse_mass))).as_vec2();
            let spin = motion.angular_velocity + (impulse * member.lever * f64::from(motion.inverse_inertia)) as f32;
            if velocity.is_finite() && spin.is_finite() {
                motion.velocity = velocity;
                motion.angular_velocity = spin;
                state.set_in_motion(member.body);
            }
        }
    }
}

/// A body that is pushed at one point, as the push sees it.
struct Member {
    body: u32,
    lever: f64,
    mass: f64,
    speed: f64,
}

impl Member {
    fn new(state: &State, body: u32, arm: DVec2, direction: DVec2) -> Self {
        let motion = &state.bodies.states[body as usize];
        let lever = arm.perp_dot(direction);
        let response = f64::from(motion.inverse_mass) + lever * lever * f64::from(motion.inverse_inertia);
        let speed = direction.dot(motion.velocity.into()) + lever * f64::from(motion.angular_velocity);
        Self { body, lever, mass: 1.0 / response, speed }
    }
}

/// A body, then the dynamic bodies that it touches on one of these sides, then those that they touch so, and so on.
fn row_from(state: &State, first: u32, sides: [Vec2; 2]) -> Vec<u32> {
    let mut row = vec![first];
    let mut next = 0;
    while let Some(&body) = row.get(next).filter(|_| row.len() < LONGEST_ROW) {
        next += 1;
        for slot in state.pairs.sorted(state.arbiters_of(body)) {
            let record = state.pairs.record(slot);
            let other = record.other(body);
            let is_solid = record.kind == InteractionKind::Collision && record.is_constraint();
            if !is_solid || !state.bodies.summaries[other as usize].yields || row.contains(&other) {
                continue;
            }
            let poses = record.bodies.map(|body| &state.bodies.states[body as usize]);
            let (normal, _) = state.pairs.manifold(slot).in_world(poses);
            let outward = if record.bodies[0] == body { normal } else { -normal };
            if sides.iter().any(|side| side.dot(outward) > ROW_CONE) {
                row.push(other);
            }
        }
    }
    row
}

/// Puts a character's weight on dynamic ground for the next step. It wakes nothing, so that both can come to rest.
pub(super) fn weigh_on_ground(state: &mut State, own: &Controller) {
    let Some(ground) = own.ground else { return };
    let Ok(body) = state.bodies.index_of(ground.body) else { return };
    if !state.bodies.summaries[body as usize].yields {
        return;
    }
    let mass = own.options.mass.at_most(HEAVIEST_LOAD * state.moving_mass(body));
    let gravity = state.rules.gravity * state.bodies.props[own.body as usize].gravity_scale;
    // The ground does not have to speed the character up too, so one that gives way must be relieved of its weight.
    let descent = ground.velocity.dot(gravity.normalize_or_zero()) / (FASTEST_SINKING * state.rules.units_per_meter);
    let weight = gravity * (mass * (1.0 - descent).at_least(0.0).at_most(1.0));
    let is_on_pebble = collider(state, own.body).is_ok_and(|part| is_pebble(state, body, part));
    let arm = (ground.point - state.bodies.states[body as usize].center).as_vec2();
    let torque = if is_on_pebble { 0.0 } else { arm.perp_dot(weight) };
    let pending = &state.bodies.props[body as usize];
    let is_in_range =
        check::vector("force", pending.force + weight).and(check::finite("torque", pending.torque + torque));
    if mass > 0.0 && is_in_range.is_ok() {
        state.add_load(body, weight, torque);
    }
}
