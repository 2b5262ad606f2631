//! Random numbers from the raw words of a NumPy generator.
//!
//! They are made as `numpy.random.Generator` makes its own, so a seed gives the level that it does in Gymnasium.

pub struct Draws<'a> {
    words: std::iter::Cycle<std::slice::Iter<'a, u64>>,
    /// A small whole number takes half a word, and the next one takes the other half.
    spare_half: Option<u32>,
}

impl<'a> Draws<'a> {
    pub fn new(words: &'a [u64]) -> Self {
        Self { words: words.iter().cycle(), spare_half: None }
    }

    pub fn word(&mut self) -> u64 {
        *self.words.next().expect("a task asks for some words")
    }

    pub fn uniform(&mut self, low: f64, high: f64) -> f64 {
        uniform(self.word(), low, high)
    }

    /// A whole number from `low` up to, and without, `high`. This is Lemire's multiplication, less its rare second tries.
    pub fn integer(&mut self, low: i64, high: i64) -> i64 {
        let half = self.spare_half.take().unwrap_or_else(|| {
            let word = self.word();
            self.spare_half = Some((word >> 32) as u32);
            word as u32
        });
        low + ((i64::from(half) * (high - low)) >> 32)
    }
}

/// The word's highest 53 bits, as a share of the way from `low` to `high`.
pub fn uniform(word: u64, low: f64, high: f64) -> f64 {
    low + (high - low) * ((word >> 11) as f64 / (1_u64 << 53) as f64)
}
