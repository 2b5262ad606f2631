//! Scene files: what they mean, the forms that people save them in, and how faults in them are reported.

use skerry2d::scene::{Scene, SceneError, SceneErrorKind, Script};
use skerry2d::*;
use std::fs;
use std::path::PathBuf;

/// Uses every key of format 1. Every later release must read it: never edit it.
const FIXTURE: &str = include_str!("../fixtures/scene-format-1.json");

fn one_thread() -> Settings {
    Settings::default().threads(1)
}

fn build(text: impl AsRef<[u8]>) -> std::result::Result<(World, Script), SceneError> {
    Scene::from_bytes(text.as_ref())?.build(one_thread())
}

/// Everything that a world was built from, in a form that can be compared.
fn written(world: &World) -> String {
    Scene::from_world(world, 0.02, 40).unwrap().as_json().to_owned()
}

/// The same, less the names that only a world which was built from a scene has.
fn written_without_names(world: &World) -> String {
    let mut twin = World::new(one_thread()).unwrap();
    twin.restore(&world.snapshot());
    written(&twin)
}

fn empty_folder(name: &str) -> PathBuf {
    let folder = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("scene_files").join(name);
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    folder
}

fn fixture_bodies(groups: [GroupId; 2], compound: CompoundId) -> Vec<Body> {
    let filter = InteractionFilter::default();
    let material = |friction_rule, restitution_rule| {
        let mut material = Material::default();
        (material.friction_rule, material.restitution_rule) = (Some(friction_rule), restitution_rule);
        material
    };
    let ground = Body::fixed().at([0.0, -1.0]).shapes([
        Shape::rectangle(200.0, 2.0).surface_speed(0.5),
        Shape::segment([-40.0, 4.0], [-36.0, 4.0]).one_way([0.0, 1.0]).pre_solve(true),
        Shape::chain([[40.0, 2.0], [42.0, 3.0], [44.0, 2.0]]),
        Shape::closed_chain([[50.0, 2.0], [54.0, 2.0], [52.0, 6.0]]),
        Shape::circle(2.0).offset([-20.0, 3.0]).sensor(true).filter(filter.sensor(2, 7).collision(1, u32::MAX)),
        (Shape::rectangle(8.0, 4.0).offset([-30.0, 3.0]))
            .fluid(Fluid::new(2.0, 3.0).gravity([0.0, -8.0]))
            .filter(filter.fluid(3, 5).collision(1, u32::MAX)),
    ]);
    let rubber = Shape::circle(0.5).material(material(Combine::Average, Some(Combine::GeometricMean))).density(3.0);
    let rubber = rubber.friction(0.25).restitution(0.5).rolling_resistance(0.125).filter(filter.collision(3, !2));
    let ball = Body::dynamic().at([-20.0, 6.0]).angle(0.5).velocity([1.0, -2.0]).angular_velocity(3.0).mass(2.0);
    let ball = ball.linear_damping(0.125).angular_damping(0.25).gravity_scale(1.5).bullet(true).can_sleep(false);
    let raft = Body::dynamic().at([-30.0, 4.0]).mass_properties(MassProperties::new(3.0, [0.25, 0.0], 1.5)).shapes([
        Shape::capsule([-1.0, 0.0], [1.0, 0.0], 0.25).material(material(Combine::Min, Some(Combine::Multiply))),
        (Shape::polygon([[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]]).angle(0.25).offset([0.0, 0.25]))
            .material(material(Combine::Max, None)),
    ]);
    let notched = Shape::polygon([[0.0, 0.0], [2.0, 0.0], [2.0, 2.0], [1.0, 0.5], [0.0, 2.0]]);
    let square = || Shape::rectangle(1.0, 1.0);
    let hung = |x: f64, shape| Body::dynamic().at([x, 8.0]).shape(shape);
    vec![
        ground,
        Body::kinematic().at([-10.0, 1.0]).velocity([0.0, 0.25]).shape(Shape::rectangle(2.0, 0.5).rounded(0.125)),
        ball.boost(2).group(groups[0]).user_data(u64::MAX).shape(rubber.group(groups[1]).user_data(7)),
        raft.compound(compound),
        Body::dynamic().at([-5.0, 0.5]).asleep(true).fixed_rotation(true).shape(square()),
        Body::dynamic().at([-5.0, 9.0]).enabled(false).shape(notched),
        hung(0.0, Shape::circle(1.0)).fixed_position(true),
        hung(3.0, Shape::circle(1.0)),
        hung(8.0, square()),
        hung(12.0, square()),
        hung(14.0, square()),
        hung(18.0, Shape::circle(0.5)),
        hung(22.0, square()),
        hung(26.0, Shape::rectangle(1.0, 2.0)),
        hung(30.0, square()),
        hung(34.0, Shape::circle(0.5)),
    ]
}

fn fixture_joints(b: &[BodyId], compound: CompoundId) -> [Joint; 9] {
    [
        Joint::revolute(b[0], b[7]).at([3.0, 8.0]).limits(-2.0, 2.0).motor(1.0, 50.0).reference_angle(0.25),
        Joint::gear(b[6], b[7], -2.0).interact(true).compound(compound).user_data(9),
        Joint::prismatic(b[0], b[8], [0.0, 1.0]).anchors([8.0, 9.0], [0.0, 0.25]).spring(2.0, 0.5).rest(0.5),
        Joint::distance(b[0], b[9]).anchors([12.0, 12.0], [0.0, 0.0]).limits(1.0, 3.5),
        Joint::weld(b[9], b[10]).at([13.0, 8.0]).break_force(5000.0).break_torque(6000.0).break_error(2.0),
        Joint::wheel(b[0], b[11], [0.0, 1.0]).at([18.0, 8.0]).spring(3.0, 0.7),
        Joint::pulley(b[12], b[13], [[22.0, 12.0], [26.0, 12.0]], 1.5),
        Joint::linear_motor(b[0], b[14], [0.5, 0.0], 100.0).enabled(false),
        Joint::target(b[15], [34.0, 10.0]).anchors([0.0, 0.0], [0.0, 0.25]).max_force(500.0),
    ]
}

/// The fixture's world, through the builders.
fn fixture_world() -> World {
    let settings = one_thread().gravity([0.5, -9.5]).substeps(5).sleep(false).units_per_meter(2.0).hit_speed(0.5);
    let mut world = World::new(settings.max_speed(200.0).max_boost(4).pair_budget(10_000, 16)).unwrap();
    let groups = [false, true].map(|ignore| world.add_group(InteractionGroup::default().ignore(ignore)).unwrap());
    world.set_group(groups[0], InteractionGroup::default().parent(groups[1])).unwrap();
    let compounds = [Compound::default(), Compound::default().group(groups[0])].map(|c| world.add_compound(c).unwrap());
    world.set_compound(compounds[0], Compound::default().parent(compounds[1])).unwrap();
    let bodies: Vec<_> = fixture_bodies(groups, compounds[0]).into_iter().map(|b| world.add_body(b).unwrap()).collect();
    for joint in fixture_joints(&bodies, compounds[1]) {
        world.add_joint(joint).unwrap();
    }
    world
}

fn assert_same(mut found: World, mut expected: World) {
    for (found, expected) in found.bodies().zip(expected.bodies()) {
        assert_eq!(found.description(), expected.description());
    }
    for (found, expected) in found.joints().zip(expected.joints()) {
        assert_eq!(found.description(), expected.description());
    }
    assert_eq!(written_without_names(&found), written_without_names(&expected));
    for step in 0..40 {
        assert_eq!(found.state_hash(), expected.state_hash(), "after {step} steps");
        found.step(0.02).unwrap();
        expected.step(0.02).unwrap();
    }
}

#[test]
fn every_key_of_format_1_means_its_builder_option() {
    let scene = Scene::from_bytes(FIXTURE.as_bytes()).unwrap();
    assert_eq!((scene.dt(), scene.steps()), (0.02, 40));
    assert_same(scene.build(one_thread()).unwrap().0, fixture_world());
}

#[test]
fn the_solvers_dials_are_keys() {
    let (read, _) = build(
        r#"{"contact_hertz": 20, "contact_damping": 5, "joint_hertz": 40, "joint_damping": 1, "max_push_speed": 2,
            "min_bounce_speed": 0.5, "sleep_speed": 0.25, "sleep_time": 3, "max_strain": 0.125}"#,
    )
    .unwrap();
    let settings = one_thread().contact_hertz(20.0).contact_damping(5.0).joint_hertz(40.0).joint_damping(1.0);
    let settings = settings.max_push_speed(2.0).min_bounce_speed(0.5).sleep_speed(0.25).sleep_time(3.0);
    let expected = World::new(settings.max_strain(0.125)).unwrap().snapshot().to_bytes();
    assert!(read.snapshot().to_bytes() == expected);
    assert!(build(written(&read)).unwrap().0.snapshot().to_bytes() == expected);
}

#[test]
fn a_world_survives_being_written_and_read() {
    // A world keeps a polygon about its own centre, and finding that again can change a last bit.
    let without_polygon = FIXTURE.replace(r#""polygon": [[0, 0], [1, 0], [0, 1]], "angle": 0.25"#, r#""box": [1, 1]"#);
    let (world, _) = build(without_polygon).unwrap();
    assert_same(build(written(&world)).unwrap().0, world);

    let mut world = fixture_world();
    let (mut copy, _) = build(written(&world)).unwrap();
    for _ in 0..40 {
        world.step(0.02).unwrap();
        copy.step(0.02).unwrap();
    }
    for (copy, body) in copy.bodies().zip(world.bodies()) {
        assert!(copy.precise_position().distance(body.precise_position()) < 1e-4, "{}", body.id());
    }
}

#[test]
fn a_world_with_gaps_in_its_ids_is_renumbered() {
    let (mut world, script) = build(FIXTURE).unwrap();
    (0..10).for_each(|_| world.step(0.02).unwrap());
    world.remove_body(script.body("lift").unwrap()).unwrap();
    world.remove_body(script.body("cog").unwrap()).unwrap();
    let (copy, _) = build(written(&world)).unwrap();
    assert_eq!((copy.bodies().count(), copy.joints().count()), (14, 8));
    for (copy, body) in copy.bodies().zip(world.bodies()) {
        assert!(copy.precise_position().distance(body.precise_position()) < 1e-6);
        assert_eq!((copy.velocity(), copy.angular_velocity()), (body.velocity(), body.angular_velocity()));
    }
    assert!(written(&copy).contains(r#""type":"pulley","a":10,"b":11"#));
}

#[test]
fn names_stay_with_their_bodies_in_the_scene_of_a_world() {
    let (mut world, script) = build(FIXTURE).unwrap();
    let lift = script.body("lift").unwrap();
    world.remove_body(lift).unwrap();
    assert_eq!(world.add_body(Body::dynamic()).unwrap().index(), lift.index());
    let (copy, names) = build(written(&world.clone())).unwrap();
    assert_eq!(names.named_bodies().count(), script.named_bodies().count() - 1);
    for (name, body) in names.named_bodies() {
        let original = world.body(script.body(name).unwrap()).unwrap();
        assert_eq!(copy.body(body).unwrap().position(), original.position(), "{name}");
    }
}

#[test]
fn a_character_rides_a_lift_that_is_driven_by_target_poses() {
    let (world, _) = build(
        r#"{"dt": 0.02, "bodies": [
            {"name": "lift", "target_pose": {"position": [0, 0.125]}, "shapes": [{"box": [4, 1]}]},
            {"name": "hero", "position": [0, 1.01], "character": {"snap": 0.5}, "shapes": [{"circle": 0.5}]}]}"#,
    )
    .unwrap();
    let actions = r#""actions": [{"step": 3, "body": "lift", "target_pose": {"position": [0, 0.25]}}], "bodies""#;
    let (mut world, script) = build(written(&world).replacen(r#""bodies""#, actions, 1)).unwrap();
    let [lift, hero] = ["lift", "hero"].map(|name| script.body(name).unwrap());
    assert_eq!(world.character(hero).unwrap().description(), Character::default().snap(0.5));
    for (step, height) in (1..).zip([0.125, 0.125, 0.25, 0.25]) {
        script.apply(step, &mut world).unwrap();
        world.step(0.02).unwrap();
        assert!((world.body(lift).unwrap().position().y - height).abs() < 1e-6, "step {step}");
        assert!((world.body(hero).unwrap().position().y - height - 1.01).abs() < 1e-3, "step {step}");
    }
}

#[test]
fn a_character_that_can_no_longer_walk_is_written_as_a_body() {
    let mut world = World::new(one_thread()).unwrap();
    let hero = world.add_character(Body::kinematic().shape(Shape::circle(0.5)), Character::default()).unwrap();
    world.body_mut(hero).unwrap().set_body_type(BodyType::Dynamic);
    let (copy, _) = build(written(&world)).unwrap();
    assert_eq!((copy.body_count(), copy.characters().count()), (1, 0));
}

#[test]
fn a_spring_of_zero_hertz_is_none() {
    let wheel = |spring: &str| {
        let joint = format!(r#"{{"type": "wheel", "a": 0, "b": 1, "axis": [0, 1]{spring}}}"#);
        let (world, _) = build(format!(r#"{{"bodies": [{{"type": "static"}}, {{}}], "joints": [{joint}]}}"#)).unwrap();
        let (mut world, script) = build(written(&world)).unwrap();
        (0..50).for_each(|_| world.step(0.02).unwrap());
        world.body(script.bodies()[1]).unwrap().position().y
    };
    assert!(wheel("") > -0.1);
    assert!(wheel(r#", "spring": {"hertz": 0}"#) < -4.9);
}

#[test]
fn an_empty_scene_has_the_defaults() {
    let scene = Scene::from_bytes(b"{}").unwrap();
    assert_eq!((scene.dt(), scene.steps()), (1.0 / 60.0, 600));
    let (world, _) = scene.build(one_thread().gravity([1.0, 1.0]).substeps(9)).unwrap();
    assert_eq!(written(&world), written(&World::new(one_thread()).unwrap()));
}

#[test]
fn actions_happen_just_before_their_step() {
    let (mut world, script) = build(FIXTURE).unwrap();
    let [lift, sleeper] = ["lift", "sleeper"].map(|name| script.body(name).unwrap());
    for step in 1..=40 {
        script.apply(step, &mut world).unwrap();
        assert_eq!(world.gravity() == Vec2::new(0.0, -10.0), step >= 10);
        assert_eq!(world.body(lift).unwrap().position() == Vec2::new(-10.0, 3.0), step == 20);
        assert_eq!(world.body(lift).unwrap().velocity() == Vec2::X, step >= 20);
        assert_eq!(world.body(sleeper).is_err(), step >= 30);
        world.step(0.02).unwrap();
    }
    assert_eq!((script.name(sleeper), script.index(sleeper)), (Some("sleeper"), Some(4)));
    assert_eq!((script.name(script.bodies()[7]), script.body("nobody")), (None, None));
    assert_eq!(script.apply(30, &mut world).unwrap_err().path(), "actions[0]");
}

#[test]
fn the_actions_on_a_body_that_is_gone_can_be_passed_over() {
    let actions = r#"[{"step": 1, "body": 0, "velocity": [1, 0]}, {"step": 1, "body": 1, "velocity": [2, 0]}]"#;
    let (mut world, script) = build(format!(r#"{{"bodies": [{{}}, {{}}], "actions": {actions}}}"#)).unwrap();
    world.remove_body(script.bodies()[0]).unwrap();
    script.apply_to_remaining(1, &mut world).unwrap();
    assert_eq!(world.body(script.bodies()[1]).unwrap().velocity(), Vec2::new(2.0, 0.0));
}

#[test]
fn files_as_people_save_them_read_like_clean_ones() {
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    let marked = format!("\u{FEFF}{FIXTURE}");
    let edited = |from, to| {
        assert!(FIXTURE.contains(from));
        FIXTURE.replace(from, to).into_bytes()
    };
    let forms = [
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(FIXTURE, u16::to_le_bytes),
        utf16(FIXTURE, u16::to_be_bytes),
        format!("\u{FEFF}{marked}").into_bytes(),
        marked.into_bytes(),
        edited("\n", "\r\n"),
        edited("\n", " // a \"note\", [/*\r"),
        edited(": ", ": /* né\n } */"),
        edited(": ", ":\u{A0}"),
        edited("]", ", ]"),
        edited("}", ", /* last */ }"),
        edited("\"static\"", "\"Static\""),
        edited("\"revolute\"", "\"REVOLUTE\""),
        edited("\"substeps\": 5", "\"substeps\": 5.0"),
        edited("\"asleep\": true", "\"asleep\": true, \"group\": null"),
        [b"// caf\xE9 in Latin-1\n", FIXTURE.as_bytes()].concat(),
    ];
    let clean = written(&build(FIXTURE).unwrap().0);
    for (k, form) in forms.iter().enumerate() {
        assert_eq!(written(&build(form).unwrap_or_else(|error| panic!("form {k}: {error}")).0), clean, "form {k}");
    }
}

#[test]
fn bytes_that_are_not_text_are_never_read_as_a_name() {
    let utf32: Vec<u8> = "\u{FEFF}{}".chars().flat_map(|character| u32::from(character).to_le_bytes()).collect();
    for (bytes, line) in [(&b"// caf\xE9\n{\"bodies\": [{\"name\": \"caf\xE9\"}]}"[..], 2), (&utf32, 1)] {
        let error = Scene::from_bytes(bytes).unwrap_err();
        assert!(error.line() == Some(line) && error.to_string().contains("save the file as UTF-8"), "{error}");
    }
    let spelled_out = [b"// caf\xE9\n", "{\"bodies\": [{\"name\": \"\u{FFFD}\"}]}".as_bytes()].concat();
    assert!(build(spelled_out).unwrap().1.body("\u{FFFD}").is_some());
}

#[test]
fn strings_are_not_mistaken_for_comments() {
    let (_, script) = build(r#"{"bodies": [{"name": "é \" // /* ,] \\"}]}"#).unwrap();
    assert_eq!(script.name(script.bodies()[0]), Some(r#"é " // /* ,] \"#));
}

#[test]
fn text_reads_as_its_bytes_do() {
    let plain = written(&build(FIXTURE).unwrap().0);
    for text in [FIXTURE.to_owned(), format!("\u{FEFF}// é\r\n{}", FIXTURE.replace('\n', "\r\n"))] {
        assert_eq!(written(&Scene::from_text(&text).unwrap().build(one_thread()).unwrap().0), plain);
    }
    for text in ["", "\u{FEFF}", "{\n\"slep\": 1}", "{\0}"] {
        let of_bytes = Scene::from_bytes(text.as_bytes()).unwrap_err();
        assert_eq!(Scene::from_text(text).unwrap_err().to_string(), of_bytes.to_string());
    }
}

#[test]
fn a_fault_is_refused_with_its_place_and_cause() {
    // An edit of the fixture, and the error's path and cause. The line is the edit's.
    #[rustfmt::skip]
    let faults = [
        (r#""sleep""#, r#""slep""#, "slep", "unknown key `slep`: did you mean `sleep`?"),
        (r#""sleep""#, r#""wind""#, "wind", "unknown key `wind` in a scene"),
        (r#""gravity_scale""#, r#""gravityScale""#, "bodies[2].gravityScale", "did you mean `gravity_scale`?"),
        (r#""one_way""#, r#""oneway""#, "bodies[0].shapes[1].oneway", "unknown key `oneway`"),
        (r#""dt": 0.02"#, r#""dt": 0.02, "dt": 1"#, "dt", "duplicate key `dt`"),
        (r#""dt": 0.02"#, r#""dt": "0.02""#, "dt", "expected a number"),
        (r#""dt": 0.02"#, r#""dt": 0"#, "dt", "must be"),
        (r#""dt": 0.02"#, r#""dt": NaN"#, "dt", "a finite number"),
        (r#""dt": 0.02"#, r#""dt": 1e99"#, "dt", "out of range"),
        (r#""steps": 40"#, r#""steps": 40.5"#, "steps", "expected a whole number"),
        (r#""substeps": 5"#, r#""substeps": 0"#, "substeps", "from 1 to 256"),
        (r#""version": 1"#, r#""wind": 3, "version": 3"#, "version", "version 3 needs a newer release"),
        (r#""kinematic""#, r#""kinetic""#, "bodies[1].type", "one of `dynamic`, `static`, `kinematic`"),
        (r#""name": "spare""#, r#""name": "ball""#, "bodies[5].name", "bodies[2] is already named \"ball\""),
        ("[-10, 1]", "[-10, 1, 0]", "bodies[1].position", "found a list of 3, expected a list of two"),
        ("[-10, 1]", "[-10, 1e20]", "bodies[1]", "position must be"),
        (r#""box": [1, 2]"#, r#""box": [1, -2]"#, "bodies[13].shapes[0]", "must be"),
        (r#""box": [1, 2]"#, r#""box": [1, 2], "circle": 1"#, "bodies[13].shapes[0]", "exactly one of"),
        (r#"{"box": [1, 2]}"#, "[[1, 2]]", "bodies[13].shapes[0]", "expected a shape in braces"),
        ("[1, 0], [0, 1]]", "[1, 0], [2, 0]]", "bodies[3].shapes[1]", "degenerate"),
        (r#", "radius": 0.25"#, "", "bodies[3].shapes[0]", "needs a `radius`"),
        (r#", "inertia": 1.5"#, "", "bodies[3]", "needs both `mass` and `inertia`"),
        (r#""compound": 0"#, r#""compound": 2"#, "bodies[3].compound", "there is no compound 2"),
        (r#"{"ignore": true}"#, r#"{"parent": 0}"#, "groups[1]", "its own ancestor"),
        (r#""a": "cog""#, r#""a": "Cog""#, "joints[1].a", "no body is named \"Cog\""),
        (r#""b": 14"#, r#""b": 16"#, "joints[7].b", "there is no body 16"),
        (r#""b": 14"#, r#""b": 0"#, "joints[7]", "to itself"),
        (r#", "b": 14"#, "", "joints[7]", "missing key `b`"),
        (r#""ratio": -2"#, r#""axis": [1, 0]"#, "joints[1].axis", "a gear joint has no `axis`"),
        (r#""name": "spare""#, r#""character": {"skin": 0}"#, "bodies[5].character", "skin must be"),
        (r#""name": "spare""#, r#""character": {}"#, "bodies[5]", "must be convex"),
        (r#""name": "spare""#, r#""type": "dynamic", "target_pose": {}"#, "bodies[5].target_pose", "only a kinematic"),
        (r#""remove": true"#, r#""target_pose": {}"#, "actions[0].target_pose", "only a kinematic"),
        (r#""step": 10"#, r#""step": 0"#, "actions[1].step", "count from 1"),
        (r#""step": 10"#, r#""step": 10, "body": 0"#, "actions[1]", "needs either"),
        (r#"20, "body": "lift""#, r#"31, "body": "sleeper""#, "actions[2]", "actions[0] has already removed"),
        (r#""actions""#, r#"/* "actions""#, "", "never closed"),
    ];
    for (from, to, path, cause) in faults {
        let line = 1 + FIXTURE[..FIXTURE.find(from).unwrap()].matches('\n').count();
        let error = build(FIXTURE.replacen(from, to, 1)).err().unwrap_or_else(|| panic!("{to} was accepted"));
        assert_eq!((error.line(), error.path()), (Some(line), path), "{error}");
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn what_is_not_a_scene_is_refused() {
    let texts: [&[u8]; 9] = [
        b"",
        b"// {}",
        b"[]",
        b"null",
        b"{} {}",
        b"{,}",
        b"{\"bodies\":[,]}",
        b"\xFF\xFE{\0}",
        b"{\"bodies\":[{\"name\":\"\xE9\"}]}",
    ];
    for text in texts {
        let error = Scene::from_bytes(text).unwrap_err();
        assert!(matches!(error.kind(), SceneErrorKind::Invalid(_)), "{error}");
    }
}

#[test]
fn limits_are_enforced() {
    let huge = empty_folder("limits").join("huge.json");
    fs::File::create(&huge).unwrap().set_len((1 << 30) + 1).unwrap();
    let read = |text: String| Scene::from_bytes(text.as_bytes());
    let refusals = [
        (Scene::load(&huge), "at most 1 GiB"),
        (read("[".repeat(100_000)), "at most 16 deep"),
        (read(format!(r#"{{"bodies": [{}0]}}"#, "0,".repeat(5_000_000))), "at most 5000000 items"),
        (read(format!(r#"{{"bodies": [{{"shapes": [{}0]}}]}}"#, "0,".repeat(1_000_000))), "at most 1000000 items"),
    ];
    fs::remove_file(huge).unwrap();
    for (refusal, cause) in refusals {
        let error = refusal.unwrap_err();
        assert!(matches!(error.kind(), SceneErrorKind::TooLarge(text) if text.contains(cause)), "{error}");
    }
}

#[test]
fn files_are_replaced_whole_and_named_in_errors() {
    let folder = empty_folder("save");
    let file = folder.join("scene.json");
    fs::write(&file, "{\n \"bodies\": [{\"mass\": -1}]}").unwrap();
    let error = Scene::load(&file).unwrap().build(one_thread()).err().unwrap();
    assert_eq!(error.to_string(), format!("{}:2:13: bodies[0]: mass must be above zero, but is -1.0", file.display()));

    let scene = Scene::from_bytes(FIXTURE.as_bytes()).unwrap();
    scene.save(&file).unwrap();
    assert_eq!(Scene::load(&file).unwrap().as_json(), scene.as_json());
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);

    let nowhere = folder.join("missing/scene.json");
    for error in [scene.save(&nowhere).unwrap_err(), Scene::load(&nowhere).unwrap_err()] {
        assert!(matches!(error.kind(), SceneErrorKind::Io(_)) && error.file() == Some(&nowhere), "{error}");
    }
}

#[cfg(unix)]
#[test]
fn saving_keeps_permissions_and_links() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = empty_folder("permissions");
    let mode = |name: &str| fs::metadata(folder.join(name)).unwrap().permissions().mode() & 0o777;
    let scene = Scene::from_bytes(FIXTURE.as_bytes()).unwrap();

    fs::write(folder.join("old.json"), "{}").unwrap();
    scene.save(folder.join("new.json")).unwrap();
    assert_eq!(mode("new.json"), mode("old.json"), "a new file follows the umask");

    fs::set_permissions(folder.join("old.json"), fs::Permissions::from_mode(0o606)).unwrap();
    symlink("old.json", folder.join("link.json")).unwrap();
    scene.save(folder.join("link.json")).unwrap();
    assert!(folder.join("link.json").is_symlink());
    assert_eq!(mode("old.json"), 0o606);
    assert_eq!(fs::read_to_string(folder.join("old.json")).unwrap(), scene.as_json());
}

/// Damages the bytes, or else swaps a number for an awkward one, which reaches past the parser.
fn mutate(text: &mut Vec<u8>, rng: &mut fastrand::Rng) {
    const TOKENS: [&str; 12] = ["{", "}", "[", "]", ",", ":", "\"", "\\", "/*", "//", "null", "\u{1F600}"];
    const NUMBERS: [&str; 12] = ["0", "-0", "1", "-1", "2", "9", "1e-45", "1e-9", "1e9", "1e15", "3e38", "4294967296"];
    let at = rng.usize(..=text.len());
    let end = (at + rng.usize(..40)).min(text.len());
    match rng.u8(..12) {
        0 => text.truncate(at),
        1 => drop(text.drain(at..end)),
        2 => text.insert(at, rng.u8(..)),
        3 => drop(text.splice(at..at, TOKENS[rng.usize(..TOKENS.len())].bytes())),
        4 => drop(text.splice(at..at, text[at..end].to_vec())),
        _ => {
            let numeric = |byte: &&u8| b"-.0123456789".contains(byte);
            let start = at - text[..at].iter().rev().take_while(numeric).count();
            let start = start + text[start..].iter().take_while(|byte| !numeric(byte)).count();
            let length = text[start..].iter().take_while(numeric).count();
            text.splice(start..start + length, NUMBERS[rng.usize(..NUMBERS.len())].bytes());
        }
    }
}

#[test]
fn a_mutated_file_runs_or_is_refused() {
    let cases = 4000 * skerry2d_tests::effort();
    let mut built = 0;
    for seed in 0..cases {
        let (mut rng, mut text) = (fastrand::Rng::with_seed(seed), FIXTURE.as_bytes().to_vec());
        (0..rng.u8(1..=3)).for_each(|_| mutate(&mut text, &mut rng));
        let outcome = std::panic::catch_unwind(|| {
            let scene = Scene::from_bytes(&text)?;
            let (mut world, script) = scene.build(one_thread())?;
            for step in [1, 10, 20, 30] {
                script.apply(step, &mut world)?;
                // A small pair budget may refuse the step.
                let _ = world.step(scene.dt());
            }
            Ok::<_, SceneError>(written(&world))
        });
        match outcome.unwrap_or_else(|_| panic!("seed {seed} panicked:\n{}", String::from_utf8_lossy(&text))) {
            Ok(_) => built += 1,
            Err(error) => assert!(error.line().is_some() || text.len() < 4, "seed {seed} has no line: {error}"),
        }
    }
    assert!(built > cases / 10 && built < cases * 9 / 10, "{built} of {cases} ran");
}
