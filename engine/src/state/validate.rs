//! What must be true of the state, caches aside, for no later call to panic or loop. A loaded snapshot is held to it.
//!
//! Steps and edits can take a number beyond the range of valid input, so those that they change need only be finite.
//! Forces and manifolds may be anything: at worst their bodies diverge.

use super::storage::Slots;
use super::{Ground, Ignore, Life, Need, Provenance, State, Status};
use crate::error::{Error, Result, check};
use crate::geometry::{Hull, Piece};
use crate::{Body, BodyType, InteractionKind, Joint};
use glam::{DVec2, Vec2};

/// A position within this still has a finite box in single precision.
const FURTHEST: f64 = 1e36;

/// Refuses a snapshot, for the given cause, unless `holds`.
pub(crate) fn require(holds: bool, cause: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::BadSnapshot(cause.into())) }
}

impl State {
    pub fn validate(&self) -> Result<()> {
        self.rules.check()?;
        require(self.step_count < 1 << 62 && (0.0..=10.0).contains(&self.dt), "the time is out of range")?;
        self.validate_groups()?;
        self.bodies.slots.used().try_for_each(|body| self.validate_body(body))?;
        self.validate_sleep()?;
        self.validate_characters()?;
        require(self.lists_bodies(self.arriving.bodies.iter().copied()), "a target pose has no body")?;
        self.shapes.slots.used().try_for_each(|part| self.validate_part(part))?;
        self.shapes
            .sources
            .iter()
            .try_for_each(|(&leader, source)| self.validate_source(leader, &source.provenance))?;
        self.joints.slots.used().try_for_each(|joint| self.validate_joint(self.joints.specs[joint as usize]))?;
        self.pairs.living().try_for_each(|slot| self.validate_arbiter(slot))
    }

    /// Checks a joint, and that its bodies and its compound exist.
    pub fn check_joint(&self, joint: &Joint) -> Result<()> {
        joint.bodies.iter().try_for_each(|&id| self.bodies.index_of(id).map(drop))?;
        joint.check().and(self.groups.check_compound(joint.compound))
    }

    fn validate_groups(&self) -> Result<()> {
        let all = &self.groups;
        check_forest(&all.group_slots, |index| all.groups[index].parent.map(|id| id.index()))?;
        check_forest(&all.compound_slots, |index| all.compounds[index].parent.map(|id| id.index()))
    }

    fn validate_body(&self, body: u32) -> Result<()> {
        let options = *self.bodies.options(body);
        let mass = self.bodies.details[body as usize].mass;
        let motion = &self.bodies.states[body as usize];
        let props = self.bodies.props[body as usize];
        Body { options, props, ..Body::fixed() }.check()?;
        require(options.mass.is_none() || options.mass_properties.is_none(), "a body has two masses")?;
        check::vector("force", props.force).and(check::finite("torque", props.torque))?;
        let is_placed = motion.center.abs().max_element() <= FURTHEST && motion.angle.abs() <= FURTHEST;
        let is_finite = motion.velocity.is_finite() && motion.angular_velocity.is_finite();
        let has_time = (0.0..=f32::MAX).contains(&motion.quiet_time);
        require(is_placed && is_finite && has_time, "a body's pose or velocity is out of range")?;
        let Need { factor, contrast } = self.bodies.needs[body as usize];
        require(
            [factor, contrast].iter().all(|own| (0.0..=Need::MOST).contains(own)),
            "a body's boost is out of range",
        )?;
        require(self.bodies.drifts[body as usize].is_finite(), "a body's drift is out of range")?;
        let has_mass = match options.kind {
            BodyType::Dynamic => mass.mass > 0.0 && mass.inertia >= 0.0 && mass.mass + mass.inertia < 1e31,
            _ => mass == Default::default(),
        };
        require(has_mass && is_local(mass.center), "a body's mass is out of range")?;
        let has_status = match self.bodies.status(body) {
            Status::Disabled => true,
            Status::Stationary => options.kind != BodyType::Dynamic && !motion.is_moving(),
            Status::Asleep => options.kind == BodyType::Dynamic && !motion.is_moving(),
            Status::Kinematic => options.kind == BodyType::Kinematic,
            Status::Awake => options.kind == BodyType::Dynamic,
        };
        let is_present = self.bodies.status(body) != Status::Disabled;
        require(has_status && is_present == options.enabled, "a body's status does not suit its type or velocity")
    }

    fn validate_characters(&self) -> Result<()> {
        require(self.lists_bodies(self.characters.iter().map(|own| own.body)), "a character has no body")?;
        self.characters.iter().try_for_each(|own| {
            let is_finite =
                |ground: Ground| ground.point.is_finite() && ground.normal.is_normalized() && is_local(ground.velocity);
            require(own.ground.is_none_or(is_finite) && is_local(own.inherited), "a character's ground is out of range")
                .and(require(own.run.is_finite(), "a character's run is out of range"))
                .and(own.options.check())
        })
    }

    /// Whether these are indices of bodies, ascending.
    fn lists_bodies(&self, mut bodies: impl Iterator<Item = u32> + Clone) -> bool {
        bodies.clone().is_sorted_by(|a, b| a < b) && bodies.all(|body| self.bodies.slots.is_used(body))
    }

    /// The sleepers form rings if each follows exactly one other.
    fn validate_sleep(&self) -> Result<()> {
        let sleepers = || self.bodies.slots.used().filter(|&body| self.bodies.status(body) == Status::Asleep);
        let mut followers: Vec<u32> = sleepers().map(|body| self.bodies.details[body as usize].next_asleep).collect();
        followers.sort_unstable();
        require(sleepers().eq(followers), "a sleeping island is not whole")
    }

    fn validate_part(&self, part: u32) -> Result<()> {
        self.groups.check_props(self.shapes.props(part))?;
        require(is_local(self.shapes.origins[part as usize]), "a shape's offset is out of range")?;
        require(is_sound(self.shapes.hull(part)), "a shape's part is too large, too small or not convex")
    }

    fn validate_source(&self, leader: u32, provenance: &Provenance) -> Result<()> {
        let mut parts = self.shapes.parts_of(leader);
        match *provenance {
            Provenance::Given { .. } => require(parts.is_sorted(), "a shape's parts are out of order"),
            Provenance::Carved { reach } => {
                // Rounding may have taken a corner a little further.
                let is_within = |corner: DVec2| corner.abs().max_element() <= 2.0 * f64::from(reach);
                let is_fit = |piece: Piece| piece.hull.is_sharp_polygon() && piece.corners().all(is_within);
                let is_whole = is_local(Vec2::splat(reach)) && parts.all(|part| is_fit(self.shapes.piece(part)));
                require(is_whole, "a carved shape has a part that is rounded or out of its reach")
            }
        }
    }

    fn validate_joint(&self, joint: Joint) -> Result<()> {
        let is_resolved = joint.at.is_none()
            && joint.anchors.is_some_and(|anchors| anchors.iter().all(|a| a.is_finite()))
            && joint.rest.is_some_and(f32::is_finite)
            && joint.reference_angle.is_some_and(f64::is_finite);
        require(is_resolved && joint.vector.is_finite() && joint.ratio.is_finite(), "a joint is out of range")?;
        self.check_joint(&Joint { anchors: None, rest: None, reference_angle: None, ..joint })
    }

    fn validate_arbiter(&self, slot: u32) -> Result<()> {
        let record = self.pairs.record(slot);
        let statuses = record.bodies.map(|body| self.bodies.status(body));
        let has_bodies = record.bodies[0] != record.bodies[1] && !statuses.contains(&Status::Disabled);
        require(has_bodies, "an arbiter is not between two enabled bodies")?;
        let is_active = statuses.into_iter().any(Status::is_active);
        require(record.life == Life::Awake || !is_active, "a moving body has a sleeping arbiter")?;
        require(record.needs_pre_solve || record.ignore == Ignore::No, "an arbiter is ignored without cause")?;
        let count = self.pairs.manifold(slot).count;
        // A collision that the hook waived in a sweep has no points until the next step.
        require(record.kind != InteractionKind::Collision || count <= 2, "a collision has too many points")
    }
}

/// Whether a point in a body's frame is within what offsets and outlines can add up to.
fn is_local(point: Vec2) -> bool {
    f64::from(point.abs().max_element()) <= 4.0 * check::LARGEST
}

/// Whether a hull is of a legal size, and its core a point, a line or convex.
fn is_sound(hull: &Hull) -> bool {
    let edges = || (0..hull.count as usize).map(|index| hull.edge(index).map(|end| end.as_dvec2()));
    let size = f64::from(hull.vertices().map(|vertex| vertex.abs()).fold(Vec2::ZERO, Vec2::max).max_element());
    let has_radius = (1e-9..=1e9).contains(&hull.radius) || (hull.radius == 0.0 && hull.count > 1);
    let is_convex = edges().all(|[start, end]| {
        let rounding = 1e-12 * size * size;
        start != end && hull.vertices().all(|vertex| (end - start).perp_dot(vertex.as_dvec2() - start) >= -rounding)
    });
    has_radius && size <= 4e9 && (hull.count == 1 || is_convex)
}

/// Checks that following parents never leads back, in time proportional to the number of nodes.
fn check_forest(slots: &Slots, parent: impl Fn(usize) -> Option<usize>) -> Result<()> {
    let mut reached_from = vec![None; slots.generations().len()];
    for start in slots.used() {
        let mut node = Some(start as usize);
        while let Some(index) = node.filter(|&index| reached_from[index].is_none()) {
            reached_from[index] = Some(start);
            node = parent(index);
        }
        if node.is_some_and(|index| reached_from[index] == Some(start)) {
            return Err(Error::Cycle);
        }
    }
    Ok(())
}
