//! Snapshots: what survives them, their byte form, and what the reader refuses.

use skerry2d::prelude::*;
use skerry2d::{Result, SIMULATION_VERSION, Snapshot, testing};
use skerry2d_tests::scenes::{self, Scene};
use skerry2d_tests::{DT, Dice, Way, calls, portrait};
use std::sync::LazyLock;

const FORMAT_1: &[u8] = include_bytes!("../fixtures/snapshot-format-1.bin");
const FORMAT_1_PORTRAIT: &str = include_str!("../fixtures/snapshot-format-1.json");
const HEADER: usize = 16;

fn load(bytes: &[u8]) -> Result<World> {
    let (snapshot, mut world) = (Snapshot::from_bytes(bytes)?, World::new(Settings::default().threads(1))?);
    world.restore(&snapshot);
    Ok(world)
}

/// A portrait of format 1 or 2, in which every sensor and fluid has a collision filter. A scene file must now say so.
fn earlier_portrait(text: &str) -> serde_json::Value {
    let mut portrait: serde_json::Value = serde_json::from_str(text).unwrap();
    let bodies = portrait["scene"]["bodies"].as_array_mut().unwrap();
    for shape in bodies.iter_mut().filter_map(|body| body.get_mut("shapes")?.as_array_mut()).flatten() {
        if shape.get("sensor").or(shape.get("fluid")).is_some() {
            shape["collision_filter"] = [1, u32::MAX].into();
        }
    }
    // A scene file leaves out what is default, and this was the default of both releases.
    portrait["scene"].as_object_mut().unwrap().entry("min_bounce_speed").or_insert(1.0.into());
    portrait
}

fn newest_format() -> u32 {
    Snapshot::default().to_bytes()[8].into()
}

fn refusal(bytes: &[u8]) -> String {
    match Snapshot::from_bytes(bytes) {
        Err(Error::BadSnapshot(cause)) => cause,
        other => panic!("expected a refusal, and got {other:?}"),
    }
}

/// Overwrites the last four bytes with the CRC-32 of the others.
fn with_checksum(mut bytes: Vec<u8>) -> Vec<u8> {
    static TABLE: LazyLock<Vec<u32>> = LazyLock::new(|| {
        (0..256).map(|byte| (0..8).fold(byte, |r, _| if r & 1 == 1 { r >> 1 ^ 0xedb8_8320 } else { r >> 1 })).collect()
    });
    let (end, table) = (bytes.len() - 4, &TABLE[..]);
    let crc = !bytes[..end].iter().fold(!0, |crc: u32, &byte| table[usize::from(crc as u8 ^ byte)] ^ crc >> 8);
    bytes[end..].copy_from_slice(&crc.to_le_bytes());
    bytes
}

#[test]
fn the_checksum_is_crc_32() {
    assert_eq!(with_checksum(b"123456789....".to_vec())[9..], 0xcbf4_3926_u32.to_le_bytes());
    assert!(with_checksum(FORMAT_1.to_vec()) == FORMAT_1);
}

#[test]
fn everything_that_can_be_read_survives_and_saves_to_the_same_bytes() -> Result<()> {
    let mut world = scenes::showcase();
    let bytes = world.snapshot().to_bytes();
    let mut copy = load(&bytes)?;
    assert!(copy.snapshot().to_bytes() == bytes);
    assert_eq!(calls::describe(&copy), calls::describe(&world));

    [&mut world, &mut copy].into_iter().for_each(Scene::step);
    assert!(matches!(copy.events()[0], Event::Wake(_)), "the edits' events come first");
    assert!(copy.events().iter().any(|event| matches!(event, Event::End(pair) if copy.body(pair.bodies[1]).is_err())));
    assert_eq!(copy.events(), world.events());
    assert_eq!(calls::describe(&copy), calls::describe(&world));
    Ok(())
}

#[test]
fn ids_keep_their_meaning() -> Result<()> {
    let mut world = Way::PLAIN.world();
    let ids: Vec<BodyId> = (0..6).map(|k| world.add_body(Body::dynamic().user_data(k))).collect::<Result<_>>()?;
    [5, 1, 3].into_iter().try_for_each(|k| world.remove_body(ids[k]))?;
    let mut copy = load(&world.snapshot().to_bytes())?;
    for (k, &id) in (0..).zip(&ids) {
        let expected = if k % 2 == 0 { Ok(k) } else { Err(Error::StaleBody(id)) };
        assert_eq!(copy.body(id).map(|body| body.user_data()), expected);
    }
    for _ in 0..5 {
        assert_eq!(copy.add_body(Body::dynamic())?, world.add_body(Body::dynamic())?);
    }
    Ok(())
}

#[test]
fn a_removed_shape_leaves_no_trace_in_the_one_that_takes_its_slot() -> Result<()> {
    let mut world = Way::PLAIN.world();
    let wall = world.add_body(Body::fixed().shape(Shape::circle(1.0)))?;
    world.remove_body(wall)?;
    let mut copy = load(&world.snapshot().to_bytes())?;
    let ball = Body::dynamic().shape(Shape::circle(1.0));
    world.add_body(ball.clone()).and(copy.add_body(ball))?;
    assert!(copy.snapshot().to_bytes() == world.snapshot().to_bytes());
    Ok(())
}

#[test]
fn the_default_snapshot_is_an_empty_world() -> Result<()> {
    assert!(Snapshot::default().to_bytes() == Way::PLAIN.world().snapshot().to_bytes());
    assert_eq!(load(&Snapshot::default().to_bytes())?.body_count(), 0);
    Ok(())
}

/// The fixture is never written again. It is `scenes::showcase` as the first release had it.
#[test]
fn format_1_opens_whole() -> Result<()> {
    let mut world = load(FORMAT_1)?;
    testing::check_invariants(&world).unwrap();
    assert_eq!(Snapshot::from_bytes(FORMAT_1)?.simulation_version(), 1);
    assert_eq!((world.step_count(), world.gravity()), (60, Vec2::new(0.0, -9.0)));
    let counts = [world.body_count(), world.joints().count(), world.groups().count(), world.compounds().count()];
    assert_eq!(counts, [45, 13, 2, 2]);
    assert!(world.joints().map(|joint| joint.user_data()).eq(0..13));
    for kind in [InteractionKind::Collision, InteractionKind::Sensor, InteractionKind::Fluid] {
        assert!(world.arbiters().any(|pair| pair.kind() == kind));
    }

    // A box of 2 kg sleeps on one of 1 kg, and the floor bears them both.
    let [lower, upper] = [1, u64::MAX].map(|tag| world.bodies().find(|body| body.user_data() == tag).unwrap());
    assert!(lower.is_asleep() && upper.is_asleep() && upper.mass() == 2.0);
    assert!(upper.position().distance(Vec2::new(-10.0, 1.5)) < 0.02);
    let borne = lower.arbiters().next().unwrap().total_impulse(lower.id()).linear.y;
    assert!((borne - 3.0 * 9.0 * DT).abs() < 0.01, "{borne}");

    world.step(DT)?;
    assert!(
        world.events().iter().any(|event| matches!(event, Event::End(pair) if world.body(pair.bodies[1]).is_err()))
    );
    (0..60).try_for_each(|_| world.step(DT))?;
    assert_eq!(world.bodies().filter(|body| !body.is_enabled()).count(), 1, "nothing diverged");
    Ok(())
}

#[test]
fn format_1_shows_what_it_showed_in_the_first_release() -> Result<()> {
    let mut recorded = earlier_portrait(FORMAT_1_PORTRAIT);
    // A scene file leaves out what is default, and this cap was the default of the first release.
    recorded["scene"]["max_boost"] = 8.into();
    let saved_again = Snapshot::from_bytes(FORMAT_1)?.to_bytes();
    for bytes in [FORMAT_1, &saved_again] {
        assert_eq!(portrait::difference(&recorded, &portrait::of(&load(bytes)?)), None);
    }
    let mut moved_on = load(FORMAT_1)?;
    moved_on.step(1e-4)?;
    assert!(portrait::difference(&recorded["bodies"], &portrait::of(&moved_on)["bodies"]).is_some());
    Ok(())
}

#[test]
fn format_2_shows_what_it_showed_when_it_was_written() -> Result<()> {
    let mut recorded = earlier_portrait(include_str!("../fixtures/snapshot-format-2.json"));
    // That release's scene files had neither of these. They are what its showcase gave the two bodies.
    let bodies = recorded["scene"]["bodies"].as_array_mut().unwrap();
    bodies[45]["character"] = serde_json::json!({
        "skin": 0.015, "max_climb": 0.9, "min_slide": 0.7, "step_height": 0.3, "snap": 0.2, "mass": 70.0,
        "inherits_motion": false
    });
    let lift = bodies.iter_mut().find(|body| body["position"][0] == -85.0).unwrap();
    lift["target_pose"] = serde_json::json!({"position": [-85.0, 3.1], "angle": 0.1});
    let world = load(include_bytes!("../fixtures/snapshot-format-2.bin"))?;
    assert_eq!(portrait::difference(&recorded, &portrait::of(&world)), None);
    Ok(())
}

#[test]
fn format_3_shows_what_it_showed_when_it_was_written() -> Result<()> {
    let recorded = serde_json::from_str(include_str!("../fixtures/snapshot-format-3.json")).unwrap();
    let world = load(include_bytes!("../fixtures/snapshot-format-3.bin"))?;
    assert_eq!(portrait::difference(&recorded, &portrait::of(&world)), None);
    Ok(())
}

/// The fixture is a chain of 40 links rounded into a capsule, afloat at a density of 0.5, beside a sensor that notices
/// nothing and so bears a box. The second release wrote it, and gave the chain 17.7 kg.
#[test]
fn a_rounded_chain_of_format_2_still_floats_and_its_sensor_is_still_solid() -> Result<()> {
    let mut world = load(include_bytes!("../fixtures/rounded-format-2.bin"))?;
    let [chain, block] = [1, 2].map(|tag| world.bodies().find(|body| body.user_data() == tag).unwrap().id());
    assert!((world.body(chain)?.mass() - 0.5 * 4.7854).abs() < 1e-3);
    (0..120).try_for_each(|_| world.step(DT))?;
    assert!(world.body(chain)?.position().y.abs() < 0.01);
    assert!((world.body(block)?.position().y - 1.0).abs() < 0.01);
    Ok(())
}

/// This also covers what no getter shows. A fixture of an earlier format is written in the newest, and cannot match.
#[test]
fn the_fixture_of_the_newest_format_is_written_again_byte_for_byte() -> Result<()> {
    let path = format!("{}/fixtures/snapshot-format-{}.bin", env!("CARGO_MANIFEST_DIR"), newest_format());
    let fixture = std::fs::read(path).expect("every format has a fixture");
    assert!(Snapshot::from_bytes(&fixture)?.to_bytes() == fixture);
    Ok(())
}

#[test]
fn a_pile_takes_at_most_500_bytes_a_body() -> Result<()> {
    let (mut world, mut dice) = (Way::PLAIN.world(), Dice::new(5));
    world.add_body(Body::fixed().shape(Shape::chain([[-50.5, 40.0], [-50.5, 0.0], [50.5, 0.0], [50.5, 40.0]])))?;
    // Bricks in a bond touch six others, and no two are the same shape.
    for (row, column) in (0..20).flat_map(|row| (0..100).map(move |column| (row, column))) {
        let place = [f64::from(column) + 0.5 * f64::from(row % 2) - 49.75, 0.5 + f64::from(row)];
        world.add_body(Body::dynamic().at(place).shape(Shape::rectangle(dice.number(0.99, 1.0), 1.0)))?;
    }
    (0..20).try_for_each(|_| world.step(DT))?;
    let (bytes, arbiters) = (world.snapshot().to_bytes().len(), world.arbiters().count());
    println!("{} bytes a body, with {arbiters} arbiters", bytes / 2000);
    assert!(arbiters > 5000 && bytes <= 500 * 2000);
    Ok(())
}

#[test]
fn every_truncation_and_flipped_bit_is_refused() {
    for length in (0..FORMAT_1.len()).filter(|length| *length < 64 || length % 7 == 0) {
        assert!(refusal(&FORMAT_1[..length]).contains("cut short"));
        let mut flipped = FORMAT_1.to_vec();
        flipped[length] ^= 1 << (length % 8);
        refusal(&flipped);
    }
    for length in (HEADER + 4..FORMAT_1.len()).step_by(23) {
        refusal(&with_checksum(FORMAT_1[..length].to_vec()));
    }
    assert!(refusal(&with_checksum([FORMAT_1, &[0]].concat())).contains("more after"));
    assert!(refusal(b"{\"format\": 1, \"bodies\": []}").contains("does not begin"));
}

#[test]
fn newer_versions_are_refused_by_name() {
    for (place, version, name) in
        [(8, newest_format() + 1, "format"), (12, SIMULATION_VERSION + 1, "simulation version")]
    {
        let mut bytes = FORMAT_1.to_vec();
        bytes[place..place + 4].copy_from_slice(&version.to_le_bytes());
        assert!(refusal(&with_checksum(bytes)).contains(&format!("its {name} is {version}")));
    }
}

#[test]
fn a_section_or_an_option_of_a_later_release_is_refused() {
    let empty = Snapshot::default().to_bytes();
    let (contents, checksum) = empty.split_at(empty.len() - 4);
    // A section is its tag, its length in eight bytes, and its bytes.
    let later_section = [contents, &[200], &1_u64.to_le_bytes(), &[0], checksum].concat();
    assert!(refusal(&with_checksum(later_section)).contains("a section that this release does not know"));
    // The settings come first, and start with the mask of their tags. This one has tag 41.
    let length = usize::from(empty[HEADER + 1]);
    let mask = [0x80, 0x80, 0x80, 0x80, 0x80, 0x40];
    let later_option = [&empty[..=HEADER], &6_u64.to_le_bytes(), &mask, &empty[HEADER + 9 + length..]].concat();
    assert!(refusal(&with_checksum(later_option)).contains("an option that this release does not know"));
}

#[test]
fn a_cycle_of_groups_is_refused() -> Result<()> {
    let mut world = Way::PLAIN.world();
    let root = world.add_group(InteractionGroup::default())?;
    let child = world.add_group(InteractionGroup::default().parent(root))?;
    world.add_group(InteractionGroup::default().ignore(true).parent(child))?;
    // The second group is: has a parent, of index 0 and generation 1, and does not ignore. The third follows.
    let mut bytes = world.snapshot().to_bytes();
    let place = bytes.windows(8).position(|window| window == [1, 0, 1, 0, 1, 1, 1, 1]).unwrap();
    bytes[place + 1] = 2;
    assert!(refusal(&with_checksum(bytes)).contains("its own ancestor"));
    Ok(())
}

fn mutate(bytes: &mut Vec<u8>, dice: &mut Dice) {
    let place = HEADER + dice.below(bytes.len() - HEADER - 12);
    let extreme = [f32::INFINITY, f32::MAX, -1e30, 9e14, 1e9, 1e-30, 1e-44, 0.0, -1.0];
    match dice.below(8) {
        0 | 1 => bytes[place] ^= 1 << dice.below(8),
        2 | 3 => bytes[place] = dice.pick(&[0, 1, 2, 3, 4, 0x7f, 0xff]),
        4 => bytes[place] = bytes[place].wrapping_add(dice.pick(&[1, 255])),
        5 | 6 => bytes[place..place + 4].copy_from_slice(&dice.pick(&extreme).to_le_bytes()),
        _ => drop(bytes.splice(place..place + dice.below(3), [0xff, 0xff, 0xff, 0xff, 0x0f])),
    }
}

/// Damages a snapshot behind a correct checksum. Returns whether it still opened.
fn fuzz(originals: &[Vec<u8>], seed: u64) -> bool {
    let mut dice = Dice::new(seed);
    let mut bytes = originals[dice.below(originals.len())].clone();
    (0..=dice.below(2)).for_each(|_| mutate(&mut bytes, &mut dice));
    let mut world = match load(&with_checksum(bytes)) {
        Err(Error::BadSnapshot(_)) => return false,
        other => other.unwrap(),
    };
    for _ in 0..3 {
        let stepped = world.step_with(DT, scenes::hook);
        assert!(matches!(stepped, Ok(()) | Err(Error::Crowded { .. })));
        let _ = calls::edit(&mut world, &mut dice);
        world.cast_ray([-60.0, 0.5], [120.0, 1.0], QueryFilter::default()).unwrap();
    }
    let bodies: Vec<BodyId> = world.bodies().map(|body| body.id()).collect();
    bodies.into_iter().for_each(|body| world.remove_body(body).unwrap());
    assert_eq!(world.arbiters().count() + world.joints().count(), 0);
    true
}

/// `SKERRY_FUZZ=10` does ten times as much.
#[test]
fn damage_behind_a_correct_checksum_is_refused_or_harmless() {
    let mut heap = Way::PLAIN.world();
    (scenes::EDITS.build)(&mut heap).unwrap();
    for _ in 0..40 {
        Scene::step(&mut heap);
        scenes::EDITS.edit(&mut heap);
    }
    let (originals, cases) = ([FORMAT_1.to_vec(), heap.snapshot().to_bytes()], 4000 * skerry2d_tests::effort());
    let outcomes: Vec<_> = (0..cases).map(|seed| std::panic::catch_unwind(|| fuzz(&originals, seed)).ok()).collect();
    let failed: Vec<_> = (0..).zip(&outcomes).filter(|(_, outcome)| outcome.is_none()).map(|(seed, _)| seed).collect();
    assert_eq!(failed, [0_u64; 0], "these seeds panic");
    let opened = outcomes.iter().filter(|&&outcome| outcome == Some(true)).count() as u64;
    println!("{opened} of {cases} opened");
    assert!(opened > cases / 10 && opened < cases * 9 / 10);
}
