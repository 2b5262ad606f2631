//! What the joint kernels share: reading a block's joints, their anchors, and the spring of a rigid row.

use crate::direct::Reach;
use crate::kernels::block::{Context, Lanes};
use crate::kernels::pair::{BodyPair, Twist};
use crate::lanes::{Float, MOST_LANES, Vec2Wide, rotation};
use crate::records::body::BodyState;
use crate::records::joint::Joint;
use crate::softness::Softness;
use crate::tolerances::CALM_NEIGHBOURS;

/// A block's joints and bodies, as `prepare` reads them.
pub(crate) struct Source<'a, F: Float> {
    pub token: F::Token,
    lanes: &'a Lanes<'a>,
    context: &'a Context<'a>,
    joints: [&'a Joint; MOST_LANES],
    bodies: [[&'a BodyState; MOST_LANES]; 2],
}

impl<'a, F: Float> Source<'a, F> {
    #[inline(always)]
    pub fn new(token: F::Token, lanes: &'a Lanes<'a>, context: &'a Context<'a>) -> Self {
        let inputs = context.inputs;
        let mut joints = [&inputs.joints[lanes.item(0)]; MOST_LANES];
        let mut bodies = [[&BodyState::WORLD; MOST_LANES]; 2];
        for lane in 0..F::LANES {
            joints[lane] = &inputs.joints[lanes.item(lane)];
            for side in 0..2 {
                bodies[side][lane] = context.start.at(lanes.body(side, lane));
            }
        }
        Self { token, lanes, context, joints, bodies }
    }

    #[inline(always)]
    pub fn joint(&self, lane: usize) -> &'a Joint {
        self.joints[lane]
    }

    #[inline(always)]
    pub fn body(&self, side: usize, lane: usize) -> &'a BodyState {
        self.bodies[side][lane]
    }

    /// The bodies, their anchors, and the first body's rotation.
    #[inline(always)]
    pub fn load(&self) -> (BodyPair<F>, Anchors<F>, Vec2Wide<F>) {
        let (pair, pose) = BodyPair::load(self.token, |side, lane| self.body(side, lane));
        let [a, b] = Vec2Wide::pair(F::gather(self.token, |lane| {
            let [a, b] = self.joint(lane).anchors;
            [a.x, a.y, b.x, b.y]
        }));
        (
            pair,
            Anchors { arms: [pose.rotation[0].rotate(a), pose.rotation[1].rotate(b)], offset: pose.offset },
            pose.rotation[0],
        )
    }

    /// Switches off the lanes that are solved directly.
    #[inline(always)]
    pub fn switch_off_direct(&self, pair: &mut BodyPair<F>) {
        if !self.context.reach.is_empty() {
            // Stand-ins come last, so the lower body is the pack's own.
            let own = |lane: usize| self.lanes.body(0, lane).min(self.lanes.body(1, lane)) as usize;
            pair.switch_off(self.token, |lane| self.context.reach[own(lane)] > Reach::Nothing);
        }
    }

    /// The spring that takes the place of a rigid row, given each body's part of the row's inverse mass in each direction.
    ///
    /// Gauss-Seidel passes a force from row to row with a lag, and a stiff spring that acts late feeds its own swing. The
    /// lag grows with the number of rows that share a body, so beyond [`CALM_NEIGHBOURS`] the period grows with it.
    #[inline(always)]
    pub fn softness<const N: usize>(&self, responses: [[F; 2]; N]) -> Softness<F> {
        let Context { joint_rows, substep, .. } = self.context;
        let a = F::from_fn(self.token, |lane| joint_rows[self.lanes.body(0, lane) as usize].into());
        let b = F::from_fn(self.token, |lane| joint_rows[self.lanes.body(1, lane) as usize].into());
        let calm = a.constant(CALM_NEIGHBOURS);
        let mut neighbours = calm;
        for [first, second] in responses {
            // The mean of the two bodies' counts, weighted by how much each gives. One of those rows is this one.
            let rows = (first * a + second * b) * (first + second).reciprocal_or_zero();
            neighbours = neighbours.at_least(rows - a.constant(1.0));
        }
        Softness::new(calm / neighbours * substep.joint_hertz, a.constant(substep.joint_damping), substep.h)
    }

    /// The forces that a row was left with, as the impulses of one substep.
    #[inline(always)]
    pub fn warm_impulses(&self, record: usize) -> [F; 4] {
        let [a, b, c, d] =
            F::gather(self.token, |lane| self.context.inputs.row_impulses[record][self.lanes.item(lane)].forces);
        let h = self.context.substep.h;
        [a * h, b * h, c * h, d * h]
    }
}

/// The anchors in the world's frame.
#[derive(Clone, Copy)]
pub(crate) struct Anchors<F> {
    /// From each centre of mass to its anchor.
    pub arms: [Vec2Wide<F>; 2],
    /// From the first centre to the second.
    pub offset: Vec2Wide<F>,
}

impl<F: Float> Anchors<F> {
    /// The anchors after the bodies have moved, and the first body's turn.
    #[inline(always)]
    pub fn moved(&self, [a, b]: &[Twist<F>; 2]) -> (Self, Vec2Wide<F>) {
        let turn = rotation(a.angular);
        let arms = [turn.rotate(self.arms[0]), rotation(b.angular).rotate(self.arms[1])];
        (Self { arms, offset: self.offset + (b.linear - a.linear) }, turn)
    }

    /// From the first anchor to the second.
    #[inline(always)]
    pub fn gap(&self) -> Vec2Wide<F> {
        self.offset + (self.arms[1] - self.arms[0])
    }
}
