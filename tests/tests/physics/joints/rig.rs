//! Runs a joint test with centres of mass on and off the bodies' origins, at every vector level.

use crate::support::*;
use skerry2d::testing::{set_simd_level, simd_levels};
use std::ops::{Deref, DerefMut};

/// A world whose bodies are placed by their centres of mass.
pub struct Rig {
    world: World,
    /// From each body's origin to its centre of mass.
    pub offset: Vec2,
    /// A static body at the origin.
    pub frame: BodyId,
}

impl Rig {
    /// Adds a square of a metre and this mass, whose inertia is a sixth of that.
    pub fn weight(&mut self, center: impl Into<DVec2>, mass: f32) -> BodyId {
        let shape = square().density(mass).offset(self.offset).filter(ghostly());
        self.world.add(Body::dynamic().at(center.into() - self.offset.as_dvec2()).shape(shape))
    }

    pub fn center(&self, body: BodyId) -> DVec2 {
        self.get(body).center_of_mass()
    }

    /// The mean time between the moments at which `read` rises through zero, over ten seconds.
    pub fn period(&mut self, read: impl Fn(&World) -> f64) -> f64 {
        let values = self.trace(600, read);
        let rises = values.windows(2).zip(0..).filter(|(pair, _)| pair[0] < 0.0 && pair[1] >= 0.0);
        let times: Vec<_> = rises.map(|(pair, step)| f64::from(step) + pair[0] / (pair[0] - pair[1])).collect();
        (times[times.len() - 1] - times[0]) / (times.len() - 1) as f64 / 60.0
    }
}

impl Deref for Rig {
    type Target = World;

    fn deref(&self) -> &World {
        &self.world
    }
}

impl DerefMut for Rig {
    fn deref_mut(&mut self) -> &mut World {
        &mut self.world
    }
}

/// The test must pass in every rig, and end in the same hash at every vector level.
#[track_caller]
pub fn on_every_rig(gravity: f32, test: impl Fn(&mut Rig)) {
    each([Vec2::ZERO, Vec2::new(0.7, -1.3)], |offset| {
        let hash = |level: &str| {
            let mut world = world_with(settings().gravity([0.0, -gravity]).sleep(false));
            set_simd_level(&mut world, level);
            let mut rig = Rig { frame: world.add(Body::fixed()), world, offset };
            test(&mut rig);
            rig.state_hash()
        };
        let hashes: Vec<_> = simd_levels().into_iter().map(hash).collect();
        assert!(hashes.iter().all(|&hash| hash == hashes[0]), "{hashes:x?}");
    });
}
