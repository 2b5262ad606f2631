//! Rollback with bevy_ggrs.

use crate::random_game::{self, Tag};
use crate::support::*;
use bevy::prelude::*;
use bevy_ggrs::ggrs::{self, NonBlockingSocket};
use bevy_ggrs::prelude::*;
use bevy_ggrs::{ConfirmedFrameCount, LocalInputs, LocalPlayers, RollbackFrameCount};
use bevy_skerry2d::prelude::*;
use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex};

type Config = GgrsConfig<u8, usize>;

const FRAMES: i32 = 120;
const FRAME_TIME: f32 = 1.0 / 60.0 + 1e-6;

/// By frame, the last hash that the frame was given, and how often it was simulated.
#[derive(Resource, Default)]
struct History(BTreeMap<i32, (u64, u32)>);

fn read_inputs(players: Res<LocalPlayers>, frame: Res<RollbackFrameCount>, mut commands: Commands) {
    // It changes in every third frame, and each change is a wrong prediction.
    let input = |&player: &usize| (player, (frame.0 / 3 + player as i32) as u8);
    commands.insert_resource(LocalInputs::<Config>(players.0.iter().map(input).collect()));
}

fn despawn_rollback(mut entity: EntityWorldMut) {
    let id = entity.id();
    entity.world_scope(|world| {
        world.commands().entity(id).despawn_rollback();
        world.flush();
    });
}

/// The inputs decide all that happens in a frame, so a wrong prediction spawns and despawns the wrong things.
fn game(seed: u64) -> Game {
    let mut game = Game::with(SkerryPlugin::default().with_rollback());
    let play = move |world: &mut World| {
        let inputs = world.resource::<PlayerInputs<Config>>().iter().fold(seed, |all, it| all << 8 | u64::from(it.0));
        let frame = world.resource::<RollbackFrameCount>().0 as u64;
        random_game::play(world, inputs, frame, despawn_rollback);
    };
    // These edits wait for the next frame's sync, and so are saved before the engine has seen them.
    let play_late = move |world: &mut World| {
        let frame = world.resource::<RollbackFrameCount>().0 as u64;
        random_game::play(world, seed, frame + 1_000_000, despawn_rollback);
    };
    let record = |physics: Res<Physics>, frame: Res<RollbackFrameCount>, mut history: ResMut<History>| {
        let (hash, count) = history.0.entry(frame.0).or_default();
        (*hash, *count) = (physics.world().state_hash(), *count + 1);
    };
    game.add_plugins(GgrsPlugin::<Config>::default())
        .rollback_component_with_copy::<Tag>()
        // Games do this without knowing that the plugin has.
        .rollback_component_with_copy::<Transform>()
        .require_rollback::<Tag>()
        .init_resource::<History>()
        .add_systems(ReadInputs, read_inputs)
        .add_systems(GgrsSchedule, play.before(PhysicsSystems::Sync))
        .add_systems(GgrsSchedule, (record, play_late).chain().after(PhysicsSystems::Writeback))
        .add_observer(|mismatch: On<SyncTestMismatch>| panic!("{:?}", mismatch.event()));
    random_game::set_up(game.world_mut(), 0);
    game
}

/// With the input delay that the manual asks for. Without, bevy_ggrs may have dropped frame 0 when it is needed.
fn session() -> SessionBuilder<Config> {
    SessionBuilder::new().with_input_delay(1)
}

fn sync_test(game: &mut Game, distance: usize) -> Vec<(u64, u32)> {
    let builder = session().with_max_prediction_window(9).with_check_distance(distance);
    game.insert_resource(Session::SyncTest(builder.start_synctest_session().unwrap()));
    (0..FRAMES).for_each(|_| game.frame(FRAME_TIME));
    history(game)
}

fn history(game: &Game) -> Vec<(u64, u32)> {
    game.world().resource::<History>().0.values().copied().take(FRAMES as usize).collect()
}

#[track_caller]
fn assert_same_hashes(found: &[(u64, u32)], expected: &[(u64, u32)], seed: u64) {
    assert_eq!([found.len(), expected.len()], [FRAMES as usize; 2]);
    assert_eq!(found.iter().zip(expected).position(|(a, b)| a.0 != b.0), None, "seed {seed}");
}

#[test]
fn a_sync_test_at_a_distance_of_seven_gives_the_bits_of_a_game_with_no_rollback() {
    for seed in 0..2 * fuzz() {
        let rolled_back = sync_test(&mut game(seed), 7);
        assert_eq!(rolled_back[50].1, 8, "a frame is simulated once, and then in seven rollbacks");
        assert_same_hashes(&rolled_back, &sync_test(&mut game(seed), 0), seed);
    }
}

/// The packets on their way to each of two peers.
type Wires = Arc<Mutex<[VecDeque<ggrs::Message>; 2]>>;

/// It holds back the last few packets, so that inputs come some frames late.
struct SlowSocket {
    wires: Wires,
    own: usize,
    delay: Arc<Mutex<usize>>,
}

impl NonBlockingSocket<usize> for SlowSocket {
    fn send_to(&mut self, message: &ggrs::Message, &address: &usize) {
        self.wires.lock().unwrap()[address].push_back(message.clone());
    }

    fn receive_all_messages(&mut self) -> Vec<(usize, ggrs::Message)> {
        let wire = &mut self.wires.lock().unwrap()[self.own];
        let due = wire.len().saturating_sub(*self.delay.lock().unwrap());
        wire.drain(..due).map(|message| (1 - self.own, message)).collect()
    }
}

#[test]
fn two_peers_that_mispredict_agree_with_a_game_with_no_rollback() {
    for seed in 0..2 * fuzz() {
        let (wires, delay) = (Wires::default(), Arc::new(Mutex::new(0)));
        let mut peers = [0, 1].map(|own| {
            let socket = SlowSocket { wires: wires.clone(), own, delay: delay.clone() };
            let builder = session().with_disconnect_timeout(std::time::Duration::from_secs(3600));
            let builder = builder.add_player(PlayerType::Local, own).unwrap();
            let builder = builder.add_player(PlayerType::Remote(1 - own), 1 - own).unwrap();
            let mut game = game(seed);
            game.insert_resource(Session::P2P(builder.start_p2p_session(socket).unwrap()));
            game
        });
        let confirmed = |game: &Game| game.world().resource::<ConfirmedFrameCount>().0;
        for round in 0..10 * FRAMES {
            *delay.lock().unwrap() = (round % 12) as usize;
            peers.iter_mut().filter(|peer| confirmed(peer) < FRAMES + 50).for_each(|peer| peer.frame(FRAME_TIME));
        }
        let expected = sync_test(&mut game(seed), 0);
        for peer in &peers {
            assert!(confirmed(peer) > FRAMES);
            assert_same_hashes(&history(peer), &expected, seed);
        }
        assert!(peers.iter().flat_map(history).filter(|&(_, count)| count > 1).count() > FRAMES as usize / 2);
    }
}

#[test]
fn a_second_match_has_the_bits_of_a_first() {
    let mut game = game(0);
    let first = sync_test(&mut game, 2);
    game.world_mut().remove_resource::<Session<Config>>();
    game.frame(FRAME_TIME);
    let world = game.world_mut();
    let played: Vec<_> =
        world.query_filtered::<Entity, (With<Rollback>, Allow<RollbackDespawned>)>().iter(world).collect();
    played.into_iter().for_each(|entity| _ = world.try_despawn(entity));
    random_game::set_up(world, 1);
    game.insert_resource(History::default());
    assert_same_hashes(&sync_test(&mut game, 2), &first, 0);
}
