//! Which blocks of a machine's matrix, and of its factor, are not zero.
//!
//! The matrix has a node for each body and an edge for each joint. Eliminating a node joins all its remaining neighbours to
//! each other, which is the *fill*. Taking the node with the fewest neighbours first keeps that small (the minimum degree
//! order of Tinney and Walker, 1967). A tree always has a leaf to take, so it has no fill at all.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

/// The most products of blocks in one factorisation: this many for each edge, which any tree, ladder or truss is within,
const WORK_PER_EDGE: usize = 4;
/// and this many more. That is enough for a square net of over 60 knots a side.
const SPARE_WORK: usize = 1_500_000;

/// The order of elimination, and the blocks below the factor's diagonal, column by column.
#[derive(Debug, Default)]
pub(super) struct Pattern {
    /// What it was made from. It is kept for as long as they stay the same.
    node_count: usize,
    edges: Vec<[u32; 2]>,
    /// Whether a factorisation would cost too much. The lists below then mean nothing.
    pub is_too_costly: bool,
    /// Each node's position in the order.
    pub position_of: Vec<u32>,
    /// By position, where its column starts in `block_rows`. The last entry ends the last column.
    starts: Vec<u32>,
    /// For each block, the position of its row. They ascend within a column.
    pub block_rows: Vec<u32>,
}

impl Pattern {
    pub fn is_for(&self, node_count: usize, edges: &[[u32; 2]]) -> bool {
        self.node_count == node_count && self.edges == edges
    }

    /// The blocks in the column at a position.
    #[inline]
    pub fn column(&self, position: usize) -> Range<usize> {
        self.starts[position] as usize..self.starts[position + 1] as usize
    }

    /// The block that joins two positions, which must have an edge.
    pub fn block_between(&self, a: u32, b: u32) -> usize {
        let column = self.column(a.min(b) as usize);
        column.start + self.block_rows[column].binary_search(&a.max(b)).expect("every edge has a block")
    }

    /// Finds the pattern of a graph, whose edges may repeat.
    pub fn find(&mut self, node_count: usize, edges: &[[u32; 2]]) {
        self.node_count = node_count;
        edges.clone_into(&mut self.edges);
        let mut graph = Graph { neighbors: vec![Vec::new(); node_count], degrees: vec![0; node_count] };
        edges.iter().for_each(|&[a, b]| graph.join(a, b));
        let entry = |degree: u32, node: u32| Reverse(u64::from(degree) << 32 | u64::from(node));
        let mut queue: BinaryHeap<_> =
            graph.degrees.iter().zip(0..).map(|(&degree, node)| entry(degree, node)).collect();
        self.position_of.clear();
        self.position_of.resize(node_count, u32::MAX);
        self.starts.clear();
        self.starts.push(0);
        self.block_rows.clear();
        let mut work = 0;
        while let Some(Reverse(key)) = queue.pop() {
            let node = key as u32 as usize;
            // A node is queued again whenever its degree changes, and its older entries are passed over.
            if self.position_of[node] != u32::MAX || u64::from(graph.degrees[node]) != key >> 32 {
                continue;
            }
            self.position_of[node] = self.starts.len() as u32 - 1;
            let mut remaining = std::mem::take(&mut graph.neighbors[node]);
            remaining.retain(|&other| self.position_of[other as usize] == u32::MAX);
            work += remaining.len() * (remaining.len() + 1) / 2;
            self.is_too_costly = work > WORK_PER_EDGE * edges.len() + SPARE_WORK;
            if self.is_too_costly {
                return;
            }
            for (index, &other) in remaining.iter().enumerate() {
                graph.degrees[other as usize] -= 1;
                remaining[..index].iter().for_each(|&earlier| graph.join(earlier, other));
            }
            queue.extend(remaining.iter().map(|&other| entry(graph.degrees[other as usize], other)));
            self.block_rows.extend(remaining);
            self.starts.push(self.block_rows.len() as u32);
        }
        self.block_rows.iter_mut().for_each(|row| *row = self.position_of[*row as usize]);
        for position in 0..node_count {
            let column = self.column(position);
            self.block_rows[column].sort_unstable();
        }
    }
}

struct Graph {
    /// They go on listing the nodes that were eliminated, since to take each leaf out of a hub's list would be quadratic.
    neighbors: Vec<Vec<u32>>,
    /// How many of each node's neighbours remain.
    degrees: Vec<u32>,
}

impl Graph {
    fn join(&mut self, a: u32, b: u32) {
        let is_shorter = self.neighbors[a as usize].len() < self.neighbors[b as usize].len();
        let [node, other] = if is_shorter { [a, b] } else { [b, a] };
        // An edge that is there was most likely added lately.
        if !self.neighbors[node as usize].iter().rev().any(|&known| known == other) {
            for [from, to] in [[a, b], [b, a]] {
                self.neighbors[from as usize].push(to);
                self.degrees[from as usize] += 1;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pattern(node_count: u32, edges: impl Iterator<Item = [u32; 2]>) -> Pattern {
        let mut pattern = Pattern::default();
        pattern.find(node_count as usize, &edges.collect::<Vec<_>>());
        pattern
    }

    #[test]
    fn a_tree_of_any_shape_has_no_fill() {
        let mut random = fastrand::Rng::with_seed(0);
        for count in [100, 1_000, 10_000] {
            let chain = pattern(count, (1..count).map(|node| [node - 1, node]));
            let star = pattern(count, (1..count).map(|node| [0, node]));
            let bush = pattern(count, (1..count).map(|node| [random.u32(..node), node]));
            for tree in [chain, star, bush] {
                assert!(!tree.is_too_costly && tree.block_rows.len() == count as usize - 1);
            }
        }
    }

    #[test]
    fn a_large_net_is_too_costly_and_a_long_ladder_is_not() {
        let is_too_costly = |width: u32, height: u32| {
            let count = width * height;
            let across = (0..count).filter(|node| node % width > 0).map(|node| [node - 1, node]);
            pattern(count, across.chain((width..count).map(|node| [node - width, node]))).is_too_costly
        };
        assert_eq!([is_too_costly(61, 61), is_too_costly(100, 100), is_too_costly(3, 100_000)], [false, true, false]);
    }
}
