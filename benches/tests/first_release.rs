//! The files that the first release wrote for `fixtures/first-release.json`. They are never written again.
//!
//! They are the `--save` and the `--json` bodies of `run --steps 90`, and the `--record` of `verify --steps 40`.

#[allow(dead_code, reason = "the other test files use the rest")]
mod support;

use serde_json::{Value, json};
use skerry2d::SIMULATION_VERSION;
use support::Folder;

const SAVE: &[u8] = include_bytes!("fixtures/first-release.save");
const SAVED_BODIES: &str = include_str!("fixtures/first-release.bodies.json");
const RECORD: &str = include_str!("fixtures/first-release.hashes");

fn folder(name: &str) -> Folder {
    let folder = Folder::new(name);
    folder.write("scene.json", include_str!("fixtures/first-release.json"));
    folder.write("run.save", SAVE);
    folder.write("run.hashes", RECORD);
    folder
}

fn assert_near(found: &Value, expected: f64) {
    assert!((found.as_f64().unwrap() - expected).abs() < 0.02, "{found} is not {expected}");
}

#[test]
fn a_save_opens_with_its_poses() {
    let folder = folder("poses");
    let saved: Value = serde_json::from_str(SAVED_BODIES).unwrap();
    assert_eq!(folder.json("run scene.json --resume run.save --steps 0")["bodies"], saved);

    let [_, remarks] = folder.exits(0, "run scene.json --resume run.save --steps 0");
    let note = format!("run.save has simulation version 1, and this build has {SIMULATION_VERSION}");
    assert_eq!(remarks.contains(&note), SIMULATION_VERSION > 1, "{remarks}");
    assert!(!remarks.contains("another state"), "{remarks}");
}

#[test]
fn a_save_goes_on_with_its_joints_contacts_sleepers_and_actions() {
    let folder = folder("resume");
    let soon = &folder.json("run scene.json --resume run.save --steps 20")["bodies"];
    assert!(["lower", "upper", "late"].iter().all(|name| soon[name]["asleep"] == true), "{soon}");

    let report = folder.json("run scene.json --resume run.save");
    let bodies = &report["bodies"];
    assert_eq!(report["steps"], 90);
    assert!(bodies.get("early").is_none() && bodies.get("late").is_none());
    // For 3 s the ball has rolled at 2 m/s, and the motor has turned at 1 rad/s.
    assert_near(&bodies["ball"]["position"][0], 6.0);
    assert_near(&bodies["ball"]["position"][1], 0.5);
    assert_near(&bodies["vane"]["angle"], 3.0);
    // It was thrown up at 8 m/s, 0.5 s ago.
    assert_near(&bodies["upper"]["position"][1], 1.5 + 8.0 * 0.5 - 5.0 * 0.25);
    let [x, y] = [0, 1].map(|axis| bodies["bob"]["position"][axis].as_f64().unwrap());
    // The rod hangs from [-15, 6].
    assert_near(&json!(libm::hypot(x + 15.0, y - 6.0)), 3.0);
}

#[test]
fn a_save_is_known_by_its_bodies_if_a_later_release_hashes_the_scene_differently() {
    let folder = folder("origin");
    folder.fails(2, "run drop.json --resume run.save", "saved from another scene");

    // The scene's hash, and the word that checks it.
    let mut save = SAVE.to_vec();
    save[8] ^= 1;
    save[24] ^= 1;
    folder.write("run.save", save);
    let (status, remark) = if SIMULATION_VERSION > 1 { (0, "began in another state") } else { (2, "another scene") };
    folder.fails(status, "run scene.json --resume run.save", remark);
}

#[test]
fn a_save_is_refused_by_a_scene_with_other_shapes_gravity_or_joints() {
    let folder = folder("other");
    let scene = folder.read("scene.json");
    let steps = r#""steps": 180"#;
    let changes = [("0.25}", "0.3}"), (steps, r#""gravity": [0, -9]"#), (steps, r#""substeps": 8"#), ("100}", "99}")];
    for (old, new) in changes {
        folder.write("other.json", scene.replace(old, new));
        folder.fails(2, "run other.json --resume run.save", "saved from another scene");
    }
}

#[test]
fn a_record_agrees_or_names_both_simulation_versions() {
    let folder = folder("record");
    let line = "verify scene.json --threads 2 --against run.hashes";
    let output = folder.command(line).output().unwrap();
    let [summary, error] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    let versions =
        |theirs| format!("simulation version {theirs}, and this build has {SIMULATION_VERSION}, so they need");
    if output.status.success() {
        assert!(summary.contains("each of 40 steps") && summary.contains("the record by skerry 0.1.0"), "{summary}");
    } else {
        assert!(SIMULATION_VERSION > 1 && error.contains(&versions(1)), "{error}");
    }

    let mut record: Value = serde_json::from_str(RECORD).unwrap();
    record["simulation_version"] = json!(SIMULATION_VERSION + 1);
    record["hashes"][0] = json!("0123456789abcdef");
    folder.write("run.hashes", record.to_string());
    folder.fails(1, line, &versions(SIMULATION_VERSION + 1));
}
