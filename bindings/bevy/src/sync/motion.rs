//! Gives bodies the velocities, impulses and sleep that the user wrote.

use super::Syncer;
use crate::components::to_engine;
use crate::links::bits_of;
use crate::{AngularVelocity, ExternalImpulse, LinearVelocity, Physics, Sleeping};
use bevy_ecs::prelude::*;
use skerry2d::{BodyId, BodyMut};

impl Syncer<'_> {
    pub(super) fn sync_motions(&mut self, entities: Vec<Entity>) {
        let links = &self.physics.links.bodies;
        let mut bodies: Vec<_> = entities.iter().filter_map(|entity| Some((links.get(entity)?.id, *entity))).collect();
        bodies.sort_unstable_by_key(|&(id, _)| id);
        bodies.dedup();
        for (id, entity) in bodies {
            if let Ok(entity) = self.world.get_entity(entity) {
                self.sync_motion(id, entity);
            }
        }
    }

    fn sync_motion(&mut self, id: BodyId, entity: EntityRef) {
        let Physics { engine, links, refusals, edited, .. } = &mut *self.physics;
        let (Some(mirror), Ok(mut body)) = (links.mirrors.get_mut(id), engine.body_mut(id)) else { return };
        let mut note = |what, outcome: skerry2d::Result<()>| {
            edited.push(id);
            if let Err(error) = outcome {
                refusals.of_entity(self.world, entity.id(), what, error);
            }
        };
        if let Some(&LinearVelocity(velocity)) = entity.get()
            && bits_of(velocity) != mirror.velocity
        {
            mirror.velocity = bits_of(velocity);
            note("LinearVelocity", body.set_velocity(to_engine(velocity)));
        }
        if let Some(&AngularVelocity(velocity)) = entity.get()
            && velocity.to_bits() != mirror.angular_velocity
        {
            mirror.angular_velocity = velocity.to_bits();
            note("AngularVelocity", body.set_angular_velocity(velocity));
        }
        if entity.contains::<Sleeping>() != mirror.is_asleep {
            mirror.is_asleep = !mirror.is_asleep;
            note("Sleeping", set_asleep(&mut body, mirror.is_asleep));
        }
        if let Some(&impulse) = entity.get::<ExternalImpulse>()
            && impulse != ExternalImpulse::default()
        {
            note("ExternalImpulse", apply_impulse(&mut body, impulse));
            let clear = |mut own: Mut<ExternalImpulse>| *own = ExternalImpulse::default();
            self.change_entity(entity.id(), move |mut entity| _ = entity.get_mut().map(clear));
        }
    }
}

fn set_asleep(body: &mut BodyMut, is_asleep: bool) -> skerry2d::Result<()> {
    if is_asleep {
        return body.sleep();
    }
    body.wake();
    Ok(())
}

fn apply_impulse(body: &mut BodyMut, impulse: ExternalImpulse) -> skerry2d::Result<()> {
    match impulse.point {
        Some(point) => body.apply_impulse_at(to_engine(impulse.impulse), to_engine(point))?,
        None => body.apply_impulse(to_engine(impulse.impulse))?,
    }
    body.apply_angular_impulse(impulse.angular_impulse)
}
