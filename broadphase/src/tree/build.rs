//! Builds all of a tree's branches at once, by splitting the leaves at the median of their centres.

use super::{INSERTION_WEAR, Node, Tree};
use crate::aabb::Aabb;
use crate::tags::{NONE, Tags};
use glam::Vec2;

/// A tree is rebuilt after this many insertions and half as many as it has leaves. Small ones are not worth it.
const LEAST_INSERTIONS_TO_REBUILD: usize = 64;
/// A leaf is large if it is longer than this share of the whole tree.
const LARGE_SHARE: f32 = 0.25;
/// The axis of a split is chosen from about this many of the leaves.
const SAMPLES: usize = 8;

/// A leaf that is being given its place. The caller keeps a list of these only as scratch space.
#[derive(Clone, Copy, Debug)]
pub struct Leaf {
    center: Vec2,
    node: u32,
}

impl Tree {
    /// Replaces the leaves with these proxies, each with its owner and box.
    pub fn build(&mut self, proxies: impl Iterator<Item = (u32, u32, Aabb)>, leaves: &mut Vec<Leaf>) {
        self.clear();
        leaves.clear();
        proxies.for_each(|(proxy, owner, aabb)| {
            leaves.push(Leaf { center: aabb.center(), node: self.allocate(Node::leaf(proxy, owner, aabb, Tags::ALL)) });
        });
        if !leaves.is_empty() {
            self.root = self.build_branches(leaves);
        }
    }

    /// Rebuilds the branches if most leaves came one at a time, or have moved often.
    pub(crate) fn rebuild_if_degraded(&mut self) {
        // A tree of n leaves has 2n - 1 nodes.
        let leaf_count = (self.nodes.len() - self.free.len()).div_ceil(2);
        if self.is_empty() || self.wear < INSERTION_WEAR * (LEAST_INSERTIONS_TO_REBUILD + leaf_count / 2) {
            return;
        }
        let mut leaves = Vec::with_capacity(leaf_count);
        let least_large = LARGE_SHARE * self.node(self.root).aabb.size().max_element();
        self.free_branches(self.root, &mut leaves);

        // A level's floor or outer wall would swell every branch above it, so a few such leaves get a branch of their own.
        let is_large = |leaf: &mut Leaf| self.node(leaf.node).aabb.size().max_element() > least_large;
        let mut large: Vec<Leaf> = leaves.extract_if(.., is_large).collect();
        self.root = if large.is_empty() || large.len() > leaves.len() {
            leaves.append(&mut large);
            self.build_branches(&mut leaves)
        } else {
            let children = [self.build_branches(&mut large), self.build_branches(&mut leaves)];
            self.join(children)
        };
        self.nodes[self.root as usize].parent = NONE;
        self.wear = 0;
    }

    /// Frees the branches from `index` down, and lists the leaves.
    fn free_branches(&mut self, index: u32, leaves: &mut Vec<Leaf>) {
        let node = *self.node(index);
        if node.is_leaf() {
            return leaves.push(Leaf { center: node.aabb.center(), node: index });
        }
        self.free.push(index);
        node.children.into_iter().for_each(|child| self.free_branches(child, leaves));
    }

    /// Returns the subtree's root. Each split is across the axis along which the centres spread further.
    fn build_branches(&mut self, leaves: &mut [Leaf]) -> u32 {
        match leaves {
            [leaf] => return leaf.node,
            [first, second] => return self.join([first.node, second.node]),
            _ => {}
        }
        // The stride is odd, so that it does not pick one column of a grid whose width is a power of two.
        let stride = (leaves.len() / SAMPLES) | 1;
        let last = leaves[leaves.len() - 1].center;
        let samples = leaves.chunks(stride).map(|run| run[0].center);
        let spread = samples.fold(Aabb::new(last, last), |all, center| all.union(&Aabb::new(center, center))).size();
        if spread.y > spread.x {
            put_median_in_the_middle(leaves, |leaf| leaf.center.y);
        } else {
            put_median_in_the_middle(leaves, |leaf| leaf.center.x);
        }
        let (low, high) = leaves.split_at_mut(leaves.len() / 2);
        let children = [self.build_branches(low), self.build_branches(high)];
        self.join(children)
    }
}

fn put_median_in_the_middle(leaves: &mut [Leaf], position: impl Fn(&Leaf) -> f32) {
    // Things that were made in a row are in order already, and finding that they are not takes only a few looks.
    if !leaves.is_sorted_by_key(&position) {
        leaves.select_nth_unstable_by(leaves.len() / 2, |a, b| position(a).total_cmp(&position(b)));
    }
}
