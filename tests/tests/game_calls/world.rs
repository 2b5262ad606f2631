//! Settings, slices, the user data of what is gone, and other crates' types.

use crate::support::*;

type Dial = (fn(Settings, f32) -> Settings, fn(&mut World, f32) -> Result<(), Error>, fn(&World) -> f32, f32);

const DIALS: [Dial; 13] = [
    (
        |settings, n| settings.substeps(n as u32),
        |world, n| world.set_substeps(n as u32),
        |world| world.substeps() as f32,
        7.0,
    ),
    (
        |settings, n| settings.max_boost(n as u8),
        |world, n| world.set_max_boost(n as u8),
        |world| world.max_boost().into(),
        2.0,
    ),
    (Settings::hit_speed, World::set_hit_speed, World::hit_speed, 9.0),
    (Settings::max_speed, World::set_max_speed, World::max_speed, 2.0),
    (Settings::max_strain, World::set_max_strain, World::max_strain, 0.001),
    (Settings::contact_hertz, World::set_contact_hertz, World::contact_hertz, 9.0),
    (Settings::contact_damping, World::set_contact_damping, World::contact_damping, 2.0),
    (Settings::joint_hertz, World::set_joint_hertz, World::joint_hertz, 9.0),
    (Settings::joint_damping, World::set_joint_damping, World::joint_damping, 2.0),
    (Settings::max_push_speed, World::set_max_push_speed, World::max_push_speed, 0.1),
    (Settings::min_bounce_speed, World::set_min_bounce_speed, World::min_bounce_speed, 9.0),
    (Settings::sleep_speed, World::set_sleep_speed, World::sleep_speed, 0.5),
    (Settings::sleep_time, World::set_sleep_time, World::sleep_time, 0.1),
];

#[test]
fn a_setting_reads_back_and_can_be_changed_to_what_a_new_world_would_have() {
    each(0..DIALS.len(), |index| {
        let (describe, set, get, value) = DIALS[index];
        let described = world_with(describe(settings(), value));
        let mut changed = world();
        assert!(set(&mut changed, f32::NAN).is_err() && set(&mut changed, -1.0).is_err());
        assert_eq!(changed.snapshot().diff(&world().snapshot()), []);
        assert_ne!(get(&changed), value);
        set(&mut changed, value).unwrap();
        assert_eq!([get(&changed), get(&described)], [value; 2]);
        assert_eq!(changed.snapshot().diff(&described.snapshot()), []);
    });
    let mut world = world_with(settings().units_per_meter(50.0).pair_budget(1, 2).sleep(false));
    assert_eq!((world.units_per_meter(), world.pair_budget(), world.allows_sleep()), (50.0, (1, 2), false));
    world.set_pair_budget(3, 4);
    assert_eq!(world.pair_budget(), (3, 4));
}

#[test]
fn a_changed_setting_acts_on_bodies_that_slept() {
    let (mut world, _) = grounded();
    let block = world.add(body(0.0, 0.5, square()));
    world.run(60);
    let sag = 0.5 - world.at(block).y;
    assert!(world.get(block).is_asleep());
    world.set_hit_speed(3.0).and(world.set_contact_hertz(30.0)).unwrap();
    assert!(world.get(block).is_asleep());

    // A spring's sag goes with the inverse square of its frequency.
    world.set_contact_hertz(15.0).unwrap();
    world.set_allows_sleep(false);
    world.run(240);
    near!((0.5 - world.at(block).y) / sag, 4.0, 0.2);
    assert!(!world.get(block).is_asleep());
}

#[test]
fn slices_do_what_single_calls_do() {
    family(8, |dice| {
        let mut sliced = world();
        skerry2d_tests::calls::populate(&mut sliced, dice).unwrap();
        sliced.run(5);
        let mut single = sliced.clone();
        let all: Vec<BodyId> = sliced.bodies().map(|body| body.id()).collect();
        let ids: Vec<BodyId> = (0..30).map(|_| dice.pick(&all)).collect();
        let rows: Vec<[f32; 3]> = ids.iter().map(|_| [(); 3].map(|()| dice.number(-4.0, 4.0))).collect();
        let poses: Vec<[f64; 3]> = rows.iter().map(|row| row.map(f64::from)).collect();

        sliced
            .write_poses(&ids, &poses)
            .and(sliced.write_velocities(&ids, &rows))
            .and(sliced.apply_forces(&ids, &rows))
            .unwrap();
        ids.iter().zip(&poses).for_each(|(&id, &[x, y, angle])| single.edit(id).set_pose([x, y], angle).unwrap());
        for (&id, &[x, y, turn]) in ids.iter().zip(&rows) {
            let mut body = single.edit(id);
            body.set_velocity([x, y]).and(body.set_angular_velocity(turn)).unwrap();
            body.apply_force([x, y]).and(body.apply_torque(turn)).unwrap();
        }
        assert_eq!(sliced.snapshot().diff(&single.snapshot()), []);

        let mut poses = vec![[0.0; 3]; ids.len()];
        let [mut velocities, mut forces] = [rows.clone(), rows];
        sliced.read_poses(&ids, &mut poses).and(sliced.read_velocities(&ids, &mut velocities)).unwrap();
        sliced.read_forces(&ids, &mut forces).unwrap();
        for (k, body) in ids.iter().map(|&id| single.get(id)).enumerate() {
            assert_eq!(poses[k], [body.precise_position().x, body.precise_position().y, body.precise_angle()]);
            assert_eq!(velocities[k], [body.velocity().x, body.velocity().y, body.angular_velocity()]);
            assert_eq!(forces[k], [body.force().x, body.force().y, body.torque()]);
        }
    });
}

#[test]
fn one_bad_row_leaves_every_body_as_it_was() {
    let mut world = world();
    let [first, second, gone] = [0.0, 2.0, 4.0].map(|x| world.add(body(x, 0.0, square())));
    world.remove_body(gone).unwrap();
    let before = world.snapshot();
    let good = [1.0; 3];
    let cases: [(&[BodyId], &[[f32; 3]]); 3] =
        [(&[first, gone], &[good; 2]), (&[first, second], &[good]), (&[first, second], &[good, [0.0, 0.0, f32::NAN]])];
    for (ids, rows) in cases {
        assert!(world.write_poses(ids, &rows.iter().map(|row| row.map(f64::from)).collect::<Vec<_>>()).is_err());
        assert!(world.write_velocities(ids, rows).is_err() && world.apply_forces(ids, rows).is_err());
    }
    assert!(world.apply_forces(&[first, first], &[[9e14, 0.0, 0.0]; 2]).is_err());
    assert_eq!(world.snapshot().diff(&before), []);
    let mut rows = [good; 2];
    assert_eq!((world.read_velocities(&[first, gone], &mut rows), rows), (Err(Error::StaleBody(gone)), [good; 2]));
}

#[test]
fn an_end_and_a_broken_joint_tell_whose_they_were_after_the_body_is_gone() {
    let (mut world, ground) = grounded();
    let compound = world.add_compound(Compound::default()).unwrap();
    let mut add = |tag: u64| {
        let block = body(2.0 * tag as f64, 0.5, square().user_data(10 + tag)).user_data(tag);
        world.add(if tag == 2 { block.compound(compound) } else { block })
    };
    let [removed, _, stripped] = [1, 2, 3].map(&mut add);
    world.run(2);
    world.remove_body(removed).and(world.remove_compound(compound)).unwrap();
    world.remove_shape(world.shape_of(stripped)).unwrap();
    // This takes the first one's index.
    let hung = world.add(body(9.0, 9.0, square()).user_data(4));
    world.join(Joint::weld(ground, hung).at([9.0, 9.0]).break_force(0.1));
    world.restore(&Snapshot::from_bytes(&world.snapshot().to_bytes()).unwrap());
    world.run(1);
    world.remove_body(hung).unwrap();

    let whose = |event: &Event| match *event {
        Event::End(pair) => {
            Some((world.body_user_data(pair.bodies[1]).unwrap(), world.shape_user_data(pair.shapes[1]).unwrap()))
        }
        Event::JointBroke { bodies, .. } => Some((world.body_user_data(bodies[1]).unwrap(), 0)),
        _ => None,
    };
    assert_eq!(world.events().iter().filter_map(whose).collect::<Vec<_>>(), [(1, 11), (2, 12), (3, 13), (4, 0)]);
    world.run(1);
    assert_eq!([removed, hung].map(|id| world.body_user_data(id)), [Err(Error::StaleBody(removed)), Ok(4)]);
}

#[test]
fn mint_vectors_go_in_and_come_out() {
    let mut world = world();
    let velocity = mint::Vector2 { x: 1.0_f32, y: 2.0 };
    let ball = world.add(Body::dynamic().at(mint::Point2 { x: 3.0_f64, y: 4.0 }).velocity(velocity));
    assert_eq!(mint::Vector2::from(world.velocity(ball)), velocity);
    assert_eq!(world.get(ball).local_point(velocity), Vec2::new(-2.0, -2.0));
}

#[test]
fn ids_serialise() {
    let (mut world, ground) = grounded();
    let old = world.add(body(0.0, 0.0, square()));
    world.remove_body(old).unwrap();
    let ball = world.add(body(0.0, 0.0, square()));
    let group = world.add_group(InteractionGroup::default()).unwrap();
    let compound = world.add_compound(Compound::default()).unwrap();
    let ids = (old, ball, world.shape_of(ball), world.join(Joint::weld(ground, ball)), group, compound);
    let text = serde_json::to_string(&ids).unwrap();
    assert!(text.starts_with(&format!("[{},{},", old.to_bits(), ball.to_bits())));
    assert_eq!(serde_json::from_str::<(BodyId, BodyId, ShapeId, JointId, GroupId, CompoundId)>(&text).unwrap(), ids);
}
