//! Groups of bodies that can be solved without looking at any other.

mod forest;
mod renumbering;
mod update;

pub use renumbering::Renumbering;
pub use update::{EditedEdges, IslandUpdater};

use crate::NONE;
use forest::Forest;
use skerry2d_broadphase::{Alone, Share};
use std::ops::Range;

/// Roughly the nanoseconds that a build takes to link an edge, and to sort an edge or a body.
const LINK_COST: usize = 6;
const SORT_COST: usize = 4;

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
    forest: Forest,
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
            forest: Forest::default(),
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
        self.enroll(dynamic_bodies);
        let Self { forest, place_of, .. } = self;
        let link_alone = |bodies| link(bodies, place_of, |members| forest.unite_alone(members));
        self.constraints.island.clear();
        self.constraints.island.extend(contacts.into_iter().map(link_alone));
        self.joints.island.clear();
        self.joints.island.extend(joints.into_iter().map(link_alone));
        self.sort_by_island(&mut Alone)
    }

    /// As [`build`](Self::build), on several threads. Each kind of edge is given as a count, and the bodies at a position.
    #[doc(hidden)]
    pub fn build_shared(
        &mut self,
        dynamic_bodies: impl IntoIterator<Item = u32>,
        contacts: (usize, impl Fn(usize) -> [u32; 2] + Sync),
        joints: (usize, impl Fn(usize) -> [u32; 2] + Sync),
        share: &mut impl Share,
    ) {
        self.enroll(dynamic_bodies);
        self.constraints.link_shared(contacts, &self.forest, &self.place_of, share);
        self.joints.link_shared(joints, &self.forest, &self.place_of, share);
        self.sort_by_island(share);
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
        // Each island has a body at least, which leaves little to search where most have only one.
        let first = (place as usize).saturating_sub(self.bodies.order.len() - self.count());
        let starts = &self.bodies.start[first..=self.count().min(place as usize)];
        Some(first + starts.partition_point(|&start| start <= place) - 1)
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
        (self.forest, self.bodies.island, self.constraints.island, self.joints.island) = Default::default();
    }

    /// Numbers the islands, sorts the bodies and the edges by them, and returns their count.
    fn sort_by_island(&mut self, share: &mut impl Share) -> usize {
        enum Task<'a> {
            Bodies(&'a mut Vec<u32>, &'a mut Vec<u32>, &'a mut [u32]),
            Edges(&'a mut Grouping),
        }
        let Self { bodies, constraints, joints, place_of, members, forest } = self;
        let count = forest.number(&mut bodies.island);
        let island_of = &bodies.island[..];
        let cost = SORT_COST * (members.len() + constraints.island.len() + joints.island.len());
        let tasks = [
            Task::Bodies(&mut bodies.order, &mut bodies.start, place_of),
            Task::Edges(constraints),
            Task::Edges(joints),
        ];
        share.for_each(cost, tasks.into_iter(), &mut Vec::new(), |task, ()| match task {
            Task::Bodies(order, start, place_of) => sort(island_of, count, order, start, |member, place| {
                let body = members[member as usize];
                place_of[body as usize] = place;
                body
            }),
            Task::Edges(Grouping { order, start, island }) => {
                island.iter_mut().for_each(|member| *member = island_of.get(*member as usize).copied().unwrap_or(NONE));
                sort(island, count, order, start, |edge, _| edge);
            }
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
        self.forest.start(self.members.len());
    }
}

/// Unites an edge's bodies if both are members, and returns a member that it has, or `NONE`.
#[inline(always)]
fn link([a, b]: [u32; 2], member_of: &[u32], unite: impl FnOnce([u32; 2])) -> u32 {
    let member = |body: u32| member_of.get(body as usize).copied().unwrap_or(NONE);
    let [a, b] = [member(a), member(b)];
    if a != NONE && b != NONE {
        unite([a, b]);
    }
    a.min(b)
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
    /// Links each edge, and notes one of its members in place of its island.
    fn link_shared(
        &mut self,
        (count, bodies): (usize, impl Fn(usize) -> [u32; 2] + Sync),
        forest: &Forest,
        member_of: &[u32],
        share: &mut impl Share,
    ) {
        self.island.resize(count, NONE);
        let pieces = share.pieces(LINK_COST * count);
        let length = count.div_ceil(pieces).max(1);
        let runs = (0..).step_by(length).zip(self.island.chunks_mut(length));
        share.for_each(LINK_COST * count, runs, &mut Vec::new(), |(first, run), ()| {
            let edges = (first..).map(&bodies);
            if pieces == 1 {
                run.iter_mut()
                    .zip(edges)
                    .for_each(|(own, edge)| *own = link(edge, member_of, |pair| forest.unite_alone(pair)));
            } else {
                run.iter_mut()
                    .zip(edges)
                    .for_each(|(own, edge)| *own = link(edge, member_of, |pair| forest.unite(pair)));
            }
        });
    }

    #[inline]
    fn slice(&self, islands: &Range<usize>) -> &[u32] {
        &self.order[self.start[islands.start] as usize..self.start[islands.end] as usize]
    }
}

/// A stable counting sort by `island`. `name(item, place)` gives what to store for an item.
fn sort(
    island: &[u32],
    count: usize,
    order: &mut Vec<u32>,
    start: &mut Vec<u32>,
    mut name: impl FnMut(u32, u32) -> u32,
) {
    start.clear();
    start.resize(count + 1, 0);
    if island.is_empty() {
        return order.clear();
    }
    // Items of one island mostly come in runs, so the count in hand stays in a register.
    let cursors = &mut start[1..];
    let runs = || island.chunk_by(|a, b| a == b);
    for run in runs() {
        if let Some(size) = cursors.get_mut(run[0] as usize) {
            *size += run.len() as u32;
        }
    }
    // Each island's cursor ends up at the start of the next one.
    let mut total = 0;
    cursors.iter_mut().for_each(|cursor| total += std::mem::replace(cursor, total));
    order.resize(total as usize, 0);
    let mut item = 0;
    for run in runs() {
        if let Some(cursor) = cursors.get_mut(run[0] as usize) {
            for (offset, entry) in (0..).zip(&mut order[*cursor as usize..][..run.len()]) {
                *entry = name(item + offset, *cursor + offset);
            }
            *cursor += run.len() as u32;
        }
        item += run.len() as u32;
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

    /// Gives each of so many pieces a thread.
    struct Threads(usize);

    impl Share for Threads {
        fn pieces(&self, _: usize) -> usize {
            self.0
        }

        fn for_each<T: Send, S: Default + Send>(
            &mut self,
            _: usize,
            pieces: impl Iterator<Item = T>,
            _: &mut Vec<S>,
            work: impl Fn(T, &mut S) + Sync,
        ) {
            std::thread::scope(|scope| pieces.for_each(|piece| _ = scope.spawn(|| work(piece, &mut S::default()))));
        }
    }

    #[test]
    fn threads_that_unite_the_same_bodies_lose_no_link() {
        const COUNT: u32 = 100_000;
        let mut set = IslandSet::default();
        for mut rng in seeds(3) {
            // A tree has no link to spare, and a hub with a high number has all threads at one root.
            let mut edges =
                Vec::from_iter((0..COUNT - 1).rev().map(|body| [body, rng.choice([body + 1, COUNT - 1]).unwrap()]));
            edges.chunks_mut(1000).for_each(|run| rng.shuffle(run));
            let interleaved = Vec::from_iter((0..4).flat_map(|first| edges.iter().skip(first).step_by(4)));
            set.build_shared(0..COUNT, (edges.len(), |edge| *interleaved[edge]), (0, |_| [NONE; 2]), &mut Threads(4));
            assert_eq!(set.count(), 1);
        }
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
    fn random_graphs_match_brute_force_on_any_number_of_threads() {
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

            for threads in [1, 2, 5] {
                let [contacts, joints] = [&contacts, &joints].map(|edges| (edges.len(), |edge: usize| edges[edge]));
                other.build_shared(bodies.clone(), contacts, joints, &mut Threads(threads));
                assert_eq!(arrays(&set), arrays(&other));
            }
        }
    }
}
