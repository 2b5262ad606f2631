//! The state of many bodies or joints, as an array.

use super::{Array, Worlds};
use crate::convert::Object;
use crate::failure::Outcome;
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use skerry2d::{BodyId, BodyRef, InteractionKind, JointId, JointRef, Result, ShapeId, Vec2, World};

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

    pub(super) fn joint_speeds(&self, joints: &Object<'_>) -> Array<'py> {
        let joints: Vec<JointId> = self.ids(joints, "joints")?;
        self.gather(&joints, one_by_one(|world, joint| Ok([world.joint(joint)?.speed()])))
    }

    pub(super) fn joint_forces(&self, joints: &Object<'_>) -> Array<'py> {
        let joints: Vec<JointId> = self.ids(joints, "joints")?;
        let row = |joint: JointRef<'_>| joint.force().extend(joint.torque()).to_array();
        self.gather(&joints, one_by_one(|world, joint| world.joint(joint).map(row)))
    }

    pub(super) fn masses(&self, bodies: Option<&Object<'_>>) -> Array<'py> {
        self.gather(&self.bodies(bodies)?, one_by_one(|world, body| Ok([world.body(body)?.mass()])))
    }

    pub(super) fn frictions(&self, shapes: &Object<'_>) -> Array<'py> {
        let shapes: Vec<ShapeId> = self.ids(shapes, "shapes")?;
        self.gather(&shapes, one_by_one(|world, shape| Ok([world.shape(shape)?.friction()])))
    }

    pub(super) fn asleep(&self, bodies: Option<&Object<'_>>) -> Array<'py> {
        let bodies = self.bodies(bodies)?;
        let flags = self.rows(&bodies, 1, one_by_one(|world, body| Ok(world.body(body)?.is_asleep())))?;
        Ok(self.array(flags, bodies.len(), &[])?)
    }

    pub(super) fn touching(&self, bodies: Option<&Object<'_>>, others: Option<&Object<'_>>) -> Array<'py> {
        let bodies = self.bodies(bodies)?;
        let Some(others) = others else {
            let flags = self.rows(&bodies, 1, one_by_one(|world, body| Ok(world.body(body)?.is_touching(None))))?;
            return Ok(self.array(flags, bodies.len(), &[])?);
        };
        let others: Vec<BodyId> = self.ids(others, "others")?;
        let flags = self.rows(&bodies, others.len(), |world, bodies, flags| {
            let pairs = bodies.iter().flat_map(|&body| others.iter().map(move |&other| (body, other)));
            for ((body, other), flag) in pairs.zip(flags) {
                *flag = world.body(body)?.is_touching(Some(world.body(other)?.id()));
            }
            Ok(())
        })?;
        Ok(self.array(flags, bodies.len(), &[others.len()])?)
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
            None => {
                let first = self.indices.first().copied().unwrap_or(0);
                Ok(self.store.read()?.kept.worlds()[first].bodies().map(|body| body.id()).collect())
            }
        }
    }

    /// Has `read` fill a row of numbers for each id in each world. Rows of one number give no axis.
    fn gather<Id, T: Copy + Into<f64>, const N: usize>(
        &self,
        ids: &[Id],
        read: impl Fn(&World, &[Id], &mut [[T; N]]) -> Result<()>,
    ) -> Array<'py>
    where
        [T; N]: Default,
    {
        let numbers: Vec<f64> = self.rows(ids, 1, read)?.into_flattened().into_iter().map(Into::into).collect();
        Ok(self.array(numbers, ids.len(), super::item::<N>())?)
    }

    /// Has `read` fill so many rows `for_each` id in each world.
    fn rows<Id, Row: Copy + Default>(
        &self,
        ids: &[Id],
        for_each: usize,
        read: impl Fn(&World, &[Id], &mut [Row]) -> Result<()>,
    ) -> Outcome<Vec<Row>> {
        let per_world = ids.len().saturating_mul(for_each);
        let count = self.indices.len().saturating_mul(per_world);
        let mut rows = Vec::new();
        rows.try_reserve_exact(count).map_err(|_| PyMemoryError::new_err(format!("no memory for {count} rows")))?;
        rows.resize(count, Row::default());
        let contents = self.store.read()?;
        for (place, &index) in self.indices.iter().enumerate() {
            let own = &mut rows[place * per_world..][..per_world];
            read(&contents.kept.worlds()[index], ids, own).map_err(|error| self.blame(index, error))?;
        }
        Ok(rows)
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
