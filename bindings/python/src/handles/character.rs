//! The classes `Character` and `Movement`, and how a world gets characters.

use super::{Body, Character, properties};
use crate::convert::{Export, Keywords, Object, Scope, keywords};
use crate::failure::Outcome;
use crate::world::World;
use crate::world::queries::Sight;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};
use skerry2d::{BodyId, CharacterRef, DVec2, Shape, Vec2};

#[pymethods]
impl World {
    /// Adds a body that walks, and gives its `Character`. It is kinematic, unless `type` is "dynamic".
    ///
    /// It collides with its first shape that is not a sensor, which is usually a `Capsule`. A keyword sets
    /// the property of `Character` with its name, such as `up` or `mass`. The others are those of `add_body`.
    #[pyo3(signature = (*shapes, **options))]
    fn add_character(
        this: &Bound<'_, Self>,
        shapes: &Bound<'_, PyTuple>,
        options: Option<&Bound<'_, PyDict>>,
    ) -> Outcome<Character> {
        let scope = Scope::of(this);
        let shapes: Vec<Shape> = scope.argument(shapes, "shapes")?;
        let mut options = keywords(options)?;
        let gait = skerry2d::Character::take_keywords(&mut options);
        let gait = skerry2d::Character::default().with_keywords(&gait, scope)?;
        let body = skerry2d::Body::kinematic().with_keywords(&options, scope)?.shapes(shapes);
        let id = this.get().write(|world| Ok(world.add_character(body, gait)?))?;
        Ok(Character { world: this.clone().unbind(), id })
    }

    /// All characters, in the order of their ids.
    #[getter]
    fn characters(this: &Bound<'_, Self>) -> Outcome<Vec<Character>> {
        let ids: Vec<BodyId> = this.get().read(|world| Ok(world.characters().map(|it| it.id()).collect()))?;
        Ok(ids.into_iter().map(|id| Character { world: this.clone().unbind(), id }).collect())
    }
}

#[pymethods]
impl Body {
    /// The character that the body is, or None.
    #[getter]
    fn character(&self, py: Python<'_>) -> Outcome<Option<Character>> {
        let is_one =
            self.world.get().read(|world| Ok(world.body(self.id).map(|_| world.character(self.id).is_ok())?))?;
        Ok(is_one.then(|| Character { world: self.world(py), id: self.id }))
    }
}

properties! { Character, it, value;
    /// Its body, by which it is teleported or disabled, and which events name.
    body: it.id();
    /// The position of its body's origin.
    position: it.body().precise_position();
    /// The `Ground` that it stood on after its last move or the last step, or None.
    ground: it.ground();
    /// Whether its last move or the last step found it between things that leave it no room.
    crushed: it.is_crushed();
}

#[pymethods]
impl Character {
    /// Moves at once by as much of `translation` as the world allows, and gives the `Movement`.
    ///
    /// Call it once for each step, with gravity's share in the translation. It slides along what it meets, takes steps,
    /// and pushes dynamic bodies as if the move took `dt` seconds. Each step carries it along with platforms.
    /// This move passes through the shapes that `filter` hides.
    ///
    /// A dynamic character is moved by the next step. It takes `translation / dt` as a run and, if upward, a jump.
    #[pyo3(signature = (translation, dt, filter=None))]
    fn r#move(&self, translation: &Object<'_>, dt: f32, filter: Option<&Object<'_>>) -> Outcome<Movement> {
        let py = translation.py();
        let translation: DVec2 = self.scope(py).argument(translation, "translation")?;
        let sight = Sight::new(filter, self.scope(py))?;
        let walk =
            |world: &mut skerry2d::World| sight.look(|it| world.move_character_with(self.id, translation, dt, it));
        let moved = sight.change(py, self.world.get(), walk)?;
        Ok(Movement { moved, world: self.world(py) })
    }

    /// What `move` would give. It changes nothing.
    #[pyo3(signature = (translation, dt, filter=None))]
    fn try_move(&self, translation: &Object<'_>, dt: f32, filter: Option<&Object<'_>>) -> Outcome<Movement> {
        let py = translation.py();
        let translation: DVec2 = self.scope(py).argument(translation, "translation")?;
        let sight = Sight::new(filter, self.scope(py))?;
        let moved =
            self.world.get().read(|world| sight.look(|it| world.try_character_move(self.id, translation, dt, it)))?;
        Ok(Movement { moved, world: self.world(py) })
    }

    /// Gives the shape that it collides with the outline, offset and angle of `shape`, as when it crouches or stands up.
    ///
    /// The shape keeps its handle and its other options. Gives False, and changes nothing, if there is no room.
    fn resize(&self, shape: &Object<'_>) -> Outcome<bool> {
        let shape: Shape = self.scope(shape.py()).argument(shape, "shape")?;
        self.world.get().write(|world| Ok(world.resize_character(self.id, &shape)?))
    }

    /// Falls through the one-way platform that it stands on. Gives False if it stands on none.
    fn drop(&self) -> Outcome<bool> {
        self.world.get().write(|world| Ok(world.drop_character(self.id)?))
    }

    /// Removes the character with its body.
    fn remove(&self) -> Outcome<()> {
        self.world.get().write(|world| Ok(world.remove_body(self.id)?))
    }
}

impl Character {
    fn read<T>(&self, read: impl FnOnce(CharacterRef<'_>) -> T) -> Outcome<T> {
        self.world.get().read(|world| Ok(read(world.character(self.id)?)))
    }

    pub fn get<'py, T: Export>(
        this: &Bound<'py, Self>,
        read: impl FnOnce(CharacterRef<'_>) -> T,
    ) -> Outcome<Object<'py>> {
        Self::scope_of(this).give(this.get().read(read)?)
    }

    pub fn set(&self, change: impl FnOnce(&mut skerry2d::Character)) -> Outcome<()> {
        let mut gait = self.read(|it| it.description())?;
        change(&mut gait);
        self.world.get().write(|world| Ok(world.set_character(self.id, gait)?))
    }

    pub(super) fn details(&self) -> Outcome<String> {
        self.read(|it| format!("character {}", whereabouts(it.body().precise_position(), it.ground())))
    }
}

/// What came of `Character.move`.
#[pyclass(frozen, module = "skerry2d")]
pub struct Movement {
    moved: skerry2d::Movement,
    world: Py<World>,
}

properties! { Movement, moved, value;
    /// Where the origin of the character's body now is.
    position: moved.position;
    /// How far it went.
    translation: moved.translation;
    /// The `Ground` that it now stands on, or None.
    ground: moved.ground;
    /// A `CharacterHit` for each thing that stopped it or turned it aside, in order.
    hits: moved.hits.clone();
    /// Whether it bumped its head.
    hit_ceiling: moved.hit_ceiling;
    /// Whether it is caught between things that leave it no room.
    crushed: moved.is_crushed;
}

#[pymethods]
impl Movement {
    /// What is left of a velocity: firm ground ends a fall, and a ceiling ends a jump.
    fn remaining_velocity<'py>(this: &Bound<'py, Self>, velocity: &Object<'_>) -> Outcome<Object<'py>> {
        let velocity: Vec2 = Scope::anywhere(this.py()).argument(velocity, "velocity")?;
        Self::get(this, |moved| moved.remaining_velocity(velocity))
    }

    fn __repr__(&self) -> String {
        format!("<Movement: {}, {} hits>", whereabouts(self.moved.position, self.moved.ground), self.moved.hits.len())
    }
}

impl Movement {
    fn get<'py, T: Export>(
        this: &Bound<'py, Self>,
        read: impl FnOnce(&skerry2d::Movement) -> T,
    ) -> Outcome<Object<'py>> {
        let Self { moved, world } = this.get();
        Scope::of(world.bind(this.py())).give(read(moved))
    }
}

fn whereabouts(position: DVec2, ground: Option<skerry2d::Ground>) -> String {
    let footing = ground.map_or("in the air".into(), |ground| format!("on {}", ground.body));
    format!("at ({:.3}, {:.3}) {footing}", position.x, position.y)
}
