//! A body's mass and extent, which follow from its shapes and options.
//!
//! A change to one shape moves the centre of mass, from which every part is measured. So that this does not cost a body
//! of many parts all of them each time, its mass is kept as a running sum, and its parts are measured again only once,
//! before the next step.

use super::State;
use super::bodies::Summary;
use super::caches::{Moments, Tally, WAYS};
use crate::tolerances::{DEEPEST_SHARE, ROUNDING};
use crate::{BodyType, MassProperties};
use glam::{DVec2, DVec4};
use skerry2d_solver::lanes::Float;
use std::sync::Arc;

/// The range that masses are held to, so that they and their inverses fit single precision.
const LIGHTEST: f32 = 1e-30;
const HEAVIEST: f32 = 1e30;
/// A body has many parts if it has more than this.
const MANY_PARTS: usize = 128;

/// How a body's mass is spread over its parts. The first of these that gives any mass is used.
#[derive(Clone, Copy)]
enum Way {
    Density,
    /// Shapes that weigh nothing still say how the default mass is spread.
    Area,
    /// Along segments, which have no area.
    Length,
}

impl Way {
    const ALL: [Self; WAYS] = [Self::Density, Self::Area, Self::Length];
}

/// How a mass is spread.
#[derive(Clone, Copy, Default)]
struct Distribution {
    mass: f64,
    center: DVec2,
    /// The inertia about the centre for each unit of mass: the square of the radius of gyration.
    gyration: f64,
}

impl Distribution {
    /// From the mass and its first and second moments about `base`, by the parallel axis theorem. `None` if there is no mass.
    fn from_moments([mass, x, y, inertia]: Moments, base: DVec2) -> Option<Self> {
        let center = DVec2::new(x, y) / mass;
        // Rounding can take a tiny difference below zero.
        let gyration = (inertia / mass - center.length_squared()).abs();
        (mass > 0.0).then_some(Self { mass, center: base + center, gyration })
    }
}

impl State {
    /// Works the mass out again, and all that follows from it.
    pub fn update_mass(&mut self, body: u32) {
        if self.shapes.unmeasured.contains_key(&body) {
            self.measure_edited(body);
        }
        self.move_center(body);
        self.apply_mass(body);
    }

    /// Keeps the running sums, if the body has them, true to some of its parts that have come, or with a `sign` of -1 that
    /// are about to go.
    pub(super) fn tally_parts(&mut self, parts: &[u32], sign: f64) {
        let body = self.shapes.body(parts[0]);
        if let Some(mut tally) = self.caches.tallies.remove(&body) {
            parts.iter().for_each(|&part| self.add_to_tally(Arc::make_mut(&mut tally), part, sign));
            self.caches.tallies.insert(body, tally);
        }
    }

    /// As [`update_mass`](Self::update_mass), after a shape has come, gone or changed.
    pub(super) fn follow_edited_shapes(&mut self, body: u32) {
        let has_many_parts = self.shapes.of_body.len(body) > MANY_PARTS;
        if has_many_parts && self.bodies.kind(body) == BodyType::Dynamic && !self.caches.tallies.contains_key(&body) {
            self.caches.tallies.insert(body, Arc::new(self.tally(body)));
        }
        self.move_center(body);
        if has_many_parts {
            self.shapes.unmeasured.insert(body, self.bodies.details[body as usize].mass.center);
            self.summarize(body);
        } else {
            self.measure_edited(body);
        }
    }

    /// Measures the parts of the bodies whose shapes were edited. Nothing that can be read from the world changes.
    #[inline]
    pub fn measure_edited_bodies(&mut self) {
        while let Some((&body, _)) = self.shapes.unmeasured.first_key_value() {
            self.measure_edited(body);
        }
    }

    fn measure_edited(&mut self, body: u32) {
        let old_radius = self.bodies.states[body as usize].radius;
        self.shapes.unmeasured.remove(&body);
        self.apply_mass(body);
        // Measuring the other parts from a new centre rounds them anew, which moves those of a vast body.
        let radius = old_radius.at_least(self.bodies.states[body as usize].radius);
        if ROUNDING * radius > self.rules.tolerances().touch {
            self.register_parts(body);
        }
    }

    /// Sets the mass properties, keeping the body's origin where it is and each of its points at its velocity.
    fn move_center(&mut self, body: u32) {
        let origin = self.bodies.origin(body);
        let mass = self.mass_of(body);
        let old = std::mem::replace(&mut self.bodies.details[body as usize].mass, mass);
        if old.center != mass.center {
            let state = &mut self.bodies.states[body as usize];
            state.center = origin + state.rotation.rotate(mass.center).as_dvec2();
            state.velocity += state.rotation.rotate(mass.center - old.center).perp() * state.angular_velocity;
        }
        self.bodies.enforce_locks(body);
    }

    /// Sets everything that follows from the body's mass properties, options and shapes.
    pub fn apply_mass(&mut self, body: u32) {
        let options = *self.bodies.options(body);
        let mass = self.bodies.details[body as usize].mass;
        let mut radius = 0.0_f32;
        let mut core_radius = 0.0_f32;
        let mut thinnest = f32::MAX;
        for index in self.shapes.of_body.iter(body) {
            let part = &mut self.shapes.parts[index as usize];
            part.offset = self.shapes.origins[index as usize] - mass.center;
            let hull = &self.shapes.hulls[part.hull];
            let reach = hull.vertices().fold(0.0, |most: f32, vertex| most.at_least((part.offset + vertex).length()));
            radius = radius.at_least(reach + hull.radius);
            core_radius = core_radius.at_least(reach);
            thinnest = thinnest.at_most(hull.inner_radius);
        }
        let areas = self
            .shapes
            .of_body
            .iter(body)
            .take_while(|_| options.kind == BodyType::Dynamic)
            .map(|part| self.shapes.mass(part).area);
        self.bodies.details[body as usize].area = areas.sum::<f64>() as f32;
        let state = &mut self.bodies.states[body as usize];
        state.radius = radius;
        state.core_radius = core_radius;
        let safe_travel = (DEEPEST_SHARE * thinnest).at_least(self.rules.tolerances().slop);
        self.bodies.props[body as usize].safe_travel =
            if options.kind == BodyType::Dynamic { safe_travel } else { f32::MAX };
        self.summarize(body);
    }

    /// Sets what follows from the mass properties and the options alone.
    fn summarize(&mut self, body: u32) {
        let options = *self.bodies.options(body);
        let mass = self.bodies.details[body as usize].mass;
        let inverse = |value: f32, fixed: bool| if fixed { 0.0 } else { value.reciprocal_or_zero() };
        let state = &mut self.bodies.states[body as usize];
        state.inverse_mass = inverse(mass.mass, options.fixed_position);
        state.inverse_inertia = inverse(mass.inertia, options.fixed_rotation);
        let is_pushable = state.inverse_mass > 0.0;
        self.bodies.summaries[body as usize] = Summary {
            status: self.bodies.status(body),
            kind: options.kind,
            yields: options.yields(),
            bullet: options.bullet,
            boost: options.boost.unwrap_or(0),
            mass: if is_pushable { mass.mass } else { f32::INFINITY },
        };
    }

    fn mass_of(&self, body: u32) -> MassProperties {
        let options = self.bodies.options(body);
        if options.kind != BodyType::Dynamic {
            return MassProperties::default();
        }
        if let Some(properties) = options.mass_properties {
            return properties;
        }
        let total = options.mass.map(f64::from);
        let by_density = self.distribution(body, Way::Density);
        let mass = total.or(by_density.map(|spread| spread.mass)).unwrap_or(1.0);
        let Distribution { center, gyration, .. } = by_density
            .or_else(|| self.distribution(body, Way::Area))
            .or_else(|| self.distribution(body, Way::Length))
            .unwrap_or_default();
        let narrow = |value: f64| (value as f32).at_most(HEAVIEST);
        MassProperties {
            mass: narrow(mass).at_least(LIGHTEST),
            center: center.as_vec2(),
            inertia: narrow(mass * gyration),
        }
    }

    /// `None` if there is no mass.
    fn distribution(&self, body: u32, way: Way) -> Option<Distribution> {
        if self.shapes.of_body.len(body) > MANY_PARTS {
            let moments = match self.caches.tallies.get(&body) {
                Some(tally) => tally.moments(way as usize),
                None => self.tally(body).moments(way as usize),
            };
            return Distribution::from_moments(moments, DVec2::ZERO);
        }
        // Moments are taken about the first part, so that a small shape far from the origin loses no precision.
        let base = self.shapes.origins[self.shapes.of_body.first(body)? as usize].as_dvec2();
        let terms = self.shapes.of_body.iter(body).map(|part| DVec4::from(self.moments(part, way, base)));
        Distribution::from_moments(terms.sum::<DVec4>().into(), base)
    }

    fn tally(&self, body: u32) -> Tally {
        let mut tally = Tally::default();
        self.shapes.of_body.iter(body).for_each(|part| self.add_to_tally(&mut tally, part, 1.0));
        tally
    }

    fn add_to_tally(&self, tally: &mut Tally, part: u32, sign: f64) {
        tally.add(Way::ALL.map(|way| self.moments(part, way, DVec2::ZERO)), sign);
    }

    /// A part's moments about `base`, which is in its body's frame.
    fn moments(&self, part: u32, way: Way, base: DVec2) -> Moments {
        let hull = self.shapes.hull(part);
        let origin = self.shapes.origins[part as usize].as_dvec2() - base;
        let density = match way {
            Way::Density => self.shapes.props(part).density.into(),
            Way::Area => 1.0,
            Way::Length => {
                let [start, end] = hull.edge(0).map(|end| origin + end.as_dvec2());
                let length = start.distance(end);
                let middle = start.midpoint(end);
                let moment = length * middle;
                return [length, moment.x, moment.y, length * (middle.length_squared() + length * length / 12.0)];
            }
        };
        let own = self.shapes.mass(part);
        let arm = origin + own.centroid;
        let moment = density * own.area * arm;
        [density * own.area, moment.x, moment.y, density * (own.inertia + own.area * arm.length_squared())]
    }
}
