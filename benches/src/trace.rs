//! The state of the named bodies and the events of a step, as JSON.

use crate::failure::{Failure, Outcome};
use crate::output::{hex, json_line};
use crate::simulation::Simulation;
use serde::{Deserialize, Serialize, Serializer};
use skerry2d::scene::Script;
use skerry2d::scene::files::{self, Target};
use skerry2d::{BodyId, BodyRef, Event, Interaction, InteractionKind};
use std::fs::File;
use std::io::{self, BufReader, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

#[derive(Serialize)]
pub struct BodyState {
    position: [f64; 2],
    angle: f64,
    velocity: [f32; 2],
    angular_velocity: f32,
    asleep: bool,
}

impl BodyState {
    pub fn of(body: &BodyRef) -> Self {
        Self {
            position: body.precise_position().into(),
            angle: body.precise_angle(),
            velocity: body.velocity().into(),
            angular_velocity: body.angular_velocity(),
            asleep: body.is_asleep(),
        }
    }
}

/// The state of each named body that still exists, by name and in file order.
pub struct NamedBodies<'a>(pub &'a Simulation);

impl Serialize for NamedBodies<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Simulation { world, script, .. } = self.0;
        let state = |(name, id)| Some((name, BodyState::of(&world.body(id).ok()?)));
        serializer.collect_map(script.named_bodies().filter_map(state))
    }
}

/// A body by its name if it has one, and else by its index in the scene.
#[derive(Serialize)]
#[serde(untagged)]
enum Label<'a> {
    Name(&'a str),
    Index(Option<usize>),
}

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
enum EventRecord<'a> {
    Begin { kind: &'static str, a: Label<'a>, b: Label<'a> },
    End { kind: &'static str, a: Label<'a>, b: Label<'a> },
    Hit { a: Label<'a>, b: Label<'a>, point: [f64; 2], normal: [f32; 2], speed: f32 },
    Sleep { body: Label<'a> },
    Wake { body: Label<'a> },
    JointBroke { joint: usize, user_data: u64 },
    Diverged { body: Label<'a> },
    // From an engine that is newer than this command.
    Other { description: String },
}

impl<'a> EventRecord<'a> {
    fn of(event: &Event, script: &'a Script) -> Self {
        let label = |body: BodyId| script.name(body).map_or_else(|| Label::Index(script.index(body)), Label::Name);
        match *event {
            Event::Begin(Interaction { kind, bodies: [a, b], .. }) => {
                Self::Begin { kind: kind_name(kind), a: label(a), b: label(b) }
            }
            Event::End(Interaction { kind, bodies: [a, b], .. }) => {
                Self::End { kind: kind_name(kind), a: label(a), b: label(b) }
            }
            Event::Hit(hit) => {
                let [a, b] = hit.bodies.map(label);
                Self::Hit { a, b, point: hit.point.into(), normal: hit.normal.into(), speed: hit.speed }
            }
            Event::Sleep(body) => Self::Sleep { body: label(body) },
            Event::Wake(body) => Self::Wake { body: label(body) },
            Event::JointBroke { joint, user_data, .. } => Self::JointBroke { joint: joint.index(), user_data },
            Event::Diverged(body) => Self::Diverged { body: label(body) },
            _ => Self::Other { description: format!("{event:?}") },
        }
    }
}

fn kind_name(kind: InteractionKind) -> &'static str {
    match kind {
        InteractionKind::Collision => "collision",
        InteractionKind::Sensor => "sensor",
        InteractionKind::Fluid => "fluid",
        _ => "other",
    }
}

/// A file that gains a line after each step. It is written in place, so that a run that fails leaves its story.
pub struct Trace {
    path: PathBuf,
    /// None once its reader has left.
    file: Option<BufWriter<File>>,
    /// Whether the run has other files to write, and so goes on without a reader.
    outlives_reader: bool,
}

impl Trace {
    /// Starts a trace after step `resumed`. The lines that the file has up to that step stay.
    pub fn create(path: &Path, resumed: u64, outlives_reader: bool) -> Outcome<Self> {
        let opened = Target::of(path).and_then(|target| match target {
            Target::Stream(path) => files::open_stream(&path),
            Target::File(path) if resumed == 0 => File::create(path),
            Target::File(path) => open_after(&path, resumed),
        });
        let file = opened.map_err(|error| Failure::bad_file(path, error))?;
        Ok(Self { path: path.to_owned(), file: Some(BufWriter::new(file)), outlives_reader })
    }

    pub fn add(&mut self, simulation: &Simulation) -> Outcome {
        #[derive(Serialize)]
        struct Line<'a> {
            step: u64,
            hash: String,
            bodies: NamedBodies<'a>,
            events: Vec<EventRecord<'a>>,
        }

        let Some(file) = &mut self.file else { return Ok(()) };
        let Simulation { world, script, step, .. } = simulation;
        let events = world.events().iter().map(|event| EventRecord::of(event, script)).collect();
        let line = Line { step: *step, hash: hex(world.state_hash()), bodies: NamedBodies(simulation), events };
        file.write_all(json_line(&line)?.as_bytes()).or_else(|error| self.meet(error))
    }

    pub fn finish(mut self) -> Outcome {
        self.file.as_mut().map_or(Ok(()), Write::flush).or_else(|error| self.meet(error))
    }

    fn meet(&mut self, error: io::Error) -> Outcome {
        self.file = None;
        match error.kind() {
            io::ErrorKind::BrokenPipe if self.outlives_reader => Ok(()),
            io::ErrorKind::BrokenPipe => Err(Failure::ReaderLeft),
            _ => Err(Failure::Failed(format!("{}: {error}", self.path.display()))),
        }
    }
}

/// Opens a trace to go on after `last_step`. Later steps are about to be taken again, so their lines go.
fn open_after(path: &Path, last_step: u64) -> io::Result<File> {
    #[derive(Deserialize)]
    struct Numbered {
        step: u64,
    }

    let mut file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
    let mut lines = serde_json::Deserializer::from_reader(BufReader::new(&file)).into_iter::<Numbered>();
    let mut end = 0;
    while lines.next().is_some_and(|line| line.is_ok_and(|line| line.step <= last_step)) {
        end = lines.byte_offset() as u64;
    }
    // The newline is written again, in case a run ended just before it.
    file.set_len(end)?;
    file.seek(SeekFrom::End(0))?;
    file.write_all(if end > 0 { b"\n" } else { b"" })?;
    Ok(file)
}
