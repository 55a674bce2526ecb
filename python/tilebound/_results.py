"""Results. Each is a view of the files that the command line writes for it, and pickles as those files."""
import copy
import html
import importlib
import io
import json
import os
import tempfile
import zlib
from pathlib import Path
from typing import Any, Dict, Iterator, List, Optional, Protocol, Tuple, Union

from . import _core
from ._errors import InputError, MappingError

PICKLE_FORMAT = 1
TEXT_COLUMNS = ("layer", "operation", "phase", "bottleneck", "level", "tensor", "workload", "reason")


def check_format(state: Dict[str, Any]) -> None:
    if state["format"] != PICKLE_FORMAT:
        raise InputError(f"error: this pickle has format {state['format']}, and this Tilebound reads {PICKLE_FORMAT}")


class Mapping:
    """The loops and bypasses of every level, as a search or a file gave them."""

    __slots__ = ("_native",)

    def __init__(self, native: _core.Mapping) -> None:
        self._native = native

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Mapping) and self._native.levels() == other._native.levels()

    def __repr__(self) -> str:
        def level(name: str, *loops: List[Tuple[str, int, Optional[int]]]) -> str:
            kinds = zip(("", "x:", "y:"), loops)
            return " ".join([name, *(f"{kind}{loop[0]}={loop[1]}" for kind, some in kinds for loop in some)])

        return f"<Mapping {' | '.join(level(*one[:4]) for one in self._native.levels())}>"

    def __getstate__(self) -> Dict[str, Any]:
        return {"format": PICKLE_FORMAT, "levels": self._native.levels()}

    def __setstate__(self, state: Dict[str, Any]) -> None:
        check_format(state)
        self._native = _core.Mapping(state["levels"])


class _Native(Protocol):
    def json(self) -> str: ...
    def text(self) -> str: ...
    def files_read(self) -> List[bytes]: ...
    def save(self, folder: str) -> List[str]: ...


class _Stored:
    """Stands in for a native result after unpickling."""

    def __init__(self, stem: str, files: Dict[str, bytes], read: List[bytes]) -> None:
        self.stem, self.files, self.read = stem, files, read

    def json(self) -> str:
        return self.files[f"{self.stem}.json"].decode()

    def text(self) -> str:
        return self.files[f"{self.stem}.txt"].decode(errors="replace")

    def files_read(self) -> List[bytes]:
        return self.read

    def save(self, folder: str) -> List[str]:
        _core.save_files(folder, list(self.files.items()), self.read)
        return list(self.files)


class _Output:
    """The keys of the JSON are both items and attributes: `result["cycles"]` and `result.cycles`."""

    __slots__ = ("_native", "_data")
    _stem = "result"

    def __init__(self, native: _Native) -> None:
        self._native = native
        self._data: Optional[Dict[str, Any]] = None

    def _parsed(self) -> Dict[str, Any]:
        if self._data is None:
            self._data = json.loads(self._native.json())
        return self._data

    def _files(self) -> Dict[str, bytes]:
        if isinstance(self._native, _Stored):
            return self._native.files
        with tempfile.TemporaryDirectory() as folder:
            return {name: Path(folder, name).read_bytes() for name in self._native.save(folder)}

    def _frame(self, name: str) -> Any:
        try:
            pandas = importlib.import_module("pandas")
        except ImportError:
            raise ImportError("to_pandas needs pandas: python3 -m pip install pandas") from None
        table = self._files().get(name)
        if table is None:
            return pandas.DataFrame()
        frame = pandas.read_csv(io.BytesIO(table), keep_default_na=False, na_values=[""], encoding_errors="replace",
                                float_precision="round_trip", dtype=dict.fromkeys(TEXT_COLUMNS, str))
        # The file guards against a spreadsheet's formulas with an apostrophe.
        guard = r"^'(?=\s*[-=+@])"
        frame.columns = frame.columns.str.replace(guard, "", regex=True)
        return frame.replace(guard, "", regex=True)

    def __getitem__(self, key: str) -> Any:
        return self._parsed()[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._parsed())

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self._parsed():
            raise AttributeError(f"this {type(self).__name__} has no '{name}'")
        return self._parsed()[name]

    def __dir__(self) -> List[str]:
        return sorted({*super().__dir__(), *self._parsed()})

    def __repr__(self) -> str:
        return self._native.text().rstrip("\n")

    def _repr_html_(self) -> str:
        return (f'<iframe sandbox="allow-scripts allow-downloads" title="Tilebound report" width="100%" height="720" '
                f'style="border: 0" srcdoc="{html.escape(self.to_html())}"></iframe>')

    def __getstate__(self) -> Dict[str, Any]:
        return {"format": PICKLE_FORMAT, "files": {name: zlib.compress(data) for name, data in self._files().items()},
                "read": self._native.files_read()}

    def __setstate__(self, state: Dict[str, Any]) -> None:
        check_format(state)
        self._native = _Stored(self._stem, {name: zlib.decompress(data) for name, data in state["files"].items()},
                               state.get("read", []))
        self._data = None

    def to_dict(self) -> Dict[str, Any]:
        """What `--json` prints."""
        return copy.deepcopy(self._parsed())

    def to_html(self) -> str:
        """The report, as one page that needs no other file."""
        return self._files()["report.html"].decode(errors="replace")

    def save(self, folder: Union[str, "os.PathLike[str]"]) -> List[Path]:
        """Writes what `-o` does, and returns the paths."""
        return [Path(folder, name) for name in self._native.save(os.fspath(folder))]


class _Cost(_Output):
    __slots__ = ()

    def _figure(self, name: str) -> Any:
        # Reading a figure of `evaluate` must not cost the making of its JSON.
        if isinstance(self._native, _core.Result) and self._native.cycles > 0:
            return getattr(self._native, name)
        if self[name] is None:
            raise MappingError("\n".join(f"error: {why['message']}" for why in self["search"]["conflict"]))
        return self[name]

    @property
    def cycles(self) -> int:
        return int(self._figure("cycles"))

    @property
    def computes(self) -> int:
        return int(self._figure("computes"))

    @property
    def energy_pj(self) -> float:
        return float(self._figure("energy_pj"))

    @property
    def area_um2(self) -> float:
        return float(self._figure("area_um2"))

    @property
    def utilization(self) -> float:
        return float(self._figure("utilization"))

    def _table(self, table: str) -> Any:
        if table not in ("layers", "levels", "tensors"):
            raise InputError(f"error: the tables are layers, levels and tensors, not '{table}'")
        return self._frame(f"result.{table}.csv")

    def to_pandas(self, table: str = "tensors") -> Any:
        """A DataFrame of the `tensors` at each level, of the `levels`, or of the `layers`."""
        return self._table(table)


class _Layer(_Cost):
    __slots__ = ("_mapping",)

    @property
    def mapping(self) -> Mapping:
        """For `evaluate` and `simulate`. `result["mapping"]` has it as Timeloop's directives."""
        self._figure("cycles")
        return self._any_mapping()

    def _any_mapping(self) -> Mapping:
        if isinstance(self._native, (_core.Result, _core.Simulation)):
            return Mapping(self._native.mapping())
        return self._mapping

    def __getstate__(self) -> Dict[str, Any]:
        return {**super().__getstate__(), "mapping": self._any_mapping()}

    def __setstate__(self, state: Dict[str, Any]) -> None:
        super().__setstate__(state)
        self._mapping: Mapping = state["mapping"]


class Result(_Layer):
    """What a mapping costs. After a search, `search["status"]` says what is proven."""

    __slots__ = ()


class Simulation(_Layer):
    """A mapping executed in time, with its `stalls` and `outputs_match`."""

    __slots__ = ()


class NetworkResult(_Cost):
    """The cost of a whole network, and of each of its `layers`."""

    __slots__ = ()

    def to_pandas(self, table: str = "layers") -> Any:
        """A DataFrame of the `layers`, of their `levels`, or of the `tensors` at those."""
        return self._table(table)


class Comparison(_Output):
    """The `designs` of a comparison, each with its `workloads` and their `layers`."""

    __slots__ = ()

    def to_pandas(self) -> Any:
        """A DataFrame with a row for each design, workload and layer."""
        return self._frame("result.layers.csv")


class SweepResult(_Output):
    """The `designs` of a sweep, and those on its `front`. A design's `values` can serve as `defines`."""

    __slots__ = ()
    _stem = "sweep"

    def to_pandas(self) -> Any:
        """A DataFrame with a row for each design and workload."""
        return self._frame("sweep.csv")
