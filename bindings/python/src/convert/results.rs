//! Events, contacts, the answers of queries, and statistics.

use super::{Export, Object, Record, Scope, no_class};
use pyo3::prelude::*;
use skerry2d::geometry::{Distance, Intersection, Penetration};
use skerry2d::terrain::Carved;
use skerry2d::{
    Arbiter, CastHit, CharacterHit, Contact, Difference, Event, FluidOverlap, Ground, Impulse, NearestPoint,
    PhaseTimes, ShapeContact, StepStats,
};

/// Exports each type as the Python class of the same name, with these arguments.
macro_rules! records {
    ($($kind:ident |$it:ident| $fields:expr;)+) => {$(
        impl Export for $kind {
            fn export<'py>(self, scope: Scope<'_, 'py>) -> PyResult<Object<'py>> {
                let $it = self;
                Record(stringify!($kind), $fields).export(scope)
            }
        }
    )+};
}

records! {
    Carved |it| (it.area, it.loose, it.is_removed);
    CastHit |it| (it.shape, it.body, it.fraction, it.point, it.normal);
    CharacterHit |it| (it.shape, it.body, it.point, it.normal);
    Contact |it| (it.point, it.penetration, it.fresh, it.normal_impulse, it.tangent_impulse, it.rolling_impulse);
    Difference |it| (it.part.to_string(), it.field.to_owned(), it.values);
    Distance |it| (it.distance, it.normal, it.points);
    FluidOverlap |it| (it.body, it.area, it.centroid, it.buoyancy, it.drag);
    Ground |it| (it.shape, it.body, it.point, it.normal, it.velocity, it.is_firm);
    Impulse |it| (it.linear, it.angular);
    Intersection |it| (it.area, it.centroid);
    NearestPoint |it| (it.shape, it.body, it.point, it.normal, it.distance);
    Penetration |it| (it.normal, it.depth, it.contacts().to_vec());
    PhaseTimes |it| <(_, _, _, _, _, _)>::from(
        [it.broadphase, it.contacts, it.islands, it.solve, it.merge, it.other].map(|time| time.as_secs_f64())
    );
    ShapeContact |it| (it.shape, it.body, it.point, it.normal, it.depth);
    StepStats |it| (
        it.times, it.awake_bodies, it.constraints, it.joints, it.islands, it.largest_island, it.boosted_islands,
        it.swept_bodies,
    );
}

impl Export for Event {
    fn export<'py>(self, scope: Scope<'_, 'py>) -> PyResult<Object<'py>> {
        match self {
            Self::Begin(pair) => Record("Begin", (pair.shapes, pair.bodies, pair.kind)).export(scope),
            Self::End(pair) => Record("End", (pair.shapes, pair.bodies, pair.kind)).export(scope),
            Self::Hit(hit) => Record("Hit", (hit.shapes, hit.bodies, hit.point, hit.normal, hit.speed)).export(scope),
            Self::Sleep(body) => Record("Sleep", (body,)).export(scope),
            Self::Wake(body) => Record("Wake", (body,)).export(scope),
            Self::JointBroke { joint, user_data, bodies, .. } => {
                Record("JointBroke", (joint, user_data, bodies)).export(scope)
            }
            Self::Diverged(body) => Record("Diverged", (body,)).export(scope),
            other => Err(no_class(other)),
        }
    }
}

/// A copy of an arbiter, which outlives the lock on its world.
pub fn arbiter(view: Arbiter<'_>) -> impl Export + use<> {
    let fields = (
        view.shapes(),
        view.bodies(),
        view.kind(),
        view.is_asleep(),
        view.is_ignored(),
        view.normal(),
        view.friction(),
        view.restitution(),
        view.contacts().collect::<Vec<_>>(),
        view.fluid(),
        view.bodies().map(|body| view.total_impulse(body)),
    );
    Record("Arbiter", fields)
}
