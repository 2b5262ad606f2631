//! Filters, groups and compounds, which decide who interacts. The model is Nape's.

use crate::events::InteractionKind;
use crate::ids::{CompoundId, GroupId};

/// A group and a mask for each kind of interaction. Two shapes agree on a kind when each one's group shares a bit
/// with the other's mask. By default every group is 1 and every mask is full.
///
/// A sensor or a fluid is never solid, unless its [`collision`](Self::collision) filter was set. Then, as in Nape, it may
/// collide with the shapes that its sensor or fluid filter rejects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct InteractionFilter {
    /// By kind, then group and mask.
    pub(crate) bits: [[u32; 2]; 3],
    pub(crate) has_collision_filter: bool,
}

impl Default for InteractionFilter {
    fn default() -> Self {
        Self::DEFAULT
    }
}

impl InteractionFilter {
    pub(crate) const DEFAULT: Self = Self { bits: [[1, u32::MAX]; 3], has_collision_filter: false };

    /// Sets the group and mask for collisions.
    pub fn collision(self, group: u32, mask: u32) -> Self {
        self.with(InteractionKind::Collision, [group, mask])
    }

    /// Sets the group and mask for sensing and being sensed.
    pub fn sensor(self, group: u32, mask: u32) -> Self {
        self.with(InteractionKind::Sensor, [group, mask])
    }

    /// Sets the group and mask for floating and being floated in.
    pub fn fluid(self, group: u32, mask: u32) -> Self {
        self.with(InteractionKind::Fluid, [group, mask])
    }

    /// The group and mask for one kind.
    pub fn group_and_mask(&self, kind: InteractionKind) -> [u32; 2] {
        self.bits[kind as usize]
    }

    /// Whether [`collision`](Self::collision) was called, even with the default group and mask.
    pub fn has_collision_filter(&self) -> bool {
        self.has_collision_filter
    }

    pub(crate) fn has_default_collision_bits(&self) -> bool {
        let kind = InteractionKind::Collision;
        self.group_and_mask(kind) == Self::default().group_and_mask(kind)
    }

    /// Whether the two filters agree on `kind`.
    #[inline]
    pub fn agrees(&self, other: &Self, kind: InteractionKind) -> bool {
        let [group, mask] = self.bits[kind as usize];
        let [other_group, other_mask] = other.bits[kind as usize];
        group & other_mask != 0 && other_group & mask != 0
    }

    pub(crate) fn with(mut self, kind: InteractionKind, bits: [u32; 2]) -> Self {
        self.bits[kind as usize] = bits;
        self.has_collision_filter |= kind == InteractionKind::Collision;
        self
    }
}

/// A node in a tree of groups. Two shapes ignore each other when the deepest common ancestor of their groups says
/// so. A group is its own ancestor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct InteractionGroup {
    /// The group above this one.
    pub parent: Option<GroupId>,
    /// Whether shapes whose groups meet here ignore each other.
    pub ignore: bool,
}

impl InteractionGroup {
    /// Whether shapes whose groups meet here ignore each other. Default `false`.
    #[must_use]
    pub fn ignore(mut self, ignore: bool) -> Self {
        self.ignore = ignore;
        self
    }

    /// Puts the group under another.
    #[must_use]
    pub fn parent(mut self, parent: GroupId) -> Self {
        self.parent = Some(parent);
        self
    }
}

/// A node in a tree that owns bodies, joints and other compounds, to move, remove or group them as one. Its members
/// still interact.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Compound {
    /// The compound that owns this one.
    pub parent: Option<CompoundId>,
    /// The interaction group of the members that have none of their own.
    pub group: Option<GroupId>,
}

impl Compound {
    /// Puts the compound inside another.
    #[must_use]
    pub fn parent(mut self, parent: CompoundId) -> Self {
        self.parent = Some(parent);
        self
    }

    /// Gives the compound an interaction group.
    #[must_use]
    pub fn group(mut self, group: GroupId) -> Self {
        self.group = Some(group);
        self
    }
}
