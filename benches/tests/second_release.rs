//! The `--save` files that the second release wrote. They are never written again.

#[allow(dead_code, reason = "the other test files use the rest")]
mod support;

use support::Folder;

/// That of `run --steps 60`, for the scene of the first release's tests.
#[test]
fn a_save_knows_its_scene() {
    let folder = Folder::new("origin");
    folder.write("scene.json", include_str!("fixtures/first-release.json"));
    folder.write("run.save", include_bytes!("fixtures/second-release.save"));
    let [summary, remarks] = folder.exits(0, "run scene.json --resume run.save");
    assert!(summary.contains("steps 120,"), "{summary}");
    assert!(remarks.contains("simulation version 2") && !remarks.contains("another state"), "{remarks}");
    folder.fails(2, "run drop.json --resume run.save", "saved from another scene");
}

/// That of `run --steps 20`. The chain then weighed seven times what it covers.
#[test]
fn a_save_with_a_rounded_chain_goes_on() {
    let folder = Folder::new("rounded");
    folder.write("scene.json", include_str!("fixtures/rounded.json"));
    folder.write("run.save", include_bytes!("fixtures/rounded.save"));
    let bodies = &folder.json("run scene.json --resume run.save")["bodies"];
    for (name, height) in [("chain", 0.0), ("block", 1.0)] {
        assert!((bodies[name]["position"][1].as_f64().unwrap() - height).abs() < 0.01, "{bodies}");
    }
}
