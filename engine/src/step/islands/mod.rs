//! Phase 3: groups the awake bodies into islands, chooses their boosts, and cuts them into packs.
//!
//! The result is the plan. It is a function of the state, but is kept from step to step: an island that is not *dirty*
//! stays in its pack, and a pack with no dirty island keeps its colouring.
//!
//! A pack keeps its bodies' indices, its arbiters' slots, which rows each joint has, whether a motor runs, and the colours.
//! It reads all else afresh in each step: poses, masses, manifolds and the joints' numbers. Three logs cover what it keeps:
//!
//! | Log | Written when | Makes dirty |
//! |---|---|---|
//! | `Caches::changed_bodies` | A body's status or mass changes | Its island |
//! | `Pairs::dirty_bodies` | An arbiter begins, ends, wakes, sleeps, or starts or stops being ignored | Its bodies' islands |
//! | `Joints::changed` | A joint is added, edited or removed, wakes or sleeps | Its bodies' islands, if its edge or rows differ |

mod boosts;
mod graph;
mod packs;
mod waves;

use super::machine::Machine;
use super::sharing::Sharing;
use super::solve::{Job, Wave, inputs_of};
use crate::state::{Moved, Pairs, State};
use crate::stats::StepStats;
use boosts::Boosts;
use graph::IslandGraph;
use packs::Packs;
use skerry2d_solver::lanes::{prefetch, prefetch_front};
use skerry2d_solver::{IslandSet, NONE, Pack, PooledPack, Seat};
use waves::Waves;

#[derive(Debug, Default)]
pub(crate) struct Plan {
    graph: IslandGraph,
    boosts: Boosts,
    packs: Packs,
    waves: Waves,
    /// Whether the plan was made from this state, so that its change logs lead on from here.
    is_built: bool,
}

impl Plan {
    /// Brings the plan up to date, and empties the state's change logs. It changes nothing else in the state.
    pub(super) fn update(
        &mut self,
        state: &mut State,
        machine: &Machine,
        sharing: &mut Sharing,
        stats: &mut StepStats,
    ) {
        let has_changed = self.graph.update(state, self.is_built, &mut sharing.always());
        self.is_built = true;
        state.pairs.forget_edge_changes();
        state.joints.changed.clear();
        state.caches.changed_bodies.clear();
        #[cfg(feature = "testing")]
        if machine.checks_caches {
            self.graph.check(state);
        }

        let islands = self.graph.islands();
        if has_changed {
            self.boosts.follow_islands(state, islands, self.graph.kept_islands());
        }
        let has_new_boosts = self.boosts.choose(state, islands);
        if has_changed || has_new_boosts {
            let pack_size = packs::pack_size(islands, machine.pack_size, || sharing.shift.threads());
            stats.new_packs = self.packs.update(&self.graph, &self.boosts, &state.bodies, pack_size);
        }
        self.watch_distance(sharing);
        if has_changed || has_new_boosts || self.waves.are_helpers_far != sharing.shift.are_helpers_far() {
            self.waves.form(self.packs.jobs_mut(), machine, &sharing.shift);
        }

        stats.awake_bodies = islands.body_order().len();
        stats.islands = islands.count();
        stats.largest_island = self.graph.largest_island();
        stats.constraints = islands.constraint_order().len();
        stats.joints = islands.joint_order().len();
        stats.boosted_islands = self.boosts.count();
        stats.packs = self.packs.jobs().len();
    }

    /// Helpers that were called at the start of the step may be on call by now, or may have left again. So this is tried twice.
    pub(super) fn watch_distance(&self, sharing: &mut Sharing) {
        if self.waves.could_be_shared {
            sharing.shift.watch_distance();
        }
    }

    /// Hints that the first job, and what leads to it, will soon be read.
    pub(super) fn prefetch(&self) {
        prefetch_front(self.packs.jobs(), size_of::<Job>());
        self.waves.prefetch();
        prefetch(self.islands().body_start(), 0);
        prefetch(self.islands().body_order(), 0);
    }

    pub(super) fn first_pack(&self) -> Option<&Pack> {
        self.packs.jobs().first().map(|job| &job.pack)
    }

    /// Has the next update start afresh, because the state or the machine was replaced. The buffers stay.
    pub fn reset(&mut self) {
        self.is_built = false;
        self.packs.clear();
    }

    /// Copies what can be read of the last step's plan.
    pub fn save(&self, moved: &mut Moved) {
        let lists = self.islands().lists();
        moved
            .islands
            .as_flattened_mut()
            .iter_mut()
            .zip(lists.as_flattened())
            .for_each(|(to, from)| to.clone_from(from));
        self.kinematic_bodies().clone_into(&mut moved.kinematic);
    }

    /// As [`reset`](Self::reset), and reads as the plan that was saved until the next update.
    pub fn restore(&mut self, moved: &Moved) {
        self.reset();
        self.graph.show(moved.islands.each_ref().map(|lists| lists.each_ref()));
        self.packs.show_kinematic(&moved.kinematic);
    }

    /// Gives back the memory that only a full build needs.
    pub(super) fn release_scratch(&mut self) {
        self.graph.release_scratch();
    }

    pub fn islands(&self) -> &IslandSet {
        self.graph.islands()
    }

    pub(super) fn bodies_of(&self, island: usize) -> &[u32] {
        self.islands().members_of(island..island + 1)[0]
    }

    /// The moving kinematic bodies, which are in no island.
    pub(super) fn kinematic_bodies(&self) -> &[u32] {
        self.packs.kinematic_bodies()
    }

    /// The bodies that the last step moved.
    pub fn moved_bodies(&self) -> impl Iterator<Item = u32> {
        self.islands().body_order().iter().chain(self.kinematic_bodies()).copied()
    }

    /// Whether a body is among the [`moved_bodies`](Self::moved_bodies).
    pub fn has_moved(&self, body: u32) -> bool {
        self.islands().place_of(body) != NONE || self.kinematic_bodies().binary_search(&body).is_ok()
    }

    /// Follows a body that has come to need a boost.
    pub(super) fn note_need(&mut self, body: u32) {
        if let Some(island) = self.islands().island_of(body) {
            self.boosts.add_candidate(island);
        }
    }

    /// The work of all the packs, in contacts, if it is enough for several threads.
    pub(super) fn shared_work(&self) -> Option<usize> {
        self.waves.shared_work()
    }

    /// Has the pack of the world's islands join those of other worlds, if one pack has them all.
    pub(super) fn join(&mut self, pooled: &mut PooledPack, state: &State) -> Option<Seat> {
        let graph = self.graph.for_solver(&state.pairs);
        let pack = &mut self.packs.jobs_mut().first_mut()?.pack;
        let has_all = pack.islands() == (0..graph.islands.count()) && !pack.islands().is_empty();
        has_all.then(|| pooled.join(pack, &graph, &inputs_of(state)))?
    }

    pub(super) fn wave_count(&self) -> usize {
        self.waves.count()
    }

    pub(super) fn wave<'a>(&'a mut self, wave: usize, pairs: &'a Pairs) -> Wave<'a> {
        Wave {
            graph: self.graph.for_solver(pairs),
            jobs: self.packs.jobs_mut(),
            range: self.waves.jobs(wave),
            batch: self.waves.batch(wave),
            is_shared: self.waves.shared_work().is_some(),
        }
    }

    /// Over all waves the jobs are in island order. Those of the kinematic bodies come last, since the others read
    /// their old poses.
    pub(super) fn jobs_of_wave(&mut self, wave: usize) -> &mut [Job] {
        &mut self.packs.jobs_mut()[self.waves.jobs(wave)]
    }
}
