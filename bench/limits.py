#!/usr/bin/env python3
"""Passes each stated limit under a cap of 1 GB, and makes jobs ten times as large. See docs/benchmarks.md."""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Callable, Iterator

from networks import chain
from programs import RunFailed, measured
from run import heading, machine, row

ROOT = Path(__file__).resolve().parent.parent
DESIGN = str(ROOT / "examples/conv1d/arch.yaml")
LAYER = str(ROOT / "examples/conv1d/prob.yaml")
CAP_BYTES = 10**9


def levels(count: int, instances: int = 1) -> str:
    """A chain of buffers that keep everything, and a layer mapped on it."""
    word = {"width": 8, "datawidth": 8, "energy": 1, "area": 1}
    nodes = [{"name": f"L{i}", "class": "SRAM", "attributes": {**word, "depth": 1 << 30}} for i in range(count)]
    units = {"name": "MAC", "class": "intmac", "attributes": word, "spatial": {"meshX": instances}}
    loops = [{"target": "L0", "type": "temporal", "factors": "R=3 P=4"},
             {"target": "MAC", "type": "spatial", "factors": f"P={instances}"}]
    return json.dumps({"variables": {"technology": "45nm"}, "architecture": {"version": 0.4, "nodes": [*nodes, units]},
                       "einsum": "O[P] += W[R] * I[P+R]", "instance": {"P": 4 * instances, "R": 3},
                       "mapping": loops if instances > 1 else loops[:1]})


def einsum(formula: str, sizes: dict[str, int]) -> str:
    return json.dumps({"einsum": formula, "instance": sizes})


def classes(depth: int, parts: int) -> str:
    def inner(level: int) -> list[dict[str, str]]:
        return [{"name": f"p{i}", "class": f"c{level + 1}" if level + 1 < depth else "intadder"} for i in range(parts)]

    return json.dumps({
        "variables": {"technology": "45nm"}, "architecture": {"local": [{"name": "top", "class": "c0"}]},
        "compound_components": {"classes": [{"name": f"c{i}", "subcomponents": inner(i)} for i in range(depth)]}})


def beyond() -> Iterator[tuple[str, list[str], str, str]]:
    """Each limit, the command that meets it, and the name and text of its last file."""
    model, energy = ["model", DESIGN], ["energy"]
    names = [f"d{i}" for i in range(33)]
    yield "16 MiB", model, "in.yaml", "# padding\n" * (2 << 20)
    yield "100 levels of nesting", model, "in.yaml", "a: " + "[" * 100_000
    yield "A million nodes, in a list", model, "in.yaml", "a:\n" + "- 1\n" * 1_000_001
    yield "A million nodes, in a map", model, "in.yaml", "".join(f"k{i}: 1\n" for i in range(500_001))
    yield "A million nodes, in JSON", model, "in.yaml", json.dumps({"a": [{"k": 1}] * 333_334})
    yield "A million nodes, by aliases", model, "in.yaml", "a0: &a0 [1]\n" + "".join(
        f"a{i}: &a{i} [{', '.join([f'*a{i - 1}'] * 9)}]\n" for i in range(1, 12))
    yield "32 dimensions", model, "in.yaml", einsum(f"Z[d0] += A[{','.join(names)}]", dict.fromkeys(names, 2))
    yield "16 tensors", model, "in.yaml", einsum("Z[m] += " + "*".join(f"{name}[m]" for name in names), {"m": 2})
    yield "32 ranks", model, "in.yaml", einsum(f"Z[m] += A[{','.join('m' * 33)}]", {"m": 2})
    yield "2^63 operations", model, "in.yaml", einsum("Z[m] += A[m,k]", {"m": 1 << 32, "k": 1 << 32})
    yield "64 levels", ["model"], "in.yaml", levels(65)
    yield "4096 components", energy, "in.yaml", levels(4097)
    yield "4096 directives", [*model, LAYER], "in.yaml", "mapping:\n" + "- {target: RF, type: temporal}\n" * 4097
    yield "8192 rows of a table", energy, "in.yaml", "ART:\n  tables:\n" + "  - {name: a, area: 1}\n" * 8193
    yield "1024 subcomponents", energy, "in.yaml", classes(1, 1025)
    yield "32 levels of classes", energy, "in.yaml", classes(33, 1)
    yield "250,000 attributes of classes", energy, "in.yaml", classes(12, 10)
    yield "400 parts of an expression", [*energy, DESIGN], "in.yaml", "variables: {a: " + "1+" * 1_000_000 + "1}"
    yield "40 levels in an expression", [*energy, DESIGN], "in.yaml", f"variables: {{a: '{'(' * 41}1{')' * 41}'}}"
    yield "4096 items of a list", [*energy, DESIGN], "in.yaml", "variables: {a: range(10**12)}"
    yield "32 levels of includes", model, "in.yaml", "a: !include in.yaml"
    yield "32 levels of a template's includes", model, "in.yaml", "a: {{ include('in.yaml') }}"
    yield "64 MiB from a template", model, "in.yaml", "{% for i in range(1000) %}{{ 'x' * 100000 }}{% endfor %}"
    yield "50,000 words of a .cfg", model, "in.cfg", "".join(f"k{i} = 1;\n" for i in range(25_001))
    yield "A million cells", [*energy, DESIGN, "--estimator-table"], "in.csv", "class,read_pj\n" + "a,1\n" * 500_001
    yield "16 MiB in a profile's line", ["roofline"], "in.csv", "x" * (17 << 20)
    yield "16,384 routers", ["network", DESIGN, LAYER], "in.yaml", (
        "chip: {columns: 129, rows: 128, link: {bandwidth: 1}, ports: [{at: [0, 0], bandwidth: 1}]}")
    yield "Layers of a language model", ["network", "tpu"], "in.json", json.dumps(
        {**json.loads((ROOT / "examples/networks/small-llama.json").read_text()), "num_hidden_layers": 10**9})
    yield "10,000 mappings in a list", ["mapper", LAYER, DESIGN, "--top", "10001"], "in.yaml", "variables: {}"
    yield "A million designs", ["sweep", LAYER, DESIGN, "--vary", "a=1:1001", "--vary", "b=1:1000"], "in.yaml", ""


def refusals(program: Path, scratch: Path) -> bool:
    def cap() -> None:
        resource.setrlimit(resource.RLIMIT_AS, (CAP_BYTES, CAP_BYTES))

    heading("Refusals under a cap of 1 GB", "Limit", "Seconds", "Refused by name")
    sound = True
    for limit, words, name, text in beyond():
        (scratch / name).write_text(text)
        start = time.monotonic()
        done = subprocess.run([program, *words, name], cwd=scratch, capture_output=True, text=True, preexec_fn=cap,
                              check=False)
        seconds = time.monotonic() - start
        by_name = done.returncode == 2 and "limit" in done.stderr
        row(limit, f"{seconds:.2f}", "yes" if by_name else f"no: {done.stderr[:200]!r}")
        sound = sound and by_name and seconds < 1
    return sound


def growth(program: Path, scratch: Path) -> None:
    def written(name: str, text: str) -> Path:
        (scratch / name).write_text(text)
        return scratch / name

    def runs(count: int) -> list[str | Path]:
        table = "run,-D DRAM.shared_bandwidth,cycles\n" + "".join(f"r{i},{1 + i % 7},50\n" for i in range(count))
        return ["calibrate", DESIGN, LAYER, ROOT / "examples/conv1d/map.yaml", written("runs.csv", table)]

    def prices(count: int) -> list[str | Path]:
        table = "class,depth,read_pj\n" + "".join(f"SRAM,{i},1\n" for i in range(count))
        return ["energy", "eyeriss", "--estimator-table", written("prices.csv", table)]

    jobs: list[tuple[str, int, Callable[[int], list[str | Path]]]] = [
        ("Layers of a network", 300, lambda count: ["network", "tpu", chain(count, scratch), "--no-fuse"]),
        ("Layers of a fused network", 300, lambda count: ["network", "tpu", chain(count, scratch)]),
        ("Levels, priced", 6, lambda count: ["model", written("in.yaml", levels(count))]),
        ("Levels, simulated", 6, lambda count: ["simulate", written("in.yaml", levels(count))]),
        ("Instances, priced", 16_384, lambda count: ["model", written("in.yaml", levels(2, count))]),
        ("Instances, mapped", 16_384, lambda count: ["mapper", written("in.yaml", levels(2, count))]),
        ("Instances, simulated", 1024, lambda count: ["simulate", written("in.yaml", levels(2, count))]),
        ("Rows of measurements", 200, runs),
        ("Rows of prices", 10_000, prices),
    ]
    heading("Ten times the size", "What grows", "From", "Seconds", "Peak MB", "Times the seconds", "Times the memory")
    for name, size, job in jobs:
        small, large = (measured([program, *job(count), "-o", "out"], scratch, 300)[0] for count in (size, 10 * size))
        row(name, f"{size:,}", f"{small.seconds:.2f}", f"{small.peak_mb:.0f}", f"{large.seconds / small.seconds:.1f}",
            f"{large.peak_mb / small.peak_mb:.1f}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, default=ROOT / "build/bin", help="the folder of the programs")
    program = parser.parse_args().bin.resolve() / "tilebound"
    print(machine())
    try:
        with tempfile.TemporaryDirectory() as folder:
            sound = refusals(program, Path(folder))
            growth(program, Path(folder))
    except (RunFailed, OSError) as failure:
        print(f"error: {failure}", file=sys.stderr)
        return 1
    return 0 if sound else 1


if __name__ == "__main__":
    sys.exit(main())
