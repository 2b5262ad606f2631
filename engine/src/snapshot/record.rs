//! What ties a record of the byte form to the engine's type that it stands for.

use super::codec::{Codec, Differences, Sparse};
use glam::{DVec2, Vec2, Vec3};

/// The stored form of a `T`.
pub(super) trait Record<T>: Codec {
    fn of(value: &T) -> Self;
    fn value(self) -> T;
}

macro_rules! primitives {
    ($($primitive:ty),+) => {$(
        impl Record<Self> for $primitive {
            fn of(value: &Self) -> Self {
                *value
            }

            fn value(self) -> Self {
                self
            }
        }
    )+};
}
primitives!(bool, u8, u32, u64, f32, f64);

macro_rules! vectors {
    ($($vector:ty => $record:ty),+) => {$(
        impl Record<$vector> for $record {
            fn of(vector: &$vector) -> Self {
                Self::of(&vector.to_array())
            }

            fn value(self) -> $vector {
                <$vector>::from_array(self.value())
            }
        }
    )+};
}
vectors!(Vec2 => [f32; 2], Vec2 => Sparse<2>, DVec2 => [f64; 2], Vec3 => Sparse<3>);

impl<const N: usize> Record<[f32; N]> for Sparse<N> {
    fn of(numbers: &[f32; N]) -> Self {
        Self(*numbers)
    }

    fn value(self) -> [f32; N] {
        self.0
    }
}

impl Record<usize> for u32 {
    fn of(count: &usize) -> Self {
        *count as Self
    }

    fn value(self) -> usize {
        self as usize
    }
}

impl Record<Vec<u32>> for Differences {
    fn of(values: &Vec<u32>) -> Self {
        Self(values.clone())
    }

    fn value(self) -> Vec<u32> {
        self.0
    }
}

impl<T, R: Record<T>, const N: usize> Record<[T; N]> for [R; N] {
    fn of(items: &[T; N]) -> Self {
        items.each_ref().map(R::of)
    }

    fn value(self) -> [T; N] {
        self.map(R::value)
    }
}

impl<T, R: Record<T>> Record<Vec<T>> for Vec<R> {
    fn of(items: &Vec<T>) -> Self {
        items.iter().map(R::of).collect()
    }

    fn value(self) -> Vec<T> {
        self.into_iter().map(R::value).collect()
    }
}

impl<T, R: Record<T>> Record<Option<T>> for Option<R> {
    fn of(item: &Option<T>) -> Self {
        item.as_ref().map(R::of)
    }

    fn value(self) -> Option<T> {
        self.map(R::value)
    }
}

/// Converts structs to and from records whose fields have the same names. After `without` come the fields that the
/// record lacks, with the values that reading gives them. After `ignoring` come those that only the record has. A field
/// that is in no list does not compile.
macro_rules! convert_structs {
    ($($name:ty => $record:ty { $($field:ident),+ $(,)? } $(without { $($lacking:ident: $default:expr),+ })?
        $(ignoring { $($unused:ident),+ })?;)+) => {$(
        impl Record<$name> for $record {
            fn of(value: &$name) -> Self {
                Self { $($field: Record::of(&value.$field),)+ $($($unused: Default::default()),+)? }
            }

            fn value(self) -> $name {
                type Value = $name;
                Value { $($field: self.$field.value(),)+ $($($lacking: $default),+)? }
            }
        }
    )+};
}

/// Converts enums to and from records whose variants have the same names. One that is left out does not compile.
/// A variant's `without` is as for structs. After `with` comes a variant that the record lacks, and the one stored for it.
macro_rules! convert_enums {
    ($($name:ident => $record:ty {
        $($variant:ident $(($value:ident))? $({ $($field:ident),+ $(without $lacking:ident: $default:expr)? })?),+ $(,)?
    } $(with { $newer:ident as $stored:ident })?;)+) => {$(
        impl Record<$name> for $record {
            fn of(value: &$name) -> Self {
                match value {$(
                    $name::$variant $(($value))? $({ $($field,)+ $($lacking: _)? })? => {
                        Self::$variant $((Record::of($value)))? $({ $($field: Record::of($field)),+ })?
                    }
                )+ $($name::$newer => Self::$stored,)?}
            }

            fn value(self) -> $name {
                match self {$(
                    Self::$variant $(($value))? $({ $($field),+ })? => {
                        $name::$variant $(($value.value()))? $({ $($field: $field.value(),)+ $($lacking: $default)? })?
                    }
                )+}
            }
        }
    )+};
}

pub(super) use {convert_enums, convert_structs};
