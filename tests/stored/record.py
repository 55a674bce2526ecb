"""Writes what a release makes of a folder's inputs. The tests use the same functions to look at later releases."""
import inspect
import json
import os
import pickle
import re
import subprocess
import sys
from pathlib import Path

import tilebound as tb


def tilebound(*words):
    return subprocess.run(["tilebound", *words], capture_output=True, text=True, check=True).stdout


def run_commands():
    for line in Path("commands.txt").read_text().splitlines():
        tilebound(*line.split())


def surface():
    """One line for each option of a command, each name of the package, and each parameter of its functions.

    Defaults are left out: a release may change one, and its changelog then says so.
    """
    lines = []
    for command in re.findall(r"^  ([a-z]+)  ", tilebound("--help").lower().split("subcommands:")[1], re.M):
        # Newer versions of CLI11 indent a long option further.
        options = re.findall(r"^(?: {2}| {8})(-[\w-]+) ", tilebound(command, "--help"), re.M)
        lines += [f"{command} {option}" for option in options]
    for name in tb.__all__:
        member = getattr(tb, name)
        if inspect.isfunction(member):
            lines += [f"{name}({parameter})" for parameter in inspect.signature(member).parameters]
        else:
            own = [inner for kind in member.__mro__ if kind.__module__.startswith("tilebound") for inner in vars(kind)]
            lines += [name, *(f"{name}.{inner}" for inner in own if not inner.startswith("_"))]
    return lines


def record():
    run_commands()
    for made in Path().glob("*/*"):
        if made.parent.name != "api" and made.suffix in (".html", ".txt", ".svg"):
            made.unlink()
    for made in Path().glob("*/*.json"):
        made.write_text(json.dumps(json.loads(made.read_text())) + "\n")
    Path("surface.txt").write_text("\n".join(surface()) + "\n")
    spec = tb.load("tpu", {"einsum": "Outputs[N,M] += Weights[M,C] * Inputs[N,C]", "instance": dict.fromkeys("NMC", 4)})
    Path("python.pickle").write_bytes(pickle.dumps((spec, tb.search(spec)), protocol=4))


if __name__ == "__main__":
    os.chdir(sys.argv[1])
    record()
