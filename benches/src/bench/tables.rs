//! A benchmark's results as tables for people, and as comma-separated values.

use super::results::{Row, by_scene};
use crate::timing::Phases;

type Cell = (&'static str, String);

pub fn text(rows: &[Row]) -> String {
    let percent = |share: f64| format!("{:.0}%", 100.0 * share);
    let known = |text: Option<String>| text.unwrap_or_else(|| "-".into());
    let compared = rows.iter().any(|row| row.change.is_some());
    let times = table(rows, |row| {
        let mut cells = vec![
            ("bodies", row.middle.bodies.to_string()),
            ("mean ms", format!("{:.3}", row.middle.mean_ms)),
            ("median", format!("{:.3}", row.middle.median_ms)),
            ("p99", format!("{:.3}", row.middle.p99_ms)),
            ("noise", known((row.rounds_ms.len() > 1).then(|| percent(row.noise())))),
            ("speed-up", known(row.speedup.map(|speedup| format!("{speedup:.2}")))),
            ("efficiency", known(row.efficiency.map(percent))),
            ("peak MB", known(row.middle.peak_bytes.map(|bytes| format!("{:.1}", bytes as f64 / 1e6)))),
            ("hash", row.middle.hash.clone()),
        ];
        cells.extend(compared.then(|| ("change", known(row.change.map(|change| format!("{:+.1}%", 100.0 * change))))));
        cells
    });
    let phases = table(rows, |row| {
        let mut cells = phase_cells(row, |ms| format!("{ms:.3}"));
        cells.extend([
            ("serial", format!("{:.3}", row.middle.serial_ms)),
            ("largest island", percent(row.middle.largest_island_share)),
        ]);
        cells
    });
    let simd = rows.first().map_or("", |row| &row.middle.simd);
    format!("Time per step ({simd})\n{times}\nPhases, in ms\n{phases}{}", projections(rows))
}

/// A line for each scene, or nothing if none was projected.
fn projections(rows: &[Row]) -> String {
    let firsts: Vec<&Row> =
        by_scene(rows).map(|rows| &rows[0]).filter(|row| !row.projected_speedups.is_empty()).collect();
    let Some(first) = firsts.first() else { return String::new() };
    let headings = first.projected_speedups.keys().map(|threads| format!("on {threads}"));
    let mut lines = vec![Vec::from_iter(["scene".to_owned()].into_iter().chain(headings))];
    for row in firsts {
        let speedups = row.projected_speedups.values().map(|speedup| format!("{speedup:.2}"));
        lines.push([row.scene.clone()].into_iter().chain(speedups).collect());
    }
    format!("\nSpeed-ups that are projected, and not measured\n{}", aligned(&lines))
}

fn phase_cells(row: &Row, show: fn(f64) -> String) -> Vec<Cell> {
    Phases::NAMES.into_iter().zip(row.middle.phases.values().map(show)).collect()
}

/// The headings, and then each row's values.
fn lines(rows: &[Row], cells: impl Fn(&Row) -> Vec<Cell>) -> Vec<Vec<String>> {
    let headings = rows.first().map(|row| cells(row).into_iter().map(|(heading, _)| heading.to_owned()).collect());
    headings
        .into_iter()
        .chain(rows.iter().map(|row| cells(row).into_iter().map(|(_, value)| value).collect()))
        .collect()
}

fn table(rows: &[Row], cells: impl Fn(&Row) -> Vec<Cell>) -> String {
    aligned(&lines(rows, |row| {
        [vec![("scene", row.scene.clone()), ("threads", row.middle.threads.to_string())], cells(row)].concat()
    }))
}

fn aligned(lines: &[Vec<String>]) -> String {
    let mut text = String::new();
    for line in lines {
        for (column, cell) in line.iter().enumerate() {
            let width = lines
                .iter()
                .filter_map(|line| line.get(column))
                .map(|cell| cell.chars().count())
                .max()
                .unwrap_or_default();
            text += &if column == 0 { format!("{cell:width$}") } else { format!("  {cell:>width$}") };
        }
        text.push('\n');
    }
    text
}

pub fn csv(rows: &[Row]) -> String {
    let known = |value: Option<f64>| value.map(|value| value.to_string()).unwrap_or_default();
    let cells = |row: &Row| {
        let run = vec![
            ("scene", quoted(&row.scene)),
            ("scale", row.scale.to_string()),
            ("bodies", row.middle.bodies.to_string()),
            ("steps", row.middle.steps.to_string()),
            ("threads", row.middle.threads.to_string()),
            ("simd", row.middle.simd.clone()),
            ("mean_ms", row.middle.mean_ms.to_string()),
            ("median_ms", row.middle.median_ms.to_string()),
            ("p99_ms", row.middle.p99_ms.to_string()),
        ];
        let derived = vec![
            ("noise", row.noise().to_string()),
            ("speedup", known(row.speedup)),
            ("efficiency", known(row.efficiency)),
            ("sequential_share", row.sequential_share.to_string()),
            ("speedup_cap", known(row.speedup_cap)),
            ("largest_island_share", row.middle.largest_island_share.to_string()),
            ("peak_bytes", known(row.middle.peak_bytes.map(|bytes| bytes as f64))),
            ("change", known(row.change)),
            ("hash", row.middle.hash.clone()),
            ("parallel_collision", row.middle.parallel_collision.to_string()),
            ("serial_ms", row.middle.serial_ms.to_string()),
            ("speedup_on_8", known(row.speedup_on_8)),
            ("speedup_on_16", known(row.speedup_on_16)),
        ];
        [run, phase_cells(row, |ms| ms.to_string()), derived].concat()
    };
    lines(rows, cells).into_iter().map(|line| line.join(",") + "\n").collect()
}

/// A spreadsheet runs a cell that begins as a formula does, even in quotes, unless an apostrophe comes first.
fn quoted(text: &str) -> String {
    let text = if text.starts_with(['=', '+', '-', '@', '\t', '\r']) { format!("'{text}") } else { text.to_owned() };
    if text.contains([',', '"', '\n', '\r']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
}
