//! What hot loops ask of the processor that the binary finds itself on.

use std::cell::Cell;

thread_local! {
    static PORTABLE_ONLY: Cell<bool> = const { Cell::new(false) };
}

/// Calls `work`, for which this thread uses only the code that runs on any processor.
pub fn with_portable_code<T>(work: impl FnOnce() -> T) -> T {
    let before = PORTABLE_ONLY.replace(true);
    let result = work();
    PORTABLE_ONLY.set(before);
    result
}

/// Whether to use AVX2 and the bit instructions that came with it.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub(super) fn has_avx2() -> bool {
    static IS_MODERN: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| {
        is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt")
    });
    *IS_MODERN && !PORTABLE_ONLY.get()
}

/// Calls `work`, compiled for the processors that [`has_avx2`] looks for.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
pub(super) fn as_avx2<T>(work: impl FnOnce() -> T) -> T {
    work()
}

/// Calls `work`, compiled once for any processor and once for those with AVX2. Only what is inlined into `work` gains.
#[inline(always)]
pub(super) fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if has_avx2() {
        // SAFETY: the processor has each of the features that `as_avx2` is compiled for.
        return unsafe { as_avx2(work) };
    }
    work()
}

/// Starts to load what is at `address` into the cache. Any address will do.
#[inline(always)]
pub(super) fn prefetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch reads nothing and cannot fault, and every x86-64 processor has it.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}
