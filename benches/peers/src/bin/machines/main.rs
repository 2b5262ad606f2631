//! Compares how well and how fast Skerry, Box2D and Rapier hold an arm, a beam and a truss. Its script is `machines`.

mod engines;
mod plans;

use engines::{Box2d, Engine, Rapier, Skerry};
use plans::Plan;
use std::time::{Duration, Instant};

const ROUNDS: usize = 5;

type Build = fn(&Plan) -> Box<dyn Engine>;

const ENGINES: [(&str, Build); 4] = [
    ("Skerry", |plan| Box::new(Skerry::new(plan))),
    ("Box2D", |plan| Box::new(Box2d::new(plan))),
    ("Rapier, impulse", |plan| Box::new(Rapier::new(plan, false))),
    ("Rapier, multibody", |plan| Box::new(Rapier::new(plan, true))),
];

/// The furthest that any part ever is from its first height, in metres, and the mean step in microseconds.
fn run(plan: &Plan, build: Build, steps: u32) -> [f64; 2] {
    let mut engine = build(plan);
    let mut dip = 0.0;
    let mut time = Duration::ZERO;
    for _ in 0..steps {
        let start = Instant::now();
        engine.step();
        time += start.elapsed();
        let dips =
            plan.parts.iter().enumerate().map(|(index, part)| f64::from(part.at[1] - engine.height(index)).abs());
        dip = dips.chain([dip]).max_by(f64::total_cmp).unwrap();
    }
    [dip, time.as_secs_f64() * 1e6 / f64::from(steps)]
}

/// The median run of each case, where the cases take turns.
fn medians<const N: usize>(run: impl Fn(usize) -> [f64; 2]) -> [[f64; 2]; N] {
    let rounds: [[[f64; 2]; N]; ROUNDS] = std::array::from_fn(|_| std::array::from_fn(&run));
    std::array::from_fn(|case| {
        let mut runs = rounds.map(|round| round[case]);
        runs.sort_by(|a, b| a[1].total_cmp(&b[1]));
        runs[ROUNDS / 2]
    })
}

fn main() {
    for (machine, plan) in [("arm", plans::arm()), ("beam", plans::beam()), ("truss", plans::truss())] {
        let results = medians::<4>(|engine| run(&plan, ENGINES[engine].1, 600));
        for ((engine, _), [dip, time]) in ENGINES.iter().zip(results) {
            println!("{machine:6} {engine:18} dips {:12.3} mm, {time:9.1} µs a step", 1e3 * dip);
        }
    }
    let trees = [100, 1000, 10_000].map(plans::tree);
    for (tree, [dip, time]) in trees.iter().zip(medians::<3>(|tree| run(&trees[tree], ENGINES[0].1, 60))) {
        let joints = tree.joints.len();
        println!(
            "tree of {joints:5} joints in Skerry dips {:.3} mm, {:.2} µs a joint and step",
            1e3 * dip,
            time / joints as f64
        );
    }
}
