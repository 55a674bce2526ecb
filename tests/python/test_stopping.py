"""Ctrl-C ends any command with status 130, and the programs that it started. A test that fails here waits a minute."""
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

PATIENCE = 60
HUNG = "eyeriss --estimator-program ./hang --estimator-time-limit 1000"
KEYWORDS = "estimator_programs=['./hang'], estimator_time_limit=1000"


def wait_until(holds):
    end = time.monotonic() + PATIENCE
    while not holds():
        assert time.monotonic() < end
        time.sleep(0.01)


def is_gone(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[0] == "Z"
    except OSError:
        return True


def interrupted(words, is_busy, by=signal.SIGINT):
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True) as run:
        try:
            wait_until(is_busy)
            run.send_signal(by)
            return run.wait(PATIENCE), run.stderr.read()
        finally:
            run.kill()


@pytest.fixture
def plug_in(conv1d):
    """A program that hangs in a child of its own. Afterwards both must be gone."""
    Path("hang").write_text("#!/bin/sh\nsleep 1000 &\necho $$ $! > ids.tmp\nmv ids.tmp ids\nwait\n")
    os.chmod("hang", 0o755)
    Path("runs.csv").write_text("run,cycles\na,40\n")
    yield Path("ids").exists
    wait_until(lambda: all(map(is_gone, Path("ids").read_text().split())))


@pytest.mark.parametrize("line", [
    "model gpt2-ffn", "mapper gpt2-ffn", "simulate gpt2-ffn", "network gpt2-ffn", "energy",
    "calibrate gpt2-ffn runs.csv", "sweep gpt2-ffn --vary PE.meshY=3,6"])
def test_a_command_ends_with_its_hung_plug_in(line, plug_in):
    assert interrupted(["tilebound", *line.split(), *HUNG.split()], plug_in)[0] == 130


@pytest.mark.parametrize("by", [signal.SIGTERM, signal.SIGHUP])
def test_a_terminated_command_ends_its_plug_in(by, plug_in):
    words = ["env", "--default-signal", "tilebound", "network", "gpt2-ffn", *HUNG.split()]
    assert interrupted(words, plug_in, by)[0] in (-by, 130)


@pytest.mark.parametrize("line", ["network gpt2-ffn", "sweep gpt2-ffn --vary PE.meshY=3,6 --threads 2"])
def test_a_plug_in_ends_however_early_the_stop_comes(line, conv1d):
    """It sends Ctrl-C as its first act. On one busy core that is often before its parent has run again."""
    Path("hang").write_text("#!/bin/sh\necho $$ >> ids\nkill -INT $PPID\nexec sleep 1000\n")
    os.chmod("hang", 0o755)
    on_one_core = ["taskset", "-c", str(min(os.sched_getaffinity(0)))]
    with subprocess.Popen([*on_one_core, sys.executable, "-c", "while True: pass"]) as load:
        try:
            runs = [subprocess.run([*on_one_core, "tilebound", *line.split(), *HUNG.split()]) for _ in range(25)]
        finally:
            load.kill()
    assert {run.returncode for run in runs} == {130}
    wait_until(lambda: all(map(is_gone, Path("ids").read_text().split())))


@pytest.mark.parametrize("call", ["load(", "network(", "sweep(vary={'PE.meshY': [3, 6]}, "])
def test_python_ends_its_hung_plug_in(call, plug_in):
    script = f"import tilebound as tb; tb.{call}*['eyeriss', 'gpt2-ffn'], {KEYWORDS})"
    assert "KeyboardInterrupt" in interrupted([sys.executable, "-c", script], plug_in)[1]


@pytest.mark.parametrize("line", ["model", "roofline", "petri", "gpu", "calibrate arch.yaml", "energy"])
def test_a_command_ends_while_it_waits_for_its_input(line, conv1d):
    os.mkfifo("pipe.csv")
    writers = []

    def is_reading():
        try:
            writers.append(os.open("pipe.csv", os.O_WRONLY | os.O_NONBLOCK))
        except OSError:
            return False
        return True

    assert interrupted(["tilebound", *line.split(), "pipe.csv"], is_reading)[0] == 130
    os.close(writers[0])
