//! The beginning and end of an interaction. Every arbiter is made and destroyed here, so each `Begin` gets one `End`.

use super::{ArbiterRecord, Ignore, Life, State};
use crate::{Event, Hit, Interaction, InteractionKind};
use glam::{DVec2, Vec2};
use skerry2d_broadphase::PairKey;
use skerry2d_solver::{ContactImpulses, Manifold, Traction};

impl State {
    #[inline]
    pub fn begin_interaction(
        &mut self,
        key: PairKey,
        kind: InteractionKind,
        contact: (Manifold, Traction),
        slack: f32,
    ) -> u32 {
        let now = self.step_count as u32;
        let record = ArbiterRecord {
            key,
            bodies: self.bodies_of(key),
            renewed: now,
            kind,
            life: Life::Awake,
            ignore: Ignore::No,
            is_screened: self.is_screened(key, kind),
        };
        if self.count_shared(key, kind, 1) == 1 {
            self.events.push(Event::Begin(self.interaction(key, kind)));
        }
        self.arbiters.insert(record, contact, ContactImpulses { drift_budget: slack, ..ContactImpulses::default() })
    }

    #[inline]
    pub fn end_interaction(&mut self, slot: u32) {
        let ArbiterRecord { key, kind, .. } = self.arbiters.records[slot as usize];
        if self.count_shared(key, kind, -1) == 0 {
            self.events.push(Event::End(self.interaction(key, kind)));
        }
        self.arbiters.remove(slot);
    }

    /// The event of a hard collision between two parts. The normal is from the first to the second.
    pub fn hit(&self, key: PairKey, point: DVec2, normal: Vec2, speed: f32) -> Hit {
        let shapes = key.proxies().map(|part| self.shapes.id(part));
        let bodies = self.bodies_of(key).map(|body| self.bodies.id(body));
        Hit { shapes, bodies, point, normal, speed, kind: InteractionKind::Collision }
    }

    /// Has a body's manifolds made again, after it was moved behind the solver's back.
    pub fn outdate_arbiters(&mut self, body: u32) {
        let mut next = self.arbiters.of_body.first(body);
        while let Some(node) = next {
            self.arbiters.outdate(node / 2);
            next = self.arbiters.of_body.next(node);
        }
    }

    #[inline]
    pub fn is_screened(&self, key: PairKey, kind: InteractionKind) -> bool {
        let screens = |part: u32| self.shapes.props(part).pre_solve || self.shapes.props(part).one_way.is_some();
        kind == InteractionKind::Collision && key.proxies().into_iter().any(screens)
    }

    /// The two shapes are in the order of their ids, whichever of their parts met.
    #[inline]
    pub fn interaction(&self, key: PairKey, kind: InteractionKind) -> Interaction {
        let leaders = self.leaders(key);
        Interaction {
            kind,
            shapes: leaders.proxies().map(|part| self.shapes.id(part)),
            bodies: self.bodies_of(leaders).map(|body| self.bodies.id(body)),
        }
    }

    /// Changes the number of pairs of parts through which two shapes interact, and returns it.
    #[inline]
    pub fn count_shared(&mut self, key: PairKey, kind: InteractionKind, change: i32) -> u32 {
        if !key.proxies().iter().any(|&part| self.shapes.parts[part as usize].has_siblings) {
            return u32::from(change > 0);
        }
        let entry = (self.leaders(key), kind);
        let count = self.arbiters.shared.remove(&entry).unwrap_or(0).saturating_add_signed(change);
        if count > 0 {
            self.arbiters.shared.insert(entry, count);
        }
        count
    }

    #[inline]
    fn leaders(&self, key: PairKey) -> PairKey {
        let [a, b] = key.proxies().map(|part| self.shapes.parts[part as usize].leader);
        PairKey::new(a, b)
    }
}
