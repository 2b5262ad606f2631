//! What a pack reads while it is solved.

use crate::lanes::{Float, address_of};
use crate::records::body::{BodyProps, BodyState};
use crate::records::contact::{ContactImpulses, Manifold, Traction};
use crate::records::fluid::Immersion;
use crate::records::joint::{Joint, RowImpulses};
use crate::softness::Softness;
use crate::tolerances::{
    CONTACT_SWINGS_PER_SUBSTEP, JOINT_SWINGS_PER_SUBSTEP, LONGEST_STEP, RESTING_STEPS, STAND_IN_HERTZ_FACTOR,
    USUAL_STEP,
};
use glam::Vec2;

/// The world's arrays, which every worker reads and none writes.
#[derive(Clone, Copy, Debug)]
pub struct StepInputs<'a> {
    /// By body.
    pub bodies: &'a [BodyState],
    /// By body.
    pub props: &'a [BodyProps],
    /// By the `item` of a contact edge.
    pub manifolds: &'a [Manifold],
    /// By the `item` of a contact edge.
    pub impulses: &'a [ContactImpulses],
    /// By the `item` of a contact edge, or empty if all are zero.
    pub tractions: &'a [Traction],
    /// By the `item` of a fluid edge.
    pub immersions: &'a [Immersion],
    /// By the `item` of a joint edge.
    pub joints: &'a [Joint],
    /// By row, then by the `item` of a joint edge.
    pub row_impulses: &'a [Vec<RowImpulses>; 3],
    /// By the `item` of a joint edge, and zero past its end: the steps for which its machine is still solved directly.
    pub direct_steps: &'a [u8],
    /// The step's constants.
    pub tuning: Tuning,
}

impl StepInputs<'_> {
    /// The cache lines that hold a contact. A manifold may lie across two.
    #[inline(always)]
    pub(crate) fn contact_addresses(&self, item: u32) -> [usize; 3] {
        let manifold = address_of(self.manifolds, item);
        [manifold, manifold + size_of::<Manifold>() - 1, address_of(self.impulses, item)]
    }
}

/// The constants of a step, in world units and seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tuning {
    /// The length of the step.
    pub dt: f32,
    /// Substeps in a step of up to 1/60 s, before any boost.
    pub substeps: u32,
    /// The acceleration of gravity.
    pub gravity: Vec2,
    /// The stiffness of contacts between dynamic bodies, in hertz. It doubles against other bodies.
    pub contact_hertz: f32,
    /// The damping ratio of contacts.
    pub contact_damping: f32,
    /// The stiffness of joints, in hertz.
    pub joint_hertz: f32,
    /// The damping ratio of joints.
    pub joint_damping: f32,
    /// The error that the lanes may leave in a joint, as a share of its size. It is infinite if joints are meant to be soft.
    pub max_joint_strain: f32,
    /// Whether contacts are meant to be stiff, so that a machine may solve its own as rigid ones.
    pub has_stiff_contacts: bool,
    /// Whether islands may fall asleep at all.
    pub may_sleep: bool,
    /// The size of a joint whose bodies have none.
    pub least_size: f32,
    /// The highest speed at which a machine closes an open joint.
    pub closing_speed: f32,
    /// The highest speed at which an overlap is pushed out.
    pub max_push_speed: f32,
    /// The approach speed below which nothing bounces.
    pub min_bounce_speed: f32,
    /// The speed below which a body counts as quiet.
    pub sleep_speed: f32,
    /// The highest speed of a dynamic body.
    pub max_speed: f32,
    /// The highest angular speed of a dynamic body.
    pub max_angular_speed: f32,
}

impl Tuning {
    /// The speed of approach up to which bodies do not bounce, if they are pressed together with this acceleration.
    pub fn least_bounce(&self, pressing: f32) -> f32 {
        self.min_bounce_speed.at_least(RESTING_STEPS * pressing * self.dt)
    }

    /// The frequency of contacts between dynamic bodies before any boost, in hertz.
    pub fn plain_contact_hertz(&self) -> f32 {
        self.contact_hertz.at_most(CONTACT_SWINGS_PER_SUBSTEP * self.substeps_with(1.0) as f32 / self.dt)
    }

    /// The substeps of an island with this boost.
    ///
    /// A spring's frequency is held to a share of the rate of substeps. So a long step takes more of them, as far as the springs
    /// need, and its bodies are as firm as in the usual one. A short step has substeps to spare for a boost.
    pub(crate) fn substeps_with(&self, boost: f32) -> u32 {
        let given = self.substeps as f32;
        let length = (self.dt / USUAL_STEP).at_least(1.0).at_most(LONGEST_STEP / USUAL_STEP);
        let allowed = (given * length + 0.5) as u32 as f32;
        let rate =
            (self.contact_hertz / CONTACT_SWINGS_PER_SUBSTEP).at_least(self.joint_hertz / JOINT_SWINGS_PER_SUBSTEP);
        let wanted = (allowed.at_most(rate * self.dt) * boost).at_least(given);
        // Rounds up. On baseline x86, `ceil` would be a call into the C library.
        wanted as u32 + u32::from((wanted as u32 as f32) < wanted)
    }
}

/// The constants of one pack's substeps.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Substep {
    pub count: u32,
    /// Whether the substep under way is the last.
    pub is_last: bool,
    /// The length of a substep.
    pub h: f32,
    pub inverse_h: f32,
    pub inverse_dt: f32,
    /// The spring between two dynamic bodies.
    pub contact: Softness<f32>,
    /// The spring between a dynamic body and one that is not.
    pub ground_contact: Softness<f32>,
    pub joint_hertz: f32,
    pub joint_damping: f32,
    pub max_push_speed: f32,
    pub min_bounce_speed: f32,
}

impl Substep {
    /// `boost` multiplies both the number of substeps and the frequency of the springs.
    pub fn new(tuning: &Tuning, boost: f32) -> Self {
        let count = tuning.substeps_with(boost);
        assert!(count > 0, "a step has at least one substep");
        let h = tuning.dt / count as f32;
        let joint_hertz = (tuning.joint_hertz * boost).at_most(JOINT_SWINGS_PER_SUBSTEP / h);
        let contact_hertz = (tuning.contact_hertz * boost).at_most(CONTACT_SWINGS_PER_SUBSTEP / h);
        Self {
            count,
            is_last: false,
            h,
            inverse_h: 1.0 / h,
            inverse_dt: 1.0 / tuning.dt,
            contact: Softness::new(contact_hertz, tuning.contact_damping, h),
            ground_contact: Softness::new(STAND_IN_HERTZ_FACTOR * contact_hertz, tuning.contact_damping, h),
            joint_hertz,
            joint_damping: tuning.joint_damping,
            max_push_speed: tuning.max_push_speed,
            min_bounce_speed: tuning.min_bounce_speed,
        }
    }
}
