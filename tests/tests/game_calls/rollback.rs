//! Events and moved bodies across a restore, and the differences between two states.

use crate::support::*;
use skerry2d::draw::{Coloring, DrawOptions};
use skerry2d::{Batch, StatePart, StepStats};
use skerry2d_tests::{calls, scenes};
use std::collections::{BTreeMap, BTreeSet};

fn heap(is_for_rollback: bool, dice: &mut Dice) -> World {
    let mut world = world_with(settings().rollback(is_for_rollback));
    calls::populate(&mut world, dice).unwrap();
    world
}

/// A frame of a game that begins with the last step's events: whatever was hit is removed.
fn frame(world: &mut World) {
    for event in world.events().to_vec() {
        if let Event::Hit(hit) = event {
            drop(world.remove_body(hit.bodies[1]));
        }
    }
    world.step(DT).unwrap();
}

#[test]
fn a_game_that_reads_events_before_its_next_step_stays_in_sync() {
    family(3, |dice| {
        let play = |is_for_rollback: bool, goes_back: bool| {
            let mut world = heap(is_for_rollback, &mut dice.clone());
            let mut saved = Snapshot::default();
            for step in 0..60 {
                world.snapshot_into(&mut saved);
                if goes_back {
                    let events = world.events().to_vec();
                    frame(&mut world);
                    world.restore(&if step % 2 == 0 {
                        saved.clone()
                    } else {
                        Snapshot::from_bytes(&saved.to_bytes()).unwrap()
                    });
                    assert_eq!(world.events(), if is_for_rollback { &events[..] } else { &[] });
                }
                frame(&mut world);
            }
            world.state_hash()
        };
        assert_eq!(play(true, true), play(false, false));
        assert_ne!(play(false, true), play(false, false), "this is the trap");
    });
}

#[test]
fn a_broken_joint_and_what_was_removed_come_back_with_the_events() {
    let world = scenes::showcase();
    let mut copy = world_with(settings());
    copy.restore(&Snapshot::from_bytes(&world.snapshot().to_bytes()).unwrap());
    assert!(copy.is_for_rollback() && copy.events().iter().any(|event| matches!(event, Event::JointBroke { .. })));
    assert_eq!(copy.events(), world.events());
    assert_eq!(copy.snapshot().diff(&world.snapshot()), []);
}

#[test]
fn sprites_that_follow_moved_bodies_are_right_after_a_rollback() {
    family(12, |dice| {
        let mut world = world_with(settings());
        world.add(ground());
        let blocks: Vec<BodyId> =
            (0..12).map(|k| world.add(body(5.0 * f64::from(k), 0.5, square()).asleep(true))).collect();
        let poses = |world: &World| blocks.iter().map(|&id| (id, world.at(id))).collect::<BTreeMap<_, _>>();
        let mut sprites = poses(&world);
        let mut draw = |world: &World| {
            sprites.extend(world.moved_bodies().map(|body| (body.id(), body.precise_position())));
            assert_eq!(sprites, poses(world));
        };
        let advance = |world: &mut World, dice: &mut Dice| {
            if dice.chance(0.05) {
                world.edit(dice.pick(&blocks)).set_velocity([0.3, 0.0]).unwrap();
            }
            world.step(DT).unwrap();
        };
        let draws_each_step = dice.chance(0.5);
        for _ in 0..8 {
            let saved = world.snapshot();
            let depth = 1 + dice.below(50);
            (0..depth).for_each(|_| (advance(&mut world, dice), draw(&world)).1);
            world.restore(&saved);
            // It catches up, and perhaps takes the new frame's step too.
            for _ in 0..depth + dice.below(2) {
                advance(&mut world, dice);
                if draws_each_step {
                    draw(&world);
                }
            }
            draw(&world);
        }
        world.run(120);
        assert_eq!(world.moved_bodies().count(), 0);
    });
}

#[test]
fn a_difference_names_its_part_and_its_field() {
    let (mut world, floor) = grounded();
    let block = world.add(body(0.0, 5.0, square()));
    let shape = world.shape_of(block);
    let joint = world.join(Joint::distance(floor, block));
    let hero = world.add_character(Body::kinematic().at([9.0, 9.0]).shape(square()), Character::default()).unwrap();
    let group = world.add_group(InteractionGroup::default()).unwrap();
    let before = world.snapshot();
    type Edit<'a> = &'a dyn Fn(&mut World) -> Result<(), Error>;
    let edits: [(Edit, StatePart, &str); 7] = [
        (&|world| world.set_substeps(5), StatePart::Settings, "substeps"),
        (&|world| world.edit(block).set_linear_damping(0.5), StatePart::Body(block), "linear_damping"),
        (&|world| world.edit(block).set_velocity([-0.0, 0.0]), StatePart::Body(block), "velocity"),
        (
            &|world| world.edit_shape_of(block).set_material(Material::default().friction(0.1)),
            StatePart::Shape(shape),
            "friction",
        ),
        (&|world| world.edit_link(joint).set_limits(1.0, 9.0), StatePart::Joint(joint), "limits"),
        (&|world| world.set_character(hero, Character::default().snap(0.0)), StatePart::Character(hero), "snap"),
        (&|world| world.set_group(group, InteractionGroup::default().ignore(true)), StatePart::Group(group), "ignore"),
    ];
    for (edit, part, field) in edits {
        world.restore(&before);
        edit(&mut world).unwrap();
        let found = before.diff(&world.snapshot());
        assert_eq!(found.iter().map(|found| (found.part, found.field)).collect::<Vec<_>>(), [(part, field)]);
    }
    world.restore(&before);
    world.remove_joint(joint).unwrap();
    assert_eq!(before.diff(&world.snapshot()).last().unwrap().to_string(), "joint 0v0: exists is true against false");
}

#[test]
fn there_is_a_difference_exactly_if_the_bytes_differ() {
    family(2, |dice| {
        let mut world = heap(true, dice);
        for _ in 0..100 {
            let before = world.snapshot();
            drop(if dice.chance(0.2) { world.step(DT) } else { calls::edit(&mut world, dice) });
            let bytes = world.snapshot().to_bytes();
            let differences = before.diff(&Snapshot::from_bytes(&bytes).unwrap());
            assert_eq!(differences.is_empty(), bytes == before.to_bytes(), "{differences:?}");
        }
    });
}

/// All that can be read or drawn of the last step, but for its times.
fn readings(world: &World) -> String {
    let mut clock = FixedStep::new(DT).unwrap();
    clock.advance(0.3 * DT).unwrap();
    let poses: Vec<_> = world.bodies().map(|body| clock.pose(body)).collect();
    let moved: Vec<_> = world.moved_bodies().map(|body| body.id()).collect();
    let islands = world.islands();
    let members = [islands.body_order(), islands.constraint_order(), islands.joint_order()];
    let starts = [islands.body_start(), islands.constraint_start(), islands.joint_start()];
    let homes: Vec<_> = world.bodies().map(|body| islands.island_of(body.id().index() as u32)).collect();
    let StepStats { awake_bodies, constraints, joints, largest_island, boosted_islands, swept_bodies, .. } =
        *world.stats();
    let counts = [awake_bodies, constraints, joints, largest_island, boosted_islands, swept_bodies];
    let mut picture = Vec::new();
    world.draw(&DrawOptions::default().coloring(Coloring::Island), |item| picture.push(format!("{item:?}"))).unwrap();
    format!("{:?}", (world.events(), poses, moved, members, starts, homes, counts, picture))
}

#[test]
fn by_default_a_copy_or_a_restored_world_reads_and_draws_as_the_saved_one() {
    family(4, |dice| {
        let mut world = heap(true, dice);
        for _ in 0..30 {
            (0..dice.below(9)).for_each(|_| drop(calls::edit(&mut world, dice)));
            world.run(1 + dice.below(4));
            (0..dice.below(3)).for_each(|_| drop(calls::edit(&mut world, dice)));
            let saved = world.snapshot();
            let mut through_bytes = world_with(Settings::default());
            through_bytes.restore(&Snapshot::from_bytes(&saved.to_bytes()).unwrap());
            let mut in_place = world.clone();
            in_place.restore(&saved);
            let mut batch = Batch::copies(&world, 1);
            (0..5).for_each(|_| batch.step(DT).unwrap());
            batch.reset(&[0]).unwrap();
            for copy in [&world.clone(), &through_bytes, &in_place, &batch.worlds()[0]] {
                assert!(readings(copy) == readings(&world));
            }
        }
    });
}

#[test]
fn the_hash_differs_exactly_if_more_than_user_data_or_the_past_does() {
    const NO_FUTURE: [&str; 7] = ["user_data", "hit_speed", "removed", "trail", "last_move", "totals", "age"];
    let mut changes = 0;
    for seed in seeds(10) {
        let mut dice = Dice::new(seed);
        let mut world = heap(true, &mut dice);
        for _ in 0..200 {
            if dice.chance(0.2) {
                world.run(1 + dice.below(20));
            }
            let (before, hash) = (world.snapshot(), world.state_hash());
            drop(calls::edit(&mut world, &mut dice));
            let mut differences = before.diff(&world.snapshot());
            differences.retain(|difference| !NO_FUTURE.contains(&difference.field));
            assert_eq!(differences.is_empty(), hash == world.state_hash(), "seed {seed}: {differences:?}");
            changes += differences.len().min(1);
        }
    }
    assert!(changes > 1000);
}

#[test]
fn worlds_whose_terrain_differs_have_different_hashes() {
    let hash_with = |shape: Shape| {
        let mut world = world();
        world.add(fixed(0.0, 0.0, shape));
        world.run(1);
        world.state_hash()
    };
    let hill = |height: f32| Shape::chain([[0.0, 0.0], [1.0, height], [2.0, 0.0]]);
    let shapes = [
        square(),
        square().offset([0.0, 1e-6]),
        square().rounded(0.01),
        square().friction(0.5),
        square().sensor(true),
        square().one_way([0.0, 1.0]),
        square().filter(ghostly()),
        hill(1.0),
        hill(1.0001),
    ];
    let count = shapes.len();
    assert_eq!(BTreeSet::from(shapes.map(hash_with)).len(), count);
    assert_eq!(hash_with(square().user_data(7)), hash_with(square()));
}
