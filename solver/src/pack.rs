//! A run of consecutive islands that one worker solves together.
//!
//! Small islands fill each other's lanes, and a pack is small enough for all its substeps to run in cache.
//!
//! A pack numbers its bodies from zero: first its own, and then the *stand-ins*. A stand-in is one constraint's private
//! copy of a body that is not dynamic. With them a kernel writes both its bodies back without a branch, the ground does
//! not use up the colours, and a NaN cannot cross from one island to another.

use crate::NONE;
use crate::coloring::{Link, Palette, Schedule};
use crate::direct::Machines;
use crate::integrator::BodyResults;
use crate::islands::IslandSet;
use crate::lanes::prefetch_front;
use crate::records::body::{BodyState, Travel};
use crate::records::contact::ContactResult;
use crate::records::fluid::FluidImpulses;
use crate::records::joint::{JointOutline, RECORD_OF, ROW_KINDS, RowImpulses, RowKind};
use crate::step::StepInputs;
use crate::support::Support;
use crate::tolerances::MOST_DEADENED;
use std::ops::Range;

/// A constraint between two bodies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edge {
    /// The bodies. An edge with [`NONE`] for both is in no island, and is not solved.
    pub bodies: [u32; 2],
    /// The constraint's record.
    pub item: u32,
}

impl Edge {
    /// The bit that is set in the `item` of an overlap with a fluid. The other bits name an immersion.
    pub const FLUID: u32 = 1 << 31;
}

/// The islands, and the edges that they were built from.
#[derive(Clone, Copy, Debug)]
pub struct Graph<'a> {
    /// The islands.
    pub islands: &'a IslandSet,
    /// The contacts and fluid overlaps.
    pub constraints: &'a [Edge],
    /// The joints.
    pub joints: &'a [(Edge, JointOutline)],
}

/// The plan for solving a run of islands, and the results.
#[derive(Debug, Default)]
pub struct Pack {
    islands: Range<usize>,
    pub(crate) boost: f32,
    is_planned: bool,
    /// Whether the pack before it on its worker has brought its records into the cache.
    pub(crate) was_fetched: bool,
    /// The world's index of each of the pack's own bodies, and then of the body behind each stand-in.
    pub(crate) bodies: Vec<u32>,
    /// How many of them are the pack's own.
    pub(crate) own: usize,
    /// For each stand-in, the dynamic body at the other end of its constraint.
    pub(crate) partners: Vec<u32>,
    /// The rows that a motor is driving.
    pub(crate) driven: Vec<(RowKind, Link)>,
    /// `None` until the pack has had a joint, or a body that is solved directly.
    pub(crate) machines: Option<Box<Machines>>,
    /// The pack's bodies that no constraint acts on.
    pub(crate) free: Vec<u32>,
    /// Ascending: the places of the islands that are small enough for a blow to be deadened.
    pub(crate) small_islands: Vec<Range<usize>>,
    /// For each of `bodies`, how many joint rows act on it. Empty if there are none.
    pub(crate) joint_rows: Vec<u16>,
    /// What the bodies that bear too much are lent for this solve.
    pub supports: Vec<Support>,
    /// The bodies whose contacts are solved directly.
    pub direct: Vec<u32>,
    pub(crate) contacts: Schedule,
    pub(crate) rows: [Schedule; ROW_KINDS],
    /// In their given order, and not coloured.
    pub(crate) fluids: Vec<Link>,
    /// Buffers that any pack can use, and that this one needs only from its solve until its merge.
    pub results: PackResults,
}

/// A step's results, in the order of a pack's bodies and of each schedule's links.
#[derive(Debug, Default)]
pub struct PackResults {
    pub(crate) bodies: BodyResults,
    pub(crate) contacts: Vec<ContactResult>,
    pub(crate) rows: [Vec<RowImpulses>; ROW_KINDS],
    pub(crate) fluids: Vec<FluidImpulses>,
    pub(crate) furthest_closing: f32,
    pub(crate) visits: usize,
}

/// A worker's scratch space for planning.
#[derive(Debug, Default)]
pub(crate) struct Planner {
    contacts: Vec<Link>,
    rows: [Vec<Link>; ROW_KINDS],
    pub palette: Palette,
}

impl Pack {
    /// Gives the pack a run of islands. `boost` multiplies their substeps and their stiffness, as in
    /// [`set_boost`](Self::set_boost).
    pub fn assign_islands(&mut self, islands: Range<usize>, boost: f32) {
        self.set_boost(boost);
        self.islands = islands;
        self.is_planned = false;
        self.bodies.clear();
    }

    /// Gives the pack moving kinematic bodies, which are in no island.
    pub fn assign_kinematic(&mut self, bodies: &[u32]) {
        self.assign_islands(0..0, 1.0);
        self.bodies.extend_from_slice(bodies);
    }

    /// What the pack's substeps and stiffness are multiplied by.
    pub fn boost(&self) -> f32 {
        self.boost
    }

    /// Changes the boost, and keeps the plan.
    ///
    /// # Panics
    /// If the boost is below 1, or not finite.
    pub fn set_boost(&mut self, boost: f32) {
        assert!(boost >= 1.0 && boost.is_finite(), "a boost of {boost} is not a finite number of at least 1");
        self.boost = boost;
    }

    /// Follows the pack's islands to new numbers, and keeps the plan. Their bodies and edges must be as they were.
    pub fn renumber_islands(&mut self, islands: Range<usize>) {
        debug_assert_eq!(islands.len(), self.islands.len());
        self.islands = islands;
    }

    /// Each of the pack's islands, with the places of its bodies in [`bodies`](Self::bodies).
    pub fn island_places<'a>(&self, islands: &'a IslandSet) -> impl Iterator<Item = (usize, Range<usize>)> + use<'a> {
        let starts = &islands.body_start()[self.islands.start..];
        let places = |ends: &[u32]| (ends[0] - starts[0]) as usize..(ends[1] - starts[0]) as usize;
        self.islands().zip(starts.windows(2).map(places))
    }

    /// The pack's islands.
    pub fn islands(&self) -> Range<usize> {
        self.islands.clone()
    }

    /// The solved bodies, with their new states and how far they went.
    pub fn bodies(&self) -> (&[u32], &[BodyState], &[Travel]) {
        let BodyResults { states, travels } = &self.results.bodies;
        let count = self.own;
        (&self.bodies[..count], &states[..count], &travels[..count])
    }

    /// As [`bodies`](Self::bodies), for corrections after the solve.
    pub fn bodies_mut(&mut self) -> (&[u32], &mut [BodyState], &mut [Travel]) {
        let BodyResults { states, travels } = &mut self.results.bodies;
        let count = self.own;
        (&self.bodies[..count], &mut states[..count], &mut travels[..count])
    }

    /// Each solved contact's item and result.
    pub fn contacts(&self) -> impl ExactSizeIterator<Item = (u32, &ContactResult)> {
        self.contacts.links().iter().map(|link| link.item).zip(&self.results.contacts)
    }

    /// Each solved contact's bodies, as places in [`bodies`](Self::bodies), and its result. A place past the end is a
    /// body that is not dynamic.
    pub fn contact_places(&self) -> impl Iterator<Item = ([usize; 2], &ContactResult)> {
        self.contacts.links().iter().map(|link| link.local.map(|place| place as usize)).zip(&self.results.contacts)
    }

    /// The item, the places and the result of each of a run of the solved contacts.
    pub fn contact_run(&self, run: Range<usize>) -> impl Iterator<Item = (u32, [usize; 2], &ContactResult)> {
        let contacts = self.contacts.links()[run.clone()].iter().zip(&self.results.contacts[run]);
        contacts.map(|(link, result)| (link.item, link.local.map(|place| place as usize), result))
    }

    /// Each solved fluid overlap's item and impulses.
    pub fn fluids(&self) -> impl Iterator<Item = (u32, &FluidImpulses)> {
        self.fluids.iter().map(|link| link.item).zip(&self.results.fluids)
    }

    /// How often the step's solves have visited a constraint in a pass. It is a measure of work that no clock disturbs.
    pub fn visits(&self) -> usize {
        self.results.visits
    }

    /// The furthest that a solved contact has closed in the step.
    pub fn furthest_closing(&self) -> f32 {
        self.results.furthest_closing
    }

    /// The places of the bodies that a moving kinematic body touches or is jointed to, given the world's `bodies`.
    pub fn pushed_places(&self, bodies: &[BodyState]) -> impl Iterator<Item = usize> {
        let is_moving = |body: u32| bodies.get(body as usize).is_some_and(BodyState::is_moving);
        let ends = self.bodies[self.own..].iter().zip(&self.partners);
        ends.filter(move |&(&body, _)| is_moving(body)).map(|(_, &partner)| partner as usize)
    }

    /// The items of the solved joint rows, of which a joint may have several.
    pub fn joint_items(&self) -> impl Iterator<Item = u32> {
        self.rows.iter().flat_map(Schedule::links).map(|link| link.item)
    }

    /// How many those are.
    pub fn joint_row_count(&self) -> usize {
        self.rows.iter().map(|schedule| schedule.links().len()).sum()
    }

    /// One of those.
    pub fn joint_item(&self, position: usize) -> Option<u32> {
        self.rows.iter().flat_map(Schedule::links).nth(position).map(|link| link.item)
    }

    /// Visits each joint whose count of [direct steps](StepInputs::direct_steps) has changed, with its new count.
    pub fn count_direct_steps(&self, inputs: &StepInputs, visit: impl FnMut(u32, u8)) {
        if let Some(machines) = &self.machines {
            machines.count_steps(inputs, visit);
        }
    }

    /// Copies the solved rows' impulses into a range of the world's, which begins at the item `first`. Rows outside it are skipped.
    pub fn merge_joints(&self, row_impulses: &mut [&mut [RowImpulses]; 3], first: usize) {
        for ((schedule, results), record) in self.rows.iter().zip(&self.results.rows).zip(RECORD_OF) {
            let impulses = &mut *row_impulses[record];
            for (link, result) in schedule.links().iter().zip(results) {
                if let Some(old) = impulses.get_mut((link.item as usize).wrapping_sub(first)) {
                    *old = *result;
                }
            }
        }
    }

    /// Hints that the pack will soon be solved. It asks for up to `most_bytes` of each of its lists.
    pub fn prefetch(&self, most_bytes: usize) {
        [&self.bodies, &self.partners].into_iter().for_each(|list| prefetch_front(list, most_bytes));
        prefetch_front(&self.driven, most_bytes);
        prefetch_front(&self.joint_rows, most_bytes);
        self.rows.iter().chain([&self.contacts]).for_each(|schedule| prefetch_front(schedule.links(), most_bytes));
    }

    pub(crate) fn constraint_count(&self) -> usize {
        self.rows.iter().chain([&self.contacts]).map(|schedule| schedule.links().len()).sum()
    }

    /// Numbers the bodies and colours the constraints, unless that was done for these islands already.
    pub(crate) fn plan(&mut self, graph: &Graph, planner: &mut Planner) {
        if std::mem::replace(&mut self.is_planned, true) {
            return;
        }
        let [bodies, constraint_order, joint_order] = graph.islands.members_of(self.islands());
        self.bodies.extend_from_slice(bodies);
        self.own = self.bodies.len();
        self.partners.clear();
        self.driven.clear();
        for links in [&mut self.fluids, &mut planner.contacts].into_iter().chain(&mut planner.rows) {
            links.clear();
        }
        let first_place = graph.islands.body_start()[self.islands.start];
        for edge in constraint_order.iter().map(|&index| &graph.constraints[index as usize]) {
            let link = Link { item: edge.item & !Edge::FLUID, local: self.localize(edge, graph.islands, first_place) };
            if edge.item & Edge::FLUID == 0 { planner.contacts.push(link) } else { self.fluids.push(link) }
        }
        for (edge, outline) in joint_order.iter().map(|&index| &graph.joints[index as usize]) {
            let JointOutline { mut rows, running } = *outline;
            // One link for each bit that is set.
            while rows != 0 {
                let kind = rows.trailing_zeros() as usize;
                let link = Link { item: edge.item, local: self.localize(edge, graph.islands, first_place) };
                planner.rows[kind].push(link);
                if running >> kind & 1 != 0 {
                    self.driven.push((RowKind::ALL[kind], link));
                }
                rows &= rows - 1;
            }
        }
        if self.machines.is_some() || !joint_order.is_empty() {
            self.machines.get_or_insert_default().forget_sets();
        }
        self.count_joint_rows(&planner.rows);
        self.list_free_bodies(graph.islands);
        self.small_islands.clear();
        let places = self.island_places(graph.islands).map(|(_, places)| places);
        self.small_islands.extend(places.filter(|places| (2..=MOST_DEADENED).contains(&places.len())));
        self.contacts.build(&planner.contacts, self.bodies.len(), &mut planner.palette);
        for (schedule, links) in self.rows.iter_mut().zip(&planner.rows) {
            schedule.build(links, self.bodies.len(), &mut planner.palette);
        }
    }

    fn count_joint_rows(&mut self, rows: &[Vec<Link>; ROW_KINDS]) {
        self.joint_rows.clear();
        if rows.iter().any(|links| !links.is_empty()) {
            self.joint_rows.resize(self.bodies.len(), 0);
        }
        for body in rows.iter().flatten().flat_map(|link| link.local) {
            self.joint_rows[body as usize] = self.joint_rows[body as usize].saturating_add(1);
        }
    }

    /// An island without constraints has exactly one body.
    fn list_free_bodies(&mut self, islands: &IslandSet) {
        let range = self.islands.start..self.islands.end + 1;
        let [bodies, constraints, joints] = [islands.body_start(), islands.constraint_start(), islands.joint_start()]
            .map(|starts| &starts[range.clone()]);
        self.free.resize(self.islands.len(), 0);
        let mut count = 0;
        for island in 0..self.islands.len() {
            // Each is written, and kept only if it counts: a branch here would often be mispredicted.
            self.free[count] = bodies[island] - bodies[0];
            count +=
                usize::from((constraints[island] == constraints[island + 1]) & (joints[island] == joints[island + 1]));
        }
        self.free.truncate(count);
    }

    /// The edge's bodies in the pack, with a new stand-in for one that is not its own.
    #[inline(always)]
    fn localize(&mut self, edge: &Edge, islands: &IslandSet, first_place: u32) -> [u32; 2] {
        let places = [islands.place_of(edge.bodies[0]), islands.place_of(edge.bodies[1])];
        let mut local = [places[0].wrapping_sub(first_place), places[1].wrapping_sub(first_place)];
        debug_assert!(places != [NONE; 2], "an edge in an island has a dynamic body");
        debug_assert!((0..2).all(|side| places[side] == NONE || (local[side] as usize) < self.own));
        if places[0].max(places[1]) == NONE {
            let side = usize::from(places[1] == NONE);
            local[side] = self.bodies.len() as u32;
            self.bodies.push(edge.bodies[side]);
            self.partners.push(local[1 - side]);
        }
        local
    }
}
