//! Writes the bodies' motion to their components after a step.
//!
//! A value that the user has written and the engine has not seen yet is never overwritten.

use crate::components::{from_engine, point_from_engine};
use crate::frame::{Frame, Pose};
use crate::interpolation::{Interpolation, Move};
use crate::links::{Mirror, Mount, TransformBits, bits_of};
use crate::sync::Noted;
use crate::{AngularVelocity, LinearVelocity, Physics, Sleeping};
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;
use skerry2d::{BodyId, BodyRef, Event};

pub(crate) fn write_results(world: &mut World) {
    let physics = world.resource_mut::<Physics>().into_inner();
    if physics.has_stepped {
        // A body that was put to sleep by hand or disabled has lost its velocity without moving.
        physics.edited.extend(physics.engine.events().iter().filter_map(|event| match *event {
            Event::Sleep(id) | Event::Wake(id) | Event::Diverged(id) => Some(id),
            _ => None,
        }));
    }
    Noted::write_quietly(world, write_motions);
    let physics = world.resource_mut::<Physics>().into_inner();
    let edited = std::mem::take(&mut physics.edited);
    let sleepers: Vec<_> = edited.into_iter().filter_map(|id| change_of_sleep(physics, id)).collect();
    for (entity, is_asleep) in sleepers {
        match world.get_entity_mut(entity) {
            Ok(mut entity) if is_asleep => _ = entity.insert(Sleeping),
            Ok(mut entity) => _ = entity.remove::<Sleeping>(),
            Err(_) => {}
        }
    }
}

fn change_of_sleep(physics: &mut Physics, id: BodyId) -> Option<(Entity, bool)> {
    let is_asleep = physics.engine.body(id).ok()?.is_asleep();
    let mirror = physics.links.mirrors.get_mut(id)?;
    (std::mem::replace(&mut mirror.is_asleep, is_asleep) != is_asleep).then_some((mirror.entity, is_asleep))
}

/// Writes the bodies that the step moved, those that lie under another body, and those that were edited.
fn write_motions(
    physics: ResMut<Physics>,
    mut noted: ResMut<Noted>,
    interpolation: Option<ResMut<Interpolation>>,
    mut motions: Query<(&mut Transform, Option<&mut LinearVelocity>, Option<&mut AngularVelocity>)>,
) {
    let Physics { engine, links, has_stepped, edited, .. } = physics.into_inner();
    let mut moves = interpolation.map(|interpolation| &mut interpolation.into_inner().moves);
    let carried: Vec<_> = links.mirrors.carried.iter().copied().collect();
    let mut write = |body: BodyRef| {
        let Some(mirror) = links.mirrors.get_mut(body.id()) else { return };
        let Ok((transform, velocity, angular_velocity)) = motions.get_mut(mirror.entity) else { return };
        let pose = Pose::of(body);
        let last = mirror.transform;
        let is_written_by_user = TransformBits::of(&transform) != last;
        let mount = mirror.mount.as_deref();
        let carrier = mount.and_then(|mount| engine.body(links.bodies.get(&mount.carrier?)?.id).ok());
        let local = mount.map_or(Some(pose), |mount| mount.localize(pose, carrier.map(Pose::of)));
        let mut start = last;
        if let Some((mount, carrier)) = mount.zip(carrier) {
            // The last transform is stale if the carrier was teleported.
            let before = mount.localize(Pose::before_step(body), Some(Pose::before_step(carrier)));
            start = before.map_or(last, |before| last.with_pose(before));
            // The transform changes even if the pose does not.
            mirror.pose = Pose::UNKNOWN;
        }
        if let Some(local) = local {
            mirror.write_pose(transform, pose, local);
        }
        if is_written_by_user {
            // A write to another part of the transform has replaced the user's tick.
            noted.entities.push(mirror.entity);
        }
        // A body that is listed twice is found unchanged the second time.
        let has_moved = mirror.transform != last;
        if let Some(moves) = moves.as_mut().filter(|_| *has_stepped && has_moved) {
            moves.push(Move::new(mirror.entity, &start, &mirror.transform));
        }
        mirror.write_velocities(velocity, angular_velocity, body);
    };
    if *has_stepped {
        engine.moved_bodies().for_each(&mut write);
    }
    carried.iter().chain(edited.iter()).filter_map(|&id| engine.body(id).ok()).for_each(write);
}

impl Mount {
    /// A pose as the parent sees it. A parent with no size leaves its children none.
    fn localize(&self, pose: Pose, carrier: Option<Pose>) -> Option<Pose> {
        let local = self.frame.localize(carrier.map_or(pose, |carrier| Frame::of_pose(carrier).localize(pose)));
        (local.position.is_finite() && local.rotation.is_finite()).then_some(local)
    }
}

impl Mirror {
    /// A part of the pose that has not changed keeps its bits. It is inlined since a call would pass the poses through
    /// memory, and stall on reading them.
    #[inline(always)]
    fn write_pose(&mut self, mut transform: Mut<Transform>, pose: Pose, local: Pose) {
        let found = TransformBits::of(&transform);
        if pose.position != self.pose.position && found.translation == self.transform.translation {
            let translation = point_from_engine(local.position);
            self.pose.position = pose.position;
            self.transform.translation = bits_of(translation);
            if bits_of(translation) != found.translation {
                transform.translation = translation.extend(transform.translation.z);
            }
        }
        if pose.rotation != self.pose.rotation && found.rotation == self.transform.rotation {
            let rotation = local.quaternion();
            self.pose.rotation = pose.rotation;
            if rotation != transform.rotation {
                self.transform.rotation = rotation.to_array().map(f32::to_bits);
                transform.rotation = rotation;
            }
        }
    }

    #[inline(always)]
    fn write_velocities(
        &mut self,
        linear: Option<Mut<LinearVelocity>>,
        angular: Option<Mut<AngularVelocity>>,
        body: BodyRef,
    ) {
        let (velocity, angular_velocity) = (from_engine(body.velocity()), body.angular_velocity());
        if let Some(mut own) =
            linear.filter(|own| bits_of(own.0) == self.velocity && bits_of(velocity) != self.velocity)
        {
            own.0 = velocity;
            self.velocity = bits_of(velocity);
        }
        let (seen, new) = (self.angular_velocity, angular_velocity.to_bits());
        if let Some(mut own) = angular.filter(|own| own.to_bits() == seen && new != seen) {
            own.0 = angular_velocity;
            self.angular_velocity = new;
        }
    }
}
