//! Reads and writes the objects of a scene file.
//!
//! serde's derived code would take a list for an object, and answer a misspelt key with all the others. It also cannot both
//! refuse an unknown key and take in the keys of another record, as a body's takes in those of its table.

use serde::de::{self, DeserializeSeed, MapAccess, Visitor};
use serde::ser::SerializeMap;
use serde::{Deserialize, Deserializer, Serialize};
use std::fmt;
use std::marker::PhantomData;

/// A key is suggested for a misspelt one if it is at least this much like it, by Jaro and Winkler's measure.
const LIKENESS: f64 = 0.75;

/// A member of a record. An `Option` is the one key of the member's `name`, and another record brings all its own keys.
pub trait Member {
    fn visit_keys(name: &'static str, visit: &mut impl FnMut(&'static str));
    /// Reads the next value, if `key` is one of its keys.
    fn read<'de, A: MapAccess<'de>>(&mut self, name: &str, key: &str, map: &mut A) -> Result<(), A::Error>;
    fn write<M: SerializeMap>(&self, name: &str, map: &mut M) -> Result<(), M::Error>;
}

impl<T: Serialize + for<'de> Deserialize<'de>> Member for Option<T> {
    fn visit_keys(name: &'static str, visit: &mut impl FnMut(&'static str)) {
        visit(name);
    }

    fn read<'de, A: MapAccess<'de>>(&mut self, name: &str, key: &str, map: &mut A) -> Result<(), A::Error> {
        if key == name {
            *self = map.next_value()?;
        }
        Ok(())
    }

    fn write<M: SerializeMap>(&self, name: &str, map: &mut M) -> Result<(), M::Error> {
        self.as_ref().map_or(Ok(()), |value| map.serialize_entry(name, value))
    }
}

/// The key that a member's name stands for. `type` and `box` are written as raw identifiers.
pub const fn key_of(name: &'static str) -> &'static str {
    if let [b'r', b'#', ..] = name.as_bytes() { name.split_at(2).1 } else { name }
}

/// Declares records, each with the noun that errors call it.
macro_rules! records {
    ($($name:ident $noun:literal { $($member:ident: $type:ty,)+ })+) => {$(
        #[derive(Clone, Debug, Default)]
        pub struct $name {
            $(pub $member: $type,)+
        }

        const _: () = {
            use super::object::{Member, Object, key_of};
            use serde::ser::SerializeMap;

            impl Member for $name {
                fn visit_keys(_: &'static str, visit: &mut impl FnMut(&'static str)) {
                    $(<$type>::visit_keys(const { key_of(stringify!($member)) }, visit);)+
                }

                fn read<'de, A>(&mut self, _: &str, key: &str, map: &mut A) -> std::result::Result<(), A::Error>
                where
                    A: serde::de::MapAccess<'de>,
                {
                    $(self.$member.read(const { key_of(stringify!($member)) }, key, map)?;)+
                    Ok(())
                }

                fn write<M: SerializeMap>(&self, _: &str, map: &mut M) -> std::result::Result<(), M::Error> {
                    $(self.$member.write(const { key_of(stringify!($member)) }, map)?;)+
                    Ok(())
                }
            }

            impl serde::Serialize for $name {
                fn serialize<S: serde::Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
                    let mut map = serializer.serialize_map(None)?;
                    self.write("", &mut map)?;
                    map.end()
                }
            }

            impl<'de> serde::Deserialize<'de> for $name {
                fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
                    deserializer.deserialize_map(Object::new($noun))
                }
            }
        };
    )+};
}
pub(super) use records;

/// Reads a record.
pub struct Object<T> {
    noun: &'static str,
    /// A bit for each of the record's keys that has been read.
    seen: u128,
    record: PhantomData<T>,
}

impl<T> Object<T> {
    pub fn new(noun: &'static str) -> Self {
        Self { noun, seen: 0, record: PhantomData }
    }
}

impl<'de, T: Member + Default> Visitor<'de> for Object<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} in braces", self.noun)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<T, A::Error> {
        let mut record = T::default();
        while let Some(key) = map.next_key_seed(NextKey(&mut self))? {
            record.read("", key, &mut map)?;
        }
        Ok(record)
    }
}

/// Reads a key that the record has, and that has not been read before.
struct NextKey<'a, T>(&'a mut Object<T>);

impl<'de, T: Member> DeserializeSeed<'de> for NextKey<'_, T> {
    type Value = &'static str;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl<T: Member> Visitor<'_> for NextKey<'_, T> {
    type Value = &'static str;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a key")
    }

    fn visit_str<E: de::Error>(self, given: &str) -> Result<Self::Value, E> {
        let mut place = 0;
        let mut found = None;
        T::visit_keys("", &mut |key| {
            if key == given {
                found = Some((key, 1 << place));
            }
            place += 1;
        });
        let Some((key, bit)) = found else {
            let mut keys = Vec::new();
            T::visit_keys("", &mut |key| keys.push(key));
            return Err(E::custom(unknown_key(given, self.0.noun, &keys)));
        };
        if self.0.seen & bit != 0 {
            return Err(E::custom(format_args!("duplicate key `{key}`")));
        }
        self.0.seen |= bit;
        Ok(key)
    }
}

fn unknown_key(given: &str, noun: &str, keys: &[&str]) -> String {
    // No key is this long, and the measure takes the product of the lengths.
    let start = given.chars().take(64).collect::<String>().to_ascii_lowercase();
    let likeness = keys.iter().map(|key| (strsim::jaro_winkler(&start, key), key));
    match likeness.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|&(likeness, _)| likeness >= LIKENESS) {
        Some((_, nearest)) => format!("unknown key `{given}`: did you mean `{nearest}`?"),
        None => format!("unknown key `{given}` in {noun}"),
    }
}
