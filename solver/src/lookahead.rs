//! Fetches the next pack's records a few at a time while this one is solved, so that the wait for memory
//! passes behind the arithmetic.

use crate::lanes::{CACHE_LINE, address_of, prefetch_address};
use crate::pack::Pack;
use crate::records::joint::{Joint, RECORD_OF};
use crate::step::StepInputs;

/// A pack with more bodies and constraints than this would push the one being solved out of the cache.
const MOST_RECORDS: usize = 4000;
/// The pace is counted for this many constraints, the fewest in a vector, so that it can be a whole number.
const PACE_UNIT: usize = 4;

#[derive(Default)]
pub(crate) struct Lookahead<'a> {
    addresses: &'a [usize],
    /// How many to fetch for each [`PACE_UNIT`] constraints that a pass solves.
    pace: usize,
}

impl<'a> Lookahead<'a> {
    /// Spreads the fetching of `next`, which is planned, over the solving of `visits` constraints.
    pub fn new(next: &mut Pack, inputs: &StepInputs, visits: usize, addresses: &'a mut Vec<usize>) -> Self {
        let bodies = &next.bodies[..next.own];
        let constraints = next.constraint_count();
        next.was_fetched = cfg!(target_arch = "x86_64") && bodies.len() + constraints <= MOST_RECORDS.min(visits / 2);
        if !next.was_fetched {
            return Self::default();
        }
        addresses.clear();
        addresses
            .extend(bodies.iter().flat_map(|&body| [address_of(inputs.bodies, body), address_of(inputs.props, body)]));
        addresses.extend(next.contacts.links().iter().flat_map(|link| inputs.contact_addresses(link.item)));
        for (schedule, record) in next.rows.iter().zip(RECORD_OF) {
            addresses.extend(schedule.links().iter().flat_map(|link| {
                let joint = address_of(inputs.joints, link.item);
                let row = address_of(&inputs.row_impulses[record], link.item);
                [joint, joint + CACHE_LINE, joint + size_of::<Joint>() - 1, row]
            }));
        }
        Self { pace: (PACE_UNIT * addresses.len()).div_ceil(visits.max(1)), addresses }
    }

    /// Fetches the share that goes with solving one block.
    #[inline(always)]
    pub fn advance(&mut self, lanes: usize) {
        let now;
        (now, self.addresses) = self.addresses.split_at((self.pace * lanes / PACE_UNIT).min(self.addresses.len()));
        for &address in now {
            prefetch_address(address);
        }
    }
}
