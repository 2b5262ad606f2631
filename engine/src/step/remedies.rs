//! How an island pays for the stiffness that its bodies need.
//!
//! A contact is a spring that gives by `load / (m w^2)`, where `m` is about the lighter body's mass. Each body holds a [`Need`],
//! which `solve::strain` measures: the factor on `w` at which its contacts would give no more than is tolerated. It is met by
//! the cheapest remedy that serves.
//!
//! | Remedy | For | Cost |
//! |---|---|---|
//! | *Ballast* raises a body's `m`, and not its weight | A light body that heavier ones press on | None, but the body is sluggish |
//! | A *boost* multiplies the substeps, and `w` with them | What ballast leaves, if most of the island needs it | That factor |
//! | All contacts are rigid, and solved *directly* | A small island of which half is in severe need | Some 50 times the lanes' |
//!
//! A resting load on a body of one metre calls for ballast of a 30th of its mass. So that hardly slows the two together.

use crate::builders::Rules;
use crate::state::{Need, State};
use crate::tolerances::DEEPEST_SHARE;
use glam::Vec2;
use skerry2d_solver::lanes::Float;
use skerry2d_solver::{IslandSet, Pack, Support};

/// The boosts that islands take. Those that agree can share a pack.
const LADDER: [f32; 13] = [1.0, 1.5, 2.0, 3.0, 4.0, 6.0, 8.0, 12.0, 16.0, 24.0, 32.0, 48.0, 64.0];
/// A remedy serves a need of up to this many times its own factor, which is half of the ladder's widest step.
const ENOUGH: f32 = 1.25;
/// Ballast that would give less than this factor is not worth measuring its body in every step.
const LEAST_BALLAST: f32 = 1.2;
/// An island has at most this many times its mass in ballast. The ballast's momentum is at most what the island would gain in
/// a fall of this many seconds.
const MOST_BALLAST: f32 = 2.0;
const BALLAST_TIME: f32 = 0.01;
/// The first boost also takes an island out of its pack, whose lanes it then leaves half empty. So it waits for this need.
const FIRST_NEED: f32 = 1.5;
/// A need above this is severe. Ballast and boosts then hold a load at rest, but are slow to stop one that falls.
pub(super) const SEVERE: f32 = 3.0;
/// A body that is this many times as heavy as another is not soon stopped by it.
pub(super) const OVERPOWERING: f32 = 4.0;
/// The most bodies of an island that is solved directly. The number of solves in a pass grows with it, as each one's cost does.
pub(super) const SMALL_ISLAND: usize = 32;
/// Stiffness comes when bodies are squeezed already, and must not throw their load. It lifts that at about the speed that a fall
/// of this many seconds gives.
const LIFTING_TIME: f32 = 0.1;

/// Whether an island of `count` bodies is solved directly. Bodies of like mass are served more cheaply by a boost.
pub(super) fn is_direct(count: usize, mut needs: impl Iterator<Item = Need> + Clone, rules: &Rules) -> bool {
    let is_severe = count <= SMALL_ISLAND && 2 * needs.clone().filter(|need| need.factor > SEVERE).count() >= count;
    is_severe && rules.has_stiff_contacts() && needs.any(|need| need.contrast * need.contrast > OVERPOWERING)
}

/// The boost of an island, or `None` if it is solved directly. `needy` is scratch space.
///
/// It goes by the harmonic mean of what ballast cannot give, which a few bodies hardly raise. It is also high enough to leave
/// little to ballast.
pub(super) fn boost(bodies: &[u32], state: &State, needy: &mut Vec<(u32, Need)>) -> Option<f32> {
    needy.clear();
    needy.extend(bodies.iter().map(|&body| (body, state.need_of(body))).filter(|(_, need)| need.factor > 0.0));
    if is_direct(bodies.len(), needy.iter().map(|&(_, need)| need), &state.rules) {
        return None;
    }
    needy.iter_mut().for_each(|(body, need)| *need = for_ballast(*need, *body, state));
    let needs = needy.iter().map(|&(_, need)| need);
    let shortfall: f32 = needs.map(|need| (1.0 - need.contrast.at_least(1.0) / need.factor).at_least(0.0)).sum();
    let mean = bodies.len() as f32 / (bodies.len() as f32 - shortfall);
    let serves =
        |&rung: &f32| (ENOUGH * rung).at_least(FIRST_NEED) >= mean && has_little_ballast(bodies, needy, rung, state);
    Some(LADDER.into_iter().find(serves).unwrap_or(f32::MAX).at_most(state.rules.max_boost.into()))
}

/// A heap at rest is none the worse for much ballast. On a cart it would take momentum that the cart should have.
fn has_little_ballast(bodies: &[u32], needy: &[(u32, Need)], boost: f32, state: &State) -> bool {
    let mass = |body: u32| state.bodies.summaries[body as usize].mass;
    let mut ballast = 0.0;
    let mut momentum = Vec2::ZERO;
    for (body, share) in needy.iter().map(|&(body, need)| (body, own_share(need, boost))).filter(|own| own.1 < 1.0) {
        let lent = mass(body) * (1.0 / share - 1.0);
        ballast += lent;
        momentum += state.bodies.states[body as usize].velocity * lent;
    }
    let most_speed = BALLAST_TIME * state.rules.usual_acceleration();
    // The island must be at least this heavy.
    let mut wanting = (ballast / MOST_BALLAST).at_least(momentum.length() / most_speed);
    bodies.iter().any(|&body| {
        wanting -= mass(body);
        wanting <= 0.0
    })
}

/// A jointed body takes no ballast, since a wheel's would take its motor's torque.
#[inline]
fn for_ballast(need: Need, body: u32, state: &State) -> Need {
    Need { contrast: need.contrast.only(state.joints.of_body.len(body) == 0), ..need }
}

/// The share of a body's inertia that is not ballast.
fn own_share(need: Need, boost: f32) -> f32 {
    let lent = (need.factor / (ENOUGH * boost)).at_most(need.contrast);
    if lent > LEAST_BALLAST { 1.0 / (lent * lent) } else { 1.0 }
}

/// Tells a pack which bodies to solve directly, and which to support. `needs` are by place, and may be empty.
pub(super) fn apply(pack: &mut Pack, needs: &[Need], islands: &IslandSet, state: &State) {
    pack.supports.clear();
    pack.direct.clear();
    if needs.iter().all(|need| need.factor == 0.0) {
        return;
    }
    let boost = pack.boost();
    let [bodies, ..] = islands.members_of(pack.islands());
    let most_push_speed = state.rules.max_push_speed * state.rules.units_per_meter;
    for (_, places) in pack.island_places(islands) {
        if is_direct(places.len(), needs[places.clone()].iter().copied(), &state.rules) {
            pack.direct.extend(places.map(|place| place as u32));
            continue;
        }
        // The contacts on the way to a load share its speed, and there are about this many.
        let depth = (places.len() as f32).sqrt();
        let push_speed = (LIFTING_TIME * state.rules.usual_acceleration() / depth).at_most(most_push_speed);
        for place in places.filter(|&place| needs[place].factor > 0.0) {
            let share = own_share(for_ballast(needs[place], bodies[place], state), boost);
            if share < 1.0 || boost > 1.0 {
                pack.supports.push(Support { place: place as u32, share, push_speed });
            }
        }
    }
}

/// The least width of a body's shapes.
#[inline]
pub(super) fn thickness(body: u32, state: &State) -> f32 {
    // A body's safe travel is a share of half of that, and infinite if it has no solid shape.
    let safe_travel = state.bodies.props[body as usize].safe_travel;
    (2.0 / DEEPEST_SHARE) * safe_travel.at_most(state.bodies.states[body as usize].radius)
}
