//! How much nearer an island is to buckling than to being crushed.
//!
//! A column of length `L` and width `W` buckles under its own weight when its mean strain times `(L / W)^2` reaches about one
//! (Greenhill). Both are counted in bodies, along the contacts that bear a load, so an arch is as slender as its legs are.
//! `L` is the longest way to a footing. `n` bodies then make `W = n / L`.

use skerry2d_solver::NONE;
use skerry2d_solver::lanes::Float;
use std::ops::Range;

/// Greenhill's product may be this many times the tolerated strain, which by default is a tenth of the way to buckling.
const BUCKLING_PER_STRAIN: f32 = 5.0;

/// A pack's loaded contacts, as lists of neighbours.
#[derive(Debug, Default)]
pub(super) struct LoadPaths {
    /// By body: the head of its list, and its distance from what is not dynamic. That is zero until it is reached.
    heads: Vec<u32>,
    depths: Vec<u32>,
    /// A neighbour, and the next entry of the same list.
    entries: Vec<[u32; 2]>,
    reached: Vec<u32>,
}

impl LoadPaths {
    pub fn start(&mut self, bodies: usize) {
        self.heads.clear();
        self.heads.resize(bodies, NONE);
        self.depths.clear();
        self.depths.resize(bodies, 0);
        self.entries.clear();
    }

    /// Adds a contact. An end that is [`NONE`] is a footing.
    #[inline]
    pub fn add(&mut self, [a, b]: [u32; 2]) {
        let [own, other] = [a.min(b) as usize, a.max(b) as usize];
        if a.max(b) == NONE {
            self.depths[own] = 1;
            return;
        }
        for (from, to) in [(own, other), (other, own)] {
            let next = std::mem::replace(&mut self.heads[from], self.entries.len() as u32);
            self.entries.push([to as u32, next]);
        }
    }

    /// How many times less strain than usual an island may have. It is at least one.
    pub fn slenderness(&mut self, places: Range<usize>) -> f32 {
        self.reached.clear();
        self.reached.extend(places.filter(|&place| self.depths[place] == 1).map(|place| place as u32));
        let mut count = 0;
        let mut length = 0;
        while let Some(&place) = self.reached.get(count) {
            count += 1;
            length = self.depths[place as usize];
            let mut entry = self.heads[place as usize];
            while let Some(&[other, next]) = self.entries.get(entry as usize) {
                if self.depths[other as usize] == 0 {
                    self.depths[other as usize] = length + 1;
                    self.reached.push(other);
                }
                entry = next;
            }
        }
        let aspect = length as f32 * length as f32 / count.max(1) as f32;
        (aspect * aspect / BUCKLING_PER_STRAIN).at_least(1.0)
    }
}
