//! Checks the golden hashes on this platform, or with `renew` records them again.

use skerry2d::SIMULATION_VERSION;
use skerry2d_tests::{Way, goldens, portrait, scenes};
use std::process::ExitCode;

fn main() -> ExitCode {
    let result = match std::env::args().nth(1).as_deref() {
        None => return check(),
        Some("renew") => renew(),
        Some("fixture") => write_fixture(),
        Some(_) => Err("usage: goldens [renew | fixture]".into()),
    };
    result.inspect_err(|cause| eprintln!("{cause}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

/// wasm32 cannot print, so the exit status is the place, from 1, of the first scene that differs.
fn check() -> ExitCode {
    for (place, scene) in (1..).zip(&scenes::ALL) {
        let threaded = Way { threads: 3, pack_size: Some(20), ..Way::PLAIN };
        for way in goldens::portable_ways().chain(cfg!(not(target_arch = "wasm32")).then_some(threaded)) {
            if let Err(cause) = goldens::check(scene, &way.run(scene)) {
                eprintln!("{way:?}: {cause}");
                return ExitCode::from(place);
            }
        }
        println!("{}: equal on {}", scene.name, skerry2d::testing::simd_levels().join(", "));
    }
    ExitCode::SUCCESS
}

fn renew() -> Result<(), String> {
    let lines: Vec<String> = scenes::ALL.iter().map(|scene| goldens::line(scene, &Way::PLAIN.run(scene))).collect();
    let text = goldens::renewed(goldens::RECORDED, SIMULATION_VERSION, &lines)?;
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/goldens.txt");
    std::fs::write(path, text).map_err(|error| format!("{path}: {error}"))
}

/// Writes the snapshot that stands for the present format, and its portrait, unless there is one.
fn write_fixture() -> Result<(), String> {
    let world = scenes::showcase();
    let bytes = world.snapshot().to_bytes();
    let stem = format!("{}/fixtures/snapshot-format-{}", env!("CARGO_MANIFEST_DIR"), bytes[8]);
    create(&format!("{stem}.bin"), &bytes)?;
    create(&format!("{stem}.json"), format!("{}\n", portrait::of(&world)).as_bytes())
}

fn create(path: &str, bytes: &[u8]) -> Result<(), String> {
    let written = std::fs::File::create_new(path).and_then(|mut file| std::io::Write::write_all(&mut file, bytes));
    written.map_err(|error| format!("{path}: {error}"))
}
