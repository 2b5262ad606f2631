//! Anything that could change a sleeper's fate wakes it, and nothing else does.

use crate::support::*;

/// Two squares asleep on a ledge.
struct Ledge {
    world: World,
    ledge: BodyId,
    lower: BodyId,
    upper: BodyId,
}

impl Ledge {
    fn new(kind: BodyType, added_asleep: bool) -> Self {
        let mut world = world();
        let ledge = world.add(Body::new(kind).at([0.0, -0.5]).shape(Shape::rectangle(4.0, 1.0)));
        let [lower, upper] = [0.5, 1.5].map(|y| world.add(body(0.0, y, square()).asleep(added_asleep)));
        world.run(120);
        assert!(world.get(upper).is_asleep());
        Self { world, ledge, lower, upper }
    }
}

/// The stack must fall freely after the edit, whether it fell asleep or was added asleep.
fn falls_after(edit: impl Fn(&mut World, BodyId)) {
    each(pairs([BodyType::Static, BodyType::Kinematic], [false, true]), |(kind, added_asleep)| {
        let Ledge { mut world, ledge, upper, .. } = Ledge::new(kind, added_asleep);
        edit(&mut world, ledge);
        world.run(30);
        // Islands of one pass the waking on by a touch, which may take a step.
        near!(1.5 - world.at(upper).y, 1.25, if added_asleep { 0.2 } else { 0.1 });
    });
}

#[test]
fn wakes_when_support_is_removed() {
    falls_after(|world, ledge| world.remove_body(ledge).unwrap());
    falls_after(|world, ledge| world.remove_shape(world.shape_of(ledge)).unwrap());
    falls_after(|world, ledge| world.edit(ledge).set_enabled(false));
}

#[test]
fn wakes_when_support_is_moved() {
    falls_after(|world, ledge| world.edit(ledge).set_position([50.0, 0.0]).unwrap());
}

#[test]
fn wakes_when_support_is_reshaped() {
    let aside = || square().offset([9.0, 0.0]);
    falls_after(|world, ledge| world.replace_shape(world.shape_of(ledge), aside()).map(drop).unwrap());
}

#[test]
fn wakes_when_support_stops_being_solid() {
    falls_after(|world, ledge| world.edit_shape_of(ledge).set_filter(ghostly()));
    falls_after(|world, ledge| world.edit_shape_of(ledge).set_sensor(true));
    falls_after(|world, ledge| world.edit_shape_of(ledge).set_fluid(Some(Fluid::new(0.0, 0.0))).unwrap());
    falls_after(|world, ledge| world.edit_shape_of(ledge).set_one_way(Some(Vec2::NEG_Y)).unwrap());
}

#[test]
fn wakes_when_support_starts_to_fall() {
    falls_after(|world, ledge| world.edit(ledge).set_body_type(BodyType::Dynamic));
}

#[test]
fn wakes_when_a_kinematic_support_starts_to_move() {
    each(pairs([-30.0, -0.02, 0.02], [false, true]), |(speed, added_asleep): (f32, bool)| {
        let Ledge { mut world, ledge, upper, .. } = Ledge::new(BodyType::Kinematic, added_asleep);
        world.edit(ledge).set_velocity([0.0, speed]).unwrap();
        world.run(120);
        if speed < -1.0 {
            near!(world.at(upper).y, 1.5 - 20.0, 0.7);
        } else {
            near!(world.at(upper).y, 1.5 + 2.0 * speed, 0.006);
        }
    });
}

#[test]
fn wakes_when_gravity_changes() {
    let mut world = weightless();
    let id = world.add(body(0.0, 0.0, square()));
    world.run(120);
    assert!(world.get(id).is_asleep());
    world.set_gravity([0.0, -10.0]).unwrap();
    world.run(60);
    near!(world.velocity(id).y, -10.0, 0.01);
}

type Edit = fn(&mut World, BodyId);

#[test]
fn a_change_to_one_body_wakes_its_whole_island() {
    let edits: [Edit; 14] = [
        |world, id| world.edit(id).wake(),
        |world, id| world.edit(id).apply_force([1.0, 0.0]).unwrap(),
        |world, id| world.edit(id).apply_torque(1.0).unwrap(),
        |world, id| world.edit(id).apply_impulse([0.1, 0.0]).unwrap(),
        |world, id| world.edit(id).set_velocity([0.1, 0.0]).unwrap(),
        |world, id| world.edit(id).set_angular_velocity(0.1).unwrap(),
        |world, id| world.edit(id).set_position([9.0, 0.0]).unwrap(),
        |world, id| world.edit(id).set_gravity_scale(-1.0).unwrap(),
        |world, id| world.edit(id).set_mass(Some(5.0)).unwrap(),
        |world, id| world.edit(id).set_can_sleep(false),
        |world, id| world.edit(id).set_body_type(BodyType::Static),
        |world, id| world.edit_shape_of(id).set_density(2.0).unwrap(),
        |world, id| world.add_shape(id, Shape::circle(0.1)).map(drop).unwrap(),
        |world, id| world.remove_body(id).unwrap(),
    ];
    each(0..edits.len(), |k| {
        let Ledge { mut world, lower, upper, .. } = Ledge::new(BodyType::Static, false);
        edits[k](&mut world, lower);
        assert!(world.run(1).contains(&Event::Wake(upper)));
        assert!(!world.get(upper).is_asleep());
    });
}

#[test]
fn what_changes_no_fate_wakes_nothing() {
    let edits: [Edit; 7] = [
        |world, id| world.edit(id).set_user_data(7),
        |world, id| world.edit(id).apply_force([0.0, 0.0]).unwrap(),
        |world, id| world.edit_shape_of(id).set_density(1.0).unwrap(),
        |world, _| world.set_gravity([0.0, -10.0]).unwrap(),
        |world, _| _ = world.add(body(1.5, 0.25, Shape::circle(0.25))),
        |world, _| _ = world.add(fixed(0.0, 1.0, square().sensor(true))),
        |world, _| _ = world.add(body(0.0, 3.0, square().filter(ghostly()))),
    ];
    each(0..edits.len(), |k| {
        let Ledge { mut world, lower, .. } = Ledge::new(BodyType::Static, false);
        edits[k](&mut world, lower);
        assert!(!world.run(60).contains(&Event::Wake(lower)));
    });
}

#[test]
fn a_touch_wakes_the_island() {
    let intruders = [
        body(0.0, 3.0, Shape::circle(0.2)),
        body(-10.0, 1.5, Shape::circle(0.05)).velocity([200.0, 0.0]).bullet(true),
        Body::kinematic().at([-1.2, 1.5]).shape(square()).velocity([0.5, 0.0]),
        fixed(0.8, 1.5, square()),
        fixed(0.0, 1.5, square().fluid(Fluid::new(5.0, 1.0))),
    ];
    each(intruders, |intruder| {
        let Ledge { mut world, lower, .. } = Ledge::new(BodyType::Static, false);
        world.add(intruder);
        assert!(world.run(40).contains(&Event::Wake(lower)));
    });
}

#[test]
fn wakes_when_its_slope_turns_slippery() {
    let mut world = world();
    let slope = world.add(wall(0.0, 0.0, 100.0, 1.0).angle(0.3));
    let id = world.add(Body::dynamic().at(heading(0.3).perp()).angle(0.3).shape(square()));
    world.run(60);
    assert!(world.get(id).is_asleep());
    let mut ice = Material::default();
    ice.friction = 0.0;
    world.edit_shape_of(slope).set_material(ice).unwrap();
    world.run(60);
    near!(world.velocity(id).length(), 10.0 * heading(0.3).y, 0.02);
}

#[test]
fn a_body_added_asleep_waits_for_a_touch() {
    let mut world = world();
    let row = [0.0, 1.0, 2.0].map(|x| world.add(body(x, 0.0, square()).asleep(true)));
    assert_eq!(world.run(30), []);
    assert_eq!((world.at(row[0]), world.stats().awake_bodies), (DVec2::ZERO, 0));
    world.add(body(-1.2, 0.0, square()).velocity([5.0, 0.0]));
    world.run(10);
    assert!(row.iter().all(|&id| !world.get(id).is_asleep()));
}

#[test]
fn sleep_comes_after_half_a_second_unless_it_is_forbidden() {
    let asleep_after = |mut world: World, can_sleep: bool, steps: usize| {
        world.add(ground());
        let lower = world.add(body(0.0, 0.5, square()));
        world.add(body(0.0, 1.5, square()).can_sleep(can_sleep));
        world.run(steps);
        world.get(lower).is_asleep()
    };
    assert!(!asleep_after(world(), true, 28));
    assert!(asleep_after(world(), true, 36));
    assert!(!asleep_after(world(), false, 200));
    assert!(!asleep_after(sleepless(), true, 200));
}

#[test]
fn sleep_keeps_the_contacts_so_that_waking_causes_no_jolt() {
    let (mut world, _) = grounded();
    let top = world.pyramid(15, [-7.5, 0.0], 1.0);
    world.run(180);
    let before = world.at(top);
    assert!(world.get(top).is_asleep());
    world.edit(top).wake();
    below!(highest(world.trace(20, |world| world.at(top).distance(before))), 0.002);
}
