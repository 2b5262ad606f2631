//! One pack for the islands of several worlds.
//!
//! A world of a few bodies fills a lane or two of each vector, and every pass waits on one long chain of arithmetic. So the packs
//! of several such worlds are copied into one, with their records, and solved together. Where islands are cut into packs changes
//! no result, so each world gets the bits that it would alone.

use crate::coloring::Link;
use crate::lanes::SimdLevel;
use crate::pack::{Graph, Pack, PackResults};
use crate::pool::hands::Hands;
use crate::records::body::{BodyProps, BodyState};
use crate::records::contact::{ContactImpulses, ContactResult, Manifold, Traction};
use crate::records::joint::{Joint, ROW_KINDS, RowImpulses};
use crate::step::{StepInputs, Tuning};
use crate::substeps::{Scratch, Worker};

/// Marks a stand-in's number until it is known how many bodies come before them all.
const STAND_IN: u32 = 1 << 31;

/// The copies, and then their results.
#[derive(Debug, Default)]
pub struct PooledPack {
    /// The constants of the first world, and whether it has tractions. The others must agree.
    terms: Option<(Tuning, bool)>,
    records: Records,
    stand_ins: Vec<BodyState>,
    stand_in_rows: Vec<u16>,
    /// A link's item is its record's index, so the links of one world have consecutive items.
    contacts: Vec<Link>,
    rows: [Vec<Link>; ROW_KINDS],
    pack: Pack,
    scratch: Scratch,
    /// By item.
    contact_results: Vec<ContactResult>,
    row_results: Vec<RowImpulses>,
}

/// What [`StepInputs`] borrows. A joint is copied for each of its rows.
#[derive(Debug, Default)]
struct Records {
    bodies: Vec<BodyState>,
    props: Vec<BodyProps>,
    manifolds: Vec<Manifold>,
    impulses: Vec<ContactImpulses>,
    tractions: Vec<Traction>,
    joints: Vec<Joint>,
    row_impulses: [Vec<RowImpulses>; 3],
}

/// Where one world's bodies, contacts and joint rows begin in a [`PooledPack`].
#[derive(Clone, Copy, Debug)]
pub struct Seat {
    body: usize,
    contact: usize,
    row: usize,
}

impl PooledPack {
    /// Forgets all worlds.
    pub fn clear(&mut self) {
        let Records { bodies, props, manifolds, impulses, tractions, joints, row_impulses } = &mut self.records;
        self.terms = None;
        [bodies, &mut self.stand_ins].into_iter().for_each(Vec::clear);
        props.clear();
        manifolds.clear();
        impulses.clear();
        tractions.clear();
        joints.clear();
        row_impulses.iter_mut().for_each(Vec::clear);
        self.rows.iter_mut().chain([&mut self.contacts]).for_each(Vec::clear);
        [&mut self.stand_in_rows, &mut self.pack.joint_rows].into_iter().for_each(Vec::clear);
        self.pack.free.clear();
        self.pack.small_islands.clear();
    }

    /// Takes in a copy of a world's pack, unless that needs more than the plain lanes or other constants.
    pub fn join(&mut self, pack: &mut Pack, graph: &Graph, inputs: &StepInputs) -> Option<Seat> {
        pack.plan(graph, &mut self.scratch.planner);
        let terms = (inputs.tuning, !inputs.tractions.is_empty());
        if pack.boost != 1.0 || !pack.fluids.is_empty() || *self.terms.get_or_insert(terms) != terms {
            return None;
        }
        let records = &mut self.records;
        let seat = Seat { body: records.bodies.len(), contact: records.manifolds.len(), row: records.joints.len() };
        let first_stand_in = self.stand_ins.len() as u32;
        let renumbered = |link: &Link, item: usize| {
            let number = |place: u32| match place.checked_sub(pack.own as u32) {
                Some(stand_in) => STAND_IN | (first_stand_in + stand_in),
                None => seat.body as u32 + place,
            };
            Link { item: item as u32, local: link.local.map(number) }
        };

        let (own, behind_stand_ins) = pack.bodies.split_at(pack.own);
        let state = |&body: &u32| *inputs.bodies.get(body as usize).unwrap_or(&BodyState::WORLD);
        records.bodies.extend(own.iter().map(state));
        records.props.extend(own.iter().map(|&body| inputs.props[body as usize]));
        self.stand_ins.extend(behind_stand_ins.iter().map(state));
        let rows_at = |place: usize| pack.joint_rows.get(place).copied().unwrap_or(0);
        self.pack.joint_rows.extend((0..pack.own).map(rows_at));
        self.stand_in_rows.extend((pack.own..pack.bodies.len()).map(rows_at));
        self.pack.free.extend(pack.free.iter().map(|&place| seat.body as u32 + place));
        self.pack.small_islands.extend(pack.small_islands.iter().map(|own| seat.body + own.start..seat.body + own.end));

        for link in pack.contacts.links() {
            let item = link.item as usize;
            self.contacts.push(renumbered(link, records.manifolds.len()));
            records.manifolds.push(inputs.manifolds[item]);
            records.impulses.push(inputs.impulses[item]);
            records.tractions.extend(inputs.tractions.get(item));
        }
        for (links, schedule) in self.rows.iter_mut().zip(&pack.rows) {
            for link in schedule.links() {
                let item = link.item as usize;
                links.push(renumbered(link, records.joints.len()));
                records.joints.push(inputs.joints[item]);
                records.row_impulses.iter_mut().zip(inputs.row_impulses).for_each(|(to, from)| to.push(from[item]));
            }
        }
        Some(seat)
    }

    /// Takes all that have joined through their step.
    pub fn solve(&mut self, level: SimdLevel) {
        let Self { terms: Some((tuning, _)), records, pack, scratch, .. } = self else { return };
        let own = records.bodies.len();
        records.bodies.append(&mut self.stand_ins);
        pack.joint_rows.append(&mut self.stand_in_rows);
        pack.own = own;
        pack.boost = 1.0;
        pack.bodies.clear();
        pack.bodies.extend(0..records.bodies.len() as u32);
        // Links come colour by colour within their world, and a greedy colouring in that order gives each its colour again.
        let schedules = pack.rows.iter_mut().chain([&mut pack.contacts]);
        for (schedule, links) in schedules.zip(self.rows.iter_mut().chain([&mut self.contacts])) {
            for body in links.iter_mut().flat_map(|link| &mut link.local).filter(|body| **body & STAND_IN != 0) {
                *body = own as u32 + (*body & !STAND_IN);
            }
            schedule.build(links, records.bodies.len(), &mut scratch.planner.palette);
        }
        let inputs = StepInputs {
            bodies: &records.bodies,
            props: &records.props,
            manifolds: &records.manifolds,
            impulses: &records.impulses,
            tractions: &records.tractions,
            immersions: &[],
            joints: &records.joints,
            row_impulses: &records.row_impulses,
            direct_steps: &[],
            tuning: *tuning,
        };
        pack.results.visits = 0;
        pack.run_substeps(level, &inputs, &mut Default::default(), &mut Worker { scratch, hands: Hands::default() });

        self.contact_results.resize(records.manifolds.len(), ContactResult::default());
        pack.contacts().for_each(|(item, result)| self.contact_results[item as usize] = *result);
        self.row_results.resize(records.joints.len(), RowImpulses::default());
        for (schedule, results) in pack.rows.iter().zip(&pack.results.rows) {
            schedule
                .links()
                .iter()
                .zip(results)
                .for_each(|(link, result)| self.row_results[link.item as usize] = *result);
        }
    }

    /// Gives the pack that took a seat the results of its own solve.
    pub(crate) fn copy_results(&self, seat: Seat, pack: &mut Pack) {
        let PackResults { bodies, contacts, rows, fluids, .. } = &mut pack.results;
        self.pack.results.bodies.states[seat.body..][..pack.own].clone_into(&mut bodies.states);
        self.pack.results.bodies.travels[seat.body..][..pack.own].clone_into(&mut bodies.travels);
        self.contact_results[seat.contact..][..pack.contacts.links().len()].clone_into(contacts);
        let mut row = seat.row;
        for (results, schedule) in rows.iter_mut().zip(&pack.rows).filter(|(_, own)| !own.links().is_empty()) {
            self.row_results[row..][..schedule.links().len()].clone_into(results);
            row += results.len();
        }
        fluids.clear();
    }
}
