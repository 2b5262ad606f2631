//! A benchmark's results as an SVG picture: a panel for each scene, and in it a bar of phases for each thread count.

use super::results::{Row, by_scene, ratio};
use crate::timing::Phases;

/// From Okabe and Ito's palette, which colour-blind readers can tell apart. In the order of [`Phases::NAMES`].
const COLOURS: [&str; 6] = ["#e69f00", "#d55e00", "#009e73", "#0072b2", "#cc79a7", "#999999"];

const WIDTH: f64 = 760.0;
const MARGIN: f64 = 16.0;
const LINE: f64 = 22.0;
const BAR_LEFT: f64 = 100.0;
const BAR_LENGTH: f64 = 480.0;
const BAR_HEIGHT: f64 = 16.0;

/// Shapes, laid down the page a line at a time.
struct Page {
    svg: String,
    /// The top of the current line.
    top: f64,
}

impl Page {
    fn text(&mut self, x: f64, weight: &str, text: &str) {
        let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace(char::is_control, " ");
        self.svg += &format!("<text x=\"{x:.1}\" y=\"{}\" font-weight=\"{weight}\">{text}</text>\n", self.top + 13.0);
    }

    fn bar(&mut self, x: f64, length: f64, colour: &str) {
        let place = format!("x=\"{x:.1}\" y=\"{}\" width=\"{length:.1}\" height=\"{BAR_HEIGHT}\"", self.top);
        self.svg += &format!("<rect {place} fill=\"{colour}\"/>\n");
    }

    fn legend(&mut self) {
        for (k, (phase, colour)) in Phases::NAMES.into_iter().zip(COLOURS).enumerate() {
            let x = MARGIN + 115.0 * k as f64;
            self.bar(x, BAR_HEIGHT, colour);
            self.text(x + BAR_HEIGHT + 6.0, "normal", phase);
        }
        self.top += LINE;
    }

    /// Each panel has its own scale: scenes differ too much to share one.
    fn panel(&mut self, rows: &[Row]) {
        let longest = rows.iter().map(|row| row.middle.mean_ms).max_by(f64::total_cmp).unwrap_or_default();
        let length_per_ms = ratio(BAR_LENGTH, longest).unwrap_or_default();
        self.top += LINE / 2.0;
        self.text(MARGIN, "bold", &format!("{}, {} bodies", rows[0].scene, rows[0].middle.bodies));
        self.top += LINE;
        for row in rows {
            let threads = row.middle.threads;
            self.text(MARGIN, "normal", &format!("{threads} thread{}", if threads == 1 { "" } else { "s" }));
            let mut x = BAR_LEFT;
            for (ms, colour) in row.middle.phases.values().into_iter().zip(COLOURS) {
                self.bar(x, ms * length_per_ms, colour);
                x += ms * length_per_ms;
            }
            let speedup = row.speedup.filter(|_| threads > 1).map(|speedup| format!(", {speedup:.2}x"));
            self.text(x + 8.0, "normal", &format!("{:.3} ms{}", row.middle.mean_ms, speedup.unwrap_or_default()));
            self.top += LINE;
        }
    }
}

pub fn svg(rows: &[Row]) -> String {
    let mut page = Page { svg: String::new(), top: MARGIN };
    let simd = rows.first().map_or("", |row| &row.middle.simd);
    page.text(MARGIN, "bold", &format!("Mean time per step by phase, and speed-up over one thread ({simd})"));
    page.top += LINE;
    page.legend();
    by_scene(rows).for_each(|rows| page.panel(rows));
    let height = page.top + MARGIN;
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{height}\" viewBox=\"0 0 {WIDTH} {height}\" \
         font-family=\"sans-serif\" font-size=\"13\">\n<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n{}</svg>\n",
        page.svg
    )
}
