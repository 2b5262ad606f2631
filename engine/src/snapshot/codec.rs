//! How numbers and containers are written: floats little-endian, and integers as LEB128.
//!
//! Each number's code is used some hundreds of times, so the web's module has it once.

use crate::error::{Error, Result};
use crate::state::require;
use glam::{DVec2, Vec2, Vec3};

/// The bytes that are still to be read.
pub(super) struct Reader<'a>(pub &'a [u8]);

impl Reader<'_> {
    pub fn get<T: Codec>(&mut self) -> Result<T> {
        T::read(self)
    }

    pub fn bytes<const N: usize>(&mut self) -> Result<[u8; N]> {
        let (bytes, rest) = self.0.split_first_chunk().ok_or_else(|| bad("the contents end too soon"))?;
        self.0 = rest;
        Ok(*bytes)
    }

    /// The length of a list. Each item takes at least a byte, so no length makes for more work than its bytes do.
    pub fn length(&mut self) -> Result<usize> {
        let length = self.get::<u32>()? as usize;
        require(length <= self.0.len(), "a list is longer than the contents").map(|()| length)
    }
}

#[cold]
pub(super) fn bad(cause: &str) -> Error {
    Error::BadSnapshot(cause.into())
}

/// For a tag that only a later release can have written.
#[cold]
pub(super) fn unknown(what: &str) -> Error {
    Error::BadSnapshot(format!("it has {what} that this release does not know"))
}

/// A value that has a byte form.
pub(super) trait Codec: Sized {
    fn write(&self, out: &mut Vec<u8>);
    fn read(input: &mut Reader) -> Result<Self>;
}

impl Codec for u8 {
    #[cfg_attr(target_family = "wasm", inline(never))]
    fn write(&self, out: &mut Vec<u8>) {
        out.push(*self);
    }

    fn read(input: &mut Reader) -> Result<Self> {
        input.bytes().map(|[byte]| byte)
    }
}

impl Codec for u64 {
    #[cfg_attr(target_family = "wasm", inline(never))]
    fn write(&self, out: &mut Vec<u8>) {
        let mut rest = *self;
        while rest >= 0x80 {
            out.push(rest as u8 | 0x80);
            rest >>= 7;
        }
        out.push(rest as u8);
    }

    #[cfg_attr(target_family = "wasm", inline(never))]
    fn read(input: &mut Reader) -> Result<Self> {
        let mut value = 0_u128;
        for shift in (0..64).step_by(7) {
            let byte: u8 = input.get()?;
            value |= u128::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return value.try_into().map_err(|_| bad("an integer is too large"));
            }
        }
        Err(bad("an integer is too large"))
    }
}

impl Codec for u32 {
    fn write(&self, out: &mut Vec<u8>) {
        u64::from(*self).write(out);
    }

    fn read(input: &mut Reader) -> Result<Self> {
        input.get::<u64>()?.try_into().map_err(|_| bad("an integer is too large"))
    }
}

macro_rules! floats {
    ($($float:ty),+) => {$(
        impl Codec for $float {
            #[cfg_attr(target_family = "wasm", inline(never))]
            fn write(&self, out: &mut Vec<u8>) {
                out.extend(self.to_le_bytes());
            }

            #[cfg_attr(target_family = "wasm", inline(never))]
            fn read(input: &mut Reader) -> Result<Self> {
                let value = Self::from_le_bytes(input.bytes()?);
                require(!value.is_nan(), "a number is NaN").map(|()| value)
            }
        }
    )+};
}
floats!(f32, f64);

impl Codec for usize {
    fn write(&self, out: &mut Vec<u8>) {
        (*self as u32).write(out);
    }

    fn read(input: &mut Reader) -> Result<Self> {
        input.get::<u32>().map(|count| count as Self)
    }
}

/// Another way than its own to write a `T`.
pub(super) trait Form<T> {
    fn write(value: &T, out: &mut Vec<u8>);
    fn read(input: &mut Reader) -> Result<T>;
}

/// A value's own form.
pub(super) struct Plain;

impl<T: Codec> Form<T> for Plain {
    fn write(value: &T, out: &mut Vec<u8>) {
        value.write(out);
    }

    fn read(input: &mut Reader) -> Result<T> {
        input.get()
    }
}

/// Floats of which many are +0: a mask of those that are not, then those.
pub(super) struct Sparse;

impl<const N: usize> Form<[f32; N]> for Sparse {
    fn write(numbers: &[f32; N], out: &mut Vec<u8>) {
        let present = || numbers.iter().enumerate().filter(|(_, number)| number.to_bits() != 0);
        present().fold(0_u32, |mask, (index, _)| mask | 1 << index).write(out);
        present().for_each(|(_, number)| number.write(out));
    }

    fn read(input: &mut Reader) -> Result<[f32; N]> {
        let mask = input.get::<u32>()?;
        let mut numbers = [0.0; N];
        require(mask >> N == 0, "a record has too many numbers")?;
        for index in (0..N).filter(|index| mask >> index & 1 != 0) {
            numbers[index] = input.get()?;
        }
        Ok(numbers)
    }
}

macro_rules! sparse_vectors {
    ($($vector:ty),+) => {$(
        impl Form<$vector> for Sparse {
            fn write(vector: &$vector, out: &mut Vec<u8>) {
                Self::write(&vector.to_array(), out);
            }

            fn read(input: &mut Reader) -> Result<$vector> {
                Self::read(input).map(<$vector>::from_array)
            }
        }
    )+};
}
sparse_vectors!(Vec2, Vec3);

/// Integers of which most are near the one before: their number, then each one's difference from that, in zigzag form.
pub(super) struct Differences;

impl Form<Vec<u32>> for Differences {
    fn write(values: &Vec<u32>, out: &mut Vec<u8>) {
        values.len().write(out);
        let mut previous = 0;
        for &value in values {
            let difference = value.wrapping_sub(std::mem::replace(&mut previous, value)).cast_signed();
            (difference << 1 ^ difference >> 31).cast_unsigned().write(out);
        }
    }

    fn read(input: &mut Reader) -> Result<Vec<u32>> {
        let mut values: Vec<u32> = input.get()?;
        let mut previous = 0_u32;
        for value in &mut values {
            previous = previous.wrapping_add(*value >> 1 ^ (*value & 1).wrapping_neg());
            *value = previous;
        }
        Ok(values)
    }
}

/// An array whose items each have the form `F`.
pub(super) struct Each<F>(F);

impl<T, F: Form<T>, const N: usize> Form<[T; N]> for Each<F> {
    fn write(items: &[T; N], out: &mut Vec<u8>) {
        items.iter().for_each(|item| F::write(item, out));
    }

    fn read(input: &mut Reader) -> Result<[T; N]> {
        let mut items = [const { None }; N];
        for item in &mut items {
            *item = Some(F::read(input)?);
        }
        Ok(items.map(|item| item.expect("each was read")))
    }
}

impl<T: Codec, const N: usize> Codec for [T; N] {
    fn write(&self, out: &mut Vec<u8>) {
        Each::<Plain>::write(self, out);
    }

    fn read(input: &mut Reader) -> Result<Self> {
        Each::<Plain>::read(input)
    }
}

impl<T: Codec> Codec for Vec<T> {
    fn write(&self, out: &mut Vec<u8>) {
        (self.len() as u32).write(out);
        self.iter().for_each(|item| item.write(out));
    }

    fn read(input: &mut Reader) -> Result<Self> {
        (0..input.length()?).map(|_| input.get()).collect()
    }
}

impl<T: Codec> Codec for Option<T> {
    fn write(&self, out: &mut Vec<u8>) {
        self.is_some().write(out);
        self.iter().for_each(|value| value.write(out));
    }

    fn read(input: &mut Reader) -> Result<Self> {
        input.get::<bool>()?.then(|| input.get()).transpose()
    }
}

impl Codec for bool {
    fn write(&self, out: &mut Vec<u8>) {
        u8::from(*self).write(out);
    }

    #[cfg_attr(target_family = "wasm", inline(never))]
    fn read(input: &mut Reader) -> Result<Self> {
        let byte: u8 = input.get()?;
        require(byte < 2, "a flag is neither set nor clear").map(|()| byte == 1)
    }
}

/// Writes each of the values in turn.
macro_rules! write_all {
    ($out:expr; $($value:expr),+ $(,)?) => {{ $($value.write($out);)+ }};
}

/// Gives structs the byte form of their fields, in this order. A field may name its [`Form`] after `as`.
///
/// After `without` come the fields that are not stored, with the values that reading gives them. A field that is in neither
/// list does not compile, so a new one is not forgotten.
macro_rules! structs {
    (@form) => { super::codec::Plain };
    (@form $form:ty) => { $form };
    ($($name:ident { $($field:ident $(as $form:ty)?),+ } $(without { $($lacking:ident: $value:expr),+ })?;)+) => {$(
        impl super::codec::Codec for $name {
            fn write(&self, out: &mut Vec<u8>) {
                $(<structs!(@form $($form)?) as super::codec::Form<_>>::write(&self.$field, out);)+
            }

            fn read(input: &mut super::codec::Reader) -> crate::Result<Self> {
                Ok(Self {
                    $($field: <structs!(@form $($form)?) as super::codec::Form<_>>::read(input)?,)+
                    $($($lacking: $value),+)?
                })
            }
        }
    )+};
}

/// Gives enums the byte form of a tag, then the variant's fields.
macro_rules! enums {
    ($($name:ident { $($tag:literal: $variant:ident $(($value:ident))? $({ $($field:ident),+ })?),+ $(,)? })+) => {$(
        impl Codec for $name {
            fn write(&self, out: &mut Vec<u8>) {
                match self {$(
                    Self::$variant $(($value))? $({ $($field),+ })? => {
                        u8::write(&$tag, out);
                        $($value.write(out);)?
                        $($($field.write(out);)+)?
                    }
                )+}
            }

            fn read(input: &mut Reader) -> crate::Result<Self> {
                match input.get::<u8>()? {
                    $($tag => {
                        $(let $value = input.get()?;)?
                        Ok(Self::$variant $(($value))? $({ $($field: input.get()?),+ })?)
                    })+
                    _ => Err(super::codec::unknown(concat!("a kind of ", stringify!($name)))),
                }
            }
        }
    )+};
}

pub(super) use {enums, structs, write_all};

structs! {
    Vec2 { x, y };
    DVec2 { x, y };
}
