//! What the examples share: a window in pixels, and coloured shapes that collide as they look.

use bevy::prelude::*;
use bevy_skerry2d::prelude::*;

/// The scale of all three games.
pub const PIXELS_PER_METER: f32 = 50.0;

/// An app with a window of 1280 by 720 pixels, whose middle is the origin.
pub fn windowed_app(title: &str) -> App {
    let window = Window { title: title.into(), resolution: (1280, 720).into(), ..default() };
    let mut app = App::new();
    app.add_plugins(DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() }));
    app.insert_resource(ClearColor(Color::srgb(0.07, 0.08, 0.1)));
    app.add_systems(Startup, |mut commands: Commands| _ = commands.spawn(Camera2d));
    app
}

/// A rectangle with a sprite of its size.
pub fn block(center: [f32; 2], size: [f32; 2], color: Color) -> impl Bundle {
    let transform = Transform::from_xyz(center[0], center[1], 0.0);
    (Collider::rectangle(size[0], size[1]), Sprite::from_color(color, size.into()), transform)
}

/// A static [`block`].
pub fn wall(center: [f32; 2], size: [f32; 2]) -> impl Bundle {
    block(center, size, Color::srgb(0.35, 0.38, 0.42))
}

/// Left is -1, and right is 1.
pub fn axis(keys: &ButtonInput<KeyCode>, [left, right]: [KeyCode; 2]) -> i8 {
    i8::from(keys.pressed(right)) - i8::from(keys.pressed(left))
}
