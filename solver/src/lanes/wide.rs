//! The lane trait over `fearless_simd`'s vectors.

use super::{Float, Mask, Record, for_each_lane, quarters};
use fearless_simd::prelude::*;
use std::marker::PhantomData;
use std::ops::{Add, AddAssign, BitAnd, BitOr, Div, Mul, Neg, Not, Sub, SubAssign};

/// A vector of `f32` at level `S`.
pub trait Vector<S: Simd>: SimdFloat<S, Element = f32> {}
impl<S: Simd, V: SimdFloat<S, Element = f32>> Vector<S> for V {}

#[derive(Clone, Copy)]
pub struct Wide<S, V>(V, PhantomData<S>);

#[derive(Clone, Copy)]
pub struct WideMask<S: Simd, V: Vector<S>>(V::Mask);

#[inline(always)]
fn wide<S, V>(vector: V) -> Wide<S, V> {
    Wide(vector, PhantomData)
}

macro_rules! operators {
    ($($trait:ident $method:ident $op:tt),+) => {$(
        impl<S: Simd, V: Vector<S>> $trait for Wide<S, V> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                wide(self.0 $op other.0)
            }
        }

        impl<S: Simd, V: Vector<S>> $trait<f32> for Wide<S, V> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: f32) -> Self {
                wide(self.0 $op other)
            }
        }
    )+};
}
operators!(Add add +, Sub sub -, Mul mul *, Div div /);

impl<S: Simd, V: Vector<S>> Neg for Wide<S, V> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        wide(-self.0)
    }
}

impl<S: Simd, V: Vector<S>> AddAssign for Wide<S, V> {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        self.0 += other.0;
    }
}

impl<S: Simd, V: Vector<S>> SubAssign for Wide<S, V> {
    #[inline(always)]
    fn sub_assign(&mut self, other: Self) {
        self.0 -= other.0;
    }
}

impl<S: Simd, V: Vector<S>> BitAnd for WideMask<S, V> {
    type Output = Self;
    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl<S: Simd, V: Vector<S>> BitOr for WideMask<S, V> {
    type Output = Self;
    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl<S: Simd, V: Vector<S>> Not for WideMask<S, V> {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl<S: Simd, V: Vector<S>> Mask for WideMask<S, V> {
    #[inline(always)]
    fn any(self) -> bool {
        self.0.any_true()
    }
}

impl<S: Simd, V: Vector<S>> Float for Wide<S, V> {
    type Token = S;
    type Mask = WideMask<S, V>;
    type Indices = V::Bits;
    const LANES: usize = V::LEN;

    #[inline(always)]
    fn vectorize<R>(simd: S, work: impl FnOnce() -> R) -> R {
        simd.vectorize(work)
    }

    #[inline(always)]
    fn token(self) -> S {
        self.0.token()
    }

    #[inline(always)]
    fn splat(simd: S, value: f32) -> Self {
        wide(V::splat(simd, value))
    }

    #[inline(always)]
    fn from_fn(simd: S, value: impl Fn(usize) -> f32) -> Self {
        let mut vector = V::splat(simd, 0.0);
        for_each_lane!(lane < V::LEN, vector[lane] = value(lane));
        wide(vector)
    }

    #[inline(always)]
    fn indices(simd: S, index: impl Fn(usize) -> u32) -> V::Bits {
        let mut indices = V::Bits::splat(simd, 0);
        for_each_lane!(lane < V::LEN, indices[lane] = index(lane));
        indices
    }

    #[inline(always)]
    fn gather(simd: S, record: impl Fn(usize) -> Record) -> [Self; 4] {
        let mut rows = [V::splat(simd, 0.0); 4];
        for_each_lane!(lane < V::LEN, {
            let (row, group) = place::<S, V>(lane);
            rows[row].as_mut_slice().as_chunks_mut().0[group] = record(lane);
        });
        let [x, y, z, w] = if const { quarters::applies::<S, V>() } {
            quarters::transpose(simd, rows)
        } else {
            let (even_low, odd_low) = rows[0].deinterleave(rows[1]);
            let (even_high, odd_high) = rows[2].deinterleave(rows[3]);
            let (x, z) = even_low.deinterleave(even_high);
            let (y, w) = odd_low.deinterleave(odd_high);
            [x, y, z, w]
        };
        [wide(x), wide(y), wide(z), wide(w)]
    }

    #[inline(always)]
    fn scatter([x, y, z, w]: [Self; 4], mut store: impl FnMut(usize, Record)) {
        let rows = if const { quarters::applies::<S, V>() } {
            quarters::transpose(x.token(), [x.0, y.0, z.0, w.0])
        } else {
            let (even_low, even_high) = x.0.interleave(z.0);
            let (odd_low, odd_high) = y.0.interleave(w.0);
            let low = even_low.interleave(odd_low);
            let high = even_high.interleave(odd_high);
            [low.0, low.1, high.0, high.1]
        };
        for_each_lane!(lane < V::LEN, {
            let (row, group) = place::<S, V>(lane);
            store(lane, rows[row].as_slice().as_chunks().0[group]);
        });
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        wide(self.0.sqrt())
    }

    #[inline(always)]
    fn abs(self) -> Self {
        wide(self.0.abs())
    }

    #[inline(always)]
    fn less(self, other: Self) -> Self::Mask {
        WideMask(self.0.simd_lt(other.0))
    }

    #[inline(always)]
    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self {
        wide(mask.0.select(yes.0, no.0))
    }

    // x86's instructions are defined as exactly this compare and select, which the compiler does not fold into them.
    // `fearless_simd` does not promise to use them, so its version is pinned and the test below checks it.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn at_least(self, floor: Self) -> Self {
        wide(self.0.max(floor.0))
    }

    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    fn at_most(self, ceiling: Self) -> Self {
        wide(self.0.min(ceiling.0))
    }
}

/// The row, and the group of four lanes in it, at which a lane's record sits before the transpose.
#[inline(always)]
fn place<S: Simd, V: Vector<S>>(lane: usize) -> (usize, usize) {
    if const { quarters::applies::<S, V>() } {
        (lane % 4, lane / 4)
    } else {
        (lane / (V::LEN / 4), lane % (V::LEN / 4))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lanes::{Kernel, SimdLevel};
    use fearless_simd::{Level, dispatch, f32x16};

    struct Check;

    impl Kernel for Check {
        fn run<F: Float>(self, token: F::Token) {
            let record = |lane: usize| [0.0, 0.25, 0.5, 0.75].map(|field| lane as f32 + field);
            let fields = F::gather(token, record);
            assert!(!(fields[1] - F::from_fn(token, |lane| lane as f32 + 0.25)).abs().positive().any());
            let mut stored = 0;
            F::scatter(fields, |lane, got| {
                assert_eq!(got, record(lane));
                stored += 1;
            });
            assert_eq!(stored, F::LANES);

            let odd = [0.0, -0.0, f32::NAN, 1.0];
            for (a, b) in odd.into_iter().flat_map(|a| odd.map(|b| (a, b))) {
                let [x, y] = [a, b].map(|value| F::splat(token, std::hint::black_box(value)));
                let want = [a.at_least(b), a.at_most(b), a, b].map(f32::to_bits);
                F::scatter([x.at_least(y), x.at_most(y), x, y], |_, got| assert_eq!(got.map(f32::to_bits), want));
            }
        }
    }

    #[test]
    fn every_level_agrees_with_one_lane() {
        SimdLevel::available().for_each(|level| level.run(Check));
        // Sixteen lanes, also where the processor has no AVX-512.
        dispatch!(Level::new(), simd => sixteen(simd));
    }

    fn sixteen<S: Simd>(simd: S) {
        Check.run::<Wide<S, f32x16<S>>>(simd);
    }
}
