//! The contents of format 3: sections, each with a tag, the length of its bytes, and those.

use super::codec::{Codec, Reader, bad, unknown};
use crate::error::Result;
use crate::state::require;

/// A section's tag is its place here, so a new one goes last. One that would hold only its default is left out.
#[derive(Clone, Copy)]
pub(super) enum Section {
    Settings,
    StepCount,
    TimeStep,
    Slots,
    Groups,
    Compounds,
    /// Each with its shapes.
    Bodies,
    Joints,
    Arbiters,
    EditedParts,
    Events,
    Needs,
    Drifts,
    DirectSteps,
    Characters,
    Arriving,
    Removed,
    LastEvents,
    LastRemoved,
    Moved,
    Counts,
    Travels,
    Trails,
    InheritedVelocities,
    Runs,
    /// No section, but their number.
    Count,
}

pub(super) struct SectionWriter<'a>(pub &'a mut Vec<u8>);

impl SectionWriter<'_> {
    /// Adds a section of whatever `write` writes, unless that is nothing.
    pub fn add_with(&mut self, section: Section, write: impl FnOnce(&mut Vec<u8>)) {
        let head = self.0.len();
        self.0.push(section as u8);
        self.0.extend(0_u64.to_le_bytes());
        let start = self.0.len();
        write(self.0);
        match self.0.len() - start {
            0 => self.0.truncate(head),
            length => self.0[head + 1..start].copy_from_slice(&(length as u64).to_le_bytes()),
        }
    }

    /// Adds a section of one value, unless that has the bytes of the default.
    pub fn add<T: Codec + Default>(&mut self, section: Section, value: &T) {
        let mut usual = Vec::new();
        T::default().write(&mut usual);
        self.add_with(section, |out| {
            let start = out.len();
            value.write(out);
            if out[start..] == usual {
                out.truncate(start);
            }
        });
    }

    /// Adds a section with a value for each thing of some kind, unless all have the bytes of the default.
    pub fn add_column<T: Codec + Default>(&mut self, section: Section, values: impl Iterator<Item = T>) {
        let mut usual = Vec::new();
        T::default().write(&mut usual);
        self.add_with(section, |out| {
            let start = out.len();
            values.for_each(|value| value.write(out));
            if out[start..].chunks(usual.len()).all(|bytes| bytes == usual) {
                out.truncate(start);
            }
        });
    }
}

/// The bytes of each section, which are none if it is absent.
pub(super) struct Sections<'a>([&'a [u8]; Section::Count as usize]);

impl<'a> Sections<'a> {
    pub fn of(contents: &'a [u8]) -> Result<Self> {
        let mut sections = Self([&[]; _]);
        let mut input = Reader(contents);
        while !input.0.is_empty() {
            let tag: u8 = input.get()?;
            let length = usize::try_from(u64::from_le_bytes(input.bytes()?)).unwrap_or(usize::MAX);
            let bytes = input.0.split_off(..length).ok_or_else(|| bad("the contents end too soon"))?;
            let place = sections.0.get_mut(usize::from(tag)).ok_or_else(|| unknown("a section"))?;
            require(std::mem::replace(place, bytes).is_empty(), "a section is repeated")?;
        }
        Ok(sections)
    }

    /// Has `read` take the whole of a section.
    pub fn read<T>(&self, section: Section, read: impl FnOnce(&mut Reader) -> Result<T>) -> Result<T> {
        let mut input = Reader(self.0[section as usize]);
        let value = read(&mut input)?;
        require(input.0.is_empty(), "there is more after the contents of a section").map(|()| value)
    }

    /// The inverse of [`SectionWriter::add`].
    pub fn get<T: Codec + Default>(&self, section: Section) -> Result<T> {
        self.read(section, |input| if input.0.is_empty() { Ok(T::default()) } else { input.get() })
    }

    /// The inverse of [`SectionWriter::add_column`], which pairs the values with their things.
    pub fn column<T: Codec + Default>(&self, section: Section, things: &[u32]) -> Result<Vec<(u32, T)>> {
        self.read(section, |input| {
            let is_absent = input.0.is_empty();
            things.iter().map(|&thing| Ok((thing, if is_absent { T::default() } else { input.get()? }))).collect()
        })
    }
}
