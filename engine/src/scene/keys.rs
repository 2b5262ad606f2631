//! Converts between the value of a key and that of its field.

use super::error::{Result, required};
use super::fields::FluidKeys;
use super::numbering::{Ids, Numbering};
use super::records::{MotorRecord, SpringRecord};
use super::values::{Index, Pair, Whole, Word};
use crate::{CompoundId, Fluid, GroupId};
use glam::{DVec2, Vec2};

/// For a spring that gives none.
const DAMPING_RATIO: f32 = 0.7;

/// How a file has a `T`.
pub trait Key<T> {
    fn value(&self, ids: &Ids) -> Result<T>;
    fn of(value: T, numbering: &Numbering) -> Self;
}

/// The value of the key `name`, if the file has it.
pub fn given<T, K: Key<T>>(key: &Option<K>, name: &str, ids: &Ids) -> Result<Option<T>> {
    key.as_ref().map(|key| key.value(ids).map_err(|error| error.within(name))).transpose()
}

pub fn written<T, K: Key<T>>(value: Option<T>, numbering: &Numbering) -> Option<K> {
    value.map(|value| K::of(value, numbering))
}

/// `Some` unless the value is the default, which a written scene leaves out.
pub fn changed<T: PartialEq>(value: T, default: T) -> Option<T> {
    (value != default).then_some(value)
}

/// Keys whose conversions cannot fail, and need no ids.
macro_rules! plain_keys {
    ($($(<$generic:ident>)? for $key:ty as $field:ty: $value:expr, $of:expr;)+) => {$(
        impl$(<$generic: Copy>)? Key<$field> for $key {
            fn value(&self, _: &Ids) -> Result<$field> {
                let value: fn(Self) -> $field = $value;
                Ok(value(*self))
            }

            fn of(value: $field, _: &Numbering) -> Self {
                let of: fn($field) -> Self = $of;
                of(value)
            }
        }
    )+};
}

plain_keys! {
    for bool as bool: |flag| flag, |flag| flag;
    for f32 as f32: |number| number, |number| number;
    for f64 as f64: |number| number, |number| number;
    <T> for Whole<T> as T: |whole| whole.0, Whole;
    <T> for Word<T> as T: |word| word.0, Word;
    for Pair<f32> as Vec2: Into::into, Into::into;
    for Pair<f64> as DVec2: Into::into, Into::into;
    for Pair<f32> as [f32; 2]: |pair| pair.0, Pair;
    for Pair<Whole<u32>> as [u32; 2]: |pair| pair.0.map(u32::from), |counts| Pair(counts.map(Whole));
}

impl Key<GroupId> for Index {
    fn value(&self, ids: &Ids) -> Result<GroupId> {
        ids.group(*self)
    }

    fn of(id: GroupId, numbering: &Numbering) -> Self {
        numbering.group(id)
    }
}

impl Key<CompoundId> for Index {
    fn value(&self, ids: &Ids) -> Result<CompoundId> {
        ids.compound(*self)
    }

    fn of(id: CompoundId, numbering: &Numbering) -> Self {
        numbering.compound(id)
    }
}

impl Key<Fluid> for FluidKeys {
    fn value(&self, ids: &Ids) -> Result<Fluid> {
        let mut fluid = Fluid::default();
        self.apply(&mut fluid, ids).map(|()| fluid)
    }

    fn of(fluid: Fluid, numbering: &Numbering) -> Self {
        Self::of(&fluid, numbering)
    }
}

impl Key<[f32; 2]> for MotorRecord {
    fn value(&self, _: &Ids) -> Result<[f32; 2]> {
        Ok([self.speed.unwrap_or_default(), required(self.max_force, "max_force")?])
    }

    fn of([speed, max_force]: [f32; 2], _: &Numbering) -> Self {
        Self { speed: Some(speed), max_force: Some(max_force) }
    }
}

impl Key<[f32; 2]> for SpringRecord {
    fn value(&self, _: &Ids) -> Result<[f32; 2]> {
        Ok([required(self.hertz, "hertz")?, self.damping_ratio.unwrap_or(DAMPING_RATIO)])
    }

    fn of([hertz, damping_ratio]: [f32; 2], _: &Numbering) -> Self {
        Self { hertz: Some(hertz), damping_ratio: Some(damping_ratio) }
    }
}
