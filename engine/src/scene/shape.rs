//! A shape, from its record and back.

use super::error::{Result, SceneError, require};
use super::fields::ShapeKeys;
use super::keys::changed;
use super::numbering::{Ids, Numbering};
use super::records::ShapeRecord;
use super::values::{Pair, Whole};
use crate::builders::Outline;
use crate::{InteractionFilter, InteractionKind, Shape};
use glam::Vec2;

impl ShapeRecord {
    pub fn to_shape(&self, ids: &Ids, version: u32) -> Result<Shape> {
        let mut shape = Shape::new(self.outline()?, self.circle.or(self.radius).unwrap_or_default());
        require(self.circle.is_none() || self.radius.is_none(), "`circle` is already the radius: leave `radius` out")?;
        require(self.capsule.is_none() || self.radius.is_some(), "a capsule needs a `radius`")?;
        self.options.apply(&mut shape, ids)?;
        let props = &mut shape.props;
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
            self.outlines.as_ref().map(|outlines| Outline::Outlines(outlines.iter().map(points).collect())),
        ];
        let mut given = outlines.into_iter().flatten();
        match (given.next(), given.next()) {
            (Some(outline), None) => Ok(outline),
            _ => Err(SceneError::invalid(
                "a shape needs exactly one of `box`, `circle`, `polygon`, `outlines`, `capsule`, `segment`, `chain` and \
                 `closed_chain`",
            )),
        }
    }

    pub fn of(shape: &Shape, numbering: &Numbering) -> Self {
        let filter = shape.props.filter;
        let bits = |kind| Pair(filter.group_and_mask(kind).map(Whole));
        let is_changed = |kind| filter.group_and_mask(kind) != InteractionFilter::DEFAULT.group_and_mask(kind);
        let if_changed = |kind| is_changed(kind).then(|| bits(kind));
        Self {
            options: ShapeKeys::of(shape, numbering),
            collision_filter: filter.has_collision_filter().then(|| bits(InteractionKind::Collision)),
            sensor_filter: if_changed(InteractionKind::Sensor),
            fluid_filter: if_changed(InteractionKind::Fluid),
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
            Outline::Outlines(outlines) => Self { outlines: outlines.iter().map(|it| list(it)).collect(), ..rounded },
        }
    }
}
