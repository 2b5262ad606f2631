//! A shape, from its record and back.

use super::error::{Result, SceneError, require};
use super::numbering::{Ids, Numbering};
use super::records::{FluidRecord, ShapeRecord};
use super::values::{Pair, Whole, Word, changed, set};
use crate::builders::{Outline, ShapeProps};
use crate::{Fluid, InteractionKind, Shape};
use glam::Vec2;

impl ShapeRecord {
    pub fn to_shape(&self, ids: &Ids, version: u32) -> Result<Shape> {
        let mut shape = Shape::new(self.outline()?, self.circle.or(self.radius).unwrap_or_default());
        require(self.circle.is_none() || self.radius.is_none(), "`circle` is already the radius: leave `radius` out")?;
        require(self.capsule.is_none() || self.radius.is_some(), "a capsule needs a `radius`")?;
        set(&mut shape.offset, self.offset);
        set(&mut shape.angle, self.angle);
        set(&mut shape.user_data, self.user_data);
        let props = &mut shape.props;
        set(&mut props.density, self.density);
        set(&mut props.sensor, self.sensor);
        set(&mut props.pre_solve, self.pre_solve);
        set(&mut props.material.friction, self.friction);
        set(&mut props.material.restitution, self.restitution);
        set(&mut props.material.rolling_resistance, self.rolling_resistance);
        set(&mut props.material.surface_speed, self.surface_speed);
        props.material.friction_rule = self.friction_rule.map(|word| word.0);
        props.material.restitution_rule = self.restitution_rule.map(|word| word.0);
        props.fluid = self.fluid.as_ref().map(FluidRecord::to_fluid);
        props.one_way = self.one_way.map(Vec2::from);
        props.group = ids.group(self.group, "group")?;
        for (kind, bits) in [
            (InteractionKind::Collision, self.collision_filter),
            (InteractionKind::Sensor, self.sensor_filter),
            (InteractionKind::Fluid, self.fluid_filter),
        ] {
            if let Some(Pair(bits)) = bits {
                props.filter = props.filter.with(kind, bits.map(u32::from));
            }
        }
        if version == 1 {
            *props = props.with_implied_collision_filter();
        }
        Ok(shape)
    }

    fn outline(&self) -> Result<Outline> {
        let points = |points: &Vec<Pair<f32>>| points.iter().map(|&point| point.into()).collect();
        let outlines = [
            self.r#box.map(|size| Outline::Rectangle(size.into())),
            self.circle.map(|_| Outline::Circle),
            self.polygon.as_ref().map(points).map(Outline::Polygon),
            self.capsule.map(|ends| Outline::Capsule(ends.0.map(Vec2::from))),
            self.segment.map(|ends| Outline::Segment(ends.0.map(Vec2::from))),
            self.chain.as_ref().map(points).map(|points| Outline::Chain { points, closed: false }),
            self.closed_chain.as_ref().map(points).map(|points| Outline::Chain { points, closed: true }),
        ];
        let mut given = outlines.into_iter().flatten();
        match (given.next(), given.next()) {
            (Some(outline), None) => Ok(outline),
            _ => Err(SceneError::invalid(
                "a shape needs exactly one of `box`, `circle`, `polygon`, `capsule`, `segment`, `chain` and `closed_chain`",
            )),
        }
    }

    pub fn of(shape: &Shape, numbering: &Numbering) -> Self {
        let props = &shape.props;
        let plain = ShapeProps::default();
        let bits = |kind| Pair(props.filter.group_and_mask(kind).map(Whole));
        let filter =
            |kind| (props.filter.group_and_mask(kind) != plain.filter.group_and_mask(kind)).then(|| bits(kind));
        Self {
            offset: changed(shape.offset, Vec2::ZERO).map(Pair::from),
            angle: changed(shape.angle, 0.0),
            density: changed(props.density, plain.density),
            friction: changed(props.material.friction, plain.material.friction),
            restitution: changed(props.material.restitution, plain.material.restitution),
            rolling_resistance: changed(props.material.rolling_resistance, plain.material.rolling_resistance),
            surface_speed: changed(props.material.surface_speed, plain.material.surface_speed),
            friction_rule: props.material.friction_rule.map(Word),
            restitution_rule: props.material.restitution_rule.map(Word),
            sensor: changed(props.sensor, plain.sensor),
            fluid: props.fluid.map(FluidRecord::of),
            one_way: props.one_way.map(Pair::from),
            pre_solve: changed(props.pre_solve, plain.pre_solve),
            collision_filter: props.filter.has_collision_filter().then(|| bits(InteractionKind::Collision)),
            sensor_filter: filter(InteractionKind::Sensor),
            fluid_filter: filter(InteractionKind::Fluid),
            group: numbering.group(props.group),
            user_data: changed(shape.user_data, 0).map(Whole),
            ..Self::of_outline(&shape.outline, shape.radius)
        }
    }

    fn of_outline(outline: &Outline, radius: f32) -> Self {
        let list = |points: &[Vec2]| Some(points.iter().map(|&point| point.into()).collect());
        let pair = |ends: &[Vec2; 2]| Some(Pair(ends.map(Pair::from)));
        let rounded = Self { radius: changed(radius, 0.0), ..Self::default() };
        match outline {
            Outline::Circle => Self { circle: Some(radius), ..Self::default() },
            Outline::Capsule(ends) => Self { capsule: pair(ends), radius: Some(radius), ..rounded },
            Outline::Segment(ends) => Self { segment: pair(ends), ..rounded },
            Outline::Rectangle(size) => Self { r#box: Some((*size).into()), ..rounded },
            Outline::Polygon(points) => Self { polygon: list(points), ..rounded },
            Outline::Chain { points, closed: false } => Self { chain: list(points), ..rounded },
            Outline::Chain { points, closed: true } => Self { closed_chain: list(points), ..rounded },
        }
    }
}

impl FluidRecord {
    fn to_fluid(&self) -> Fluid {
        let mut fluid = Fluid { gravity: self.gravity.map(Vec2::from), ..Fluid::default() };
        set(&mut fluid.density, self.density);
        set(&mut fluid.viscosity, self.viscosity);
        fluid
    }

    fn of(fluid: Fluid) -> Self {
        Self { density: Some(fluid.density), viscosity: Some(fluid.viscosity), gravity: fluid.gravity.map(Pair::from) }
    }
}
