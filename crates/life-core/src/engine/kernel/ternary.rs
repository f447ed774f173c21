//! Gates with three inputs. AVX-512 computes any of them in one instruction, `vpternlog`, but the compiler finds
//! that instruction only for some pairs of simpler gates.

use fearless_simd::prelude::*;

/// For each bit, bit `4a + 2b + c` of `TABLE`. Returns `None` if the instruction set has no such gate, which is
/// known at compile time.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables, reason = "only x86-64 has the instruction"))]
pub(crate) fn ternary<const TABLE: i32, S: Simd, V: SimdInt<S>>(a: V, b: V, c: V) -> Option<V> {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx512) = a.token().level().as_avx512() {
        let mut result = a.to_bytes();
        let (b, c) = (b.to_bytes(), c.to_bytes());
        match V::ByteVector::LEN {
            64 => x86::wide::<TABLE>(avx512, result.as_mut_slice(), b.as_slice(), c.as_slice()),
            32 => x86::narrow::<TABLE>(avx512, result.as_mut_slice(), b.as_slice(), c.as_slice()),
            _ => return None,
        }
        return Some(V::from_bytes(result));
    }
    None
}

/// A full adder. Returns the sum and the carry.
#[inline(always)]
pub(crate) fn add3<S: Simd, V: SimdInt<S>>(a: V, b: V, c: V) -> (V, V) {
    if let Some(sum) = ternary::<0x96, S, V>(a, b, c)
        && let Some(carry) = ternary::<0xe8, S, V>(a, b, c)
    {
        return (sum, carry);
    }
    let odd = a ^ b;
    (odd ^ c, (a & b) | (odd & c))
}

/// The instruction at each width. The slices are whole vectors, and stay in registers after inlining.
#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::{_mm256_ternarylogic_epi64, _mm512_ternarylogic_epi64};

    use fearless_simd::prelude::*;
    use fearless_simd::{kernel, u8x32, u8x64};

    kernel!(
        #[inline(always)]
        pub(super) fn wide<const TABLE: i32>(simd: Avx512, a: &mut [u8], b: &[u8], c: &[u8]) {
            let load = |bytes: &[u8]| u8x64::from_slice(simd, bytes).into();
            u8x64::simd_from(simd, _mm512_ternarylogic_epi64::<TABLE>(load(a), load(b), load(c)))
                .store_slice(a);
        }
    );

    kernel!(
        #[inline(always)]
        pub(super) fn narrow<const TABLE: i32>(simd: Avx512, a: &mut [u8], b: &[u8], c: &[u8]) {
            let load = |bytes: &[u8]| u8x32::from_slice(simd, bytes).into();
            u8x32::simd_from(simd, _mm256_ternarylogic_epi64::<TABLE>(load(a), load(b), load(c)))
                .store_slice(a);
        }
    );
}
