//! A world survives bad input: refused calls, bodies that diverge, hooks that panic, and crowds.

use skerry2d::prelude::*;
use skerry2d::{Result, Snapshot, testing};
use skerry2d_tests::scenes::{self, Scene};
use skerry2d_tests::{DT, Dice, Way, calls};
use std::collections::BTreeSet;
use std::panic::{AssertUnwindSafe, catch_unwind};

fn bytes(world: &World) -> Vec<u8> {
    world.snapshot().to_bytes()
}

type Edit = fn(&mut World, &mut Dice) -> Result<()>;

/// Returns whether the call was a step.
fn random_call(world: &mut World, dice: &mut Dice, edit: Edit) -> Result<bool> {
    if !dice.chance(0.3) {
        return edit(world, dice).map(|()| false);
    }
    // Long steps let islands fall asleep between the edits.
    let dt = if dice.chance(0.3) { dice.number(0.01, 0.2) } else { DT };
    world.step_with(dt, scenes::hook).map(|()| true)
}

/// Makes 250 random calls on a world, and on a twin that is often made anew from its bytes. Returns how many were
/// refused.
fn random_calls(seed: u64, edit: Edit) -> u64 {
    let (oddness, is_vast) = [(0.0, false), (0.05, false), (0.02, true), (0.15, true)][seed as usize % 4];
    let mut dice = Dice::new(seed).with_oddness(oddness, is_vast);
    let [mut world, mut twin] = [(); 2].map(|()| World::new(Settings::default().threads(1)).unwrap());
    testing::check_caches(&mut world);
    testing::set_simd_level(&mut twin, "scalar");
    calls::populate(&mut world, &mut dice).unwrap();
    let (mut before, mut touching, mut refused) = (bytes(&world), BTreeSet::new(), 0);
    for call in 0..250 {
        if call % 10 == 0 {
            twin.restore(&Snapshot::from_bytes(&before).unwrap_or_else(|error| panic!("seed {seed}: {error}")));
        }
        let (_, result) = (random_call(&mut twin, &mut dice.clone(), edit), random_call(&mut world, &mut dice, edit));
        let (after, place) = (bytes(&world), format!("seed {seed}, call {call}, {result:?}"));
        testing::check_invariants(&world).unwrap_or_else(|cause| panic!("{place}: {cause}"));
        assert!(result.is_ok() || after == before, "{place}: a refused call changed the world");
        assert!(after == bytes(&twin), "{place}: the twin differs in {}", first_difference(&world, &twin));
        assert_eq!(world.state_hash(), twin.state_hash(), "{place}");
        assert_eq!(calls::ask(&world, &mut dice.clone()), calls::ask(&twin, &mut dice.clone()), "{place}");
        if call % 10 == 0 {
            let differences = Snapshot::from_bytes(&before).unwrap().diff(&world.snapshot());
            assert_eq!(differences.is_empty(), after == before, "{place}: {differences:?}");
        }
        if result == Ok(true) {
            assert_eq!(world.events(), twin.events(), "{place}");
            follow_events(&world, &mut touching, &place);
        }
        (before, refused) = (after, refused + u64::from(result.is_err()));
    }
    refused
}

fn first_difference(a: &World, b: &World) -> String {
    a.snapshot().diff(&b.snapshot()).first().map_or("nothing that shows".into(), ToString::to_string)
}

/// The `Begin` and `End` events so far must add up to the arbiters that there are.
fn follow_events(world: &World, touching: &mut BTreeSet<([ShapeId; 2], InteractionKind)>, place: &str) {
    for event in world.events() {
        match event {
            Event::Begin(pair) => assert!(touching.insert((pair.shapes, pair.kind)), "{place}: {event:?} twice"),
            Event::End(pair) => assert!(touching.remove(&(pair.shapes, pair.kind)), "{place}: {event:?} alone"),
            _ => {}
        }
    }
    let ordered = |[a, b]: [ShapeId; 2]| [a.min(b), a.max(b)];
    assert_eq!(*touching, world.arbiters().map(|pair| (ordered(pair.shapes()), pair.kind())).collect(), "{place}");
}

/// `SKERRY_FUZZ=10` does ten times as much.
#[test]
fn random_calls_keep_every_invariant() {
    try_seeds(16 * skerry2d_tests::effort(), calls::edit);
}

#[test]
fn random_digging_among_other_calls_keeps_every_invariant() {
    let edit: Edit = |world, dice| if dice.chance(0.5) { calls::dig(world, dice) } else { calls::edit(world, dice) };
    try_seeds(8 * skerry2d_tests::effort(), edit);
}

fn try_seeds(seeds: u64, edit: Edit) {
    let outcomes: Vec<_> = (0..seeds).map(|seed| catch_unwind(|| random_calls(seed, edit)).map_err(|_| seed)).collect();
    assert_eq!(outcomes.iter().filter_map(|outcome| outcome.err()).collect::<Vec<_>>(), [0_u64; 0], "these seeds fail");
    let refused: u64 = outcomes.into_iter().flatten().sum();
    println!("{refused} of {} calls were refused", 250 * seeds);
    assert!(refused > 10 * seeds && refused < 150 * seeds);
}

/// In this seed a ray grazes a vast polygon's part, which only one of the twins has padded enough to offer.
#[test]
fn a_ray_at_a_vast_polygon_is_free_of_the_worlds_history() {
    assert!(random_calls(1202, calls::edit) < 250);
}

/// In these seeds a vast body moves between finding a part's surface and using it.
#[test]
fn the_seams_of_a_vast_body_are_free_of_its_pose() {
    for seed in [67, 123, 147] {
        assert!(random_calls(seed, calls::edit) < 250);
    }
}

fn towers(way: Way) -> Result<World> {
    let mut world = way.world();
    world.add_body(Body::fixed().at([0.0, -1.0]).shape(Shape::rectangle(200.0, 2.0)))?;
    for (tower, row) in (0..10).flat_map(|tower| (0..4).map(move |row| (tower, row))) {
        let body = Body::dynamic().at([3.0 * f64::from(tower), 0.5 + f64::from(row)]).can_sleep(false);
        world.add_body(body.shape(Shape::rectangle(1.0, 1.0).pre_solve(row == 0)))?;
    }
    Ok(world)
}

#[test]
fn a_diverging_body_is_put_back_and_every_other_island_keeps_its_bits() -> Result<()> {
    for level in testing::simd_levels() {
        let mut calm = towers(Way { level: Some(level), ..Way::PLAIN })?;
        let speck = calm.add_body(Body::dynamic().at([-9.0, 0.5]).mass(1e-30).shape(Shape::rectangle(1.0, 1.0)))?;
        (0..5).try_for_each(|_| calm.step(DT))?;
        let (mut world, last_pose) = (calm.clone(), calm.body(speck)?.precise_position());
        // Each number is valid, and the acceleration overflows. The speck shares its block with the towers.
        world.body_mut(speck)?.apply_force([1e14, -1e14])?;
        calm.step(DT).and(world.step(DT))?;

        let diverged: Vec<_> = world.events().iter().filter(|event| matches!(event, Event::Diverged(_))).collect();
        assert_eq!(diverged, [&Event::Diverged(speck)]);
        let body = world.body(speck)?;
        assert_eq!((body.precise_position(), body.velocity(), body.angular_velocity()), (last_pose, Vec2::ZERO, 0.0));
        assert!(!body.is_enabled() && body.arbiters().count() == 0);
        testing::check_invariants(&world).unwrap();

        (0..30).try_for_each(|_| calm.step(DT).and(world.step(DT)))?;
        [&mut calm, &mut world].into_iter().try_for_each(|world| world.remove_body(speck).and(world.step(DT)))?;
        assert_eq!(world.state_hash(), calm.state_hash(), "{level}");
    }
    Ok(())
}

#[test]
fn a_panic_in_the_hook_reaches_the_caller_and_leaves_the_pool_working() -> Result<()> {
    let mut world = towers(Way { threads: 4, pack_size: Some(4), ..Way::PLAIN })?;
    (0..5).for_each(|_| Scene::step(&mut world));
    let (saved, mut calm) = (world.snapshot(), world.clone());
    let panic = catch_unwind(AssertUnwindSafe(|| world.step_with(DT, |_| panic!("the hook's own"))));
    assert_eq!(panic.unwrap_err().downcast_ref(), Some(&"the hook's own"));

    Scene::step(&mut world);
    testing::check_invariants(&world).unwrap();
    world.restore(&saved);
    for _ in 0..10 {
        [&mut world, &mut calm].into_iter().for_each(Scene::step);
    }
    assert!(bytes(&world) == bytes(&calm));
    Ok(())
}

#[test]
fn stepping_on_after_a_panic_in_the_hook_misses_no_collision() -> Result<()> {
    let mut world = Way { checks_caches: true, ..Way::PLAIN }.world();
    world.set_gravity([0.0, 0.0])?;
    let block = |x: f64| Body::dynamic().at([x, 0.0]).shape(Shape::rectangle(1.0, 1.0));
    // Two blocks that drift apart, and a contact far away for the hook to be asked about.
    world.add_body(block(0.0)).and(world.add_body(block(1.05).velocity([0.6, 0.0])))?;
    world.add_body(block(10.0))?;
    world.add_body(Body::fixed().at([11.0, 0.0]).shape(Shape::rectangle(1.0, 1.0).pre_solve(true)))?;
    for _ in 0..4 {
        world.step(DT)?;
        assert!(catch_unwind(AssertUnwindSafe(|| world.step_with(DT, |_| panic!("the hook's own")))).is_err());
    }
    // The checking mode panics if a cached gap has grown past the true one.
    world.step(DT)
}

#[test]
fn a_restore_after_a_panic_in_a_sweep_leaves_nothing_of_that_step() -> Result<()> {
    let mut small = Way::PLAIN.world();
    small.set_gravity([0.0, 0.0])?;
    let pane = |x: f64| Body::fixed().at([x, 0.0]).shape(Shape::rectangle(0.05, 4.0).pre_solve(true));
    let ball = |x: f64| Body::dynamic().at([x, 0.0]).shape(Shape::circle(0.05)).velocity([300.0, 0.0]);
    small.add_body(pane(0.0))?;
    let shot = small.add_body(ball(-2.0))?;
    let mut large = small.clone();
    for k in 1..40 {
        large.add_body(pane(20.0 * f64::from(k))).and(large.add_body(ball(20.0 * f64::from(k) - 2.0)))?;
    }
    for mut calm in [small, large.clone()] {
        let mut world = large.clone();
        let mut asked = 0;
        let hook = |contact: &mut skerry2d::PreSolve| {
            asked += 1;
            assert!(asked < 40, "the hook's own");
            contact.ignore_until_parted();
        };
        assert!(catch_unwind(AssertUnwindSafe(|| world.step_with(DT, hook))).is_err());
        world.restore(&calm.snapshot());
        for _ in 0..5 {
            world.step(DT).and(calm.step(DT))?;
            assert!(bytes(&world) == bytes(&calm) && world.events() == calm.events());
        }
        assert!(world.body(shot)?.position().x < 0.0);
    }
    Ok(())
}

fn crowd(settings: Settings, boxes: usize) -> Result<World> {
    let mut world = World::new(settings.threads(1))?;
    world.add_body(Body::dynamic().at([-100.0, 0.0]).shape(Shape::circle(1.0)))?;
    for _ in 0..boxes {
        world.add_body(Body::dynamic().at([7.0, 3.0]).shape(Shape::rectangle(1.0, 1.0)))?;
    }
    Ok(world)
}

#[test]
fn five_hundred_boxes_at_one_point_simulate() -> Result<()> {
    let mut world = crowd(Settings::default(), 500)?;
    world.step(DT)?;
    assert_eq!(world.stats().constraints, 500 * 499 / 2);
    (0..2).try_for_each(|_| world.step(DT))?;
    assert!(world.bodies().all(|body| body.is_enabled()));
    Ok(())
}

#[test]
fn a_crowd_is_refused_with_its_place_and_changes_nothing() -> Result<()> {
    for boxes in [2000, 20_000] {
        let mut world = crowd(Settings::default(), boxes)?;
        let before = bytes(&world);
        let Err(Error::Crowded { position, budget, .. }) = world.step(DT) else { panic!("{boxes} boxes were let in") };
        assert_eq!((position, budget), (DVec2::new(7.0, 3.0), 500_000 + 32 * (boxes + 1)));
        assert!(bytes(&world) == before);

        let surplus: Vec<BodyId> = world.bodies().skip(11).map(|body| body.id()).collect();
        surplus.into_iter().try_for_each(|body| world.remove_body(body))?;
        world.step(DT)?;
        assert_eq!(world.stats().constraints, 45);
    }
    Ok(())
}

#[test]
fn the_pair_budget_is_exact() -> Result<()> {
    // Ten boxes make 45 pairs, and there are 11 shapes.
    assert_eq!(crowd(Settings::default().pair_budget(1, 4), 10)?.step(DT), Ok(()));
    let refused = crowd(Settings::default().pair_budget(0, 4), 10)?.step(DT);
    assert!(matches!(refused, Err(Error::Crowded { budget: 44, .. })));
    Ok(())
}

#[test]
fn units_with_wide_sensors_are_no_crowd() -> skerry2d::Result<()> {
    let mut world = World::new(Settings::default().threads(1).gravity([0.0, 0.0]))?;
    for k in 0..5000 {
        let unit = Body::dynamic()
            .at([1.7 * f64::from(k % 71), 1.7 * f64::from(k / 71)])
            .velocity([f32::from(k % 3 == 0), 0.0]);
        world.add_body(unit.shapes([Shape::circle(0.4), Shape::circle(8.0).sensor(true).density(0.0)]))?;
    }
    world.step(DT)?;
    // That is more than the budget for 10,000 shapes that are no sensors.
    assert!(world.events().len() > 820_000);
    (0..2).try_for_each(|_| world.step(DT))
}
