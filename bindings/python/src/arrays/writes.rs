//! Changing many bodies or joints from arrays. Every world is checked before any is changed.

use super::Worlds;
use crate::convert::Object;
use crate::failure::{InvalidValueError, Outcome};
use skerry2d::{BodyId, BodyMut, DVec2, Error, JointId, JointKind, Result, Vec2, World};

impl Worlds<'_, '_> {
    pub(super) fn set_poses(&self, bodies: &Object<'_>, poses: &Object<'_>) -> Outcome<()> {
        self.change_bodies(bodies, poses, "poses", |body, [x, y, angle]| body.set_pose([x, y], angle))
    }

    pub(super) fn set_velocities(&self, bodies: &Object<'_>, velocities: &Object<'_>) -> Outcome<()> {
        self.change_bodies(bodies, velocities, "velocities", |body, [x, y, spin]| {
            body.set_velocity(narrow(x, y))?;
            body.set_angular_velocity(spin as f32)
        })
    }

    pub(super) fn apply_forces(&self, bodies: &Object<'_>, forces: &Object<'_>) -> Outcome<()> {
        self.change_bodies(bodies, forces, "forces", |body, [x, y]| body.apply_force(narrow(x, y)))
    }

    pub(super) fn apply_impulses(&self, bodies: &Object<'_>, impulses: &Object<'_>) -> Outcome<()> {
        self.change_bodies(bodies, impulses, "impulses", |body, [x, y]| body.apply_impulse(narrow(x, y)))
    }

    pub(super) fn apply_torques(&self, bodies: &Object<'_>, torques: &Object<'_>) -> Outcome<()> {
        self.change_bodies(bodies, torques, "torques", |body, [torque]| body.apply_torque(torque as f32))
    }

    pub(super) fn set_motors(&self, joints: &Object<'_>, speeds: &Object<'_>, max_forces: &Object<'_>) -> Outcome<()> {
        let joints: Vec<JointId> = self.ids(joints, "joints")?;
        let speeds = self.floats(speeds, "speeds", joints.len(), &[])?;
        let max_forces = self.floats(max_forces, "max_forces", joints.len(), &[])?;
        if let Some(force) = max_forces.iter().find(|&&force| force < 0.0) {
            return Err(
                InvalidValueError::new_err(format!("max_forces must be zero or more, but one is {force}")).into()
            );
        }
        let has_motor = |world: &World, joint| match world.joint(joint)?.kind() {
            JointKind::Weld | JointKind::Target => Err(Error::NotApplicable("weld and target joints have no motor")),
            _ => Ok(()),
        };
        self.scatter(&joints, has_motor, |world, joint, row| {
            world.joint_mut(joint)?.set_motor(speeds[row] as f32, max_forces[row] as f32)
        })
    }

    fn change_bodies<const N: usize>(
        &self,
        bodies: &Object<'_>,
        values: &Object<'_>,
        name: &str,
        change: impl Fn(&mut BodyMut<'_>, [f64; N]) -> Result<()>,
    ) -> Outcome<()> {
        let bodies: Vec<BodyId> = self.ids(bodies, "bodies")?;
        let values = self.floats(values, name, bodies.len(), if N == 1 { &[] } else { const { &[N] } })?;
        let (rows, _) = values.as_chunks::<N>();
        let exists = |world: &World, body| world.body(body).map(drop);
        self.scatter(&bodies, exists, |world, body, row| change(&mut world.body_mut(body)?, rows[row]))
    }

    /// Calls `change` for each id in each world, with its row of the arrays, once `check` has passed them all.
    fn scatter<Id: Copy>(
        &self,
        ids: &[Id],
        check: impl Fn(&World, Id) -> Result<()>,
        change: impl Fn(&mut World, Id, usize) -> Result<()>,
    ) -> Outcome<()> {
        let mut contents = self.store.write()?;
        let worlds = contents.kept.worlds_mut();
        for &index in &self.indices {
            ids.iter().try_for_each(|&id| check(&worlds[index], id)).map_err(|error| self.blame(index, error))?;
        }
        for (place, &index) in self.indices.iter().enumerate() {
            let mut rows = ids.iter().zip(place * ids.len()..);
            rows.try_for_each(|(&id, row)| change(&mut worlds[index], id, row))
                .map_err(|error| self.blame(index, error))?;
        }
        Ok(())
    }
}

pub(super) fn narrow(x: f64, y: f64) -> Vec2 {
    DVec2::new(x, y).as_vec2()
}
