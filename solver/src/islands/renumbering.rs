//! Where the items of a list went when others were inserted and removed.

use std::ops::Range;

/// The items that an edit kept, as runs that moved together. Kept items stay in their order.
#[derive(Debug, Default)]
pub struct Renumbering {
    runs: Vec<Run>,
}

// The derived `clone_from` would allocate, and saving a world must not.
impl Clone for Renumbering {
    fn clone(&self) -> Self {
        Self { runs: self.runs.clone() }
    }

    fn clone_from(&mut self, source: &Self) {
        self.runs.clone_from(&source.runs);
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Run {
    old: u32,
    new: u32,
    len: u32,
}

impl Run {
    #[inline]
    fn holds(self, old: u32) -> bool {
        old.wrapping_sub(self.old) < self.len
    }
}

impl Renumbering {
    /// Starts again, with no item kept.
    pub fn clear(&mut self) {
        self.runs.clear();
    }

    /// Records that the items at `old` now begin at `new`. They come after all those recorded so far.
    #[inline]
    pub fn keep(&mut self, old: Range<usize>, new: usize) {
        let run = Run { old: old.start as u32, new: new as u32, len: old.len() as u32 };
        match self.runs.last_mut() {
            _ if run.len == 0 => {}
            Some(last) if last.old + last.len == run.old && last.new + last.len == run.new => last.len += run.len,
            _ => self.runs.push(run),
        }
    }

    /// Where an item is now, if it was kept.
    pub fn get(&self, old: u32) -> Option<u32> {
        self.run_of(old).map(|run| old - run.old + run.new)
    }

    /// Where some consecutive items are now, if all were kept and nothing came between them.
    pub fn get_range(&self, old: Range<usize>) -> Option<Range<usize>> {
        let run = self.run_of(old.start as u32).filter(|run| old.end as u32 <= run.old + run.len)?;
        let start = old.start - run.old as usize + run.new as usize;
        Some(start..start + old.len())
    }

    /// The items that are new in a list that is now `len` long, ascending.
    pub fn added(&self, len: usize) -> impl Iterator<Item = u32> {
        let gap_starts = [0].into_iter().chain(self.runs.iter().map(|run| run.new + run.len));
        let gap_ends = self.runs.iter().map(|run| run.new).chain([len as u32]);
        gap_starts.zip(gap_ends).flat_map(|(start, end)| start..end)
    }

    /// Makes this the effect of one edit and then another.
    pub fn compose(&mut self, first: &Self, second: &Self) {
        self.clear();
        let mut later = &second.runs[..];
        for run in &first.runs {
            later = &later[later.partition_point(|next| next.old + next.len <= run.new)..];
            for next in later.iter().take_while(|next| next.old < run.new + run.len) {
                // The items that both runs hold, by their numbers between the two edits.
                let start = run.new.max(next.old);
                let end = (run.new + run.len).min(next.old + next.len);
                let old = (start - run.new + run.old) as usize;
                self.keep(old..old + (end - start) as usize, (start - next.old + next.new) as usize);
            }
        }
    }

    /// How many items at the start kept their numbers.
    pub(super) fn unmoved(&self) -> u32 {
        self.runs.first().filter(|run| run.old == 0 && run.new == 0).map_or(0, |run| run.len)
    }

    /// Appends the new numbers of items that were all kept.
    pub(super) fn extend_with_kept(&self, old: &[u32], out: &mut Vec<u32>) {
        // An edit is seldom among the items, and then one vector pass serves.
        const BLOCK: usize = 64;
        let mut run = Run::default();
        for block in old.chunks(BLOCK) {
            if block.iter().fold(true, |all, &item| all & run.holds(item)) {
                out.extend(block.iter().map(|item| item - run.old + run.new));
                continue;
            }
            out.extend(block.iter().map(|&item| {
                if !run.holds(item) {
                    run = self.run_of(item).expect("an island that lost an edge is built again");
                }
                item - run.old + run.new
            }));
        }
    }

    fn run_of(&self, old: u32) -> Option<Run> {
        let index = self.runs.partition_point(|run| run.old + run.len <= old);
        self.runs.get(index).copied().filter(|run| run.holds(old))
    }
}
