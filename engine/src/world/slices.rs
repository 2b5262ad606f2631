//! Reading and writing many bodies in one call, through plain rows of numbers.
//!
//! A write checks every id and every row before it changes anything.

use super::World;
use crate::error::{Result, check};
use crate::{BodyId, BodyMut, BodyRef};
use glam::Vec2;

impl World {
    /// Fills `poses` with each body's `[x, y, angle]`: its origin, and radians with whole turns kept.
    ///
    /// ```
    /// # use skerry2d::prelude::*;
    /// # let mut world = World::new(Settings::default())?;
    /// let ids = [world.add_body(Body::dynamic().at([1.0, 2.0]))?, world.add_body(Body::fixed().angle(0.5))?];
    /// let mut poses = [[0.0; 3]; 2];
    /// world.read_poses(&ids, &mut poses)?;
    /// assert_eq!(poses, [[1.0, 2.0, 0.0], [0.0, 0.0, 0.5]]);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// If the slices differ in length, or an id is stale. The rows are then left as they were.
    pub fn read_poses(&self, ids: &[BodyId], poses: &mut [[f64; 3]]) -> Result<()> {
        self.read_rows(ids, poses, |body| body.precise_position().extend(body.precise_angle()).into())
    }

    /// Fills `velocities` with each body's `[x, y, angular]`, in units and radians a second.
    ///
    /// # Errors
    /// As [`read_poses`](Self::read_poses).
    pub fn read_velocities(&self, ids: &[BodyId], velocities: &mut [[f32; 3]]) -> Result<()> {
        self.read_rows(ids, velocities, |body| body.velocity().extend(body.angular_velocity()).into())
    }

    /// Fills `forces` with each body's `[x, y, torque]`: the sum of what was applied for the next step.
    ///
    /// # Errors
    /// As [`read_poses`](Self::read_poses).
    pub fn read_forces(&self, ids: &[BodyId], forces: &mut [[f32; 3]]) -> Result<()> {
        self.read_rows(ids, forces, |body| body.force().extend(body.torque()).into())
    }

    /// Teleports each body to its `[x, y, angle]`, as [`BodyMut::set_pose`] would in this order.
    ///
    /// # Errors
    /// If the slices differ in length, an id is stale, or a number is not finite. No body then changes.
    pub fn write_poses(&mut self, ids: &[BodyId], poses: &[[f64; 3]]) -> Result<()> {
        self.write_rows("a pose", ids, poses, |body, [x, y, angle]| body.set_pose([x, y], angle))
    }

    /// Gives each body its velocity `[x, y, angular]`, in units and radians a second. A static body ignores it.
    ///
    /// # Errors
    /// As [`write_poses`](Self::write_poses).
    pub fn write_velocities(&mut self, ids: &[BodyId], velocities: &[[f32; 3]]) -> Result<()> {
        self.write_rows("a velocity", ids, velocities, |body, [x, y, spin]| body.set_motion(Vec2::new(x, y), spin))
    }

    /// Applies to each body a force and a torque `[x, y, torque]`, as [`BodyMut::apply_force`] and
    /// [`BodyMut::apply_torque`] do. A body that is listed twice gets both rows.
    ///
    /// # Errors
    /// As [`write_poses`](Self::write_poses), or if all the forces and torques together are larger than 1e14.
    pub fn apply_forces(&mut self, ids: &[BodyId], forces: &[[f32; 3]]) -> Result<()> {
        self.check_ids(ids, forces.len())?;
        // An id may repeat, so only a bound on the whole keeps each body's sum in range, rounding included.
        let size = |row: [f32; 3]| row.into_iter().map(|number| f64::from(number.abs())).sum::<f64>();
        let bodies = ids.iter().map(|id| BodyRef::new(&self.state, id.index));
        let pending = bodies.map(|body| body.force().extend(body.torque()).into());
        let total: f64 = pending.chain(forces.iter().copied()).map(size).sum();
        check::that(total <= 0.1 * check::LARGEST, "the sum of the forces", total, "finite and at most 1e14")?;
        self.write_rows("a force", ids, forces, |body, [x, y, torque]| body.add_load(Vec2::new(x, y), torque))
    }

    fn check_ids(&self, ids: &[BodyId], rows: usize) -> Result<()> {
        check::that(rows == ids.len(), "the number of rows", rows as f64, "the number of ids")?;
        ids.iter().try_for_each(|&id| self.state.bodies.index_of(id).map(drop))
    }

    fn read_rows<T>(&self, ids: &[BodyId], rows: &mut [T], read: impl Fn(BodyRef) -> T) -> Result<()> {
        self.check_ids(ids, rows.len())?;
        ids.iter().zip(rows).for_each(|(id, row)| *row = read(BodyRef::new(&self.state, id.index)));
        Ok(())
    }

    fn write_rows<T: Copy + Into<f64>>(
        &mut self,
        name: &'static str,
        ids: &[BodyId],
        rows: &[[T; 3]],
        write: impl Fn(&mut BodyMut, [T; 3]) -> Result<()>,
    ) -> Result<()> {
        self.check_ids(ids, rows.len())?;
        rows.as_flattened().iter().try_for_each(|&number| check::finite(name, number))?;
        let state = &mut self.state;
        ids.iter().zip(rows).try_for_each(|(id, &row)| write(&mut BodyMut { state, index: id.index }, row))
    }
}
