//! The islands, kept up to date with the awake bodies and their edges.

use crate::state::{Joints, Pairs, State};
use skerry2d_broadphase::Share;
use skerry2d_solver::{Edge, EditedEdges, Graph, IslandSet, IslandUpdater, JointOutline, Renumbering};

/// With changes to more bodies than this many, and one in `FEW_SHARE` of all, a full build is quicker than to find out
/// which islands they are in.
const FEW: usize = 256;
const FEW_SHARE: usize = 16;

#[derive(Debug, Default)]
pub(super) struct IslandGraph {
    islands: IslandSet,
    /// Where the islands of the step before went, if their bodies and edges are as they were.
    kept_islands: Renumbering,
    largest_island: usize,
    joints: JointEdges,
    updater: IslandUpdater,
}

/// The awake joints, ascending.
#[derive(Debug, Default)]
struct JointEdges {
    edges: Vec<(Edge, JointOutline)>,
    /// Where the edges of the last list went.
    kept: Renumbering,
    /// The bodies of the joints that came, went or changed.
    dirty_bodies: Vec<u32>,
    changed: Vec<u32>,
    previous: Vec<(Edge, JointOutline)>,
}

impl IslandGraph {
    /// Follows the state's change logs, or starts afresh unless it `is_built`. Returns whether anything changed.
    pub fn update(&mut self, state: &State, is_built: bool, share: &mut impl Share) -> bool {
        let changed_joints = state.joints.changed.entries().filter(|_| is_built);
        match changed_joints {
            Some(changed) => self.joints.update(&state.joints, changed),
            None => self.joints.rebuild(&state.joints),
        }
        // That is so in the first step, after a restore, and when too many joints changed to log.
        let needs_full_build = changed_joints.is_none();
        let has_changed = needs_full_build
            || !state.caches.changed_bodies.is_empty()
            || !self.joints.dirty_bodies.is_empty()
            || state.pairs.have_edges_changed();
        if !has_changed {
            self.kept_islands.clear();
            self.kept_islands.keep(0..self.islands.count(), 0);
            return false;
        }
        if needs_full_build || !self.update_dirty_islands(state) {
            self.kept_islands.clear();
            build(&mut self.islands, state, &self.joints.edges, share);
        }
        let sizes = self.islands.body_start().windows(2).map(|ends| ends[1] - ends[0]);
        self.largest_island = sizes.max().unwrap_or(0) as usize;
        true
    }

    /// Returns `false`, and leaves the islands as they were, if too much has changed.
    fn update_dirty_islands(&mut self, state: &State) -> bool {
        let Some(by_edits) = state.caches.changed_bodies.entries() else { return false };
        let Some(by_contacts) = state.pairs.dirty_bodies().entries() else { return false };
        let by_joints = &self.joints.dirty_bodies;
        if by_edits.len() + by_contacts.len() + by_joints.len() > FEW + self.islands.body_order().len() / FEW_SHARE {
            return false;
        }
        let contacts = state.pairs.edges();
        let joints = &self.joints.edges;
        self.updater.update(
            &mut self.islands,
            by_edits.iter().chain(by_contacts).chain(by_joints).copied(),
            |body| state.bodies.awake.contains(body),
            EditedEdges {
                kept: state.pairs.kept_edges(),
                count: contacts.len(),
                bodies: |edge: u32| contacts[edge as usize].bodies,
            },
            EditedEdges {
                kept: &self.joints.kept,
                count: joints.len(),
                bodies: |edge: u32| joints[edge as usize].0.bodies,
            },
            &mut self.kept_islands,
        )
    }

    /// Shows these islands until the next update, which must start afresh.
    pub fn show(&mut self, lists: [[&Vec<u32>; 2]; 3]) {
        self.islands.assign(lists);
    }

    pub fn release_scratch(&mut self) {
        self.islands.release_scratch();
    }

    pub fn islands(&self) -> &IslandSet {
        &self.islands
    }

    pub fn kept_islands(&self) -> &Renumbering {
        &self.kept_islands
    }

    /// The most bodies in one island.
    pub fn largest_island(&self) -> usize {
        self.largest_island
    }

    pub fn for_solver<'a>(&'a self, pairs: &'a Pairs) -> Graph<'a> {
        Graph { islands: &self.islands, constraints: pairs.edges(), joints: &self.joints.edges }
    }

    /// The checking mode: panics unless a full build gives the same islands.
    #[cfg(feature = "testing")]
    pub fn check(&self, state: &State) {
        let mut joints = JointEdges::default();
        joints.rebuild(&state.joints);
        assert!(joints.edges == self.joints.edges, "the list of joints is outdated");
        let mut fresh = IslandSet::default();
        build(&mut fresh, state, &joints.edges, &mut skerry2d_broadphase::Alone);
        assert_eq!(self.islands.count(), fresh.count(), "the islands are outdated");
        for island in (0..fresh.count()).map(|island| island..island + 1) {
            assert_eq!(self.islands.members_of(island.clone()), fresh.members_of(island), "an island is outdated");
        }
    }
}

fn build(islands: &mut IslandSet, state: &State, joints: &[(Edge, JointOutline)], share: &mut impl Share) {
    let contacts = state.pairs.edges();
    islands.build_shared(
        state.bodies.awake.iter(),
        (contacts.len(), |edge| contacts[edge].bodies),
        (joints.len(), |edge| joints[edge].0.bodies),
        share,
    );
}

impl JointEdges {
    fn rebuild(&mut self, joints: &Joints) {
        self.edges.clear();
        joints.awake.iter().for_each(|joint| self.edges.push(joints.edge(joint)));
    }

    /// Lists the `changed` joints afresh, or drops them.
    fn update(&mut self, joints: &Joints, changed: &[u32]) {
        self.kept.clear();
        self.dirty_bodies.clear();
        self.changed.clear();
        // Most edits, such as a new motor speed or target, leave the edge as it was.
        let listed =
            |joint: u32| self.edges.binary_search_by_key(&joint, |(edge, _)| edge.item).map(|k| self.edges[k]).ok();
        let present = |joint: u32| joints.awake.contains(joint).then(|| joints.edge(joint));
        self.changed.extend(changed.iter().filter(|&&joint| listed(joint) != present(joint)));
        if self.changed.is_empty() {
            return self.kept.keep(0..self.edges.len(), 0);
        }
        self.changed.sort_unstable();
        self.changed.dedup();
        std::mem::swap(&mut self.edges, &mut self.previous);
        self.edges.clear();
        let mut next = 0;
        for &joint in &self.changed {
            let unchanged = next..next + self.previous[next..].partition_point(|(edge, _)| edge.item < joint);
            next = unchanged.end;
            self.kept.keep(unchanged.clone(), self.edges.len());
            self.edges.extend_from_slice(&self.previous[unchanged]);
            if let Some((old, _)) = self.previous.get(next).filter(|(edge, _)| edge.item == joint) {
                self.dirty_bodies.extend(old.bodies);
                next += 1;
            }
            if joints.awake.contains(joint) {
                self.edges.push(joints.edge(joint));
                self.dirty_bodies.extend(joints.bodies(joint));
            }
        }
        self.kept.keep(next..self.previous.len(), self.edges.len());
        self.edges.extend_from_slice(&self.previous[next..]);
    }
}
