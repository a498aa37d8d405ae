//! The choice of instruction set, and running a kernel on it.

use std::fmt;
use std::str::FromStr;

use fearless_simd::{Level, Simd};

use crate::Error;
use crate::transpose::Blocks;

/// An instruction set. All give the same bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Instructions {
    /// One body at a time, on any processor.
    Scalar,
    /// 256-bit vectors on x86-64.
    Avx2,
    /// 512-bit vectors on x86-64, from Ice Lake and Zen 4 on.
    Avx512,
    /// 128-bit vectors on 64-bit Arm.
    Neon,
    /// 128-bit vectors in WebAssembly that was built with the target feature `simd128`.
    Simd128,
}

impl Instructions {
    pub(crate) const ALL: [Self; 5] = [Self::Avx512, Self::Avx2, Self::Neon, Self::Simd128, Self::Scalar];

    /// Those that this processor has, fastest first.
    pub fn available() -> Vec<Self> {
        Self::ALL.into_iter().filter(|&set| Unit::new(set).is_some()).collect()
    }

    /// The name that [`FromStr`] reads.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Scalar => "scalar",
            Self::Avx2 => "avx2",
            Self::Avx512 => "avx512",
            Self::Neon => "neon",
            Self::Simd128 => "simd128",
        }
    }
}

impl fmt::Display for Instructions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Instructions {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let found = Self::ALL.into_iter().find(|set| set.name().eq_ignore_ascii_case(name));
        found.ok_or_else(|| Error::UnknownInstructions(name.into()))
    }
}

/// An instruction set, with the proof that this processor has it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Unit {
    Scalar,
    #[cfg(target_arch = "x86_64")]
    Avx2(fearless_simd::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(fearless_simd::Avx512),
    #[cfg(target_arch = "aarch64")]
    Neon(fearless_simd::Neon),
    #[cfg(target_feature = "simd128")]
    Simd128(fearless_simd::WasmSimd128),
}

impl Unit {
    pub fn fastest() -> Self {
        Instructions::ALL.into_iter().find_map(Self::new).unwrap_or(Self::Scalar)
    }

    /// The same for code that is written with fixed widths. Scalar becomes what the target always has.
    pub fn level(self) -> Level {
        match self {
            Self::Scalar => Level::baseline(),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(proof) => proof.level(),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(proof) => proof.level(),
            #[cfg(target_arch = "aarch64")]
            Self::Neon(proof) => proof.level(),
            #[cfg(target_feature = "simd128")]
            Self::Simd128(proof) => proof.level(),
        }
    }

    pub fn new(set: Instructions) -> Option<Self> {
        match set {
            Instructions::Scalar => Some(Self::Scalar),
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx2 => Level::new().as_avx2().map(Self::Avx2),
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx512 => Level::new().as_avx512().map(Self::Avx512),
            #[cfg(target_arch = "aarch64")]
            Instructions::Neon => Level::new().as_neon().map(Self::Neon),
            #[cfg(target_feature = "simd128")]
            Instructions::Simd128 => Level::new().as_wasm_simd128().map(Self::Simd128),
            _ => None,
        }
    }
}

/// An instruction set whose proof can be had without a value at hand, as `Number::constant` needs.
pub(crate) trait Token: Blocks {
    /// Only [`Wide`](crate::lanes::Wide) may call this.
    fn witnessed() -> Self;

    #[inline(always)]
    fn prefetch(self, _: *const i8) {}
}

macro_rules! token {
    ($arch:literal, $token:ident) => {
        #[cfg(target_arch = $arch)]
        impl Token for fearless_simd::$token {
            #[inline(always)]
            #[allow(
                unsafe_code,
                reason = "detecting the instruction set for each constant would stall every inner loop"
            )]
            fn witnessed() -> Self {
                // SAFETY: `Wide` is named with an instruction set only by `on_lanes!`, in the arm that holds its proof.
                unsafe { Self::assume_supported() }
            }

            #[cfg(target_arch = "x86_64")]
            #[inline(always)]
            fn prefetch(self, line: *const i8) {
                use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};

                fearless_simd::kernel!(
                    #[inline(always)]
                    fn prefetch(_token: $token, line: *const i8) {
                        _mm_prefetch::<_MM_HINT_T0>(line);
                    }
                );
                prefetch(self, line);
            }
        }
    };
}

token!("x86_64", Avx2);
token!("x86_64", Avx512);
token!("aarch64", Neon);

/// A browser that lacks these instructions refuses the whole module.
#[cfg(target_feature = "simd128")]
impl Token for fearless_simd::WasmSimd128 {
    #[inline(always)]
    fn witnessed() -> Self {
        Self::assume_supported()
    }
}

/// Calls `kernel::<L, T, ..>(..)`, where `L` is the [`Lanes`](crate::lanes::Lanes) of `T` on a [`Unit`].
///
/// The kernel and all it calls must be `#[inline(always)]`: code that is not inlined is compiled without the
/// instruction set, which is right but slow.
macro_rules! on_lanes {
    ($unit:expr, $kernel:ident::<$real:ident $(, $generic:tt)*>($($argument:expr),* $(,)?)) => {
        match $unit {
            $crate::instructions::Unit::Scalar => $crate::instructions::apart(|| $kernel::<$real, $real $(, $generic)*>($($argument),*)),
            #[cfg(target_arch = "x86_64")]
            $crate::instructions::Unit::Avx2(proof) => on_lanes!(@proof, Avx2, $kernel, $real, [$($generic)*], $($argument),*),
            #[cfg(target_arch = "x86_64")]
            $crate::instructions::Unit::Avx512(proof) => on_lanes!(@proof, Avx512, $kernel, $real, [$($generic)*], $($argument),*),
            #[cfg(target_arch = "aarch64")]
            $crate::instructions::Unit::Neon(proof) => on_lanes!(@proof, Neon, $kernel, $real, [$($generic)*], $($argument),*),
            #[cfg(target_feature = "simd128")]
            $crate::instructions::Unit::Simd128(proof) => on_lanes!(@proof, WasmSimd128, $kernel, $real, [$($generic)*], $($argument),*),
        }
    };
    (@$proof:ident, $token:ident, $kernel:ident, $real:ident, [$($generic:tt)*], $($argument:expr),*) => {
        fearless_simd::Simd::vectorize(
            $proof,
            #[inline(always)]
            || $kernel::<<$real as $crate::lanes::Scalar>::On<fearless_simd::$token>, $real $(, $generic)*>($($argument),*),
        )
    };
}
pub(crate) use on_lanes;

/// Keeps the scalar copy of a kernel out of its caller's stack frame.
#[inline(never)]
pub(crate) fn apart<R>(kernel: impl FnOnce() -> R) -> R {
    kernel()
}
