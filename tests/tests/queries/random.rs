//! Every query against brute force, on seeded random worlds.

use crate::oracle::{Figure, Scene, random_shape, scatter};
use fastrand::Rng;
use skerry2d::CastHit;
use skerry2d::geometry::PlacedShape;
use skerry2d::prelude::*;
use skerry2d_tests::effort;

/// What single-precision shapes a few metres across may be out by.
const CLOSE: f64 = 2e-5;
/// What rounding may move one such shape's surface by.
const GRAZE: f64 = 2e-6;
const FLUSH: f64 = 1e-3 + CLOSE;
const SLOP: f64 = 0.005;
/// No random shape is wider.
const WIDEST: f64 = 5.2;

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

/// Whether the point is on the figure's surface, and the normal leads straight off it.
fn is_normal_of(figure: &Figure, point: DVec2, normal: Vec2) -> bool {
    let height = |lift: f64| figure.distance_to(point + normal.as_dvec2() * lift);
    // Close to a concave corner, the way off soon nears the other face.
    height(0.0).abs() < CLOSE
        && [1e-4, 1e-5, 2e-6].into_iter().any(|lift| height(2.0 * lift) - height(lift) > 0.9 * lift)
}

/// Whether a ray lands in a corner, where the way off one side runs into the next at once, and has that side's normal.
fn is_normal_in_corner(figure: &Figure, hit: &CastHit) -> bool {
    let sides = Vec::from_iter(figure.sides().filter(|side| side.distance_to(hit.point).abs() < CLOSE));
    sides.len() > 1 && sides.iter().any(|side| is_normal_of(side, hit.point, hit.normal))
}

/// Whether the mover is on or in another shape too. If that lies flush by chance, the normal is their joined surface's.
fn may_be_at_seam(figures: &Figures, hit: &CastHit, mover: &Figure) -> bool {
    figures.iter().any(|(shape, other)| *shape != hit.shape && other.distance(mover) < FLUSH)
}

/// Whether a ray's hit is within the slop under another shape's surface, and has that surface's normal. Under a solid
/// floor it is inside the floor, but under a bare line it is in the open.
fn is_just_under_floor(figures: &Figures, hit: &CastHit) -> bool {
    figures.iter().any(|(shape, floor)| {
        let depth = floor.distance_to(hit.point);
        let above = hit.point + hit.normal.as_dvec2() * depth;
        *shape != hit.shape && depth < SLOP && is_normal_of(floor, above, hit.normal)
    })
}

/// Whether the hit is that of a mover sunk in a floor: on the surface of another shape, and straight above a place where
/// the mover touches the struck one. That place is in the floor, or anywhere under one that is a bare line.
fn is_over_sunk_touch(figures: &Figures, hit: &CastHit, struck: &Figure, mover: &Figure) -> bool {
    const STEP: f64 = 1e-4;
    let mut floors =
        figures.iter().filter(|(shape, other)| *shape != hit.shape && is_normal_of(other, hit.point, hit.normal));
    floors.any(|(_, floor)| {
        let is_line = !floor.filled && floor.radius == 0.0;
        let under = (0..(WIDEST / STEP) as u32).map(|step| hit.point - hit.normal.as_dvec2() * STEP * f64::from(step));
        let mut in_floor = under.take_while(|&point| is_line || floor.distance_to(point) < STEP);
        in_floor.any(|point| [struck, mover].iter().all(|figure| figure.distance_to(point).abs() < STEP))
    })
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
            let is_exact = is_normal_of(figure, hit.point, hit.normal) || is_normal_in_corner(figure, hit);
            assert!(
                is_exact
                    || may_be_at_seam(figures, hit, &Figure::path(&[hit.point]))
                    || is_just_under_floor(figures, hit),
                "{hit:?} has the wrong normal"
            );
        }
    }
    hits.len()
}

fn check_shape_cast(scene: &Scene, figures: &Figures, rng: &mut Rng) -> usize {
    check_shape_cast_within(GRAZE, scene, figures, rng)
}

/// A mover that cuts no deeper than `graze` into a shape may hit or miss it.
fn check_shape_cast_within(graze: f64, scene: &Scene, figures: &Figures, rng: &mut Rng) -> usize {
    let ((probe, mover), translation) = (random_probe(scene, rng), scatter(rng, 10.0));
    let hits = scene.world.cast_shape_all(&probe, translation, QueryFilter::default()).unwrap();
    check_order(&hits, scene.world.cast_shape(&probe, translation, QueryFilter::default()).unwrap());
    for (shape, figure) in figures {
        let hit = hits.iter().find(|hit| hit.shape == *shape);
        let sweeps = |aside: f64| mover.posed(translation.normalize().perp() * aside, 0.0).sweeps(translation, figure);
        assert!([0.0, graze, -graze].into_iter().any(|aside| sweeps(aside) == hit.is_some()), "{shape}: {hit:?}");
        assert_eq!(hit.is_some_and(|hit| hit.fraction == 0.0), mover.distance(figure) <= 0.0, "{shape}");
        if let Some(hit) = hit.filter(|hit| hit.fraction > 0.0) {
            let moved = mover.posed(translation * hit.fraction, 0.0);
            assert!(
                !mover.sweeps(translation * hit.fraction - translation.normalize() * 1e-3, figure),
                "{hit:?} is late"
            );
            // Backing the whole mover off could bring another of its parts nearer, so each side is probed at the hit.
            let is_exact = is_normal_of(figure, hit.point, hit.normal) && is_normal_of(&moved, hit.point, -hit.normal);
            assert!(is_exact || may_be_at_seam(figures, hit, &moved), "{hit:?} has the wrong point or normal");
            // At a seam the point moves to the face that stands in for the hit, which may be a neighbour's.
            let is_near = |figure: &Figure| figure.distance_to(hit.point).abs() < SLOP;
            assert!(
                (is_near(figure) && is_near(&moved)) || is_over_sunk_touch(figures, hit, figure, &moved),
                "{hit:?} has the wrong point"
            );
        }
    }
    hits.len()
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

/// In this world a capsule touches a rounded polygon by chance, and covers one of its corners deeply.
#[test]
fn a_hit_deep_in_another_shape_keeps_its_own_point_and_normal() {
    check_through_edits(88, DVec2::ZERO);
}

/// In these worlds a mover that is sunk in a polygon, or through a segment, meets a shape that is level with it by chance.
#[test]
fn a_sunk_mover_gets_a_point_on_the_floor_above_its_touch() {
    [93, 434, 453, 1259, 1392, 1640].into_iter().for_each(|seed| check_through_edits(seed, DVec2::ZERO));
}

/// In these worlds a hit lies in a third shape, and another face of the struck one is open but out of the mover's reach.
#[test]
fn a_buried_hit_does_not_move_round_a_corner() {
    [454, 574, 686, 690].into_iter().for_each(|seed| check_through_edits(seed, DVec2::ZERO));
}

/// In these worlds a hit lies in a rounded polygon, and a side between two of its parts is level with the struck shape.
#[test]
fn a_buried_hit_does_not_move_to_an_inner_side() {
    [1194, 1726].into_iter().for_each(|seed| check_through_edits(seed, DVec2::ZERO));
}

/// In these worlds a hit lies deep in a shape that touches the struck one, under no face or under a hidden one.
#[test]
fn a_buried_hit_moves_only_to_the_surface_straight_above_it() {
    let seeds = [1791, 3932, 4263, 4508, 4624, 4940, 5475, 7259, 8909, 17253];
    seeds.into_iter().for_each(|seed| check_through_edits(seed, DVec2::ZERO));
}

/// In these worlds a ray lands within 0.02 mm of a concave corner.
#[test]
fn a_ray_into_an_inner_corner_gets_the_normal_of_one_side() {
    [5354, 8252].into_iter().for_each(|seed| check_through_edits(seed, DVec2::ZERO));
}

/// In these worlds a buried hit is on a face that goes on, within 1 mm, in one that begins over half a metre away.
#[test]
fn a_hit_stays_in_place_on_a_face_that_is_almost_in_line_with_the_next() {
    check_through_edits(26661, DVec2::ZERO);
    [9542, 11209].into_iter().for_each(check_touching_pair);
}

fn check_touching_pair(seed: u64) {
    let rng = &mut Rng::with_seed(seed);
    let scene = Scene::of_touching_pair(rng);
    let figures = scene.figures();
    for _ in 0..100 {
        check_ray(&scene, &figures, rng);
        // These shapes have a seam, over which a mover slides without feeling a step as low as this.
        check_shape_cast_within(FLUSH, &scene, &figures, rng);
    }
}

#[test]
fn shapes_that_are_flush_by_chance_keep_their_own_surfaces() {
    // Few seeds have a hit far from the seam that another face could take over. These do.
    let hard = [84, 650, 1616, 60, 94, 121];
    hard.into_iter().chain(0..10 * effort()).for_each(check_touching_pair);
}

/// In these worlds a mover is deep in both shapes, and one has an open face far away that is over the hit.
#[test]
fn a_face_that_does_not_run_into_the_struck_part_makes_no_valley() {
    let seeds = [1446, 4948, 5982, 6302, 6660, 6848, 7077, 8827, 8907, 9215, 9467, 10961, 17015];
    seeds.into_iter().for_each(check_touching_pair);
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
