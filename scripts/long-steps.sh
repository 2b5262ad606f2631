#!/usr/bin/env bash
# Runs the hard cases with steps of 1/30 s. Those that are skipped hold at 1/60 s only, as docs/hard-cases.md says.
set -euo pipefail
cd "$(dirname "$0")/.."

skipped=(
    a_ball_loops_inside_a_closed_chain
    a_chain_that_a_fast_paddle_strikes_stays_together
    a_fast_cart_keeps_its_wheels_and_its_pace_up_a_curve
    a_real_step_of_two_centimetres_is_felt
    a_slider_keeps_its_energy_over_a_chain_of_hills
    a_winch_that_jams_its_load_shoots_nothing_off
    without_gravity_a_car_stops_at_the_crates_that_it_shoves_into_a_wall
)
SKERRY_STRIDE=2 SKERRY_FUZZ=5 cargo test --locked --workspace --test physics -- hard:: "${skipped[@]/#/--skip=}"
