//! Doubly linked lists in two arrays.

use skerry2d_broadphase::{Paged, Stamps, clone_reusing_buffers, work};
use skerry2d_solver::NONE;

#[derive(Clone, Copy, Debug)]
struct Head {
    first: u32,
    len: u32,
}

const EMPTY: Head = Head { first: NONE, len: 0 };

/// A list of nodes for each owner, in the order in which they were added. A node is in at most one list.
#[derive(Debug, Default)]
pub(crate) struct Lists {
    heads: Paged<Head>,
    /// Each node's previous and next. The first's previous is the last.
    links: Paged<[u32; 2]>,
}

clone_reusing_buffers!(Lists { heads, links });

/// A place in a list that borrows nothing, so that the lists' owner can be changed on the way.
pub(crate) struct Cursor(Option<u32>);

impl Cursor {
    #[inline]
    pub fn next_node(&mut self, lists: &Lists) -> Option<u32> {
        let node = self.0?;
        self.0 = lists.next(node);
        Some(node)
    }

    #[inline]
    pub fn next_edge(&mut self, lists: &Lists) -> Option<u32> {
        self.next_node(lists).map(|node| node / 2)
    }
}

impl Lists {
    #[inline]
    pub fn cursor(&self, owner: u32) -> Cursor {
        Cursor(self.first(owner))
    }

    pub fn clear(&mut self) {
        self.heads.clear();
    }

    pub fn reserve(&mut self, nodes: usize) {
        self.links.reserve(nodes);
    }

    #[inline]
    pub fn push(&mut self, owner: u32, node: u32) {
        self.heads.grow(owner as usize + 1, EMPTY);
        let head = &mut self.heads[owner as usize];
        self.links.put(node, [node, NONE]);
        head.len += 1;
        if head.first == NONE {
            head.first = node;
        } else {
            let last = std::mem::replace(&mut self.links[head.first as usize][0], node);
            self.links[last as usize][1] = node;
            self.links[node as usize][0] = last;
        }
    }

    #[cfg(feature = "terrain")]
    pub fn insert_after(&mut self, owner: u32, previous: u32, node: u32) {
        let head = &mut self.heads[owner as usize];
        head.len += 1;
        let next = std::mem::replace(&mut self.links[previous as usize][1], node);
        self.links.put(node, [previous, next]);
        self.links[if next == NONE { head.first } else { next } as usize][0] = node;
    }

    #[inline]
    pub fn remove(&mut self, owner: u32, node: u32) {
        let head = &mut self.heads[owner as usize];
        let [previous, next] = self.links[node as usize];
        debug_assert!(head.len > 0);
        let follower = if next == NONE { head.first } else { next };
        self.links[follower as usize][0] = previous;
        if head.first == node {
            head.first = next;
        } else {
            self.links[previous as usize][1] = next;
        }
        head.len -= 1;
    }

    /// Moves a node from one owner's list to another's. `None` stands for no list.
    #[inline]
    pub fn transfer(&mut self, node: u32, [from, to]: [Option<u32>; 2]) {
        if from != to {
            from.inspect(|&owner| self.remove(owner, node));
            to.inspect(|&owner| self.push(owner, node));
        }
    }

    #[inline]
    pub fn len(&self, owner: u32) -> usize {
        self.heads.get(owner as usize).map_or(0, |head| head.len as usize)
    }

    #[inline]
    pub fn first(&self, owner: u32) -> Option<u32> {
        self.heads.get(owner as usize).map(|head| head.first).filter(|&node| node != NONE)
    }

    /// Visits the pages of nodes whose [`next`](Self::next) may have changed: see [`Paged::changes_since`].
    pub fn changes_since(&self, seen: &mut Stamps, visit: impl FnMut(usize)) {
        self.links.changes_since(seen, visit);
    }

    #[inline]
    pub fn next(&self, node: u32) -> Option<u32> {
        work::count(1);
        Some(self.links[node as usize][1]).filter(|&node| node != NONE)
    }

    #[inline]
    pub fn iter(&self, owner: u32) -> impl Iterator<Item = u32> + Clone {
        self.iter_from(self.first(owner))
    }

    #[inline]
    pub fn iter_from(&self, node: Option<u32>) -> impl Iterator<Item = u32> + Clone {
        std::iter::successors(node, |&node| self.next(node))
    }

    /// The nodes of several owners, ascending.
    pub fn sorted(&self, owners: &[u32]) -> Vec<u32> {
        let mut nodes = Vec::from_iter(owners.iter().flat_map(|&owner| self.iter(owner)));
        nodes.sort_unstable();
        nodes
    }

    /// The roots and all below them, where the lists are those of each node's children in a forest. What lies under two of
    /// the roots comes twice.
    pub fn subtrees(&self, mut roots: Vec<u32>) -> Vec<u32> {
        let mut done = 0;
        while let Some(&parent) = roots.get(done) {
            roots.extend(self.iter(parent));
            done += 1;
        }
        roots
    }

    /// Lists `edge` under both of its ends. Its two nodes are `2 edge` and `2 edge + 1`.
    #[inline]
    pub fn link_edge(&mut self, ends: [u32; 2], edge: u32) {
        self.push(ends[0], 2 * edge);
        if ends[1] != ends[0] {
            self.push(ends[1], 2 * edge + 1);
        }
    }

    #[inline]
    pub fn unlink_edge(&mut self, ends: [u32; 2], edge: u32) {
        self.remove(ends[0], 2 * edge);
        if ends[1] != ends[0] {
            self.remove(ends[1], 2 * edge + 1);
        }
    }

    /// An end's edges. Their order follows the world's history, so no result may depend on it.
    #[inline]
    pub fn edges(&self, end: u32) -> impl Iterator<Item = u32> {
        self.iter(end).map(|node| node / 2)
    }

    /// The edges of whichever end has fewer, which include all the edges between the two.
    #[inline]
    pub fn edges_of_either(&self, [a, b]: [u32; 2]) -> impl Iterator<Item = u32> {
        self.edges(if self.len(a) <= self.len(b) { a } else { b })
    }
}
