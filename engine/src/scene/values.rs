//! The small values of a scene file, each with an error that says what was expected.

use crate::{BodyType, Combine, JointKind};
use glam::{DVec2, Vec2};
use serde::de::{self, Deserializer, IgnoredAny, SeqAccess, Unexpected, Visitor};
use serde::{Deserialize, Serialize, Serializer};
use std::fmt;
use std::marker::PhantomData;

/// A list of exactly two.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Pair<T>(pub [T; 2]);

macro_rules! vector_pairs {
    ($($vector:ty: $number:ty),+) => {$(
        impl From<Pair<$number>> for $vector {
            fn from(pair: Pair<$number>) -> Self {
                pair.0.into()
            }
        }

        impl From<$vector> for Pair<$number> {
            fn from(vector: $vector) -> Self {
                Self(vector.into())
            }
        }
    )+};
}

vector_pairs!(Vec2: f32, DVec2: f64);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Pair<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Two<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de>> Visitor<'de> for Two<T> {
            type Value = Pair<T>;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a list of two")
            }

            fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Pair<T>, A::Error> {
                let first = items.next_element()?.ok_or_else(|| de::Error::invalid_length(0, &self))?;
                let second = items.next_element()?.ok_or_else(|| de::Error::invalid_length(1, &self))?;
                let mut length = 2;
                while items.next_element::<IgnoredAny>()?.is_some() {
                    length += 1;
                }
                if length == 2 { Ok(Pair([first, second])) } else { Err(de::Error::invalid_length(length, &self)) }
            }
        }

        deserializer.deserialize_seq(Two(PhantomData))
    }
}

/// A whole number, which programs that have only floats may write as `600.0`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Whole<T>(pub T);

/// Takes the whole numbers up to its own.
struct UpTo(u64);

impl Visitor<'_> for UpTo {
    type Value = u64;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "a whole number from 0 to {}", self.0)
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<u64, E> {
        if value <= self.0 { Ok(value) } else { Err(E::invalid_value(Unexpected::Unsigned(value), &self)) }
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<u64, E> {
        // From 2^53, a float may not be the number that was written.
        let exact = value < (1u64 << 53) as f64 && value as u64 as f64 == value;
        if exact { self.visit_u64(value as u64) } else { Err(E::invalid_value(Unexpected::Float(value), &self)) }
    }
}

macro_rules! wholes {
    ($($number:ty),+) => {$(
        impl<'de> Deserialize<'de> for Whole<$number> {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer.deserialize_u64(UpTo(<$number>::MAX.into())).map(|value| Self(value as $number))
            }
        }

        impl From<Whole<$number>> for $number {
            fn from(whole: Whole<$number>) -> Self {
                whole.0
            }
        }
    )+};
}

wholes!(u8, u32, u64);

/// A place in `groups` or `compounds`.
pub type Index = Whole<u32>;

/// How a joint or an action refers to a body.
#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum BodyKey {
    Index(u64),
    Name(String),
}

impl<'de> Deserialize<'de> for BodyKey {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either;

        impl Visitor<'_> for Either {
            type Value = BodyKey;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a body's name, or its index from 0")
            }

            fn visit_u64<E: de::Error>(self, index: u64) -> Result<BodyKey, E> {
                Ok(BodyKey::Index(index))
            }

            fn visit_f64<E: de::Error>(self, index: f64) -> Result<BodyKey, E> {
                UpTo(u32::MAX.into()).visit_f64(index).map(BodyKey::Index)
            }

            fn visit_str<E: de::Error>(self, name: &str) -> Result<BodyKey, E> {
                Ok(BodyKey::Name(name.to_owned()))
            }
        }

        deserializer.deserialize_any(Either)
    }
}

/// An enum whose variants are words in a file.
pub trait Spelled: Copy + 'static {
    const ALL: &[Self];

    fn spelling(self) -> &'static str;
}

macro_rules! spellings {
    ($($name:ident { $($variant:ident $word:literal),+ })+) => {$(
        impl Spelled for $name {
            const ALL: &[Self] = &[$(Self::$variant),+];

            fn spelling(self) -> &'static str {
                match self {
                    $(Self::$variant => $word),+
                }
            }
        }
    )+};
}

spellings! {
    BodyType { Dynamic "dynamic", Static "static", Kinematic "kinematic" }
    Combine { GeometricMean "geometric_mean", Average "average", Min "min", Multiply "multiply", Max "max" }
    JointKind {
        Revolute "revolute", Prismatic "prismatic", Distance "distance", Weld "weld", Wheel "wheel",
        Gear "gear", Pulley "pulley", LinearMotor "motor", Target "target", AxisLock "axis_lock"
    }
}

/// One of an enum's words, in any letter case.
#[derive(Clone, Copy, Debug)]
pub struct Word<T>(pub T);

impl<T: Spelled> Serialize for Word<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.0.spelling())
    }
}

impl<'de, T: Spelled> Deserialize<'de> for Word<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct OneOf<T>(PhantomData<T>);

        impl<T: Spelled> Visitor<'_> for OneOf<T> {
            type Value = Word<T>;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                let words: Vec<_> = T::ALL.iter().map(|variant| variant.spelling()).collect();
                write!(f, "one of `{}`", words.join("`, `"))
            }

            fn visit_str<E: de::Error>(self, word: &str) -> Result<Word<T>, E> {
                let found = T::ALL.iter().find(|variant| variant.spelling().eq_ignore_ascii_case(word.trim()));
                found.copied().map(Word).ok_or_else(|| E::invalid_value(Unexpected::Str(word), &self))
            }
        }

        deserializer.deserialize_str(OneOf(PhantomData))
    }
}
