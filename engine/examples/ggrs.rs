//! A game under the sync test of the `ggrs` crate, which goes back 7 frames in every frame and compares checksums. Two
//! characters run, jump and throw balls, and a ball that touches the fire is removed.
//!
//! Run it with `cargo run --release -p skerry2d --example ggrs`.

use ggrs::{Config, GgrsRequest, PredictRepeatLast, SessionBuilder};
use skerry2d::prelude::*;

const DT: f32 = 1.0 / 60.0;
const FRAMES: usize = 600;
const CHECK_DISTANCE: usize = 7;

const LEFT: u8 = 1;
const RIGHT: u8 = 2;
const JUMP: u8 = 4;
const THROW: u8 = 8;

/// The user data of a ball.
const BALL: u64 = 1;

/// All that the game keeps outside its world. It is saved beside each snapshot.
#[derive(Clone, Copy)]
struct Game {
    heroes: [(BodyId, Vec2); 2],
    fire: BodyId,
    burnt: u32,
}

struct Session;

impl Config for Session {
    type Input = u8;
    type InputPredictor = PredictRepeatLast;
    type State = (Snapshot, Game);
    type Address = ();
}

impl Game {
    fn new(world: &mut World) -> Result<Self, Error> {
        let arena = [[-8.0, 9.0], [-8.0, 1.0], [-3.0, 0.0], [3.0, 0.0], [8.0, 1.0], [8.0, 9.0]];
        world.add_body(Body::fixed().shape(Shape::closed_chain(arena)))?;
        world.add_body(Body::kinematic().at([4.0, 3.0]).angular_velocity(0.5).shape(Shape::rectangle(2.0, 0.2)))?;
        let fire = world.add_body(Body::fixed().shape(Shape::circle(1.0).sensor(true)))?;
        let mut hero = |x: f32| {
            let body = Body::kinematic().at([x, 2.0]).shape(Shape::capsule([0.0, -0.5], [0.0, 0.5], 0.3));
            world.add_character(body, Character::default()).map(|id| (id, Vec2::ZERO))
        };
        Ok(Self { heroes: [hero(-5.0)?, hero(2.0)?], fire, burnt: 0 })
    }

    fn advance(&mut self, world: &mut World, inputs: impl Iterator<Item = u8>) -> Result<(), Error> {
        // These are the last frame's events. A restore brings them back.
        for event in world.events().to_vec() {
            if let Event::Begin(pair) = event
                && let Some(other) = pair.other(self.fire)
                && world.body(other).is_ok_and(|body| body.user_data() == BALL)
            {
                world.remove_body(other)?;
                self.burnt += 1;
            }
        }
        for ((hero, velocity), keys) in self.heroes.iter_mut().zip(inputs) {
            let held = |key: u8| f32::from(keys & key != 0);
            velocity.x = 5.0 * (held(RIGHT) - held(LEFT));
            if keys & JUMP != 0 && world.character(*hero)?.ground().is_some() {
                velocity.y = 7.0;
            }
            *velocity += world.gravity() * DT;
            let moved = world.move_character(*hero, *velocity * DT, DT)?;
            *velocity = moved.remaining_velocity(*velocity);
            if keys & THROW != 0 && world.step_count().is_multiple_of(10) {
                let ball =
                    Body::dynamic().at(moved.position + DVec2::Y * 1.2).velocity(*velocity + Vec2::new(1.0, 3.0));
                world.add_body(ball.user_data(BALL).shape(Shape::circle(0.2).restitution(0.4)))?;
            }
        }
        world.step(DT)
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut world = World::new(Settings::default())?;
    let mut game = Game::new(&mut world)?;
    let builder = SessionBuilder::<Session>::new().with_num_players(2)?.with_check_distance(CHECK_DISTANCE);
    let mut session = builder.start_synctest_session()?;
    let mut keyboard = fastrand::Rng::with_seed(1);
    let mut keys = [0; 2];
    let mut rollbacks = 0;
    for frame in 0..FRAMES {
        if frame % 15 == 0 {
            keys = [keyboard.u8(..16), keyboard.u8(..16)];
        }
        (0..2).try_for_each(|player| session.add_local_input(player, keys[player]))?;
        // This fails if a frame that was simulated again has another checksum.
        for request in session.advance_frame()? {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    let checksum = u128::from(world.state_hash()) << 32 | u128::from(game.burnt);
                    cell.save(frame, Some((world.snapshot(), game)), Some(checksum));
                }
                GgrsRequest::LoadGameState { cell, .. } => {
                    let saved = cell.data().ok_or("the frame was not saved")?;
                    world.restore(&saved.0);
                    game = saved.1;
                    rollbacks += 1;
                }
                GgrsRequest::AdvanceFrame { inputs } => game.advance(&mut world, inputs.iter().map(|input| input.0))?,
            }
        }
    }
    println!("{FRAMES} frames stayed in sync through {rollbacks} rollbacks, and {} balls were burnt", game.burnt);
    assert!(rollbacks >= FRAMES - 2 * CHECK_DISTANCE && game.burnt > 10);
    Ok(())
}
