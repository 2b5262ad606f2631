//! Saves and restores the physics for bevy_ggrs.
//!
//! Three things go back together: the components, the engine's world, and the links between them. The next sync compares
//! every component with its link, so a change that was waiting when the frame was saved is found again.

use crate::components::{SpawnOrder, Visitor, visit_all};
use crate::links::Links;
use crate::{CharacterState, Collider, Gravity, Joint, Physics, PhysicsSettings, PhysicsTime, RigidBody};
use bevy_app::App;
use bevy_ecs::component::{Mutable, RequiredComponentsError};
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_ggrs::{
    AdvanceWorld, AdvanceWorldSystems, ComponentSnapshotPlugin, GgrsComponentSnapshots, GgrsSnapshots, LoadWorld,
    LoadWorldSystems, ResourceChecksumPlugin, ResourceSnapshotPlugin, Rollback, RollbackEntityMap, RollbackFrameCount,
    RollbackFrameRate, RollbackId, SaveWorld, SaveWorldSystems, Strategy,
};
use bevy_transform::components::Transform;
use skerry2d::Snapshot;
use std::marker::PhantomData;

type Saves = GgrsSnapshots<Physics, (Snapshot, Links)>;

/// Like bevy_ggrs's `CloneStrategy`. It is another type so that a game may register `Transform` too: Bevy refuses to add
/// the same plugin twice.
struct Cloned<T>(PhantomData<T>);

impl<T: Clone> Strategy for Cloned<T> {
    type Target = T;
    type Stored = T;

    fn store(target: &T) -> T {
        target.clone()
    }

    fn load(stored: &T) -> T {
        stored.clone()
    }
}

fn roll_back<T: Component<Mutability = Mutable> + Clone>(app: &mut App) {
    app.add_plugins(ComponentSnapshotPlugin::<Cloned<T>>::default());
}

fn require_rollback<T: Component>(app: &mut App) {
    // The other errors mean that the game has asked for the same.
    if let Err(RequiredComponentsError::ArchetypeExists(_)) = app.try_register_required_components::<T, Rollback>() {
        log::error!("SkerryPlugin::with_rollback must be added before any body, collider or joint is spawned");
    }
}

struct RollBack<'a>(&'a mut App);

impl Visitor for RollBack<'_> {
    fn visit<T: Component<Mutability = Mutable> + Clone>(&mut self) {
        roll_back::<T>(self.0);
    }
}

pub(crate) fn build(app: &mut App) {
    visit_all(&mut RollBack(app));
    roll_back::<Transform>(app);
    roll_back::<SpawnOrder>(app);
    require_rollback::<RigidBody>(app);
    require_rollback::<Collider>(app);
    require_rollback::<Joint>(app);
    app.add_plugins((
        ResourceSnapshotPlugin::<Cloned<Gravity>>::default(),
        ResourceSnapshotPlugin::<Cloned<PhysicsSettings>>::default(),
        ResourceSnapshotPlugin::<Cloned<PhysicsTime>>::default(),
        ResourceChecksumPlugin::<Physics>(|physics| physics.engine.state_hash()),
    ));
    // A player saves frame 0 before anything else. A spectator saves nothing, and starts by advancing to frame 1.
    let at_frame = |frame| move |now: Res<RollbackFrameCount>| now.0 == frame;
    app.init_resource::<Saves>()
        .add_systems(SaveWorld, start_afresh.run_if(at_frame(0)).before(SaveWorldSystems::Checksum))
        .add_systems(AdvanceWorld, (start_afresh.run_if(at_frame(1)), set_timestep).in_set(AdvanceWorldSystems::First))
        .add_systems(
            SaveWorld,
            (Saves::sync_depth, Saves::discard_old_snapshots, save).chain().in_set(SaveWorldSystems::Snapshot),
        )
        .add_systems(
            LoadWorld,
            spare_children.after(LoadWorldSystems::EntityResurrect).before(LoadWorldSystems::Entity),
        )
        .add_systems(LoadWorld, map_entities.after(LoadWorldSystems::EntityFlush).before(LoadWorldSystems::Data))
        .add_systems(
            LoadWorld,
            (load, map_component::<Joint>, map_component::<CharacterState>).in_set(LoadWorldSystems::Mapping),
        );
}

/// Peers may have played different matches before this one, and ids remember that.
fn start_afresh(mut physics: ResMut<Physics>) {
    if physics.engine.step_count() > 0 {
        physics.reset();
    }
}

/// bevy_ggrs's clock counts whole nanoseconds, so its steps are not all of one length.
fn set_timestep(rate: Res<RollbackFrameRate>, mut time: ResMut<PhysicsTime>) {
    time.timestep = Some(1.0 / rate.0 as f32);
}

fn save(physics: Res<Physics>, frame: Res<RollbackFrameCount>, mut saves: ResMut<Saves>) {
    saves.push(frame.0, (physics.engine.snapshot(), physics.links.clone()));
}

/// A load despawns what was spawned since the frame, and Bevy would take its children along, even those that are older.
fn spare_children(
    saved: Res<GgrsComponentSnapshots<Entity>>,
    frame: Res<RollbackFrameCount>,
    children: Query<(Entity, &ChildOf), With<RollbackId>>,
    ids: Query<&RollbackId>,
    mut commands: Commands,
) {
    let Some(saved) = saved.peek(frame.0) else { return };
    for (child, &ChildOf(parent)) in &children {
        if ids.get(parent).is_ok_and(|id| saved.get(id).is_none()) {
            commands.entity(child).remove::<ChildOf>();
        }
    }
}

/// Makes the map lead from each entity as it was saved to that entity now. bevy_ggrs 0.22 has it the other way round for
/// one that an earlier rollback has respawned, which would also cut child colliders from their bodies.
fn map_entities(
    saved: Res<GgrsComponentSnapshots<Entity>>,
    present: Query<(Entity, &RollbackId)>,
    mut map: ResMut<RollbackEntityMap>,
) {
    let pairs = present.iter().filter_map(|(entity, id)| Some((*saved.get().get(id)?, entity)));
    *map = pairs.collect::<EntityHashMap<_>>().into();
}

fn map_component<T: Component<Mutability = Mutable>>(mut components: Query<&mut T>, map: Res<RollbackEntityMap>) {
    for mut component in &mut components {
        T::map_entities(&mut component, &mut &*map);
    }
}

fn load(
    mut physics: ResMut<Physics>,
    frame: Res<RollbackFrameCount>,
    mut saves: ResMut<Saves>,
    map: Res<RollbackEntityMap>,
) {
    let (snapshot, links) = saves.rollback(frame.0).get();
    physics.engine.restore(snapshot);
    physics.replace_links(links.clone());
    if map.iter().any(|(old, new)| old != new) {
        rename(&mut physics, |entity| map.get(entity).unwrap_or(entity));
    }
}

/// Gives the links and the engine's user data the entities that were spawned in place of despawned ones.
fn rename(Physics { engine, links, .. }: &mut Physics, new: impl Fn(Entity) -> Entity) {
    fn rename_keys<L>(links: &mut EntityHashMap<L>, new: impl Fn(Entity) -> Entity, mut tell: impl FnMut(&L, u64)) {
        let renamed: Vec<_> = links.extract_if(|&old, _| new(old) != old).collect();
        for (old, link) in renamed {
            tell(&link, new(old).to_bits());
            links.insert(new(old), link);
        }
    }
    rename_keys(&mut links.bodies, &new, |link, data| {
        _ = engine.body_mut(link.id).map(|mut it| it.set_user_data(data))
    });
    rename_keys(&mut links.colliders, &new, |link, data| {
        _ = engine.shape_mut(link.id).map(|mut it| it.set_user_data(data));
    });
    rename_keys(&mut links.joints, &new, |link, data| {
        _ = engine.joint_mut(link.id).map(|mut it| it.set_user_data(data))
    });
    for link in links.joints.values_mut() {
        link.joint.bodies = link.joint.bodies.map(&new);
    }
    for link in links.bodies.values() {
        let Some(mirror) = links.mirrors.get_mut(link.id) else { continue };
        mirror.entity = new(mirror.entity);
        if let Some(mount) = &mut mirror.mount {
            mount.carrier = mount.carrier.map(&new);
        }
    }
}
