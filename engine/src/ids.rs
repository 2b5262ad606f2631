//! The handles by which things in a world are known.

use std::fmt;

macro_rules! ids {
    ($($name:ident $noun:literal),+) => {$(
        #[doc = concat!("Names a ", $noun, " in the world that made it, and in that world's clones and snapshots.")]
        ///
        /// An id outlives what it names: it is then stale, and never names anything else. The exception is an id made
        /// after a snapshot, which is given out again once that is restored.
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name {
            pub(crate) index: u32,
            pub(crate) generation: u32,
        }

        impl $name {
            /// A small number that no other living one has, for indexing arrays of your own.
            pub fn index(self) -> usize {
                self.index as usize
            }

            /// The id as one number, to store or to send.
            pub fn to_bits(self) -> u64 {
                u64::from(self.generation) << 32 | u64::from(self.index)
            }

            /// The inverse of [`to_bits`](Self::to_bits).
            pub fn from_bits(bits: u64) -> Self {
                Self { index: bits as u32, generation: (bits >> 32) as u32 }
            }
        }

        /// As the number that [`to_bits`](Self::to_bits) gives.
        #[cfg(feature = "serde")]
        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.serialize_u64(self.to_bits())
            }
        }

        #[cfg(feature = "serde")]
        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                u64::deserialize(deserializer).map(Self::from_bits)
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                write!(f, "{} {}v{}", $noun, self.index, self.generation / 2)
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                fmt::Display::fmt(self, f)
            }
        }
    )+};
}

ids!(BodyId "body", ShapeId "shape", JointId "joint", GroupId "group", CompoundId "compound");
