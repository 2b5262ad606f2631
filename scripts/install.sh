# Shell functions for the scripts that install what they need. Source this file.

fail() {
    echo "$1" >&2
    exit 1
}

# need_command COMMAND PACKAGE...: installs Debian's packages unless the command is there.
need_command() {
    local wanted=$1 as_root=
    shift
    command -v "$wanted" >/dev/null && return
    command -v apt-get >/dev/null || fail "$wanted is missing: install $*"
    ((EUID == 0)) || as_root=sudo
    $as_root apt-get update -qq
    $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends "$@"
}

# The oldest Rust that the project supports, so that this route checks that too.
conda_rust=1.94.0
conda_prefix=${XDG_CACHE_HOME:-$HOME/.cache}/skerry/rust-$conda_rust

# Puts a conda-forge toolchain that has both cross targets first on the PATH.
need_conda_rust() {
    if [[ ! -d $conda_prefix/lib/rustlib/wasm32-unknown-unknown ]]; then
        command -v micromamba >/dev/null || fail "cannot get a Rust target: install rustup or micromamba"
        micromamba create --quiet --yes --prefix "$conda_prefix" --channel conda-forge "rust=$conda_rust" \
            "rust-std-aarch64-unknown-linux-gnu=$conda_rust" "rust-std-wasm32-unknown-unknown=$conda_rust" || exit
    fi
    export PATH=$conda_prefix/bin:$PATH
}

# need_target TRIPLE: gets Rust's target with rustup or, where that cannot, with micromamba.
need_target() {
    [[ -d $(rustc --print sysroot)/lib/rustlib/$1 ]] && return
    if [[ ! -d $conda_prefix/lib/rustlib/$1 ]]; then
        command -v rustup >/dev/null && timeout 120 rustup target add "$1" && return
    fi
    need_conda_rust
}
