//! A joint, from its record and back.

use super::error::{Result, SceneError, require, required};
use super::fields::JointKeys;
use super::numbering::{BodyNames, Ids, Numbering};
use super::records::{JointRecord, SpringRecord};
use super::values::{BodyKey, Pair, Spelled, Word};
use crate::{BodyId, Joint, JointKind};
use JointKind::{AxisLock, Distance, Gear, LinearMotor, Prismatic, Pulley, Revolute, Target, Weld, Wheel};
use glam::Vec2;

impl JointRecord {
    pub fn to_joint(&self, keys: &BodyNames, ids: &Ids) -> Result<Joint> {
        let kind = required(self.r#type, "type")?.0;
        self.check_keys(kind)?;
        let mut joint = self.bare_joint(kind, |body, key| {
            let index = keys.index(required(body.as_ref(), key)?);
            Ok(ids.bodies[index.map_err(|error| error.within(key))?])
        })?;
        self.options.apply(&mut joint, ids)?;
        let anchors = [self.anchor_a, self.anchor_b.or(self.anchor)];
        if anchors != [None; 2] {
            require(self.options.at.is_none(), "`at` already sets the anchors: give one or the other")?;
            let [a, b] = anchors.map(|anchor| anchor.map_or(Vec2::ZERO, Vec2::from));
            joint = joint.anchors(a, b);
        }
        if let Some(Pair(length)) = self.length {
            require(joint.limits.is_none(), "`length` is already the limits: give one of the two")?;
            joint.limits = Some(length);
        }
        joint.spring = joint.spring.filter(|&[hertz, _]| hertz != 0.0);
        Ok(joint)
    }

    /// Refuses the keys that this kind would ignore.
    fn check_keys(&self, kind: JointKind) -> Result<()> {
        let keys = [
            ("a", self.a.is_some(), !kind.has_one_body()),
            ("b", self.b.is_some(), !kind.has_one_body()),
            ("anchor_a", self.anchor_a.is_some(), !kind.has_one_body()),
            ("anchor_b", self.anchor_b.is_some(), !kind.has_one_body()),
            ("body", self.body.is_some(), kind.has_one_body()),
            ("anchor", self.anchor.is_some(), kind == Target),
            ("target", self.target.is_some(), kind == Target),
            ("axis", self.axis.is_some(), matches!(kind, Prismatic | Wheel | AxisLock)),
            ("velocity", self.velocity.is_some(), kind == LinearMotor),
            ("wheels", self.wheels.is_some(), kind == Pulley),
            ("ratio", self.ratio.is_some(), matches!(kind, Gear | Pulley)),
            ("length", self.length.is_some(), kind == Distance),
        ];
        keys.iter().find(|&&(_, given, applies)| given && !applies).map_or(Ok(()), |(key, ..)| {
            Err(SceneError::invalid(format!("a {} joint has no `{key}`", kind.spelling())).within(key))
        })
    }

    /// The joint as its constructor makes it.
    fn bare_joint(&self, kind: JointKind, body: impl Fn(&Option<BodyKey>, &str) -> Result<BodyId>) -> Result<Joint> {
        let (a, b) = match kind {
            Target | AxisLock => body(&self.body, "body").map(|body| (body, body))?,
            _ => (body(&self.a, "a")?, body(&self.b, "b")?),
        };
        let ratio = self.ratio.unwrap_or(1.0);
        Ok(match kind {
            Revolute | Distance | Weld => Joint::new(kind, a, b),
            Prismatic => Joint::prismatic(a, b, required(self.axis, "axis")?),
            Wheel => Joint::wheel(a, b, required(self.axis, "axis")?),
            Gear => Joint::gear(a, b, ratio),
            Pulley => Joint::pulley(a, b, required(self.wheels, "wheels")?.0.map(|wheel| wheel.0), ratio),
            LinearMotor => {
                let velocity = self.velocity.map_or(Vec2::ZERO, Vec2::from);
                Joint::linear_motor(a, b, velocity, required(self.options.max_force, "max_force")?)
            }
            Target => Joint::target(b, required(self.target, "target")?.0),
            AxisLock => Joint::axis_lock(b, required(self.axis, "axis")?),
        })
    }

    /// The joint is one of a world's, so it has its anchors.
    pub fn of(joint: &Joint, numbering: &Numbering) -> Self {
        let kind = joint.kind;
        let mut options = JointKeys::of(joint, numbering);
        // A wheel has a spring unless the file says that it has none.
        if kind == Wheel {
            options.spring.get_or_insert(SpringRecord { hertz: Some(0.0), damping_ratio: Some(0.0) });
        }
        let [a, b] = joint.bodies.map(|body| Some(numbering.body(body)));
        let [anchor_a, anchor_b] = joint.local_anchors().map(|anchor| Some(anchor.into()));
        let ends = match kind {
            Target => Self { body: b, anchor: anchor_b, ..Self::default() },
            AxisLock => Self { body: b, ..Self::default() },
            _ => Self { a, b, anchor_a, anchor_b, ..Self::default() },
        };
        Self {
            r#type: Some(Word(kind)),
            axis: matches!(kind, Prismatic | Wheel | AxisLock).then_some(joint.vector.into()),
            velocity: (kind == LinearMotor).then_some(joint.vector.into()),
            wheels: (kind == Pulley).then_some(Pair(joint.points.map(Pair::from))),
            target: (kind == Target).then_some(joint.points[0].into()),
            ratio: matches!(kind, Gear | Pulley).then_some(joint.ratio),
            length: options.limits.take_if(|_| kind == Distance),
            options,
            ..ends
        }
    }
}
