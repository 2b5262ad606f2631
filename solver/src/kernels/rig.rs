//! Two bodies and one constraint, for testing a kernel at one lane against a closed form.

use crate::coloring::Link;
use crate::kernels::block::{Block, Context, Lanes};
use crate::kernels::pair::Twist;
use crate::lanes::{MOST_LANES, Vec2Wide};
use crate::records::body::{BodyProps, BodyState};
use crate::records::contact::{ContactImpulses, Manifold, Traction};
use crate::records::fluid::Immersion;
use crate::records::joint::{Joint, RowImpulses};
use crate::step::{StepInputs, Substep, Tuning};
use crate::tables::Table;
use glam::{DVec2, Vec2};

/// The length of a substep.
pub const H: f32 = 1.0 / 240.0;
/// Those of the second body.
pub const MASS: f32 = 2.0;
pub const INERTIA: f32 = 1.0 / 3.0;
pub const LINK: Link = Link { item: 0, local: [0, 1] };
pub const TUNING: Tuning = Tuning {
    dt: 4.0 * H,
    substeps: 4,
    gravity: Vec2::ZERO,
    contact_hertz: 20.0,
    contact_damping: 10.0,
    joint_hertz: 50.0,
    joint_damping: 0.5,
    max_joint_strain: 0.005,
    has_stiff_contacts: true,
    may_sleep: true,
    least_size: 0.02,
    closing_speed: 3.0,
    max_push_speed: 3.0,
    min_bounce_speed: 1.0,
    sleep_speed: 0.05,
    max_speed: 1000.0,
    max_angular_speed: 400.0,
};

pub struct Rig {
    pub bodies: [BodyState; 2],
    pub first_stand_in: u32,
    pub manifold: Manifold,
    pub traction: Traction,
    pub immersion: Immersion,
    pub joint: Joint,
}

impl Rig {
    /// An immovable body at the origin, and a second with this centre and this velocity: x, y and angular.
    pub fn new(center: [f64; 2], [x, y, angular_velocity]: [f32; 3]) -> Self {
        let second = BodyState {
            center: DVec2::from(center),
            inverse_mass: 1.0 / MASS,
            inverse_inertia: 1.0 / INERTIA,
            velocity: Vec2::new(x, y),
            angular_velocity,
            ..BodyState::WORLD
        };
        Self {
            bodies: [BodyState::WORLD, second],
            first_stand_in: 2,
            manifold: Manifold::default(),
            traction: Traction::default(),
            immersion: Immersion::default(),
            joint: Joint::default(),
        }
    }

    /// The second body is a unit box, this far above the first's floor. It touches at one or two of these x.
    pub fn box_on_floor(gap: f64, points: &[f32], velocity: [f32; 3]) -> Self {
        let manifold = Manifold {
            normal: Vec2::Y,
            points: [points[0], points[points.len() - 1]].map(|x| Vec2::new(x, -0.5)),
            count: points.len() as u8,
            ..Manifold::default()
        };
        Self { manifold, ..Self::new([0.0, 0.5 + gap], velocity) }
    }

    pub fn with_context<R>(&self, work: impl FnOnce(&Context) -> R) -> R {
        let inputs = StepInputs {
            bodies: &self.bodies,
            props: &[BodyProps::default(); 2],
            manifolds: &[self.manifold],
            impulses: &[ContactImpulses::default()],
            tractions: &[self.traction],
            immersions: &[self.immersion],
            joints: &[self.joint],
            row_impulses: &std::array::from_fn(|_| vec![RowImpulses::default()]),
            direct_steps: &[],
            tuning: TUNING,
        };
        work(&Context {
            inputs: &inputs,
            substep: Substep::new(&TUNING, 1.0),
            start: Table::new(&self.bodies),
            first_stand_in: self.first_stand_in,
            joint_rows: &[1, 1],
            reach: &[],
            direct_contacts: &[],
            push_speeds: &[],
            is_cold: false,
        })
    }

    /// The velocities after one biased pass.
    pub fn solved<B: Block<f32>>(&self) -> [[f32; 3]; 2] {
        self.pass::<B>(B::solve).0
    }

    /// The velocities and the result after one relaxing pass, in which the bodies have not moved.
    pub fn relaxed<B: Block<f32>>(&self) -> ([[f32; 3]; 2], B::Output) {
        let unmoved = Twist { linear: Vec2Wide::new(0.0, 0.0), angular: 0.0 };
        self.pass::<B>(|block, substep, velocities| block.relax(substep, &[unmoved; 2], velocities))
    }

    fn pass<B: Block<f32>>(
        &self,
        pass: impl FnOnce(&mut B, &Substep, [Twist<f32>; 2]) -> [Twist<f32>; 2],
    ) -> ([[f32; 3]; 2], B::Output) {
        self.with_context(|context| {
            let lanes = Lanes { links: &[LINK], bodies: &LINK.local.map(|body| [body; MOST_LANES]) };
            let mut block = B::prepare((), &lanes, context);
            let before = block.warm_start(self.bodies.map(|body| Twist::gather((), |_| body.motion())));
            let after = pass(&mut block, &context.substep, before);
            let mut results = [B::Output::default(); MOST_LANES];
            block.store(&context.substep, &mut results);
            (after.map(|twist| [twist.linear.x, twist.linear.y, twist.angular]), results[0])
        })
    }
}

/// The speed of an oscillator, released from rest at `error`, after one implicit Euler step.
pub fn spring_speed(hertz: f32, damping_ratio: f32, error: f32) -> f32 {
    let omega = std::f32::consts::TAU * hertz;
    -H * omega * omega * error / (1.0 + 2.0 * damping_ratio * omega * H + omega * omega * H * H)
}

#[track_caller]
pub fn assert_near<const N: usize>(got: [f32; N], want: [f32; N]) {
    let is_near = |k: usize| (got[k] - want[k]).abs() <= 1e-5 + 1e-4 * want[k].abs();
    assert!((0..N).all(is_near), "{got:?} is not {want:?}");
}
