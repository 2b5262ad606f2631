//! Every field of every table goes in with a value that is not its default, and comes back from a world, a snapshot and a scene.

mod cases;

use cases::CASES;
use skerry2d::scene::Scene;
use skerry2d::*;
use skerry2d_tests::{DT, portrait};

type Question = fn(&World, &Ids) -> Result<bool>;
type Change = fn(&mut World, &Ids) -> Result<()>;

struct Case {
    name: &'static str,
    /// Gives the field its example through its builder.
    describe: fn(&mut Descriptions, &Ids),
    /// The same through its setter.
    change: Option<Change>,
    has_example: Option<Question>,
    has_default: Option<Question>,
}

/// One for each table.
struct Descriptions {
    settings: Settings,
    body: Body,
    shape: Shape,
    fluid: Fluid,
    joint: Joint,
    character: Character,
}

/// They are the same in every world that is built here.
#[derive(Clone, Copy)]
struct Ids {
    group: GroupId,
    compound: CompoundId,
    body: BodyId,
    shape: ShapeId,
    water: ShapeId,
    joint: JointId,
    character: BodyId,
}

/// What a setter returns, which for some is nothing.
trait Edited {
    fn outcome(self) -> Result<()>;
}

impl Edited for () {
    fn outcome(self) -> Result<()> {
        Ok(())
    }
}

impl Edited for Result<()> {
    fn outcome(self) -> Self {
        self
    }
}

fn same<T: PartialEq>(found: T, expected: T) -> bool {
    found == expected
}

/// Builds the world of a case. With `ids`, its field has its example.
fn build(case: &Case, ids: Option<&Ids>) -> Result<(World, Ids)> {
    let [ground, body] = {
        let mut world = World::new(Settings::default())?;
        [world.add_body(Body::fixed())?, world.add_body(Body::fixed())?]
    };
    // Only some kinds of joint have a highest force, and those have no limits.
    let has_force = case.name == "joint.max_force";
    let mut it = Descriptions {
        settings: Settings::default().threads(1),
        body: Body::dynamic(),
        shape: Shape::rectangle(2.0, 1.0),
        fluid: Fluid::default(),
        joint: if has_force { Joint::target(body, [0.0, 0.0]) } else { Joint::revolute(ground, body) },
        character: Character::default(),
    };
    if let Some(ids) = ids {
        (case.describe)(&mut it, ids);
    }
    let mut world = World::new(it.settings)?;
    let group = world.add_group(InteractionGroup::default())?;
    let compound = world.add_compound(Compound::default())?;
    let (_, [water]) = world.add_body_with_shapes(Body::fixed(), [Shape::circle(1.0).fluid(it.fluid)])?;
    let (body, [shape]) = world.add_body_with_shapes(it.body, [it.shape])?;
    let character = world.add_character(Body::kinematic().shape(Shape::circle(0.5)), it.character)?;
    // A joint would wake the body.
    let joint = if case.name == "body.asleep" { JointId::from_bits(0) } else { world.add_joint(it.joint)? };
    Ok((world, Ids { group, compound, body, shape, water, joint, character }))
}

fn assert_has(question: Option<Question>, world: &World, ids: &Ids, name: &str) {
    assert!(question.is_none_or(|has| has(world, ids).unwrap()), "{name}");
}

fn assert_survives(case: &Case, plain: &World, world: &World, ids: &Ids) {
    let name = case.name;
    assert_has(case.has_example, world, ids, name);
    assert_ne!(plain.snapshot().diff(&world.snapshot()), [], "{name} is in no diff");
    let has_future = !name.ends_with("user_data") && name != "settings.hit_speed";
    assert_eq!(plain.state_hash() != world.state_hash(), has_future, "the hash of {name}");

    let mut restored = World::new(Settings::default()).unwrap();
    restored.restore(&Snapshot::from_bytes(&world.snapshot().to_bytes()).unwrap());
    assert_has(case.has_example, &restored, ids, name);
    assert_eq!(restored.snapshot().diff(&world.snapshot()), [], "{name} through a snapshot");

    let (rebuilt, _) = Scene::from_world(world, DT, 0).unwrap().build(Settings::default()).unwrap();
    assert_has(case.has_example, &rebuilt, ids, name);
    let [plain, world, rebuilt] = [plain, world, &rebuilt].map(portrait::of);
    assert_ne!(plain["scene"], world["scene"], "{name} is in no scene");
    assert_eq!(portrait::difference(&world["scene"], &rebuilt["scene"]), None, "{name} through a scene");
}

#[test]
fn a_field_that_is_not_given_has_the_default_of_its_table() -> Result<()> {
    for case in CASES {
        let (world, ids) = build(case, None)?;
        assert_has(case.has_default, &world, &ids, case.name);
        assert!(!case.has_example.map_or(Ok(false), |has| has(&world, &ids))?, "{}", case.name);
    }
    Ok(())
}

#[test]
fn a_field_that_is_described_survives() -> Result<()> {
    for case in CASES {
        let (plain, ids) = build(case, None)?;
        assert_survives(case, &plain, &build(case, Some(&ids))?.0, &ids);
    }
    Ok(())
}

/// Setting a motor has a short cut, which must come to what an edit does.
#[test]
fn a_motor_that_is_set_is_as_one_that_is_edited() -> Result<()> {
    let mut set = skerry2d_tests::scenes::showcase();
    let mut edited = set.clone();
    let joints: Vec<JointId> = set.joints().map(|joint| joint.id()).collect();
    let mut dice = skerry2d_tests::Dice::new(1);
    for _ in 0..100 {
        for &joint in &joints {
            let [speed, force] = [dice.pick(&[-2.0, 0.0, 1.0, 3.0]), dice.pick(&[-1.0, 0.0, 5.0, 50.0, 500.0])];
            let outcome = set.joint_mut(joint).and_then(|mut joint| joint.set_motor(speed, force));
            assert_eq!(outcome, edited.joint_mut(joint).and_then(|mut joint| joint.edit(|it| it.motor(speed, force))));
        }
        testing::check_invariants(&set).unwrap();
        set.step(DT).and(edited.step(DT))?;
        assert_eq!(set.state_hash(), edited.state_hash());
    }
    Ok(())
}

#[test]
fn a_field_that_is_set_survives() -> Result<()> {
    for (case, change) in CASES.iter().filter_map(|case| Some((case, case.change?))) {
        let (plain, ids) = build(case, None)?;
        let mut world = plain.clone();
        change(&mut world, &ids)?;
        assert_survives(case, &plain, &world, &ids);
    }
    Ok(())
}
