"""What a tensor workload costs on an accelerator, its best mapping, and the best of many designs.

    spec = tilebound.load("eyeriss", "resnet18-conv2")
    best = tilebound.search(spec)
    print(best)
"""
from . import _core
from ._compare import Design, Workload, compare
from ._errors import Diagnostic, Error, InputError, InputWarning, InternalError, MappingError, OutputError
from ._layer import Spec, evaluate, load, search, simulate
from ._network import merge_sweeps, network, sweep
from ._results import Comparison, Mapping, NetworkResult, Result, Simulation, SweepResult

__version__ = _core.version
__all__ = [
    "load", "evaluate", "search", "simulate", "network", "sweep", "merge_sweeps", "compare", "Design", "Workload",
    "Spec", "Mapping", "Result", "Simulation", "NetworkResult", "SweepResult", "Comparison",
    "Error", "InputError", "MappingError", "OutputError", "InternalError", "InputWarning", "Diagnostic",
]

# Pickles and tracebacks name the package, and no module inside it that may be renamed.
for _name in __all__:
    globals()[_name].__module__ = __name__
