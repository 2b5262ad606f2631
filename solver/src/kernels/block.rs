//! What a kernel does to a block of constraints.
//!
//! A kernel is a function of values: velocities in, velocities out. It never sees where they are kept.

use crate::coloring::Link;
use crate::direct::Reach;
use crate::kernels::pair::Twist;
use crate::lanes::{Float, MOST_LANES};
use crate::records::body::BodyState;
use crate::step::{StepInputs, Substep};
use crate::tables::Table;

/// One constraint a lane.
pub(crate) trait Block<F: Float>: Copy + Send + Sync {
    type Output: Copy + Default + Send;

    /// Whether the kernel takes a constraint's two bodies in the opposite order to its link.
    #[inline(always)]
    fn is_flipped(_inputs: &StepInputs, _item: u32) -> bool {
        false
    }

    /// Reads the constraints from the world.
    fn prepare(token: F::Token, lanes: &Lanes, context: &Context) -> Self;
    /// Applies the impulses that the last step ended with.
    fn warm_start(&self, velocities: [Twist<F>; 2]) -> [Twist<F>; 2];
    /// Solves with the bias that corrects position errors.
    fn solve(&mut self, substep: &Substep, velocities: [Twist<F>; 2]) -> [Twist<F>; 2];
    /// Measures the errors at the new positions, and takes away the velocity that the bias added. `deltas` are the
    /// bodies' displacements and turns since the start of the step.
    fn relax(&mut self, substep: &Substep, deltas: &[Twist<F>; 2], velocities: [Twist<F>; 2]) -> [Twist<F>; 2];
    /// Writes one result a lane.
    fn store(&self, substep: &Substep, out: &mut [Self::Output; MOST_LANES]);
    /// Asks for the memory that `prepare` will read.
    fn prefetch(inputs: &StepInputs, item: u32);
}

/// What kernels may read while a pack is solved.
pub(crate) struct Context<'a> {
    pub inputs: &'a StepInputs<'a>,
    pub substep: Substep,
    /// The pack's bodies at the start of the step.
    pub start: Table<'a, BodyState>,
    /// The place of the first stand-in among them. Those before it are the pack's own.
    pub first_stand_in: u32,
    /// For each of them, how many joint rows act on it.
    pub joint_rows: &'a [u16],
    /// For each of the pack's own, what is solved directly. Empty if nothing is.
    pub reach: &'a [Reach],
    /// The items of the contacts that are solved directly, ascending.
    pub direct_contacts: &'a [u32],
    /// By body, the push speed that its support sets, or else the largest float. Empty if no body has a support.
    pub push_speeds: &'a [f32],
    /// Whether the pack's records are yet to be brought into the cache.
    pub is_cold: bool,
}

/// The constraints of a block, one for every lane. A short block repeats its last one, and those lanes agree.
pub(crate) struct Lanes<'a> {
    pub links: &'a [Link],
    /// The first and the second body of each lane, in the kernel's order.
    pub bodies: &'a [[u32; MOST_LANES]; 2],
}

impl Lanes<'_> {
    /// The constraint's record in the world.
    #[inline(always)]
    pub fn item(&self, lane: usize) -> usize {
        self.links[lane].item as usize
    }

    /// One of the constraint's bodies, by its place in the pack.
    #[inline(always)]
    pub fn body(&self, side: usize, lane: usize) -> u32 {
        self.bodies[side][lane]
    }
}

impl Context<'_> {
    /// Whether a machine has taken over the contact in a lane.
    pub fn is_direct_contact(&self, lanes: &Lanes, lane: usize) -> bool {
        let is_reached =
            |side: usize| self.reach.get(lanes.body(side, lane) as usize).is_some_and(|&reach| reach > Reach::Nothing);
        (is_reached(0) || is_reached(1)) && self.direct_contacts.binary_search(&(lanes.item(lane) as u32)).is_ok()
    }
}
