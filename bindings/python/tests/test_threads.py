import collections
import contextlib
import signal
import sys
import threading

import pytest

import skerry2d as sk
from support import DEADLINE, DT, hash_after, heap, run_python


@pytest.mark.parametrize("make", [lambda: heap(count=600), lambda: sk.Batch(heap(), 20)], ids=["world", "batch"])
def test_another_thread_runs_during_a_step_and_finds_the_world_busy(make):
    stepped = make()
    was_busy = threading.Event()

    def watch():
        while not was_busy.is_set():
            try:
                stepped.poses([])
            except sk.BusyError:
                was_busy.set()

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    # The world is busy only inside one call of one step. If that held the GIL, the watcher could never see it.
    for _ in range(20_000):
        if was_busy.is_set():
            break
        stepped.step(DT)
    assert was_busy.is_set()
    watcher.join(DEADLINE)


def test_a_thread_that_only_reads_never_makes_a_step_fail():
    world = heap(sleep=False)
    ball = world.bodies[1]
    seen = collections.deque(maxlen=1)
    is_done = threading.Event()

    def watch():
        while not is_done.is_set():
            with contextlib.suppress(sk.BusyError):
                seen.append((world.poses(), ball.position, ball.arbiters, world.events))

    watcher = threading.Thread(target=watch, daemon=True)
    watcher.start()
    try:
        for _ in range(300):
            world.step(DT)
    finally:
        is_done.set()
    watcher.join(DEADLINE)
    assert world.state_hash() == hash_after(heap(sleep=False), 300)


def test_worlds_on_threads_of_their_own_keep_their_bits():
    worlds = [heap(seed, count=200) for seed in range(4)]
    expected = [hash_after(world.copy(), 60) for world in worlds]
    threads = [threading.Thread(target=world.step, args=(DT, 60)) for world in worlds]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join(DEADLINE)
    assert [world.state_hash() for world in worlds] == expected


@pytest.mark.skipif(sys.platform == "win32", reason="a process cannot send itself Ctrl-C there")
@pytest.mark.parametrize("make", ["heap()", "sk.Batch(heap(), 8)"])
def test_ctrl_c_ends_a_long_run_between_two_steps(make):
    code = f"""
        import os, signal, threading
        import skerry2d as sk
        from support import DT, hash_after, heap

        def interrupt_once_running():
            try:
                while True:
                    stepped.poses([])
            except sk.BusyError:
                os.kill(os.getpid(), {int(signal.SIGINT)})

        signal.signal(signal.SIGINT, signal.default_int_handler)
        stepped = {make}
        threading.Thread(target=interrupt_once_running).start()
        try:
            stepped.step(DT, 10**15)
        except KeyboardInterrupt:
            worlds = list(stepped) if isinstance(stepped, sk.Batch) else [stepped]
            steps = worlds[0].step_count
            print(steps > 0, {{world.state_hash() for world in worlds}} == {{hash_after(heap(), steps)}})
    """
    assert run_python(code) == "True True\n"


def test_the_interpreter_exits_cleanly_while_threads_are_stepping():
    code = """
        import threading
        import skerry2d as sk
        from support import DT, heap

        hooked = heap(sleep=False)
        hooked.bodies[0].shapes[0].pre_solve = True
        asked = threading.Event()
        threading.Thread(target=heap().step, args=(DT, 10**15), daemon=True).start()
        threading.Thread(target=sk.Batch(heap(), 8).step, args=(DT, 10**15), daemon=True).start()
        threading.Thread(target=lambda: hooked.step(DT, 10**15, pre_solve=lambda _: asked.set()), daemon=True).start()
        print(asked.wait())
    """
    assert run_python(code) == "True\n"
