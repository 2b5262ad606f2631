//! The native side of the tests that play in lockstep with a browser.
//!
//! `lockstep record` prints the determinism suite as JSON. `lockstep resume STEPS` reads a snapshot from its standard
//! input, takes that many steps, and prints the hash.

use serde_json::{Value, json};
use skerry2d::Snapshot;
use skerry2d_tests::Way;
use skerry2d_tests::scenes::{self, Scene};
use std::error::Error;
use std::io::Read;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match &arguments[..] {
        [mode] if mode == "record" => println!("{}", Value::from_iter(scenes::ALL.iter().map(record))),
        [mode, steps] if mode == "resume" => println!("{:016x}", resume(steps.parse()?)?),
        _ => return Err("usage: lockstep record | lockstep resume STEPS".into()),
    }
    Ok(())
}

/// A scene's edits are Rust, which a browser cannot run. So a step that follows one comes with the edited state.
fn record(scene: &Scene) -> Value {
    let hex = |bytes: &[u8]| bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>();
    let mut world = Way::PLAIN.world();
    (scene.build)(&mut world).expect("the suite's scenes build");
    let mut last = Vec::new();
    let mut steps = Vec::new();
    for _ in 0..scene.steps {
        scene.edit(&mut world);
        let edited = world.snapshot().to_bytes();
        // The hook reads these, and JavaScript's numbers would round the largest.
        let rules = world.shapes().filter(|shape| shape.user_data() % 4 != 0);
        let rules: Value = rules.map(|shape| json!([shape.id().index(), shape.user_data() % 4])).collect();
        let start = (edited != last).then(|| json!({ "snapshot": hex(&edited), "rules": rules }));
        Scene::step(&mut world);
        last = world.snapshot().to_bytes();
        steps.push(
            json!({ "start": start, "hash": format!("{:016x}", world.state_hash()), "events": world.events().len() }),
        );
    }
    json!({ "name": scene.name, "steps": steps, "end": hex(&last) })
}

fn resume(steps: u32) -> Result<u64, Box<dyn Error>> {
    let mut bytes = Vec::new();
    std::io::stdin().read_to_end(&mut bytes)?;
    let mut world = Way::PLAIN.world();
    world.restore(&Snapshot::from_bytes(&bytes)?);
    (0..steps).try_for_each(|_| world.step(skerry2d_tests::DT))?;
    Ok(world.state_hash())
}
