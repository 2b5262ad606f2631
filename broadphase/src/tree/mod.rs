//! A height-balanced tree of boxes that changes one leaf at a time.
//!
//! Leaves descend by least added perimeter (Goldsmith and Salmon), and AVL rotations bound the depth whatever
//! the order of insertion. Once half the leaves are new, a median-split rebuild restores the quality.

mod build;
mod traverse;

pub use build::Leaf;

use crate::aabb::Aabb;
use crate::paged::Paged;
use crate::tags::{NONE, Tags};
use crate::{clone_reusing_buffers, work};

/// An insertion wears the tree's quality down as much as this many moves of a leaf in its place.
const INSERTION_WEAR: usize = 16;
/// The cost of a child is its perimeter with the new box, less this share of its present one. At 1 that would be the
/// growth alone. Just under 1, ties go to the tighter child.
const PRESENT_SHARE: f32 = 0.99;

#[derive(Clone, Copy, Debug)]
struct Node {
    aabb: Aabb,
    /// A leaf has none, and keeps its proxy here so that a node fits in 40 bytes: see [`Node::proxy`].
    children: [u32; 2],
    parent: u32,
    /// The owner of every leaf below, or `NONE` if they differ. It lets a search skip a body's own shapes.
    owner: u32,
    /// The union of the leaves' tags.
    tags: Tags,
    /// Zero for a leaf.
    height: u16,
}

impl Node {
    fn leaf(proxy: u32, owner: u32, aabb: Aabb, tags: Tags) -> Self {
        Self { aabb, children: [proxy, NONE], parent: NONE, owner, tags, height: 0 }
    }

    #[inline]
    fn is_leaf(&self) -> bool {
        self.height == 0
    }

    #[inline]
    fn proxy(&self) -> u32 {
        debug_assert!(self.is_leaf());
        self.children[0]
    }
}

/// Boxes that are known by the caller's numbers, each with an owner.
#[derive(Debug)]
pub struct Tree {
    nodes: Paged<Node>,
    free: Vec<u32>,
    root: u32,
    /// The edits since the last rebuild, counted in moves of a leaf.
    wear: usize,
}

clone_reusing_buffers!(Tree { nodes, free, root, wear });

impl Default for Tree {
    fn default() -> Self {
        Self { nodes: Paged::default(), free: Vec::new(), root: NONE, wear: 0 }
    }
}

impl Tree {
    /// Removes every leaf.
    pub fn clear(&mut self) {
        self.nodes.clear();
        self.free.clear();
        self.root = NONE;
        self.wear = 0;
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.root == NONE
    }

    /// Adds a leaf and returns its node, which stays valid until it is removed.
    pub fn insert(&mut self, proxy: u32, owner: u32, aabb: Aabb, tags: Tags) -> u32 {
        self.wear += INSERTION_WEAR;
        let leaf = self.allocate(Node::leaf(proxy, owner, aabb, tags));
        if self.is_empty() {
            self.root = leaf;
            return leaf;
        }
        let sibling = self.best_sibling(&aabb);
        let above = self.node(sibling).parent;
        let branch = self.join([sibling, leaf]);
        self.replace_child(above, sibling, branch);
        self.refit_upward(above);
        leaf
    }

    pub(crate) fn remove(&mut self, leaf: u32) {
        debug_assert!(self.node(leaf).is_leaf());
        let parent = self.node(leaf).parent;
        self.free.push(leaf);
        if parent == NONE {
            self.root = NONE;
            return;
        }
        let Node { children, parent: above, .. } = *self.node(parent);
        let sibling = children[usize::from(children[0] == leaf)];
        self.replace_child(above, parent, sibling);
        self.free.push(parent);
        self.refit_upward(above);
    }

    /// Gives a leaf a new box in its place, and returns `true`, if it is likely to be near its sibling still. That is so
    /// after a short move, and when the sibling has the same owner, which takes it along.
    pub(crate) fn move_leaf(&mut self, leaf: u32, mut aabb: Aabb) -> bool {
        let Node { aabb: before, parent, owner, .. } = *self.node(leaf);
        if parent != NONE && self.node(parent).owner != owner && !before.overlaps(&aabb) {
            return false;
        }
        self.wear += 1;
        let mut index = leaf;
        while self.node(index).aabb != aabb {
            work::count(1);
            self.nodes[index as usize].aabb = aabb;
            index = self.node(index).parent;
            if index == NONE {
                break;
            }
            let [first, second] = self.node(index).children;
            aabb = self.node(first).aabb.union(&self.node(second).aabb);
        }
        true
    }

    #[inline]
    fn node(&self, index: u32) -> &Node {
        &self.nodes[index as usize]
    }

    #[inline]
    fn allocate(&mut self, node: Node) -> u32 {
        if let Some(index) = self.free.pop() {
            self.nodes[index as usize] = node;
            return index;
        }
        self.nodes.push(node);
        self.nodes.len() as u32 - 1
    }

    /// Makes a branch over two nodes.
    fn join(&mut self, children: [u32; 2]) -> u32 {
        let branch = self.allocate(Node::leaf(NONE, NONE, Aabb::EMPTY, Tags::default()));
        self.set_children(branch, children);
        branch
    }

    /// Links a branch to its children, and works out its box, owner, tags and height from theirs.
    fn set_children(&mut self, branch: u32, children: [u32; 2]) {
        work::count(1);
        for child in children {
            // A page that is written must be copied by the next snapshot.
            if self.node(child).parent != branch {
                self.nodes[child as usize].parent = branch;
            }
        }
        let a = *self.node(children[0]);
        let b = *self.node(children[1]);
        let node = &mut self.nodes[branch as usize];
        node.children = children;
        node.aabb = a.aabb.union(&b.aabb);
        node.owner = if a.owner == b.owner { a.owner } else { NONE };
        node.tags = a.tags.union(b.tags);
        node.height = 1 + a.height.max(b.height);
    }

    fn replace_child(&mut self, parent: u32, old: u32, new: u32) {
        self.nodes[new as usize].parent = parent;
        if parent == NONE {
            self.root = new;
        } else {
            let children = &mut self.nodes[parent as usize].children;
            debug_assert!(children.contains(&old));
            children[usize::from(children[1] == old)] = new;
        }
    }

    fn best_sibling(&self, aabb: &Aabb) -> u32 {
        let cost = |index: u32| {
            let own = &self.node(index).aabb;
            own.union(aabb).half_perimeter() - PRESENT_SHARE * own.half_perimeter()
        };
        let mut index = self.root;
        while !self.node(index).is_leaf() {
            let [first, second] = self.node(index).children;
            index = if cost(first) <= cost(second) { first } else { second };
        }
        index
    }

    /// Balances and refits from `index` toward the root, as far as anything changes.
    fn refit_upward(&mut self, mut index: u32) {
        while index != NONE {
            let before = *self.node(index);
            let children = self.balanced(before.children);
            self.set_children(index, children);
            let after = self.node(index);
            let summary = |node: &Node| (node.aabb, node.height, node.owner, node.tags);
            if summary(after) == summary(&before) {
                return;
            }
            index = before.parent;
        }
    }

    /// An AVL rotation: if one child is too tall, trades the short one for the tall one's taller child.
    fn balanced(&mut self, children: [u32; 2]) -> [u32; 2] {
        let [first, second] = children;
        let height = |index: u32| self.node(index).height;
        if height(first).abs_diff(height(second)) < 2 {
            return [first, second];
        }
        let (short, tall) = if height(first) < height(second) { (first, second) } else { (second, first) };
        let [a, b] = self.node(tall).children;
        let size_with_short = |index: u32| self.node(index).aabb.union(&self.node(short).aabb).half_perimeter();
        let raise_a =
            if height(a) == height(b) { size_with_short(b) < size_with_short(a) } else { height(a) > height(b) };
        let (raised, kept) = if raise_a { (a, b) } else { (b, a) };
        self.set_children(tall, [short, kept]);
        [raised, tall]
    }
}
