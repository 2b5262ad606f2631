//! Picks a crate out of a stack with a ray, and drags it away on a target joint.

use skerry2d::prelude::*;

fn main() -> Result<(), Error> {
    let mut world = World::new(Settings::default())?;
    world.add_body(Body::fixed().at([0.0, -0.5]).shape(Shape::rectangle(40.0, 1.0)))?;
    for level in 0..3_u8 {
        let place = [5.0, 0.5 + f64::from(level)];
        world.add_body(Body::dynamic().at(place).shape(Shape::rectangle(1.0, 1.0)).user_data(level.into()))?;
    }

    let movable = QueryFilter::default().body_types(&[BodyType::Dynamic]);
    let Some(hit) = world.cast_ray([0.0, 1.7], [10.0, 2.0], movable)? else {
        println!("The ray hit nothing.");
        return Ok(());
    };
    println!("picked crate {} at {:.2}", world.body(hit.body)?.user_data(), hit.point);

    let hand = world.add_joint(Joint::target(hit.body, hit.point).max_force(200.0))?;
    for step in 1..=120 {
        world.joint_mut(hand)?.set_target(hit.point + DVec2::new(-0.03, 0.01) * f64::from(step))?;
        world.step(1.0 / 60.0)?;
        if step % 30 == 0 {
            let (place, pull) = (world.body(hit.body)?.position(), world.joint(hand)?.force().length());
            println!("step {step:3}: the crate is at {place:.2}, pulled with {pull:.1} N");
        }
    }

    world.remove_joint(hand)?;
    (0..180).try_for_each(|_| world.step(1.0 / 60.0))?;
    println!("let go: it lands at {:.2}", world.body(hit.body)?.position());
    Ok(())
}
