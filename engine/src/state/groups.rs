//! The trees of interaction groups and of compounds.

use super::storage::{Lists, Slots, put};
use crate::builders::ShapeProps;
use crate::error::{Error, Result, check};
use crate::{Compound, CompoundId, GroupId, InteractionGroup};
use skerry2d_broadphase::clone_reusing_buffers;
use std::iter::successors;

/// The most levels in a tree of groups or of compounds. Each pair's look-up walks to the top.
const MOST_LEVELS: usize = 256;

/// Every id that a group, compound, body, shape or joint holds names something that exists.
#[derive(Debug, Default)]
pub(crate) struct Groups {
    pub group_slots: Slots,
    pub groups: Vec<InteractionGroup>,
    pub compound_slots: Slots,
    pub compounds: Vec<Compound>,
    /// The children of each group, and of each compound.
    pub subgroups: Lists,
    pub subcompounds: Lists,
    /// The compounds that name each group.
    pub compounds_of_group: Lists,
}

clone_reusing_buffers!(Groups {
    group_slots,
    groups,
    compound_slots,
    compounds,
    subgroups,
    subcompounds,
    compounds_of_group
});

impl Groups {
    /// Writes a checked group into a slot that was free.
    pub fn write_group(&mut self, index: u32, group: InteractionGroup) {
        put(&mut self.groups, index, InteractionGroup::default());
        self.replace_group(index, group);
    }

    pub fn replace_group(&mut self, index: u32, group: InteractionGroup) {
        let old = std::mem::replace(&mut self.groups[index as usize], group);
        self.subgroups.transfer(index, [old, group].map(|group| group.parent.map(|id| id.index)));
    }

    pub fn remove_group(&mut self, index: u32) {
        self.replace_group(index, InteractionGroup::default());
        self.group_slots.release(index);
    }

    /// Writes a checked compound into a slot that was free.
    pub fn write_compound(&mut self, index: u32, compound: Compound) {
        put(&mut self.compounds, index, Compound::default());
        self.replace_compound(index, compound);
    }

    pub fn replace_compound(&mut self, index: u32, compound: Compound) {
        let both = [std::mem::replace(&mut self.compounds[index as usize], compound), compound];
        self.subcompounds.transfer(index, both.map(|compound| compound.parent.map(|id| id.index)));
        self.compounds_of_group.transfer(index, both.map(|compound| compound.group.map(|id| id.index)));
    }

    pub fn remove_compound(&mut self, index: u32) {
        self.replace_compound(index, Compound::default());
        self.compound_slots.release(index);
    }

    pub fn check_group(&self, group: Option<GroupId>) -> Result<()> {
        group
            .filter(|id| !self.group_slots.holds(id.index, id.generation))
            .map_or(Ok(()), |id| Err(Error::StaleGroup(id)))
    }

    pub fn check_compound(&self, compound: Option<CompoundId>) -> Result<()> {
        compound
            .filter(|id| !self.compound_slots.holds(id.index, id.generation))
            .map_or(Ok(()), |id| Err(Error::StaleCompound(id)))
    }

    /// Checks that a new group, or an old one with all that is under it, can be put under `parent`.
    pub fn check_group_parent(&self, group: Option<GroupId>, parent: Option<GroupId>) -> Result<()> {
        self.check_group(parent)?;
        check_nesting(group.map(|id| id.index), self.group_line(parent).map(|id| id.index), &self.subgroups)
    }

    /// The same for a compound.
    pub fn check_compound_parent(&self, compound: Option<CompoundId>, parent: Option<CompoundId>) -> Result<()> {
        self.check_compound(parent)?;
        check_nesting(compound.map(|id| id.index), self.compound_line(parent).map(|id| id.index), &self.subcompounds)
    }

    /// Checks a shape's properties, and that their group exists.
    pub fn check_props(&self, props: &ShapeProps) -> Result<()> {
        props.check().and(self.check_group(props.group))
    }

    /// Whether a compound is `outer`, or lies under it.
    pub fn is_inside(&self, compound: Option<CompoundId>, outer: CompoundId) -> bool {
        self.compound_line(compound).any(|ancestor| ancestor == outer)
    }

    /// The group and its ancestors, upward.
    pub fn group_line(&self, group: Option<GroupId>) -> impl Iterator<Item = GroupId> {
        successors(group, |id| self.groups[id.index()].parent)
    }

    /// The compound and its ancestors, upward.
    pub fn compound_line(&self, compound: Option<CompoundId>) -> impl Iterator<Item = CompoundId> {
        successors(compound, |id| self.compounds[id.index()].parent)
    }

    /// The first group found on a compound or above it.
    pub fn group_of(&self, compound: Option<CompoundId>) -> Option<GroupId> {
        self.compound_line(compound).find_map(|id| self.compounds[id.index()].group)
    }

    /// Whether the deepest common ancestor of two groups says to ignore.
    pub fn ignores(&self, a: GroupId, b: GroupId) -> bool {
        let [depth_a, depth_b] = [a, b].map(|group| self.group_line(Some(group)).count());
        let level_a = self.group_line(Some(a)).skip(depth_a.saturating_sub(depth_b));
        let level_b = self.group_line(Some(b)).skip(depth_b.saturating_sub(depth_a));
        level_a.zip(level_b).find(|(a, b)| a == b).is_some_and(|(common, _)| self.groups[common.index()].ignore)
    }
}

/// Checks that a node can be put under these ancestors. `node` is `None` if it is new.
fn check_nesting(node: Option<u32>, ancestors: impl Iterator<Item = u32>, children: &Lists) -> Result<()> {
    let mut levels = 1;
    for ancestor in ancestors.take(MOST_LEVELS) {
        if Some(ancestor) == node {
            return Err(Error::Cycle);
        }
        levels += 1;
    }
    let next_level = |level: &Vec<u32>| Some(children.sorted(level)).filter(|next| !next.is_empty());
    levels += successors(node.map(|node| vec![node]), next_level).skip(1).take(MOST_LEVELS).count();
    check::that(levels <= MOST_LEVELS, "the number of levels in a tree", levels as f64, "at most 256")
}
