//! Which interaction a pair of shapes has. The rules and their order are Nape's, but a sensor or a fluid is solid only by
//! request.

use super::bodies::Bodies;
use super::characters::Characters;
use super::groups::Groups;
use super::joints::Joints;
use super::shapes::Shapes;
use crate::{BodyType, GroupId, InteractionKind};
use skerry2d_broadphase::{PairKey, compact};

/// The parts of the state that the rules read.
#[derive(Clone, Copy)]
pub(crate) struct Filter<'a> {
    pub bodies: &'a Bodies,
    pub shapes: &'a Shapes,
    pub joints: &'a Joints,
    pub groups: &'a Groups,
    pub characters: &'a Characters,
}

impl Filter<'_> {
    /// How two parts would interact if they met.
    #[inline]
    pub fn kind(&self, key: PairKey) -> Option<InteractionKind> {
        let parts = key.proxies();
        let part_a = &self.shapes.parts[parts[0] as usize];
        let part_b = &self.shapes.parts[parts[1] as usize];
        let bodies = [part_a.body, part_b.body];
        let first = &self.bodies.summaries[bodies[0] as usize];
        let second = &self.bodies.summaries[bodies[1] as usize];
        let both_static = first.kind == BodyType::Static && second.kind == BodyType::Static;
        if bodies[0] == bodies[1] || both_static {
            return None;
        }
        let a = &self.shapes.props[part_a.props];
        let b = &self.shapes.props[part_b.props];
        let agree = |kind| a.filter.agrees(&b.filter, kind);
        let is_immersed = || (a.fluid.is_some() || b.fluid.is_some()) && agree(InteractionKind::Fluid);
        let kind = if (a.sensor || b.sensor) && agree(InteractionKind::Sensor) {
            Some(InteractionKind::Sensor)
        } else if !first.yields && !second.yields {
            // No fluid can move a character, so it only senses one.
            let has_character = || bodies.iter().any(|&body| self.characters.get(body).is_some());
            (is_immersed() && has_character()).then_some(InteractionKind::Sensor)
        } else if is_immersed() {
            Some(InteractionKind::Fluid)
        } else {
            a.collides_with(b).then_some(InteractionKind::Collision)
        };
        // These two cost the most to ask.
        kind.filter(|_| !self.joints.forbid(bodies) && !self.groups_ignore(parts))
    }

    /// Whether a part is solid to a character's. The rules are those of `kind`, though neither body need yield.
    pub fn blocks(&self, character: u32, part: u32) -> bool {
        let parts = [character, part];
        let bodies = parts.map(|part| self.shapes.body(part));
        let [a, b] = parts.map(|part| self.shapes.props(part));
        let agree = |kind| a.filter.agrees(&b.filter, kind);
        let is_sensed = b.sensor && agree(InteractionKind::Sensor);
        let is_immersed = b.fluid.is_some() && agree(InteractionKind::Fluid);
        let is_excused = bodies[0] == bodies[1] || self.joints.forbid(bodies) || self.groups_ignore(parts);
        a.collides_with(b) && !is_sensed && !is_immersed && !is_excused
    }

    /// Moves the pairs that could interact to the front, and returns their number.
    pub fn keep_interacting(&self, keys: &mut [PairKey]) -> usize {
        keys.iter().for_each(|&key| self.shapes.prefetch_pair(key));
        compact(keys, |&key| self.kind(key).is_some())
    }

    /// The bodies that have a shape in this group or under it, ascending.
    pub fn bodies_under(&self, group: GroupId) -> Vec<u32> {
        let is_under = |part: u32| self.groups.group_line(self.group_of(part)).any(|ancestor| ancestor == group);
        let groups = self.groups.subgroups.subtrees(vec![group.index]);
        let compounds = self.groups.subcompounds.subtrees(self.groups.compounds_of_group.sorted(&groups));
        let mut bodies =
            Vec::from_iter(self.shapes.of_group.sorted(&groups).into_iter().map(|part| self.shapes.body(part)));
        bodies.extend(self.bodies.of_group.sorted(&groups));
        bodies.extend(self.bodies.of_compound.sorted(&compounds));
        bodies.sort_unstable();
        bodies.dedup();
        // A nearer group may hide the one that a body or its compound names.
        bodies.retain(|&body| self.shapes.of_body.iter(body).any(is_under));
        bodies
    }

    /// The first group found on the part, its body, its compound or the compounds around that.
    pub fn group_of(&self, part: u32) -> Option<GroupId> {
        let options = self.bodies.options(self.shapes.body(part));
        self.shapes.props(part).group.or(options.group).or_else(|| self.groups.group_of(options.compound))
    }

    #[inline]
    fn groups_ignore(&self, [a, b]: [u32; 2]) -> bool {
        !self.groups.groups.is_empty()
            && self.group_of(a).zip(self.group_of(b)).is_some_and(|(a, b)| self.groups.ignores(a, b))
    }
}
