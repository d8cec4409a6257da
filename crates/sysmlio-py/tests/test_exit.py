"""Python exits cleanly whatever a daemon thread is doing in the package."""

import gzip
import subprocess
import sys

import pytest

# `Lingering` is dropped after Python has begun to end the daemon threads that ask for the GIL. It then wakes the thread
# and gives it the time to do so, which makes certain what would otherwise happen in a few runs only.
PROGRAM = """
import json, os, sys, threading, time, uuid, warnings

import sysmlio

has_begun = threading.Event()
wake_reader, wake_writer = os.pipe()


class Lingering:
    def __del__(self, write=os.write, sleep=time.sleep, wake_writer=wake_writer):
        write(wake_writer, b"!")
        sleep(0.25)
        write(1, b"lingered")


class BlockedFile:
    def read(self, _):
        has_begun.set()
        os.read(wake_reader, 1)

    write = read


def slowly(result):
    def call(*_):
        has_begun.set()
        time.sleep(0.1)
        return result

    return call


class Slow(uuid.UUID):
    __fspath__ = slowly("out.json")
    __str__ = slowly("p")
    __float__ = slowly(1.0)


def work():
    while True:
        {statement}


slow = Slow(int=1)
model = sysmlio.load(b'[{{"@type": "LiteralRational", "@id": "p"}}]')
json.loads = slowly({{}})
warnings.showwarning = slowly(None)
warnings.simplefilter("always")
sys.modules["lingering"] = Lingering()
threading.Thread(target=work, daemon=True).start()
has_begun.wait()
"""


def output_of(program, folder, *arguments):
    run = subprocess.run([sys.executable, "-c", program, *arguments], cwd=folder, capture_output=True, timeout=120)
    assert (run.returncode, run.stderr.decode()) == (0, "")
    return run.stdout


@pytest.mark.parametrize(
    "statement",
    [
        "sysmlio.load(BlockedFile())",
        "list(sysmlio.iter_elements(BlockedFile()))",
        "model.write(BlockedFile())",
        "sysmlio.diff(model, model).write_commit(BlockedFile())",
        "model.save(slow)",
        "model.get(slow)",
        "model['p'].value = slow",
        "model['p'].to_dict()",
    ],
)
def test_a_daemon_thread_may_be_in_python_code_that_the_package_called(statement, tmp_path):
    assert output_of(PROGRAM.format(statement=statement), tmp_path) == b"lingered"


@pytest.mark.parametrize("call", ["sysmlio.load(['long.gz'] * 10_000)", "list(sysmlio.iter_elements('long.gz'))"])
def test_a_daemon_thread_may_be_checking_for_signals(call, tmp_path):
    (tmp_path / "long.gz").write_bytes(gzip.compress(b"[]" * 500_000) * 2000)
    statement = f"threading.Timer(0.1, has_begun.set).start(); {call}"
    assert output_of(PROGRAM.format(statement=statement), tmp_path) == b"lingered"


def test_a_daemon_thread_may_be_pulling(server, tmp_path):
    warning = "sysmlio.pull(sys.argv[1], 'Drone', tag='v1')"
    assert output_of(PROGRAM.format(statement=warning), tmp_path, server.url) == b"lingered"

    # This server accepts a connection, and never answers.
    waiting = (
        "import socket; silent = socket.create_server(('127.0.0.1', 0)); threading.Timer(0.1, has_begun.set).start(); "
        "sysmlio.pull(f'http://127.0.0.1:{silent.getsockname()[1]}', 'Drone')"
    )
    assert output_of(PROGRAM.format(statement=waiting), tmp_path) == b"lingered"


def test_the_package_still_works_for_those_who_clean_up(tmp_path):
    program = """
import atexit, io, os, sys, threading

def use():
    model = sysmlio.load(io.BytesIO(b'{"@type": "Package", "@id": "p"}'))
    os.write(1, model["p"].to_dict()["@id"].encode())

class Late:
    def __del__(self):
        use()

# This is registered first, and so runs after anything that the package registers.
atexit.register(lambda: (is_exiting.set(), thread.join()))
import sysmlio

is_exiting = threading.Event()
thread = threading.Thread(target=lambda: is_exiting.wait() and use(), daemon=True)
thread.start()
sys.modules["late"] = Late()
"""
    assert output_of(program, tmp_path) == b"pp"
