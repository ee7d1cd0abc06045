//! Sums over neighbours as scaled integers, which do not depend on the order of their terms.

use branches::unlikely;

use super::lanes::*;
use super::{Real, Vector};

/// A scaled term is at most this large, give or take its rounding.
const TERM: f32 = (1 << 22) as f32;

/// This many terms fit in an `i32`. Longer lists are summed a run at a time.
pub(crate) const RUN: usize = 500;

/// The largest power of two that scales terms up to `bound` into range.
pub(crate) fn scale_for(bound: f32) -> f32 {
    const EXPONENT: u32 = 0x7f80_0000;
    f32::from_bits((TERM / bound.at_least(1e-12)).to_bits() & EXPONENT)
}

/// The nearest integer to `value`, modulo 2³². Differences of two results stay right however far
/// from zero both are.
#[inline(always)]
pub(crate) fn wrapping_round(value: f64) -> u32 {
    // Adding this leaves the integer part in the low bits of the mantissa.
    const SHIFT: f64 = (3_u64 << 51) as f64;
    (value + SHIFT).to_bits() as u32
}

/// A 47-bit total for each axis and lane, in two halves so that it needs no 64-bit lanes.
pub(crate) struct ExactSum<S: Simd, const D: usize> {
    high: [Ints<S>; D],
    /// It holds the last run whole, until another comes.
    low: [Ints<S>; D],
    runs: usize,
}

impl<S: Simd, const D: usize> ExactSum<S, D> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        let zero = [Ints::<S>::splat(simd, 0); D];
        Self { high: zero, low: zero, runs: 0 }
    }

    /// Adds the sum of one run.
    #[inline(always)]
    pub fn add(&mut self, mut run: [Ints<S>; D]) {
        if unlikely(self.runs > 0) {
            self.carry();
            for axis in 0..D {
                run[axis] += self.low[axis];
            }
        }
        (self.low, self.runs) = (run, self.runs + 1);
    }

    #[inline(always)]
    fn carry(&mut self) {
        for axis in 0..D {
            self.high[axis] += self.low[axis] >> 16_u32;
            self.low[axis] &= 0xffff;
        }
    }

    /// It is rounded once, so it is the same however the terms were divided into runs.
    #[inline(always)]
    pub fn total(mut self) -> Vectors<S, D> {
        let mut total = Vector([Floats::from_ints(self.low[0]); D]);
        if unlikely(self.runs > 1) {
            self.carry();
        }
        for axis in 0..D {
            total[axis] = Floats::from_ints(self.low[axis]);
            if self.runs > 1 {
                total[axis] = Floats::from_ints(self.high[axis]) * 65536.0 + total[axis];
            }
        }
        total
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thirty_million_full_terms_do_not_overflow() {
        let simd = fearless_simd::Fallback::new();
        let run = TERM as i32 * RUN as i32;
        let mut sum = ExactSum::<_, 2>::new(simd);
        for _ in 0..crate::limits::AGENTS / RUN {
            sum.add([run.simd_into(simd), (-run).simd_into(simd)]);
        }
        let expected = TERM * crate::limits::AGENTS as f32;
        assert_eq!(sum.total().0.map(|axis| axis.0[0]), [expected, -expected]);
    }

    #[test]
    fn differences_survive_wrapping() {
        let far = 1e14;
        assert_eq!(wrapping_round(far + 7.2).wrapping_sub(wrapping_round(far)), 7);
        assert_eq!(wrapping_round(-far - 7.6).wrapping_sub(wrapping_round(-far)) as i32, -8);
    }
}
