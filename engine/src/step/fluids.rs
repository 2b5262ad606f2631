//! Measures a shape's overlap with a fluid, for the solver to turn into buoyancy and drag.

use crate::Fluid;
use crate::geometry::{Placed, immersion, unrotate};
use crate::state::{Details, State};
use glam::{DVec3, Vec2};
use skerry2d_solver::Immersion;
use skerry2d_solver::lanes::Float;

impl State {
    pub(super) fn immerse(&mut self, slot: u32) {
        let key = self.arbiters.records[slot as usize].key;
        let record = self.arbiters.watches[slot as usize].immersion;
        let [first, second] = key.proxies().map(|part| self.shapes.props(part).fluid);
        // Of two fluids the lighter floats in the denser, by the difference of their densities.
        let (flipped, fluid) = match (first, second) {
            (Some(a), Some(b)) => {
                let flipped = b.density > a.density;
                let gravity = if flipped { b.gravity.or(a.gravity) } else { a.gravity.or(b.gravity) };
                (
                    flipped,
                    Fluid {
                        density: (a.density - b.density).abs(),
                        viscosity: 0.5 * (a.viscosity + b.viscosity),
                        gravity,
                    },
                )
            }
            _ => (first.is_none(), first.or(second).unwrap_or_default()),
        };
        let [pool, part] = [usize::from(flipped), usize::from(!flipped)].map(|side| key.proxies()[side]);
        self.arbiters.immersions[record as usize] =
            Immersion { flipped, ..self.measure(pool, part, &fluid).unwrap_or_default() };
    }

    fn measure(&self, pool: u32, part: u32, fluid: &Fluid) -> Option<Immersion> {
        let placed = self.placed(part);
        let overlap = immersion(&self.placed(pool), &placed)?;
        let [pool_body, body] = [pool, part].map(|part| self.shapes.parts[part as usize].body);
        let arm = placed.position - self.bodies.states[body as usize].center;

        // The overlap is measured about the hull's origin, and the solver wants it about the centre of mass.
        let shifted = |change: DVec3| change + DVec3::new(0.0, arm.x, arm.y) * change.x;
        let [x, y, turn] = overlap.derivatives.map(shifted);
        let derivatives = [x, y, turn + x * arm.perp().x + y * arm.perp().y].map(DVec3::as_vec3);

        // The drag is that of whichever body can be moved, and by preference the immersed one.
        let dragged = if self.bodies.summaries[body as usize].yields { body } else { pool_body };
        let Details { mass, area, .. } = self.bodies.details[dragged as usize];
        let rate = fluid.viscosity * overlap.area as f32 * area.reciprocal_or_zero();
        let velocity = self.bodies.states[body as usize].velocity - self.bodies.states[pool_body as usize].velocity;
        Some(Immersion {
            flipped: false,
            area: overlap.area as f32,
            centroid: (overlap.centroid + arm).as_vec2(),
            full_area: placed.hull.mass().area as f32,
            derivatives,
            lift: -fluid.density * fluid.gravity.unwrap_or(self.rules.gravity),
            linear_drag: (rate * mass.mass * broadside(&placed, velocity)).at_most(1e30),
            angular_drag: (rate * mass.inertia).at_most(1e30),
        })
    }
}

/// The hull's width across `velocity` over its mean width, which is its perimeter over pi (Cauchy).
fn broadside(placed: &Placed, velocity: Vec2) -> f32 {
    let (hull, Some(direction)) = (placed.hull, velocity.try_normalize()) else { return 1.0 };
    let across = unrotate(placed.rotation, direction.perp());
    let extent = |side: Vec2| hull.corners[hull.support(side)].vertex.dot(side) + hull.radius;
    let perimeter: f32 =
        (0..hull.count as usize).map(|index| hull.edge(index)).map(|[start, end]| start.distance(end)).sum();
    (extent(across) + extent(-across)) / (perimeter / std::f32::consts::PI + 2.0 * hull.radius)
}
