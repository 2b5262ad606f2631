//! Times whole headless frames of one scene under three plugins, each at its defaults.
//!
//! 10,000 boxes and circles fall into 100 bins, and pile up. Once most have come to rest, a paddle stirs one bin. Each frame is
//! one step of 1/60 s. The apps take turns in short runs, so that they share the machine's noise. `--alone` leaves the
//! peers out, for a profiler.

#[cfg(feature = "peers")]
mod peers;

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use std::time::{Duration, Instant};

const BINS: u16 = 100;
const BODIES_PER_BIN: u16 = 100;
const BIN_WIDTH: f32 = 12.0;
const FRAME: Duration = Duration::from_nanos(16_666_667);
/// The frames that an app takes in one turn.
const TURN: usize = 10;
/// The name of each phase and its frames. The second is only waited for.
const PHASES: [(Option<&str>, usize); 3] = [(Some("piling"), 240), (None, 1500), (Some("mostly asleep"), 300)];

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Wall,
    Box,
    Circle,
    Paddle,
}

/// Each thing's role, its centre and its size.
fn scene() -> Vec<(Role, Transform, Vec2)> {
    let at = |x, y| Transform::from_xyz(x, y, 0.0);
    let mut things = vec![(Role::Paddle, at(0.0, 3.0), Vec2::new(3.0, 0.3))];
    for bin in 0..BINS {
        let middle = f32::from(bin) * (BIN_WIDTH + 2.0);
        things.push((Role::Wall, at(middle, -0.5), Vec2::new(BIN_WIDTH, 1.0)));
        for side in [-0.5, 0.5] {
            things.push((Role::Wall, at(middle + side * (BIN_WIDTH + 0.5), 10.0), Vec2::new(0.5, 22.0)));
        }
        for number in 0..BODIES_PER_BIN {
            let jitter = f32::from((number * 37 + bin * 11) % 23) / 23.0;
            let x = middle + 1.1 * f32::from(number % 10) - 5.2 + 0.25 * jitter + 0.25 * f32::from(number / 10 % 2);
            let role = if number % 3 == 0 { Role::Circle } else { Role::Box };
            things.push((role, at(x, 4.0 + 1.1 * f32::from(number / 10)), Vec2::splat(0.6 + 0.25 * jitter)));
        }
    }
    things
}

fn headless_app() -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, TransformPlugin))
        .insert_resource(Time::<Fixed>::from_duration(FRAME))
        .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME));
    app
}

struct Runner {
    name: &'static str,
    app: App,
    count_sleepers: fn(&mut World) -> usize,
}

fn count<T: Component>(world: &mut World) -> usize {
    world.query::<&T>().iter(world).count()
}

/// The time that the engine's own steps have taken.
#[derive(Resource, Default)]
struct StepTime(Duration);

/// The time of the fixed schedules and of the interpolation, and when the present run of them began.
#[derive(Resource, Default)]
struct LoopTime(Duration, Option<Instant>);

fn timed_app() -> App {
    let start = |mut time: ResMut<LoopTime>| time.1 = Some(Instant::now());
    let stop = |mut time: ResMut<LoopTime>| time.0 = time.0 + time.1.map_or(Duration::ZERO, |start| start.elapsed());
    let mut app = headless_app();
    app.init_resource::<LoopTime>()
        .add_systems(RunFixedMainLoop, start.before(RunFixedMainLoopSystems::BeforeFixedMainLoop))
        .add_systems(RunFixedMainLoop, stop.after(RunFixedMainLoopSystems::AfterFixedMainLoop));
    app
}

/// What Bevy takes by itself, with as many entities.
fn no_physics() -> Runner {
    let mut app = timed_app();
    app.world_mut().spawn_batch(scene().into_iter().map(|(_, transform, _)| transform));
    Runner { name: "no physics", app, count_sleepers: |_| 0 }
}

fn skerry() -> Runner {
    use bevy_skerry2d::prelude::*;
    let add_step = |physics: Res<Physics>, mut time: ResMut<StepTime>| {
        let times = physics.world().stats().times;
        time.0 += times.broadphase + times.contacts + times.islands + times.solve + times.merge + times.other;
    };
    let mut app = timed_app();
    app.add_plugins(SkerryPlugin::default()).init_resource::<StepTime>().add_systems(Last, add_step);
    for (role, transform, size) in scene() {
        let collider =
            if role == Role::Circle { Collider::circle(size.x / 2.0) } else { Collider::rectangle(size.x, size.y) };
        let mut entity = app.world_mut().spawn((transform, collider));
        match role {
            Role::Wall => entity.insert(RigidBody::Static),
            Role::Paddle => entity.insert((RigidBody::Kinematic, AngularVelocity(1.0))),
            _ => entity.insert(RigidBody::Dynamic),
        };
    }
    Runner { name: "bevy_skerry2d", app, count_sleepers: count::<Sleeping> }
}

/// Gives each app's mean frame, in milliseconds.
fn race(runners: &mut [Runner], frames: usize) -> Vec<f64> {
    let mut totals = vec![Duration::ZERO; runners.len()];
    for _ in 0..frames / TURN {
        for (runner, total) in runners.iter_mut().zip(&mut totals) {
            let start = Instant::now();
            (0..TURN).for_each(|_| runner.app.update());
            *total += start.elapsed();
        }
    }
    totals.iter().map(|total| 1e3 * total.as_secs_f64() / frames as f64).collect()
}

fn main() {
    let mut runners = Vec::from([skerry(), no_physics()]);
    #[cfg(feature = "peers")]
    if !std::env::args().any(|argument| argument == "--alone") {
        runners.extend([peers::avian(), peers::rapier()]);
    }
    for Runner { app, .. } in &mut runners {
        app.finish();
        app.cleanup();
        // These frames start the clock and create the bodies.
        (0..2).for_each(|_| app.update());
    }
    for (name, frames) in PHASES {
        for Runner { app, .. } in &mut runners {
            app.insert_resource(StepTime::default()).insert_resource(LoopTime::default());
        }
        let times = race(&mut runners, frames);
        let Some(name) = name else { continue };
        println!("{name}");
        for (Runner { name, app, count_sleepers }, time) in runners.iter_mut().zip(&times) {
            println!("  {name:<14} {time:8.3} ms a frame, {:5} asleep at the end", count_sleepers(app.world_mut()));
        }
        let [with, without] = [0, 1].map(|index| runners[index].app.world().resource::<LoopTime>().0);
        let [step, plugin] = [runners[0].app.world().resource::<StepTime>().0, with - without];
        let [step, plugin] = [step, plugin].map(|time| 1e3 * time.as_secs_f64() / frames as f64);
        if let Some(faster) = times[2..].iter().min_by(|a, b| a.total_cmp(b)) {
            println!("  the lead is {:.2}", faster / times[0]);
        }
        println!(
            "  the step takes {step:.3} ms, and the plugin adds {:.3} ms, or {:.0}%",
            plugin - step,
            100.0 * (plugin / step - 1.0)
        );
    }
}
