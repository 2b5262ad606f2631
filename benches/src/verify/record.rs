//! The hashes of a run, kept to check another machine or build against.

use crate::failure::{Failure, Outcome};
use crate::input;
use crate::output::hex;
use serde::{Deserialize, Serialize};
use skerry2d::SIMULATION_VERSION;
use std::env::consts::{ARCH, OS};
use std::fmt;
use std::path::Path;

const VERSION: u32 = 1;

#[derive(Deserialize, Serialize)]
pub struct Record {
    version: u32,
    simulation_version: u32,
    /// The release and the kind of machine, for people to read.
    made_by: String,
    /// The scene as built, and then after each step.
    hashes: Vec<String>,
}

impl Record {
    pub fn new(hashes: &[u64]) -> Self {
        Self {
            version: VERSION,
            simulation_version: SIMULATION_VERSION,
            made_by: format!("skerry {} on {ARCH} {OS}", env!("CARGO_PKG_VERSION")),
            hashes: hashes.iter().copied().map(hex).collect(),
        }
    }

    /// Reads a record, which must reach at least to `steps`.
    pub fn read(file: &Path, steps: Option<u64>) -> Outcome<Self> {
        let record: Self = input::read_json(file, VERSION, "a record from `skerry verify --record`")?;
        let is_hash = |hash: &String| hash.len() == 16 && hash.bytes().all(|digit| digit.is_ascii_hexdigit());
        if record.hashes.is_empty() || !record.hashes.iter().all(is_hash) {
            return Err(Failure::bad_file(file, "`hashes` must hold one or more hashes of 16 hexadecimal digits"));
        }
        if steps.is_some_and(|steps| steps > record.steps()) {
            return Err(Failure::bad_file(file, format!("the record ends at step {}", record.steps())));
        }
        Ok(record)
    }

    pub fn steps(&self) -> u64 {
        self.hashes.len() as u64 - 1
    }

    /// An error describes the difference.
    pub fn check(&self, step: u64, hash: u64) -> Result<(), String> {
        let here = hex(hash);
        let recorded = &self.hashes[step as usize];
        if here.eq_ignore_ascii_case(recorded) {
            return Ok(());
        }
        let hint = match (self.simulation_version, step) {
            (SIMULATION_VERSION, 0) => ". That is before any step: is it a record of this scene?".into(),
            (SIMULATION_VERSION, _) => String::new(),
            (theirs, _) => format!(
                ". That has simulation version {theirs}, and this build has {SIMULATION_VERSION}, so they need not \
                 agree: record it again with this build"
            ),
        };
        Err(format!("the hash is {here} here, but {recorded} in {self}{hint}"))
    }
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "the record by {}", self.made_by.escape_debug())
    }
}
