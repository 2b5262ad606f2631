//! The geometry that is drawn.

use crate::*;
use std::f64::consts::PI;

/// Clockwise, with area 3 and perimeter 8.
const ELL: [[f32; 2]; 6] = [[0.0, 0.0], [0.0, 2.0], [1.0, 2.0], [1.0, 1.0], [2.0, 1.0], [2.0, 0.0]];
const SQUARE: [[f32; 2]; 4] = [[0.0, 0.0], [2.0, 0.0], [2.0, 2.0], [0.0, 2.0]];

/// Positive for counter-clockwise rings.
fn area(items: &[Drawn]) -> f64 {
    let of_ring = |ring: &Vec<DVec2>| ring.windows(2).map(|e| (e[0] - ring[0]).perp_dot(e[1] - ring[0])).sum::<f64>();
    items.iter().flat_map(|item| &item.outlines).map(of_ring).sum::<f64>() / 2.0
}

#[test]
fn outlines_enclose_the_closed_form_area_near_and_far() {
    let (r, rr) = (0.25, 0.0625);
    let cases = [
        (Shape::circle(0.5), PI / 4.0),
        (Shape::rectangle(2.0, 3.0), 6.0),
        (Shape::rectangle(2.0, 3.0).rounded(0.25), 6.0 + 10.0 * r + PI * rr),
        (Shape::capsule([0.0, 0.0], [3.0, 4.0], 0.25), 10.0 * r + PI * rr),
        (Shape::polygon(ELL), 3.0),
        // Five corners add a quarter disc each, and in the sixth two strips share a square.
        (Shape::polygon(ELL).rounded(0.25), 3.0 + 8.0 * r + 1.25 * PI * rr - rr),
        (Shape::chain(SQUARE).rounded(0.25), 12.0 * r + 1.5 * PI * rr - 2.0 * rr),
        (Shape::closed_chain(SQUARE).rounded(0.25), 16.0 * r + PI * rr - 4.0 * rr),
    ];
    for (shape, expected) in cases {
        for place in [0.0, 1e9] {
            let mut world = world();
            let shape = shape.clone().angle(0.7).offset([1.0, -2.0]);
            let body = world.add_body(Body::fixed().at([place, -place]).angle(2.0).shape(shape.clone())).unwrap();
            let items = drawn(&world, DrawOptions::default());
            assert_eq!(items.len(), 1);
            assert!((area(&items) - expected).abs() < 5e-4, "{shape:?}: {} is not {expected}", area(&items));
            // The engine's own geometry must agree on where the surface is.
            for &point in items[0].outlines.iter().flatten() {
                let touches =
                    |half| !world.overlap_box(point - half, point + half, QueryFilter::default()).unwrap().is_empty();
                let near = |k| point + 1e-3 * heading(f64::from(k) * PI / 8.0);
                let is_free = |k| world.overlap_point(near(k), QueryFilter::default()).unwrap().is_empty();
                assert!(touches(1e-4) && (0..16).any(is_free), "{point} is off {shape:?} of {body}");
            }
        }
    }
}

#[test]
fn a_shape_comes_whole_or_as_convex_parts() {
    let mut world = world();
    let body = world.add_body(Body::dynamic().at([5.0, 0.0]).angle(PI / 2.0).shape(Shape::polygon(ELL))).unwrap();
    let corners = &drawn(&world, DrawOptions::default())[0].points;
    assert_eq!(corners.len(), 6);
    for (&found, [x, y]) in corners.iter().zip(ELL.into_iter().rev()) {
        assert_near(found, [5.0 - f64::from(y), f64::from(x)], 1e-6);
    }
    let parts = drawn(&world, DrawOptions::default().convex_parts(true));
    assert!(parts.len() > 1 && (area(&parts) - 3.0).abs() < 1e-5);
    for Drawn { points, .. } in &parts {
        let at = |k: usize| points[k % points.len()];
        assert!((0..points.len()).all(|k| (at(k + 1) - at(k)).perp_dot(at(k + 2) - at(k + 1)) > 0.0));
    }

    world.remove_body(body).unwrap();
    let lines = [Shape::segment([0.0, 0.0], [1.0, 0.0]), Shape::chain(SQUARE), Shape::closed_chain(SQUARE)];
    world.add_body(Body::fixed().shapes(lines)).unwrap();
    let lengths = |item: &Drawn| item.outlines[0].windows(2).map(|ends| ends[0].distance(ends[1])).sum::<f64>();
    assert_eq!(drawn(&world, DrawOptions::default()).iter().map(lengths).collect::<Vec<_>>(), [1.0, 6.0, 8.0]);
    assert_eq!(drawn(&world, DrawOptions::default().convex_parts(true)).len(), 1 + 3 + 4);
}

#[test]
fn any_pixel_size_gives_a_finite_outline_of_bounded_length() {
    let mut world = world();
    world.add_body(Body::fixed().shape(Shape::circle(1.0))).unwrap();
    for pixel in [0.0, -1.0, 1e-300, 1e300, f64::NAN, f64::INFINITY] {
        let mut line = Vec::new();
        world.draw(&DrawOptions::default(), |item| item.figure.outlines(pixel, |points| line.extend(points))).unwrap();
        assert!((9..=1026).contains(&line.len()), "{pixel}: {}", line.len());
        assert!(line.iter().all(|point: &DVec2| (point.length() - 1.0).abs() < 1e-9));
    }
}

#[test]
fn joints_and_contacts_are_where_they_act() {
    let mut world = world();
    let floor = world.add_body(Body::fixed().at([0.0, -1.0]).shape(Shape::rectangle(20.0, 2.0))).unwrap();
    let block = world.add_body(Body::dynamic().at([3.0, 0.5]).shape(Shape::rectangle(1.0, 1.0))).unwrap();
    run(&mut world, 5);
    let contacts = &drawn(&world, DrawOptions::default().contacts(true))[2..];
    assert_eq!(contacts.iter().map(|item| item.class).collect::<Vec<_>>(), [Class::Contact; 2]);
    for x in [2.5, 3.5] {
        assert!(contacts.iter().any(|item| item.points[0].distance(DVec2::new(x, 0.0)) < 0.01), "{contacts:?}");
    }

    let pulley = Joint::pulley(floor, block, [[0.0, 5.0], [3.0, 5.0]], 1.0).anchors([0.0, 1.0], [0.0, 0.5]);
    let pulley = world.add_joint(pulley).unwrap();
    world.add_joint(Joint::weld(floor, block).enabled(false)).unwrap();
    let [_, _, rope] = &drawn(&world, DrawOptions::default())[..] else { panic!() };
    assert_eq!((rope.subject, rope.points.len()), (Subject::Joint(pulley), 4));
    rope.points
        .iter()
        .zip([[0.0, 0.0], [0.0, 5.0], [3.0, 5.0], [3.0, 1.0]])
        .for_each(|(&p, q)| assert_near(p, q, 0.01));
    assert_eq!(drawn(&world, DrawOptions::default().view([1.0, 4.0], [2.0, 6.0])), std::slice::from_ref(rope));
    assert_eq!(drawn(&world, DrawOptions::default().joints(false)).len(), 2);
    world.body_mut(block).unwrap().set_enabled(false);
    assert_eq!(drawn(&world, DrawOptions::default().contacts(true)).len(), 1);
}

#[test]
fn a_view_keeps_exactly_what_touches_it() {
    let (mut world, mut dice, far) = (world(), fastrand::Rng::with_seed(3), DVec2::new(-3e7, 5e7));
    world.add_body(Body::fixed().at(far).shape(Shape::closed_chain(SQUARE.map(|[x, y]| [4.0 * x, 20.0 * y])))).unwrap();
    for k in 0..120 {
        let place = far + DVec2::new(f64::from(k % 6) * 1.1 + 1.0 + 0.1 * dice.f64(), f64::from(k / 6) * 1.1 + 1.0);
        world.add_body(Body::dynamic().at(place).shape(Shape::circle(0.5))).unwrap();
    }
    run(&mut world, 150);
    let all = drawn(&world, DrawOptions::default().contacts(true));
    let mut contacts = 0;
    for _ in 0..30 * skerry2d_tests::effort() {
        let min = far + DVec2::new(0.1 + 4.0 * dice.f64(), 0.1 + 10.0 * dice.f64());
        let max = min + 3.0 * DVec2::new(dice.f64(), dice.f64());
        let gap = |item: &Drawn| item.points[0].distance(item.points[0].clamp(min, max));
        let seen = drawn(&world, DrawOptions::default().contacts(true).view(min, max));
        let expected = all[1..].iter().filter(|item| gap(item) <= if item.class == Class::Contact { 0.0 } else { 0.5 });
        assert_eq!(seen.len(), expected.clone().count());
        assert!(expected.into_iter().all(|item| seen.contains(item)));
        contacts += seen.iter().filter(|item| item.class == Class::Contact).count();
    }
    assert!(contacts > 50, "{contacts}");
    for max in [[-1.0, 1.0], [f64::NAN, 1.0]] {
        let refused = world.draw(&DrawOptions::default().view([0.0, 0.0], max), |_| panic!());
        assert!(matches!(refused, Err(Error::InvalidValue { .. })));
    }
}
