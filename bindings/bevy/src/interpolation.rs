//! Shows smooth transforms between steps, and puts the true ones back for the fixed schedules.

use crate::links::TransformBits;
use crate::sync::Noted;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_math::{Quat, Vec2};
use bevy_time::{Fixed, Time, Virtual};
use bevy_transform::components::Transform;

/// The transforms that the last step changed. It is there only in an app that interpolates.
#[derive(Resource, Default)]
pub(crate) struct Interpolation {
    pub moves: Vec<Move>,
    /// How far through the last step the transforms are, if not at its end.
    pub fraction: Option<f32>,
}

/// What a step did to a transform. It has all that a frame needs, so that frames leave the engine's arrays alone.
pub(crate) struct Move {
    entity: Entity,
    translations: [Vec2; 2],
    rotations: [Quat; 2],
    /// What the plugin left in the transform.
    shown: TransformBits,
}

impl Move {
    #[inline(always)]
    pub fn new(entity: Entity, start: &TransformBits, end: &TransformBits) -> Self {
        let translations = [start, end].map(|bits| Vec2::from_array(bits.translation.map(f32::from_bits)));
        let rotations = [start, end].map(|bits| Quat::from_array(bits.rotation.map(f32::from_bits)));
        Self { entity, translations, rotations, shown: *end }
    }

    /// Leaves alone a part that the user has written since. Returns whether there is any.
    #[inline(always)]
    fn show(&mut self, transform: &mut Transform, translation: Vec2, rotation: Quat) -> bool {
        let found = TransformBits::of(transform);
        let is_written_by_user = found != self.shown;
        // A game that holds a body to a lane writes one axis in each frame, and the other must not lag for that.
        for axis in 0..2 {
            if found.translation[axis] == self.shown.translation[axis] {
                transform.translation[axis] = translation[axis];
                self.shown.translation[axis] = translation[axis].to_bits();
            }
        }
        if found.rotation == self.shown.rotation {
            transform.rotation = rotation;
            self.shown.rotation = rotation.to_array().map(f32::to_bits);
        }
        is_written_by_user
    }
}

pub(crate) fn interpolate(
    interpolation: ResMut<Interpolation>,
    time: If<Res<Time<Fixed>>>,
    mut transforms: Query<&mut Transform>,
) {
    let interpolation = interpolation.into_inner();
    if interpolation.moves.is_empty() {
        return;
    }
    let fraction = time.overstep_fraction();
    interpolation.fraction = Some(fraction);
    for moved in &mut interpolation.moves {
        let Ok(mut transform) = transforms.get_mut(moved.entity) else { continue };
        let ([start, end], [from, to]) = (moved.translations, moved.rotations);
        moved.show(&mut transform, start + (end - start) * fraction, from.lerp(to, fraction));
    }
}

/// Whether the fixed schedules are about to run.
pub(crate) fn is_step_due(fixed: Option<Res<Time<Fixed>>>, frame: Option<Res<Time<Virtual>>>) -> bool {
    fixed.zip(frame).is_some_and(|(fixed, frame)| fixed.overstep() + frame.delta() >= fixed.timestep())
}

/// Systems in the fixed schedules must see the true poses, or the game would depend on the frame rate.
pub(crate) fn undo_interpolation(world: &mut World) {
    let Some(mut interpolation) = world.get_resource_mut::<Interpolation>() else { return };
    if interpolation.fraction.take().is_some() {
        Noted::write_quietly(world, show_true_poses);
    }
    // If the next step is skipped, nothing moves.
    world.resource_mut::<Interpolation>().moves.clear();
}

fn show_true_poses(
    mut interpolation: ResMut<Interpolation>,
    mut noted: ResMut<Noted>,
    mut transforms: Query<&mut Transform, Allow<Disabled>>,
) {
    for moved in &mut interpolation.moves {
        let Ok(mut transform) = transforms.get_mut(moved.entity) else { continue };
        if moved.show(&mut transform, moved.translations[1], moved.rotations[1]) {
            // This write has replaced the user's tick.
            noted.entities.push(moved.entity);
        }
    }
}
