//! `skerry diff`: names what differs between two saved states.

use crate::checkpoint;
use crate::failure::{Failure, Outcome};
use crate::output;
use clap::Parser;
use std::path::PathBuf;

#[derive(Parser)]
pub struct Arguments {
    /// A file of `run --save`, or the bytes of a snapshot
    a: PathBuf,
    /// Another
    b: PathBuf,
    /// The most differences to print
    #[arg(long, value_name = "N", default_value_t = 50)]
    limit: usize,
}

pub fn diff(Arguments { a, b, limit }: &Arguments) -> Outcome {
    let differences = checkpoint::read_snapshot(a)?.diff(&checkpoint::read_snapshot(b)?);
    let count = differences.len();
    if count == 0 {
        return output::print("the states are the same\n");
    }
    output::print(&differences.iter().take(*limit).map(|difference| format!("{difference}\n")).collect::<String>())?;
    let shown = if count > *limit { format!(", of which --limit let {limit} be shown") } else { String::new() };
    Err(Failure::Failed(format!("differences between {} and {}: {count}{shown}", a.display(), b.display())))
}
