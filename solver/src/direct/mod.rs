//! Solves a connected set of joints, a *machine*, as one linear system, wherever the lanes would leave too much error.
//!
//! One pass of Gauss-Seidel moves a force one joint along, and a joint's spring is only as stiff as its own two bodies are
//! heavy. That serves a ragdoll, but an arm droops, a beam sags and a light chain stretches under its load.
//!
//! So a step first takes its joints through the lanes, and `strain` judges the result. If a set has given too much, the
//! pack is solved again, with that set's rows switched off in the lanes and solved directly after each of their passes
//! (Mizerski, "Improving an Iterative Physics Solver Using a Direct Method", GDC 2020). Its joints then hold a
//! count of steps for which it stays so, and which its load renews.
//!
//! The contacts of a small island that is being crushed are solved in the same way, if the pack lists its bodies as `direct`.
//!
//! | Module | Job |
//! |---|---|
//! | `measures`, `strain` | Say which errors are too much |
//! | `sets`, `assembly` | Find the connected sets, and the contacts that join them |
//! | `machine` | Runs a pass, with the rows of `joints` and `contacts`, and with `ballast` |
//! | `system`, `terms` | The equations |
//! | `pattern`, `matrix` | The sparse Cholesky factorisation |
//! | `geometry`, `stall` | Measure a joint at one lane, and tell whether its motor still moves it |

mod assembly;
mod ballast;
mod contacts;
mod geometry;
mod joints;
mod machine;
mod matrix;
mod measures;
mod pattern;
mod sets;
mod stall;
mod strain;
mod system;
mod terms;

pub(crate) use assembly::Reach;

use crate::coloring::Link;
use crate::islands::IslandSet;
use crate::kernels::block::Context;
use crate::pack::{Pack, PackResults};
use crate::passes::Pass;
use crate::records::contact::ContactResult;
use crate::records::joint::RowKind;
use crate::step::{StepInputs, Substep};
use crate::tables::PackBodies;
use assembly::Assembly;
use sets::{Member, Sets, own_body};
use strain::{Commotions, Suspect, leniency};

/// A machine is solved directly for this many steps after its load last called for that. Going back to the lanes too soon
/// costs a second solve of the whole pack.
const DIRECT_STEPS: u8 = 16;
/// The load calls for it while the lanes would give by this share of what they may. The rest is room for it to swing.
const STAYING_STRAIN: f32 = 0.5;

/// A set with more loops stays in the lanes. This is a square net of 60 knots a side, whose direct solve takes some 80 times as
/// long as its lanes do.
const MOST_LOOPS: i32 = 3600;

/// The direct solves of one pack.
#[derive(Default)]
pub(crate) struct Machines {
    /// The sets that the joints connect, if `has_sets`. Most packs never need them.
    sets: Sets,
    has_sets: bool,
    members: Vec<Member>,
    /// Whether the pack's joints are one set that is too large, so that there is nothing to judge.
    is_hopeless: bool,
    /// The sets that are to be solved directly in this step.
    chosen: Vec<u32>,
    is_chosen: Vec<bool>,
    assembly: Assembly,
    /// By set, whether its load in the last direct solve was too much for the lanes.
    is_strained: Vec<bool>,
    commotions: Commotions,
    advancing: Vec<u32>,
}

impl Machines {
    /// Follows a new plan of the pack.
    pub fn forget_sets(&mut self) {
        self.has_sets = false;
    }

    pub fn has_any(&self) -> bool {
        !self.assembly.is_empty()
    }

    /// Lends out what the lanes must know: the reach at each body, and the contacts that were taken over.
    pub fn swap_switches(&mut self, (reach, contacts): &mut (Vec<Reach>, Vec<u32>)) {
        std::mem::swap(&mut self.assembly.reach, reach);
        std::mem::swap(&mut self.assembly.contacts, contacts);
    }

    /// Starts a step with the sets whose joints still count steps.
    pub fn begin(&mut self, pack: &Pack, islands: &IslandSet, inputs: &StepInputs) {
        self.chosen.drain(..).for_each(|set| self.is_chosen[set as usize] = false);
        self.assembly.clear();
        if inputs.tuning.max_joint_strain.is_finite() {
            let counts = |link: &&Link| inputs.direct_steps.get(link.item as usize).is_some_and(|&steps| steps > 0);
            for schedule in &pack.rows {
                for &link in schedule.links().iter().filter(counts) {
                    let set = self.set_of(own_body(link), pack);
                    self.choose(set);
                }
            }
        }
        self.reinforce(pack, islands, inputs);
    }

    /// Adds the sets of the bodies that the pack wants solved directly. A body without joints is a set by itself.
    pub fn reinforce(&mut self, pack: &Pack, islands: &IslandSet, inputs: &StepInputs) {
        for &body in &pack.direct {
            let set = self.set_of(body, pack);
            self.choose(set);
        }
        if !self.chosen.is_empty() {
            self.assemble(pack, islands, inputs);
        }
    }

    #[inline]
    fn set_of(&mut self, body: u32, pack: &Pack) -> u32 {
        if !self.has_sets {
            self.find_sets(pack);
        }
        self.sets.set_of[body as usize]
    }

    fn find_sets(&mut self, pack: &Pack) {
        self.has_sets = true;
        // Most plans differ from the last in their contacts alone.
        let mut known = self.members.iter();
        if self.sets.set_of.len() == pack.own
            && Member::rows(pack).all(|row| known.next() == Some(&row))
            && known.len() == 0
        {
            return;
        }
        self.members.clear();
        RowKind::ALL
            .into_iter()
            .for_each(|kind| self.members.extend(Member::list(Some(kind), &pack.rows[kind as usize])));
        self.sets.find(pack.own, &self.members);
        let is_whole =
            |row: &Member| self.sets.members(self.sets.set_of[own_body(row.link) as usize]).len() == self.members.len();
        let is_too_large = |row: &Member| self.sets.loops(self.sets.set_of[own_body(row.link) as usize]) > MOST_LOOPS;
        self.is_hopeless = self.members.first().is_some_and(|row| is_whole(row) && is_too_large(row));
        self.is_chosen.resize(pack.own, false);
    }

    fn choose(&mut self, set: u32) {
        if !std::mem::replace(&mut self.is_chosen[set as usize], true) {
            self.chosen.push(set);
        }
    }

    fn assemble(&mut self, pack: &Pack, islands: &IslandSet, inputs: &StepInputs) {
        let is_solved = |set: u32| self.is_chosen[set as usize] && self.sets.loops(set) <= MOST_LOOPS;
        let reach = |&set: &u32| if is_solved(set) { Reach::Neighbours } else { Reach::Nothing };
        self.assembly.reach.clear();
        self.assembly.reach.extend(self.sets.set_of.iter().map(reach));
        for &body in pack.direct.iter().filter(|&&body| is_solved(self.sets.set_of[body as usize])) {
            self.assembly.reach[body as usize] = Reach::Everything;
        }
        self.assembly.assemble(pack, islands, inputs);
    }

    /// A set is known by one of its bodies.
    fn is_direct(&self, set: u32) -> bool {
        self.assembly.reach.get(set as usize).is_some_and(|&reach| reach > Reach::Nothing)
    }

    pub fn prepare(&mut self, context: &Context) {
        self.assembly.prepare(context);
    }

    pub fn run(&mut self, pass: Pass, substep: &Substep, bodies: PackBodies) {
        self.assembly.for_each_machine(|machine| machine.run(pass, substep, bodies));
    }

    /// Takes over those of the extra contacts that are on a machine, and returns their items.
    pub fn take_over(&mut self, extra: &[Link], context: &Context) -> Vec<u32> {
        let is_taken = |link: &&Link| {
            context.inputs.tuning.has_stiff_contacts && context.reach[own_body(**link) as usize] > Reach::Nothing
        };
        let take = |&link: &Link| {
            self.assembly.add_extra(link, context);
            link.item
        };
        extra.iter().filter(is_taken).map(take).collect()
    }

    pub fn store(&mut self, substep: &Substep, results: &mut PackResults, extra: &mut [ContactResult]) {
        self.assembly.machines().for_each(|machine| machine.store(substep, results, extra));
        self.is_strained.clear();
        self.is_strained.resize(self.is_chosen.len(), false);
        for (kind, link, strain) in self.assembly.machines().flat_map(|machine| machine.strains_in_lanes()) {
            let set = self.sets.set_of[own_body(link) as usize] as usize;
            self.is_strained[set] |= strain > STAYING_STRAIN * leniency(kind, self.sets.loops(set as u32));
        }
    }

    /// Chooses the machines to which the lanes have left too much error. Returns whether there are any, so that the pack
    /// must be solved again.
    pub fn choose_strained(&mut self, pack: &Pack, islands: &IslandSet, context: &Context) -> bool {
        if self.is_hopeless && !self.has_sets {
            self.find_sets(pack);
        }
        if self.is_hopeless || !context.inputs.tuning.max_joint_strain.is_finite() {
            return false;
        }
        let count = self.chosen.len();
        self.commotions.forget();
        for kind in RowKind::ALL {
            for (&link, result) in pack.rows[kind as usize].links().iter().zip(&pack.results.rows[kind as usize]) {
                let Some(suspect) = Suspect::of(kind, link, result, pack, context) else { continue };
                let set = self.set_of(own_body(link), pack);
                let commotion = || self.commotions.of(set, &self.sets, pack, context);
                if !self.is_chosen[set as usize] && suspect.is_too_strained(self.sets.loops(set), context, commotion) {
                    self.choose(set);
                }
            }
        }
        if self.chosen[count..].iter().any(|&set| self.sets.loops(set) <= MOST_LOOPS) {
            self.assemble(pack, islands, context.inputs);
        }
        self.chosen[count..].iter().any(|&set| self.is_direct(set))
    }

    /// The bodies that seem to rest, but which a motor is moving.
    pub fn find_advancing(&mut self, pack: &Pack, context: &Context) -> &[u32] {
        let is_quiet = |link: Link| pack.bodies().1[own_body(link) as usize].quiet_time > 0.0;
        let driven = pack
            .driven
            .iter()
            .filter(|&&(kind, link)| is_quiet(link) && stall::is_advancing(kind, link, pack, context));
        self.advancing.clear();
        if context.inputs.tuning.may_sleep {
            self.advancing.extend(driven.map(|&(_, link)| own_body(link)));
        }
        &self.advancing
    }

    /// Visits each joint whose count of steps changes, with its new count.
    pub fn count_steps(&self, inputs: &StepInputs, mut visit: impl FnMut(u32, u8)) {
        for &set in &self.chosen {
            let joints = || self.sets.members(set).iter().map(|member| member.link.item);
            let steps_of = |joint: u32| inputs.direct_steps.get(joint as usize).copied().unwrap_or(0);
            let left = joints().map(steps_of).max().unwrap_or(0);
            let is_called_for = || left == 0 || self.is_strained[set as usize];
            let steps = if !self.is_direct(set) {
                0
            } else if is_called_for() {
                DIRECT_STEPS
            } else {
                left - 1
            };
            joints().filter(|&joint| steps_of(joint) != steps).for_each(|joint| visit(joint, steps));
        }
    }
}

impl std::fmt::Debug for Machines {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Machines").field("chosen", &self.chosen).finish_non_exhaustive()
    }
}
