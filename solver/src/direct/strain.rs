//! Judges what the lanes have made of a joint.
//!
//! An error is too much if it is more than a small share of the joint's size, is not closing, and is more than the motion of its
//! set explains. A blow opens joints for a few steps, and they close by themselves.
//!
//! A *figure* is a set with fewer joints than bodies, such as a ragdoll or a car. It hangs from nothing and has no loop, so no
//! span magnifies the gaps in its joints. It may give as much as its contacts may, and more while it tumbles.

use super::geometry::{Geometry, widened, with_source};
use super::measures::{allowed_error, last_velocity, lever, size, travel};
use super::sets::Sets;
use super::terms::allowed_rates;
use crate::coloring::Link;
use crate::kernels::block::Context;
use crate::lanes::{Float, Record};
use crate::pack::Pack;
use crate::records::joint::{RECORD_OF, RowImpulses, RowKind};
use glam::{Vec2, Vec3};

/// A figure's joints may open this many times as far as others.
const FIGURE_LENIENCY: f32 = 4.0;
/// The direct solve of a net costs more for each joint the more loops it has. So beyond this many, it may give in proportion,
const CHEAP_LOOPS: f32 = 100.0;
/// up to this many times as much.
const NET_LENIENCY: f32 = 10.0;
/// It may open further in a step by this share of the way that its bodies go against each other.
const TUMBLING_SHARE: f32 = 0.5;
/// A motor may be off its speed by this many times the strain that is allowed, and may stray by as much in a second.
const MOTOR_LENIENCY: f32 = 4.0;

/// How many times the usual error a row may have, in a set with so many more joints than bodies.
pub(super) fn leniency(kind: RowKind, loops: i32) -> f32 {
    let for_cost = (loops as f32 / CHEAP_LOOPS).clamp(1.0, NET_LENIENCY);
    if loops < 0 && kind != RowKind::Angle { FIGURE_LENIENCY } else { for_cost }
}

/// A row that the lanes have left with more than the usual error.
pub(super) struct Suspect {
    kind: RowKind,
    link: Link,
    error: f32,
    last_error: f32,
    /// How far its motor is off its speed, beyond what is allowed.
    lag: f32,
}

impl Suspect {
    #[inline(always)]
    pub fn of(kind: RowKind, link: Link, result: &RowImpulses, pack: &Pack, context: &Context) -> Option<Self> {
        let error = result.error();
        let has_motor = (kind != RowKind::Point) & (result.forces[1] != 0.0);
        let last_error = context.inputs.row_impulses[RECORD_OF[kind as usize]][link.item as usize].error();
        // One branch that is seldom taken is faster than several that often are.
        let is_open = (error >= last_error) & (error > allowed_error(kind, link, context));
        if !(is_open | has_motor) {
            return None;
        }
        // A driven point is meant to give.
        let is_driven = || {
            kind == RowKind::Point
                && context.inputs.joints[link.item as usize].point.is_some_and(|point| point.spring.is_some())
        };
        let lag = if has_motor { motor_lag(kind, link, result, pack, context) } else { 0.0 };
        (lag > 0.0 || is_open && !is_driven()).then_some(Self { kind, link, error, last_error, lag })
    }

    /// Whether its set must be solved directly. `commotion` is asked only if that depends on it.
    pub fn is_too_strained(&self, loops: i32, context: &Context, commotion: impl FnOnce() -> Commotion) -> bool {
        let Self { kind, link, error, last_error, lag } = *self;
        let is_figure = loops < 0;
        let allowed = leniency(kind, loops) * allowed_error(kind, link, context);
        if error <= allowed && lag <= 0.0 {
            return false;
        }
        let Commotion { blow, tumbling } = commotion();
        let lever = lever(kind, link, context);
        let explained = (blow + TUMBLING_SHARE * tumbling.only(is_figure)) * context.inputs.tuning.dt / lever;
        // The lanes would throw the bodies of a joint that was opened between the steps, as by a teleport.
        let was_opened = || {
            let explained = tumbling * context.inputs.tuning.dt / lever;
            error_at_start(kind, link, context) > last_error + allowed + explained.only(is_figure)
        };
        lag * lever > blow || error >= last_error.at_least(allowed) + explained || was_opened()
    }
}

fn error_at_start(kind: RowKind, link: Link, context: &Context) -> f32 {
    let drive = context.inputs.joints[link.item as usize].drive(kind);
    let rows = with_source(link, context, |source| Geometry::load(kind, source)).measure([[0.0; 4]; 2]);
    if kind == RowKind::Point { Vec2::new(rows[0].value, rows[1].value).length() } else { drive.overrun(rows[0].value) }
}

/// How far a motor with force to spare is off its speed, beyond what is allowed. At a limit, the limit is judged.
fn motor_lag(kind: RowKind, link: Link, result: &RowImpulses, pack: &Pack, context: &Context) -> f32 {
    let Context { inputs, substep, .. } = context;
    let drive = inputs.joints[link.item as usize].drive(kind);
    let [_, motor, lower, upper] = result.forces;
    if motor.abs() >= 0.999 * drive.max_motor_force || result.error() > 0.0 || lower != 0.0 || upper != 0.0 {
        return 0.0;
    }
    let geometry = with_source(link, context, |source| Geometry::load(kind, source));
    let [row, _] = geometry.measure(link.local.map(|body| travel(body, pack, context)));
    let rate = row.rate(link.local.map(|body| widened(last_velocity(body, pack, context)))) as f32;
    let [least, most] = allowed_rates(drive, row.value, substep.inverse_h, |_| 0.0);
    let target = drive.motor_speed;
    if !(least..=most).contains(&target) {
        return 0.0;
    }
    let straying = size(link, context) / lever(kind, link, context);
    (rate - target).abs() - MOTOR_LENIENCY * inputs.tuning.max_joint_strain * (target.abs() + straying)
}

/// What a set went through in a step, as speeds.
#[derive(Clone, Copy, Debug)]
pub(super) struct Commotion {
    /// If a contact pushed it, the most that any of its bodies' speeds changed.
    blow: f32,
    /// The highest speed of any of its bodies against the first.
    tumbling: f32,
}

/// Each set's commotion in the last solve, found when it is first needed.
#[derive(Default)]
pub(super) struct Commotions {
    /// By set. Both are empty until one is needed.
    is_pushed: Vec<bool>,
    known: Vec<Option<Commotion>>,
}

impl Commotions {
    pub fn forget(&mut self) {
        self.is_pushed.clear();
        self.known.clear();
    }

    pub fn of(&mut self, set: u32, sets: &Sets, pack: &Pack, context: &Context) -> Commotion {
        if self.known.is_empty() {
            self.known.resize(pack.own, None);
            self.is_pushed.resize(pack.own, false);
            for (link, result) in pack.contacts.links().iter().zip(&pack.results.contacts) {
                let [first, second, _] = result.impulses().totals;
                for &set in link.local.iter().filter_map(|&body| sets.set_of.get(body as usize)) {
                    self.is_pushed[set as usize] |= first + second > 0.0;
                }
            }
        }
        *self.known[set as usize].get_or_insert_with(|| {
            let most = |against: &dyn Fn(u32) -> Record| {
                let speed = |&body: &u32| {
                    let start = context.start.at(body);
                    let difference = Vec3::from_slice(&against(body)) - Vec3::from_slice(&start.motion());
                    difference.truncate().length() + difference.z.abs() * start.radius
                };
                sets.bodies(set).iter().map(speed).fold(0.0, Float::at_least)
            };
            let blow =
                if self.is_pushed[set as usize] { most(&|body| last_velocity(body, pack, context)) } else { 0.0 };
            let [x, y, ..] = context.start.at(set).motion();
            Commotion { blow, tumbling: most(&|_| [x, y, 0.0, 0.0]) }
        })
    }
}
