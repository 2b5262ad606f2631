//! Asking for memory ahead of its use. Large scenes wait on memory more than on arithmetic.

/// Hints that the start of `items[index]` will soon be read. It changes no result, and ignores an index past the end.
#[inline(always)]
pub fn prefetch<T>(items: &[T], index: u32) {
    let address = items.as_ptr().wrapping_add(index as usize).cast::<i8>();
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = fearless_simd::Level::baseline().as_sse2() {
        fearless_simd::kernel!(
            #[inline(always)]
            fn hint(_sse2: Sse2, address: *const i8) {
                std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(address);
            }
        );
        hint(sse2, address);
    }
    let _ = address;
}
