//! A shape of several parts, as a whole.

use super::Shapes;
use crate::builders::Outline;
use crate::geometry::{Region, outlines_of, reach_of};
use glam::Vec2;
use std::sync::{Arc, OnceLock};

/// Where a shape's parts came from.
#[derive(Debug)]
pub(crate) enum Provenance {
    /// They were split from this.
    Given { outline: Outline, offset: Vec2, angle: f32 },
    /// The shape was carved or filled, so its parts are all that there is.
    Carved { reach: f32 },
}

#[derive(Debug)]
pub(crate) struct Source {
    pub provenance: Provenance,
    /// See [`Shapes::reach`].
    reach: f32,
    /// A cache, for a rounded shape that is weighed or floats: its parts, ascending, and the region of each.
    regions: OnceLock<(Vec<u32>, Vec<Region>)>,
    /// A cache for [`Shapes::traced`].
    traced: OnceLock<Vec<Vec<Vec2>>>,
}

impl Shapes {
    /// Follows a change to the parts of a shape that has several.
    pub fn set_source(&mut self, leader: u32, provenance: Provenance) {
        let reach = match provenance {
            Provenance::Given { offset, .. } => self.reach_of_parts(leader) + offset.abs().max_element(),
            Provenance::Carved { reach } => reach,
        };
        let source = Source { provenance, reach, regions: OnceLock::new(), traced: OnceLock::new() };
        Arc::make_mut(&mut self.sources).insert(leader, Arc::new(source));
    }

    /// A bound on the coordinates that a shape has or has had, in its body's frame. It says how coarsely they were rounded.
    pub fn reach(&self, leader: u32) -> f32 {
        self.sources.get(&leader).map_or_else(|| self.reach_of_parts(leader), |source| source.reach)
    }

    fn reach_of_parts(&self, leader: u32) -> f32 {
        reach_of(&mut self.parts_of(leader).flat_map(|part| self.piece(part).corners())) as f32
            + self.hull(leader).radius
    }

    /// The outline, offset and angle of a shape of several parts.
    pub fn whole(&self, leader: u32) -> Option<(Outline, Vec2, f32)> {
        Some(match &self.sources.get(&leader)?.provenance {
            Provenance::Given { outline, offset, angle } => (outline.clone(), *offset, *angle),
            Provenance::Carved { .. } => (Outline::Outlines(self.traced(leader)?.to_vec()), Vec2::ZERO, 0.0),
        })
    }

    /// For a shape of several parts that may have holes: the outlines of their cores, each with the inside on its left.
    pub fn traced(&self, leader: u32) -> Option<&[Vec<Vec2>]> {
        let source = self.sources.get(&leader)?;
        let trace = || outlines_of(&self.pieces_of(leader), self.reach(leader).into());
        match source.provenance {
            Provenance::Given { outline: Outline::Outlines(_), .. } | Provenance::Carved { .. } => {
                Some(source.traced.get_or_init(trace))
            }
            Provenance::Given { .. } => None,
        }
    }

    /// What the part alone covers, if its shape's parts overlap.
    #[inline]
    pub fn region(&self, part: u32) -> Option<&Region> {
        let record = &self.parts[part as usize];
        if !record.has_siblings || self.hull(part).radius == 0.0 {
            return None;
        }
        let leader = record.leader;
        let find = || (self.parts_of(leader).collect(), Region::of_pieces(&self.pieces_of(leader)));
        let (parts, regions) = self.sources.get(&leader)?.regions.get_or_init(find);
        regions.get(parts.binary_search(&part).ok()?)
    }
}
