//! The rules of the environments of `skerry2d.envs`: what an action does, and what is then observed and earned.
//!
//! They run here so that each world acts, steps and is observed while it is in one thread's cache, and with a sine that has the
//! same bits on every machine. Nothing here outlasts a call: the worlds are in a `Batch`, and the episodes in an array.
//!
//! The dimensions and the rules are those of Oleg Klimov's tasks, as version 3 of each in the Farama Foundation's Gymnasium has them.

mod course;
mod draws;
mod lander;
mod walker;

use crate::batch::Batch;
use crate::failure::{Failure, InvalidValueError, Outcome};
use crate::store::Origin;
use draws::Draws;
use numpy::{PyArray1, PyArrayMethods, PyReadonlyArray2, PyReadwriteArray2, PyUntypedArrayMethods};
use pyo3::prelude::*;
use skerry2d::{BodyId, Frame, Group, InteractionFilter, Result, Settings, Shape, ShapeId, World};
use std::cell::RefCell;

const DT: f32 = 1.0 / 50.0;
/// The tasks are measured in pixels, so many to a metre.
const SCALE: f64 = 30.0;
/// The picture's width and height, in metres.
const VIEW: [f64; 2] = [600.0 / SCALE, 400.0 / SCALE];
const MOST_OBSERVATIONS: usize = 24;

/// What a task remembers from one step of an episode to the next.
#[derive(Clone, Copy, Debug, Default)]
struct Episode {
    /// The potential whose growth is rewarded.
    shaping: f64,
    /// The state of the generator of the noise in each step.
    noise: u64,
    /// How far the wind and the turbulence are through their patterns.
    gusts: [i64; 2],
}

impl Episode {
    const WORDS: usize = 4;

    fn from_words([shaping, noise, wind, turbulence]: [u64; Self::WORDS]) -> Self {
        Self { shaping: f64::from_bits(shaping), noise, gusts: [wind, turbulence].map(u64::cast_signed) }
    }

    fn to_words(self) -> [u64; Self::WORDS] {
        [self.shaping.to_bits(), self.noise, self.gusts[0].cast_unsigned(), self.gusts[1].cast_unsigned()]
    }
}

/// What a world has come to after a step.
#[derive(Default)]
struct Verdict {
    observation: [f32; MOST_OBSERVATIONS],
    shaping: f64,
    has_ended: bool,
    /// What is given in place of the step's reward.
    final_reward: Option<f64>,
}

trait Rules: Send + Sync {
    /// The numbers in an action and in an observation, and the most random words that a level needs.
    fn sizes(&self) -> [usize; 3];
    /// Makes a level in a world that has just been reset.
    fn start(&self, world: &mut World, draws: &mut Draws) -> Result<Episode>;
    /// Applies an action before a step, and returns its cost.
    fn act(&self, world: &mut World, episode: &mut Episode, action: &[f64]) -> Result<f64>;
    fn judge(&self, world: &World) -> Result<Verdict>;
}

/// The rules of one environment.
#[pyclass(frozen, module = "skerry2d._native")]
pub struct Task {
    rules: Box<dyn Rules>,
    world: World,
}

type Arrays<'py> = (Bound<'py, PyAny>, Bound<'py, PyArray1<f64>>, Bound<'py, PyArray1<bool>>);

#[pymethods]
impl Task {
    /// `wind` is the power of the wind and of its turbulence.
    #[staticmethod]
    fn lander(gravity: f32, wind: Option<[f64; 2]>) -> Outcome<Self> {
        let (rules, world) = lander::Lander::new(gravity, wind)?;
        Ok(Self { rules: Box::new(rules), world })
    }

    #[staticmethod]
    fn walker(hardcore: bool) -> Outcome<Self> {
        let (rules, world) = walker::Walker::new(hardcore)?;
        Ok(Self { rules: Box::new(rules), world })
    }

    /// The world that each episode starts from, with no level yet.
    fn world(&self) -> crate::world::World {
        crate::world::World::alone(self.world.clone(), Origin::default())
    }

    /// The words in a row of `episodes`, and in one of `draws`.
    #[getter]
    fn words(&self) -> (usize, usize) {
        (Episode::WORDS, self.rules.sizes()[2])
    }

    /// Takes a step in each world, and gives the observations, the rewards, and which episodes have ended.
    ///
    /// The worlds that are `starting` are reset instead, each to the level of its row of `draws`. Without `actions`, the
    /// others are only observed.
    fn advance<'py>(
        &self,
        batch: &Bound<'py, Batch>,
        mut episodes: PyReadwriteArray2<'py, u64>,
        actions: Option<PyReadonlyArray2<'py, f64>>,
        starting: Vec<usize>,
        draws: PyReadonlyArray2<'py, u64>,
    ) -> Outcome<Arrays<'py>> {
        let py = batch.py();
        let Batch { store, count, .. } = batch.get();
        let [action_size, observation_size, words] = self.rules.sizes();
        let fits = episodes.shape() == [*count, Episode::WORDS]
            && draws.shape() == [starting.len(), words]
            && actions.as_ref().is_none_or(|actions| actions.shape() == [*count, action_size]);
        if !fits {
            return Err(InvalidValueError::new_err("the arrays do not fit the task and the batch").into());
        }
        let actions = actions.map(|actions| actions.to_vec()).transpose().map_err(PyErr::from)?;
        let draws = draws.to_vec().map_err(PyErr::from)?;
        let before = episodes.to_vec().map_err(PyErr::from)?;

        let mut contents = store.write()?;
        let batch = contents.kept.batch_mut();
        batch.reset(&starting)?;
        let action = |index: usize| actions.as_ref().map(|all| &all[index * action_size..][..action_size]);
        let mut turns = Vec::from_iter((0..*count).map(|index| action(index).map_or(Turn::Wait, Turn::Act)));
        starting.iter().zip(draws.chunks(words)).for_each(|(&index, draws)| turns[index] = Turn::Start(draws));
        let played = py.detach(|| batch.map_groups(|group| self.play(group, &turns, before.as_chunks().0)));
        drop(contents);

        let mut observations = Vec::with_capacity(count * observation_size);
        let mut rewards = Vec::with_capacity(*count);
        let mut ends = Vec::with_capacity(*count);
        let rows = episodes.as_slice_mut().map_err(PyErr::from)?.as_chunks_mut().0;
        for (index, (row, played)) in rows.iter_mut().zip(played.into_iter().flatten()).enumerate() {
            let Played { episode, reward, verdict } = played.map_err(|error| Failure::from(error).in_world(index))?;
            *row = episode.to_words();
            observations.extend_from_slice(&verdict.observation[..observation_size]);
            rewards.push(reward);
            ends.push(verdict.has_ended);
        }
        let observations = PyArray1::from_vec(py, observations).reshape([*count, observation_size])?.into_any();
        Ok((observations, PyArray1::from_vec(py, rewards), PyArray1::from_vec(py, ends)))
    }
}

/// What a world does in one call.
#[derive(Clone, Copy)]
enum Turn<'a> {
    Start(&'a [u64]),
    Act(&'a [f64]),
    Wait,
}

/// How far a world is through its turn.
struct Played {
    episode: Episode,
    reward: f64,
    verdict: Verdict,
}

impl Task {
    /// Takes the turns of a group of worlds. The slices are by world of the batch.
    fn play(&self, group: &mut Group, turns: &[Turn], episodes: &[[u64; Episode::WORDS]]) -> Vec<Result<Played>> {
        let first = group.first;
        let frame = Frame::default();
        let played = RefCell::new(Vec::with_capacity(group.worlds.len()));
        let before = |index: usize, world: &mut World| {
            let begun = self.begin(world, Episode::from_words(episodes[index]), turns[index]);
            let steps = begun.is_ok() && !matches!(turns[index], Turn::Wait);
            let result = if steps { begun } else { begun.and_then(|begun| self.end(world, &begun, Turn::Wait)) };
            played.borrow_mut().push(result);
            steps.then_some(&frame)
        };
        group.step(DT, before, |index, world| {
            let own = &mut played.borrow_mut()[index - first];
            if let Ok(begun) = own {
                *own = world.and_then(|world| self.end(world, begun, turns[index]));
            }
        });
        played.into_inner()
    }

    fn begin(&self, world: &mut World, mut episode: Episode, turn: Turn) -> Result<Played> {
        let cost = match turn {
            Turn::Start(words) => {
                episode = self.rules.start(world, &mut Draws::new(words))?;
                // An episode's first observation follows one idle step.
                self.rules.act(world, &mut episode, &[0.0; 4])?
            }
            Turn::Act(action) => self.rules.act(world, &mut episode, action)?,
            Turn::Wait => 0.0,
        };
        Ok(Played { episode, reward: -cost, verdict: Verdict::default() })
    }

    fn end(&self, world: &World, begun: &Played, turn: Turn) -> Result<Played> {
        let mut verdict = self.rules.judge(world)?;
        let mut reward = verdict.final_reward.unwrap_or(verdict.shaping - begun.episode.shaping + begun.reward);
        if !matches!(turn, Turn::Act(_)) {
            (reward, verdict.has_ended) = (0.0, false);
        }
        Ok(Played { episode: Episode { shaping: verdict.shaping, ..begun.episode }, reward, verdict })
    }
}

/// Box2D 2.3 moves a body through a whole step at the velocity that it ends with, and the tasks give it 180 iterations. One
/// substep with exact joints does the same. With more, a motor's change of speed moves its limb less in that step. That is nearer
/// the truth, but a policy that was trained on the original then stumbles.
fn settings() -> Settings {
    Settings::default().threads(1).substeps(1)
}

/// A point that is given in pixels.
fn in_meters(pixels: [f64; 2]) -> skerry2d::Vec2 {
    (skerry2d::DVec2::from(pixels) / SCALE).as_vec2()
}

/// Makes a shape part of a figure, which collides with the ground alone.
fn of_figure(shape: Shape) -> Shape {
    shape.filter(InteractionFilter::default().collision(2, 1))
}

/// Gives the ground new shapes, in place of any that the batch's start has.
fn lay_ground(world: &mut World, ground: BodyId, shapes: impl IntoIterator<Item = Shape>) -> Result<()> {
    let old: Vec<ShapeId> = world.body(ground)?.shapes().map(|shape| shape.id()).collect();
    old.into_iter().try_for_each(|shape| world.remove_shape(shape))?;
    shapes.into_iter().try_for_each(|shape| world.add_shape(ground, shape).map(drop))
}

/// One that is clipped to between -1 and 1.
fn clipped(action: f64) -> f64 {
    action.clamp(-1.0, 1.0)
}
