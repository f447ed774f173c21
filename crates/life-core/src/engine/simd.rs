//! Chooses the SIMD instruction set at run time.
//!
//! On x86-64 each kernel is compiled for three sets: SSE2, AVX2 and AVX-512. A fourth, SSE4.2, would serve only
//! processors from before 2013 and lengthen every build.

use std::sync::atomic::{AtomicU8, Ordering};

use fearless_simd::Level;

/// The widest instruction set that the engines may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SimdCap {
    /// What every processor of the architecture has: SSE2 on x86-64, and NEON on 64-bit ARM.
    Baseline,
    /// AVX2.
    Avx2,
    /// AVX-512.
    Avx512,
}

static CAP: AtomicU8 = AtomicU8::new(SimdCap::Avx512 as u8);

impl SimdCap {
    /// Applies the cap to every engine that this process starts from now on. It changes speeds, and never results.
    pub fn apply(self) {
        CAP.store(self as u8, Ordering::Relaxed);
    }
}

/// The widest instruction set that the processor has and the cap allows.
#[inline]
pub(crate) fn level() -> Level {
    level_within(CAP.load(Ordering::Relaxed))
}

/// Every instruction set that the kernels can use on this processor, the widest first.
#[cfg(test)]
pub(crate) fn levels() -> Vec<Level> {
    let caps = [SimdCap::Avx512, SimdCap::Avx2, SimdCap::Baseline];
    let mut levels = Vec::from(caps.map(|cap| level_within(cap as u8)));
    levels.dedup_by_key(|level| std::mem::discriminant(level));
    levels
}

#[cfg(target_arch = "x86_64")]
#[inline]
fn level_within(cap: u8) -> Level {
    let best = Level::new();
    let avx512 = best.as_avx512().filter(|_| cap >= SimdCap::Avx512 as u8).map(Level::Avx512);
    let avx2 = || best.as_avx2().filter(|_| cap >= SimdCap::Avx2 as u8).map(Level::Avx2);
    avx512.or_else(avx2).or_else(|| best.as_sse2().map(Level::Sse2)).unwrap_or(best)
}

#[cfg(not(target_arch = "x86_64"))]
fn level_within(_: u8) -> Level {
    Level::new()
}

/// Evaluates `$body` with `$simd` bound to the token of `$level`, which must come from [`level`].
#[cfg(target_arch = "x86_64")]
macro_rules! dispatch {
    ($level:expr, $simd:ident => $body:expr) => {{
        use fearless_simd::Level;
        match $level {
            Level::Avx512($simd) => fearless_simd::Simd::vectorize(
                $simd,
                #[inline(always)]
                || $body,
            ),
            Level::Avx2($simd) => fearless_simd::Simd::vectorize(
                $simd,
                #[inline(always)]
                || $body,
            ),
            Level::Sse2($simd) => fearless_simd::Simd::vectorize(
                $simd,
                #[inline(always)]
                || $body,
            ),
            _ => unreachable!("every x86-64 processor has SSE2"),
        }
    }};
}
#[cfg(target_arch = "x86_64")]
pub(crate) use dispatch;
#[cfg(not(target_arch = "x86_64"))]
pub(crate) use fearless_simd::dispatch;
