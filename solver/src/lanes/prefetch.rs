//! Asking for memory ahead of its use. Large scenes wait on memory more than on arithmetic.
//!
//! Processors drop the hints that they have no room for, so hints go out a few at a time, between other work.

pub(crate) const CACHE_LINE: usize = 64;

/// Hints that the start of `items[index]` will soon be read. It changes no result, and ignores an index past the end.
#[inline(always)]
pub fn prefetch<T>(items: &[T], index: u32) {
    prefetch_address(address_of(items, index));
}

/// Hints that the first `most_bytes` of `items` will soon be read.
#[inline(always)]
pub fn prefetch_front<T>(items: &[T], most_bytes: usize) {
    let start = items.as_ptr().addr();
    let end = start + size_of_val(items).min(most_bytes);
    if start < end {
        (start / CACHE_LINE..end.div_ceil(CACHE_LINE)).for_each(|line| prefetch_address(line * CACHE_LINE));
    }
}

#[inline(always)]
pub(crate) fn address_of<T>(items: &[T], index: u32) -> usize {
    items.as_ptr().wrapping_add(index as usize).addr()
}

#[inline(always)]
pub(crate) fn prefetch_address(address: usize) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = fearless_simd::Level::baseline().as_sse2() {
        fearless_simd::kernel!(
            #[inline(always)]
            fn hint(_sse2: Sse2, address: *const i8) {
                std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(address);
            }
        );
        hint(sse2, std::ptr::without_provenance(address));
    }
    let _ = address;
}
