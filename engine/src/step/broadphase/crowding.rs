//! The budget that keeps a crowd of overlapping shapes, whose pairs grow as its square, from exhausting memory.
//!
//! A sensor is meant to cover many shapes, so its first pairs are free. A true crowd soon uses those up too.

use crate::error::{Error, Result};
use crate::state::State;
use skerry2d_broadphase::{Aabb, PairKey, Selection};

/// A sensor's free pairs, in allowances of an ordinary shape.
const SENSOR_ALLOWANCE: u32 = 32;

fn pair_budget(state: &State) -> usize {
    let [base, per_shape] = state.rules.pair_budget.map(|count| count as usize);
    per_shape.saturating_mul(state.shapes.slots.count()).saturating_add(base)
}

/// How many more pairs of fat boxes there may be while the pairs are sure to be within the budget. `None` if it is not sure
/// even now.
pub(super) fn headroom(state: &State) -> Option<usize> {
    let budget = pair_budget(state);
    let live = state.pairs.live_count();
    let if_all_count = budget.checked_sub(live);
    if state.shapes.sensors == 0 || live <= budget / 2 {
        return if_all_count;
    }
    let mut bill = Bill::new(state);
    state.pairs.live_keys().for_each(|key| bill.add(key));
    // A pair of two sensors may be charged to both.
    budget.checked_sub(bill.charged).map(|left| left / 2).max(if_all_count)
}

/// Counts the pairs that could interact and whose tight boxes come within the margin, and fails as soon as they are
/// over the budget.
pub(super) fn check(state: &State) -> Result<()> {
    let State { bodies, shapes, caches, .. } = state;
    let budget = pair_budget(state);
    let reach = 0.5 * state.rules.tolerances().margin;
    let tight_box = |part: u32| {
        let Aabb { min, max } = state.placed(part).aabb();
        Aabb { min: min - reach, max: max + reach }
    };
    let boxes: Vec<Aabb> = (0..shapes.parts.len() as u32)
        .map(|part| if shapes.slots.is_used(part) { tight_box(part) } else { Aabb::EMPTY })
        .collect();

    let mut bill = Bill::new(state);
    // The highest charge for one part, and that part: the error tells the user where to look.
    let mut densest = (0, 0);
    for body in bodies.awake.iter().chain(bodies.kinematic.iter()) {
        for part in shapes.of_body.iter(body) {
            let own = &boxes[part as usize];
            let before = bill.charged;
            let mut count = |other: u32| {
                let key = PairKey::new(part, other);
                if own.overlaps(&boxes[other as usize]) && state.filter().kind(key).is_some() {
                    bill.add(key);
                }
            };
            let others = Selection::ALL.without(body);
            caches.broadphase.query_resting(own, others, &mut count);
            // Two moving parts each find the other, so only the lower one counts the pair.
            caches.broadphase.query_moving(own, others, |other| {
                if other > part {
                    count(other);
                }
            });
            densest = densest.max((bill.charged - before, part));
            if bill.pairs.min(bill.charged) > budget {
                return Err(Error::Crowded { position: state.placed(densest.1).position, budget });
            }
        }
    }
    Ok(())
}

/// What some pairs come to. More pairs never come to less.
struct Bill<'a> {
    state: &'a State,
    pairs: usize,
    /// The pairs without a sensor, and each sensor's pairs beyond its free ones.
    charged: usize,
    /// By part, if there are sensors.
    sensor_pairs: Vec<u32>,
}

impl<'a> Bill<'a> {
    fn new(state: &'a State) -> Self {
        let parts = if state.shapes.sensors > 0 { state.shapes.parts.len() } else { 0 };
        Self { state, pairs: 0, charged: 0, sensor_pairs: vec![0; parts] }
    }

    #[inline]
    fn add(&mut self, key: PairKey) {
        let State { shapes, rules, .. } = self.state;
        let mut has_sensor = false;
        for sensor in key.proxies().into_iter().filter(|&part| shapes.sensors > 0 && shapes.props(part).sensor) {
            has_sensor = true;
            let count = &mut self.sensor_pairs[sensor as usize];
            *count += 1;
            let [_, per_shape] = rules.pair_budget;
            self.charged += usize::from(*count > per_shape.saturating_mul(SENSOR_ALLOWANCE));
        }
        self.charged += usize::from(!has_sensor);
        self.pairs += 1;
    }
}
