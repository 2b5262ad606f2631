//! The sums that give the mass of a body of many parts, kept so that adding or removing a part costs no more than one.
//!
//! The sums are exact. So they depend on which parts there are, and not on the order in which those came and went.

use std::collections::BTreeMap;
use std::sync::Arc;

/// Of a part, or of several: the mass, its first moments along x and y, and its second moment.
pub(crate) type Moments = [f64; 4];

/// The ways in which a body's mass may be spread: by density, by area, and by length.
pub(crate) const WAYS: usize = 3;

/// By body, for those of many parts whose shapes have been edited.
pub(crate) type Tallies = BTreeMap<u32, Arc<Tally>>;

/// The sums of the moments of a body's parts.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tally([[ExactSum; 4]; WAYS]);

impl Tally {
    /// Adds a part's moments, or with a `sign` of -1 takes them away.
    pub fn add(&mut self, moments: [Moments; WAYS], sign: f64) {
        let sums = self.0.as_flattened_mut();
        sums.iter_mut().zip(moments.as_flattened()).for_each(|(sum, term)| sum.add(sign * term));
    }

    pub fn moments(&self, way: usize) -> Moments {
        self.0[way].each_ref().map(ExactSum::value)
    }
}

const MANTISSA_BITS: u32 = f64::MANTISSA_DIGITS - 1;
/// A bin takes this many exponents. A term then fills at most 84 of its 127 bits, which leaves room for 2^43 terms.
const BIN_WIDTH: usize = 32;
const BINS: usize = 2048 / BIN_WIDTH;

/// A sum of finite numbers without rounding, as Kulisch's long accumulator but with no carries. Each bin holds a whole
/// number of its own unit.
#[derive(Clone, Debug)]
struct ExactSum([i128; BINS]);

impl Default for ExactSum {
    fn default() -> Self {
        Self([0; BINS])
    }
}

impl ExactSum {
    fn add(&mut self, term: f64) {
        // A subnormal term is far below anything that single precision could show.
        if term.is_normal() {
            let bits = term.abs().to_bits();
            let exponent = (bits >> MANTISSA_BITS) as usize;
            let mantissa = bits & ((1 << MANTISSA_BITS) - 1) | 1 << MANTISSA_BITS;
            let units = i128::from(mantissa) << (exponent % BIN_WIDTH);
            self.0[exponent / BIN_WIDTH] += if term < 0.0 { -units } else { units };
        }
    }

    fn value(&self) -> f64 {
        // The exponent's bias is 1023.
        let unit = |bin: usize| (bin * BIN_WIDTH) as i32 - 1023 - MANTISSA_BITS as i32;
        let used = self.0.iter().enumerate().filter(|&(_, &units)| units != 0);
        used.rev().fold(0.0, |sum, (bin, &units)| sum + libm::scalbn(units as f64, unit(bin)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_vast_term_that_came_and_went_leaves_no_trace() {
        let mut sum = ExactSum::default();
        [0.1, 1e300, -3e-200, 1e17, -1e300, 3e-200, -1e17, 0.0].into_iter().for_each(|term| sum.add(term));
        assert_eq!(sum.value(), 0.1);
        sum.add(-4e9);
        assert_eq!(sum.value(), 0.1 - 4e9);
    }
}
