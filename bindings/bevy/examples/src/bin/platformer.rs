//! A platformer. Left and Right run, Up jumps, and Down drops through a ledge.

use bevy::color::palettes::css::{GOLD, PERU, SEA_GREEN, STEEL_BLUE, TOMATO};
use bevy::prelude::*;
use bevy_skerry2d::prelude::*;
use bevy_skerry2d_examples::{PIXELS_PER_METER, axis, block, wall, windowed_app};

/// In pixels a second.
const RUN_SPEED: f32 = 260.0;
const JUMP_SPEED: f32 = 620.0;
const LIFT_SPEED: f32 = 80.0;

#[derive(Component)]
struct Lift;

fn main() {
    windowed_app("Platformer")
        .add_plugins(SkerryPlugin::default().with_pixels_per_meter(PIXELS_PER_METER))
        .insert_resource(Gravity(Vec2::NEG_Y * 1400.0))
        .add_systems(Startup, set_up)
        .add_systems(FixedUpdate, (control, drive_lift))
        .run();
}

fn set_up(mut commands: Commands) {
    commands.spawn(wall([0.0, -330.0], [1280.0, 60.0]));
    for x in [-630.0, 630.0] {
        commands.spawn(wall([x, 0.0], [20.0, 720.0]));
    }
    for step in [1.0, 2.0, 3.0, 4.0] {
        commands.spawn(wall([-330.0, -305.0 + 10.0 * step], [300.0 - 50.0 * step, 10.0]));
    }
    commands
        .spawn(wall([250.0, -265.0], [260.0, 16.0]))
        .entry::<Transform>()
        .and_modify(|mut ramp| ramp.rotate_z(0.35));
    commands.spawn((block([520.0, -230.0], [160.0, 16.0], STEEL_BLUE.into()), RigidBody::Kinematic, Lift));
    for [x, y] in [[-330.0, -150.0], [-130.0, -50.0], [100.0, 30.0], [320.0, 90.0]] {
        commands.spawn((block([x, y], [170.0, 10.0], SEA_GREEN.into()), OneWay(Vec2::Y)));
        commands.spawn((block([x, y + 40.0], [18.0, 18.0], GOLD.into()), Sensor)).observe(collect);
    }
    for y in [-280.0, -240.0, -200.0] {
        commands.spawn((block([-60.0, y], [38.0, 38.0], PERU.into()), RigidBody::Dynamic, Density(20.0)));
    }
    let hero = block([-560.0, -250.0], [28.0, 56.0], TOMATO.into());
    commands.spawn((hero, RigidBody::Kinematic, Character::default().mass(70.0)));
}

fn control(
    keys: Res<ButtonInput<KeyCode>>,
    hero: Single<(Entity, &mut WalkVelocity, &CharacterState)>,
    gravity: Res<Gravity>,
    time: Res<Time>,
    mut commands: Commands,
) {
    let (entity, mut velocity, state) = hero.into_inner();
    velocity.x = RUN_SPEED * f32::from(axis(&keys, [KeyCode::ArrowLeft, KeyCode::ArrowRight]));
    if keys.pressed(KeyCode::ArrowUp) && state.ground.is_some() {
        velocity.y = JUMP_SPEED;
    }
    if keys.pressed(KeyCode::ArrowDown) {
        commands.entity(entity).insert(DropThrough);
    }
    velocity.0 += gravity.0 * time.delta_secs();
}

/// It is driven by its velocity, since a teleport would carry nothing.
fn drive_lift(lift: Single<(&Transform, &mut LinearVelocity), With<Lift>>) {
    let (transform, mut velocity) = lift.into_inner();
    if transform.translation.y <= -230.0 {
        velocity.y = LIFT_SPEED;
    } else if transform.translation.y >= 90.0 {
        velocity.y = -LIFT_SPEED;
    }
}

fn collect(start: On<CollisionStart>, heroes: Query<(), With<Character>>, mut commands: Commands) {
    if heroes.contains(start.other_body) {
        info!("a coin was collected");
        commands.entity(start.entity).despawn();
    }
}
