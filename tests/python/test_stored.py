"""What earlier releases wrote still opens, and what they offered is still there."""
import json
import pickle
import runpy
import shutil
from pathlib import Path

import pytest

import tilebound as tb
from conftest import ROOT, command

STORED = ROOT / "tests/stored"
RECORD = runpy.run_path(str(STORED / "record.py"))


@pytest.fixture(params=sorted(folder.name for folder in STORED.glob("[0-9]*")))
def release(request, tmp_path, monkeypatch):
    """The release's folder. The current one is a copy."""
    shutil.copytree(STORED / request.param, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return STORED / request.param


def result(*words):
    done = command(*words, "--json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def keys(value, path=""):
    """The path and the kind of each value that is not null."""
    if isinstance(value, dict):
        return {found for key, inner in value.items() for found in keys(inner, f"{path}.{key}")}
    if isinstance(value, list):
        return {found for inner in value for found in keys(inner, f"{path}[]")}
    return set() if value is None else {(path, "number" if type(value) in (int, float) else type(value).__name__)}


def test_its_commands_still_write_every_file_key_and_column(release):
    made = [file.relative_to(release) for file in release.glob("*/*") if file.parent.name != "api"]
    for file in made:
        file.unlink()
    RECORD["run_commands"]()
    for file in made:
        old, new = (release / file).read_text(), file.read_text()
        if file.suffix == ".json":
            assert keys(json.loads(old)) - keys(json.loads(new)) == set(), file
            assert "format" in json.loads(new) or "traceEvents" in json.loads(new)
        elif file.suffix == ".csv":
            assert new.startswith(old.split("\n")[0]), file


def test_its_options_and_python_names_are_still_there(release):
    assert set(Path("surface.txt").read_text().splitlines()) - set(RECORD["surface"]()) == set()


def test_its_mappings_tables_and_calibration_still_give_their_figures(release):
    for mapping in ("mapper/result.map.yaml", "mapper/result.json", "mapper/result.top-1.map.yaml"):
        priced = result("model", "arch.yaml", "prob.yaml", mapping)
        assert priced["energy_pj"] == json.loads(Path("mapper/result.json").read_text())["energy_pj"]
    # The figures of examples/conv1d, which docs/command-line.md works through.
    assert result("energy", "energy/ERT.yaml", "energy/ART.yaml", "model/result.action_counts.yaml")["total_pj"] == 5840
    assert result("model", "arch.yaml", "prob.yaml", "map.yaml", "calibrate/calibrated.yaml")["cycles"] == 20
    assert result("calibrate", "arch.yaml", "prob.yaml", "model/result.json", "--cycles", "bound")["worst_error"] == 0
    for overlay in ("model", "fused", "gpu"):
        assert result("roofline", "profile.csv", "--overlay", f"{overlay}/result.json")["overlays"]


def test_its_sweep_still_opens_whole_and_resumes(release):
    stored = json.loads(Path("sweep/sweep.json").read_text())["designs"]
    assert keys(stored) <= keys(result("sweep", "--merge", "sweep")["designs"])
    words = next(line.split() for line in Path("commands.txt").read_text().splitlines() if line.startswith("sweep"))
    assert [design["energy_pj"] for design in result(*words)["designs"]] == [design["energy_pj"] for design in stored]
    assert Path("sweep/checkpoint.jsonl").read_text() == (release / "sweep/checkpoint.jsonl").read_text()


def test_its_pickles_still_open(release):
    spec, best = pickle.loads(Path("python.pickle").read_bytes())
    assert best.computes == tb.evaluate(spec, best.mapping).computes == 4 * 4 * 4
    assert len(best.to_pandas()) > 0 and best.save("out")


@pytest.mark.parametrize("file, words", [
    ("model/result.json", "model arch.yaml prob.yaml"),
    ("model/result.json", "calibrate arch.yaml prob.yaml"),
    ("model/result.json", "roofline profile.csv --overlay"),
    ("measured.json", "calibrate arch.yaml prob.yaml map.yaml"),
    ("sweep/checkpoint.jsonl", "sweep --merge"),
    ("calibrate/calibrated.yaml", "model arch.yaml prob.yaml map.yaml"),
    ("network.yaml", "network tpu"),
    ("chip.yaml", "network tpu network.yaml"),
    ("gpu.yaml", "gpu --gemm 8x8x8"),
    ("net.yaml", "petri"),
])
def test_a_file_of_a_later_format_is_refused(release, file, words):
    text = Path(file).read_text()
    for mark in ('"format": ', '"format":', "version: "):
        text = text.replace(mark + "1", mark + "99")
    Path(file).write_text(text)
    done = command(*words.split(), file)
    assert done.returncode == 2 and ("format" in done.stderr or "version" in done.stderr), done.stderr
