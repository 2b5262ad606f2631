//! Explosions: a query for the bodies around a point, and an impulse for each.

use super::filter::QueryFilter;
use super::nearest::NearestPoint;
use super::surface::Surfaces;
use crate::collide::flush_of;
use crate::error::{Result, check};
use crate::geometry::Convex;
use crate::sort;
use crate::{BodyId, BodyType, Explosion, ShapeId, World};
use glam::{DVec2, Vec2};

/// A body's velocities after the blast.
struct Thrown {
    body: BodyId,
    velocity: Vec2,
    angular_velocity: f32,
}

impl World {
    /// Throws the dynamic bodies that a blast reaches, and returns them in the order of their ids.
    ///
    /// Each gets one impulse, away from the centre, at the nearest point of its shapes that the filter sees. It is in
    /// proportion to the width of those shapes across that direction. A body that the centre is inside is pushed at its
    /// centre of mass, and one that it is on is pushed into its surface. Walls give no shelter.
    ///
    /// ```
    /// # use skerry2d::{Explosion, prelude::*};
    /// # let mut world = World::new(Settings::default())?;
    /// let ball = world.add_body(Body::dynamic().at([3.0, 0.0]).mass(2.0).shape(Shape::circle(0.5)))?;
    /// world.explode(Explosion::new([0.0, 0.0], 5.0, 10.0), QueryFilter::default())?;
    /// assert_eq!(world.body(ball)?.velocity(), Vec2::new(5.0, 0.0));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// If a number is not finite or out of its range, or a body's velocity would be.
    pub fn explode(&mut self, explosion: Explosion, filter: QueryFilter) -> Result<Vec<BodyId>> {
        explosion.check()?;
        let reach = f64::from(explosion.radius) + f64::from(explosion.falloff);
        let mut reached = self.points_within(explosion.center, reach, &filter);
        reached.retain(|(_, near)| self.state.bodies.kind(near.body.index) == BodyType::Dynamic);
        sort::by(&mut reached, |(_, a), (_, b)| a.body.cmp(&b.body).then_with(|| a.order(b)));
        // A blast on a body's outline acts as one just outside does, whichever side rounding has put it on.
        let outside = |(part, near): &(u32, NearestPoint)| self.is_outside(explosion.center, *part, near, &filter);
        let throw = |parts: &[(u32, NearestPoint)]| {
            let (_, nearest) = &parts[0];
            let is_tied = |(part, near): &&(u32, NearestPoint)| near.distance <= nearest.distance + self.crack(*part);
            let on_outline = parts.iter().take_while(is_tied).find(|part| outside(part));
            self.throw(&explosion, on_outline.map_or(nearest, |(_, near)| near), on_outline.is_some(), &filter)
        };

        let thrown: Vec<Thrown> = reached.chunk_by(|a, b| a.1.body == b.1.body).map(throw).collect::<Result<_>>()?;
        for &Thrown { body, velocity, angular_velocity } in &thrown {
            self.body_mut(body)?.set_motion(velocity, angular_velocity)?;
        }
        Ok(thrown.iter().map(|thrown| thrown.body).collect())
    }

    /// Whether `center` is outside a part, or flush with what that adds to its body's outline.
    fn is_outside(&self, center: DVec2, part: u32, near: &NearestPoint, filter: &QueryFilter) -> bool {
        let flush = flush_of(&self.state, part);
        let is_own = |shape: ShapeId, body| body == near.body && filter.sees(self, shape.index);
        let own = QueryFilter::default().predicate(&is_own);
        let hull = Convex::new(&self.state.placed(part), center);
        let is_open =
            || Surfaces::new(self, &own, center).is_open(part, &hull, near.point - center, near.normal.into());
        near.distance > flush || (near.distance >= -flush && is_open())
    }

    fn throw(
        &self,
        explosion: &Explosion,
        near: &NearestPoint,
        is_outside: bool,
        filter: &QueryFilter,
    ) -> Result<Thrown> {
        let body = near.body.index;
        let motion = &self.state.bodies.states[body as usize];
        let (point, direction) = if is_outside {
            (near.point, -near.normal.as_dvec2())
        } else {
            (motion.center, (motion.center - explosion.center).normalize_or_zero())
        };
        let width = self.width_along(body, direction.perp(), filter);
        let impulse = direction * (width * explosion.strength_at(near.distance));
        let angular_impulse = (point - motion.center).perp_dot(impulse);
        let velocity = motion.velocity + (impulse * f64::from(motion.inverse_mass)).as_vec2();
        let angular_velocity = motion.angular_velocity + (angular_impulse * f64::from(motion.inverse_inertia)) as f32;
        check::vector("the velocity after the explosion", velocity)?;
        check::finite("the angular velocity after the explosion", angular_velocity)?;
        Ok(Thrown { body: near.body, velocity, angular_velocity })
    }

    /// The extent of the body's visible shapes along a unit axis.
    fn width_along(&self, body: u32, axis: DVec2, filter: &QueryFilter) -> f64 {
        let state = &self.state;
        let center = state.bodies.states[body as usize].center;
        let reach = |direction: DVec2| {
            let parts = state.shapes.of_body.iter(body).filter(|&part| filter.sees(self, part));
            let reaches = parts.map(|part| Convex::new(&state.placed(part), center).reach(direction));
            reaches.max_by(f64::total_cmp).unwrap_or(0.0)
        };
        reach(axis) + reach(-axis)
    }
}
