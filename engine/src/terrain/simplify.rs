//! Leaves corners out of an outline, by the method of Ramer, Douglas and Peucker.

use crate::geometry::{Knot, nearest_on_segment};
use glam::DVec2;

/// The corners of a ring that keep it within `tolerance` of all the others.
pub(super) fn simplified(ring: &[Knot], tolerance: f64) -> Vec<Knot> {
    let point = |index: usize| DVec2::from(ring[index % ring.len()].map(f64::from));
    let mut is_kept = vec![false; ring.len()];
    // The least knot is a corner of the ring's convex hull, so it is worth keeping.
    let first = (0..ring.len()).min_by_key(|&index| ring[index]).expect("a ring has corners");
    is_kept[first] = true;
    let mut pending = vec![[first, first + ring.len()]];
    while let Some([start, end]) = pending.pop() {
        let distance = |index: usize| nearest_on_segment(point(index), point(start), point(end)).distance(point(index));
        // Of corners that are equally far, as those of a zigzag are, the middle one halves the work that is left.
        let rank = |index: usize| (distance(index), (index - start).min(end - index));
        let furthest = (start + 1..end).map(|index| (rank(index), index)).reduce(|a, b| if b.0 > a.0 { b } else { a });
        if let Some((_, index)) = furthest.filter(|&((distance, _), _)| distance > tolerance) {
            is_kept[index % ring.len()] = true;
            pending.extend([[start, index], [index, end]]);
        }
    }
    ring.iter().zip(is_kept).filter(|&(_, is_kept)| is_kept).map(|(&knot, _)| knot).collect()
}
