"""Times loading a model, and reading one attribute of every element, beside json and orjson.

Every sample is the first load in a new process, from the file, and the readers take turns.
"""

import argparse
import gzip
import importlib
import json
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

SPEED_TARGETS = {"json.load": 12, "orjson.loads": 6}
MEMORY_TARGET = 4
STREAM = "sysmlio.iter_elements"
READERS = ["sysmlio.load", *SPEED_TARGETS, STREAM]

Sample = dict[str, float]


def timed(work: Callable[[], Any]) -> tuple[Any, float]:
    """The result of `work`, and the milliseconds that it took."""
    start = time.perf_counter()
    result = work()
    return result, (time.perf_counter() - start) * 1000


def peak_megabytes() -> float:
    bytes_per_unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * bytes_per_unit / 1e6


def measure(reader: str, path: Path) -> Sample:
    module = importlib.import_module(reader.partition(".")[0])
    if reader == STREAM:
        _, load = timed(lambda: sum(element.declared_name is not None for element in module.iter_elements(path)))
        return {"load": load, "peak": peak_megabytes()}
    with path.open("rb") as file:
        loads: dict[str, Callable[[], Any]] = {
            "sysmlio.load": lambda: module.load(path),
            "json.load": lambda: module.load(file),
            "orjson.loads": lambda: module.loads(file.read()),
        }
        model, load = timed(loads[reader])
    sample = {"elements": len(model), "load": load, "peak": peak_megabytes()}
    if reader == "sysmlio.load":
        names, sample["attribute"] = timed(lambda: [element.declared_name for element in model])
        _, sample["qualified"] = timed(lambda: [element.get("qualified_name") for element in model])
    else:
        names, sample["attribute"] = timed(lambda: [element.get("declaredName") for element in model])
    return sample | {"names": sum(name is not None for name in names)}


def median_of(samples: list[Sample]) -> Sample:
    return {key: statistics.median(sample[key] for sample in samples) for key in samples[0]}


def compare(path: Path, rounds: int) -> bool:
    """Prints the table of results, and returns whether the targets are met."""
    samples: dict[str, list[Sample]] = {reader: [] for reader in READERS}
    for _ in range(rounds):
        for reader in READERS:
            output = subprocess.check_output([sys.executable, __file__, path, "--reader", reader])
            samples[reader].append(json.loads(output))
    medians = {reader: median_of(reader_samples) for reader, reader_samples in samples.items()}
    stream = medians.pop(STREAM)
    if len({(median["elements"], median["names"]) for median in medians.values()}) != 1:
        sys.exit(f"the readers disagree about the file, which must be one array of elements: {medians}")

    ours = medians["sysmlio.load"]
    print(f"{path.name}: {path.stat().st_size / 1e6:.1f} MB, {ours['elements']:,.0f} elements")
    print(f"Python {sys.version.split()[0]}, medians of {rounds} new processes\n")
    print("| Reader | Load, ms | Times slower | Peak RSS, MB | Times larger | `declared_name` of all, ms |")
    print("|---|--:|--:|--:|--:|--:|")
    is_met = True
    for reader, median in medians.items():
        slower = median["load"] / ours["load"]
        larger = median["peak"] / ours["peak"]
        cells = [median["load"], slower, median["peak"], larger, median["attribute"]]
        print(f"| `{reader}` | {' | '.join(f'{cell:.1f}' for cell in cells)} |")
        if reader in SPEED_TARGETS and (slower < SPEED_TARGETS[reader] or larger <= MEMORY_TARGET):
            is_met = False
    print(f"\nComputing `qualified_name` of all: {ours['qualified']:.1f} ms")
    print(f"Streaming, with `declared_name` of all: {stream['load']:.1f} ms, peak RSS {stream['peak']:.1f} MB")
    targets = ", ".join(f"{factor} times faster than {reader}" for reader, factor in SPEED_TARGETS.items())
    print(f"Targets ({targets}, in under 1/{MEMORY_TARGET} of their memory): {'met' if is_met else 'missed'}")
    return is_met


def main() -> None:
    parser = argparse.ArgumentParser(prog="cargo xtask bench-python", description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, help="by default models/stdlib.json.gz in SYSMLIO_DATA")
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument("--reader", choices=READERS, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    path = arguments.file or Path(os.environ.get("SYSMLIO_DATA", ""), "models/stdlib.json.gz")
    if not path.is_file() or arguments.rounds < 1:
        parser.error("name a JSON file or set SYSMLIO_DATA, and take at least one round")
    if arguments.reader:
        print(json.dumps(measure(arguments.reader, path)))
        return
    with tempfile.TemporaryDirectory() as folder:
        if path.suffix == ".gz":
            with gzip.open(path) as packed, Path(folder, path.stem).open("wb") as plain:
                shutil.copyfileobj(packed, plain)
            path = Path(folder, path.stem)
        sys.exit(0 if compare(path, arguments.rounds) else 1)


if __name__ == "__main__":
    main()
