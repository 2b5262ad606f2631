//! BipedalWalker: a hull on two legs, with a motor in each hip and knee, is to walk to the end of a course.

use super::course::{self, LEVEL, POINTS, START_POINTS, STRIDE};
use super::draws::Draws;
use super::{DT, Episode, Rules, SCALE, VIEW, Verdict, clipped, in_meters, lay_ground, of_figure, settings};
use skerry2d::Result;
use skerry2d::prelude::*;

/// In pixels, as are the next three.
const HULL: [[f64; 2]; 5] = [[-30.0, 9.0], [6.0, 9.0], [34.0, 1.0], [34.0, -8.0], [-30.0, -8.0]];
const HIP: [f64; 2] = [0.0, -8.0];
const THIGH_SIZE: [f64; 2] = [8.0, 34.0];
const SHIN_SIZE: [f64; 2] = [6.4, 34.0];
/// The original is made with its hips open and its feet in the ground. Box2D's first two steps fold it into this crouch, at rest.
/// The hull's height over the ground is in metres, and the angles of the thighs and the shins are in radians.
const START_HEIGHT: f64 = 2.4;
const START_ANGLES: [f32; 2] = [0.38, -0.505];
/// For the hip and for the knee, in radians and in radians a second.
const LIMITS: [[f32; 2]; 2] = [[-0.8, 1.1], [-1.6, -0.1]];
const SPEEDS: [f32; 2] = [4.0, 6.0];
const TORQUE: f64 = 80.0;
/// The cost of a step, for each newton metre that a motor may give.
const EFFORT: f64 = 0.00035;
const RAYS: usize = 10;
const RAY_LENGTH: f64 = 160.0 / SCALE;
/// The original draws so many numbers for its clouds, between the ground's and the first push.
const CLOUD_DRAWS: usize = 110;

pub struct Walker {
    ground: BodyId,
    hull: BodyId,
    /// For each leg, its hip and knee, and its shin.
    legs: [([JointId; 2], BodyId); 2],
    rays: [DVec2; RAYS],
    is_hardcore: bool,
}

impl Walker {
    pub fn new(is_hardcore: bool) -> Result<(Self, World)> {
        let mut world = World::new(settings().sleep(false))?;
        let ground = world.add_body(Body::fixed())?;
        let start = DVec2::new(STRIDE * START_POINTS as f64 / 2.0, LEVEL + START_HEIGHT);
        let shell = of_figure(Shape::polygon(HULL.map(in_meters))).density(5.0).friction(0.1);
        let hull = world.add_body(Body::dynamic().at(start).shape(shell))?;
        // The two hips count their angles from slightly different poses.
        let legs = [add_leg(&mut world, hull, -0.05)?, add_leg(&mut world, hull, 0.05)?];
        let ray = |k: usize| DVec2::new(libm::sin(0.15 * k as f64), -libm::cos(0.15 * k as f64)) * RAY_LENGTH;
        Ok((Self { ground, hull, legs, rays: std::array::from_fn(ray), is_hardcore }, world))
    }
}

fn add_leg(world: &mut World, hull: BodyId, zero_angle: f64) -> Result<([JointId; 2], BodyId)> {
    let (hip, thigh) = add_limb(world, hull, in_meters(HIP), 0, zero_angle)?;
    let (knee, shin) = add_limb(world, thigh, in_meters([0.0, -THIGH_SIZE[1] / 2.0]), 1, 0.0)?;
    Ok(([hip, knee], shin))
}

/// Hangs a thigh or a shin, which `link` tells as 0 or 1, from a point of its parent.
fn add_limb(
    world: &mut World,
    parent: BodyId,
    anchor: Vec2,
    link: usize,
    zero_angle: f64,
) -> Result<(JointId, BodyId)> {
    let size = in_meters([THIGH_SIZE, SHIN_SIZE][link]);
    let top = Vec2::new(0.0, size.y / 2.0);
    let angle = START_ANGLES[link];
    let arm = Vec2::new(libm::cosf(angle), libm::sinf(angle)).rotate(top);
    let place = world.body(parent)?.world_point(anchor) - arm.as_dvec2();
    let bone = of_figure(Shape::rectangle(size.x, size.y)).friction(0.2);
    let limb = world.add_body(Body::dynamic().at(place).angle(angle).shape(bone))?;
    let [low, high] = LIMITS[link];
    let joint = Joint::revolute(parent, limb).anchors(anchor, top).reference_angle(zero_angle).limits(low, high);
    Ok((world.add_joint(joint.motor(0.0, 0.0))?, limb))
}

impl Rules for Walker {
    fn sizes(&self) -> [usize; 3] {
        [4, 14 + RAYS, 2 * POINTS]
    }

    fn start(&self, world: &mut World, draws: &mut Draws) -> Result<Episode> {
        lay_ground(world, self.ground, course::shapes(draws, self.is_hardcore).map(|shape| shape.friction(2.5)))?;
        (0..CLOUD_DRAWS).for_each(|_| _ = draws.word());
        world.body_mut(self.hull)?.apply_force([draws.uniform(-5.0, 5.0) as f32, 0.0])?;
        Ok(Episode::default())
    }

    /// Each number is a motor's direction, and its share of the highest torque.
    fn act(&self, world: &mut World, _: &mut Episode, action: &[f64]) -> Result<f64> {
        let motors = self.legs.iter().flat_map(|(joints, _)| joints.iter().zip(SPEEDS));
        let mut cost = 0.0;
        for ((&joint, speed), &action) in motors.zip(action) {
            let torque = TORQUE * clipped(action).abs();
            world.joint_mut(joint)?.set_motor(speed.copysign(action as f32), torque as f32)?;
            cost += EFFORT * torque;
        }
        Ok(cost)
    }

    fn judge(&self, world: &World) -> Result<Verdict> {
        let hull = world.body(self.hull)?;
        let place = hull.precise_position();
        let velocity = hull.velocity() * DVec2::from(VIEW).as_vec2() * (0.3 * DT);
        let mut verdict = Verdict::default();
        let (of_hull, rest) = verdict.observation.split_at_mut(4);
        let (of_legs, of_rays) = rest.split_at_mut(10);
        of_hull.copy_from_slice(&[hull.angle(), 2.0 * DT * hull.angular_velocity(), velocity.x, velocity.y]);
        for (seen, &([hip, knee], shin)) in of_legs.as_chunks_mut().0.iter_mut().zip(&self.legs) {
            let [hip, knee] = [world.joint(hip)?, world.joint(knee)?];
            let is_down = world.body(shin)?.is_touching(None);
            *seen = [
                hip.coordinate(),
                hip.speed() / SPEEDS[0],
                knee.coordinate() + 1.0,
                knee.speed() / SPEEDS[1],
                is_down.into(),
            ];
        }
        let scenery = QueryFilter::default().body_types(&[BodyType::Static]);
        for (seen, &ray) in of_rays.iter_mut().zip(&self.rays) {
            *seen = world.cast_ray(place, ray, scenery)?.map_or(1.0, |hit| hit.fraction as f32);
        }

        verdict.shaping = 130.0 * place.x / SCALE - 5.0 * hull.precise_angle().abs();
        let is_lost = hull.is_touching(None) || place.x < 0.0;
        verdict.final_reward = is_lost.then_some(-100.0);
        verdict.has_ended = is_lost || place.x > (POINTS - 10) as f64 * STRIDE;
        Ok(verdict)
    }
}
