//! Names what differs between two snapshots.

use super::Snapshot;
use super::listing::{self, Fields};
use crate::sort;
use crate::state::State;
use crate::{BodyId, CompoundId, GroupId, JointId, ShapeId};
use skerry2d_broadphase::PairKey;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

/// What a [`Difference`] is in. The order is that in which differences are listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum StatePart {
    /// The settings.
    Settings,
    /// The world as a whole: its step count, the ids that come next, and the events and edits that are pending.
    World,
    /// A body.
    Body(BodyId),
    /// The character that a body is.
    Character(BodyId),
    /// A shape.
    Shape(ShapeId),
    /// A joint.
    Joint(JointId),
    /// An interaction group.
    Group(GroupId),
    /// A compound.
    Compound(CompoundId),
    /// An arbiter between two shapes. If they have several parts, there may be several.
    Arbiter([ShapeId; 2]),
}

/// One field in which two snapshots differ. It displays as a line such as `body 3v0: angle is 0.5 against 0.25`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// What has the field.
    pub part: StatePart,
    /// The field's name, such as `velocity`. It is `exists` for what only one snapshot has.
    pub field: &'static str,
    /// Its value in each snapshot, for people to read.
    pub values: [String; 2],
}

impl Snapshot {
    /// Every field in which this snapshot differs from `other`, in the order of [`StatePart`]. There is none exactly if
    /// their [bytes](Self::to_bytes) are equal. It is for finding the cause of a desync, and is far slower than
    /// comparing [hashes](crate::World::state_hash).
    ///
    /// ```
    /// # use skerry2d::prelude::*;
    /// # let mut world = World::new(Settings::default())?;
    /// let ball = world.add_body(Body::dynamic())?;
    /// let before = world.snapshot();
    /// world.body_mut(ball)?.set_angular_velocity(2.0)?;
    /// let differences = before.diff(&world.snapshot());
    /// assert_eq!(differences[0].to_string(), "body 0v0: angular_velocity is 0.0 against 2.0");
    /// # Ok::<(), Error>(())
    /// ```
    pub fn diff(&self, other: &Self) -> Vec<Difference> {
        let snapshots = [self, other];
        let [own, theirs] = snapshots.map(|snapshot| entries(&snapshot.state));
        let mut differences = Vec::new();
        let keys: BTreeSet<&Key> = sort::inserted(own.keys().chain(theirs.keys()));
        for key in keys {
            let part = key.0;
            let (Some(&first), Some(&second)) = (own.get(key), theirs.get(key)) else {
                let values = [&own, &theirs].map(|entries| entries.contains_key(key).to_string());
                differences.push(Difference { part, field: "exists", values });
                continue;
            };
            let Fields(first) = listing::of(self, part, first);
            let Fields(second) = listing::of(other, part, second);
            // Where two lists go on with other fields, as arbiters of two kinds do, an earlier field has said why.
            let unequal = first.into_iter().zip(second).filter(|(a, b)| a.0 == b.0 && a.1 != b.1);
            differences.extend(unequal.map(|((field, a), (_, b))| Difference { part, field, values: [a, b] }));
        }
        differences
    }
}

/// Arbiters between the same shapes are told apart by their parts.
type Key = (StatePart, Option<PairKey>);

/// All that a state holds, each with its index there.
fn entries(state: &State) -> BTreeMap<Key, u32> {
    let State { bodies, shapes, joints, groups, pairs, .. } = state;
    let leaders = shapes.slots.used().filter(|&part| shapes.parts[part as usize].leader == part);
    let group = |index: u32| GroupId { index, generation: groups.group_slots.generation(index) };
    let compound = |index: u32| CompoundId { index, generation: groups.compound_slots.generation(index) };
    let named = [(StatePart::Settings, 0), (StatePart::World, 0)]
        .into_iter()
        .chain(bodies.slots.used().map(|index| (StatePart::Body(bodies.id(index)), index)))
        .chain(state.characters.iter().map(|own| (StatePart::Character(bodies.id(own.body)), own.body)))
        .chain(leaders.map(|index| (StatePart::Shape(shapes.id(index)), index)))
        .chain(joints.slots.used().map(|index| (StatePart::Joint(joints.id(index)), index)))
        .chain(groups.group_slots.used().map(|index| (StatePart::Group(group(index)), index)))
        .chain(groups.compound_slots.used().map(|index| (StatePart::Compound(compound(index)), index)));
    let arbiters = pairs.living().map(|slot| {
        let key = pairs.record(slot).key;
        ((StatePart::Arbiter(shapes.leaders(key).proxies().map(|part| shapes.id(part))), Some(key)), slot)
    });
    sort::inserted(named.map(|(part, index)| ((part, None), index)).chain(arbiters))
}

impl fmt::Display for StatePart {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Settings => f.write_str("settings"),
            Self::World => f.write_str("world"),
            Self::Body(id) => id.fmt(f),
            Self::Character(id) => write!(f, "character of {id}"),
            Self::Shape(id) => id.fmt(f),
            Self::Joint(id) => id.fmt(f),
            Self::Group(id) => id.fmt(f),
            Self::Compound(id) => id.fmt(f),
            Self::Arbiter([a, b]) => write!(f, "arbiter of {a} and {b}"),
        }
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { part, field, values: [first, second] } = self;
        write!(f, "{part}: {field} is {first} against {second}")
    }
}
