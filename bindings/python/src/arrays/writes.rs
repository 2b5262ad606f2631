//! Changing many bodies or joints from arrays. Every world is checked before any is changed.

use super::Worlds;
use crate::convert::Object;
use crate::failure::{InvalidValueError, Outcome};
use skerry2d::{BodyId, BodyRef, DVec2, JointId, JointKind, Result, Vec2, World};

/// While a write's numbers add up to less than this, it cannot take a force or a velocity out of the engine's range.
const MODEST: f64 = 1e13;

/// An impulse, at a point in the world or else at the centre of mass, and an angular one.
struct Kick {
    linear: Vec2,
    at: Option<DVec2>,
    angular: f32,
}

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

    pub(super) fn apply_impulses(
        &self,
        bodies: &Object<'_>,
        impulses: &Object<'_>,
        at: Option<&Object<'_>>,
    ) -> Outcome<()> {
        let bodies: Vec<BodyId> = self.ids(bodies, "bodies")?;
        let impulses = self.floats(impulses, "impulses", bodies.len(), &[2])?;
        let points = at.map(|points| self.floats(points, "at", bodies.len(), &[2])).transpose()?;
        let kick = |(k, &[x, y]): (usize, &[f64; 2])| Kick {
            linear: narrow(x, y),
            at: points.as_ref().map(|points| DVec2::from_slice(&points[2 * k..])),
            angular: 0.0,
        };
        self.kick(&bodies, &Vec::from_iter(impulses.as_chunks().0.iter().enumerate().map(kick)))
    }

    pub(super) fn apply_angular_impulses(&self, bodies: &Object<'_>, impulses: &Object<'_>) -> Outcome<()> {
        let bodies: Vec<BodyId> = self.ids(bodies, "bodies")?;
        let impulses = self.floats(impulses, "impulses", bodies.len(), &[])?;
        let kick = |angular: f64| Kick { linear: Vec2::ZERO, at: None, angular: angular as f32 };
        self.kick(&bodies, &Vec::from_iter(impulses.into_iter().map(kick)))
    }

    fn kick(&self, bodies: &[BodyId], kicks: &[Kick]) -> Outcome<()> {
        let limit = MODEST / bodies.len() as f64;
        let is_modest = |world: &World, body, kick: &Kick| {
            let body = world.body(body)?;
            let own = body.mass_properties();
            let linear = f64::from(kick.linear.abs().element_sum());
            let arm = kick.at.map_or(0.0, |point| (point - body.center_of_mass()).abs().element_sum());
            let angular = f64::from(kick.angular.abs()) + arm * linear;
            Ok(present_size(body) + leverage(own.mass) * linear + leverage(own.inertia) * angular < limit)
        };
        self.scatter(bodies, kicks, is_modest, |world, ids, kicks| {
            ids.iter().zip(kicks).try_for_each(|(&id, kick)| {
                let mut body = world.body_mut(id)?;
                match kick.at {
                    Some(point) => body.apply_impulse_at(kick.linear, point)?,
                    None => body.apply_impulse(kick.linear)?,
                }
                body.apply_angular_impulse(kick.angular)
            })
        })
    }

    pub(super) fn set_motors(&self, joints: &Object<'_>, speeds: &Object<'_>, max_forces: &Object<'_>) -> Outcome<()> {
        use JointKind::*;
        let joints: Vec<JointId> = self.ids(joints, "joints")?;
        let speeds = self.floats(speeds, "speeds", joints.len(), &[])?;
        let max_forces = self.floats(max_forces, "max_forces", joints.len(), &[])?;
        require_not_negative(&max_forces, "max_forces")?;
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
            Ok(present_size(world.body(body)?) + row.iter().map(|number| number.abs()).sum::<f64>() < limit)
        };
        self.scatter(&bodies, values.as_chunks::<N>().0, is_modest, change)
    }

    /// Calls `change` on each world with its rows, once it is certain that no world will refuse them.
    ///
    /// `is_sure` says cheaply that a row will be accepted. Where it cannot, the change is first tried on a copy.
    pub(super) fn scatter<Id: Copy, Row>(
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

/// A bound on each of the body's velocities and pending loads.
fn present_size(body: BodyRef<'_>) -> f64 {
    let linear = (body.velocity().abs() + body.force().abs()).element_sum();
    f64::from(linear + body.torque().abs() + body.angular_velocity().abs())
}

/// A bound on an impulse and on the change of velocity that it makes, as a multiple of the impulse.
fn leverage(inertia: f32) -> f64 {
    if inertia > 0.0 { 1.0 + 1.0 / f64::from(inertia) } else { 1.0 }
}

pub(super) fn require_not_negative(values: &[f64], name: &str) -> Outcome<()> {
    match values.iter().find(|&&value| value < 0.0) {
        Some(value) => {
            Err(InvalidValueError::new_err(format!("{name} must be zero or more, but one is {value}")).into())
        }
        None => Ok(()),
    }
}

pub(super) fn narrow(x: f64, y: f64) -> Vec2 {
    DVec2::new(x, y).as_vec2()
}

/// The engine's rows of three, in single precision.
fn narrowed<const N: usize>(rows: &[[f64; N]], spread: impl Fn([f64; N]) -> [f64; 3]) -> Vec<[f32; 3]> {
    rows.iter().map(|&row| spread(row).map(|number| number as f32)).collect()
}
