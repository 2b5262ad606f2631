//! Two players shoot at each other through a wall of crates, with rollback. Left and Right move, Up jumps, and Space fires.
//!
//! Each player gives a number, a port to listen on, and the other's address:
//!
//! ```sh
//! duel 0 7000 127.0.0.1:7001
//! duel 1 7001 127.0.0.1:7000
//! ```

use bevy::color::palettes::css::{DEEP_SKY_BLUE, PERU, TOMATO};
use bevy::prelude::*;
use bevy_ggrs::ggrs::{DesyncDetection, UdpNonBlockingSocket};
use bevy_ggrs::prelude::*;
use bevy_ggrs::{LocalInputs, LocalPlayers, RollbackFrameCount};
use bevy_skerry2d::prelude::*;
use bevy_skerry2d_examples::{PIXELS_PER_METER, axis, block, wall, windowed_app};

/// Which way to move, whether to jump, and whether to fire.
type Config = GgrsConfig<(i8, bool, bool)>;

const COLORS: [Srgba; 2] = [TOMATO, DEEP_SKY_BLUE];
/// In frames.
const RELOAD_TIME: i32 = 12;
const SHOT_LIFE: i32 = 150;

#[derive(Component, Clone, Copy)]
struct Player {
    number: usize,
    last_shot: i32,
}

#[derive(Component, Clone, Copy)]
struct Shot {
    fired: i32,
}

fn main() -> Result {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [number, port, peer] = &arguments[..] else { return Err("usage: duel 0|1 PORT PEER_ADDRESS".into()) };
    let number = usize::from(number.parse::<u8>()? > 0);
    let session = SessionBuilder::<Config>::new()
        // bevy_ggrs 0.22 can lose its save of the first frame. With a delay that frame is never mispredicted, and a peer that
        // is still compiling its shaders should not count as gone.
        .with_input_delay(2)
        .with_disconnect_timeout(std::time::Duration::from_secs(20))
        .with_desync_detection_mode(DesyncDetection::On { interval: 10 })
        .add_player(PlayerType::Local, number)?
        .add_player(PlayerType::Remote(peer.parse()?), 1 - number)?
        .start_p2p_session(UdpNonBlockingSocket::bind_to_port(port.parse()?)?)?;
    windowed_app(&format!("Duel {number}"))
        .add_plugins(GgrsPlugin::<Config>::default())
        .add_plugins(SkerryPlugin::default().with_pixels_per_meter(PIXELS_PER_METER).with_rollback())
        .rollback_component_with_copy::<Player>()
        .rollback_component_with_copy::<Shot>()
        .rollback_component_with_clone::<Sprite>()
        .insert_resource(Session::P2P(session))
        .add_systems(Startup, set_up)
        .add_systems(ReadInputs, read_keys)
        .add_systems(GgrsSchedule, (control, expire_shots).chain().before(PhysicsSystems::Sync))
        .add_systems(Update, report)
        .run();
    Ok(())
}

fn set_up(mut commands: Commands) {
    commands.spawn(wall([0.0, -330.0], [1280.0, 60.0]));
    for (number, side) in [-1.0, 1.0].into_iter().enumerate() {
        commands.spawn(wall([630.0 * side, 0.0], [20.0, 720.0]));
        let figure = block([450.0 * side, -260.0], [32.0, 64.0], COLORS[number].into());
        commands.spawn((figure, RigidBody::Dynamic, Character::default(), Player { number, last_shot: 0 }));
    }
    for number in 0..40_u8 {
        let center = [32.0 * f32::from(number % 4) - 48.0, 30.0 * f32::from(number / 4) - 285.0];
        commands
            .spawn((block(center, [30.0, 30.0], PERU.darker(0.04 * f32::from(number % 3)).into()), RigidBody::Dynamic));
    }
}

fn read_keys(keys: Res<ButtonInput<KeyCode>>, players: Res<LocalPlayers>, mut commands: Commands) {
    let way = axis(&keys, [KeyCode::ArrowLeft, KeyCode::ArrowRight]);
    let input = (way, keys.pressed(KeyCode::ArrowUp), keys.pressed(KeyCode::Space));
    commands.insert_resource(LocalInputs::<Config>(players.0.iter().map(|&number| (number, input)).collect()));
}

/// The order of this query may differ between the peers. The shots start at different places, so that does not matter.
fn control(
    mut players: Query<(&mut Player, &Transform, &mut WalkVelocity, &CharacterState)>,
    inputs: Res<PlayerInputs<Config>>,
    frame: Res<RollbackFrameCount>,
    mut commands: Commands,
) {
    for (mut player, transform, mut velocity, state) in &mut players {
        let ((way, jumps, fires), _) = inputs[player.number];
        velocity.0 = Vec2::new(250.0 * f32::from(way), if jumps && state.ground.is_some() { 400.0 } else { 0.0 });
        if fires && frame.0 - player.last_shot >= RELOAD_TIME {
            player.last_shot = frame.0;
            let aim = Vec2::new([1.0, -1.0][player.number], 0.3);
            let muzzle = transform.translation.truncate() + 30.0 * aim;
            let figure = block(muzzle.to_array(), [12.0, 12.0], COLORS[player.number].into());
            commands.spawn((
                figure,
                RigidBody::Dynamic,
                Mass(0.5),
                LinearVelocity(900.0 * aim),
                Shot { fired: frame.0 },
            ));
        }
    }
}

fn expire_shots(shots: Query<(Entity, &Shot)>, frame: Res<RollbackFrameCount>, mut commands: Commands) {
    for (entity, shot) in &shots {
        if frame.0 - shot.fired > SHOT_LIFE {
            commands.entity(entity).despawn_rollback();
        }
    }
}

fn report(mut session: ResMut<Session<Config>>) {
    let Session::P2P(session) = &mut *session else { return };
    for event in session.events() {
        match event {
            GgrsEvent::DesyncDetected { frame, .. } => error!("the peers differ at frame {frame}"),
            event => info!("{event:?}"),
        }
    }
}
