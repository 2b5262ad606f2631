//! Checks a world's caches, by comparing them with those that reading its snapshot builds afresh.

use super::Snapshot;
use crate::BodyType;
use crate::error::Result;
use crate::state::storage::Lists;
use crate::state::{State, Status, require, tags};
use skerry2d_solver::BodyState;

/// Checks every invariant that holds between steps.
pub(crate) fn audit(state: &State) -> Result<()> {
    let mut measured = state.clone();
    measured.measure_edited_bodies();
    let is_unmoved = |part: u32| state.shapes.offset(part) == measured.shapes.offset(part);
    require(state.shapes.slots.used().all(is_unmoved), "measuring a body moves its parts")?;
    let measured = Snapshot::of(measured);
    let state = &measured.state;
    state.validate()?;
    let bytes = measured.to_bytes();
    let read = Snapshot::from_bytes(&bytes)?;
    let fresh = &read.state;
    require(bytes == read.to_bytes(), "saving, loading and saving gives other bytes")?;
    state.bodies.slots.used().try_for_each(|body| audit_body(state, fresh, body))?;
    audit_sets(state, fresh)?;
    require(memberships(state) == memberships(fresh), "a list of members is wrong")?;
    audit_arbiters(state)
}

fn audit_body(state: &State, fresh: &State, body: u32) -> Result<()> {
    let index = body as usize;
    let status = state.bodies.status(body);
    let own = state.bodies.states[index];
    let theirs = fresh.bodies.states[index];
    // Nothing reads the radii of a body that cannot turn.
    let is_static = state.bodies.kind(body) == BodyType::Static;
    let own = if is_static { BodyState { radius: theirs.radius, core_radius: theirs.core_radius, ..own } } else { own };
    require(own == theirs && state.bodies.props[index] == fresh.bodies.props[index], "a body's mass is outdated")?;
    require(state.caches.travels[index] == fresh.caches.travels[index], "a body at rest has a last move")?;
    let summary = |state: &State| format!("{:?}", state.bodies.summaries[index]);
    require(summary(state) == summary(fresh), "a body's summary is outdated")?;
    require(joints_of(&state.joints.of_body, body) == joints_of(&fresh.joints.of_body, body), "a joint list is wrong")?;
    let keys = |state: &State| -> Vec<_> {
        let slots = state.pairs.sorted(state.arbiters_of(body));
        slots.into_iter().map(|slot| state.pairs.record(slot).key).collect()
    };
    require(keys(state) == keys(fresh), "an arbiter list is wrong")?;
    for part in state.shapes.of_body.iter(body) {
        let [own, theirs] = [state, fresh].map(|state| state.shapes.parts[part as usize].offset);
        require(own == theirs && state.shapes.hull(part) == fresh.shapes.hull(part), "a part is outdated")?;
        let visitors = |state: &State| state.pairs.visitors_of(part).collect::<Vec<_>>();
        require(visitors(state) == visitors(fresh), "a sensor's visitors are wrong")?;
        if status != Status::Disabled {
            let has_its_tags = state.caches.broadphase.tags(part) == tags::of_part(state.solids(), part);
            require(has_its_tags, "a part's tags are outdated")?;
            require(
                state.caches.broadphase.is_moving(part) == status.is_active(),
                "a part's box is in the wrong place",
            )?;
            let aabb = state.caches.broadphase.aabb(part);
            let tight = state.placed(part).aabb();
            // The clearance that is left in a box is tracked in single precision.
            let rounding =
                1e-5 * tight.min.abs().max(tight.max.abs()).max_element() + 1e-5 * fresh.bodies.states[index].radius;
            let holds = aabb.min.cmple(tight.min + rounding).all() && aabb.max.cmpge(tight.max - rounding).all();
            require(holds, "a part has left its box")?;
        }
    }
    Ok(())
}

fn audit_sets(state: &State, fresh: &State) -> Result<()> {
    let sets = |state: &State| {
        let State { bodies, joints, .. } = state;
        let sets = [&bodies.awake, &bodies.asleep, &bodies.kinematic, &joints.awake, &joints.breakable];
        sets.map(|set| set.iter().collect::<Vec<_>>())
    };
    require(sets(state) == sets(fresh), "a set of bodies or joints is wrong")?;
    let counts = |state: &State| {
        [state.bodies.stationary, state.shapes.sensors, state.shapes.fluids, state.shapes.sources.len()]
    };
    require(counts(state) == counts(fresh) && state.pairs.has_counts_of(&fresh.pairs), "a count is wrong")?;
    require(fresh.bodies.forced.iter().all(|body| state.bodies.forced.contains(body)), "a force would never end")?;
    let is_current = |joint: u32| state.joints.rows[joint as usize] == fresh.joints.rows[joint as usize];
    require(state.joints.slots.used().all(is_current), "a joint's rows are outdated")
}

/// What is listed under each slot of the groups and of the compounds.
fn memberships(state: &State) -> Vec<Vec<u32>> {
    let State { bodies, shapes, joints, groups, .. } = state;
    let by_group = [&groups.subgroups, &groups.compounds_of_group, &bodies.of_group, &shapes.of_group];
    let by_compound = [&groups.subcompounds, &bodies.of_compound, &joints.of_compound];
    let slots = groups.group_slots.generations().len().max(groups.compound_slots.generations().len()) as u32;
    let lists = by_group.into_iter().chain(by_compound);
    lists.flat_map(|lists| (0..slots).map(|owner| lists.sorted(&[owner]))).collect()
}

fn audit_arbiters(state: &State) -> Result<()> {
    for slot in state.pairs.living() {
        let record = state.pairs.record(slot);
        require(state.filter().kind(record.key) == Some(record.kind), "the rules forbid an arbiter")?;
        require(
            state.shapes.needs_pre_solve(record.key, record.kind) == record.needs_pre_solve,
            "an arbiter is wrong about pre-solve",
        )?;
        require(record.bodies == state.shapes.bodies_of(record.key), "an arbiter has the wrong bodies")?;
        require(!state.pairs.is_overlooked(slot), "a manifold would never be made again")?;
    }
    Ok(())
}

fn joints_of(lists: &Lists, body: u32) -> Vec<u32> {
    let mut joints: Vec<u32> = lists.edges(body).collect();
    joints.sort_unstable();
    joints
}
