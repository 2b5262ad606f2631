//! The impulses of an instant collision between one body and all that it touches.
//!
//! Each point has the constraint `n . (v + w perp(r) - v' - w' perp(r')) >= 0`, whose effective mass is
//! `1 / (1/m + 1/m' + (r x n)^2 / I + (r' x n)^2 / I')`, and a friction row along the tangent. Projected Gauss-Seidel
//! solves them together.
//!
//! Without friction, that projects the velocities onto those that the contacts allow. A bounce adds `restitution` times
//! the same change again. At 1 it is then a reflection, so however many points take part it cannot gain energy.

use super::contact::Contact;
use crate::sort;
use glam::Vec2;
use skerry2d_solver::BodyState;
use skerry2d_solver::lanes::Float;

/// The two points under a tall, thin body settle slowly.
const MOST_ITERATIONS: usize = 100;
/// Among several loose bodies the solver of the next step, which knows their other contacts too, does the rest.
const CROWD_ITERATIONS: usize = 10;
/// A reflection may throw a body at another contact, as it does a ball that is struck against a wall. That is then reflected
/// too, up to this many times.
const MOST_REFLECTIONS: usize = 16;
/// An approach of less than this share of the first is what the iterations have left, and does not bounce.
const LEAST_REBOUND: f32 = 1e-3;
/// Iterations end when none changes an impulse by more than this share of the largest.
const SETTLED: f32 = 1e-5;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Twist {
    pub linear: Vec2,
    pub angular: f32,
}

/// A body in the collision.
#[derive(Clone, Copy, Debug)]
pub(super) struct Party {
    pub body: u32,
    inverse_mass: f32,
    inverse_inertia: f32,
    pub velocity: Twist,
}

impl Party {
    fn new(body: u32, pose: &BodyState) -> Self {
        Self {
            body,
            inverse_mass: pose.inverse_mass,
            inverse_inertia: pose.inverse_inertia,
            velocity: Twist::default(),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Row {
    /// Which of the contacts, and which of its points.
    pub source: [usize; 2],
    /// The obstacle, among the parties.
    party: usize,
    arms: [Vec2; 2],
    /// The normal, then the tangent. The two arrays below follow it.
    axes: [Vec2; 2],
    masses: [f32; 2],
    pub impulses: [f32; 2],
    friction: f32,
    restitution: f32,
    surface_speed: f32,
    /// How fast the point closed before the collision.
    pub approach: f32,
    /// The normal impulse without friction.
    compression: f32,
    /// The impulses before the present round.
    earlier: [f32; 2],
}

/// The swept body is the first of the parties.
#[derive(Debug, Default)]
pub(super) struct ImpulseSolver {
    pub parties: Vec<Party>,
    pub rows: Vec<Row>,
    /// The obstacles' bodies, ascending, each with its place among the parties once it has one.
    obstacles: Vec<(u32, Option<usize>)>,
}

impl ImpulseSolver {
    /// Makes the rows of some contacts, of which there must be one. `bodies_of` names a contact's two bodies.
    pub fn set_up(&mut self, contacts: &[Contact], bodies_of: impl Fn(&Contact) -> [u32; 2]) {
        self.parties.clear();
        self.rows.clear();
        self.obstacles.clear();
        self.obstacles.extend(contacts.iter().map(|contact| (bodies_of(contact)[1], None)));
        sort::unstable_by(&mut self.obstacles, Ord::cmp);
        self.parties.push(Party::new(bodies_of(&contacts[0])[0], &contacts[0].poses[0]));
        for (index, contact) in contacts.iter().enumerate() {
            let party = self.enroll(bodies_of(contact)[1], &contact.poses[1]);
            if contact.is_backed {
                self.parties[party].inverse_mass = 0.0;
                self.parties[party].inverse_inertia = 0.0;
            }
            let axes = [contact.normal, -contact.normal.perp()];
            for (k, point) in contact.points().iter().enumerate() {
                self.rows.push(Row {
                    source: [index, k],
                    party,
                    arms: point.arms,
                    axes,
                    masses: [0.0; 2],
                    impulses: [0.0; 2],
                    friction: contact.friction,
                    restitution: contact.restitution.only(contact.bounces),
                    surface_speed: contact.traction.surface_speed,
                    approach: 0.0,
                    compression: 0.0,
                    earlier: [0.0; 2],
                });
            }
        }
    }

    /// An obstacle's place among the parties, which it joins if need be.
    fn enroll(&mut self, body: u32, pose: &BodyState) -> usize {
        let first = self.obstacles.partition_point(|&(other, _)| other < body);
        *self.obstacles[first].1.get_or_insert_with(|| {
            self.parties.push(Party::new(body, pose));
            self.parties.len() - 1
        })
    }

    /// Changes the parties' velocities from those before the collision to those after it.
    pub fn solve(&mut self, min_bounce_speed: f32) {
        for row in &mut self.rows {
            row.impulses = [0.0; 2];
            row.masses = row.axes.map(|axis| row.response(&self.parties, axis).reciprocal_or_zero());
            row.approach = -row.rate(&self.parties, 0);
        }
        let fastest = self.rows.iter().fold(0.0, |most: f32, row| most.at_least(row.approach));
        for round in 0..MOST_REFLECTIONS {
            let least = min_bounce_speed.at_least(LEAST_REBOUND * fastest);
            let bouncing = self.rows.iter().filter(|row| -row.rate(&self.parties, 0) > least);
            let restitution = bouncing.fold(0.0, |most: f32, row| most.at_least(row.restitution));
            if round > 0 && restitution == 0.0 {
                return;
            }
            self.add_impulses(|solver| solver.collide(restitution));
        }
    }

    /// Does `solve` from no impulses, and adds what it finds to those that there were.
    fn add_impulses(&mut self, solve: impl FnOnce(&mut Self)) {
        self.rows.iter_mut().for_each(|row| row.earlier = std::mem::take(&mut row.impulses));
        solve(self);
        self.rows.iter_mut().for_each(|row| row.impulses = [0, 1].map(|axis| row.impulses[axis] + row.earlier[axis]));
    }

    fn collide(&mut self, restitution: f32) {
        // First without friction, for the impulse that the bounce repeats.
        self.settle(false);
        self.rows.iter_mut().for_each(|row| row.compression = row.impulses[0]);
        if self.rows.iter().any(|row| row.friction > 0.0) {
            self.settle(true);
        }
        if restitution > 0.0 {
            for row in &mut self.rows {
                row.apply(&mut self.parties, 0, row.impulses[0] + restitution * row.compression);
            }
        }
    }

    /// Takes away whatever approach there is now, and adds that to the impulses.
    pub fn stop_approach(&mut self) {
        self.add_impulses(|solver| solver.settle(false));
    }

    fn settle(&mut self, with_friction: bool) {
        let is_crowd = self.rows.len() > 2 && self.parties[1..].iter().any(|party| party.inverse_mass > 0.0);
        for _ in 0..if is_crowd { CROWD_ITERATIONS } else { MOST_ITERATIONS } {
            let mut largest = 0.0_f32;
            let mut largest_change = 0.0_f32;
            for row in &mut self.rows {
                let pushing = (row.impulses[0] - row.masses[0] * row.rate(&self.parties, 0)).at_least(0.0);
                largest = largest.at_least(pushing);
                largest_change = largest_change.at_least(row.apply(&mut self.parties, 0, pushing).abs());
                if with_friction {
                    let slip = row.rate(&self.parties, 1) - row.surface_speed;
                    let rubbing = (row.impulses[1] - row.masses[1] * slip).within(row.friction * pushing);
                    largest_change = largest_change.at_least(row.apply(&mut self.parties, 1, rubbing).abs());
                }
            }
            if largest_change <= SETTLED * largest {
                return;
            }
        }
    }
}

impl Row {
    /// The inverse of the effective mass along an axis.
    fn response(&self, parties: &[Party], axis: Vec2) -> f32 {
        let give = |party: &Party, arm: Vec2| {
            let lever = arm.perp_dot(axis);
            party.inverse_mass + party.inverse_inertia * lever * lever
        };
        give(&parties[0], self.arms[0]) + give(&parties[self.party], self.arms[1])
    }

    /// The swept body's speed against the obstacle's along one of the axes.
    fn rate(&self, parties: &[Party], axis: usize) -> f32 {
        let at = |Twist { linear, angular }: Twist, arm: Vec2| linear + arm.perp() * angular;
        self.axes[axis].dot(at(parties[0].velocity, self.arms[0]) - at(parties[self.party].velocity, self.arms[1]))
    }

    /// Sets the impulse along one of the axes, and returns its change.
    fn apply(&mut self, parties: &mut [Party], axis: usize, impulse: f32) -> f32 {
        let change = impulse - std::mem::replace(&mut self.impulses[axis], impulse);
        for (party, arm, sign) in [(0, self.arms[0], 1.0), (self.party, self.arms[1], -1.0)] {
            let push = self.axes[axis] * (sign * change);
            let party = &mut parties[party];
            party.velocity.linear += push * party.inverse_mass;
            party.velocity.angular += arm.perp_dot(push) * party.inverse_inertia;
        }
        change
    }
}
