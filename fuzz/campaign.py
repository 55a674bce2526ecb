#!/usr/bin/env python3
"""Fuzzes parsers until each has had its CPU time, and lists the inputs that broke one."""
import argparse
import os
import re
import resource
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
SEEDS = ROOT / "fuzz" / "seeds"
# Files of the project that also serve as seeds.
ALSO = {
    "specs": ["specs/architecture/*.yaml"],
    "workloads": ["examples/networks/*.yaml", "examples/networks/*.json", "specs/problem/*.yaml"],
    "onnx": ["examples/networks/*.onnx"],
    "csv": ["examples/plug_ins/prices.csv"],
}
LONGEST = {"einsum": 256, "factors": 256, "expressions": 256, "tensors": 1024, "nets": 2048, "traces": 2048}
# The sources whose words a parser looks for, where they are not those of all of input/.
SOURCES = {"einsum": "problem/einsum.cpp", "factors": "input/schedule/factors.cpp", "expressions": "expr/*.cpp",
           "traces": "input/gpu/accel_sim*.cpp", "nets": "**/petri*.cpp", "tensors": "input/problem/*.cpp",
           "onnx": "input/onnx/*.cpp", "workloads": "input/[wf]*/*.cpp", "checkpoints": "explore/sweep/records.cpp"}
EXTREMES = ["0", "-1", "65536", "2147483648", "4294967296", "4611686018427387904", "9223372036854775807",
            "-9223372036854775808", "1e308", "1e-320", "inf", "nan", "[]", "{}", "null"]


def dictionary(target: str) -> str:
    text = "".join(file.read_text() for file in (ROOT / "src").glob(SOURCES.get(target, "input/**/*.cpp")))
    return "".join(f'"{word}"\n' for word in sorted({*re.findall(r'"([\w.!-]{2,40})"', text, re.ASCII), *EXTREMES}))


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def fuzz(target: str, program: Path, work: Path, seconds: float) -> int:
    """Returns the number of faults. Their inputs and logs go to WORK/faults, and the corpus stays for the next run."""
    corpus, faults = work / target, work / "faults"
    for folder in (corpus, faults):
        folder.mkdir(parents=True, exist_ok=True)
    for pattern in ALSO.get(target, []):
        for seed in ROOT.glob(pattern):
            shutil.copy(seed, corpus)
    start, runs, found = cpu_seconds(), 0, 0
    # On a busy machine a minute holds less than a minute of CPU time, so it runs in turns.
    while (left := seconds - (cpu_seconds() - start)) > 0 and found < 3:
        with tempfile.TemporaryDirectory(dir="/dev/shm" if os.access("/dev/shm", os.W_OK) else None) as scratch:
            Path(scratch, "words").write_text(dictionary(target))
            done = subprocess.run(
                [program, f"--target={target}", f"-max_total_time={int(left) + 5}", "-timeout=30", "-rss_limit_mb=2048",
                 f"-max_len={LONGEST.get(target, 8192)}", f"-artifact_prefix={faults}/{target}-",
                 "-print_final_stats=1", "-dict=words", corpus, SEEDS / target],
                env={**os.environ, "LSAN_OPTIONS": f"suppressions={ROOT}/tests/common/lsan.txt"},
                cwd=scratch, stdin=subprocess.DEVNULL, capture_output=True, text=True, errors="replace", check=False)
        runs += sum(map(int, re.findall(r"number_of_executed_units: (\d+)", done.stderr)))
        if done.returncode != 0:
            found += 1
            saved = re.findall(r"Test unit written to (\S+)", done.stderr)
            log = Path(f"{saved[-1] if saved else faults / target}.log")
            log.write_text(done.stderr[-30000:])
            print(f"{target}: a fault, see {log}", flush=True)
    print(f"{target}: {runs:,} inputs in {cpu_seconds() - start:.0f} CPU seconds, {found} faults", flush=True)
    return found


def main() -> int:
    known = sorted(folder.name for folder in SEEDS.iterdir())
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", help=f"by default all: {', '.join(known)}")
    parser.add_argument("--seconds", type=float, default=600, help="of CPU time for each (default: 600)")
    parser.add_argument("--program", type=Path, default=ROOT / "build-fuzz/bin/fuzz")
    parser.add_argument("--work", type=Path, default=ROOT / "build-fuzz/corpus")
    given = parser.parse_args()
    for target in set(given.targets) - set(known):
        parser.error(f"unknown target '{target}'; expected one of: {', '.join(known)}")
    program, work = given.program.resolve(), given.work.resolve()
    faults = [fuzz(name, program, work, given.seconds) for name in given.targets or known]
    return int(any(faults))


if __name__ == "__main__":
    sys.exit(main())
