//! The properties and methods of `Body`.

use super::{Body, properties};
use crate::convert::{Object, results};
use crate::failure::Outcome;
use pyo3::prelude::*;
use skerry2d::{DVec2, Error, Vec2};

properties! { Body, body, value;
    /// The position of the centre of mass in the world.
    center_of_mass: body.center_of_mass();
    /// The sum of the forces that were applied for the next step.
    force: body.force();
    /// The sum of the torques that were applied for the next step.
    torque: body.torque();
    /// The tightest box around the body's shapes, or None if it has none.
    aabb: body.aabb();
    /// The body's shapes, in the order in which they were added.
    shapes: body.shapes().map(|shape| shape.id()).collect::<Vec<_>>();
    /// The body's joints, in the order of their ids.
    joints: body.joints().map(|joint| joint.id()).collect::<Vec<_>>();
    /// The interactions of the body's shapes.
    arbiters: body.arbiters().map(results::arbiter).collect::<Vec<_>>();
}

#[pymethods]
impl Body {
    /// The name that the world's scene gave to the body, if any.
    #[getter]
    fn name(&self) -> Outcome<Option<String>> {
        let origin = self.world.get().origin()?;
        let Some(scene) = origin.scene() else { return Ok(None) };
        Ok(scene.script()?.name(self.id).map(String::from))
    }

    /// Whether it has a collision that is not ignored: with `other`, or else with any body. One begins within 20 mm.
    #[pyo3(signature = (other=None))]
    fn is_touching(&self, py: Python<'_>, other: Option<&Object<'_>>) -> Outcome<bool> {
        let other = self.scope(py).optional(other, "other")?;
        self.world.get().read(|world| {
            other.map(|other| world.body(other)).transpose()?;
            Ok(world.body(self.id)?.is_touching(other))
        })
    }

    /// Adds a shape, such as a `Circle`, and gives its handle.
    fn add_shape<'py>(&self, shape: &Object<'py>) -> Outcome<Object<'py>> {
        let scope = self.scope(shape.py());
        let shape = scope.argument(shape, "shape")?;
        scope.give(self.world.get().write(|world| Ok(world.add_shape(self.id, shape)?))?)
    }

    /// Removes the body with its shapes and joints, and wakes what touched it.
    fn remove(&self) -> Outcome<()> {
        self.world.get().write(|world| Ok(world.remove_body(self.id)?))
    }

    /// Pushes throughout the next call of `step`, on the centre of mass or `at` a point in the world.
    ///
    /// With `wake=False` it lets the body sleep, as a planet's gravity should. It then cannot have an `at`.
    #[pyo3(signature = (force, at=None, *, wake=true))]
    fn apply_force(&self, force: &Object<'_>, at: Option<&Object<'_>>, wake: bool) -> Outcome<()> {
        let scope = self.scope(force.py());
        let force: Vec2 = scope.argument(force, "force")?;
        match (scope.optional::<DVec2>(at, "at")?, wake) {
            (Some(point), true) => self.set(|body| body.apply_force_at(force, point)),
            (None, true) => self.set(|body| body.apply_force(force)),
            (None, false) => self.set(|body| body.apply_force_without_waking(force)),
            (Some(_), false) => {
                Err(Error::NotApplicable("a force that does not wake acts on the centre of mass").into())
            }
        }
    }

    /// Twists the body counter-clockwise throughout the next step.
    fn apply_torque(&self, torque: f32) -> Outcome<()> {
        self.set(|body| body.apply_torque(torque))
    }

    /// Changes the body's momentum at once, through the centre of mass or `at` a point in the world.
    #[pyo3(signature = (impulse, at=None))]
    fn apply_impulse(&self, impulse: &Object<'_>, at: Option<&Object<'_>>) -> Outcome<()> {
        let scope = self.scope(impulse.py());
        let impulse: Vec2 = scope.argument(impulse, "impulse")?;
        match scope.optional::<DVec2>(at, "at")? {
            Some(point) => self.set(|body| body.apply_impulse_at(impulse, point)),
            None => self.set(|body| body.apply_impulse(impulse)),
        }
    }

    /// Changes the body's angular momentum at once.
    fn apply_angular_impulse(&self, impulse: f32) -> Outcome<()> {
        self.set(|body| body.apply_angular_impulse(impulse))
    }

    /// Wakes the body's island.
    fn wake(&self) -> Outcome<()> {
        self.set(|body| body.wake())
    }

    /// Puts the body's island to sleep at once, which stops its bodies wherever they are.
    fn sleep(&self) -> Outcome<()> {
        self.set(|body| body.sleep())
    }

    /// Has a kinematic body reach a pose in the next step, of `dt` seconds, carrying and pushing what it touches.
    fn set_target_pose(&self, position: &Object<'_>, angle: f64, dt: f32) -> Outcome<()> {
        let position: DVec2 = self.scope(position.py()).argument(position, "position")?;
        self.set(|body| body.set_target_pose(position, angle, dt))
    }

    /// Where a point of the body's frame is in the world.
    fn world_point<'py>(this: &Bound<'py, Self>, local: &Object<'_>) -> Outcome<Object<'py>> {
        let local: Vec2 = Self::scope_of(this).argument(local, "local")?;
        Self::get(this, |body| body.world_point(local))
    }

    /// Where a point of the world is in the body's frame.
    fn local_point<'py>(this: &Bound<'py, Self>, point: &Object<'_>) -> Outcome<Object<'py>> {
        let point: DVec2 = Self::scope_of(this).argument(point, "point")?;
        Self::get(this, |body| body.local_point(point))
    }

    /// The velocity of the body's point that is now at `point` in the world.
    fn velocity_at<'py>(this: &Bound<'py, Self>, point: &Object<'_>) -> Outcome<Object<'py>> {
        let point: DVec2 = Self::scope_of(this).argument(point, "point")?;
        Self::get(this, |body| body.velocity_at(point))
    }
}

impl Body {
    pub(super) fn details(&self) -> Outcome<String> {
        let name = self.name()?.map(|name| format!("{name:?}, ")).unwrap_or_default();
        self.read(|body| {
            let kind = format!("{:?}", body.body_type()).to_lowercase();
            let DVec2 { x, y } = body.precise_position();
            format!("{name}{kind} at ({x:.3}, {y:.3}){}", if body.is_asleep() { ", asleep" } else { "" })
        })
    }
}
