//! Follows a small change to the graph by building only the islands that it touches.
//!
//! Those are *dirty*, and the others *clean*. The dirty islands' bodies and edges, with the new ones, form a graph of their own. Its islands are then merged with
//! the others by their lowest bodies. The result is what a full build would give.

use super::{Grouping, IslandSet, Renumbering};
use crate::NONE;
use skerry2d_broadphase::gallop;
use std::ops::Range;

/// A list of contacts or of joints, after an edit.
#[derive(Clone, Copy)]
pub struct EditedEdges<'a, Bodies> {
    /// Where the edges of the last build went.
    pub kept: &'a Renumbering,
    /// How many edges there are now.
    pub count: usize,
    /// Gives the two bodies of the edge at a position.
    pub bodies: Bodies,
}

/// Scratch space for updates.
#[derive(Debug, Default)]
pub struct IslandUpdater {
    /// The old islands to build again, ascending.
    dirty: Vec<usize>,
    /// The new positions of their contacts and of their joints, with those of the new ones.
    edges: [Vec<u32>; 2],
    rebuilt: IslandSet,
    /// The bodies, the contacts and the joints.
    merged: [Merged; 3],
}

/// The new arrays of a grouping, from the first island that has changed.
#[derive(Debug, Default)]
struct Merged {
    /// The number of items before that island.
    skipped: u32,
    order: Vec<u32>,
    /// Where each island ends.
    ends: Vec<u32>,
}

impl Merged {
    /// The place of the next item.
    fn end(&self) -> u32 {
        self.skipped + self.order.len() as u32
    }
}

impl IslandUpdater {
    /// Brings `islands` up to date, and sets `kept` to where the clean ones went. It returns `false` and changes
    /// nothing if most bodies are in dirty islands, since a full build then costs less.
    ///
    /// `changed` must hold both bodies of every edge that came or went, every body that became a member or ceased to be,
    /// and the neighbours of such a body.
    pub fn update(
        &mut self,
        islands: &mut IslandSet,
        changed: impl Iterator<Item = u32> + Clone,
        is_member: impl Fn(u32) -> bool,
        contacts: EditedEdges<impl Fn(u32) -> [u32; 2]>,
        joints: EditedEdges<impl Fn(u32) -> [u32; 2]>,
        kept: &mut Renumbering,
    ) -> bool {
        if !self.find_dirty(islands, changed.clone()) {
            return false;
        }
        let [contact_list, joint_list] = &mut self.edges;
        contacts.list(&islands.constraints, &self.dirty, contact_list);
        joints.list(&islands.joints, &self.dirty, joint_list);
        let old_bodies = || self.dirty.iter().flat_map(|&island| islands.bodies.slice(&(island..island + 1)));
        self.rebuilt.build(
            old_bodies().copied().chain(changed).filter(|&body| is_member(body)),
            contact_list.iter().map(|&edge| (contacts.bodies)(edge)),
            joint_list.iter().map(|&edge| (joints.bodies)(edge)),
        );
        old_bodies().for_each(|&body| islands.place_of[body as usize] = NONE);
        islands.place_of.resize(islands.place_of.len().max(self.rebuilt.place_of.len()), NONE);
        self.merge(islands, [contacts.kept, joints.kept], kept);
        true
    }

    /// Lists the islands of the changed bodies, unless they hold more than half of all bodies.
    fn find_dirty(&mut self, islands: &IslandSet, changed: impl Iterator<Item = u32>) -> bool {
        let size = |island: usize| (islands.bodies.start[island + 1] - islands.bodies.start[island]) as usize;
        let most = islands.body_order().len() / 2;
        self.dirty.clear();
        for island in changed.filter_map(|body| islands.island_of(body)) {
            if size(island) > most {
                return false;
            }
            self.dirty.extend((self.dirty.last() != Some(&island)).then_some(island));
        }
        self.dirty.sort_unstable();
        self.dirty.dedup();
        self.dirty.iter().map(|&island| size(island)).sum::<usize>() <= most
    }

    /// Writes the clean and the rebuilt islands in order.
    fn merge(&mut self, islands: &mut IslandSet, kept_edges: [&Renumbering; 2], kept: &mut Renumbering) {
        let unchanged = self.unchanged_islands(islands, kept_edges);
        kept.clear();
        kept.keep(0..unchanged, 0);
        for (grouping, merged) in islands.groupings_mut().into_iter().zip(&mut self.merged) {
            // Only a full build needs that buffer, so it is borrowed, and a large world holds no third array.
            merged.order = std::mem::take(&mut grouping.island);
            merged.order.clear();
            merged.ends.clear();
            merged.skipped = grouping.start[unchanged];
        }
        let mut dirty = &self.dirty[..];
        let mut next_old = unchanged;
        for new in 0..=self.rebuilt.count() {
            // Past the last rebuilt island, this is above every body.
            let lowest = self.rebuilt.body_order().get(self.rebuilt.body_start()[new] as usize).unwrap_or(&NONE);
            let firsts = &islands.bodies.start[next_old..islands.count()];
            let end = next_old + gallop(firsts, |&first| islands.bodies.order[first as usize] < *lowest);
            while next_old < end {
                let clean = next_old..dirty.first().map_or(end, |&island| island.min(end));
                kept.keep(clean.clone(), unchanged + self.merged[0].ends.len());
                islands.copy_clean(&clean, kept_edges, &mut self.merged);
                next_old = clean.end;
                if dirty.first() == Some(&next_old) {
                    dirty = &dirty[1..];
                    next_old += 1;
                }
            }
            if new < self.rebuilt.count() {
                islands.copy_rebuilt(self.rebuilt.members_of(new..new + 1), &self.edges, &mut self.merged);
            }
        }
        for (grouping, merged) in islands.groupings_mut().into_iter().zip(&mut self.merged) {
            grouping.start.truncate(unchanged + 1);
            grouping.start.extend_from_slice(&merged.ends);
            if merged.skipped == 0 {
                std::mem::swap(&mut grouping.order, &mut merged.order);
            } else {
                grouping.order.truncate(merged.skipped as usize);
                grouping.order.extend_from_slice(&merged.order);
            }
            grouping.island = std::mem::take(&mut merged.order);
        }
    }

    /// How many islands at the start stay exactly as they are. A world's newest bodies tend to be its liveliest, and then
    /// that is most of them.
    fn unchanged_islands(&self, islands: &IslandSet, kept_edges: [&Renumbering; 2]) -> usize {
        let first_dirty = self.dirty.first().copied().unwrap_or(islands.count());
        let first_rebuilt_body = self.rebuilt.body_order().first().copied().unwrap_or(NONE);
        let unmoved = kept_edges.map(Renumbering::unmoved);
        // Edges ascend within an island, so its last tells for all.
        let are_below = |edges: &[u32], limit: u32| edges.last().is_none_or(|&last| last < limit);
        let is_unchanged = |&island: &usize| {
            let [bodies, contacts, joints] = islands.members_of(island..island + 1);
            bodies[0] < first_rebuilt_body && are_below(contacts, unmoved[0]) && are_below(joints, unmoved[1])
        };
        (0..first_dirty).take_while(is_unchanged).count()
    }
}

impl<Bodies> EditedEdges<'_, Bodies> {
    /// Lists the positions of the edges that the dirty islands kept and of the new edges, ascending.
    fn list(&self, old: &Grouping, dirty: &[usize], positions: &mut Vec<u32>) {
        let old_edges = dirty.iter().flat_map(|&island| old.slice(&(island..island + 1)));
        positions.clear();
        positions.extend(old_edges.filter_map(|&edge| self.kept.get(edge)));
        positions.extend(self.kept.added(self.count));
        positions.sort_unstable();
    }
}

impl IslandSet {
    fn groupings_mut(&mut self) -> [&mut Grouping; 3] {
        [&mut self.bodies, &mut self.constraints, &mut self.joints]
    }

    fn copy_clean(&mut self, clean: &Range<usize>, kept_edges: [&Renumbering; 2], merged: &mut [Merged; 3]) {
        let first_place = merged[0].end();
        if first_place != self.bodies.start[clean.start] {
            for (place, &body) in (first_place..).zip(self.bodies.slice(clean)) {
                self.place_of[body as usize] = place;
            }
        }
        let renumberings = [None, Some(kept_edges[0]), Some(kept_edges[1])];
        for ((grouping, merged), kept) in self.groupings_mut().into_iter().zip(merged).zip(renumberings) {
            let Grouping { order, start, .. } = grouping;
            let old_first = start[clean.start];
            let new_first = merged.end();
            merged.ends.extend(start[clean.start + 1..=clean.end].iter().map(|end| end - old_first + new_first));
            let items = &order[old_first as usize..start[clean.end] as usize];
            match kept {
                None => merged.order.extend_from_slice(items),
                Some(kept) => kept.extend_with_kept(items, &mut merged.order),
            }
        }
    }

    /// The island's edges are numbered by their places in `positions`.
    fn copy_rebuilt(&mut self, members: [&[u32]; 3], positions: &[Vec<u32>; 2], merged: &mut [Merged; 3]) {
        let [bodies, contacts, joints] = members;
        for &body in bodies {
            self.place_of[body as usize] = merged[0].end();
            merged[0].order.push(body);
        }
        merged[1].order.extend(contacts.iter().map(|&edge| positions[0][edge as usize]));
        merged[2].order.extend(joints.iter().map(|&edge| positions[1][edge as usize]));
        merged.iter_mut().for_each(|merged| merged.ends.push(merged.end()));
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::{arrays, seeds};
    use super::*;
    use fastrand::Rng;

    const BODIES: u32 = 200;

    /// Removes and inserts a few edges, and replaces those of the `toggled` body.
    fn edit(edges: &mut Vec<[u32; 2]>, toggled: u32, rng: &mut Rng, changed: &mut Vec<u32>) -> Renumbering {
        let mut kept = Renumbering::default();
        for (old, edge) in std::mem::take(edges).into_iter().map(Some).chain([None]).enumerate() {
            if rng.u8(..60) == 0 {
                edges.push([rng.u32(..BODIES), rng.u32(..BODIES)]);
                changed.extend(edges[edges.len() - 1]);
            }
            let Some(edge) = edge else { break };
            let is_removed = rng.u8(..60) == 0;
            if is_removed || edge.contains(&toggled) {
                changed.extend(edge);
            } else {
                kept.keep(old..old + 1, edges.len());
            }
            edges.extend((!is_removed).then_some(edge));
        }
        kept
    }

    #[test]
    fn an_update_gives_what_a_full_build_does_and_names_the_islands_that_it_kept() {
        let mut updates = 0;
        for mut rng in seeds(20) {
            let mut is_member: Vec<bool> = (0..BODIES).map(|_| rng.u8(..5) > 0).collect();
            let mut edges: [Vec<[u32; 2]>; 2] =
                [70, 15].map(|count| (0..count).map(|_| [rng.u32(..BODIES), rng.u32(..BODIES)]).collect());
            let mut islands = IslandSet::default();
            let mut updater = IslandUpdater::default();
            let mut kept = Renumbering::default();
            islands.build((0..BODIES).filter(|&body| is_member[body as usize]), edges[0].clone(), edges[1].clone());
            for _ in 0..30 {
                let toggled = rng.u32(..BODIES);
                is_member[toggled as usize] ^= true;
                let mut changed = vec![toggled];
                let renumberings = edges.each_mut().map(|edges| {
                    let [first, second] = [toggled, NONE].map(|body| edit(edges, body, &mut rng, &mut changed));
                    let mut both = Renumbering::default();
                    both.compose(&first, &second);
                    both
                });
                let [contacts, joints] = [0, 1].map(|kind| {
                    let edges = &edges[kind];
                    EditedEdges { kept: &renumberings[kind], count: edges.len(), bodies: |k: u32| edges[k as usize] }
                });
                let is_member = |body: u32| is_member[body as usize];
                let before = islands.clone();
                let mut fresh = before.clone();
                fresh.build((0..BODIES).filter(|&body| is_member(body)), edges[0].clone(), edges[1].clone());
                if !updater.update(&mut islands, changed.iter().copied(), is_member, contacts, joints, &mut kept) {
                    assert_eq!(arrays(&islands), arrays(&before));
                    islands = fresh;
                    continue;
                }
                updates += 1;
                assert_eq!(arrays(&islands), arrays(&fresh));
                assert!((0..BODIES).all(|body| islands.place_of(body) == fresh.place_of(body)));
                for old in 0..before.count() {
                    let [bodies, ..] = before.members_of(old..old + 1);
                    let is_clean = !bodies.iter().any(|body| changed.contains(body));
                    let now = kept.get_range(old..old + 1).map(|new| islands.members_of(new)[0]);
                    assert_eq!(now, is_clean.then_some(bodies));
                }
            }
        }
        assert!(updates > 300, "only {updates} updates were small enough");
    }
}
