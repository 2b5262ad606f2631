//! The hashes that every platform must reach, for one `SIMULATION_VERSION`.

use crate::scenes::Scene;
use crate::{Order, Restores, Trace, Way};
use skerry2d::{SIMULATION_VERSION, testing};

/// The text of `goldens.txt`: a line for the version, then one for each scene.
pub const RECORDED: &str = include_str!("../goldens.txt");

const CHECKPOINTS: usize = 5;
const HEADING: &str = "simulation version";

/// A scene's line: its name, then a step and its hash for each checkpoint.
pub fn line(scene: &Scene, trace: &Trace) -> String {
    let steps = (1..=CHECKPOINTS).map(|checkpoint| checkpoint * trace.hashes.len() / CHECKPOINTS);
    steps.fold(scene.name.into(), |line, step| format!("{line} {step}:{:016x}", trace.hashes[step - 1]))
}

/// Compares a run with the recorded hashes.
///
/// # Errors
/// Both lines, if they differ.
pub fn check(scene: &Scene, trace: &Trace) -> Result<(), String> {
    if version(RECORDED) != Some(SIMULATION_VERSION) {
        return Err(format!("the goldens are not those of simulation version {SIMULATION_VERSION}: renew them"));
    }
    let (found, golden) = (line(scene, trace), recorded_line(RECORDED, scene.name).unwrap_or("none"));
    if found == golden { Ok(()) } else { Err(format!("results have changed\n  golden: {golden}\n  found:  {found}")) }
}

/// The ways that need no second thread: every vector level, and one with other packs and restores through bytes.
pub fn portable_ways() -> impl Iterator<Item = Way> {
    let restored =
        Way { pack_size: Some(20), order: Order::Reversed, restores: Restores::ThroughBytes(0.02), ..Way::PLAIN };
    testing::simd_levels().into_iter().map(|level| Way { level: Some(level), ..Way::PLAIN }).chain([restored])
}

/// The text that replaces `old`, given each scene's [`line()`].
///
/// # Errors
/// If a recorded line would change, and `new_version` is not above the recorded one. New scenes may be added.
pub fn renewed(old: &str, new_version: u32, lines: &[String]) -> Result<String, String> {
    let name = |line: &str| line.split(' ').next().unwrap_or_default().to_owned();
    let changed = lines.iter().find(|line| recorded_line(old, &name(line)).is_some_and(|golden| golden != *line));
    match (version(old), changed) {
        (Some(recorded), _) if recorded > new_version => Err(format!("the goldens are of a later version, {recorded}")),
        (Some(recorded), Some(line)) if recorded == new_version => {
            Err(format!("the results of `{}` have changed: if that is meant, raise SIMULATION_VERSION", name(line)))
        }
        _ => Ok(format!("{HEADING} {new_version}\n{}\n", lines.join("\n"))),
    }
}

fn version(text: &str) -> Option<u32> {
    recorded_line(text, HEADING)?[HEADING.len()..].trim().parse().ok()
}

fn recorded_line<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    text.lines().find(|line| line.strip_prefix(name).is_some_and(|rest| rest.starts_with(' ')))
}
