"""Long calls release the GIL and stop at Ctrl-C, and threads may share a model."""

import contextlib
import gzip
import os
import signal
import subprocess
import sys
import threading

import pytest

import sysmlio

posix_only = pytest.mark.skipif(os.name != "posix", reason="it needs named pipes and SIGINT")

# A gigabyte of empty pages, which the tests repeat so that it outlasts the watchdog.
LONG_INPUT = "gzip.compress(b'[]' * 500) * 1_000_000"


@contextlib.contextmanager
def interrupted(statement, *arguments):
    """Runs `statement` in a new Python, and checks that Ctrl-C, sent after the body, ends it."""
    program = f"""
import gzip, signal, sys, sysmlio, threading
signal.signal(signal.SIGINT, signal.default_int_handler)
# With this, the other thread can only run once the statement lets go of the GIL.
sys.setswitchinterval(1000)
source = {LONG_INPUT if "source" in statement else None}
go = threading.Event()
threading.Thread(target=lambda: go.wait() and print("begun", flush=True), daemon=True).start()
try:
    go.set()
    {statement}
except KeyboardInterrupt:
    sys.exit(42)
"""
    with subprocess.Popen([sys.executable, "-c", program, *arguments], stdout=subprocess.PIPE) as child:
        watchdog = threading.Timer(60, child.kill)
        watchdog.start()
        try:
            assert child.stdout.readline() == b"begun\n"
            yield
            child.send_signal(signal.SIGINT)
            assert child.wait() == 42
        finally:
            watchdog.cancel()
            child.kill()


@posix_only
@pytest.mark.parametrize("statement", ["sysmlio.load([source] * 1000)", "list(sysmlio.iter_elements(source * 10))"])
def test_a_long_load_releases_the_gil_and_stops_at_ctrl_c(statement):
    with interrupted(statement):
        pass


@posix_only
def test_ctrl_c_stops_the_load_of_a_file(tmp_path):
    path = tmp_path / "long.json.gz"
    path.write_bytes(gzip.compress(b"[]" * 500) * 100_000)
    with interrupted("sysmlio.load([sys.argv[1]] * 10_000)", path):
        pass


@posix_only
def test_ctrl_c_stops_a_load_that_waits_for_a_pipe(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with contextlib.ExitStack() as stack, interrupted("sysmlio.load(sys.argv[1])", tmp_path / "pipe"):
        stack.enter_context((tmp_path / "pipe").open("wb"))


@posix_only
def test_ctrl_c_stops_a_pull_that_waits_for_its_server(server):
    asked = threading.Event()
    over = threading.Event()

    def stall():
        asked.set()
        over.wait(90)

    server.on_request = stall
    with interrupted("sysmlio.pull(sys.argv[1], 'Drone')", server.url):
        assert asked.wait(60)
    over.set()


def test_threads_may_read_and_edit_one_model(drone):
    package = drone.outline[0]
    errors = []

    def check():
        errors.extend(drone.check().errors for _ in range(50))

    threads = [threading.Thread(target=check) for _ in range(2)]
    for thread in threads:
        thread.start()
    added = [drone.add_member(package, "PartUsage", declared_name=f"p{number}") for number in range(200)]
    for thread in threads:
        thread.join()
    assert errors == [0] * 100
    assert package.children[-200:] == added


def test_a_model_may_be_edited_while_it_is_written(drone):
    before = drone.copy()
    chunks = []

    class Meddling:
        def write(self, data):
            chunks.append(data)
            drone.create("Package")

    drone.write(Meddling())
    assert not sysmlio.diff(before, sysmlio.load(b"".join(chunks)))
    assert len(drone) == len(before) + len(chunks)
