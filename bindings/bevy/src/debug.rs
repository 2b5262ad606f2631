//! Draws what the engine holds, with gizmos.

use crate::Physics;
use crate::components::point_from_engine;
use crate::frame::clock_at;
use crate::interpolation::Interpolation;
use bevy_app::prelude::*;
use bevy_color::Color;
use bevy_ecs::prelude::*;
use bevy_gizmos::prelude::*;
use bevy_reflect::prelude::*;
use skerry2d::draw::{DrawOptions, Figure};

/// The detail of curves and the size of joints' marks follow from a view that shows a metre as this many pixels.
const PIXELS_PER_METER: f64 = 40.0;

/// Outlines every collider and joint. Colours tell static, kinematic and sleeping bodies, sensors, fluids and islands apart.
#[derive(Debug, Default)]
pub struct SkerryDebugPlugin;

/// What [`SkerryDebugPlugin`] draws. Change it, or turn it all off, in Bevy's `GizmoConfigStore`.
#[derive(GizmoConfigGroup, Reflect, Clone, Debug)]
#[reflect(Default)]
#[non_exhaustive]
pub struct PhysicsGizmos {
    /// Whether joints are drawn. Default `true`.
    pub joints: bool,
    /// Whether contact points are drawn. Default `false`.
    pub contacts: bool,
}

impl Default for PhysicsGizmos {
    fn default() -> Self {
        Self { joints: true, contacts: false }
    }
}

impl Plugin for SkerryDebugPlugin {
    fn build(&self, app: &mut App) {
        app.init_gizmo_group::<PhysicsGizmos>().add_systems(PostUpdate, draw.run_if(resource_exists::<Physics>));
    }
}

fn draw(physics: Res<Physics>, interpolation: Option<Res<Interpolation>>, mut gizmos: Gizmos<PhysicsGizmos>) {
    if !gizmos.config.enabled {
        return;
    }
    let mut options = DrawOptions::default().joints(gizmos.config_ext.joints).contacts(gizmos.config_ext.contacts);
    if let Some(clock) = interpolation.and_then(|it| clock_at(it.fraction?).ok()) {
        options = options.interpolated(&clock);
    }
    let pixel = f64::from(physics.engine.units_per_meter()) / PIXELS_PER_METER;
    let drawn = physics.engine.draw(&options, |item| {
        let [red, green, blue, _] = item.class.color();
        let color = Color::srgb_u8(red, green, blue);
        item.figure.outlines(pixel, |strip| gizmos.linestrip_2d(strip.iter().copied().map(point_from_engine), color));
        if let Figure::Circle { center, radius, axis, .. } = item.figure {
            gizmos.line_2d(point_from_engine(center), point_from_engine(center + (axis * radius).as_dvec2()), color);
        }
    });
    if let Err(error) = drawn {
        physics.refusals.of_world("drawing", error);
    }
}
