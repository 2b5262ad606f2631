//! Makes machines of the sets of joints that were chosen, and of the contacts that the lanes could not solve for them.
//!
//! A contact in the lanes feels only its own two bodies' masses. That is near the truth while the machine's body is the heavier.
//! But a light foot on the ground, or a plank under a car, would pass on its load far too slowly. So a machine takes over its
//! contacts with stand-ins, with heavier bodies, and with other machines. Those bodies and machines join it.

use super::machine::Machine;
use super::sets::{Member, Sets, own_body};
use super::system::reciprocal_or;
use crate::coloring::Link;
use crate::islands::IslandSet;
use crate::kernels::block::Context;
use crate::pack::Pack;
use crate::step::StepInputs;

/// How many machines are searched for a pattern. Any more would be quadratic in a pack of many.
const NEAR: usize = 4;

/// What is solved directly at a body, from the least to the most.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(crate) enum Reach {
    Nothing,
    /// Its joints, and its contacts with stand-ins.
    Joints,
    /// Also its contacts with heavier bodies and other machines.
    Neighbours,
    /// All its contacts.
    Everything,
}

/// A set of `Assembly::sets`, with the machine that solves it.
#[derive(Clone, Copy, Debug)]
struct Part {
    set: u32,
    machine: usize,
    island_mass: f64,
}

#[derive(Default)]
pub(super) struct Assembly {
    /// By body. Empty while nothing is solved directly.
    pub reach: Vec<Reach>,
    /// The items of the contacts that machines have taken over, ascending.
    pub contacts: Vec<u32>,
    members: Vec<Member>,
    sets: Sets,
    parts: Vec<Part>,
    /// They keep their patterns and buffers from step to step. The first `used` have a set.
    machines: Vec<Machine>,
    used: usize,
    edges: Vec<[u32; 2]>,
}

impl Assembly {
    /// Makes the machines that `reach` calls for. One that would cost too much reaches less far, or is left to the lanes.
    pub fn assemble(&mut self, pack: &Pack, islands: &IslandSet, inputs: &StepInputs) {
        self.used = 0;
        while !self.try_to_assemble(pack, islands, inputs) {}
        self.contacts.clear();
        self.contacts.extend(self.members.iter().filter(|member| member.kind.is_none()).map(|member| member.link.item));
        self.contacts.sort_unstable();
    }

    fn try_to_assemble(&mut self, pack: &Pack, islands: &IslandSet, inputs: &StepInputs) -> bool {
        let inverse_mass = |body: u32| inputs.bodies[pack.bodies[body as usize] as usize].inverse_mass;
        let reach = |body: u32| self.reach.get(body as usize).copied();
        let takes = |own: u32, other: u32| match (reach(own), reach(other)) {
            (Some(Reach::Everything), _) => true,
            (Some(Reach::Joints | Reach::Neighbours), None) => true,
            (Some(Reach::Neighbours), Some(Reach::Neighbours)) => true,
            (Some(Reach::Neighbours), Some(Reach::Nothing)) => inverse_mass(other) < inverse_mass(own),
            _ => false,
        };
        let is_taken =
            |&Link { local: [a, b], .. }: &Link| inputs.tuning.has_stiff_contacts && (takes(a, b) || takes(b, a));
        self.members.clear();
        self.members.extend(Member::rows(pack).filter(|row| reach(own_body(row.link)) > Some(Reach::Nothing)));
        self.members.extend(Member::list(None, &pack.contacts).filter(|contact| is_taken(&contact.link)));
        self.sets.find(pack.own, &self.members);

        self.parts.clear();
        let mut is_done = true;
        for (_, places) in pack.island_places(islands) {
            let bodies = places.start as u32..places.end as u32;
            let mut island_mass = None;
            for set in bodies.clone() {
                if self.sets.members(set).is_empty() {
                    continue;
                }
                let machine = self.machine_for(set);
                let mass = |body: u32| reciprocal_or(inverse_mass(body).into(), 0.0);
                self.parts.push(Part {
                    set,
                    machine,
                    island_mass: *island_mass.get_or_insert_with(|| bodies.clone().map(mass).sum()),
                });
                if self.machines[machine].system.pattern.is_too_costly {
                    is_done = false;
                    self.reach_less_far(set);
                }
            }
        }
        is_done
    }

    fn reach_less_far(&mut self, set: u32) {
        let joins_bodies = |member: &Member| member.kind.is_none() && member.own_pair(self.reach.len()).is_some();
        let most = if self.sets.members(set).iter().any(joins_bodies) { Reach::Joints } else { Reach::Nothing };
        for &body in self.sets.bodies(set) {
            let reach = &mut self.reach[body as usize];
            *reach = if *reach < most { *reach } else { most };
        }
    }

    /// An unused machine with a set's pattern. The sets come in the same order in each step, so that is most likely the next.
    fn machine_for(&mut self, set: u32) -> usize {
        self.edges.clear();
        self.edges.extend(self.sets.edges(set));
        let count = self.sets.bodies(set).len();
        if self.used == self.machines.len() {
            self.machines.push(Machine::default());
        }
        let is_fitting = |machine: &Machine| machine.system.pattern.is_for(count, &self.edges);
        match self.machines[self.used..].iter().take(NEAR).position(is_fitting) {
            Some(offset) => self.machines.swap(self.used, self.used + offset),
            None => self.machines[self.used].system.pattern.find(count, &self.edges),
        }
        self.used += 1;
        self.used - 1
    }

    pub fn prepare(&mut self, context: &Context) {
        for part in &self.parts {
            self.machines[part.machine].prepare(&self.sets, part.set, part.island_mass, context);
        }
    }

    /// Gives a prepared machine one more contact with a stand-in, which leaves its pattern as it is.
    pub fn add_extra(&mut self, link: Link, context: &Context) {
        let set = self.sets.set_of[own_body(link) as usize];
        let part = &self.parts[self.parts.partition_point(|part| part.set < set)];
        self.machines[part.machine].add_extra(link, &self.sets.node_of, context);
    }

    pub fn clear(&mut self) {
        // All of a level's joints are solved directly once, and few of them ever again.
        self.machines.truncate(std::mem::take(&mut self.used) + NEAR);
        self.reach.clear();
        self.contacts.clear();
        self.parts.clear();
    }

    pub fn is_empty(&self) -> bool {
        self.parts.is_empty()
    }

    pub fn machines(&self) -> impl Iterator<Item = &Machine> {
        self.parts.iter().map(|part| &self.machines[part.machine])
    }

    pub fn for_each_machine(&mut self, mut visit: impl FnMut(&mut Machine)) {
        self.parts.iter().for_each(|part| visit(&mut self.machines[part.machine]));
    }
}
