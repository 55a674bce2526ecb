"""A sweep's designs as tasks on Dask. The client alone writes the checkpoint, so the workers need no shared folder."""
import json
import os
import pickle
import queue
import tempfile
from pathlib import Path
from typing import Any, Callable, Dict, List, Optional

from . import _core
from ._errors import Error, InputError
from ._inputs import FILE_LISTS, Keywords, with_whole_paths

LARGEST_SENT = 64 << 20
SPARE_TASKS = 64


def _is_here(path: str, data: Optional[bytes]) -> bool:
    return os.path.isfile(path) and (data is None or Path(path).read_bytes() == data)


def run_task(parcel: bytes, task: str) -> str:
    """On a worker. Where it lacks the client's files, or has others, it reads copies that are laid out as they were."""
    given, files = pickle.loads(parcel)
    if all(_is_here(path, data) for path, data in files.items()):
        return _core.run_sweep_task(given, task)
    with tempfile.TemporaryDirectory() as root:
        for path, data in files.items():
            copy = Path(root + path)
            copy.parent.mkdir(parents=True, exist_ok=True)
            if data is None:
                if not os.path.isfile(path):
                    raise InputError(f"{path}: error: a worker lacks this file, which is too large to send; share it")
                copy.symlink_to(path)
            else:
                copy.write_bytes(data)
                copy.chmod(0o700)
        moved = {key: [root + name if os.path.isabs(name) else name for name in given[key]] for key in FILE_LISTS}
        return _core.run_sweep_task({**given, **moved}, task)


def _answer(future: Any, task: str) -> str:
    try:
        return str(future.result())
    except Error:
        raise
    except Exception as error:  # Such as Dask's own, for a task that ends one worker after another.
        raise Error(f"error: the cluster could not run design {json.loads(task)['design']}: {error!r}") from error


class Executor:
    """Runs the batches of one sweep. Dask itself runs a task again whose worker is lost."""

    def __init__(self, client: Any, given: Keywords) -> None:
        self.client = client
        self.given = with_whole_paths({**given, "progress": None})
        self.parcel: Any = None

    def pack(self, names: List[str]) -> bytes:
        files: Dict[str, Optional[bytes]] = {
            os.path.abspath(name): Path(name).read_bytes() if os.path.getsize(name) <= LARGEST_SENT else None
            for name in names if os.path.isfile(name)}
        return pickle.dumps((self.given, files), protocol=4)

    def __call__(self, files: List[str], next_task: Callable[[], Optional[str]], finish: Callable[[str], None],
                 stopped: Callable[[], bool]) -> None:
        if self.parcel is None:
            # A task's result can be made again after its worker is lost, where scattered data cannot.
            self.parcel = self.client.submit(bytes, self.pack(files), pure=False)
        running: Dict[Any, str] = {}
        ended: "queue.SimpleQueue[Any]" = queue.SimpleQueue()
        room = 0
        try:
            while not stopped():
                if len(running) <= room // 2:
                    # The spare ones let a cluster that scales by its queue grow.
                    room = 2 * sum(self.client.nthreads().values()) + SPARE_TASKS
                while len(running) < room and (task := next_task()) is not None:
                    future = self.client.submit(run_task, self.parcel, task, pure=False)
                    running[future] = task
                    future.add_done_callback(ended.put)
                if not running:
                    return
                try:
                    future = ended.get(timeout=0.1)
                except queue.Empty:
                    continue
                if future.status in ("lost", "pending"):
                    future.add_done_callback(ended.put)
                    continue
                finish(_answer(future, running.pop(future)))
        finally:
            if running and self.client.status == "running":
                self.client.cancel(list(running))
