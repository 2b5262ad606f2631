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
