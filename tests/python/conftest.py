"""CTest names the programs' folder in TILEBOUND_PROGRAMS, and puts the built package on PYTHONPATH."""
import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
os.environ["PATH"] = os.environ.get("TILEBOUND_PROGRAMS", str(ROOT / "build/bin")) + os.pathsep + os.environ["PATH"]


@pytest.fixture
def conv1d(tmp_path, monkeypatch):
    """A current folder with arch.yaml, prob.yaml and map.yaml."""
    shutil.copytree(ROOT / "examples/conv1d", tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def command(*words, **options):
    return subprocess.run(["tilebound", *map(str, words)], capture_output=True, text=True, check=False, **options)
