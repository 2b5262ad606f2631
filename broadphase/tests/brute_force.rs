//! The broadphase against brute force, under seeded random edits.

use fastrand::Rng;
use glam::{DVec2, Vec2};
use skerry2d_broadphase::{
    Aabb, Alone, BoxCast, BoxSet, Broadphase, OwnedBox, PairKey, PairSearch, Placement, Selection, Share, Tags,
    TooManyPairs, Wanted,
};
use skerry2d_solver::lanes::SimdLevel;
use std::collections::BTreeSet;

#[derive(Clone, Copy)]
struct Known {
    aabb: Aabb,
    owner: u32,
    placement: Placement,
    tags: Tags,
}

/// Cuts each job into so many pieces, and does them backward, each with another scratch space.
struct Backward(usize);

impl Share for Backward {
    fn pieces(&self, _: usize) -> usize {
        self.0
    }

    fn for_each<T: Send, S: Default + Send>(
        &mut self,
        _: usize,
        pieces: impl Iterator<Item = T>,
        scratch: &mut Vec<S>,
        work: impl Fn(T, &mut S) + Sync,
    ) {
        scratch.resize_with(scratch.len().max(self.0), S::default);
        Vec::from_iter(pieces).into_iter().rev().enumerate().for_each(|(k, piece)| work(piece, &mut scratch[k]));
    }
}

struct Trial {
    rng: Rng,
    scale: f32,
    /// How far the boxes are scattered, in their own sizes.
    spread: f32,
    known: Vec<Option<Known>>,
    broadphase: Broadphase,
}

impl Trial {
    fn new(seed: u64, proxies: usize) -> Self {
        let known = vec![None; proxies];
        Self { rng: Rng::with_seed(seed), scale: 1.0, spread: 30.0, known, broadphase: Broadphase::default() }
    }

    fn vector(&mut self, range: f32) -> Vec2 {
        (Vec2::new(self.rng.f32(), self.rng.f32()) - 0.5) * range * self.scale
    }

    /// Mostly small boxes on a grid, so that many touch exactly, with some huge and some 100 km away.
    fn random_box(&mut self) -> Aabb {
        let far = if self.rng.u8(..5) == 0 { 1e5 } else { 0.0 };
        let min = (self.vector(self.spread) / self.scale * 4.0).round() / 4.0 * self.scale + far;
        let size = match self.rng.u8(..30) {
            0 => self.vector(400.0).abs(),
            1..10 => Vec2::splat(self.scale),
            _ => self.vector(4.0).abs(),
        };
        Aabb::new(min, min + size)
    }

    fn edit(&mut self) {
        let proxy = self.rng.u32(..self.known.len() as u32);
        match (self.rng.u8(..10), self.known[proxy as usize]) {
            (0, _) => {
                self.broadphase.remove(proxy);
                self.known[proxy as usize] = None;
            }
            (2.., Some(known)) if known.placement != Placement::Resting => {
                let shift = self.vector(1.0);
                let aabb = Aabb::new(known.aabb.min + shift, known.aabb.max + shift);
                self.broadphase.relocate(proxy, aabb);
                self.known[proxy as usize] = Some(Known { aabb, ..known });
            }
            _ => {
                let placement = match self.rng.u8(..10) {
                    0 => Placement::MovingInBulk,
                    1..4 => Placement::Resting,
                    _ => Placement::Moving,
                };
                let tags = Tags { groups: self.rng.u32(..4), kinds: 1 << self.rng.u8(..3) };
                let known = Known { aabb: self.random_box(), owner: self.rng.u32(..100), placement, tags };
                self.broadphase.insert(proxy, known.owner, known.aabb, placement, tags);
                self.known[proxy as usize] = Some(known);
            }
        }
        self.broadphase.reindex_if_behind();
    }

    /// Moves about half of the moving boxes at once, as a step does.
    fn move_many(&mut self) {
        let mut boxes = Vec::new();
        for proxy in 0..self.known.len() {
            let shift = self.vector(0.1 * self.spread);
            if let Some(known) = self.known[proxy].as_mut().filter(|known| known.placement != Placement::Resting)
                && self.rng.bool()
            {
                known.aabb = Aabb::new(known.aabb.min + shift, known.aabb.max + shift);
                boxes.push((proxy as u32, known.aabb));
            }
        }
        self.broadphase.relocate_all(&boxes, &mut Backward(self.rng.usize(1..5)));
    }

    fn present(&self) -> impl Iterator<Item = (u32, &Known)> {
        (0..).zip(&self.known).filter_map(|(proxy, known)| Some((proxy, known.as_ref()?)))
    }

    fn all_pairs(&self) -> BTreeSet<PairKey> {
        let mut pairs = BTreeSet::new();
        for (a, first) in self.present() {
            for (b, second) in self.present().take_while(|(b, _)| *b < a) {
                let both_rest = first.placement == Placement::Resting && second.placement == Placement::Resting;
                if first.owner != second.owner && !both_rest && first.aabb.overlaps(&second.aabb) {
                    pairs.insert(PairKey::new(a, b));
                }
            }
        }
        pairs
    }

    fn check_queries(&mut self) {
        let aabb = self.random_box();
        let mut found = Vec::new();
        let groups = [u32::MAX, 1, 2][self.rng.usize(..3)];
        let kinds = [u16::MAX, 1, 6][self.rng.usize(..3)];
        let skipped = self.rng.u32(..100);
        let selection = Selection::of(Tags { groups, kinds }).without(skipped);
        let is_selected = |(_, known): &(u32, &Known)| {
            known.owner != skipped
                && known.tags.kinds & kinds != 0
                && (groups == u32::MAX || known.tags.groups & groups != 0)
        };
        self.broadphase.query(&aabb, selection, |proxy| found.push(proxy));
        found.sort_unstable();
        let overlapping = self.present().filter(is_selected).filter(|(_, known)| known.aabb.overlaps(&aabb));
        assert_eq!(found, overlapping.map(|(proxy, _)| proxy).collect::<Vec<_>>());

        let along = [Vec2::X, Vec2::Y, Vec2::ONE][self.rng.usize(..3)];
        let (origin, translation) = (aabb.min.as_dvec2(), (self.vector(60.0) * along).as_dvec2());
        let mut crossed = BTreeSet::new();
        self.broadphase
            .cast(&BoxCast::new(origin, translation, DVec2::ZERO), selection, |proxy, _| _ = crossed.insert(proxy));
        for point in (0..=50).map(|k| origin + translation * f64::from(k) / 50.0) {
            for (proxy, Known { aabb, .. }) in self.present().filter(is_selected) {
                let inside = aabb.min.as_dvec2().cmple(point).all() && point.cmple(aabb.max.as_dvec2()).all();
                assert!(!inside || crossed.contains(&proxy));
            }
        }
    }
}

/// How many times the usual number of cases to try.
fn effort() -> u64 {
    std::env::var("SKERRY_FUZZ").map_or(1, |factor| factor.parse().expect("SKERRY_FUZZ is a whole number"))
}

struct Searcher {
    search: PairSearch,
    level: SimdLevel,
    pieces: usize,
}

impl Searcher {
    fn at_every_level() -> impl Iterator<Item = Self> {
        SimdLevel::available().zip([7, 1, 2, 40]).map(|(level, pieces)| Self {
            search: PairSearch::default(),
            level,
            pieces,
        })
    }

    fn new_pairs(&mut self, broadphase: &mut Broadphase, limit: usize) -> Result<Vec<PairKey>, TooManyPairs> {
        let mut keys = Vec::new();
        let wanted = Wanted { keep: &|keys| keys.len(), limit };
        self.search.new_pairs(broadphase, self.level.for_dispatch(), &mut Backward(self.pieces), &wanted, &mut keys)?;
        Ok(keys)
    }
}

#[test]
fn pairs_and_queries_match_brute_force_at_every_level() {
    let mut searchers: Vec<_> = Searcher::at_every_level().collect();
    for seed in 0..12 * effort() {
        let mut trial = Trial::new(seed, 500);
        let mut pairs = BTreeSet::<PairKey>::new();
        for round in 0..60 {
            // The change of scale makes the strips change height.
            trial.scale = [1.0, 64.0, 1.0 / 32.0][(seed as usize + round / 30) % 3];
            // And that of spread has them split and joined.
            trial.spread = [30.0, 8.0, 3000.0, 30.0][(seed as usize + round / 8) % 4];
            if trial.rng.bool() {
                trial.move_many();
            }
            for _ in 0..[1, 10, 600][trial.rng.usize(..3)] {
                trial.edit();
            }
            trial.check_queries();
            pairs.retain(|&key| trial.broadphase.keeps_pair(key) && trial.broadphase.boxes_overlap(key));
            let all = trial.all_pairs();
            assert!(pairs.is_subset(&all), "seed {seed}, round {round}");
            let new: Vec<PairKey> = all.difference(&pairs).copied().collect();
            let unsearched = trial.broadphase.clone();
            for searcher in &mut searchers {
                trial.broadphase.clone_from(&unsearched);
                let found = searcher.new_pairs(&mut trial.broadphase, usize::MAX).unwrap();
                assert_eq!(found, new, "seed {seed}, round {round}, {}", searcher.level.name());
            }
            pairs = all;
            trial.check_queries();
        }
    }
}

/// With so many boxes in the strips, edits wait in the tree for a while.
#[test]
fn queries_find_proxies_that_are_parked() {
    for seed in 0..effort() {
        let mut trial = Trial::new(seed, 40_000);
        (0..60_000).for_each(|_| trial.edit());
        trial.broadphase.reindex(&mut Alone);
        for _ in 0..8 {
            (0..200).for_each(|_| trial.edit());
            trial.check_queries();
        }
    }
}

#[test]
fn a_set_of_boxes_finds_its_overlaps_and_answers_queries() {
    let mut set = BoxSet::default();
    for seed in 0..40 * effort() {
        let mut trial = Trial::new(seed, 0);
        trial.spread = [3.0, 30.0, 3000.0][seed as usize % 3];
        let random = |trial: &mut Trial| OwnedBox {
            aabb: trial.random_box(),
            owner: trial.rng.u32(..200),
            is_in_bulk: trial.rng.u8(..20) == 0,
        };
        set.boxes = (0..7 * (seed % 40)).map(|_| random(&mut trial)).collect();
        set.index(&mut Backward(1 + seed as usize % 20));
        let meeting = |set: &BoxSet, own: OwnedBox| {
            let others = (0..).zip(&set.boxes).filter(|(_, other)| other.owner != own.owner);
            Vec::from_iter(others.filter(|(_, other)| other.aabb.overlaps(&own.aabb)).map(|(index, _)| index))
        };
        let pairs_of =
            |(index, &own): (u32, &OwnedBox)| meeting(&set, own).into_iter().map(move |other| [index, other]);
        let mut found = Vec::new();
        let pieces = 1 + seed as usize % 7;
        (0..pieces).for_each(|piece| set.for_each_overlap(piece, pieces, |[a, b]| found.extend([[a, b], [b, a]])));
        found.sort_unstable();
        assert_eq!(found, Vec::from_iter((0..).zip(&set.boxes).flat_map(pairs_of)), "seed {seed}");
        for _ in 0..50 {
            let new = random(&mut trial);
            let mut found = Vec::new();
            set.query(&new.aabb, new.owner, |index| found.push(index));
            found.sort_unstable();
            assert_eq!(found, meeting(&set, new), "seed {seed}");
            set.insert(new);
        }
    }
}

#[test]
fn a_refused_search_can_be_repeated() {
    for mut searcher in Searcher::at_every_level() {
        let mut broadphase = Broadphase::default();
        for proxy in 0..100 {
            broadphase.insert(proxy, proxy, Aabb::new([0.0, 0.0], [1.0, 1.0]), Placement::Moving, Tags::ALL);
        }
        assert_eq!(searcher.new_pairs(&mut broadphase, 4949), Err(TooManyPairs));
        assert_eq!(searcher.new_pairs(&mut broadphase, 4950).unwrap().len(), 4950);
        assert_eq!(searcher.new_pairs(&mut broadphase, 0).unwrap(), []);
    }
}

#[test]
fn rounding_is_outward_and_tight() {
    for value in [0.0, 0.1, -0.1, 1e5 + 0.001, -1e5 - 0.001, 1e-60, -1e-60, 2.0] {
        let Aabb { min, max } = Aabb::rounded_outward(DVec2::splat(value), DVec2::splat(value));
        assert!(f64::from(min.x) <= value && value < f64::from(min.x.next_up()), "{value}");
        assert!(f64::from(max.x) >= value && value > f64::from(max.x.next_down()), "{value}");
    }
}
