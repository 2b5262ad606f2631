//! A jointed body cannot be turned aside alone: its joints would open by as much as its path changed. So its pack is
//! solved again, with a speculative contact for the impact that the first solve's path ran into.

use super::contact::Contact;
use super::impact::Impact;
use super::record::ImpactRecord;
use super::search::{Leg, Scenery, Search};
use crate::geometry::unrotate;
use crate::state::State;
use glam::Vec2;
use skerry2d_solver::{ExtraContacts, Manifold};

#[derive(Debug, Default)]
pub(crate) struct Retry {
    pub extra: ExtraContacts,
    /// What each of `extra` was made from.
    contacts: Vec<Contact>,
    gathered: Vec<Contact>,
}

impl Retry {
    pub fn clear(&mut self) {
        self.extra.clear();
        self.contacts.clear();
    }

    pub fn is_needed(&self) -> bool {
        !self.contacts.is_empty()
    }

    /// Adds the contacts of an impact of the body at `place` in its pack, unless it would hardly be turned aside.
    pub(super) fn add(
        &mut self,
        search: &mut Search,
        state: &State,
        scenery: &impl Scenery,
        leg: &Leg,
        impact: &Impact,
        place: usize,
    ) {
        let margin = state.rules.tolerances().margin;
        let time = impact.moment.time;
        Contact::gather(search, state, scenery, leg, impact, margin, &mut self.gathered);
        // Only the calling thread may ask the hook.
        self.gathered.retain(|contact| {
            contact.slot.is_none() && !state.shapes.wants_hook(contact.key()) && !contact.is_let_through(state)
        });
        let ends_deep = |contact: &Contact| {
            let mut points = contact.points().iter();
            points.any(|point| {
                point.separation + contact.rate(point, leg.motion.shift, leg.motion.turn) * (1.0 - time) < -margin
            })
        };
        if !self.gathered.iter().any(ends_deep) {
            return;
        }
        for contact in &self.gathered {
            let obstacle = state.shapes.body(contact.parts[1]);
            self.extra.push(obstacle, place, speculative(state, contact, leg, obstacle, time), contact.traction);
            self.contacts.push(*contact);
        }
    }

    /// The contacts that pushed in the second solve. The others never touched.
    pub fn impacts(&self) -> impl Iterator<Item = ImpactRecord> {
        let solved =
            self.contacts.iter().zip(self.extra.results()).map(|(contact, result)| (contact, result.impulses()));
        let pushed = solved.filter(|(_, impulses)| impulses.totals[0] + impulses.totals[1] > 0.0);
        pushed.map(|(contact, impulses)| ImpactRecord::new(contact, impulses))
    }
}

/// A manifold for the poses at the start of the step, which the kernel finds as the contact is at `time`.
///
/// The kernel takes a point's separation as `s + J x`, where `x` is the motion so far, and keeps `J` for the step. So
/// the normal and the arms across it are those of the impact, and `s` is the separation there less `J x` up to then.
/// With the plane through the body's centre, `s` is just a point's arm along the normal. Friction acts at
/// `radius - mean(s) / 2` behind the centre, and `radius` is chosen to put that on the body's surface.
fn speculative(state: &State, contact: &Contact, leg: &Leg, obstacle: u32, time: f32) -> Manifold {
    let [own, theirs] = [leg.body, obstacle].map(|body| &state.bodies.states[body as usize]);
    let offset = (own.center - theirs.center).as_vec2();
    let normal = contact.normal;
    let last = contact.points().len() - 1;
    let points = [contact.points()[0], contact.points()[last]];
    let separations = points.map(|point| {
        let own_shift = leg.motion.shift + point.arms[0].perp() * leg.motion.turn;
        let their_shift = contact.motion.shift + (offset + point.arms[0]).perp() * contact.motion.turn;
        point.separation - normal.dot(own_shift - their_shift) * time
    });
    let arm = |k: usize| -> Vec2 { points[k].arms[0] + normal * (separations[k] - normal.dot(points[k].arms[0])) };
    Manifold {
        normal: unrotate(theirs.rotation, normal),
        plane: normal.dot(offset),
        radius: 0.25 * (separations[0] + separations[1]) - normal.dot(points[0].arms[0].midpoint(points[1].arms[0])),
        points: [0, 1].map(|k| unrotate(own.rotation, arm(k))),
        flipped: false,
        ..contact.manifold()
    }
}
