//! Where a moving point or hull first meets a hull, in closed form.
//!
//! A line enters a rounded hull through a face that is moved out by the radius, or through the disc around a vertex.
//! A hull that moves without turning first touches another where a vertex of one core enters the other core, grown by
//! both radii. So a shape cast is a ray cast for each vertex, and does not iterate as conservative advancement does.

use super::convex::Convex;
use super::distance::gap;
use glam::DVec2;

/// Rounding may shift a piece's vertex by this share of the lengths that placed it, so that pieces which should meet
/// leave a crack.
pub(crate) const CRACK_SHARE: f64 = 3e-7;

/// Where a line enters a hull.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    /// In lengths of the line's direction. Negative behind its origin.
    pub time: f64,
    /// The hull's outward normal there.
    pub normal: DVec2,
}

/// Where a moving hull meets a stationary one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Impact {
    /// The share of the translation.
    pub fraction: f64,
    /// On the stationary hull.
    pub point: DVec2,
    /// The stationary hull's outward normal.
    pub normal: DVec2,
    /// How far the hulls overlap there, as they do if they did at the start.
    pub depth: f64,
}

/// Where the whole line through `origin` enters the points within `radius` of the hull's core.
#[inline]
pub(crate) fn entry(hull: &Convex, radius: f64, origin: DVec2, direction: DVec2) -> Option<Entry> {
    for face in 0..hull.face_count() {
        let normal = hull.normals[face];
        let ends = [face, hull.next(face)].map(|index| hull.vertices[index] + normal * radius - origin);
        if let Some(time) = crossing(ends, direction) {
            return Some(Entry { time, normal });
        }
    }
    if radius == 0.0 {
        return None;
    }
    let inverse_length = 1.0 / direction.length();
    let unit = direction * inverse_length;
    let discs = hull.vertices().iter().filter_map(|&center| {
        // Measuring from the nearest approach keeps the digits that the quadratic formula loses on long lines.
        let height = unit.perp_dot(center - origin);
        (height.abs() <= radius).then(|| {
            let half_chord = ((radius - height) * (radius + height)).sqrt();
            let normal = -(unit * half_chord + unit.perp() * height) / radius;
            let time = (unit.dot(center - origin) - half_chord) * inverse_length;
            Entry { time, normal }
        })
    });
    discs.min_by(|a, b| a.time.total_cmp(&b.time))
}

/// When the line through zero crosses a face from its front.
#[inline]
fn crossing(ends: [DVec2; 2], direction: DVec2) -> Option<f64> {
    let [start, end] = ends;
    // Two faces judge the vertex that they share by the same number, so no line slips between them.
    let left = direction.perp_dot(start);
    let right = direction.perp_dot(end);
    (left >= 0.0 && right <= 0.0 && left > right).then(|| {
        let time = start.perp_dot(end - start) / direction.perp_dot(end - start);
        within_face(time, ends, direction)
    })
}

/// Keeps the time at which a line through zero grazes a face between the times at which it passes the face's ends.
#[inline]
fn within_face(time: f64, ends: [DVec2; 2], direction: DVec2) -> f64 {
    let [a, b] = ends.map(|end| direction.dot(end) / direction.length_squared());
    let (first, last) = if a < b { (a, b) } else { (b, a) };
    if time > last {
        last
    } else if time >= first {
        time
    } else {
        first
    }
}

/// Where `mover` first meets `target` as it moves by `translation`.
///
/// Hulls that overlap by no more than `tolerance` only touch: they may slide along each other, or part.
pub(crate) fn impact(target: &Convex, mover: &Convex, translation: DVec2, tolerance: f64) -> Option<Impact> {
    let across = translation.perp().try_normalize();
    if across.is_some_and(|across| only_grazes(target, mover, across, tolerance)) {
        return None;
    }
    let start = gap(target, mover);
    if start.distance <= 0.0 {
        let depth = if start.distance < -tolerance { -start.distance } else { 0.0 };
        let blocked = depth > 0.0 || start.normal.dot(translation) < 0.0;
        return blocked.then_some(Impact { fraction: 0.0, point: start.points[0], normal: start.normal, depth });
    }
    // The distance between convex hulls is convex in time: if it does not fall at first, it never will.
    if across.is_none() || start.normal.dot(translation) >= 0.0 {
        return None;
    }

    // The mover's vertices against the target, and then the target's against the mover.
    let radius = target.radius + mover.radius;
    let by_mover = mover.vertices().iter().filter_map(|&vertex| {
        let Entry { time, normal, .. } = entry(target, radius, vertex, translation)?;
        Some(Impact { fraction: time, point: vertex + translation * time - normal * mover.radius, normal, depth: 0.0 })
    });
    let by_target = target.vertices().iter().filter_map(|&vertex| {
        let Entry { time, normal, .. } = entry(mover, radius, vertex, -translation)?;
        Some(Impact { fraction: time, point: vertex - normal * target.radius, normal: -normal, depth: 0.0 })
    });
    let first = by_mover.chain(by_target).min_by(|a, b| a.fraction.total_cmp(&b.fraction))?;
    if first.fraction > 1.0 {
        return None;
    }
    // The hulls are apart and closing, so a time below zero is rounding.
    let fraction = if first.fraction > 0.0 { first.fraction } else { 0.0 };
    // A vertex that meets a vertex enters both of its faces at once, and the hulls may not part along one of those.
    let shift = translation * fraction;
    let overlap = target.reach(first.normal) + mover.reach(-first.normal) - first.normal.dot(shift);
    let normal = if overlap > tolerance { gap(target, &mover.moved(shift)).normal } else { first.normal };
    Some(Impact { fraction, normal, ..first })
}

/// Whether the mover's path, which runs at right angles to `across`, cuts no deeper than `tolerance` into the target.
fn only_grazes(target: &Convex, mover: &Convex, across: DVec2, tolerance: f64) -> bool {
    let [left, right] = [across, -across].map(|axis| mover.reach(axis));
    // A mover narrower than the tolerance must not fit through a crack.
    let tolerance = if left + right > 4.0 * tolerance { tolerance } else { -tolerance };
    left + target.reach(-across) <= tolerance || right + target.reach(across) <= tolerance
}
