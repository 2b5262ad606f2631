//! A rounded shape of several parts weighs and floats by the area that it covers.

use crate::support::*;
use skerry2d::geometry::intersection;
use std::f64::consts::PI;

/// 40 links of 0.1 m in a line, rounded by 0.5 m. That is a capsule.
fn straight_chain() -> Shape {
    Shape::chain((0..=40).map(|k| [0.1 * k as f32 - 2.0, 0.0])).rounded(0.5)
}

fn capsule() -> Shape {
    Shape::capsule([-2.0, 0.0], [2.0, 0.0], 0.5)
}

#[test]
fn a_straight_chain_weighs_what_a_capsule_does() {
    let mut world = world();
    let [chain, capsule] = [straight_chain(), capsule()].map(|shape| world.add(body(0.0, 0.0, shape)));
    near!(world.get(chain).mass(), 4.0 + PI / 4.0, 1e-5);
    near!(world.shape(world.shape_of(chain)).unwrap().area(), 4.0 + PI / 4.0, 1e-5);
    near!(world.get(chain).mass_properties().inertia, world.get(capsule).mass_properties().inertia, 1e-4);
    below!(world.get(chain).mass_properties().center.length(), 1e-6);
}

#[test]
fn a_straight_chain_floats_as_a_capsule_does_in_a_pool_of_one_part_or_of_several() {
    let basin = [[-20.0, 10.0], [-20.0, -10.0], [0.3, 8.0], [20.0, -10.0], [20.0, 10.0]];
    let pools = [Shape::rectangle(40.0, 20.0), Shape::polygon(basin).rounded(2.0).offset([0.0, -2.0])];
    each(pairs([0.15, 0.5, 0.9], [0, 1]), |(density, pool)| {
        let settle = |shape: Shape, pool: &Shape| {
            let mut world = sleepless();
            world.add(fixed(0.0, -10.0, pool.clone().fluid(Fluid::new(1.0, 10.0))));
            let raft = world.add(body(0.0, 0.0, shape.density(density)).angle(0.2));
            world.run(600);
            (world.at(raft).y, world.get(raft).angle())
        };
        let (height, angle) = settle(straight_chain(), &pools[pool]);
        near!(height, settle(capsule(), &pools[0]).0, 1e-3);
        near!(angle, 0.0, 1e-3);
    });
}

/// A chain that wanders, or a star-shaped polygon. On a grid, its edges coincide, cross and double back.
fn outline(dice: &mut Dice) -> (Vec<DVec2>, bool) {
    let count = 3 + dice.below(12);
    let is_polygon = dice.chance(0.3);
    let on_grid = dice.chance(0.5);
    let mut end = DVec2::ZERO;
    let point = |k: usize| {
        if is_polygon {
            return heading(2.0 * PI * k as f64 / count as f64) * f64::from(dice.number(0.3, 2.0));
        }
        let link = if on_grid {
            dice.pick(&[Vec2::X, -Vec2::X, Vec2::Y, -Vec2::Y, Vec2::ONE]) * 0.25
        } else {
            dice.vector(0.7)
        };
        end += link.as_dvec2();
        end
    };
    ((0..count).map(point).collect(), is_polygon)
}

/// Whether a point is within `radius` of a chain, or of a polygon that is star-shaped about the origin.
fn covers((points, is_polygon): &(Vec<DVec2>, bool), radius: f64, point: DVec2) -> bool {
    (0..points.len() - usize::from(!is_polygon)).any(|k| {
        let [a, b] = [points[k], points[(k + 1) % points.len()]];
        let along = ((point - a).dot(b - a) / (b - a).length_squared()).clamp(0.0, 1.0);
        let is_in_fan = a.perp_dot(point) >= 0.0 && point.perp_dot(b) >= 0.0 && (b - a).perp_dot(point - a) >= 0.0;
        point.distance(a.lerp(b, along)) <= radius || (*is_polygon && is_in_fan)
    })
}

#[test]
fn masses_and_overlaps_agree_with_a_raster() {
    const SAMPLES: usize = 20_000;
    family(40, |dice| {
        let outline = outline(dice);
        let radius = dice.pick(&[0.125, 0.25, 0.37, 1.0]);
        let points = outline.0.iter().map(|point| point.as_vec2());
        let shape = if outline.1 { Shape::polygon(points) } else { Shape::chain(points) }.rounded(radius);
        let placed = PlacedShape::new(&shape, [0.0, 0.0], 0.0).unwrap();
        let [corner, size] = [placed.aabb().min, placed.aabb().size()].map(|vector| vector.as_dvec2());
        // A golden-ratio lattice, whose rows line up with no edge.
        let sample = |k: usize| DVec2::new((k as f64 + 0.5) / SAMPLES as f64, (k as f64 * 0.618_033_988_75).fract());
        let mut covered: Vec<DVec2> = (0..SAMPLES).map(|k| corner + size * sample(k)).collect();
        covered.retain(|&point| covers(&outline, radius.into(), point));
        let cell = size.element_product() / SAMPLES as f64;
        let area = covered.len() as f64 * cell;
        let center = covered.iter().sum::<DVec2>() / covered.len() as f64;
        let inertia = cell * covered.iter().map(|point| point.distance_squared(center)).sum::<f64>();

        let mut world = world();
        let id = world.add(body(0.0, 0.0, shape));
        let mass = world.get(id).mass_properties();
        near!(mass.mass, area, 0.01 * area);
        below!(mass.center.as_dvec2().distance(center), 0.005 * size.length());
        near!(mass.inertia, inertia, 0.02 * inertia);

        // The surface is often flush with an edge.
        let level = 0.125 * (8.0 * center.y).round();
        let pool = PlacedShape::new(&Shape::rectangle(64.0, 64.0), [0.0, level - 32.0], 0.0).unwrap();
        let under = covered.iter().filter(|point| point.y < level).count() as f64 * cell;
        for (a, b, want) in [(&pool, &placed, under), (&placed, &pool, under), (&placed, &placed, area)] {
            near!(intersection(a, b).unwrap().map_or(0.0, |found| found.area), want, 0.01 * area);
        }
    });
}
