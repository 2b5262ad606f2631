//! Takes bodies from impact to impact until the step is spent.
//!
//! A flight is a run of straight legs, each swept. Impacts are taken in order of time over all flights, since one bullet
//! can turn another aside. A dynamic body that is not in flight takes its impulse, and moves by it from the next step.

use super::contact::Contact;
use super::impact::Impact;
use super::impulses::Twist;
use super::response::Response;
use super::search::{Leg, Scenery, Search};
use super::strike::{Strike, begin_in_sweep};
use super::{Paddles, grown};
use crate::collide::{Motion, Path};
use crate::state::{Ignore, State};
use crate::step::PreSolve;
use crate::step::solve::{is_sound, pose_rounding};
use crate::tolerances::{FREE_IMPACTS, MOST_IMPACTS};
use crate::{BodyType, InteractionKind};
use glam::Vec2;
use skerry2d_broadphase::{Aabb, PairKey, Tree};
use skerry2d_solver::lanes::Float;
use skerry2d_solver::{BodyState, ContactImpulses, Travel};
use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

/// A body that still closes on a dynamic obstacle at this share of their relative speed stays with it.
const STAYING_SHARE: f32 = 0.1;
/// A body that has had this many impacts is being squeezed. Dynamic obstacles then give way, so that walls still hold it.
const YIELDING_IMPACTS: u32 = FREE_IMPACTS.midpoint(MOST_IMPACTS);

#[derive(Debug)]
struct Flight {
    leg: Leg,
    /// The impact that ends the leg, and the number of the obstacle's leg when that was found.
    next: Option<(Impact, u32)>,
    has_hit_static: bool,
}

/// Where all bodies go. The state has them at the end of the step, as the solver left them.
#[derive(Debug, Default)]
struct Traffic {
    /// By body, ascending.
    flights: Vec<Flight>,
    /// The boxes around their parts' legs, if any of them is a bullet.
    legs: Tree,
    has_bullets: bool,
    /// The furthest that any kinematic body went, if one moved.
    kinematic_reach: Option<f32>,
    /// The furthest that any body went that is not in flight.
    reach: f32,
}

#[derive(Debug, Default)]
pub(crate) struct Flights {
    traffic: Traffic,
    /// The bits of each pending impact's time, and its flight with the number of that one's leg.
    queue: BinaryHeap<Reverse<(u32, usize, u32)>>,
    /// The pairs that no longer stop each other in this step.
    passed: BTreeSet<PairKey>,
    search: Search,
    response: Response,
    contacts: Vec<Contact>,
    crossings: Vec<PairKey>,
    velocities: Vec<(u32, Twist)>,
    motions: Vec<(u32, Twist)>,
}

impl Flights {
    /// Flies `bodies` to the end of the step. `moved` lists all that the solver moved.
    pub fn run(
        &mut self,
        state: &mut State,
        bodies: &[u32],
        moved: impl Iterator<Item = u32>,
        paddles: &Paddles,
        hook: &mut dyn FnMut(&mut PreSolve),
    ) {
        if bodies.is_empty() {
            return;
        }
        self.queue.clear();
        self.passed.clear();
        self.traffic.take_off(state, bodies, moved, paddles);
        (0..bodies.len()).for_each(|index| self.look_ahead(state, index));
        while let Some(Reverse((_, index, number))) = self.queue.pop() {
            let flight = &self.traffic.flights[index];
            let Some((impact, their_number)) = flight.next.filter(|_| flight.leg.number == number) else { continue };
            if self.traffic.leg_number_of(state, impact.parts[1]) == their_number
                && !self.passed.contains(&impact.key())
            {
                self.collide(state, index, &impact, hook);
            }
            self.look_ahead(state, index);
        }
        (0..bodies.len()).for_each(|index| self.cross_sensors(state, index, 1.0));
        self.traffic.flights.iter().filter(|flight| flight.leg.number > 0).for_each(|flight| land(state, &flight.leg));
    }

    fn look_ahead(&mut self, state: &State, index: usize) {
        let leg = self.traffic.flights[index].leg;
        let search = || self.search.first_impact(state, &self.traffic, &leg, |key| self.passed.contains(&key));
        let impact = (leg.number < MOST_IMPACTS).then(search).flatten();
        self.traffic.flights[index].next =
            impact.map(|found| (found, self.traffic.leg_number_of(state, found.parts[1])));
        self.queue.extend(impact.map(|found| Reverse((found.moment.time.to_bits(), index, leg.number))));
    }

    /// Ends a leg at its impact, unless the obstacle lets the body through.
    fn collide(&mut self, state: &mut State, index: usize, impact: &Impact, hook: &mut dyn FnMut(&mut PreSolve)) {
        let leg = self.traffic.flights[index].leg;
        let time = impact.moment.time;
        let gap = state.rules.tolerances().touching;
        Contact::gather(&mut self.search, state, &self.traffic, (&leg, impact), gap, &mut self.contacts);
        let kind_of = |part: u32| state.bodies.kind(state.shapes.parts[part as usize].body);
        self.traffic.flights[index].has_hit_static |= kind_of(impact.parts[1]) == BodyType::Static;
        if leg.number >= YIELDING_IMPACTS {
            let pairs = self.contacts.iter().map(|contact| contact.parts).chain([impact.parts]);
            let dynamic = pairs.filter(|parts| kind_of(parts[1]) == BodyType::Dynamic);
            self.passed.extend(dynamic.map(|[own, obstacle]| PairKey::new(own, obstacle)));
        }
        self.contacts.retain(|contact| !self.passed.contains(&contact.key()));
        self.cross_sensors(state, index, time);
        self.screen_contacts(state, hook);
        self.response.relieve_jam(state, &leg, &mut self.contacts, |key| _ = self.passed.insert(key));
        if self.passed.contains(&impact.key()) {
            return;
        }
        let mut motion = Twist { linear: leg.motion.shift, angular: leg.motion.turn };
        if !self.contacts.is_empty() {
            motion = self.exchange_impulses(state, &leg, impact);
        }
        let own = &state.bodies.states[leg.body as usize];
        let impacts = leg.number + 1;
        if impacts >= MOST_IMPACTS {
            motion = self.last_resort(state, index, time);
        } else if own.inverse_mass > 0.0 {
            let wanted = self.riding_motion(state, impact, motion, impacts).unwrap_or(motion);
            let clear = self.response.keep_out(state, &self.contacts, time, wanted);
            motion = clear.unwrap_or_else(|| self.last_resort(state, index, time));
        }
        self.begin_leg(state, index, time, motion);
    }

    /// The motion of a body that finds no way on: it keeps its place among the walls that hold it, which may be moving.
    fn last_resort(&self, state: &State, index: usize, time: f32) -> Twist {
        let is_kinematic = |contact: &&Contact| {
            state.bodies.kind(state.shapes.parts[contact.parts[1] as usize].body) == BodyType::Kinematic
        };
        let carrier = self.contacts.iter().find(is_kinematic).filter(|_| !self.traffic.flights[index].has_hit_static);
        carrier.map_or_else(Twist::default, |contact| carried(contact, time))
    }

    /// Drops the contacts that a one-way platform or the hook lets through.
    fn screen_contacts(&mut self, state: &mut State, hook: &mut dyn FnMut(&mut PreSolve)) {
        self.contacts.retain_mut(|contact| {
            let key = contact.key();
            let mut is_solid = !contact.is_let_through(state);
            if is_solid && contact.slot.is_none() && state.wants_hook(key) {
                let place = (contact.middle(), contact.keyed_normal(), -contact.least_separation());
                let mut asked = PreSolve::new(state, key, place, (contact.manifold(), contact.traction));
                hook(&mut asked);
                let (verdict, manifold, traction) = asked.answer();
                contact.friction = manifold.friction;
                contact.restitution = manifold.restitution;
                contact.traction = traction;
                is_solid = verdict == Ignore::No;
                if verdict == Ignore::UntilParted {
                    // The arbiter remembers the answer, so that the hook is not asked again.
                    let slot = Strike::new(contact, ContactImpulses::default()).record(state);
                    state.arbiters.records[slot as usize].ignore = verdict;
                }
            }
            self.passed.extend((!is_solid).then_some(key));
            is_solid
        });
    }

    /// Applies the collision to every body in it, and returns the swept body's new motion.
    fn exchange_impulses(&mut self, state: &mut State, leg: &Leg, impact: &Impact) -> Twist {
        let time = impact.moment.time;
        let traffic = &self.traffic;
        let flies = |body: u32| traffic.index_of(body).is_some();
        self.velocities.clear();
        self.velocities.extend(self.response.new_velocities(state, &self.contacts, time, flies));
        for (index, contact) in self.contacts.iter().enumerate() {
            let impulses = self.response.impulses(index, contact);
            let pushed = impulses.totals[0] + impulses.totals[1];
            if pushed.is_finite() && (pushed > 0.0 || contact.parts == impact.parts) {
                Strike::new(contact, impulses).record(state);
                let obstacle = state.shapes.parts[contact.parts[1] as usize].body;
                if state.bodies.kind(obstacle) == BodyType::Dynamic {
                    state.wake(obstacle);
                }
            }
        }
        self.motions.clear();
        self.motions.extend(self.response.new_motions(state, time, |body| traffic.leg_of(state, body), flies));
        self.velocities.iter().for_each(|&(body, velocity)| set_velocity(state, body, velocity));

        let mut own = Twist { linear: leg.motion.shift, angular: leg.motion.turn };
        for k in 0..self.motions.len() {
            let (body, motion) = self.motions[k];
            if body == leg.body {
                own = motion;
            } else if let Some(index) = self.traffic.free_flight(body) {
                self.cross_sensors(state, index, time);
                self.begin_leg(state, index, time, motion);
                self.traffic.flights[index].leg.was_turned_aside = true;
                self.look_ahead(state, index);
            }
        }
        for contact in &mut self.contacts {
            contact.motion = self.traffic.leg_of(state, state.shapes.parts[contact.parts[1] as usize].body).motion;
        }
        own
    }

    /// The motion of the struck surface, if the body is to spend the rest of the step on it.
    ///
    /// A body does so when it has had its free impacts, and when it pushes on a dynamic obstacle that cannot give way in
    /// this step. Sliding round that one would bend its path.
    fn riding_motion(&self, state: &State, impact: &Impact, motion: Twist, impacts: u32) -> Option<Twist> {
        let contact = self.contacts.iter().find(|contact| contact.parts == impact.parts)?;
        let point = &contact.points()[0];
        let surface = contact.surface_shift(point);
        let is_dynamic = state.bodies.kind(state.shapes.parts[impact.parts[1] as usize].body) == BodyType::Dynamic;
        let pushes_on =
            -contact.rate(point, motion.linear, motion.angular) > STAYING_SHARE * motion.linear.distance(surface);
        (impacts > FREE_IMPACTS || (is_dynamic && pushes_on)).then(|| carried(contact, impact.moment.time))
    }

    fn begin_leg(&mut self, state: &State, index: usize, time: f32, motion: Twist) {
        let flight = &mut self.traffic.flights[index];
        let pose = flight.leg.motion.pose_at(time, &state.bodies.states[flight.leg.body as usize]);
        let travel = motion.linear.length() + motion.angular.abs() * (1.0 + pose.radius);
        let Twist { linear, angular } = if is_sound(&pose, travel) { motion } else { Twist::default() };
        flight.leg.motion = Motion::through(&pose, time, linear, angular);
        flight.leg.from = time;
        flight.leg.number += 1;
        flight.leg.was_turned_aside = false;
        self.traffic.list_leg(state, index);
    }

    /// Begins the sensor interactions that a flight's leg enters by time `until`. The next step ends those that the body
    /// has left again.
    fn cross_sensors(&mut self, state: &mut State, index: usize, until: f32) {
        self.crossings.clear();
        self.search.crossings(state, &self.traffic, &self.traffic.flights[index].leg, until, &mut self.crossings);
        for &key in &self.crossings {
            begin_in_sweep(state, key, InteractionKind::Sensor, Default::default());
        }
    }
}

impl Traffic {
    fn take_off(&mut self, state: &State, bodies: &[u32], moved: impl Iterator<Item = u32>, paddles: &Paddles) {
        self.flights.clear();
        self.flights.extend(bodies.iter().map(|&body| Flight {
            leg: solved_leg(state, body),
            next: None,
            has_hit_static: false,
        }));
        self.flights.sort_unstable_by_key(|flight| flight.leg.body);
        self.kinematic_reach = paddles.reach;
        self.has_bullets = bodies.iter().any(|&body| is_bullet(state, body));
        self.legs.clear();
        if self.has_bullets {
            let others = moved.filter(|&body| self.index_of(body).is_none());
            self.reach = others.fold(0.0, |most, body| state.bodies.travels[body as usize].distance().at_least(most));
            (0..bodies.len()).for_each(|index| self.list_leg(state, index));
        }
    }

    /// The boxes of earlier legs stay, which costs less than to find them.
    fn list_leg(&mut self, state: &State, index: usize) {
        let Leg { body, motion, from, .. } = self.flights[index].leg;
        for part in state.shapes.of_body.iter(body).take_while(|_| self.has_bullets) {
            self.legs.insert(part, body, Path::new(state, part, motion).bounds(from));
        }
    }

    fn index_of(&self, body: u32) -> Option<usize> {
        self.flights.binary_search_by_key(&body, |flight| flight.leg.body).ok()
    }

    /// The body's flight, if it has one that others may still turn aside.
    fn free_flight(&self, body: u32) -> Option<usize> {
        self.index_of(body).filter(|&index| self.flights[index].leg.number < FREE_IMPACTS)
    }

    fn leg_number_of(&self, state: &State, part: u32) -> u32 {
        self.index_of(state.shapes.parts[part as usize].body).map_or(0, |index| self.flights[index].leg.number)
    }
}

impl Scenery for Traffic {
    fn list(&self, state: &State, body: u32, bounds: &Aabb, parts: &mut Vec<u32>) {
        let owner = |part: u32| state.shapes.parts[part as usize].body;
        let sees_all = is_bullet(state, body);
        let mut on_the_ground = |part: u32| {
            let is_dynamic = state.bodies.kind(owner(part)) == BodyType::Dynamic;
            if !is_dynamic || (sees_all && self.index_of(owner(part)).is_none()) {
                parts.push(part);
            }
        };
        state.broadphase.query_resting(bounds, body, &mut on_the_ground);
        if sees_all {
            state.broadphase.query_moving(&grown(bounds, self.reach), body, &mut on_the_ground);
        } else if let Some(reach) = self.kinematic_reach {
            let is_kinematic = |body: u32| state.bodies.kinematic.contains(body);
            state.broadphase.query_moving_of(&grown(bounds, reach), is_kinematic, &mut on_the_ground);
        }
        self.legs.query(bounds, body, |part| parts.extend((sees_all || is_bullet(state, owner(part))).then_some(part)));
        parts.sort_unstable();
        parts.dedup();
    }

    fn leg_of(&self, state: &State, body: u32) -> Leg {
        self.index_of(body).map_or_else(|| solved_leg(state, body), |index| self.flights[index].leg)
    }
}

/// The motion of a body that goes with the obstacle of a contact from `time` on.
fn carried(contact: &Contact, time: f32) -> Twist {
    Twist {
        linear: contact.motion.carrying(contact.poses[0].center, time),
        angular: contact.motion.turn.only(contact.poses[0].inverse_inertia > 0.0),
    }
}

fn is_bullet(state: &State, body: u32) -> bool {
    state.bodies.summaries[body as usize].bullet
}

fn solved_leg(state: &State, body: u32) -> Leg {
    Leg::first(body, Motion::taken(&state.bodies.states[body as usize], &state.bodies.travels[body as usize]))
}

/// Gives a body the velocity from a collision, within the speed limits. One that is not finite is refused.
fn set_velocity(state: &mut State, body: u32, Twist { linear, angular }: Twist) {
    let tuning = state.rules.tuning(state.dt);
    let is_awake = state.bodies.awake.contains(body);
    if is_awake && (linear.length() + angular).is_finite() {
        let body = &mut state.bodies.states[body as usize];
        body.velocity = linear * (tuning.max_speed / linear.length()).at_most(1.0);
        body.angular_velocity = angular.within(tuning.max_angular_speed);
    }
}

/// Puts a body at the end of its last leg.
fn land(state: &mut State, leg: &Leg) {
    let index = leg.body as usize;
    let solved = state.bodies.states[index];
    let start = solved_leg(state, leg.body).motion.pose_at(0.0, &solved);
    let end = leg.motion.pose_at(1.0, &solved);
    // The caches follow a body by its travel, so the pose is made from that.
    let shift: Vec2 = (end.center - start.center).as_vec2();
    let turn = (end.angle - start.angle) as f32;
    let mut travel = Travel { shift, turn, swing: turn.abs() * solved.core_radius };
    let mut landed = BodyState { center: start.center + shift.as_dvec2(), ..solved };
    landed.set_angle(start.angle + f64::from(turn));
    let far = state.rules.tolerances().far;
    travel.swing += pose_rounding(&solved, far) + pose_rounding(&landed, far);
    if landed.center.distance(solved.center) > f64::from(state.rules.tolerances().slop) {
        landed.quiet_time = 0.0;
    }
    state.bodies.states[index] = landed;
    state.bodies.travels[index] = travel;
    state.outdate_arbiters(leg.body);
    state.refit_now(leg.body);
}
