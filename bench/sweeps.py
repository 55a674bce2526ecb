#!/usr/bin/env python3
"""Measures `tilebound sweep` and a call from Python, and prints the tables in Markdown. See docs/benchmarks.md."""

import argparse
import importlib
import json
import statistics
import subprocess
import sys
import tempfile
import timeit
from pathlib import Path
from typing import Any

from programs import RunFailed, Usage, measured
from run import heading, machine, row

ROOT = Path(__file__).resolve().parent.parent
LIMIT_SECONDS = 600
THOUSAND = ["GlobalBuffer.depth=1600:25600:x2", "column.meshX=7:28:7", "PE.meshY=3:15:3", "WeightSpad.depth=32:512:x2",
            "PsumSpad.depth=16,32"]


def sweep(program: Path, files: list[str | Path], axes: list[str], *words: str) -> tuple[Usage, dict[str, Any]]:
    with tempfile.TemporaryDirectory() as folder:
        varied: list[str | Path] = [word for axis in axes for word in ("--vary", axis)]
        command: list[str | Path] = [program, "sweep", "--threads", "2", "-o", "out", *words]
        command += files + varied
        usage, _ = measured(command, Path(folder), LIMIT_SECONDS)
        return usage, json.loads(Path(folder, "out/sweep.json").read_text())


def speed(program: Path) -> None:
    heading("1,000 designs for resnet18-conv2 on two threads", "Pruning", "Seconds", "Peak MB", "Mapped", "Dropped",
            "Largest gap", "On the front")
    fronts = []
    modes: dict[str, list[str]] = {"On": [], "Off": ["--no-prune"]}
    for name, words in modes.items():
        usage, result = sweep(program, ["eyeriss", "resnet18-conv2"], THOUSAND, *words)
        gap = max(cost["gap"] for design in result["designs"] for cost in design["workloads"])
        row(name, f"{usage.seconds:.1f}", f"{usage.peak_mb:.0f}", result["statuses"]["mapped"],
            result["statuses"]["dropped"], f"{gap:.1%}", len(result["front"]))
        fronts.append(result["front"])
    if fronts[0] != fronts[1]:
        raise RunFailed("pruning changed the front")


def memory(program: Path) -> None:
    heading("Memory against designs, for examples/conv1d", "Designs", "Seconds", "Peak MB")
    for designs in (1_000, 10_000, 50_000):
        axes = ["RF.depth=1:100", "DRAM.shared_bandwidth=1:10", f"problem.instance.P=1:{designs // 1000}"]
        usage, _ = sweep(program, [ROOT / "examples/conv1d/arch.yaml", ROOT / "examples/conv1d/prob.yaml"], axes)
        row(f"{designs:,}", f"{usage.seconds:.1f}", f"{usage.peak_mb:.0f}")


def call(build: Path) -> None:
    """Takes turns with the C++ program, so that both see the same machine."""
    sys.path.insert(0, str(build / "python"))
    tilebound = importlib.import_module("tilebound")
    spec = tilebound.load("eyeriss", "resnet18-conv2")
    mapping = tilebound.search(spec).mapping
    calls, native, python = 20_000, [], []
    for _ in range(5):
        report = subprocess.run([build / "bin/evaluate_bench", "--benchmark_filter=public", "--benchmark_format=json"],
                                capture_output=True, check=True).stdout
        native.append(json.loads(report)["benchmarks"][0]["real_time"] / 1000)
        python.append(timeit.timeit(lambda: tilebound.evaluate(spec, mapping).energy_pj, number=calls) / calls * 1e6)
    heading("Microseconds for one call of evaluate, medians of 5", "C++", "Python", "Difference")
    medians = [statistics.median(times) for times in (native, python)]
    row(*(f"{time:.1f}" for time in (*medians, medians[1] - medians[0])))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="with the benchmarks and the Python package")
    build = parser.parse_args().build.resolve()
    print(machine())
    try:
        speed(build / "bin/tilebound")
        memory(build / "bin/tilebound")
        call(build)
    except (RunFailed, OSError, ImportError) as failure:
        print(f"error: {failure}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
