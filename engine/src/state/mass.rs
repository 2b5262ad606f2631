//! A body's mass and extent, which follow from its shapes and options.

use super::State;
use super::bodies::Summary;
use crate::builders::MassSource;
use crate::tolerances::DEEPEST_SHARE;
use crate::{BodyType, MassProperties};
use glam::{DVec2, Vec2};
use skerry2d_solver::lanes::Float;

/// The range that masses are held to, so that they and their inverses fit single precision.
const LIGHTEST: f32 = 1e-30;
const HEAVIEST: f32 = 1e30;

/// How a mass is spread.
#[derive(Clone, Copy, Default)]
struct Distribution {
    mass: f64,
    center: DVec2,
    /// The inertia about the centre for each unit of mass: the square of the radius of gyration.
    gyration: f64,
}

impl Distribution {
    /// From the mass and its first and second moments about the origin, by the parallel axis theorem.
    fn from_moments(mass: f64, moment: DVec2, inertia: f64) -> Self {
        let center = moment / mass;
        // Rounding can take a tiny difference below zero.
        Self { mass, center, gyration: (inertia / mass - center.length_squared()).abs() }
    }
}

impl State {
    /// Works the mass out again, keeping the body's origin where it is and each of its points at its velocity.
    pub fn update_mass(&mut self, body: u32) {
        let origin = self.bodies.origin(body);
        let mass = self.mass_of(body);
        let old = std::mem::replace(&mut self.bodies.details[body as usize].mass, mass);
        if old.center != mass.center {
            let state = &mut self.bodies.states[body as usize];
            state.center = origin + state.rotation.rotate(mass.center).as_dvec2();
            state.velocity += state.rotation.rotate(mass.center - old.center).perp() * state.angular_velocity;
        }
        self.bodies.enforce_locks(body);
        self.apply_mass(body);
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
            .map(|part| self.shapes.hull(part).mass().area);
        self.bodies.details[body as usize].area = areas.sum::<f64>() as f32;
        let inverse = |value: f32, fixed: bool| if fixed { 0.0 } else { value.reciprocal_or_zero() };
        let state = &mut self.bodies.states[body as usize];
        state.inverse_mass = inverse(mass.mass, options.fixed_position);
        state.inverse_inertia = inverse(mass.inertia, options.fixed_rotation);
        state.radius = radius;
        state.core_radius = core_radius;
        let is_pushable = state.inverse_mass > 0.0;
        let safe_travel = (DEEPEST_SHARE * thinnest).at_least(self.rules.tolerances().slop);
        self.bodies.props[body as usize].safe_travel =
            if options.kind == BodyType::Dynamic { safe_travel } else { f32::MAX };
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
        let total = match options.mass {
            _ if options.kind != BodyType::Dynamic => return MassProperties::default(),
            MassSource::Given(properties) => return properties,
            MassSource::Total(mass) => Some(f64::from(mass)),
            MassSource::Shapes => None,
        };
        // Shapes that weigh nothing still say how the default mass is spread.
        let by_density = self.distribution(body, |part| self.shapes.props(part).density.into());
        let mass = total.or(by_density.map(|spread| spread.mass)).unwrap_or(1.0);
        let Distribution { center, gyration, .. } =
            by_density.or_else(|| self.distribution(body, |_| 1.0)).unwrap_or_else(|| self.wire_frame(body));
        let narrow = |value: f64| (value as f32).at_most(HEAVIEST);
        MassProperties {
            mass: narrow(mass).at_least(LIGHTEST),
            center: center.as_vec2(),
            inertia: narrow(mass * gyration),
        }
    }

    /// `None` if there is no mass.
    fn distribution(&self, body: u32, density: impl Fn(u32) -> f64) -> Option<Distribution> {
        let mut mass = 0.0;
        let mut moment = DVec2::ZERO;
        let mut inertia = 0.0;
        // Moments are taken about the first part, so that shapes far from the origin lose no precision.
        let base = self.shapes.origins[self.shapes.of_body.first(body)? as usize].as_dvec2();
        for part in self.shapes.of_body.iter(body) {
            let own = self.shapes.hull(part).mass();
            let density = density(part);
            let arm = self.shapes.origins[part as usize].as_dvec2() - base + own.centroid;
            mass += density * own.area;
            moment += density * own.area * arm;
            inertia += density * (own.inertia + own.area * arm.length_squared());
        }
        let spread = (mass > 0.0).then(|| Distribution::from_moments(mass, moment, inertia))?;
        Some(Distribution { center: base + spread.center, ..spread })
    }

    /// Spreads the mass along the body's segments, which have no area.
    fn wire_frame(&self, body: u32) -> Distribution {
        let mut length = 0.0;
        let mut moment = DVec2::ZERO;
        let mut inertia = 0.0;
        for part in self.shapes.of_body.iter(body) {
            let [start, end] =
                self.shapes.hull(part).edge(0).map(|end: Vec2| (end + self.shapes.origins[part as usize]).as_dvec2());
            let own = start.distance(end);
            let middle = start.midpoint(end);
            length += own;
            moment += own * middle;
            inertia += own * (middle.length_squared() + own * own / 12.0);
        }
        if length > 0.0 { Distribution::from_moments(length, moment, inertia) } else { Distribution::default() }
    }
}
