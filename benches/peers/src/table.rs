//! The results, as Markdown tables. Rows are printed as they come, because a race is long.

use crate::accuracy::Accuracy;
use crate::{ENGINES, Engine, Entry};
use std::collections::BTreeMap;

const HEADINGS: [&str; 9] =
    ["scene", "threads", "engine", "ms a step", "spread", "overlap mm", "sag mm", "joint gap mm", "lead"];
const WIDTHS: [usize; 9] = [13, 7, 6, 9, 6, 10, 8, 12, 6];

pub struct Table {
    /// For each thread count, Skerry's lead on each scene.
    leads: BTreeMap<usize, Vec<(f64, String)>>,
    /// For each scene and thread count, each engine's time.
    times: Vec<(String, usize, [f64; 3])>,
}

impl Table {
    pub fn start() -> Self {
        print_row(HEADINGS.map(String::from));
        print_row(WIDTHS.map(|width| "-".repeat(width)));
        Self { leads: BTreeMap::new(), times: Vec::new() }
    }

    pub fn add(&mut self, scene: &str, threads: usize, entries: &[Entry; 3]) {
        let [skerry, box2d, rapier] = entries.each_ref().map(|entry| summarise(&entry.times).0);
        self.times.push((scene.into(), threads, [skerry, box2d, rapier]));
        let lead = libm::fmin(box2d, rapier) / skerry;
        for (engine, entry) in ENGINES.into_iter().zip(entries) {
            let (name, lead) = match engine {
                Engine::Skerry => ("Skerry", format!("{lead:.2}x")),
                Engine::Box2d => ("Box2D", String::new()),
                Engine::Rapier => ("Rapier", String::new()),
            };
            let (median, spread) = summarise(&entry.times);
            let (time, spread) = (format!("{median:.3}"), format!("{:.0}%", 100.0 * spread));
            let Accuracy { overlap, sag, joint_gap } = entry.accuracy;
            let [overlap, sag, gap] = [overlap, sag, joint_gap].map(millimetres);
            print_row([scene.into(), threads.to_string(), name.into(), time, spread, overlap, sag, gap, lead]);
        }
        self.leads.entry(threads).or_default().push((lead, scene.into()));
    }

    /// Each engine's speed-up over its own time on one thread, where the race has that.
    fn print_speedups(&self) {
        let alone = |scene: &str| self.times.iter().find(|row| row.0 == scene && row.1 == 1).map(|row| row.2);
        let shared = self.times.iter().filter(|row| row.1 > 1);
        for (index, (row, alone)) in shared.filter_map(|row| Some((row, alone(&row.0)?))).enumerate() {
            if index == 0 {
                println!("\n| speed-up on   | threads | Skerry |  Box2D | Rapier |");
                println!("| ------------- | ------- | ------ | ------ | ------ |");
            }
            let (scene, threads, times) = row;
            let [skerry, box2d, rapier] = [0, 1, 2].map(|engine| alone[engine] / times[engine]);
            println!("| {scene:13} | {threads:7} | {skerry:6.2} | {box2d:6.2} | {rapier:6.2} |");
        }
    }

    pub fn finish(self) {
        self.print_speedups();
        println!("\n| threads | mean lead | least lead | on scene      |");
        println!("| ------- | --------- | ---------- | ------------- |");
        for (threads, leads) in self.leads {
            let mean = libm::exp(leads.iter().map(|&(lead, _)| libm::log(lead)).sum::<f64>() / leads.len() as f64);
            let (least, scene) = leads.iter().min_by(|a, b| a.0.total_cmp(&b.0)).expect("a count has a lead");
            println!("| {threads:7} | {mean:8.2}x | {least:9.2}x | {scene:13} |");
        }
    }
}

/// The median, and the range as a share of it.
fn summarise(times: &[f64]) -> (f64, f64) {
    let mut times = times.to_vec();
    times.sort_by(f64::total_cmp);
    let last = times.len() - 1;
    let median = f64::midpoint(times[last / 2], times[last.div_ceil(2)]);
    (median, (times[last] - times[0]) / median)
}

fn millimetres(metres: Option<f64>) -> String {
    metres.map(|metres| format!("{:.2}", 1e3 * metres)).unwrap_or_default()
}

fn print_row(cells: [String; 9]) {
    let padded: Vec<_> = cells.iter().zip(WIDTHS).map(|(cell, width)| format!("{cell:>width$}")).collect();
    println!("| {} |", padded.join(" | "));
}
