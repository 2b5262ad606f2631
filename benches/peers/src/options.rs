//! The command line.

use clap::builder::RangedU64ValueParser;
use clap::{Command, arg, value_parser};

/// Box2D would silently use this many if asked for more.
const MAX_THREADS: u64 = 32;
/// With so many, five thread counts take under ten minutes even if no engine gains from any.
const SCALING_STEPS: u32 = 150;

pub struct Options {
    pub scenes: Vec<String>,
    pub threads: Vec<usize>,
    pub rounds: usize,
    pub steps: Option<u32>,
    pub scale: f64,
    pub parallel_collision: bool,
}

impl Options {
    pub fn parse() -> Self {
        let count = |most| RangedU64ValueParser::<usize>::new().range(1..=most);
        let matches = Command::new("peers")
            .bin_name("benches/peers/run")
            .about("Races Skerry against Box2D and Rapier")
            .args([
                arg!([SCENE] ... "Built-in scenes [default: all]"),
                arg!(--threads <LIST> "Thread counts")
                    .value_parser(count(MAX_THREADS))
                    .value_delimiter(',')
                    .default_value("1,2"),
                arg!(--rounds <N> "Runs of each engine").value_parser(count(1000)).default_value("3"),
                arg!(--steps <N> "Steps in a run [default: the scene's]").value_parser(value_parser!(u32).range(2..)),
                arg!(--scale <N> "Multiply the bodies by about this")
                    .value_parser(value_parser!(f64))
                    .default_value("1"),
                arg!(--"parallel-collision" "Give Skerry that option"),
                arg!(--scaling "Race one short round on 1, 2, 4, 8 and 16 threads, as far as there are cores")
                    .conflicts_with_all(["threads", "rounds", "steps"]),
            ])
            .get_matches();
        let given = Self {
            scenes: matches.get_many("SCENE").into_iter().flatten().cloned().collect(),
            threads: matches.get_many("threads").into_iter().flatten().copied().collect(),
            rounds: *matches.get_one("rounds").expect("it has a default"),
            steps: matches.get_one("steps").copied(),
            scale: *matches.get_one("scale").expect("it has a default"),
            parallel_collision: matches.get_flag("parallel-collision"),
        };
        if !matches.get_flag("scaling") {
            return given;
        }
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let threads = [1, 2, 4, 8, 16].into_iter().filter(|&threads| threads <= cores).collect();
        Self { threads, rounds: 1, steps: Some(SCALING_STEPS), parallel_collision: true, ..given }
    }
}
