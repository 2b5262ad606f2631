//! A step and the threads around it: it waits for no work but its own, and uses the threads that the user chose.
//!
//! rayon's global pool, affinity and limits belong to a whole process, so each test runs in a process of its own, which
//! is killed if it hangs. No test depends on speed: jobs that block a pool are released only after the step returns.

#![allow(unsafe_code, reason = "fork, affinity and limits have no safe interface")]

use rayon::{ThreadPool, ThreadPoolBuilder};
use skerry2d::prelude::*;
use skerry2d_tests::DT;
use std::cell::Cell;
use std::sync::{Arc, Barrier, RwLock, mpsc};
use std::time::{Duration, Instant};

/// How long a test may take before it counts as hung.
const DEADLINE: Duration = Duration::from_secs(60);
const STEPS: usize = 5;
const FOUR_THREADS: &[(&str, &str)] = &[("RAYON_NUM_THREADS", "4")];

/// Runs the calling test again in a process of its own, with these environment variables, and calls `test` there.
fn isolated(variables: &[(&str, &str)], test: impl FnOnce()) {
    const IS_ISOLATED: &str = "SKERRY_ISOLATED_TEST";
    // Not zero, which is also what a runner gives when no test has the name.
    const PASSED: i32 = 42;
    if std::env::var_os(IS_ISOLATED).is_some() {
        test();
        std::process::exit(PASSED);
    }
    // The test runner names each thread after its test.
    let thread = std::thread::current();
    let name = thread.name().unwrap();
    let mut child = std::process::Command::new(std::env::current_exe().unwrap())
        .args([name, "--exact", "--nocapture"])
        .env(IS_ISOLATED, "1")
        .env_remove("RAYON_NUM_THREADS")
        .envs(variables.iter().copied())
        .stdout(std::process::Stdio::null())
        .spawn()
        .unwrap();
    let start = Instant::now();
    while child.try_wait().unwrap().is_none() && start.elapsed() < DEADLINE {
        std::thread::sleep(Duration::from_millis(10));
    }
    child.kill().unwrap();
    let status = child.wait().unwrap();
    assert_eq!(status.code(), Some(PASSED), "{status} after {:?}", start.elapsed());
}

/// Pyramids side by side, each an island.
fn pyramids(settings: Settings, count: u32, rows: u32) -> World {
    let mut world = World::new(settings.sleep(false).max_boost(1)).unwrap();
    world.add_body(Body::fixed().at([0.0, -1.0]).shape(Shape::rectangle(10_000.0, 2.0))).unwrap();
    for pyramid in 0..count {
        for row in 0..rows {
            for column in row..rows {
                let x = f64::from(pyramid * (rows + 2) + column) - 0.5 * f64::from(row);
                let block = Body::dynamic().at([x, 0.5 + f64::from(row)]).shape(Shape::rectangle(1.0, 1.0));
                world.add_body(block).unwrap();
            }
        }
    }
    world
}

/// A world whose packs are handed out whole.
fn many_islands(settings: Settings) -> World {
    pyramids(settings, 60, 10)
}

/// A world whose one pack is shared colour by colour.
fn giant_island(settings: Settings) -> World {
    pyramids(settings, 1, 80)
}

const SCENES: [fn(Settings) -> World; 2] = [many_islands, giant_island];

fn hash_after_steps(world: &mut World) -> u64 {
    (0..STEPS).for_each(|_| world.step(DT).unwrap());
    world.state_hash()
}

/// Steps both scenes, and compares them with the same on one thread.
fn assert_steps(settings: &Settings) {
    for scene in SCENES {
        let alone = hash_after_steps(&mut scene(Settings::default().threads(1)));
        assert_eq!(hash_after_steps(&mut scene(settings.clone())), alone);
    }
}

fn pool_of(threads: usize) -> Arc<ThreadPool> {
    Arc::new(ThreadPoolBuilder::new().num_threads(threads).build().unwrap())
}

/// Holds `threads` threads of a pool in jobs until `work` has returned.
fn while_blocked(threads: usize, spawn: impl Fn(Box<dyn FnOnce() + Send>), work: impl FnOnce()) {
    let barrier = Arc::new(Barrier::new(threads + 1));
    for _ in 0..threads {
        let barrier = barrier.clone();
        spawn(Box::new(move || {
            barrier.wait();
            barrier.wait();
        }));
    }
    barrier.wait();
    work();
    barrier.wait();
}

#[test]
fn a_step_does_not_wait_for_a_busy_global_pool() {
    isolated(FOUR_THREADS, || {
        while_blocked(4, rayon::spawn, || assert_steps(&Settings::default()));
        while_blocked(2, rayon::spawn, || assert_steps(&Settings::default()));
    });
}

#[test]
fn a_step_does_not_wait_for_a_busy_pool_of_the_users() {
    isolated(&[], || {
        let pool = pool_of(3);
        while_blocked(3, |job| pool.spawn(job), || assert_steps(&Settings::default().thread_pool(pool.clone())));
    });
}

#[test]
fn a_step_ends_while_ray_casts_on_the_pool_wait_for_its_lock() {
    isolated(FOUR_THREADS, || {
        let world = Arc::new(RwLock::new(many_islands(Settings::default())));
        let (sender, hits) = mpsc::channel();
        let mut locked = world.write().unwrap();
        for _ in 0..16 {
            let world = world.clone();
            let sender = sender.clone();
            rayon::spawn(move || {
                let hit = world.read().unwrap().cast_ray([-5.0, 5.0], [0.0, -10.0], QueryFilter::default());
                sender.send(hit.unwrap().is_some()).unwrap();
            });
        }
        hash_after_steps(&mut locked);
        drop(locked);
        assert!(hits.iter().take(16).all(|has_hit| has_hit));
    });
}

#[test]
fn a_step_never_runs_a_job_of_the_users() {
    thread_local! {
        static HAS_RUN_A_JOB: Cell<bool> = const { Cell::new(false) };
    }
    isolated(&[], || {
        pool_of(2).install(|| {
            // Each thread gets a copy of this job, which no other can take. This thread is free only inside a step.
            rayon::spawn_broadcast(|_| HAS_RUN_A_JOB.set(true));
            for settings in [Settings::default(), Settings::default().threads(2)] {
                assert_steps(&settings);
                assert!(!HAS_RUN_A_JOB.get());
            }
        });
    });
}

#[test]
fn every_thread_of_a_pool_may_step_a_world_at_once() {
    isolated(FOUR_THREADS, || {
        let all_stepped = Barrier::new(4);
        rayon::broadcast(|_| {
            assert_steps(&Settings::default());
            all_stepped.wait();
        });
    });
}

#[test]
fn a_job_may_step_a_world_on_another_pool_that_is_busy() {
    isolated(&[], || {
        let other = pool_of(2);
        let settings = Settings::default().thread_pool(other.clone());
        while_blocked(2, |job| other.spawn(job), || pool_of(1).install(|| assert_steps(&settings)));
    });
}

#[test]
fn the_thread_count_follows_the_variable_the_pool_and_the_settings() {
    isolated(&[("RAYON_NUM_THREADS", "3")], || {
        let world = many_islands(Settings::default());
        assert_eq!(world.threads(), 3);
        assert_eq!(pool_of(5).install(|| world.threads()), 5);
        assert_eq!(many_islands(Settings::default().threads(6)).threads(), 6);
        assert_eq!(many_islands(Settings::default().thread_pool(pool_of(7))).threads(), 7);
    });
}

#[test]
fn the_global_pool_may_be_built_after_the_world_and_its_small_steps() {
    isolated(&[], || {
        let mut small = pyramids(Settings::default(), 1, 5);
        hash_after_steps(&mut small);
        let mut large = many_islands(Settings::default());
        ThreadPoolBuilder::new().num_threads(5).build_global().unwrap();
        hash_after_steps(&mut large);
        assert_eq!(large.threads(), 5);
    });
}

#[test]
fn a_step_runs_alone_if_the_users_global_pool_failed_to_start() {
    isolated(&[], || {
        let refuse = |_| Err(std::io::ErrorKind::WouldBlock.into());
        assert!(ThreadPoolBuilder::new().spawn_handler(refuse).build_global().is_err());
        assert_steps(&Settings::default());
        assert_eq!(many_islands(Settings::default()).threads(), 1);
    });
}

/// Runs `test` in the child of a fork, which has none of this process's other threads.
#[cfg(unix)]
fn in_fork(test: impl FnOnce()) {
    // SAFETY: the child leaves through `_exit`, and the C library keeps its allocator usable across a fork.
    unsafe {
        let child = libc::fork();
        assert!(child >= 0);
        if child == 0 {
            libc::alarm(DEADLINE.as_secs() as u32 / 2);
            let has_failed = std::panic::catch_unwind(std::panic::AssertUnwindSafe(test)).is_err();
            libc::_exit(has_failed.into());
        }
        let mut status = 0;
        assert_eq!(libc::waitpid(child, &mut status, 0), child);
        assert_eq!(status, 0, "the child failed or hung");
    }
}

#[cfg(unix)]
#[test]
fn the_child_of_a_fork_steps_old_worlds_and_new_ones() {
    isolated(FOUR_THREADS, || {
        for settings in
            [Settings::default(), Settings::default().threads(3), Settings::default().thread_pool(pool_of(2))]
        {
            let mut twin = many_islands(Settings::default().threads(1));
            let mut world = many_islands(settings);
            assert_eq!(hash_after_steps(&mut world), hash_after_steps(&mut twin));
            in_fork(|| {
                assert_eq!(hash_after_steps(&mut world), hash_after_steps(&mut twin));
                assert_eq!(world.threads(), 1);
                drop(world);
            });
        }
        in_fork(|| assert_steps(&Settings::default()));
    });
}

#[cfg(target_os = "linux")]
mod linux {
    use super::*;

    fn cores() -> usize {
        std::thread::available_parallelism().unwrap().get()
    }

    /// Runs `work` on a new thread that is pinned to one core.
    fn pinned(work: impl FnOnce() + Send) {
        std::thread::scope(|scope| {
            scope.spawn(|| {
                // SAFETY: a set of zeros is valid, and its true size is given.
                unsafe {
                    let mut one_core = std::mem::zeroed();
                    libc::CPU_SET(libc::sched_getcpu() as usize, &mut one_core);
                    assert_eq!(libc::sched_setaffinity(0, size_of_val(&one_core), &one_core), 0);
                }
                work();
            });
        });
    }

    /// The processor time that the process has spent outside the calling thread.
    fn time_of_other_threads() -> Duration {
        let read = |clock| {
            let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
            // SAFETY: `time` is valid for writing.
            assert_eq!(unsafe { libc::clock_gettime(clock, &mut time) }, 0);
            Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
        };
        read(libc::CLOCK_PROCESS_CPUTIME_ID).saturating_sub(read(libc::CLOCK_THREAD_CPUTIME_ID))
    }

    /// Steps until other threads have done real work. If none ever does, the test runs into its deadline.
    fn step_until_helped(world: &mut World) {
        let enough = time_of_other_threads() + Duration::from_millis(20);
        while time_of_other_threads() < enough {
            world.step(DT).unwrap();
        }
    }

    #[test]
    fn helpers_come_back_once_the_pool_is_free() {
        isolated(FOUR_THREADS, || {
            let mut world = many_islands(Settings::default());
            while_blocked(4, rayon::spawn, || _ = hash_after_steps(&mut world));
            step_until_helped(&mut world);
        });
    }

    #[test]
    fn a_pinned_first_caller_does_not_stop_sharing_for_later_ones() {
        isolated(&[], || {
            if cores() == 1 {
                return;
            }
            pinned(|| {
                assert_steps(&Settings::default());
                assert_steps(&Settings::default().threads(2));
            });
            for scene in SCENES {
                assert_eq!(scene(Settings::default()).threads(), cores());
                step_until_helped(&mut scene(Settings::default()));
                step_until_helped(&mut scene(Settings::default().threads(2)));
            }
        });
    }

    #[test]
    fn a_pinned_caller_is_helped_by_a_pool_that_is_not_pinned() {
        isolated(&[], || {
            if cores() == 1 {
                return;
            }
            let mut world = giant_island(Settings::default().threads(2));
            pinned(|| step_until_helped(&mut world));
        });
    }

    // Each new thread asks for a stack of 1 GiB, and the process is left only half of that.
    #[test]
    fn threads_that_cannot_start_give_an_error_or_a_step_on_one_thread() {
        isolated(&[("RAYON_NUM_THREADS", "4"), ("RUST_MIN_STACK", "1073741824")], || {
            let sizes = std::fs::read_to_string("/proc/self/statm").unwrap();
            let pages: libc::rlim_t = sizes.split(' ').next().unwrap().parse().unwrap();
            // SAFETY: both calls only read their arguments.
            unsafe {
                let bytes = pages * libc::sysconf(libc::_SC_PAGESIZE) as libc::rlim_t + (1 << 29);
                assert_eq!(libc::setrlimit(libc::RLIMIT_AS, &libc::rlimit { rlim_cur: bytes, rlim_max: bytes }), 0);
            }
            // With `panic = "abort"`, even a panic that is caught would end the game.
            std::panic::set_hook(Box::new(|panic| {
                eprintln!("{panic}");
                std::process::exit(1);
            }));
            assert!(matches!(World::new(Settings::default().threads(4)), Err(Error::Threads(_))));
            assert_eq!(many_islands(Settings::default()).threads(), 1);
            assert_steps(&Settings::default());
        });
    }
}

#[test]
fn a_batch_behind_a_mutex_can_be_stepped_from_the_jobs_of_a_pool() {
    use rayon::prelude::*;
    isolated(FOUR_THREADS, || {
        let mut batch = skerry2d::Batch::copies(&pyramids(Settings::default(), 1, 6), 16);
        batch.set_threads(3).unwrap();
        let batch = std::sync::Mutex::new(batch);
        (0..400).into_par_iter().with_max_len(1).for_each(|_| batch.lock().unwrap().step(DT).unwrap());
        assert_eq!(batch.into_inner().unwrap().map(|_, world| world.step_count()), [400; 16]);
    });
}

#[cfg(target_arch = "x86_64")]
mod float_modes {
    use super::*;

    /// The bits of MXCSR that flush results to zero, read inputs as zero, and round down, up and toward zero.
    const MODES: [u32; 5] = [1 << 15, 1 << 6, 1 << 13, 2 << 13, 3 << 13];

    fn set_mode(mode: u32) {
        let word: u32 = 0x1f80 | mode;
        // SAFETY: this masks every exception, as the default does, and reads only `word`.
        unsafe { std::arch::asm!("ldmxcsr [{}]", in(reg) &word) };
    }

    #[test]
    fn every_world_refuses_to_step_on_a_thread_in_another_mode() {
        let mut world = pyramids(Settings::default(), 1, 6);
        let hero = world.add_character(Body::kinematic().shape(Shape::circle(1.0)), Character::default()).unwrap();
        let mut batch = skerry2d::Batch::copies(&world, 64);
        batch.set_threads(3).unwrap();
        for mode in MODES {
            set_mode(mode);
            let refusals = [world.step(DT), world.move_character(hero, [1.0, 0.0], DT).map(drop)];
            let in_batch = batch.map_mut(|_, world| world.step(DT));
            set_mode(0);
            assert!(refusals.iter().chain(&in_batch).all(|outcome| *outcome == Err(Error::FloatMode)));
            world.step(DT).unwrap();
            batch.step(DT).unwrap();
            assert_eq!(batch.map(|_, world| world.state_hash()), [world.state_hash(); 64]);
        }
    }

    #[test]
    fn helpers_in_another_mode_take_no_part() {
        // Rounding down changes every result, so a helper that took part would show.
        let pool = ThreadPoolBuilder::new().num_threads(3).start_handler(|_| set_mode(MODES[2])).build().unwrap();
        let settings = Settings::default().parallel_collision(true);
        let mut worlds =
            [settings.clone().threads(1), settings.thread_pool(pool.into())].map(|it| pyramids(it, 40, 14));
        for _ in 0..20 {
            worlds.iter_mut().for_each(|world| world.step(DT).unwrap());
        }
        assert_eq!(worlds[0].state_hash(), worlds[1].state_hash());
    }
}
