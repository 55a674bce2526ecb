"""Files, dicts and defines, as the plain keywords that the binding takes."""
import json
import os
from typing import Any, Dict, Iterable, List, Mapping, Union

from . import _core

Path = Union[str, "os.PathLike[str]"]
Source = Union[Path, Mapping[str, Any]]
Keywords = Dict[str, Any]
FILE_LISTS = ("files", "constraints", "estimator_tables", "estimator_programs")


def _plain(value: Any) -> Any:
    """NumPy's numbers and arrays, ranges and paths."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    return list(value) if isinstance(value, range) else os.fspath(value)


def text_of(value: Any) -> str:
    """As it would be written after `-D NAME=`."""
    if isinstance(value, (str, os.PathLike)):
        return str(value)
    return json.dumps(value, default=_plain, ensure_ascii=False)


def _listed(sources: Any) -> Iterable[Source]:
    if isinstance(sources, (str, os.PathLike, Mapping)):
        yield sources
    elif isinstance(sources, Iterable) and not isinstance(sources, bytes):
        for source in sources:
            yield from _listed(source)
    else:
        raise TypeError(f"expected a file's name or a dict, not {sources!r}")


def names(sources: Any, texts: Dict[str, str]) -> List[str]:
    """Adds each dict to `texts`, under a name of its own."""
    found = []
    for source in _listed(sources):
        if isinstance(source, Mapping):
            found.append(f"<dict {len(texts) + 1}>")
            texts[found[-1]] = json.dumps(source, indent=2, default=_plain, ensure_ascii=False)
        else:
            found.append(os.fspath(source))
    return found


def keywords(given: Mapping[str, Any]) -> Keywords:
    """A function's arguments, with its `sources` as `files`, and each dict as a text under a name of its own."""
    made = {name: value for name, value in given.items() if name not in ("sources", "options")}
    texts: Dict[str, str] = {}
    made["files"] = names(given["sources"], texts)
    for name in FILE_LISTS[1:]:
        made[name] = names(given[name], texts)
    made["texts"] = texts
    made["defines"] = {name: text_of(value) for name, value in (given["defines"] or {}).items()}
    return made


def with_whole_paths(made: Keywords) -> Keywords:
    """With each file that exists here named by its whole path, so that it is found from any folder."""
    def whole(name: str) -> str:
        is_file = name not in made["texts"] and os.path.isfile(name)
        is_model = os.path.isdir(name) and name not in _core.shipped_names()
        return os.path.abspath(name) if is_file or is_model else name

    return {**made, **{key: [whole(name) for name in made[key]] for key in FILE_LISTS}}
