#!/usr/bin/env bash
# Plays each Bevy example in a real window, under Xvfb with Mesa's software renderer, and leaves screenshots in
# target/bevy/screenshots. It takes a renderer's build, so it is no part of CI.
#
# Usage: scripts/bevy-screenshots.sh [FOLDER]      FOLDER has examples that are built already.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/install.sh

target=$(realpath -m "${CARGO_TARGET_DIR:-target}")/bevy
out=$target/screenshots
need_command Xvfb xvfb
need_command xdotool xdotool
need_command import imagemagick
need_command vulkaninfo vulkan-tools mesa-vulkan-drivers libxkbcommon-x11-0 libxcursor1 libxi6

programs=${1:-$target/release}
(($#)) || cargo build --locked --release --manifest-path bindings/bevy/Cargo.toml --target-dir "$target" -p bevy_skerry2d-examples
rm -rf "$out" && mkdir -p "$out"
trap 'kill $(jobs -p) 2>/dev/null' EXIT
Xvfb -displayfd 1 -screen 0 1280x720x24 -nolisten tcp >"$out/display" 2>/dev/null &
until [[ -s $out/display ]]; do sleep 0.1; done
DISPLAY=:$(<"$out/display")
export DISPLAY WGPU_BACKEND=vulkan

# start TITLE PROGRAM ARGUMENT...: starts an example, and gives its window the keyboard.
start() {
    "$programs/$2" "${@:3}" >"$out/$1.log" 2>&1 &
    window=$(timeout 60 xdotool search --sync --onlyvisible --name "$1")
    sleep 10
    xdotool windowfocus --sync "$window"
}

shoot() {
    import -window root "$out/$1.png"
}

# hold SECONDS KEY...
hold() {
    xdotool keydown "${@:2}" sleep "$1" keyup "${@:2}"
}

start Pile pile
shoot pile
xdotool mousemove 640 660 sleep 1 mousedown 1 sleep 1 mousemove 640 400 sleep 1 mousemove 900 150 sleep 1
shoot pile-dragged
xdotool mouseup 1
kill $!

start Platformer platformer
shoot platformer
hold 0.9 Right
hold 2 Up
hold 1.5 Right Up
shoot platformer-played
kill $!

start "Duel 1" duel 1 7001 127.0.0.1:7000
other=$window
start "Duel 0" duel 0 7000 127.0.0.1:7001
hold 0.5 Right Up
hold 8 space
shoot duel-0
xdotool windowraise "$other" sleep 1
shoot duel-1

! grep -E 'ERROR|panicked' "$out"/*.log || fail "an example logged an error"
echo "the screenshots are in $out"
