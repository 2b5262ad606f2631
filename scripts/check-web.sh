#!/usr/bin/env bash
# Builds the npm package, lints it, and tests it under Node and in Chromium.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/install.sh

wasm32=wasm32-unknown-unknown
target=$(realpath -m "${CARGO_TARGET_DIR:-target}")
command -v npm >/dev/null || fail "install Node 20.19 or later"
command -v chromium-browser google-chrome >/dev/null || need_command chromium chromium
# The tests compare with native programs. This builds them as the workspace's tests do, so after those it costs nothing.
cargo test --quiet --locked --workspace --no-run

cd bindings/web
echo "== the build"
npm ci --no-audit --no-fund
(need_target $wasm32 && npm run build)

echo "== lints"
cargo fmt --check --package skerry2d-web --package bindgen
cargo clippy --locked --workspace --target-dir "$target/web" -- -D warnings
npm run lint

echo "== tests"
npm test
