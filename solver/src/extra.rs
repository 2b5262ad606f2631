//! Contacts that a pack takes on for one solve, beside those of its plan.

use crate::coloring::Link;
use crate::direct::Machines;
use crate::kernels::block::Context;
use crate::kernels::bounce::Touch;
use crate::kernels::contact::ContactBlock;
use crate::passes::{Pass, Sequence};
use crate::records::contact::{ContactImpulses, ContactResult, Manifold, Traction};
use crate::step::{StepInputs, Substep};
use crate::tables::PackBodies;

/// Contacts between a pack's bodies and bodies that are not dynamic. They are few, so they are solved in order at one
/// lane, after all the others.
#[derive(Default)]
pub struct ExtraContacts {
    /// For each contact, the body that is not dynamic, by its index in the world.
    obstacles: Vec<u32>,
    links: Vec<Link>,
    manifolds: Vec<Manifold>,
    tractions: Vec<Traction>,
    /// All zero, since a new contact has no warm start.
    impulses: Vec<ContactImpulses>,
    blocks: Sequence<ContactBlock<f32>>,
    pub(crate) results: Vec<ContactResult>,
}

impl ExtraContacts {
    /// Forgets all contacts.
    pub fn clear(&mut self) {
        self.obstacles.clear();
        self.links.clear();
        self.manifolds.clear();
        self.tractions.clear();
    }

    /// Adds a contact whose first body is `obstacle`, and whose second is the one at `place` in the pack.
    pub fn push(&mut self, obstacle: u32, place: usize, manifold: Manifold, traction: Traction) {
        self.links.push(Link { item: self.links.len() as u32, local: [0, place as u32] });
        self.obstacles.push(obstacle);
        self.manifolds.push(manifold);
        self.tractions.push(traction);
    }

    /// What the last solve left in each contact.
    pub fn results(&self) -> &[ContactResult] {
        &self.results
    }

    pub(crate) fn touch(&self, index: usize) -> Touch<'_> {
        let Self { links, manifolds, impulses, results, .. } = self;
        Touch { link: &links[index], manifold: &manifolds[index], before: &impulses[index], result: &results[index] }
    }

    /// Appends a stand-in for each obstacle to a pack's bodies.
    pub(crate) fn add_stand_ins(&mut self, bodies: &mut Vec<u32>) {
        for (link, &obstacle) in self.links.iter_mut().zip(&self.obstacles) {
            link.local[0] = bodies.len() as u32;
            bodies.push(obstacle);
        }
    }

    /// Prepares the contacts. Those that a machine takes over are switched off here.
    pub(crate) fn prepare(&mut self, context: &Context, bodies: PackBodies, machines: Option<&mut Machines>) {
        self.impulses.resize(self.links.len(), ContactImpulses::default());
        let inputs = &StepInputs {
            manifolds: &self.manifolds,
            impulses: &self.impulses,
            tractions: &self.tractions,
            ..*context.inputs
        };
        let context = Context { inputs, ..*context };
        let direct_contacts = &machines.map(|machines| machines.take_over(&self.links, &context)).unwrap_or_default();
        self.blocks.prepare(&self.links, &Context { direct_contacts, ..context }, bodies);
    }

    pub(crate) fn run(&mut self, pass: Pass, substep: &Substep, bodies: PackBodies) {
        self.blocks.run(pass, substep, bodies);
    }

    pub(crate) fn store(&mut self, substep: &Substep) {
        self.results.resize(self.links.len(), ContactResult::default());
        self.blocks.store(substep, &mut self.results);
    }
}

impl std::fmt::Debug for ExtraContacts {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("ExtraContacts").field("links", &self.links).finish_non_exhaustive()
    }
}
