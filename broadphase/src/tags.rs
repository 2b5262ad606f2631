//! What lets a query skip whole branches and strips of proxies that it would not accept.

/// No node, or no owner.
pub(crate) const NONE: u32 = u32::MAX;

/// Two sets of bits, whose meaning is the caller's. A branch or a strip has the union of its proxies' tags.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(C, packed(2))]
pub struct Tags {
    /// As Box2D's category bits. A proxy may have none.
    pub groups: u32,
    /// A proxy has at least one.
    pub kinds: u16,
}

impl Tags {
    /// Every bit.
    pub const ALL: Self = Self { groups: u32::MAX, kinds: u16::MAX };

    /// In half the room. Groups that are 16 apart become one.
    #[inline(always)]
    pub(crate) fn folded(self) -> FoldedTags {
        FoldedTags { groups: (self.groups | self.groups >> 16) as u16, kinds: self.kinds }
    }

    #[inline(always)]
    pub(crate) fn union(self, other: Self) -> Self {
        Self { groups: self.groups | other.groups, kinds: self.kinds | other.kinds }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct FoldedTags {
    groups: u16,
    kinds: u16,
}

/// Which proxies a query visits. It may also visit some whose group is 16 apart from one that is selected.
#[derive(Clone, Copy, Debug)]
pub struct Selection {
    tags: Tags,
    skipped_owner: u32,
}

impl Selection {
    /// Every proxy.
    pub const ALL: Self = Self::of(Tags::ALL);

    /// The proxies that share a kind and a group with `tags`. If that has every group, it takes those with none too.
    #[inline]
    pub const fn of(tags: Tags) -> Self {
        Self { tags, skipped_owner: NONE }
    }

    /// These proxies, less those of one owner.
    #[inline]
    pub const fn without(self, owner: u32) -> Self {
        Self { skipped_owner: owner, ..self }
    }

    /// Whether any of some proxies may be selected, given the union of their tags.
    #[inline(always)]
    pub(crate) fn admits(self, tags: Tags) -> bool {
        let shares_group = (self.tags.groups & tags.groups != 0) | (self.tags.groups == u32::MAX);
        shares_group & (self.tags.kinds & tags.kinds != 0)
    }

    /// The same, given their owner, or [`NONE`] if they have several.
    #[inline(always)]
    pub(crate) fn admits_owner(self, owner: u32) -> bool {
        (owner != self.skipped_owner) | (owner == NONE)
    }

    /// Whether a proxy with these tags may be selected.
    #[inline(always)]
    pub(crate) fn admits_folded(self, tags: FoldedTags) -> bool {
        let own = self.tags.folded();
        ((own.groups & tags.groups != 0) | (self.tags.groups == u32::MAX)) & (own.kinds & tags.kinds != 0)
    }
}
