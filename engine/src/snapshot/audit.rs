//! Checks a world's caches, by comparing them with those that reading its snapshot builds afresh.

use super::{read, write};
use crate::BodyType;
use crate::error::Result;
use crate::state::storage::Lists;
use crate::state::{Life, State, Status, require};
use skerry2d_solver::BodyState;

impl State {
    /// Checks every invariant that holds between steps.
    pub(crate) fn audit(&self) -> Result<()> {
        self.validate()?;
        let mut bytes = Vec::new();
        let mut again = Vec::new();
        write::state(self, &mut bytes);
        let fresh = read::state(&bytes)?;
        write::state(&fresh, &mut again);
        require(bytes == again, "saving, loading and saving gives other bytes")?;
        self.bodies.slots.used().try_for_each(|body| self.audit_body(&fresh, body))?;
        self.audit_sets(&fresh)?;
        self.audit_arbiters()
    }

    fn audit_body(&self, fresh: &Self, body: u32) -> Result<()> {
        let index = body as usize;
        let status = self.bodies.status(body);
        let own = self.bodies.states[index];
        let theirs = fresh.bodies.states[index];
        // Nothing reads the radii of a body that cannot turn.
        let is_static = self.bodies.kind(body) == BodyType::Static;
        let own =
            if is_static { BodyState { radius: theirs.radius, core_radius: theirs.core_radius, ..own } } else { own };
        require(own == theirs && self.bodies.props[index] == fresh.bodies.props[index], "a body's mass is outdated")?;
        let summary = |state: &Self| format!("{:?}", state.bodies.summaries[index]);
        require(summary(self) == summary(fresh), "a body's summary is outdated")?;
        require(
            joints_of(&self.joints.of_body, body) == joints_of(&fresh.joints.of_body, body),
            "a joint list is wrong",
        )?;
        let keys = |state: &Self| -> Vec<_> {
            let slots = state.arbiters.sorted(state.arbiters.of_body.edges(body));
            slots.into_iter().map(|slot| state.arbiters.records[slot as usize].key).collect()
        };
        require(keys(self) == keys(fresh), "an arbiter list is wrong")?;
        for part in self.shapes.of_body.iter(body) {
            let [own, theirs] = [self, fresh].map(|state| state.shapes.parts[part as usize].offset);
            require(own == theirs && self.shapes.hull(part) == fresh.shapes.hull(part), "a part is outdated")?;
            if status != Status::Disabled {
                require(self.broadphase.is_moving(part) == status.is_active(), "a part's box is in the wrong place")?;
                let aabb = self.broadphase.aabb(part);
                let tight = self.placed(part).aabb();
                // The room that is left in a box is tracked in single precision.
                let rounding = 1e-5 * tight.min.abs().max(tight.max.abs()).max_element()
                    + 1e-5 * fresh.bodies.states[index].radius;
                let holds = aabb.min.cmple(tight.min + rounding).all() && aabb.max.cmpge(tight.max - rounding).all();
                require(holds, "a part has left its box")?;
            }
        }
        Ok(())
    }

    fn audit_sets(&self, fresh: &Self) -> Result<()> {
        let sets = |state: &Self| {
            let Self { bodies, joints, .. } = state;
            [&bodies.awake, &bodies.kinematic, &joints.awake, &joints.breakable]
                .map(|set| set.iter().collect::<Vec<_>>())
        };
        require(sets(self) == sets(fresh), "a set of bodies or joints is wrong")?;
        let counts = |state: &Self| [state.bodies.stationary, state.shapes.sensors, state.shapes.sources.len()];
        require(counts(self) == counts(fresh) && self.arbiters.shared == fresh.arbiters.shared, "a count is wrong")?;
        require(fresh.bodies.forced.iter().all(|body| self.bodies.forced.contains(body)), "a force would never end")?;
        let is_current = |joint: u32| self.joints.rows[joint as usize] == fresh.joints.rows[joint as usize];
        require(self.joints.slots.used().all(is_current), "a joint's rows are outdated")
    }

    fn audit_arbiters(&self) -> Result<()> {
        for slot in self.arbiters.living() {
            let record = &self.arbiters.records[slot as usize];
            require(self.filter().kind(record.key) == Some(record.kind), "the rules forbid an arbiter")?;
            require(self.is_screened(record.key, record.kind) == record.is_screened, "an arbiter is wrongly screened")?;
            require(record.bodies == self.bodies_of(record.key), "an arbiter has the wrong bodies")?;
            let is_due = record.life == Life::Awake
                && !record.is_watched()
                && self.arbiters.impulses[slot as usize].drift_budget < 0.0;
            require(!is_due || self.arbiters.stale.contains(&slot), "a manifold would never be made again")?;
        }
        Ok(())
    }
}

fn joints_of(lists: &Lists, body: u32) -> Vec<u32> {
    let mut joints: Vec<u32> = lists.edges(body).collect();
    joints.sort_unstable();
    joints
}
