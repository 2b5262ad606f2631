//! The pool of arbiters, one for each interacting pair of parts, and the list of the awake ones in key order.

use super::storage::{Lists, gallop, put};
use crate::InteractionKind;
use skerry2d_broadphase::{PairKey, clone_reusing_buffers};
use skerry2d_solver::{ContactImpulses, Edge, FluidImpulses, Immersion, Manifold, NONE, Traction};
use std::collections::BTreeMap;

const SLOT_RUN: u32 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Life {
    Free,
    /// Neither body is active, and no step looks at the arbiter.
    Dormant,
    Awake,
}

/// Why a collision is not solved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ignore {
    No,
    ThisStep,
    UntilParted,
    /// The shape came at a one-way platform from an open side.
    PassingThrough,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ArbiterRecord {
    pub key: PairKey,
    pub bodies: [u32; 2],
    /// The low bits of the step in which the manifold was made.
    pub renewed: u32,
    pub kind: InteractionKind,
    pub life: Life,
    pub ignore: Ignore,
    /// Whether it is a collision with a one-way platform or a shape that wants the hook.
    pub is_screened: bool,
}

/// What only a watched arbiter needs.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Watch {
    /// The low bits of the last step that looked at it.
    pub seen: u32,
    /// A fluid arbiter's record in `immersions`.
    pub immersion: u32,
}

impl ArbiterRecord {
    /// Whether the solver acts on it, so that it links its bodies' islands.
    #[inline]
    pub fn is_constraint(&self) -> bool {
        self.kind != InteractionKind::Sensor && self.ignore == Ignore::No
    }

    /// Whether it is looked at in every step in which it is awake, and not only when its shapes have drifted.
    #[inline]
    pub fn is_watched(&self) -> bool {
        self.kind != InteractionKind::Collision || self.is_screened
    }

    pub fn other(&self, body: u32) -> u32 {
        self.bodies[usize::from(self.bodies[0] == body)]
    }
}

/// Slot numbers follow the world's history, so no result may depend on them.
#[derive(Debug, Default)]
pub(crate) struct Arbiters {
    pub records: Vec<ArbiterRecord>,
    pub manifolds: Vec<Manifold>,
    pub impulses: Vec<ContactImpulses>,
    /// Empty until the first that is not zero.
    pub tractions: Vec<Traction>,
    /// Only as long as the last watched arbiter needs.
    pub watches: Vec<Watch>,
    /// The first free slot of each neighbourhood of bodies. Free records link on through `renewed`.
    free: Vec<u32>,
    pub of_body: Lists,
    pub immersions: Vec<Immersion>,
    pub fluid_impulses: Vec<FluidImpulses>,
    free_immersions: Vec<u32>,
    /// For pairs of shapes with several parts, how many pairs of parts interact, by leaders and kind.
    pub shared: BTreeMap<(PairKey, InteractionKind), u32>,

    /// The awake arbiters' keys, ascending, as of the last `flush`.
    pub keys: Vec<PairKey>,
    /// Their edges.
    pub edges: Vec<Edge>,
    /// The watched ones' keys and slots.
    watched: Vec<(PairKey, u32)>,
    /// The keys and slots that changed since.
    log: Vec<(PairKey, u32)>,
    /// The slots in `log` that are watched.
    watched_log: Vec<u32>,
    /// Slots whose manifolds may have run out of slack.
    pub stale: Vec<u32>,
}

clone_reusing_buffers!(Arbiters {
    records,
    manifolds,
    impulses,
    tractions,
    watches,
    free,
    of_body,
    immersions,
    fluid_impulses,
    free_immersions,
    shared,
    keys,
    edges,
    watched,
    log,
    watched_log,
    stale
});

/// The buffers that `flush` writes into, and swaps with the arbiters' own.
#[derive(Debug, Default)]
pub(crate) struct FlushBuffers {
    keys: Vec<PairKey>,
    edges: Vec<Edge>,
    watched: Vec<(PairKey, u32)>,
}

impl Arbiters {
    #[inline]
    pub fn insert(
        &mut self,
        record: ArbiterRecord,
        (manifold, traction): (Manifold, Traction),
        impulses: ContactImpulses,
    ) -> u32 {
        let slot = self.take_slot(&record);
        self.records[slot as usize] = record;
        if record.is_watched() {
            self.begin_watch(slot, record.renewed);
        }
        self.manifolds[slot as usize] = manifold;
        self.impulses[slot as usize] = impulses;
        self.set_traction(slot, traction);
        self.of_body.link_edge(record.bodies, slot);
        self.note_change(slot);
        slot
    }

    /// Follows an arbiter's becoming watched, in or before step `now`.
    pub fn begin_watch(&mut self, slot: u32, now: u32) {
        let mut watch = Watch { seen: now.wrapping_sub(1), immersion: NONE };
        if self.records[slot as usize].kind == InteractionKind::Fluid {
            watch.immersion = self.free_immersions.pop().unwrap_or(self.immersions.len() as u32);
            put(&mut self.immersions, watch.immersion, Immersion::default());
            put(&mut self.fluid_impulses, watch.immersion, FluidImpulses::default());
        }
        put(&mut self.watches, slot, watch);
    }

    /// Slots are handed out in runs to bodies of nearby index, so that an island's arbiters stay together in memory
    /// however often they come and go.
    #[inline]
    fn take_slot(&mut self, record: &ArbiterRecord) -> u32 {
        let home = neighborhood(record);
        self.free.resize(self.free.len().max(home + 1), NONE);
        if self.free[home] == NONE {
            let start = self.records.len() as u32;
            let end = self.records.len() as u32 + SLOT_RUN;
            let free = |next: u32| ArbiterRecord {
                life: Life::Free,
                renewed: if next < end { next } else { NONE },
                ..*record
            };
            self.records.extend((start + 1..=end).map(free));
            self.manifolds.resize(end as usize, Manifold::default());
            self.impulses.resize(end as usize, ContactImpulses::default());
            self.tractions.resize(if self.tractions.is_empty() { 0 } else { end as usize }, Traction::default());
            self.free[home] = start;
        }
        let slot = self.free[home];
        self.free[home] = self.records[slot as usize].renewed;
        slot
    }

    #[inline]
    pub fn traction(&self, slot: u32) -> Traction {
        self.tractions.get(slot as usize).copied().unwrap_or_default()
    }

    /// No field may be a negative zero, which would read back differently while the array is empty.
    #[inline]
    pub fn set_traction(&mut self, slot: u32, traction: Traction) {
        if self.tractions.is_empty() && traction != Traction::default() {
            self.tractions.resize(self.records.len(), Traction::default());
        }
        if let Some(own) = self.tractions.get_mut(slot as usize) {
            *own = traction;
        }
    }

    #[inline]
    pub fn remove(&mut self, slot: u32) {
        let record = self.records[slot as usize];
        self.set_life(slot, Life::Free);
        self.of_body.unlink_edge(record.bodies, slot);
        self.records[slot as usize].renewed = std::mem::replace(&mut self.free[neighborhood(&record)], slot);
        if record.kind == InteractionKind::Fluid {
            self.free_immersions.push(self.watches[slot as usize].immersion);
        }
    }

    #[inline]
    pub fn set_life(&mut self, slot: u32, life: Life) {
        let old = std::mem::replace(&mut self.records[slot as usize].life, life);
        if old != life {
            self.note_change(slot);
        }
        if life == Life::Awake && self.impulses[slot as usize].drift_budget < 0.0 {
            self.stale.push(slot);
        }
    }

    /// Has the arbiter's manifold made again in the next step.
    pub fn outdate(&mut self, slot: u32) {
        self.impulses[slot as usize].drift_budget = -1.0;
        self.set_life(slot, Life::Awake);
    }

    /// Has the next `flush` list the arbiter afresh.
    #[inline]
    pub fn note_change(&mut self, slot: u32) {
        let record = &self.records[slot as usize];
        self.log.push((record.key, slot));
        if record.is_watched() {
            self.watched_log.push(slot);
        }
    }

    /// Makes room for a burst of new arbiters.
    pub fn reserve(&mut self, count: usize) {
        // Each neighbourhood has a run of slots that is only partly used.
        let slots = count + count / 32;
        self.records.reserve(slots);
        self.manifolds.reserve(slots);
        self.impulses.reserve(slots);
        self.of_body.reserve(2 * slots);
        self.log.reserve(count);
    }

    /// Gives back the room that a burst of changes took.
    pub fn release_log(&mut self) {
        self.log.shrink_to_fit();
    }

    pub fn find(&self, key: PairKey, bodies: [u32; 2]) -> Option<u32> {
        self.of_body.edges_of_either(bodies).find(|&slot| self.records[slot as usize].key == key)
    }

    pub fn living(&self) -> impl Iterator<Item = u32> {
        (0..).zip(&self.records).filter(|(_, record)| record.life != Life::Free).map(|(slot, _)| slot)
    }

    /// Puts slots in key order.
    pub fn sorted(&self, slots: impl Iterator<Item = u32>) -> Vec<u32> {
        let mut slots: Vec<u32> = slots.collect();
        slots.sort_unstable_by_key(|&slot| self.records[slot as usize].key);
        slots
    }

    /// The awake arbiters that are watched, in no order and perhaps repeated. This needs no `flush`.
    pub fn watched(&self) -> impl Iterator<Item = u32> {
        let is_watched =
            |slot: &u32| self.records[*slot as usize].life == Life::Awake && self.records[*slot as usize].is_watched();
        self.watched.iter().map(|&(_, slot)| slot).chain(self.watched_log.iter().copied()).filter(is_watched)
    }

    /// Brings `keys`, `edges` and `watched` up to date, and returns whether there was anything to do.
    pub fn flush(&mut self, buffers: &mut FlushBuffers) -> bool {
        if self.log.is_empty() {
            return false;
        }
        self.log.sort_unstable_by_key(|&(key, _)| key);
        let FlushBuffers { keys, edges, watched } = buffers;
        keys.clear();
        edges.clear();
        watched.clear();
        keys.reserve(self.keys.len() + self.log.len());
        edges.reserve(self.keys.len() + self.log.len());
        let mut copied = 0;
        let mut old_watched = &self.watched[..];
        for changes in self.log.chunk_by(|a, b| a.0 == b.0) {
            let key = changes[0].0;
            let run = copied..copied + gallop(&self.keys[copied..], |&other| other < key);
            keys.extend_from_slice(&self.keys[run.clone()]);
            edges.extend_from_slice(&self.edges[run.clone()]);
            copied = run.end + usize::from(self.keys.get(run.end) == Some(&key));
            while let Some(&entry) = old_watched.first().filter(|entry| entry.0 <= key) {
                watched.extend((entry.0 < key).then_some(entry));
                old_watched = &old_watched[1..];
            }
            let mut records = changes.iter().map(|&(_, slot)| (slot, &self.records[slot as usize]));
            if let Some((slot, record)) = records.find(|(_, record)| record.life == Life::Awake && record.key == key) {
                keys.push(key);
                edges.push(edge(slot, record, &self.watches));
                watched.extend(record.is_watched().then_some((key, slot)));
            }
        }
        keys.extend_from_slice(&self.keys[copied..]);
        edges.extend_from_slice(&self.edges[copied..]);
        watched.extend_from_slice(old_watched);
        std::mem::swap(keys, &mut self.keys);
        std::mem::swap(edges, &mut self.edges);
        std::mem::swap(watched, &mut self.watched);
        self.log.clear();
        self.watched_log.clear();
        true
    }
}

#[inline]
fn neighborhood(record: &ArbiterRecord) -> usize {
    // Level geometry tends to come first, and touches bodies all over the world.
    record.bodies[0].max(record.bodies[1]) as usize / 256
}

#[inline]
fn edge(slot: u32, record: &ArbiterRecord, watches: &[Watch]) -> Edge {
    let bodies = if record.is_constraint() { record.bodies } else { [NONE; 2] };
    match record.kind {
        InteractionKind::Fluid => Edge { bodies, item: watches[slot as usize].immersion | Edge::FLUID },
        _ => Edge { bodies, item: slot },
    }
}
