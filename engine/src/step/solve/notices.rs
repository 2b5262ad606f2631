//! What the workers leave for the end of the step.

use crate::events::Hit;
use crate::state::Need;
use crate::sweeps::{ImpactRecord, Travellers};
use glam::Vec3;
use skerry2d_broadphase::{Aabb, PairKey};

/// What must wait until every pack is merged.
#[derive(Debug, Default)]
pub(crate) struct Notices {
    /// The parts that have left their fat boxes, each with its new one.
    pub relocations: Vec<(u32, Aabb)>,
    /// The contacts that were hit hard.
    pub hits: Vec<(PairKey, Hit)>,
    pub quiet_islands: Vec<usize>,
    /// The bodies that now need another boost, and that boost.
    pub needs: Vec<(u32, Need)>,
    /// The last restless bodies of their islands, and how far each has drifted.
    pub drifts: Vec<(u32, Vec3)>,
    /// The joints that are to count other steps of direct solving, and that count.
    pub direct_steps: Vec<(u32, u8)>,
    /// The bodies whose new pose or velocity was not finite.
    pub diverged: Vec<u32>,
    /// The contacts that jointed bodies made within the step.
    pub impacts: Vec<ImpactRecord>,
    /// The bodies whose paths meet a wall.
    pub flights: Vec<u32>,
    pub travellers: Travellers,
}

impl Notices {
    pub fn clear(&mut self) {
        self.relocations.clear();
        self.hits.clear();
        self.quiet_islands.clear();
        self.needs.clear();
        self.drifts.clear();
        self.direct_steps.clear();
        self.diverged.clear();
        self.impacts.clear();
        self.flights.clear();
        self.travellers.clear();
    }

    /// Moves all of `later`'s to the end of these.
    pub fn append(&mut self, later: &mut Self) {
        self.relocations.append(&mut later.relocations);
        self.hits.append(&mut later.hits);
        self.quiet_islands.append(&mut later.quiet_islands);
        self.needs.append(&mut later.needs);
        self.drifts.append(&mut later.drifts);
        self.direct_steps.append(&mut later.direct_steps);
        self.diverged.append(&mut later.diverged);
        self.impacts.append(&mut later.impacts);
        self.flights.append(&mut later.flights);
        self.travellers.append(&mut later.travellers);
    }
}
