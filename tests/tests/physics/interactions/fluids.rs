//! Buoyancy and drag.

use crate::support::*;

/// Its surface is at zero.
fn pool(fluid: Fluid) -> Body {
    fixed(0.0, -10.0, Shape::rectangle(40.0, 20.0).fluid(fluid))
}

fn flooded(mut world: World, fluid: Fluid) -> World {
    world.add(pool(fluid));
    world
}

fn raft(density: f32) -> Shape {
    Shape::rectangle(2.0, 0.5).density(density)
}

#[test]
fn raft_floats_at_archimedes_depth() {
    let mut world = flooded(sleepless(), Fluid::new(1.0, 10.0));
    let rafts =
        [0.25, 0.5, 0.8].map(|density| (world.add(body(8.0 * density - 4.0, 0.5, raft(density as f32))), density));
    world.run(1200);
    for (id, density) in rafts {
        near!(0.25 - world.at(id).y, 0.5 * density, 0.01);
    }
}

#[test]
fn tilted_raft_rights_itself() {
    let mut world = flooded(sleepless(), Fluid::new(1.0, 10.0));
    let id = world.add(body(0.0, 0.0, Shape::rectangle(3.0, 0.5).density(0.5)).angle(0.6));
    world.run(1800);
    near!(world.get(id).angle(), 0.0, 0.02);
}

#[test]
fn light_raft_stops_bobbing() {
    let mut world = flooded(sleepless(), Fluid::default());
    let id = world.add(body(0.0, 0.175, raft(0.25)));
    world.run(1500);
    below!(highest(world.trace(300, |world| (world.at(id).y - 0.125).abs())), 0.02);
}

#[test]
fn stone_sinks_at_reduced_gravity() {
    let mut world = flooded(world(), Fluid::new(1.0, 0.0));
    let stone = world.add(body(0.0, -2.0, Shape::circle(0.5).density(2.0)));
    world.run(60);
    near!(world.velocity(stone).y, -5.0, 0.02);
}

#[test]
fn every_shape_floats_to_sleep_displacing_its_own_mass() {
    each(pairs(pairs(Solid::ALL, [0.1, 0.5, 0.9]), [0.3, 3.0]), |((solid, density), viscosity)| {
        let mut world = flooded(world(), Fluid::new(1.0, viscosity));
        let id = world.add(body(0.0, 0.3, solid.shape(0.5).density(density)).angle(0.1));
        while !world.get(id).is_asleep() && world.step_count() < 30_000 {
            world.run(60);
        }
        assert!(world.get(id).is_asleep());
        let overlap = world.arbiters().next().unwrap().fluid().unwrap();
        near!(overlap.area, world.get(id).mass(), 0.03);
    });
}

#[test]
fn a_raft_bobs_with_the_period_of_its_waterline_and_gains_no_energy() {
    each([0.05, 0.5], |density: f32| {
        let mut world = flooded(sleepless(), Fluid::new(1.0, 0.0));
        let (rest, swing) = (f64::from(0.25 - 0.5 * density), f64::from(0.2 * density));
        let id = world.add(body(0.0, rest + swing, raft(density)));
        let heights = world.trace(3600, |world| world.at(id).y - rest);
        let swings = heights.windows(2).filter(|pair| pair[0] < 0.0 && pair[1] >= 0.0).count();
        near!(swings as f64, 60.0 * (20.0 / f64::from(density)).sqrt() / std::f64::consts::TAU, 1.0);
        near!(highest(heights[3000..].iter().copied()), swing, 0.05 * swing);
    });
}

#[test]
fn the_arbiter_holds_the_overlap_and_its_impulses() {
    each([false, true], |pool_last| {
        let mut world = sleepless();
        let mut bodies = [pool(Fluid::new(2.0, 5.0)), body(3.0, 0.0, raft(1.0)).velocity([2.0, 0.0])];
        bodies.rotate_left(usize::from(pool_last));
        let mut ids = bodies.map(|body| world.add(body));
        ids.rotate_left(usize::from(pool_last));
        let ([pool, id], events) = (ids, world.run(1));
        assert_eq!(touches(&events, pool, id), [Touch::Begin(InteractionKind::Fluid)]);
        let arbiter = world.arbiters().next().unwrap();
        let overlap = arbiter.fluid().unwrap();
        assert_eq!((overlap.body, arbiter.normal(), arbiter.contacts().count()), (id, None, 0));
        near!(overlap.area, 0.5, 1e-4);
        below!(overlap.centroid.distance(DVec2::new(3.0, -0.125)), 2.0 * DT);
        below!(overlap.buoyancy.linear.distance(Vec2::new(0.0, 10.0 * DT)), 0.1 * DT);
        near!(overlap.drag.linear.x, world.velocity(id).x - 2.0, 1e-5);
        assert!(overlap.drag.linear.x < -0.01);
        assert_eq!(arbiter.total_impulse(pool).linear, -arbiter.total_impulse(id).linear);
    });
}

/// The velocity and the spin that are left after a second, of a weightless body that starts with 1 of each.
fn dragged(viscosity: f32, y: f64, shape: Shape, spin: f32) -> (f32, f32) {
    let mut world = flooded(world_with(settings().gravity([0.0, 0.0]).sleep(false)), Fluid::new(1.0, viscosity));
    let id = world.add(body(0.0, y, shape).velocity([1.0, 0.0]).angular_velocity(spin).fixed_rotation(spin == 0.0));
    below!(highest(world.trace(60, |world| -world.velocity(id).x)), 0.0);
    (world.velocity(id).x, world.get(id).angular_velocity())
}

#[test]
fn drag_slows_a_circle_as_napes_does_and_never_overshoots() {
    each([0.0, 1.0, 3.0, 1e3, 1e9], |viscosity| {
        let (speed, spin) = dragged(viscosity, -5.0, Shape::circle(0.5), 1.0);
        let want = libm::pow(1.0 + f64::from(viscosity * DT) / 2.0, -120.0);
        near!(speed, want, 0.003);
        near!(spin, want, 0.003);
    });
}

#[test]
fn drag_follows_the_share_immersed_and_the_width_across_the_flow() {
    near!(dragged(1.0, 0.0, Shape::circle(0.5), 0.0).0, libm::exp(-0.5), 0.003);
    let [edge_on, broadside] = [(2.0, 0.5), (0.5, 2.0)].map(|(x, y)| dragged(1.0, -5.0, Shape::rectangle(x, y), 0.0).0);
    near!(libm::logf(broadside) / libm::logf(edge_on), 4.0, 0.02);
}

#[test]
fn a_stone_reaches_its_terminal_speed_and_rests_on_the_bottom() {
    let mut world = flooded(world(), Fluid::new(1.0, 4.0));
    world.add(wall(0.0, -6.0, 40.0, 2.0));
    let stone = world.add(body(0.0, -1.0, Shape::circle(0.5).density(2.0)));
    world.run(120);
    near!(world.velocity(stone).y, -5.0 / 4.0, 0.03);
    world.run(180);
    near!(world.at(stone).y, -4.5, 0.006);
    assert!(world.get(stone).is_asleep());
}

#[test]
fn a_moving_fluid_carries_a_body_along() {
    let mut world = weightless();
    world.add(Body::kinematic().shape(Shape::rectangle(100.0, 10.0).fluid(Fluid::new(1.0, 2.0))).velocity([3.0, 0.0]));
    let leaf = world.add(body(0.0, 0.0, Shape::circle(0.2)).asleep(true));
    world.run(60);
    near!(world.velocity(leaf).x, 3.0 * (1.0 - libm::exp(-2.0)), 0.02);
}

#[test]
fn a_fluid_may_have_its_own_gravity() {
    let mut world = flooded(weightless(), Fluid::new(3.0, 0.0).gravity([2.0, 0.0]));
    let bubble = world.add(body(0.0, -5.0, square()));
    world.run(60);
    below!(world.velocity(bubble).distance(Vec2::new(-6.0, 0.0)), 0.005);
}

#[test]
fn a_dynamic_fluid_takes_the_reaction_and_shares_the_island() {
    let mut world = world();
    let blob = world.add(body(0.0, 0.0, Shape::rectangle(20.0, 20.0).fluid(Fluid::new(2.0, 0.5))).mass(10.0));
    let cork = world.add(body(0.0, 0.0, square()).velocity([2.0, 0.0]));
    world.run(30);
    assert_eq!((world.stats().islands, world.stats().largest_island), (1, 2));
    below!((10.0 * world.velocity(blob) + world.velocity(cork)).distance(Vec2::new(2.0, -55.0)), 0.005);
    assert!(world.velocity(cork).y > 3.0 && world.velocity(blob).x > 0.02);
}

#[test]
fn of_two_fluids_the_denser_sinks_and_the_lighter_rises() {
    each([(1.0, 3.0), (3.0, 1.0)], |(first, second): (f32, f32)| {
        let mut world = world();
        let drop = |density| body(0.0, 0.0, square().fluid(Fluid::new(density, 0.0))).gravity_scale(0.0);
        let [a, b] = [first, second].map(|density| world.add(drop(density)));
        world.run(1);
        near!(world.velocity(a).y, 10.0 * (second - first) * DT, 0.01);
        near!(world.velocity(a).y + world.velocity(b).y, 0.0, 1e-6);
    });
}

#[test]
fn layered_fluids_hold_a_body_at_their_boundary() {
    let mut world = flooded(sleepless(), Fluid::new(3.0, 3.0));
    world.add(pool(Fluid::new(1.0, 3.0)).at([0.0, 10.0]));
    let id = world.add(body(0.0, 2.0, raft(2.5)));
    world.run(900);
    near!(world.at(id).y, -0.125, 0.005);
}

#[test]
fn a_concave_hull_floats_by_its_true_area() {
    let hull = [[-2.0, 0.0], [2.0, 0.0], [2.0, 1.0], [1.5, 1.0], [1.5, 0.25], [-1.5, 0.25], [-1.5, 1.0], [-2.0, 1.0]];
    let mut world = flooded(sleepless(), Fluid::new(1.0, 3.0));
    let boat = world.add(body(0.0, 0.0, Shape::polygon(hull)).mass(0.8));
    world.run(900);
    near!(world.at(boat).y, -0.2, 0.005);
}

#[test]
fn a_sleeping_raft_follows_changes_to_its_pool() {
    type Edit = fn(&mut World, BodyId);
    let edits: [(Edit, f64); 3] = [
        (|world, pool| world.edit(pool).set_position([0.0, -11.0]).unwrap(), -1.0),
        (|world, pool| world.edit_shape_of(pool).set_fluid(Some(Fluid::new(2.0, 5.0))).unwrap(), 0.125),
        (|world, pool| world.edit_shape_of(pool).set_fluid(None).unwrap(), 0.25),
    ];
    each(edits, |(edit, height)| {
        let mut world = world();
        let [pool, id] = [pool(Fluid::new(1.0, 5.0)), body(0.0, 0.0, raft(0.5))].map(|body| world.add(body));
        world.run(60);
        assert!(world.get(id).is_asleep());
        edit(&mut world, pool);
        world.run(600);
        near!(world.at(id).y, height, 0.01);
    });
}
