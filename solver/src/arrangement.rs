//! Lets a crew share a pack whose bodies have been stirred, so that their indices say nothing of where they are.
//!
//! A crew cuts each colour into consecutive chunks. Unless a chunk's bodies lie together in the table of velocities, the
//! threads spend longer passing that table between their caches than they save. So such a pack is solved as a *twin*, whose
//! bodies are in order along the pile's longer side, and whose colours each follow that order. The constraints of a colour
//! share no body, so their order changes no result.

use crate::coloring::{Link, Permutation};
use crate::pack::Pack;
use crate::pool::hands::Hands;
use crate::records::body::BodyState;
use crate::records::joint::ROW_KINDS;
use crate::support::Support;
use glam::{DVec2, Vec2};

/// The pile is cut into so many slabs. Bodies keep their order within one.
const SLABS: usize = 256;
/// So many of the bodies are looked at to choose the slabs.
const SAMPLES: usize = 64;

/// A pack's twin, and how to get back from it.
#[derive(Debug, Default)]
pub(crate) struct Arrangement {
    pub twin: Pack,
    /// For each of the pack's contacts, its position among the twin's.
    pub contact_places: Vec<u32>,
    row_places: [Vec<u32>; ROW_KINDS],
    /// For each of the pack's bodies, its place in the twin.
    places: Permutation,
    slabs: Vec<u8>,
}

impl Arrangement {
    /// Makes the twin of a planned pack. `world` has every body's state.
    pub fn arrange(&mut self, pack: &Pack, world: &[BodyState], hands: &mut Hands) {
        self.find_slabs(&pack.bodies[..pack.own], world, hands);
        // The stand-ins stay last.
        self.slabs.resize(pack.bodies.len(), u8::MAX);
        self.places.sort_by(&self.slabs);
        let Self { twin, places, contact_places, row_places, .. } = self;
        twin.own = pack.own;
        twin.boost = pack.boost;
        twin.results.visits = 0;
        places.scatter(&pack.bodies, &mut twin.bodies);
        places.scatter(&pack.joint_rows, &mut twin.joint_rows);
        twin.supports.clear();
        twin.supports.extend(pack.supports.iter().map(|&old| Support { place: places.of(old.place), ..old }));
        twin.free.clear();
        twin.free.extend(pack.free.iter().map(|&body| places.of(body)));
        twin.fluids.clear();
        twin.fluids
            .extend(pack.fluids.iter().map(|link| Link { local: link.local.map(|body| places.of(body)), ..*link }));
        twin.contacts.renumber(&pack.contacts, places, contact_places, hands);
        for ((own, given), link_places) in twin.rows.iter_mut().zip(&pack.rows).zip(row_places) {
            own.renumber(given, places, link_places, hands);
        }
    }

    /// Gives the pack the results of its solved twin.
    pub fn copy_results(&self, pack: &mut Pack, hands: &mut Hands) {
        let from = &self.twin.results;
        let to = &mut pack.results;
        let places = &self.places.all()[..pack.own];
        gather(&from.bodies.states, places, &mut to.bodies.states, hands);
        gather(&from.bodies.travels, places, &mut to.bodies.travels, hands);
        gather(&from.contacts, &self.contact_places, &mut to.contacts, hands);
        for ((from, places), to) in from.rows.iter().zip(&self.row_places).zip(&mut to.rows) {
            gather(from, places, to, hands);
        }
        to.fluids.clone_from(&from.fluids);
        to.furthest_closing = from.furthest_closing;
        to.visits = from.visits;
    }

    fn find_slabs(&mut self, bodies: &[u32], world: &[BodyState], hands: &mut Hands) {
        let center = |&body: &u32| world[body as usize].center;
        let samples = bodies.iter().step_by(bodies.len().div_ceil(SAMPLES)).map(center);
        let [low, high] = samples.fold([DVec2::MAX, DVec2::MIN], |[low, high], at| [low.min(at), high.max(at)]);
        let size: Vec2 = (high - low).as_vec2();
        let axis = usize::from(size.y > size.x);
        let slabs_per_unit = SLABS as f32 / size[axis];
        self.slabs.resize(bodies.len(), 0);
        // The conversion saturates, which puts a body beyond the samples in the slab at that end.
        map(bodies, &mut self.slabs, hands, |body| ((center(body)[axis] - low[axis]) as f32 * slabs_per_unit) as u8);
    }
}

fn gather<T: Copy + Send + Sync>(from: &[T], places: &[u32], to: &mut Vec<T>, hands: &mut Hands) {
    to.truncate(places.len());
    to.extend_from_slice(&from[to.len()..places.len()]);
    map(places, to, hands, |&place| from[place as usize]);
}

fn map<T: Send>(indices: &[u32], to: &mut [T], hands: &mut Hands, item_of: impl Fn(&u32) -> T + Sync) {
    let length = hands.run_length(indices.len());
    hands.for_each(indices.chunks(length).zip(to.chunks_mut(length)), |(indices, to)| {
        indices.iter().zip(to).for_each(|(index, item)| *item = item_of(index));
    });
}
