//! What a scene knows about its world that the world does not: names, and the edits to come.

use super::error::{Result, SceneError, require, required};
use super::numbering::BodyNames;
use super::read::Parsed;
use super::records::{ActionRecord, PoseRecord};
use crate::error::check;
use crate::sort;
use crate::{BodyId, Error, World};
use glam::{DVec2, Vec2};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

/// The names of a scene's bodies, which the worlds that are built from it share.
pub(crate) type Names = Option<Arc<BTreeMap<BodyId, String>>>;

#[derive(Clone, Debug)]
pub(super) struct Action {
    step: u64,
    /// In the file's `actions`.
    index: usize,
    edit: Edit,
}

/// Bodies are indices in the file's `bodies`.
#[derive(Clone, Debug)]
enum Edit {
    Gravity(Vec2),
    Move { body: usize, position: Option<DVec2>, velocity: Option<Vec2> },
    Aim { body: usize, pose: PoseRecord },
    Remove { body: usize },
}

/// The names and actions of a [`Scene`](super::Scene), for a world built from it and for that world's clones and
/// snapshots.
#[derive(Clone, Debug)]
pub struct Script {
    /// In file order, in which a new world's ids ascend.
    bodies: Vec<BodyId>,
    indices: BTreeMap<String, usize>,
    names: Arc<BTreeMap<BodyId, String>>,
    actions: Vec<Action>,
    dt: f32,
    file: Option<PathBuf>,
}

impl Script {
    pub(super) fn new(bodies: Vec<BodyId>, scene: &Parsed, file: Option<PathBuf>) -> Self {
        let indices = scene.keys.names.clone();
        let names = Arc::new(sort::inserted(indices.iter().map(|(name, &index)| (bodies[index], name.clone()))));
        Self { bodies, indices, names, actions: scene.actions.clone(), dt: scene.dt, file }
    }

    pub(super) fn names(&self) -> Names {
        Some(self.names.clone())
    }

    /// Makes the edits that are due just before `step`, which counts from 1, in file order.
    ///
    /// # Errors
    /// If the world refuses one, such as for a body that you have removed. The edits before it stay.
    pub fn apply(&self, step: u64, world: &mut World) -> Result<()> {
        self.due(step)
            .try_for_each(|action| self.edit(&action.edit, world).map_err(|error| self.refusal(action, error)))
    }

    /// As [`apply`](Self::apply), but passes over an edit of a body that is gone. It is for a world that you edit too.
    ///
    /// # Errors
    /// If the world refuses an edit for another reason.
    pub fn apply_to_remaining(&self, step: u64, world: &mut World) -> Result<()> {
        self.due(step).try_for_each(|action| match self.edit(&action.edit, world) {
            Ok(()) | Err(Error::StaleBody(_)) => Ok(()),
            Err(error) => Err(self.refusal(action, error)),
        })
    }

    /// Makes the edits that are due before the world's next step, as [`apply_to_remaining`](Self::apply_to_remaining) does,
    /// and calls `step`. If either fails, the edits are undone. It is for the bindings.
    #[doc(hidden)]
    pub fn play<E: From<SceneError>>(
        &self,
        world: &mut World,
        step: impl FnOnce(&mut World) -> std::result::Result<(), E>,
    ) -> std::result::Result<(), E> {
        if self.is_idle_before(world) {
            return step(world);
        }
        let next = world.step_count().saturating_add(1);
        world.undoing_on_error(|world| {
            self.apply_to_remaining(next, world)?;
            step(world)
        })
    }

    /// Whether no edit is due before the world's next step.
    #[doc(hidden)]
    pub fn is_idle_before(&self, world: &World) -> bool {
        self.due(world.step_count().saturating_add(1)).next().is_none()
    }

    /// The gravity that the last action up to this step sets, if one does.
    pub fn gravity_at(&self, step: u64) -> Option<Vec2> {
        let done = self.actions.iter().rev().filter(|action| action.step <= step);
        done.filter_map(|action| if let Edit::Gravity(gravity) = action.edit { Some(gravity) } else { None }).next()
    }

    /// The body of this name. Its id is stale once it has been removed.
    pub fn body(&self, name: &str) -> Option<BodyId> {
        self.indices.get(name).map(|&index| self.bodies[index])
    }

    /// The name that the scene gave to a body, even one that has been removed.
    pub fn name(&self, body: BodyId) -> Option<&str> {
        self.names.get(&body).map(String::as_str)
    }

    /// The bodies that have names, in file order.
    pub fn named_bodies(&self) -> impl Iterator<Item = (&str, BodyId)> {
        self.names.iter().map(|(&body, name)| (name.as_str(), body))
    }

    /// All the scene's bodies, in file order.
    pub fn bodies(&self) -> &[BodyId] {
        &self.bodies
    }

    /// A body's place in the scene's `bodies`, counting from 0.
    pub fn index(&self, body: BodyId) -> Option<usize> {
        self.bodies.binary_search(&body).ok()
    }

    fn due(&self, step: u64) -> impl Iterator<Item = &Action> {
        let first = self.actions.partition_point(|action| action.step < step);
        self.actions[first..].iter().take_while(move |action| action.step == step)
    }

    fn refusal(&self, action: &Action, error: Error) -> SceneError {
        SceneError::refused(error).within_item("actions", action.index).in_file(self.file.clone())
    }

    fn edit(&self, edit: &Edit, world: &mut World) -> crate::Result<()> {
        match *edit {
            Edit::Aim { body, ref pose } => pose.aim(world.body_mut(self.bodies[body])?, self.dt),
            Edit::Gravity(gravity) => world.set_gravity(gravity),
            Edit::Remove { body } => world.remove_body(self.bodies[body]),
            Edit::Move { body, position, velocity } => {
                let mut body = world.body_mut(self.bodies[body])?;
                position.map_or(Ok(()), |position| body.set_position(position))?;
                velocity.map_or(Ok(()), |velocity| body.set_velocity(velocity))
            }
        }
    }
}

/// Checks the actions, so that a long run does not end at a slip in one, and sorts them by step.
pub(super) fn read(records: Vec<ActionRecord>, keys: &BodyNames) -> Result<Vec<Action>> {
    let mut actions = Vec::with_capacity(records.len());
    for (index, record) in records.iter().enumerate() {
        actions.push(record.to_action(index, keys).map_err(|error| error.within_item("actions", index))?);
    }
    sort::by_key(&mut actions, |action| action.step);
    let mut removals = BTreeMap::new();
    for action in &actions {
        let (Edit::Move { body, .. } | Edit::Aim { body, .. } | Edit::Remove { body }) = action.edit else { continue };
        if let Some(removal) = removals.get(&body) {
            let cause = format!("actions[{removal}] has already removed this body");
            return Err(SceneError::invalid(cause).within_item("actions", action.index));
        }
        if let Edit::Remove { .. } = action.edit {
            removals.insert(body, action.index);
        }
    }
    Ok(actions)
}

impl ActionRecord {
    fn to_action(&self, index: usize, keys: &BodyNames) -> Result<Action> {
        let step = required(self.step, "step")?.0;
        require(step > 0, "steps count from 1").map_err(|error| error.within("step"))?;
        let body = self.body.as_ref().map(|key| keys.index(key).map_err(|error| error.within("body")));
        let gravity = self.gravity.map(Vec2::from);
        let position = self.position.map(DVec2::from);
        let velocity = self.velocity.map(Vec2::from);
        let pose = self.target_pose.clone().unwrap_or_default();
        check::vector("gravity", gravity.unwrap_or_default())
            .and(check::point("position", position.unwrap_or_default()))
            .and(check::vector("velocity", velocity.unwrap_or_default()))
            .and(check::point("position", pose.position.map(DVec2::from).unwrap_or_default()))
            .and(check::finite("angle", pose.angle.unwrap_or_default()))
            .map_err(SceneError::refused)?;
        let moves = position.is_some() || velocity.is_some();
        let removes = self.remove.unwrap_or_default();
        let edit = match (gravity, body.transpose()?, moves, self.target_pose.is_some(), removes) {
            (Some(gravity), None, false, false, false) => Edit::Gravity(gravity),
            (None, Some(body), true, false, false) => Edit::Move { body, position, velocity },
            (None, Some(body), false, true, false) if keys.kinematic[body] => Edit::Aim { body, pose },
            (None, Some(_), false, true, false) => {
                return Err(SceneError::invalid("only a kinematic body takes a target pose").within("target_pose"));
            }
            (None, Some(body), false, false, true) => Edit::Remove { body },
            _ => {
                return Err(SceneError::invalid(
                    "an action needs either `gravity`, or `body` with one of these: `position` or `velocity`, \
                     `target_pose`, `remove` true",
                ));
            }
        };
        Ok(Action { step, index, edit })
    }
}
