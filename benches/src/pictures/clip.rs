//! Cuts lines down to a box, so that no renderer meets a coordinate too large for it.

use super::framing::Region;
use skerry2d::DVec2;

/// Sutherland and Hodgman's method. What leaves the box runs along its border instead, so a ring stays a ring.
pub fn clip(mut line: Vec<DVec2>, region: Region) -> Vec<DVec2> {
    let is_ring = line.first() == line.last();
    for (axis, limit, sign) in [0, 1].into_iter().flat_map(|k| [(k, region.min[k], 1.0), (k, region.max[k], -1.0)]) {
        let depth = |point: DVec2| sign * (point[axis] - limit);
        if line.iter().all(|&point| depth(point) >= 0.0) {
            continue;
        }
        let mut kept: Vec<DVec2> = line.first().copied().filter(|&first| depth(first) >= 0.0).into_iter().collect();
        for ends in line.windows(2) {
            let from = depth(ends[0]);
            let to = depth(ends[1]);
            if (from < 0.0) != (to < 0.0) {
                let mut crossing = ends[0] + (ends[1] - ends[0]) * (from / (from - to));
                crossing[axis] = limit;
                kept.push(crossing);
            }
            kept.extend((to >= 0.0).then_some(ends[1]));
        }
        if is_ring && kept.first() != kept.last() {
            kept.push(kept[0]);
        }
        line = kept;
    }
    line
}
