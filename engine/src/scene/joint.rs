//! A joint, from its record and back.

use super::error::{Result, SceneError, require, required};
use super::numbering::{BodyKeys, Ids, Numbering};
use super::records::{JointRecord, MotorRecord, SpringRecord};
use super::values::{BodyKey, Pair, Spelled, Whole, Word, changed, set};
use crate::builders::Anchoring;
use crate::{BodyId, Joint, JointKind};
use JointKind::{AxisLock, Distance, Gear, LinearMotor, Prismatic, Pulley, Revolute, Target, Weld, Wheel};
use glam::Vec2;

/// For a spring that gives none.
const DAMPING_RATIO: f32 = 0.7;

impl JointRecord {
    pub fn to_joint(&self, keys: &BodyKeys, ids: &Ids) -> Result<Joint> {
        let kind = required(self.r#type, "type")?.0;
        self.check_keys(kind)?;
        let mut joint = self.bare_joint(kind, |body, key| {
            let index = keys.index(required(body.as_ref(), key)?);
            Ok(ids.bodies[index.map_err(|error| error.within(key))?])
        })?;
        set(&mut joint.anchors, self.anchoring()?);
        require(self.limits.is_none() || self.length.is_none(), "`length` is already the limits: give one of the two")?;
        joint.limits = self.limits.or(self.length).map(|pair| pair.0);
        if let Some(motor) = &self.motor {
            let max_force = required(motor.max_force, "max_force").map_err(|error| error.within("motor"))?;
            joint.motor = Some([motor.speed.unwrap_or_default(), max_force]);
        }
        if let Some(spring) = &self.spring {
            let hertz = required(spring.hertz, "hertz").map_err(|error| error.within("spring"))?;
            joint.spring = (hertz != 0.0).then_some([hertz, spring.damping_ratio.unwrap_or(DAMPING_RATIO)]);
        }
        joint.rest = self.rest;
        joint.reference_angle = self.reference_angle;
        joint.max_force = self.max_force;
        joint.breaks = [self.break_force, self.break_torque, self.break_error];
        joint.compound = ids.compound(self.compound, "compound")?;
        set(&mut joint.interact, self.interact);
        set(&mut joint.enabled, self.enabled);
        set(&mut joint.user_data, self.user_data);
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
                Joint::linear_motor(a, b, velocity, required(self.max_force, "max_force")?)
            }
            Target => Joint::target(b, required(self.target, "target")?.0),
            AxisLock => Joint::axis_lock(b, required(self.axis, "axis")?),
        })
    }

    fn anchoring(&self) -> Result<Option<Anchoring>> {
        match (self.at, [self.anchor_a, self.anchor_b.or(self.anchor)]) {
            (None, [None, None]) => Ok(None),
            (Some(point), [None, None]) => Ok(Some(Anchoring::World(point.into()))),
            (None, local) => Ok(Some(Anchoring::Local(local.map(|anchor| anchor.map_or(Vec2::ZERO, Vec2::from))))),
            (Some(_), _) => Err(SceneError::invalid("`at` already sets the anchors: give one or the other")),
        }
    }

    pub fn of(joint: &Joint, numbering: &Numbering) -> Self {
        let kind = joint.kind;
        let limits = joint.limits.map(Pair);
        // A wheel has a spring unless the file says that it has none.
        let spring = joint.spring.or((kind == Wheel).then_some([0.0; 2]));
        let [break_force, break_torque, break_error] = joint.breaks;
        Self {
            r#type: Some(Word(kind)),
            axis: matches!(kind, Prismatic | Wheel | AxisLock).then_some(joint.vector.into()),
            velocity: (kind == LinearMotor).then_some(joint.vector.into()),
            wheels: (kind == Pulley).then_some(Pair(joint.points.map(Pair::from))),
            target: (kind == Target).then_some(joint.points[0].into()),
            ratio: matches!(kind, Gear | Pulley).then_some(joint.ratio),
            limits: limits.filter(|_| kind != Distance),
            length: limits.filter(|_| kind == Distance),
            motor: joint.motor.map(|[speed, force]| MotorRecord { speed: Some(speed), max_force: Some(force) }),
            spring: spring.map(|[hertz, ratio]| SpringRecord { hertz: Some(hertz), damping_ratio: Some(ratio) }),
            rest: joint.rest,
            reference_angle: joint.reference_angle,
            max_force: joint.max_force,
            break_force,
            break_torque,
            break_error,
            interact: changed(joint.interact, false),
            enabled: changed(joint.enabled, true),
            compound: numbering.compound(joint.compound),
            user_data: changed(joint.user_data, 0).map(Whole),
            ..Self::of_ends(joint, numbering)
        }
    }

    fn of_ends(joint: &Joint, numbering: &Numbering) -> Self {
        let [a, b] = joint.bodies.map(|body| numbering.body(body));
        let (at, [anchor_a, anchor_b]) = match joint.anchors {
            Anchoring::Local(anchors) => (None, anchors.map(|anchor| Some(anchor.into()))),
            Anchoring::World(point) => (Some(point.into()), [None; 2]),
        };
        match joint.kind {
            Target => Self { body: b, anchor: anchor_b, at, ..Self::default() },
            AxisLock => Self { body: b, ..Self::default() },
            _ => Self { a, b, anchor_a, anchor_b, at, ..Self::default() },
        }
    }
}
