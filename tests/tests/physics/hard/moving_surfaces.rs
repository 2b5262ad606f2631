//! A sweep ends in a contact, also when what it hits moves on.

use crate::support::*;
use InteractionKind::Collision;

#[test]
fn every_shot_on_target_hits_whichever_way_the_target_walks_and_turns() {
    family(24, |dice| {
        let speed = dice.spread(20.0, 600.0);
        let walk = dice.spread(1.0, 15.0);
        let kind = dice.pick(&[BodyType::Dynamic, BodyType::Kinematic]);
        let mut world = weightless();
        let mut pairs = Vec::new();
        for row in (0..40).map(|k| 200.0 * f64::from(k)) {
            let own = walk * heading(dice.number(0.0, 6.3).into()).as_vec2();
            let closing = Vec2::X * speed - own;
            let time = dice.number(3.0, 4.0) * DT + 0.6 / speed;
            let start = closing.perp().normalize() * dice.number(-0.4, 0.4) - closing * time;
            let target = Body::new(kind).at([0.0, row]).shape(dice.pick(&Solid::ALL).shape(0.4)).velocity(own);
            let target = world.add(target.angular_velocity(dice.pick(&[0.0, 3.0, -30.0])));
            let shot = body(start.x.into(), row + f64::from(start.y), dice.pick(&Solid::ALL).shape(0.1));
            pairs.push((target, world.add(shot.velocity([speed, 0.0]).bullet(kind == BodyType::Dynamic))));
        }
        let events = world.run(8);
        for (target, shot) in pairs {
            assert_eq!(touches(&events, target, shot).first(), Some(&Touch::Begin(Collision)));
            assert!(world.velocity(shot) != Vec2::X * speed);
        }
    });
}

#[test]
fn a_shot_hits_a_fleeing_target_and_they_keep_their_momentum() {
    let mut world = weightless();
    let target = world.add(body(3.0, 0.0, Shape::circle(0.4)).mass(3.0).velocity([4.0, 0.0]));
    let shot = world.add(body(0.0, 0.0, Shape::circle(0.1)).mass(1.0).velocity([40.0, 0.0]).bullet(true));
    assert_eq!(touches(&world.run(7), target, shot), [Touch::Begin(Collision)]);
    near!(world.velocity(shot).x, 13.0, 1e-3);
    near!(world.velocity(target).x, 13.0, 1e-3);
}

#[test]
fn what_falls_on_a_lift_lands_on_it_whichever_way_the_lift_goes() {
    family(24, |dice| {
        let mut world = world_with(settings().gravity([0.0, -dice.spread(10.0, 60.0)]));
        let half = dice.spread(0.05, 0.5);
        let velocity = Vec2::new(dice.pick(&[0.0, 3.0]), dice.number(-12.0, 6.0));
        let deck = [Shape::rectangle(90.0, 0.5).offset([0.0, -0.25]), Shape::segment([-45.0, 0.0], [45.0, 0.0])];
        let deck = deck[dice.below(2)].clone();
        let deck = if dice.chance(0.3) { deck.one_way([0.0, 1.0]) } else { deck };
        let lift = world.add(Body::kinematic().shape(deck).velocity(velocity));
        let rider = |k: i32| {
            let shape = dice.pick(&Solid::ALL).shape(half);
            world.add(body(3.0 * f64::from(k), dice.number(2.0, 9.0).into(), shape).fixed_rotation(true))
        };
        let riders: Vec<_> = (-5..5).map(rider).collect();
        world.run(240);
        for rider in riders {
            below!(world.velocity(rider).distance(velocity), 0.05);
            near!(world.at(rider).y - world.at(lift).y, half, 0.01);
        }
    });
}

#[test]
fn a_fast_paddle_hits_every_ball_and_gives_it_the_speed_that_it_should() {
    family(24, |dice| {
        let speed = dice.pick(&[20.0, dice.clone().spread(3.0, 400.0)]);
        let restitution = dice.pick(&[0.0, 0.5, 1.0]);
        let blades = [Shape::rectangle(0.1, 1.0), Shape::segment([0.0, -0.5], [0.0, 0.5]), Shape::rectangle(1.0, 1.0)];
        let blade = &blades[dice.below(blades.len())];
        let mut world = weightless();
        let mut pairs = Vec::new();
        for row in (0..20).map(|k| 3.0 * f64::from(k)) {
            let paddle = Body::kinematic().at([-1.0 - f64::from(speed * DT * dice.number(0.0, 1.0)), row]);
            let ball = body(0.0, row, Shape::circle(dice.spread(0.03, 0.3)).restitution(restitution));
            let paddle = world.add(paddle.shape(blade.clone()).velocity([speed, 0.0]));
            pairs.push((paddle, world.add(ball.asleep(dice.chance(0.5)).bullet(dice.chance(0.2)))));
        }
        let events = world.run(30);
        assert_eq!(events.iter().filter(|event| matches!(event, Event::Hit(_))).count(), pairs.len());
        for (paddle, ball) in pairs {
            below!(world.at(paddle).x, world.at(ball).x);
            below!(world.velocity(ball).distance(Vec2::X * speed * (1.0 + restitution)), 0.01 * speed);
        }
    });
}

#[test]
fn a_flipper_hits_a_ball_anywhere_along_it() {
    family(24, |dice| {
        let spin = dice.spread(10.0, 100.0);
        let arm = dice.number(0.5, 1.8);
        let mut world = weightless();
        let blade = Shape::capsule([0.0, 0.0], [2.0, 0.0], 0.03).friction(0.0);
        let flipper = world.add(Body::kinematic().angle(dice.number(-1.5, -0.5)).shape(blade).angular_velocity(spin));
        let ball = world.add(body(arm.into(), 0.0, Shape::circle(0.05).restitution(1.0)).asleep(dice.chance(0.5)));
        let events = world.run((1.5 / (spin * DT)) as usize + 2);
        assert_eq!(touches(&events, flipper, ball).first(), Some(&Touch::Begin(Collision)));
        // A ball that is met within the margin is carried until the end of that step, and so leaves faster.
        below!(2.0 * spin * arm * 0.95, world.velocity(ball).length());
    });
}

#[test]
fn a_fast_paddle_that_misses_a_sleeper_leaves_it_asleep() {
    let mut world = weightless();
    world.add(Body::kinematic().at([-2.0, -2.0]).shape(Shape::circle(0.1)).velocity([240.0, 240.0]));
    let ball = world.add(body(0.5, -0.5, Shape::circle(0.3)).asleep(true));
    assert_eq!(world.run(3), []);
    assert!(world.get(ball).is_asleep());
}
