"""Sweeps whose processes are killed: the command itself, and a worker of Dask on loopback."""
import json
import os
import pickle
import signal
import subprocess
import time

import distributed
import pytest

import tilebound as tb
from conftest import command
from tilebound import _cluster

pytestmark = pytest.mark.filterwarnings("ignore::tilebound.InputWarning")
FILES = ("arch.yaml", "prob.yaml")
VARY = {"RF.depth": "0:24", "problem.instance.P": "8:64:8"}
WORDS = ["sweep", *FILES, *(word for axis in VARY.items() for word in ("--vary", "=".join(axis)))]


def saved_designs(folder):
    checkpoint = folder / "checkpoint.jsonl"
    lines = checkpoint.read_text().split("\n")[1:-1] if checkpoint.exists() else []
    return [record["design"] for record in map(json.loads, lines) if "design" in record]


def test_a_sweep_killed_again_and_again_loses_nothing_and_repeats_nothing(conv1d):
    out = conv1d / "out"
    for wanted in (1, 40, 90):
        with subprocess.Popen(["tilebound", *WORDS, "-o", out], stdout=subprocess.DEVNULL) as process:
            while len(saved := saved_designs(out)) < wanted and process.poll() is None:
                time.sleep(0.001)
            process.kill()
        assert saved_designs(out)[:len(saved)] == saved
    assert command(*WORDS, "-o", out).returncode == command(*WORDS, "-o", "whole").returncode == 0
    assert sorted(saved_designs(out)) == list(range(200))
    assert (out / "sweep.csv").read_text() == (conv1d / "whole/sweep.csv").read_text()


@pytest.fixture
def client(tmp_path_factory):
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None,
                                  local_directory=str(tmp_path_factory.mktemp("dask")), silence_logs=50) as cluster:
        with distributed.Client(cluster) as connected:
            yield connected


def test_a_sweep_on_dask_outlives_a_worker_and_shares_its_checkpoint_with_the_command(conv1d, client):
    workers = list(client.run(os.getpid).values())
    killed_at = []

    def kill_one(done, total, seconds_left):
        if done >= 10 and not killed_at:
            killed_at.append(done)
            os.kill(workers[0], signal.SIGKILL)

    def stop(done, total, seconds_left):
        if done >= 5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        tb.sweep(*FILES, vary=VARY, folder="out", client=client, progress=stop)
    result = tb.sweep(*FILES, vary=VARY, folder="out", client=client, progress=kill_one)
    assert "from a checkpoint" in str(result) and killed_at[0] < 200
    assert result.designs == tb.sweep(*FILES, vary=VARY).designs
    assert sorted(saved_designs(conv1d / "out")) == list(range(200))
    assert "200 from a checkpoint" in command(*WORDS, "-o", "out").stdout


def test_a_worker_that_lacks_the_files_or_has_old_ones_reads_those_of_the_client(conv1d):
    (conv1d / "top").mkdir()
    (conv1d / "sizes.yaml").write_text("{P: 20, R: 3}")
    (conv1d / "top/layer.yaml").write_text("einsum: O[P] += W[R] * I[P+R]\ninstance: !include ../sizes.yaml\n")
    answers = []

    class Elsewhere(_cluster.Executor):
        def __call__(self, files, next_task, finish, stopped):
            parcel = pickle.loads(pickle.dumps(self.pack(files)))
            os.rename("arch.yaml", "hidden")
            (conv1d / "sizes.yaml").write_text("{P: 8, R: 3}")
            answers.append(_cluster.run_task(parcel, next_task()))
            os.rename("hidden", "arch.yaml")
            (conv1d / "sizes.yaml").write_text("{P: 20, R: 3}")
            finish(answers[-1])

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("tilebound._network.Executor", Elsewhere)
        result = tb.sweep("arch.yaml", "top/layer.yaml", vary={"RF.depth": [16]}, objective="delay", client=object())
    assert json.loads(answers[0])["status"] == "mapped"
    assert result.front[0]["workloads"][0]["cycles"] == 20 * 3 // 4


def test_shards_merge_in_python_as_on_the_command_line(conv1d):
    for shard in (1, 2, 3):
        tb.sweep(*FILES, vary=VARY, folder="parts", shard=(shard, 3))
    assert tb.merge_sweeps("parts", folder="all").front == json.loads(command(*WORDS, "--json").stdout)["front"]
    assert (conv1d / "all/report.html").exists()
