//! The four promises: equal calls give equal bits on any threads, at any vector width, across any restore, and in
//! one island whatever happens in the others.

mod caches;
mod large;
mod plans;

use skerry2d::prelude::*;
use skerry2d::{JointKind, Result, testing};
use skerry2d_tests::scenes::{self, Scene};
use skerry2d_tests::{DT, Order, Restores, Trace, Way, goldens};
use std::sync::LazyLock;

static PLAIN: LazyLock<[Trace; scenes::ALL.len()]> = LazyLock::new(|| scenes::ALL.map(|scene| Way::PLAIN.run(&scene)));

/// Compares every step's hash and events, in order, and the last snapshot's bytes.
fn assert_changes_nothing(ways: impl IntoIterator<Item = Way>) {
    for way in ways {
        for (scene, plain) in scenes::ALL.iter().zip(&*PLAIN) {
            let trace = way.run(scene);
            for step in 0..plain.hashes.len() {
                assert_eq!(trace.events[step], plain.events[step], "{}, step {}, {way:?}", scene.name, step + 1);
                assert_eq!(trace.hashes[step], plain.hashes[step], "{}, step {}, {way:?}", scene.name, step + 1);
            }
            assert!(trace.bytes == plain.bytes, "{}: the last snapshots differ, {way:?}", scene.name);
        }
    }
}

#[test]
fn scenes_reach_their_golden_hashes() {
    for (scene, trace) in scenes::ALL.iter().zip(&*PLAIN) {
        goldens::check(scene, trace).unwrap_or_else(|cause| panic!("{cause}"));
    }
}

#[test]
fn goldens_change_only_with_the_simulation_version() {
    let (old, lines) =
        ("simulation version 3\npile 10:aa\n", |text: &str| text.lines().map(String::from).collect::<Vec<_>>());
    assert!(goldens::renewed(old, 3, &lines("pile 10:bb")).unwrap_err().contains("raise SIMULATION_VERSION"));
    assert!(goldens::renewed(old, 2, &lines("pile 10:aa")).is_err());
    assert_eq!(goldens::renewed(old, 4, &lines("pile 10:bb")).unwrap(), "simulation version 4\npile 10:bb\n");
    assert_eq!(goldens::renewed(old, 3, &lines("pile 10:aa\nnew 5:cc")).unwrap(), format!("{old}new 5:cc\n"));
}

#[test]
fn threads_change_no_result_and_no_event_order() {
    // Small packs give even the small scenes something to share.
    assert_changes_nothing([2, 3, 7, 8, 16].map(|threads| Way { threads, pack_size: Some(8), ..Way::PLAIN }));
    assert_changes_nothing([2, 16].map(|threads| Way { threads, ..Way::PLAIN }));
}

#[test]
fn vector_levels_change_no_result() {
    assert_changes_nothing(testing::simd_levels().into_iter().map(|level| Way { level: Some(level), ..Way::PLAIN }));
}

#[test]
fn pack_sizes_change_no_result() {
    assert_changes_nothing([1, 37, u32::MAX].map(|size| Way { pack_size: Some(size), ..Way::PLAIN }));
}

#[test]
fn the_order_of_finishing_changes_no_result() {
    let ways = [(1, Order::Reversed), (1, Order::Shuffled(1)), (3, Order::Shuffled(2))];
    assert_changes_nothing(ways.map(|(threads, order)| Way { threads, order, pack_size: Some(4), ..Way::PLAIN }));
}

#[test]
fn parallel_collision_changes_no_result_and_no_event_order() {
    let ways = [(1, Order::Shuffled(3)), (2, Order::Usual), (3, Order::Reversed), (8, Order::Shuffled(4))];
    let parallel = Way { parallel_collision: true, pack_size: Some(4), ..Way::PLAIN };
    assert_changes_nothing(ways.map(|(threads, order)| Way { threads, order, ..parallel }));
    assert_changes_nothing([Way { threads: 2, restores: Restores::InMemory(0.1), pack_size: Some(40), ..parallel }]);
}

#[test]
fn restoring_in_memory_changes_no_result() {
    assert_changes_nothing([Way { restores: Restores::InMemory(0.1), ..Way::PLAIN }]);
}

#[test]
fn restoring_from_bytes_at_another_thread_count_changes_no_result() {
    let way = |share| Way { threads: 3, pack_size: Some(50), restores: Restores::ThroughBytes(share), ..Way::PLAIN };
    assert_changes_nothing([0.03, 1.0].map(way));
}

#[test]
fn the_caches_skip_only_what_is_certain() {
    assert_changes_nothing([Way { checks_caches: true, ..Way::PLAIN }]);
}

/// The suite proves nothing about what its scenes never do.
#[test]
fn the_scenes_use_every_feature() {
    let (mut seen, mut note) = (std::collections::BTreeSet::new(), Vec::new());
    for scene in &scenes::ALL {
        let mut world = Way::PLAIN.world();
        (scene.build)(&mut world).unwrap();
        note.extend(world.joints().map(|joint| format!("{:?}", joint.kind())));
        for _ in 0..scene.steps {
            scene.edit(&mut world);
            Scene::step(&mut world);
            let stats = world.stats();
            let facts = [
                (stats.boosted_islands > 0, "boost"),
                (stats.swept_bodies > 0, "sweep"),
                (stats.largest_island > 1000 && stats.constraints > 2000, "giant"),
                (world.arbiters().any(|pair| pair.is_ignored()), "ignored"),
                (world.characters().any(|own| own.ground().is_some_and(|on| on.velocity.y > 0.1)), "riding"),
            ];
            seen.extend(facts.into_iter().filter(|(holds, _)| *holds).map(|(_, name)| name.to_owned()));
            seen.extend(world.events().iter().map(|event| match event {
                Event::Begin(pair) => format!("Begin {:?}", pair.kind),
                Event::End(pair) => format!("End {:?}", pair.kind),
                _ => format!("{event:?}").split(['(', ' ']).next().unwrap().to_owned(),
            }));
        }
        testing::check_invariants(&world).unwrap();
    }
    seen.extend(note);
    use JointKind::*;
    let joints = [Revolute, Prismatic, Distance, Weld, Wheel, Gear, Pulley, LinearMotor, Target, AxisLock]
        .map(|kind| format!("{kind:?}"));
    let pairs = ["Collision", "Sensor", "Fluid"].map(|kind| [format!("Begin {kind}"), format!("End {kind}")]);
    let others =
        ["boost", "sweep", "giant", "ignored", "riding", "Hit", "Sleep", "Wake", "JointBroke"].map(String::from);
    for feature in joints.iter().chain(pairs.as_flattened()).chain(&others) {
        assert!(seen.contains(feature), "no scene has {feature}");
    }
}

#[test]
fn the_crane_scene_gains_boosts_and_direct_solves_and_loses_them() {
    let scene = scenes::ALL.iter().find(|scene| scene.name == "crane").unwrap();
    let mut world = Way::PLAIN.world();
    (scene.build)(&mut world).unwrap();
    let mut boosts = Vec::new();
    let mut direct = Vec::new();
    for _ in 0..scene.steps {
        scene.edit(&mut world);
        Scene::step(&mut world);
        direct.push(world.joints().filter(|joint| testing::is_direct(&world, joint.id())).count());
        boosts.push(world.bodies().map(|body| testing::need(&world, body.id())).collect::<Vec<_>>());
    }
    let changes = || boosts.windows(2).flat_map(|steps| steps[0].iter().zip(&steps[1]));
    assert!(changes().any(|(before, after)| *before > 1.0 && after > before), "no boost rises");
    assert!(changes().any(|(before, after)| *after > 1.0 && after < before), "no boost falls");
    assert!(direct.windows(2).any(|steps| steps[1] > steps[0]), "no chain goes to the direct solve");
    assert!(direct.windows(2).any(|steps| steps[1] < steps[0]), "no chain goes back to the lanes");
}

const STRANGER: u64 = 0xdead;

/// The bits of every body that is not a stranger, in the order of their ids.
fn own_bits(world: &World) -> Vec<[u64; 7]> {
    let bits = |body: skerry2d::BodyRef| {
        let ([x, y], [vx, vy]) = (body.center_of_mass().to_array(), body.velocity().as_dvec2().to_array());
        [x, y, body.precise_angle(), vx, vy, body.angular_velocity().into(), body.is_asleep().into()].map(f64::to_bits)
    };
    world.bodies().filter(|body| body.user_data() != STRANGER).map(bits).collect()
}

/// Adds islands that make a block or a pack do all its optional work: bounce, rolling, boost, sweeps and joints.
fn add_strangers(world: &mut World, x: f64) -> Result<()> {
    let body = |kind, dx: f64, y: f64, shape| Body::new(kind).at([x + dx, y]).shape(shape).user_data(STRANGER);
    let mut add = |dx, y, shape| world.add_body(body(BodyType::Dynamic, dx, y, shape));
    add(0.0, 2.0, Shape::circle(0.5).restitution(0.9).rolling_resistance(0.1))?;
    add(2.0, 0.5, Shape::rectangle(1.0, 1.0))?;
    add(2.0, 1.5, Shape::rectangle(1.0, 1.0).density(1000.0))?;
    add(4.0, 0.5, Shape::circle(0.5).sensor(true))?;
    let (a, b) = (add(6.0, 1.0, Shape::circle(0.3))?, add(7.0, 1.0, Shape::circle(0.3))?);
    world.add_joint(Joint::revolute(a, b).motor(1.0, 1.0))?;
    world.add_body(body(BodyType::Dynamic, 9.0, 5.0, Shape::circle(0.1)).velocity([0.0, -200.0]).bullet(true))?;
    world.add_body(body(BodyType::Kinematic, 12.0, 9.0, Shape::circle(1.0)).velocity([0.0, 300.0]))?;
    world.add_body(body(BodyType::Static, 0.0, -1.0, Shape::rectangle(30.0, 2.0))).map(drop)
}

#[test]
fn an_island_keeps_its_bits_whatever_happens_elsewhere() {
    // The random edits would pick on the strangers too.
    for scene in scenes::ALL.iter().filter(|scene| scene.name != scenes::EDITS.name) {
        let (mut alone, mut shared) = (Way::PLAIN.world(), Way::PLAIN.world());
        add_strangers(&mut shared, -5000.0).unwrap();
        [&mut alone, &mut shared].into_iter().for_each(|world| (scene.build)(world).unwrap());
        add_strangers(&mut shared, 5000.0).unwrap();
        for step in 1..=scene.steps {
            for world in [&mut alone, &mut shared] {
                scene.edit(world);
                Scene::step(world);
            }
            assert!(own_bits(&alone) == own_bits(&shared), "{}, step {step}", scene.name);
        }
    }
}

#[test]
fn islands_on_one_floor_do_not_feel_each_other() -> Result<()> {
    let (mut alone, mut shared) = (Way::PLAIN.world(), Way::PLAIN.world());
    let floor = Body::fixed().at([0.0, -1.0]).shape(Shape::rectangle(200.0, 2.0));
    let block =
        |x, k: u8| Body::dynamic().at([x, 0.6 + 1.1 * f64::from(k)]).angle(0.1).shape(Shape::rectangle(1.0, 1.0));
    let stranger = |k| block(40.0, k).user_data(STRANGER);
    alone.add_body(floor.clone()).and(shared.add_body(floor))?;
    let mut visitor = shared.add_body(stranger(9))?;
    for k in 0..8 {
        alone.add_body(block(0.0, k)).and(shared.add_body(block(0.0, k))).and(shared.add_body(stranger(k)))?;
    }
    for step in 0..300 {
        if step % 20 == 0 {
            shared.remove_body(visitor)?;
            visitor = shared.add_body(stranger(3).velocity([0.0, -50.0]).mass(500.0))?;
        }
        alone.step(DT).and(shared.step(DT))?;
        assert!(own_bits(&alone) == own_bits(&shared), "step {step}");
    }
    Ok(())
}

#[test]
fn asking_for_events_and_reading_the_world_change_no_result() {
    let scene = &scenes::ALL[0];
    let mut worlds = [0.0, 1e9].map(|speed| World::new(Settings::default().threads(1).hit_speed(speed)).unwrap());
    worlds.iter_mut().for_each(|world| (scene.build)(world).unwrap());
    let mut hits = [0, 0];
    for _ in 0..scene.steps {
        for (world, hits) in worlds.iter_mut().zip(&mut hits) {
            Scene::step(world);
            *hits += world.events().iter().filter(|event| matches!(event, Event::Hit(_))).count();
        }
        assert!(worlds[0].overlap_point([0.0, 2.0], QueryFilter::default()).is_ok_and(|shapes| !shapes.is_empty()));
        assert_eq!(worlds[0].state_hash(), worlds[1].state_hash());
    }
    assert!(hits[0] > 0 && hits[1] == 0);
}

/// Only a scene this large has several waves of ordinary packs, several stretches of pairs, and a burst at its start.
#[test]
fn a_large_lattice_finds_every_pair_and_goes_on_alike_from_bytes() -> Result<()> {
    const SIDE: usize = 200;
    let mut world = Way::PLAIN.world();
    world.set_gravity([0.0, 0.0])?;
    // Pairs of rows touch each other, and all other neighbours are near but apart.
    let place = |k: usize| [(k % SIDE) as f64 * 1.01, (k / SIDE) as f64 * 1.01 + (k / SIDE / 2) as f64 * 0.03];
    let disc = |k: usize| Body::dynamic().at(place(k)).shape(Shape::circle(0.5));
    let discs: Vec<BodyId> = (0..SIDE * SIDE).map(|k| world.add_body(disc(k))).collect::<Result<_>>()?;
    world.step(DT)?;
    assert_eq!(world.events().len(), SIDE * (SIDE - 1) + SIDE * SIDE / 2);
    assert_eq!(world.stats().islands, SIDE / 2);

    // Each pair of rows closes the 40 mm to the next, in one direction or the other.
    for (k, &disc) in discs.iter().enumerate() {
        world.body_mut(disc)?.set_velocity([0.0, if k / SIDE % 4 < 2 { 0.3 } else { -0.3 }])?;
    }
    let mut other = Way { threads: 2, ..Way::PLAIN }.world();
    other.restore(&skerry2d::Snapshot::from_bytes(&world.snapshot().to_bytes())?);
    for _ in 0..6 {
        world.step(DT).and(other.step(DT))?;
        assert!(world.events() == other.events() && world.state_hash() == other.state_hash());
    }
    assert_eq!(world.arbiters().count(), SIDE * (SIDE - 1) + SIDE * SIDE * 3 / 4);
    assert_eq!(world.stats().islands, SIDE / 4);
    Ok(())
}
