//! A contact's rows in a machine's system. They are those of the contact kernel, but rigid.

use super::geometry::{Measure, widened};
use super::system::System;
use super::terms::Role;
use crate::coloring::Link;
use crate::kernels::block::{Block, Context, Lanes};
use crate::kernels::contact::{ContactBlock, ContactRows};
use crate::lanes::{Float, MOST_LANES, flushed};
use crate::passes::Pass;
use crate::records::contact::ContactResult;
use crate::step::Substep;
use crate::tables::PackBodies;
use glam::{DVec3, Vec2};

/// Its rows have one term each. The points come first, then friction, and then any rolling resistance.
pub(super) struct Contact {
    /// Where its result goes.
    index: u32,
    /// The reference body first.
    bodies: [u32; 2],
    rows: ContactRows,
    first_row: usize,
    first_term: usize,
}

impl Contact {
    /// Adds a contact to a system.
    pub fn new(index: u32, link: Link, node_of: &[u32], system: &mut System, context: &Context) -> Self {
        let first = usize::from(ContactBlock::<f32>::is_flipped(context.inputs, link.item));
        let bodies = [link.local[first], link.local[1 - first]];
        let lanes = Lanes { links: &[link], bodies: &bodies.map(|body| [body; MOST_LANES]) };
        let rows = ContactBlock::<f32>::prepare((), &lanes, &Context { direct_contacts: &[], ..*context }).rows();
        let contact = Self { index, bodies, rows, first_row: system.rows.len(), first_term: system.terms.len() };

        let nodes = system.nodes_of(bodies, node_of, context);
        let mut add = |role: Role, direction: Vec2, levers: [f32; 2], most: Option<f32>, impulse: f32| {
            let side = |side: usize| direction.extend(levers[side]).as_dvec3();
            let row = system.add_row(nodes, Measure { value: 0.0, jacobian: [-side(0), side(1)] }, 1.0, context);
            system.add_term(role, row.rigid, most.map_or(row.strength, f64::from), impulse);
        };
        let [first, second, tangent, rolling] = rows.impulses;
        (0..rows.count).for_each(|point| add(Role::Lower, rows.normal, rows.levers[point], None, rows.impulses[point]));
        let limit = (rows.friction * (first + second)).at_most(rows.max_friction);
        add(Role::Motor, -rows.normal.perp(), rows.levers[2], Some(limit), tangent);
        if rows.rolling > 0.0 {
            add(Role::Motor, Vec2::ZERO, [1.0; 2], Some(rows.rolling * (first + second)), rolling);
        }
        system.terms[contact.first_term + rows.count].target = rows.surface_speed.into();
        contact
    }

    /// A gap may close within one substep and no faster. The biased pass pushes an overlap out, as fast as the lanes would.
    pub fn aim(&self, system: &mut System, pass: Pass, substep: &Substep, bodies: PackBodies) {
        let deltas: [DVec3; 2] = self.bodies.map(|body| widened(bodies.delta(body)));
        for point in 0..self.rows.count {
            let separation =
                self.rows.separations[point] + system.rows[self.first_row + point].measure.rate(deltas) as f32;
            let pushing = match pass {
                Pass::Solve => (separation * self.rows.bias_rate).at_least(-substep.max_push_speed),
                Pass::Relax => 0.0,
            };
            system.terms[self.first_term + point].target = (-(separation * substep.inverse_h).at_least(pushing)).into();
        }
    }

    /// Bounds friction and rolling resistance by the load of the last solve.
    pub fn follow_load(&self, system: &mut System) {
        let (points, rest) = system.terms[self.first_term..].split_at_mut(self.rows.count);
        let load: f64 = points.iter().map(|point| point.bounded_impulse()).sum();
        let (coulomb, cap) = (f64::from(self.rows.friction) * load, f64::from(self.rows.max_friction));
        rest[0].bounds = Role::Motor.bounds(if cap < coulomb { cap } else { coulomb });
        if self.rows.rolling > 0.0 {
            rest[1].bounds = Role::Motor.bounds(f64::from(self.rows.rolling) * load);
        }
    }

    /// Writes its impulses over those of the lanes, which have measured the rest.
    pub fn store(&self, system: &System, substep: &Substep, results: &mut [ContactResult]) {
        let count = self.rows.count;
        let offsets = [Some(0), (count == 2).then_some(1), Some(count), (self.rows.rolling > 0.0).then_some(count + 1)];
        let rows = offsets.map(|offset| offset.map(|offset| &system.rows[self.first_row + offset]));
        let forces = rows.map(|row| row.map_or(0.0, |row| flushed(row.impulse as f32 * substep.inverse_h)));
        let totals = rows.map(|row| row.map_or(0.0, |row| row.total as f32));
        // A speculative point that never pushed was not hit.
        let [first, second] =
            [0, 1].map(|point| if totals[point] > 0.0 { -self.rows.start_speeds[point] } else { 0.0 });
        results[self.index as usize].set_impulses(forces, totals, first.at_least(second));
    }
}
