"""Several designs on several workloads."""
from dataclasses import asdict, dataclass, field
from typing import Any, Dict, List, Optional, Sequence, Union

from . import _core, _inputs
from ._errors import warn
from ._inputs import Path, Source
from ._options import checked, lists_search_options
from ._results import Comparison

Sources = Union[Source, Sequence[Source]]


@dataclass
class Design:
    """The files of one design, with defines of its own."""

    sources: Sources
    defines: Dict[str, Any] = field(default_factory=dict)


@dataclass
class Workload:
    """One model, with how often it counts in the totals, and the options that `network` takes for it."""

    sources: Sources
    weight: float = 1
    defines: Dict[str, Any] = field(default_factory=dict)
    phase: str = "both"
    batch: int = 1
    context: int = 1024
    generate: int = 0
    skip_unknown: bool = False
    precision: Union[int, str, None] = None
    weight_precision: Union[int, str, None] = None
    kv_precision: Union[int, str, None] = None
    weight_density: Union[float, str, None] = None
    activation_density: Union[float, str, None] = None


@lists_search_options(with_trade_offs=False)
def compare(designs: Sequence[Union[Design, Sources]], workloads: Sequence[Union[Workload, Sources]], *,
            defines: Optional[Dict[str, Any]] = None, constraints: Sources = (), strict: bool = False,
            estimator_tables: Sequence[Path] = (), estimator_programs: Sequence[Path] = (),
            estimator_time_limit: float = 30, fuse: bool = True, keep_weights: bool = False, keep_cache: bool = False,
            **options: Any) -> Comparison:
    """Maps every workload on every design. The ratios are to the first design."""
    given = _inputs.keywords({**locals(), "sources": (), **checked(compare, options)})

    def plain(choices: Sequence[Any], kind: Any) -> List[Dict[str, Any]]:
        if isinstance(choices, str):
            raise TypeError(f"expected a list, not {choices!r}")
        made = [asdict(one if isinstance(one, kind) else kind(one)) for one in choices]
        return [{**one, "files": _inputs.names(one["sources"], given["texts"]),
                 "defines": {name: _inputs.text_of(value) for name, value in one["defines"].items()}} for one in made]

    native = _core.compare({**given, "designs": plain(designs, Design), "workloads": plain(workloads, Workload)})
    warn(native.warnings())
    return Comparison(native)
