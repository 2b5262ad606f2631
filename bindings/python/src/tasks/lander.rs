//! LunarLander: a craft with two sprung legs and three engines is to come to rest on a pad.

use super::draws::{Draws, uniform};
use super::{DT, Episode, Rules, SCALE, VIEW, Verdict, clipped, in_meters, lay_ground, of_figure, settings};
use skerry2d::Result;
use skerry2d::prelude::*;
use std::f64::consts::PI;

/// In pixels, as are the next three.
const HULL: [[f64; 2]; 6] = [[-14.0, 17.0], [-17.0, 0.0], [-17.0, -10.0], [17.0, -10.0], [17.0, 0.0], [14.0, 17.0]];
const LEG_SIZE: [f64; 2] = [4.0, 16.0];
/// From the right leg's middle to its hinge, in the leg's frame. The hinge is at the hull's origin.
const HINGE: [f64; 2] = [-20.0, 18.0];
/// The main engine's distance below the hull's origin, and a side engine's from the middle.
const NOZZLES: [f64; 2] = [4.0, 12.0];
/// The impulse of the main engine and of a side engine, for each metre of those distances.
const THRUSTS: [f64; 2] = [13.0, 0.6];
/// The cost of a step at full power, for each.
const FUEL: [f64; 2] = [0.3, 0.03];
/// The right leg's angle at the start, and its limits. A motor presses it toward the lower one, as a spring would.
const SPREAD: f32 = 0.495;
const SPREAD_LIMITS: [f32; 2] = [0.35, 0.85];
const PAD_HEIGHT: f64 = VIEW[1] / 4.0;
const GROUND_POINTS: usize = 11;
/// The most force of the first step's push along each axis, in newtons.
const PUSH: f64 = 1000.0;
/// In metres above the hull's centre of mass. The original is made with its legs out of place, so that a push turns it further.
/// A push at this height gives the same spin.
const PUSH_HEIGHT: f64 = 0.0118;
/// Box2D's, in metres a second. A landing ends when the craft falls asleep.
const SLEEP_SPEED: f32 = 0.01;

pub struct Lander {
    ground: BodyId,
    hull: BodyId,
    /// The right one first.
    legs: [BodyId; 2],
    /// The power of the wind and of its turbulence.
    wind: Option<[f64; 2]>,
}

impl Lander {
    pub fn new(gravity: f32, wind: Option<[f64; 2]>) -> Result<(Self, World)> {
        let mut world = World::new(settings().gravity([0.0, gravity]).sleep_speed(SLEEP_SPEED))?;
        let ground = world.add_body(Body::fixed())?;
        let start = DVec2::new(VIEW[0] / 2.0, VIEW[1]);
        let shell = of_figure(Shape::polygon(HULL.map(in_meters))).density(5.0).friction(0.1);
        let hull = world.add_body(Body::dynamic().at(start).shape(shell))?;
        let mut add_leg = |side: f32| {
            let hinge = in_meters(HINGE) * Vec2::new(side, 1.0);
            let turn = Vec2::new(libm::cosf(SPREAD), side * libm::sinf(SPREAD));
            let size = in_meters(LEG_SIZE);
            let strut = of_figure(Shape::rectangle(size.x, size.y)).friction(0.2);
            let leg = Body::dynamic().at(start - turn.rotate(hinge).as_dvec2()).angle(side * SPREAD).shape(strut);
            let leg = world.add_body(leg)?;
            let [low, high] = if side > 0.0 { SPREAD_LIMITS } else { [-SPREAD_LIMITS[1], -SPREAD_LIMITS[0]] };
            let joint = Joint::revolute(hull, leg).anchors(Vec2::ZERO, hinge).reference_angle(0.0);
            world.add_joint(joint.limits(low, high).motor(-0.3 * side, 40.0)).map(|_| leg)
        };
        let legs = [add_leg(1.0)?, add_leg(-1.0)?];
        Ok((Self { ground, hull, legs, wind }, world))
    }

    fn feet_down(&self, world: &World) -> Result<[bool; 2]> {
        Ok([world.body(self.legs[0])?.is_touching(None), world.body(self.legs[1])?.is_touching(None)])
    }

    fn blow(&self, world: &mut World, episode: &mut Episode, [wind, turbulence]: [f64; 2]) -> Result<()> {
        // The two sines have no common period.
        let gust = |time: i64| libm::tanh(libm::sin(0.02 * time as f64) + libm::sin(0.01 * PI * time as f64));
        let mut hull = world.body_mut(self.hull)?;
        hull.apply_force([(wind * gust(episode.gusts[0])) as f32, 0.0])?;
        hull.apply_torque((turbulence * gust(episode.gusts[1])) as f32)?;
        episode.gusts = episode.gusts.map(|time| time.wrapping_add(1));
        Ok(())
    }
}

impl Rules for Lander {
    fn sizes(&self) -> [usize; 3] {
        [2, 8, 16]
    }

    fn start(&self, world: &mut World, draws: &mut Draws) -> Result<Episode> {
        let mut heights = [0.0; GROUND_POINTS + 1].map(|_| draws.uniform(0.0, VIEW[1] / 2.0));
        heights[GROUND_POINTS / 2 - 2..][..5].fill(PAD_HEIGHT);
        let point = |k: usize| {
            let around = heights[(k + GROUND_POINTS) % heights.len()] + heights[k] + heights[k + 1];
            DVec2::new(VIEW[0] * k as f64 / (GROUND_POINTS - 1) as f64, 0.33 * around).as_vec2()
        };
        lay_ground(world, self.ground, [Shape::chain((0..GROUND_POINTS).map(point)).friction(0.1)])?;
        let point = world.body(self.hull)?.center_of_mass() + DVec2::Y * PUSH_HEIGHT;
        world.body_mut(self.hull)?.apply_force_at([0; 2].map(|_| draws.uniform(-PUSH, PUSH) as f32), point)?;
        let gusts = [0; 2].map(|_| draws.integer(-9999, 9999));
        Ok(Episode { shaping: 0.0, noise: draws.word(), gusts })
    }

    /// The action is the main engine's throttle and the side engines'. The package turns a discrete one into that.
    fn act(&self, world: &mut World, episode: &mut Episode, action: &[f64]) -> Result<f64> {
        if let Some(powers) = self.wind
            && self.feet_down(world)? == [false; 2]
        {
            self.blow(world, episode, powers)?;
        }
        let mut noise = fastrand::Rng::with_seed(episode.noise);
        let [along, across] = [0; 2].map(|_| uniform(noise.u64(..), -1.0, 1.0) / SCALE);
        episode.noise = noise.get_seed();

        let mut hull = world.body_mut(self.hull)?;
        let origin = hull.get().precise_position();
        let right = hull.get().rotation().as_dvec2();
        let down = -right.perp();
        let [throttle, steering] = [action[0], action[1]].map(clipped);
        // An engine runs at half its power or more, or not at all.
        let main_power = if throttle > 0.0 { 0.5 * (throttle + 1.0) } else { 0.0 };
        let side_power = if steering.abs() > 0.5 { steering.abs() } else { 0.0 };

        // Each pushes from its nozzle toward the origin, which the noise moves.
        let nozzle = down * (NOZZLES[0] / SCALE + 2.0 * along) - right * across;
        hull.apply_impulse_at((-nozzle * THRUSTS[0] * main_power).as_vec2(), origin + nozzle)?;
        let nozzle = down * along - right * (3.0 * across + steering.signum() * NOZZLES[1] / SCALE);
        // The side engines are 14 pixels up when the craft is upright, and 17 when it lies on its side.
        let height = -down * DVec2::new(17.0, 14.0) / SCALE;
        hull.apply_impulse_at((-nozzle * THRUSTS[1] * side_power).as_vec2(), origin + nozzle + height)?;
        Ok(FUEL[0] * main_power + FUEL[1] * side_power)
    }

    fn judge(&self, world: &World) -> Result<Verdict> {
        let hull = world.body(self.hull)?;
        let half_view = DVec2::from(VIEW) / 2.0;
        let place = (hull.precise_position() - DVec2::new(half_view.x, PAD_HEIGHT + HINGE[1] / SCALE)) / half_view;
        let velocity = hull.velocity().as_dvec2() * half_view * f64::from(DT);
        let spin = f64::from(20.0 * DT * hull.angular_velocity());
        let [right, left] = self.feet_down(world)?.map(f64::from);
        let seen = [place.x, place.y, velocity.x, velocity.y, hull.precise_angle(), spin, right, left];

        let mut verdict = Verdict::default();
        verdict.observation[..seen.len()].copy_from_slice(&seen.map(|number| number as f32));
        verdict.shaping =
            10.0 * (right + left) - 100.0 * (place.length() + velocity.length() + hull.precise_angle().abs());
        let is_lost = hull.is_touching(None) || place.x.abs() >= 1.0;
        verdict.final_reward = if hull.is_asleep() { Some(100.0) } else { is_lost.then_some(-100.0) };
        verdict.has_ended = verdict.final_reward.is_some();
        Ok(verdict)
    }
}
