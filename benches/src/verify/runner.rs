//! The ways of running a scene that must all agree, and how to say where two do not.

use crate::failure::{Failure, Outcome};
use crate::options::{self, Level};
use crate::output::hex;
use crate::simulation::Simulation;
use crate::trace::BodyState;
use skerry2d::scene::Scene;
use skerry2d::{BodyId, Snapshot};
use std::fmt;

/// About how many times a run is saved and restored.
const RESTORES: u64 = 8;
/// How far a rollback runs ahead before it goes back.
const ROLLBACK_STEPS: u64 = 4;

#[derive(Clone, Copy, PartialEq)]
enum Restore {
    Never,
    /// In memory, into the same world.
    Rollback,
    /// Through the byte form, into a new world.
    Bytes,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Way {
    threads: usize,
    level: Level,
    restore: Restore,
    /// Whether the workers detect collisions too, in small pieces and in a shuffled order.
    parallel_collision: bool,
}

impl Way {
    /// The first is the one that the others are compared with. One way always has parallel collision, and `mostly_parallel`
    /// gives it to those that vary the vectors and the restores too.
    pub fn all(threads: &[usize], mostly_parallel: bool) -> Vec<Self> {
        let plain = Self { threads: 1, level: Level::Best, restore: Restore::Never, parallel_collision: false };
        let mut ways = vec![plain];
        ways.extend(threads.iter().filter(|&&threads| threads > 1).map(|&threads| Self { threads, ..plain }));
        let parallel = Self { threads: threads.iter().copied().max().unwrap_or(1), parallel_collision: true, ..plain };
        ways.push(parallel);
        let base = if mostly_parallel { parallel } else { plain };
        ways.extend([Level::Scalar, Level::Baseline].map(|level| Self { level, ..base }));
        ways.extend([Restore::Rollback, Restore::Bytes].map(|restore| Self { restore, ..base }));
        ways.dedup();
        ways
    }

    fn build(self, scene: &Scene) -> Outcome<Simulation> {
        let settings = options::settings(Some(self.threads), self.level, self.parallel_collision);
        Simulation::new(scene, if self.parallel_collision { settings.shuffled(self.threads as u64) } else { settings })
    }
}

pub struct Runner {
    way: Way,
    simulation: Simulation,
}

impl Runner {
    pub fn new(scene: &Scene, way: Way) -> Outcome<Self> {
        Ok(Self { way, simulation: way.build(scene)? })
    }

    pub fn hash(&self) -> u64 {
        self.simulation.world.state_hash()
    }

    /// Takes the next of `steps` steps, after a save and restore if one is due.
    pub fn advance(&mut self, scene: &Scene, steps: u64) -> Outcome {
        let step = self.simulation.step;
        // Counting from step 1 catches the busy state just after the first contacts are found.
        if step > 0 && (step - 1).is_multiple_of(steps.div_ceil(RESTORES)) {
            match self.way.restore {
                Restore::Never => {}
                Restore::Rollback => self.roll_back(ROLLBACK_STEPS.min(steps - step))?,
                Restore::Bytes => self.reload(scene)?,
            }
            self.simulation.step = step;
        }
        self.simulation.advance().map(drop)
    }

    fn roll_back(&mut self, ahead: u64) -> Outcome {
        let saved = self.simulation.world.snapshot();
        for _ in 0..ahead {
            self.simulation.advance()?;
        }
        self.simulation.world.restore(&saved);
        Ok(())
    }

    fn reload(&mut self, scene: &Scene) -> Outcome {
        let bytes = self.simulation.world.snapshot().to_bytes();
        let refused = |error| Failure::Failed(format!("step {}: {error}", self.simulation.step));
        let saved = Snapshot::from_bytes(&bytes).map_err(refused)?;
        self.simulation = self.way.build(scene)?;
        self.simulation.world.restore(&saved);
        Ok(())
    }

    /// Compares this run with the reference, whose hash is given. An error describes the difference.
    pub fn check(&self, reference: &Self, reference_hash: u64) -> Result<(), String> {
        let hash = self.hash();
        if hash != reference_hash {
            let detail =
                self.first_odd_body(reference).unwrap_or_else(|| "every body's pose and velocity agree".into());
            let [hash, reference_hash] = [hash, reference_hash].map(hex);
            return Err(format!("the hash is {reference_hash} with {reference}, but {hash} with {self}\n{detail}"));
        }
        let [expected, found] = [reference, self].map(|runner| runner.simulation.world.events());
        match (0..expected.len().max(found.len())).find(|&k| expected.get(k) != found.get(k)) {
            Some(k) => {
                Err(format!("event {k} is {:?} with {reference}, but {:?} with {self}", expected.get(k), found.get(k)))
            }
            None => Ok(()),
        }
    }

    fn first_odd_body(&self, reference: &Self) -> Option<String> {
        let script = &self.simulation.script;
        script.bodies().iter().enumerate().find_map(|(index, &body)| {
            let [expected, found] = [reference, self].map(|runner| runner.describe(body));
            (expected != found).then(|| {
                let name = script.name(body).map(|name| format!(" {name:?}")).unwrap_or_default();
                format!("first body: bodies[{index}]{name}\n  {reference}: {expected}\n  {self}: {found}")
            })
        })
    }

    /// Floats are printed exactly, so two texts differ if any bit does.
    fn describe(&self, body: BodyId) -> String {
        let state = self.simulation.world.body(body).ok().map(|body| BodyState::of(&body));
        state.and_then(|state| serde_json::to_string(&state).ok()).unwrap_or_else(|| "removed".into())
    }
}

impl fmt::Display for Runner {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Way { threads, restore, parallel_collision, .. } = self.way;
        write!(f, "{threads} thread{} on {}", if threads == 1 { "" } else { "s" }, self.simulation.world.simd_name())?;
        f.write_str(if parallel_collision { ", with parallel collision in shuffled order" } else { "" })?;
        f.write_str(match restore {
            Restore::Never => "",
            Restore::Rollback => " and rollbacks",
            Restore::Bytes => " and restores from bytes",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_difference_names_the_first_body_and_both_states() {
        let runner = |speed: f32| {
            let text =
                format!(r#"{{"bodies": [{{}}, {{"name": "odd", "velocity": [{speed}, 0]}}, {{"angle": {speed}}}]}}"#);
            Runner::new(&Scene::from_bytes(text.as_bytes()).unwrap(), Way::all(&[], false)[0]).unwrap()
        };
        let reference = runner(1.0);
        assert_eq!(runner(1.0).check(&reference, reference.hash()), Ok(()));
        let difference = runner(1.0f32.next_up()).check(&reference, reference.hash()).unwrap_err();
        for part in [r#"first body: bodies[1] "odd""#, r#""velocity":[1.0,0.0]"#, r#""velocity":[1.0000001,0.0]"#] {
            assert!(difference.contains(part), "{difference}");
        }
    }
}
