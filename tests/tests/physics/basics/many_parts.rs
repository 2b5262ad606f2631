//! Bodies of hundreds of shapes, whose mass is kept as a running sum while they are edited.

use crate::support::*;
use skerry2d::{Snapshot, testing};

/// A unit box's place and density.
type Brick = (Vec2, f32);

fn brick(dice: &mut Dice) -> Brick {
    (dice.vector(12.0) + Vec2::new(300.0, 0.0), dice.spread(0.01, 100.0))
}

fn shape_of((place, density): Brick) -> Shape {
    square().offset(place).density(density)
}

/// By the parallel axis theorem. A unit box's own inertia is a sixth of its mass.
fn assert_mass_is_that_of(body: skerry2d::BodyRef, bricks: &[(ShapeId, Brick)]) {
    let weighted = || bricks.iter().map(|(_, (place, density))| (place.as_dvec2(), f64::from(*density)));
    let mass: f64 = weighted().map(|(_, mass)| mass).sum();
    let center = weighted().map(|(place, mass)| place * mass).sum::<DVec2>() / mass;
    let inertia: f64 = weighted().map(|(place, mass)| mass * (1.0 / 6.0 + place.distance_squared(center))).sum();
    let found = body.mass_properties();
    assert!(
        (f64::from(found.mass) / mass - 1.0).abs() < 1e-6 && (f64::from(found.inertia) / inertia - 1.0).abs() < 1e-6
    );
    assert!(found.center.as_dvec2().distance(center) < 1e-4);
}

#[test]
fn edits_keep_the_mass_right_and_the_other_shapes_where_they_are() {
    family(4, |dice| {
        let mut world = world();
        world.add(wall(300.0, -14.0, 100.0, 2.0));
        let body = world.add(Body::dynamic());
        let mut bricks: Vec<(ShapeId, Brick)> = Vec::new();
        // The count rises through the number at which sums begin to be kept, falls back, and rises again.
        for edit in 0.. {
            if edit >= 900 && bricks.len() > 150 {
                break;
            }
            let mut reloaded = (edit % 41 == 0).then(|| {
                let mut copy = crate::support::world();
                copy.restore(&Snapshot::from_bytes(&world.snapshot().to_bytes()).unwrap());
                copy
            });
            let new = brick(dice);
            let choice = dice.below(bricks.len().max(1));
            let is_growing = !(350..600).contains(&edit);
            let adds = bricks.len() < 2 || dice.chance(if is_growing { 0.7 } else { 0.1 });
            let removes = !adds && dice.chance(if is_growing { 0.4 } else { 0.9 });
            let mut added = None;
            for world in [&mut world].into_iter().chain(&mut reloaded) {
                match (adds, removes) {
                    (true, _) => added = Some(world.add_shape(body, shape_of(new)).unwrap()),
                    (_, true) => world.remove_shape(bricks[choice].0).unwrap(),
                    _ => world.shape_mut(bricks[choice].0).unwrap().set_density(new.1).unwrap(),
                }
            }
            match added {
                Some(id) => bricks.push((id, new)),
                None if removes => _ = bricks.swap_remove(choice),
                None => bricks[choice].1.1 = new.1,
            }
            assert_mass_is_that_of(world.get(body), &bricks);
            let (shape, (place, _)) = bricks[dice.below(bricks.len())];
            let middle = world.get(body).position() + heading(world.get(body).precise_angle()).as_vec2().rotate(place);
            assert!(world.shape(shape).unwrap().aabb().center().distance(middle) < 1e-3);
            assert!(world.overlap_point(middle, QueryFilter::default()).unwrap().contains(&shape));

            if let Some(mut reloaded) = reloaded {
                testing::check_invariants(&world).unwrap();
                assert_eq!(reloaded.run(4), world.run(4));
                assert_eq!(reloaded.state_hash(), world.state_hash(), "edit {edit}");
            }
        }
    });
}
