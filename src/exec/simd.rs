//! Choosing an instruction set at run time.

use fearless_simd::Level;

use crate::error::{Error, Result};
use crate::math::lanes;

/// The instruction set that the kernels use. Every level gives the same bits.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum SimdLevel {
    /// The best that this processor has.
    #[default]
    Auto,
    /// Portable code with no SIMD instructions of its own.
    Off,
    /// x86, 4 lanes.
    Sse2,
    /// x86, 4 lanes.
    Sse42,
    /// x86, 8 lanes.
    Avx2,
    /// x86, 16 lanes.
    Avx512,
    /// 64-bit Arm, 4 lanes.
    Neon,
    /// WebAssembly, 4 lanes.
    Simd128,
}

names!(SimdLevel as "simd" {
    Auto = "auto",
    Off = "off",
    Sse2 = "sse2",
    Sse42 = "sse4.2",
    Avx2 = "avx2",
    Avx512 = "avx512",
    Neon = "neon",
    Simd128 = "simd128",
});

impl SimdLevel {
    /// The levels that this processor can run, from [`Self::Off`] to the best.
    pub fn available() -> Vec<Self> {
        Self::ALL.iter().copied().filter(|level| level.proof().is_some()).collect()
    }

    fn proof(self) -> Option<Level> {
        match self {
            Self::Off => Some(Level::fallback()),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Sse2 => Level::new().as_sse2().map(fearless_simd::Simd::level),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Sse42 => Level::new().as_sse4_2().map(fearless_simd::Simd::level),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx2 => Level::new().as_avx2().map(fearless_simd::Simd::level),
            #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
            Self::Avx512 => Level::new().as_avx512().map(fearless_simd::Simd::level),
            #[cfg(target_arch = "aarch64")]
            Self::Neon => Level::new().as_neon().map(fearless_simd::Simd::level),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Self::Simd128 => Level::new().as_wasm_simd128().map(fearless_simd::Simd::level),
            _ => None,
        }
    }

    fn refusal(found: impl ToString) -> Error {
        let names: Vec<String> = Self::available().iter().map(Self::to_string).collect();
        Error::invalid("simd", found, format!("this processor offers auto, {}", names.join(", ")))
    }
}

/// An instruction set that this processor is known to have.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Isa {
    pub level: SimdLevel,
    pub proof: Level,
}

/// Runs an expression compiled for `$isa`, with `$simd` bound to its token. Whatever the
/// expression calls on lanes must be `#[inline(always)]`, or it is compiled for the baseline.
macro_rules! vectorised {
    ($isa:expr, $simd:ident => $body:expr) => {
        fearless_simd::dispatch!($isa.proof, $simd => $body)
    };
}
pub(crate) use vectorised;

impl Isa {
    pub fn new(wanted: SimdLevel) -> Result<Self> {
        let level = match wanted {
            SimdLevel::Auto => SimdLevel::available().pop().unwrap_or(SimdLevel::Off),
            level => level,
        };
        let proof = level.proof().ok_or_else(|| SimdLevel::refusal(level))?;
        Ok(Self { level, proof })
    }

    /// Rows in a tile.
    pub fn width(self) -> usize {
        vectorised!(self, simd => lanes::width_of(simd))
    }
}
