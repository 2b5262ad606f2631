//! Finds the islands in which light bodies carry a heavy one, and gives them more substeps and stiffer springs.
//!
//! A body is carried by what it is jointed to, and by what touches it from below. Heavy bodies that carry each
//! other count as one load. A load that is carried by anything immovable asks for nothing, and neither does one
//! that nothing carries. The choice depends on the island alone.

use crate::InteractionKind;
use crate::state::State;
use skerry2d_solver::IslandSet;
use skerry2d_solver::lanes::Float;

/// The mass ratio that the ordinary substeps hold.
const STEEP: f32 = 30.0;
/// The ratio from which each further doubling is taken.
const DOUBLINGS: [f64; 6] = [STEEP as f64, 80.0, 1.5e3, 6e3, 2.4e4, 9.6e4];
/// Masses are added as integers in this fraction of the heaviest, since the order of the sum is not fixed.
const MASS_UNITS: f64 = 4_294_967_296.0;

#[derive(Debug, Default)]
pub(super) struct Boosts {
    /// The islands whose masses differ steeply, or that hold a body with a boost of its own.
    candidates: Vec<usize>,
    chosen: Vec<(usize, u32)>,
    previous: Vec<(usize, u32)>,
    heavy: Vec<u32>,
    /// For each of `heavy`, another of the same load, or itself.
    leader: Vec<usize>,
    /// By leader: the load's mass, and that of what carries it.
    sums: Vec<[u64; 2]>,
}

impl Boosts {
    /// The boosted islands, ascending, and their factors.
    pub fn chosen(&self) -> &[(usize, u32)] {
        &self.chosen
    }

    pub fn find_candidates(&mut self, state: &State, islands: &IslandSet) {
        self.candidates.clear();
        for (island, ends) in islands.body_start().windows(2).enumerate() {
            let (mut lightest, mut heaviest, mut asks) = (f32::INFINITY, 0.0_f32, false);
            for &body in &islands.body_order()[ends[0] as usize..ends[1] as usize] {
                let summary = &state.bodies.summaries[body as usize];
                (lightest, heaviest, asks) =
                    (lightest.at_most(summary.mass), heaviest.at_least(summary.mass), asks | (summary.boost > 1));
            }
            if asks | (heaviest >= STEEP * lightest) {
                self.candidates.push(island);
            }
        }
    }

    /// Chooses again, as normals turn without any edge changing. Returns whether the choice changed.
    pub fn update(&mut self, state: &State, islands: &IslandSet) -> bool {
        std::mem::swap(&mut self.chosen, &mut self.previous);
        self.chosen.clear();
        for index in 0..self.candidates.len() {
            let island = self.candidates[index];
            let boost = self.boost_of(state, islands.members_of(island..island + 1)[0]);
            self.chosen.extend((boost > 1).then_some((island, boost)));
        }
        self.chosen != self.previous
    }

    fn boost_of(&mut self, state: &State, bodies: &[u32]) -> u32 {
        let summaries = || bodies.iter().map(|&body| (body, &state.bodies.summaries[body as usize]));
        let (lightest, asked) = summaries()
            .fold((f32::INFINITY, 1), |(mass, boost), (_, own)| (mass.at_most(own.mass), own.boost.max(boost)));
        let (mut ceiling, mut ratio) = (f32::INFINITY, 0.0);
        // Tier by tier, so that a heavy body that is well supported does not hide a lighter one that is not.
        loop {
            let tier = || summaries().filter(move |(_, own)| own.mass < ceiling && own.boost == 0);
            let heaviest = tier().fold(0.0, |most: f32, (_, own)| most.at_least(own.mass));
            if heaviest < STEEP * lightest || state.rules.max_boost == 1 {
                break;
            }
            self.heavy.clear();
            self.heavy.extend(tier().filter(|(_, own)| own.mass > heaviest / STEEP).map(|(body, _)| body));
            let steepest = self.steepest_load(state, heaviest);
            ratio = if steepest > ratio { steepest } else { ratio };
            ceiling = (heaviest / STEEP).next_up();
        }
        let needed: u32 = 1 << DOUBLINGS.iter().filter(|&&from| ratio >= from).count();
        needed.min(state.rules.max_boost).max(asked.into())
    }

    /// The highest ratio of a load among `heavy` to what carries it.
    fn steepest_load(&mut self, state: &State, heaviest: f32) -> f64 {
        let units =
            |body: u32| (f64::from(state.bodies.summaries[body as usize].mass / heaviest) * MASS_UNITS + 1.0) as u64;
        self.leader.clear();
        self.leader.extend(0..self.heavy.len());
        self.sums.clear();
        self.sums.extend(self.heavy.iter().map(|&body| [units(body), 0]));
        for (index, &body) in self.heavy.iter().enumerate() {
            // Joints first: one to the ground settles the matter, however many contacts there are.
            let is_pinned = jointed(state, body).any(|other| units(other) == u64::MAX);
            for carrier in jointed(state, body).chain((!is_pinned).then(|| beneath(state, body)).into_iter().flatten())
            {
                let own = root(&mut self.leader, index);
                let added = match self.heavy.binary_search(&carrier).map(|other| root(&mut self.leader, other)) {
                    Ok(other) if other == own => continue,
                    Ok(other) => {
                        self.leader[other] = own;
                        std::mem::take(&mut self.sums[other])
                    }
                    Err(_) => [0, units(carrier)],
                };
                self.sums[own] = [0, 1].map(|k| self.sums[own][k].saturating_add(added[k]));
            }
        }
        let ratios = self
            .sums
            .iter()
            .filter(|[_, carriers]| *carriers > 0)
            .map(|&[load, carriers]| load as f64 / carriers as f64);
        ratios.fold(0.0, |most, ratio| if ratio > most { ratio } else { most })
    }
}

fn root(leader: &mut [usize], mut index: usize) -> usize {
    while leader[index] != index {
        leader[index] = leader[leader[index]];
        index = leader[index];
    }
    index
}

fn jointed(state: &State, body: u32) -> impl Iterator<Item = u32> {
    let edges = state
        .joints
        .of_body
        .edges(body)
        .filter(|&joint| state.joints.awake.contains(joint))
        .map(|joint| state.joints.bodies(joint));
    edges.filter(|[a, b]| a != b).map(move |[a, b]| if a == body { b } else { a })
}

fn beneath(state: &State, body: u32) -> impl Iterator<Item = u32> {
    let down = (state.rules.gravity * state.bodies.props[body as usize].gravity_scale).try_normalize();
    down.into_iter().flat_map(move |down| {
        state.arbiters.of_body.edges(body).filter_map(move |slot| {
            let record = &state.arbiters.records[slot as usize];
            let (normal, _) = state.arbiters.manifolds[slot as usize]
                .in_world(record.bodies.map(|body| &state.bodies.states[body as usize]));
            let outward = if record.bodies[0] == body { normal } else { -normal };
            (record.kind == InteractionKind::Collision && record.is_constraint() && outward.dot(down) > 0.2)
                .then(|| record.other(body))
        })
    })
}
