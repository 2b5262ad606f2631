//! Groups a pack's bodies into the sets that some of its constraints connect.

use crate::coloring::{Link, Schedule};
use crate::islands::find_root;
use crate::pack::Pack;
use crate::records::joint::RowKind;

/// A constraint of a pack.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Member {
    /// Of a joint's row. A contact has none.
    pub kind: Option<RowKind>,
    /// In its schedule.
    pub index: u32,
    pub link: Link,
}

impl Member {
    #[inline]
    pub fn list(kind: Option<RowKind>, schedule: &Schedule) -> impl Iterator<Item = Self> {
        schedule.links().iter().zip(0..).map(move |(&link, index)| Self { kind, index, link })
    }

    /// Every row of a pack's joints. Those of one island come in an order that does not depend on the others.
    #[inline]
    pub fn rows(pack: &Pack) -> impl Iterator<Item = Self> {
        RowKind::ALL.into_iter().flat_map(|kind| Self::list(Some(kind), &pack.rows[kind as usize]))
    }

    /// Its two bodies, if both are among the pack's `own`.
    #[inline]
    pub fn own_pair(&self, own: usize) -> Option<[u32; 2]> {
        let [a, b] = self.link.local;
        ((a.max(b) as usize) < own).then_some([a, b])
    }
}

/// The body of a link that is sure to be the pack's own, since stand-ins come last.
#[inline]
pub(super) fn own_body(link: Link) -> u32 {
    link.local[0].min(link.local[1])
}

/// Each set is known by its lowest body. A body without constraints is a set of its own.
#[derive(Debug, Default)]
pub(super) struct Sets {
    /// By body: its set, and its number among that set's bodies.
    pub set_of: Vec<u32>,
    pub node_of: Vec<u32>,
    /// The bodies and the constraints, set by set, and by set where they start.
    bodies: Vec<u32>,
    members: Vec<Member>,
    starts: Vec<[u32; 2]>,
    loops: Vec<i32>,
}

impl Sets {
    /// Groups a pack's `own` bodies.
    pub fn find(&mut self, own: usize, members: &[Member]) {
        self.set_of.clear();
        self.set_of.extend(0..own as u32);
        for [a, b] in members.iter().filter_map(|member| member.own_pair(own)) {
            let [a, b] = [find_root(&mut self.set_of, a), find_root(&mut self.set_of, b)];
            self.set_of[a.max(b) as usize] = a.min(b);
        }
        // A counting sort. Each set's counts go two entries on, and its cursors then run one entry on, up to the next start.
        self.starts.clear();
        self.starts.resize(own + 2, [0; 2]);
        self.node_of.clear();
        for body in 0..own {
            // A parent is a lower body, whose own root is known by now.
            let set = self.set_of[self.set_of[body] as usize];
            self.set_of[body] = set;
            self.node_of.push(self.starts[set as usize + 2][0]);
            self.starts[set as usize + 2][0] += 1;
        }
        self.loops.clear();
        self.loops.extend(self.starts[2..].iter().map(|counts| -(counts[0] as i32)));
        for member in members {
            let set = self.set_of[own_body(member.link) as usize] as usize;
            self.starts[set + 2][1] += 1;
            // The other rows come with one of these, or leave their bodies free to part.
            self.loops[set] += i32::from(!matches!(member.kind, Some(RowKind::Angle | RowKind::Slide)));
        }
        for set in 1..self.starts.len() {
            let [before, own] = [self.starts[set - 1], self.starts[set]];
            self.starts[set] = [before[0] + own[0], before[1] + own[1]];
        }
        self.bodies.resize(own, 0);
        self.members.resize(members.len(), Member::default());
        let mut next_place = |body: u32, list: usize| {
            let cursor = &mut self.starts[self.set_of[body as usize] as usize + 1][list];
            std::mem::replace(cursor, *cursor + 1) as usize
        };
        (0..own as u32).for_each(|body| self.bodies[next_place(body, 0)] = body);
        members.iter().for_each(|&member| self.members[next_place(own_body(member.link), 1)] = member);
    }

    /// A set's bodies, ascending.
    pub fn bodies(&self, set: u32) -> &[u32] {
        &self.bodies[self.starts[set as usize][0] as usize..self.starts[set as usize + 1][0] as usize]
    }

    pub fn members(&self, set: u32) -> &[Member] {
        &self.members[self.starts[set as usize][1] as usize..self.starts[set as usize + 1][1] as usize]
    }

    /// How many more joints than bodies a set has. That is about its number of loops.
    pub fn loops(&self, set: u32) -> i32 {
        self.loops[set as usize]
    }

    /// The pairs of a set's bodies that its constraints join, by their numbers in the set.
    pub fn edges(&self, set: u32) -> impl Iterator<Item = [u32; 2]> {
        let pairs = self.members(set).iter().filter_map(|member| member.own_pair(self.set_of.len()));
        pairs.map(|pair| pair.map(|body| self.node_of[body as usize]))
    }
}
