//! Parses a scene, and checks all that can be checked without a world.

use super::error::{Result, SceneError, SceneErrorKind, require};
use super::numbering::{BodyNames, Ids};
use super::records::{BodyRecord, CompoundRecord, GroupRecord, JointRecord, SceneRecord, Span};
use super::values::Whole;
use super::version::{UNNAMED_VERSION, VERSION};
use super::{place, script};
use crate::builders::Rules;
use crate::error::check;
use crate::{BodyType, Error, Settings};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use std::collections::btree_map::Entry;
use std::ops::Range;

/// The most of a parser's message that is shown, in characters. It may quote a value of any length.
const LONGEST_CAUSE: usize = 600;

/// A scene that has been checked. Its bodies and joints are parsed again from the text, one at a time, when needed.
#[derive(Clone)]
pub struct Parsed {
    /// Plain JSON, in the lines and columns of the file.
    pub text: String,
    pub rules: Rules,
    pub version: u32,
    pub dt: f32,
    pub steps: u64,
    pub groups: Vec<GroupRecord>,
    pub compounds: Vec<CompoundRecord>,
    /// Where each is in `text`.
    pub bodies: Vec<Range<usize>>,
    pub joints: Vec<Range<usize>>,
    pub keys: BodyNames,
    /// By step, and then in file order.
    pub actions: Vec<script::Action>,
}

/// `text` is plain JSON.
pub fn read(text: String) -> Result<Parsed> {
    let record = parse_scene(&text).map_err(|error| error.located(&text))?;
    let ranges = |spans: &Option<Vec<Span>>| spans.iter().flatten().map(|span| span.range_in(&text)).collect();
    let mut settings = Settings::default();
    record.options.apply(&mut settings, &Ids::default())?;
    let mut scene = Parsed {
        bodies: ranges(&record.bodies),
        joints: ranges(&record.joints),
        text,
        rules: settings.rules,
        dt: record.dt.unwrap_or(1.0 / 60.0),
        steps: record.steps.map_or(600, u64::from),
        version: record.version.map_or(UNNAMED_VERSION, u32::from),
        groups: record.groups.unwrap_or_default(),
        compounds: record.compounds.unwrap_or_default(),
        keys: BodyNames::default(),
        actions: Vec::new(),
    };
    scene.check().map_err(|error| error.located(&scene.text))?;
    let actions = script::read(record.actions.unwrap_or_default(), &scene.keys);
    scene.actions = actions.map_err(|error| error.located(&scene.text))?;
    Ok(scene)
}

pub fn check_dt(dt: f32) -> Result<()> {
    check::time_step("dt", dt).map_err(|error| SceneError::refused(error).within("dt"))
}

fn parse_scene(text: &str) -> Result<SceneRecord> {
    #[derive(Deserialize)]
    struct Versioned {
        version: Whole<u32>,
    }

    let record = parse::<SceneRecord>(text, 0..text.len());
    // A newer format's new keys are not the fault to report.
    let version = match &record {
        Ok(record) => record.version,
        Err(_) => serde_json::from_str::<Versioned>(text).ok().map(|found| found.version),
    };
    match version.map_or(UNNAMED_VERSION, u32::from) {
        0 => Err(SceneError::invalid("versions count from 1").within("version")),
        1..=VERSION => record,
        newer => Err(SceneError::new(SceneErrorKind::NewerVersion(newer)).within("version")),
    }
}

fn parse<T: DeserializeOwned>(text: &str, range: Range<usize>) -> Result<T> {
    let part = &text[range.clone()];
    serde_json::from_str(part).map_err(|error| {
        SceneError::invalid(reword(&error)).at(text, range.start + place::offset_of_error(part, &error))
    })
}

/// The parser's message in the words of the format, and without its place.
fn reword(error: &serde_json::Error) -> String {
    const WORDS: [(&str, &str); 11] = [
        ("invalid type: map", "found an object"),
        ("invalid type: sequence", "found a list"),
        ("invalid type: ", "found "),
        ("invalid value: ", "found "),
        ("invalid length", "found a list of"),
        ("expected f32", "expected a number"),
        ("expected f64", "expected a number"),
        ("expected a sequence", "expected a list"),
        (
            "expected value",
            "expected a JSON value: a finite number, a \"string\", true, false, null, a list or an object",
        ),
        ("key must be a string", "expected a key in double quotes"),
        ("EOF while parsing", "the file ends in the middle of"),
    ];
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
    let printable = cause.chars().take(LONGEST_CAUSE).map(|c| if c.is_control() { '\u{FFFD}' } else { c });
    WORDS.iter().fold(printable.collect(), |cause: String, (theirs, ours)| cause.replacen(theirs, ours, 1))
}

impl Parsed {
    pub fn body_record(&self, index: usize) -> Result<BodyRecord> {
        parse(&self.text, self.bodies[index].clone())
    }

    pub fn joint_record(&self, index: usize) -> Result<JointRecord> {
        parse(&self.text, self.joints[index].clone())
    }

    /// Reads every item once, and collects the names.
    fn check(&mut self) -> Result<()> {
        check_dt(self.dt)?;
        self.rules.check().map_err(|error| match error {
            Error::InvalidValue { name, .. } => SceneError::refused(error).within(name),
            _ => SceneError::refused(error),
        })?;
        let ids = Ids::stand_ins(self.groups.len(), self.compounds.len(), self.bodies.len());
        for (index, group) in self.groups.iter().enumerate() {
            group.to_group(&ids).map_err(|error| error.within_item("groups", index))?;
        }
        for (index, compound) in self.compounds.iter().enumerate() {
            compound.to_compound(&ids).map_err(|error| error.within_item("compounds", index))?;
        }
        for index in 0..self.bodies.len() {
            self.check_body(index, &ids).map_err(|error| error.within_item("bodies", index))?;
        }
        for index in 0..self.joints.len() {
            let joint = self.joint_record(index)?.to_joint(&self.keys, &ids);
            joint.map(drop).map_err(|error| error.within_item("joints", index))?;
        }
        Ok(())
    }

    fn check_body(&mut self, index: usize, ids: &Ids) -> Result<()> {
        let record = self.body_record(index)?;
        self.keys.kinematic.push(record.to_body(ids, self.version)?.options.kind == BodyType::Kinematic);
        record.to_character(ids)?;
        let Some(name) = record.name else { return Ok(()) };
        require(!name.is_empty(), "a name may not be empty").map_err(|error| error.within("name"))?;
        match self.keys.names.entry(name) {
            Entry::Vacant(entry) => {
                entry.insert(index);
                Ok(())
            }
            Entry::Occupied(entry) => {
                let cause = format!("duplicate name: bodies[{}] is already named {:?}", entry.get(), entry.key());
                Err(SceneError::invalid(cause).within("name"))
            }
        }
    }
}
