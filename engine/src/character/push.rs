//! What dynamic bodies feel of a character. To the solver it is immovable, so its mass counts only here.

use super::is_steady;
use super::surroundings::Touch;
use super::tolerances::{LONGEST_ROW, PARTING_RATE, ROW_CONE};
use super::walker::Walker;
use crate::InteractionKind;
use crate::state::{Controller, State};
use glam::{DVec2, Vec2};
use skerry2d_solver::lanes::Float;

/// A character's run into a dynamic body.
#[derive(Debug)]
pub(super) struct Shove {
    pub body: u32,
    /// From the body's centre of mass.
    arm: DVec2,
    /// The unit direction into the body.
    direction: DVec2,
    /// Up, if what lies on top of the body has to go along with it, and otherwise zero.
    load_side: Vec2,
    /// How far the two overlap.
    depth: f64,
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
        let stops_run = !walker.can_climb(touch.normal) && !stops_jump && walker.up != DVec2::ZERO;
        let normal = if stops_run { walker.side() * lean.signum() } else { touch.normal };
        // A pebble would take the whole push as spin, and stay in the way.
        let arm = if walker.is_on_pebble(touch) { DVec2::ZERO } else { walker.shared_point(touch, center) - center };
        let load_side = if stops_run { walker.up.as_vec2() } else { Vec2::ZERO };
        Self { body, arm, direction: -normal, load_side, depth: -touch.distance - walker.around.skin }
    }

    /// Works out how a character that walks at `velocity` over its ground collides, without bounce, with the body, its load and
    /// the row behind it.
    ///
    /// Along the direction `d` the struck point has the mass `1 / K`, where `K = 1 / M + (r x d)² / I`. All end at the one
    /// speed that keeps their momentum. The row takes part, or a pebble would shield a crate from any push.
    fn collide(&self, state: &State, own: &Controller, part: u32, velocity: DVec2) -> Collision {
        let mass = own.options.mass;
        let ground = own.ground.filter(|ground| is_steady(state, ground, part));
        let velocity = velocity + ground.map_or(own.inherited, |ground| ground.velocity).as_dvec2();
        let fastest = f64::from(state.rules.max_speed) * f64::from(state.rules.units_per_meter);
        let own_speed = self.direction.dot(velocity).clamp(0.0, fastest);
        let arms = std::iter::once(self.arm).chain(std::iter::repeat(DVec2::ZERO));
        let (row, backing) = row_from(state, self.body, [self.direction.as_vec2(), self.load_side]);
        let mut members: Vec<Member> =
            row.into_iter().zip(arms).map(|(body, arm)| Member::new(state, body, arm, self.direction)).collect();
        let stood_on = ground.map(|ground| ground.body.index);
        members.retain(|member| member.mass.is_finite() && member.speed < own_speed && Some(member.body) != stood_on);

        let momentum: f64 = members.iter().map(|member| member.mass * member.speed).sum();
        let row_mass: f64 = members.iter().map(|member| member.mass).sum();
        let common_speed = (f64::from(mass) * own_speed + momentum) / (f64::from(mass) + row_mass);
        members.retain(|member| mass > 0.0 && member.speed < common_speed);
        let gives_way = mass > 0.0 && own_speed > 0.0 && backing.is_none();
        Collision {
            members,
            common_speed,
            kept_share: if gives_way { (common_speed / own_speed).clamp(0.0, 1.0) } else { 0.0 },
        }
    }

    /// The share of its speed into the body that the character would keep.
    pub fn kept_share(&self, state: &State, own: &Controller, part: u32, velocity: DVec2) -> f64 {
        self.collide(state, own, part, velocity).kept_share
    }

    /// For a character that was pushed into the body at `velocity`, by what cannot be stopped. The body takes all that speed, and
    /// some more to part from it: the solver would not push it out, since to that it is leaving already.
    pub fn pass_on(&self, state: &mut State, own: &Controller, part: u32, velocity: DVec2) {
        // To ram a body that cannot go on would only drive it into what stops it.
        if backing(state, self.body, self.direction).is_some() {
            return;
        }
        let unstoppable = Controller::new(own.body, own.options.mass(f32::MAX));
        self.apply(state, &unstoppable, part, velocity + self.direction * (PARTING_RATE * self.depth));
    }

    pub fn apply(&self, state: &mut State, own: &Controller, part: u32, velocity: DVec2) {
        let Collision { members, common_speed, .. } = self.collide(state, own, part, velocity);
        for member in members {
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

struct Collision {
    /// The bodies that gain speed.
    members: Vec<Member>,
    common_speed: f64,
    kept_share: f64,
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

/// If a dynamic body, or the row behind it, has what cannot move in this direction: how far it is pressed into that.
pub(super) fn backing(state: &State, body: u32, direction: DVec2) -> Option<f32> {
    row_from(state, body, [direction.as_vec2(), Vec2::ZERO]).1
}

/// A body, then the dynamic bodies that it touches on one of these sides, then those that they touch so, and so on. Also the
/// row's [`backing`] on the first side.
fn row_from(state: &State, first: u32, sides: [Vec2; 2]) -> (Vec<u32>, Option<f32>) {
    let mut row = vec![first];
    let mut backing: Option<f32> = None;
    let mut next = 0;
    while let Some(&body) = row.get(next).filter(|_| row.len() < LONGEST_ROW) {
        next += 1;
        for slot in state.pairs.sorted(state.arbiters_of(body)) {
            let record = state.pairs.record(slot);
            let other = record.other(body);
            let is_solid = record.kind == InteractionKind::Collision && record.is_constraint();
            if !is_solid || row.contains(&other) {
                continue;
            }
            let poses = record.bodies.map(|body| &state.bodies.states[body as usize]);
            let manifold = state.pairs.manifold(slot);
            let (normal, points) = manifold.in_world(poses);
            let outward = if record.bodies[0] == body { normal } else { -normal };
            if !state.bodies.summaries[other as usize].yields {
                if sides[0].dot(outward) > ROW_CONE {
                    let depths = points.iter().take(manifold.count.into()).map(|(_, separation)| -separation);
                    backing = Some(depths.fold(backing.unwrap_or_default(), |most, depth| most.at_least(depth)));
                }
            } else if sides.iter().any(|side| side.dot(outward) > ROW_CONE) {
                row.push(other);
            }
        }
    }
    (row, backing)
}
