//! What a thing is coloured as.

use crate::{BodyId, BodyRef, BodyType, ShapeRef, World};

/// What tells dynamic bodies apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Coloring {
    /// Each is a [`Class::Island`].
    Island,
    /// Each is [`Class::Awake`] or [`Class::Asleep`].
    Sleep,
    /// All are [`Class::Dynamic`].
    BodyType,
}

/// What an item is to be coloured as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Class {
    /// A solid shape of a static body.
    Static,
    /// A solid shape of a kinematic body.
    Kinematic,
    /// A solid shape of a dynamic body, under [`Coloring::BodyType`].
    Dynamic,
    /// The same for an awake body, under [`Coloring::Sleep`].
    Awake,
    /// The same for a sleeping body.
    Asleep,
    /// The same under [`Coloring::Island`], with the lowest [`BodyId::index`] in the body's island, awake or asleep.
    /// Awake islands are those of the last step: until the next, a body that was added or woken is alone.
    Island(usize),
    /// A fluid, on any body.
    Fluid,
    /// A sensor that is not a fluid, on any body.
    Sensor,
    /// A joint.
    Joint,
    /// A contact point.
    Contact,
}

const ISLAND_COLORS: [u32; 11] =
    [0xf2a65a, 0x6cc5a1, 0xe8707a, 0x7aa7f0, 0xf0d264, 0xb78be8, 0x5fc9d8, 0xf08fc0, 0xa5d46a, 0xe88a5c, 0x9a9cf5];

/// Each run of indices takes the colours in turn from a scrambled start. Without that, a row of islands whose size is
/// a multiple of the palette's would all look the same.
fn island_color(index: usize) -> u32 {
    let run = (index / ISLAND_COLORS.len()) as u32;
    let place = index % ISLAND_COLORS.len();
    let start = run.wrapping_mul(run).wrapping_mul(0x9e37_79b9) >> 16;
    ISLAND_COLORS[(start as usize + place) % ISLAND_COLORS.len()]
}

impl Class {
    /// A colour for a dark background, as sRGB and alpha, not premultiplied. Fluids and sensors are translucent.
    /// Later releases may choose other colours.
    pub fn color(self) -> [u8; 4] {
        let (rgb, alpha): (u32, u8) = match self {
            Self::Static => (0x444e63, 255),
            Self::Kinematic => (0x8fa3c4, 255),
            Self::Dynamic | Self::Awake => (0xf2a65a, 255),
            Self::Asleep => (0x5f8f9c, 255),
            Self::Island(index) => (island_color(index), 255),
            Self::Fluid => (0x3b9bf0, 110),
            Self::Sensor => (0x8ee88a, 45),
            Self::Joint => (0xf4f6fa, 255),
            Self::Contact => (0xff4057, 255),
        };
        let [_, red, green, blue] = rgb.to_be_bytes();
        [red, green, blue, alpha]
    }
}

pub(super) struct Classifier<'a> {
    world: &'a World,
    coloring: Coloring,
    /// For each sleeper whose island has been walked, one more than its lowest body. Zero for the others.
    lowest_sleepers: Vec<u32>,
}

impl<'a> Classifier<'a> {
    pub fn new(world: &'a World, coloring: Coloring) -> Self {
        Self { world, coloring, lowest_sleepers: Vec::new() }
    }

    pub fn class(&mut self, shape: ShapeRef) -> Class {
        let body = shape.body();
        match (body.body_type(), self.coloring) {
            _ if shape.fluid().is_some() => Class::Fluid,
            _ if shape.is_sensor() => Class::Sensor,
            (BodyType::Static, _) => Class::Static,
            (BodyType::Kinematic, _) => Class::Kinematic,
            (_, Coloring::BodyType) => Class::Dynamic,
            (_, Coloring::Sleep) if body.is_asleep() => Class::Asleep,
            (_, Coloring::Sleep) => Class::Awake,
            (_, Coloring::Island) if body.is_asleep() => Class::Island(self.lowest_sleeper(body) as usize),
            (_, Coloring::Island) => Class::Island(self.lowest_awake(body.id()) as usize),
        }
    }

    fn lowest_awake(&self, body: BodyId) -> u32 {
        let islands = self.world.islands();
        let first = |island: usize| islands.body_order()[islands.body_start()[island] as usize];
        islands.island_of(body.index).map_or(body.index, first)
    }

    fn lowest_sleeper(&mut self, body: BodyRef) -> u32 {
        let bodies = &self.world.state.bodies;
        let start = body.id().index;
        let next = |&member: &u32| Some(bodies.details[member as usize].next_asleep).filter(|&next| next != start);
        if next(&start).is_none() {
            return start;
        }
        if self.lowest_sleepers.is_empty() {
            self.lowest_sleepers = vec![0; bodies.states.len()];
        }
        if self.lowest_sleepers[start as usize] == 0 {
            let ring = std::iter::successors(Some(start), next);
            let lowest = ring.clone().fold(start, u32::min);
            ring.for_each(|member| self.lowest_sleepers[member as usize] = lowest + 1);
        }
        self.lowest_sleepers[start as usize] - 1
    }
}
