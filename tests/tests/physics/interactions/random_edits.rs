//! Under random edits, each `Begin` gets one `End`, and the arbiters are what the rules say they should be.

use crate::support::*;
use fastrand::Rng;
use skerry2d::{BodyRef, GroupId, ShapeRef};
use std::collections::{BTreeMap, BTreeSet};
use std::iter::successors;

type Pair = ([ShapeId; 2], InteractionKind);

/// Makes random edits to a small, crowded world.
struct Editor {
    world: World,
    random: Rng,
    /// The bodies that no force can move, and the pairs that a joint keeps from interacting, by that joint.
    locked: BTreeSet<BodyId>,
    forbidden: BTreeMap<JointId, [BodyId; 2]>,
}

impl Editor {
    fn place(&mut self) -> DVec2 {
        DVec2::new(self.random.f64(), self.random.f64()) * 5.0
    }

    fn pick<T>(&mut self, all: impl FnOnce(&World) -> Vec<T>) -> Option<T> {
        self.random.choice(all(&self.world))
    }

    fn group(&mut self) -> Option<GroupId> {
        self.pick(|world| world.groups().map(|(id, _)| id).collect()).filter(|_| self.random.u8(..3) == 0)
    }

    fn body_type(&mut self) -> BodyType {
        self.random.choice([BodyType::Static, BodyType::Kinematic, BodyType::Dynamic, BodyType::Dynamic]).unwrap()
    }

    fn filter(&mut self) -> InteractionFilter {
        let [a, b, c, d, e, f] = [0; 6].map(|_| self.random.u32(1..4));
        InteractionFilter::default().collision(a, b).sensor(c, d).fluid(e, f)
    }

    fn shape(&mut self) -> Shape {
        let shape = match self.random.usize(..7) {
            5 => Shape::polygon([[0.0, 0.0], [1.0, 0.0], [1.0, 0.4], [0.4, 0.4], [0.4, 1.0], [0.0, 1.0]]),
            6 => Shape::capsule([0.0, 0.0], [1.5, 0.5], 0.05),
            solid => Solid::ALL[solid].shape(0.2 + 0.4 * self.random.f32()),
        };
        let shape = shape.filter(self.filter()).sensor(self.random.u8(..4) == 0);
        if self.random.u8(..4) == 0 { shape.fluid(Fluid::default()) } else { shape }
    }

    fn add_body(&mut self) {
        let body = Body::new(self.body_type()).at(self.place()).angle(6.0 * self.random.f64()).shape(self.shape());
        self.world.add(body.linear_damping(8.0).angular_damping(8.0));
    }

    fn edit(&mut self) {
        let bodies = |world: &World| world.bodies().map(|body| body.id()).collect();
        let (Some(id), Some(other)) = (self.pick(bodies), self.pick(bodies)) else { return self.add_body() };
        let (place, group, body_type, flag) = (self.place(), self.group(), self.body_type(), self.random.bool());
        match self.random.u8(..16) {
            0 | 1 if self.world.body_count() < 30 => self.add_body(),
            2 => self.world.remove_body(id).unwrap(),
            3 => self.world.edit(id).set_enabled(flag || group.is_none()),
            4 => self.world.edit(id).set_body_type(body_type),
            5 => self.world.edit(id).set_pose(place, place.x).unwrap(),
            6 => self.world.edit(id).set_group(group).unwrap(),
            7 => {
                self.world.edit(id).set_velocity(if flag { (place - 2.5).as_vec2() * 0.3 } else { Vec2::ZERO }).unwrap()
            }
            8 => {
                self.world.edit(id).set_fixed_position(flag);
                self.world.edit(id).set_fixed_rotation(flag);
                _ = if flag { self.locked.insert(id) } else { self.locked.remove(&id) };
            }
            9 if id != other => {
                let joint = self.world.join(Joint::distance(id, other).limits(0.0, 1e3).enabled(flag));
                self.forbidden.insert(joint, [id, other]);
            }
            10 => self.edit_trees(id, group, flag),
            _ => self.edit_shapes(id, group, flag),
        }
    }

    fn edit_trees(&mut self, id: BodyId, group: Option<GroupId>, flag: bool) {
        let mut node = InteractionGroup::default().ignore(flag);
        node.parent = self.group();
        let mut compound = Compound::default();
        (compound.parent, compound.group) = (self.world.get(id).compound(), node.parent);
        match (self.random.u8(..5), group) {
            (0, Some(group)) => self.world.remove_group(group).unwrap(),
            (_, Some(group)) => assert!(matches!(self.world.set_group(group, node), Ok(()) | Err(Error::Cycle))),
            (0, None) => {
                let compound = self.world.add_compound(compound).unwrap();
                self.world.edit(id).set_compound(Some(compound)).unwrap();
            }
            (1, None) => {
                let joint = self.pick(|world| world.joints().map(|joint| joint.id()).collect());
                joint.into_iter().for_each(|joint| self.world.remove_joint(joint).unwrap());
            }
            _ => _ = self.world.add_group(node).unwrap(),
        }
    }

    fn edit_shapes(&mut self, id: BodyId, group: Option<GroupId>, flag: bool) {
        let (new, filter) = (self.shape(), self.filter());
        let Some(shape) = self.pick(|world| world.get(id).shapes().map(|shape| shape.id()).collect()) else {
            self.world.add_shape(id, new).unwrap();
            return;
        };
        match self.random.u8(..7) {
            0 => _ = self.world.add_shape(id, new.offset([0.5, 0.0])).unwrap(),
            1 => self.world.remove_shape(shape).unwrap(),
            2 => _ = self.world.replace_shape(shape, new).unwrap(),
            3 => self.world.shape_mut(shape).unwrap().set_filter(filter),
            4 => self.world.shape_mut(shape).unwrap().set_sensor(flag),
            5 => self.world.shape_mut(shape).unwrap().set_fluid(flag.then(Fluid::default)).unwrap(),
            _ => self.world.shape_mut(shape).unwrap().set_group(group).unwrap(),
        }
    }

    /// The shape's group, and those above it.
    fn ancestry(&self, shape: ShapeRef) -> Vec<GroupId> {
        let mut compounds = successors(shape.body().compound(), |&id| self.world.compound(id).unwrap().parent);
        let lent = compounds.find_map(|id| self.world.compound(id).unwrap().group);
        successors(shape.group().or(shape.body().group()).or(lent), |&id| self.world.group(id).unwrap().parent)
            .collect()
    }

    /// The rules of the manual, one by one.
    fn kind(&self, shapes: [ShapeRef; 2]) -> Option<InteractionKind> {
        let ([a, b], bodies) = (shapes, shapes.map(|shape| shape.body()));
        let ids = bodies.map(|body| body.id());
        let agree = |kind| {
            let [[group, mask], [other_group, other_mask]] = shapes.map(|shape| shape.filter().group_and_mask(kind));
            (group & other_mask != 0 && other_group & mask != 0).then_some(kind)
        };
        let mut joints = self.world.joints().map(|joint| self.forbidden[&joint.id()]);
        let common = self.ancestry(a).into_iter().find(|group| self.ancestry(b).contains(group));
        if ids[0] == ids[1]
            || bodies.iter().any(|body| !body.is_enabled())
            || bodies.iter().all(|body| body.body_type() == BodyType::Static)
            || joints.any(|ends| ends == ids || ends == [ids[1], ids[0]])
            || common.is_some_and(|group| self.world.group(group).unwrap().ignore)
        {
            return None;
        }
        let yields =
            bodies.iter().any(|body| body.body_type() == BodyType::Dynamic && !self.locked.contains(&body.id()));
        let sensor = agree(InteractionKind::Sensor).filter(|_| a.is_sensor() || b.is_sensor());
        let fluid = agree(InteractionKind::Fluid).filter(|_| a.fluid().or(b.fluid()).is_some());
        sensor.or(fluid.or(agree(InteractionKind::Collision)).filter(|_| yields))
    }

    /// Every pair that the rules allow, with its distance.
    fn allowed(&self) -> BTreeMap<Pair, f64> {
        let mut shapes: Vec<_> = self.world.bodies().flat_map(|body| body.shapes()).collect();
        shapes.sort_by_key(|shape| shape.id());
        let all = pairs(shapes.clone(), shapes).into_iter().filter(|(a, b)| a.id() < b.id());
        let near = all.filter(|(a, b)| {
            let (a, b) = (a.aabb(), b.aabb());
            (a.min - 0.3).cmple(b.max).all() && (b.min - 0.3).cmple(a.max).all()
        });
        let entry = |(a, b): (ShapeRef, ShapeRef)| {
            let pair = ([a.id(), b.id()], self.kind([a, b])?);
            Some((pair, self.world.distance(a.id(), b.id()).unwrap().distance))
        };
        near.filter_map(entry).map(|(pair, distance)| (pair, f64::from(distance))).collect()
    }
}

fn follow(events: &[Event], ongoing: &mut BTreeSet<Pair>) {
    for event in events {
        match event {
            Event::Begin(pair) => assert!(ongoing.insert((pair.shapes, pair.kind)), "{event:?} came twice"),
            Event::End(pair) => assert!(ongoing.remove(&(pair.shapes, pair.kind)), "{event:?} had no beginning"),
            _ => {}
        }
    }
}

/// The manual's rule for seams: a static shape makes no contact where another static one that collides alike covers it. That
/// one then has the contact.
fn is_covered_by_one_that_touches(world: &World, (ids, kind): &Pair, ongoing: &BTreeSet<Pair>) -> bool {
    let is_static = |shape: &ShapeRef| shape.body().body_type() == BodyType::Static;
    let Some(side) = ids.iter().position(|&id| is_static(&world.shape(id).unwrap())) else { return false };
    let [hidden, visitor] = [ids[side], ids[1 - side]];
    let traits = |shape: ShapeRef| (shape.filter(), shape.is_sensor(), shape.fluid().is_some());
    let deepest = world.distance(hidden, visitor).unwrap().points[0];
    let there = world.overlap_point(deepest, QueryFilter::default().body_types(&[BodyType::Static])).unwrap();
    let covers = |&other: &ShapeId| {
        traits(world.shape(other).unwrap()) == traits(world.shape(hidden).unwrap())
            && ongoing.contains(&([other.min(visitor), other.max(visitor)], InteractionKind::Collision))
    };
    *kind == InteractionKind::Collision && there.iter().any(covers)
}

/// A step finds the interactions of the poses that it starts from, and a sweep may add those that it reaches.
fn check_step(editor: &mut Editor, ongoing: &mut BTreeSet<Pair>) {
    let (allowed, step) = (editor.allowed(), editor.world.step_count());
    let pose = |body: BodyRef| (body.id(), (body.center_of_mass(), body.precise_angle()));
    let start = editor.world.clone();
    let before: BTreeMap<_, _> = editor.world.bodies().map(pose).collect();
    follow(&editor.world.run(1), ongoing);
    let in_order = |[a, b]: [ShapeId; 2]| [a.min(b), a.max(b)];
    let arbiters = editor.world.arbiters().map(|arbiter| (in_order(arbiter.shapes()), arbiter.kind()));
    assert_eq!(arbiters.collect::<BTreeSet<_>>(), *ongoing, "at step {step}");
    check_sensor_overlaps(&editor.world, ongoing);
    let was_swept = editor.world.stats().swept_bodies > 0;
    for pair in ongoing.iter().filter(|pair| !(was_swept && pair.1 == InteractionKind::Sensor)) {
        // A recycled contact may drift past the margin, and between two corners the margin is square.
        let reach = if pair.1 == InteractionKind::Collision { 0.05 } else { 1e-4 };
        let distance = allowed.get(pair);
        let was_reached = || {
            let shapes = pair.0.map(|shape| editor.world.shape(shape).unwrap());
            // No shape reaches further than this from its body's centre.
            let moved = shapes
                .map(|shape| pose(shape.body()))
                .map(|(id, (center, angle))| center.distance(before[&id].0) + 2.5 * (angle - before[&id].1).abs());
            let apart = f64::from(editor.world.distance(pair.0[0], pair.0[1]).unwrap().distance);
            was_swept && editor.kind(shapes) == Some(pair.1) && apart < reach + moved[0] + moved[1]
        };
        assert!(
            distance.is_some_and(|&distance| distance < reach) || was_reached(),
            "{pair:?} at {distance:?} in step {step}"
        );
    }
    // What is put against a sleeper, and barely overlaps it, leaves it asleep and without the contact.
    let is_asleep = |shape: &ShapeId| editor.world.shape(*shape).unwrap().body().is_asleep();
    let least = |(shapes, kind): &Pair| {
        if *kind == InteractionKind::Collision && shapes.iter().any(is_asleep) { 0.01 } else { 1e-4 }
    };
    for (pair, distance) in allowed.iter().filter(|(pair, distance)| **distance < -least(pair)) {
        let is_covered = || is_covered_by_one_that_touches(&start, pair, ongoing);
        assert!(ongoing.contains(pair) || is_covered(), "{pair:?} is missing at {distance} in step {step}");
    }
}

fn check_sensor_overlaps(world: &World, ongoing: &BTreeSet<Pair>) {
    for shape in world.bodies().flat_map(|body| body.shapes()) {
        let sensed = ongoing.iter().filter(|pair| pair.1 == InteractionKind::Sensor && shape.is_sensor());
        let visitors =
            sensed.filter(|pair| pair.0.contains(&shape.id())).map(|pair| pair.0[usize::from(pair.0[0] == shape.id())]);
        assert!(shape.sensor_overlaps().eq(visitors.collect::<BTreeSet<_>>()), "{shape:?} has the wrong visitors");
    }
}

#[test]
fn arbiters_and_events_follow_the_rules_through_random_edits() {
    // In the first of the others a jointed body is swept, and in the second a static shape covers another.
    each(seeds(64).chain([2869, 5863]), |seed| {
        let mut world = world_with(settings().gravity([0.0, 0.0]));
        skerry2d::testing::check_caches(&mut world);
        let mut editor =
            Editor { world, random: Rng::with_seed(seed), locked: BTreeSet::new(), forbidden: BTreeMap::new() };
        (0..25).for_each(|_| editor.add_body());
        let (mut ongoing, mut kinds) = (BTreeSet::new(), BTreeSet::new());
        for step in 0..400 {
            // The pauses let islands fall asleep.
            if step % 100 < 50 {
                (0..editor.random.u8(..4)).for_each(|_| editor.edit());
            }
            check_step(&mut editor, &mut ongoing);
            kinds.extend(ongoing.iter().map(|pair| pair.1));
        }
        assert_eq!(kinds.len(), 3);
        let mut world = editor.world;
        world
            .bodies()
            .map(|body| body.id())
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|id| world.remove_body(id).unwrap());
        follow(&world.run(1), &mut ongoing);
        assert_eq!(ongoing, BTreeSet::new());
    });
}
