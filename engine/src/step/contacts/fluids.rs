//! Measures a shape's overlap with a fluid, for the solver to turn into buoyancy and drag.

use crate::builders::Fluid;
use crate::geometry::{Covering, Placed, unrotate};
use crate::state::{Details, State};
use glam::{DVec3, Vec2};
use skerry2d_broadphase::PairKey;
use skerry2d_solver::Immersion;
use skerry2d_solver::lanes::Float;

/// Keeps the drag of a vast mass finite.
const MOST_DRAG: f32 = 1e30;

/// The overlap of a pair of which at least one is a fluid.
pub(super) fn immersion_of(state: &State, key: PairKey) -> Immersion {
    let [first, second] = key.proxies();
    let (second_is_pool, fluid) = match (state.shapes.props(first).fluid, state.shapes.props(second).fluid) {
        (Some(a), Some(b)) if b.density > a.density => (true, between(&b, &a)),
        (Some(a), Some(b)) => (false, between(&a, &b)),
        (Some(fluid), None) => (false, fluid),
        (None, fluid) => (true, fluid.unwrap_or_default()),
    };
    let [pool, part] = if second_is_pool { [second, first] } else { [first, second] };
    Immersion { flipped: second_is_pool, ..measure(state, pool, part, &fluid).unwrap_or_default() }
}

/// Of two fluids the lighter floats in the denser, by the difference of their densities.
fn between(denser: &Fluid, lighter: &Fluid) -> Fluid {
    Fluid {
        density: denser.density - lighter.density,
        viscosity: 0.5 * (denser.viscosity + lighter.viscosity),
        gravity: denser.gravity.or(lighter.gravity),
    }
}

fn measure(state: &State, pool: u32, part: u32, fluid: &Fluid) -> Option<Immersion> {
    let bodies = &state.bodies;
    let covering = |part: u32| Covering { placed: state.placed(part), region: state.shapes.region(part) };
    let immersed = covering(part);
    let placed = immersed.placed;
    let overlap = immersed.immersion_in(&covering(pool))?;
    let pool_body = state.shapes.body(pool) as usize;
    let body = state.shapes.body(part) as usize;

    // Each derivative says how the overlap's area and its two first moments change, with a shift in x, a shift in y or a
    // turn. They are measured about the hull's origin, and the solver wants them about the centre of mass. There a change
    // of area has the moment `arm` too, and a turn also shifts the hull by `perp(arm)`.
    let arm = placed.position - bodies.states[body].center;
    let about_center = |change: DVec3| change + DVec3::new(0.0, arm.x, arm.y) * change.x;
    let [x, y, turn] = overlap.derivatives.map(about_center);
    let derivatives = [x, y, turn + x * arm.perp().x + y * arm.perp().y].map(DVec3::as_vec3);

    // The drag is that of whichever body can be moved, and by preference the immersed one. Its velocity decays at the
    // viscosity times the share of it that is immersed.
    let dragged = if bodies.summaries[body].yields { body } else { pool_body };
    let Details { mass, area, .. } = bodies.details[dragged];
    let rate = fluid.viscosity * overlap.area as f32 * area.reciprocal_or_zero();
    let velocity = bodies.states[body].velocity - bodies.states[pool_body].velocity;
    Some(Immersion {
        flipped: false,
        area: overlap.area as f32,
        centroid: (overlap.centroid + arm).as_vec2(),
        full_area: state.shapes.mass(part).area as f32,
        derivatives,
        lift: -fluid.density * fluid.gravity.unwrap_or(state.rules.gravity),
        linear_drag: (rate * mass.mass * broadside(&placed, velocity)).at_most(MOST_DRAG),
        angular_drag: (rate * mass.inertia).at_most(MOST_DRAG),
    })
}

/// The hull's width across `velocity` over its mean width, which is its perimeter over pi (Cauchy).
fn broadside(placed: &Placed, velocity: Vec2) -> f32 {
    let Some(direction) = velocity.try_normalize() else { return 1.0 };
    let hull = placed.hull;
    let across = unrotate(placed.rotation, direction.perp());
    let extent = |side: Vec2| hull.corners[hull.support(side)].vertex.dot(side) + hull.radius;
    let perimeter: f32 =
        (0..hull.count as usize).map(|index| hull.edge(index)).map(|[start, end]| start.distance(end)).sum();
    (extent(across) + extent(-across)) / (perimeter / std::f32::consts::PI + 2.0 * hull.radius)
}
