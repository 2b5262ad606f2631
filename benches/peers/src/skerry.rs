//! Skerry runs as the `skerry` command, so that it gets none of the flags that the peers are built with.

use crate::scene::Pose;
use crate::{Result, Run};
use serde::Deserialize;
use serde_json::value::RawValue;
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;
use std::process::{self, Command};

pub struct Skerry {
    program: PathBuf,
    parallel_collision: bool,
}

/// A scene in a temporary file.
pub struct Prepared<'a> {
    skerry: &'a Skerry,
    file: PathBuf,
}

impl Skerry {
    /// The command that `SKERRY` names, or else the one beside this program.
    pub fn find(parallel_collision: bool) -> Result<Self> {
        let beside = std::env::current_exe()?.with_file_name(format!("skerry{}", std::env::consts::EXE_SUFFIX));
        Ok(Self { program: std::env::var_os("SKERRY").map_or(beside, PathBuf::from), parallel_collision })
    }

    /// The built-in scenes of these names, or all the benchmarks if there are no names.
    pub fn choose_scenes(&self, names: &[String]) -> Result<Vec<String>> {
        let list = output(self.command("scenes"))?;
        let all: Vec<String> = list.lines().filter_map(|line| line.split(' ').next()).map(String::from).collect();
        match names.iter().find(|name| !all.contains(name)) {
            Some(name) => Err(format!("there is no scene {name}: choose from {}", all.join(", ")).into()),
            None if names.is_empty() => Ok(all.into_iter().filter(|name| name != "showcase").collect()),
            None => Ok(names.to_vec()),
        }
    }

    pub fn export(&self, name: &str, scale: f64) -> Result<String> {
        let mut command = self.command("export");
        command.args([name, &format!("--scale={scale}")]);
        output(command)
    }

    pub fn prepare(&self, json: &str) -> Result<Prepared<'_>> {
        let file = std::env::temp_dir().join(format!("skerry-peers-{}.json", process::id()));
        let mut opened = File::create_new(&file).map_err(|error| format!("{}: {error}", file.display()))?;
        let prepared = Prepared { skerry: self, file };
        opened.write_all(name_bodies(json)?.as_bytes())?;
        Ok(prepared)
    }

    fn command(&self, subcommand: &str) -> Command {
        let mut command = Command::new(&self.program);
        command.arg(subcommand);
        command
    }
}

impl Prepared<'_> {
    pub fn run(&self, steps: u32, threads: usize) -> Result<Run> {
        #[derive(Deserialize)]
        struct Report {
            ms_per_step: f64,
            bodies: BTreeMap<usize, Pose>,
        }

        let mut command = self.skerry.command("run");
        command.arg(&self.file).args(["--json", &format!("--steps={steps}"), &format!("--threads={threads}")]);
        command.args(self.skerry.parallel_collision.then_some("--parallel-collision"));
        let Report { ms_per_step, bodies } = serde_json::from_str(&output(command)?)?;
        Ok(Run { ms_per_step, poses: bodies.into_values().collect() })
    }
}

impl Drop for Prepared<'_> {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.file);
    }
}

fn output(mut command: Command) -> Result<String> {
    let output = command.output().map_err(|error| format!("{}: {error}", command.get_program().display()))?;
    if !output.status.success() {
        let complaint = String::from_utf8_lossy(&output.stderr);
        return Err(format!("skerry: {} ({})", complaint.trim().trim_start_matches("error: "), output.status).into());
    }
    Ok(String::from_utf8(output.stdout)?)
}

/// Names each body by its index, because `skerry run` reports only named ones. Numbers stay as they were written.
fn name_bodies(json: &str) -> Result<String> {
    let mut keys: BTreeMap<&str, &RawValue> = serde_json::from_str(json)?;
    let bodies: Vec<&RawValue> = serde_json::from_str(keys.get("bodies").ok_or("the scene has no bodies")?.get())?;
    let name = |(index, body): (usize, &&RawValue)| format!("{{\"name\":\"{index}\",{}", &body.get()[1..]);
    let named: Vec<String> = bodies.iter().enumerate().map(name).collect();
    let named = RawValue::from_string(format!("[{}]", named.join(",\n")))?;
    keys.insert("bodies", &named);
    Ok(serde_json::to_string(&keys)?)
}
