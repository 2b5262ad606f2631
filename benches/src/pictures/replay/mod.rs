//! Records a run, and writes it into one web page with its player.

mod camera;
mod cast;
mod changes;
mod film;
mod losses;
mod travels;

use super::arguments::{Arguments, ColorBy};
use super::common::{BACKGROUND, drawing_failed, escaped};
use super::framing::{Framing, Region};
use crate::failure::Outcome;
use crate::output;
use crate::simulation::Simulation;
use base64::prelude::{BASE64_STANDARD, Engine};
use camera::{Camera, Units};
use cast::Cast;
use film::{Changes, Film};
use losses::Losses;
use serde::Serialize;
use serde_json::json;
use skerry2d::World;
use skerry2d::draw::Class;
use travels::Travels;

const STYLE: &str = include_str!("page/style.css");
const BODY: &str = include_str!("page/body.html");
const SCRIPT: &str = concat!(
    include_str!("page/recording.js"),
    include_str!("page/forms.js"),
    include_str!("page/raster.js"),
    include_str!("page/stage.js"),
    include_str!("page/hover.js"),
    include_str!("page/legend.js"),
    include_str!("page/losses.js"),
    include_str!("page/clock.js"),
    include_str!("page/pointers.js"),
    include_str!("page/keys.js"),
    include_str!("page/controls.js"),
);
/// More than the page's head and the `Summary` take, apart from the scene's name.
const SUNDRIES: usize = 3000;

pub struct Page {
    pub html: String,
    /// What was left out to bound its size.
    pub notice: Option<String>,
}

#[derive(Serialize)]
struct Summary<'a> {
    first_step: u64,
    dt: f32,
    notice: Option<&'a str>,
    /// Why the step after the last could not be taken.
    failure: Option<&'a str>,
    length_unit: &'static str,
    units: Units,
    contact_rows: usize,
    view: [f64; 4],
    y_down: bool,
    typical_size: f64,
    color_by: ColorBy,
    colors: serde_json::Value,
}

/// Takes `simulation` up to `last_step`.
pub fn record(
    mut simulation: Simulation,
    last_step: u64,
    name: &str,
    failure: Option<&str>,
    view: Option<Region>,
    arguments: &Arguments,
) -> Outcome<Page> {
    let first_step = simulation.step;
    let steps = last_step - first_step;
    let framing = Framing::of(&simulation.world, view)?;
    let units = Units::for_size(framing.least_size.clamp(1e-3 * framing.typical_size, framing.typical_size));
    let cast = Cast::of(&simulation, units.length)?;
    let cast_json = script_json(&cast)?;
    let title = escaped(name);
    let limit = (1e6 * arguments.replay_limit) as usize;
    let fixed = SUNDRIES
        + STYLE.len()
        + BODY.len()
        + SCRIPT.len()
        + cast_json.len()
        + title.len()
        + script_json(&failure)?.len();

    // Base64 takes four bytes for three.
    let mut film = Film::new(limit.saturating_sub(fixed) / 4 * 3);
    let mut camera = Camera::new(&cast, units);
    let mut losses = Losses::new(&simulation.world, &cast);
    let mut travels = Travels::new(&framing, &cast);
    let progress = output::progress("recording", steps);
    film.add(0, frame(&simulation.world, &mut camera, &mut losses)?);
    for step in 1..=steps {
        simulation.advance()?;
        losses.watch(step, &simulation.world);
        travels.watch(&simulation.world);
        if step == steps || step.is_multiple_of(film.stride) {
            film.add(step, frame(&simulation.world, &mut camera, &mut losses)?);
        }
        progress.inc(1);
    }

    let stride = film.stride;
    let frames = film.count();
    let film = BASE64_STANDARD.encode(film.into_bytes());
    let notice = notice(stride, frames, steps, arguments.replay_limit, fixed + film.len() > limit);
    let Region { min, max } = view.unwrap_or_else(|| travels.first_view());
    let summary = Summary {
        first_step,
        dt: simulation.dt,
        notice: notice.as_deref(),
        failure,
        length_unit: if simulation.world.units_per_meter() == 1.0 { "m" } else { "units" },
        units,
        contact_rows: camera.tables[2].len(),
        view: [min.x, min.y, max.x, max.y],
        y_down: arguments.y_down,
        typical_size: framing.typical_size,
        color_by: arguments.color_by,
        colors: colors(),
    };
    Ok(Page { html: html(&title, &script_json(&summary)?, &cast_json, &film), notice })
}

fn frame(world: &World, camera: &mut Camera, losses: &mut Losses) -> Outcome<Changes> {
    let [bodies, joints, contacts] = camera.shoot(world)?;
    Ok([bodies, joints, contacts, losses.take_changes()])
}

fn notice(stride: u64, frames: usize, steps: u64, limit: f64, is_over: bool) -> Option<String> {
    let advice = "--replay-limit allows more";
    if is_over && frames <= 2 {
        Some(format!("the replay has only its first and last frames, and even so is over {limit} MB; {advice}"))
    } else {
        let kept = format!("one step in {stride}, {frames} frames of {}", steps + 1);
        (stride > 1).then(|| format!("the replay is thinned to {kept}, to stay within {limit} MB; {advice}"))
    }
}

fn colors() -> serde_json::Value {
    let color = Class::color;
    let island = |index| color(Class::Island(index));
    let is_new = |&index: &usize| (0..index).all(|earlier| island(earlier) != island(index));
    json!({
        "background": BACKGROUND, "islands": (0..).take_while(is_new).map(island).collect::<Vec<_>>(),
        "static": color(Class::Static), "kinematic": color(Class::Kinematic), "dynamic": color(Class::Dynamic),
        "awake": color(Class::Awake), "asleep": color(Class::Asleep), "fluid": color(Class::Fluid),
        "sensor": color(Class::Sensor), "joint": color(Class::Joint), "contact": color(Class::Contact),
    })
}

/// With no `<`, nothing in it can end its element or open a comment.
fn script_json(value: &impl Serialize) -> Outcome<String> {
    Ok(serde_json::to_string(value).map_err(drawing_failed)?.replace('<', "\\u003c"))
}

fn html(title: &str, summary: &str, cast: &str, film: &str) -> String {
    format!(
        r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>
{STYLE}</style>
{BODY}<script id="summary" type="application/json">{summary}</script>
<script id="cast" type="application/json">{cast}</script>
<script id="film" type="text/plain">{film}</script>
<script type="module">
{SCRIPT}</script>
</html>
"#
    )
}
