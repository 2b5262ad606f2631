//! A binary search that starts near the front.

/// The position of the first item for which `before` is false. It is quick when that is near the start.
#[inline]
pub fn gallop<T>(items: &[T], before: impl Fn(&T) -> bool) -> usize {
    let mut start = 0;
    let mut stride = 8;
    while start + stride < items.len() && before(&items[start + stride]) {
        start += stride;
        stride *= 2;
    }
    start + items[start..items.len().min(start + stride)].partition_point(before)
}
