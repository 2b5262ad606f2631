//! Bevy's transforms in the plane.
//!
//! `GlobalTransform` is a frame late in the fixed schedule, and its arithmetic is not pinned. So frames are composed
//! here from each `Transform`, with the engine's version of glam and with libm.

use bevy_math::Quat;
use bevy_transform::components::Transform;
use skerry2d::glam::DMat2;
use skerry2d::{DVec2, FixedStep, Vec2};

/// Takes a point `p` to `origin + rotation * (stretch * p)`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Frame {
    pub origin: DVec2,
    pub angle: f64,
    /// The cosine and sine of the angle.
    rotation: DVec2,
    pub stretch: DMat2,
}

/// A position, and the cosine and sine of an angle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pose {
    pub position: DVec2,
    pub rotation: Vec2,
}

impl Pose {
    /// It differs from every pose.
    pub const UNKNOWN: Self = Self { position: DVec2::NAN, rotation: Vec2::NAN };

    pub fn of(body: skerry2d::BodyRef) -> Self {
        Self { position: body.precise_position(), rotation: body.rotation() }
    }

    /// Where the last step took the body from.
    pub fn before_step(body: skerry2d::BodyRef) -> Self {
        let before = clock_at(0.0).map(|clock| clock.pose(body));
        before.map_or(Self::of(body), |pose| Self { position: pose.precise_position(), rotation: pose.rotation() })
    }

    /// A turn by `a` about z is `(0, 0, sin(a/2), cos(a/2))`. The larger of the two is `sqrt((1 + |cos a|) / 2)`, which
    /// never cancels, and the other follows from `sin a = 2 sin(a/2) cos(a/2)`.
    pub fn quaternion(&self) -> Quat {
        let [cos, sin] = self.rotation.to_array();
        let larger = (0.5 + 0.5 * cos.abs()).sqrt();
        let other = 0.5 * sin / larger;
        let [z, w] = if cos >= 0.0 { [other, larger] } else { [larger.copysign(sin), other.abs()] };
        Quat::from_xyzw(0.0, 0.0, z, w)
    }
}

/// A clock that is this far between two steps. A fraction that has rounded to one would count as a whole step.
pub(crate) fn clock_at(fraction: f32) -> skerry2d::Result<FixedStep> {
    let mut clock = FixedStep::new(1.0)?;
    clock.advance(fraction.clamp(0.0, 0.9999))?;
    Ok(clock)
}

pub(crate) fn rotation_of(angle: f64) -> DVec2 {
    let (sin, cos) = libm::sincos(angle);
    DVec2::new(cos, sin)
}

fn angle_of(transform: &Transform) -> f64 {
    2.0 * libm::atan2(transform.rotation.z.into(), transform.rotation.w.into())
}

fn in_plane(vector: bevy_math::Vec3) -> DVec2 {
    DVec2::new(vector.x.into(), vector.y.into())
}

impl Frame {
    pub const IDENTITY: Self = Self { origin: DVec2::ZERO, angle: 0.0, rotation: DVec2::X, stretch: DMat2::IDENTITY };

    /// The frame of a child. An uneven scale stays with the child's own axes, so that a body keeps its shape as it turns.
    pub fn then(&self, local: &Transform) -> Self {
        let angle = self.angle + self.handedness() * angle_of(local);
        let stretch = self.stretch * DMat2::from_diagonal(in_plane(local.scale));
        Self { origin: self.place(in_plane(local.translation)), angle, rotation: rotation_of(angle), stretch }
    }

    /// The frame of a child as Bevy draws it: an uneven scale shears a child that is turned.
    pub fn then_sheared(&self, local: &Transform) -> Self {
        if self.is_even() {
            return self.then(local);
        }
        let turn = rotation_of(angle_of(local));
        let stretch = self.stretch * DMat2::from_cols(turn, turn.perp()) * DMat2::from_diagonal(in_plane(local.scale));
        Self { origin: self.place(in_plane(local.translation)), stretch, ..*self }
    }

    /// This frame as a body with its pose sees it. Bodies have no scale, so only that is left.
    pub fn without_pose(&self) -> Self {
        Self { stretch: self.stretch, ..Self::IDENTITY }
    }

    /// The inverse of [`then`](Self::then), for a pose.
    pub fn localize(&self, pose: Pose) -> Pose {
        let back = self.rotation * DVec2::new(1.0, -1.0);
        let rotation = back.rotate(pose.rotation.as_dvec2()) * DVec2::new(1.0, self.handedness());
        Pose {
            position: self.stretch.inverse() * back.rotate(pose.position - self.origin),
            rotation: rotation.as_vec2(),
        }
    }

    /// The frame of a body, to [`localize`](Self::localize) in.
    pub fn of_pose(pose: Pose) -> Self {
        Self { origin: pose.position, rotation: pose.rotation.as_dvec2(), ..Self::IDENTITY }
    }

    /// How much each of its axes is lengthened.
    pub fn scale(&self) -> Vec2 {
        DVec2::new(self.stretch.x_axis.length(), self.stretch.y_axis.length()).as_vec2()
    }

    pub fn is_unsheared(&self) -> bool {
        self.stretch.x_axis.y == 0.0 && self.stretch.y_axis.x == 0.0
    }

    /// Whether circles stay circles.
    pub fn is_even(&self) -> bool {
        self.is_unsheared() && self.stretch.x_axis.x.abs() == self.stretch.y_axis.y.abs()
    }

    fn place(&self, point: DVec2) -> DVec2 {
        self.origin + self.rotation.rotate(self.stretch * point)
    }

    /// -1 in a mirrored frame, where angles run the other way.
    fn handedness(&self) -> f64 {
        if self.stretch.determinant() < 0.0 { -1.0 } else { 1.0 }
    }
}
