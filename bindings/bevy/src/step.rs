//! Takes a step, with the forces and the characters' moves that go with it.

use crate::components::{from_engine, point_from_engine, to_engine};
use crate::hook::ContactHook;
use crate::physics::entity_of;
use crate::{CharacterState, DropThrough, ExternalForce, Ground, Obstacle, Physics, WalkVelocity};
use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use bevy_reflect::prelude::*;
use bevy_time::Time;
use skerry2d::{BodyId, BodyMut, BodyType, Movement};

/// Pauses or slows the simulation, and leaves the rest of the game alone.
#[derive(Resource, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Resource, Default)]
#[non_exhaustive]
pub struct PhysicsTime {
    /// While it is set no step is taken, but changes still reach the engine and its queries.
    pub paused: bool,
    /// What the length of each step is multiplied by. Default 1.
    pub speed: f32,
    /// The seconds that a run of the schedule stands for. By default the schedule's `Time` tells.
    pub timestep: Option<f32>,
}

impl Default for PhysicsTime {
    fn default() -> Self {
        Self { paused: false, speed: 1.0, timestep: None }
    }
}

/// The system is exclusive, so no other runs beside it, and the engine's threads have the cores that Bevy's leave idle.
pub(crate) fn step(world: &mut World, forces: &mut QueryState<(Entity, &ExternalForce)>) {
    let time = world.get_resource::<PhysicsTime>().copied().unwrap_or_default();
    let delta = time.timestep.or(world.get_resource::<Time>().map(Time::delta_secs)).unwrap_or_default();
    let dt = delta * time.speed;
    if time.paused || dt == 0.0 {
        return;
    }
    let walked = world.resource_scope(|world, physics: Mut<Physics>| {
        let physics = physics.into_inner();
        // It is checked before the characters move, since a step that is refused should change nothing.
        if let Err(error) = skerry2d::FixedStep::new(dt) {
            physics.refusals.of_world("PhysicsTime", error);
            return Vec::new();
        }
        apply_forces(world, physics, forces);
        let moves = move_characters(world, physics, dt);
        match ContactHook::step(world, physics, dt) {
            Ok(()) => physics.has_stepped = true,
            Err(error) => physics.refusals.of_world("the step", error),
        }
        moves.iter().map(|moved| (moved.entity, moved.velocity, state_of(physics, moved))).collect()
    });
    ContactHook::apply_commands(world);
    for (entity, velocity, state) in walked {
        let Ok(mut entity) = world.get_entity_mut(entity) else { continue };
        if let Some(mut own) = entity.get_mut::<WalkVelocity>() {
            own.set_if_neq(WalkVelocity(velocity));
        }
        if let Some(mut own) = entity.get_mut::<CharacterState>() {
            own.set_if_neq(state);
        }
        entity.remove::<DropThrough>();
    }
}

fn apply_forces(world: &World, physics: &mut Physics, forces: &mut QueryState<(Entity, &ExternalForce)>) {
    let acting = forces.iter(world).filter(|(_, force)| force.force != Vec2::ZERO || force.torque != 0.0);
    let links = &physics.links.bodies;
    let mut acting: Vec<_> =
        acting.filter_map(|(entity, force)| Some((links.get(&entity)?.id, entity, force))).collect();
    acting.sort_unstable_by_key(|&(id, ..)| id);
    for (id, entity, force) in acting {
        if let Err(error) = physics.engine.body_mut(id).and_then(|mut body| apply_force(&mut body, force)) {
            physics.refusals.of_entity(world, entity, "ExternalForce", error);
        }
    }
}

fn apply_force(body: &mut BodyMut, force: &ExternalForce) -> skerry2d::Result<()> {
    match force.point {
        Some(point) => body.apply_force_at(to_engine(force.force), to_engine(point))?,
        None => body.apply_force(to_engine(force.force))?,
    }
    body.apply_torque(force.torque)
}

struct Move {
    entity: Entity,
    id: BodyId,
    movement: Movement,
    /// What is left of the one that it was asked for.
    velocity: Vec2,
}

fn move_characters(world: &World, physics: &mut Physics, dt: f32) -> Vec<Move> {
    let enabled = physics.engine.characters().map(|character| character.body()).filter(|body| body.is_enabled());
    let characters: Vec<_> = enabled.map(|body| (body.id(), entity_of(body.user_data()))).collect();
    let mut moves = Vec::new();
    for (id, entity) in characters {
        let Ok(entity) = world.get_entity(entity) else { continue };
        match move_character(&mut physics.engine, id, entity, dt) {
            Ok(moved) => moves.push(moved),
            Err(error) => physics.refusals.of_entity(world, entity.id(), "WalkVelocity", error),
        }
    }
    moves
}

fn move_character(engine: &mut skerry2d::World, id: BodyId, entity: EntityRef, dt: f32) -> skerry2d::Result<Move> {
    if entity.contains::<DropThrough>() {
        engine.drop_character(id)?;
    }
    let wanted = to_engine(entity.get::<WalkVelocity>().map_or(Vec2::ZERO, |own| own.0));
    let movement = engine.move_character(id, wanted * dt, dt)?;
    let character = engine.character(id)?;
    let left = if character.body().body_type() == BodyType::Dynamic {
        // The jump is in the body's own velocity now, and must not be asked for again.
        wanted.reject_from_normalized(character.description().up.normalize_or_zero())
    } else {
        movement.remaining_velocity(wanted)
    };
    Ok(Move { entity: entity.id(), id, movement, velocity: from_engine(left) })
}

/// The step may have carried or pushed the character since its move, so the ground is read anew.
fn state_of(physics: &Physics, moved: &Move) -> CharacterState {
    let character = physics.engine.character(moved.id).ok();
    let ground = character.and_then(|character| character.ground()).map(|ground| Ground {
        entity: physics.collider_entity(ground.shape),
        body: physics.body_entity(ground.body),
        point: point_from_engine(ground.point),
        normal: from_engine(ground.normal),
        velocity: from_engine(ground.velocity),
        is_firm: ground.is_firm,
    });
    let hits = moved.movement.hits.iter().map(|hit| Obstacle {
        entity: physics.collider_entity(hit.shape),
        body: physics.body_entity(hit.body),
        point: point_from_engine(hit.point),
        normal: from_engine(hit.normal),
    });
    CharacterState {
        ground,
        hits: hits.collect(),
        hit_ceiling: moved.movement.hit_ceiling,
        is_crushed: character.is_some_and(|character| character.is_crushed()),
        is_cramped: physics.cramped.contains(&moved.id),
    }
}
