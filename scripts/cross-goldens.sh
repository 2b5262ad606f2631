#!/usr/bin/env bash
# Checks the golden hashes on aarch64 under qemu, and on wasm32 under Node, at each vector level.
#
# Usage: scripts/cross-goldens.sh [aarch64] [wasm32]      (both by default)
#
# What is missing is installed: Debian's packages with apt-get, and the Rust targets with rustup or, where rustup
# cannot get them, as a conda-forge toolchain with micromamba.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/install.sh

target_dir=${CARGO_TARGET_DIR:-target}/cross
aarch64=aarch64-unknown-linux-gnu
wasm32=wasm32-unknown-unknown

# Builds in release, where the other tests use the debug profile.
build() {
    cargo build --locked --release --target-dir "$target_dir" --target "$1" -p skerry2d-tests --bin goldens
}

check_aarch64() {
    need_command qemu-aarch64 qemu-user
    need_command aarch64-linux-gnu-gcc gcc-aarch64-linux-gnu libc6-dev-arm64-cross
    need_target $aarch64
    CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc build $aarch64
    qemu-aarch64 -L /usr/aarch64-linux-gnu "$target_dir/$aarch64/release/goldens"
}

check_wasm32() {
    need_command node nodejs
    need_target $wasm32
    # This build has both the scalar and the simd128 kernels.
    CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS="-C target-feature=+simd128" build $wasm32
    node scripts/run-wasm.mjs "$target_dir/$wasm32/release/goldens.wasm"
}

(($#)) || set -- aarch64 wasm32
for platform; do
    [[ $platform == aarch64 || $platform == wasm32 ]] || fail "usage: $0 [aarch64] [wasm32]"
    echo "== goldens on $platform"
    "check_$platform"
done
