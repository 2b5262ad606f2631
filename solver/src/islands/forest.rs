//! Union-find, for one thread or for several at once.
//!
//! The lower of two roots always becomes the parent. So a set's root is its lowest member, in whatever order its members were
//! united, and parents only ever fall. A thread that reads an old parent has read a true ancestor, and only goes a longer way.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// Each member's parent. A root is its own.
#[derive(Debug, Default)]
pub(super) struct Forest(Vec<AtomicU32>);

// It is scratch space.
impl Clone for Forest {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Forest {
    /// Makes each of so many members a set of its own.
    pub fn start(&mut self, count: usize) {
        self.0.clear();
        self.0.extend((0..count as u32).map(AtomicU32::new));
    }

    /// Unites two members' sets, while no other thread uses the forest. It has no branch that is hard to predict.
    #[inline]
    pub fn unite_alone(&self, members: [u32; 2]) {
        let find = |mut member: u32| loop {
            let above = self.parent(self.parent(member));
            self.0[member as usize].store(above, Relaxed);
            if self.parent(above) == above {
                return above;
            }
            member = above;
        };
        let [a, b] = [find(members[0]), find(members[1])];
        self.0[a.max(b) as usize].store(a.min(b), Relaxed);
    }

    /// Unites two members' sets, on any thread. Only an exchange may give a root a parent, so no union is lost.
    #[inline]
    pub fn unite(&self, [mut a, mut b]: [u32; 2]) {
        loop {
            [a, b] = [self.find(a), self.find(b)];
            let [low, high] = [a.min(b), a.max(b)];
            if a == b || self.0[high as usize].compare_exchange(high, low, Relaxed, Relaxed).is_ok() {
                return;
            }
        }
    }

    /// Halves the path on its way. It writes only to members that are no roots, and never will be again.
    #[inline]
    fn find(&self, mut member: u32) -> u32 {
        loop {
            let parent = self.parent(member);
            let above = self.parent(parent);
            if above == parent {
                return parent;
            }
            self.0[member as usize].store(above, Relaxed);
            member = above;
        }
    }

    #[inline]
    fn parent(&self, member: u32) -> u32 {
        self.0[member as usize].load(Relaxed)
    }

    /// Numbers the sets by their lowest members, writes each member's number, and returns how many there are.
    pub fn number(&self, numbers: &mut Vec<u32>) -> usize {
        numbers.resize(self.0.len(), 0);
        let mut count = 0;
        for (member, parent) in self.0.iter().map(|parent| parent.load(Relaxed) as usize).enumerate() {
            // A root reads back its own new number. Any other member's parent is lower, and has its number already.
            numbers[member] = count;
            numbers[member] = numbers[parent];
            count += u32::from(parent == member);
        }
        count as usize
    }
}
