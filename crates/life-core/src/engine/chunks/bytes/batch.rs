//! What the loops of the byte kernel share: their fixed lengths, and the integer type in which they add.

/// Results are computed this many cells at a time, so that partial sums stay in SIMD registers.
pub(super) const BATCH: usize = 128;
/// Rows are processed in multiples of this many cells (the bytes in an AVX2 vector), to avoid scalar remainders.
pub(super) const LANES: usize = 32;

/// An unsigned integer type that holds a neighbourhood sum. The narrower the type, the more sums fit in a vector.
pub(crate) trait Sum: Copy + Default + Ord + From<u8> + Send + Sync + 'static {
    /// Converts a number by keeping its low bits.
    fn truncate(number: i64) -> Self;
    fn wrapping_add(self, other: Self) -> Self;
    fn wrapping_sub(self, other: Self) -> Self;
    fn wrapping_mul(self, other: Self) -> Self;
    fn to_usize(self) -> usize;
}

macro_rules! impl_sum {
    ($($integer:ty),*) => {$(
        impl Sum for $integer {
            #[inline(always)]
            fn truncate(number: i64) -> Self { number as Self }
            #[inline(always)]
            fn wrapping_add(self, other: Self) -> Self { <$integer>::wrapping_add(self, other) }
            #[inline(always)]
            fn wrapping_sub(self, other: Self) -> Self { <$integer>::wrapping_sub(self, other) }
            #[inline(always)]
            fn wrapping_mul(self, other: Self) -> Self { <$integer>::wrapping_mul(self, other) }
            #[inline(always)]
            fn to_usize(self) -> usize { self as usize }
        }
    )*};
}
impl_sum!(u8, u16, u32);
