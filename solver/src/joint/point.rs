//! The kernel that holds two anchors together, solving both directions as one 2 by 2 system.

use super::{Anchors, Drive, PointRow, RowImpulses, Source};
use crate::StepInputs;
use crate::block::{Block, Context, Lanes};
use crate::body::flushed;
use crate::lanes::{Float, MOST_LANES, Mask, Vec2Wide, prefetch};
use crate::pair::{BodyPair, Twist};
use crate::step::{Softness, Substep};
use glam::{DVec2, Vec2};

#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct PointBlock<F: Float> {
    pair: BodyPair<F>,
    arms: [Vec2Wide<F>; 2],
    gap: Vec2Wide<F>,
    /// The symmetric effective mass: xx, xy and yy.
    mass: [F; 3],
    impulse: Vec2Wide<F>,
    softness: Softness<F>,
    /// What warm starting at the old anchors misses: the impulse's moment about their change.
    correction: [F; 2],
    /// Whether any lane has a spring, a motor or a cap on its force.
    has_drive: bool,
    start: Anchors<F>,
    total: Vec2Wide<F>,
    drive: PointDrive<F>,
}

#[derive(Clone, Copy)]
struct PointDrive<F: Float> {
    /// The lanes that have a drive. The others are rigid.
    lanes: F::Mask,
    spring: Softness<F>,
    velocity: Vec2Wide<F>,
    max_impulse: F,
}

impl<F: Float> PointDrive<F> {
    /// A drive's anchors may be far apart. Both bodies feel its force at the second, or the pair would gain spin.
    #[inline(always)]
    fn arms(&self, anchors: &Anchors<F>) -> [Vec2Wide<F>; 2] {
        [Vec2Wide::select(self.lanes, anchors.offset + anchors.arms[1], anchors.arms[0]), anchors.arms[1]]
    }
}

impl<F: Float> PointBlock<F> {
    #[inline(always)]
    fn update_mass(&mut self) {
        let [a, b] = self.arms;
        let [inertia_a, inertia_b] = self.pair.inverse_inertia;
        let linear = self.pair.inverse_mass[0] + self.pair.inverse_mass[1];
        let xx = linear + inertia_a * a.y * a.y + inertia_b * b.y * b.y;
        let yy = linear + inertia_a * a.x * a.x + inertia_b * b.x * b.x;
        let minus_xy = inertia_a * a.x * a.y + inertia_b * b.x * b.y;
        // Bodies that can only turn may have a singular response. A trace of give keeps the inverse finite.
        let give = ((xx + yy) * 1e-4).only(!linear.positive());
        let xx = xx + give;
        let yy = yy + give;
        let scale = (xx * yy - minus_xy * minus_xy).reciprocal_or_zero();
        self.mass = [yy * scale, minus_xy * scale, xx * scale];
    }

    #[inline(always)]
    fn pushed(&self, velocities: [Twist<F>; 2], impulse: Vec2Wide<F>) -> [Twist<F>; 2] {
        self.pair.pushed(velocities, [impulse; 2], [self.arms[0].cross(impulse), self.arms[1].cross(impulse)])
    }

    /// The impulse that would cancel `speed`, were the rows rigid.
    #[inline(always)]
    fn cancelling(&self, speed: Vec2Wide<F>) -> Vec2Wide<F> {
        let [xx, xy, yy] = self.mass;
        self.impulse - Vec2Wide::new(xx * speed.x + xy * speed.y, xy * speed.x + yy * speed.y)
    }

    #[inline(always)]
    fn solve_rows(&mut self, velocities: [Twist<F>; 2], softness: Option<Softness<F>>) -> [Twist<F>; 2] {
        let [a, b] = velocities;
        let speed = (b.linear + self.arms[1].perp() * b.angular) - (a.linear + self.arms[0].perp() * a.angular);
        let mut impulse = match softness {
            Some(softness) => self.cancelling(speed + self.gap * softness.bias_rate) * softness.mass_scale,
            None => self.cancelling(speed),
        };
        if self.has_drive {
            let PointDrive { lanes, spring, velocity, max_impulse } = self.drive;
            let driven = self.cancelling(speed - velocity + self.gap * spring.bias_rate) * spring.mass_scale;
            let size = driven.dot(driven).sqrt();
            let capped = Vec2Wide::select(size.greater(max_impulse), driven * (max_impulse / size), driven);
            impulse = Vec2Wide::select(lanes, capped, impulse);
        }
        let change = impulse - std::mem::replace(&mut self.impulse, impulse);
        self.pushed(velocities, change)
    }
}

impl<F: Float> Block<F> for PointBlock<F> {
    type Output = RowImpulses;

    #[inline(always)]
    fn prepare(token: F::Token, lanes: &Lanes, context: &Context) -> Self {
        let source = Source::<F>::new(token, lanes, context);
        let zero = F::splat(token, 0.0);
        let h = context.substep.h;
        let (pair, mut start, first_rotation) = source.load();
        let row = |lane: usize| source.joint(lane).point.as_ref().unwrap_or(&PointRow::RIGID);
        let has_drive = (0..F::LANES).any(|lane| row(lane).spring.is_some());
        let origin = Vec2Wide::new(zero, zero);
        let mut drive = PointDrive {
            lanes: zero.positive(),
            spring: Softness { bias_rate: zero, mass_scale: zero },
            velocity: origin,
            max_impulse: zero,
        };
        if has_drive {
            let [hertz, damping_ratio, max_force, driven] = F::gather(token, |lane| match row(lane).spring {
                Some([hertz, damping_ratio]) => [hertz, damping_ratio, row(lane).max_force, 1.0],
                None => [0.0; 4],
            });
            let [velocity, offset] = Vec2Wide::pair(F::gather(token, |lane| {
                let offset = (source.body(1, lane).center - source.body(0, lane).center - row(lane).target).as_vec2();
                [row(lane).velocity.x, row(lane).velocity.y, offset.x, offset.y]
            }));
            let mut spring = Softness::new(hertz, damping_ratio, h);
            spring.mass_scale = F::select(hertz.positive(), spring.mass_scale, zero.constant(1.0));
            drive = PointDrive {
                lanes: driven.positive(),
                spring,
                velocity: first_rotation.rotate(velocity),
                max_impulse: max_force * h,
            };
            start.offset = Vec2Wide::select(drive.lanes, offset, start.offset);
        }
        let [x, y, ..] = source.warm_impulses(0);
        let impulse = Vec2Wide::new(x, y);
        let arms = drive.arms(&start);
        // A body gives least along its arm, and most across it.
        let across = [
            pair.inverse_mass[0] + pair.inverse_inertia[0] * arms[0].dot(arms[0]),
            pair.inverse_mass[1] + pair.inverse_inertia[1] * arms[1].dot(arms[1]),
        ];
        let softness = source.softness([pair.inverse_mass, across]);
        let mut block = Self {
            pair,
            arms,
            gap: start.gap(),
            softness,
            mass: [zero; 3],
            impulse,
            correction: [zero; 2],
            has_drive: drive.lanes.any(),
            start,
            total: origin,
            drive,
        };
        block.update_mass();
        block
    }

    #[inline(always)]
    fn warm_start(&self, velocities: [Twist<F>; 2]) -> [Twist<F>; 2] {
        self.pushed(velocities, self.impulse)
    }

    #[inline(always)]
    fn solve(&mut self, _: &Substep, velocities: [Twist<F>; 2]) -> [Twist<F>; 2] {
        let [mut a, mut b] = velocities;
        a.angular -= self.correction[0] * self.pair.inverse_inertia[0];
        b.angular += self.correction[1] * self.pair.inverse_inertia[1];
        self.solve_rows([a, b], Some(self.softness))
    }

    #[inline(always)]
    fn relax(&mut self, _: &Substep, deltas: &[Twist<F>; 2], velocities: [Twist<F>; 2]) -> [Twist<F>; 2] {
        let (anchors, _) = self.start.moved(deltas);
        let arms = if self.has_drive { self.drive.arms(&anchors) } else { anchors.arms };
        self.correction = [(arms[0] - self.arms[0]).cross(self.impulse), (arms[1] - self.arms[1]).cross(self.impulse)];
        self.arms = arms;
        self.gap = anchors.gap();
        self.update_mass();
        let velocities = self.solve_rows(velocities, None);
        self.total = self.total + self.impulse;
        velocities
    }

    #[inline(always)]
    fn prefetch(inputs: &StepInputs, item: u32) {
        prefetch(inputs.joints, item);
        prefetch(&inputs.row_impulses[0], item);
    }

    #[inline(always)]
    fn store(&self, substep: &Substep, out: &mut [RowImpulses; MOST_LANES]) {
        let zero = self.gap.x.constant(0.0);
        let force = self.impulse * zero.constant(substep.inverse_h);
        let mean = self.total * zero.constant(substep.inverse_dt);
        F::scatter([flushed(force.x), flushed(force.y), zero, zero], |lane, record| out[lane].forces = record);
        // A plain velocity motor has no place to be away from.
        let error = self.gap.dot(self.gap).sqrt().only(!self.drive.lanes | self.drive.spring.bias_rate.positive());
        F::scatter([mean.x, mean.y, zero, error], |lane, record| out[lane].report = record);
    }
}

impl PointRow {
    /// Pins the anchors together.
    pub const RIGID: Self =
        Self { spring: None, max_force: Drive::UNLIMITED, velocity: Vec2::ZERO, target: DVec2::ZERO };
}
