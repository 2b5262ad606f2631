//! A body, from its record and back.

use super::error::{Result, SceneError};
use super::fields::{BodyKeys, CharacterKeys};
use super::keys::changed;
use super::numbering::{Ids, Numbering};
use super::records::{BodyRecord, PoseRecord, ShapeRecord};
use crate::{Body, BodyMut, BodyRef, BodyType, Character, MassProperties, World};
use glam::{DVec2, Vec2};

impl BodyRecord {
    pub fn to_body(&self, ids: &Ids, version: u32) -> Result<Body> {
        let is_driven = self.character.is_some() || self.target_pose.is_some();
        let mut body = Body::new(if is_driven { BodyType::Kinematic } else { BodyType::Dynamic });
        self.options.apply(&mut body, ids)?;
        if let Some(properties) = self.mass_properties()? {
            body = body.mass_properties(properties);
        }
        for (index, shape) in self.shapes.iter().flatten().enumerate() {
            body.shapes.push(shape.to_shape(ids, version).map_err(|error| error.within_item("shapes", index))?);
        }
        Ok(body)
    }

    pub fn to_character(&self, ids: &Ids) -> Result<Option<Character>> {
        let Some(keys) = &self.character else { return Ok(None) };
        let mut character = Character::default();
        keys.apply(&mut character, ids)?;
        character.check().map_err(|error| SceneError::refused(error).within("character"))?;
        Ok(Some(character))
    }

    fn mass_properties(&self) -> Result<Option<MassProperties>> {
        match (self.options.mass, self.inertia, self.center_of_mass) {
            (_, None, None) => Ok(None),
            (Some(mass), Some(inertia), center) => {
                Ok(Some(MassProperties::new(mass, center.map_or(Vec2::ZERO, Vec2::from), inertia)))
            }
            (_, _, Some(_)) => Err(SceneError::invalid("`center_of_mass` needs both `mass` and `inertia`")),
            (None, Some(_), None) => Err(SceneError::invalid("`inertia` needs `mass`")),
        }
    }

    /// `dt` is the scene's time step, in which a target pose is reached.
    pub fn of(world: &World, body: BodyRef, dt: f32, numbering: &Numbering) -> Self {
        let description = body.description();
        let given = description.options.mass_properties;
        let mut options = BodyKeys::of(&description, numbering);
        options.mass = options.mass.or(given.map(|given| given.mass));
        // A body can be changed into one that may not be a character, and it then moves as any other.
        let is_upright = body.body_type() != BodyType::Dynamic || description.options.fixed_rotation;
        let character =
            world.character(body.id()).ok().filter(|_| is_upright && description.check_for_character().is_ok());
        let has_target = body.body_type() == BodyType::Kinematic && world.state.arriving.contains(body.id().index);
        Self {
            name: None,
            options,
            center_of_mass: given.and_then(|given| changed(given.center, Vec2::ZERO)).map(Into::into),
            inertia: given.map(|given| given.inertia),
            target_pose: has_target.then(|| PoseRecord::ahead_of(body, dt)),
            character: character.map(|character| CharacterKeys::of(&character.description(), numbering)),
            shapes: Some(description.shapes.iter().map(|shape| ShapeRecord::of(shape, numbering)).collect()),
        }
    }
}

impl PoseRecord {
    /// A position or an angle that is not given stays as it is.
    pub fn aim(&self, mut body: BodyMut, dt: f32) -> crate::Result<()> {
        let position = self.position.map_or(body.get().precise_position(), DVec2::from);
        body.set_target_pose(position, self.angle.unwrap_or(body.get().precise_angle()), dt)
    }

    fn ahead_of(body: BodyRef, dt: f32) -> Self {
        let position = body.precise_position() + body.velocity().as_dvec2() * f64::from(dt);
        let angle = body.precise_angle() + f64::from(body.angular_velocity()) * f64::from(dt);
        Self { position: Some(position.into()), angle: Some(angle) }
    }
}
