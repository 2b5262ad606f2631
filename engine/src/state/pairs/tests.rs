//! The bookkeeping against sorted maps, over random histories.

use super::*;
use crate::builders::{Body, Shape};
use crate::geometry::{Hull, Piece};
use crate::state::bodies::Bodies;
use fastrand::Rng;
use glam::Vec2;

const BODIES: u32 = 40;
/// The parts of the first body, which make one shape. Every other body has one part.
const FIRST_PARTS: u32 = 3;

struct Rig {
    bodies: Bodies,
    shapes: Shapes,
    pairs: Pairs,
    events: Vec<Event>,
}

impl Rig {
    fn new() -> Self {
        let mut bodies = Bodies::default();
        let mut shapes = Shapes::default();
        let pieces =
            [(); FIRST_PARTS as usize].map(|()| Piece { hull: Hull::new(&[Vec2::ZERO], 1.0), origin: Vec2::ZERO });
        for _ in 0..BODIES {
            let body = bodies.slots.take();
            bodies.write(body, &Body::dynamic());
            shapes.add(body, &Shape::circle(1.0), if body == 0 { &pieces } else { &pieces[..1] });
        }
        Self { bodies, shapes, pairs: Pairs::default(), events: Vec::new() }
    }

    fn begin(&mut self, key: PairKey, kind: InteractionKind) -> u32 {
        let new = NewArbiter { key, kind, constraint: ContactConstraint::default(), drift_budget: 1.0 };
        self.pairs.begin(&new, 0, Solids { bodies: &self.bodies, shapes: &self.shapes }, &mut self.events)
    }

    fn end(&mut self, slot: u32) {
        self.pairs.end(slot, Solids { bodies: &self.bodies, shapes: &self.shapes }, &mut self.events);
    }
}

fn seeds(count: u64) -> impl Iterator<Item = Rng> {
    let effort =
        std::env::var("SKERRY_FUZZ").map_or(1, |factor| factor.parse().expect("SKERRY_FUZZ is a whole number"));
    (0..count * effort).map(Rng::with_seed)
}

#[test]
fn a_shape_of_several_parts_begins_with_its_first_arbiter_and_ends_with_its_last() {
    let mut rig = Rig::new();
    let slots = [0, 1, 2].map(|part| rig.begin(PairKey::new(part, FIRST_PARTS), InteractionKind::Collision));
    assert!(matches!(rig.events[..], [Event::Begin(_)]));
    rig.end(slots[0]);
    rig.end(slots[2]);
    assert_eq!(rig.events.len(), 1);
    rig.end(slots[1]);
    assert!(matches!(rig.events[..], [Event::Begin(begun), Event::End(ended)] if begun == ended));
}

#[test]
fn a_stale_manifold_is_claimed_once_and_not_while_it_is_dormant() {
    let mut rig = Rig::new();
    let keys = [4, 5, 6].map(|part| PairKey::new(3, part));
    let [stale, dormant, _fresh] = keys.map(|key| rig.begin(key, InteractionKind::Collision));
    [stale, dormant, stale].into_iter().for_each(|slot| rig.pairs.outdate(slot));
    rig.pairs.set_awake(dormant, false);
    let claim = |pairs: &mut Pairs| {
        let mut slots = Vec::new();
        pairs.take_stale(&mut slots, &mut Vec::new());
        slots.retain(|&slot| pairs.previous(slot).is_stale());
        slots
    };
    assert_eq!(claim(&mut rig.pairs), [stale]);
    rig.pairs.set_awake(dormant, true);
    assert_eq!(claim(&mut rig.pairs), [dormant]);
}

#[test]
fn the_awake_list_follows_any_history_and_says_what_it_kept() {
    for mut rng in seeds(10) {
        let mut rig = Rig::new();
        let mut buffers = FlushBuffers::default();
        // Each living arbiter's slot, and whether it is awake.
        let mut model: BTreeMap<PairKey, (u32, bool)> = BTreeMap::new();
        for step in 1..200 {
            let before = rig.pairs.edges().to_vec();
            for _ in 0..rng.u8(..12) {
                let first = rng.u32(..BODIES);
                let key = PairKey::new(first, (first + rng.u32(1..4)).clamp(FIRST_PARTS, BODIES + 1));
                match model.get_mut(&key) {
                    None => {
                        let kind = if rng.u8(..4) == 0 { InteractionKind::Sensor } else { InteractionKind::Collision };
                        model.insert(key, (rig.begin(key, kind), true));
                    }
                    Some((slot, is_awake)) if rng.bool() => {
                        *is_awake ^= true;
                        rig.pairs.set_awake(*slot, *is_awake);
                    }
                    Some(&mut (slot, _)) => {
                        rig.end(slot);
                        model.remove(&key);
                    }
                }
                if rng.u8(..4) == 0 {
                    rig.pairs.flush(&mut buffers);
                }
            }
            let pairs = &mut rig.pairs;
            let awake: Vec<_> = model.iter().filter(|(_, own)| own.1).map(|(&key, own)| (key, own.0)).collect();
            let is_sensor = |slot: u32| pairs.record(slot).kind == InteractionKind::Sensor;
            let sensors: Vec<_> = awake.iter().copied().filter(|&(_, slot)| is_sensor(slot)).collect();
            let mut due = Vec::new();
            pairs.take_due_updates(step, &mut due);
            assert_eq!(due, sensors);
            pairs.take_due_updates(step, &mut due);
            assert_eq!(due, []);

            pairs.flush(&mut buffers);
            assert!(pairs.edges().iter().map(|edge| edge.item).eq(awake.iter().map(|&(_, slot)| slot)));
            assert!(model.iter().all(|(&key, &(slot, _))| pairs.find(key) == Some(slot)));
            assert_eq!(pairs.living().count(), model.len());
            let is_reported = |edge: &Edge| {
                edge.bodies.iter().all(|&body| {
                    body == skerry2d_solver::NONE || pairs.dirty_bodies().entries().unwrap().contains(&body)
                })
            };
            for (old, edge) in (0..).zip(&before) {
                match pairs.kept_edges().get(old) {
                    Some(new) => assert_eq!(pairs.edges()[new as usize], *edge),
                    None => assert!(is_reported(edge)),
                }
            }
            assert!(pairs.kept_edges().added(awake.len()).all(|new| is_reported(&pairs.edges()[new as usize])));
            pairs.forget_edge_changes();
        }
    }
}

#[test]
fn a_round_shows_each_old_and_new_pair_once_in_chunks_that_do_not_interleave() {
    for mut rng in seeds(1) {
        let mut pairs = Pairs::default();
        let mut model = BTreeSet::new();
        for _ in 0..6 {
            let mut new: Vec<_> =
                (0..rng.u32(..20_000)).map(|_| PairKey::new(rng.u32(..200), rng.u32(200..400))).collect();
            model.extend(new.iter().copied());
            let mut round = Vec::new();
            pairs.begin_round(&mut new, [3, 500, 8000][rng.usize(..3)], &mut round);
            let mut shown = Vec::new();
            for chunk in &mut round {
                let new_keys = new[chunk.new.clone()].iter().copied();
                let keys: BTreeSet<_> = chunk.pairs.iter().map(|pair| pair.key).chain(new_keys).collect();
                shown.extend(&keys);
                let pair = |key| ApartPair { key, bodies: [0; 2], axis: Vec2::X, gap: 1.0, has_begun: false };
                chunk.pairs = keys.into_iter().map(pair).collect();
            }
            pairs.end_round(&mut round);
            assert!(model.iter().copied().eq::<Vec<PairKey>>(shown));
            assert_eq!(pairs.apart_count(), model.len());
        }
    }
}
