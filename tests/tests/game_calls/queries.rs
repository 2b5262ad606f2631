//! Geometry that is read back, nearest points, contacts with depths, and casts with a skin or through platforms.

use crate::support::*;
use skerry2d::geometry::{Geometry, distance};

const ALL: fn() -> QueryFilter<'static> = QueryFilter::default;

fn heap(dice: &mut Dice) -> World {
    let mut world = world();
    skerry2d_tests::calls::populate(&mut world, dice).unwrap();
    world
}

#[test]
fn a_shapes_geometry_makes_the_same_shape_again() {
    family(10, |dice| {
        let world = heap(dice);
        let mut by_body: Vec<ShapeId> = world.bodies().flat_map(|body| body.shapes()).map(|shape| shape.id()).collect();
        by_body.sort();
        assert!(world.shapes().map(|shape| shape.id()).eq(by_body));
        for shape in world.shapes() {
            let again = match shape.geometry() {
                Geometry::Circle { center, radius, .. } => Shape::circle(radius).offset(center),
                Geometry::Capsule { ends: [a, b], radius, .. } => Shape::capsule(a, b, radius),
                Geometry::Segment { ends: [a, b], .. } => Shape::segment(a, b),
                Geometry::Polygon { points, radius, .. } => Shape::polygon(points).rounded(radius),
                Geometry::Chain { points, closed: true, radius, .. } => Shape::closed_chain(points).rounded(radius),
                Geometry::Chain { points, radius, .. } => Shape::chain(points).rounded(radius),
                other => panic!("{other:?}"),
            };
            let again =
                PlacedShape::new(&again, shape.body().precise_position(), shape.body().precise_angle()).unwrap();
            for _ in 0..8 {
                let far = shape.body().precise_position() + heading(dice.number(0.0, 6.3).into()) * 4.0;
                let probe = PlacedShape::new(&Shape::circle(0.1), far, 0.0).unwrap();
                near!(distance(&again, &probe).distance, distance(&shape.placed(), &probe).distance, 1e-5);
            }
        }
    });
    let Geometry::Polygon { points, .. } =
        Shape::polygon([[0.0, 0.0], [0.0, 1.0], [2.0, 0.0]]).offset([1.0, 0.0]).geometry()
    else {
        panic!("it is a polygon")
    };
    assert_eq!(points, [[3.0, 0.0], [1.0, 1.0], [1.0, 0.0]].map(Vec2::from));
}

#[test]
fn the_nearest_point_is_the_one_that_brute_force_finds() {
    family(10, |dice| {
        let world = heap(dice);
        for _ in 0..20 {
            let point = heading(dice.number(0.0, 6.3).into()) * f64::from(dice.spread(0.1, 3000.0));
            let probe = PlacedShape::new(&Shape::circle(1.0), point, 0.0).unwrap();
            let enabled = world.shapes().filter(|shape| shape.body().is_enabled());
            let least = -highest(enabled.map(|shape| -1.0 - distance(&shape.placed(), &probe).distance));
            let found = world.nearest_point(point, f64::INFINITY, ALL()).unwrap().unwrap();
            let tolerance = 1e-5 + 1e-6 * least.abs();
            near!(found.distance, least, tolerance);
            below!((found.point + found.normal.as_dvec2() * found.distance).distance(point), tolerance);
            assert_eq!(world.nearest_point(point, least.abs() + 0.01, ALL()).unwrap(), Some(found));
            assert!(least < 0.01 || world.nearest_point(point, least - 0.01, ALL()).unwrap().is_none());
            assert!(world.nearest_point(point, 1e9, ALL().excluding(found.body)).unwrap().unwrap().body != found.body);
        }
    });
    assert_eq!(world().nearest_point([0.0, 0.0], f64::INFINITY, ALL()), Ok(None));
    for (x, limit) in [(f64::NAN, 1.0), (0.0, -1.0), (0.0, f64::NAN)] {
        assert!(world().nearest_point([x, 0.0], limit, ALL()).is_err());
    }
}

#[test]
fn contacts_have_the_depths_of_a_corner_and_feel_no_seams() {
    family(30, |dice| {
        let mut world = world();
        let size = dice.number(0.3, 1.0);
        let tiles: Vec<BodyId> =
            (-6..6).map(|k| world.add(wall(f64::from(size) * f64::from(k), -0.5, size, 1.0))).collect();
        let x = dice.number(-0.5, 0.5);
        let [sunk, pressed] = [dice.number(-0.1, 0.1), dice.number(-0.1, 0.1)];
        let cliff =
            world.add(fixed(f64::from(x + 0.5 - pressed), 0.0, Shape::chain([[0.0, 0.2], [0.0, 0.45], [0.0, 3.0]])));
        let shape = if dice.chance(0.5) { square() } else { Shape::circle(0.5) };
        let probe = PlacedShape::new(&shape, [x, 0.5 - sunk], 0.0).unwrap();
        let margin = dice.pick(&[0.0, 0.12]);
        let contacts = world.shape_contacts(&probe, margin, ALL()).unwrap();

        let floor: Vec<_> = contacts.iter().filter(|contact| tiles.contains(&contact.body)).collect();
        assert_eq!(floor.is_empty(), sunk < -margin);
        for contact in floor {
            below!(contact.normal.distance(Vec2::Y), 1e-5);
            near!(contact.depth, sunk, 1e-5);
        }
        let sides: Vec<_> = contacts.iter().filter(|contact| contact.body == cliff).collect();
        assert_eq!(sides.len(), usize::from(pressed > -margin));
        for contact in sides {
            below!(contact.normal.distance(Vec2::NEG_X), 1e-5);
            near!(contact.depth, pressed, 1e-5);
        }
        assert!(world.shape_contacts(&probe, -1.0, ALL()).is_err());
    });
}

#[test]
fn a_cast_with_a_skin_stops_short_and_can_then_slide_or_leave() {
    family(20, |dice| {
        let mut world = world();
        (-9..9).for_each(|k| _ = world.add(wall(f64::from(k), -0.5, 1.0, 1.0)));
        let skin = dice.number(0.01, 0.2);
        let shape = dice.pick(&Solid::ALL).shape(0.5);
        let x = dice.number(-1.0, 1.0);
        let cast = |height: f32, translation: [f32; 2]| {
            let placed = PlacedShape::new(&shape, [x, 0.5 + height], 0.0).unwrap();
            world.cast_shape_with_skin(&placed, translation, skin, ALL()).unwrap()
        };
        let landing = cast(2.0, [1.0, -4.0]).unwrap();
        near!(landing.fraction, (2.0 - skin) / 4.0, 1e-6);
        near!(landing.point.y, 0.0, 1e-6);
        for height in [skin, 0.5 * skin] {
            assert_eq!([cast(height, [5.0, 0.0]), cast(height, [1.0, 1.0])], [None; 2]);
            near!(cast(height, [1.0, -1.0]).unwrap().fraction, 0.0, 1e-6);
        }
        assert_eq!(cast(-0.1, [0.0, 1.0]).unwrap().fraction, 0.0);
        assert!(
            world.cast_shape_with_skin(&PlacedShape::new(&shape, [x, x], 0.0).unwrap(), [x, x], -1.0, ALL()).is_err()
        );
    });
}

#[test]
fn casts_that_obey_a_one_way_platform_hit_only_its_solid_side() {
    family(10, |dice| {
        let mut world = world();
        let angle = f64::from(dice.number(0.0, 6.3));
        let up = heading(angle).perp();
        let platform = world.add(Body::fixed().angle(angle).shape(Shape::rectangle(6.0, 0.4).one_way([0.0, 2.0])));
        let roof = world.add(Body::fixed().at(up * 4.0).angle(angle).shape(Shape::rectangle(6.0, 0.4)));
        let ball = |at: DVec2| PlacedShape::new(&Shape::circle(0.3), at, 0.0).unwrap();
        let hits = |from: DVec2, by: DVec2, filter: QueryFilter| {
            let found = [world.cast_ray(from, by, filter).unwrap(), world.cast_shape(&ball(from), by, filter).unwrap()];
            found.map(|hit| hit.map(|hit| hit.body))
        };
        let obeying = ALL().one_way(true);
        assert_eq!(hits(up * 2.0, up * -9.0, obeying), [Some(platform); 2]);
        assert_eq!(hits(up * -2.0, up * 9.0, obeying), [Some(roof); 2]);
        assert_eq!(hits(up * -2.0, up * 9.0, ALL()), [Some(platform); 2]);
        assert_eq!(hits(up.perp() * 5.0, up.perp() * -9.0, obeying), [None; 2]);
        assert_eq!(hits(up * 0.1, up * -9.0, obeying), [None; 2]);
    });
}
