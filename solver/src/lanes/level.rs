//! The choice of vector width, made at run time.

use super::Float;
use fearless_simd::Level;
#[allow(unused_imports, reason = "targets without vectors use neither of these")]
use {super::wide::Wide, fearless_simd::Simd};

/// Work that is generic over the lane type.
pub trait Kernel {
    /// Does the work. It must enter [`Float::vectorize`] around its vector code.
    fn run<F: Float>(self, token: F::Token);
}

/// A vector level that this processor has.
#[derive(Clone, Copy, Debug)]
pub struct SimdLevel(Choice);

/// False in the npm package. It runs nowhere without simd128, and a browser should not download the kernels twice.
const HAS_SCALAR_KERNELS: bool = !cfg!(skerry_vectors_only);

#[derive(Clone, Copy, Debug)]
enum Choice {
    Scalar,
    #[cfg(target_arch = "x86_64")]
    Sse2(fearless_simd::Sse2),
    #[cfg(target_arch = "x86_64")]
    Avx2(fearless_simd::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(fearless_simd::Avx512),
    #[cfg(target_arch = "aarch64")]
    Neon(fearless_simd::Neon),
    #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
    Simd128(fearless_simd::WasmSimd128),
}

impl SimdLevel {
    /// One lane.
    pub const SCALAR: Self = Self(Choice::Scalar);

    /// The levels that this processor has, from one lane to the widest.
    pub fn available() -> impl Iterator<Item = Self> {
        let choices = [
            HAS_SCALAR_KERNELS.then_some(Choice::Scalar),
            #[cfg(target_arch = "x86_64")]
            Level::new().as_sse2().map(Choice::Sse2),
            #[cfg(target_arch = "x86_64")]
            Level::new().as_avx2().map(Choice::Avx2),
            #[cfg(target_arch = "x86_64")]
            Level::new().as_avx512().map(Choice::Avx512),
            #[cfg(target_arch = "aarch64")]
            Level::new().as_neon().map(Choice::Neon),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Level::new().as_wasm_simd128().map(Choice::Simd128),
        ];
        choices.into_iter().flatten().map(Self)
    }

    /// This level, or one of four lanes if this has more.
    pub fn narrowed(self) -> Self {
        match self.0 {
            Choice::Scalar => self,
            #[allow(unreachable_patterns, reason = "targets without vectors have no other level")]
            _ => Self::available().nth(1).unwrap_or(self),
        }
    }

    /// The level's name, such as `avx2`.
    pub fn name(self) -> &'static str {
        match self.0 {
            Choice::Scalar => "scalar",
            #[cfg(target_arch = "x86_64")]
            Choice::Sse2(_) => "sse2",
            #[cfg(target_arch = "x86_64")]
            Choice::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            Choice::Avx512(_) => "avx512",
            #[cfg(target_arch = "aarch64")]
            Choice::Neon(_) => "neon",
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Choice::Simd128(_) => "simd128",
        }
    }

    /// The same level, for code that uses `fearless_simd` without the lane trait.
    pub fn for_dispatch(self) -> Level {
        match self.0 {
            Choice::Scalar => Level::fallback(),
            #[cfg(target_arch = "x86_64")]
            Choice::Sse2(simd) => Level::Sse2(simd),
            #[cfg(target_arch = "x86_64")]
            Choice::Avx2(simd) => Level::Avx2(simd),
            #[cfg(target_arch = "x86_64")]
            Choice::Avx512(simd) => Level::Avx512(simd),
            #[cfg(target_arch = "aarch64")]
            Choice::Neon(simd) => Level::Neon(simd),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Choice::Simd128(simd) => Level::WasmSimd128(simd),
        }
    }

    /// Runs `kernel` with this level's lane type.
    pub fn run(self, kernel: impl Kernel) {
        #[allow(dead_code, reason = "targets without vectors never call it")]
        fn run_wide<S: Simd>(simd: S, kernel: impl Kernel) {
            kernel.run::<Wide<S, S::f32s>>(simd);
        }
        match self.0 {
            Choice::Scalar if HAS_SCALAR_KERNELS => kernel.run::<f32>(()),
            Choice::Scalar => unreachable!("this build offers no scalar level"),
            #[cfg(target_arch = "x86_64")]
            Choice::Sse2(simd) => run_wide(simd, kernel),
            #[cfg(target_arch = "x86_64")]
            Choice::Avx2(simd) => run_wide(simd, kernel),
            #[cfg(target_arch = "x86_64")]
            Choice::Avx512(simd) => run_wide(simd, kernel),
            #[cfg(target_arch = "aarch64")]
            Choice::Neon(simd) => run_wide(simd, kernel),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Choice::Simd128(simd) => run_wide(simd, kernel),
        }
    }
}
