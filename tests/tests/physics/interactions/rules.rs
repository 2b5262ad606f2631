//! Filters, groups and compounds decide which interaction two shapes have.

use crate::support::*;
use InteractionKind::{Collision, Sensor};
use skerry2d::GroupId;
use skerry2d::scene::Scene;

#[test]
fn interaction_kinds_agree_with_nape() {
    let lines: Vec<_> = include_str!("../../../fixtures/nape/interactions.jsonl").lines().collect();
    assert_eq!(lines.len(), 302);
    each(1..=lines.len(), |line| {
        let recorded: serde_json::Value = serde_json::from_str(lines[line - 1]).unwrap();
        let scene = Scene::from_bytes(recorded["scene"].to_string().as_bytes()).unwrap();
        let (mut world, script) = scene.build(settings()).unwrap();
        script.apply(1, &mut world).unwrap();
        world.step(scene.dt()).unwrap();
        let began = |event: &Event| match event {
            Event::Begin(pair) => Some(format!("{:?}", pair.kind).to_lowercase()),
            _ => None,
        };
        let kinds: Vec<_> = world.events().iter().filter_map(began).collect();
        assert_eq!(kinds, Vec::from_iter(recorded["expect"].as_str().filter(|&kind| kind != "none")));
    });
}

/// A sensor and a fluid that notice nothing.
fn picky_lids(filter: InteractionFilter) -> [Shape; 2] {
    let lid = || Shape::rectangle(6.0, 1.0);
    [lid().sensor(true).filter(filter.sensor(1, 0)), lid().fluid(Fluid::default()).filter(filter.fluid(1, 0))]
}

/// Whether the static body of this world bears a box, and a character.
fn bears(mut world: World) -> bool {
    let dropped = world.add(body(-2.0, 2.0, square()));
    let hero = world.add_character(Body::kinematic().at([2.0, 2.0]).shape(square()), Character::default()).unwrap();
    world.move_character(hero, [0.0, -9.0], DT).unwrap();
    world.run(120);
    let [bears_box, bears_hero] = [dropped, hero].map(|id| (world.at(id).y - 0.5).abs() < 0.03);
    assert_eq!(bears_box, bears_hero);
    bears_box
}

#[test]
fn a_sensor_or_a_fluid_is_solid_only_if_its_collision_filter_was_set() {
    let unset = InteractionFilter::default();
    for (filter, is_solid) in [(unset, false), (unset.collision(1, u32::MAX), true)] {
        each(picky_lids(filter), |lid| {
            let mut world = world();
            let id = world.add(fixed(0.0, -0.5, lid));
            let mut restored = world_with(settings());
            restored.restore(&Snapshot::from_bytes(&world.snapshot().to_bytes()).unwrap());
            let (rebuilt, _) = Scene::from_world(&world, DT, 0).unwrap().build(settings()).unwrap();
            assert_eq!([world.clone(), restored, rebuilt].map(bears), [is_solid; 3]);
            world.edit_shape_of(id).set_sensor(false);
            world.edit_shape_of(id).set_fluid(None).unwrap();
            assert!(bears(world));
        });
    }
}

#[test]
fn in_scene_format_1_a_sensor_or_a_fluid_has_a_collision_filter() {
    let lids = [r#""sensor": true, "sensor_filter": [1, 0]"#, r#""fluid": {}, "fluid_filter": [1, 0]"#];
    each(
        pairs([("", true), (r#""version": 1,"#, true), (r#""version": 2,"#, false)], lids),
        |((version, is_solid), lid)| {
            let body = format!(r#"{{"type": "static", "position": [0, -0.5], "shapes": [{{"box": [6, 1], {lid}}}]}}"#);
            let scene = Scene::from_text(&format!(r#"{{{version} "bodies": [{body}]}}"#)).unwrap();
            assert_eq!(bears(scene.build(settings()).unwrap().0), is_solid);
        },
    );
}

#[test]
fn a_change_of_filter_steps_down_through_the_kinds() {
    let mut world = weightless();
    let zone = world.add(fixed(0.0, 0.0, square().sensor(true).fluid(Fluid::default())));
    let inside = world.add(body(0.0, 0.995, square()));
    assert_eq!(touches(&world.run(60), zone, inside), [Touch::Begin(Sensor)]);
    let (filter, fluid) = (InteractionFilter::default().sensor(2, 2), InteractionKind::Fluid);
    let changes = [
        (filter, vec![Touch::End(Sensor), Touch::Begin(fluid)]),
        (filter.fluid(0, 1).collision(1, 1), vec![Touch::End(fluid), Touch::Begin(Collision)]),
        (filter.fluid(0, 1).collision(1, 2), vec![Touch::End(Collision)]),
    ];
    for (filter, want) in changes {
        assert!(world.get(inside).is_asleep());
        world.edit_shape_of(zone).set_filter(filter);
        assert_eq!(touches(&world.run(1), zone, inside), want);
        assert_eq!(touches(&world.run(60), zone, inside), []);
    }
}

/// A square that sleeps just inside a static one, and says whether they collide.
struct Pair {
    world: World,
    bodies: [BodyId; 2],
}

impl Pair {
    fn new() -> Self {
        let mut world = weightless();
        Self { bodies: [fixed(0.0, 0.0, square()), body(0.0, 0.999, square())].map(|body| world.add(body)), world }
    }

    fn group(&mut self, ignore: bool, parent: Option<GroupId>) -> GroupId {
        let group = InteractionGroup::default().ignore(ignore);
        self.world.add_group(parent.map_or(group, |parent| group.parent(parent))).unwrap()
    }

    /// The answer after one step. The pair is then left to fall asleep.
    fn collides(&mut self) -> bool {
        self.world.run(1);
        let collides = self.world.arbiters().count() == 1;
        self.world.run(40);
        assert!(self.world.get(self.bodies[1]).is_asleep());
        collides
    }
}

#[test]
fn the_deepest_common_group_decides_and_edits_take_effect_at_once() {
    let mut pair = Pair::new();
    let root = pair.group(true, None);
    let middle = pair.group(false, Some(root));
    let leaves = [true, true].map(|ignore| pair.group(ignore, Some(middle)));
    pair.world.edit(pair.bodies[0]).set_group(Some(leaves[0])).unwrap();
    assert!(pair.collides(), "one side has no group");
    pair.world.edit(pair.bodies[1]).set_group(Some(leaves[0])).unwrap();
    assert!(!pair.collides(), "a group is its own ancestor");
    pair.world.edit_shape_of(pair.bodies[1]).set_group(Some(leaves[1])).unwrap();
    assert!(pair.collides(), "the shape's group comes first, and they meet in the middle");
    pair.world.set_group(leaves[1], InteractionGroup::default().ignore(true).parent(root)).unwrap();
    assert!(!pair.collides(), "they meet at the root");
    pair.world.set_group(root, InteractionGroup::default()).unwrap();
    assert!(pair.collides());
    pair.world.set_group(root, InteractionGroup::default().ignore(true)).unwrap();
    pair.world.remove_group(leaves[1]).unwrap();
    assert!(!pair.collides(), "the shape passed to the root");
    pair.world.remove_group(root).unwrap();
    assert!(!pair.collides(), "the shape has its body's group again");
}

#[test]
fn a_compound_lends_its_group_to_what_is_inside() {
    let mut pair = Pair::new();
    let outer = pair.world.add_compound(Compound::default()).unwrap();
    let inner = pair.world.add_compound(Compound::default().parent(outer)).unwrap();
    for (body, compound) in pair.bodies.into_iter().zip([outer, inner]) {
        pair.world.edit(body).set_compound(Some(compound)).unwrap();
    }
    assert!(pair.collides(), "members still interact");
    let team = pair.group(true, None);
    pair.world.set_compound(outer, Compound::default().group(team)).unwrap();
    assert!(!pair.collides());
    pair.world.set_compound(inner, Compound::default()).unwrap();
    assert!(pair.collides());
}

#[test]
fn cycles_are_refused() {
    let mut pair = Pair::new();
    let top = pair.group(false, None);
    let (below, mut world) = (pair.group(false, Some(top)), pair.world);
    for parent in [top, below] {
        assert_eq!(world.set_group(top, InteractionGroup::default().ignore(true).parent(parent)), Err(Error::Cycle));
    }
    assert_eq!(world.group(top), Ok(InteractionGroup::default()));
    let outer = world.add_compound(Compound::default()).unwrap();
    let inner = world.add_compound(Compound::default().parent(outer)).unwrap();
    assert_eq!(world.set_compound(outer, Compound::default().parent(inner)), Err(Error::Cycle));
    assert_eq!(world.compound(outer), Ok(Compound::default()));
}

#[test]
fn a_tree_has_at_most_256_levels() {
    let mut world = world();
    let is_too_deep = |error| matches!(error, Error::InvalidValue { value: 257.0, .. });
    let mut groups = vec![world.add_group(InteractionGroup::default()).unwrap()];
    let mut compounds = vec![world.add_compound(Compound::default()).unwrap()];
    for level in 0..255 {
        groups.push(world.add_group(InteractionGroup::default().parent(groups[level])).unwrap());
        compounds.push(world.add_compound(Compound::default().parent(compounds[level])).unwrap());
    }
    let above = InteractionGroup::default().parent(world.add_group(InteractionGroup::default()).unwrap());
    let around = Compound::default().parent(world.add_compound(Compound::default()).unwrap());
    let before = world.state_hash();
    assert!(world.add_group(InteractionGroup::default().parent(groups[255])).is_err_and(is_too_deep));
    assert!(world.add_compound(Compound::default().parent(compounds[255])).is_err_and(is_too_deep));
    assert!(world.set_group(groups[0], above).is_err_and(is_too_deep));
    assert!(world.set_compound(compounds[0], around).is_err_and(is_too_deep));
    assert_eq!(world.state_hash(), before);
    assert_eq!(world.set_group(groups[1], above).and(world.set_compound(compounds[1], around)), Ok(()));
}

#[test]
fn a_compound_is_moved_and_removed_as_one() {
    let mut world = weightless();
    let outer = world.add_compound(Compound::default()).unwrap();
    let inner = world.add_compound(Compound::default().parent(outer)).unwrap();
    let [a, b] = [(1.0, outer), (3.0, inner)]
        .map(|(x, compound)| world.add(body(x, 0.0, square()).velocity([1.0, 0.0]).compound(compound)));
    let outsiders = [8.0, 10.0].map(|y| world.add(body(0.0, y, square())));
    let weld = world.join(Joint::weld(a, b).at([2.0, 0.0]));
    world.join(Joint::distance(outsiders[0], outsiders[1]).compound(inner));
    assert_eq!(world.compound_bodies(outer), Ok(vec![a, b]));

    world.move_compound(outer, [20.0, 0.0], std::f64::consts::FRAC_PI_2, [1.0, 0.0]).unwrap();
    world.run(60);
    below!(world.at(a).distance(DVec2::new(21.0, 1.0)), 1e-4);
    below!(world.at(b).distance(DVec2::new(21.0, 3.0)), 1e-4);
    below!(world.link(weld).force().length(), 0.01);

    world.remove_compound(outer).unwrap();
    assert_eq!(world.bodies().map(|body| body.id()).collect::<Vec<_>>(), outsiders);
    assert_eq!((world.joints().count(), world.compounds().count()), (0, 0));
}
