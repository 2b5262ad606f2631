//! Steps with their settings, the pre-solve hook, and what a step reports.

use crate::fields::change_settings;
use crate::reply::{List, reply};
use crate::request::Request;
use crate::{Failure, Playbook, host};
use skerry2d::{BodyId, FixedStep, Frame, PreSolve, Settings, World};
use wasm_bindgen::prelude::*;

reads! {
    simulation, world, request;
    settings() => (world, world.is_for_rollback());
    step_count() => world.step_count();
    state_hash() => format!("{:016x}", world.state_hash());
    events() => List(world.events());
    stats() => world.stats();
    arbiters() => List(world.arbiters());
    arbiters_between(a: BodyId, b: BodyId) => List(world.arbiters_between(a, b)?);
}

edits! {
    simulation, world, request;
    configure() => {
        // An empty world takes the changes first, so that either all are made or none.
        change_settings(&mut request.clone(), &mut World::new(Settings::default())?)?;
        change_settings(request, world)?
    };
    step(dt: f32, steps: u32, has_hook: bool) => take_steps(world, simulation.scene.as_deref(), dt, steps, has_hook)?;
}

fn take_steps(world: &mut World, scene: Option<&Playbook>, dt: f32, steps: u32, has_hook: bool) -> Result<(), Failure> {
    let _ = FixedStep::new(dt)?;
    let frame = if steps > 1 { Frame::new(world) } else { Frame::default() };
    for _ in 0..steps {
        let mut refusal = Ok(());
        let hook = |contact: &mut PreSolve| {
            if has_hook && refusal.is_ok() {
                refusal = ask_hook(contact);
            }
        };
        let step = |world: &mut World| frame.step(world, dt, hook).map_err(Failure::from);
        match scene {
            Some(scene) => scene.script.play(world, step)?,
            None => step(world)?,
        }
        refusal?;
    }
    Ok(())
}

fn ask_hook(contact: &mut PreSolve) -> skerry2d::Result<()> {
    let shapes = contact.shapes();
    let bodies = contact.bodies();
    let answer = host::ask((
        shapes.map(|shape| shape.id()),
        bodies.map(|body| body.id()),
        bodies.map(|body| body.precise_position()),
        bodies.map(|body| body.velocity_at(contact.point())),
        shapes.map(|shape| shape.user_data()),
        bodies.map(|body| body.user_data()),
        contact.point(),
        contact.normal(),
        contact.penetration(),
        [contact.friction(), contact.restitution(), contact.surface_speed()],
    ));
    let mut answer = Request::new(&answer);
    match answer.read::<u8>() {
        1 => contact.ignore(),
        2 => contact.ignore_until_parted(),
        _ => {}
    }
    for set in [PreSolve::set_friction, PreSolve::set_restitution, PreSolve::set_surface_speed] {
        answer.read::<Option<f32>>().map(|value| set(contact, value)).transpose()?;
    }
    Ok(())
}

/// A clock of steps of `dt` seconds that is `fraction` of the way through one.
pub fn clock_at(dt: f32, fraction: f64) -> skerry2d::Result<FixedStep> {
    let mut clock = FixedStep::new(dt)?;
    clock.advance(fraction * f64::from(dt))?;
    Ok(clock)
}

/// Replies with the steps to take and the new fraction. The clock itself is kept in JavaScript, and needs no freeing.
#[wasm_bindgen]
pub fn advance_clock(dt: f32, max_steps: u32, fraction: f64, seconds: f64) -> Result<Vec<f64>, Failure> {
    let mut clock = FixedStep::new(dt)?.max_steps(max_steps);
    // The two are added by the clock, so that it checks the frame's time as it was given.
    let steps = clock.advance(fraction * f64::from(dt))? + clock.advance(seconds)?;
    Ok(reply((steps.min(max_steps), clock.fraction())))
}
