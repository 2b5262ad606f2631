//! Many rays at once.

use super::{Array, Worlds, length};
use crate::convert::{Object, class};
use crate::failure::Outcome;
use crate::store::Kept;
use crate::world::queries::Sight;
use pyo3::prelude::*;
use skerry2d::{BodyId, CastHit, DVec2, QueryFilter, World};

/// The id that a miss is given. Its index is one that no world reaches.
const NO_ID: u64 = u64::MAX;

/// An origin and a translation.
type Ray = (DVec2, DVec2);

/// The nearest hit of each ray in one world, on this thread alone.
fn cast_all(world: &World, rays: &[Ray], filter: QueryFilter<'_>) -> skerry2d::Result<Vec<Option<CastHit>>> {
    rays.iter().map(|&(origin, translation)| world.cast_ray(origin, translation, filter)).collect()
}

impl<'py> Worlds<'_, 'py> {
    pub(super) fn cast_rays(
        &self,
        origins: &Object<'py>,
        translations: &Object<'py>,
        filter: Option<&Object<'_>>,
        frame: Option<&Object<'_>>,
    ) -> Array<'py> {
        let py = self.scope.py;
        let count = length(py, &[("origins", origins), ("translations", translations)])?;
        let origins = self.floats(origins, "origins", count, &[2])?;
        let translations = self.floats(translations, "translations", count, &[2])?;
        let mut rays: Vec<Ray> = vectors(&origins).zip(vectors(&translations)).collect();
        let sight = Sight::new(filter, self.scope)?;
        if let Some(frame) = self.scope.optional(frame, "frame")? {
            self.take_into_world(&mut rays, count, frame)?;
        }

        let (store, indices, is_batch) = (self.store, &self.indices, self.is_batch());
        let hits = py.detach(|| -> Outcome<Vec<_>> {
            let kept: &Kept = &store.read()?.kept;
            let cast = |place: usize| {
                sight.look(|filter| cast_all(&kept.worlds()[indices[place]], &rays[place * count..][..count], filter))
            };
            if is_batch {
                return Ok(kept
                    .batch()
                    .map_range(indices.len(), cast)
                    .into_iter()
                    .collect::<Outcome<Vec<_>>>()?
                    .concat());
            }
            let Some(filter) = sight.without_python() else { return cast(0) };
            let mut hits = Vec::new();
            kept.worlds()[indices[0]].cast_rays(&rays, filter, &mut hits)?;
            Ok(hits)
        })?;
        self.columns(&rays, &hits, count)
    }

    /// Takes each world's `count` rays out of the frame of a body.
    fn take_into_world(&self, rays: &mut [Ray], count: usize, frame: BodyId) -> Outcome<()> {
        let contents = self.store.read()?;
        for (place, &index) in self.indices.iter().enumerate() {
            let body = contents.kept.worlds()[index].body(frame).map_err(|error| self.blame(index, error))?;
            let rotation = body.rotation().as_dvec2();
            for (origin, translation) in &mut rays[place * count..][..count] {
                *origin = body.precise_position() + rotation.rotate(*origin);
                *translation = rotation.rotate(*translation);
            }
        }
        Ok(())
    }

    fn columns(&self, rays: &[Ray], hits: &[Option<CastHit>], count: usize) -> Array<'py> {
        let points = hits
            .iter()
            .zip(rays)
            .map(|(hit, &(origin, translation))| hit.map_or(origin + translation, |hit| hit.point));
        let normals = hits.iter().map(|hit| hit.map_or(DVec2::ZERO, |hit| hit.normal.as_dvec2()));
        let columns = (
            self.array(hits.iter().map(Option::is_some).collect(), count, &[])?,
            self.array(hits.iter().map(|hit| hit.map_or(1.0, |hit| hit.fraction)).collect(), count, &[])?,
            self.array(points.flat_map(|point| point.to_array()).collect(), count, &[2])?,
            self.array(normals.flat_map(|normal| normal.to_array()).collect(), count, &[2])?,
            self.array(hits.iter().map(|hit| hit.map_or(NO_ID, |hit| hit.body.to_bits())).collect(), count, &[])?,
            self.array(hits.iter().map(|hit| hit.map_or(NO_ID, |hit| hit.shape.to_bits())).collect(), count, &[])?,
        );
        Ok(class(self.scope.py, "RayHits")?.call1(columns)?)
    }
}

fn vectors(numbers: &[f64]) -> impl Iterator<Item = DVec2> {
    numbers.as_chunks().0.iter().copied().map(DVec2::from_array)
}
