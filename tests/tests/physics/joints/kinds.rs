//! Each kind of joint against a closed form.

use super::rig::on_every_rig;
use crate::support::*;
use std::f64::consts::TAU;

#[test]
fn revolute_swings_with_a_compound_pendulums_period() {
    on_every_rig(10.0, |rig| {
        let (frame, bob) = (rig.frame, rig.weight(2.0 * heading(0.05 - TAU / 4.0), 3.0));
        let joint = rig.join(Joint::revolute(frame, bob).at([0.0, 0.0]));
        near!(rig.period(|world| world.get(bob).center_of_mass().x), TAU * ((4.0 + 1.0 / 6.0) / 20_f64).sqrt(), 0.005);
        near!(rig.link(joint).force().y, 30.0, 0.1);
    });
}

#[test]
fn revolute_motor_stalls_where_its_torque_meets_the_weight() {
    on_every_rig(10.0, |rig| {
        let (frame, arm) = (rig.frame, rig.weight([0.0, -2.0], 1.0));
        let joint = rig.join(Joint::revolute(frame, arm).at([0.0, 0.0]).motor(0.1, 10.0));
        rig.edit(arm).set_linear_damping(2.0).unwrap();
        rig.run(900);
        near!(rig.link(joint).coordinate(), TAU / 12.0, 0.003);
        near!(rig.link(joint).torque(), 10.0, 0.01);
    });
}

#[test]
fn revolute_spring_has_its_frequency_and_rest_angle() {
    on_every_rig(0.0, |rig| {
        let [a, b] = [1.0, 3.0].map(|mass| rig.weight([1.0, 1.0], mass));
        let joint = rig.join(Joint::revolute(a, b).at([1.0, 1.0]).spring(0.5, 0.0).rest(0.4));
        near!(rig.period(|world| f64::from(world.link(joint).coordinate()) - 0.4), 2.0, 0.005);
        near!(rig.get(a).angle(), -3.0 * rig.get(b).angle(), 1e-3);
    });
}

#[test]
fn prismatic_slides_down_its_rail_to_the_limit() {
    on_every_rig(10.0, |rig| {
        let (frame, slider) = (rig.frame, rig.weight([0.0, 0.5], 2.0));
        let joint = rig.join(Joint::prismatic(frame, slider, [4.0, -3.0]).at([0.0, 0.0]).limits(-1.0, 4.0));
        rig.run(60);
        near!(rig.link(joint).coordinate(), 3.0, 0.02);
        below!(rig.link(joint).force().distance(Vec2::new(0.6, 0.8) * 16.0), 0.05);
        rig.run(120);
        below!(rig.center(slider).distance(DVec2::new(3.2, -1.9)), 0.005);
        near!(rig.get(slider).angle(), 0.0, 0.002);
        below!(rig.link(joint).force().distance(Vec2::new(0.0, 20.0)), 0.05);
    });
}

#[test]
fn prismatic_motor_lifts_only_what_its_force_allows() {
    on_every_rig(10.0, |rig| {
        for (force, speed) in [(19.0, -0.5), (21.0, 0.5), (100.0, 2.0)] {
            let (frame, lift) = (rig.frame, rig.weight([0.0, 0.0], 2.0));
            rig.join(Joint::prismatic(frame, lift, [0.0, 1.0]).at([0.0, 0.0]).motor(2.0, force));
            rig.run(60);
            near!(rig.velocity(lift).y, speed, 0.005);
        }
    });
}

#[test]
fn prismatic_rail_turns_with_its_body_and_keeps_angular_momentum() {
    on_every_rig(0.0, |rig| {
        let (rail, bead) = (rig.weight([0.0, 0.0], 6.0), rig.weight([0.0, 0.0], 3.0));
        rig.join(Joint::prismatic(rail, bead, [1.0, 0.0]).at([0.0, 0.0]).limits(0.0, 1.5).motor(1.0, 100.0));
        [rail, bead].into_iter().for_each(|id| rig.edit(id).set_angular_velocity(4.0).unwrap());
        rig.run(180);
        // The inertia grows from 1.5 by the reduced mass of 2 at 1.5 m.
        near!(rig.get(bead).angular_velocity(), 1.0, 0.02);
        near!(rig.center(rail).distance(rig.center(bead)), 1.5, 0.005);
    });
}

#[test]
fn distance_rod_swings_with_a_simple_pendulums_period() {
    on_every_rig(10.0, |rig| {
        let (frame, offset, bob) = (rig.frame, rig.offset, rig.weight(2.5 * heading(0.05 - TAU / 4.0), 3.0));
        let joint = rig.join(Joint::distance(frame, bob).anchors([0.0, 0.0], offset));
        near!(rig.period(|world| world.get(bob).center_of_mass().x), TAU * 0.5, 0.005);
        near!(rig.link(joint).coordinate(), 2.5, 0.001);
    });
}

#[test]
fn distance_limits_are_slack_between_their_ends() {
    on_every_rig(10.0, |rig| {
        for (start, end) in [(-1.5, -3.0), (2.5, 1.0)] {
            let (frame, offset, load) = (rig.frame, rig.offset, rig.weight([0.0, start], 2.0));
            let joint = rig.join(Joint::distance(frame, load).anchors([0.0, 0.0], offset).limits(1.0, 3.0));
            rig.run(30);
            near!(rig.velocity(load).y, -5.0, 1e-3);
            assert_eq!(rig.link(joint).force(), Vec2::ZERO);
            rig.run(30);
            near!(rig.center(load).y, end, 0.002);
            near!(rig.link(joint).force().y, 20.0, 0.05);
        }
    });
}

#[test]
fn distance_spring_has_its_frequency_and_sags_by_hookes_law() {
    on_every_rig(10.0, |rig| {
        let (frame, offset, load) = (rig.frame, rig.offset, rig.weight([0.0, -2.0], 2.0));
        let joint = rig.join(Joint::distance(frame, load).anchors([0.0, 0.0], offset).spring(1.0, 0.0));
        let length = 2.0 + 10.0 / (TAU * TAU);
        near!(rig.period(|world| f64::from(world.link(joint).coordinate()) - length), 1.0, 0.005);
        rig.edit_link(joint).edit(|joint| joint.spring(1.0, 1.0)).unwrap();
        rig.run(180);
        near!(rig.link(joint).coordinate(), length, 0.002);
    });
}

#[test]
fn distance_motor_winches_at_its_speed() {
    on_every_rig(10.0, |rig| {
        let (frame, offset, load) = (rig.frame, rig.offset, rig.weight([0.0, -5.0], 2.0));
        rig.join(Joint::distance(frame, load).anchors([0.0, 0.0], offset).motor(-1.0, 1000.0));
        rig.run(120);
        near!(rig.center(load).y, -3.0, 0.01);
    });
}

#[test]
fn weld_holds_a_cantilever_and_reports_its_moment() {
    on_every_rig(10.0, |rig| {
        let (frame, beam) = (rig.frame, rig.weight([1.0, 0.0], 3.0));
        let joint = rig.join(Joint::weld(frame, beam).at([0.0, 0.0]));
        rig.run(120);
        below!(rig.center(beam).distance(DVec2::X), 0.005);
        below!(rig.link(joint).force().distance(Vec2::new(0.0, 30.0)), 0.05);
        near!(rig.link(joint).torque(), 30.0, 0.05);
    });
}

#[test]
fn welded_bodies_move_as_one() {
    on_every_rig(0.0, |rig| {
        let [a, b] = [-0.5, 0.5].map(|x| rig.weight([x, 0.0], 3.0));
        rig.join(Joint::weld(a, b).at([0.0, 0.0]));
        rig.edit(b).apply_impulse([0.0, 6.0]).unwrap();
        rig.run(60);
        // A 2 by 1 box of 6 kg has an inertia of 2.5.
        near!(rig.get(a).angular_velocity(), 3.0 / 2.5, 0.01);
        below!(rig.center(a).midpoint(rig.center(b)).distance(DVec2::Y), 0.001);
        near!(rig.get(a).angle(), rig.get(b).angle(), 0.001);
    });
}

#[test]
fn weld_spring_gives_in_both_place_and_angle() {
    on_every_rig(0.0, |rig| {
        let (frame, block) = (rig.frame, rig.weight([0.0, 0.0], 3.0));
        rig.join(Joint::weld(frame, block).at([0.0, 0.0]).spring(0.8, 0.0));
        rig.edit(block).set_velocity([1.0, 0.0]).unwrap();
        rig.edit(block).set_angular_velocity(1.0).unwrap();
        near!(rig.period(|world| world.get(block).center_of_mass().x), 1.25, 0.005);
        near!(rig.period(|world| world.get(block).precise_angle()), 1.25, 0.005);
    });
}

#[test]
fn wheel_sags_on_its_spring_and_spins_by_its_motor() {
    on_every_rig(10.0, |rig| {
        let (frame, wheel) = (rig.frame, rig.weight([0.0, 0.0], 6.0));
        let joint = rig.join(Joint::wheel(frame, wheel, [0.0, 1.0]).at([0.0, 0.0]).spring(1.0, 1.0).motor(-5.0, 2.0));
        rig.edit(wheel).apply_impulse([3.0, 0.0]).unwrap();
        rig.run(120);
        near!(rig.get(wheel).angular_velocity(), -4.0, 0.005);
        below!(rig.center(wheel).distance(DVec2::new(0.0, -10.0 / (TAU * TAU))), 0.002);
        rig.edit_link(joint).edit(|joint| joint.limits(-0.1, 0.1)).unwrap();
        rig.run(120);
        near!(rig.get(wheel).angular_velocity(), -5.0, 0.001);
        near!(rig.link(joint).coordinate(), -0.1, 0.002);
    });
}

#[test]
fn gear_keeps_its_ratio_and_shares_the_inertia() {
    on_every_rig(0.0, |rig| {
        for ratio in [2.0, -3.0, 0.25] {
            let [a, b] = [0.0, 3.0].map(|x| rig.weight([x, 0.0], 6.0));
            rig.join(Joint::gear(a, b, ratio));
            rig.edit(a).apply_angular_impulse(20.0).unwrap();
            rig.run(300);
            near!(rig.get(a).angular_velocity(), 20.0 / (1.0 + 1.0 / (ratio * ratio)), 0.005);
            near!(rig.get(a).angle(), ratio * rig.get(b).angle(), 0.002);
        }
    });
}

#[test]
fn gear_limits_are_backlash() {
    on_every_rig(0.0, |rig| {
        let [a, b] = [0.0, 3.0].map(|x| rig.weight([x, 0.0], 6.0));
        let joint = rig.join(Joint::gear(a, b, 1.0).limits(-0.5, 0.5));
        rig.edit(a).set_angular_velocity(1.0).unwrap();
        rig.run(25);
        assert_eq!(rig.get(b).angular_velocity(), 0.0);
        rig.run(25);
        near!(rig.get(b).angular_velocity(), 0.5, 0.005);
        near!(rig.link(joint).coordinate(), -0.5, 0.005);
    });
}

#[test]
fn pulley_is_an_atwood_machine() {
    on_every_rig(10.0, |rig| {
        for (ratio, mass) in [(1.0, 1.0), (2.0, 6.0), (2.0, 10.0)] {
            let (offset, a, b) = (rig.offset, rig.weight([-1.0, -5.0], 3.0), rig.weight([1.0, -5.0], mass));
            let joint = rig.join(Joint::pulley(a, b, [[-1.0, 0.0], [1.0, 0.0]], ratio).anchors(offset, offset));
            rig.run(60);
            let fall = 10.0 * (3.0 - mass / ratio) / (3.0 + mass / (ratio * ratio));
            near!(rig.velocity(a).y, -fall, 0.01);
            near!(rig.velocity(b).y, fall / ratio, 0.01);
            near!(rig.link(joint).force().y, ratio * 3.0 * (10.0 - fall), 0.05);
            rig.remove_joint(joint).unwrap();
        }
    });
}

#[test]
fn pulley_goes_slack() {
    on_every_rig(10.0, |rig| {
        let (offset, [a, b]) = (rig.offset, [-1.0, 1.0].map(|x| rig.weight([x, -5.0], 1.0)));
        rig.join(Joint::pulley(a, b, [[-1.0, 0.0], [1.0, 0.0]], 1.0).anchors(offset, offset));
        rig.edit(a).set_velocity([0.0, 6.0]).unwrap();
        rig.run(30);
        near!(rig.velocity(b).y, -5.0, 1e-3);
    });
}

#[test]
fn motor_reaches_its_velocity_as_fast_as_its_force_allows() {
    on_every_rig(0.0, |rig| {
        let (frame, puck) = (rig.frame, rig.weight([0.0, 0.0], 6.0));
        let joint = rig.join(Joint::linear_motor(frame, puck, [3.0, 4.0], 15.0).at([0.0, 0.0]).motor(1.5, 1.0));
        rig.run(60);
        below!(rig.velocity(puck).distance(Vec2::new(1.5, 2.0)), 0.005);
        near!(rig.get(puck).angular_velocity(), 1.0, 0.005);
        rig.run(90);
        below!(rig.velocity(puck).distance(Vec2::new(3.0, 4.0)), 0.001);
        near!(rig.get(puck).angular_velocity(), 1.5, 0.001);

        // As friction, it stops the puck in `m v^2 / 2 F`.
        let start = rig.center(puck);
        rig.edit_link(joint).set_velocity([0.0, 0.0]).unwrap();
        rig.run(150);
        near!(rig.center(puck).distance(start), 5.0, 0.02);
    });
}

#[test]
fn target_drags_a_body_and_sags_by_hookes_law() {
    on_every_rig(10.0, |rig| {
        let held = rig.weight([1.0, 1.0], 4.0);
        let joint = rig.join(Joint::target(held, [1.0, 1.0]).spring(2.0, 1.0));
        rig.edit_link(joint).set_target([5.0, 3.0]).unwrap();
        rig.run(180);
        below!(rig.center(held).distance(DVec2::new(5.0, 3.0 - 10.0 / (4.0 * TAU * TAU))), 0.002);
        near!(rig.link(joint).force().y, 40.0, 0.05);
        rig.edit_link(joint).edit(|joint| joint.max_force(30.0)).unwrap();
        rig.run(60);
        near!(rig.velocity(held).y, -2.5, 0.01);
    });
}

#[test]
fn target_hangs_a_body_by_the_grabbed_point() {
    on_every_rig(10.0, |rig| {
        let held = rig.weight([0.0, 0.0], 1.0);
        rig.edit(held).set_angular_damping(10.0).unwrap();
        rig.join(Joint::target(held, [0.4, 0.0]));
        rig.run(600);
        near!(rig.get(held).angle(), TAU / 4.0, 0.01);
        below!(rig.center(held).distance(DVec2::new(0.4, -0.41)), 0.005);
    });
}

#[test]
fn each_kinds_speed_is_the_rate_of_its_coordinate() {
    on_every_rig(0.0, |rig| {
        let [a, b] = [[0.0, 0.0], [3.0, 1.0]].map(|center| rig.weight(center, 1.0));
        for (body, velocity, spin) in [(a, [1.0, -2.0], 0.7), (b, [-0.5, 1.5], -1.3)] {
            rig.body_mut(body).unwrap().set_velocity(velocity).unwrap();
            rig.body_mut(body).unwrap().set_angular_velocity(spin).unwrap();
        }
        let between = [
            Joint::revolute(a, b),
            Joint::prismatic(a, b, [1.0, 2.0]),
            Joint::distance(a, b),
            Joint::weld(a, b),
            Joint::wheel(a, b, [0.0, 1.0]),
            Joint::gear(a, b, -2.5),
            Joint::pulley(a, b, [[0.0, 5.0], [4.0, 6.0]], 1.5),
            Joint::linear_motor(a, b, [1.0, 0.0], 1.0),
        ];
        let anchored = between.map(|joint| joint.anchors([0.3, 0.2], [-0.4, 0.1]));
        let all = anchored.into_iter().chain([Joint::target(b, [3.2, 1.1]), Joint::axis_lock(b, [1.0, 1.0])]);
        // Disabled, they let the bodies go on as they are.
        let joints = Vec::from_iter(all.map(|joint| rig.add_joint(joint.enabled(false)).unwrap()));
        let mut read_after = |dt: f32| {
            rig.step(dt).unwrap();
            Vec::from_iter(joints.iter().map(|&id| rig.joint(id).unwrap()).map(|it| (it.coordinate(), it.speed())))
        };
        let [before, now, after] = [0.2, 0.005, 0.005].map(&mut read_after);
        for (k, (_, speed)) in now.into_iter().enumerate() {
            let rate = (after[k].0 - before[k].0) / 0.01;
            assert!(speed.abs() > 0.1 && (speed - rate).abs() < 0.005, "joint {k}: {speed} against {rate}");
        }
    });
}
