//! The least change to a shift that keeps it out of some surfaces.

use glam::Vec2;
use skerry2d_solver::lanes::Float;

/// A wedge that would squirt a body out at more than this many times the speed at which it closes is a jam.
const STEEPEST_WEDGE: f32 = 4.0;
/// How far rounding may leave a shift outside a half-plane, as a share of the lengths involved.
const TOLERANCE: f32 = 1e-5;

/// The shifts `s` with `normal . s >= least`.
#[derive(Clone, Copy, Debug)]
pub(super) struct HalfPlane {
    pub normal: Vec2,
    pub least: f32,
}

/// The shift in all the half-planes that is nearest to `wanted`. `None` if they jam.
///
/// It is found by Seidel's incremental method: if the best shift so far breaks the next half-plane, the new best lies on
/// that one's edge, in the interval that the earlier ones leave of it.
pub(super) fn slide(wanted: Vec2, planes: &[HalfPlane]) -> Option<Vec2> {
    let push = planes.iter().fold(0.0, |most: f32, plane| most.at_least(plane.least));
    let tolerance = TOLERANCE * (wanted.length() + push);
    let mut best = wanted;
    for (index, plane) in planes.iter().enumerate() {
        if plane.normal.dot(best) >= plane.least - tolerance {
            continue;
        }
        let foot = plane.normal * plane.least;
        let along = plane.normal.perp();
        let mut interval = [f32::MIN, f32::MAX];
        for earlier in &planes[..index] {
            let rate = earlier.normal.dot(along);
            let needed = earlier.least - tolerance - earlier.normal.dot(foot);
            if rate > 0.0 {
                interval[0] = interval[0].at_least(needed / rate);
            } else if rate < 0.0 {
                interval[1] = interval[1].at_most(needed / rate);
            } else if needed > 0.0 {
                return None;
            }
        }
        if interval[0] > interval[1] {
            return None;
        }
        best = foot + along * along.dot(wanted).at_least(interval[0]).at_most(interval[1]);
    }
    (best.length() <= wanted.length() + STEEPEST_WEDGE * push + tolerance).then_some(best)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plane(x: f32, y: f32, least: f32) -> HalfPlane {
        HalfPlane { normal: Vec2::new(x, y).normalize(), least }
    }

    #[test]
    fn a_shift_slides_along_one_surface_and_stops_in_a_corner() {
        let wanted = Vec2::new(3.0, -4.0);
        assert_eq!(slide(wanted, &[plane(1.0, 0.0, 0.0)]), Some(wanted));
        assert_eq!(slide(wanted, &[plane(0.0, 1.0, 0.0)]), Some(Vec2::new(3.0, 0.0)));
        let cornered = slide(wanted, &[plane(0.0, 1.0, 0.0), plane(-1.0, 0.0, -1.0)]).unwrap();
        assert!(cornered.distance(Vec2::X) < 1e-3);
    }

    #[test]
    fn a_closing_wedge_squirts_unless_it_is_too_narrow() {
        let floor = plane(0.0, 1.0, 0.0);
        let squirted = slide(Vec2::ZERO, &[floor, plane(1.0, -1.0, 1.0)]).unwrap();
        assert!(squirted.distance(Vec2::X * std::f32::consts::SQRT_2) < 1e-3);
        assert_eq!(slide(Vec2::ZERO, &[floor, plane(0.1, -1.0, 1.0)]), None);
        assert_eq!(slide(Vec2::ZERO, &[floor, plane(0.0, -1.0, 1.0)]), None);
    }
}
