//! Adding, moving and reading characters.

use super::World;
use crate::character::{self, Buffers, PlannedMove, UNFIT_SHAPE};
use crate::error::{Error, Result, check};
use crate::geometry::Piece;
use crate::state::{Controller, State};
use crate::{Body, BodyId, BodyRef, BodyType, Character, Ground, Movement, Point, QueryFilter, Shape};
use glam::DVec2;

impl World {
    /// Adds a kinematic or dynamic body that walks: see [`move_character`](Self::move_character). It is known by its body's id,
    /// and is teleported, disabled and removed as that body.
    ///
    /// It collides with its first shape that is not a sensor, by that shape's filter and group. That is usually a capsule,
    /// a rectangle or a circle. A kinematic one's velocity is the world's to set. A dynamic one gets a fixed rotation.
    ///
    /// ```
    /// use skerry2d::prelude::*;
    ///
    /// let mut world = World::new(Settings::default())?;
    /// let floor = world.add_body(Body::fixed().at([0.0, -1.0]).shape(Shape::rectangle(20.0, 2.0)))?;
    /// let body = Body::kinematic().at([0.0, 1.0]).shape(Shape::capsule([0.0, 0.3], [0.0, 1.5], 0.3));
    /// let hero = world.add_character(body, Character::default())?;
    ///
    /// let moved = world.move_character(hero, [2.0, -5.0], 1.0 / 60.0)?;
    /// assert_eq!(moved.ground.unwrap().body, floor);
    /// assert!(moved.position.distance(DVec2::new(2.0, 0.01)) < 1e-6);
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// As [`add_body`](Self::add_body). Also if the body is static, that shape is missing, has no area or is not
    /// one convex part, or an option is out of its range.
    pub fn add_character(&mut self, mut body: Body, character: Character) -> Result<BodyId> {
        character.check()?;
        body.check_for_character()?;
        if body.options.kind == BodyType::Dynamic {
            let options = &mut body.options;
            options.fixed_rotation = true;
            if options.mass.is_none() && options.mass_properties.is_none() && character.mass > 0.0 {
                options.mass = Some(character.mass);
            }
        }
        let id = self.add_body(body)?;
        self.state.characters.put(Controller::new(id.index, character));
        Ok(id)
    }

    /// Changes how a character walks, from its next move on. A new mass becomes that of a dynamic one's body.
    ///
    /// # Errors
    /// If the id is stale or not a character's, or an option is out of its range.
    pub fn set_character(&mut self, id: BodyId, character: Character) -> Result<()> {
        let own = *self.character(id)?.own;
        character.check()?;
        let is_dynamic = self.state.bodies.kind(own.body) == BodyType::Dynamic;
        if is_dynamic && character.mass != own.options.mass && character.mass > 0.0 {
            self.body_mut(id)?.set_mass(Some(character.mass))?;
        }
        self.state.characters.put(Controller { options: character, ..own });
        Ok(())
    }

    /// Moves a character at once by as much of `translation` as the world lets it, in world units.
    ///
    /// Call it once for each step, with gravity's share in the translation. The character slides along what it meets, takes
    /// steps, and stays on ground that falls away. It pushes dynamic bodies as if the move took `dt` seconds. Leave the
    /// motion of platforms out: each step carries it along with them.
    ///
    /// A dynamic character is moved by the next step, as far as its [grip](Character::grip) and the forces on it allow. It takes
    /// `translation / dt` as its wanted velocity: the part across up as a run, and an upward part as a jump. A downward part is
    /// ignored, since the world's gravity acts on it.
    ///
    /// # Errors
    /// If the id is stale or not a character's, the translation is not finite, or `dt` is not from 1e-6 to 10. Also if
    /// the body is disabled, or was changed into one that [`add_character`](Self::add_character) would refuse, and in
    /// another [floating-point mode](crate::Error::FloatMode).
    pub fn move_character(&mut self, id: BodyId, translation: impl Into<Point>, dt: f32) -> Result<Movement> {
        let Point(translation) = translation.into();
        let own = self.check_move(id, translation, dt)?;
        let planned = character::plan(&self.state, own, translation, dt, &|_| true, &mut self.character_buffers)?;
        Ok(planned.make(&mut self.state))
    }

    /// As [`move_character`](Self::move_character), but this move passes through the shapes that `filter` hides, as a dash
    /// through enemies does. Steps and other moves do not, and get the character out of what it is then in.
    ///
    /// # Errors
    /// As [`move_character`](Self::move_character). Also if the character is dynamic, and the filter hides a shape in its way: the
    /// step that moves it knows only its own [filter](crate::ShapeMut::set_filter).
    pub fn move_character_with(
        &mut self,
        id: BodyId,
        translation: impl Into<Point>,
        dt: f32,
        filter: QueryFilter,
    ) -> Result<Movement> {
        let mut buffers = std::mem::take(&mut self.character_buffers);
        let planned = self.plan_move(id, translation.into(), dt, filter, &mut buffers);
        self.character_buffers = buffers;
        Ok(planned?.make(&mut self.state))
    }

    /// What [`move_character_with`](Self::move_character_with) would give. It changes nothing.
    ///
    /// # Errors
    /// As [`move_character`](Self::move_character).
    pub fn try_character_move(
        &self,
        id: BodyId,
        translation: impl Into<Point>,
        dt: f32,
        filter: QueryFilter,
    ) -> Result<Movement> {
        Ok(self.plan_move(id, translation.into(), dt, filter, &mut Buffers::default())?.movement)
    }

    fn check_move(&self, id: BodyId, translation: DVec2, dt: f32) -> Result<Controller> {
        let own = *self.character(id)?.own;
        check::point("translation", translation)?;
        check::time_step("the time step", dt)?;
        check::float_mode().map(|()| own)
    }

    fn plan_move(
        &self,
        id: BodyId,
        Point(translation): Point,
        dt: f32,
        filter: QueryFilter,
        buffers: &mut Buffers,
    ) -> Result<PlannedMove> {
        let own = self.check_move(id, translation, dt)?;
        character::plan(&self.state, own, translation, dt, &|part| filter.sees(self, part), buffers)
    }

    /// Gives the shape that a character collides with the outline, offset and angle of `shape`, as when it crouches or stands
    /// up. The shape keeps its id and its other options, and the sensors that it stays in give no events. The character rises
    /// from its ground, or steps back from a wall, as far as it has grown toward that.
    ///
    /// Returns `false`, and changes nothing, if there is no room.
    ///
    /// # Errors
    /// As [`move_character`](Self::move_character). Also if `shape` is not valid, has no area or is not one convex part.
    pub fn resize_character(&mut self, id: BodyId, shape: &Shape) -> Result<bool> {
        let own = *self.character(id)?.own;
        check::float_mode()?;
        character::resize(&mut self.state, own, &only_piece(shape)?, &mut self.character_buffers)
    }

    /// Lets a character fall through the one-way platform that it stands on, and those that carry its surface on.
    /// Returns `false`, and changes nothing, if it is in the air or anything solid bears it.
    ///
    /// # Errors
    /// As [`move_character`](Self::move_character).
    pub fn drop_character(&mut self, id: BodyId) -> Result<bool> {
        let own = *self.character(id)?.own;
        character::drop_through(&mut self.state, own, &mut self.character_buffers)
    }

    /// A character, to read.
    ///
    /// # Errors
    /// If the id is stale, or its body is not a character.
    pub fn character(&self, id: BodyId) -> Result<CharacterRef<'_>> {
        let own = self.state.characters.get(self.state.bodies.index_of(id)?);
        own.map(|own| CharacterRef { state: &self.state, own })
            .ok_or(Error::NotApplicable("the body is not a character"))
    }

    /// All characters, in the order of their ids.
    pub fn characters(&self) -> impl Iterator<Item = CharacterRef<'_>> {
        self.state.characters.iter().map(|own| CharacterRef { state: &self.state, own })
    }
}

impl Body {
    pub(crate) fn check_for_character(&self) -> Result<()> {
        if self.options.kind == BodyType::Static {
            return Err(Error::NotApplicable("a character's body must be kinematic or dynamic"));
        }
        let shape = self.shapes.iter().find(|shape| !shape.props.sensor);
        only_piece(shape.ok_or(Error::NotApplicable(UNFIT_SHAPE))?).map(drop)
    }
}

/// The one convex part of a shape that a character can collide with.
fn only_piece(shape: &Shape) -> Result<Piece> {
    let mut pieces = Vec::new();
    shape.pieces(&mut pieces)?;
    match pieces[..] {
        [piece] if piece.hull.inner_radius > 0.0 => Ok(piece),
        _ => Err(Error::NotApplicable(UNFIT_SHAPE)),
    }
}

/// A character in a world.
#[derive(Clone, Copy)]
pub struct CharacterRef<'a> {
    state: &'a State,
    own: &'a Controller,
}

impl<'a> CharacterRef<'a> {
    /// The id of its body.
    pub fn id(&self) -> BodyId {
        self.body().id()
    }

    /// Its body, which has its position.
    pub fn body(&self) -> BodyRef<'a> {
        BodyRef::new(self.state, self.own.body)
    }

    /// How it walks.
    pub fn description(&self) -> Character {
        self.own.options
    }

    /// What it stood on after its last move or the last step, unless that has been removed. A character that was just
    /// added or teleported has none.
    pub fn ground(&self) -> Option<Ground> {
        self.own.ground.filter(|ground| self.state.shapes.index_of(ground.shape).is_ok())
    }

    /// Whether its last move or the last step found it between things that leave it no room.
    pub fn is_crushed(&self) -> bool {
        self.own.is_crushed
    }
}
