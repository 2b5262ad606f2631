//! Changing many bodies or joints from arrays. Every world is checked before any is changed.

use super::Worlds;
use crate::convert::Object;
use crate::failure::{InvalidValueError, Outcome};
use skerry2d::{BodyId, DVec2, JointId, JointKind, Result, Vec2, World};

/// While a write's numbers add up to less than this, it cannot take a force or a velocity out of the engine's range.
const MODEST: f64 = 1e13;

impl Worlds<'_, '_> {
    pub(super) fn set_poses(&self, bodies: &Object<'_>, poses: &Object<'_>) -> Outcome<()> {
        self.change_bodies(bodies, poses, "poses", World::write_poses)
    }

    pub(super) fn set_velocities(&self, bodies: &Object<'_>, velocities: &Object<'_>) -> Outcome<()> {
        self.change_bodies(bodies, velocities, "velocities", |world, ids, rows| {
            world.write_velocities(ids, &narrowed(rows, |row| row))
        })
    }

    pub(super) fn apply_forces(&self, bodies: &Object<'_>, forces: &Object<'_>) -> Outcome<()> {
        self.change_bodies(bodies, forces, "forces", |world, ids, rows| {
            world.apply_forces(ids, &narrowed(rows, |[x, y]| [x, y, 0.0]))
        })
    }

    pub(super) fn apply_torques(&self, bodies: &Object<'_>, torques: &Object<'_>) -> Outcome<()> {
        self.change_bodies(bodies, torques, "torques", |world, ids, rows| {
            world.apply_forces(ids, &narrowed(rows, |[torque]| [0.0, 0.0, torque]))
        })
    }

    pub(super) fn apply_impulses(&self, bodies: &Object<'_>, impulses: &Object<'_>) -> Outcome<()> {
        self.change_bodies(bodies, impulses, "impulses", |world, ids, rows| {
            ids.iter().zip(rows).try_for_each(|(&id, &[x, y])| world.body_mut(id)?.apply_impulse(narrow(x, y)))
        })
    }

    pub(super) fn set_motors(&self, joints: &Object<'_>, speeds: &Object<'_>, max_forces: &Object<'_>) -> Outcome<()> {
        use JointKind::*;
        let joints: Vec<JointId> = self.ids(joints, "joints")?;
        let speeds = self.floats(speeds, "speeds", joints.len(), &[])?;
        let max_forces = self.floats(max_forces, "max_forces", joints.len(), &[])?;
        if let Some(force) = max_forces.iter().find(|&&force| force < 0.0) {
            return Err(
                InvalidValueError::new_err(format!("max_forces must be zero or more, but one is {force}")).into()
            );
        }
        let rows: Vec<_> = speeds.into_iter().zip(max_forces).collect();
        let has_motor = |world: &World, joint, _: &_| {
            Ok(matches!(
                world.joint(joint)?.kind(),
                Revolute | Prismatic | Distance | Wheel | Gear | Pulley | LinearMotor
            ))
        };
        self.scatter(&joints, &rows, has_motor, |world, ids, rows| {
            ids.iter()
                .zip(rows)
                .try_for_each(|(&id, &(speed, force))| world.joint_mut(id)?.set_motor(speed as f32, force as f32))
        })
    }

    fn change_bodies<const N: usize>(
        &self,
        bodies: &Object<'_>,
        values: &Object<'_>,
        name: &str,
        change: impl Fn(&mut World, &[BodyId], &[[f64; N]]) -> Result<()>,
    ) -> Outcome<()> {
        let bodies: Vec<BodyId> = self.ids(bodies, "bodies")?;
        let values = self.floats(values, name, bodies.len(), super::item::<N>())?;
        let limit = MODEST / bodies.len() as f64;
        let is_modest = |world: &World, body, row: &[f64; N]| {
            let body = world.body(body)?;
            let present = (body.velocity().abs() + body.force().abs()).element_sum() + body.torque().abs();
            let present = present + body.angular_velocity().abs();
            let leverage = if body.mass() > 0.0 { 1.0 + 1.0 / body.mass() } else { 1.0 };
            Ok(f64::from(present) + f64::from(leverage) * row.iter().map(|number| number.abs()).sum::<f64>() < limit)
        };
        self.scatter(&bodies, values.as_chunks::<N>().0, is_modest, change)
    }

    /// Calls `change` on each world with its rows, once it is certain that no world will refuse them.
    ///
    /// `is_sure` says cheaply that a row will be accepted. Where it cannot, the change is first tried on a copy.
    fn scatter<Id: Copy, Row>(
        &self,
        ids: &[Id],
        rows: &[Row],
        is_sure: impl Fn(&World, Id, &Row) -> Result<bool>,
        change: impl Fn(&mut World, &[Id], &[Row]) -> Result<()>,
    ) -> Outcome<()> {
        let check = |world: &World, rows: &[Row]| {
            let all_sure = ids.iter().zip(rows).try_fold(true, |all, (&id, row)| Ok(all & is_sure(world, id, row)?));
            all_sure.and_then(|all_sure| if all_sure { Ok(()) } else { change(&mut world.clone(), ids, rows) })
        };
        let shares = || self.indices.iter().copied().zip(rows.chunks(ids.len().max(1)));
        let mut contents = self.store.write()?;
        let worlds = contents.kept.worlds_mut();
        for (index, rows) in shares() {
            check(&worlds[index], rows).map_err(|error| self.blame(index, error))?;
        }
        for (index, rows) in shares() {
            change(&mut worlds[index], ids, rows).map_err(|error| self.blame(index, error))?;
        }
        Ok(())
    }
}

pub(super) fn narrow(x: f64, y: f64) -> Vec2 {
    DVec2::new(x, y).as_vec2()
}

/// The engine's rows of three, in single precision.
fn narrowed<const N: usize>(rows: &[[f64; N]], spread: impl Fn([f64; N]) -> [f64; 3]) -> Vec<[f32; 3]> {
    rows.iter().map(|&row| spread(row).map(|number| number as f32)).collect()
}
