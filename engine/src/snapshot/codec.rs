//! How numbers and containers are written: floats little-endian, and integers as LEB128.

use crate::error::{Error, Result};
use crate::state::require;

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

pub(super) fn bad(cause: &str) -> Error {
    Error::BadSnapshot(cause.into())
}

/// A value that has a byte form.
pub(super) trait Codec: Sized {
    fn write(&self, out: &mut Vec<u8>);
    fn read(input: &mut Reader) -> Result<Self>;
}

/// Nothing, for a record that a format does not have.
impl Codec for () {
    fn write(&self, _: &mut Vec<u8>) {}

    fn read(_: &mut Reader) -> Result<Self> {
        Ok(())
    }
}

impl Codec for u8 {
    fn write(&self, out: &mut Vec<u8>) {
        out.push(*self);
    }

    fn read(input: &mut Reader) -> Result<Self> {
        input.bytes().map(|[byte]| byte)
    }
}

impl Codec for u64 {
    fn write(&self, out: &mut Vec<u8>) {
        let mut rest = *self;
        while rest >= 0x80 {
            out.push(rest as u8 | 0x80);
            rest >>= 7;
        }
        out.push(rest as u8);
    }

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
            fn write(&self, out: &mut Vec<u8>) {
                out.extend(self.to_le_bytes());
            }

            fn read(input: &mut Reader) -> Result<Self> {
                let value = Self::from_le_bytes(input.bytes()?);
                require(!value.is_nan(), "a number is NaN").map(|()| value)
            }
        }
    )+};
}
floats!(f32, f64);

/// An integer that always takes four bytes.
pub(super) struct Word(pub u32);

impl Codec for Word {
    fn write(&self, out: &mut Vec<u8>) {
        out.extend(self.0.to_le_bytes());
    }

    fn read(input: &mut Reader) -> Result<Self> {
        input.bytes().map(u32::from_le_bytes).map(Self)
    }
}

/// Floats of which many are +0: a mask of those that are not, then those.
pub(super) struct Sparse<const N: usize>(pub [f32; N]);

impl<const N: usize> Codec for Sparse<N> {
    fn write(&self, out: &mut Vec<u8>) {
        let present = || self.0.iter().enumerate().filter(|(_, number)| number.to_bits() != 0);
        present().fold(0_u32, |mask, (index, _)| mask | 1 << index).write(out);
        present().for_each(|(_, number)| number.write(out));
    }

    fn read(input: &mut Reader) -> Result<Self> {
        let mask = input.get::<u32>()?;
        let mut numbers = [0.0; N];
        require(mask >> N == 0, "a record has too many numbers")?;
        for index in (0..N).filter(|index| mask >> index & 1 != 0) {
            numbers[index] = input.get()?;
        }
        Ok(Self(numbers))
    }
}

/// Integers of which most are near the one before: their number, then each one's difference from that, in zigzag form.
pub(super) struct Differences(pub Vec<u32>);

impl Codec for Differences {
    fn write(&self, out: &mut Vec<u8>) {
        (self.0.len() as u32).write(out);
        let mut previous = 0;
        for &value in &self.0 {
            let difference = value.wrapping_sub(std::mem::replace(&mut previous, value)).cast_signed();
            (difference << 1 ^ difference >> 31).cast_unsigned().write(out);
        }
    }

    fn read(input: &mut Reader) -> Result<Self> {
        let mut values: Vec<u32> = input.get()?;
        let mut previous = 0_u32;
        for value in &mut values {
            previous = previous.wrapping_add(*value >> 1 ^ (*value & 1).wrapping_neg());
            *value = previous;
        }
        Ok(Self(values))
    }
}

impl<T: Codec, const N: usize> Codec for [T; N] {
    fn write(&self, out: &mut Vec<u8>) {
        self.iter().for_each(|item| item.write(out));
    }

    fn read(input: &mut Reader) -> Result<Self> {
        let items: Vec<T> = (0..N).map(|_| input.get()).collect::<Result<_>>()?;
        items.try_into().map_err(|_| bad("an array has the wrong length"))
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
        out.push(u8::from(*self));
    }

    fn read(input: &mut Reader) -> Result<Self> {
        let byte: u8 = input.get()?;
        require(byte < 2, "a flag is neither set nor clear").map(|()| byte == 1)
    }
}

/// Writes each of the values in turn.
macro_rules! write_all {
    ($out:expr; $($value:expr),+ $(,)?) => {{ $($value.write($out);)+ }};
}

/// Declares structs whose byte form is that of their fields, in order.
macro_rules! structs {
    ($($name:ident { $($field:ident: $type:ty),+ $(,)? })+) => {$(
        pub(super) struct $name {
            $(pub $field: $type),+
        }

        impl super::codec::Codec for $name {
            fn write(&self, out: &mut Vec<u8>) {
                $(self.$field.write(out);)+
            }

            fn read(input: &mut super::codec::Reader) -> crate::Result<Self> {
                Ok(Self { $($field: input.get()?),+ })
            }
        }
    )+};
}

/// Declares enums whose byte form is a tag, then the variant's fields.
macro_rules! enums {
    ($($name:ident {
        $($tag:literal: $variant:ident $(($value:ident: $inner:ty))? $({ $($field:ident: $type:ty),+ })?),+ $(,)?
    })+) => {$(
        pub(super) enum $name {
            $($variant $(($inner))? $({ $($field: $type),+ })?),+
        }

        impl super::codec::Codec for $name {
            fn write(&self, out: &mut Vec<u8>) {
                match self {$(
                    Self::$variant $(($value))? $({ $($field),+ })? => {
                        out.push($tag);
                        $($value.write(out);)?
                        $($($field.write(out);)+)?
                    }
                )+}
            }

            fn read(input: &mut super::codec::Reader) -> crate::Result<Self> {
                match input.get::<u8>()? {
                    $($tag => Ok(Self::$variant $((input.get::<$inner>()?))? $({ $($field: input.get()?),+ })?),)+
                    _ => Err(super::codec::bad(concat!("there is no such ", stringify!($name)))),
                }
            }
        }
    )+};
}

pub(super) use {enums, structs, write_all};
