//! Takes one machine through the passes of a step.
//!
//! If a solve takes a term to or from a bound, the system is solved again. The last pass's bounds are the first guess.

use super::ballast::Tensions;
use super::contacts::Contact;
use super::joints::Joint;
use super::measures::motor_speed;
use super::sets::{Member, Sets};
use super::system::System;
use crate::coloring::Link;
use crate::kernels::block::Context;
use crate::pack::PackResults;
use crate::passes::Pass;
use crate::records::contact::ContactResult;
use crate::records::joint::RowKind;
use crate::step::Substep;
use crate::tables::PackBodies;

/// The bounds that depend on other rows, such as friction's, follow this many solves of a pass. They need not settle, and with
/// them fixed there is one answer.
const FOLLOWING_ROUNDS: usize = 4;
/// Four in five passes need only one solve. To change all the wrong terms at once mostly ends soon, but can go in a circle. So
/// after this many such changes, a pass searches for the least energy, which is sure and slow.
const BOLD_ROUNDS: usize = 6;
/// After this many solves it settles for any answer that adds no energy.
const SEARCHING_ROUNDS: usize = 32;
const MOST_ROUNDS: usize = 80;

/// Joints and contacts that are solved as one system.
#[derive(Default)]
pub(super) struct Machine {
    pub system: System,
    joints: Vec<Joint>,
    /// The first `planned` are of the pack's plan, and the rest are extra.
    contacts: Vec<Contact>,
    planned: usize,
    tensions: Tensions,
    /// Whether the system's factors are those of its present rows, terms and ballast.
    is_factored: bool,
    /// The solves of this step.
    solves: usize,
}

impl Machine {
    /// Reads one of the `sets` from the world. The system has its pattern already.
    pub fn prepare(&mut self, sets: &Sets, set: u32, island_mass: f64, context: &Context) {
        let Self { system, joints, contacts, .. } = self;
        let motor_speed = |member: &Member| member.kind.map_or(0.0, |kind| motor_speed(kind, member.link, context));
        system.start(sets.bodies(set), island_mass, sets.members(set).iter().map(motor_speed).sum(), context);
        joints.clear();
        contacts.clear();
        for &Member { kind, index, link } in sets.members(set) {
            match kind {
                Some(kind) => joints.push(Joint::new(kind, index, link, &sets.node_of, system, context)),
                None => contacts.push(Contact::new(index, link, &sets.node_of, system, context)),
            }
        }
        self.planned = contacts.len();
        system.sum_impulses();
        system.rows.iter_mut().for_each(|row| row.load = row.impulse);
        self.tensions.renew(system, joints, context.substep.h);
        system.keep_ballast();
        self.is_factored = false;
        self.solves = 0;
    }

    pub fn add_extra(&mut self, link: Link, node_of: &[u32], context: &Context) {
        self.contacts.push(Contact::new(link.item, link, node_of, &mut self.system, context));
    }

    /// Solves the machine together, at the velocities that the lanes have left.
    pub fn run(&mut self, pass: Pass, substep: &Substep, bodies: PackBodies) {
        let Self { system, joints, contacts, tensions, is_factored, solves, .. } = self;
        if let Pass::Relax = pass {
            joints.iter().for_each(|joint| joint.measure(system, bodies));
            tensions.renew(system, joints, substep.h);
            *is_factored = false;
        }
        system.read_velocities(bodies);
        let haste = match pass {
            Pass::Solve => joints.iter().map(|joint| joint.haste(system, substep)).sum(),
            Pass::Relax => 0.0,
        };
        for joint in joints.iter() {
            *is_factored &= !joint.aim(system, pass, haste, substep, bodies);
        }
        contacts.iter().for_each(|contact| contact.aim(system, pass, substep, bodies));
        let mut followed = 0;
        for round in 0..MOST_ROUNDS {
            system.solve(!*is_factored);
            *solves += 1;
            let is_searching = round < SEARCHING_ROUNDS;
            if is_searching && system.is_inconsistent() {
                if round - followed < BOLD_ROUNDS {
                    system.follow_terms(false);
                } else {
                    system.search_back();
                }
                *is_factored = false;
                continue;
            }
            if is_searching && followed < FOLLOWING_ROUNDS {
                joints.iter().for_each(|joint| joint.share_force(system, substep.h));
                contacts.iter().for_each(|contact| contact.follow_load(system));
            }
            followed += 1;
            let [has_switched, has_moved] = system.follow_terms(!is_searching);
            *is_factored = !(tensions.top_up(system, joints, substep.h) || has_switched);
            if *is_factored && !has_moved {
                break;
            }
        }
        system.write_velocities(bodies);
        if let Pass::Relax = pass {
            system.end_substep(bodies);
        }
    }

    /// Writes its results over those of the lanes.
    pub fn store(&self, substep: &Substep, results: &mut PackResults, extra: &mut [ContactResult]) {
        self.joints.iter().for_each(|joint| joint.store(&self.system, substep, &mut results.rows));
        results.visits += self.solves * self.system.rows.len();
        let (planned, others) = self.contacts.split_at(self.planned);
        planned.iter().for_each(|contact| contact.store(&self.system, substep, &mut results.contacts));
        others.iter().for_each(|contact| contact.store(&self.system, substep, extra));
    }

    /// Each joint's row, with how far it is open, or would give in the lanes, over the usual error.
    pub fn strains_in_lanes(&self) -> impl Iterator<Item = (RowKind, Link, f32)> {
        self.joints.iter().map(|joint| (joint.kind, joint.link, joint.strain_in_lanes(&self.system)))
    }
}
