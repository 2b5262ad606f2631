//! Convex hulls, and cuts.

use crate::support::*;
use skerry2d::geometry::{convex_hull, cut_polygon, intersection};

/// Positive if the outline runs counter-clockwise.
fn area(points: &[Vec2]) -> f64 {
    let next = points.iter().cycle().skip(1);
    0.5 * points.iter().zip(next).map(|(a, b)| a.as_dvec2().perp_dot(b.as_dvec2())).sum::<f64>()
}

fn placed(points: &[Vec2]) -> PlacedShape {
    PlacedShape::new(&Shape::polygon(points.iter().copied()), [0.0, 0.0], 0.0).unwrap()
}

#[test]
fn a_hull_is_made_of_the_points_and_has_them_all_on_its_left() {
    family(100, |dice| {
        // On a grid, many points repeat or lie in line.
        let is_on_grid = dice.chance(0.5);
        let point = |_| if is_on_grid { dice.vector(3.0).round() } else { dice.vector(3.0) };
        let points: Vec<Vec2> = (0..25).map(point).collect();
        let hull = convex_hull(points.clone()).unwrap();
        for (k, &corner) in hull.iter().enumerate() {
            let edge = (hull[(k + 1) % hull.len()] - corner).as_dvec2();
            assert!(points.contains(&corner) && edge.perp_dot((hull[(k + 2) % hull.len()] - corner).into()) > 0.0);
            assert!(points.iter().all(|&point| edge.perp_dot((point - corner).into()) >= -1e-6));
        }
        placed(&hull);
    });
    let refused: [&[[f32; 2]]; 4] =
        [&[], &[[1.0, 1.0]; 3], &[[0.0, 0.0], [1.0, 1.0], [2.0, 2.0]], &[[0.0, 0.0], [1.0, 0.0], [f32::NAN, 1.0]]];
    refused.iter().for_each(|points| assert!(convex_hull(points.iter().copied()).is_err()));
}

/// A star, or a comb on a grid, in either winding.
fn outline(dice: &mut Dice) -> Vec<Vec2> {
    let count = 3 + dice.below(12);
    let mut points: Vec<Vec2> = if dice.chance(0.5) {
        let spoke = |k: usize| heading(std::f64::consts::TAU * k as f64 / count as f64).as_vec2();
        (0..count).map(|k| spoke(k) * dice.number(0.5, 5.0)).collect()
    } else {
        let teeth = (0..count).map(|k| Vec2::new(k as f32 - 5.0, dice.below(4) as f32));
        teeth.chain([Vec2::new(count as f32 - 6.0, -1.0), Vec2::new(-5.0, -1.0)]).collect()
    };
    if dice.chance(0.5) {
        points.reverse();
    }
    points
}

#[test]
fn the_pieces_of_a_cut_tile_each_side_exactly() {
    family(400, |dice| {
        let points = outline(dice);
        // Lines through corners and along edges are the hard ones.
        let through = if dice.chance(0.6) { dice.pick(&points) } else { dice.vector(4.0) };
        let aim = if dice.chance(0.6) { dice.pick(&points) - through } else { dice.vector(1.0) };
        let direction = if aim == Vec2::ZERO { Vec2::X } else { aim };
        let cut = cut_polygon(points.clone(), through, direction).unwrap();
        let whole = placed(&points);
        for (pieces, along) in [(cut.left, direction.normalize()), (cut.right, -direction.normalize())] {
            let half_plane = [[-1.0, 0.0], [1.0, 0.0], [1.0, 1.0], [-1.0, 1.0]]
                .map(|[x, y]| through + (along * x + along.perp() * y) * 30.0);
            let shared = |other: &[Vec2]| intersection(&whole, &placed(other)).unwrap().map_or(0.0, |found| found.area);
            near!(pieces.iter().map(|piece| area(piece)).sum::<f64>(), shared(&half_plane), 2e-4);
            for piece in &pieces {
                near!(shared(piece), area(piece), 1e-4);
                assert!(piece.iter().all(|&corner| along.perp_dot(corner - through) > -1e-4));
            }
        }
    });
}

#[test]
fn a_line_that_misses_leaves_the_polygon_whole_and_bad_input_is_refused() {
    let triangle = [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]].map(Vec2::from);
    let cut = cut_polygon(triangle, [0.0, -1.0], [1.0, 0.0]).unwrap();
    assert!(cut.left == [triangle] && cut.right.is_empty());
    assert!(cut_polygon(triangle, [0.0, 0.0], [0.0, 0.0]).is_err());
    assert!(cut_polygon(triangle, [f32::NAN, 0.0], [1.0, 0.0]).is_err());
    let bow_tie = [[0.0, 0.0], [1.0, 1.0], [1.0, 0.0], [0.0, 1.0]];
    assert!(matches!(cut_polygon(bow_tie, [0.0, 0.5], [1.0, 0.0]), Err(Error::SelfCrossing { .. })));
    assert!(cut_polygon([[0.0, 0.0]; 0], [0.0, 0.5], [1.0, 0.0]).is_err());
}
