#!/usr/bin/env python3
"""Measures Tilebound and prints the tables in Markdown. docs/benchmarks.md gives the method."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path

import cases
from cases import Case
from programs import Outcome, RunFailed, Tilebound, Timeloop

TABLES = ("evaluations", "proofs", "larger", "heuristic", "threads")
HEURISTIC = ("--search", "heuristic")
TIMELOOP = ("--mapspace", "timeloop")


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def heading(title: str, *columns: str) -> None:
    print(f"\n### {title}\n")
    row(*columns)
    print("|---" + "|--:" * (len(columns) - 1) + "|")


def evaluations(program: Path, repeats: int) -> None:
    command = [str(program), "--benchmark_format=json", f"--benchmark_repetitions={repeats}"]
    report = json.loads(subprocess.run(command, check=True, capture_output=True, text=True).stdout)
    rates: dict[str, list[float]] = {}
    for run in report["benchmarks"]:
        if run["run_type"] == "iteration":
            rates.setdefault(run["run_name"], []).append(run["items_per_second"])
    heading("Evaluations on one thread", "Mappings", "Evaluations a second")
    for name, measured in rates.items():
        row(name, f"{statistics.median(measured):,.0f}")


class Searches:
    """Runs each case once for each thread count and set of flags, however many tables show it."""

    def __init__(self, tilebound: Tilebound, repeats: int) -> None:
        self._tilebound = tilebound
        self._repeats = repeats
        self._outcomes: dict[tuple[Case, int, tuple[str, ...]], Outcome] = {}

    def median(self, case: Case, threads: int, *flags: str) -> Outcome:
        """Of the repeats, the one with the median wall time."""
        key = (case, threads, flags)
        if key not in self._outcomes:
            runs = [self._tilebound.search(case, threads, *flags) for _ in range(self._repeats)]
            self._outcomes[key] = sorted(runs, key=lambda run: run.usage.seconds)[len(runs) // 2]
        return self._outcomes[key]


def proofs(searches: Searches, chosen: list[Case], threads: int, title: str) -> None:
    columns = ("Seconds", "Gap", "EDP (pJ x cycles)", "Peak MB",
               "Timeloop's mapspace: seconds", "Gap", "EDP / the full one's", "Peak MB")
    heading(f"{title} on {threads} threads", "Case", *columns)
    seconds = []
    for case in chosen:
        full = searches.median(case, threads)
        even = searches.median(case, threads, *TIMELOOP)
        cells = []
        for outcome, edp in ((full, f"{full.edp:.4g}"), (even, f"{even.edp / full.edp:.3f}")):
            report = outcome.result["search"]
            cells += [f"{report['seconds']:.3f}", f"{report['gap']:.2%}", edp, f"{outcome.usage.peak_mb:.0f}"]
        row(case.name, *cells)
        seconds.append(full.result["search"]["seconds"])
    row("Median", f"{statistics.median(seconds):.3f}", *[""] * (len(columns) - 1))


def heuristic(searches: Searches, chosen: list[Case], threads: int) -> None:
    columns = ("Seconds to best", "Seconds in all", "Mappings priced", "EDP / exact search's", "Peak MB")
    heading(f"The heuristic on {threads} threads", "Case", *columns)
    for case in chosen:
        outcome = searches.median(case, threads, *HEURISTIC)
        report = outcome.result["search"]
        row(
            case.name,
            f"{report['seconds_to_best']:.3f}",
            f"{outcome.usage.seconds:.3f}",
            f"{report['evaluated']:,}",
            f"{outcome.edp / searches.median(case, threads).edp:.3f}",
            f"{outcome.usage.peak_mb:.0f}",
        )


def mean_ratio(tops: Iterable[float], bottoms: Iterable[float]) -> str:
    return f"{statistics.geometric_mean(top / bottom for top, bottom in zip(tops, bottoms)):.2f}"


def scaling(searches: Searches, chosen: list[Case], most_threads: int) -> None:
    def rates(outcomes: list[Outcome]) -> list[float]:
        return [run.result["search"]["evaluated"] / run.result["search"]["seconds"] for run in outcomes]

    def seconds(outcomes: list[Outcome]) -> list[float]:
        return [run.result["search"]["seconds"] for run in outcomes]

    columns = ("Mappings a second", "Rate / one thread's", "Time / one thread's", "EDP / one thread's", "Peak MB")
    heading("The heuristic's scaling with threads", "Threads", *columns)
    alone = [searches.median(case, 1, *HEURISTIC) for case in chosen]
    for threads in sorted({2**power for power in range(most_threads.bit_length())} | {most_threads}):
        outcomes = [searches.median(case, threads, *HEURISTIC) for case in chosen]
        row(
            threads,
            f"{statistics.geometric_mean(rates(outcomes)):,.0f}",
            mean_ratio(rates(outcomes), rates(alone)),
            mean_ratio(seconds(outcomes), seconds(alone)),
            mean_ratio((run.edp for run in outcomes), (run.edp for run in alone)),
            f"{max(run.usage.peak_mb for run in outcomes):.0f}",
        )


def side_by_side(searches: Searches, tilebound: Tilebound, timeloop: Timeloop, chosen: list[Case], threads: int) -> int:
    """Returns the number of cases for which Timeloop gave no mapping."""
    columns = ("Tilebound seconds", "Timeloop seconds", "Tilebound MB", "Timeloop MB", "Timeloop's EDP / Tilebound's")
    heading(f"Beside Timeloop ({timeloop.algorithm}) on {threads} threads", "Case", *columns)
    ratios, speedups = [], []
    for case in chosen:
        ours = searches.median(case, threads)
        try:
            theirs = timeloop.search(case, threads, tilebound)
        except RunFailed as failure:
            print(f"{case.name}: {failure}", file=sys.stderr)
            row(case.name, f"{ours.usage.seconds:.2f}", "no result", f"{ours.usage.peak_mb:.0f}", "", "")
            continue
        ratios.append(theirs.edp / ours.edp)
        speedups.append(theirs.usage.seconds / ours.usage.seconds)
        row(
            case.name,
            f"{ours.usage.seconds:.2f}",
            f"{theirs.usage.seconds:.1f}" + (" (stopped)" if theirs.usage.interrupted else ""),
            f"{ours.usage.peak_mb:.0f}",
            f"{theirs.usage.peak_mb:.0f}",
            f"{ratios[-1]:.2f}",
        )
    if ratios:
        row(f"Geometric mean of {len(ratios)}", "", f"{statistics.geometric_mean(speedups):.0f} times as long", "", "",
            f"{statistics.geometric_mean(ratios):.2f}")
    return len(chosen) - len(ratios)


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    add = parser.add_argument
    add("--bin", type=Path, default=Path(__file__).parent.parent / "build/bin", help="the folder of built programs")
    add("--tables", nargs="*", choices=TABLES, default=TABLES, help="the tables to print")
    add("--cases", type=Path, metavar="FOLDER", help="a folder of cases, in place of the shipped specs")
    add("--only", default="", metavar="TEXT", help="only the cases whose name holds this text")
    add("--threads", type=positive, default=len(os.sched_getaffinity(0)), help="for each search")
    add("--time-limit", type=float, default=10, metavar="SECONDS", help="for each of Tilebound's searches")
    add("--repeats", type=positive, default=3, help="runs of Tilebound behind each figure")
    add("--timeloop-mapper", type=Path, metavar="PATH", help="run this program too; needs --cases")
    add("--timeloop-seconds", type=float, default=60, metavar="SECONDS", help="when to interrupt it")
    add("--timeloop-algorithm", default="random", metavar="NAME", help="its search algorithm")
    add("--timeloop-victory", type=int, default=100, metavar="N", help="its victory_condition; 0 never gives up")
    options = parser.parse_args()
    if options.timeloop_mapper and not options.cases:
        parser.error("--timeloop-mapper needs --cases, since Timeloop cannot read the shipped specs")
    return options


def machine() -> str:
    lines = Path("/proc/cpuinfo").read_text().splitlines()
    model = next((line.split(":")[1].strip() for line in lines if line.startswith("model name")), os.uname().machine)
    return f"{model}, {len(os.sched_getaffinity(0))} hardware threads, load {os.getloadavg()[0]:.1f} at the start."


def measure(options: argparse.Namespace, scratch: Path) -> int:
    tilebound = Tilebound(options.bin.resolve() / "tilebound", options.time_limit)
    known = cases.in_folder(options.cases, scratch) if options.cases else cases.shipped(tilebound.program, scratch)
    chosen = [case for case in known if options.only in case.name]
    if not chosen:
        raise RunFailed(f"no case has '{options.only}' in its name")
    searches = Searches(tilebound, options.repeats)
    print(machine())
    if "evaluations" in options.tables:
        evaluations(options.bin / "evaluate_bench", options.repeats)
    if "proofs" in options.tables:
        proofs(searches, chosen, options.threads, "Proofs")
    if "larger" in options.tables:
        proofs(searches, [cases.enlarged(case, 10) for case in chosen], options.threads, "Proofs at ten times the size")
    if "heuristic" in options.tables:
        heuristic(searches, chosen, options.threads)
    if "threads" in options.tables:
        scaling(searches, chosen, options.threads)
    if not options.timeloop_mapper:
        return 0
    timeloop = Timeloop(
        options.timeloop_mapper.resolve(),
        options.timeloop_seconds,
        options.timeloop_algorithm,
        options.timeloop_victory,
    )
    return 1 if side_by_side(searches, tilebound, timeloop, chosen, options.threads) else 0


def main() -> int:
    options = parse_arguments()
    try:
        with tempfile.TemporaryDirectory() as scratch:
            return measure(options, Path(scratch))
    except (RunFailed, OSError, ValueError, subprocess.CalledProcessError) as failure:
        print(f"error: {failure}", file=sys.stderr)
        return 1


if __name__ == "__main__":
    sys.exit(main())
