//! Chooses the height of the strips' rows from the sizes of the moving boxes.
//!
//! In strips that are too low each box is entered many times. In strips that are too high, a sweep along x meets many
//! boxes that are far apart in y.

use crate::aabb::Aabb;

/// The height of a row, in sides of the median box rounded down to a power of two.
const ROW_HEIGHT: f32 = 4.0;
/// A heap of boxes that are far smaller than the median would all be in one row. So if one box in this many is smaller by
/// more than so many powers of two, the rows are made for those, and the large ones go to the tree.
const SMALL_SHARE: u32 = 10;
const MOST_ABOVE_SMALL: usize = 3;
/// The exponent of an `f32` lies above so many bits.
const MANTISSA_BITS: u32 = 23;
/// The biased exponents of 2^-27 and 2^73. Between them, a height, its inverse and its multiples are all normal.
const LEAST_EXPONENT: usize = 100;
const GREATEST_EXPONENT: usize = 200;

/// Counts boxes by the biased exponent of their longer side.
#[derive(Clone, Debug)]
pub(crate) struct SizeHistogram([u32; 256]);

impl Default for SizeHistogram {
    fn default() -> Self {
        Self([0; 256])
    }
}

impl SizeHistogram {
    #[inline]
    pub fn add(&mut self, aabb: &Aabb) {
        self.0[bin(aabb)] += 1;
    }

    #[inline]
    pub fn remove(&mut self, aabb: &Aabb) {
        self.0[bin(aabb)] -= 1;
    }

    #[inline]
    pub fn replace(&mut self, old: &Aabb, new: &Aabb) {
        if bin(old) != bin(new) {
            self.remove(old);
            self.add(new);
        }
    }

    /// The side of the boxes that a row's height suits.
    pub fn side_of(height: f32) -> f32 {
        height / ROW_HEIGHT
    }

    /// The row height that suits the median box, if `current` is more than a factor of two from it. That tolerance
    /// keeps a median near a power of two from having the strips rebuilt at every step.
    pub fn better_height(&self, current: f32) -> Option<f32> {
        let usual = self.quantile(2)?.min(self.quantile(SMALL_SHARE)? + MOST_ABOVE_SMALL);
        let exponent = usual.clamp(LEAST_EXPONENT, GREATEST_EXPONENT) as u32;
        let height = f32::from_bits(exponent << MANTISSA_BITS) * ROW_HEIGHT;
        (height > 2.0 * current || 2.0 * height < current).then_some(height)
    }

    /// The bin below which there is one box in `share`.
    fn quantile(&self, share: u32) -> Option<usize> {
        let below = self.0.iter().sum::<u32>() / share;
        let mut seen = 0;
        self.0.iter().position(|count| {
            seen += count;
            seen > below
        })
    }
}

#[inline]
fn bin(aabb: &Aabb) -> usize {
    let longer_side = aabb.size().max_element();
    usize::from((longer_side.to_bits() >> MANTISSA_BITS) as u8)
}
