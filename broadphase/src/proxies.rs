//! Each proxy's record, and the flags that say where it is kept and what has happened to it.

use crate::aabb::Aabb;
use crate::clone_reusing_buffers;
use crate::paged::Paged;
use crate::tags::{NONE, Tags};

/// The structure that holds a proxy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Home {
    /// It was removed, or never inserted.
    Nowhere,
    RestingTree,
    MovingTree,
    Strips,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Proxy {
    pub aabb: Aabb,
    /// While it is `CHANGED`, its box at the last pair search, which is empty if it is `INSERTED` too.
    pub old_aabb: Aabb,
    pub owner: u32,
    /// Its node, if its home is a tree.
    pub leaf: u32,
    pub tags: Tags,
}

/// A proxy's [`Home`] in the lowest two bits, and the flags below in the others.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Flags(u8);

const HOME: u8 = 3;
/// The proxy's entries in the strips, if it has any, are out of date.
pub(crate) const UNINDEXED: u8 = 4;
/// It was inserted or relocated since the last pair search.
pub(crate) const CHANGED: u8 = 8;
/// It was inserted since the last pair search, so all of its pairs are new.
pub(crate) const INSERTED: u8 = 16;
/// It stays out of the strips, which would compare it with its owner's other proxies.
pub(crate) const IN_BULK: u8 = 32;

impl Flags {
    #[inline(always)]
    pub fn has(self, flag: u8) -> bool {
        self.0 & flag != 0
    }

    /// Returns whether it had the flag before.
    #[inline(always)]
    pub fn set(&mut self, flag: u8, is_on: bool) -> bool {
        let had = self.has(flag);
        self.0 = if is_on { self.0 | flag } else { self.0 & !flag };
        had
    }

    #[inline(always)]
    pub fn home(self) -> Home {
        [Home::Nowhere, Home::RestingTree, Home::MovingTree, Home::Strips][usize::from(self.0 & HOME)]
    }

    #[inline(always)]
    pub fn set_home(&mut self, home: Home) {
        self.0 = self.0 & !HOME | home as u8;
    }

    #[inline(always)]
    pub fn is_moving(self) -> bool {
        matches!(self.home(), Home::Strips | Home::MovingTree)
    }
}

/// Both arrays are by proxy. The flags are apart from the records so that many fit in a cache line.
#[derive(Debug, Default)]
pub(crate) struct Proxies {
    pub records: Paged<Proxy>,
    pub flags: Paged<Flags>,
    /// Those that are `CHANGED`.
    pub changed: Vec<u32>,
}

clone_reusing_buffers!(Proxies { records, flags, changed });

impl Proxies {
    /// Writes the record of a proxy that has no home.
    pub fn insert(&mut self, proxy: u32, owner: u32, aabb: Aabb, tags: Tags) {
        self.records.put(proxy, Proxy { aabb, old_aabb: Aabb::EMPTY, owner, leaf: NONE, tags });
        self.flags.grow(proxy as usize + 1, Flags::default());
        let flags = &mut self.flags[proxy as usize];
        flags.set(INSERTED, true);
        if !flags.set(CHANGED, true) {
            self.changed.push(proxy);
        }
    }

    /// Gives a proxy a new box, and returns the one that it had.
    #[inline(always)]
    pub fn set_aabb(&mut self, proxy: u32, aabb: Aabb) -> Aabb {
        let record = &mut self.records[proxy as usize];
        let before = std::mem::replace(&mut record.aabb, aabb);
        if !self.flags[proxy as usize].set(CHANGED, true) {
            record.old_aabb = before;
            self.changed.push(proxy);
        }
        before
    }

    /// The proxy's box at the last pair search.
    #[inline(always)]
    pub fn searched_aabb(&self, proxy: u32) -> &Aabb {
        let record = &self.records[proxy as usize];
        [&record.aabb, &record.old_aabb][usize::from(self.is_changed(proxy))]
    }

    #[inline(always)]
    pub fn is_changed(&self, proxy: u32) -> bool {
        self.flags[proxy as usize].has(CHANGED)
    }

    /// Makes the present boxes those that the next search compares with.
    pub fn forget_changes(&mut self) {
        let flags = self.flags.to_write_at(&self.changed);
        for proxy in self.changed.drain(..) {
            flags[proxy as usize].set(CHANGED | INSERTED, false);
        }
    }
}
