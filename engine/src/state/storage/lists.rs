//! Doubly linked lists in two arrays.

use skerry2d_broadphase::clone_reusing_buffers;
use skerry2d_solver::NONE;

#[derive(Clone, Copy, Debug)]
struct Ends {
    first: u32,
    last: u32,
    len: u32,
}

const EMPTY: Ends = Ends { first: NONE, last: NONE, len: 0 };

/// A list of nodes for each owner, in the order in which they were added. A node is in at most one list.
#[derive(Debug, Default)]
pub(crate) struct Lists {
    ends: Vec<Ends>,
    /// Each node's previous and next.
    links: Vec<[u32; 2]>,
}

clone_reusing_buffers!(Lists { ends, links });

impl Lists {
    #[inline]
    pub fn push(&mut self, owner: u32, node: u32) {
        if owner as usize >= self.ends.len() {
            self.ends.resize(owner as usize + 1, EMPTY);
        }
        let ends = &mut self.ends[owner as usize];
        super::put(&mut self.links, node, [ends.last, NONE]);
        *self.links.get_mut(ends.last as usize).map_or(&mut ends.first, |[_, next]| next) = node;
        (ends.last, ends.len) = (node, ends.len + 1);
    }

    #[inline]
    pub fn remove(&mut self, owner: u32, node: u32) {
        let (ends, [previous, next]) = (&mut self.ends[owner as usize], self.links[node as usize]);
        *self.links.get_mut(previous as usize).map_or(&mut ends.first, |[_, next]| next) = next;
        *self.links.get_mut(next as usize).map_or(&mut ends.last, |[previous, _]| previous) = previous;
        ends.len -= 1;
    }

    #[inline]
    pub fn len(&self, owner: u32) -> usize {
        self.ends.get(owner as usize).map_or(0, |ends| ends.len as usize)
    }

    #[inline]
    pub fn first(&self, owner: u32) -> Option<u32> {
        self.ends.get(owner as usize).map(|ends| ends.first).filter(|&node| node != NONE)
    }

    #[inline]
    pub fn next(&self, node: u32) -> Option<u32> {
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

    /// Lists `edge` under both of its bodies.
    #[inline]
    pub fn link_edge(&mut self, bodies: [u32; 2], edge: u32) {
        self.push(bodies[0], 2 * edge);
        if bodies[1] != bodies[0] {
            self.push(bodies[1], 2 * edge + 1);
        }
    }

    #[inline]
    pub fn unlink_edge(&mut self, bodies: [u32; 2], edge: u32) {
        self.remove(bodies[0], 2 * edge);
        if bodies[1] != bodies[0] {
            self.remove(bodies[1], 2 * edge + 1);
        }
    }

    /// A body's edges. Their order follows the world's history, so no result may depend on it.
    #[inline]
    pub fn edges(&self, body: u32) -> impl Iterator<Item = u32> {
        self.iter(body).map(|node| node / 2)
    }

    /// The edges of whichever body has fewer, which include all the edges between the two.
    #[inline]
    pub fn edges_of_either(&self, [a, b]: [u32; 2]) -> impl Iterator<Item = u32> {
        self.edges(if self.len(a) <= self.len(b) { a } else { b })
    }
}
