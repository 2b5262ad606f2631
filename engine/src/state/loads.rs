//! Keeps the forces that warm start the next step true to edits.

use super::{Need, State};
use crate::JointKind;
use crate::sort;
use glam::Vec2;
use skerry2d_solver::lanes::Float;
use std::collections::BTreeSet;
use std::f64::consts::{FRAC_PI_2, TAU};

/// A body that keeps less than this share of its mass is unloaded.
const LIGHTENED: f32 = 0.5;
/// The acceleration, in metres a second squared, from which a force that has lost its cause would kick a body.
const KICK: f32 = 40.0;
/// A body with more loaded joints than this is a hub, and to look at them all for each that it loses would be quadratic.
const SAMPLED_JOINTS: usize = 8;

impl State {
    /// Adds to what acts on a dynamic body throughout the next step. It wakes nothing.
    pub fn add_load(&mut self, body: u32, force: Vec2, torque: f32) {
        let props = &mut self.bodies.props[body as usize];
        if props.force == Vec2::ZERO && props.torque == 0.0 {
            self.bodies.forced.push(body);
        }
        props.force += force;
        props.torque += torque;
    }

    /// Has a body's axis locks hold it where it now is, and a character forget where it was.
    pub fn follow_teleport(&mut self, body: u32) {
        for joint in self.joints.of_body.edges(body) {
            // The joint may now be open. The lanes would close it by throwing its bodies, and in a long step leave no trace.
            self.joints.direct_steps.set(joint, self.joints.direct_steps[joint as usize].max(1));
            if self.joints.specs[joint as usize].kind == JointKind::AxisLock {
                let spec = &mut self.joints.specs[joint as usize];
                spec.rest = Some(spec.coordinate(&self.bodies));
            }
        }
    }

    /// Follows a change to what the body weighs, given its [`moving_mass`](Self::moving_mass) before.
    pub fn follow_loss_of_mass(&mut self, body: u32, before: f32) {
        let after = self.moving_mass(body);
        if after < LIGHTENED * before {
            self.unload(body, (before - after) * self.rules.usual_acceleration(), true);
        }
    }

    /// What a body's load calls for, as far as the settings allow it.
    #[inline]
    pub fn need_of(&self, body: u32) -> Need {
        let need = self.bodies.needs[body as usize];
        Need { factor: need.factor.at_most(self.rules.max_boost.into()), ..need }
    }

    /// The mass that the body's contacts and joints may be bearing.
    pub fn moving_mass(&self, body: u32) -> f32 {
        if self.bodies.options(body).enabled { self.bodies.details[body as usize].mass.mass } else { 0.0 }
    }

    /// Follows the loss of a force that acted on the body.
    ///
    /// What bore the force would start the next step by bearing it still, and throw the light bodies on its way. So their
    /// contacts and joints start from no force, and they from no boost. `always` includes `body` whatever it weighs.
    pub fn unload(&mut self, body: u32, force: f32, always: bool) {
        let heaviest = force / (KICK * self.rules.units_per_meter);
        let is_at_risk = |state: &Self, body: u32| {
            state.bodies.summaries[body as usize].mass < heaviest && !state.was_unloaded(body)
        };
        let mut pending = Vec::from_iter((always || is_at_risk(self, body)).then_some(body));
        let mut seen: BTreeSet<u32> = sort::inserted(pending.iter().copied());
        while let Some(body) = pending.pop() {
            self.bodies.needs.set(body, Default::default());
            let joints = Vec::from_iter(self.joints.of_body.edges(body));
            let mut neighbors = Vec::from_iter(joints.iter().flat_map(|&joint| self.joints.bodies(joint)));
            neighbors.retain(|&other| other != body);
            self.pairs.for_each_of(body, &self.shapes, |pairs, slot| {
                if std::mem::take(&mut pairs.impulses_mut(slot).forces) != [0.0; 3] {
                    neighbors.push(pairs.record(slot).other(body));
                }
            });
            pending.extend(neighbors.into_iter().filter(|&other| is_at_risk(self, other) && seen.insert(other)));
            // This comes last, or a neighbour with no other joint would seem to be unloaded already.
            for joint in joints {
                self.joints.impulses.iter_mut().for_each(|row| row[joint as usize].forces = [0.0; 4]);
            }
        }
    }

    /// Whether the body's joints, to judge by a few, have already lost the forces that they bore in the last step. Each of
    /// many cuts in a net would otherwise go through the whole net again.
    fn was_unloaded(&self, body: u32) -> bool {
        let bore_force = |&joint: &u32| self.joints.report(joint).force != Vec2::ZERO;
        let mut sample = self.joints.of_body.edges(body).filter(bore_force).take(SAMPLED_JOINTS).peekable();
        let is_unloaded = |joint: u32| self.joints.impulses_of(joint).iter().all(|row| row.forces == [0.0; 4]);
        sample.peek().is_some() && sample.all(is_unloaded)
    }

    /// Turns the one force of a joint that is kept in the world's frame, after its bodies were turned by `rotation`.
    pub fn turn_joint_force(&mut self, joint: u32, rotation: Vec2) {
        if self.joints.rows[joint as usize].point.is_some() {
            let [x, y, ..] = &mut self.joints.impulses[0][joint as usize].forces;
            [*x, *y] = rotation.rotate(Vec2::new(*x, *y)).into();
        }
    }

    /// Follows a jump in the body's angle. One of about a whole turn is an angle that wrapped, as those of `atan2` do, and
    /// must not wind a hinge's spring. Hinges with limits, and the other kinds, see to that themselves.
    pub fn follow_wrapped_angle(&mut self, body: u32, jump: f64) {
        let turn = TAU.copysign(jump);
        if (jump - turn).abs() > FRAC_PI_2 {
            return;
        }
        for joint in self.joints.of_body.edges(body) {
            let spec = &mut self.joints.specs[joint as usize];
            if spec.kind == JointKind::Revolute && spec.spring.is_some() && spec.limits.is_none() {
                let change = if spec.bodies[0].index == body { -turn } else { turn };
                spec.reference_angle = spec.reference_angle.map(|angle| angle + change);
            }
        }
    }
}
