//! Phase 1: the candidate pairs, and the budget that keeps a crowd from exhausting memory.

use super::Step;
use crate::error::{Error, Result};
use crate::state::{Filter, State};
use skerry2d_broadphase::{Aabb, PairKey};

impl Step<'_> {
    /// Leaves the pairs that are new in `arriving`.
    pub(super) fn find_pairs(&mut self) -> Result<()> {
        let state = &mut *self.state;
        let still_paired = |key: PairKey| state.broadphase.still_paired(key.proxies()[0], key.proxies()[1]);
        if std::mem::take(&mut state.apart_is_outdated) {
            state.apart.retain(|pair| still_paired(pair.key));
        }
        state.parted.retain(|&key| still_paired(key));
        state.graph_changed |= state.arbiters.flush(&mut self.scratch.flush);

        // The pairs that are known depend on the padded boxes, and so on history. They only say when to count.
        let budget = state.pair_budget();
        self.scratch.boxes_moved = state.broadphase.has_changes();
        let known = state.apart.len() + state.parted.len() + state.arbiters.keys.len();
        if known > budget || !self.search(budget - known) {
            self.state.check_crowding(budget)?;
            self.search(usize::MAX);
        }
        Ok(())
    }

    fn search(&mut self, limit: usize) -> bool {
        let State { bodies, shapes, joints, groups, broadphase, parted, .. } = &mut *self.state;
        let filter = Filter { bodies, shapes, joints, groups };
        let keep_wanted = |keys: &mut [PairKey]| filter.keep_interacting(keys);
        let level = self.machine.level.for_dispatch();
        if self.scratch.search.new_pairs(broadphase, level, limit, &keep_wanted, &mut self.scratch.arriving).is_err() {
            return false;
        }
        self.scratch.arriving.append(parted);
        true
    }

    /// Gives the broadphase the boxes that the workers made, so that queries see them at once.
    pub(super) fn move_boxes(&mut self) {
        let relocations = &self.scratch.notices.relocations;
        self.stats.moved_boxes = relocations.len();
        self.state.broadphase.relocate_all(relocations);
        self.state.broadphase.reindex();
    }
}

impl State {
    fn pair_budget(&self) -> usize {
        (self.rules.pairs_per_shape as usize)
            .saturating_mul(self.shapes.slots.count())
            .saturating_add(self.rules.base_pairs as usize)
    }

    /// Counts the pairs that could interact and whose tight boxes come within the margin, up to the budget.
    fn check_crowding(&mut self, budget: usize) -> Result<()> {
        self.broadphase.reindex();
        let reach = 0.5 * self.rules.tolerances().margin;
        let tight = |part: u32| {
            let Aabb { min, max } = self.placed(part).aabb();
            Aabb { min: min - reach, max: max + reach }
        };
        let boxes: Vec<Aabb> = (0..self.shapes.parts.len() as u32)
            .map(|part| if self.shapes.slots.is_used(part) { tight(part) } else { Aabb::EMPTY })
            .collect();
        let mut total = 0;
        let mut densest = (0, 0);
        for body in self.bodies.awake.iter().chain(self.bodies.kinematic.iter()) {
            for part in self.shapes.of_body.iter(body) {
                let own = &boxes[part as usize];
                let mut count = 0;
                let mut meet = |other: u32| {
                    count += usize::from(
                        own.overlaps(&boxes[other as usize]) && self.filter().kind(PairKey::new(part, other)).is_some(),
                    )
                };
                self.broadphase.query_resting(own, body, &mut meet);
                self.broadphase.query_moving(own, body, |other| {
                    if other > part {
                        meet(other);
                    }
                });
                total = total + count;
                densest = densest.max((count, part));
                if total > budget {
                    return Err(Error::Crowded { position: self.placed(densest.1).position, budget });
                }
            }
        }
        Ok(())
    }
}
