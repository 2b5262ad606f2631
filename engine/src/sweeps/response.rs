//! What the contacts of an impact do to a body's velocity, and to its motion in the rest of the step.
//!
//! The two differ: the motion is the mean over the step, and includes what pushed the body out of overlaps. So the
//! collision is solved once for each, and the motion is then made to keep out of the surfaces exactly.

use super::contact::Contact;
use super::impact::Depths;
use super::impulses::{ImpulseSolver, Twist};
use super::search::Leg;
use super::slide::{HalfPlane, slide};
use crate::BodyType;
use crate::geometry::rotation_of;
use crate::sort;
use crate::state::State;
use glam::Vec2;
use skerry2d_broadphase::PairKey;
use skerry2d_solver::ContactImpulses;
use skerry2d_solver::lanes::Float;

/// A pressed body is pushed back to this share of its least distance, which leaves it room to slide.
const BACK_OUT_SHARE: f32 = 0.9;

#[derive(Debug, Default)]
pub(super) struct Response {
    solver: ImpulseSolver,
    planes: Vec<HalfPlane>,
    /// The indices of the contacts that can give way, in the order in which they do.
    yielding: Vec<usize>,
    /// By contact, its place in that list.
    turns: Vec<usize>,
}

fn least_bounce(state: &State) -> f32 {
    state.rules.tuning(state.dt).least_bounce(state.rules.gravity.length())
}

impl Response {
    /// Removes from `contacts` those that squeeze the body against the others, and calls `yields` for each. Dynamic
    /// obstacles give way first, then the fastest. What stands still never does. Only an obstacle that keeps its path can
    /// squeeze.
    pub fn relieve_jam(
        &mut self,
        state: &State,
        leg: &Leg,
        contacts: &mut Vec<Contact>,
        mut yields: impl FnMut(PairKey),
    ) {
        let is_dynamic = |contact: &Contact| !is_wall(state, contact);
        let closing_speed = |contact: &Contact| -contact.rate(&contact.points()[0], Vec2::ZERO, 0.0);
        let can_give_way =
            |contact: &Contact| !contact.gives_way && (is_dynamic(contact) || closing_speed(contact) > 0.0);
        let Self { planes, yielding, turns, .. } = self;
        yielding.clear();
        yielding.extend((0..contacts.len()).filter(|&index| can_give_way(&contacts[index])));
        sort::unstable_by(yielding, |&a, &b| {
            let by_kind = is_dynamic(&contacts[b]).cmp(&is_dynamic(&contacts[a]));
            by_kind.then(closing_speed(&contacts[b]).total_cmp(&closing_speed(&contacts[a]))).then(b.cmp(&a))
        });
        turns.clear();
        turns.resize(contacts.len(), usize::MAX);
        yielding.iter().enumerate().for_each(|(turn, &index)| turns[index] = turn);

        // The body is jammed if no shift keeps it ahead of all the surfaces that remain.
        let mut is_jammed_without = |count: usize| {
            planes.clear();
            for (contact, _) in
                contacts.iter().zip(&*turns).filter(|&(contact, &turn)| turn >= count && !contact.gives_way)
            {
                let plane = |point| HalfPlane { normal: contact.normal, least: -contact.rate(point, Vec2::ZERO, 0.0) };
                planes.extend(contact.points().iter().map(plane));
            }
            slide(leg.motion.shift, planes).is_none()
        };
        // One rigid body cannot close on another from two sides, so it carries what is wedged in it.
        let mut squeezing =
            contacts.iter().filter(|contact| !contact.gives_way).map(|contact| bodies_of(state, contact)[1]);
        let first = squeezing.next();
        if squeezing.all(|body| Some(body) == first) || !is_jammed_without(0) {
            return;
        }
        // Fewer surfaces never jam it more, so a bisection finds how many must give way.
        let count = yielding.partition_point(|&index| is_jammed_without(turns[index]));
        yielding[..count].iter().for_each(|&index| yields(contacts[index].key()));
        let mut turns = turns.iter();
        contacts.retain(|_| turns.next().is_some_and(|&turn| turn >= count));
    }

    /// Solves the collision at `time` for the velocities. Gives each dynamic body's velocity at the end of the step.
    pub fn new_velocities(
        &mut self,
        state: &State,
        contacts: &[Contact],
        time: f32,
    ) -> impl Iterator<Item = (u32, Twist)> {
        self.solver.set_up(contacts, |contact| bodies_of(state, contact));
        // The fall after the impact takes no part in it. A bounce would turn it into height.
        let swept = self.solver.parties[0].body;
        let later_change = |body: u32| {
            let own = &state.bodies.states[body as usize];
            // Joints may have stopped an obstacle since, as a limit does a flipper. It strikes at the pace of its path.
            if body != swept && state.joints.of_body.len(body) > 0 && state.bodies.summaries[body as usize].yields {
                let travel = &state.caches.travels[body as usize];
                let linear = own.velocity - travel.shift / state.dt;
                return Twist { linear, angular: own.angular_velocity - travel.turn / state.dt };
            }
            Twist { linear: gravity_kick(state, body, swept) * (1.0 - time), angular: 0.0 }
        };
        for party in &mut self.solver.parties {
            let body = &state.bodies.states[party.body as usize];
            let Twist { linear, angular } = later_change(party.body);
            party.velocity = Twist { linear: body.velocity - linear, angular: body.angular_velocity - angular };
        }
        self.solver.solve(least_bounce(state));
        for party in &mut self.solver.parties {
            let Twist { linear, angular } = later_change(party.body);
            party.velocity.linear += linear;
            party.velocity.angular += angular;
        }
        self.solver.stop_approach();
        self.dynamic_parties(state)
    }

    /// What [`new_velocities`](Self::new_velocities) applied through one of the contacts.
    pub fn impulses(&self, index: usize, contact: &Contact) -> ContactImpulses {
        let mut impulses = ContactImpulses::default();
        let rows = &self.solver.rows[self.solver.rows.partition_point(|row| row.source[0] < index)..];
        for row in rows.iter().take_while(|row| row.source[0] == index) {
            let [normal, tangent] = row.impulses;
            impulses.totals[row.source[1]] = normal;
            impulses.totals[2] += tangent;
            let is_hit = normal > 0.0 && !contact.is_loaded;
            impulses.impact_speed = impulses.impact_speed.at_least(row.approach.only(is_hit));
        }
        impulses
    }

    /// Solves the same collision for the motions, which `leg_of` gives. Gives each dynamic body's shift and turn.
    pub fn new_motions(
        &mut self,
        state: &State,
        time: f32,
        leg_of: impl Fn(u32) -> Leg,
    ) -> impl Iterator<Item = (u32, Twist)> {
        let dt = state.dt;
        // The mean velocity of a fall is that of the middle of the step.
        let swept = self.solver.parties[0].body;
        let mean_fall = |body: u32| gravity_kick(state, body, swept) * (0.5 - time);
        for party in &mut self.solver.parties {
            let motion = leg_of(party.body).motion;
            party.velocity = Twist { linear: motion.shift / dt - mean_fall(party.body), angular: motion.turn / dt };
        }
        self.solver.solve(least_bounce(state));
        for party in &mut self.solver.parties {
            let Twist { linear, angular } = party.velocity;
            party.velocity = Twist { linear: (linear + mean_fall(party.body)) * dt, angular: angular * dt };
        }
        self.dynamic_parties(state)
    }

    fn dynamic_parties(&self, state: &State) -> impl Iterator<Item = (u32, Twist)> {
        let parties = self.solver.parties.iter().filter(|party| state.bodies.summaries[party.body as usize].yields);
        parties.map(|party| (party.body, party.velocity))
    }

    /// The motion nearest to `wanted` that takes the body no deeper, and if it can also out of its overlaps. There
    /// may be none.
    pub fn keep_out(&mut self, state: &State, contacts: &[Contact], time: f32, wanted: Twist) -> Option<Twist> {
        let most_push = state.rules.tuning(state.dt).max_push_speed * state.dt;
        // A dynamic obstacle may not pin a body that is too deep in a wall, or the body would creep through it.
        let is_too_deep =
            contacts.iter().any(|contact| contact.least_separation() < Depths::of(state, contact.parts).min_distance);
        // Each attempt asks for less: a turn, the most push, and whether only the walls count.
        let attempts = [
            (wanted.angular, most_push, false),
            (wanted.angular, most_push, true),
            (wanted.angular, 0.0, false),
            (0.0, 0.0, false),
        ];
        for (turn, most_push, walls_only) in attempts.into_iter().filter(|&(.., walls_only)| !walls_only || is_too_deep)
        {
            self.planes.clear();
            for contact in contacts.iter().filter(|contact| !walls_only || is_wall(state, contact)) {
                let deepest = BACK_OUT_SHARE * Depths::of(state, contact.parts).min_distance;
                for point in contact.points() {
                    // The overlap of a lasting contact is the solver's spring, and is left to it.
                    let goal = if contact.is_loaded { point.separation.at_most(0.0).at_least(deepest) } else { 0.0 };
                    let rise = ((goal - point.separation) / (1.0 - time)).at_most(most_push);
                    // The point's separation must grow by `rise`. The rest of its rate is `normal . shift`.
                    let least = rise - contact.rate(point, Vec2::ZERO, turn);
                    self.planes.push(HalfPlane { normal: contact.normal, least });
                    if contact.motion.turn != 0.0 {
                        // A surface that turns curves into a straight path, so the path must also end outside it.
                        let normal = rotation_of((contact.motion.turn * (1.0 - time)).into()).rotate(contact.normal);
                        let carried = contact.motion.carrying(contact.poses[0].center, time);
                        let spin = contact.normal.dot(point.arms[0].perp()) * (turn - contact.motion.turn);
                        self.planes.push(HalfPlane { normal, least: rise + normal.dot(carried) - spin });
                    }
                }
            }
            if let Some(linear) = slide(wanted.linear, &self.planes) {
                return Some(Twist { linear, angular: turn });
            }
        }
        None
    }
}

fn is_wall(state: &State, contact: &Contact) -> bool {
    state.solids().kind_of(contact.parts[1]) != BodyType::Dynamic
}

fn bodies_of(state: &State, contact: &Contact) -> [u32; 2] {
    contact.parts.map(|part| state.shapes.body(part))
}

/// The velocity that gravity has given a body in this step. The `swept` one falls freely, and so does one that is fast. A
/// slow one is taken to rest on something.
fn gravity_kick(state: &State, body: u32, swept: u32) -> Vec2 {
    let props = &state.bodies.props[body as usize];
    let travel = state.caches.travels[body as usize].distance();
    let falls = state.bodies.states[body as usize].inverse_mass > 0.0
        && (travel > props.safe_travel || (body == swept && travel > 0.0));
    state.rules.gravity * (props.gravity_scale * state.dt).only(falls)
}
