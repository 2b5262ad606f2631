//! A kinematic character on ground that gives, and under a load.

use crate::level::*;

/// The furthest that it goes in one of some frames, and in all of them.
fn unrest(level: &mut Level, frames: usize) -> [f64; 2] {
    let start = level.feet();
    let frame = |_| {
        let before = level.feet();
        level.tick(0.0);
        level.feet().distance(before)
    };
    [highest((0..frames).map(frame)), level.feet().distance(start)]
}

#[test]
fn it_comes_to_rest_on_a_bridge_of_planks() {
    every_case(4, |mut level, dice| {
        let [count, mass] = [dice.pick(&[8, 12, 20]), dice.pick(&[2, 10, 30])];
        level.bridge([-4.0, 4.0], 0.0, count, mass.into());
        level.land_as([between(dice, -3.0, 3.0), 0.5], level.walk().mass(70.0));
        level.ticks(600, 0.0);
        let [shake, drift] = unrest(&mut level, 120);
        assert!(shake < 5e-4 && drift < 5e-3, "{shake} a frame and {drift} in all, on {count} planks of {mass} kg");
    });
}

#[test]
fn a_raft_sinks_by_its_weight_and_stays_where_it_is() {
    every_case(3, |mut level, dice| {
        level.water();
        let mass = dice.pick(&[100.0, 300.0, 600.0]);
        let draft = f64::from(mass) / 3000.0;
        let raft = level.block(rect(-1.5, -draft, 1.5, 0.4 - draft), mass);
        level.land_as([between(dice, -1.0, 1.0), 0.5], level.walk().mass(70.0));
        level.ticks(900, 0.0);
        let [shake, _] = unrest(&mut level, 60);
        let place = level.place_of(raft);
        assert!(shake < 1e-4 && place.x.abs() < 0.1, "{shake} a frame at {place}, on {mass} kg");
        assert!((0.2 - draft - place.y - 70.0 / 3000.0).abs() < 2e-3, "at {place}, on {mass} kg");
    });
}

#[test]
fn it_carries_what_lies_on_its_head() {
    each([Frame::Metres, Frame::Screen, Frame::Tilted], |frame| {
        let mut level = Level::new((Figure::Box, frame));
        level.floor();
        level.land_as([0.0, 0.5], level.walk().mass(70.0));
        let load = level.block(rect(-0.3, 1.62, 0.3, 1.82), 5.0);
        level.ticks(60, 0.0);
        // It changes its speed by 6 m/s², and the load's friction gives up to 12.
        for frame in (0..30).chain([30; 60]).chain((-30..30).rev()).chain(-30..=0) {
            level.tick(0.1 * f64::from(frame));
            below!((level.place_of(load) - level.feet() - DVec2::new(0.0, 1.7)).length(), 0.06);
        }
        level.ticks(60, 0.0);
        assert!(level.feet().x > 2.8 && level.world.get(load).is_asleep());
    });
}
