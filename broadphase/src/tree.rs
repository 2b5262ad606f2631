//! A height-balanced tree of boxes that changes one leaf at a time.
//!
//! Leaves descend by least added perimeter (Goldsmith and Salmon), and AVL rotations bound the depth whatever
//! the order of insertion. Once half the leaves are new, a median-split rebuild restores the quality.

use crate::aabb::Aabb;
use crate::clone_reusing_buffers;
use crate::ray::BoxCast;

/// No node, or no owner.
pub(crate) const NONE: u32 = u32::MAX;
/// An AVL tree of 2^32 leaves is under 47 levels deep.
const STACK_DEPTH: usize = 64;
/// A tree is rebuilt after this many insertions and half as many as it has leaves. Small ones are not worth it.
const LEAST_INSERTIONS_TO_REBUILD: usize = 64;
/// The cost of a child is its perimeter with the new box, less this share of its present one. At 1 that would be the
/// growth alone. Just under 1, ties go to the tighter child.
const PRESENT_SHARE: f32 = 0.99;

#[derive(Clone, Copy, Debug)]
struct Node {
    aabb: Aabb,
    /// A leaf has none, and keeps its proxy here so that a node fits in 36 bytes: see [`Node::proxy`].
    children: [u32; 2],
    parent: u32,
    /// The owner of every leaf below, or `NONE` if they differ. It lets a search skip a body's own shapes.
    owner: u32,
    /// Zero for a leaf.
    height: u32,
}

impl Node {
    fn leaf(proxy: u32, owner: u32, aabb: Aabb) -> Self {
        Self { aabb, children: [proxy, NONE], parent: NONE, owner, height: 0 }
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
    nodes: Vec<Node>,
    free: Vec<u32>,
    root: u32,
    inserted_since_rebuild: usize,
}

clone_reusing_buffers!(Tree { nodes, free, root, inserted_since_rebuild });

impl Default for Tree {
    fn default() -> Self {
        Self { nodes: Vec::new(), free: Vec::new(), root: NONE, inserted_since_rebuild: 0 }
    }
}

impl Tree {
    /// Removes every leaf.
    pub fn clear(&mut self) {
        self.nodes.clear();
        self.free.clear();
        self.root = NONE;
        self.inserted_since_rebuild = 0;
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.root == NONE
    }

    /// Adds a leaf and returns its node, which stays valid until it is removed.
    pub fn insert(&mut self, proxy: u32, owner: u32, aabb: Aabb) -> u32 {
        self.inserted_since_rebuild += 1;
        let leaf = self.allocate(Node::leaf(proxy, owner, aabb));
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

    /// Visits each proxy whose box overlaps `aabb`, except those of `skipped_owner`.
    #[inline]
    pub fn query(&self, aabb: &Aabb, skipped_owner: u32, mut visit: impl FnMut(u32)) {
        let wanted = |node: &Node| node.aabb.overlaps(aabb) & ((node.owner != skipped_owner) | (skipped_owner == NONE));
        if self.is_empty() || !wanted(self.node(self.root)) {
            return;
        }
        let mut stack = [self.root; STACK_DEPTH];
        let mut depth = 1;
        while depth > 0 {
            depth -= 1;
            let node = self.node(stack[depth]);
            if node.is_leaf() {
                visit(node.proxy());
                continue;
            }
            // Each child is written, and stays on the stack only if it is wanted, which saves a branch.
            for child in node.children {
                stack[depth] = child;
                depth += usize::from(wanted(self.node(child)));
            }
        }
    }

    /// Visits the proxies along `cast`, nearer branches first. `visit` may lower `limit`.
    pub(crate) fn cast(&self, cast: &BoxCast, limit: &mut f64, visit: &mut impl FnMut(u32, &mut f64)) {
        let mut stack = [self.root; STACK_DEPTH];
        let mut depth = usize::from(!self.is_empty());
        while depth > 0 {
            depth -= 1;
            let node = self.node(stack[depth]);
            if cast.entry(&node.aabb, *limit).is_none() {
                continue;
            }
            if node.is_leaf() {
                visit(node.proxy(), limit);
                continue;
            }
            let [first, second] = node.children;
            let toward_second = self.node(second).aabb.center() - self.node(first).aabb.center();
            let first_is_nearer = toward_second.as_dvec2().dot(cast.translation) > 0.0;
            let far_then_near = if first_is_nearer { [second, first] } else { [first, second] };
            stack[depth..depth + 2].copy_from_slice(&far_then_near);
            depth += 2;
        }
    }

    /// Rebuilds the branches if most leaves came one at a time. `leaves` is scratch space.
    pub(crate) fn rebuild_if_degraded(&mut self, leaves: &mut Vec<u32>) {
        // A tree of n leaves has 2n - 1 nodes.
        let leaf_count = (self.nodes.len() - self.free.len()).div_ceil(2);
        if self.is_empty() || self.inserted_since_rebuild < LEAST_INSERTIONS_TO_REBUILD + leaf_count / 2 {
            return;
        }
        leaves.clear();
        self.free_branches(self.root, leaves);
        self.root = self.build(leaves);
        self.nodes[self.root as usize].parent = NONE;
        self.inserted_since_rebuild = 0;
    }

    /// Frees the branches from `index` down, and lists the leaves.
    fn free_branches(&mut self, index: u32, leaves: &mut Vec<u32>) {
        let Node { children, height, .. } = *self.node(index);
        if height == 0 {
            return leaves.push(index);
        }
        self.free.push(index);
        children.into_iter().for_each(|child| self.free_branches(child, leaves));
    }

    /// Builds a subtree by splitting the leaves at the median of their centres, along the wider axis.
    fn build(&mut self, leaves: &mut [u32]) -> u32 {
        if let [leaf] = leaves {
            return *leaf;
        }
        let center = |leaf: u32| self.node(leaf).aabb.center();
        let spread = leaves.iter().fold(Aabb::EMPTY, |all, &leaf| all.union(&Aabb::new(center(leaf), center(leaf))));
        let axis = usize::from(spread.size().y > spread.size().x);
        let half = leaves.len() / 2;
        leaves.select_nth_unstable_by(half, |&a, &b| center(a)[axis].total_cmp(&center(b)[axis]));
        let (low, high) = leaves.split_at_mut(half);
        let children = [self.build(low), self.build(high)];
        self.join(children)
    }

    #[inline]
    fn node(&self, index: u32) -> &Node {
        &self.nodes[index as usize]
    }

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
        let branch = self.allocate(Node { aabb: Aabb::EMPTY, children, parent: NONE, owner: NONE, height: 0 });
        self.set_children(branch, children);
        branch
    }

    /// Links a branch to its children, and works out its box, owner and height from theirs.
    fn set_children(&mut self, branch: u32, children: [u32; 2]) {
        let [a, b] = children.map(|child| {
            self.nodes[child as usize].parent = branch;
            *self.node(child)
        });
        let node = &mut self.nodes[branch as usize];
        node.children = children;
        node.aabb = a.aabb.union(&b.aabb);
        node.owner = if a.owner == b.owner { a.owner } else { NONE };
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
            if (after.aabb, after.height, after.owner) == (before.aabb, before.height, before.owner) {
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
