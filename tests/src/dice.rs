//! Random numbers that are the same on every platform and with every version of every dependency.

use skerry2d::Vec2;

/// Numbers that many calls refuse, or that are on the edge of it.
const ODD: [f32; 10] = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, 2e15, -1.0, 0.0, -0.0, 1e-40, 1e-9];
/// Numbers that calls accept, though single precision rounds them by more than the engine's tolerances.
const VAST: [f32; 4] = [1e4, 1e9, 9e14, -9e14];

/// SplitMix64 (Steele, Lea and Flood).
#[derive(Clone, Debug)]
pub struct Dice {
    state: u64,
    oddness: f32,
    is_vast: bool,
}

impl Dice {
    /// Dice whose numbers are always in the range asked for.
    pub fn new(seed: u64) -> Self {
        Self { state: seed, oddness: 0.0, is_vast: false }
    }

    /// Makes this share of the numbers tiny or invalid, or also vast.
    pub fn with_oddness(self, oddness: f32, is_vast: bool) -> Self {
        Self { oddness, is_vast, ..self }
    }

    /// Any 64 bits.
    pub fn bits(&mut self) -> u64 {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.state ^ (self.state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// A number from zero to just below `count`.
    pub fn below(&mut self, count: usize) -> usize {
        (self.bits() % count as u64) as usize
    }

    /// True with the given probability.
    pub fn chance(&mut self, probability: f32) -> bool {
        self.fraction() < probability
    }

    /// Whether the next input should be an odd one.
    pub fn is_odd(&mut self) -> bool {
        self.chance(self.oddness)
    }

    /// One of the items, of which there must be some.
    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    /// A number from `low` to `high`, unless it is an odd one.
    pub fn number(&mut self, low: f32, high: f32) -> f32 {
        if !self.is_odd() {
            return low + (high - low) * self.fraction();
        }
        if self.is_vast && self.chance(0.4) { self.pick(&VAST) } else { self.pick(&ODD) }
    }

    /// A number from `low` to `high`, uniform in its logarithm.
    pub fn spread(&mut self, low: f32, high: f32) -> f32 {
        low * libm::powf(high / low, self.fraction())
    }

    /// Two numbers within `reach` of zero.
    pub fn vector(&mut self, reach: f32) -> Vec2 {
        Vec2::new(self.number(-reach, reach), self.number(-reach, reach))
    }

    fn fraction(&mut self) -> f32 {
        (self.bits() >> 40) as f32 / (1 << 24) as f32
    }
}
