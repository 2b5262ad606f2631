//! The name of a pair, whose order is the order of all work on pairs.

/// Two proxies, the lower first. Keys sort by their first proxy, then their second.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PairKey(u64);

impl PairKey {
    /// The key of two proxies, given in either order.
    #[inline]
    pub fn new(a: u32, b: u32) -> Self {
        Self(u64::from(a.min(b)) << 32 | u64::from(a.max(b)))
    }

    /// The two proxies, the lower first.
    #[inline]
    pub fn proxies(self) -> [u32; 2] {
        [(self.0 >> 32) as u32, self.0 as u32]
    }
}
