//! Which part of a world to show.

use super::common::drawing_failed;
use crate::failure::Outcome;
use skerry2d::draw::{Coloring, DrawOptions, Figure, Subject};
use skerry2d::{BodyType, DVec2, World};

/// The engine takes no coordinate beyond this.
pub const FURTHEST: f64 = 1e15;
/// What is within this many typical shapes of a moving body is shown with it.
const NEAR: f64 = 6.0;

/// A box in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Region {
    pub min: DVec2,
    pub max: DVec2,
}

impl Region {
    pub const EMPTY: Self = Self { min: DVec2::INFINITY, max: DVec2::NEG_INFINITY };

    pub fn around(points: &[DVec2]) -> Self {
        points.iter().fold(Self::EMPTY, |all, &point| all.union(Self { min: point, max: point }))
    }

    pub fn size(self) -> DVec2 {
        self.max - self.min
    }

    pub fn longer_side(self) -> f64 {
        self.size().max_element()
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn grown(self, margin: f64) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// The nearest box inside `limits`.
    fn within(self, limits: Self) -> Self {
        Self { min: self.min.max(limits.min).min(limits.max), max: self.max.max(limits.min).min(limits.max) }
    }

    /// The nearest box that a query takes.
    pub fn in_range(self) -> Self {
        self.within(Self::around(&[DVec2::ZERO]).grown(FURTHEST))
    }
}

pub struct Framing {
    pub region: Region,
    /// The longer side of the median shape, of those that can move if there are any.
    pub typical_size: f64,
    /// The same for the smallest shape of all.
    pub least_size: f64,
    /// The number of shapes that were left out of the region for having gone far off.
    pub strays: usize,
    /// Around the static shapes, if there are any.
    pub level: Option<Region>,
    /// Around all but the strays.
    all: Region,
}

impl Framing {
    /// Takes in the bodies that can move, and what is static near them: a floor 200 m long must not shrink a ball
    /// to a speck.
    pub fn of(world: &World, given: Option<Region>) -> Outcome<Self> {
        let mut joints = Region::EMPTY;
        let mut fixed = Vec::new();
        let mut moving = Vec::new();
        let drawn = world.draw(&DrawOptions::default().coloring(Coloring::BodyType), |item| {
            if let Figure::Joint { points, .. } = item.figure {
                joints = joints.union(Region::around(points));
            }
            let (Subject::Shape(shape), Some(region)) = (item.subject, extent(item.figure)) else { return };
            let is_fixed = world.shape(shape).is_ok_and(|shape| shape.body().body_type() == BodyType::Static);
            if is_fixed { fixed.push(region) } else { moving.push(region) }
        });
        drawn.map_err(drawing_failed)?;
        let strays = drop_strays(&mut moving, around_all(&fixed));
        let all = joints.union(around_all(&fixed)).union(around_all(&moving));
        let [fixed_sizes, moving_sizes] = [&fixed, &moving].map(|shapes| sizes_of(shapes));
        let least_size = fixed_sizes.iter().chain(&moving_sizes).copied().min_by(f64::total_cmp).unwrap_or(1.0);
        let (focus, mut sizes) =
            if moving_sizes.is_empty() { (all, fixed_sizes) } else { (around_all(&moving), moving_sizes) };
        let (region, typical_size) = match sizes.len() {
            0 => (Region::around(&[DVec2::ZERO]).grown(1.0), 1.0),
            count => {
                let typical = *sizes.select_nth_unstable_by(count / 2, f64::total_cmp).1;
                (framed(all.within(focus.grown(0.2 * focus.longer_side() + NEAR * typical))), typical)
            }
        };
        Ok(Self {
            region: given.unwrap_or(region),
            typical_size,
            least_size,
            strays: if given.is_none() { strays } else { 0 },
            level: (!fixed.is_empty()).then(|| around_all(&fixed)),
            all,
        })
    }

    /// The region, grown to take in `focus` and what is near that.
    pub fn taking_in(&self, focus: Region) -> Region {
        self.region.union(framed(self.all.union(focus).within(focus.grown(NEAR * self.typical_size))))
    }
}

/// With a margin, so that nothing touches the edge.
fn framed(region: Region) -> Region {
    region.grown(0.03 * region.longer_side())
}

fn around_all(shapes: &[Region]) -> Region {
    shapes.iter().copied().fold(Region::EMPTY, Region::union)
}

fn sizes_of(shapes: &[Region]) -> Vec<f64> {
    // Far enough out, a shape is smaller than the last digit of its position.
    shapes.iter().map(|shape| shape.size().max_element()).filter(|&size| size > 0.0).collect()
}

/// Drops the shapes that have fallen or flown far off the level, unless they are most, and returns their number.
fn drop_strays(moving: &mut Vec<Region>, level: Region) -> usize {
    let size = level.size().max_element();
    let is_near = |shape: &Region| shape.min.cmple(level.max + size).all() && shape.max.cmpge(level.min - size).all();
    let near: Vec<Region> = moving.iter().copied().filter(is_near).collect();
    let [with, without] = [&*moving, &near].map(|shapes| around_all(shapes).union(level).size().max_element());
    let strays = moving.len() - near.len();
    if strays > near.len() || with < 5.0 * without {
        return 0;
    }
    *moving = near;
    strays
}

fn extent(figure: Figure) -> Option<Region> {
    match figure {
        Figure::Circle { center, radius, .. } => Some(Region::around(&[center]).grown(radius.into())),
        Figure::Polygon { points, radius, .. } | Figure::Line { points, radius, .. } => {
            Some(Region::around(points).grown(radius.into()))
        }
        Figure::Outlines { outlines, radius, .. } => Some(Region::around(&outlines.concat()).grown(radius.into())),
        _ => None,
    }
}
