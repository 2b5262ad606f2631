//! Groups of bodies that can be solved without looking at any other.

mod renumbering;
mod update;

pub use renumbering::Renumbering;
pub use update::{EditedEdges, IslandUpdater};

use crate::NONE;
use std::ops::Range;

/// Dynamic bodies grouped by the contacts and joints between them, as a structure of arrays.
///
/// - Only dynamic bodies join. Other bodies have no island and link none.
/// - A dynamic body that touches nothing is an island of one.
/// - A contact or joint with one dynamic body belongs to that body's island. With none, it belongs to none.
/// - Islands are ordered by their lowest body. Bodies, contacts and joints ascend within an island.
///
/// ```
/// # use skerry2d_solver::IslandSet;
/// // Two towers on a floor, which is body 0.
/// let mut islands = IslandSet::default();
/// assert_eq!(islands.build([1, 2, 3, 4], [[0, 1], [0, 2], [1, 3], [2, 4]], []), 2);
/// assert_eq!(islands.body_order(), [1, 3, 2, 4]);
/// assert_eq!(islands.body_start(), [0, 2, 4]);
/// assert_eq!(islands.island_of(0), None);
/// ```
#[derive(Clone, Debug)]
pub struct IslandSet {
    bodies: Grouping,
    constraints: Grouping,
    joints: Grouping,
    /// For each body, its position in `body_order`.
    place_of: Vec<u32>,
    /// The dynamic bodies, ascending. Union-find works on positions in this list.
    members: Vec<u32>,
    parent: Vec<u32>,
}

impl Default for IslandSet {
    fn default() -> Self {
        let empty = || Grouping { start: vec![0], order: Vec::new(), island: Vec::new() };
        Self {
            bodies: empty(),
            constraints: empty(),
            joints: empty(),
            place_of: Vec::new(),
            members: Vec::new(),
            parent: Vec::new(),
        }
    }
}

impl IslandSet {
    /// Groups `dynamic_bodies`, and returns the number of islands.
    ///
    /// Each contact and joint is given as its two bodies, and known afterwards by its position in its list. Any
    /// body that is not in `dynamic_bodies` counts as static, and so does `u32::MAX`. Memory grows with the
    /// highest dynamic body index.
    pub fn build(
        &mut self,
        dynamic_bodies: impl IntoIterator<Item = u32>,
        contacts: impl IntoIterator<Item = [u32; 2]>,
        joints: impl IntoIterator<Item = [u32; 2]>,
    ) -> usize {
        self.build_with(dynamic_bodies, contacts, joints, |a, b| a.min(b))
    }

    /// The number of islands.
    pub fn count(&self) -> usize {
        self.bodies.start.len() - 1
    }

    /// The dynamic bodies, island by island.
    pub fn body_order(&self) -> &[u32] {
        &self.bodies.order
    }

    /// `count + 1` offsets into [`body_order`](Self::body_order).
    pub fn body_start(&self) -> &[u32] {
        &self.bodies.start
    }

    /// The contacts, island by island.
    pub fn constraint_order(&self) -> &[u32] {
        &self.constraints.order
    }

    /// `count + 1` offsets into [`constraint_order`](Self::constraint_order).
    pub fn constraint_start(&self) -> &[u32] {
        &self.constraints.start
    }

    /// The joints, island by island.
    pub fn joint_order(&self) -> &[u32] {
        &self.joints.order
    }

    /// `count + 1` offsets into [`joint_order`](Self::joint_order).
    pub fn joint_start(&self) -> &[u32] {
        &self.joints.start
    }

    /// The island of a body, or `None` if it is not among the dynamic bodies.
    pub fn island_of(&self, body: u32) -> Option<usize> {
        let place = Some(self.place_of(body)).filter(|&place| place != NONE)?;
        Some(self.bodies.start.partition_point(|&start| start <= place) - 1)
    }

    /// The body's position in `body_order`, or [`NONE`].
    #[doc(hidden)]
    #[inline]
    pub fn place_of(&self, body: u32) -> u32 {
        self.place_of.get(body as usize).copied().unwrap_or(NONE)
    }

    /// The bodies, contacts and joints of a run of islands.
    #[doc(hidden)]
    #[inline]
    pub fn members_of(&self, islands: Range<usize>) -> [&[u32]; 3] {
        [self.bodies.slice(&islands), self.constraints.slice(&islands), self.joints.slice(&islands)]
    }

    /// The order and the starts of the bodies, of the contacts and of the joints.
    #[doc(hidden)]
    pub fn lists(&self) -> [[&Vec<u32>; 2]; 3] {
        [&self.bodies, &self.constraints, &self.joints].map(|grouping| [&grouping.order, &grouping.start])
    }

    /// Becomes the set that had these [`lists`](Self::lists).
    #[doc(hidden)]
    pub fn assign(&mut self, lists: [[&Vec<u32>; 2]; 3]) {
        self.enroll([]);
        let groupings = [&mut self.bodies, &mut self.constraints, &mut self.joints];
        for (grouping, [order, start]) in groupings.into_iter().zip(lists) {
            grouping.order.clone_from(order);
            grouping.start.clone_from(start);
        }
        let needed = self.bodies.order.iter().max().map_or(0, |&highest| highest as usize + 1);
        self.place_of.resize(needed.max(self.place_of.len()), NONE);
        for (place, &body) in (0..).zip(&self.bodies.order) {
            self.place_of[body as usize] = place;
        }
    }

    /// Gives back the memory that only a build needs.
    #[doc(hidden)]
    pub fn release_scratch(&mut self) {
        (self.parent, self.bodies.island, self.constraints.island, self.joints.island) = Default::default();
    }

    fn build_with(
        &mut self,
        dynamic_bodies: impl IntoIterator<Item = u32>,
        contacts: impl IntoIterator<Item = [u32; 2]>,
        joints: impl IntoIterator<Item = [u32; 2]>,
        choose_root: impl Fn(u32, u32) -> u32,
    ) -> usize {
        self.enroll(dynamic_bodies);
        self.constraints.link(contacts, &mut self.parent, &self.place_of, &choose_root);
        self.joints.link(joints, &mut self.parent, &self.place_of, &choose_root);

        let count = self.number_islands();
        for edges in [&mut self.constraints, &mut self.joints] {
            for member in &mut edges.island {
                *member = self.bodies.island.get(*member as usize).copied().unwrap_or(NONE);
            }
            edges.sort(count, |edge, _| edge);
        }
        self.bodies.sort(count, |member, place| {
            let body = self.members[member as usize];
            self.place_of[body as usize] = place;
            body
        });
        count
    }

    /// Lists the members and, until the bodies are sorted, makes `place_of` their positions in that list.
    fn enroll(&mut self, dynamic_bodies: impl IntoIterator<Item = u32>) {
        for &body in &self.bodies.order {
            self.place_of[body as usize] = NONE;
        }
        self.members.clear();
        dynamic_bodies.into_iter().filter(|&body| body != NONE).for_each(|body| self.members.push(body));
        if !self.members.is_sorted_by(|a, b| a < b) {
            self.members.sort_unstable();
            self.members.dedup();
        }
        let needed = self.members.last().map_or(0, |&highest| highest as usize + 1);
        self.place_of.resize(needed.max(self.place_of.len()), NONE);
        for (member, &body) in (0..).zip(&self.members) {
            self.place_of[body as usize] = member;
        }
        self.parent.clear();
        self.parent.extend(0..self.members.len() as u32);
    }

    /// Numbers the islands in the order in which an ascending scan meets them.
    fn number_islands(&mut self) -> usize {
        self.bodies.island.clear();
        self.bodies.island.resize(self.members.len(), NONE);
        let island = &mut self.bodies.island[..];
        let mut count = 0;
        for member in 0..island.len() {
            let root = find_root(&mut self.parent, member as u32) as usize;
            let number = island[root].min(count);
            count += u32::from(number == count);
            island[root] = number;
            island[member] = number;
        }
        count as usize
    }
}

/// The lookup of a union-find in which a root is its own parent. It halves the path on its way.
#[inline]
pub fn find_root(parent: &mut [u32], mut member: u32) -> u32 {
    loop {
        let above = parent[parent[member as usize] as usize];
        parent[member as usize] = above;
        if parent[above as usize] == above {
            return above;
        }
        member = above;
    }
}

/// Items sorted by island.
#[derive(Clone, Debug)]
struct Grouping {
    order: Vec<u32>,
    start: Vec<u32>,
    /// Each item's island, or `NONE`.
    island: Vec<u32>,
}

impl Grouping {
    /// Unites the members of each edge, and notes one of them in place of the edge's island.
    fn link(
        &mut self,
        edges: impl IntoIterator<Item = [u32; 2]>,
        parent: &mut [u32],
        member_of: &[u32],
        choose_root: impl Fn(u32, u32) -> u32,
    ) {
        let member = |body: u32| member_of.get(body as usize).copied().unwrap_or(NONE);
        self.island.clear();
        self.island.extend(edges.into_iter().map(|[a, b]| {
            let a = member(a);
            let b = member(b);
            if a != NONE && b != NONE {
                let a = find_root(parent, a);
                let b = find_root(parent, b);
                let root = choose_root(a, b);
                parent[a as usize] = root;
                parent[b as usize] = root;
            }
            a.min(b)
        }));
    }

    /// A stable counting sort. `name(item, place)` gives what to store for an item.
    fn sort(&mut self, count: usize, mut name: impl FnMut(u32, u32) -> u32) {
        self.start.clear();
        self.start.resize(count + 1, 0);
        if self.island.is_empty() {
            return self.order.clear();
        }
        // Items of one island mostly come in runs, so the count in hand stays in a register.
        let cursors = &mut self.start[1..];
        let runs = || self.island.chunk_by(|a, b| a == b);
        for run in runs() {
            if let Some(size) = cursors.get_mut(run[0] as usize) {
                *size += run.len() as u32;
            }
        }
        // Each island's cursor ends up at the start of the next one.
        let mut total = 0;
        cursors.iter_mut().for_each(|cursor| total += std::mem::replace(cursor, total));
        self.order.resize(total as usize, 0);
        let mut item = 0;
        for run in runs() {
            if let Some(cursor) = cursors.get_mut(run[0] as usize) {
                for (offset, entry) in (0..).zip(&mut self.order[*cursor as usize..][..run.len()]) {
                    *entry = name(item + offset, *cursor + offset);
                }
                *cursor += run.len() as u32;
            }
            item += run.len() as u32;
        }
    }

    #[inline]
    fn slice(&self, islands: &Range<usize>) -> &[u32] {
        &self.order[self.start[islands.start] as usize..self.start[islands.end] as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use fastrand::Rng;

    /// `count` generators, or more under `SKERRY_FUZZ`.
    pub(super) fn seeds(count: u64) -> impl Iterator<Item = Rng> {
        let effort =
            std::env::var("SKERRY_FUZZ").map_or(1, |factor| factor.parse().expect("SKERRY_FUZZ is a whole number"));
        (0..count * effort).map(Rng::with_seed)
    }

    pub(super) fn arrays(set: &IslandSet) -> [&[u32]; 6] {
        [
            set.body_order(),
            set.body_start(),
            set.constraint_order(),
            set.constraint_start(),
            set.joint_order(),
            set.joint_start(),
        ]
    }

    #[test]
    fn only_dynamic_bodies_join_and_link() {
        let mut set = IslandSet::default();
        assert_eq!(set.build([7, 1, 2, 5, 2], [[0, 2], [0, 3], [1, 0], [7, 1]], [[3, 0], [5, 3]]), 3);
        assert_eq!(arrays(&set), [&[1, 7, 2, 5][..], &[0, 2, 3, 4], &[2, 3, 0], &[0, 2, 3, 3], &[1], &[0, 0, 0, 1]]);
        assert_eq!(
            [0, 1, 2, 3, 5, 7, 99].map(|body| set.island_of(body)),
            [None, Some(0), Some(1), None, Some(2), Some(0), None]
        );
        assert_eq!(set.build([], [[1, 7]], []), 0);
        assert_eq!((arrays(&set), set.island_of(7)), ([&[][..], &[0], &[], &[0], &[], &[0]], None));
    }

    /// The lowest body that each body is linked to, by repeated relaxation.
    fn lowest_linked(bodies: &[u32], edges: &[[u32; 2]]) -> Vec<u32> {
        let mut lowest: Vec<u32> = (0..60).map(|body| if bodies.contains(&body) { body } else { NONE }).collect();
        for [a, b] in (0..60).flat_map(|_| edges).map(|edge| edge.map(|body| body as usize)) {
            if lowest[a] != NONE && lowest[b] != NONE {
                (lowest[a], lowest[b]) = (lowest[a].min(lowest[b]), lowest[a].min(lowest[b]));
            }
        }
        lowest
    }

    #[test]
    fn random_graphs_match_brute_force_whichever_root_is_chosen() {
        let mut set = IslandSet::default();
        let mut other = IslandSet::default();
        for mut rng in seeds(200) {
            let bodies: Vec<u32> = (0..60).filter(|_| rng.u8(..5) > 0).collect();
            let [contacts, joints] =
                [50, 15].map(|most| (0..rng.u8(..most)).map(|_| [rng.u32(..60), rng.u32(..60)]).collect::<Vec<_>>());
            let count = set.build(bodies.clone(), contacts.clone(), joints.clone());

            let lowest = lowest_linked(&bodies, &[&contacts[..], &joints].concat());
            let leaders: Vec<u32> = bodies.iter().copied().filter(|&body| lowest[body as usize] == body).collect();
            assert_eq!(count, leaders.len());
            for (island, &leader) in leaders.iter().enumerate() {
                let inside = |body: &u32| lowest[*body as usize] == leader;
                let owned = |edges: &[[u32; 2]]| {
                    (0..).zip(edges).filter(|(_, edge)| edge.iter().any(inside)).map(|(k, _)| k).collect()
                };
                let want: [Vec<u32>; 3] = [(0..60).filter(inside).collect(), owned(&contacts), owned(&joints)];
                assert_eq!(set.members_of(island..island + 1), want.each_ref().map(Vec::as_slice));
                assert!(want[0].iter().all(|&body| set.island_of(body) == Some(island)));
            }

            for choose_root in [u32::max, |a, _| a, |_, b| b, |a, b| if (a ^ b) & 1 == 0 { a } else { b }] {
                other.build_with(bodies.clone(), contacts.clone(), joints.clone(), choose_root);
                assert_eq!(arrays(&set), arrays(&other));
            }
        }
    }
}
