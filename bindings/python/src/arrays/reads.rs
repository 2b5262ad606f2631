//! The state of many bodies or joints, as an array.

use super::{Array, Worlds};
use crate::convert::Object;
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use skerry2d::{BodyId, BodyRef, InteractionKind, JointId, Result, Vec2, World};

impl<'py> Worlds<'_, 'py> {
    pub(super) fn poses(&self, bodies: Option<&Object<'_>>) -> Array<'py> {
        self.gather(&self.bodies(bodies)?, World::read_poses)
    }

    pub(super) fn velocities(&self, bodies: Option<&Object<'_>>) -> Array<'py> {
        self.gather(&self.bodies(bodies)?, World::read_velocities)
    }

    pub(super) fn contact_impulses(&self, bodies: Option<&Object<'_>>) -> Array<'py> {
        self.gather(&self.bodies(bodies)?, one_by_one(|world, body| world.body(body).map(contact_impulse)))
    }

    pub(super) fn joint_coordinates(&self, joints: &Object<'_>) -> Array<'py> {
        let joints: Vec<JointId> = self.ids(joints, "joints")?;
        self.gather(&joints, one_by_one(|world, joint| Ok([world.joint(joint)?.coordinate()])))
    }

    pub(super) fn body_ids(&self) -> Array<'py> {
        let bits: Vec<u64> = self.bodies(None)?.into_iter().map(BodyId::to_bits).collect();
        let count = bits.len();
        Ok(self.array(bits, count, &[])?)
    }

    /// The bodies that were named, or else all that the first world has.
    fn bodies(&self, named: Option<&Object<'_>>) -> PyResult<Vec<BodyId>> {
        match named {
            Some(bodies) => self.ids(bodies, "bodies"),
            None => Ok(self.store.read()?.kept.worlds()[self.indices[0]].bodies().map(|body| body.id()).collect()),
        }
    }

    /// Has `read` fill a row for each id in each world. Rows of one number give no axis.
    fn gather<Id, T: Copy + Default + Into<f64>, const N: usize>(
        &self,
        ids: &[Id],
        read: impl Fn(&World, &[Id], &mut [[T; N]]) -> Result<()>,
    ) -> Array<'py> {
        let count = self.indices.len().saturating_mul(ids.len());
        let mut rows = Vec::new();
        rows.try_reserve_exact(count).map_err(|_| PyMemoryError::new_err(format!("no memory for {count} rows")))?;
        rows.resize(count, [T::default(); N]);
        let contents = self.store.read()?;
        for (place, &index) in self.indices.iter().enumerate() {
            let own = &mut rows[place * ids.len()..][..ids.len()];
            read(&contents.kept.worlds()[index], ids, own).map_err(|error| self.blame(index, error))?;
        }
        drop(contents);
        let numbers: Vec<f64> = rows.into_flattened().into_iter().map(Into::into).collect();
        Ok(self.array(numbers, ids.len(), super::item::<N>())?)
    }
}

/// Makes a call that fills many rows from one that gives a single row.
fn one_by_one<Id: Copy, Row>(
    read: impl Fn(&World, Id) -> Result<Row>,
) -> impl Fn(&World, &[Id], &mut [Row]) -> Result<()> {
    move |world, ids, rows| ids.iter().zip(rows).try_for_each(|(&id, row)| read(world, id).map(|found| *row = found))
}

fn contact_impulse(body: BodyRef<'_>) -> [f32; 2] {
    let collisions = body.arbiters().filter(|arbiter| arbiter.kind() == InteractionKind::Collision);
    collisions.map(|arbiter| arbiter.total_impulse(body.id()).linear).sum::<Vec2>().into()
}
