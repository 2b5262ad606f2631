//! The stored fields of each part of a state, by name and as text.
//!
//! A float's `Debug` form is the shortest that reads back to the same bits, so equal text means equal values.

use super::Snapshot;
use super::diff::StatePart;
use super::records::SavedBody;
use super::tagged::Tagged;
use super::write::unexamined_parts;
use crate::InteractionKind;
use crate::state::{Controller, Life, State, Status};
use glam::Vec2;
use skerry2d_solver::{BodyProps, ContactImpulses};

#[derive(Default)]
pub(super) struct Fields(pub Vec<(&'static str, String)>);

impl Fields {
    pub fn add(&mut self, name: &'static str, value: impl std::fmt::Debug) {
        self.add_text(name, &value);
    }

    /// There is one copy of this for all types.
    #[inline(never)]
    fn add_text(&mut self, name: &'static str, value: &dyn std::fmt::Debug) {
        self.0.push((name, format!("{value:?}")));
    }
}

/// Adds a struct's fields under their own names. All must be named, so that a new one is not forgotten: those after
/// `except` are bound for the caller to deal with.
macro_rules! add_fields {
    ($out:ident, $value:expr => $type:ident { $($field:ident),+ } $(except { $($other:ident $(: $skip:tt)?),+ })?) => {
        let $type { $($field,)+ $($($other $(: $skip)?),+)? } = $value;
        $($out.add(stringify!($field), $field);)+
    };
}

/// `index` is where the snapshot's state keeps the part.
pub(super) fn of(snapshot: &Snapshot, part: StatePart, index: u32) -> Fields {
    let state = &snapshot.state;
    let mut out = Fields::default();
    match part {
        StatePart::Settings => state.rules.list(&mut out),
        StatePart::World => world(snapshot, &mut out),
        StatePart::Body(_) => body(state, index, &mut out),
        StatePart::Character(_) => state.characters.get(index).into_iter().for_each(|own| character(own, &mut out)),
        StatePart::Shape(_) => shape(state, index, &mut out),
        StatePart::Joint(_) => joint(state, index, &mut out),
        StatePart::Group(_) => {
            use crate::InteractionGroup;
            add_fields!(out, state.groups.groups[index as usize] => InteractionGroup { parent, ignore });
        }
        StatePart::Compound(_) => {
            use crate::Compound;
            add_fields!(out, state.groups.compounds[index as usize] => Compound { parent, group });
        }
        StatePart::Arbiter(_) => arbiter(state, index, &mut out),
    }
    out
}

fn world(snapshot: &Snapshot, out: &mut Fields) {
    let state = &snapshot.state;
    out.add("simulation_version", snapshot.simulation_version);
    out.add("step_count", state.step_count);
    out.add("dt", state.dt);
    let slots = [
        ("next_body_ids", &state.bodies.slots),
        ("next_shape_ids", &state.shapes.slots),
        ("next_joint_ids", &state.joints.slots),
        ("next_group_ids", &state.groups.group_slots),
        ("next_compound_ids", &state.groups.compound_slots),
    ];
    for (name, slots) in slots {
        // The free slots are taken in order, and then the one after the last.
        let generations = (0..).zip(slots.generations().iter().chain([&0]));
        let free = generations.filter(|&(index, _)| !slots.is_used(index));
        out.add(name, free.map(|(index, generation)| format!("{index}v{}", generation / 2)).collect::<Vec<_>>());
    }
    out.add("edited_parts", unexamined_parts(state));
    out.add("pending_events", &state.events);
    out.add("removed", &state.removed);
    out.add("events", &snapshot.report.events);
    out.add("removed_before_the_step", &snapshot.report.removed);
    out.add("moved_bodies", &snapshot.moved);
    let stats = &snapshot.report.stats;
    out.add("counts", [stats.awake_bodies, stats.constraints, stats.joints, stats.islands, stats.largest_island]);
    out.add("boosted_islands", stats.boosted_islands);
    out.add("swept_bodies", stats.swept_bodies);
}

fn body(state: &State, index: u32, out: &mut Fields) {
    let bodies = &state.bodies;
    let SavedBody { user_data, props, center, angle, motion, mass, rest } = SavedBody::of(bodies, index);
    let [x, y, angular_velocity, quiet_time] = motion;
    out.add("center_of_mass", center);
    out.add("angle", angle);
    out.add("velocity", Vec2::new(x, y));
    out.add("angular_velocity", angular_velocity);
    out.add("status", rest.status);
    out.add("quiet_time", quiet_time);
    out.add("user_data", user_data);
    out.add("need", bodies.needs[index as usize]);
    out.add("drift", bodies.drifts[index as usize]);
    out.add("last_move", state.caches.travels[index as usize]);
    out.add("present_mass", mass);
    out.add("next_asleep", (rest.status == Status::Asleep).then_some(rest.next_asleep));
    out.add("has_target_pose", state.arriving.contains(index));
    bodies.options(index).list(out);
    add_fields!(out, props => BodyProps {
        force, torque, gravity_scale, linear_damping, angular_damping
    } except { sleepiness, safe_travel: _ });
    out.add("can_sleep", sleepiness > 0.0);
    let mut shapes: Vec<_> = state.shapes.of_body.iter(index).map(|part| state.shapes.id(part)).collect();
    shapes.dedup();
    out.add("shapes", shapes);
}

fn character(controller: &Controller, out: &mut Fields) {
    add_fields!(out, controller => Controller {
        ground, is_crushed, dropped_from, inherited, run, trail
    } except { options, body: _, pace: _ });
    options.list(out);
}

fn shape(state: &State, leader: u32, out: &mut Fields) {
    let shapes = &state.shapes;
    shapes.props(leader).list(out);
    out.add("user_data", shapes.user_data[leader as usize]);
    let piece = |part: u32| {
        let hull = shapes.hull(part);
        (shapes.origins[part as usize], hull.vertices().collect::<Vec<_>>(), hull.radius)
    };
    out.add("geometry", shapes.parts_of(leader).map(piece).collect::<Vec<_>>());
    out.add("outline", shapes.sources.get(&leader).map(|source| &source.provenance));
    out.add("parts", shapes.parts_of(leader).collect::<Vec<_>>());
}

fn joint(state: &State, index: u32, out: &mut Fields) {
    state.joints.specs[index as usize].list(out);
    out.add("direct_steps", state.joints.direct_steps[index as usize]);
    out.add("forces", state.joints.impulses_of(index));
}

fn arbiter(state: &State, slot: u32, out: &mut Fields) {
    let pairs = &state.pairs;
    let record = pairs.record(slot);
    out.add("kind", record.kind);
    out.add("is_awake", record.life == Life::Awake);
    out.add("ignore", record.ignore);
    out.add("age", state.now().wrapping_sub(record.renewed));
    match record.kind {
        InteractionKind::Collision => {
            out.add("manifold", pairs.manifold(slot));
            add_fields!(out, pairs.impulses(slot) => ContactImpulses {
                forces, totals, drift_budget
            } except { impact_speed: _ });
            out.add("traction", pairs.traction(slot));
        }
        InteractionKind::Fluid => out.add("immersion", pairs.immersion(slot)),
        InteractionKind::Sensor => {}
    }
}
