//! A contact's records in the world.

use crate::lanes::Record;
use crate::records::body::BodyState;
use glam::Vec2;

/// Where two shapes touch, in the frames of their bodies, so that it stays valid while they move together.
///
/// One body, the reference, carries a plane. The other carries one or two points on its shape's core.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C, align(16))]
pub struct Manifold {
    /// The plane's normal in the reference body's frame, pointing at the other body.
    pub normal: Vec2,
    /// The distance along the normal, from the reference body's centre, at which a point just touches.
    pub plane: f32,
    /// The rounding of the shape that carries the points.
    pub radius: f32,
    /// The points, from the centre of the body that carries them. A single point is given twice.
    pub points: [Vec2; 2],
    /// The coefficient of friction.
    pub friction: f32,
    /// The coefficient of restitution.
    pub restitution: f32,
    /// How far a relative turn of one radian can move the region of contact.
    pub reach: f32,
    /// Names for the points, by which their impulses follow them from one manifold to the next. A point that the
    /// manifold before this one had too is marked [`KEPT`](Self::KEPT).
    pub features: [u8; 2],
    /// Whether the edge's second body is the reference.
    pub flipped: bool,
    /// The number of points.
    pub count: u8,
}

impl Manifold {
    /// A bit that no feature's name uses.
    pub const KEPT: u8 = 0x80;
    /// The least `tags` of a manifold with two points.
    pub(crate) const TWO_POINTS: f32 = f32::from_bits(2 << 24);

    #[inline(always)]
    pub(crate) fn plane_record(&self) -> Record {
        [self.normal.x, self.normal.y, self.plane, self.radius]
    }

    #[inline(always)]
    pub(crate) fn points_record(&self) -> Record {
        [self.points[0].x, self.points[0].y, self.points[1].x, self.points[1].y]
    }

    /// The last field is the four bytes of tags, which as a number grows with the count.
    #[inline(always)]
    pub(crate) fn material_record(&self) -> Record {
        let tags = f32::from_le_bytes([self.features[0], self.features[1], u8::from(self.flipped), self.count]);
        [self.friction, self.restitution, self.reach, tags]
    }

    /// The normal from the first body to the second, and for each point its offset from the first body's centre
    /// and its separation. The point lies midway between the two surfaces.
    pub fn in_world(&self, [first, second]: [&BodyState; 2]) -> (Vec2, [(Vec2, f32); 2]) {
        let reference = if self.flipped { second } else { first };
        let incident = if self.flipped { first } else { second };
        let normal = reference.rotation.rotate(self.normal);
        let offset = (incident.center - reference.center).as_vec2();
        let points = self.points.map(|point| {
            let arm = incident.rotation.rotate(point);
            let separation = normal.dot(arm + offset) - self.plane;
            let midway = arm - normal * (self.radius + 0.5 * separation);
            (if self.flipped { midway } else { midway + offset }, separation)
        });
        (if self.flipped { -normal } else { normal }, points)
    }
}

/// What a step leaves in a contact. Its arrays hold the two normal rows, then friction.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C, align(32))]
pub struct ContactImpulses {
    /// The forces of the last substep, from which the next step starts.
    pub forces: [f32; 3],
    /// How much further the shapes may drift against each other before the manifold must be made again.
    pub drift_budget: f32,
    /// The impulses summed over the step.
    pub totals: [f32; 3],
    /// The speed at which the shapes came together, or zero if they did not push.
    pub impact_speed: f32,
}

impl ContactImpulses {
    #[inline(always)]
    pub(crate) fn start_record(&self) -> Record {
        [self.forces[0], self.forces[1], self.forces[2], self.drift_budget]
    }
}

/// A contact's rolling resistance, surface speed and cap on friction. Most worlds have none, so they are kept apart.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Traction {
    /// The highest rolling torque for each unit of normal force: a length.
    pub resistance: f32,
    /// The slip that friction aims at, along the normal turned a quarter clockwise.
    pub surface_speed: f32,
    /// The rolling torque of the last substep.
    pub torque: f32,
    /// The highest force of friction, whatever the load. Zero stands for no cap.
    pub max_friction: f32,
    /// The rolling impulse summed over the step.
    pub total: f32,
}

impl Traction {
    #[inline(always)]
    pub(crate) fn record(&self) -> Record {
        [self.resistance, self.surface_speed, self.torque, self.max_friction]
    }
}

/// What a worker reports about a contact.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct ContactResult {
    /// The new [`ContactImpulses`], as two records: `forces` with `drift_budget`, and `totals` with `impact_speed`.
    pub(crate) records: [Record; 2],
    /// The new `torque` and `total` of its [`Traction`].
    pub rolling: [f32; 2],
    /// The least separation of its points at the end of the step.
    pub separation: f32,
    /// How much that grew in the step.
    pub opening: f32,
}

impl ContactResult {
    /// Adds to the impulse of one of the points. The next step starts from at most `most_force` there, and then without friction.
    pub(crate) fn add_impulse(&mut self, point: usize, impulse: f32, most_force: f32) {
        self.records[1][point] += impulse;
        if self.records[0][point] > most_force {
            self.records[0][point] = most_force;
            self.records[0][2] = 0.0;
        }
    }

    /// Replaces the last `forces` and the step's `totals`, each of the two points, of friction and of rolling.
    pub(crate) fn set_impulses(&mut self, forces: [f32; 4], totals: [f32; 4], impact_speed: f32) {
        self.forces_mut().zip(forces).for_each(|(old, new)| *old = new);
        self.records[1] = [totals[0], totals[1], totals[2], impact_speed];
        self.rolling[1] = totals[3];
    }

    /// The forces from which the next step starts: those of the two points, of friction and of rolling.
    pub(crate) fn forces_mut(&mut self) -> impl Iterator<Item = &mut f32> {
        self.records[0][..3].iter_mut().chain(&mut self.rolling[..1])
    }

    /// The contact's new impulses.
    #[inline(always)]
    pub fn impulses(&self) -> ContactImpulses {
        let [[a, b, c, drift_budget], [x, y, z, impact_speed]] = self.records;
        ContactImpulses { forces: [a, b, c], drift_budget, totals: [x, y, z], impact_speed }
    }
}
