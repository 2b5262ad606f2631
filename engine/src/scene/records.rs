//! The objects of a scene file, with the keys that no table of fields declares.

use super::fields::{BodyKeys, CharacterKeys, JointKeys, SettingsKeys, ShapeKeys};
use super::object::records;
use super::values::{BodyKey, Index, Pair, Whole, Word};
use crate::JointKind;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::value::RawValue;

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
        version: Option<Whole<u32>>,
        dt: Option<f32>,
        steps: Option<Whole<u64>>,
        options: SettingsKeys,
        groups: Option<Vec<GroupRecord>>,
        compounds: Option<Vec<CompoundRecord>>,
        bodies: Option<Vec<Span>>,
        joints: Option<Vec<Span>>,
        actions: Option<Vec<ActionRecord>>,
    }

    GroupRecord "a group" {
        parent: Option<Index>,
        ignore: Option<bool>,
    }

    CompoundRecord "a compound" {
        parent: Option<Index>,
        group: Option<Index>,
    }

    BodyRecord "a body" {
        name: Option<String>,
        options: BodyKeys,
        center_of_mass: Option<Pair<f32>>,
        inertia: Option<f32>,
        target_pose: Option<PoseRecord>,
        character: Option<CharacterKeys>,
        shapes: Option<Vec<ShapeRecord>>,
    }

    PoseRecord "a pose" {
        position: Option<Pair<f64>>,
        angle: Option<f64>,
    }

    ShapeRecord "a shape" {
        r#box: Option<Pair<f32>>,
        circle: Option<f32>,
        polygon: Option<Vec<Pair<f32>>>,
        capsule: Option<Pair<Pair<f32>>>,
        segment: Option<Pair<Pair<f32>>>,
        chain: Option<Vec<Pair<f32>>>,
        closed_chain: Option<Vec<Pair<f32>>>,
        outlines: Option<Vec<Vec<Pair<f32>>>>,
        radius: Option<f32>,
        options: ShapeKeys,
        collision_filter: Option<Pair<Whole<u32>>>,
        sensor_filter: Option<Pair<Whole<u32>>>,
        fluid_filter: Option<Pair<Whole<u32>>>,
    }

    JointRecord "a joint" {
        r#type: Option<Word<JointKind>>,
        a: Option<BodyKey>,
        b: Option<BodyKey>,
        body: Option<BodyKey>,
        anchor_a: Option<Pair<f32>>,
        anchor_b: Option<Pair<f32>>,
        anchor: Option<Pair<f32>>,
        axis: Option<Pair<f32>>,
        velocity: Option<Pair<f32>>,
        wheels: Option<Pair<Pair<f64>>>,
        target: Option<Pair<f64>>,
        ratio: Option<f32>,
        length: Option<Pair<f32>>,
        options: JointKeys,
    }

    MotorRecord "a motor" {
        speed: Option<f32>,
        max_force: Option<f32>,
    }

    SpringRecord "a spring" {
        hertz: Option<f32>,
        damping_ratio: Option<f32>,
    }

    ActionRecord "an action" {
        step: Option<Whole<u64>>,
        gravity: Option<Pair<f32>>,
        body: Option<BodyKey>,
        position: Option<Pair<f64>>,
        velocity: Option<Pair<f32>>,
        target_pose: Option<PoseRecord>,
        remove: Option<bool>,
    }
}
