//! One lane trait for every kernel, so that the same source runs at any vector width.
//!
//! It offers only operations that IEEE 754 defines exactly, and none across lanes, so a lane's bits depend on
//! neither the width nor its neighbours. Code that uses it must be `#[inline(always)]`, closures too, or it
//! loses the processor features that [`Float::vectorize`] turns on.

mod level;
mod planar;
mod prefetch;
mod quarters;
mod wide;

pub use level::{Kernel, SimdLevel};
pub use planar::{Vec2Wide, rotation};
pub(crate) use prefetch::{CACHE_LINE, address_of, prefetch_address};
pub use prefetch::{prefetch, prefetch_front};

use crate::tolerances::NEGLIGIBLE;
use std::ops::{Add, AddAssign, BitAnd, BitOr, Div, Index, Mul, Neg, Not, Sub, SubAssign};

/// The most lanes that any level has.
pub const MOST_LANES: usize = 16;

/// Four fields that move between memory and lanes together.
pub type Record = [f32; 4];

/// One truth value a lane.
pub trait Mask: Copy + Send + Sync + BitAnd<Output = Self> + BitOr<Output = Self> + Not<Output = Self> {
    /// Whether any lane is true.
    fn any(self) -> bool;
}

/// One `f32` a lane.
pub trait Float:
    Copy
    + Send
    + Sync
    + 'static
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + Add<f32, Output = Self>
    + Sub<f32, Output = Self>
    + Mul<f32, Output = Self>
    + AddAssign
    + SubAssign
{
    /// Proof that the processor has these vectors.
    type Token: Copy + Send + Sync;
    /// The result of a comparison.
    type Mask: Mask;
    /// One index a lane.
    type Indices: Copy + Send + Sync + Index<usize, Output = u32>;
    /// The number of lanes.
    const LANES: usize;

    /// Calls `work` with the processor features that these vectors need.
    fn vectorize<R>(token: Self::Token, work: impl FnOnce() -> R) -> R;
    /// The token that this value was made with.
    fn token(self) -> Self::Token;
    /// `value` in every lane.
    fn splat(token: Self::Token, value: f32) -> Self;
    /// `value(lane)` in each lane.
    fn from_fn(token: Self::Token, value: impl Fn(usize) -> f32) -> Self;
    /// `index(lane)` for each lane.
    fn indices(token: Self::Token, index: impl Fn(usize) -> u32) -> Self::Indices;
    /// Loads one record a lane, and returns the records' four fields.
    fn gather(token: Self::Token, record: impl Fn(usize) -> Record) -> [Self; 4];
    /// The inverse of [`gather`](Self::gather).
    fn scatter(fields: [Self; 4], store: impl FnMut(usize, Record));
    /// The square root.
    fn sqrt(self) -> Self;
    /// The magnitude.
    fn abs(self) -> Self;
    /// `self < other`.
    fn less(self, other: Self) -> Self::Mask;
    /// `if mask { yes } else { no }`.
    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self;

    /// `self > other`.
    #[inline(always)]
    fn greater(self, other: Self) -> Self::Mask {
        other.less(self)
    }

    /// `self` if it is above `floor`, else `floor`. Unlike `max`, it is the same on every processor.
    #[inline(always)]
    fn at_least(self, floor: Self) -> Self {
        Self::select(self.greater(floor), self, floor)
    }

    /// `self` if it is below `ceiling`, else `ceiling`. Unlike `min`, it is the same on every processor.
    #[inline(always)]
    fn at_most(self, ceiling: Self) -> Self {
        Self::select(self.less(ceiling), self, ceiling)
    }

    /// `self` held between `-limit` and `limit`.
    #[inline(always)]
    fn within(self, limit: Self) -> Self {
        self.at_least(-limit).at_most(limit)
    }

    /// A constant of the same type as `self`.
    #[inline(always)]
    fn constant(self, value: f32) -> Self {
        Self::splat(self.token(), value)
    }

    /// `self > 0`.
    #[inline(always)]
    fn positive(self) -> Self::Mask {
        self.greater(self.constant(0.0))
    }

    /// `self` where `mask` holds, and zero elsewhere.
    #[inline(always)]
    fn only(self, mask: Self::Mask) -> Self {
        Self::select(mask, self, self.constant(0.0))
    }

    /// `1 / self` for a positive value that has a finite reciprocal, and zero otherwise.
    #[inline(always)]
    fn reciprocal_or_zero(self) -> Self {
        (self.constant(1.0) / self).only(self.greater(self.constant(f32::MIN_POSITIVE)))
    }
}

/// Zero for a value on its way to the subnormal range, where arithmetic is slow.
#[inline(always)]
pub(crate) fn flushed<F: Float>(value: F) -> F {
    value.only(!value.abs().less(value.constant(NEGLIGIBLE)))
}

impl Mask for bool {
    #[inline(always)]
    fn any(self) -> bool {
        self
    }
}

impl Float for f32 {
    type Token = ();
    type Mask = bool;
    type Indices = [u32; 1];
    const LANES: usize = 1;

    #[inline]
    fn vectorize<R>((): (), work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn token(self) {}

    #[inline(always)]
    fn splat((): (), value: f32) -> Self {
        value
    }

    #[inline(always)]
    fn from_fn((): (), value: impl Fn(usize) -> f32) -> Self {
        value(0)
    }

    #[inline(always)]
    fn indices((): (), index: impl Fn(usize) -> u32) -> [u32; 1] {
        [index(0)]
    }

    #[inline(always)]
    fn gather((): (), record: impl Fn(usize) -> Record) -> Record {
        record(0)
    }

    #[inline(always)]
    fn scatter(fields: Record, mut store: impl FnMut(usize, Record)) {
        store(0, fields);
    }

    #[inline(always)]
    fn sqrt(self) -> Self {
        f32::sqrt(self)
    }

    #[inline(always)]
    fn abs(self) -> Self {
        f32::abs(self)
    }

    #[inline(always)]
    fn less(self, other: Self) -> bool {
        self < other
    }

    #[inline(always)]
    fn select(mask: bool, yes: Self, no: Self) -> Self {
        if mask { yes } else { no }
    }
}

/// Calls `$body` once for each of up to 16 lanes, unrolled in the source so that it does not depend on the
/// optimiser's limits.
macro_rules! for_each_lane {
    ($lane:ident < $count:expr, $body:expr) => {
        for_each_lane!(@each $lane, $count, $body, 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)
    };
    (@each $lane:ident, $count:expr, $body:expr, $($index:literal)+) => {
        $(if const { $index < $count } {
            let $lane: usize = $index;
            $body;
        })+
    };
}
pub(crate) use for_each_lane;
