//! A joint's rows in a machine's system.
//!
//! Only the biased pass closes errors. The relaxing pass solves from the same free velocities, so none of the closing speed is
//! kept, and its impulses are the true load.

use super::geometry::{Geometry, widened, with_source};
use super::measures::{allowed_error, lever};
use super::system::{Row, System, reciprocal_or};
use super::terms::{Role, Term, allowed_rates};
use crate::coloring::Link;
use crate::kernels::block::Context;
use crate::lanes::{Float, Record, flushed};
use crate::passes::Pass;
use crate::records::joint::{Drive, RECORD_OF, ROW_KINDS, RowImpulses, RowKind};
use crate::softness::Spring;
use crate::step::Substep;
use crate::tables::PackBodies;
use glam::{DVec2, DVec3, Vec2};
use std::ops::Range;

/// The share of an error that one substep closes, unless that would be too fast.
const CLOSING_SHARE: f32 = 0.5;
/// A joint with this many times the error that is allowed counts as open. Short of that it takes any blow.
const OPEN_STRAIN: f32 = 4.0;
/// The share of its impulse that a joint keeps where it acted. With all of it, a chain that whips gains energy.
const IMPULSE_KEPT: f64 = 0.98;

/// The one or two rows of one kind in one joint.
pub(super) struct Joint {
    pub kind: RowKind,
    /// In its schedule.
    index: u32,
    pub link: Link,
    geometry: Geometry,
    /// A driven point has a spring or a motor on each row, and they share the force.
    drive: Drive,
    /// What each row of a driven point aims at.
    velocity: Option<Vec2>,
    pub rows: Range<usize>,
    terms: Range<usize>,
    /// The distance from each centre of mass to its anchor.
    arms: [f32; 2],
    spring: Spring<f32>,
    /// The error that a unit impulse in each substep would leave in the lanes, over the error that is allowed there.
    strain_per_impulse: f32,
    allowed_error: f32,
}

impl Joint {
    /// Adds the rows of a link to a system.
    pub fn new(kind: RowKind, index: u32, link: Link, node_of: &[u32], system: &mut System, context: &Context) -> Self {
        let Context { inputs, substep, .. } = context;
        let nodes = system.nodes_of(link.local, node_of, context);
        let joint = &inputs.joints[link.item as usize];
        let geometry = with_source(link, context, |source| Geometry::load(kind, source));
        let into_rows = |vector: Vec2| Vec2::new(vector.dot(geometry.axis()), geometry.axis().perp_dot(vector));
        let mut drive = *joint.drive(kind);
        let mut velocity = None;
        if let Some((point, [hertz, damping_ratio])) =
            joint.point.filter(|_| kind == RowKind::Point).and_then(|point| point.spring.map(|spring| (point, spring)))
        {
            drive = Drive { hertz, damping_ratio, max_motor_force: point.max_force, ..Drive::FREE };
            velocity = Some(into_rows(context.start.at(link.local[0]).rotation.rotate(point.velocity)));
        }

        let impulses =
            inputs.row_impulses[RECORD_OF[kind as usize]][link.item as usize].forces.map(|force| force * substep.h);
        let [first_row, first_term] = [system.rows.len(), system.terms.len()];
        let measures = geometry.measure([[0.0; 4]; 2]);
        let mut responses = [0.0_f32; 2];
        for axis in 0..if kind == RowKind::Point { 2 } else { 1 } {
            let row = system.add_row(nodes, measures[axis], lever(kind, link, context), context);
            responses = [0, 1].map(|side| responses[side].at_least(row.responses[side]));
            let impulses =
                if kind == RowKind::Point { [into_rows(Vec2::from_slice(&impulses))[axis]; 4] } else { impulses };
            add_terms(system, &row, &drive, velocity.is_some(), impulses, substep.h);
        }
        let in_lanes = with_source(link, context, |source| source.softness([responses]));
        let allowed_error = allowed_error(kind, link, context);
        Self {
            kind,
            index,
            link,
            geometry,
            drive,
            velocity,
            rows: first_row..system.rows.len(),
            terms: first_term..system.terms.len(),
            arms: joint.anchors.map(Vec2::length),
            spring: Spring::new(drive.hertz, drive.damping_ratio, substep.h),
            strain_per_impulse: in_lanes.give_per_speed() * (responses[0] + responses[1]) / allowed_error,
            allowed_error,
        }
    }

    /// Follows the bodies to where they are now.
    ///
    /// The impulse that moved them there acted where they were. Keeping it so conserves energy and angular momentum, as in
    /// RATTLE (Andersen, 1983). But what it had beyond the joint's load went to close errors, and is dropped.
    pub fn measure(&self, system: &mut System, bodies: PackBodies) {
        let measures = self.geometry.measure(self.link.local.map(|body| bodies.delta(body)));
        let rows = &system.rows[self.rows.clone()];
        let [impulse, load] = rows
            .iter()
            .fold([0.0; 2], |[impulse, load], row| [impulse + row.impulse * row.impulse, load + row.load * row.load]);
        let share = IMPULSE_KEPT * if impulse > load { (load / impulse).sqrt() } else { 1.0 };
        self.rows
            .clone()
            .zip(measures)
            .for_each(|(row, measure)| system.move_row(row, measure, share * system.rows[row].impulse));
    }

    /// The share of its error that the biased pass would close in a second.
    fn closing_share(&self, rows: &[Row], substep: &Substep) -> f32 {
        (CLOSING_SHARE * substep.inverse_h).at_most(rows[0].closing_rate / self.error(rows))
    }

    /// The rate at which the biased pass would close it, as a share of the highest.
    pub fn haste(&self, system: &System, substep: &Substep) -> f32 {
        let rows = &system.rows[self.rows.clone()];
        self.closing_share(rows, substep) * self.error(rows) / rows[0].closing_rate
    }

    /// Sets each term's target and bounds for a pass. Returns whether that has freed a term.
    ///
    /// `haste` is the sum for all the machine's joints, whose speeds may add up along a chain.
    pub fn aim(&self, system: &mut System, pass: Pass, haste: f32, substep: &Substep, bodies: PackBodies) -> bool {
        let rows = &system.rows[self.rows.clone()];
        let error = self.error(rows);
        let mut closing_share = 0.0;
        let mut drifts = [0.0; 2];
        if let Pass::Solve = pass {
            drifts = self.drifts(system, substep, bodies);
            closing_share = self.closing_share(rows, substep);
        }
        let mut has_freed = false;
        let is_closing = closing_share > 0.0 && error > OPEN_STRAIN * self.allowed_error;
        for term in &mut system.terms[self.terms.clone()] {
            let axis = term.row - self.rows.start;
            let row = &rows[axis];
            let value = row.measure.value;
            let rates = allowed_rates(&self.drive, value, substep.inverse_h, |error| error * closing_share);
            let [least, most] = rates.map(|rate| rate - drifts[axis]);
            term.target = f64::from(match (term.role, self.velocity) {
                (Role::Spring, velocity) => {
                    let pull = self.spring.softness.bias_rate * (self.drive.rest - value);
                    let target = velocity.map_or(0.0, |velocity| velocity[axis]) + pull;
                    if let Pass::Solve = pass { target } else { self.spring.relaxed(term.target as f32, target) }
                }
                (_, Some(velocity)) => velocity[axis],
                // A limit outranks a motor.
                (Role::Motor, _) => self.drive.motor_speed.at_least(least).at_most(most),
                (Role::Lower | Role::Lock, _) => least,
                (Role::Upper, _) => most,
            });
            if term.role.is_rigid() {
                // Something may be in an open joint's way. So it adds to its load only what could close it if nothing were.
                let most = term.bounded_impulse().abs() + row.closing_impulse * f64::from(haste);
                term.bounds = term.role.bounds(if is_closing && most < row.strength { most } else { row.strength });
                has_freed |= term.held.take_if(|side| term.bounds[*side].is_infinite()).is_some();
            }
        }
        has_freed
    }

    /// Gives each row of a driven point the force that the other leaves, since the limit is on their length.
    pub fn share_force(&self, system: &mut System, h: f32) {
        if self.velocity.is_none() || self.terms.is_empty() {
            return;
        }
        let most = f64::from(self.drive.max_motor_force) * f64::from(h);
        let terms = &mut system.terms[self.terms.clone()];
        // A held term takes one step of projected Gauss-Seidel, which turns the force against the slip.
        let mass =
            reciprocal_or(system.rows[self.rows.clone()].iter().map(|row| reciprocal_or(row.mass, 0.0)).sum(), 0.0);
        let step = |term: &Term| {
            (term.memory - term.impulse - term.stiffness * (term.rate - term.target))
                * mass
                * reciprocal_or(mass + term.stiffness, 0.0)
        };
        let wanted = DVec2::from([0, 1].map(|axis| terms[axis].impulse + step(&terms[axis]))).clamp_length_max(most);
        for (term, other) in terms.iter_mut().zip([wanted.y, wanted.x]) {
            let left = most * most - other * other;
            term.bounds = term.role.bounds(if left > 0.0 { left.sqrt() } else { 0.0 });
        }
    }

    /// The gap between a pin's anchors, or how far a coordinate is beyond its limits.
    fn error(&self, rows: &[Row]) -> f32 {
        rows.iter().map(|row| self.drive.overrun(row.measure.value)).map(|error| error * error).sum::<f32>().sqrt()
    }

    /// The rate at which each row would stray in the next substep though its own rate were zero, since its bodies go
    /// straight while its anchors turn.
    fn drifts(&self, system: &System, substep: &Substep, bodies: PackBodies) -> [f32; 2] {
        let mut drifts = [0.0; 2];
        if self.kind == RowKind::Angle {
            return drifts;
        }
        let rows = &system.rows[self.rows.clone()];
        let velocities = rows[0].nodes.map(|node| system.nodes[node].previous);
        let ahead = [0, 1].map(|side| -> Record {
            let delta = widened(bodies.delta(self.link.local[side])) + velocities[side] * f64::from(substep.h);
            delta.as_vec3().extend(0.0).into()
        });
        for ((drift, row), later) in drifts.iter_mut().zip(rows).zip(self.geometry.measure(ahead)) {
            // Half the change of the rate. Unlike the change of the value, that keeps its digits in a short substep.
            *drift = 0.5 * (later.rate(velocities) - row.measure.rate(velocities)) as f32;
        }
        drifts
    }

    /// For each body, how much the moment of a unit impulse changes as the body turns by a radian, at most.
    #[inline]
    pub fn arms(&self, row: &Row) -> [f64; 2] {
        let arm = |side: usize| self.arms[side].at_least(row.measure.jacobian[side].z.abs() as f32).into();
        if self.kind == RowKind::Angle { [0.0; 2] } else { [arm(0), arm(1)] }
    }

    pub fn is_rope(&self) -> bool {
        self.kind == RowKind::Distance
    }

    /// Writes its result over that of the lanes.
    pub fn store(&self, system: &System, substep: &Substep, results: &mut [Vec<RowImpulses>; ROW_KINDS]) {
        let rows = &system.rows[self.rows.clone()];
        let Self { kind, index, .. } = *self;
        let mut forces = [0.0; 4];
        if kind == RowKind::Point {
            let impulse = self.geometry.axis().rotate(Vec2::new(rows[0].impulse as f32, rows[1].impulse as f32));
            impulse.write_to_slice(&mut forces);
        } else {
            for term in &system.terms[self.terms.clone()] {
                let impulse = term.bounded_impulse() as f32;
                forces[term.role.slot()] = if term.role == Role::Upper { -impulse } else { impulse };
            }
        }
        let total: DVec3 = rows.iter().map(|row| row.measure.jacobian[1] * row.total).sum();
        let [x, y, torque] = (total.as_vec3() * substep.inverse_dt).into();
        let has_rest = self.velocity.is_some() && self.drive.hertz > 0.0;
        let error =
            if has_rest { Vec2::new(rows[0].measure.value, rows[1].measure.value).length() } else { self.error(rows) };
        results[kind as usize][index as usize] = RowImpulses {
            forces: forces.map(|impulse| flushed(impulse * substep.inverse_h)),
            report: if kind == RowKind::Angle { [0.0, 0.0, torque, error] } else { [x, y, 0.0, error] },
        };
    }

    /// How far it is open, or would give in the lanes under its last load, over the error that is allowed.
    pub fn strain_in_lanes(&self, system: &System) -> f32 {
        let rigid = system.terms[self.terms.clone()].iter().filter(|term| term.role.is_rigid());
        let impulse = rigid.map(|term| term.impulse * term.impulse).sum::<f64>().sqrt() as f32;
        (impulse * self.strain_per_impulse).at_least(self.error(&system.rows[self.rows.clone()]) / self.allowed_error)
    }
}

/// Gives the last row its terms. `impulses` are those of the last step, by `Role::slot`.
fn add_terms(system: &mut System, row: &Row, drive: &Drive, is_driven_point: bool, impulses: [f32; 4], h: f32) {
    let most = f64::from(drive.max_motor_force) * f64::from(h);
    if drive.hertz > 0.0 {
        let stiffness = row.mass * f64::from(Spring::new(drive.hertz, drive.damping_ratio, h).stiffness);
        let most = if is_driven_point { most } else { f64::INFINITY };
        system.add_term(Role::Spring, if stiffness < row.rigid { stiffness } else { row.rigid }, most, impulses[0]);
    }
    if most > 0.0 && !(is_driven_point && drive.hertz > 0.0) {
        system.add_term(Role::Motor, row.rigid, most, impulses[1]);
    }
    let [low, high] = drive.limits;
    if low == high {
        return system.add_term(Role::Lock, row.rigid, row.strength, impulses[2]);
    }
    if low > -Drive::UNLIMITED {
        system.add_term(Role::Lower, row.rigid, row.strength, impulses[2]);
    }
    if high < Drive::UNLIMITED {
        system.add_term(Role::Upper, row.rigid, row.strength, -impulses[3]);
    }
}
