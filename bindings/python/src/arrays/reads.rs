//! The state of many bodies or joints, as an array.

use super::{Array, Worlds};
use crate::convert::Object;
use numpy::Element;
use skerry2d::{BodyId, BodyRef, InteractionKind, JointId, Vec2};

impl<'py> Worlds<'_, 'py> {
    pub(super) fn poses(&self, bodies: Option<&Object<'_>>) -> Array<'py> {
        self.of_bodies(bodies, &[3], |body| body.precise_position().extend(body.precise_angle()).to_array())
    }

    pub(super) fn velocities(&self, bodies: Option<&Object<'_>>) -> Array<'py> {
        self.of_bodies(bodies, &[3], |body| body.velocity().extend(body.angular_velocity()).as_dvec3().to_array())
    }

    pub(super) fn contact_impulses(&self, bodies: Option<&Object<'_>>) -> Array<'py> {
        self.of_bodies(bodies, &[2], |body| {
            let collisions = body.arbiters().filter(|arbiter| arbiter.kind() == InteractionKind::Collision);
            collisions.map(|arbiter| arbiter.total_impulse(body.id()).linear).sum::<Vec2>().as_dvec2().to_array()
        })
    }

    pub(super) fn body_ids(&self) -> Array<'py> {
        self.of_bodies(None, &[], |body| [body.id().to_bits()])
    }

    pub(super) fn joint_coordinates(&self, joints: &Object<'_>) -> Array<'py> {
        let joints: Vec<JointId> = self.ids(joints, "joints")?;
        self.gather(&joints, &[], |world, joint| Ok([f64::from(world.joint(joint)?.coordinate())]))
    }

    /// Without `bodies`, it reads all that the first world has.
    fn of_bodies<T: Element, const N: usize>(
        &self,
        bodies: Option<&Object<'_>>,
        item: &[usize],
        read: impl Fn(BodyRef<'_>) -> [T; N],
    ) -> Array<'py> {
        let bodies: Vec<BodyId> = match bodies {
            Some(bodies) => self.ids(bodies, "bodies")?,
            None => self.store.read()?.kept.worlds()[self.indices[0]].bodies().map(|body| body.id()).collect(),
        };
        self.gather(&bodies, item, |world, body| world.body(body).map(&read))
    }

    fn gather<Id: Copy, T: Element, const N: usize>(
        &self,
        ids: &[Id],
        item: &[usize],
        read: impl Fn(&skerry2d::World, Id) -> skerry2d::Result<[T; N]>,
    ) -> Array<'py> {
        let mut rows = Vec::with_capacity(self.indices.len() * ids.len());
        let contents = self.store.read()?;
        for &index in &self.indices {
            let world = &contents.kept.worlds()[index];
            for &id in ids {
                rows.push(read(world, id).map_err(|error| self.blame(index, error))?);
            }
        }
        drop(contents);
        Ok(self.array(rows.into_flattened(), ids.len(), item)?)
    }
}
