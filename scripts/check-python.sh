#!/usr/bin/env bash
# Lints the Python package, builds its sdist and from that its wheel, and tests the wheel as installed.
#
# Usage: scripts/check-python.sh [--git | --benchmark]
#
#   --git        Only installs the last commit with pip from a git URL, as a new user would, and runs an example.
#   --benchmark  Builds the wheel, and runs bindings/python/benchmark.py in place of the checks.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/install.sh

mode=${1:-}
[[ $mode =~ ^(|--git|--benchmark)$ ]] || fail "usage: $0 [--git | --benchmark]"
root=$PWD
package=$root/bindings/python
target=$(realpath -m "${CARGO_TARGET_DIR:-target}")
tools=$target/python/venv
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export PIP_DISABLE_PIP_VERSION_CHECK=1
unset PYTHONPATH

need_command python3 python3
# Debian has this part of Python in a package of its own, which brings no command to look for.
python3 -c 'import ensurepip' 2>/dev/null || need_command ensurepip python3-venv

# Another folder, since the package is a workspace of its own with other profiles.
in_package() {
    (cd "$package" && CARGO_TARGET_DIR=$target/python "$@")
}

# as_new_user WHAT: installs into a fresh environment outside the checkout, with NumPy alone, and runs an example.
as_new_user() {
    python3 -m venv "$work/user"
    (cd "$work" && user/bin/pip install --quiet "$1" && user/bin/python "$package/examples/first_world.py")
}

if [[ $mode == --git ]]; then
    as_new_user "git+file://$root@$(git rev-parse HEAD)#subdirectory=bindings/python"
    exit
fi

python3 -m venv "$tools"
export PATH=$tools/bin:$PATH
pip install --quiet --requirement "$package/requirements-dev.txt"

if [[ $mode != --benchmark ]]; then
    echo "== lints"
    in_package ruff format --check
    in_package ruff check
    in_package cargo fmt --check
    in_package cargo clippy --locked -- -D warnings
    in_package mypy
    ruff format --check --config "$package/pyproject.toml" fields
    (cd fields && ruff check --config "$package/pyproject.toml" --config 'src = ["."]' && mypy --strict --cache-dir /dev/null .)
fi

echo "== the sdist, and the wheel that pip makes of it"
in_package maturin sdist --out "$work/dist"
# A folder of its own: an sdist's files have no dates, so cargo could not tell them from those of an earlier run.
CARGO_TARGET_DIR=$work/target pip wheel --quiet --no-deps --no-cache-dir --no-build-isolation \
    --wheel-dir "$work/dist" "$work"/dist/*.tar.gz
wheel=$(echo "$work"/dist/skerry2d-*-abi3-*.whl)
pip install --quiet --force-reinstall --no-deps "$wheel"

if [[ $mode == --benchmark ]]; then
    cargo build --locked --release
    in_package python benchmark.py "$target/release/skerry"
    exit
fi

echo "== the installed package"
as_new_user "$wheel"
(cd "$work" && python -m mypy.stubtest skerry2d._native)
# This builds the command as the workspace's tests do, so after those it costs nothing.
[[ ${SKERRY:-} ]] || cargo test --quiet --locked --workspace --no-run
SKERRY=${SKERRY:-$target/debug/skerry} in_package pytest --quiet
