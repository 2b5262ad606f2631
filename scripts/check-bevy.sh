#!/usr/bin/env bash
# Lints the Bevy plugin and its examples, and runs its headless tests. Nothing here builds a renderer.
set -euo pipefail
cd "$(dirname "$0")/.."

# Another folder, since the plugin is a workspace of its own with another profile.
CARGO_TARGET_DIR=$(realpath -m "${CARGO_TARGET_DIR:-target}")/bevy
export CARGO_TARGET_DIR
cd bindings/bevy

echo "== lints"
cargo fmt --check --package bevy_skerry2d --package bevy_skerry2d-examples --package bevy_skerry2d-benchmark
# Without `window` the examples need no renderer, and without `peers` the benchmark needs no other engine.
cargo clippy --locked --workspace --all-targets --no-default-features --features gizmos,ggrs -- -D warnings

echo "== tests"
cargo test --locked --no-default-features --features gizmos,ggrs,parallel
