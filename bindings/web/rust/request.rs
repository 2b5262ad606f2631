//! Reads a call's arguments from the numbers that `src/request.ts` laid out.

use skerry2d::{BodyId, CompoundId, DVec2, GroupId, JointId, ShapeId, Vec2};

/// The numbers that are yet to be read.
#[derive(Clone)]
pub struct Request<'a>(&'a [f64]);

pub trait Read {
    fn read(request: &mut Request) -> Self;
}

impl<'a> Request<'a> {
    pub fn new(numbers: &'a [f64]) -> Self {
        Self(numbers)
    }

    pub fn read<T: Read>(&mut self) -> T {
        T::read(self)
    }

    /// Reads an option, and if it was given, sets it on `builder`.
    pub fn with<Builder, T: Read>(&mut self, builder: Builder, set: impl FnOnce(Builder, T) -> Builder) -> Builder {
        match self.read() {
            Some(value) => set(builder, value),
            None => builder,
        }
    }
}

/// Past the end it is not a number, which reads as false, as zero, and as an option that was not given.
impl Read for f64 {
    fn read(request: &mut Request) -> Self {
        request.0.split_off_first().copied().unwrap_or(f64::NAN)
    }
}

impl Read for bool {
    fn read(request: &mut Request) -> Self {
        request.read::<f64>() > 0.0
    }
}

macro_rules! narrowed {
    ($($kind:ty),+) => {$(
        impl Read for $kind {
            fn read(request: &mut Request) -> Self {
                request.read::<f64>() as Self
            }
        }
    )+};
}

narrowed!(f32, u8, u32, u64, usize);

macro_rules! ids {
    ($($kind:ty),+) => {$(
        impl Read for $kind {
            fn read(request: &mut Request) -> Self {
                let index: u64 = request.read();
                let generation: u64 = request.read();
                Self::from_bits(generation << 32 | index)
            }
        }
    )+};
}

ids!(BodyId, ShapeId, JointId, GroupId, CompoundId);

impl Read for DVec2 {
    fn read(request: &mut Request) -> Self {
        Self::from_array(request.read())
    }
}

impl Read for Vec2 {
    fn read(request: &mut Request) -> Self {
        Self::from_array(request.read())
    }
}

/// Whether there is a value, and then the value.
impl<T: Read> Read for Option<T> {
    fn read(request: &mut Request) -> Self {
        request.read::<bool>().then(|| request.read())
    }
}

/// The length, and then the items.
impl<T: Read> Read for Vec<T> {
    fn read(request: &mut Request) -> Self {
        let length: usize = request.read();
        (0..length).map(|_| request.read()).collect()
    }
}

impl<T: Read, const N: usize> Read for [T; N] {
    fn read(request: &mut Request) -> Self {
        std::array::from_fn(|_| request.read())
    }
}

impl<A: Read, B: Read> Read for (A, B) {
    fn read(request: &mut Request) -> Self {
        (request.read(), request.read())
    }
}
