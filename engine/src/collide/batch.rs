//! Sorts pairs into buckets by their vertex counts, and takes each bucket through SAT a vector at a time.
//! Each pair writes only its own result, so neither the buckets nor the width can change it.

use super::collision::Collision;
use super::posed_pair::PosedPair;
use super::sat::{self, Core, Touch};
use crate::geometry::{Hull, MAX_VERTICES};
use crate::state::{Part, Shapes, State};
use crate::tolerances::{ROUNDING, Tolerances};
use glam::Vec2;
use skerry2d_broadphase::PairKey;
use skerry2d_solver::BodyState;
use skerry2d_solver::lanes::{Float, Kernel, MOST_LANES, Record, SimdLevel, Vec2Wide, prefetch};

/// How many pairs ahead their parts are asked for.
const PREFETCH: usize = 32;

/// A pair with the part of more vertices first.
#[derive(Clone, Copy, Debug)]
struct Job {
    parts: [u32; 2],
    /// Where its result goes.
    index: u32,
}

/// Scratch space for SAT.
#[derive(Debug, Default)]
pub(crate) struct Collider {
    /// By the two parts' vertex counts, less one.
    buckets: [[Vec<Job>; MAX_VERTICES]; MAX_VERTICES],
    results: Vec<Collision>,
}

impl Collider {
    /// Pairs to test at a time, so that their bodies and results are still in cache when they are used.
    pub const BATCH: usize = 1024;

    /// Returns one result for each pair, in their order. It calls `meanwhile` with the size of each block that it tests.
    pub fn collide(
        &mut self,
        level: SimdLevel,
        state: &State,
        pairs: impl ExactSizeIterator<Item = PairKey> + Clone,
        meanwhile: &mut dyn FnMut(usize),
    ) -> &mut [Collision] {
        self.results.resize(self.results.len().max(pairs.len()), Collision::default());
        let count = pairs.len();
        let mut ahead = pairs.clone().skip(PREFETCH);
        for (index, key) in (0..).zip(pairs) {
            ahead.next().inspect(|&key| state.shapes.prefetch_pair(key));
            let parts = key.proxies();
            let records = [&state.shapes.parts[parts[0] as usize], &state.shapes.parts[parts[1] as usize]];
            records.iter().for_each(|part| prefetch(&state.bodies.states, part.body));
            // These are rare, and take care that would slow all the others.
            if records[0].has_flat_corner | records[1].has_flat_corner {
                self.results[index as usize] = PosedPair::present(state, key).collide();
                continue;
            }
            let sizes = [usize::from(records[0].vertices) - 1, usize::from(records[1].vertices) - 1];
            let first = usize::from(sizes[1] > sizes[0]);
            self.buckets[sizes[first]][sizes[1 - first]].push(Job { parts: [parts[first], parts[1 - first]], index });
        }
        level.run(Batch { collider: self, state, meanwhile });
        &mut self.results[..count]
    }
}

struct Batch<'a> {
    collider: &'a mut Collider,
    state: &'a State,
    meanwhile: &'a mut dyn FnMut(usize),
}

impl Kernel for Batch<'_> {
    fn run<F: Float>(self, token: F::Token) {
        let Collider { buckets, results } = self.collider;
        let state = self.state;
        let tolerances = self.state.rules.tolerances();
        let meanwhile = self.meanwhile;
        let poses = &state.bodies.states[..];
        F::vectorize(
            token,
            #[inline(always)]
            || {
                let mut cores = [Core::<F>::empty(token), Core::<F>::empty(token)];
                for (first, second) in
                    (0..MAX_VERTICES).flat_map(|first| (0..=first).map(move |second| (first, second)))
                {
                    cores[0].count = first + 1;
                    cores[1].count = second + 1;
                    for jobs in buckets[first][second].chunks(F::LANES) {
                        meanwhile(jobs.len());
                        let block = Block::load(token, &state.shapes, |body| &poses[body as usize], jobs, &mut cores);
                        block.store(&block.test::<false>(&cores, &tolerances), &cores, results);
                    }
                    buckets[first][second].clear();
                }
            },
        );
    }
}

#[inline(always)]
fn both(a: Vec2, b: Vec2) -> Record {
    [a.x, a.y, b.x, b.y]
}

/// One hull a lane. Crowds are often of like shapes, whose corners need no gathering.
struct Hulls<'a> {
    lanes: &'a [&'a Hull; MOST_LANES],
    are_one: bool,
}

impl<'a> Hulls<'a> {
    #[inline(always)]
    fn new<F: Float>(lanes: &'a [&'a Hull; MOST_LANES]) -> Self {
        Self { lanes, are_one: (1..F::LANES).fold(true, |same, lane| same & std::ptr::eq(lanes[lane], lanes[0])) }
    }

    /// A vertex and its normal.
    #[inline(always)]
    fn corner<F: Float>(&self, token: F::Token, k: usize) -> [Vec2Wide<F>; 2] {
        let record = |lane: usize| both(self.lanes[lane].corners[k].vertex, self.lanes[lane].corners[k].normal);
        if self.are_one {
            let [x, y, z, w] = record(0);
            Vec2Wide::pair([F::splat(token, x), F::splat(token, y), F::splat(token, z), F::splat(token, w)])
        } else {
            Vec2Wide::pair(F::gather(token, record))
        }
    }
}

/// The frames of one pair a lane. Lanes past the last job repeat it.
struct Block<F: Float> {
    index: F::Indices,
    /// Where the job's parts are not in key order.
    swapped: F::Mask,
    first_rotation: Vec2Wide<F>,
    /// The second hull's pose in the first's frame.
    position: Vec2Wide<F>,
    rotation: Vec2Wide<F>,
    /// From each body's centre to its hull's origin.
    offsets: [Vec2Wide<F>; 2],
    size: F,
    /// A bound on the lengths that went into the result.
    extent: F,
}

impl<F: Float> Block<F> {
    #[inline(always)]
    fn load<'a>(
        token: F::Token,
        shapes: &Shapes,
        pose_of: impl Fn(u32) -> &'a BodyState,
        jobs: &[Job],
        cores: &mut [Core<F>; 2],
    ) -> Self {
        let job = |lane: usize| &jobs[lane.min(jobs.len() - 1)];
        let first: &Part = &shapes.parts[jobs[0].parts[0] as usize];
        let mut parts = [[first; MOST_LANES]; 2];
        let mut hulls: [[&Hull; MOST_LANES]; 2] = [[&shapes.hulls[first.hull]; MOST_LANES]; 2];
        let mut bodies = [[pose_of(first.body); MOST_LANES]; 2];
        for lane in 0..F::LANES {
            for side in 0..2 {
                let part = &shapes.parts[job(lane).parts[side] as usize];
                parts[side][lane] = part;
                hulls[side][lane] = &shapes.hulls[part.hull];
                bodies[side][lane] = pose_of(part.body);
            }
        }
        let [first_rotation, second_rotation] =
            Vec2Wide::pair(F::gather(token, |lane| both(bodies[0][lane].rotation, bodies[1][lane].rotation)));
        let offsets = Vec2Wide::pair(F::gather(token, |lane| both(parts[0][lane].offset, parts[1][lane].offset)));
        let [x, y, order, _] = F::gather(token, |lane| {
            let between = (bodies[1][lane].center - bodies[0][lane].center).as_vec2();
            let [a, b] = job(lane).parts;
            [between.x, between.y, f32::from(a > b), 0.0]
        });
        let [radius_a, size_a, radius_b, size_b] = F::gather(token, |lane| {
            let a = hulls[0][lane];
            let b = hulls[1][lane];
            [a.radius, a.outer_radius, b.radius, b.outer_radius]
        });
        // SAT works in the first hull's frame, so only the second's corners are transformed.
        let rotation = first_rotation.unrotate(second_rotation);
        let position = first_rotation.unrotate(Vec2Wide::new(x, y)) + rotation.rotate(offsets[1]) - offsets[0];

        let [a, b] = cores;
        a.radius = radius_a;
        b.radius = radius_b;
        let hulls = [Hulls::new::<F>(&hulls[0]), Hulls::new::<F>(&hulls[1])];
        for k in 0..a.count.min(MAX_VERTICES) {
            [a.vertices[k], a.normals[k]] = hulls[0].corner(token, k);
        }
        for k in 0..if b.count > 1 { b.count.min(MAX_VERTICES) } else { 0 } {
            let [vertex, normal] = hulls[1].corner(token, k);
            b.vertices[k] = position + rotation.rotate(vertex);
            b.normals[k] = rotation.rotate(normal);
        }
        let index = F::indices(token, |lane| job(lane).index);
        let levers = (offsets[0].x.abs() + offsets[0].y.abs()) + (offsets[1].x.abs() + offsets[1].y.abs());
        let extent = size_a + size_b + levers + (x.abs() + y.abs());
        Self {
            index,
            swapped: order.positive(),
            first_rotation,
            position,
            rotation,
            offsets,
            size: size_a.at_most(size_b),
            extent,
        }
    }

    #[inline(always)]
    fn test<const HAS_TIES: bool>(&self, [a, b]: &[Core<F>; 2], tolerances: &Tolerances) -> Touch<F> {
        match b.count {
            1 => sat::core_against_circle::<F, HAS_TIES>(a, self.position, b.radius, tolerances),
            _ => sat::core_against_core::<F, HAS_TIES>(a, b, tolerances),
        }
    }

    /// Moves the manifolds into their bodies' frames.
    #[inline(always)]
    fn store(&self, touch: &Touch<F>, [a, b]: &[Core<F>; 2], results: &mut [Collision]) {
        // The plane goes to the reference body's frame, and the points to the other's. `flipped` is where the job's second
        // part is the reference.
        let Touch { flipped, normal, anchor, .. } = *touch;
        let local_normal = Vec2Wide::select(flipped, self.rotation.unrotate(normal), normal);
        let plane = F::select(
            flipped,
            normal.dot(anchor - self.position) + local_normal.dot(self.offsets[1]),
            normal.dot(anchor + self.offsets[0]),
        );
        let mut points = touch.points;
        for point in &mut points {
            *point = Vec2Wide::select(
                flipped,
                *point + self.offsets[0],
                self.rotation.unrotate(*point - self.position) + self.offsets[1],
            );
        }
        // Whether the reference is the second part of the key, as against the second of the job.
        let second_leads = (flipped & !self.swapped) | (!flipped & self.swapped);
        let axis = self.first_rotation.rotate(Vec2Wide::select(second_leads, -normal, normal));

        let at = |lane: usize| self.index[lane] as usize;
        let radius = F::select(flipped, a.radius, b.radius);
        F::scatter([local_normal.x, local_normal.y, plane + (a.radius + b.radius), radius], |lane, record| {
            results[at(lane)].plane = record
        });
        F::scatter([points[0].x, points[0].y, points[1].x, points[1].y], |lane, record| {
            results[at(lane)].points = record
        });
        F::scatter([axis.x, axis.y, touch.gap, self.size], |lane, record| results[at(lane)].bound = record);
        // Adding 2^23 leaves a small whole number in the low bits of the mantissa.
        let high = touch.count + plane.constant(4.0).only(second_leads);
        let tags = touch.features[0] + touch.features[1] * 256.0 + high * 65536.0 + 8_388_608.0;
        let sure_gap = touch.separation - self.extent * ROUNDING;
        F::scatter([tags, touch.overhang, a.radius + b.radius, sure_gap], |lane, record| {
            results[at(lane)].rest = record
        });
    }
}

impl PosedPair<'_> {
    /// What SAT finds for this one pair, to the bit as a [`Collider`] does.
    pub fn collide(&self) -> Collision {
        let [a, b] = self.key.proxies();
        let vertices = |part: u32| self.state.shapes.parts[part as usize].vertices;
        let parts = if vertices(b) > vertices(a) { [b, a] } else { [a, b] };
        let (block, mut cores) = self.load(parts);
        let tolerances = self.state.rules.tolerances();
        let touch = if parts.iter().any(|&part| self.state.shapes.parts[part as usize].has_flat_corner) {
            let flat = |part: u32| (0.1 * tolerances.slop).at_most(0.01 * self.state.shapes.hull(part).inner_radius);
            let shrunk = cores[0].join_flat_faces(flat(parts[0])) + cores[1].join_flat_faces(flat(parts[1]));
            let touch = block.test::<true>(&cores, &tolerances);
            Touch { separation: touch.separation - shrunk, ..touch }
        } else {
            block.test::<false>(&cores, &tolerances)
        };
        let mut result = [Collision::default()];
        block.store(&touch, &cores, &mut result);
        result[0]
    }

    fn load(&self, parts: [u32; 2]) -> (Block<f32>, [Core<f32>; 2]) {
        let shapes = &self.state.shapes;
        let core = |part: u32| Core { count: shapes.parts[part as usize].vertices.into(), ..Core::empty(()) };
        let mut cores = parts.map(core);
        let first_body = self.state.shapes.bodies_of(self.key)[0];
        let pose_of = |body: u32| self.poses[usize::from(body != first_body)];
        (Block::load((), shapes, pose_of, &[Job { parts, index: 0 }], &mut cores), cores)
    }
}

/// The manifold of the second part with a plane of the first, and none beyond `ends`. Those are on the first's core, in
/// its hull's frame, and `face` names them.
pub(super) fn against_plane(
    pair: &PosedPair,
    parts: [u32; 2],
    face: usize,
    ends: [Vec2; 2],
    normal: Vec2,
) -> Collision {
    let [owner, other] = parts;
    let tolerances = &pair.state.rules.tolerances();
    let (block, mut cores) = pair.load(parts);
    if cores[1].count == 1 {
        cores[1].vertices[0] = block.position;
    }
    let [a, b] = &cores;
    let normal = Vec2Wide::new(normal.x, normal.y);
    let reference = sat::Edge { ends: ends.map(|end| Vec2Wide::new(end.x, end.y)), ..a.edge(face as f32) };
    // The incident edge is the most opposed of those that are over the span, if any is.
    let along = |point: Vec2Wide<f32>| normal.perp().dot(point - reference.ends[0]);
    let rank = |face: usize| {
        let [high, low] = b.edge(face as f32).ends;
        let is_over = along(high) >= 0.0 && along(low) <= along(reference.ends[1]) && b.normals[face].dot(normal) < 0.0;
        b.normals[face].dot(normal) + if is_over { 0.0 } else { 2.0 }
    };
    let incident = b.edge((0..b.count).min_by(|&a, &b| rank(a).total_cmp(&rank(b))).unwrap_or(0) as f32);
    let separation = b.lowest(normal) - normal.dot(reference.ends[0]);
    // Spans reach over the cracks between them, so that nothing can slip through.
    let mut touch = sat::clip(
        &reference,
        &incident,
        [normal.x, normal.y, separation.at_least(0.0), a.radius + b.radius],
        false,
        -0.5 * tolerances.flush,
        tolerances,
    );
    touch.gap = separation - a.radius - b.radius;
    if b.count == 1 || ends[0] == ends[1] {
        touch.count = touch.count.at_most(1.0);
        touch.features = [0.0; 2];
    } else if b.count > a.count || (b.count == a.count && other < owner) {
        // Name the features as SAT would, which takes the other hull first.
        touch.features = touch.features.map(|feature| f32::from(feature as u8 % 8 * 8 + feature as u8 / 8));
    }
    let mut result = [Collision::default()];
    block.store(&touch, &cores, &mut result);
    result[0]
}
