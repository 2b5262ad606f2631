//! The objects of a scene file, key for key. Every key is an `Option` here, so that defaults are the builders' own.

use super::values::{BodyKey, Index, Pair, Whole, Word};
use crate::{BodyType, Combine, JointKind};
use serde::de::value::MapAccessDeserializer;
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::value::RawValue;
use std::fmt;

/// Wraps serde's derived code, which alone would also take a list for an object and read its items as the keys.
macro_rules! records {
    ($($name:ident $noun:literal { $($key:ident: $value:ty,)+ })+) => {$(
        #[derive(Clone, Debug, Default, Deserialize, Serialize)]
        #[serde(remote = "Self", deny_unknown_fields)]
        pub struct $name {
            $(#[serde(skip_serializing_if = "Option::is_none")] pub $key: Option<$value>,)+
        }

        impl Serialize for $name {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                Self::serialize(self, serializer)
            }
        }

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                struct Object;

                impl<'de> Visitor<'de> for Object {
                    type Value = $name;

                    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                        f.write_str(concat!($noun, " in braces"))
                    }

                    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<$name, A::Error> {
                        $name::deserialize(MapAccessDeserializer::new(map))
                    }
                }

                deserializer.deserialize_map(Object)
            }
        }
    )+};
}

/// Where an item of a long list is in memory, so that it can be parsed later, and alone.
#[derive(Clone, Debug)]
pub struct Span {
    address: usize,
    length: usize,
}

impl Span {
    /// The item's bytes in `text`, which it was parsed from.
    pub fn range_in(&self, text: &str) -> std::ops::Range<usize> {
        let start = self.address - text.as_ptr().addr();
        start..start + self.length
    }
}

impl<'de> Deserialize<'de> for Span {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let item = <&RawValue>::deserialize(deserializer)?.get();
        Ok(Self { address: item.as_ptr().addr(), length: item.len() })
    }
}

impl Serialize for Span {
    fn serialize<S: Serializer>(&self, _: S) -> Result<S::Ok, S::Error> {
        Err(serde::ser::Error::custom("long lists are written item by item"))
    }
}

records! {
    SceneRecord "a scene" {
        version: Whole<u32>,
        gravity: Pair<f32>,
        dt: f32,
        steps: Whole<u64>,
        substeps: Whole<u32>,
        sleep: bool,
        units_per_meter: f32,
        hit_speed: f32,
        max_speed: f32,
        max_boost: Whole<u32>,
        contact_hertz: f32,
        contact_damping: f32,
        joint_hertz: f32,
        joint_damping: f32,
        max_push_speed: f32,
        min_bounce_speed: f32,
        sleep_speed: f32,
        sleep_time: f32,
        max_strain: f32,
        pair_budget: Pair<Whole<u32>>,
        groups: Vec<GroupRecord>,
        compounds: Vec<CompoundRecord>,
        bodies: Vec<Span>,
        joints: Vec<Span>,
        actions: Vec<ActionRecord>,
    }

    GroupRecord "a group" {
        parent: Index,
        ignore: bool,
    }

    CompoundRecord "a compound" {
        parent: Index,
        group: Index,
    }

    BodyRecord "a body" {
        name: String,
        r#type: Word<BodyType>,
        position: Pair<f64>,
        angle: f64,
        velocity: Pair<f32>,
        angular_velocity: f32,
        linear_damping: f32,
        angular_damping: f32,
        gravity_scale: f32,
        mass: f32,
        center_of_mass: Pair<f32>,
        inertia: f32,
        fixed_rotation: bool,
        fixed_position: bool,
        bullet: bool,
        asleep: bool,
        can_sleep: bool,
        enabled: bool,
        boost: Whole<u8>,
        group: Index,
        compound: Index,
        user_data: Whole<u64>,
        shapes: Vec<ShapeRecord>,
    }

    ShapeRecord "a shape" {
        r#box: Pair<f32>,
        circle: f32,
        polygon: Vec<Pair<f32>>,
        capsule: Pair<Pair<f32>>,
        segment: Pair<Pair<f32>>,
        chain: Vec<Pair<f32>>,
        closed_chain: Vec<Pair<f32>>,
        radius: f32,
        offset: Pair<f32>,
        angle: f32,
        density: f32,
        friction: f32,
        restitution: f32,
        rolling_resistance: f32,
        surface_speed: f32,
        friction_rule: Word<Combine>,
        restitution_rule: Word<Combine>,
        sensor: bool,
        fluid: FluidRecord,
        one_way: Pair<f32>,
        pre_solve: bool,
        collision_filter: Pair<Whole<u32>>,
        sensor_filter: Pair<Whole<u32>>,
        fluid_filter: Pair<Whole<u32>>,
        group: Index,
        user_data: Whole<u64>,
    }

    FluidRecord "a fluid" {
        density: f32,
        viscosity: f32,
        gravity: Pair<f32>,
    }

    JointRecord "a joint" {
        r#type: Word<JointKind>,
        a: BodyKey,
        b: BodyKey,
        body: BodyKey,
        anchor_a: Pair<f32>,
        anchor_b: Pair<f32>,
        anchor: Pair<f32>,
        at: Pair<f64>,
        axis: Pair<f32>,
        velocity: Pair<f32>,
        wheels: Pair<Pair<f64>>,
        target: Pair<f64>,
        ratio: f32,
        limits: Pair<f32>,
        length: Pair<f32>,
        motor: MotorRecord,
        spring: SpringRecord,
        rest: f32,
        reference_angle: f64,
        max_force: f32,
        break_force: f32,
        break_torque: f32,
        break_error: f32,
        interact: bool,
        enabled: bool,
        compound: Index,
        user_data: Whole<u64>,
    }

    MotorRecord "a motor" {
        speed: f32,
        max_force: f32,
    }

    SpringRecord "a spring" {
        hertz: f32,
        damping_ratio: f32,
    }

    ActionRecord "an action" {
        step: Whole<u64>,
        gravity: Pair<f32>,
        body: BodyKey,
        position: Pair<f64>,
        velocity: Pair<f32>,
        remove: bool,
    }
}
