"""Whole networks, on one design or on many."""
import os
from typing import Any, Callable, Dict, Iterable, Optional, Sequence, Tuple, Union

from . import _core, _inputs
from ._cluster import Executor
from ._errors import warn
from ._inputs import Path, Source
from ._options import checked, lists_search_options
from ._results import NetworkResult, SweepResult


@lists_search_options(with_trade_offs=False)
def network(*sources: Union[Source, Sequence[Source]], defines: Optional[Dict[str, Any]] = None,
            constraints: Union[Source, Sequence[Source]] = (), strict: bool = False,
            estimator_tables: Sequence[Path] = (), estimator_programs: Sequence[Path] = (),
            estimator_time_limit: float = 30,
            fuse: bool = True, keep_weights: bool = False, keep_cache: bool = False,
            precision: Union[int, str, None] = None, weight_precision: Union[int, str, None] = None,
            kv_precision: Union[int, str, None] = None,
            weight_density: Union[float, str, None] = None, activation_density: Union[float, str, None] = None,
            phase: str = "both", batch: int = 1, context: int = 1024, generate: int = 0, skip_unknown: bool = False,
            schedule: str = "best", cores: Optional[int] = None, inputs: int = 1, expert_skew: float = 1,
            scaling: bool = False, advise: bool = False, capacity_curve: Optional[str] = None,
            progress: Optional[Callable[[int, int], object]] = None,
            **options: Any) -> NetworkResult:
    """Maps every layer of one model on a design. `progress` gets the searches that are done, and those known."""
    native = _core.network(_inputs.keywords({**locals(), **checked(network, options)}))
    warn(native.warnings())
    return NetworkResult(native)


@lists_search_options(with_trade_offs=False)
def sweep(*sources: Union[Source, Sequence[Source]], vary: Optional[Dict[str, Union[str, Iterable[Any]]]] = None,
          designs: Sequence[Path] = (),
          max_area_um2: Optional[float] = None, max_power_w: Optional[float] = None, prune: bool = True,
          folder: Optional[Path] = None, shard: Tuple[int, int] = (1, 1), client: Any = None,
          defines: Optional[Dict[str, Any]] = None, constraints: Union[Source, Sequence[Source]] = (),
          strict: bool = False, estimator_tables: Sequence[Path] = (), estimator_programs: Sequence[Path] = (),
          estimator_time_limit: float = 30,
          fuse: bool = True, keep_weights: bool = False, keep_cache: bool = False,
          precision: Union[int, str, None] = None, weight_precision: Union[int, str, None] = None,
          kv_precision: Union[int, str, None] = None,
          weight_density: Union[float, str, None] = None, activation_density: Union[float, str, None] = None,
          phase: str = "both", batch: int = 1, context: int = 1024, generate: int = 0, skip_unknown: bool = False,
          schedule: str = "best", cores: Optional[int] = None, inputs: int = 1, expert_skew: float = 1,
          progress: Optional[Callable[[int, int, Optional[float]], object]] = None, **options: Any) -> SweepResult:
    """Maps any number of models on a design for each combination of the values in `vary`, and of `designs`.

    With a `folder`, each design is saved there at once, the same call resumes, and the reports are written at the end.
    With a `dask.distributed` `client`, the designs run on its workers. `progress` gets the designs that are done, their
    total, and the seconds left.
    """
    given = _inputs.keywords({**locals(), **checked(sweep, options)})
    del given["client"]
    given["folder"] = None if folder is None else os.fspath(folder)
    given["vary"] = {name: values if isinstance(values, str) else [_inputs.text_of(value) for value in values]
                     for name, values in (vary or {}).items()}
    given["designs"] = [os.fspath(design) for design in designs]
    native = _core.sweep(given, None if client is None else Executor(client, given))
    return _finished(native, folder if shard[1] == 1 else None)


def merge_sweeps(*checkpoints: Path, folder: Optional[Path] = None) -> SweepResult:
    """Joins the shards in these folders or checkpoints. Given one folder, it opens the sweep that is there."""
    into = None if folder is None else os.fspath(folder)
    return _finished(_core.merge_sweeps([os.fspath(one) for one in checkpoints], into), folder)


def _finished(native: _core.SweepResult, folder: Optional[Path]) -> SweepResult:
    result = SweepResult(native)
    if folder is not None:
        result.save(folder)
    warn(native.warnings(), 2)
    return result
