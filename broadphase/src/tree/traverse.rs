//! The searches of a tree.

use super::{Node, Tree};
use crate::aabb::Aabb;
use crate::ray::BoxCast;
use crate::tags::Selection;
use crate::work;

/// An AVL tree of 2^32 leaves is under 47 levels deep, and setting the large leaves apart adds little.
const STACK_DEPTH: usize = 64;

impl Node {
    #[inline(always)]
    fn may_hold(&self, aabb: &Aabb, selection: Selection) -> bool {
        self.aabb.overlaps(aabb) & selection.admits_owner(self.owner) & selection.admits(self.tags)
    }
}

impl Tree {
    /// Visits each selected proxy whose box overlaps `aabb`.
    #[inline]
    pub fn query(&self, aabb: &Aabb, selection: Selection, mut visit: impl FnMut(u32)) {
        self.query_with_boxes(aabb, selection, |proxy, _| visit(proxy));
    }

    /// As [`query`](Self::query), and gives each one's box too.
    #[inline]
    pub fn query_with_boxes(&self, aabb: &Aabb, selection: Selection, mut visit: impl FnMut(u32, &Aabb)) {
        if self.is_empty() || !self.node(self.root).may_hold(aabb, selection) {
            return;
        }
        let mut stack = [self.root; STACK_DEPTH];
        let mut depth = 1;
        while depth > 0 {
            work::count(1);
            depth -= 1;
            let node = self.node(stack[depth]);
            if node.is_leaf() {
                visit(node.proxy(), &node.aabb);
                continue;
            }
            // Each child is written, and stays on the stack only if it is wanted, which saves a branch.
            for child in node.children {
                stack[depth] = child;
                depth += usize::from(self.node(child).may_hold(aabb, selection));
            }
        }
    }

    /// Visits the selected proxies along `cast`, nearer branches first. `visit` may lower `limit`.
    #[inline]
    pub(crate) fn cast(
        &self,
        cast: &BoxCast,
        selection: Selection,
        limit: &mut f64,
        visit: &mut impl FnMut(u32, &mut f64),
    ) {
        // For a short cast, the box around it rules out nearly as much as the slab test does, and costs far less.
        let nodes = &self.nodes[..];
        let is_near = |node: &Node| node.may_hold(&cast.whole, selection);
        let Some(mut node) = nodes.get(self.root as usize).filter(|root| is_near(root)) else { return };
        let direction = cast.translation.as_vec2();
        let mut stack = [0; STACK_DEPTH];
        let mut depth = 0;
        loop {
            work::count(1);
            if !node.is_leaf() {
                let children = [&nodes[node.children[0] as usize], &nodes[node.children[1] as usize]];
                let has_second = is_near(children[1]);
                if is_near(children[0]) != has_second {
                    node = children[usize::from(has_second)];
                    continue;
                }
                if has_second && cast.touches(&node.aabb, *limit) {
                    let nearer =
                        usize::from((children[1].aabb.center() - children[0].aabb.center()).dot(direction) < 0.0);
                    stack[depth] = node.children[1 - nearer];
                    depth += 1;
                    node = children[nearer];
                    continue;
                }
            } else if cast.touches(&node.aabb, *limit) {
                visit(node.proxy(), limit);
            }
            if depth == 0 {
                return;
            }
            depth -= 1;
            node = &nodes[stack[depth] as usize];
        }
    }

    /// Whether any proxy may be selected.
    pub fn may_hold(&self, selection: Selection) -> bool {
        self.nodes.get(self.root as usize).is_some_and(|root| root.may_hold(&root.aabb, selection))
    }
}
