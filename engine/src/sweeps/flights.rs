//! Takes bodies from impact to impact until the step is spent.
//!
//! A flight is a run of straight legs, each swept. Impacts are taken in order of time over all flights, since one body
//! can turn another aside. One that does not give way takes its impulse, and moves by it from the next step.

use super::contact::Contact;
use super::impact::Impact;
use super::impulses::Twist;
use super::kinematic::FastKinematics;
use super::paths::Travellers;
use super::record::{ImpactRecord, begin_in_sweep};
use super::response::Response;
use super::search::{Leg, Search, is_left_to, solved_leg};
use super::traffic::{Flight, Sight, Surroundings, Traffic};
use crate::collide::{Hook, Motion, PendingContact};
use crate::state::{ContactConstraint, Ignore, Solids, State, Status};
use crate::tolerances::{FREE_IMPACTS, MOST_IMPACTS, is_sound, pose_rounding};
use crate::{BodyType, InteractionKind};
use glam::Vec2;
use skerry2d_broadphase::{PairKey, Share};
use skerry2d_solver::lanes::Float;
use skerry2d_solver::{BodyState, ContactImpulses, IslandSet, Travel};
use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

/// A body that still closes on a dynamic obstacle at this share of their relative speed stays with it.
const STAYING_SHARE: f32 = 0.1;
/// A body that has had this many impacts is being squeezed. Dynamic obstacles then give way, so that walls still hold it.
const YIELDING_IMPACTS: u32 = FREE_IMPACTS.midpoint(MOST_IMPACTS);
/// Roughly the nanoseconds that it takes to find the impact that ends a leg.
const LOOKING_COST: usize = 1500;

/// An impact that was found, in the order in which impacts are taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Pending {
    /// The bits of the time of impact. For floats that are not negative, they sort as the times do.
    time_bits: u32,
    body: u32,
    /// The number of the leg that it ends.
    leg: u32,
}

/// Scratch space for the impacts of one step.
#[derive(Debug, Default)]
pub(crate) struct Flights {
    /// Those of the step, which are found before the solve.
    pub kinematics: FastKinematics,
    traffic: Traffic,
    queue: BinaryHeap<Reverse<Pending>>,
    /// The pairs that no longer stop each other in this step.
    passed: BTreeSet<PairKey>,
    search: Search,
    response: Response,
    contacts: Vec<Contact>,
    crossings: Vec<PairKey>,
    pad: Launchpad,
    /// The flights that the present impact has given new legs, besides its own.
    turned_aside: Vec<usize>,
    velocities: Vec<(u32, Twist)>,
    motions: Vec<(u32, Twist)>,
}

/// Scratch space for the flights that the step begins with.
#[derive(Debug, Default)]
struct Launchpad {
    /// By thread.
    meetings: Vec<Vec<[u32; 2]>>,
    searches: Vec<Search>,
    /// By flight.
    bodies: Vec<u32>,
    impacts: Vec<Option<Impact>>,
}

/// What the solve has left for the flights.
pub(crate) struct Launch<'a> {
    /// The bodies that meet a wall.
    pub at_walls: &'a [u32],
    pub travellers: &'a Travellers,
    pub islands: &'a IslandSet,
}

impl Flights {
    /// Flies the bodies that meet something to the end of the step.
    pub fn run(&mut self, state: &mut State, launch: Launch, hook: &mut Hook, share: &mut impl Share) {
        if launch.at_walls.is_empty() && launch.travellers.far.is_empty() && self.kinematics.fast.is_empty() {
            return;
        }
        let islands = launch.islands;
        self.launch(state, launch, share);
        while let Some(Reverse(Pending { body, leg: number, .. })) = self.queue.pop() {
            // An impact no longer stands if either body has been turned aside since it was found.
            let index = self.traffic.flight_for(state, body);
            let flight = &self.traffic.flights[index];
            let Some((impact, their_number)) = flight.next.filter(|_| flight.leg.number == number) else { continue };
            let obstacle = state.shapes.body(impact.parts[1]);
            if self.traffic.leg_number_of(obstacle) == their_number && !self.passed.contains(&impact.key()) {
                self.collide(state, index, &impact, hook);
            }
            self.look_ahead(state, islands, index);
            while let Some(other) = self.turned_aside.pop() {
                self.look_ahead(state, islands, other);
            }
        }
        for index in 0..self.traffic.flights.len() {
            self.begin_crossings(state, self.traffic.flights[index].leg, 1.0);
        }
        for index in 0..self.kinematics.fast.len() {
            self.begin_crossings(state, solved_leg(state, self.kinematics.fast[index]), 1.0);
        }
        self.traffic.flights.iter().filter(|flight| flight.leg.number > 0).for_each(|flight| land(state, &flight.leg));
    }

    /// Begins the flights of the bodies whose first legs meet something, in the order of the bodies.
    fn launch(&mut self, state: &State, launch: Launch, share: &mut impl Share) {
        self.queue.clear();
        self.passed.clear();
        self.traffic.clear();
        self.traffic.paths.start(state, launch.travellers, launch.islands.body_order(), share);
        let Launchpad { meetings, bodies, impacts, searches } = &mut self.pad;
        self.traffic.paths.find_meetings(state, share, meetings);
        bodies.clear();
        bodies.extend_from_slice(launch.at_walls);
        for [a, b] in meetings.iter_mut().flat_map(|own| own.drain(..)) {
            let [first, second] = [a.min(b), a.max(b)];
            let yields = |body: u32| state.bodies.summaries[body as usize].yields;
            bodies.push(if is_left_to(state, second, first) || !yields(first) { second } else { first });
        }
        bodies.sort_unstable();
        bodies.dedup();
        bodies.iter().for_each(|&body| _ = self.traffic.flight_for(state, body));

        // No body has been turned aside yet, so the first legs do not bear on each other.
        let cost = LOOKING_COST * bodies.len();
        let length = bodies.len().div_ceil(share.pieces(cost)).max(1);
        impacts.resize(bodies.len(), None);
        let pieces = self.traffic.flights.chunks(length).zip(impacts.chunks_mut(length));
        share.for_each(cost, pieces, searches, |(flights, impacts), search| {
            for (Flight { leg, .. }, impact) in flights.iter().zip(impacts) {
                let around = Self::surroundings(&self.traffic, &self.kinematics, state, leg);
                *impact = next_impact(search, state, launch.islands, &around, leg, &self.passed);
            }
        });
        (0..bodies.len()).for_each(|index| self.expect(state, index, self.pad.impacts[index]));
    }

    /// What a leg may meet. Two dynamic bodies are swept against each other only if one is fast.
    fn surroundings<'a>(
        traffic: &'a Traffic,
        kinematics: &'a FastKinematics,
        state: &State,
        leg: &Leg,
    ) -> Surroundings<'a> {
        let sees_all = leg.is_fast(state) || state.bodies.kind(leg.body) == BodyType::Kinematic;
        Surroundings { traffic, kinematics, sight: if sees_all { Sight::All } else { Sight::Fast } }
    }

    /// Finds the impact that ends a flight's present leg, if any, and queues it.
    fn look_ahead(&mut self, state: &State, islands: &IslandSet, index: usize) {
        let leg = self.traffic.flights[index].leg;
        let around = Self::surroundings(&self.traffic, &self.kinematics, state, &leg);
        let impact = next_impact(&mut self.search, state, islands, &around, &leg, &self.passed);
        self.expect(state, index, impact);
    }

    fn expect(&mut self, state: &State, index: usize, impact: Option<Impact>) {
        let leg = self.traffic.flights[index].leg;
        self.traffic.flights[index].next =
            impact.map(|impact| (impact, self.traffic.leg_number_of(state.shapes.body(impact.parts[1]))));
        if let Some(impact) = impact {
            self.queue.push(Reverse(Pending {
                time_bits: impact.moment.time.to_bits(),
                body: leg.body,
                leg: leg.number,
            }));
        }
    }

    /// Ends a leg at its impact, unless the obstacle lets the body through.
    fn collide(&mut self, state: &mut State, index: usize, impact: &Impact, hook: &mut Hook) {
        let leg = self.traffic.flights[index].leg;
        let time = impact.moment.time;

        // Gather all that the body touches at that moment, and drop what gives way.
        let gap = state.rules.tolerances().touching;
        let kind_of = |part: u32| state.solids().kind_of(part);
        // A body that meets a wall leaves its dynamic neighbours to their contacts, and to sweeps of their own.
        let sees_all =
            kind_of(impact.parts[1]) == BodyType::Dynamic || state.bodies.summaries[leg.body as usize].bullet;
        let sight = if sees_all { Sight::All } else { Sight::None };
        let around = Surroundings { traffic: &self.traffic, kinematics: &self.kinematics, sight };
        Contact::gather(&mut self.search, state, &around, &leg, impact, gap, &mut self.contacts);
        self.traffic.flights[index].has_hit_static |= kind_of(impact.parts[1]) == BodyType::Static;
        if leg.number >= YIELDING_IMPACTS {
            let pairs = self.contacts.iter().map(|contact| contact.parts).chain([impact.parts]);
            let dynamic = pairs.filter(|parts| kind_of(parts[1]) == BodyType::Dynamic);
            self.passed.extend(dynamic.map(|[own, obstacle]| PairKey::new(own, obstacle)));
        }
        self.contacts.retain(|contact| !self.passed.contains(&contact.key()));
        self.begin_crossings(state, leg, time);
        self.pre_solve(state, hook);
        for contact in &mut self.contacts {
            contact.gives_way = self.traffic.gives_way(state, contact);
            contact.is_backed = self.traffic.is_backed(state, contact);
        }
        self.response.relieve_jam(state, &leg, &mut self.contacts, |key| _ = self.passed.insert(key));
        if self.passed.contains(&impact.key()) {
            return;
        }

        if state.bodies.status(leg.body) == Status::Asleep {
            state.wake(leg.body);
        }

        // Solve the collision, and then bend the new motion so that it keeps out of those surfaces.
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
        let is_kinematic = |contact: &&Contact| state.solids().kind_of(contact.parts[1]) == BodyType::Kinematic;
        let carrier = self.contacts.iter().find(is_kinematic).filter(|_| !self.traffic.flights[index].has_hit_static);
        carrier.map_or_else(Twist::default, |contact| carried(contact, time))
    }

    /// Drops the contacts that a one-way platform or the hook lets through.
    fn pre_solve(&mut self, state: &mut State, hook: &mut Hook) {
        self.contacts.retain_mut(|contact| {
            let key = contact.key();
            let mut is_solid = !contact.is_let_through(state);
            if is_solid && contact.slot.is_none() && state.shapes.wants_hook(key) {
                let mut asked = PendingContact {
                    key,
                    point: contact.middle(),
                    normal: contact.keyed_normal(),
                    separation: contact.least_separation(),
                    constraint: contact.constraint(),
                    ignore: Ignore::No,
                };
                hook(state, &mut asked);
                let ContactConstraint { manifold, traction } = asked.constraint;
                let verdict = asked.ignore;
                contact.friction = manifold.friction;
                contact.restitution = manifold.restitution;
                contact.traction = traction;
                is_solid = verdict == Ignore::No;
                if verdict == Ignore::UntilParted {
                    // The arbiter remembers the answer, so that the hook is not asked again.
                    let slot = ImpactRecord::new(contact, ContactImpulses::default()).add_to(state);
                    state.pairs.set_ignore(slot, verdict);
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
        self.velocities.clear();
        self.velocities.extend(self.response.new_velocities(state, &self.contacts, time));
        let mut support = None;
        for (index, contact) in self.contacts.iter().enumerate() {
            let impulses = self.response.impulses(index, contact);
            let pushed = impulses.totals[0] + impulses.totals[1];
            let is_firm = contact.is_backed || state.solids().kind_of(contact.parts[1]) != BodyType::Dynamic;
            if is_firm && contact.restitution == 0.0 && pushed > support.map_or(0.0, |(most, _)| most) {
                support = Some((pushed, contact.normal));
            }
            if pushed.is_finite() && (pushed > 0.0 || contact.parts == impact.parts) {
                ImpactRecord::new(contact, impulses).add_to(state);
                let obstacle = state.shapes.body(contact.parts[1]);
                if state.bodies.kind(obstacle) == BodyType::Dynamic {
                    state.wake(obstacle);
                }
            }
        }

        // The others in the collision begin new legs too.
        self.motions.clear();
        self.motions.extend(self.response.new_motions(state, time, |body| traffic.leg_of(state, body)));
        self.velocities.iter().for_each(|&(body, velocity)| set_velocity(state, body, velocity));

        let mut own = Twist { linear: leg.motion.shift, angular: leg.motion.turn };
        for k in 0..self.motions.len() {
            let (body, motion) = self.motions[k];
            if body == leg.body {
                own = motion;
            } else if self.is_turned_aside(state, body) {
                let index = self.traffic.flight_for(state, body);
                self.begin_crossings(state, self.traffic.flights[index].leg, time);
                self.begin_leg(state, index, time, motion);
                self.traffic.flights[index].leg.was_turned_aside = true;
                self.traffic.flights[index].support = None;
                self.turned_aside.push(index);
            }
        }
        let index = self.traffic.flight_for(state, leg.body);
        self.traffic.flights[index].support = support.map(|(_, normal)| normal);
        // The caller keeps the body out of the obstacles as they move from now on.
        for contact in &mut self.contacts {
            contact.motion = self.traffic.leg_of(state, state.shapes.body(contact.parts[1])).motion;
        }
        own
    }

    /// Whether the collision that was just solved gives one of its obstacles a new leg.
    fn is_turned_aside(&self, state: &State, body: u32) -> bool {
        let own =
            || self.contacts.iter().enumerate().filter(|(_, contact)| state.shapes.body(contact.parts[1]) == body);
        let is_pushed = |(index, contact): (usize, &Contact)| self.response.impulses(index, contact).totals != [0.0; 3];
        own().all(|(_, contact)| contact.gives_way) && own().any(is_pushed) && state.bodies.awake.contains(body)
    }

    /// The motion of the struck surface, if the body is to spend the rest of the step on it.
    ///
    /// A body does so when it has had its free impacts, and when it pushes on a dynamic obstacle that cannot give way in
    /// this step. Sliding round that one would bend its path.
    fn riding_motion(&self, state: &State, impact: &Impact, motion: Twist, impacts: u32) -> Option<Twist> {
        let contact = self.contacts.iter().find(|contact| contact.parts == impact.parts)?;
        let point = &contact.points()[0];
        let surface = contact.surface_shift(point);
        let is_dynamic = state.solids().kind_of(impact.parts[1]) == BodyType::Dynamic;
        let pushes_on =
            -contact.rate(point, motion.linear, motion.angular) > STAYING_SHARE * motion.linear.distance(surface);
        (impacts > FREE_IMPACTS || (is_dynamic && pushes_on)).then(|| carried(contact, impact.moment.time))
    }

    /// Starts a flight's next leg from where it is at `time`. A motion that is not finite stops it.
    fn begin_leg(&mut self, state: &State, index: usize, time: f32, motion: Twist) {
        let flight = &mut self.traffic.flights[index];
        debug_assert!(flight.leg.number < MOST_IMPACTS);
        let pose = flight.leg.motion.pose_at(time, &state.bodies.states[flight.leg.body as usize]);
        let travel = motion.linear.length() + motion.angular.abs() * (1.0 + pose.radius);
        let Twist { linear, angular } = if is_sound(&pose, travel) { motion } else { Twist::default() };
        flight.leg.motion = Motion::through(&pose, time, linear, angular);
        flight.leg.from = time;
        flight.leg.number += 1;
        flight.leg.was_turned_aside = false;
        let leg = flight.leg;
        self.traffic.paths.add(state, &leg);
    }

    /// Begins the interactions with the sensors and fluids that a leg enters by time `until`. The next step ends those that
    /// the body has left again.
    fn begin_crossings(&mut self, state: &mut State, leg: Leg, until: f32) {
        self.crossings.clear();
        let around = Self::surroundings(&self.traffic, &self.kinematics, state, &leg);
        self.search.crossings(state, &around, &leg, until, &mut self.crossings);
        for &key in &self.crossings {
            let Some(kind) = state.filter().kind(key) else { continue };
            begin_in_sweep(state, key, kind, Default::default());
            if kind == InteractionKind::Fluid {
                state.shapes.bodies_of(key).into_iter().for_each(|body| state.wake(body));
            }
        }
    }
}

/// Whether two jointed bodies of one island meet, as a ragdoll's limbs do when it lands. Turning either aside would open
/// its joints, so they are left to their contacts.
fn is_within_machine(state: &State, islands: &IslandSet, key: PairKey) -> bool {
    let [a, b] = state.shapes.bodies_of(key);
    let is_jointed = |body: u32| state.joints.of_body.len(body) > 0;
    let is_link = |body: u32| is_jointed(body) && !state.bodies.summaries[body as usize].bullet;
    is_link(a) && is_link(b) && islands.island_of(a).is_some() && islands.island_of(a) == islands.island_of(b)
}

/// The motion of a body that goes with the obstacle of a contact from `time` on.
fn carried(contact: &Contact, time: f32) -> Twist {
    Twist {
        linear: contact.motion.carrying(contact.poses[0].center, time),
        angular: contact.motion.turn.only(contact.poses[0].inverse_inertia > 0.0),
    }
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
    state.caches.travels[index] = travel;
    state.pairs.outdate_all_of(leg.body, &state.shapes);
    let solids = Solids { bodies: &state.bodies, shapes: &state.shapes };
    state.caches.refit_now(leg.body, solids, &state.rules.tolerances());
}

/// The impact that ends a leg, if any. The pairs that have `passed` no longer stop each other.
fn next_impact(
    search: &mut Search,
    state: &State,
    islands: &IslandSet,
    around: &Surroundings,
    leg: &Leg,
    passed: &BTreeSet<PairKey>,
) -> Option<Impact> {
    let is_passed = |key: PairKey| passed.contains(&key) || is_within_machine(state, islands, key);
    (leg.number < MOST_IMPACTS).then(|| search.first_impact(state, around, leg, is_passed)).flatten()
}
