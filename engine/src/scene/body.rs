//! A body, from its record and back.

use super::error::{Result, SceneError};
use super::numbering::{Ids, Numbering};
use super::records::{BodyRecord, ShapeRecord};
use super::values::{Whole, Word, changed, set};
use crate::builders::MassSource;
use crate::{Body, BodyType, MassProperties};
use glam::Vec2;

impl BodyRecord {
    pub fn to_body(&self, ids: &Ids, version: u32) -> Result<Body> {
        let mut body = Body::new(self.r#type.map_or(BodyType::Dynamic, |word| word.0));
        set(&mut body.position, self.position);
        set(&mut body.angle, self.angle);
        set(&mut body.velocity, self.velocity);
        set(&mut body.angular_velocity, self.angular_velocity);
        set(&mut body.asleep, self.asleep);
        set(&mut body.props.linear_damping, self.linear_damping);
        set(&mut body.props.angular_damping, self.angular_damping);
        set(&mut body.props.gravity_scale, self.gravity_scale);
        set(&mut body.props.sleepiness, self.can_sleep);
        set(&mut body.options.fixed_rotation, self.fixed_rotation);
        set(&mut body.options.fixed_position, self.fixed_position);
        set(&mut body.options.bullet, self.bullet);
        set(&mut body.options.enabled, self.enabled);
        set(&mut body.user_data, self.user_data);
        body.options.boost = self.boost.map(u8::from);
        body.options.mass = self.mass_source()?;
        body.options.group = ids.group(self.group, "group")?;
        body.options.compound = ids.compound(self.compound, "compound")?;
        for (index, shape) in self.shapes.iter().flatten().enumerate() {
            body.shapes.push(shape.to_shape(ids, version).map_err(|error| error.within_item("shapes", index))?);
        }
        Ok(body)
    }

    fn mass_source(&self) -> Result<MassSource> {
        match (self.mass, self.inertia, self.center_of_mass) {
            (None, None, None) => Ok(MassSource::Shapes),
            (Some(mass), None, None) => Ok(MassSource::Total(mass)),
            (Some(mass), Some(inertia), center) => {
                Ok(MassSource::Given(MassProperties::new(mass, center.map_or(Vec2::ZERO, Vec2::from), inertia)))
            }
            (_, _, Some(_)) => Err(SceneError::invalid("`center_of_mass` needs both `mass` and `inertia`")),
            (None, Some(_), None) => Err(SceneError::invalid("`inertia` needs `mass`")),
        }
    }

    pub fn of(body: &Body, numbering: &Numbering) -> Self {
        let plain = Body::dynamic();
        let options = &body.options;
        let props = &body.props;
        let (mass, center, inertia) = match options.mass {
            MassSource::Shapes => (None, None, None),
            MassSource::Total(mass) => (Some(mass), None, None),
            MassSource::Given(given) => (Some(given.mass), changed(given.center, Vec2::ZERO), Some(given.inertia)),
        };
        Self {
            name: None,
            r#type: changed(options.kind, plain.options.kind).map(Word),
            position: changed(body.position, plain.position).map(Into::into),
            angle: changed(body.angle, plain.angle),
            velocity: changed(body.velocity, plain.velocity).map(Into::into),
            angular_velocity: changed(body.angular_velocity, plain.angular_velocity),
            linear_damping: changed(props.linear_damping, plain.props.linear_damping),
            angular_damping: changed(props.angular_damping, plain.props.angular_damping),
            gravity_scale: changed(props.gravity_scale, plain.props.gravity_scale),
            mass,
            center_of_mass: center.map(Into::into),
            inertia,
            fixed_rotation: changed(options.fixed_rotation, plain.options.fixed_rotation),
            fixed_position: changed(options.fixed_position, plain.options.fixed_position),
            bullet: changed(options.bullet, plain.options.bullet),
            asleep: changed(body.asleep, plain.asleep),
            can_sleep: changed(props.sleepiness != 0.0, true),
            enabled: changed(options.enabled, plain.options.enabled),
            boost: options.boost.map(Whole),
            group: numbering.group(options.group),
            compound: numbering.compound(options.compound),
            user_data: changed(body.user_data, 0).map(Whole),
            shapes: Some(body.shapes.iter().map(|shape| ShapeRecord::of(shape, numbering)).collect()),
        }
    }
}
