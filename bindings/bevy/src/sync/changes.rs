//! Finds the entities whose components may differ from their links.
//!
//! Bevy keeps no list of changes, only a tick beside each value, and a `Changed` filter tests those one entity at a time.
//! Here a table's ticks are read as a slice, many at once. Removals leave no tick, so observers list them.

use crate::Physics;
use crate::components::{Visitor, Watched, visit_descriptions, visit_motions};
use bevy_ecs::change_detection::Tick;
use bevy_ecs::component::ComponentId;
use bevy_ecs::entity_disabling::DefaultQueryFilters;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use bevy_transform::components::Transform;

/// The ticks that are tested at once. Most such runs hold no change.
const RUN: usize = 64;

/// What is known of changes without a search.
#[derive(Resource, Debug, Default)]
pub(crate) struct Noted {
    /// The entities to look at in the next sync, whatever their ticks say.
    pub entities: Vec<Entity>,
    /// The ticks of the plugin's last two writes of transforms, which are no news: one after a step, and one that
    /// undoes the interpolation before the next.
    own_ticks: [Tick; 2],
}

impl Noted {
    /// Runs a system whose writes the next sync is to pass over. It gets a tick of its own: one in a schedule shares its tick
    /// with the commands that were applied just before it.
    pub fn write_quietly<M>(world: &mut World, system: impl IntoSystem<(), (), M> + 'static) {
        let id = world.register_system_cached(system);
        world.increment_change_tick();
        let tick = world.change_tick();
        let own_ticks = &mut world.resource_mut::<Self>().own_ticks;
        *own_ticks = [own_ticks[1], tick];
        // It can fail only if the user has removed the plugin's resources.
        _ = world.run_system(id);
    }
}

/// The ticks that count as changes.
#[derive(Clone, Copy)]
struct Window {
    now: u32,
    /// The ticks since the last search.
    length: u32,
    own: [u32; 2],
}

impl Window {
    /// It does not branch, so that a run of ticks is tested with vectors.
    fn holds(self, tick: Tick) -> bool {
        let tick = tick.get();
        (self.now.wrapping_sub(tick) < self.length) & (tick != self.own[0]) & (tick != self.own[1])
    }
}

type Search = Box<dyn FnMut(&World, Window, &mut Vec<Entity>) + Send + Sync>;

fn search_for<T: Component>(world: &mut World) -> Search {
    let mut query = world.query_filtered::<(Entity, Ref<T>), With<Watched>>();
    Box::new(move |world, window, found| {
        if let Ok(tables) = query.contiguous_iter(world) {
            for (entities, values) in tables {
                for (entities, ticks) in entities.chunks(RUN).zip(values.changed_ticks_slice().chunks(RUN)) {
                    if ticks.iter().fold(false, |any, &tick| any | window.holds(tick)) {
                        let changed = entities.iter().zip(ticks).filter(|(_, tick)| window.holds(**tick));
                        found.extend(changed.map(|(entity, _)| entity));
                    }
                }
            }
        } else {
            // The app has a disabling component in a sparse set, which breaks tables up.
            let changed = query.iter(world).filter(|(_, value)| window.holds(value.last_changed()));
            found.extend(changed.map(|(entity, _)| entity));
        }
    })
}

/// Sets up a search for each type of component. A marker has no value to change, so it needs only observers.
struct Watchers<'a> {
    world: &'a mut World,
    searches: Vec<Search>,
    markers: Vec<ComponentId>,
    all: Vec<ComponentId>,
}

impl Watchers<'_> {
    fn watch<T: Component>(&mut self) {
        let id = self.world.register_component::<T>();
        self.all.push(id);
        if size_of::<T>() == 0 {
            self.markers.push(id);
        } else {
            self.searches.push(search_for::<T>(self.world));
        }
    }
}

impl Visitor for Watchers<'_> {
    fn visit<T: Component>(&mut self) {
        self.watch::<T>();
    }
}

fn observe<E: EntityEvent>(world: &mut World, components: Vec<ComponentId>) -> Entity {
    let note = |event: On<E>, mut world: DeferredWorld| {
        let entity = event.event_target();
        if world.get::<Watched>(entity).is_some() {
            world.resource_mut::<Noted>().entities.push(entity);
        }
    };
    world.spawn(components.into_iter().fold(Observer::new(note), Observer::with_component)).id()
}

/// It is made at the first sync, when the app has registered its disabling components and no link exists yet.
pub(crate) struct Changes {
    descriptions: Vec<Search>,
    motions: Vec<Search>,
    last_search: u32,
    observers: [Entity; 2],
    /// The components that take an entity out of the game, such as `Disabled`.
    pub disabling: Vec<ComponentId>,
}

impl FromWorld for Changes {
    fn from_world(world: &mut World) -> Self {
        let filters = world.get_resource::<DefaultQueryFilters>();
        let disabling: Vec<_> = filters.into_iter().flat_map(DefaultQueryFilters::disabling_ids).collect();
        let mut watchers = Watchers { world, searches: Vec::new(), markers: disabling.clone(), all: disabling.clone() };
        watchers.watch::<Transform>();
        watchers.watch::<ChildOf>();
        visit_descriptions(&mut watchers);
        let descriptions = std::mem::take(&mut watchers.searches);
        visit_motions(&mut watchers);
        let Watchers { searches: motions, markers, all, .. } = watchers;
        let observers = [observe::<Add>(world, markers), observe::<Remove>(world, all)];
        Self { descriptions, motions, last_search: 0, observers, disabling }
    }
}

/// Entities in no order, some of them twice.
pub(crate) struct Found {
    /// Those of which anything may have changed.
    pub changed: Vec<Entity>,
    /// Those of which only the motion may have.
    pub driven: Vec<Entity>,
}

impl Changes {
    /// What may have changed since the last call.
    pub fn take(&mut self, world: &mut World) -> Found {
        // A game that leaves a level by despawning everything takes the observers along.
        if self.observers.iter().any(|&observer| world.get_entity(observer).is_err()) {
            self.observers.into_iter().for_each(|observer| _ = world.try_despawn(observer));
            *self = Self::from_world(world);
            world.resource_mut::<Physics>().must_compare_all = true;
        }
        // Whatever is written from here on has a later tick.
        let now = world.increment_change_tick().get();
        let mut noted = world.resource_mut::<Noted>();
        let length = now.wrapping_sub(std::mem::replace(&mut self.last_search, now));
        let window = Window { now, length, own: noted.own_ticks.map(Tick::get) };
        let mut found = Found { changed: std::mem::take(&mut noted.entities), driven: Vec::new() };
        self.descriptions.iter_mut().for_each(|search| search(world, window, &mut found.changed));
        self.motions.iter_mut().for_each(|search| search(world, window, &mut found.driven));
        found
    }
}
