//! The standard library's sorts, with one copy of their code in WebAssembly.
//!
//! The compiler makes a whole sort, some 3 KB gzipped, for each type of item and each comparison. That is the fastest,
//! and native programs get it. A browser has to download the code, so there all these functions go through one sort of
//! the items' places. A stable sort has only one right result, so the two ways agree.
//!
//! The shared sort allocates, and is slower. So the long lists of numbers and keys that most steps sort do not come here.

use std::cmp::Ordering;

const SHARES_CODE: bool = cfg!(target_family = "wasm");

/// As [`slice::sort_by`].
#[inline]
pub fn by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    if SHARES_CODE { by_places(items, compare) } else { items.sort_by(compare) }
}

/// As [`slice::sort_by_key`].
#[inline]
pub fn by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    if SHARES_CODE { by_places(items, |a, b| key(a).cmp(&key(b))) } else { items.sort_by_key(key) }
}

/// As [`slice::sort_unstable_by`]. No result may depend on the order of items that compare equal.
#[inline]
pub fn unstable_by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    if SHARES_CODE { by_places(items, compare) } else { items.sort_unstable_by(compare) }
}

/// As [`slice::sort_unstable_by_key`]. No result may depend on the order of items with equal keys.
#[inline]
pub fn unstable_by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    if SHARES_CODE { by_key(items, key) } else { items.sort_unstable_by_key(key) }
}

/// Collects into a B-tree by insertion. Its `collect` would sort the items first, with another copy of the code.
pub fn inserted<Tree: Default + Extend<T>, T>(items: impl IntoIterator<Item = T>) -> Tree {
    let mut tree = Tree::default();
    tree.extend(items);
    tree
}

fn by_places<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    if let Some(sources) = sorted_places(items.len(), &|a, b| compare(&items[a], &items[b])) {
        permute(sources, &mut |a, b| items.swap(a, b));
    }
}

/// For each place, that of the item which belongs there. It is `None` if the items are in order already.
#[inline(never)]
fn sorted_places(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Option<Vec<usize>> {
    if (1..len).all(|place| compare(place - 1, place).is_le()) {
        return None;
    }
    let mut sources = Vec::from_iter(0..len);
    sources.sort_by(|&a, &b| compare(a, b));
    Some(sources)
}

/// Brings each item from its source to its place, one cycle of the permutation at a time.
#[inline(never)]
fn permute(mut sources: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..sources.len() {
        let mut place = start;
        loop {
            // A place that has its item becomes its own source, so no cycle is walked twice.
            let source = std::mem::replace(&mut sources[place], place);
            if source == start {
                break;
            }
            swap(place, source);
            place = source;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sorting_by_places_agrees_with_the_standard_stable_sort() {
        for seed in 0..2000 {
            let mut rng = fastrand::Rng::with_seed(seed);
            let len = rng.usize(..[5, 40, 700][seed as usize % 3]);
            let keys = rng.u32(1..2 * len as u32 + 2);
            let mut items = Vec::from_iter((0..len).map(|place| (rng.u32(..keys), place)));
            let in_order = [0, len / 2, len][rng.usize(..3)];
            items[..in_order].sort_unstable();

            let mut expected = items.clone();
            expected.sort_by_key(|&(key, _)| key);
            by_places(&mut items, |a, b| a.0.cmp(&b.0));
            assert_eq!(items, expected, "seed {seed}");
        }
    }
}
