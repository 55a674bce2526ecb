"""The searches to measure: the shipped specs, or a folder of cases."""

import json
import re
import subprocess
from dataclasses import dataclass, replace
from pathlib import Path


@dataclass(frozen=True)
class Case:
    name: str
    architecture: Path
    problem: Path
    constraints: Path | None = None


def shipped(tilebound: Path, scratch: Path) -> list[Case]:
    """Every shipped problem on every shipped architecture, written out as files under `scratch`."""

    def listed(*words: str) -> str:
        return subprocess.run([tilebound, "list", *words], check=True, capture_output=True, text=True).stdout

    files: dict[str, list[Path]] = {"architecture": [], "problem": []}
    for line in listed().splitlines():
        name, kind = line.split()[:2]
        if kind not in files:
            continue
        files[kind].append(scratch / f"{name}.yaml")
        files[kind][-1].write_text(listed(name))
    return [
        Case(f"{architecture.stem}.{problem.stem}", architecture, problem)
        for architecture in files["architecture"]
        for problem in files["problem"]
    ]


def in_folder(folder: Path, scratch: Path) -> list[Case]:
    """The cases of `folder`/cases.json, whose problems are written out as files under `scratch`."""
    folder = folder.resolve()
    cases = []
    for number, entry in enumerate(json.loads((folder / "cases.json").read_text())):
        problem = scratch / f"problem-{number}.yaml"
        problem.write_text(json.dumps({"problem": entry["problem"]}, indent=1))
        constraints = entry.get("constraints")
        cases.append(
            Case(
                entry["name"],
                folder / "arch" / f"{entry['arch']}.yaml",
                problem,
                folder / "constraints" / f"{constraints}.yaml" if constraints else None,
            )
        )
    return cases


def enlarged(case: Case, factor: int) -> Case:
    """The case with the largest number of its `instance`, the first of equals, multiplied by `factor`."""
    text = case.problem.read_text()
    instance = re.search(r'instance"?:\s*\{[^}]*\}', text)
    sizes = list(re.compile(r'(\w+)"?:\s*(\d+)').finditer(text, *instance.span())) if instance else []
    if not sizes:
        raise ValueError(f"{case.name} has no 'instance: {{...}}' to enlarge")
    largest = max(sizes, key=lambda size: int(size[2]))
    problem = case.problem.with_stem(f"{case.problem.stem}-times-{factor}")
    problem.write_text(text[: largest.start(2)] + str(factor * int(largest[2])) + text[largest.end(2):])
    return replace(case, name=f"{case.name}, {largest[1]} x {factor}", problem=problem)
