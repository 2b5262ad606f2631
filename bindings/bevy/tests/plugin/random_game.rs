//! A game that makes random edits of every kind in each step. What it does depends only on a seed and the tags.

use crate::support::at;
use bevy::prelude::*;
use bevy_skerry2d::prelude::*;
use fastrand::Rng;

/// Names an entity alike in every app.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Tag(pub u64);

/// How an entity leaves the game, besides being despawned.
pub type Hide = fn(EntityWorldMut);

pub fn tagged(world: &mut World) -> Vec<Entity> {
    let mut all: Vec<_> = world.query::<(&Tag, Entity)>().iter(world).map(|(&tag, entity)| (tag, entity)).collect();
    all.sort();
    all.into_iter().map(|(_, entity)| entity).collect()
}

/// A floor and a heap of bodies, spawned in the order that `shuffle` gives.
pub fn set_up(world: &mut World, shuffle: u64) {
    let mut numbers: Vec<u64> = (0..40).collect();
    Rng::with_seed(shuffle).shuffle(&mut numbers);
    world.spawn((Collider::rectangle(100.0, 2.0), at(0.0, -1.0)));
    for number in numbers {
        let place = at((number % 8) as f32 * 1.2 - 4.0, (number / 8) as f32 * 1.2 + 0.6);
        world.spawn((Tag(number), RigidBody::Dynamic, collider(&mut Rng::with_seed(number)), place));
    }
}

fn between(rng: &mut Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * rng.f32()
}

fn vector(rng: &mut Rng, size: f32) -> Vec2 {
    Vec2::new(between(rng, -size, size), between(rng, -size, size))
}

fn collider(rng: &mut Rng) -> Collider {
    let size = between(rng, 0.2, 0.5);
    match rng.u8(..5) {
        0 => Collider::circle(size),
        1 => Collider::capsule(0.2, size),
        2 => Collider::polygon([[-size, -size], [size, -size], [0.0, 0.0], [-size * 0.5, size]]),
        _ => Collider::rectangle(2.0 * size, 0.7),
    }
}

fn toggle<T: Component>(mut entity: EntityWorldMut, component: T) {
    if entity.take::<T>().is_none() {
        entity.insert(component);
    }
}

fn joint(rng: &mut Rng, a: Entity, b: Entity) -> Joint {
    match rng.u8(..6) {
        0 => Joint::revolute(a, b).at(vector(rng, 3.0)),
        1 => Joint::distance(a, b).break_force(30.0),
        2 => Joint::wheel(a, b, Vec2::Y).motor(3.0, 10.0),
        3 => Joint::target(a, vector(rng, 3.0)).max_force(50.0),
        4 => Joint::axis_lock(a, Vec2::X),
        _ => Joint::weld(a, b).break_error(0.5),
    }
}

/// Makes the edits of one step.
pub fn play(world: &mut World, seed: u64, step: u64, hide: Hide) {
    let mut rng = Rng::with_seed(seed << 32 | step);
    for edit in 0..rng.u64(..6) {
        let all = tagged(world);
        let tag = Tag(100 + step * 10 + edit);
        match [(); 2].map(|()| rng.choice(&all).copied()) {
            [Some(one), Some(other)] if one != other && rng.u8(..3) > 0 => change(world, &mut rng, [one, other], hide),
            [Some(one), Some(other)] if one != other => spawn(world, &mut rng, [one, other], tag),
            _ => _ = world.spawn((tag, RigidBody::Dynamic, collider(&mut rng), at(0.0, 8.0))),
        }
    }
}

fn spawn(world: &mut World, rng: &mut Rng, [one, other]: [Entity; 2], tag: Tag) {
    let high = at(between(rng, -5.0, 5.0), between(rng, 1.0, 8.0));
    let near = Transform::from_translation(vector(rng, 1.0).extend(0.0));
    match rng.u8(..7) {
        0 => _ = world.spawn((tag, collider(rng), near, ChildOf(one))),
        1 => _ = world.spawn((tag, RigidBody::Dynamic, collider(rng), near, ChildOf(one))),
        2 => _ = world.spawn((tag, joint(rng, one, other))),
        3 => {
            let parent = world.spawn((tag, near)).id();
            world.entity_mut(one).insert(ChildOf(parent));
        }
        4 => _ = world.spawn((tag, RigidBody::Kinematic, Collider::capsule(0.3, 0.6), Character::default(), high)),
        _ => _ = world.spawn((tag, RigidBody::Dynamic, collider(rng), high, LinearVelocity(vector(rng, 5.0)))),
    }
}

fn change(world: &mut World, rng: &mut Rng, [one, other]: [Entity; 2], hide: Hide) {
    let is_above = std::iter::successors(Some(other), |&it| world.get(it).map(ChildOf::parent)).any(|it| it == one);
    let mut entity = world.entity_mut(one);
    let transform = entity.get::<Transform>().copied().unwrap_or_default();
    match rng.u8(..27) {
        0 | 1 => entity.despawn(),
        2 => hide(entity),
        3 => toggle(entity, RigidBody::Dynamic),
        4 => _ = entity.insert(*rng.choice(&[RigidBody::Dynamic, RigidBody::Kinematic, RigidBody::Static]).unwrap()),
        5 => toggle(entity, collider(rng)),
        6 => _ = entity.insert(collider(rng)),
        7 => _ = entity.insert(transform.with_translation(transform.translation + vector(rng, 1.0).extend(0.0))),
        8 => _ = entity.insert(transform.with_rotation(Quat::from_xyzw(0.0, 0.0, rng.f32(), 0.7).normalize())),
        9 => _ = entity.insert(transform.with_scale(*rng.choice(&SCALES).unwrap())),
        10 if !is_above => _ = entity.insert(ChildOf(other)),
        11 => _ = entity.remove::<ChildOf>(),
        12 => _ = entity.insert((LinearVelocity(vector(rng, 4.0)), AngularVelocity(between(rng, -3.0, 3.0)))),
        13 => _ = entity.insert(ExternalImpulse::new(vector(rng, 2.0))),
        14 => toggle(entity, ExternalForce::new(vector(rng, 3.0))),
        15 => toggle(entity, Friction(rng.f32())),
        16 => toggle(entity, Sensor),
        17 => toggle(entity, Mass(between(rng, 0.5, 3.0))),
        18 => toggle(entity, MassProperties::default()),
        19 => toggle(entity, RigidBodyDisabled),
        20 => toggle(entity, Sleeping),
        21 => toggle(entity, Character::default()),
        22 => _ = entity.insert(WalkVelocity(vector(rng, 3.0))),
        23 => toggle(entity, joint(rng, one, other)),
        24 => _ = entity.get_mut::<Joint>().map(|mut joint| *joint = joint.break_torque(between(rng, 5.0, 50.0))),
        25 => toggle(entity, Fluid::new(2.0, 1.0)),
        _ => toggle(entity, CollisionLayers::new(2, 1)),
    }
}

const SCALES: [Vec3; 4] = [Vec3::ONE, Vec3::splat(1.25), Vec3::new(-1.0, 1.0, 1.0), Vec3::new(1.5, 0.75, 1.0)];
