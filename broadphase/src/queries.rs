//! Which proxies are in a box, or along a line. They are visited in no stated order.

use crate::aabb::Aabb;
use crate::broadphase::Broadphase;
use crate::proxies::{Proxy, UNINDEXED};
use crate::ray::BoxCast;
use crate::strips::Entry;
use crate::tags::Selection;

impl Broadphase {
    /// Visits each selected proxy whose box overlaps `aabb`, once.
    pub fn query(&self, aabb: &Aabb, selection: Selection, mut visit: impl FnMut(u32)) {
        self.query_resting(aabb, selection, &mut visit);
        self.query_moving(aabb, selection, &mut visit);
    }

    /// As [`query`](Self::query), for resting proxies.
    #[inline]
    pub fn query_resting(&self, aabb: &Aabb, selection: Selection, visit: impl FnMut(u32)) {
        self.resting.query(aabb, selection, visit);
    }

    /// As [`query`](Self::query), for moving proxies.
    pub fn query_moving(&self, aabb: &Aabb, selection: Selection, mut visit: impl FnMut(u32)) {
        self.moving.query(aabb, selection, &mut visit);
        self.strips.query(aabb, selection, |entry| {
            if self.selects_entry(selection, entry) {
                visit(entry.proxy);
            }
        });
        for (proxy, record) in self.waiting_for_strips() {
            if record.aabb.overlaps(aabb) && selects(selection, record) {
                visit(proxy);
            }
        }
    }

    /// Visits the selected proxies that `cast` touches, some perhaps twice.
    ///
    /// `visit` gets the fraction of the cast still of interest, 1 at first, and may lower it. A negative
    /// fraction ends the cast.
    pub fn cast(&self, cast: &BoxCast, selection: Selection, mut visit: impl FnMut(u32, &mut f64)) {
        let mut limit = 1.0;
        self.strips.cast(cast, selection, &mut limit, |entry, limit| {
            if cast.touches(&entry.aabb, *limit) && self.selects_entry(selection, entry) {
                visit(entry.proxy, limit);
            }
        });
        self.resting.cast(cast, selection, &mut limit, &mut visit);
        self.moving.cast(cast, selection, &mut limit, &mut visit);
        for (proxy, record) in self.waiting_for_strips() {
            if record.aabb.overlaps(&cast.whole) && selects(selection, record) && cast.touches(&record.aabb, limit) {
                visit(proxy, &mut limit);
            }
        }
    }

    #[inline(always)]
    fn selects_entry(&self, selection: Selection, entry: &Entry) -> bool {
        selection.admits_owner(entry.owner) & !self.flags(entry.proxy).has(UNINDEXED)
    }
}

#[inline]
fn selects(selection: Selection, record: &Proxy) -> bool {
    selection.admits_owner(record.owner) && selection.admits(record.tags)
}
