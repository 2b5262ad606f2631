//! The indices of things that changed, for a cache that follows them.

use skerry2d_broadphase::clone_reusing_buffers;

/// Past this many changes the cache might as well start again, so the log stops growing.
const MOST_ENTRIES: usize = 1 << 15;

#[derive(Debug, Default)]
pub(crate) struct ChangeLog {
    entries: Vec<u32>,
}

clone_reusing_buffers!(ChangeLog { entries });

impl ChangeLog {
    #[inline]
    pub fn push(&mut self, index: u32) {
        if self.entries.len() < MOST_ENTRIES {
            self.entries.push(index);
        }
    }

    /// What changed, in no order and perhaps repeated. `None` if too much did to list it.
    pub fn entries(&self) -> Option<&[u32]> {
        (self.entries.len() < MOST_ENTRIES).then_some(&self.entries)
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn clear(&mut self) {
        self.entries.clear();
    }
}
