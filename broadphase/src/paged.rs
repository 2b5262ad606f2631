//! Arrays that know which of their pages were written, so that saving and restoring copy only those.
//!
//! An array and its copies share a counter of *eras*. An era belongs to one array, and ends when that array is next
//! copied. Each write stamps its page with the present era. So two pages with the same stamp hold the same items.
//! Nothing but the amount of copying depends on a stamp.

use crate::work;
use std::ops::{Deref, Index, IndexMut, Range};
use std::slice::SliceIndex;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The items in a page.
pub const PAGE: usize = 64;
/// The pages in a run. A run has a stamp too, so that most pages' stamps need not even be compared.
const RUN: usize = 64;
/// Writes to fewer than one item in so many are stamped one by one.
const SPARSE: usize = 16;

/// A `Vec` whose `clone_from` skips the pages that the two sides have in common.
#[derive(Debug)]
pub struct Paged<T> {
    items: Vec<T>,
    stamps: Stamps,
    /// What the next write is stamped with. It is atomic, because an array is copied through a shared reference.
    era: AtomicU64,
    /// An era that every page is known to be stamped with, or else zero.
    era_of_all: u64,
}

/// When each page of an array was last written, as of the last [`Paged::changes_since`].
#[derive(Clone, Debug, Default)]
pub struct Stamps {
    pages: Vec<u64>,
    runs: Vec<u64>,
    /// The last era that was given out.
    counter: Arc<AtomicU64>,
}

impl Stamps {
    fn new_era(&self) -> u64 {
        self.counter.fetch_add(1, Relaxed) + 1
    }

    /// Any new stamps are zero, which no era is.
    #[inline]
    fn resize(&mut self, pages: usize) {
        self.pages.resize(pages, 0);
        self.runs.resize(pages.div_ceil(RUN), 0);
    }
}

impl<T> Paged<T> {
    /// Visits the pages that may differ from when `seen` was last brought up to date, those that are gone
    /// included, and brings it up to date.
    pub fn changes_since(&self, seen: &mut Stamps, mut visit: impl FnMut(usize)) {
        let own = &self.stamps;
        // Two threads that copy at once may draw an era each, which is harmless.
        if own.runs.contains(&self.era.load(Relaxed)) {
            self.era.store(own.new_era(), Relaxed);
        }
        (own.pages.len()..seen.pages.len()).for_each(&mut visit);
        if !Arc::ptr_eq(&seen.counter, &own.counter) {
            seen.counter = own.counter.clone();
            seen.resize(0);
        }
        seen.resize(own.pages.len());
        for (run, (old, &new)) in seen.runs.iter_mut().zip(&own.runs).enumerate() {
            if std::mem::replace(old, new) != new {
                let pages = seen.pages[RUN * run..].iter_mut().zip(&own.pages[RUN * run..]).take(RUN);
                for (page, (old, &new)) in (RUN * run..).zip(pages) {
                    if std::mem::replace(old, new) != new {
                        visit(page);
                    }
                }
            }
        }
    }

    /// Visits the indices of each page whose items may not be those that `other` has there.
    pub fn for_each_unshared(&self, other: &Self, mut visit: impl FnMut(Range<usize>)) {
        let own = &self.stamps;
        let theirs = Some(&other.stamps).filter(|theirs| Arc::ptr_eq(&own.counter, &theirs.counter));
        let has_run = |run: usize| theirs.is_some_and(|theirs| theirs.runs.get(run) == own.runs.get(run));
        let has_page = |page: usize| theirs.is_some_and(|theirs| theirs.pages.get(page) == own.pages.get(page));
        for run in (0..own.runs.len()).filter(|&run| !has_run(run)) {
            let pages = RUN * run..own.pages.len().min(RUN * (run + 1));
            pages.filter(|&page| !has_page(page)).for_each(|page| visit(self.page(page)));
        }
    }

    /// The indices of a page's items.
    fn page(&self, page: usize) -> Range<usize> {
        (PAGE * page).min(self.len())..(PAGE * (page + 1)).min(self.len())
    }

    /// Appends an item.
    #[inline]
    pub fn push(&mut self, item: T) {
        let page = self.items.len() / PAGE;
        self.items.push(item);
        if page == self.stamps.pages.len() {
            self.stamps.resize(page + 1);
        }
        self.stamp(page);
    }

    /// Makes room for so many more items.
    pub fn reserve(&mut self, additional: usize) {
        self.items.reserve(additional);
    }

    /// Removes every item.
    pub fn clear(&mut self) {
        self.items.clear();
        self.stamps.resize(0);
    }

    /// All the items, of which the caller may write only those at `indices`.
    #[inline]
    pub fn to_write_at(&mut self, indices: &[u32]) -> &mut [T] {
        self.to_write_within([(indices, span_of(indices.iter().copied()))])
    }

    /// The same for several lists of indices, each with its [span](span_of).
    #[inline]
    pub fn to_write_within<'a>(&mut self, lists: impl IntoIterator<Item = (&'a [u32], Range<usize>)>) -> &mut [T] {
        for (indices, span) in lists {
            if span.len() <= 2 * indices.len() {
                (span.start / PAGE..span.end.div_ceil(PAGE)).for_each(|page| self.stamp(page));
            } else {
                indices.iter().for_each(|&index| self.stamp(index as usize / PAGE));
            }
        }
        &mut self.items
    }

    /// All the items, of which the caller may write only those at `indices`. With this and the like calls, it writes about `count`
    /// before the array is next copied. If that is many, it is cheaper to count every page as written, once.
    #[inline]
    pub fn to_write_among(&mut self, count: usize, indices: impl Iterator<Item = u32>) -> &mut [T] {
        if count >= self.items.len() / SPARSE {
            return self.to_write_all();
        }
        indices.for_each(|index| self.stamp(index as usize / PAGE));
        &mut self.items
    }

    /// All the items, to write.
    #[inline]
    pub fn to_write_all(&mut self) -> &mut [T] {
        let era = *self.era.get_mut();
        if std::mem::replace(&mut self.era_of_all, era) != era {
            self.stamps.pages.fill(era);
            self.stamps.runs.fill(era);
        }
        &mut self.items
    }

    #[inline(always)]
    fn stamp(&mut self, page: usize) {
        let era = *self.era.get_mut();
        self.stamps.pages[page] = era;
        self.stamps.runs[page / RUN] = era;
    }
}

/// The shortest range that holds all the indices.
#[inline]
pub fn span_of(indices: impl Iterator<Item = u32>) -> Range<usize> {
    // Every processor's vectors can compare signed numbers, and no index has its top bit set.
    let (first, last) =
        indices.fold((i32::MAX, -1), |(first, last), index| (first.min(index as i32), last.max(index as i32)));
    if last < 0 { 0..0 } else { first as usize..last as usize + 1 }
}

impl<T: Clone> Paged<T> {
    /// Makes the array at least `len` long.
    #[inline]
    pub fn grow(&mut self, len: usize, filler: T) {
        if len > self.items.len() {
            let pages = self.items.len() / PAGE..len.div_ceil(PAGE);
            self.items.resize(len, filler);
            self.stamps.resize(pages.end);
            pages.for_each(|page| self.stamp(page));
        }
    }

    /// Stores `value` at `index`. If that is past the end, the items before it are copies of `value` too.
    #[inline]
    pub fn put(&mut self, index: u32, value: T) {
        if (index as usize) < self.items.len() {
            self[index as usize] = value;
        } else {
            self.grow(index as usize + 1, value);
        }
    }
}

impl<T> Default for Paged<T> {
    fn default() -> Self {
        Self::from(Vec::new())
    }
}

impl<T> From<Vec<T>> for Paged<T> {
    #[inline(never)]
    fn from(items: Vec<T>) -> Self {
        let mut stamps = Stamps::default();
        stamps.resize(items.len().div_ceil(PAGE));
        let mut array = Self { items, era: stamps.new_era().into(), era_of_all: 0, stamps };
        (0..array.stamps.pages.len()).for_each(|page| array.stamp(page));
        array
    }
}

// A world has dozens of these arrays and few types of item, so calls take far less code than copies inline.
impl<T: Clone> Clone for Paged<T> {
    #[inline(never)]
    fn clone(&self) -> Self {
        let mut stamps = Stamps { counter: self.stamps.counter.clone(), ..Stamps::default() };
        self.changes_since(&mut stamps, |_| {});
        Self { items: self.items.clone(), era: stamps.new_era().into(), era_of_all: 0, stamps }
    }

    #[inline(never)]
    fn clone_from(&mut self, source: &Self) {
        let Self { items, stamps, era, era_of_all } = self;
        *era_of_all = 0;
        if !Arc::ptr_eq(&stamps.counter, &source.stamps.counter) {
            *era.get_mut() = source.stamps.new_era();
        }
        let common = items.len().min(source.len());
        items.truncate(common);
        items.extend_from_slice(&source[common..]);
        source.changes_since(stamps, |page| {
            work::count(PAGE);
            items[source.page(page)].clone_from_slice(&source[source.page(page)]);
        });
    }
}

impl<T> Deref for Paged<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T, I: SliceIndex<[T]>> Index<I> for Paged<T> {
    type Output = I::Output;

    #[inline(always)]
    fn index(&self, index: I) -> &I::Output {
        &self.items[index]
    }
}

impl<T> IndexMut<usize> for Paged<T> {
    #[inline(always)]
    fn index_mut(&mut self, index: usize) -> &mut T {
        self.stamp(index / PAGE);
        &mut self.items[index]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_history_of_writes_and_copies_matches_plain_vectors() {
        for seed in 0..50 {
            let mut rng = fastrand::Rng::with_seed(seed);
            // They start unrelated, and with the same eras.
            let mut arrays = [(); 3].map(|()| (Paged::<u32>::default(), Vec::new()));
            for value in 0..400 {
                let own = rng.usize(..3);
                let [(array, model), other] = arrays.get_disjoint_mut([own, (own + rng.usize(1..3)) % 3]).unwrap();
                match rng.u8(..20) {
                    0 => (array.clear(), model.clear()).0,
                    1 => (*array, *model) = other.clone(),
                    2..8 => (array.clone_from(&other.0), model.clone_from(&other.1)).0,
                    8..11 => (array.push(value), model.push(value)).0,
                    11..14 if !model.is_empty() => {
                        let indices: Vec<u32> = (0..rng.u8(..9)).map(|_| rng.u32(..model.len() as u32)).collect();
                        let items = match rng.u8(..4) {
                            0 => array.to_write_at(&indices),
                            1 => array.to_write_among(indices.len(), indices.iter().copied()),
                            2 => array.to_write_all(),
                            _ => array.to_write_within([(&indices[..], span_of(indices.iter().copied()))]),
                        };
                        for index in indices {
                            items[index as usize] = value;
                            model[index as usize] = value;
                        }
                    }
                    _ => {
                        let index = rng.usize(..[100, 10_000][seed as usize % 2]);
                        array.put(index as u32, value);
                        model.resize(model.len().max(index + 1), value);
                        model[index] = value;
                    }
                }
                assert_eq!(array[..], model[..], "seed {seed}");
                let mut patched = other.1.clone();
                patched.resize(model.len(), u32::MAX);
                array.for_each_unshared(&other.0, |indices| patched[indices.clone()].copy_from_slice(&model[indices]));
                assert_eq!(patched, *model, "seed {seed}");
            }
        }
    }
}
