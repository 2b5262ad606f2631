//! The boost that an island will need, judged by how much lighter than a heavy body the bodies are that carry it.
//!
//! A body is carried by what it is jointed to, and by what touches it from below. Heavy bodies that carry each
//! other count as one load. A load that is carried by anything immovable asks for nothing, and neither does one
//! that nothing carries.
//!
//! For example, 500 kg on two crates of 1 kg has a ratio of 250. That passes two of the `DOUBLINGS`, so the boost is 4.

use crate::InteractionKind;
use crate::state::State;
use skerry2d_solver::find_root;
use skerry2d_solver::lanes::Float;
use std::collections::BTreeMap;

/// The mass ratio that the ordinary substeps hold.
pub(super) const STEEP: f32 = 30.0;
/// The ratio from which each further doubling is taken. They are fitted to the heavy-load tests, and not derived. The last
/// ones are four times apart, as give falls with the square of the boost.
const DOUBLINGS: [f64; 6] = [STEEP as f64, 80.0, 1.5e3, 6e3, 2.4e4, 9.6e4];
/// The square of the height, in bodies, at which a column buckles as soon as it is crushed.
const STOUT: u64 = 10;
/// Taller columns count as this tall.
const TALLEST: usize = 16;
/// A contact carries a body if the cosine between its normal and gravity is above this: any slope under 78 degrees.
const UNDERNEATH: f32 = 0.2;
/// A body is a hub if it has more parts or arbiters than this.
const FEW: usize = 16;
/// Masses are added as integers in this fraction of the heaviest, since the order of the sum is not fixed.
const MASS_UNITS: f64 = 4_294_967_296.0;

#[derive(Debug, Default)]
pub(super) struct Forecast {
    /// The bodies of the tier in hand, ascending.
    heavy: Vec<u32>,
    /// A union-find over `heavy`, whose sets are the loads.
    parents: Vec<u32>,
    /// By root.
    loads: Vec<Load>,
    /// The mass under a body, in the tier in hand.
    grounds: Memo<Option<u64>>,
    /// What a body stands on, if that is one thing alone.
    sole_supports: Memo<Option<u32>>,
}

/// Answers about the bodies that touch many others. Each of those may ask, and each answer goes through all of them.
#[derive(Debug, Default)]
struct Memo<T>(BTreeMap<u32, T>);

impl<T: Copy> Memo<T> {
    fn recall(&mut self, state: &State, body: u32, work_out: impl FnOnce() -> T) -> T {
        let is_hub = state.shapes.of_body.len(body) > FEW || state.arbiters_of(body).nth(FEW).is_some();
        if is_hub { *self.0.entry(body).or_insert_with(work_out) } else { work_out() }
    }
}

/// Heavy bodies that carry each other. Both sums are in [`MASS_UNITS`].
#[derive(Clone, Copy, Debug, Default)]
struct Load {
    mass: u64,
    /// The mass of what carries it, once for each contact or joint through which it does.
    support: u64,
}

impl Forecast {
    /// The boost for the island of these bodies: a power of two.
    pub fn boost(&mut self, state: &State, bodies: &[u32]) -> f32 {
        let summaries = || bodies.iter().map(|&body| (body, &state.bodies.summaries[body as usize]));
        let lightest = summaries().fold(f32::INFINITY, |mass, (_, own)| mass.at_most(own.mass));
        self.sole_supports.0.clear();
        let mut ceiling = f32::INFINITY;
        let mut ratio = 0.0;
        // Tier by tier, so that a heavy body that is well supported does not hide a lighter one that is not.
        loop {
            let tier = || summaries().filter(move |(_, own)| own.mass < ceiling && own.boost == 0);
            let heaviest = tier().fold(0.0, |most: f32, (_, own)| most.at_least(own.mass));
            if heaviest < STEEP * lightest || state.rules.max_boost == 1 {
                break;
            }
            self.heavy.clear();
            self.heavy.extend(tier().filter(|(_, own)| own.mass > heaviest / STEEP).map(|(body, _)| body));
            let carried = self.steepest_load(state, heaviest);
            ratio = if carried > ratio { carried } else { ratio };
            ceiling = (heaviest / STEEP).next_up();
        }
        f32::from(1_u8 << DOUBLINGS.iter().filter(|&&from| ratio >= from).count())
    }

    /// The highest ratio of a load among `heavy` to what carries it.
    fn steepest_load(&mut self, state: &State, heaviest: f32) -> f64 {
        // An infinite mass, which is that of anything immovable, saturates to `u64::MAX`.
        let units =
            |body: u32| (f64::from(state.bodies.summaries[body as usize].mass / heaviest) * MASS_UNITS + 1.0) as u64;
        self.parents.clear();
        self.parents.extend(0..self.heavy.len() as u32);
        self.loads.clear();
        self.loads.extend(self.heavy.iter().map(|&body| Load { mass: units(body), support: 0 }));
        self.grounds.0.clear();
        for (index, &body) in self.heavy.iter().enumerate() {
            // Joints first: one to the ground settles the matter, however many contacts there are.
            let is_pinned = jointed(state, body).any(|other| units(other) == u64::MAX);
            let supports = (!is_pinned).then(|| beneath(state, body));
            // A wheel bears no more than what it stands on.
            let mut ground_under = |wheel: u32| {
                let sum = || beneath(state, wheel).map(units).reduce(u64::saturating_add);
                self.grounds.recall(state, wheel, sum)
            };
            // A joint bears any load, so only a body that stands on something is a limit.
            let by_joints = jointed(state, body).map(|other| match ground_under(other) {
                Some(ground) if !is_pinned => (other, units(other).min(ground)),
                _ => (other, if is_pinned { units(other) } else { 0 }),
            });
            let by_contacts = supports
                .into_iter()
                .flatten()
                .map(|other| (other, units(other) / column_weakness(state, other, &mut self.sole_supports)));
            for (carrier, strength) in by_joints.chain(by_contacts) {
                let mut root = |index: usize| find_root(&mut self.parents, index as u32) as usize;
                let own = root(index);
                // A heavy carrier joins the load, with what carries it. Any other adds its strength.
                let added = match self.heavy.binary_search(&carrier).map(root) {
                    Ok(other) if other == own => continue,
                    Ok(other) => {
                        self.parents[other] = own as u32;
                        std::mem::take(&mut self.loads[other])
                    }
                    Err(_) => Load { mass: 0, support: strength },
                };
                let load = &mut self.loads[own];
                load.mass = load.mass.saturating_add(added.mass);
                load.support = load.support.saturating_add(added.support);
            }
        }
        // Sums that were moved to another root are zero.
        let ratios =
            self.loads.iter().filter(|load| load.support > 0).map(|load| load.mass as f64 / load.support as f64);
        ratios.fold(0.0, |most, ratio| if ratio > most { ratio } else { most })
    }
}

/// How many times less a body bears for being the top of a column, whose buckling load falls with the square of its height.
fn column_weakness(state: &State, top: u32, sole_supports: &mut Memo<Option<u32>>) -> u64 {
    let is_dynamic = |&body: &u32| state.bodies.summaries[body as usize].mass.is_finite();
    let sole_support = |&body: &u32| {
        let find = || {
            let mut supports = beneath(state, body);
            supports.next().filter(|_| supports.next().is_none())
        };
        sole_supports.recall(state, body, find).filter(is_dynamic)
    };
    let height = std::iter::successors(Some(top).filter(is_dynamic), sole_support).take(TALLEST).count() as u64;
    1 + height * height / STOUT
}

/// The other ends of the body's awake joints.
fn jointed(state: &State, body: u32) -> impl Iterator<Item = u32> {
    let edges = state
        .joints
        .of_body
        .edges(body)
        .filter(|&joint| state.joints.awake.contains(joint))
        .map(|joint| state.joints.bodies(joint));
    edges.filter(|[a, b]| a != b).map(move |[a, b]| if a == body { b } else { a })
}

/// The bodies that touch it from below.
fn beneath(state: &State, body: u32) -> impl Iterator<Item = u32> {
    let down = (state.rules.gravity * state.bodies.props[body as usize].gravity_scale).try_normalize();
    down.into_iter().flat_map(move |down| {
        state.arbiters_of(body).filter_map(move |slot| {
            let record = state.pairs.record(slot);
            let (normal, _) =
                state.pairs.manifold(slot).in_world(record.bodies.map(|body| &state.bodies.states[body as usize]));
            let outward = if record.bodies[0] == body { normal } else { -normal };
            (record.kind == InteractionKind::Collision && record.is_constraint() && outward.dot(down) > UNDERNEATH)
                .then(|| record.other(body))
        })
    })
}
