//! Finds the pieces that a cut has parted from the rest of a shape.
//!
//! A search spreads over the parts from each side of the cut, and two that meet become one. One that runs out has found a loose
//! piece. The search that has covered the least area always goes next, and the last is never finished. So the largest piece stays,
//! and the work follows the size of what comes loose, or of the way round the cut.

use super::carve::Terrain;
use crate::geometry::{Piece, sides};
use crate::sort;
use crate::state::State;
use glam::DVec2;
use skerry2d_solver::find_root;
use std::collections::{BTreeMap, BTreeSet, VecDeque};

#[derive(Default)]
struct Search {
    parts: Vec<u32>,
    /// Its parts whose neighbours have yet to be looked at.
    frontier: VecDeque<u32>,
    area: f64,
}

/// The searches, each known by the place of its side of a cut.
struct Searches {
    all: Vec<Search>,
    owners: BTreeMap<u32, u32>,
    /// A union-find forest of the searches that have met.
    met: Vec<u32>,
    /// One of the searches whose parts were joined before the cuts, and for each root how many of them have not run out.
    families: Vec<u32>,
    unfinished: Vec<usize>,
}

/// The loose pieces of at most `largest` in area, each as its parts. A cut is the sides that it has made of what was one piece,
/// and a side is some parts that are joined.
pub(super) fn loose_pieces(state: &State, terrain: &Terrain, cuts: &[Vec<&[u32]>], largest: f64) -> Vec<Vec<u32>> {
    let mut searches = Searches::new(state, cuts);
    // Areas are not negative, so their bits sort as they do.
    let turn_of = |searches: &Searches, search: u32| (searches.all[search as usize].area.to_bits(), search);
    let mut turns: BTreeSet<_> = sort::inserted((0..searches.all.len() as u32).map(|it| turn_of(&searches, it)));
    let mut loose = Vec::new();
    while let Some((_, search)) = turns.pop_first() {
        let family = find_root(&mut searches.families, search) as usize;
        let own = &mut searches.all[search as usize];
        if searches.unfinished[family] == 1 || own.area > largest {
            continue;
        }
        let Some(part) = own.frontier.pop_front() else {
            searches.unfinished[family] -= 1;
            loose.push(std::mem::take(&mut own.parts));
            continue;
        };
        for neighbor in neighbors(state, terrain, part) {
            match searches.owners.get(&neighbor).map(|&owner| find_root(&mut searches.met, owner)) {
                None => searches.claim(state, search, neighbor),
                Some(other) if other != search => {
                    turns.remove(&turn_of(&searches, other));
                    searches.absorb(search, other);
                }
                Some(_) => {}
            }
        }
        turns.insert(turn_of(&searches, search));
    }
    loose
}

impl Searches {
    fn new(state: &State, cuts: &[Vec<&[u32]>]) -> Self {
        let (all, owners, met, families, unfinished) = Default::default();
        let mut searches = Self { all, owners, met, families, unfinished };
        for sides in cuts {
            let family = searches.all.len() as u32;
            for &side in sides {
                let search = searches.all.len() as u32;
                searches.all.push(Search::default());
                searches.met.push(search);
                searches.families.push(family);
                searches.unfinished.push(sides.len());
                side.iter().for_each(|&part| searches.claim(state, search, part));
            }
        }
        searches
    }

    fn claim(&mut self, state: &State, search: u32, part: u32) {
        self.owners.insert(part, search);
        let own = &mut self.all[search as usize];
        own.parts.push(part);
        own.frontier.push_back(part);
        own.area += state.shapes.mass(part).area.abs();
    }

    fn absorb(&mut self, search: u32, other: u32) {
        let mut theirs = std::mem::take(&mut self.all[other as usize]);
        let own = &mut self.all[search as usize];
        // The shorter lists are the ones that are copied.
        if own.parts.len() < theirs.parts.len() {
            std::mem::swap(own, &mut theirs);
        }
        own.parts.append(&mut theirs.parts);
        own.frontier.append(&mut theirs.frontier);
        own.area += theirs.area;
        self.met[other as usize] = search;

        let [family, other_family] = [search, other].map(|it| find_root(&mut self.families, it) as usize);
        if family != other_family {
            self.families[other_family] = family as u32;
            self.unfinished[family] += self.unfinished[other_family];
        }
        self.unfinished[family] -= 1;
    }
}

/// The parts of the shape that share a stretch of an edge with this one, ascending.
fn neighbors(state: &State, terrain: &Terrain, part: u32) -> Vec<u32> {
    let own = Vec::from_iter(state.shapes.piece(part).corners());
    let mut near = terrain.parts_near(state, state.placed(part).search_box(terrain.margin(state)));
    near.retain(|&other| other != part && shares_edge(&own, &state.shapes.piece(other), terrain.crack));
    near
}

fn shares_edge(own: &[DVec2], other: &Piece, crack: f64) -> bool {
    let other = Vec::from_iter(other.corners());
    sides(own).any(|own| sides(&other).any(|other| run_back_to_back(own, other, crack)))
}

/// Whether two edges run in opposite directions, and are within `crack` of each other for longer than that.
fn run_back_to_back([start, end]: [DVec2; 2], other: [DVec2; 2], crack: f64) -> bool {
    let length = start.distance(end);
    let along = (end - start) / length;
    // The other edge's ends, as distances along this one and across it.
    let [last, first] = other.map(|point| DVec2::new(along.dot(point - start), along.perp_dot(point - start)));
    let [from, to] = [first.x, last.x].map(|place| place.clamp(0.0, length));
    let height = |place: f64| first.y + (last.y - first.y) * ((place - first.x) / (last.x - first.x));
    to - from > crack && height(from).abs() <= crack && height(to).abs() <= crack
}
