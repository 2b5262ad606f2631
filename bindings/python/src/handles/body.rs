//! The properties and methods of `Body`.

use super::{Body, properties};
use crate::convert::{Object, results};
use crate::failure::Outcome;
use pyo3::prelude::*;
use skerry2d::{BodyType, CompoundId, DVec2, Error, GroupId, MassProperties, Vec2};

properties! { Body, body, value;
    /// What moves the body: "static", "kinematic" or "dynamic".
    r#type: body.body_type(), set_type(BodyType): body.set_body_type(value);
    /// The position of the body's origin. To set it teleports the body, and nothing on the way is hit.
    position: body.precise_position(), set_position(DVec2): body.set_position(value);
    /// The angle in radians, counter-clockwise, with whole turns kept.
    angle: body.precise_angle(), set_angle(f64): body.set_angle(value);
    /// The velocity of the centre of mass, in units a second.
    velocity: body.velocity(), set_velocity(Vec2): body.set_velocity(value);
    /// In radians a second.
    angular_velocity: body.angular_velocity(), set_angular_velocity(f32): body.set_angular_velocity(value);
    /// The position of the centre of mass in the world.
    center_of_mass: body.center_of_mass();
    /// In kilograms, and zero unless the body is dynamic. Set it to None to go back to the shapes' densities.
    mass: body.mass(), set_mass(Option<f32>): body.set_mass(value);
    /// The mass, its centre and the inertia. Once they are set, the shapes no longer matter to them.
    mass_properties: body.mass_properties(), set_mass_properties(MassProperties): body.set_mass_properties(value);
    /// The rate at which velocity decays, per second.
    linear_damping: body.linear_damping(), set_linear_damping(f32): body.set_linear_damping(value);
    /// The rate at which angular velocity decays, per second.
    angular_damping: body.angular_damping(), set_angular_damping(f32): body.set_angular_damping(value);
    /// The multiple of gravity that the body feels.
    gravity_scale: body.gravity_scale(), set_gravity_scale(f32): body.set_gravity_scale(value);
    /// Whether the body is dynamic and its island sleeps.
    asleep: body.is_asleep();
    /// Whether the body lets its island sleep.
    can_sleep: body.can_sleep(), set_can_sleep(bool): body.set_can_sleep(value);
    /// Whether the body takes part in the simulation and in queries.
    enabled: body.is_enabled(), set_enabled(bool): body.set_enabled(value);
    /// Whether the body is also swept against dynamic bodies. Every fast body is swept against the others.
    bullet: body.is_bullet(), set_bullet(bool): body.set_bullet(value);
    /// Whether no torque can turn the body.
    fixed_rotation: body.has_fixed_rotation(), set_fixed_rotation(bool): body.set_fixed_rotation(value);
    /// Whether no force can move the centre of mass.
    fixed_position: body.has_fixed_position(), set_fixed_position(bool): body.set_fixed_position(value);
    /// The factor, from 1 to 64, by which the body stiffens its island. None leaves it to the body's weight.
    boost: body.boost(), set_boost(Option<u8>): body.set_boost(value);
    /// The interaction group of the shapes that have none of their own.
    group: body.group(), set_group(Option<GroupId>): body.set_group(value);
    /// The compound that owns the body.
    compound: body.compound(), set_compound(Option<CompoundId>): body.set_compound(value);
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

    /// Pushes throughout the next step, on the centre of mass or `at` a point in the world.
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
