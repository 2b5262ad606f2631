//! Random edits of the trees of groups and compounds, against a search of the whole world.

use skerry2d::prelude::*;
use skerry2d::{CompoundId, GroupId, testing};
use skerry2d_tests::{Dice, seeds};
use std::iter::successors;

/// One of the items, or now and then none.
fn pick<T>(dice: &mut Dice, items: impl Iterator<Item = T>) -> Option<T> {
    let items = Vec::from_iter(items);
    let place = dice.below(items.len() + 1);
    items.into_iter().nth(place)
}

fn is_inside(world: &World, compound: Option<CompoundId>, outer: CompoundId) -> bool {
    successors(compound, |&id| world.compound(id).unwrap().parent).any(|id| id == outer)
}

/// The group that each group, compound, body and shape names.
fn named_groups(world: &World, without: GroupId) -> Vec<Option<GroupId>> {
    let groups = world.groups().filter(|&(id, _)| id != without).map(|(_, group)| group.parent);
    let compounds = world.compounds().map(|(_, compound)| compound.group);
    let bodies = world.bodies().map(|body| body.group());
    groups.chain(compounds).chain(bodies).chain(world.shapes().map(|shape| shape.group())).collect()
}

fn remove_group(world: &mut World, id: GroupId) {
    let parent = world.group(id).unwrap().parent;
    let passed_on = |group: Option<GroupId>| if group == Some(id) { parent } else { group };
    let expected = Vec::from_iter(named_groups(world, id).into_iter().map(passed_on));
    world.remove_group(id).unwrap();
    assert_eq!(named_groups(world, id), expected);
}

fn remove_compound(world: &mut World, id: CompoundId) {
    let outside = |world: &World| {
        let stays = |compound| !is_inside(world, compound, id);
        let bodies = Vec::from_iter(world.bodies().filter(|body| stays(body.compound())).map(|body| body.id()));
        let joints = world.joints().filter(|joint| stays(joint.compound()));
        let joints = joints.filter(|joint| joint.bodies().iter().all(|body| bodies.contains(body)));
        let joints = Vec::from_iter(joints.map(|joint| joint.id()));
        (bodies, joints, Vec::from_iter(world.compounds().filter(|&(other, _)| stays(Some(other)))))
    };
    let (bodies, joints, compounds) = outside(world);
    world.remove_compound(id).unwrap();
    assert_eq!(Vec::from_iter(world.bodies().map(|body| body.id())), bodies);
    assert_eq!(Vec::from_iter(world.joints().map(|joint| joint.id())), joints);
    assert_eq!(Vec::from_iter(world.compounds()), compounds);
}

fn edit(world: &mut World, dice: &mut Dice) -> Option<()> {
    let [group, other_group] = [(); 2].map(|()| pick(dice, world.groups().map(|(id, _)| id)));
    let [compound, other_compound] = [(); 2].map(|()| pick(dice, world.compounds().map(|(id, _)| id)));
    let [body, other_body] = [(); 2].map(|()| pick(dice, world.bodies().map(|body| body.id())));
    let joint = pick(dice, world.joints().map(|joint| joint.id()));
    let shape = pick(dice, world.shapes().map(|shape| shape.id()));
    let mut group_node = InteractionGroup::default().ignore(dice.chance(0.5));
    group_node.parent = other_group;
    let mut compound_node = Compound::default();
    (compound_node.parent, compound_node.group) = (other_compound, group);
    match dice.below(24) {
        0 | 1 => _ = world.add_group(group_node).unwrap(),
        2..5 => _ = world.add_compound(compound_node).unwrap(),
        5..9 => {
            let mut ball = Body::dynamic().at([0.3 * dice.below(10) as f32, 0.0]).shape(Shape::circle(0.5));
            if let Some(compound) = compound {
                ball = ball.compound(compound);
            }
            world.add_body(ball).unwrap();
        }
        9 | 10 => {
            _ = world
                .add_joint(Joint::weld(body?, other_body.filter(|_| body != other_body)?).compound(compound?))
                .unwrap()
        }
        11 => assert!(matches!(world.set_group(group?, group_node), Ok(()) | Err(Error::Cycle))),
        12 => assert!(matches!(world.set_compound(compound?, compound_node), Ok(()) | Err(Error::Cycle))),
        13 => world.body_mut(body?).unwrap().set_group(group).unwrap(),
        14 => world.body_mut(body?).unwrap().set_compound(compound).unwrap(),
        15 => world.shape_mut(shape?).unwrap().set_group(group).unwrap(),
        16 => world.joint_mut(joint?).unwrap().set_compound(compound).unwrap(),
        17 => world.remove_body(body?).unwrap(),
        18 => _ = world.replace_shape(shape?, Shape::circle(0.4).group(group?)).unwrap(),
        19 => remove_group(world, group?),
        20 => remove_compound(world, compound?),
        _ => world.step(1e-3).unwrap(),
    }
    Some(())
}

#[test]
fn members_are_those_that_a_search_of_the_world_finds() {
    for seed in seeds(10) {
        let mut dice = Dice::new(seed);
        let mut world = World::new(Settings::default().threads(1)).unwrap();
        let mut saved = world.snapshot();
        for turn in 0..300 {
            edit(&mut world, &mut dice);
            match turn % 50 {
                20 => world.snapshot_into(&mut saved),
                30 => world.restore(&saved),
                40 => world.restore(&Snapshot::from_bytes(&world.snapshot().to_bytes()).unwrap()),
                _ => {}
            }
            // This also finds an arbiter that an edit of the trees should have ended.
            assert_eq!(testing::check_invariants(&world), Ok(()), "seed {seed}, turn {turn}");
            for (id, _) in world.compounds() {
                let inside = world.bodies().filter(|body| is_inside(&world, body.compound(), id));
                let inside = Vec::from_iter(inside.map(|body| body.id()));
                assert_eq!(world.compound_bodies(id).unwrap(), inside, "seed {seed}, turn {turn}");
            }
        }
    }
}
