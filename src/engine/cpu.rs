//! What hot loops ask of the processor that the binary finds itself on.

/// Calls `work`, compiled once for any processor and once for those with AVX2 and the bit
/// instructions that came with it. Only what is inlined into `work` gains.
#[inline(always)]
pub(super) fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt")]
        fn modern<T>(work: impl FnOnce() -> T) -> T {
            work()
        }
        static IS_MODERN: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| {
            is_x86_feature_detected!("avx2")
                && is_x86_feature_detected!("bmi1")
                && is_x86_feature_detected!("bmi2")
                && is_x86_feature_detected!("lzcnt")
        });
        if *IS_MODERN {
            // SAFETY: the processor has each of the features that `modern` is compiled for.
            return unsafe { modern(work) };
        }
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
