//! From rows of four `f32` to four vectors and back. A shuffle within each 128-bit block of a vector is cheap and
//! one across blocks is not, so rows are loaded straight into their blocks.

use fearless_simd::f32x4;
use fearless_simd::prelude::*;

/// An instruction set whose vectors are blocks of four `f32`.
pub(crate) trait Blocks: Simd {
    fn join(block: impl Fn(usize) -> f32x4<Self>) -> Self::f32s;
    /// Within each block, the lower halves of both alternating, and then the upper halves.
    fn unpack(self, a: Self::f32s, b: Self::f32s) -> [Self::f32s; 2];

    /// Transposes the 4 × 4 matrix in each block.
    #[inline(always)]
    fn transpose(self, [a, b, c, d]: [Self::f32s; 4]) -> [Self::f32s; 4] {
        let (even, odd) = (self.unpack(a, c), self.unpack(b, d));
        let (low, high) = (self.unpack(even[0], odd[0]), self.unpack(even[1], odd[1]));
        [low[0], low[1], high[0], high[1]]
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::{_mm256_unpackhi_ps, _mm256_unpacklo_ps, _mm512_unpackhi_ps, _mm512_unpacklo_ps};

    use fearless_simd::prelude::*;
    use fearless_simd::{Avx2, Avx512, f32x4, f32x8, f32x16, kernel};

    impl super::Blocks for Avx2 {
        #[inline(always)]
        fn join(block: impl Fn(usize) -> f32x4<Self>) -> f32x8<Self> {
            block(0).combine(block(1))
        }

        #[inline(always)]
        fn unpack(self, a: f32x8<Self>, b: f32x8<Self>) -> [f32x8<Self>; 2] {
            kernel!(
                #[inline(always)]
                fn unpack(token: Avx2, a: f32x8<Avx2>, b: f32x8<Avx2>) -> [f32x8<Avx2>; 2] {
                    let (a, b) = (a.into(), b.into());
                    [_mm256_unpacklo_ps(a, b).simd_into(token), _mm256_unpackhi_ps(a, b).simd_into(token)]
                }
            );
            unpack(self, a, b)
        }
    }

    impl super::Blocks for Avx512 {
        #[inline(always)]
        fn join(block: impl Fn(usize) -> f32x4<Self>) -> f32x16<Self> {
            block(0).combine(block(1)).combine(block(2).combine(block(3)))
        }

        #[inline(always)]
        fn unpack(self, a: f32x16<Self>, b: f32x16<Self>) -> [f32x16<Self>; 2] {
            kernel!(
                #[inline(always)]
                fn unpack(token: Avx512, a: f32x16<Avx512>, b: f32x16<Avx512>) -> [f32x16<Avx512>; 2] {
                    let (a, b) = (a.into(), b.into());
                    [_mm512_unpacklo_ps(a, b).simd_into(token), _mm512_unpackhi_ps(a, b).simd_into(token)]
                }
            );
            unpack(self, a, b)
        }
    }
}

#[cfg(target_arch = "aarch64")]
type OneBlock = fearless_simd::Neon;
#[cfg(target_feature = "simd128")]
type OneBlock = fearless_simd::WasmSimd128;

#[cfg(any(target_arch = "aarch64", target_feature = "simd128"))]
impl Blocks for OneBlock {
    #[inline(always)]
    fn join(block: impl Fn(usize) -> f32x4<Self>) -> f32x4<Self> {
        block(0)
    }

    #[inline(always)]
    fn unpack(self, a: f32x4<Self>, b: f32x4<Self>) -> [f32x4<Self>; 2] {
        a.interleave(b).into()
    }
}
