//! The linear system of one machine.
//!
//! Let `v` be the velocities without this machine's impulses, and `p(u)` the sum of a row's `terms` at the rate `u`. The
//! change `d` of the velocities satisfies `M d = J^T p(J (v + d))`. With `K` the stiffness of the free terms, that is
//!
//! ```text
//! (M + J^T K J) d = J^T p(J v)
//! ```
//!
//! This has a block for each body and for each joint, so a tree has no fill however many joints share a body. It is positive
//! definite even where rows repeat or contradict each other. A rigid row is a term that is far stiffer than the whole
//! island is heavy. Double precision has the digits for that.

use super::ballast::Ballast;
use super::geometry::{Measure, widened};
use super::matrix::Matrix;
use super::pattern::Pattern;
use super::terms::{Role, Term};
use crate::kernels::block::Context;
use crate::records::body::BodyState;
use crate::tables::PackBodies;
use glam::{DVec2, DVec3};

/// A rigid term is this many times as stiff as the island is heavy. It then leaves as small a share of a change of rate.
/// Much more would turn the rounding between rows that repeat each other into great forces.
const RIGIDITY: f64 = 3e3;
/// No term is stiffer than this many times its own two bodies' mass. The solve then keeps five of its sixteen digits.
const MOST_STIFFNESS: f64 = 1e11;
/// A rate below this share of the closing speed is no reason to solve again.
const SLACK: f64 = 1e-5;
/// The most points at which the energy's slope is taken along one step.
const MOST_SEARCHES: usize = 24;

/// One of the machine's bodies, or a stand-in. Each vector has x, y and the angle.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Node {
    /// In the pack.
    place: u32,
    /// Where the inverse mass is zero, the mass is one and `moves` is zero. Elsewhere `moves` is one.
    inverse_mass: DVec3,
    pub mass: DVec3,
    pub moves: DVec3,
    /// What its tension adds to its inertia.
    pub ballast: Ballast,
    /// The velocity at the start of the substep.
    pub previous: DVec3,
    /// The sum of the machine's impulses in this substep, and the velocity without them.
    impulse: DVec3,
    /// The part of that which the relaxing pass keeps.
    kept: DVec3,
    free_velocity: DVec3,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Row {
    /// The nodes, and the block between them if neither is a stand-in.
    pub nodes: [usize; 2],
    block: Option<usize>,
    pub measure: Measure,
    /// Each body's part of the inverse of `mass`, which is the effective mass of those two alone.
    pub responses: [f32; 2],
    pub mass: f64,
    /// The stiffness of a rigid term.
    pub rigid: f64,
    /// The highest rate at which an error is closed, and the impulse that would give it to the whole island.
    pub closing_rate: f32,
    pub closing_impulse: f64,
    /// The most that a rigid term may push with.
    pub strength: f64,
    /// The rate at the free velocities, and after the last solve.
    free_rate: f64,
    rate: f64,
    /// The rate after the solve before that.
    last_rate: f64,
    /// The sum of the free terms' stiffness, and of all the terms' impulses.
    stiffness: f64,
    pub impulse: f64,
    /// The impulse of the last relaxing pass, and its sum over the substeps.
    pub load: f64,
    pub total: f64,
    /// What a rope's tension adds to the mass with which its ends swing against each other.
    pub sway: Ballast,
}

/// What the rows know of the machine as a whole.
#[derive(Clone, Copy, Debug, Default)]
struct Whole {
    /// The inverse of the most mass and inertia that any row may have to move: that of the island, at the machine's reach.
    inverse_mass: DVec3,
    /// Of the centre of mass.
    velocity: DVec3,
    /// The sum of the speeds that its motors are to give their bodies.
    motor_speeds: f32,
}

#[derive(Default)]
pub(super) struct System {
    pub pattern: Pattern,
    /// The bodies in the pattern's order, and then the stand-ins.
    pub nodes: Vec<Node>,
    body_count: usize,
    pub rows: Vec<Row>,
    pub terms: Vec<Term>,
    whole: Whole,
    matrix: Matrix,
    /// By node: the right side, and then the change of velocity.
    change: Vec<DVec3>,
    last_change: Vec<DVec3>,
}

pub(super) fn reciprocal_or(value: f64, otherwise: f64) -> f64 {
    if value > 0.0 { 1.0 / value } else { otherwise }
}

/// A row's Jacobian without the motions that its bodies cannot make.
#[inline]
fn moving_parts(measure: &Measure, [a, b]: [usize; 2], nodes: &[Node]) -> [DVec3; 2] {
    [measure.jacobian[0] * nodes[a].moves, measure.jacobian[1] * nodes[b].moves]
}

impl Node {
    fn new(place: u32, state: &BodyState) -> Self {
        let inverse_mass = widened([state.inverse_mass, state.inverse_mass, state.inverse_inertia, 0.0]);
        Self {
            place,
            inverse_mass,
            mass: inverse_mass.map(|inverse| reciprocal_or(inverse, 1.0)),
            moves: inverse_mass.map(|inverse| f64::from(inverse > 0.0)),
            previous: widened(state.motion()),
            ..Self::default()
        }
    }
}

impl Whole {
    fn of(nodes: &[Node], island_mass: f64, motor_speeds: f32, context: &Context) -> Self {
        let mut mass = DVec3::ZERO;
        let mut momentum = DVec2::ZERO;
        let [mut low, mut high] = [DVec2::MAX, DVec2::MIN];
        for node in nodes {
            let state = context.start.at(node.place);
            mass += node.mass * node.moves;
            momentum += (node.previous * node.mass * node.moves).truncate();
            low = low.min(state.center - f64::from(state.radius));
            high = high.max(state.center + f64::from(state.radius));
        }
        let squared_reach = low.distance_squared(high);
        let linear = island_mass + mass.z * reciprocal_or(squared_reach, 0.0);
        Self {
            inverse_mass: DVec3::new(linear, linear, mass.z + island_mass * squared_reach)
                .map(|mass| reciprocal_or(mass, 0.0)),
            velocity: (momentum * reciprocal_or(mass.x, 0.0)).extend(0.0),
            motor_speeds,
        }
    }
}

impl System {
    /// Starts a step with the bodies that the pattern was found for, and no rows.
    pub fn start(&mut self, bodies: &[u32], island_mass: f64, motor_speeds: f32, context: &Context) {
        self.body_count = bodies.len();
        self.nodes.resize(bodies.len(), Node::default());
        for (&place, &position) in bodies.iter().zip(&self.pattern.position_of) {
            self.nodes[position as usize] = Node::new(place, context.start.at(place));
        }
        self.whole = Whole::of(&self.nodes, island_mass, motor_speeds, context);
        self.rows.clear();
        self.terms.clear();
    }

    /// The nodes of two bodies. `node_of` gives the number in the pattern of each body that is not a stand-in.
    pub fn nodes_of(&mut self, bodies: [u32; 2], node_of: &[u32], context: &Context) -> [usize; 2] {
        bodies.map(|body| match node_of.get(body as usize) {
            Some(&node) => self.pattern.position_of[node as usize] as usize,
            None => {
                self.nodes.push(Node::new(body, context.start.at(body)));
                self.nodes.len() - 1
            }
        })
    }

    /// Adds a row, which moves its bodies by `lever` for each unit of its coordinate.
    pub fn add_row(&mut self, nodes: [usize; 2], measure: Measure, lever: f32, context: &Context) -> Row {
        let is_own = nodes.map(|node| node < self.body_count);
        let ends = nodes.map(|node| &self.nodes[node]);
        let squares = [0, 1].map(|side| measure.jacobian[side] * measure.jacobian[side] * ends[side].moves);
        let responses = [0, 1].map(|side| squares[side].dot(ends[side].inverse_mass));
        let mass = reciprocal_or(responses[0] + responses[1], 0.0);
        let whole_mass = reciprocal_or((squares[0] + squares[1]).dot(self.whole.inverse_mass), 0.0);
        let closing_rate = context.inputs.tuning.closing_speed / lever;
        let closing_impulse = whole_mass * f64::from(closing_rate);

        // Rows that only hold can all be satisfied at once, by rest. A moving stand-in may ask for the impossible, and would put
        // in any amount of energy. So a row on one can bring the whole island to its speed in a substep, and bear the
        // start of the machine's own motors, but do little more.
        let mut strength = f64::INFINITY;
        if (0..2).any(|side| !is_own[side] && ends[side].previous != DVec3::ZERO) {
            let parting =
                measure.rate([0, 1].map(|side| if is_own[side] { self.whole.velocity } else { ends[side].previous }));
            strength = closing_impulse + whole_mass * (parting.abs() + f64::from(self.whole.motor_speeds / lever));
            // Otherwise a jam would call for a boost, whose shorter substeps would make it push harder still.
            strength *= f64::from(context.inputs.tuning.substeps_with(1.0)) / f64::from(context.substep.count);
        }
        let row = Row {
            nodes,
            block: (is_own == [true; 2]).then(|| self.pattern.block_between(nodes[0] as u32, nodes[1] as u32)),
            measure,
            responses: responses.map(|response| response as f32),
            mass,
            rigid: if RIGIDITY * whole_mass < MOST_STIFFNESS * mass {
                RIGIDITY * whole_mass
            } else {
                MOST_STIFFNESS * mass
            },
            closing_rate,
            closing_impulse,
            strength,
            ..Row::default()
        };
        self.rows.push(row);
        row
    }

    /// Adds a term to the last row, with the impulse that it had in the last step.
    pub fn add_term(&mut self, role: Role, stiffness: f64, most: f64, impulse: f32) {
        self.terms.push(Term::new(self.rows.len() - 1, role, stiffness, most, impulse.into()));
    }

    /// Starts a pass from the velocities that the lanes have left.
    pub fn read_velocities(&mut self, bodies: PackBodies) {
        for node in &mut self.nodes {
            node.free_velocity = widened(bodies.velocity(node.place)) + (node.kept - node.impulse) * node.inverse_mass;
        }
        for row in &mut self.rows {
            row.free_rate = row.measure.rate(row.nodes.map(|node| self.nodes[node].free_velocity));
        }
    }

    /// Finds the change of the velocities, with each term held or free as it is now.
    pub fn solve(&mut self, must_factor: bool) {
        for row in &mut self.rows {
            row.stiffness = 0.0;
            row.impulse = 0.0;
        }
        for term in &self.terms {
            let row = &mut self.rows[term.row];
            row.stiffness += if term.held.is_none() { term.stiffness } else { 0.0 };
            row.impulse += term.impulse_at(row.free_rate);
        }
        if must_factor {
            self.factor();
        }
        std::mem::swap(&mut self.change, &mut self.last_change);
        self.change.clear();
        self.change.extend(
            self.nodes.iter().map(|node| DVec3::Z * node.ballast.impulse(node.previous.z, node.free_velocity.z)),
        );
        for row in &self.rows {
            let mut push = |measure: &Measure, impulse: f64| {
                (0..2).for_each(|side| self.change[row.nodes[side]] += measure.jacobian[side] * impulse);
            };
            if row.impulse != 0.0 {
                push(&row.measure, row.impulse);
            }
            if row.sway.mass > 0.0 {
                let (across, ends) = (row.measure.across(), row.nodes.map(|node| &self.nodes[node]));
                let [previous, free] =
                    [ends.map(|end| end.previous), ends.map(|end| end.free_velocity)].map(|ends| across.rate(ends));
                push(&across, row.sway.impulse(previous, free));
            }
        }
        self.change.iter_mut().zip(&self.nodes).for_each(|(change, node)| *change *= node.moves);
        self.matrix.solve(&self.pattern, &mut self.change);
        for row in &mut self.rows {
            row.last_rate = row.rate;
            row.rate = row.free_rate + row.measure.rate([self.change[row.nodes[0]], self.change[row.nodes[1]]]);
            row.impulse = 0.0;
        }
        for term in &mut self.terms {
            let row = &mut self.rows[term.row];
            term.rate = row.rate;
            term.impulse = term.impulse_at(row.rate);
            row.impulse += term.bounded_impulse();
        }
    }

    fn factor(&mut self) {
        let masses = || self.nodes[..self.body_count].iter().map(|node| node.mass + DVec3::Z * node.ballast.mass);
        self.matrix.start_from(&self.pattern, masses());
        for row in &self.rows {
            if row.stiffness > 0.0 {
                self.matrix.add_row(
                    row.nodes,
                    row.block,
                    moving_parts(&row.measure, row.nodes, &self.nodes),
                    row.stiffness,
                );
            }
            if row.sway.mass > 0.0 {
                self.matrix.add_row(
                    row.nodes,
                    row.block,
                    moving_parts(&row.measure.across(), row.nodes, &self.nodes),
                    row.sway.mass,
                );
            }
        }
        self.matrix.factor(&self.pattern, masses());
    }

    /// Gives a row its bodies' new places. The part `kept` of its last impulse stays where it acted, and is not solved again.
    pub fn move_row(&mut self, row: usize, measure: Measure, kept: f64) {
        let row = &mut self.rows[row];
        for side in 0..2 {
            // Only the difference is needed. The rest lies along the row, and the next solve takes it in.
            self.nodes[row.nodes[side]].kept += (row.measure.jacobian[side] - measure.jacobian[side]) * kept;
        }
        row.measure = measure;
    }

    pub fn sum_impulses(&mut self) {
        self.rows.iter_mut().for_each(|row| row.impulse = 0.0);
        self.terms.iter().for_each(|term| self.rows[term.row].impulse += term.bounded_impulse());
    }

    /// Whether the last solve has left a term wrongly held or free.
    pub fn is_inconsistent(&self) -> bool {
        self.terms.iter().any(|term| {
            let row = &self.rows[term.row];
            let held = term.called_for(SLACK * f64::from(row.closing_rate), row.mass);
            held != term.held && (held.is_none() || term.bounds[0] < term.bounds[1])
        })
    }

    /// Holds and frees terms as the last solve calls for. Returns whether any has changed from one to the other, and whether any
    /// is held at a bound that has moved. With `only_harmful`, each term changes at most twice in all.
    pub fn follow_terms(&mut self, only_harmful: bool) -> [bool; 2] {
        let [mut has_switched, mut has_moved] = [false; 2];
        for term in &mut self.terms {
            let row = &self.rows[term.row];
            let slack = SLACK * f64::from(row.closing_rate);
            let held = term.called_for(slack, row.mass);
            let switches = held.is_some() != term.held.is_some();
            if !switches || !only_harmful || term.is_harmful(held) {
                term.held = held;
                has_switched |= switches;
            }
            has_moved |= term.has_moved(slack * row.mass);
        }
        [has_switched, has_moved]
    }

    /// Goes back along the way from the solve before the last, to where the energy is least, and holds and frees terms as
    /// they are there.
    ///
    /// The terms' laws make the system the least of a convex energy, and each solve is a step of Newton's method on that. At the
    /// share `t` of the step, its slope is `(t - 1) e^T M e - sum (p(t) - q) J e`, where `e` is the step and `q` the solve's impulse.
    pub fn search_back(&mut self) {
        let steps = self.change.iter().zip(&self.last_change).map(|(&to, &from)| to - from);
        let mut inertia: f64 = steps
            .zip(&self.nodes)
            .map(|(step, node)| (step * step).dot(node.mass + DVec3::Z * node.ballast.mass))
            .sum();
        for row in self.rows.iter().filter(|row| row.sway.mass > 0.0) {
            let across = row.measure.across().rate(row.nodes.map(|node| self.change[node] - self.last_change[node]));
            inertia += row.sway.mass * across * across;
        }
        let [mut low, mut high, mut share] = [0.0, 1.0, 1.0];
        for _ in 0..MOST_SEARCHES {
            let [mut slope, mut curvature] = [(share - 1.0) * inertia, inertia];
            for term in &self.terms {
                let row = &self.rows[term.row];
                let step = row.rate - row.last_rate;
                let mut there = *term;
                there.settle_at(row.last_rate + share * step);
                slope -= (there.impulse - term.impulse) * step;
                curvature += if there.held.is_none() { term.stiffness * step * step } else { 0.0 };
            }
            if slope.abs() <= 1e-3 * inertia || high == low {
                break;
            }
            *(if slope > 0.0 { &mut high } else { &mut low }) = share;
            let newton = share - slope / curvature;
            share = if low < newton && newton < high { newton } else { 0.5 * (low + high) };
        }
        for (change, &from) in self.change.iter_mut().zip(&self.last_change) {
            *change = from + (*change - from) * share;
        }
        self.rows.iter_mut().for_each(|row| row.rate = row.last_rate + share * (row.rate - row.last_rate));
        self.terms.iter_mut().for_each(|term| term.settle_at(self.rows[term.row].rate));
        self.sum_impulses();
    }

    /// Ends a pass.
    pub fn write_velocities(&mut self, bodies: PackBodies) {
        for (node, &change) in self.nodes[..self.body_count].iter_mut().zip(&self.change) {
            node.impulse = change * node.mass + std::mem::take(&mut node.kept);
            bodies.set_velocity(node.place, (node.free_velocity + change).as_vec3().extend(0.0).into());
        }
    }

    pub fn end_substep(&mut self, bodies: PackBodies) {
        for row in &mut self.rows {
            row.load = row.impulse;
            row.total += row.impulse;
        }
        self.terms.iter_mut().for_each(Term::remember);
        self.nodes.iter_mut().for_each(|node| node.previous = widened(bodies.velocity(node.place)));
        self.keep_ballast();
    }

    pub fn keep_ballast(&mut self) {
        self.rows.iter_mut().for_each(|row| row.sway.end_substep());
        self.nodes.iter_mut().for_each(|node| node.ballast.end_substep());
    }
}
