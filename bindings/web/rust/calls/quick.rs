//! The calls that a game makes for each sprite in each frame, with no request or reply to allocate.
//!
//! Their numbers go both ways through a few words of the module's memory. A refusal has no cause here: it changes nothing,
//! so TypeScript makes the ordinary call, which names it.

use crate::Simulation;
use skerry2d::{BodyId, DVec2, JointId, Vec2};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use wasm_bindgen::prelude::*;

/// The bits of floats. The module has one thread: atomics only let safe Rust write to a static.
static NUMBERS: [AtomicU64; 4] = [const { AtomicU64::new(0) }; 4];

#[wasm_bindgen]
#[derive(Clone, Copy)]
pub enum Quick {
    Position,
    Angle,
    Velocity,
    AngularVelocity,
    SetVelocity,
    SetAngularVelocity,
    ApplyForce,
    ApplyForceAt,
    ApplyTorque,
    ApplyImpulse,
    ApplyImpulseAt,
    SetMotor,
}

#[wasm_bindgen]
pub fn quick_numbers() -> usize {
    NUMBERS.as_ptr().expose_provenance()
}

/// Returns whether the call was made.
#[wasm_bindgen]
pub fn quick(simulation: &Simulation, call: Quick, index: u32, generation: u32) -> bool {
    attempt(simulation, call, u64::from(generation) << 32 | u64::from(index)).is_some()
}

#[inline(always)]
fn attempt(simulation: &Simulation, call: Quick, id: u64) -> Option<()> {
    let body = BodyId::from_bits(id);
    if let Quick::Position | Quick::Angle | Quick::Velocity | Quick::AngularVelocity = call {
        let contents = simulation.0.try_borrow().ok()?;
        let body = contents.world.body(body).ok()?;
        let result = match call {
            Quick::Position => body.precise_position(),
            Quick::Angle => DVec2::new(body.precise_angle(), 0.0),
            Quick::Velocity => body.velocity().as_dvec2(),
            _ => DVec2::new(body.angular_velocity().into(), 0.0),
        };
        NUMBERS[0].store(result.x.to_bits(), Relaxed);
        NUMBERS[1].store(result.y.to_bits(), Relaxed);
        return Some(());
    }
    let number = |place: usize| f64::from_bits(NUMBERS[place].load(Relaxed));
    let vector = Vec2::new(number(0) as f32, number(1) as f32);
    let point = DVec2::new(number(2), number(3));
    let world = &mut simulation.0.try_borrow_mut().ok()?.world;
    if let Quick::SetMotor = call {
        return world.joint_mut(JointId::from_bits(id)).ok()?.set_motor(vector.x, vector.y).ok();
    }
    let mut body = world.body_mut(body).ok()?;
    match call {
        Quick::SetVelocity => body.set_velocity(vector),
        Quick::SetAngularVelocity => body.set_angular_velocity(vector.x),
        Quick::ApplyForce => body.apply_force(vector),
        Quick::ApplyForceAt => body.apply_force_at(vector, point),
        Quick::ApplyTorque => body.apply_torque(vector.x),
        Quick::ApplyImpulse => body.apply_impulse(vector),
        _ => body.apply_impulse_at(vector, point),
    }
    .ok()
}
