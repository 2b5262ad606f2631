//! No job's work grows much faster than the job. The work is counted, and not timed.

use skerry2d::testing::work_done;
use skerry2d_tests::growth::{self, Case, Growth};

const SIZE: usize = 1000;

fn work(case: &Case, size: usize) -> f64 {
    let mut job = (case.prepare)(size);
    let before = work_done();
    job();
    (work_done() - before).max(1) as f64
}

/// A tree is a third deeper at ten times the size, and a world's border is a smaller share of it. A job that goes through
/// its world once too often costs ten times what it should.
fn assert_grows_at_most(growth: Growth, most: f64) {
    let ratio = |case: &Case| (case.name, work(case, 10 * SIZE) / work(case, SIZE));
    let ratios = growth::all().filter(|case| case.growth == growth).map(ratio);
    let too_high: Vec<_> = ratios.inspect(|ratio| println!("{ratio:.1?}")).filter(|&(_, ratio)| ratio > most).collect();
    assert!(too_high.is_empty(), "at ten times the size, these take so many times the work: {too_high:.1?}");
}

#[test]
fn a_job_that_stays_the_same_costs_about_the_same_in_a_larger_world() {
    assert_grows_at_most(Growth::Flat, 2.0);
}

#[test]
fn a_job_of_ten_times_the_size_costs_about_ten_times_as_much() {
    assert_grows_at_most(Growth::Linear, 20.0);
}
