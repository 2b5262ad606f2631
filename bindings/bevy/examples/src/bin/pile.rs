//! A pile of a thousand bodies, drawn with gizmos. Drag one with the mouse. Space pauses, and S slows.

use bevy::prelude::*;
use bevy_skerry2d::prelude::*;
use bevy_skerry2d_examples::{PIXELS_PER_METER, windowed_app};

fn main() {
    windowed_app("Pile")
        .add_plugins((SkerryPlugin::default().with_pixels_per_meter(PIXELS_PER_METER), SkerryDebugPlugin))
        .add_systems(Startup, set_up)
        .add_systems(Update, (drag, control_time))
        .run();
}

fn set_up(mut commands: Commands) {
    commands.spawn(Collider::closed_chain([[-600.0, 2000.0], [-600.0, -330.0], [600.0, -330.0], [600.0, 2000.0]]));
    for number in 0..1000_u16 {
        let (column, row) = (f32::from(number % 40), f32::from(number / 40));
        let collider = match number % 7 {
            0 | 1 => Collider::circle(9.0),
            2 => Collider::capsule(5.0, 12.0),
            3 => Collider::polygon([[-10.0, -8.0], [10.0, -8.0], [0.0, 11.0]]),
            _ => Collider::rectangle(17.0, 17.0),
        };
        let place = Transform::from_xyz(24.0 * column + 2.0 * row - 490.0, 25.0 * row - 280.0, 0.0);
        commands.spawn((RigidBody::Dynamic, collider, place, RollingResistance(0.1)));
    }
}

/// The only joint is the one that drags.
fn drag(
    buttons: Res<ButtonInput<MouseButton>>,
    window: Single<&Window>,
    camera: Single<(&Camera, &GlobalTransform)>,
    grab: Option<Single<(Entity, &mut Joint)>>,
    spatial: SpatialQuery,
    mut commands: Commands,
) {
    let (camera, view) = *camera;
    let Some(point) = window.cursor_position().and_then(|at| camera.viewport_to_world_2d(view, at).ok()) else {
        return;
    };
    match grab.map(Single::into_inner) {
        Some((_, mut joint)) if buttons.pressed(MouseButton::Left) => joint.kind = JointKind::Target { point },
        Some((entity, _)) => commands.entity(entity).despawn(),
        None if buttons.just_pressed(MouseButton::Left) => {
            let loose = SpatialFilter::default().only([RigidBody::Dynamic]);
            if let Some(nearest) = spatial.nearest_point(point, 10.0, &loose) {
                commands.spawn(Joint::target(nearest.body, point));
            }
        }
        None => {}
    }
}

fn control_time(keys: Res<ButtonInput<KeyCode>>, mut time: ResMut<PhysicsTime>) {
    time.paused ^= keys.just_pressed(KeyCode::Space);
    time.speed = if keys.pressed(KeyCode::KeyS) { 0.2 } else { 1.0 };
}
