//! Lays a call's result out as numbers, for `src/reply.ts` to read. The layouts are those of a request.

use skerry2d::{BodyId, CompoundId, DVec2, GroupId, JointId, ShapeId, Vec2};

pub trait Write {
    fn write(self, reply: &mut Vec<f64>);
}

pub fn reply(result: impl Write) -> Vec<f64> {
    let mut reply = Vec::new();
    result.write(&mut reply);
    reply
}

/// An iterator that is written as a list.
pub struct List<I>(pub I);

impl<I: IntoIterator<Item: Write>> Write for List<I> {
    fn write(self, reply: &mut Vec<f64>) {
        let length = reply.len();
        reply.push(0.0);
        for item in self.0 {
            item.write(reply);
            reply[length] += 1.0;
        }
    }
}

impl<T: Write> Write for Vec<T> {
    fn write(self, reply: &mut Vec<f64>) {
        List(self).write(reply);
    }
}

/// A list of UTF-8 bytes.
impl Write for &str {
    fn write(self, reply: &mut Vec<f64>) {
        List(self.bytes()).write(reply);
    }
}

impl Write for String {
    fn write(self, reply: &mut Vec<f64>) {
        self.as_str().write(reply);
    }
}

/// Numbers that are laid out already, with no length.
pub struct Raw(pub Vec<f64>);

impl Write for Raw {
    fn write(mut self, reply: &mut Vec<f64>) {
        if reply.is_empty() { *reply = self.0 } else { reply.append(&mut self.0) }
    }
}

macro_rules! widened {
    ($($kind:ty),+) => {$(
        impl Write for $kind {
            fn write(self, reply: &mut Vec<f64>) {
                reply.push(self as f64);
            }
        }
    )+};
}

widened!(f32, f64, u8, u32, u64, usize);

impl Write for bool {
    fn write(self, reply: &mut Vec<f64>) {
        reply.push(self.into());
    }
}

macro_rules! ids {
    ($($kind:ty),+) => {$(
        impl Write for $kind {
            fn write(self, reply: &mut Vec<f64>) {
                let generation = self.to_bits() >> 32;
                (self.index(), generation).write(reply);
            }
        }
    )+};
}

ids!(BodyId, ShapeId, JointId, GroupId, CompoundId);

impl Write for DVec2 {
    fn write(self, reply: &mut Vec<f64>) {
        reply.extend([self.x, self.y]);
    }
}

impl Write for Vec2 {
    fn write(self, reply: &mut Vec<f64>) {
        self.as_dvec2().write(reply);
    }
}

impl<T: Write> Write for Option<T> {
    fn write(self, reply: &mut Vec<f64>) {
        self.is_some().write(reply);
        if let Some(value) = self {
            value.write(reply);
        }
    }
}

impl<T: Write, const N: usize> Write for [T; N] {
    fn write(self, reply: &mut Vec<f64>) {
        self.into_iter().for_each(|item| item.write(reply));
    }
}

impl Write for () {
    fn write(self, _: &mut Vec<f64>) {}
}

/// Every tuple up to the length of the list given.
macro_rules! tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<$first: Write, $($rest: Write),*> Write for ($first, $($rest),*) {
            #[allow(non_snake_case)]
            fn write(self, reply: &mut Vec<f64>) {
                let ($first, $($rest),*) = self;
                $first.write(reply);
                $($rest.write(reply);)*
            }
        }
        tuples!($($rest)*);
    };
}

tuples!(A B C D E F G H I J K);
