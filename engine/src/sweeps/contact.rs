//! The contacts of a body at the moment of an impact. They come from the same SAT and seams as all others.

use super::impact::{Depths, Impact};
use super::search::{Leg, Scenery, Search};
use crate::InteractionKind;
use crate::collide::{Collision, FoundSeams, Motion, PosedPair, contact_constraint, one_way};
use crate::geometry::unrotate;
use crate::sort;
use crate::state::{ContactConstraint, Ignore, State};
use glam::{DVec2, Vec2};
use skerry2d_broadphase::PairKey;
use skerry2d_solver::lanes::Float;
use skerry2d_solver::{BodyState, Manifold, Traction};

#[derive(Clone, Copy, Debug)]
pub(super) struct Contact {
    /// The swept part, and the obstacle.
    pub parts: [u32; 2],
    /// Their bodies at that moment.
    pub poses: [BodyState; 2],
    /// The obstacle's.
    pub motion: Motion,
    /// From the obstacle to the swept part.
    pub normal: Vec2,
    points: [ContactPoint; 2],
    count: usize,
    features: [u8; 2],
    pub friction: f32,
    pub restitution: f32,
    pub traction: Traction,
    /// The pair's arbiter, if it has one.
    pub slot: Option<u32>,
    /// Whether the pair pushed at the end of the solve. That is a lasting contact, which gives no hit.
    pub is_loaded: bool,
    pub bounces: bool,
    /// Whether the obstacle may be turned aside.
    pub gives_way: bool,
    /// Whether it is a dynamic body that acts as a wall.
    pub is_backed: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct ContactPoint {
    /// From each body's centre to the point, which is on the swept part's surface.
    pub arms: [Vec2; 2],
    pub separation: f32,
}

impl Contact {
    /// Sets `contacts` to those within `gap` of the body at its impact, in the order of their parts.
    pub fn gather(
        search: &mut Search,
        state: &State,
        scenery: &impl Scenery,
        leg: &Leg,
        impact: &Impact,
        gap: f32,
        contacts: &mut Vec<Self>,
    ) {
        let time = impact.moment.time;
        let pose_on = |leg: &Leg| leg.motion.pose_at(time, &state.bodies.states[leg.body as usize]);
        let own_pose = pose_on(leg);
        contacts.clear();
        search.around(state, scenery, leg, time, gap, |encounter| {
            if encounter.kind == InteractionKind::Collision && encounter.from <= time {
                let poses = [own_pose, pose_on(&encounter.leg)];
                contacts.extend(Self::by_sat(state, encounter.parts, poses, encounter.leg.motion, gap));
            }
        });
        // A corner on a seam makes no contact, as the face beside it holds the body. If none does, the corner must.
        let is_held = if impact.moment.separation.distance > Depths::of(state, impact.parts).min_distance {
            !contacts.is_empty()
        } else {
            contacts.iter().any(|contact| contact.parts == impact.parts)
        };
        if !impact.is_arrival && !is_held {
            let obstacle = scenery.leg_of(state, state.shapes.body(impact.parts[1]));
            contacts.push(Self::at_nearest_points(state, impact, [own_pose, pose_on(&obstacle)], obstacle.motion));
        }
        for contact in contacts.iter_mut().filter(|contact| contact.is_loaded) {
            // A lasting contact does not bounce. But one body may since have been thrown back at the other.
            let legs = [*leg, scenery.leg_of(state, state.shapes.body(contact.parts[1]))];
            contact.bounces = legs.iter().any(|leg| leg.number > 0);
        }
        sort::unstable_by_key(contacts, |contact| contact.parts);
    }

    fn by_sat(state: &State, parts: [u32; 2], poses: [BodyState; 2], motion: Motion, gap: f32) -> Option<Self> {
        let is_first = parts[0] < parts[1];
        let keyed_poses = if is_first { [&poses[0], &poses[1]] } else { [&poses[1], &poses[0]] };
        let pair = PosedPair { state, key: PairKey::new(parts[0], parts[1]), poses: keyed_poses };
        let mut collision = pair.collide();
        pair.mend_seams(&mut collision, &mut FoundSeams::default());
        let manifold = contact_constraint(&state.shapes, pair.key, &collision, &state.rules.tolerances()).manifold;
        let (keyed_normal, points) = manifold.in_world(keyed_poses);
        let normal = if is_first { -keyed_normal } else { keyed_normal };

        let mut contact = Self::without_points(state, parts, poses, motion, normal);
        for (k, (midway, separation)) in points.into_iter().enumerate().take(manifold.count.into()) {
            if separation <= gap {
                let point = keyed_poses[0].center + (midway + normal * (0.5 * separation)).as_dvec2();
                contact.add_point(point, separation, manifold.features[k]);
            }
        }
        (contact.count > 0).then_some(contact)
    }

    fn at_nearest_points(state: &State, impact: &Impact, poses: [BodyState; 2], motion: Motion) -> Self {
        let separation = impact.moment.separation;
        let origin = state.shapes.placed(impact.parts[0], &poses[0]).position;
        let mut contact = Self::without_points(state, impact.parts, poses, motion, -separation.normal);
        contact.add_point(origin + separation.points[0].as_dvec2(), separation.distance, 0);
        contact
    }

    fn without_points(state: &State, parts: [u32; 2], poses: [BodyState; 2], motion: Motion, normal: Vec2) -> Self {
        let key = PairKey::new(parts[0], parts[1]);
        let slot = state.pairs.find(key);
        // An arbiter has what the hook made of the materials.
        let ContactConstraint { manifold: Manifold { friction, restitution, .. }, traction } = match slot {
            Some(slot) => state.pairs.constraint(slot),
            None => contact_constraint(&state.shapes, key, &Collision::default(), &state.rules.tolerances()),
        };
        Self {
            parts,
            poses,
            motion,
            normal,
            points: [ContactPoint { arms: [Vec2::ZERO; 2], separation: 0.0 }; 2],
            count: 0,
            features: [0; 2],
            friction,
            restitution,
            traction,
            slot,
            bounces: true,
            gives_way: false,
            is_backed: false,
            is_loaded: slot.is_some_and(|slot| state.pairs.is_loaded(slot)),
        }
    }

    /// As in a manifold, a single point is given twice.
    fn add_point(&mut self, point: DVec2, separation: f32, feature: u8) {
        let arms = self.poses.map(|pose| (point - pose.center).as_vec2());
        self.points[self.count..].fill(ContactPoint { arms, separation });
        self.features[self.count..].fill(feature);
        self.count += 1;
    }

    pub fn key(&self) -> PairKey {
        PairKey::new(self.parts[0], self.parts[1])
    }

    pub fn points(&self) -> &[ContactPoint] {
        &self.points[..self.count]
    }

    /// The middle of the points, in the world.
    pub fn middle(&self) -> DVec2 {
        self.poses[0].center + self.points[0].arms[0].midpoint(self.points[1].arms[0]).as_dvec2()
    }

    pub fn least_separation(&self) -> f32 {
        self.points[0].separation.at_most(self.points[1].separation)
    }

    /// The normal from the key's first part to its second.
    pub fn keyed_normal(&self) -> Vec2 {
        if self.parts[0] < self.parts[1] { -self.normal } else { self.normal }
    }

    /// How the obstacle's surface would move at a point in a whole step.
    pub fn surface_shift(&self, point: &ContactPoint) -> Vec2 {
        self.motion.shift_at(point.arms[1])
    }

    /// How a point's separation would change in a whole step, with the swept body moving by `shift` and `turn`.
    pub fn rate(&self, point: &ContactPoint, shift: Vec2, turn: f32) -> f32 {
        self.normal.dot(shift + point.arms[0].perp() * turn - self.surface_shift(point))
    }

    /// Whether a one-way platform, or what the hook said before the solve, lets the part through.
    pub fn is_let_through(&self, state: &State) -> bool {
        let key = self.key();
        if let Some(slot) = self.slot {
            return state.pairs.record(slot).ignore != Ignore::No;
        }
        if self.parts.iter().all(|&part| state.shapes.props(part).one_way.is_none()) {
            return false;
        }
        let mut surfaces = [self.middle(), self.middle() - (self.normal * self.least_separation()).as_dvec2()];
        if self.parts[0] > self.parts[1] {
            surfaces.reverse();
        }
        let continues = |reason: Ignore| one_way::is_on_ignored_surface(state, key, surfaces, reason);
        let depth = -self.least_separation() - state.rules.tolerances().slop;
        // No sweep lets a part that came from the solid side get deeper than a graze.
        let came_from_aside =
            depth > Depths::of(state, self.parts).graze || (depth > 0.0 && continues(Ignore::PassingThrough));
        !one_way::faces_solid_side(state, key, self.keyed_normal()) || came_from_aside || continues(Ignore::UntilParted)
    }

    pub fn constraint(&self) -> ContactConstraint {
        ContactConstraint { manifold: self.manifold(), traction: self.traction }
    }

    /// The contact as a manifold between the key's bodies, with the obstacle as its reference.
    pub fn manifold(&self) -> Manifold {
        let [own, obstacle] = &self.poses;
        Manifold {
            normal: unrotate(obstacle.rotation, self.normal),
            plane: self.normal.dot(self.points[0].arms[1]) - self.points[0].separation,
            radius: 0.0,
            points: self.points.map(|point| unrotate(own.rotation, point.arms[0])),
            friction: self.friction,
            restitution: self.restitution,
            reach: 0.0,
            features: self.features,
            flipped: self.parts[0] < self.parts[1],
            count: self.count as u8,
        }
    }
}
