//! The shapes that are in each sensor, kept in order so that reading them costs nothing but their number.

use crate::ShapeId;
use crate::state::storage::Optional;
use skerry2d_broadphase::{Paged, clone_reusing_buffers};
use std::collections::BTreeSet;

/// An insertion into a sorted array moves half of it, so more visitors than this go into a tree.
const FEW: usize = 256;

#[derive(Debug, Default)]
pub(super) struct Visitors {
    /// By leader, for a sensor that has visitors.
    list_of: Optional<Option<u32>>,
    lists: Paged<List>,
    /// The lists that are empty.
    free: Vec<u32>,
}

clone_reusing_buffers!(Visitors { list_of, lists, free });

/// At most one of the two has any.
#[derive(Debug, Default)]
struct List {
    few: Vec<ShapeId>,
    many: BTreeSet<ShapeId>,
}

clone_reusing_buffers!(List { few, many });

/// A chain of the two would set up a walk of the tree for every sensor, which costs more than reading a short list does.
enum Iter<'a> {
    Few(std::slice::Iter<'a, ShapeId>),
    Many(std::collections::btree_set::Iter<'a, ShapeId>),
}

impl Iterator for Iter<'_> {
    type Item = ShapeId;

    #[inline]
    fn next(&mut self) -> Option<ShapeId> {
        match self {
            Self::Few(few) => few.next().copied(),
            Self::Many(many) => many.next().copied(),
        }
    }
}

impl Visitors {
    /// Ascending.
    #[inline]
    pub fn of(&self, sensor: u32) -> impl Iterator<Item = ShapeId> {
        match self.list_of[sensor as usize].map(|index| &self.lists[index as usize]) {
            None => Iter::Few([].iter()),
            Some(list) if list.many.is_empty() => Iter::Few(list.few.iter()),
            Some(list) => Iter::Many(list.many.iter()),
        }
    }

    /// Adds a visitor, unless it is there.
    pub fn add(&mut self, sensor: u32, visitor: ShapeId) {
        let index = self.list_of[sensor as usize].unwrap_or_else(|| self.open_list(sensor));
        let List { few, many } = &mut self.lists[index as usize];
        if few.len() == FEW || !many.is_empty() {
            many.extend(few.drain(..).chain([visitor]));
        } else if let Err(place) = few.binary_search(&visitor) {
            few.insert(place, visitor);
        }
    }

    /// Removes a visitor, if it is there.
    pub fn remove(&mut self, sensor: u32, visitor: ShapeId) {
        let Some(index) = self.list_of[sensor as usize] else { return };
        let List { few, many } = &mut self.lists[index as usize];
        match few.binary_search(&visitor) {
            Ok(place) => _ = few.remove(place),
            Err(_) => _ = many.remove(&visitor),
        }
        if few.is_empty() && many.is_empty() {
            self.list_of.set(sensor, None);
            self.free.push(index);
        }
    }

    fn open_list(&mut self, sensor: u32) -> u32 {
        let index = self.free.pop().unwrap_or_else(|| {
            self.lists.push(List::default());
            self.lists.len() as u32 - 1
        });
        self.list_of.set(sensor, Some(index));
        index
    }
}
