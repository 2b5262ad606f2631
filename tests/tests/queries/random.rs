//! Every query against brute force, on seeded random worlds.

use crate::oracle::{Figure, Scene, random_shape, scatter};
use crate::outline::{CLOSE, FLUSH, are_joined, is_on_outline};
use fastrand::Rng;
use skerry2d::CastHit;
use skerry2d::geometry::PlacedShape;
use skerry2d::prelude::*;
use skerry2d_tests::effort;

/// What rounding may move a shape's surface by.
const GRAZE: f64 = 2e-6;
/// A ray this close to a surface touches it.
const SLOP: f64 = 0.005;

type Figures = [(ShapeId, Figure)];

fn random_probe(scene: &Scene, rng: &mut Rng) -> (PlacedShape, Figure) {
    let ((shape, figure), position, angle) = (random_shape(rng), scene.spot(rng), 6.0 * rng.f64());
    (PlacedShape::new(&shape, position, angle).unwrap(), figure.posed(position, angle))
}

fn check_order(hits: &[CastHit], nearest: Option<CastHit>) {
    assert_eq!(nearest, hits.first().copied());
    assert!(hits.is_sorted_by_key(|hit| (hit.fraction, hit.shape)));
    assert!(hits.iter().all(|hit| hits.iter().filter(|other| other.shape == hit.shape).count() == 1));
}

/// The figure, and those that form one surface with it.
fn surface_of(figures: &Figures, shape: ShapeId) -> Vec<&Figure> {
    let own = &figures.iter().find(|figure| figure.0 == shape).unwrap().1;
    figures
        .iter()
        .filter(|(other, figure)| *other == shape || are_joined(own, figure))
        .map(|figure| &figure.1)
        .collect()
}

/// Whether the hit's normal is one that the outline of `surface` has within `reach` of its point.
fn is_near_outline(surface: &[&Figure], hit: &CastHit, reach: f64) -> bool {
    let normal = hit.normal.as_dvec2();
    let places = (-60..=60).flat_map(|x| (-6..=6).map(move |y| DVec2::new(f64::from(x) / 60.0, f64::from(y) / 6.0)));
    places
        .map(|place| hit.point + (normal * place.x + normal.perp() * place.y) * reach)
        .any(|point| surface.iter().any(|figure| is_on_outline(figure, point, hit.normal, FLUSH)))
}

fn check_ray(scene: &Scene, figures: &Figures, rng: &mut Rng) -> usize {
    let (origin, translation, all) = (scene.spot(rng), scatter(rng, 20.0), QueryFilter::default());
    let hits = scene.world.cast_ray_all(origin, translation, all).unwrap();
    check_order(&hits, scene.world.cast_ray(origin, translation, all).unwrap());
    assert_eq!(scene.world.cast_ray_any(origin, translation, all).unwrap(), !hits.is_empty());
    for (shape, figure) in figures {
        let hit = hits.iter().find(|hit| hit.shape == *shape);
        let clear = hit.map_or(translation, |hit| translation * hit.fraction - translation.normalize() * 1e-3);
        if figure.distance_to(origin) > 0.0 {
            assert!(
                figure.distance(&Figure::path(&[origin, origin + clear])) > 0.0,
                "{shape} is entered before {hit:?}"
            );
        } else {
            let inside = (0..=200).map(|k| figure.distance_to(origin + clear * f64::from(k) / 200.0) <= 0.0);
            assert!(inside.is_sorted_by_key(|inside| !inside), "{shape} is entered again before {hit:?}");
            // Close to a concave corner, the gap that the ray has crossed may be very narrow.
            let is_after_gap = |hit: &CastHit| {
                [1e-3, 1e-4, 1e-5]
                    .iter()
                    .any(|&back| figure.distance_to(hit.point - translation.normalize() * back) > 0.0)
            };
            assert!(hit.is_none_or(is_after_gap), "{hit:?} is on an inner face");
        }
        if let Some(hit) = hit {
            assert!(hit.point.distance(origin + translation * hit.fraction) < 1e-9);
            assert!(figure.distance_to(hit.point).abs() < CLOSE && hit.normal.as_dvec2().dot(translation) < 0.0);
            let is_on_joined_surface = || {
                let surface = surface_of(figures, *shape);
                surface.len() > 1 && is_near_outline(&surface, hit, SLOP)
            };
            let is_own = is_on_outline(figure, hit.point, hit.normal, CLOSE);
            assert!(is_own || is_on_joined_surface(), "{hit:?} from {origin} has the wrong normal on {figure:?}");
        }
    }
    hits.len()
}

fn check_shape_cast(scene: &Scene, figures: &Figures, rng: &mut Rng) -> usize {
    let ((probe, mover), translation) = (random_probe(scene, rng), scatter(rng, 10.0));
    let hits = scene.world.cast_shape_all(&probe, translation, QueryFilter::default()).unwrap();
    check_order(&hits, scene.world.cast_shape(&probe, translation, QueryFilter::default()).unwrap());
    for (shape, figure) in figures {
        let hit = hits.iter().find(|hit| hit.shape == *shape);
        let sweeps = |aside: f64| mover.posed(translation.normalize().perp() * aside, 0.0).sweeps(translation, figure);
        assert!([0.0, GRAZE, -GRAZE].into_iter().any(|aside| sweeps(aside) == hit.is_some()), "{shape}: {hit:?}");
        assert_eq!(hit.is_some_and(|hit| hit.fraction == 0.0), mover.distance(figure) <= 0.0, "{shape}");
        if let Some(hit) = hit.filter(|hit| hit.fraction > 0.0) {
            let moved = mover.posed(translation * hit.fraction, 0.0);
            assert!(
                !mover.sweeps(translation * hit.fraction - translation.normalize() * 1e-3, figure),
                "{hit:?} is late"
            );
            let is_own = is_on_outline(figure, hit.point, hit.normal, CLOSE)
                && is_on_outline(&moved, hit.point, -hit.normal, CLOSE);
            // Under a joined surface, the hit is where the mover crosses that.
            let is_on_joined_surface = || {
                let surface = surface_of(figures, *shape);
                surface.len() > 1
                    && surface.iter().any(|figure| is_on_outline(figure, hit.point, hit.normal, FLUSH))
                    && moved.distance_to(hit.point) < moved.depth_under(hit.point, hit.normal) + 2.0 * FLUSH
            };
            assert!(
                is_own || is_on_joined_surface(),
                "{hit:?} has the wrong point or normal for {moved:?} on {:?}",
                surface_of(figures, *shape)
            );
        }
    }
    hits.len()
}

/// Each contact of a disc is on its shape's outline, at the depth that it says, and each shape within the margin has one.
fn check_contacts(scene: &Scene, figures: &Figures, rng: &mut Rng) -> usize {
    let (center, radius, margin) = (scene.spot(rng), 0.05 + rng.f32(), 0.5 * rng.f32());
    let disc = PlacedShape::new(&Shape::circle(radius), center, 0.0).unwrap();
    let contacts = scene.world.shape_contacts(&disc, margin, QueryFilter::default()).unwrap();
    // From inside, the way out of one convex part need not be that of the whole shape.
    let is_outside = |figure: &Figure| figure.distance_to(center) > 0.0;
    for (shape, figure) in figures.iter().filter(|(shape, _)| surface_of(figures, *shape).len() == 1) {
        let own = Vec::from_iter(contacts.iter().filter(|contact| contact.shape == *shape));
        let depth = f64::from(radius) - figure.distance_to(center);
        if (depth + f64::from(margin)).abs() > CLOSE {
            assert_eq!(own.is_empty(), depth < -f64::from(margin), "{shape} at {depth}: {own:?}");
        }
        for contact in own.iter().filter(|_| is_outside(figure)) {
            let is_on_side = figure.sides().any(|side| is_on_outline(&side, contact.point, contact.normal, CLOSE));
            let height = (center - contact.point).dot(contact.normal.as_dvec2());
            let is_under_center = (center - contact.point).reject_from(contact.normal.as_dvec2()).length() < FLUSH;
            assert!(is_on_side && is_under_center, "{contact:?} is not under {center}");
            assert!((f64::from(radius - contact.depth) - height).abs() < CLOSE, "{contact:?} is at {height}");
            assert!((f64::from(own[0].depth) - depth).abs() < CLOSE, "{own:?} against {depth}");
        }
    }
    contacts.len()
}

fn check_overlaps(scene: &Scene, figures: &Figures, rng: &mut Rng) -> usize {
    let (min, all) = (scene.spot(rng), QueryFilter::default());
    let max = min + scatter(rng, 4.0).abs();
    let area = Figure { points: vec![min, min.with_x(max.x), max, min.with_y(max.y)], filled: true, radius: 0.0 };
    let (probe, figure) = random_probe(scene, rng);
    let mut count = 0;
    for (found, probe) in [
        (scene.world.overlap_point(min, all).unwrap(), Figure::path(&[min])),
        (scene.world.overlap_box(min, max, all).unwrap(), area),
        (scene.world.overlap_shape(&probe, all), figure),
    ] {
        let overlaps = |(shape, figure): &&(ShapeId, Figure)| match figure.distance(&probe) {
            // Sharp figures that overlap, however deeply, are at zero.
            gap if gap != 0.0 && gap.abs() < GRAZE => found.contains(shape),
            gap => gap <= 0.0,
        };
        let expected: Vec<_> = figures.iter().filter(overlaps).map(|shape| shape.0).collect();
        assert_eq!(found, expected, "{probe:?}");
        count += found.len();
    }
    count
}

fn check_distance(scene: &Scene, figures: &Figures, rng: &mut Rng) -> usize {
    let [(a, first), (b, second)] = [(); 2].map(|()| &figures[rng.usize(..figures.len())]);
    let (found, expected) = (scene.world.distance(*a, *b).unwrap(), first.distance(second));
    if expected <= 0.0 {
        assert!(found.distance <= 0.0);
        return 0;
    }
    let [on_first, on_second] = found.points;
    assert!((f64::from(found.distance) - expected).abs() < CLOSE, "{found:?} against {expected}");
    assert!(first.distance_to(on_first).abs() < CLOSE && second.distance_to(on_second).abs() < CLOSE);
    assert!(on_second.distance(on_first + found.normal.as_dvec2() * expected) < CLOSE);
    1
}

fn check_all(scene: &Scene, rng: &mut Rng) {
    let figures = scene.figures();
    let mut repeat = |check: fn(&Scene, &Figures, &mut Rng) -> usize, times: usize| {
        assert!((0..times).map(|_| check(scene, &figures, rng)).sum::<usize>() > 0, "nothing was found to check");
    };
    repeat(check_ray, 40);
    repeat(check_shape_cast, 12);
    repeat(check_overlaps, 20);
    repeat(check_contacts, 40);
    repeat(check_distance, 20);
}

fn check_through_edits(seed: u64, center: DVec2) {
    let rng = &mut Rng::with_seed(seed);
    let mut scene = Scene::new(rng, center);
    check_all(&scene, rng);
    let (saved, shapes) = (scene.world.snapshot(), scene.shapes.clone());
    for edit in [Scene::teleport, Scene::remove, Scene::add] {
        (0..8).for_each(|_| edit(&mut scene, rng));
        check_all(&scene, rng);
    }
    (0..5).for_each(|_| scene.world.step(1.0 / 60.0).unwrap());
    check_all(&scene, rng);
    scene.world.restore(&saved);
    scene.shapes = shapes;
    check_all(&scene, rng);
}

#[test]
fn queries_are_right_after_every_edit() {
    (0..3 * effort()).for_each(|seed| check_through_edits(seed, DVec2::ZERO));
}

/// In these worlds shapes touch by chance, and a cast reaches one deep inside another or lands in an inner corner.
#[test]
fn queries_are_right_in_worlds_with_chance_seams() {
    let seeds = [88, 93, 434, 453, 454, 574, 686, 690, 1194, 1259, 1392, 1640, 1726, 1791, 3932, 4263, 4508, 4624];
    let more = [4940, 5354, 5475, 7259, 8252, 8909, 17253, 26661];
    seeds.into_iter().chain(more).for_each(|seed| check_through_edits(seed, DVec2::ZERO));
}

fn check_touching_pair(seed: u64) {
    let rng = &mut Rng::with_seed(seed);
    let scene = Scene::of_touching_pair(rng);
    let figures = scene.figures();
    for _ in 0..100 {
        check_ray(&scene, &figures, rng);
        check_shape_cast(&scene, &figures, rng);
    }
}

#[test]
fn shapes_that_touch_by_chance_give_hits_on_their_outlines() {
    // Few seeds have a hit far from the seam that another face could take over. These do.
    let hard =
        [60, 84, 94, 121, 650, 833, 1446, 1616, 4948, 5982, 6302, 6660, 6848, 7077, 8827, 8907, 9215, 9467, 9542];
    hard.into_iter().chain([10961, 11209, 17015]).chain(0..10 * effort()).for_each(check_touching_pair);
}

#[test]
fn queries_are_as_exact_100_km_away() {
    (3..3 + 3 * effort()).for_each(|seed| check_through_edits(seed, DVec2::new(100_000.3, -100_000.7)));
}

#[test]
fn a_batch_of_rays_gives_what_each_does_alone() {
    for seed in 0..2 * effort() {
        let rng = &mut Rng::with_seed(seed);
        let scene = Scene::new(rng, DVec2::ZERO);
        let mut world = World::new(Settings::default().threads(1 + seed as usize % 2 * 3)).unwrap();
        world.restore(&scene.world.snapshot());
        let mut hits = Vec::new();
        for (count, types) in [(2000, &[BodyType::Static, BodyType::Dynamic][..]), (0, &[]), (90, &[BodyType::Dynamic])]
        {
            let filter = QueryFilter::default().body_types(types);
            let mut rays: Vec<_> = (0..count).map(|_| (scene.spot(rng), scatter(rng, 20.0))).collect();
            let alone: Vec<_> =
                rays.iter().map(|&(origin, way)| world.cast_ray(origin, way, filter).unwrap()).collect();
            assert!(count == 0 || (alone.contains(&None) && alone.iter().any(Option::is_some)));
            world.cast_rays(&rays, filter, &mut hits).unwrap();
            assert_eq!(hits, alone);

            rays.push((DVec2::ZERO, DVec2::NAN));
            assert!(world.cast_rays(&rays, filter, &mut hits).is_err());
            assert_eq!(hits, alone);
        }
    }
}

/// The broadphase skips whole branches by their groups and types. A predicate gives it nothing to skip by.
#[test]
fn a_filter_that_prunes_sees_what_a_predicate_does() {
    for seed in 0..3 * effort() {
        let rng = &mut Rng::with_seed(seed);
        let mut scene = Scene::new(rng, DVec2::ZERO);
        for round in 0..6 {
            for &(shape, body, _) in &scene.shapes {
                let mut shape = scene.world.shape_mut(shape).unwrap();
                match rng.u8(..8) {
                    0 | 1 => shape.set_filter(
                        InteractionFilter::default().collision(rng.u32(..4) << [0, 16, 30][rng.usize(..3)], 7),
                    ),
                    2 => shape.set_sensor(rng.bool()),
                    3 => shape.set_fluid(rng.bool().then(Fluid::default)).unwrap(),
                    4 => scene.world.body_mut(body).unwrap().set_body_type(rng.choice(TYPES).unwrap()),
                    _ => {}
                }
            }
            (0..round % 2).for_each(|_| scene.world.step(1.0 / 60.0).unwrap());
            (0..100).for_each(|_| check_pruning(&scene, rng));
        }
    }
}

const TYPES: [BodyType; 3] = [BodyType::Static, BodyType::Kinematic, BodyType::Dynamic];

fn check_pruning(scene: &Scene, rng: &mut Rng) {
    let world = &scene.world;
    let mask = [1, 2, 1 << 16, 3 << 30, u32::MAX][rng.usize(..5)];
    let types = &TYPES[rng.usize(..2)..rng.usize(2..=3)];
    let [sensors, fluids] = [(); 2].map(|()| rng.bool());
    let pruning = QueryFilter::default().collision(1, mask).body_types(types).sensors(sensors).fluids(fluids);
    let is_seen = |shape: ShapeId, _| {
        let shape = world.shape(shape).unwrap();
        shape.filter().group_and_mask(InteractionKind::Collision)[0] & mask != 0
            && types.contains(&shape.body().body_type())
            && (sensors || !shape.is_sensor())
            && (fluids || shape.fluid().is_none())
    };
    let plain = QueryFilter::default().predicate(&is_seen);
    let origin = scene.spot(rng);
    let way = scatter(rng, 20.0);
    assert_eq!(world.cast_ray_all(origin, way, pruning), world.cast_ray_all(origin, way, plain));
    assert_eq!(
        world.overlap_box(origin, origin + way.abs(), pruning),
        world.overlap_box(origin, origin + way.abs(), plain)
    );
}

#[test]
fn many_threads_may_ask_at_once() {
    let scene = Scene::new(&mut Rng::with_seed(6), DVec2::ZERO);
    std::thread::scope(|scope| {
        for seed in 0..4 {
            let scene = &scene;
            let mut rng = Rng::with_seed(seed);
            scope.spawn(move || (0..effort()).for_each(|_| check_all(scene, &mut rng)));
        }
    });
}

/// Single precision misplaces the end of such a probe by metres, so its box must allow for that.
#[test]
fn the_end_of_a_vast_probe_finds_all_that_it_touches() -> Result<(), Error> {
    let mut world = World::new(Settings::default())?;
    for place in 0..900 {
        let position = [place % 30 - 15, place / 30 - 15].map(|cell| 4.0 * f64::from(cell));
        world.add_body(Body::fixed().at(position).shape(Shape::circle(1.9)))?;
    }
    let mut touches = 0;
    for seed in 0..20 * effort() {
        let angle = 6.3 * Rng::with_seed(seed).f64();
        let probe = PlacedShape::new(&Shape::segment([0.0, 0.0], [0.0, 1e9]), [0.0, 0.0], angle)?;
        let filter = QueryFilter::default();
        let overlaps = world.overlap_shape(&probe, filter);
        let contacts = world.shape_contacts(&probe, 0.0, filter)?;
        for shape in
            world.shapes().filter(|shape| skerry2d::geometry::distance(&shape.placed(), &probe).distance < -0.1)
        {
            assert!(overlaps.contains(&shape.id()), "seed {seed}");
            assert!(contacts.iter().any(|contact| contact.shape == shape.id()), "seed {seed}");
            touches += 1;
        }
    }
    assert!(touches > 100);
    Ok(())
}

#[test]
fn the_nearest_point_is_right_from_so_far_off_that_rounding_flattens_the_shape() -> Result<(), Error> {
    for seed in 0..200 * effort() {
        let mut rng = Rng::with_seed(seed);
        let mut world = World::new(Settings::default())?;
        world.add_body(Body::fixed().angle(6.0 * rng.f64()).shape(random_shape(&mut rng).0))?;
        let point = DVec2::new(9e14, 9e14 * rng.f64());
        let nearest = world.nearest_point(point, f64::INFINITY, QueryFilter::default())?.unwrap();
        assert!((nearest.distance / point.length() - 1.0).abs() < 1e-5, "seed {seed}: {nearest:?}");
    }
    Ok(())
}
